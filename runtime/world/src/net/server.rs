//! The server: who is present, who owns what, and the last state that each owner sent.
//!
//! It takes messages in the order of their arrival, which settles every race. It passes on an
//! update only from the object's owner.

use std::rc::Rc;

use indexmap::IndexMap;
use udonc_program::Str;

use super::message::{Address, Claim, Data, NetworkObject, ToClient, ToServer, Update};
use crate::random::Random;
use crate::{ObjectId, PlayerId};

#[derive(Default)]
pub(super) struct Server {
    /// Those present, in the order of joining.
    pub players: IndexMap<PlayerId, Str>,
    pub master: Option<PlayerId>,
    /// The master owns the rest.
    pub owners: IndexMap<NetworkObject, PlayerId>,
    /// What to send, and to whom.
    pub outbox: Vec<(PlayerId, ToClient)>,
    /// The updates that were refused since this was last emptied.
    pub refused: Vec<Rc<Update>>,
    latest: IndexMap<Address, Rc<Update>>,
    pending_claims: IndexMap<NetworkObject, PendingClaim>,
    /// By the player's name, which outlasts a visit.
    storage: IndexMap<Str, Saved>,
}

/// A claim that the owner has yet to answer.
struct PendingClaim {
    claim: Claim,
    owner: PlayerId,
    /// What others have since sent about the object, which depends on the answer.
    waiting: Vec<(PlayerId, ToServer)>,
}

#[derive(Default)]
struct Saved {
    data: Rc<Data>,
    /// By the template's object, and the behaviour's position on it.
    objects: IndexMap<(ObjectId, usize), Rc<Update>>,
}

impl Server {
    pub(super) fn join(&mut self, player: PlayerId, name: &Str) {
        self.send_to_others(player, &ToClient::Joined(player, name.clone()));
        self.players.insert(player, name.clone());
        self.master.get_or_insert(player);
        self.outbox.extend(self.latest.values().map(|it| (player, ToClient::Update(it.clone()))));
    }

    /// Tells everyone what the newcomer saved, and the newcomer what everyone did.
    pub(super) fn restore(&mut self, newcomer: PlayerId, random: &mut Random) {
        let saved = self.storage.entry(self.players[&newcomer].clone()).or_default();
        let reissue = |update: &Rc<Update>| {
            let object = NetworkObject { player: Some(newcomer), ..update.to.object };
            Rc::new(Update {
                to: Address { object, ..update.to },
                from: newcomer,
                variables: update.variables.clone(),
                is_from_storage: true,
                ..**update
            })
        };
        let objects: Rc<[_]> = saved.objects.values().map(reissue).collect();
        let data = saved.data.clone();
        self.latest.extend(objects.iter().map(|update| (update.to, update.clone())));
        let own = ToClient::Restored { player: newcomer, data, objects };
        self.send_to_others(newcomer, &own);
        for (&player, name) in random.shuffled(&self.players) {
            let data = self.storage[name].data.clone();
            let other = ToClient::Restored { player, data, objects: Rc::new([]) };
            self.outbox.push((newcomer, if player == newcomer { own.clone() } else { other }));
        }
    }

    pub(super) fn leave(&mut self, player: PlayerId, random: &mut Random) {
        self.players.shift_remove(&player);
        if self.players.is_empty() {
            *self = Server { storage: std::mem::take(&mut self.storage), ..Server::default() };
            return;
        }
        let successor = self.players.keys()[random.below(self.players.len() as u64) as usize];
        let master = self.master.filter(|&master| master != player).unwrap_or(successor);
        self.master = Some(master);
        self.owners.retain(|_, owner| *owner != player);
        self.latest.retain(|address, _| address.object.player != Some(player));
        self.send_to_others(player, &ToClient::Left { player, master });
        let unanswered = self.pending_claims.iter().filter(|(_, pending)| pending.owner == player);
        for object in unanswered.map(|(&object, _)| object).collect::<Vec<_>>() {
            self.end_pending_claim(object, true);
        }
    }

    pub(super) fn receive(&mut self, from: PlayerId, message: ToServer) {
        let object = match &message {
            ToServer::Update(update) => Some(update.to.object),
            ToServer::Claim(claim) => Some(claim.object),
            _ => None,
        };
        if let Some(pending) = object.and_then(|object| self.pending_claims.get_mut(&object))
            && (pending.owner != from || matches!(message, ToServer::Claim(_)))
        {
            return pending.waiting.push((from, message));
        }
        match message {
            ToServer::Update(update) => self.update(update),
            ToServer::Claim(claim) => self.claim(claim),
            ToServer::Answer { object, is_allowed } => self.end_pending_claim(object, is_allowed),
            ToServer::Call(call) => match call.receiver {
                Some(receiver) => self.outbox.push((receiver, ToClient::Call(call))),
                None => self.send_to_others(from, &ToClient::Call(call)),
            },
            ToServer::Data(data) => {
                self.storage[&self.players[&from]].data = data.clone();
                self.send_to_others(from, &ToClient::Data(from, data));
            }
        }
    }

    fn owner(&self, object: NetworkObject) -> Option<PlayerId> {
        object.player.or(self.owners.get(&object).copied()).or(self.master)
    }

    fn update(&mut self, update: Rc<Update>) {
        if self.owner(update.to.object) != Some(update.from) {
            return self.refused.push(update);
        }
        if update.is_persistent {
            let saved = &mut self.storage[&self.players[&update.from]];
            saved.objects.insert((update.to.object.original, update.to.index), update.clone());
        }
        self.latest.insert(update.to, update.clone());
        self.send_to_others(update.from, &ToClient::Update(update));
    }

    fn claim(&mut self, claim: Claim) {
        match self.owner(claim.object) {
            Some(owner) if claim.may_be_refused && owner != claim.requester => {
                self.pending_claims
                    .insert(claim.object, PendingClaim { claim, owner, waiting: Vec::new() });
                self.outbox.push((owner, ToClient::Ask(claim)));
            }
            _ => self.decide(claim, true),
        }
    }

    fn end_pending_claim(&mut self, object: NetworkObject, is_allowed: bool) {
        let Some(pending) = self.pending_claims.shift_remove(&object) else { return };
        self.decide(pending.claim, is_allowed);
        for (from, message) in pending.waiting {
            self.receive(from, message);
        }
    }

    fn decide(&mut self, Claim { object, requester, new_owner, .. }: Claim, is_allowed: bool) {
        if is_allowed && self.players.contains_key(&new_owner) {
            self.owners.insert(object, new_owner);
            let owner = Some(new_owner);
            self.send_to_others(requester, &ToClient::Owner { object, owner, ends_claim: false });
        }
        let owner = self.owners.get(&object).copied();
        self.outbox.push((requester, ToClient::Owner { object, owner, ends_claim: true }));
    }

    fn send_to_others(&mut self, except: PlayerId, message: &ToClient) {
        let others = self.players.keys().filter(|&&player| player != except);
        self.outbox.extend(others.map(|&player| (player, message.clone())));
    }
}
