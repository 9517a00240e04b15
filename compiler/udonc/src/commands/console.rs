//! Standard output and standard error. A closed pipe is no reason to fail.

use std::io::{IsTerminal, Write};

use crate::render::Report;

pub(super) fn out(text: impl AsRef<str>) {
    out_bytes(text.as_ref().as_bytes());
}

pub(super) fn out_bytes(bytes: &[u8]) {
    let _ = std::io::stdout().write_all(bytes);
}

pub(super) fn err(text: impl AsRef<str>) {
    let _ = std::io::stderr().write_all(text.as_ref().as_bytes());
}

/// The report as standard error should show it.
pub(super) fn text_of(report: &Report) -> String {
    let is_wanted = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    report.to_text(is_wanted && std::io::stderr().is_terminal())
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
