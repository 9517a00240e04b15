//! What programs write with `Debug.Log` and its relatives.

use udonc_program::Str;
use udonc_vm::{Fault, FaultKind};

/// In one event, so that an endless loop does not end in gigabytes of output.
const MOST_LINES: usize = 100_000;
const MOST_CHARACTERS: usize = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Info,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogEntry {
    pub level: Level,
    pub text: Str,
}

/// How much has been logged in the running event.
#[derive(Default)]
pub(crate) struct Allowance {
    lines: usize,
    characters: usize,
}

impl Allowance {
    pub(crate) fn take(&mut self, text: &Str) -> Result<(), Fault> {
        self.lines += 1;
        self.characters += text.len();
        if self.lines > MOST_LINES || self.characters > MOST_CHARACTERS {
            return Err(FaultKind::OutOfMemory.because(format!(
                "the simulator keeps at most {MOST_LINES} lines or {MOST_CHARACTERS} characters \
                 of one event's log"
            )));
        }
        Ok(())
    }
}
