//! When events run: start-up, calls between behaviours, enabling, and change handlers.
//!
//! An event runs at once, inside whatever raised it. If it fails, its behaviour halts and the
//! caller carries on.

use udonc_program::{Slot, Type, Value};
use udonc_vm::{Fault, FaultKind, Halt};

use crate::{BehaviourId, World};

/// The depth, counted across behaviours, at which an event fails.
const MAX_NESTING: usize = 1000;

/// That many nested events need more stack than a thread may have.
const STACK_HEADROOM: usize = 128 << 10;
const STACK_SEGMENT: usize = 2 << 20;

impl World {
    /// Enables and starts every active behaviour that has not started, without running a frame.
    pub(crate) fn start_behaviours(&mut self) {
        for id in self.in_update_order(|behaviour| !behaviour.has_started) {
            self.start_behaviour(id);
        }
    }

    pub(crate) fn start_behaviour(&mut self, id: BehaviourId) {
        let behaviour = &mut self.behaviours[id.0];
        if behaviour.is_active && !behaviour.has_started {
            behaviour.has_started = true;
            self.schedule.invalidate();
            self.send(id, "_onEnable");
            self.send(id, "_start");
        }
    }

    /// Raises a built-in event such as `_onPlayerJoined`, with parameters named as in `player`.
    /// A behaviour that is disabled or has not started misses it.
    pub fn raise(&mut self, id: BehaviourId, event: &str, parameters: &[(&str, Value)]) {
        if self.is_listening(id) {
            self.deliver(id, event, parameters);
        }
    }

    /// Whether built-in events reach the behaviour.
    pub fn is_listening(&self, id: BehaviourId) -> bool {
        self.behaviours[id.0].is_active && self.behaviours[id.0].has_started
    }

    /// [`World::raise`], whether or not the behaviour is active or has started.
    pub(crate) fn deliver(&mut self, id: BehaviourId, event: &str, parameters: &[(&str, Value)]) {
        if self.has_event(id, event) {
            for (name, value) in parameters {
                self.behaviours[id.0].store_declared(&parameter_symbol(event, name), value.clone());
            }
            self.send(id, event);
        }
    }

    /// Raises a built-in event on every behaviour, in update order.
    pub(crate) fn broadcast(&mut self, event: &str, parameters: &[(&str, Value)]) {
        for id in self.in_update_order(|behaviour| behaviour.event(event).is_some()) {
            self.raise(id, event, parameters);
        }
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
        if let Some(address) = self.behaviours[id.0].event(event) {
            self.run(id, address);
        }
    }

    pub(crate) fn run(&mut self, id: BehaviourId, address: u32) {
        let behaviour = &self.behaviours[id.0];
        if behaviour.halt.is_some() || behaviour.handle.is_destroyed.get() {
            return;
        }
        let outcome = match self.admit_event() {
            Ok(()) => {
                self.running.push(id);
                let run = || self.run_vm(id, address);
                let outcome = stacker::maybe_grow(STACK_HEADROOM, STACK_SEGMENT, run);
                self.running.pop();
                outcome
            }
            Err(fault) => Err(Halt { fault, pc: address }),
        };
        if let Err(halt) = outcome {
            self.behaviours[id.0].halt.get_or_insert(halt);
            self.first_halted.get_or_insert(id);
            self.set_enabled(id, false);
        }
    }

    /// Fails if one more event would pass a limit.
    fn admit_event(&mut self) -> Result<(), Fault> {
        if self.running.len() + 1 >= MAX_NESTING {
            return Err(FaultKind::UdonVm.because(format!("events are nested {MAX_NESTING} deep")));
        }
        if self.running.is_empty() {
            if self.schedule.is_frame_overdue() {
                let budget = self.budget;
                let cause =
                    format!("the events of one frame ran for more than {budget} instructions");
                return Err(FaultKind::TimeLimit.because(cause));
            }
            self.log.begin_event();
        }
        Ok(())
    }

    /// `SetProgramVariable`: stores `value` as an `object`, and runs the change handler if it is new.
    pub(crate) fn set_variable(&mut self, id: BehaviourId, name: &str, value: Value) {
        let behaviour = &mut self.behaviours[id.0];
        let Some(old) = behaviour.variable(name).map(|slot| slot.value.clone()) else { return };
        let handler = format!("_onVarChange_{name}");
        let has_changed = behaviour.event(&handler).is_some() && !udonc_vm::equals(&old, &value);
        behaviour.store(name, Slot { ty: Type::Object, value });
        if has_changed {
            behaviour.store(&format!("_old_{name}"), Slot { ty: Type::Object, value: old });
            self.send(id, &handler);
        }
    }

    /// Sets `enabled`. A behaviour that has started is told at once.
    pub fn set_enabled(&mut self, id: BehaviourId, is_enabled: bool) {
        self.behaviours[id.0].is_enabled = is_enabled;
        self.refresh(id);
    }

    /// Tells a started behaviour if it has become active or inactive.
    pub(crate) fn refresh(&mut self, id: BehaviourId) {
        let behaviour = &mut self.behaviours[id.0];
        let object = &self.scene[behaviour.handle.object()];
        let is_active = behaviour.is_enabled && object.is_active_in_hierarchy;
        if std::mem::replace(&mut behaviour.is_active, is_active) != is_active {
            self.schedule.invalidate();
            if behaviour.has_started {
                self.send(id, if is_active { "_onEnable" } else { "_onDisable" });
            }
        }
    }
}

/// `_onPlayerJoined` and `player` give `onPlayerJoinedPlayer`.
fn parameter_symbol(event: &str, parameter: &str) -> String {
    let mut letters = parameter.chars();
    let first = letters.next().map(|letter| letter.to_ascii_uppercase());
    event.strip_prefix('_').unwrap_or(event).chars().chain(first).chain(letters).collect()
}
