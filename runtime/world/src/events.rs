//! When events run: start-up, frames, calls between behaviours, and change handlers.
//!
//! An event runs at once, inside whatever raised it. If it fails, its behaviour halts and the
//! caller carries on.

use udonc_program::{Slot, Type, Value};
use udonc_vm::{FaultKind, Halt};

use crate::{BehaviourId, World};

pub(crate) const FRAMES_PER_SECOND: f64 = 60.0;

/// The depth, counted across behaviours, at which an event fails.
const MAX_NESTING: usize = 1000;

/// That many nested events need more stack than a thread may have.
const STACK_HEADROOM: usize = 128 << 10;
const STACK_SEGMENT: usize = 2 << 20;

const FRAME_EVENTS: [&str; 4] = ["_fixedUpdate", "_update", "_lateUpdate", "_postLateUpdate"];

impl World {
    /// Enables and starts every behaviour, then lets the local player join.
    pub fn start(&mut self) {
        self.start_behaviours();
        self.broadcast("_onPlayerJoined", &[("player", self.local_player())]);
    }

    /// Runs one frame of 1/60 s.
    pub fn step(&mut self) {
        self.frame = self.frame.wrapping_add(1);
        self.start_behaviours();
        for event in FRAME_EVENTS {
            self.broadcast(event, &[]);
        }
    }

    /// Raises a built-in event such as `_onPlayerJoined`, with parameters named as in `player`.
    /// A behaviour that is disabled or has not started misses it.
    pub fn raise(&mut self, id: BehaviourId, event: &str, parameters: &[(&str, Value)]) {
        if !self.is_active(id) || !self.behaviours[id.0].has_started || !self.has_event(id, event) {
            return;
        }
        for (name, value) in parameters {
            self.behaviours[id.0].store_declared(&parameter_symbol(event, name), value.clone());
        }
        self.send(id, event);
    }

    /// Writes each argument to the symbol that it names, then runs the event as [`World::send`] does.
    pub fn call(&mut self, id: BehaviourId, event: &str, arguments: &[(&str, Value)]) {
        for (symbol, value) in arguments {
            self.behaviours[id.0].store_declared(symbol, value.clone());
        }
        self.send(id, event);
    }

    /// `SendCustomEvent`: runs an exported entry point, even before start. An unknown name does nothing.
    pub fn send(&mut self, id: BehaviourId, event: &str) {
        let behaviour = &self.behaviours[id.0];
        let (Some(address), None) = (behaviour.event(event), &behaviour.halt) else { return };
        self.running.push(id);
        let outcome = if self.running.len() < MAX_NESTING {
            stacker::maybe_grow(STACK_HEADROOM, STACK_SEGMENT, || udonc_vm::run(self, address))
        } else {
            let fault = FaultKind::UdonVm.because(format!("events are nested {MAX_NESTING} deep"));
            Err(Halt { fault, pc: address })
        };
        self.running.pop();
        if let Err(halt) = outcome {
            let behaviour = &mut self.behaviours[id.0];
            behaviour.halt.get_or_insert(halt);
            behaviour.is_enabled = false;
        }
    }

    /// `SetProgramVariable`: stores `value` as an `object`, and runs the change handler if it is new.
    pub fn set_variable(&mut self, id: BehaviourId, name: &str, value: Value) {
        let behaviour = &mut self.behaviours[id.0];
        let Some(old) = behaviour.variable(name).map(|slot| slot.value.clone()) else { return };
        let handler = format!("_onVarChange_{name}");
        let is_news = behaviour.event(&handler).is_some() && !udonc_vm::equals(&old, &value);
        behaviour.store(name, Slot { ty: Type::Object, value });
        if is_news {
            behaviour.store(&format!("_old_{name}"), Slot { ty: Type::Object, value: old });
            self.send(id, &handler);
        }
    }

    /// Makes a change, then tells each started behaviour that it enabled or disabled.
    pub(crate) fn toggle(&mut self, change: impl FnOnce(&mut World)) {
        let before: Vec<_> = self.ids().map(|id| (id, self.is_active(id))).collect();
        change(self);
        for (id, was_active) in before {
            if self.behaviours[id.0].has_started && self.is_active(id) != was_active {
                self.send(id, if was_active { "_onDisable" } else { "_onEnable" });
            }
        }
    }

    fn start_behaviours(&mut self) {
        for id in self.ids() {
            if self.is_active(id) && !self.behaviours[id.0].has_started {
                self.behaviours[id.0].has_started = true;
                self.send(id, "_onEnable");
                self.send(id, "_start");
            }
        }
    }

    fn broadcast(&mut self, event: &str, parameters: &[(&str, Value)]) {
        for id in self.ids() {
            self.raise(id, event, parameters);
        }
    }

    /// Every behaviour, in update order.
    fn ids(&self) -> impl Iterator<Item = BehaviourId> + use<> {
        let mut ids: Vec<_> = (0..self.behaviours.len()).map(BehaviourId).collect();
        ids.sort_by_key(|id| self.behaviours[id.0].update_order);
        ids.into_iter()
    }

    fn is_active(&self, id: BehaviourId) -> bool {
        let behaviour = &self.behaviours[id.0];
        behaviour.is_enabled && self.objects[behaviour.handle.object()].is_active
    }
}

/// `_onPlayerJoined` and `player` give `onPlayerJoinedPlayer`.
fn parameter_symbol(event: &str, parameter: &str) -> String {
    let mut letters = parameter.chars();
    let first = letters.next().map(|letter| letter.to_ascii_uppercase());
    event.strip_prefix('_').unwrap_or(event).chars().chain(first).chain(letters).collect()
}
