//! A simulated VRChat world for Udon programs.
//!
//! Add behaviours to a [`World`], set their public variables, [`World::start`] it, then raise
//! events and step frames. Everything is deterministic.

mod behaviour;
mod events;
mod externs;
mod handle;
mod log;
mod scene;
mod world;

pub use behaviour::BehaviourId;
pub use log::{Level, LogEntry};
pub use world::World;
