//! Rust idioms that count on a `usize` being unsigned, when it is held in an Int32.

use rustc_hash::FxHashMap;

use super::lint::{Lint, Report};
use crate::typed::{BinaryOp, Body, Expr, ExprId, ExprKind, LocalId, PatId, PatKind, Stmt};
use crate::{Checked, IntTy, TyKind};

pub(super) fn check(checked: &Checked, body: &Body, report: &mut Report) {
    remainders(checked, body, report);
    upper_bounds(body, report);
}

/// `hash as usize % n`, which is negative for half of all hashes.
fn remainders(checked: &Checked, body: &Body, report: &mut Report) {
    for (_, expr) in body.exprs.iter() {
        let ExprKind::Binary(BinaryOp::Rem, left, _) = expr.kind else { continue };
        let Some(number) = cast_to_usize(body, left) else { continue };
        let is_wide = matches!(number.ty.kind(), TyKind::Int(IntTy::U32 | IntTy::U64));
        let is_reduced = matches!(
            number.kind,
            ExprKind::Binary(BinaryOp::Shr | BinaryOp::BitAnd | BinaryOp::Rem | BinaryOp::Div, ..)
        );
        if is_wide && !is_reduced {
            let ty = checked.display(&number.ty);
            let message =
                format!("a large `{ty}` is negative as a `usize`, and so is its remainder");
            report.warn(Lint::NEGATIVE_USIZE, body.exprs[left].span, message, |it| {
                it.with_hint(format!("take the remainder first: `(x % n as {ty}) as usize`"))
            });
        }
    }
}

/// `((x + dx) as usize) < width`, which in Rust also rules out a negative sum.
fn upper_bounds(body: &Body, report: &mut Report) {
    let mut sums = FxHashMap::default();
    for (_, expr) in body.exprs.iter() {
        let ExprKind::Block(block) = &expr.kind else { continue };
        for stmt in &block.stmts {
            if let Stmt::Let { pat, value: Some(value), .. } = *stmt {
                note_sums(body, pat, value, &mut sums);
            }
        }
    }
    for (_, expr) in body.exprs.iter() {
        let ExprKind::Binary(BinaryOp::Lt | BinaryOp::Ge, left, _) = expr.kind else { continue };
        let cast = match body.exprs[left].kind {
            ExprKind::Local(local) => sums.remove(&local),
            _ => Some(left).filter(|&left| is_cast_sum(body, left)),
        };
        if let Some(cast) = cast {
            let message = "a negative number stays negative as a `usize`";
            report.warn(Lint::NEGATIVE_USIZE, body.exprs[cast].span, message, |it| {
                it.with_secondary(expr.span, "so this does not rule it out, as it would in Rust")
                    .with_hint("test `>= 0` before the cast, or use `checked_add_signed`")
            });
        }
    }
}

/// Notes each local that `pat` binds for good to a sum made a `usize`.
fn note_sums(body: &Body, pat: PatId, value: ExprId, sums: &mut FxHashMap<LocalId, ExprId>) {
    match (&body.pats[pat].kind, &body.exprs[value].kind) {
        (&PatKind::Bind { local, .. }, _) if !body.locals[local].is_mutable => {
            sums.extend(is_cast_sum(body, value).then_some((local, value)));
        }
        (PatKind::Members { members: pats, .. }, ExprKind::Tuple(items)) => {
            for &(index, pat) in pats {
                note_sums(body, pat, items[index as usize], sums);
            }
        }
        _ => {}
    }
}

fn is_cast_sum(body: &Body, id: ExprId) -> bool {
    let Some(number) = cast_to_usize(body, id) else { return false };
    matches!(number.kind, ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, ..))
        && matches!(
            number.ty.kind(),
            TyKind::Int(IntTy::I8 | IntTy::I16 | IntTy::I32 | IntTy::I64 | IntTy::Isize)
        )
}

/// The `x` of `x as usize`.
fn cast_to_usize(body: &Body, id: ExprId) -> Option<&Expr> {
    match (&body.exprs[id].kind, body.exprs[id].ty.kind()) {
        (ExprKind::Cast(number), TyKind::Int(IntTy::Usize)) => Some(&body.exprs[*number]),
        _ => None,
    }
}
