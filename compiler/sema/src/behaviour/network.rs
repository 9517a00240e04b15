//! `#[sync]` and `#[network]`, within VRChat's limits.

use std::ops::Range;

use udonc_program::{Interpolation, Type};
use udonc_syntax::{Diagnostic, ast};

use super::boundary::is_held;
use super::exports::has_result;
use crate::attrs::{argument_names, integer_argument};
use crate::db::{Db, ModuleId, Origin};
use crate::items::{Field, FieldId, FnId, SyncMode};
use crate::ty::{Ty, TyKind};

const MAX_PARAMETERS: usize = 8;
const DEFAULT_RATE: i32 = 5;
const MAX_RATE: i32 = 100;
const MAX_CONTINUOUS_BYTES: usize = 200;

const SYNCABLE: &str =
    "numbers, `bool`, `char`, `String`, `Url`, vectors, `Quaternion` and colours";

/// What `#[sync]` on a field asks for.
pub(crate) fn interpolation(db: &Db, attrs: &ast::Attrs) -> Option<Interpolation> {
    let meta = attrs.get("sync")?;
    Some(match (meta.args().len(), argument_names(meta).next().map(ast::Name::as_str)) {
        (0, _) => Interpolation::None,
        (1, Some("linear")) => Interpolation::Linear,
        (1, Some("smooth")) => Interpolation::Smooth,
        _ => {
            let error = Diagnostic::error(
                "E0320",
                meta.span,
                "a field takes `#[sync]`, `#[sync(linear)]` or `#[sync(smooth)]`",
            );
            db.report(error.with_hint("the mode is the file's, as in `#![sync(continuous)]`"));
            Interpolation::None
        }
    })
}

pub(super) fn sync_mode(db: &Db, file: ModuleId) -> SyncMode {
    let Some(meta) = db.ast(file).attrs.get("sync") else { return SyncMode::Manual };
    match argument_names(meta).next().map(ast::Name::as_str).filter(|_| meta.args().len() == 1) {
        Some("manual") => SyncMode::Manual,
        Some("explicit") => SyncMode::Explicit,
        Some("continuous") => SyncMode::Continuous,
        _ => {
            db.error("E0320", meta.span, "the sync mode is `manual`, `explicit` or `continuous`");
            SyncMode::Manual
        }
    }
}

pub(super) fn check_fields(db: &Db, fields: &[FieldId], mode: SyncMode) {
    let mut bytes = 0;
    for field in fields.iter().map(|&id| db.field(id)) {
        if field.sync.is_none() || !db.check_size(&field.ty, field.span) {
            continue;
        }
        let error = match variables(db, &field.ty) {
            Ok(variables) => {
                let before = bytes;
                bytes += variables.iter().map(size).sum::<usize>();
                let is_continuous = mode == SyncMode::Continuous;
                misdeclared(db, field, mode).or_else(|| {
                    too_much(field, &variables, before..bytes).filter(|_| is_continuous)
                })
            }
            Err(culprit) => Some(unsyncable(db, field, &culprit)),
        };
        if let Some(error) = error {
            db.report(error);
        }
    }
}

fn unsyncable(db: &Db, field: &Field, culprit: &Ty) -> Diagnostic {
    let message =
        format!("`{}` cannot sync, because a `{}` cannot", field.name, db.display(culprit));
    Diagnostic::error("E0321", field.span, message).with_hint(format!(
        "{SYNCABLE} sync, as do your own structs and enums, and one level of arrays or `Vec`s of \
         them; for a player, sync its `player_id`"
    ))
}

/// A synced field that is not `mut`, or that asks for an interpolation which it cannot have.
fn misdeclared(db: &Db, field: &Field, mode: SyncMode) -> Option<Diagnostic> {
    let (name, interpolation) = (&field.name, field.sync?);
    let (code, message, hint) = if !field.is_mutable {
        ("E0320", format!("`{name}` is synced, so it changes"), "write `let mut`")
    } else if interpolation != Interpolation::None && mode != SyncMode::Continuous {
        let hint = "put `#![sync(continuous)]` at the top of the file, or write `#[sync]`";
        ("E0322", format!("`{name}` is interpolated, which needs continuous sync"), hint)
    } else if !can_interpolate(db, &field.ty, interpolation) {
        let hint =
            "numbers, `Vector2`, `Vector3` and `Quaternion` can be; colours only by `linear`";
        ("E0322", format!("a `{}` cannot be interpolated like this", db.display(&field.ty)), hint)
    } else {
        return None;
    };
    Some(Diagnostic::error(code, field.span, message).with_hint(hint))
}

/// A field that continuous sync cannot send. `bytes` are those that it takes in an update.
fn too_much(field: &Field, variables: &[Type], bytes: Range<usize>) -> Option<Diagnostic> {
    let name = &field.name;
    let (message, hint) = if variables.iter().any(|ty| ty.element().is_some()) {
        let message = format!("`{name}` holds an array, which continuous sync cannot send");
        (message, "remove `#![sync(continuous)]`")
    } else if bytes.contains(&MAX_CONTINUOUS_BYTES) {
        let message = format!(
            "with `{name}` the synced fields take {} bytes, and continuous sync sends about \
             {MAX_CONTINUOUS_BYTES}",
            bytes.end
        );
        (message, "remove `#![sync(continuous)]`, or move fields to a behaviour on another object")
    } else {
        return None;
    };
    Some(Diagnostic::error("E0323", field.span, message).with_hint(hint))
}

