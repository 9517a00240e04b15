//! Names, types, traits, patterns and lints of `.ud`.
//!
//! [`check`] looks at all of the user's code, and at as little of the library as it can: the rest is
//! worked out when [`Checked`] is first asked for it.

mod attrs;
mod behaviour;
mod case;
mod checked;
mod checks;
mod db;
mod derive;
mod display;
pub mod editor;
mod eval;
mod file_names;
mod generated;
mod hints;
mod host_api;
mod infer;
mod items;
mod solve;
mod tree;
mod ty;
pub mod typed;
mod validate;

pub use checked::{Checked, Files, IMPORTED_API, check};
pub use db::is_behaviour;
pub use file_names::type_name;
pub use host_api::{DeclaredEvent, DeclaredMember, DeclaredType, HostApi, MemberRole};
pub use items::*;
pub use ty::*;
