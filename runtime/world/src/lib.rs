//! A simulated VRChat world for Udon programs.
//!
//! A [`World`] is one client. Build a scene in it, set the behaviours' public variables,
//! [`World::start`] it, then raise events and step frames. An [`Instance`] joins several worlds
//! by a network. Everything is deterministic.
//!
//! Ids count up in the order of creation, so they agree between worlds that build the same scene.
//! Using an id that a world has not given out is a bug in the caller, and panics.

mod api;
mod behaviour;
mod downloads;
mod events;
mod externs;
mod fallback;
mod frames;
mod handle;
mod image;
mod log;
mod native;
mod net;
mod observer;
mod players;
mod properties;
mod random;
mod revive;
mod scene;
mod world;

pub use api::{Api, Declaration, TypeFacts};
pub use behaviour::BehaviourId;
pub use downloads::{Download, DownloadId, DownloadKind};
pub use fallback::Call;
pub use frames::{FRAMES_PER_SECOND, frames_in};
pub use handle::Entity;
pub use log::{Level, LogEntry};
pub use net::{Instance, SyncMode, Timeline};
pub use observer::{Moment, Observer};
pub use players::PlayerId;
pub use properties::with_property;
pub use scene::{ComponentId, ObjectId};
pub use world::{Config, World};
