//! A client's end of the network: what it knows, and the two points in a frame where it talks.

use std::collections::VecDeque;

use indexmap::IndexMap;
use udonc_program::{Str, Value};

use super::Endpoint;
use super::calls::Calls;
use super::conditions::Conditions;
use super::limits::{Bandwidth, SECOND};
use super::message::{Address, NetworkObject, ToClient, ToServer};
use super::player_data::Store;
use super::player_objects::PlayerObjects;
use super::timeline::Note;
use crate::random::Random;
use crate::{BehaviourId, Level, LogEntry, ObjectId, PlayerId, World};

/// More than a timeline shows, and a bound on what an endless loop can pile up.
const MAX_NOTES: usize = 1000;

pub(crate) struct Link {
    pub(super) random: Random,
    pub(super) conditions: Conditions,
    /// The instance's frame.
    pub(super) now: u64,
    pub(super) joined_at: u64,
    /// Whether there is no server, so that nothing is sent and nothing comes.
    pub(super) is_alone: bool,
    /// The objects before this one were loaded with the scene, and so exist for everyone.
    pub(super) scene_size: usize,
    pub(super) inbox: VecDeque<ToClient>,
    pub(super) outbox: Vec<ToServer>,
    pub(super) notes: VecDeque<Note>,
    pub(super) bandwidth: Bandwidth,
    /// The master owns the rest.
    pub(super) owners: IndexMap<NetworkObject, PlayerId>,
    /// How many of this client's claims on each object the server has yet to answer.
    pub(super) claims: IndexMap<NetworkObject, usize>,
    pub(super) calls: Calls,
    pub(super) store: Store,
    pub(super) player_objects: PlayerObjects,
}

impl Default for Link {
    fn default() -> Link {
        Link {
            random: Random::new(0),
            conditions: Conditions::ALONE,
            now: 0,
            joined_at: 0,
            is_alone: true,
            scene_size: usize::MAX,
            inbox: VecDeque::new(),
            outbox: Vec::new(),
            notes: VecDeque::new(),
            bandwidth: Bandwidth::default(),
            owners: IndexMap::new(),
            claims: IndexMap::new(),
            calls: Calls::default(),
            store: Store::default(),
            player_objects: PlayerObjects::default(),
        }
    }
}

impl Link {
    pub(super) fn send(&mut self, message: ToServer) {
        if !self.is_alone {
            self.outbox.push(message);
        }
    }

    pub(super) fn note(&mut self, note: Note) {
        if self.notes.len() == MAX_NOTES {
            self.notes.pop_front();
        }
        if !self.is_alone {
            self.notes.push_back(note);
        }
    }

    /// Stands in for the instance id, by which VRChat orders behaviours of equal update order.
    pub(crate) fn rank(&self, id: BehaviourId) -> u64 {
        match self.conditions.order_seed {
            0 => 0,
            seed => Random::new(seed ^ id.0 as u64).bits(),
        }
    }

    /// Things whose order VRChat does not define, in the order that the seed gives them.
    pub(crate) fn in_unspecified_order<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        if self.conditions.order_seed == 0 {
            Vec::from_iter(items)
        } else {
            self.random.shuffled(items)
        }
    }

    pub(crate) fn note_log(&mut self, entry: &LogEntry) {
        self.note(Note::Logged(entry.clone()));
    }

    /// A time in the instance's frames, on this client's clock, which starts when it joins.
    pub(super) fn local_time(&self, frames: f64) -> f32 {
        ((frames - self.joined_at as f64) / SECOND as f64) as f32
    }

    pub(super) fn server_time(&self) -> f64 {
        (self.conditions.epoch + self.now) as f64 / SECOND as f64
    }
}

impl World {
    /// The first thing in a frame.
    pub(crate) fn receive_from_network(&mut self) {
        self.link.now += 1;
        self.link.bandwidth.pass_frame();
        self.apply_held_updates();
        self.read_inbox();
    }

