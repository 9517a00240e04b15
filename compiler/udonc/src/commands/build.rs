//! `udonc build` and `udonc check`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use udonc_codegen::Target;
use udonc_syntax::Diagnostic;

use super::output::{Destination, Format};
use super::watch::Watch;
use super::{Optimisation, Verdict, console, parallel};
use crate::compile::{Built, Options, check, compile};
use crate::error::{Error, Result};
use crate::files::{self, Input};
use crate::render::Report;

#[derive(Args)]
pub(super) struct Check {
    /// `.ud` files, or folders to look for them in
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print errors and warnings
    #[arg(long, value_enum, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
    #[command(flatten)]
    watch: Watch,
}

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

/// How the codes of errors about names begin.
const NAME_ERRORS: &str = "E01";

/// What the compiler said of a source, and its output if it has one.
type Encoded = (Report, Option<Vec<u8>>);

#[derive(ValueEnum, Clone, Copy)]
enum MessageFormat {
    Human,
    /// One object a line
    Json,
}

impl Check {
    pub(super) fn execute(self) -> Result<Verdict> {
        self.watch.run(&self.paths, || self.once().or_else(|error| self.refuse(error)))
    }

    fn once(&self) -> Result<Verdict> {
        let inputs = self.inputs()?;
        let reports = parallel::map(&inputs, |it| check(&it.path, &files::read_text(&it.path)?));
        Ok(self.show(&inputs, reports))
    }

    fn inputs(&self) -> Result<Vec<Input>> {
        let inputs = files::inputs(&self.paths)?;
        if inputs.is_empty() {
            return Err(Error::in_file(&self.paths[0], "there is no `.ud` file in this folder"));
        }
        Ok(inputs)
    }

    /// Shows an error in the format that was asked for, unless the command line is at fault.
    fn refuse(&self, error: Error) -> Result<Verdict> {
        if error.is_usage { Err(error) } else { Ok(self.show(&[], vec![Err(error)])) }
    }

    /// A mistake in a file that several others use is shown once.
    fn show(&self, inputs: &[Input], mut reports: Vec<Result<Report>>) -> Verdict {
        leave_submodules_to_their_parents(inputs, &mut reports);
        let is_success =
            reports.iter().all(|it| it.as_ref().is_ok_and(|report| !report.has_errors()));
        let mut seen = HashSet::new();
        for mut report in reports {
            if let Ok(Report { sources, diagnostics, .. }) = &mut report {
                diagnostics.retain(|it| {
                    seen.insert((sources.location(it.primary.span), it.message.clone()))
                });
            }
            console::err(match (report, self.message_format) {
                (Ok(report), MessageFormat::Human) => console::text_of(&report),
                (Ok(report), MessageFormat::Json) => report.to_json(),
                (Err(error), MessageFormat::Human) => format!("{error}\n"),
                (Err(Error { message, hint, .. }), MessageFormat::Json) => {
                    format!(
                        "{}\n",
                        serde_json::json!({ "severity": "error", "message": message, "hint": hint })
                    )
                }
            });
        }
        Verdict::of(is_success)
    }
}

impl Build {
    pub(super) fn execute(self) -> Result<Verdict> {
        let destination = Destination::new(self.out.as_deref(), self.emit)?;
        let once = || self.once(&destination).or_else(|error| self.check.refuse(error));
        self.check.watch.run(&self.check.paths, once)
    }

    fn once(&self, destination: &Destination) -> Result<Verdict> {
        let inputs = self.check.inputs()?;
        let target = if destination.format == Format::Uasm { Target::Text } else { Target::Binary };
        let options = Options { target, ..self.optimisation.options() };
        let results = parallel::map(&inputs, |input| build(input, options, destination));

        let has_output = |(_, result): &(_, &Result<(_, Option<_>)>)| {
            result.as_ref().is_ok_and(|it| it.1.is_some())
        };
        refuse_shared_outputs(
            inputs.iter().zip(&results).filter(has_output).map(|it| it.0),
            destination,
        )?;
        let write = |(input, result): (&Input, Result<Encoded>)| {
            let (report, bytes) = result?;
            bytes
                .iter()
                .try_for_each(|bytes| files::write(&destination.path_for(&input.path), bytes))?;
            Ok(report)
        };
        Ok(self.check.show(&inputs, inputs.iter().zip(results).map(write).collect()))
    }
}

/// A file that a `mod` brings in may use its parent's names, which it cannot find alone.
fn leave_submodules_to_their_parents(inputs: &[Input], reports: &mut [Result<Report>]) {
    // Files that bring each other in are all checked, since none is the parent.
    let brought: HashSet<_> =
        reports.iter().flatten().flat_map(|it| it.submodules.clone()).collect();
    let is_among = |paths: &HashSet<PathBuf>, input: &Input| {
        input.path.canonicalize().is_ok_and(|path| paths.contains(&path))
    };
    let parents = inputs.iter().zip(&*reports).filter(|(input, _)| !is_among(&brought, input));
    let covered: HashSet<_> =
        parents.flat_map(|(_, report)| report).flat_map(|it| it.submodules.clone()).collect();
    for (input, report) in inputs.iter().zip(reports) {
        if let Ok(report) = report
            && report.diagnostics.iter().any(|it| it.code.starts_with(NAME_ERRORS))
            && is_among(&covered, input)
        {
            report.diagnostics.clear();
        }
    }
}

/// A library that was found in a folder has no output of its own.
fn build(input: &Input, options: Options, destination: &Destination) -> Result<Encoded> {
    let mut compilation = compile(&input.path, &files::read_text(&input.path)?, options)?;
    let is_behaviour = |built: &Built| !built.ir.entries.is_empty() || !built.ir.globals.is_empty();
    let built = compilation.built.filter(|built| input.is_named || is_behaviour(built));
    if let Some(built) = &built {
        if !is_behaviour(built) {
            let start = compilation.report.start_of(&input.path);
            let message = "this file is a library, so its program does nothing";
            let hint =
                "a file is a behaviour once it has a field or a handler, such as `on start() {}`";
            let warning = Diagnostic::warning("W0502", start, message).with_hint(hint);
            compilation.report.diagnostics.push(warning);
        }
        destination.warn_of_losses(&input.path, &built.emitted.program, &mut compilation.report);
    }
    let bytes = built.map(|built| encode(&input.path, &built, destination)).transpose()?;
    Ok((compilation.report, bytes))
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
