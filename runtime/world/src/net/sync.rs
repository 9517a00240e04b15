//! Synced variables: when an owner serializes, and what a receiver does with an update.

use std::rc::Rc;

use udonc_program::{NetworkEvent, Program, Type, Value};

use super::limits::{CONTINUOUS_SIZE, MANUAL_SIZE, OVERHEAD};
use super::message::{Address, ToServer, Update};
use super::timeline::Note;
use super::wire::{self, Variables};
use crate::{BehaviourId, ObjectId, World};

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
    next_send: u64,
    last_sent: Option<Rc<Variables>>,
    /// The latest update that came when it could not be applied.
    held: Option<Rc<Update>>,
    /// Whether it asked to serialize under a claim that is not yet answered.
    is_ahead: bool,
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
            is_ahead: false,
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

    /// `RequestSerialization`.
    pub fn request_serialization(&mut self, id: BehaviourId) {
        let object = self.host_of(id);
        if !self.owns(object) {
            let (name, owner) = (self.name(object), self.player_name(self.owner(object)));
            return self.link.note(Note::Text(format!("cannot send `{name}`, which {owner} owns")));
        }
        let is_claimed = self.shared(object).is_some_and(|it| self.link.claims.contains_key(&it));
        let turn = self.link.now + self.link.chance.within(0..=self.link.conditions.manual_wait);
        let is_manual = !self.is_continuous(id);
        let endpoint = self.endpoint_mut(id);
        endpoint.is_ahead |= is_claimed;
        if is_manual && endpoint.has_variables() && !endpoint.is_requested {
            endpoint.is_requested = true;
            endpoint.next_send = endpoint.next_send.max(turn);
        }
    }

    /// One manual behaviour makes all on its object manual.
    pub(super) fn is_continuous(&self, id: BehaviourId) -> bool {
        let is_manual = |it: &Endpoint| it.mode == SyncMode::Manual && it.has_variables();
        self.endpoint(id).mode == SyncMode::Continuous
            && !self.behaviours_on(self.host_of(id)).any(|it| is_manual(self.endpoint(it)))
    }

    pub(super) fn requested_updates(&self) -> Option<String> {
        let id =
            self.behaviours().find(|&id| self.endpoint(id).is_requested && self.can_send(id))?;
        Some(format!("`{}` to serialize", self.label(id)))
    }

    pub(super) fn send_updates(&mut self) {
        let now = self.link.now;
        let is_due = |&id: &BehaviourId| {
            let it = self.endpoint(id);
            (it.is_requested || it.mode == SyncMode::Continuous)
                && it.next_send <= now
                && it.has_variables()
        };
        let due: Vec<_> = self.behaviours().filter(is_due).collect();
        for id in self.link.chance.shuffled(due) {
            if self.is_continuous(id) {
                self.send_continuous(id);
            } else if self.endpoint(id).is_requested && self.can_send(id) {
                self.send_manual(id);
            }
        }
    }

    fn send_continuous(&mut self, id: BehaviourId) {
        self.endpoint_mut(id).next_send = self.link.now + self.link.conditions.continuous_period;
        if !self.owns(self.host_of(id)) || !self.can_send(id) {
            return;
        }
        if self.link.bandwidth.is_clogged() {
            let name = self.label(id);
            return self
                .complain(format!("an update of `{name}` is dropped: the network is clogged"));
        }
        self.serialize(id, true);
    }

    fn send_manual(&mut self, id: BehaviourId) {
        if !self.owns(self.host_of(id)) {
            self.endpoint_mut(id).is_requested = false;
            let name = self.label(id);
            self.link.note(Note::Text(format!("lost `{name}` before sending it")));
        } else if !self.link.bandwidth.is_clogged() {
            self.endpoint_mut(id).is_requested = false;
            self.serialize(id, false);
        }
    }

    fn serialize(&mut self, id: BehaviourId, is_continuous: bool) {
        self.tell(id, "_onPreSerialization", &[]);
        let limit = if is_continuous { CONTINUOUS_SIZE } else { MANUAL_SIZE };
        let sent = self.sendable_variables(id).and_then(|variables| match variables.size() {
            size if size > limit => Err(format!("its {size} bytes are over the limit of {limit}")),
            size => Ok((variables, size)),
        });
        let bytes = match sent {
            Ok((variables, size)) => {
                let free_at = self.link.now + self.link.bandwidth.spend(size);
                let endpoint = self.endpoint_mut(id);
                endpoint.next_send = endpoint.next_send.max(free_at);
                self.post(id, Rc::new(variables), is_continuous);
                size + OVERHEAD
            }
            Err(cause) => {
                let name = self.label(id);
                self.complain(format!("`{name}` cannot be serialized: {cause}"));
                0
            }
        };
        let fields = [("success", (bytes > 0).into()), ("byteCount", (bytes as i32).into())];
        self.tell(
            id,
            "_onPostSerialization",
            &[("result", crate::structure(&result_type("Serialization"), &fields))],
        );
    }

    fn post(&mut self, id: BehaviourId, variables: Rc<Variables>, is_continuous: bool) {
        let Some(to) = self.address(id) else { return };
        let is_claimed = self.link.claims.contains_key(&to.object);
        let endpoint = self.endpoint_mut(id);
        endpoint.is_ahead |= is_claimed;
        let last_sent = endpoint.last_sent.replace(variables.clone());
        let update = Rc::new(Update {
            to,
            from: self.local_player_id(),
            is_news: !is_continuous || last_sent.is_none_or(|last| last != variables),
            variables,
            sent_at: self.link.now,
            is_continuous,
            is_persistent: self.is_saved(to.object),
            is_from_storage: false,
        });
        if update.is_news {
            self.link.note(Note::Sent(self.label(id), update.clone()));
        }
        self.link.send(ToServer::Update(update));
    }

    /// Each synced variable, with its declared type and its present value.
    pub(super) fn synced_variables(
        &self,
        id: BehaviourId,
    ) -> impl Iterator<Item = (&Rc<str>, &Type, &Value)> {
        let variables = self.endpoint(id).variables.iter();
        variables.filter_map(move |(name, ty)| Some((name, ty, &self.variable(id, name)?.value)))
    }

    fn sendable_variables(&self, id: BehaviourId) -> Result<Variables, String> {
        let copies = self.synced_variables(id).map(|(name, ty, value)| {
            if value.is_null() && ty.element().is_some() {
                return Err(format!("the array `{name}` is null"));
            }
            if !is_sendable(ty) {
                return Err(format!("`{name}` is a `{ty}`, which cannot be synced"));
            }
            let wrong = || format!("`{name}` holds a `{}`, not a `{ty}`", value.ty());
            Ok((name.clone(), wire::copy_as(value, ty).ok_or_else(wrong)?))
        });
        copies.collect::<Result<_, _>>().map(Variables)
    }

    fn can_sync(&self, id: BehaviourId) -> bool {
        self.is_active(self.host_of(id))
            && (self.halt(id).is_none() || self.link.conditions.halted_behaviours_sync)
    }

    /// What is saved is not sent until it has been restored, or it would replace what is stored.
    fn can_send(&self, id: BehaviourId) -> bool {
        let is_saved = || self.shared(self.host_of(id)).is_some_and(|it| self.is_saved(it));
        self.can_sync(id) && (self.link.store.is_restored || !is_saved())
    }

    pub(super) fn receive_update(&mut self, update: Rc<Update>) {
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

    pub(super) fn apply_held_updates(&mut self) {
        let held = self.behaviours().filter_map(|id| self.endpoint(id).held.clone());
        for update in held.collect::<Vec<_>>() {
            self.receive_update(update);
        }
    }

    /// What was held during a claim is out of date where the claim stood and this client sent its own.
    pub(super) fn release_held_updates(&mut self, object: ObjectId) {
        let is_owner = self.owns(object);
        for id in self.listeners(object) {
            let is_superseded = is_owner && self.is_continuous(id);
            let endpoint = self.endpoint_mut(id);
            let is_superseded = std::mem::take(&mut endpoint.is_ahead) && is_owner || is_superseded;
            if let Some(update) = endpoint.held.take().filter(|_| !is_superseded) {
                self.receive_update(update);
            }
        }
    }

    fn apply(&mut self, id: BehaviourId, update: Rc<Update>) {
        if update.is_news && !self.link.is_alone {
            let (name, from) = (self.label(id), self.player_name(update.from));
            self.link.note(Note::Received(name, update.clone(), from));
        }
        for (name, value) in self.link.chance.shuffled(&update.variables.0) {
            self.write_synced(id, name, value);
        }
        if self.has_event(id, "_onDeserialization") {
            let fields = [
                // It was sent before whoever joins at the end of that frame came.
                ("sendTime", self.link.local_time(update.sent_at as f64 - 0.5).into()),
                ("receiveTime", self.link.local_time(self.link.now as f64).into()),
                ("isFromStorage", update.is_from_storage.into()),
            ];
            let result = crate::structure(&result_type("Deserialization"), &fields);
            self.tell(id, "_onDeserialization", &[("result", result)]);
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

fn is_sendable(ty: &Type) -> bool {
    ty.primitive_size().is_some() || ty.network_code().is_some()
}

pub(super) fn result_type(of: &str) -> Type {
    Type::named(&format!("VRC.Udon.Common.{of}Result"), "VRC.Udon.Common")
}
