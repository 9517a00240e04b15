//! The types that can cross to the host: in a `pub let`, or as an entry's parameter or result.

use udonc_syntax::{Diagnostic, Span};

use super::exports::has_result;
use crate::db::Db;
use crate::items::{AdtId, Field, FnId, HostKind, HostTypeId};
use crate::ty::{Ty, TyKind};

/// Checks the members of an `extern behaviour`.
pub(super) fn check_foreign(db: &Db, id: HostTypeId) {
    const WHAT: &str = "an `extern behaviour`";
    let Some(members) = db.remote_members(&Ty::new(TyKind::Host(id))) else { return };
    for field in members.fields.values().map(|&id| db.field(id)) {
        if !is_held(db, &field.ty) {
            report_unheld(db, WHAT, &field.ty, field.span);
        }
    }
    for &function in members.functions.values().flatten() {
        check_held(db, function, WHAT);
    }
}

/// Checks the type of a `pub let`.
pub(super) fn check_public_field(db: &Db, field: &Field) {
    if db.check_size(&field.ty, field.span) && !is_inspectable(db, &field.ty, &mut Vec::new()) {
        report_unheld(db, "a `pub let`", &field.ty, field.span);
    }
}

pub(super) fn check_held(db: &Db, id: FnId, what: &str) {
    let function = db.function(id);
    let mut types = function
        .params
        .iter()
        .map(|param| &param.ty)
        .chain(has_result(db, id).then_some(&function.result));
    if let Some(ty) = types.find(|ty| !is_held(db, ty)) {
        report_unheld(db, what, ty, db[id].decl.span);
    }
}

fn report_unheld(db: &Db, what: &str, ty: &Ty, span: Span) {
    let shown = db.display(ty);
    let hint = match db.as_lang(ty, "Vec") {
        Some(_) => "use an array, `[T]`, or remove `pub`",
        None => {
            "use numbers, strings, host types, enums without payloads and arrays of these, or \
             remove `pub`"
        }
    };
    db.report(
        Diagnostic::error(
            "E0313",
            span,
            format!("{what} cannot use `{shown}`, which the host cannot hold"),
        )
        .with_hint(hint),
    );
}

/// Whether one variable of the host can hold a `ty`.
pub(super) fn is_held(db: &Db, ty: &Ty) -> bool {
    match ty.kind() {
        TyKind::Error => true,
        TyKind::Array(element, _) | TyKind::Slice(element) => is_held(db, element),
        TyKind::Adt(id, _) => {
            let is_nullable =
                |args: &[Ty]| args[0].is_error() || db.host_kind(&args[0]) == Some(HostKind::Class);
            db.is_plain_enum(*id) || db.as_lang(ty, "Option").is_some_and(is_nullable)
        }
        _ => db.udon_type(ty).is_some(),
    }
}

fn is_inspectable(db: &Db, ty: &Ty, outer: &mut Vec<AdtId>) -> bool {
    match ty.kind() {
        TyKind::Array(element, _) => is_inspectable(db, element, outer),
        TyKind::Adt(id, args)
            if !db[*id].is_enum && !db.in_library(db[*id].decl.module) && !outer.contains(id) =>
        {
            outer.push(*id);
            let are_all = db.member_types(*id)[0]
                .iter()
                .all(|member| is_inspectable(db, &member.substitute(args), outer));
            outer.pop();
            are_all
        }
        _ => is_held(db, ty),
    }
}
