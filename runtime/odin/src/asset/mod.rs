//! The `SerializedUdonProgramAsset`: Unity's YAML around a program's stream.

mod read;
mod write;
mod yaml;

pub(crate) use read::asset_stream;
pub use read::read_asset;
pub use write::write_asset;
