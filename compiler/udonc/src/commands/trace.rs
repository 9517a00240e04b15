//! `udonc trace`.

use std::path::PathBuf;

use clap::Args;

use super::{Verdict, console};
use crate::error::{Error, Result};
use crate::files;
use crate::trace::{self, Tracer};

#[derive(Args)]
pub(super) struct Trace {
    /// VRChat's `output_log_….txt`, Unity's `Editor.log`, or an error copied from its console
    log: PathBuf,
    /// The `.ud` files that the world was built from, or folders to look for them in
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
}

impl Trace {
    pub(super) fn execute(self) -> Result<Verdict> {
        let halts = trace::halts(&files::read(&self.log)?);
        if halts.is_empty() {
            return Err(Error::in_file(&self.log, "no behaviour halted in this log"));
        }
        let mut tracer = Tracer::new(files::inputs(&self.paths)?);
        let mut are_all_traced = true;
        for (halt, seen) in &halts {
            let again =
                if seen.times > 1 { format!(" ({} times)", seen.times) } else { String::new() };
            let place = format!("{}:{}{again}", self.log.display(), seen.first_line);
            match tracer.trace(halt) {
                Ok(text) => console::out(format!("{place}: {text}")),
                Err(error) => {
                    are_all_traced = false;
                    let message = format!("{place}: {}", error.message);
                    console::error(&Error { message, ..error });
                }
            }
        }
        Ok(Verdict::of(are_all_traced))
    }
}
