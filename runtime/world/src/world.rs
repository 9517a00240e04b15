//! The world's state, and what can be asked of it without running a program.

use std::cell::RefCell;
use std::rc::Rc;

use udonc_program::{Program, Slot, Value};
use udonc_vm::{DEFAULT_BUDGET, Externs, Fault, Halt, Host, LateExtern, Stats, Vm};

use crate::behaviour::Behaviour;
use crate::downloads::Downloads;
use crate::externs::names::PropertyIds;
use crate::fallback::Fallback;
use crate::frames::Schedule;
use crate::handle::{Ref, class};
use crate::log::Log;
use crate::net::Link;
use crate::players::Players;
use crate::random::Random;
use crate::scene::Scene;
use crate::{Api, BehaviourId, Entity, Observer, PlayerId};

/// One client's view of an instance.
pub struct World {
    pub(crate) scene: Scene,
    pub(crate) behaviours: Vec<Behaviour>,
    pub(crate) players: Players,
    /// The behaviours whose events are running, the innermost last.
    pub(crate) running: Vec<BehaviourId>,
    pub(crate) schedule: Schedule,
    pub(crate) random: Random,
    pub(crate) downloads: Downloads,
    pub(crate) fallback: Fallback,
    pub(crate) link: Link,
    pub(crate) first_halted: Option<BehaviourId>,
    pub(crate) log: Log,
    pub(crate) property_ids: PropertyIds,
    pub(crate) handle_count: i32,
    pub(crate) budget: u64,
    pub(crate) observer: Option<Rc<RefCell<dyn Observer>>>,
}

/// What a [`World`] is made with.
#[derive(Clone)]
pub struct Config {
    /// The instructions that one event may take. A frame starts no more events once it has taken as many.
    pub budget: u64,
    /// Where `UnityEngine.Random` starts.
    pub seed: u64,
    /// Which externs exist beyond the simulated ones. By default none do.
    pub api: Rc<dyn Api>,
    /// At first the only player, and so the master.
    pub local_player: PlayerId,
}

impl Default for Config {
    fn default() -> Config {
        Config { budget: DEFAULT_BUDGET, seed: 0, api: Rc::new(()), local_player: PlayerId(1) }
    }
}

impl Default for World {
    fn default() -> World {
        World::with_config(Config::default())
    }
}

impl World {
    pub fn new() -> World {
        World::default()
    }

    /// A world in which an event may take only so many instructions.
    pub fn with_budget(budget: u64) -> World {
        World::with_config(Config { budget, ..Config::default() })
    }

    pub fn with_config(config: Config) -> World {
        let mut world = World {
            scene: Scene::default(),
            behaviours: Vec::new(),
            players: Players::new(config.local_player),
            running: Vec::new(),
            schedule: Schedule::default(),
            random: Random::new(config.seed),
            downloads: Downloads::default(),
            fallback: Fallback::new(config.api),
            link: Link::default(),
            first_halted: None,
            log: Log::default(),
            property_ids: PropertyIds::default(),
            handle_count: 0,
            budget: config.budget,
            observer: None,
        };
        world.add_player(config.local_player);
        world
    }

    /// What a program holds to refer to the entity. A player who never joined gives null.
    pub fn value(&self, entity: impl Into<Entity>) -> Value {
        match entity.into() {
            Entity::Object(id) => self.scene[id].handle.value(),
            Entity::Transform(id) => self.scene[id].transform.value(),
            Entity::Component(id) => self.scene.components[id.0].value(),
            Entity::Behaviour(id) => self.behaviours[id.0].handle.value(),
            Entity::Player(id) => self.players.handle(id).map_or(Value::Null, |it| it.value()),
        }
    }

    /// Whether the entity is neither destroyed nor a player who has left.
    pub fn exists(&self, entity: impl Into<Entity>) -> bool {
        match entity.into() {
            Entity::Player(id) => self.players.is_present(id),
            entity => Ref::<class::Object>::of(&self.value(entity)).is_some(),
        }
    }

    /// Every behaviour, destroyed ones included, in the order of their creation.
    pub fn behaviours(&self) -> impl Iterator<Item = BehaviourId> + use<> {
        (0..self.behaviours.len()).map(BehaviourId)
    }

    pub fn program(&self, id: BehaviourId) -> &Rc<Program> {
        &self.behaviours[id.0].program
    }

    /// The slot of any symbol, public or not.
    pub fn variable(&self, id: BehaviourId, name: &str) -> Option<&Slot> {
        self.behaviours[id.0].variable(name)
    }

    /// Whether the behaviour exports this entry point.
    pub(crate) fn has_event(&self, id: BehaviourId, event: &str) -> bool {
        self.behaviours[id.0].event(event).is_some()
    }

    /// The error that stopped the behaviour, if one has.
    pub fn halt(&self, id: BehaviourId) -> Option<&Halt> {
        self.behaviours[id.0].halt.as_ref()
    }

    /// The behaviour that halted before any other.
    pub fn first_halted(&self) -> Option<BehaviourId> {
        self.first_halted
    }

    /// The VM's stack, which after a halt still holds the return addresses of the calls under way.
    pub fn stack(&self, id: BehaviourId) -> &[u32] {
        self.behaviours[id.0].vm.stack()
    }

    /// What all behaviours together have executed.
    pub fn stats(&self) -> Stats {
        self.behaviours.iter().fold(Stats::default(), |sum, behaviour| sum + behaviour.vm.stats())
    }

    /// How many COPY instructions, in all behaviours, have changed the type of their target.
    pub fn retyping_copies(&self) -> u64 {
        self.behaviours.iter().map(|behaviour| behaviour.vm.heap().retyping_copies()).sum()
    }

    /// Calls an extern as a program would. See [`udonc_vm::Extern::call`] for the values.
    pub fn invoke(&mut self, name: &str, inputs: &[Value]) -> Result<Vec<Value>, Fault> {
        if let Some(callee) = udonc_vm::pure_externs().get(name) {
            let inputs = callee.prototype().accept(inputs)?;
            return callee.call(&inputs);
        }
        if let Some(callee) = World::externs().get(name) {
            return callee.call_in(self, &callee.prototype().accept(inputs)?);
        }
        let callee = self.late_extern(name).ok_or_else(|| Fault::unknown_extern(name))?;
        (callee.body)(self, &callee.prototype.accept(inputs)?)
    }
}

impl Host for World {
    fn externs() -> &'static Externs<World> {
        crate::externs::all()
    }

    fn late_extern(&mut self, name: &str) -> Option<Rc<LateExtern<World>>> {
        self.fallback.resolve(name)
    }

    fn vm(&mut self) -> &mut Vm {
        let id = self.running.last().expect("a VM runs only within an event");
        &mut self.behaviours[id.0].vm
    }
}