/// Reports each `#[network]` on a function that nothing outside can call.
pub(super) fn report_misplaced(db: &Db) {
    let is_free = |&id: &FnId| db[id].origin == Origin::Written && db[id].parent.is_none();
    for id in db.functions().filter(is_free).filter(|&id| !db.is_entry(id)) {
        if let Some(meta) = db.item(&db[id].decl).attrs.get("network") {
            let message = "only a behaviour's `pub fn`, or a trait's function, can be `#[network]`";
            db.error("E0324", meta.span, message);
        }
    }
}

/// The rate of a `#[network]` function.
pub(super) fn rate(db: &Db, id: FnId) -> Option<i32> {
    let meta = db.item(&db[id].decl).attrs.get("network")?;
    check_signature(db, id);
    if meta.args().is_empty() {
        return Some(DEFAULT_RATE);
    }
    let rate = integer_argument(meta, "per_second").filter(|rate| (1..=MAX_RATE).contains(rate));
    if rate.is_none() {
        let error = Diagnostic::error(
            "E0324",
            meta.span,
            format!("the rate must be from 1 to {MAX_RATE} events a second"),
        );
        db.report(error.with_hint("write it as in `#[network(per_second = 10)]`"));
    }
    Some(rate.unwrap_or(DEFAULT_RATE))
}

fn check_signature(db: &Db, id: FnId) {
    let (function, decl) = (db.function(id), &db[id].decl);
    let params = function.explicit_params();
    let is_sendable = |ty: &Ty| ty.has_error() || variables(db, ty).is_ok_and(|all| all.len() == 1);
    let (problem, hint) = if params.len() > MAX_PARAMETERS {
        (
            format!("has {} parameters, and may have {MAX_PARAMETERS}", params.len()),
            "put some of them in an array".to_owned(),
        )
    } else if has_result(db, id) {
        (
            "cannot have a result".to_owned(),
            "answer with another `send!`, or in a synced field".to_owned(),
        )
    } else if let Some(param) = params.iter().find(|it| is_held(db, &it.ty) && !is_sendable(&it.ty))
    {
        (
            format!("cannot take a `{}`", db.display(&param.ty)),
            format!("{SYNCABLE} can be sent, as can arrays, and your own enums without payloads"),
        )
    } else {
        return;
    };
    db.report(
        Diagnostic::error(
            "E0324",
            decl.span,
            format!("`{}` is a network event, so it {problem}", decl.name),
        )
        .with_hint(hint),
    );
}

/// The synced variables that a `ty` takes at most, or the part of it that cannot sync.
fn variables(db: &Db, ty: &Ty) -> Result<Vec<Type>, Ty> {
    let mut found = Vec::new();
    add_variables(db, ty, Position::Alone, &mut found)?;
    Ok(found)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Alone,
    InArray,
}

fn add_variables(db: &Db, ty: &Ty, position: Position, found: &mut Vec<Type>) -> Result<(), Ty> {
    let variable = |udon: Type| if position == Position::InArray { udon.array_of() } else { udon };
    let has_members =
        |id| !db.adt(id).is_recursive && (db[id].is_enum || !db.in_library(db[id].decl.module));
    match (ty.kind(), db.element_type(ty)) {
        (TyKind::Error, _) => {}
        (_, Some(element)) if position == Position::Alone => {
            add_variables(db, &element, Position::InArray, found)?;
        }
        (TyKind::Tuple(items), _) => {
            items.iter().try_for_each(|item| add_variables(db, item, position, found))?;
        }
        (&TyKind::Adt(id, ref args), None) if has_members(id) => {
            found.extend(db[id].is_enum.then(|| variable(Type::Int32)));
            for member in db.member_types(id).iter().flatten() {
                add_variables(db, &member.substitute(args), position, found)?;
            }
        }
        (_, None) if let Some(udon) = db.udon_type(ty).filter(|it| it.network_code().is_some()) => {
            found.push(variable(udon));
        }
        _ => return Err(ty.clone()),
    }
    Ok(())
}

fn can_interpolate(db: &Db, ty: &Ty, interpolation: Interpolation) -> bool {
    match (interpolation, ty.kind(), db.udon_type(ty)) {
        (Interpolation::None, ..) | (_, TyKind::Int(_) | TyKind::Float(_) | TyKind::Error, _) => {
            true
        }
        (_, _, Some(Type::Vector2 | Type::Vector3 | Type::Quaternion)) => true,
        (_, _, Some(Type::Color | Type::Color32)) => interpolation == Interpolation::Linear,
        _ => false,
    }
}

/// Text has no size until it runs.
fn size(ty: &Type) -> usize {
    ty.primitive_size().unwrap_or(match ty {
        Type::Color32 => 4,
        Type::Vector2 => 8,
        Type::Vector3 => 12,
        Type::Vector4 | Type::Quaternion | Type::Color => 16,
        _ => 0,
    })
}
