//! Players coming and going, as one client sees it.

use udonc_program::{Str, Value};

use super::message::Data;
use super::timeline::Note;
use crate::{ObjectId, PlayerId, World};

const NAME: &str = "displayName";

impl World {
    /// Starts the behaviours, then tells them of each player who is present.
    pub fn start(&mut self) {
        self.link.scene_size = self.scene.len();
        self.hide_player_object_templates();
        let players = self.link.disorder(self.players());
        players.iter().for_each(|&player| self.copy_player_objects(player));
        self.start_behaviours();
        players.iter().for_each(|&player| self.tell_about("_onPlayerJoined", player));
        if self.master() == self.local_player_id() {
            self.announce_master();
        }
        players.iter().for_each(|&player| self.restore_if_alone(player));
    }

    pub(super) fn introduce(&mut self, player: PlayerId, name: &Str) {
        self.add_player(player);
        let handle = self.players.handle(player).expect("the player was just added");
        handle.store(NAME, &[], Value::String(name.clone()));
    }

    pub(super) fn player_name(&self, player: PlayerId) -> Str {
        match self.players.handle(player).and_then(|handle| handle.stored(NAME, &[])) {
            Some(Value::String(name)) => name,
            _ => format!("Player {}", player.0).into(),
        }
    }

    /// Tells the behaviours of a player who has just been added.
    pub(crate) fn see_join(&mut self, player: PlayerId) {
        self.link.note(Note::Text(format!("sees {} join", self.player_name(player))));
        self.copy_player_objects(player);
        self.start_behaviours();
        self.tell_about("_onPlayerJoined", player);
        self.restore_if_alone(player);
    }

    /// The new master and owners are in place before any event says so. The player is listed until
    /// the last has run.
    pub(crate) fn see_leave(&mut self, player: PlayerId, master: PlayerId) {
        let is_orphan =
            |&object: &ObjectId| self.owner(object) == player && self.is_of_scene(object);
        let mut orphans: Vec<_> =
            self.behaviours().map(|id| self.host_of(id)).filter(is_orphan).collect();
        orphans.sort();
        orphans.dedup();
        self.link.owners.retain(|_, owner| *owner != player);
        self.link.note(Note::Text(format!("sees {} leave", self.player_name(player))));
        if master != self.master() {
            self.set_master(master);
            self.link
                .note(Note::Text(format!("sees {} become the master", self.player_name(master))));
            self.announce_master();
        }
        let mut steps: Vec<_> = orphans.into_iter().map(Some).collect();
        steps.insert(if self.link.chance.flip() { 0 } else { steps.len() }, None);
        for step in steps {
            match step {
                Some(orphan) => self.announce_owner(orphan),
                None => self.tell_about("_onPlayerLeft", player),
            }
        }
        self.destroy_player_objects(player);
        self.link.store.forget(player);
        self.players.remove(player);
    }

    pub(super) fn tell_about(&mut self, event: &str, player: PlayerId) {
        self.broadcast(event, &[("player", self.value(player))]);
    }

    fn is_of_scene(&self, object: ObjectId) -> bool {
        self.shared(object).is_some_and(|it| it.player.is_none())
    }

    fn announce_master(&mut self) {
        self.broadcast("_onMasterTransferred", &[("newMaster", self.value(self.master()))]);
    }

    fn restore_if_alone(&mut self, player: PlayerId) {
        if self.link.is_alone {
            self.restore(player, &Data::new(), &[]);
        }
    }
}
