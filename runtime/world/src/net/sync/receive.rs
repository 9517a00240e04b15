//! What a client does with an update: applies it, holds it for later, or drops it.

use std::rc::Rc;

use udonc_program::Value;
use udonc_vm::binding::known_type;

use crate::net::message::{Address, Update};
use crate::net::timeline::Note;
use crate::net::wire;
use crate::properties::structure;
use crate::{BehaviourId, ObjectId, World};

impl World {
    pub(in crate::net) fn receive_update(&mut self, update: Rc<Update>) {
        let Some(id) = self.local_behaviour(update.to) else { return };
        if self.is_ready_for(id, update.to) {
            self.endpoint_mut(id).held = None;
            self.apply(id, update);
        } else if self.can_sync(id) || self.link.conditions.updates_wait_for_inactive {
            self.endpoint_mut(id).held = Some(update);
        }
    }

    fn is_ready_for(&self, id: BehaviourId, address: Address) -> bool {
        let behaviour = &self.behaviours[id.0];
        self.can_sync(id)
            && (behaviour.has_started || !behaviour.is_active)
            && !self.link.claims.contains_key(&address.object)
    }

    pub(in crate::net) fn apply_held_updates(&mut self) {
        let held = self.behaviours().filter_map(|id| self.endpoint(id).held.clone());
        for update in held.collect::<Vec<_>>() {
            self.receive_update(update);
        }
    }

    /// What was held during a claim is out of date where the claim stood and this client sent its own.
    pub(in crate::net) fn release_held_updates(&mut self, object: ObjectId) {
        let is_owner = self.owns(object);
        for id in self.shuffled_behaviours_on(object) {
            let is_continuous = self.is_continuous(id);
            let endpoint = self.endpoint_mut(id);
            let sends_own = std::mem::take(&mut endpoint.sends_under_claim);
            let is_superseded = is_owner && (sends_own || is_continuous);
            if let Some(update) = endpoint.held.take().filter(|_| !is_superseded) {
                self.receive_update(update);
            }
        }
    }

    fn apply(&mut self, id: BehaviourId, update: Rc<Update>) {
        if update.has_changes && !self.link.is_alone {
            let (object, from) = (self.object_name(id), self.player_name(update.from));
            self.link.note(Note::ReceivedUpdate { object, update: update.clone(), from });
        }
        for (name, value) in self.link.random.shuffled(&update.variables.0) {
            self.write_synced(id, name, value);
        }
        if self.has_event(id, "_onDeserialization") {
            let fields = [
                // It was sent before whoever joins at the end of that frame came.
                ("sendTime", self.link.local_time(update.sent_at as f64 - 0.5).into()),
                ("receiveTime", self.link.local_time(self.link.now as f64).into()),
                ("isFromStorage", update.is_from_storage.into()),
            ];
            let result = structure(&known_type("VRCUdonCommonDeserializationResult"), &fields);
            self.notify(id, "_onDeserialization", &[("result", result)]);
        }
    }

    /// New contents for an array of the same length are no change.
    fn write_synced(&mut self, id: BehaviourId, name: &str, value: &Value) {
        match (self.variable(id, name).map(|slot| &slot.value), value) {
            (Some(Value::Array(old)), Value::Array(new))
                if (old.ty(), old.len()) == (new.ty(), new.len()) =>
            {
                if self.link.conditions.arrays_are_reused {
                    *old.elements_mut() = new.elements().clone();
                } else {
                    self.behaviours[id.0].store_declared(name, wire::copy(value));
                }
            }
            (Some(old), _) if old == value => {}
            (old, _) => {
                let (old, handler) =
                    (old.cloned().unwrap_or_default(), format!("_onVarChange_{name}"));
                self.behaviours[id.0].store_declared(name, wire::copy(value));
                if self.has_event(id, &handler) {
                    self.call(id, &handler, &[(&format!("_old_{name}"), old)]);
                }
            }
        }
    }
}
