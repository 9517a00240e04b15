//! `udonc run`.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use clap::Args;
use udonc_world::Level;

use super::{Optimisation, Verdict, console};
use crate::error::Result;
use crate::load::load;
use crate::run::{Scenario, run};

#[derive(Args)]
pub(super) struct Run {
    /// A `.ud`, `.uasm`, `.odin` or `.asset` file
    file: PathBuf,
    #[command(flatten)]
    scenario: Scenario,
    /// Print the numbers of externs and instructions that ran, and their cost
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    optimisation: Optimisation,
}

impl Run {
    pub(super) fn execute(self) -> Result<Verdict> {
        let (report, loaded) = load(&self.file, self.optimisation.options())?;
        console::report(&report);
        let Some(loaded) = loaded else { return Ok(Verdict::Failure) };

        let mut out = BufWriter::new(std::io::stdout());
        let outcome = run(&loaded, &self.scenario, |entry| {
            if entry.level == Level::Info {
                console::note(writeln!(out, "{}", entry.text));
            } else {
                // The two streams keep their order on a terminal.
                console::note(out.flush());
                console::err(format!("{}\n", entry.text));
            }
        })?;
        console::note(out.flush());
        outcome.halt.iter().for_each(console::err);
        if self.stats {
            let udonc_vm::Stats { externs, instructions, cost } = outcome.stats;
            console::err(format!("externs={externs} instructions={instructions} cost={cost}\n"));
        }
        Ok(Verdict::of(outcome.halt.is_none()))
    }
}
