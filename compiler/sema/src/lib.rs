//! Names, types, traits, patterns and lints of `.ud`.
//!
//! [`check`] looks at all of the user's code, and at as little of the library as it can: the rest is
//! worked out when [`Checked`] is first asked for it.

mod checked;
mod checks;
pub mod items;
pub mod ty;
pub mod typed;

pub use checked::{Checked, Files, check};
pub use items::*;
pub use ty::*;
