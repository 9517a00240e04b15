//! What to say of a value that has the wrong type.

use udonc_syntax::{Diagnostic, Span};

use super::Infer;
use crate::ty::{Ty, TyKind};
use crate::typed::*;

impl Infer<'_> {
    pub(super) fn mismatch(&mut self, expr: ExprId, wanted: &Ty) -> ExprId {
        let (found, wanted) = (self.type_of(expr), self.known(wanted));
        let message = format!("expected `{}`, found `{}`", self.show(&wanted), self.show(&found));
        let error = self.advise(
            Diagnostic::error("E0201", self.tree.span(expr), message),
            expr,
            &found,
            &wanted,
        );
        let error = self.fail_unless_mistaken(&[&found, &wanted], error);
        self.solver.table.poison(&found);
        self.solver.table.poison(&wanted);
        error
    }

    /// The place of a plain integer literal, and how it is written as a float.
    pub(super) fn as_float_literal(&self, expr: ExprId) -> Option<(Span, String)> {
        match &self.tree.exprs[expr] {
            Expr { kind: ExprKind::Literal(Literal::Int(value)), span, .. }
                if self.source(*span) == value.to_string() =>
            {
                Some((*span, format!("{value}.0")))
            }
            _ => None,
        }
    }

    fn advise(
        &mut self,
        mut error: Diagnostic,
        expr: ExprId,
        found: &Ty,
        wanted: &Ty,
    ) -> Diagnostic {
        let (db, span) = (self.db, self.tree.span(expr));
        if let ExprKind::Block(Block { stmts, tail: None, .. }) = &self.tree.exprs[expr].kind {
            error.primary.span = Span { start: span.end.saturating_sub(1), ..span };
            return match stmts.last() {
                Some(&Stmt::Expr(last))
                    if self.solver.table.could_unify(&self.tree.ty(last), wanted) =>
                {
                    error.primary.span = self.tree.span(last);
                    error.with_hint("remove the `;` after this, to make it the block's value")
                }
                _ => error.with_label("the block ends without a value"),
            };
        }
        let as_float = self.as_float_literal(expr);
        let name = self.show(wanted);
        let table = &mut self.solver.table;
        let mut wraps = |outer: &Ty, lang: &str, inner: &Ty| {
            db.as_lang(outer, lang).is_some_and(|args| table.could_unify(&args[0], inner))
        };
        let (in_some, in_ok) = (wraps(wanted, "Option", found), wraps(wanted, "Result", found));
        let is_wrapped = wraps(found, "Option", wanted) || wraps(found, "Result", wanted);
        let hint = match (found.kind(), wanted.kind()) {
            _ if let Some((span, float)) = as_float.filter(|_| table.is_float(wanted)) => {
                return error.with_hint(format!("write `{float}`")).with_fix(span, float);
            }
            (_, TyKind::Int(_) | TyKind::Float(_)) if table.is_number(found) => format!("convert it with `as {name}`"),
            (_, TyKind::Bool) if matches!(self.tree.exprs[expr].kind, ExprKind::Assign { .. }) => "`=` assigns: compare with `==`".into(),
            (_, TyKind::Bool) if table.is_number(found) => "compare it, as in `n != 0`".into(),
            (_, TyKind::Bool) if db.as_lang(found, "Option").is_some() => "test it with `.is_some()`, or use `if let Some(x) = …`".into(),
            _ if in_some => "wrap it in `Some(…)`".into(),
            _ if in_ok => "wrap it in `Ok(…)`".into(),
            _ if is_wrapped => "take the value out with `if let`, `?` or `unwrap`".into(),
            (_, TyKind::Mut(target)) if table.could_unify(found, target) => "pass a place as `&mut x`; assign through one as `*x = …`".into(),
            (_, TyKind::String) if table.is_number(found) || matches!(found.kind(), TyKind::Char | TyKind::Bool) => "convert it with `.to_string()`".into(),
            (TyKind::String, TyKind::Char) => "a `char` has single quotes".into(),
            (TyKind::Fn(..) | TyKind::Closure(..), TyKind::Fn(..) | TyKind::Closure(..)) => {
                "each function and closure has its own type, and there are no function pointers: choose with an enum and `match`".into()
            }
            (TyKind::Fn(..), _) => "call it with `(…)`".into(),
            (TyKind::Array(..), _) if db.as_lang(wanted, "Vec").is_some() => "write `vec![…]`, or convert it with `.to_vec()`".into(),
            (_, TyKind::Tuple(items)) if items.is_empty() => "end the statement with `;`, or declare the function's result with `->`".into(),
            _ => return error,
        };
        error.with_hint(hint)
    }
}
