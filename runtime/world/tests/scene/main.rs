//! The rules of one client's world.

mod data;
mod fallback;
mod frames;
mod maths;
mod objects;
mod players;
mod stage;
