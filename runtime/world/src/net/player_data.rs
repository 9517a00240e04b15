//! `PlayerData`: each client's copy of everyone's, and the events that announce a change.

use std::rc::Rc;

use indexmap::IndexMap;
use udonc_program::{Array, Str, Value};
use udonc_vm::binding::known_type;

use super::limits::{STORAGE_SIZE, STORAGE_WARNING_SIZE};
use super::message::{Data, ToServer, Update};
use super::wire;
use crate::properties::structure;
use crate::{PlayerId, World};

/// `PlayerData.State`, with VRChat's numbers.
#[derive(Clone, Copy)]
enum State {
    Unchanged = 0,
    Added = 1,
    Changed = 3,
    Restored = 4,
}

#[derive(Default)]
pub(super) struct Store {
    data: IndexMap<PlayerId, Data>,
    /// The local player's data before this frame's writes, if there were any.
    before_writes: Option<Data>,
    /// The same for each other player whose data has arrived in this frame.
    before_arrival: IndexMap<PlayerId, Data>,
    /// Whether the local player's data has come from storage. Until then writes go nowhere.
    pub is_restored: bool,
}

impl Store {
    pub(super) fn get(&self, player: PlayerId, key: &Str) -> Option<&Value> {
        self.data.get(&player)?.get(key)
    }

    pub(super) fn set(&mut self, local: PlayerId, key: Str, value: &Value) {
        let data = self.data.entry(local).or_default();
        if data.get(&key).is_none_or(|old| !wire::same(old, value)) {
            self.before_writes.get_or_insert_with(|| data.clone());
            data.insert(key, wire::copy(value));
        }
    }

    /// In bytes. VRChat measures after compression, so this is the most that it could be.
    pub(super) fn usage(&self, player: PlayerId) -> usize {
        let entries = self.data.get(&player).into_iter().flatten();
        entries.map(|(key, value)| key.len() + wire::argument_size(value)).sum()
    }

    pub(super) fn has_unsent(&self) -> bool {
        self.before_writes.is_some()
    }

    pub(super) fn forget(&mut self, player: PlayerId) {
        self.data.shift_remove(&player);
        self.before_arrival.shift_remove(&player);
    }
}

impl World {
    pub(super) fn restore(&mut self, player: PlayerId, data: &Data, objects: &[Rc<Update>]) {
        if player == self.local_player_id() {
            self.link.store.is_restored = true;
            self.link.store.before_writes = None;
        }
        self.link.store.data.insert(player, data.clone());
        for update in objects {
            self.receive_update(update.clone());
        }
        if !data.is_empty() {
            self.announce_data(player, |_, _| State::Restored);
        }
        self.broadcast_player_event("_onPlayerRestored", player);
    }

    pub(super) fn send_data(&mut self) {
        let Some(before) = self.link.store.before_writes.take() else { return };
        let local = self.local_player_id();
        let size = self.link.store.usage(local);
        if size > STORAGE_SIZE {
            self.log_error(format!(
                "player data is not saved: its {size} bytes are over the limit of {STORAGE_SIZE}"
            ));
            self.broadcast_player_event("_onPlayerDataStorageExceeded", local);
        } else if self.link.store.is_restored {
            let data = Rc::new(self.link.store.data[&local].clone());
            self.link.bandwidth.spend(size);
            self.note(format!("saves {size} bytes of player data"));
            self.link.send(ToServer::Data(data));
            if size > STORAGE_WARNING_SIZE {
                self.broadcast_player_event("_onPlayerDataStorageWarning", local);
            }
        }
        self.announce_changes(local, &before);
    }

    pub(super) fn receive_data(&mut self, player: PlayerId, data: &Data) {
        let before = self.link.store.data.insert(player, data.clone()).unwrap_or_default();
        self.link.store.before_arrival.entry(player).or_insert(before);
    }

    pub(super) fn announce_arrived_data(&mut self) {
        for (player, before) in std::mem::take(&mut self.link.store.before_arrival) {
            self.announce_changes(player, &before);
        }
    }

    fn announce_changes(&mut self, player: PlayerId, before: &Data) {
        self.announce_data(player, |key, value| match before.get(key) {
            None => State::Added,
            Some(old) if wire::same(old, value) => State::Unchanged,
            Some(_) => State::Changed,
        });
    }

    fn announce_data(&mut self, player: PlayerId, state: impl Fn(&Str, &Value) -> State) {
        let info_type = known_type("VRCSDK3PersistencePlayerDataInfo");
        let state_type = known_type("VRCSDK3PersistencePlayerDataState");
        let infos = self.link.store.data[&player].iter().map(|(key, value)| {
            let state = Value::enumeration(state_type.clone(), state(key, value) as u64);
            structure(&info_type, &[("Key", Value::String(key.clone())), ("State", state)])
        });
        let infos = Value::Array(Array::from_values(&info_type, infos));
        self.broadcast("_onPlayerDataUpdated", &[("player", self.value(player)), ("infos", infos)]);
    }
}
