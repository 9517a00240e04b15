//! Who is in the instance, as this client sees it.
//!
//! What else is known of a player, such as `displayName` or `Position`, is a property of the
//! player's handle.

use std::collections::{BTreeMap, BTreeSet};

use udonc_program::Value;
use udonc_vm::binding::Typed;

use crate::World;
use crate::handle::{Ref, class};

/// `VRCPlayerApi.playerId`. VRChat counts from 1, and never uses an id again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlayerId(pub i32);

pub(crate) struct Players {
    /// Those who have left too.
    handles: BTreeMap<PlayerId, Ref<class::Player>>,
    present: BTreeSet<PlayerId>,
    pub local: PlayerId,
    pub master: PlayerId,
}

impl Players {
    pub(crate) fn new(local: PlayerId) -> Players {
        Players { handles: BTreeMap::new(), present: BTreeSet::new(), local, master: local }
    }

    pub(crate) fn handle(&self, id: PlayerId) -> Option<Ref<class::Player>> {
        self.handles.get(&id).cloned()
    }

    pub(crate) fn remove(&mut self, id: PlayerId) {
        self.present.remove(&id);
    }

    pub(crate) fn is_present(&self, id: PlayerId) -> bool {
        self.present.contains(&id)
    }
}

impl World {
    /// The players who are present, by id.
    pub fn players(&self) -> Vec<PlayerId> {
        self.players.present.iter().copied().collect()
    }

    pub fn local_player_id(&self) -> PlayerId {
        self.players.local
    }

    /// The local `VRCPlayerApi`.
    pub fn local_player(&self) -> Value {
        self.value(self.players.local)
    }

    /// Who this client believes to be the master.
    pub fn master(&self) -> PlayerId {
        self.players.master
    }

    /// Raises no event.
    pub(crate) fn set_master(&mut self, id: PlayerId) {
        self.players.master = id;
    }

    /// Makes a player present, under the name `Player 2` for id 2. Raises no event.
    pub fn add_player(&mut self, id: PlayerId) {
        if self.players.present.insert(id) {
            let handle = Ref::new(self.new_handle(&class::Player::ty(), Some(id.into())));
            handle.set("displayName", Value::string(format!("Player {}", id.0)));
            self.players.handles.insert(id, handle);
        }
    }
}
