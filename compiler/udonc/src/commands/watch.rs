//! `--watch`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use clap::Args;

use super::{Verdict, console};
use crate::error::Result;
use crate::files;
use crate::watch::Dependencies;

#[derive(Args, Clone, Copy)]
pub(super) struct Watch {
    /// Run again whenever a file, or anything that it uses, changes
    #[arg(short, long)]
    watch: bool,
}

impl Watch {
    /// Runs `command` on the files and folders `roots`: once, or until the user interrupts.
    pub(super) fn run(
        self,
        roots: &[PathBuf],
        command: impl Fn() -> Result<Verdict>,
    ) -> Result<Verdict> {
        if !self.watch {
            return command();
        }
        // A mistyped path is not worth waiting for.
        files::inputs(roots)?;
        loop {
            let mut result = Ok(Verdict::Failure);
            let dependencies = Dependencies::of(roots, || {
                result = catch_unwind(AssertUnwindSafe(&command)).unwrap_or(Ok(Verdict::Failure));
            });
            if let Err(error) = &result {
                console::error(error);
            }
            let outcome = if matches!(result, Ok(Verdict::Success)) { "Done" } else { "Failed" };
            console::out(format!("{outcome}. Watching for changes; Ctrl+C stops.\n"));
            dependencies.wait_for_change();
            console::out("\n");
        }
    }
}
