//! Checks over the typed tree.

use udonc_syntax::Diagnostic;

use crate::typed::Body;
use crate::{Checked, FnId};

/// Checks one of the user's bodies, which has no type error.
pub(crate) fn check_body(_: &Checked, _: FnId, _: &Body, _: &mut Vec<Diagnostic>) {}

/// Checks what needs every body.
pub(crate) fn check_program(_: &Checked, _: &mut Vec<Diagnostic>) {}
