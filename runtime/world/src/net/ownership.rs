//! Who owns an object, as one client sees it.
//!
//! A requester believes its claim until the server answers it. What it hears of the object meanwhile
//! happened before the claim, so it ignores other owners and holds their updates.

use udonc_program::Value;

use super::message::{Claim, Shared, ToServer};
use super::timeline::Note;
use crate::{ObjectId, PlayerId, World};

const REQUEST: &str = "_onOwnershipRequest";
/// Counts against the event's time, so that an endless loop of claims ends before memory does.
const CLAIM_EFFORT: usize = 1 << 18;

impl World {
    /// Who this client believes to own the object.
    pub fn owner(&self, object: ObjectId) -> PlayerId {
        self.shared(object).map_or(self.master(), |object| self.owner_of_shared(object))
    }

    pub(super) fn owns(&self, object: ObjectId) -> bool {
        self.owner(object) == self.local_player_id()
    }

    fn owner_of_shared(&self, object: Shared) -> PlayerId {
        object.player.or(self.link.owners.get(&object).copied()).unwrap_or(self.master())
    }

    /// `Networking.SetOwner`.
    pub fn set_owner(&mut self, local: ObjectId, new_owner: PlayerId) {
        let Some(object) = self.shared(local).filter(|it| it.player.is_none()) else { return };
        if self.owner(local) == new_owner || !self.exists(new_owner) {
            return;
        }
        let may_be_refused = self.behaviours_on(local).any(|id| self.has_event(id, REQUEST));
        let claim = Claim { object, requester: self.local_player_id(), new_owner, may_be_refused };
        if !self.allows(claim) {
            return;
        }
        let (name, to) = (self.name(local), self.player_name(new_owner));
        self.link.note(Note::Text(if new_owner == claim.requester {
            format!("takes `{name}`")
        } else {
            format!("gives `{name}` to {to}")
        }));
        if !self.link.is_alone {
            *self.link.claims.entry(object).or_default() += 1;
        }
        udonc_vm::spend_elements(CLAIM_EFFORT);
        self.link.send(ToServer::Claim(claim));
        self.link.owners.insert(object, new_owner);
        self.announce_owner(local);
    }

    pub(super) fn answer(&mut self, claim: Claim) {
        let is_allowed = self.allows(claim);
        if !is_allowed {
            let (name, to) = (self.name(claim.object.original), self.player_name(claim.new_owner));
            self.link.note(Note::Text(format!("refuses to let {to} have `{name}`")));
        }
        self.link.send(ToServer::Verdict { object: claim.object, is_allowed });
    }

    pub(super) fn learn_owner(
        &mut self,
        object: Shared,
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
        let before = self.owner_of_shared(object);
        match owner {
            Some(owner) => self.link.owners.insert(object, owner),
            None => self.link.owners.swap_remove(&object),
        };
        let (local, after) = (object.original, self.owner_of_shared(object));
        if after != before {
            let (name, to) = (self.name(local), self.player_name(after));
            self.link.note(Note::Text(format!("sees `{name}` pass to {to}")));
            self.announce_owner(local);
        }
        if ends_claim {
            self.release_held_updates(local);
        }
    }

    pub(super) fn announce_owner(&mut self, object: ObjectId) {
        let owner = self.value(self.owner(object));
        for id in self.listeners(object) {
            self.tell(id, "_onOwnershipTransferred", &[("player", owner.clone())]);
        }
    }

    /// Runs `OnOwnershipRequest`. Any behaviour on the object may refuse.
    fn allows(&mut self, claim: Claim) -> bool {
        let parameters =
            [("requester", self.value(claim.requester)), ("newOwner", self.value(claim.new_owner))];
        self.listeners(claim.object.original).into_iter().all(|id| {
            !self.tell(id, REQUEST, &parameters)
                || self
                    .variable(id, "__returnValue")
                    .is_none_or(|it| it.value != Value::Boolean(false))
        })
    }
}
