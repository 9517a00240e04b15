//! The world's state, and what can be asked of it without running a program.

use udonc_program::{Program, Slot, Value};
use udonc_vm::{DEFAULT_BUDGET, Externs, Fault, FaultKind, Halt, Host, Stats, Vm};

use crate::behaviour::{Behaviour, BehaviourId};
use crate::log::LogEntry;
use crate::scene::{GameObject, Player};

/// One client's view of an instance, whose only player is the local one, `Player 1`.
pub struct World {
    pub(crate) behaviours: Vec<Behaviour>,
    pub(crate) objects: Vec<GameObject>,
    /// In the order of joining, so the first is the master.
    pub(crate) players: Vec<Player>,
    pub(crate) local_player: usize,
    /// The behaviours whose events are running, the innermost last.
    pub(crate) running: Vec<BehaviourId>,
    pub(crate) frame: i32,
    pub(crate) log: Vec<LogEntry>,
    budget: u64,
}

impl Default for World {
    fn default() -> World {
        World::with_budget(DEFAULT_BUDGET)
    }
}

impl World {
    pub fn new() -> World {
        World::default()
    }

    /// A world in which an event may take only so many instructions.
    pub fn with_budget(budget: u64) -> World {
        World {
            behaviours: Vec::new(),
            objects: Vec::new(),
            players: vec![Player::new(0)],
            local_player: 0,
            running: Vec::new(),
            frame: 0,
            log: Vec::new(),
            budget,
        }
    }

    /// Adds a GameObject called `name`, with a behaviour that runs `program`.
    pub fn add(&mut self, name: &str, program: &Program) -> Result<BehaviourId, Fault> {
        let id = BehaviourId(self.behaviours.len());
        let object = GameObject::new(self.objects.len(), name);
        let mut behaviour = Behaviour::load(id.0, program, &object)?;
        behaviour.vm.set_budget(self.budget);
        self.objects.push(object);
        self.behaviours.push(behaviour);
        Ok(id)
    }

    /// Sets a public variable as the inspector does, which runs no change handler.
    pub fn set_public(&mut self, id: BehaviourId, name: &str, value: Value) -> Result<(), Fault> {
        let behaviour = &mut self.behaviours[id.0];
        if !behaviour.is_public(name) {
            return Err(FaultKind::Load.because(format!("there is no public variable `{name}`")));
        }
        behaviour.store_declared(name, value);
        behaviour.resolve_this(name, &self.objects[behaviour.handle.object()])
    }

    /// The slot of any symbol, public or not.
    pub fn variable(&self, id: BehaviourId, name: &str) -> Option<&Slot> {
        self.behaviours[id.0].variable(name)
    }

    /// Whether the behaviour exports this entry point.
    pub fn has_event(&self, id: BehaviourId, event: &str) -> bool {
        self.behaviours[id.0].event(event).is_some()
    }

    /// The error that stopped the behaviour, if one has.
    pub fn halt(&self, id: BehaviourId) -> Option<&Halt> {
        self.behaviours[id.0].halt.as_ref()
    }

    /// The VM's stack, which after a halt still holds the return addresses of the calls under way.
    pub fn stack(&self, id: BehaviourId) -> &[u32] {
        self.behaviours[id.0].vm.stack()
    }

    /// The local `VRCPlayerApi`.
    pub fn local_player(&self) -> Value {
        self.players[self.local_player].handle.value()
    }

    /// What all behaviours together have executed.
    pub fn stats(&self) -> Stats {
        self.behaviours.iter().fold(Stats::default(), |sum, behaviour| sum + behaviour.vm.stats())
    }

    /// What has been logged since the last call.
    pub fn take_log(&mut self) -> Vec<LogEntry> {
        std::mem::take(&mut self.log)
    }
}

impl Host for World {
    fn externs() -> &'static Externs<World> {
        crate::externs::all()
    }

    fn vm(&mut self) -> &mut Vm {
        let id = self.running.last().expect("a VM runs only within an event");
        &mut self.behaviours[id.0].vm
    }
}
