//! Player objects: templates in the scene, of which each client makes a copy for each player.
//!
//! The copies have different ids on different clients, so the network names them by the original.

use indexmap::{IndexMap, IndexSet};

use super::message::NetworkObject;
use crate::{Entity, ObjectId, PlayerId, World};

#[derive(Default)]
pub(super) struct PlayerObjects {
    templates: IndexSet<ObjectId>,
    persistent: IndexSet<ObjectId>,
    /// Each object of each copy, both ways round.
    originals: IndexMap<ObjectId, NetworkObject>,
    copies: IndexMap<NetworkObject, ObjectId>,
}

impl PlayerObjects {
    pub(super) fn network_object(&self, copy: ObjectId) -> Option<NetworkObject> {
        self.originals.get(&copy).copied()
    }

    pub(super) fn local(&self, object: NetworkObject) -> Option<ObjectId> {
        self.copies.get(&object).copied()
    }
}

impl World {
    /// Adds a `VRCPlayerObject`, which takes effect when the world starts.
    pub fn make_player_object(&mut self, template: ObjectId) {
        self.link.player_objects.templates.insert(template);
    }

    /// Adds a `VRCEnablePersistence`, which saves the synced variables of a player's copy.
    pub fn enable_persistence(&mut self, object: ObjectId) {
        self.link.player_objects.persistent.insert(object);
    }

    /// The roots of a player's copies.
    pub(super) fn player_objects(&self, player: PlayerId) -> Vec<ObjectId> {
        let objects = &self.link.player_objects;
        let copy = |&original| objects.local(NetworkObject { original, player: Some(player) });
        objects.templates.iter().filter_map(copy).collect()
    }

    /// What stands in a player's copy for a part of a template.
    pub fn in_player_objects(&self, player: PlayerId, part: Entity) -> Option<Entity> {
        let original = self.object_of(part)?;
        self.counterpart(part, self.local_object(NetworkObject { original, player: Some(player) })?)
    }

    /// How every client knows the entity: as itself, or as a player's copy of a part of a template.
    /// `None` if it was instantiated, so that only this client has it.
    pub fn original(&self, entity: Entity) -> Option<(Entity, Option<PlayerId>)> {
        let Some(object) = self.object_of(entity) else { return Some((entity, None)) };
        match self.network_object(object)? {
            NetworkObject { player: None, .. } => Some((entity, None)),
            NetworkObject { original, player } => {
                Some((self.counterpart(entity, original)?, player))
            }
        }
    }

    /// What is to `object` as `part` is to its own.
    fn counterpart(&self, part: Entity, object: ObjectId) -> Option<Entity> {
        if matches!(part, Entity::Object(_)) {
            return Some(object.into());
        }
        let index = self.components(self.object_of(part)?).position(|it| it == part)?;
        self.components(object).nth(index)
    }

    pub(super) fn is_saved(&self, object: NetworkObject) -> bool {
        object.player.is_some() && self.link.player_objects.persistent.contains(&object.original)
    }

    pub(super) fn hide_player_object_templates(&mut self) {
        for template in self.link.player_objects.templates.clone() {
            self.set_active(template, false);
        }
    }

    pub(super) fn copy_player_objects(&mut self, player: PlayerId) {
        for template in self.link.player_objects.templates.clone() {
            let root = match self.instantiate(template) {
                Ok(root) => root,
                Err(fault) => {
                    return self.log_error(format!("a player object cannot be made: {fault}"));
                }
            };
            *self.scene[root].name().borrow_mut() =
                format!("{} [{}]", self.name(template), player.0).into();
            for (original, copy) in
                self.scene.subtree(template).into_iter().zip(self.scene.subtree(root))
            {
                let object = NetworkObject { original, player: Some(player) };
                self.link.player_objects.originals.insert(copy, object);
                self.link.player_objects.copies.insert(object, copy);
            }
            self.set_parent(root, self.parent(template));
            self.set_active(root, true);
        }
    }

    pub(super) fn destroy_player_objects(&mut self, player: PlayerId) {
        self.player_objects(player).into_iter().for_each(|root| self.destroy(root));
        self.link.player_objects.copies.retain(|object, _| object.player != Some(player));
    }
}
