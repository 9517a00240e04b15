//! Who owns an object, as one client sees it.
//!
//! A requester believes its claim until the server answers it. What it hears of the object meanwhile
//! happened before the claim, so it ignores other owners and holds their updates.

use udonc_program::Value;

use super::message::{Claim, NetworkObject, ToServer};
use crate::{ObjectId, PlayerId, World};

const REQUEST_EVENT: &str = "_onOwnershipRequest";
/// Counts against the event's time, so that an endless loop of claims ends before memory does.
const INSTRUCTIONS_PER_CLAIM: u64 = 1 << 13;

impl World {
    /// Who this client believes to own the object.
    pub fn owner(&self, object: ObjectId) -> PlayerId {
        self.network_object(object).map_or(self.master(), |object| self.owner_of(object))
    }

    pub(super) fn owns(&self, object: ObjectId) -> bool {
        self.owner(object) == self.local_player_id()
    }

    fn owner_of(&self, object: NetworkObject) -> PlayerId {
        object.player.or(self.link.owners.get(&object).copied()).unwrap_or(self.master())
    }

    /// `Networking.SetOwner`.
    pub fn set_owner(&mut self, local: ObjectId, new_owner: PlayerId) {
        let Some(object) = self.network_object(local).filter(|it| it.player.is_none()) else {
            return;
        };
        if self.owner(local) == new_owner || !self.exists(new_owner) {
            return;
        }
        let may_be_refused = self.behaviours_on(local).any(|id| self.has_event(id, REQUEST_EVENT));
        let claim = Claim { object, requester: self.local_player_id(), new_owner, may_be_refused };
        if !self.allows(claim) {
            return;
        }
        let (name, to) = (self.name(local), self.player_name(new_owner));
        self.note(if new_owner == claim.requester {
            format!("takes `{name}`")
        } else {
            format!("gives `{name}` to {to}")
        });
        if !self.link.is_alone {
            *self.link.claims.entry(object).or_default() += 1;
        }
        udonc_vm::spend_instructions(INSTRUCTIONS_PER_CLAIM);
        self.link.send(ToServer::Claim(claim));
        self.link.owners.insert(object, new_owner);
        self.announce_owner(local);
    }

    pub(super) fn answer(&mut self, claim: Claim) {
        let is_allowed = self.allows(claim);
        if !is_allowed {
            let (name, to) = (self.name(claim.object.original), self.player_name(claim.new_owner));
            self.note(format!("refuses to let {to} have `{name}`"));
        }
        self.link.send(ToServer::Answer { object: claim.object, is_allowed });
    }

    pub(super) fn learn_owner(
        &mut self,
        object: NetworkObject,
        owner: Option<PlayerId>,
        ends_claim: bool,
    ) {
        if let Some(claims) = self.link.claims.get_mut(&object) {
            *claims -= usize::from(ends_claim);
            if *claims > 0 {
                return;
            }
            self.link.claims.swap_remove(&object);
        }
        let before = self.owner_of(object);
        match owner {
            Some(owner) => self.link.owners.insert(object, owner),
            None => self.link.owners.swap_remove(&object),
        };
        let (local, after) = (object.original, self.owner_of(object));
        if after != before {
            let (name, to) = (self.name(local), self.player_name(after));
            self.note(format!("sees `{name}` pass to {to}"));
            self.announce_owner(local);
        }
        if ends_claim {
            self.release_held_updates(local);
        }
    }

    pub(super) fn announce_owner(&mut self, object: ObjectId) {
        let owner = self.value(self.owner(object));
        for id in self.shuffled_behaviours_on(object) {
            self.notify(id, "_onOwnershipTransferred", &[("player", owner.clone())]);
        }
    }

    /// Runs `OnOwnershipRequest`. Any behaviour on the object may refuse.
    fn allows(&mut self, claim: Claim) -> bool {
        let parameters =
            [("requester", self.value(claim.requester)), ("newOwner", self.value(claim.new_owner))];
        self.shuffled_behaviours_on(claim.object.original).into_iter().all(|id| {
            !self.notify(id, REQUEST_EVENT, &parameters)
                || self
                    .variable(id, "__returnValue")
                    .is_none_or(|it| it.value != Value::Boolean(false))
        })
    }
}
