//! The codes of syntax errors, and the two errors that every part of the grammar shares.

use crate::{Diagnostic, Span};

pub(crate) const UNEXPECTED_TOKEN: &str = "E0001";
pub(crate) const UNBALANCED: &str = "E0002";
pub(crate) const BAD_CHARACTER: &str = "E0003";
pub(crate) const UNTERMINATED: &str = "E0004";
pub(crate) const BAD_LITERAL: &str = "E0005";
pub(crate) const BAD_FORMAT: &str = "E0006";
const LEFT_OUT: &str = "E0007";
const CSHARP: &str = "E0008";
pub(crate) const TOO_DEEP: &str = "E0009";
pub(crate) const BAD_MACRO: &str = "E0010";
pub(crate) const TOO_LARGE: &str = "E0011";

/// Rust that `.ud` leaves out.
pub(crate) fn left_out(span: Span, feature: &str, instead: &str) -> Diagnostic {
    Diagnostic::error(LEFT_OUT, span, format!("`.ud` has no {feature}")).with_hint(instead)
}

/// A habit from C#.
pub(crate) fn csharp(span: Span, habit: &str, instead: &str) -> Diagnostic {
    Diagnostic::error(CSHARP, span, format!("{habit} is C#, not `.ud`")).with_hint(instead)
}
