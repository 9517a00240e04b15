//! The attributes that say how Unity's inspector shows a field, or a member of a struct.

use smol_str::SmolStr;
use udonc_syntax::Diagnostic;
use udonc_syntax::ast::{Attrs, Literal, Meta, MetaArg, MetaValue};

use crate::attrs::named;
use crate::db::Db;
use crate::items::{AdtId, FieldId, Presentation};
use crate::ty::{Ty, TyKind};

/// What the attributes say, less those that are malformed.
pub(crate) fn presentation(attrs: &Attrs) -> Presentation {
    Presentation {
        tooltip: attrs.docs.join("\n").trim().to_owned(),
        header: attrs.get("header").and_then(Meta::string).map(SmolStr::from),
        range: attrs.get("range").and_then(bounds),
        former_names: named(attrs, "renamed_from")
            .filter_map(Meta::string)
            .map(Into::into)
            .collect(),
    }
}

pub(crate) fn check_field(db: &Db, id: FieldId) {
    let decl = &db[id].decl;
    let is_taken = |name: &str| {
        db.fields().any(|other| {
            let other_decl = &db[other].decl;
            other_decl.module == decl.module && other_decl.name == name && db.field(other).is_public
        })
    };
    check(db, &db.item(decl).attrs, &db.field(id).ty, &is_taken);
}

pub(crate) fn check_members(db: &Db, id: AdtId) {
    for (variant, types) in (0..).zip(db.member_types(id)) {
        let members = db.members(id, variant);
        for (member, ty) in members.iter().zip(types) {
            check(db, &member.attrs, ty, &|name| members.iter().any(|it| it.name.text == name));
        }
    }
}

fn check(db: &Db, attrs: &Attrs, ty: &Ty, is_taken: &dyn Fn(&str) -> bool) {
    for meta in named(attrs, "header").filter(|meta| meta.string().is_none()) {
        db.report(mistake(meta, "`header` takes a string, as in `#[header(\"Sound\")]`"));
    }
    for meta in named(attrs, "range") {
        if let Some(problem) = range_problem(meta, ty) {
            db.report(mistake(meta, problem));
        }
    }
    for meta in named(attrs, "renamed_from") {
        match meta.string() {
            None | Some("") => db.report(mistake(
                meta,
                "`renamed_from` takes the old name, as in `#[renamed_from(\"speed\")]`",
            )),
            Some(name) if is_taken(name) => db.report(
                mistake(meta, format!("`{name}` is still in use, so its value cannot move here"))
                    .with_hint("remove this attribute, or the field of that name"),
            ),
            Some(_) => {}
        }
    }
}

fn range_problem(meta: &Meta, ty: &Ty) -> Option<&'static str> {
    let Some((least, most)) = bounds(meta) else {
        return Some("`range` takes two numbers, as in `#[range(0, 1)]`");
    };
    if least > most {
        return Some("the smaller end of a `range` comes first");
    }
    match ty.kind() {
        TyKind::Array(element, _) | TyKind::Slice(element) => range_problem(meta, element),
        TyKind::Int(_) if least.fract() != 0.0 || most.fract() != 0.0 => {
            Some("the `range` of an integer has whole ends")
        }
        TyKind::Int(int) => {
            let (lowest, highest) = int.values().into_inner();
            let fits = lowest as f64 <= least && most <= highest as f64;
            (!fits).then_some("this `range` does not fit the type")
        }
        TyKind::Float(_) | TyKind::Param(_) | TyKind::Projection(..) | TyKind::Error => None,
        _ => Some("only a number, or an array of numbers, can have a `range`"),
    }
}

fn bounds(meta: &Meta) -> Option<(f64, f64)> {
    let [MetaArg::Value(least), MetaArg::Value(most)] = meta.args() else { return None };
    number(least).zip(number(most))
}

fn number(value: &MetaValue) -> Option<f64> {
    let size = match &value.literal {
        Literal::Int { value, .. } => *value as f64,
        Literal::Float { text, .. } => text.parse().ok().filter(|it: &f64| it.is_finite())?,
        _ => return None,
    };
    Some(if value.negative { -size } else { size })
}

fn mistake(meta: &Meta, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("E0113", meta.span, message.into())
}
