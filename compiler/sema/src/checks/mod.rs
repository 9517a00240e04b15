//! Checks over the typed tree: what makes a well-typed body wrong, or suspect.
//!
//! A valid Rust program passes them all. Where the tree has lost what Rust would go by, a check
//! lets the program through.

mod dead_code;
mod dead_writes;
mod exclusivity;
mod exports;
mod field_uses;
mod flow;
mod initialisation;
mod lint;
mod mutability;
mod negative_usize;
mod network;
mod patterns;
mod players;
mod unread_fields;
mod unused_imports;
mod unused_results;
mod unused_variables;

use udonc_syntax::Diagnostic;

use self::flow::Flow;
use self::lint::Report;
use crate::typed::Body;
use crate::{Checked, FnId};

/// Checks one of the user's bodies, which has no type error.
pub(crate) fn check_body(checked: &Checked, id: FnId, body: &Body, out: &mut Vec<Diagnostic>) {
    let mut report = Report::new(checked);
    let flow = Flow::of(checked, id, body, &mut report);
    patterns::check(checked, body, &mut report);
    initialisation::check(&flow, &mut report);
    mutability::check(&flow, &mut report);
    exclusivity::check(&flow, &mut report);
    players::check_waits(&flow, &mut report);
    unused_variables::check(&flow, &mut report);
    dead_writes::check(&flow, &mut report);
    unused_results::check(checked, body, &mut report);
    negative_usize::check(checked, body, &mut report);
    out.extend(report.finish());
}

/// Checks what needs every body.
pub(crate) fn check_program(checked: &Checked, out: &mut Vec<Diagnostic>) {
    let mut report = Report::new(checked);
    let dead = dead_code::check(checked, &mut report);
    unread_fields::check(checked, &dead, &mut report);
    unused_imports::check(checked, &mut report);
    exports::check(checked, &mut report);
    network::check(checked, &mut report);
    players::check_fields(checked, &mut report);
    out.extend(report.finish());
}
