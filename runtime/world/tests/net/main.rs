//! The network's rules, each under many seeds, with programs written in assembly.

mod events;
mod ownership;
mod persistence;
mod presence;
mod room;
mod udonsharp;
mod variables;
