//! Udon programs as Odin streams and Unity assets.
//!
//! An asset is YAML around the hex of a gzipped Odin stream. [`load()`] reads any of these layers.
//! Writing is deterministic, and reading any input takes bounded time, memory and stack.

mod asset;
mod error;
mod gzip;
mod load;
mod names;
mod read;
mod tag;
mod write;

pub use asset::{read_asset, write_asset};
pub use error::{Error, Location};
pub use gzip::gzip;
pub use load::{load, unwrap_stream};
pub use read::read_odin;
pub use write::write_odin;
