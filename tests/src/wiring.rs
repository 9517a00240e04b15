//! Measures the glue of a world: frames, calls between behaviours and sync.
//!
//! The sources are in `benches/wiring`. A case repeats a round, and counts only once it is warm.

use std::fs;

use udonc_program::Program;
use udonc_vm::Stats;
use udonc_world::{BehaviourId, Instance, PlayerId, World};

use crate::{cost, path};

pub const ROUNDS: usize = 8;
/// A toggle has then been both on and off.
const WARM_UP_ROUNDS: usize = 2;

pub struct Case {
    pub name: &'static str,
    pub description: &'static str,
    run: fn() -> Spent,
}

pub const CASES: [Case; 5] = [
    Case { name: "update", description: "An `update` that turns and moves an object", run: update },
    Case {
        name: "call",
        description: "A call to another behaviour, with three arguments and a result",
        run: || cannon_rounds(&["_interact"], &[]),
    },
    Case {
        name: "mixed_calls",
        description: "That call, and then one by the callee itself",
        run: || cannon_rounds(&["_interact"], &["_interact"]),
    },
    Case {
        name: "assignment",
        description: "Assigning two fields of another behaviour, which then uses them",
        run: || cannon_rounds(&["_adjust"], &["_interact"]),
    },
    Case {
        name: "toggle",
        description: "A synced toggle, for its owner and one other player together",
        run: toggle,
    },
];

/// What all behaviours have executed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spent {
    pub stats: Stats,
    pub retyping_copies: u64,
}

impl Case {
    /// The sum over [`ROUNDS`] warm rounds.
    pub fn measure(&self) -> Spent {
        udonc::with_large_stack(self.run)
    }
}

impl Spent {
    fn by<'a>(worlds: impl IntoIterator<Item = &'a World>) -> Spent {
        worlds.into_iter().fold(Spent::default(), |sum, world| {
            assert_eq!(world.first_halted().and_then(|id| world.halt(id)), None);
            Spent {
                stats: sum.stats + world.stats(),
                retyping_copies: sum.retyping_copies + world.retyping_copies(),
            }
        })
    }
}

/// `round` gives what has been spent since the start.
fn warm_rounds(mut round: impl FnMut() -> Spent) -> Spent {
    let totals: Vec<_> = (0..WARM_UP_ROUNDS + ROUNDS).map(|_| round()).collect();
    let (before, after) = (totals[WARM_UP_ROUNDS - 1], totals[totals.len() - 1]);
    Spent {
        stats: after.stats - before.stats,
        retyping_copies: after.retyping_copies - before.retyping_copies,
    }
}

fn update() -> Spent {
    let mut world = World::new();
    add(&mut world, &program("spinner"));
    world.start();
    warm_rounds(|| {
        world.step();
        Spent::by([&world])
    })
}

fn cannon_rounds(gunner_events: &[&str], cannon_events: &[&str]) -> Spent {
    let mut world = World::new();
    let [gunner, cannon] = ["gunner", "cannon"].map(|name| add(&mut world, &program(name)));
    world.set_public(gunner, "cannon", world.value(cannon)).expect("a public field");
    world.start();
    warm_rounds(|| {
        for (id, events) in [(gunner, gunner_events), (cannon, cannon_events)] {
            events.iter().for_each(|event| world.send(id, event));
        }
        Spent::by([&world])
    })
}

fn toggle() -> Spent {
    let (mut instance, program) = (Instance::new(0), program("toggle"));
    let [(owner, toggle), (other, _)] = ["Ann", "Bo"].map(|name| {
        let mut world = World::with_config(instance.next_config());
        let (toggle, lamp) = (add(&mut world, &program), world.add_object("lamp"));
        world.set_public(toggle, "lamp", world.value(lamp)).expect("a public field");
        (instance.join(name, world), toggle)
    });
    let state = |instance: &Instance, player: PlayerId| {
        instance.client(player).and_then(|world| world.variable(toggle, "is_on")).cloned()
    };
    instance.finish_arrivals();
    warm_rounds(|| {
        let before = state(&instance, other);
        instance.client_mut(owner).expect("the owner is here").send(toggle, "_interact");
        instance.settle().expect("a quiet network");
        assert_ne!(state(&instance, other), before);
        Spent::by(instance.clients().map(|(_, world)| world))
    })
}

fn program(name: &str) -> Program {
    let file = path(format!("benches/wiring/{name}.ud"));
    cost::compiled(&file, &fs::read_to_string(&file).expect("a readable source"))
}

fn add(world: &mut World, program: &Program) -> BehaviourId {
    world.add("wired", program).expect("a program that loads")
}
