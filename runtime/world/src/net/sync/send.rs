//! When an owner serializes, and what it sends.

use std::rc::Rc;

use udonc_vm::binding::known_type;

use super::SyncMode;
use crate::net::limits::{CONTINUOUS_SIZE, MANUAL_SIZE, OVERHEAD};
use crate::net::message::{ToServer, Update};
use crate::net::timeline::Note;
use crate::net::wire::{self, Variables};
use crate::properties::structure;
use crate::{BehaviourId, World};

impl World {
    /// `RequestSerialization`.
    pub fn request_serialization(&mut self, id: BehaviourId) {
        let object = self.game_object(id);
        if !self.owns(object) {
            let (name, owner) = (self.name(object), self.player_name(self.owner(object)));
            return self.note(format!("cannot send `{name}`, which {owner} owns"));
        }
        let is_claimed =
            self.network_object(object).is_some_and(|it| self.link.claims.contains_key(&it));
        let turn = self.link.now + self.link.random.within(0..=self.link.conditions.manual_wait);
        let is_manual = !self.is_continuous(id);
        let endpoint = self.endpoint_mut(id);
        endpoint.sends_under_claim |= is_claimed;
        if is_manual && endpoint.has_variables() && !endpoint.is_requested {
            endpoint.is_requested = true;
            endpoint.next_send = endpoint.next_send.max(turn);
        }
    }

    pub(in crate::net) fn requested_updates(&self) -> Option<String> {
        let id =
            self.behaviours().find(|&id| self.endpoint(id).is_requested && self.can_send(id))?;
        Some(format!("`{}` to serialize", self.object_name(id)))
    }

    pub(in crate::net) fn send_updates(&mut self) {
        let now = self.link.now;
        let is_due = |&id: &BehaviourId| {
            let it = self.endpoint(id);
            (it.is_requested || it.mode == SyncMode::Continuous)
                && it.next_send <= now
                && it.has_variables()
        };
        let due: Vec<_> = self.behaviours().filter(is_due).collect();
        for id in self.link.random.shuffled(due) {
            if self.is_continuous(id) {
                self.send_continuous(id);
            } else if self.endpoint(id).is_requested && self.can_send(id) {
                self.send_manual(id);
            }
        }
    }

    fn send_continuous(&mut self, id: BehaviourId) {
        self.endpoint_mut(id).next_send = self.link.now + self.link.conditions.continuous_period;
        if !self.owns(self.game_object(id)) || !self.can_send(id) {
            return;
        }
        if self.link.bandwidth.is_clogged() {
            let name = self.object_name(id);
            self.log_error(format!("an update of `{name}` is dropped: the network is clogged"));
            return;
        }
        self.serialize(id, SyncMode::Continuous);
    }

    fn send_manual(&mut self, id: BehaviourId) {
        if !self.owns(self.game_object(id)) {
            self.endpoint_mut(id).is_requested = false;
            let name = self.object_name(id);
            self.note(format!("lost `{name}` before sending it"));
        } else if !self.link.bandwidth.is_clogged() {
            self.endpoint_mut(id).is_requested = false;
            self.serialize(id, SyncMode::Manual);
        }
    }

    fn serialize(&mut self, id: BehaviourId, mode: SyncMode) {
        self.notify(id, "_onPreSerialization", &[]);
        let limit = if mode == SyncMode::Continuous { CONTINUOUS_SIZE } else { MANUAL_SIZE };
        let sent = self.sendable_variables(id).and_then(|variables| match variables.size() {
            size if size > limit => Err(format!("its {size} bytes are over the limit of {limit}")),
            size => Ok((variables, size)),
        });
        let bytes = match sent {
            Ok((variables, size)) => {
                let free_at = self.link.now + self.link.bandwidth.spend(size);
                let endpoint = self.endpoint_mut(id);
                endpoint.next_send = endpoint.next_send.max(free_at);
                self.send_update(id, Rc::new(variables), mode);
                size + OVERHEAD
            }
            Err(cause) => {
                let name = self.object_name(id);
                self.log_error(format!("`{name}` cannot be serialized: {cause}"));
                0
            }
        };
        let fields = [("success", (bytes > 0).into()), ("byteCount", (bytes as i32).into())];
        let result = structure(&known_type("VRCUdonCommonSerializationResult"), &fields);
        self.notify(id, "_onPostSerialization", &[("result", result)]);
    }

    fn send_update(&mut self, id: BehaviourId, variables: Rc<Variables>, mode: SyncMode) {
        let is_continuous = mode == SyncMode::Continuous;
        let Some(to) = self.address(id) else { return };
        let is_claimed = self.link.claims.contains_key(&to.object);
        let endpoint = self.endpoint_mut(id);
        endpoint.sends_under_claim |= is_claimed;
        let last_sent = endpoint.last_sent.replace(variables.clone());
        let update = Rc::new(Update {
            to,
            from: self.local_player_id(),
            has_changes: !is_continuous || last_sent.is_none_or(|last| last != variables),
            variables,
            sent_at: self.link.now,
            is_continuous,
            is_persistent: self.is_saved(to.object),
            is_from_storage: false,
        });
        if update.has_changes {
            let object = self.object_name(id);
            self.link.note(Note::SentUpdate { object, update: update.clone() });
        }
        self.link.send(ToServer::Update(update));
    }

    fn sendable_variables(&self, id: BehaviourId) -> Result<Variables, String> {
        let copies = self.synced_variables(id).map(|(name, ty, value)| {
            if value.is_null() && ty.element().is_some() {
                return Err(format!("the array `{name}` is null"));
            }
            if ty.network_code().is_none() {
                return Err(format!("`{name}` is a `{ty}`, which cannot be synced"));
            }
            let wrong = || format!("`{name}` holds a `{}`, not a `{ty}`", value.ty());
            Ok((name.clone(), wire::copy_as(value, ty).ok_or_else(wrong)?))
        });
        copies.collect::<Result<_, _>>().map(Variables)
    }

    /// What is saved is not sent until it has been restored, or it would replace what is stored.
    fn can_send(&self, id: BehaviourId) -> bool {
        let is_saved =
            || self.network_object(self.game_object(id)).is_some_and(|it| self.is_saved(it));
        self.can_sync(id) && (self.link.store.is_restored || !is_saved())
    }
}
