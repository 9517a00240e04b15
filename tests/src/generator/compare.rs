//! Runs a program with this compiler, and says how that differs from what `rustc` gives.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use udonc::{Loaded, Options, Scenario};

use super::{Outcome, Program};
use crate::transcript::Transcript;

pub struct Fault {
    pub(super) kind: FaultKind,
    pub(super) is_optimised: bool,
    detail: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum FaultKind {
    /// With the code of the first error.
    Refused(&'static str),
    /// With the start of the message, less its numbers.
    Crashed(String),
    Differs,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mode = if self.is_optimised { "optimised" } else { "at -O0" };
        write!(f, "{mode}, {}", self.detail)
    }
}

/// What a run printed, and the report of its halt.
pub(super) struct Run {
    pub(super) outcome: Outcome,
    halt: String,
    is_optimised: bool,
}

impl Program {
    /// The first way in which the compiler fails to give `expected`.
    pub fn fault(&self, expected: &Outcome) -> Option<Fault> {
        [false, true].into_iter().find_map(|optimise| match self.run(optimise) {
            Ok(run) => run.difference(expected),
            Err(fault) => Some(fault),
        })
    }

    pub(super) fn run(&self, is_optimised: bool) -> Result<Run, Fault> {
        let text = self.ud();
        let attempt = || udonc::with_large_stack(|| compile_and_run(&text, is_optimised));
        panic::catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|payload| {
            let fixed = payload.downcast_ref::<&str>().map(|it| it.to_string());
            let message = payload.downcast_ref::<String>().cloned().or(fixed);
            Err(crash(message.unwrap_or_default(), is_optimised))
        })
    }
}

fn crash(message: impl ToString, is_optimised: bool) -> Fault {
    let message = message.to_string();
    let gist = message.chars().filter(|it| !it.is_ascii_digit()).take(30).collect();
    Fault { kind: FaultKind::Crashed(gist), is_optimised, detail: format!("crashed: {message}") }
}

fn compile_and_run(text: &str, is_optimised: bool) -> Result<Run, Fault> {
    let path = Path::new("generated.ud");
    let failed = |error: udonc::Error| crash(error, is_optimised);
    let options = Options { optimise: is_optimised, verify: true, ..Options::default() };
    let udonc::Compilation { mut report, built } =
        udonc::compile(path, text, options).map_err(failed)?;
    let Some(built) = built else {
        report.diagnostics.retain(|diagnostic| diagnostic.is_error());
        report.diagnostics.truncate(1);
        let kind = FaultKind::Refused(report.diagnostics[0].code);
        return Err(Fault { kind, is_optimised, detail: report.to_text(false) });
    };
    let loaded = Loaded::from_built(path, built, &report.sources).map_err(failed)?;
    let Transcript { log, halt, .. } =
        Transcript::of(&loaded, &Scenario::default()).map_err(failed)?;
    let outcome = Outcome { log, halted: halt.is_some() };
    Ok(Run { outcome, halt: halt.unwrap_or_default(), is_optimised })
}

impl Run {
    pub(super) fn difference(&self, expected: &Outcome) -> Option<Fault> {
        let pairs = expected.lines().zip(self.outcome.lines());
        let (number, (wanted, found)) = (1..).zip(pairs).find(|(_, (a, b))| a != b)?;
        let detail =
            format!("line {number} differs\nexpected: {wanted}\nfound:    {found}\n{}", self.halt);
        Some(Fault { kind: FaultKind::Differs, is_optimised: self.is_optimised, detail })
    }
}

impl Outcome {
    fn lines(&self) -> impl Iterator<Item = &str> {
        self.log.lines().chain([if self.halted { "(a halt)" } else { "(the end)" }])
    }
}
