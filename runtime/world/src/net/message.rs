//! What clients and the server say to each other.

use std::rc::Rc;

use indexmap::IndexMap;
use udonc_program::{Charge, Str, Value};

use super::wire::Variables;
use crate::{ObjectId, PlayerId};

/// A GameObject as every client knows it: one of the scene, or a player's copy of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct NetworkObject {
    pub original: ObjectId,
    pub player: Option<PlayerId>,
}

/// A behaviour, by its position among those of its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub object: NetworkObject,
    pub index: usize,
}

/// One serialization of a behaviour.
#[derive(Debug)]
pub(super) struct Update {
    pub to: Address,
    pub from: PlayerId,
    pub variables: Rc<Variables>,
    pub sent_at: u64,
    pub is_continuous: bool,
    /// Whether it differs from what its sender last sent. Only a continuous one may not.
    pub has_changes: bool,
    /// Whether the server saves it for its player's next visit.
    pub is_persistent: bool,
    pub is_from_storage: bool,
}

/// A network event.
#[derive(Debug)]
pub(super) struct NetworkCall {
    pub to: Address,
    pub from: PlayerId,
    /// `None` for all the others.
    pub receiver: Option<PlayerId>,
    pub event: String,
    pub arguments: Vec<Value>,
    /// The queue has no limit but memory.
    pub _charge: Charge,
}

/// A request that an object get a new owner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    pub object: NetworkObject,
    pub requester: PlayerId,
    pub new_owner: PlayerId,
    /// Whether the object handles `OnOwnershipRequest`, so that its owner must be asked.
    pub may_be_refused: bool,
}

/// A player's `PlayerData`.
pub(super) type Data = IndexMap<Str, Value>;

#[derive(Debug)]
pub(super) enum ToServer {
    Update(Rc<Update>),
    Call(Rc<NetworkCall>),
    Claim(Claim),
    /// The owner's reply to [`ToClient::Ask`].
    Answer {
        object: NetworkObject,
        is_allowed: bool,
    },
    Data(Rc<Data>),
}

#[derive(Clone, Debug)]
pub(super) enum ToClient {
    Joined(PlayerId, Str),
    /// With who is the master afterwards.
    Left {
        player: PlayerId,
        master: PlayerId,
    },
    /// What the player saved on earlier visits.
    Restored {
        player: PlayerId,
        data: Rc<Data>,
        objects: Rc<[Rc<Update>]>,
    },
    Update(Rc<Update>),
    Call(Rc<NetworkCall>),
    Ask(Claim),
    /// Who owns an object now. It ends a claim if it goes to the requester.
    Owner {
        object: NetworkObject,
        owner: Option<PlayerId>,
        ends_claim: bool,
    },
    Data(PlayerId, Rc<Data>),
}

/// Messages in one lane keep their order. Those in different lanes need not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lane {
    State,
    Events,
    /// It neither overtakes nor is overtaken.
    Both,
}

pub(super) trait Message {
    fn lane(&self) -> Lane;

    /// Continuous updates never stop, so nobody waits for them to.
    fn is_continuous(&self) -> bool;
}

impl Message for ToServer {
    fn lane(&self) -> Lane {
        if matches!(self, ToServer::Call(_)) { Lane::Events } else { Lane::State }
    }

    fn is_continuous(&self) -> bool {
        matches!(self, ToServer::Update(update) if update.is_continuous)
    }
}

impl Message for ToClient {
    fn lane(&self) -> Lane {
        match self {
            ToClient::Joined(..) | ToClient::Left { .. } => Lane::Both,
            ToClient::Call(_) => Lane::Events,
            _ => Lane::State,
        }
    }

    fn is_continuous(&self) -> bool {
        matches!(self, ToClient::Update(update) if update.is_continuous)
    }
}
