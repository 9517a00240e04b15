//! The clients of one instance, stepped together, and the lines between them and the server.

use indexmap::IndexMap;
use udonc_program::Str;

use super::channel::Channel;
use super::conditions::Conditions;
use super::limits::SECOND;
use super::message::{Lane, Message, ToClient, ToServer};
use super::server::Server;
use super::timeline::{Note, Timeline};
use crate::frames::TICKS_PER_SECOND;
use crate::random::Random;
use crate::{BehaviourId, Config, PlayerId, World};

/// How long [`Instance::settle`] waits.
const SETTLE_TIMEOUT_SECONDS: u64 = 10;

/// Any number of clients. When the last one leaves, only what players have saved remains.
pub struct Instance {
    seed: u64,
    random: Random,
    conditions: Conditions,
    now: u64,
    /// How many players have ever joined.
    arrivals: i32,
    server: Server,
    clients: IndexMap<PlayerId, Client>,
    timeline: Timeline,
}

struct Client {
    name: Str,
    world: World,
    up: Channel<ToServer>,
    down: Channel<ToClient>,
}

impl Instance {
    /// Under seed 0, behaviours run in the order of their adding.
    pub fn new(seed: u64) -> Instance {
        let mut random = Random::new(seed);
        Instance {
            seed,
            conditions: Conditions::choose(seed, &mut random),
            random,
            now: 0,
            arrivals: 0,
            server: Server::default(),
            clients: IndexMap::new(),
            timeline: Timeline::default(),
        }
    }

    /// What the world of the next player to join must be made with.
    pub fn next_config(&self) -> Config {
        let local_player = PlayerId(self.arrivals + 1);
        let seed = Random::new(self.seed).bits().wrapping_mul(local_player.0 as u64 * 2 + 1);
        Config { seed, local_player, ..Config::default() }
    }

    /// Starts `world`, which must have the same scene as the others. They hear of it later.
    /// A player who was here under this name gets back what they saved.
    pub fn join(&mut self, name: &str, mut world: World) -> PlayerId {
        self.arrivals += 1;
        let (player, name) = (PlayerId(self.arrivals), Str::from(name));
        assert_eq!(world.local_player_id(), player, "the world is made with `next_config`");
        self.server.join(player, &name);
        self.server.players.iter().for_each(|(&other, name)| world.add_named_player(other, name));
        world.set_master(self.server.master.unwrap_or(player));
        let age = self.now as i64 * TICKS_PER_SECOND / SECOND as i64;
        world.set_date_ticks(world.date_ticks().saturating_add(age));
        let link = &mut world.link;
        link.random = Random::new(self.random.bits());
        (link.conditions, link.now, link.joined_at) = (self.conditions, self.now, self.now);
        link.owners = self.server.owners.clone();
        link.is_alone = false;
        link.note(Note::Text("joins".to_owned()));
        world.start();
        self.clients
            .insert(player, Client { name, world, up: Channel::new(), down: Channel::new() });
        self.dispatch(self.now);
        self.server.restore(player, &mut self.random);
        self.dispatch(self.now + self.conditions.latency);
        self.collect_notes();
        player
    }

    /// What the player has already sent still arrives. Gives their world as it ended.
    pub fn leave(&mut self, player: PlayerId) -> Option<World> {
        self.note(player, "leaves".to_owned());
        self.clients.get_mut(&player)?.world.broadcast_player_event("_onPlayerLeft", player);
        self.collect_notes();
        self.serve(player, u64::MAX);
        self.server.leave(player, &mut self.random);
        self.dispatch(self.now);
        self.clients.shift_remove(&player).map(|client| client.world)
    }

    /// Those present, in the order of joining.
    pub fn clients(&self) -> impl Iterator<Item = (PlayerId, &World)> {
        self.clients.iter().map(|(&player, client)| (player, &client.world))
    }

    pub fn client(&self, player: PlayerId) -> Option<&World> {
        self.clients.get(&player).map(|client| &client.world)
    }

    pub fn client_mut(&mut self, player: PlayerId) -> Option<&mut World> {
        // This keeps the timeline in order when the caller acts on one client and then another.
        self.collect_notes();
        self.clients.get_mut(&player).map(|client| &mut client.world)
    }

    pub fn name(&self, player: PlayerId) -> Option<&Str> {
        self.clients.get(&player).map(|client| &client.name)
    }

    /// A behaviour that has halted, and on whose client.
    pub fn halted(&self) -> Option<(PlayerId, BehaviourId)> {
        self.clients().find_map(|(player, world)| Some((player, world.first_halted()?)))
    }

