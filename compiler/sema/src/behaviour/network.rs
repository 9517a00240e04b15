//! `#[sync]` and `#[network]`, within VRChat's limits.

use udonc_program::{Interpolation, Type};
use udonc_syntax::Diagnostic;
use udonc_syntax::ast::{self, MetaArg, MetaKind};

use super::boundary::is_held;
use super::exports::has_result;
use crate::db::{Db, ModuleId, argument_names};
use crate::display::Printer;
use crate::items::{FieldId, FnId, SyncMode};
use crate::ty::{Ty, TyKind};

const MOST_PARAMETERS: usize = 8;
const DEFAULT_RATE: i32 = 5;
const HIGHEST_RATE: i128 = 100;
const MOST_CONTINUOUS_BYTES: usize = 200;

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
            db.report(Diagnostic::error(
                "E0320",
                meta.span,
                "the sync mode is `manual`, `explicit` or `continuous`",
            ));
            SyncMode::Manual
        }
    }
}

pub(super) fn check_fields(db: &Db, fields: &[FieldId], mode: SyncMode) {
    let mut bytes = 0;
    for field in fields.iter().map(|&id| db.field(id)) {
        let Some(interpolation) = field.sync.filter(|_| db.check_size(&field.ty, field.span))
        else {
            continue;
        };
        let fail = |code, problem: String, hint: &str| {
            db.report(Diagnostic::error(code, field.span, problem).with_hint(hint));
        };
        let (name, is_continuous) = (&field.name, mode == SyncMode::Continuous);
        let variables = match variables(db, &field.ty, false) {
            Ok(variables) => variables,
            Err(culprit) => {
                let hint = format!(
                    "{SYNCABLE} sync, as do your own structs and enums, and one level of arrays or `Vec`s of them; for a player, sync its `player_id`"
                );
                fail(
                    "E0321",
                    format!("`{name}` cannot sync, because a `{}` cannot", show(db, &culprit)),
                    &hint,
                );
                continue;
            }
        };
        let is_within_limit = bytes <= MOST_CONTINUOUS_BYTES;
        bytes += variables.iter().map(size).sum::<usize>();
        if !field.is_mutable {
            fail("E0320", format!("`{name}` is synced, so it changes"), "write `let mut`");
        } else if interpolation != Interpolation::None && !is_continuous {
            fail(
                "E0322",
                format!("`{name}` is interpolated, which needs continuous sync"),
                "put `#![sync(continuous)]` at the top of the file, or write `#[sync]`",
            );
        } else if !can_interpolate(db, &field.ty, interpolation) {
            let hint =
                "numbers, `Vector2`, `Vector3` and `Quaternion` can be; colours only by `linear`";
            fail(
                "E0322",
                format!("a `{}` cannot be interpolated like this", show(db, &field.ty)),
                hint,
            );
        } else if is_continuous && variables.iter().any(|ty| ty.element().is_some()) {
            fail(
                "E0323",
                format!("`{name}` holds an array, which continuous sync cannot send"),
                "remove `#![sync(continuous)]`",
            );
        } else if is_continuous && is_within_limit && bytes > MOST_CONTINUOUS_BYTES {
            let problem = format!(
                "with `{name}` the synced fields take {bytes} bytes, and continuous sync sends about {MOST_CONTINUOUS_BYTES}"
            );
            fail(
                "E0323",
                problem,
                "remove `#![sync(continuous)]`, or move fields to a behaviour on another object",
            );
        }
    }
}

/// The rate of a `#[network]` function.
pub(super) fn rate(db: &Db, id: FnId) -> Option<i32> {
    let meta = db.item(&db[id].decl).attrs.get("network")?;
    check_signature(db, id);
    let rate = match meta.args() {
        [] => return Some(DEFAULT_RATE),
        [MetaArg::Meta(argument)] if argument.name.text == "per_second" => number(argument),
        _ => None,
    };
    let rate = rate.filter(|rate| (1..=HIGHEST_RATE).contains(rate));
    if rate.is_none() {
        let error = Diagnostic::error(
            "E0324",
            meta.span,
            format!("the rate must be from 1 to {HIGHEST_RATE} events a second"),
        );
        db.report(error.with_hint("write it as in `#[network(per_second = 10)]`"));
    }
    Some(rate.map_or(DEFAULT_RATE, |rate| rate as i32))
}

/// The integer in `name = 10`.
pub(super) fn number(meta: &ast::Meta) -> Option<i128> {
    let MetaKind::Value(ast::MetaValue {
        negative, literal: ast::Literal::Int { value, .. }, ..
    }) = &meta.kind
    else {
        return None;
    };
    i128::try_from(*value).ok().map(|size| if *negative { -size } else { size })
}

fn check_signature(db: &Db, id: FnId) {
    let (function, decl) = (db.function(id), &db[id].decl);
    let params = &function.params[usize::from(function.takes_self())..];
    let is_sendable =
        |ty: &Ty| ty.has_error() || variables(db, ty, false).is_ok_and(|all| all.len() == 1);
    let (problem, hint) = if params.len() > MOST_PARAMETERS {
        (
            format!("has {} parameters, and may have {MOST_PARAMETERS}", params.len()),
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
            format!("cannot take a `{}`", show(db, &param.ty)),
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
fn variables(db: &Db, ty: &Ty, is_in_array: bool) -> Result<Vec<Type>, Ty> {
    let all = |types: &mut dyn Iterator<Item = Ty>| -> Result<Vec<Type>, Ty> {
        Ok(types.map(|ty| variables(db, &ty, is_in_array)).collect::<Result<Vec<_>, _>>()?.concat())
    };
    let element = match ty.kind() {
        TyKind::Array(element, _) | TyKind::Slice(element) => Some(element),
        _ => db.as_lang(ty, "Vec").map(|args| &args[0]),
    };
    match (ty.kind(), element) {
        (TyKind::Error, _) => Ok(Vec::new()),
        (_, Some(element)) if !is_in_array => {
            Ok(variables(db, element, true)?.iter().map(Type::array_of).collect())
        }
        (TyKind::Tuple(items), _) => all(&mut items.iter().cloned()),
        (TyKind::Adt(id, args), None)
            if !db.adt(*id).is_recursive
                && (db[*id].is_enum || !db.in_library(db[*id].decl.module)) =>
        {
            let members = all(&mut db
                .member_types(*id)
                .iter()
                .flatten()
                .map(|member| member.substitute(args)))?;
            Ok(db[*id].is_enum.then_some(Type::Int32).into_iter().chain(members).collect())
        }
        (_, None)
            if let Some(udon) = db.udon_type(ty).filter(|udon| udon.network_code().is_some()) =>
        {
            Ok(vec![udon])
        }
        _ => Err(ty.clone()),
    }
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

fn show(db: &Db, ty: &Ty) -> String {
    Printer { db, owner: None, table: None }.ty(ty)
}
