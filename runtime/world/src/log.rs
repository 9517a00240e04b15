//! What programs write with `Debug.Log` and its relatives.

use udonc_program::Str;
use udonc_vm::{Fault, FaultKind};

use crate::World;

/// In one event, so that an endless loop does not end in gigabytes of output.
const MAX_LINES: usize = 100_000;
const MAX_CHARACTERS: usize = 10_000_000;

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

#[derive(Default)]
pub(crate) struct Log {
    entries: Vec<LogEntry>,
    /// How much the outermost running event has logged.
    lines: usize,
    characters: usize,
}

impl Log {
    pub(crate) fn begin_event(&mut self) {
        (self.lines, self.characters) = (0, 0);
    }

    /// Counts a program's line against the limits of its event.
    pub(crate) fn count(&mut self, text: &Str) -> Result<(), Fault> {
        self.lines += 1;
        self.characters += text.len();
        if self.lines > MAX_LINES || self.characters > MAX_CHARACTERS {
            return Err(FaultKind::OutOfMemory.because(format!(
                "the simulator keeps at most {MAX_LINES} lines or {MAX_CHARACTERS} characters \
                 of one event's log"
            )));
        }
        Ok(())
    }
}

impl World {
    /// What has been logged since the last call.
    pub fn take_log(&mut self) -> Vec<LogEntry> {
        std::mem::take(&mut self.log.entries)
    }

    pub(crate) fn write_log(&mut self, level: Level, text: Str) {
        let entry = LogEntry { level, text };
        self.link.note_log(&entry);
        self.log.entries.push(entry);
    }
}
