//! The outermost shapes of values, and the division of a type into those that patterns tell apart.

use crate::typed::{Literal, Pat, PatId, PatKind};
use crate::{Checked, Ty, TyKind};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shape {
    /// A variant, a struct or a tuple.
    Variant { index: u32, arity: usize },
    /// Integers, characters or booleans, with both ends included.
    Range(i128, i128),
    /// A sequence of exactly this length.
    Length(usize),
    /// A sequence that has at least a prefix and a suffix of these lengths.
    AtLeast(usize, usize),
    /// One value of a type whose values cannot be listed.
    Value(Literal),
    /// A range of floats, which is taken to overlap no other pattern.
    Unique(PatId),
    /// Whatever the patterns do not name.
    Other,
}

impl Shape {
    /// The shape that a pattern asks for. It must be one that tests something.
    pub(super) fn of(checked: &Checked, id: PatId, pat: &Pat) -> Shape {
        match (&pat.kind, bounds(&pat.ty)) {
            (PatKind::Literal(literal), Some(_)) => Shape::Range(number(literal), number(literal)),
            (PatKind::Literal(literal), None) => Shape::Value(literal.clone()),
            (PatKind::Range { low, high }, Some((min, max))) => {
                Shape::Range(low.as_ref().map_or(min, number), high.as_ref().map_or(max, number))
            }
            (PatKind::Members { variant, .. }, _) => Shape::variant(checked, &pat.ty, *variant),
            (PatKind::Sequence { prefix, rest: None, suffix }, _) => {
                Shape::Length(prefix.len() + suffix.len())
            }
            (PatKind::Sequence { prefix, suffix, .. }, _) => {
                Shape::AtLeast(prefix.len(), suffix.len())
            }
            _ => Shape::Unique(id),
        }
    }

    fn variant(checked: &Checked, ty: &Ty, index: u32) -> Shape {
        let arity = match ty.kind() {
            TyKind::Adt(adt, _) => checked.adt(*adt).variants[index as usize].members.len(),
            kind => kind.children().count(),
        };
        Shape::Variant { index, arity }
    }

    /// How many parts a value of this shape has.
    pub(super) fn arity(&self) -> usize {
        match *self {
            Shape::Variant { arity, .. } | Shape::Length(arity) => arity,
            Shape::AtLeast(prefix, suffix) => prefix + suffix,
            _ => 0,
        }
    }

    /// Whether a pattern of this shape admits `piece`, which comes from [`divide`].
    pub(super) fn admits(&self, piece: &Shape) -> bool {
        match (self, piece) {
            (Shape::Range(low, high), Shape::Range(from, to)) => low <= from && to <= high,
            (Shape::AtLeast(..), Shape::Length(_) | Shape::AtLeast(..)) => {
                self.arity() <= piece.arity()
            }
            _ => self == piece,
        }
    }

    /// Whether there is no value of this shape, as of `Err` in a `Result<T, Infallible>`.
    pub(super) fn is_empty(&self, checked: &Checked, ty: &Ty) -> bool {
        let (Shape::Variant { index, .. }, TyKind::Adt(adt, generics)) = (self, ty.kind()) else {
            return ty.is_never();
        };
        checked.adt(*adt).variants[*index as usize].members.iter().any(|member| {
            let ty = match member.ty.kind() {
                TyKind::Param(index) => &generics[*index as usize],
                _ => &member.ty,
            };
            match ty.kind() {
                TyKind::Adt(adt, _) => checked.adt(*adt).variants.is_empty(),
                kind => *kind == TyKind::Never,
            }
        })
    }
}

/// Divides the values of `ty` into pieces, each of which any of `seen` admits wholly or not at all.
pub(super) fn divide(checked: &Checked, ty: &Ty, seen: &[&Shape]) -> Vec<Shape> {
    match ty.kind() {
        TyKind::Bool => vec![Shape::Range(0, 0), Shape::Range(1, 1)],
        _ if let Some((min, max)) = bounds(ty) => divide_range(min, max, seen),
        TyKind::Tuple(_) => vec![Shape::variant(checked, ty, 0)],
        _ if seen.iter().any(|it| matches!(it, Shape::Length(_) | Shape::AtLeast(..))) => {
            divide_sequence(ty, seen)
        }
        TyKind::Adt(adt, _) => {
            let count = checked.adt(*adt).variants.len() as u32;
            (0..count).map(|index| Shape::variant(checked, ty, index)).collect()
        }
        _ => {
            let is_first = |&(at, shape): &(usize, &&Shape)| !seen[..at].contains(shape);
            let named = seen.iter().enumerate().filter(is_first).map(|(_, &shape)| shape.clone());
            named.chain([Shape::Other]).collect()
        }
    }
}

fn divide_range(min: i128, max: i128, seen: &[&Shape]) -> Vec<Shape> {
    let mut cuts = vec![min, max + 1];
    for shape in seen {
        if let Shape::Range(low, high) = shape {
            cuts.extend([*low, high + 1].map(|cut| cut.clamp(min, max + 1)));
        }
    }
    cuts.sort_unstable();
    cuts.dedup();
    cuts.windows(2).map(|pair| Shape::Range(pair[0], pair[1] - 1)).collect()
}

fn divide_sequence(ty: &Ty, seen: &[&Shape]) -> Vec<Shape> {
    let (mut prefix, mut suffix, mut past_exact) = (0, 0, 0);
    for shape in seen {
        match **shape {
            Shape::AtLeast(front, back) => (prefix, suffix) = (prefix.max(front), suffix.max(back)),
            _ => past_exact = past_exact.max(shape.arity() + 1),
        }
    }
    // No pattern tells apart the lengths from here on.
    let long = Shape::AtLeast(prefix.max(past_exact.saturating_sub(suffix)), suffix);
    if let TyKind::Array(_, length) = ty.kind()
        && let TyKind::Length(Some(length)) = *length.kind()
    {
        let length = length as usize;
        return vec![if length <= long.arity() { Shape::Length(length) } else { long }];
    }
    (0..long.arity()).map(Shape::Length).chain([long]).collect()
}

/// The least and greatest value of a type that ranges can cover.
pub(super) fn bounds(ty: &Ty) -> Option<(i128, i128)> {
    match ty.kind() {
        TyKind::Bool => Some((0, 1)),
        TyKind::Char => Some((0, u16::MAX.into())),
        TyKind::Int(int) => Some(int.values().into_inner()),
        _ => None,
    }
}

fn number(literal: &Literal) -> i128 {
    match *literal {
        Literal::Bool(value) => value.into(),
        Literal::Char(unit) => unit.into(),
        Literal::Int(value) => value,
        Literal::Float(_) | Literal::String(_) => unreachable!("a pattern has its subject's type"),
    }
}
