//! `udonc build`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;
use udonc_codegen::Target;
use udonc_syntax::Diagnostic;

use super::check::Check;
use super::output::{Destination, Format};
use super::{Optimisation, Verdict, parallel};
use crate::compile::{Built, Compilation, Options, compile};
use crate::error::{Error, Result};
use crate::files::{self, Input};
use crate::report::Report;

#[derive(Args)]
pub(super) struct Build {
    #[command(flatten)]
    check: Check,
    /// A folder, or a file whose extension picks the format [default: build]
    #[arg(short, long = "output", value_name = "OUT")]
    out: Option<PathBuf>,
    /// What to write [default: asset]
    #[arg(long, value_enum, value_name = "FORMAT")]
    emit: Option<Format>,
    #[command(flatten)]
    optimisation: Optimisation,
}

/// What the compiler said of a source, and its output if it has one.
struct Encoded {
    report: Report,
    output: Option<Vec<u8>>,
}

impl Build {
    pub(super) fn execute(self) -> Result<Verdict> {
        let destination = Destination::new(self.out.as_deref(), self.emit)?;
        let target = if destination.format == Format::Uasm { Target::Text } else { Target::Binary };
        let options = Options { target, ..self.optimisation.options() };
        self.check.report_on_inputs(|inputs| build_all(inputs, options, &destination))
    }
}

/// Nothing is written if two sources would share an output.
fn build_all(
    inputs: &[Input],
    options: Options,
    destination: &Destination,
) -> Result<Vec<Result<Report>>> {
    let results = parallel::map(inputs, |input| build(input, options, destination));
    let writers = inputs.iter().zip(&results).filter_map(|(input, result)| {
        matches!(result, Ok(Encoded { output: Some(_), .. })).then_some(input)
    });
    refuse_shared_outputs(writers, destination)?;

    let write = |(input, result): (&Input, Result<Encoded>)| {
        let Encoded { report, output } = result?;
        if let Some(bytes) = output {
            files::write(&destination.path_for(&input.path), &bytes)?;
        }
        Ok(report)
    };
    Ok(inputs.iter().zip(results).map(write).collect())
}

/// A library that was found in a folder has no output of its own.
fn build(input: &Input, options: Options, destination: &Destination) -> Result<Encoded> {
    let path = &input.path;
    let Compilation { mut report, built } = compile(path, &files::read_text(path)?, options)?;
    let Some(built) = built.filter(|built| input.is_named || built.is_behaviour()) else {
        return Ok(Encoded { report, output: None });
    };
    if !built.is_behaviour() {
        let message = "this file is a library, so its program does nothing";
        let hint =
            "a file is a behaviour once it has a field or a handler, such as `on start() {}`";
        let warning = Diagnostic::warning("W0502", report.start_of(path), message);
        report.diagnostics.push(warning.with_hint(hint));
    }
    destination.warn_of_losses(path, &built.emitted.program, &mut report);
    Ok(Encoded { output: Some(encode(path, &built, destination)?), report })
}

fn encode(input: &Path, built: &Built, destination: &Destination) -> Result<Vec<u8>> {
    match destination.format {
        Format::Asset | Format::Odin => destination.serialize(input, &built.emitted.program),
        Format::Ir => Ok(built.ir.to_string().into_bytes()),
        Format::Uasm => udonc_asm::print(&built.emitted.assembly, udonc_asm::Syntax::Strict)
            .map(String::into_bytes)
            .map_err(|error| Error::in_file(input, error)),
    }
}

/// Names that differ only by case are one file on Windows.
fn refuse_shared_outputs<'i>(
    inputs: impl Iterator<Item = &'i Input>,
    destination: &Destination,
) -> Result<()> {
    let mut writers = HashMap::new();
    for input in inputs {
        let output = destination.path_for(&input.path);
        if let Some(other) = writers.insert(output.to_string_lossy().to_lowercase(), &input.path) {
            let (first, second, output) = (other.display(), input.path.display(), output.display());
            let message = format!("`{first}` and `{second}` would both be written to `{output}`");
            return Err(match destination.is_file {
                true => Error::usage(message).with_hint("give `-o` a folder"),
                false => Error::new(message).with_hint("rename one of them"),
            });
        }
    }
    Ok(())
}
