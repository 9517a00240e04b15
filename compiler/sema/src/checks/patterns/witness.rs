//! A value that no pattern matches, written as a pattern.

use super::shape::{Shape, bounds};
use crate::{Adt, Checked, Ty, TyKind};

#[derive(Clone)]
pub(super) enum Witness {
    Any,
    Of { ty: Ty, shape: Shape, parts: Vec<Witness> },
}

impl Witness {
    pub(super) fn new(ty: Option<&Ty>, shape: &Shape, parts: Vec<Witness>) -> Witness {
        ty.map_or(Witness::Any, |ty| Witness::Of { ty: ty.clone(), shape: shape.clone(), parts })
    }

    pub(super) fn display(&self, checked: &Checked) -> String {
        let Witness::Of { ty, shape, parts } = self else { return "_".into() };
        let mut parts: Vec<String> = parts.iter().map(|part| part.display(checked)).collect();
        match (shape, ty.kind()) {
            (Shape::Variant { index, .. }, TyKind::Adt(adt, _)) => {
                variant(&checked.adt(*adt), *index, &parts)
            }
            (Shape::Variant { arity: 1, .. }, _) => format!("({},)", parts[0]),
            (Shape::Variant { .. }, _) => format!("({})", parts.join(", ")),
            (Shape::Length(_), _) => format!("[{}]", parts.join(", ")),
            (Shape::AtLeast(prefix, _), _) => {
                parts.insert(*prefix, "..".into());
                format!("[{}]", parts.join(", "))
            }
            (Shape::Range(low, high), _) => range(ty, *low, *high),
            (Shape::Value(_) | Shape::Unique(_) | Shape::Other, _) => "_".into(),
        }
    }
}

fn variant(adt: &Adt, index: u32, parts: &[String]) -> String {
    let variant = &adt.variants[index as usize];
    let name = match adt.name.as_str() {
        _ if !adt.is_enum => adt.name.to_string(),
        "Option" | "Result" => variant.name.to_string(),
        name => format!("{name}::{}", variant.name),
    };
    match variant.members.first() {
        None => name,
        Some(first) if first.name == "0" => format!("{name}({})", parts.join(", ")),
        Some(_) => {
            let named = variant.members.iter().zip(parts).filter(|(_, part)| *part != "_");
            let mut members: Vec<_> =
                named.map(|(it, part)| format!("{}: {part}", it.name)).collect();
            if members.len() < parts.len() {
                members.push("..".into());
            }
            format!("{name} {{ {} }}", members.join(", "))
        }
    }
}

fn range(ty: &Ty, low: i128, high: i128) -> String {
    let value = |value: i128| match (ty.kind(), char::from_u32(value as u32)) {
        (TyKind::Bool, _) => (value != 0).to_string(),
        (TyKind::Char, Some(unit)) if unit.is_ascii() => format!("{unit:?}"),
        (TyKind::Char, _) => format!("'\\u{{{value:x}}}'"),
        _ => value.to_string(),
    };
    let (min, max) = bounds(ty).unwrap_or((low, high));
    match (low == min, high == max) {
        _ if low == high => value(low),
        (true, true) => "_".into(),
        (true, false) if min < 0 => format!("..={}", value(high)),
        (false, true) => format!("{}..", value(low)),
        _ => format!("{}..={}", value(low), value(high)),
    }
}
