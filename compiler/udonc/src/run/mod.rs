//! Runs one behaviour in the simulator.

mod literal;
mod scenario;

use std::rc::Rc;

use udonc_vm::Stats;
use udonc_world::{Config, LogEntry, World};

use self::scenario::Call;
pub use self::scenario::Scenario;
use crate::api::DeclaredApi;
use crate::error::{Error, Result};
use crate::halt;
use crate::load::Loaded;

pub struct Outcome {
    /// Why the behaviour halted, and where.
    pub halt: Option<String>,
    pub stats: Stats,
}

enum Step<'p> {
    Start,
    Call(Call<'p>),
    Frame,
}

/// Nothing runs unless the whole scenario fits the program.
pub fn run(loaded: &Loaded, scenario: &Scenario, log: impl FnMut(LogEntry)) -> Result<Outcome> {
    run_in(world_for(loaded), loaded, scenario, log)
}

/// An empty world that knows the API of the program's project.
pub(crate) fn world_for(loaded: &Loaded) -> World {
    let api = Rc::new(DeclaredApi::around(&loaded.path));
    World::with_config(Config { api, ..Config::default() })
}

pub(crate) fn run_in(
    mut world: World,
    loaded: &Loaded,
    scenario: &Scenario,
    mut log: impl FnMut(LogEntry),
) -> Result<Outcome> {
    let program = &loaded.program;
    let refused = |fault| Error::new(format!("VRChat would not load `{}`: {fault}", loaded.name));
    let behaviour = world.add(&loaded.name, program).map_err(refused)?;
    for (name, value) in scenario.assignments(program)? {
        world.set_public(behaviour, name, value).map_err(refused)?;
    }
    let calls = scenario.calls(program, &world.local_player())?.into_iter().map(Step::Call);
    let frames = (0..scenario.frames).map(|_| Step::Frame);

    for step in [Step::Start].into_iter().chain(calls).chain(frames) {
        match step {
            Step::Start => world.start(),
            Step::Call(call) => world.call(behaviour, call.export, &call.arguments),
            Step::Frame => world.step(),
        }
        world.take_log().into_iter().for_each(&mut log);
        if world.halt(behaviour).is_some() {
            break;
        }
    }
    let halt = world.halt(behaviour).map(|it| halt::describe(it, world.stack(behaviour), loaded));
    Ok(Outcome { halt, stats: world.stats() })
}
