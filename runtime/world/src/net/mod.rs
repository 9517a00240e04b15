//! An instance of many clients, and the network between them.
//!
//! Each client is a [`World`](crate::World) whose [`Link`] turns what its programs ask for into
//! messages. An [`Instance`] carries those to a server, which keeps the last state sent and settles
//! ownership, and back. A world outside an instance is one player alone: its messages go nowhere.
//!
//! Whatever VRChat leaves unspecified comes from the instance's seed, and nothing else varies.

mod agreement;
mod calls;
mod channel;
mod conditions;
pub(crate) mod externs;
mod instance;
mod limits;
mod link;
mod message;
mod ownership;
mod player_data;
mod player_objects;
mod presence;
mod server;
mod sync;
mod timeline;
mod wire;

pub use instance::Instance;
pub(crate) use link::Link;
pub(crate) use sync::Endpoint;
pub use sync::SyncMode;
pub use timeline::Timeline;
