//! udonc's side of the package for the Unity editor.

mod description;
mod fields;
mod install;

pub(crate) use description::describe;
pub(crate) use install::install;
