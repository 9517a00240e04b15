//! The programs that a file's tests put in their scenes. Each is compiled or read once.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use udonc_codegen::Subject;
use udonc_program::{HostObject, Program, Type};
use udonc_sema::Checked;
use udonc_syntax::SourceMap;

use crate::api::DeclaredApi;
use crate::compile::{Options, analyse, generate};
use crate::error::Error;
use crate::files::{self, has_extension};
use crate::load::{Loaded, load};
use crate::report::Report;

/// Errors here are ready to print.
#[derive(Clone)]
pub(super) struct Programs {
    /// That of the file with the tests.
    pub(super) folder: PathBuf,
    /// Shared by every test and seed, since reading it takes longer than most runs.
    pub(super) api: Rc<DeclaredApi>,
    options: Options,
    known: Rc<RefCell<Vec<Rc<Placed>>>>,
}

/// A file that the checker has passed.
pub(super) struct Source {
    path: PathBuf,
    pub(super) checked: Checked,
    sources: SourceMap,
}

/// A program as a test holds it.
pub(super) struct Placed {
    pub(super) program: Rc<Program>,
    pub(super) loaded: Loaded,
}

impl std::fmt::Debug for Placed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.loaded.path.fmt(f)
    }
}

impl HostObject for Placed {
    fn ty(&self) -> Type {
        Type::Object
    }
}

impl Programs {
    pub(super) fn new(tests: &Path, options: Options) -> Programs {
        let folder = tests.parent().unwrap_or(Path::new("")).to_owned();
        Programs { folder, api: Rc::new(DeclaredApi::around(tests)), options, known: Rc::default() }
    }

    pub(super) fn get(&self, path: &Path) -> Result<Rc<Placed>, String> {
        if let Some(known) = self.known.borrow().iter().find(|it| it.loaded.path == path) {
            return Ok(known.clone());
        }
        let loaded = self.load(path)?;
        let placed = Rc::new(Placed { program: Rc::new(loaded.program.clone()), loaded });
        self.known.borrow_mut().push(placed.clone());
        Ok(placed)
    }

    pub(super) fn origin_of(&self, program: &Rc<Program>) -> Rc<Placed> {
        let known = self.known.borrow();
        let found = known.iter().find(|it| Rc::ptr_eq(&it.program, program));
        found.expect("a scene has only programs from here").clone()
    }

    pub(super) fn build(&self, source: &Source, subject: Subject) -> Result<Loaded, String> {
        let Source { path, checked, sources } = source;
        let ir = udonc_codegen::lower(checked, sources, subject).map_err(|diagnostics| {
            Report { sources: sources.clone(), diagnostics, ..Report::default() }.to_text(false)
        })?;
        generate(ir, self.options)
            .map_err(|error| Error::in_file(path, error))
            .and_then(|built| Loaded::from_built(path, built, sources))
            .map_err(|error| error.to_text())
    }

    fn load(&self, path: &Path) -> Result<Loaded, String> {
        if has_extension(path, "ud") {
            return self.build(&Source::check(path)?, Subject::BehaviourUnderTest);
        }
        let (report, loaded) = load(path, self.options).map_err(|error| error.to_text())?;
        loaded.ok_or_else(|| report.to_text(false))
    }
}

impl Source {
    pub(super) fn check(path: &Path) -> Result<Source, String> {
        let analysed = files::read_text(path).and_then(|text| analyse(path, &text));
        let (report, checked) = analysed.map_err(|error| error.to_text())?;
        let checked = checked.ok_or_else(|| report.to_text(false))?;
        Ok(Source { path: path.to_owned(), checked, sources: report.sources })
    }
}
