//! The sources of the .ud standard library.
