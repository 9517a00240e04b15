//! One direction of the line between a client and the server. It delays, and never loses.

use std::collections::VecDeque;

use super::message::{Lane, Message};

pub(super) struct Channel<M> {
    /// With the frames at which they arrive, the soonest first.
    in_flight: VecDeque<(u64, M)>,
    last_state_at: u64,
    last_event_at: u64,
}

impl<M: Message> Channel<M> {
    pub(super) fn new() -> Channel<M> {
        Channel { in_flight: VecDeque::new(), last_state_at: 0, last_event_at: 0 }
    }

    /// The message arrives at `earliest`, or after those that it may not overtake.
    pub(super) fn send(&mut self, message: M, earliest: u64) {
        let (state, event) = (&mut self.last_state_at, &mut self.last_event_at);
        let lanes = match message.lane() {
            Lane::State => [Some(state), None],
            Lane::Events => [None, Some(event)],
            Lane::Both => [Some(state), Some(event)],
        };
        let due = lanes.iter().flatten().fold(earliest, |due, last| due.max(**last));
        lanes.into_iter().flatten().for_each(|last| *last = due);
        let place = self.in_flight.partition_point(|(other, _)| *other <= due);
        self.in_flight.insert(place, (due, message));
    }

    pub(super) fn receive(&mut self, now: u64) -> Option<M> {
        self.in_flight.pop_front_if(|(due, _)| *due <= now).map(|(_, message)| message)
    }

    pub(super) fn in_flight(&self) -> impl Iterator<Item = &M> {
        self.in_flight.iter().map(|(_, message)| message)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.in_flight().any(|message| !message.is_continuous())
    }
}
