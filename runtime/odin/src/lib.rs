//! Udon programs as Odin streams and Unity assets.
