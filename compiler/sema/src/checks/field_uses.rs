//! The fields that a function uses by name, itself or through the user's functions that it calls.

use rustc_hash::FxHashSet;
use udonc_syntax::Span;

use super::flow::{Place, Root, Step};
use crate::typed::{Body, ExprId, ExprKind};
use crate::{Checked, FnId, Generics, Ty};

/// Where the called function or one of its callees names a place that overlaps `place`.
pub(super) fn find(checked: &Checked, call: &ExprKind, place: &Place) -> Option<Span> {
    search(checked, call, place, field_place)
}

/// Where the called function or one of its callees may change `place`.
pub(super) fn find_change(checked: &Checked, call: &ExprKind, place: &Place) -> Option<Span> {
    search(checked, call, place, changed_place)
}

fn search(
    checked: &Checked,
    call: &ExprKind,
    place: &Place,
    place_of: fn(&Checked, &Body, ExprId) -> Option<Place>,
) -> Option<Span> {
    let (mut pending, mut seen) =
        (Vec::from_iter(target(checked, call, None)), FxHashSet::default());
    while let Some((function, generics)) = pending.pop() {
        let Some(body) = checked.user_body(function).filter(|_| seen.insert(function)) else {
            continue;
        };
        let mut exprs = vec![body.value];
        while let Some(id) = exprs.pop() {
            let expr = &body.exprs[id];
            match (place_of(checked, &body, id), &expr.kind) {
                (Some(used), _) if used.overlaps(place) => return Some(expr.span),
                (Some(_), ExprKind::Member { .. }) => continue,
                (_, kind) => pending.extend(target(checked, kind, generics.as_ref())),
            }
            expr.for_each_child(|child| exprs.push(child));
        }
    }
    None
}

/// The function that a call runs, with its types if they are known. `outer` are the caller's.
fn target(
    checked: &Checked,
    call: &ExprKind,
    outer: Option<&Generics>,
) -> Option<(FnId, Option<Generics>)> {
    let ExprKind::Call { callee, generics, .. } = call else { return None };
    let known = |ty: &Ty| outer.map_or(ty.clone(), |outer| ty.substitute(outer));
    let generics: Generics = generics.iter().map(known).collect();
    let is_known = generics.iter().all(|ty| ty.is_concrete() && !ty.has_error());
    Some(match is_known.then(|| checked.resolve(*callee, &generics)).flatten() {
        Some((function, generics)) => (function, Some(generics)),
        None => (*callee, None),
    })
}

/// The field or member that holds what an expression assigns or borrows.
fn changed_place(checked: &Checked, body: &Body, id: ExprId) -> Option<Place> {
    use ExprKind::*;
    let (Assign { place, .. } | Update { place, .. } | Borrow(place)) = body.exprs[id].kind else {
        return None;
    };
    let mut outwards = std::iter::successors(Some(place), |&id| body.exprs[id].kind.container());
    outwards.find_map(|id| field_place(checked, body, id))
}

/// A field, or a member of one.
fn field_place(checked: &Checked, body: &Body, id: ExprId) -> Option<Place> {
    match body.exprs[id].kind {
        ExprKind::Field(field) => Some(Root::Field(field).into()),
        ExprKind::Member { base, index } => {
            let name = checked.member_name(&body.exprs[base].ty, 0, index);
            Some(field_place(checked, body, base)?.then(Step::Member(name)))
        }
        _ => None,
    }
}
