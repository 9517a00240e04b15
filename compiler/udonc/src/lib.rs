//! A compiler from .ud, a small Rust-like language, to VRChat's Udon.
