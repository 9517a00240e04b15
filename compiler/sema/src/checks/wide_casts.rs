//! `hash as usize % n`, which is negative for half of all hashes since a `usize` is held in an Int32.

use super::lint::{Lint, Report};
use crate::typed::{BinaryOp, Body, ExprKind};
use crate::{Checked, IntTy, TyKind};

pub(super) fn check(checked: &Checked, body: &Body, report: &mut Report) {
    for (_, expr) in body.exprs.iter() {
        let ExprKind::Binary(BinaryOp::Rem, left, _) = expr.kind else { continue };
        let cast = &body.exprs[left];
        let (ExprKind::Cast(number), TyKind::Int(IntTy::Usize)) = (&cast.kind, cast.ty.kind())
        else {
            continue;
        };
        let number = &body.exprs[*number];
        let is_wide = matches!(number.ty.kind(), TyKind::Int(IntTy::U32 | IntTy::U64));
        let is_reduced = matches!(
            number.kind,
            ExprKind::Binary(BinaryOp::Shr | BinaryOp::BitAnd | BinaryOp::Rem | BinaryOp::Div, ..)
        );
        if is_wide && !is_reduced {
            let ty = checked.display(&number.ty);
            let message =
                format!("a large `{ty}` is negative as a `usize`, and so is its remainder");
            report.warn(Lint::NEGATIVE_USIZE, cast.span, message, |it| {
                it.with_hint(format!("take the remainder first: `(x % n as {ty}) as usize`"))
            });
        }
    }
}
