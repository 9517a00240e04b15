//! `udonc check`, whose arguments and reporting `udonc build` shares.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::watch::Watch;
use super::{Verdict, console, parallel};
use crate::compile::check;
use crate::error::{Error, Result};
use crate::files::{self, Input};
use crate::report::Report;

/// How the codes of errors about names begin.
const NAME_ERRORS: &str = "E01";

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

#[derive(ValueEnum, Clone, Copy)]
enum MessageFormat {
    Human,
    /// One object a line
    Json,
}

impl Check {
    pub(super) fn execute(self) -> Result<Verdict> {
        self.report_on_inputs(|inputs| {
            Ok(parallel::map(inputs, |it| check(&it.path, &files::read_text(&it.path)?)))
        })
    }

    /// Shows the report that `work` gives for each source: once, or after every change.
    pub(super) fn report_on_inputs(
        &self,
        work: impl Fn(&[Input]) -> Result<Vec<Result<Report>>>,
    ) -> Result<Verdict> {
        let reports = || {
            let inputs = files::required_inputs(&self.paths)?;
            let mut reports = work(&inputs)?;
            leave_submodules_to_their_parents(&inputs, &mut reports);
            Ok(reports)
        };
        self.watch.run(&self.paths, || match reports() {
            Ok(reports) => Ok(self.show(reports)),
            Err(error @ Error { is_usage: true, .. }) => Err(error),
            Err(error) => Ok(self.show(vec![Err(error)])),
        })
    }

    /// A mistake in a file that several others use is shown once.
    fn show(&self, reports: Vec<Result<Report>>) -> Verdict {
        let is_success =
            reports.iter().all(|it| it.as_ref().is_ok_and(|report| !report.has_errors()));
        let mut seen = HashSet::new();
        for mut report in reports {
            if let Ok(Report { sources, diagnostics, .. }) = &mut report {
                diagnostics.retain(|it| {
                    seen.insert((sources.location(it.primary.span), it.message.clone()))
                });
            }
            match (report, self.message_format) {
                (Ok(report), MessageFormat::Human) => console::report(&report),
                (Ok(report), MessageFormat::Json) => console::err(report.to_json()),
                (Err(error), MessageFormat::Human) => console::error(&error),
                (Err(error), MessageFormat::Json) => console::err(format!("{}\n", error.to_json())),
            }
        }
        Verdict::of(is_success)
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
