//! Finds where a run's cost goes. Every step is counted, so the parts add up to the whole.

mod flame_graph;
mod recorder;
mod tables;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use udonc_syntax::{FileId, SmolStr};
use udonc_vm::Stats;
use udonc_world::LogEntry;

pub(crate) use self::flame_graph::flame_graph;
use self::recorder::Recorder;
pub(crate) use self::tables::tables;
use crate::error::Result;
use crate::load::Loaded;
use crate::run::{Outcome, Scenario, run_in, world_for};

pub(crate) struct Profile {
    sites: Vec<(Site, Stats)>,
    /// How often each event ran.
    runs: BTreeMap<SmolStr, u64>,
}

/// Where cost is spent.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Site {
    event: SmolStr,
    /// The functions under way, outermost first. Each is here once, which bounds recursion.
    callers: Vec<Function>,
    /// The innermost one.
    function: Option<Function>,
    /// The innermost line outside the library.
    line: Option<Line>,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Function {
    name: SmolStr,
    file: FileId,
    is_library: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Line {
    file: FileId,
    number: u32,
}

pub(crate) fn profile(
    loaded: &Loaded,
    scenario: &Scenario,
    log: impl FnMut(LogEntry),
) -> Result<(Outcome, Profile)> {
    let recorder = Rc::new(RefCell::new(Recorder::new(loaded)));
    let mut world = world_for(loaded);
    world.set_observer(recorder.clone());
    let outcome = run_in(world, loaded, scenario, log)?;
    Ok((outcome, recorder.borrow().profile()))
}

impl Profile {
    fn total(&self) -> Stats {
        self.sites.iter().fold(Stats::default(), |sum, &(_, stats)| sum + stats)
    }
}

fn percentage(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}
