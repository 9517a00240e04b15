//! Programs that are ready to run, from a file of any kind.

use std::path::{Path, PathBuf};

use udonc_asm::Syntax;
use udonc_codegen::DebugInfo;
use udonc_program::Program;
use udonc_syntax::{Diagnostic, SourceMap, Span};

use crate::compile::{Built, Compilation, Options, compile};
use crate::error::{Error, Result};
use crate::files::{self, display_path, has_extension, stem};
use crate::report::Report;

/// A program as VRChat would get it: written by the serializer and read back.
pub struct Loaded {
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) program: Program,
    pub(crate) debug: Option<(DebugInfo, SourceMap)>,
}

impl Loaded {
    pub fn from_program(path: &Path, program: &Program) -> Result<Loaded> {
        let read_back = udonc_odin::write_asset(program, &stem(path))
            .and_then(|asset| udonc_odin::load(asset.as_bytes()))
            .map_err(|error| Error::in_file(path, error))?;
        Ok(Loaded::as_read(path, read_back))
    }

    pub fn from_built(path: &Path, built: Built, sources: &SourceMap) -> Result<Loaded> {
        let loaded = Loaded::from_program(path, &built.emitted.program)?;
        Ok(Loaded { debug: Some((built.emitted.debug, sources.clone())), ..loaded })
    }

    fn as_read(path: &Path, program: Program) -> Loaded {
        Loaded { name: stem(path), path: path.to_owned(), program, debug: None }
    }
}

/// Compiles, assembles or reads the file, as its extension says. There is no program if the report
/// has an error.
pub(crate) fn load(path: &Path, options: Options) -> Result<(Report, Option<Loaded>)> {
    if has_extension(path, "ud") {
        let Compilation { report, built } = compile(path, &files::read_text(path)?, options)?;
        let loaded = built.map(|built| Loaded::from_built(path, built, &report.sources));
        Ok((report, loaded.transpose()?))
    } else if has_extension(path, "uasm") {
        let (report, program) = assemble(path, Syntax::Dialect)?;
        let loaded = program.map(|program| Loaded::from_program(path, &program));
        Ok((report, loaded.transpose()?))
    } else {
        Ok((Report::default(), Some(Loaded::as_read(path, read_program(path)?))))
    }
}

pub(crate) fn read_program(path: &Path) -> Result<Program> {
    udonc_odin::load(&files::read(path)?).map_err(|error| Error::in_file(path, error))
}

pub(crate) fn assemble(path: &Path, syntax: Syntax) -> Result<(Report, Option<Program>)> {
    let (text, mut report) = (files::read_text(path)?, Report::default());
    let file = report.sources.add(display_path(path), text.as_str());
    let program = udonc_asm::assemble_text(&text, syntax).map_err(|errors| {
        report.diagnostics.extend(errors.into_iter().map(|error| {
            let span = Span::new(file, error.span.start as u32, error.span.end as u32);
            Diagnostic { hint: error.hint, ..Diagnostic::error("E0601", span, error.message) }
        }));
    });
    Ok((report, program.ok()))
}
