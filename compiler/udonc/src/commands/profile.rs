//! `udonc profile`.

use std::path::PathBuf;

use clap::Args;
use udonc_world::Level;

use super::{Optimisation, Verdict, console};
use crate::error::{Error, Result};
use crate::files::{self, has_extension};
use crate::load::load;
use crate::profile::{flame_graph, profile, tables};
use crate::run::Scenario;

#[derive(Args)]
pub(super) struct Profile {
    /// A `.ud`, `.uasm`, `.odin` or `.asset` file
    file: PathBuf,
    #[command(flatten)]
    scenario: Scenario,
    /// Also write a flame graph
    #[arg(long, value_name = "OUT.svg")]
    flame_graph: Option<PathBuf>,
    /// Show this many functions and lines
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    #[command(flatten)]
    optimisation: Optimisation,
}

impl Profile {
    pub(super) fn execute(self) -> Result<Verdict> {
        // `--flame-graph door.ud` must not replace a source.
        if let Some(path) = self.flame_graph.as_ref().filter(|it| !has_extension(it, "svg")) {
            let message = format!("a flame graph cannot be called `{}`", path.display());
            return Err(Error::usage(message).with_hint("end the name in `.svg`"));
        }
        let (report, loaded) = load(&self.file, self.optimisation.options())?;
        console::report(&report);
        let Some(loaded) = loaded else { return Ok(Verdict::Failure) };

        let (outcome, profile) = profile(&loaded, &self.scenario, |entry| {
            if entry.level != Level::Info {
                console::err(format!("{}\n", entry.text));
            }
        })?;
        console::out(tables(&profile, &report.sources, self.top));
        outcome.halt.iter().for_each(console::err);
        if let Some(path) = &self.flame_graph {
            files::write(path, flame_graph(&profile, &loaded.name).as_bytes())?;
        }
        Ok(Verdict::of(outcome.halt.is_none()))
    }
}
