//! The sources of the `.ud` standard library.

/// Each module's path, such as `std::option`, with its source, in order of path.
pub const MODULES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/modules.rs"));
