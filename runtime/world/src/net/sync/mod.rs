//! Synced variables: a behaviour's mode, its variables, and its state between updates.

mod receive;
mod send;

use std::rc::Rc;

use udonc_program::{NetworkEvent, Program, Type, Value};

use super::message::Update;
use super::wire::Variables;
use crate::{BehaviourId, World};

/// Where udonc's programs say which mode they need.
const MODE_SYMBOL: &str = "__udonc_sync_mode";

/// The setting of an UdonBehaviour component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyncMode {
    /// Neither variables nor network events.
    None,
    Manual,
    Continuous,
}

/// A behaviour as the network sees it.
pub(crate) struct Endpoint {
    pub(crate) mode: SyncMode,
    pub(super) events: Rc<[NetworkEvent]>,
    variables: Rc<[(Rc<str>, Type)]>,
    is_requested: bool,
    /// The first frame in which it may serialize again.
    next_send: u64,
    last_sent: Option<Rc<Variables>>,
    /// The latest update that came when it could not be applied.
    held: Option<Rc<Update>>,
    /// Whether it asked to serialize under a claim that is not yet answered.
    sends_under_claim: bool,
}

impl Endpoint {
    pub(crate) fn of(program: &Program) -> Endpoint {
        let symbol = |name: &str| program.symbols.get(name);
        let mode = symbol(MODE_SYMBOL).and_then(|it| program.heap.slots.get(&it.address));
        let is_continuous =
            mode.is_some_and(|it| *it.value.unboxed() == Value::string("continuous"));
        let variables = program.sync.iter().filter_map(|it| symbol(&it.name));
        Endpoint {
            mode: if is_continuous { SyncMode::Continuous } else { SyncMode::Manual },
            events: program.network_events.as_slice().into(),
            variables: variables
                .filter_map(|it| Some((it.name.as_str().into(), it.ty.clone()?)))
                .collect(),
            is_requested: false,
            next_send: 0,
            last_sent: None,
            held: None,
            sends_under_claim: false,
        }
    }

    pub(super) fn has_variables(&self) -> bool {
        self.mode != SyncMode::None && !self.variables.is_empty()
    }
}

impl World {
    /// Sets the mode as the inspector does. It starts as what the program asks for, or else manual.
    pub fn set_sync_mode(&mut self, id: BehaviourId, mode: SyncMode) {
        self.endpoint_mut(id).mode = mode;
    }

    /// One manual behaviour makes all on its object manual.
    pub(super) fn is_continuous(&self, id: BehaviourId) -> bool {
        let is_manual = |it: &Endpoint| it.mode == SyncMode::Manual && it.has_variables();
        self.endpoint(id).mode == SyncMode::Continuous
            && !self.behaviours_on(self.game_object(id)).any(|it| is_manual(self.endpoint(it)))
    }

    /// Each synced variable, with its declared type and its present value.
    pub(super) fn synced_variables(
        &self,
        id: BehaviourId,
    ) -> impl Iterator<Item = (&Rc<str>, &Type, &Value)> {
        let variables = self.endpoint(id).variables.iter();
        variables.filter_map(move |(name, ty)| Some((name, ty, &self.variable(id, name)?.value)))
    }

    fn can_sync(&self, id: BehaviourId) -> bool {
        self.is_active(self.game_object(id))
            && (self.halt(id).is_none() || self.link.conditions.halted_behaviours_sync)
    }
}
