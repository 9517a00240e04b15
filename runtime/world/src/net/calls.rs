//! Network events: checking a send, queueing it under the rate limits, and running it on arrival.

use std::collections::VecDeque;
use std::rc::Rc;

use indexmap::IndexMap;
use udonc_program::{Charge, NetworkEvent, Value};
use udonc_vm::{Fault, FaultKind};

use super::limits::{
    ALL_EVENTS_PER_SECOND, ARGUMENTS_SIZE, DEFAULT_EVENTS_PER_SECOND, EVENT_UNIT, Rate,
};
use super::message::{NetworkCall, ToServer};
use super::timeline::Note;
use super::{SyncMode, wire};
use crate::{BehaviourId, PlayerId, World};

/// In the order of VRChat's numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    All,
    Owner,
    Others,
    Sender,
}

pub(super) struct Calls {
    /// Who sent the network event that is running.
    pub caller: Option<PlayerId>,
    queues: IndexMap<(BehaviourId, String), Queue>,
    overall: Rate,
    count: u64,
}

/// The sends of one event that wait for their turn.
struct Queue {
    rate: Rate,
    /// With their numbers among all the client's sends.
    waiting: VecDeque<(u64, NetworkCall)>,
}

impl Default for Calls {
    fn default() -> Calls {
        let overall = Rate::per_second(ALL_EVENTS_PER_SECOND);
        Calls { caller: None, queues: IndexMap::new(), overall, count: 0 }
    }
}

impl Calls {
    pub(super) fn queued(&self, id: BehaviourId, event: String) -> usize {
        self.queues.get(&(id, event)).map_or(0, |queue| queue.waiting.len())
    }

    pub(super) fn all_queued(&self) -> usize {
        self.queues.values().map(|queue| queue.waiting.len()).sum()
    }

    /// `rate` is how many of this event may be sent in a second.
    fn push(&mut self, id: BehaviourId, rate: usize, call: NetworkCall) {
        let empty = || Queue { rate: Rate::per_second(rate), waiting: VecDeque::new() };
        let queue = self.queues.entry((id, call.event.clone())).or_insert_with(empty);
        self.count += 1;
        queue.waiting.push_back((self.count, call));
    }

    /// The oldest send that its own limit and the overall one allow.
    fn take_next(&mut self, now: u64) -> Option<(BehaviourId, NetworkCall)> {
        let ready =
            self.queues.iter_mut().filter(|(_, it)| !it.waiting.is_empty() && it.rate.allows(now));
        let oldest = ready.min_by_key(|(_, queue)| queue.waiting[0].0);
        let (&(id, _), queue) = oldest.filter(|_| self.overall.allows(now))?;
        let (_, call) = queue.waiting.pop_front()?;
        let uses = size(&call.arguments).div_ceil(EVENT_UNIT).max(1);
        queue.rate.spend(now, uses);
        self.overall.spend(now, uses);
        Some((id, call))
    }
}

impl World {
    /// `SendCustomNetworkEvent`. A copy for the sender runs before this returns.
    pub(super) fn send_network_event(
        &mut self,
        id: BehaviourId,
        target: Target,
        event: String,
        arguments: &[Value],
    ) -> Result<(), Fault> {
        let metadata = self.network_event(id, &event);
        let arguments = checked_arguments(&event, metadata, arguments)?;
        let rate = metadata
            .map_or(DEFAULT_EVENTS_PER_SECOND, |it| it.max_events_per_second.max(1) as usize);
        if let Some(cause) = self.reason_not_to_send(id, &event, &arguments) {
            let name = self.object_name(id);
            self.log_error(format!("`{name}.{event}` is not sent: {cause}"));
            return Ok(());
        }
        let (from, owner) = (self.local_player_id(), self.owner(self.game_object(id)));
        let target = if target == Target::Owner && owner == from { Target::Sender } else { target };
        if let Some(to) = self.address(id).filter(|_| target != Target::Sender) {
            let receiver = (target == Target::Owner).then_some(owner);
            let _charge =
                Charge::new(size_of::<NetworkCall>() + event.len() + size_of_val(&*arguments));
            let (event, arguments) = (event.clone(), arguments.clone());
            self.link.calls.push(
                id,
                rate,
                NetworkCall { to, from, receiver, event, arguments, _charge },
            );
        }
        if matches!(target, Target::All | Target::Sender) {
            self.run_call(id, from, &event, &arguments);
        }
        Ok(())
    }

