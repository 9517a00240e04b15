//! `udonc completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Arguments, Verdict, console};
use crate::error::Result;

#[derive(Args)]
pub(super) struct Completions {
    /// The shell to print a script for
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub(super) fn execute(self) -> Result<Verdict> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "udonc", &mut script);
        console::out_bytes(&script);
        Ok(Verdict::Success)
    }
}
