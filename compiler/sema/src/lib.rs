//! Names, types, traits, patterns and lints of `.ud`.

pub mod items;
pub mod ty;
pub mod typed;