    fn reason_not_to_send(
        &self,
        id: BehaviourId,
        event: &str,
        arguments: &[Value],
    ) -> Option<String> {
        let size = size(arguments);
        if self.endpoint(id).mode == SyncMode::None {
            Some("the behaviour's sync mode is None".to_owned())
        } else if event.starts_with('_') && self.network_event(id, event).is_none() {
            Some("its name begins with an underscore".to_owned())
        } else {
            (size > ARGUMENTS_SIZE)
                .then(|| format!("its {size} bytes are over the limit of {ARGUMENTS_SIZE}"))
        }
    }

    pub(super) fn send_calls(&mut self) {
        while !self.link.bandwidth.is_clogged()
            && let Some((id, call)) = self.link.calls.take_next(self.link.now)
        {
            let call = Rc::new(call);
            self.link.bandwidth.spend(size(&call.arguments));
            self.link.note(Note::SentCall { object: self.object_name(id), call: call.clone() });
            self.link.send(ToServer::Call(call));
        }
    }

    pub(super) fn queued_calls(&self) -> Option<String> {
        let queues = self.link.calls.queues.iter().filter(|(_, queue)| !queue.waiting.is_empty());
        let ((id, event), queue) = queues.max_by_key(|(_, queue)| queue.waiting.len())?;
        let (count, name) = (queue.waiting.len(), self.object_name(*id));
        Some(format!("{count} of `{name}.{event}` queued behind the rate limit"))
    }

    pub(super) fn receive_call(&mut self, call: Rc<NetworkCall>) {
        let Some(id) = self.local_behaviour(call.to) else { return };
        let (object, from) = (self.object_name(id), self.player_name(call.from));
        self.link.note(Note::ReceivedCall { object, call: call.clone(), from });
        self.run_call(id, call.from, &call.event, &call.arguments);
    }

    /// An event without metadata runs on every behaviour of the object.
    fn run_call(&mut self, id: BehaviourId, from: PlayerId, event: &str, arguments: &[Value]) {
        let outer = self.link.calls.caller.replace(from);
        if let Some(metadata) = self.network_event(id, event).cloned() {
            let symbols = metadata.parameters.iter().map(|it| it.name.as_str());
            let arguments = Vec::from_iter(symbols.zip(arguments.iter().map(wire::copy)));
            self.call(id, event, &arguments);
        } else {
            for id in self.shuffled_behaviours_on(self.game_object(id)) {
                if self.endpoint(id).mode != SyncMode::None
                    && self.network_event(id, event).is_none()
                {
                    self.send(id, event);
                }
            }
        }
        self.link.calls.caller = outer;
    }

    fn network_event(&self, id: BehaviourId, event: &str) -> Option<&NetworkEvent> {
        self.endpoint(id).events.iter().find(|it| it.name == event)
    }
}

fn checked_arguments(
    event: &str,
    metadata: Option<&NetworkEvent>,
    arguments: &[Value],
) -> Result<Vec<Value>, Fault> {
    let parameters = metadata.map_or(&[][..], |it| &it.parameters);
    if parameters.len() != arguments.len() {
        let (wanted, given) = (parameters.len(), arguments.len());
        let message = format!("the network event `{event}` takes {wanted} arguments, not {given}");
        return Err(FaultKind::Argument.because(message));
    }
    let copies = parameters.iter().zip(arguments).map(|(parameter, value)| {
        wire::copy_as(value, &parameter.ty).ok_or_else(|| {
            let (wanted, given) = (&parameter.ty, value.ty());
            FaultKind::Argument
                .because(format!("the network event `{event}` takes a `{wanted}`, not a `{given}`"))
        })
    });
    copies.collect()
}

fn size(arguments: &[Value]) -> usize {
    arguments.iter().map(wire::argument_size).sum()
}