    pub(super) fn read_inbox(&mut self) {
        while let Some(message) = self.link.inbox.pop_front() {
            match message {
                ToClient::Joined(player, name) => {
                    self.add_named_player(player, &name);
                    self.see_join(player);
                }
                ToClient::Left { player, master } => self.see_leave(player, master),
                ToClient::Restored { player, data, objects } => {
                    self.restore(player, &data, &objects)
                }
                ToClient::Update(update) => self.receive_update(update),
                ToClient::Call(call) => self.receive_call(call),
                ToClient::Ask(claim) => self.answer(claim),
                ToClient::Owner { object, owner, ends_claim } => {
                    self.learn_owner(object, owner, ends_claim);
                }
                ToClient::Data(player, data) => self.receive_data(player, &data),
            }
        }
    }

    /// Adds a line to the instance's timeline.
    pub fn note(&mut self, text: String) {
        self.link.note(Note::Text(text));
    }

    /// The last thing in a frame.
    pub(crate) fn send_to_network(&mut self) {
        self.announce_arrived_data();
        self.send_data();
        self.send_calls();
        self.send_updates();
    }

    /// What this client has yet to send, in words. Continuous updates do not count.
    pub(super) fn backlog(&self) -> Option<String> {
        let data = || self.link.store.has_unsent().then(|| "player data to send".to_owned());
        self.queued_calls().or_else(|| self.requested_updates()).or_else(data)
    }

    /// `None` for an object that was instantiated, which no other client has.
    pub(super) fn network_object(&self, object: ObjectId) -> Option<NetworkObject> {
        let of_scene = NetworkObject { original: object, player: None };
        if object.0 < self.link.scene_size {
            Some(of_scene)
        } else {
            self.link.player_objects.network_object(object)
        }
    }

    pub(super) fn local_object(&self, object: NetworkObject) -> Option<ObjectId> {
        object.player.map_or(Some(object.original), |_| self.link.player_objects.local(object))
    }

    pub(super) fn address(&self, id: BehaviourId) -> Option<Address> {
        let object = self.game_object(id);
        let index = self.behaviours_on(object).position(|other| other == id)?;
        Some(Address { object: self.network_object(object)?, index })
    }

    pub(super) fn local_behaviour(&self, address: Address) -> Option<BehaviourId> {
        self.behaviours_on(self.local_object(address.object)?).nth(address.index)
    }

    pub(super) fn endpoint(&self, id: BehaviourId) -> &Endpoint {
        &self.behaviours[id.0].endpoint
    }

    pub(super) fn endpoint_mut(&mut self, id: BehaviourId) -> &mut Endpoint {
        &mut self.behaviours[id.0].endpoint
    }

    /// The GameObject that a behaviour is on.
    pub(super) fn game_object(&self, id: BehaviourId) -> ObjectId {
        self.behaviours[id.0].handle.object()
    }

    /// The name of the GameObject that a behaviour is on.
    pub(super) fn object_name(&self, id: BehaviourId) -> Str {
        self.name(self.game_object(id))
    }

    /// The behaviours on an object, in no order that a program may rely on.
    pub(super) fn shuffled_behaviours_on(&mut self, on: ObjectId) -> Vec<BehaviourId> {
        let ids = Vec::from_iter(self.behaviours_on(on));
        self.link.in_unspecified_order(ids)
    }

    /// Raises an event on a behaviour that has started, even if it is disabled. Says if it ran.
    pub(super) fn notify(
        &mut self,
        id: BehaviourId,
        event: &str,
        parameters: &[(&str, Value)],
    ) -> bool {
        let is_heard = self.behaviours[id.0].has_started && self.has_event(id, event);
        if is_heard {
            self.deliver(id, event, parameters);
        }
        is_heard
    }

    /// Logs what VRChat would refuse to send.
    pub(super) fn log_error(&mut self, text: String) {
        self.write_log(Level::Error, text.into());
    }
}
