//! The fields that a function uses by name, itself or through the user's functions that it calls.

use rustc_hash::FxHashSet;
use udonc_syntax::Span;

use super::flow::{Place, Root, Step};
use crate::typed::{Body, ExprId, ExprKind};
use crate::{Checked, FnId, TyKind};

/// Where `function` or one of its callees names a place that overlaps `place`.
pub(super) fn find(checked: &Checked, function: FnId, place: &Place) -> Option<Span> {
    search(checked, function, place, field_place)
}

/// Where `function` or one of its callees may change `place`.
pub(super) fn find_change(checked: &Checked, function: FnId, place: &Place) -> Option<Span> {
    search(checked, function, place, changed_place)
}

fn search(
    checked: &Checked,
    function: FnId,
    place: &Place,
    place_of: fn(&Checked, &Body, ExprId) -> Option<Place>,
) -> Option<Span> {
    let (mut pending, mut seen) = (vec![function], FxHashSet::default());
    while let Some(function) = pending.pop() {
        let Some(body) = checked.user_body(function).filter(|_| seen.insert(function)) else {
            continue;
        };
        let mut exprs = vec![body.value];
        while let Some(id) = exprs.pop() {
            let expr = &body.exprs[id];
            match (place_of(checked, &body, id), &expr.kind) {
                (Some(used), _) if used.overlaps(place) => return Some(expr.span),
                (Some(_), ExprKind::Member { .. }) => continue,
                (None, ExprKind::Call { callee, .. }) => pending.push(*callee),
                _ => {}
            }
            expr.for_each_child(|child| exprs.push(child));
        }
    }
    None
}

/// The field or member that holds what an expression assigns or borrows.
fn changed_place(checked: &Checked, body: &Body, id: ExprId) -> Option<Place> {
    use ExprKind::*;
    let (Assign { place, .. } | Update { place, .. } | Borrow(place)) = body.exprs[id].kind else {
        return None;
    };
    let outwards = std::iter::successors(Some(place), |&id| match body.exprs[id].kind {
        Member { base, .. }
        | Element { base, .. }
        | Subslice { base, .. }
        | Indexed { base, .. }
        | AsSlice(base) => Some(base),
        _ => None,
    });
    outwards.filter_map(|id| field_place(checked, body, id)).next()
}

/// A field, or a member of one.
fn field_place(checked: &Checked, body: &Body, id: ExprId) -> Option<Place> {
    match body.exprs[id].kind {
        ExprKind::Field(field) => Some(Root::Field(field).into()),
        ExprKind::Member { base, index } => {
            let name = match body.exprs[base].ty.kind() {
                TyKind::Adt(adt, _) => {
                    checked.adt(*adt).variants[0].members[index as usize].name.clone()
                }
                _ => index.to_string().into(),
            };
            Some(field_place(checked, body, base)?.then(Step::Member(name)))
        }
        _ => None,
    }
}