    /// How many frames have run.
    pub fn frame(&self) -> u64 {
        self.now
    }

    /// Makes all that is on its way to a player arrive, without running a frame.
    pub fn deliver_now(&mut self, player: PlayerId) {
        if let Some(Client { world, down, .. }) = self.clients.get_mut(&player) {
            world.link.inbox.extend(std::iter::from_fn(|| down.receive(u64::MAX)));
            world.read_inbox();
        }
    }

    /// Runs one frame on every client.
    pub fn step(&mut self) {
        self.collect_notes();
        self.now += 1;
        for player in self.random.shuffled(self.clients.keys().copied()) {
            self.serve(player, self.now);
        }
        self.dispatch(self.now);
        for Client { world, up, down, .. } in self.clients.values_mut() {
            world.link.inbox.extend(std::iter::from_fn(|| down.receive(self.now)));
            world.step();
            for message in world.link.outbox.drain(..) {
                up.send(message, self.now + self.random.within(1..=self.conditions.latency));
            }
        }
        self.collect_notes();
    }

    /// Runs frames until everyone knows who is present and has their saved data, or a behaviour halts.
    pub fn finish_arrivals(&mut self) {
        let is_about_arrivals =
            |it: &ToClient| it.lane() == Lane::Both || matches!(it, ToClient::Restored { .. });
        while self.halted().is_none()
            && self.clients.values().any(|it| it.down.in_flight().any(is_about_arrivals))
        {
            self.step();
        }
    }

    /// Runs frames until nothing is left to send or to arrive, or a behaviour halts. Continuous
    /// behaviours get the time for one more update. The error says what is keeping the network busy.
    pub fn settle(&mut self) -> Result<(), String> {
        let Conditions { continuous_period, latency, .. } = self.conditions;
        let has_continuous = |world: &World| world.behaviours().any(|id| world.is_continuous(id));
        let is_streaming = self.clients().any(|(_, world)| has_continuous(world));
        let grace = if is_streaming { continuous_period + 2 * latency + 1 } else { 0 };
        let (deadline, mut last_busy) = (self.now + SETTLE_TIMEOUT_SECONDS * SECOND, self.now);
        while self.halted().is_none() && self.now <= last_busy + grace {
            self.step();
            match self.activity() {
                Some(cause) if self.now >= deadline => {
                    return Err(format!(
                        "the network is still busy after {SETTLE_TIMEOUT_SECONDS} seconds: {cause}"
                    ));
                }
                Some(_) => last_busy = self.now,
                None => {}
            }
        }
        Ok(())
    }

    /// Adds a line to the timeline.
    pub fn note(&mut self, player: PlayerId, text: String) {
        self.collect_notes();
        if let Some(client) = self.clients.get(&player) {
            self.timeline.push(self.now, client.name.clone(), Note::Text(text));
        }
    }

    /// What has happened so far.
    pub fn timeline(&mut self) -> &Timeline {
        self.collect_notes();
        &self.timeline
    }

    fn activity(&self) -> Option<String> {
        let waiting = |it: &Client| Some(format!("{} has {}", it.name, it.world.backlog()?));
        let is_busy = |it: &Client| it.up.is_busy() || it.down.is_busy();
        let in_flight =
            || self.clients.values().any(is_busy).then(|| "messages keep being sent".to_owned());
        self.clients.values().find_map(waiting).or_else(in_flight)
    }

    /// Hands the server what has come from one player by `frame`.
    fn serve(&mut self, player: PlayerId, frame: u64) {
        while let Some(message) = self.clients[&player].up.receive(frame) {
            self.server.receive(player, message);
        }
        for update in std::mem::take(&mut self.server.refused).iter().filter(|it| it.has_changes) {
            let Some(world) = self.client(update.from) else { continue };
            let name = world.name(update.to.object.original);
            self.note(update.from, format!("lost `{name}` on the way, so its update is dropped"));
        }
    }

    /// Puts what the server has to say on its way, as of `frame`.
    fn dispatch(&mut self, frame: u64) {
        for (player, message) in self.server.outbox.drain(..) {
            if let Some(client) = self.clients.get_mut(&player) {
                client.down.send(message, frame + self.random.within(1..=self.conditions.latency));
            }
        }
    }

    fn collect_notes(&mut self) {
        for Client { name, world, .. } in self.clients.values_mut() {
            for note in world.link.notes.drain(..) {
                self.timeline.push(self.now, name.clone(), note);
            }
        }
    }
}
