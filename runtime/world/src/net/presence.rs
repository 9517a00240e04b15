//! Players coming and going, as one client sees it.

use udonc_program::{Str, Value};

use super::message::Data;
use crate::{ObjectId, PlayerId, World};

const NAME: &str = "displayName";

impl World {
    /// Starts the behaviours, then tells them of each player who is present.
    pub fn start(&mut self) {
        self.link.scene_size = self.scene.len();
        self.hide_player_object_templates();
        let players = self.link.in_unspecified_order(self.players());
        players.iter().for_each(|&player| self.copy_player_objects(player));
        self.start_behaviours();
        players.iter().for_each(|&player| self.broadcast_player_event("_onPlayerJoined", player));
        if self.master() == self.local_player_id() {
            self.announce_master();
        }
        if self.link.is_alone {
            players.iter().for_each(|&player| self.restore(player, &Data::new(), &[]));
        }
    }

    pub(super) fn add_named_player(&mut self, player: PlayerId, name: &Str) {
        self.add_player(player);
        let handle = self.players.handle(player).expect("the player was just added");
        handle.set(NAME, Value::String(name.clone()));
    }

    pub(super) fn player_name(&self, player: PlayerId) -> Str {
        match self.players.handle(player).and_then(|handle| handle.get(NAME)) {
            Some(Value::String(name)) => name,
            _ => format!("Player {}", player.0).into(),
        }
    }

    /// Tells the behaviours of a player who has just been added.
    pub(super) fn see_join(&mut self, player: PlayerId) {
        self.note(format!("sees {} join", self.player_name(player)));
        self.copy_player_objects(player);
        self.start_behaviours();
        self.broadcast_player_event("_onPlayerJoined", player);
    }

    /// The new master and owners are in place before any event says so. The player is listed until
    /// the last has run.
    pub(super) fn see_leave(&mut self, player: PlayerId, master: PlayerId) {
        let is_orphan =
            |&object: &ObjectId| self.owner(object) == player && self.is_of_scene(object);
        let mut orphans: Vec<_> =
            self.behaviours().map(|id| self.game_object(id)).filter(is_orphan).collect();
        orphans.sort();
        orphans.dedup();
        self.link.owners.retain(|_, owner| *owner != player);
        self.note(format!("sees {} leave", self.player_name(player)));
        if master != self.master() {
            self.set_master(master);
            self.note(format!("sees {} become the master", self.player_name(master)));
            self.announce_master();
        }
        let hears_of_leave_first = self.link.random.flip();
        if hears_of_leave_first {
            self.broadcast_player_event("_onPlayerLeft", player);
        }
        orphans.into_iter().for_each(|orphan| self.announce_owner(orphan));
        if !hears_of_leave_first {
            self.broadcast_player_event("_onPlayerLeft", player);
        }
        self.destroy_player_objects(player);
        self.link.store.forget(player);
        self.players.remove(player);
    }

    pub(super) fn broadcast_player_event(&mut self, event: &str, player: PlayerId) {
        self.broadcast(event, &[("player", self.value(player))]);
    }

    fn is_of_scene(&self, object: ObjectId) -> bool {
        self.network_object(object).is_some_and(|it| it.player.is_none())
    }

    fn announce_master(&mut self) {
        self.broadcast("_onMasterTransferred", &[("newMaster", self.value(self.master()))]);
    }
}
