//! Standard output and standard error. A closed pipe is no reason to fail.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::OnceLock;

use anstyle::AnsiColor;

use crate::error::{Error, Result};
use crate::report::Report;

/// The first failure to write to standard output.
static LOST_OUTPUT: OnceLock<io::Error> = OnceLock::new();

pub(super) fn out(text: impl AsRef<str>) {
    out_bytes(text.as_ref().as_bytes());
}

pub(super) fn out_bytes(bytes: &[u8]) {
    note(io::stdout().write_all(bytes));
}

/// Keeps the failure of a write to standard output for [`finish`].
pub(super) fn note(written: io::Result<()>) {
    if let Some(error) = written.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        LOST_OUTPUT.get_or_init(|| error);
    }
}

/// Fails if some of standard output was lost, as on a full disk.
pub(super) fn finish() -> Result<()> {
    note(io::stdout().flush());
    match LOST_OUTPUT.get() {
        Some(cause) => Err(Error::new(format!("cannot write to standard output: {cause}"))),
        None => Ok(()),
    }
}

pub(super) fn err(text: impl AsRef<str>) {
    let _ = io::stderr().write_all(text.as_ref().as_bytes());
}

pub(super) fn report(report: &Report) {
    err(report.to_text(shows_colour(io::stderr())));
}

pub(super) fn error(error: &Error) {
    err(error.to_text());
}

/// `text` as standard output should show it.
pub(super) fn painted(text: &str, colour: AnsiColor) -> String {
    let style = colour.on_default();
    if shows_colour(io::stdout()) { format!("{style}{text}{style:#}") } else { text.into() }
}

/// A Windows console prints escape codes as text until it is asked not to, and an old one refuses.
fn shows_colour(stream: impl IsTerminal) -> bool {
    stream.is_terminal()
        && !anstyle_query::no_color()
        && anstyle_query::term_supports_color()
        && (anstyle_query::windows::enable_ansi_colors() != Some(false)
            || anstyle_query::term_supports_ansi_color())
}

pub(super) fn report_panics_as_bugs() {
    let default = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        err(format!(
            "error: udonc {} has a bug. The fault is ours, not your program's.\n  \
             help: please report the command, its files and the lines below\n",
            env!("CARGO_PKG_VERSION")
        ));
        default(panic);
    }));
}
