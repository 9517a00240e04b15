//! What to say of a value that has the wrong type.

use udonc_syntax::Diagnostic;

use super::Infer;
use crate::ty::{Ty, TyKind};
use crate::typed::*;

impl Infer<'_> {
    pub(super) fn mismatch(&mut self, expr: ExprId, wanted: &Ty) -> ExprId {
        let (found, wanted) = (self.type_of(expr), self.known(wanted));
        let message = format!("expected `{}`, found `{}`", self.show(&wanted), self.show(&found));
        let error = Diagnostic::error("E0201", self.tree.span(expr), message);
        let error = match &self.tree.exprs[expr].kind {
            ExprKind::Block(Block { stmts, tail: None, .. }) => {
                self.blame_end_of_block(error, stmts.last().cloned(), &wanted)
            }
            _ if let Some(float) = self.as_float_literal(expr, &wanted) => {
                self.write_instead(error, expr, float)
            }
            _ => match self.conversion_hint(expr, &found, &wanted) {
                Some(hint) => error.with_hint(hint),
                None => error,
            },
        };
        let error = self.fail_unless_mistaken(&[&found, &wanted], error);
        self.solver.table.poison(&found);
        self.solver.table.poison(&wanted);
        error
    }

    /// How a plain integer literal is written as a `wanted`, if that is a float.
    pub(super) fn as_float_literal(&self, expr: ExprId, wanted: &Ty) -> Option<String> {
        let Expr { kind: ExprKind::Literal(Literal::Int(value)), span, .. } =
            &self.tree.exprs[expr]
        else {
            return None;
        };
        let is_plain = self.source(*span) == value.to_string();
        (is_plain && self.solver.table.is_float(wanted)).then(|| format!("{value}.0"))
    }

    pub(super) fn write_instead(
        &self,
        error: Diagnostic,
        expr: ExprId,
        text: String,
    ) -> Diagnostic {
        error.with_hint(format!("write `{text}`")).with_fix(self.tree.span(expr), text)
    }

    /// Moves an error about a block without a value to its last statement, or to its brace.
    fn blame_end_of_block(
        &mut self,
        mut error: Diagnostic,
        last: Option<Stmt>,
        wanted: &Ty,
    ) -> Diagnostic {
        match last {
            Some(Stmt::Expr(last))
                if self.solver.table.could_unify(&self.tree.ty(last), wanted) =>
            {
                error.primary.span = self.tree.span(last);
                error.with_hint("remove the `;` after this, to make it the block's value")
            }
            _ => {
                error.primary.span.start = error.primary.span.end.saturating_sub(1);
                error.with_label("the block ends without a value")
            }
        }
    }

    fn conversion_hint(&mut self, expr: ExprId, found: &Ty, wanted: &Ty) -> Option<String> {
        let (db, is_number) = (self.db, self.solver.table.is_number(found));
        let is_assignment = matches!(self.tree.exprs[expr].kind, ExprKind::Assign { .. });
        let hint = match (found.kind(), wanted.kind()) {
            (_, TyKind::Int(_) | TyKind::Float(_)) if is_number => {
                return Some(format!("convert it with `as {}`", self.show(wanted)));
            }
            (_, TyKind::Bool) if is_assignment => "`=` assigns: compare with `==`",
            (_, TyKind::Bool) if is_number => "compare it, as in `n != 0`",
            (_, TyKind::Bool) if db.as_lang(found, "Option").is_some() => {
                "test it with `.is_some()`, or use `if let Some(x) = …`"
            }
            _ if self.wraps(wanted, "Option", found) => "wrap it in `Some(…)`",
            _ if self.wraps(wanted, "Result", found) => "wrap it in `Ok(…)`",
            _ if self.wraps(found, "Option", wanted) || self.wraps(found, "Result", wanted) => {
                "take the value out with `if let`, `?` or `unwrap`"
            }
            (_, TyKind::Mut(target)) if self.solver.table.could_unify(found, target) => {
                "pass a place as `&mut x`; assign through one as `*x = …`"
            }
            (kind, TyKind::String) if is_number || matches!(kind, TyKind::Char | TyKind::Bool) => {
                "convert it with `.to_string()`"
            }
            (TyKind::String, TyKind::Char) => "a `char` has single quotes",
            (TyKind::Fn(..) | TyKind::Closure(..), TyKind::Fn(..) | TyKind::Closure(..)) => {
                "each function and closure has its own type, and there are no function pointers: \
                 choose with an enum and `match`"
            }
            (TyKind::Fn(..), _) => "call it with `(…)`",
            (TyKind::Array(..), _) if db.as_lang(wanted, "Vec").is_some() => {
                "write `vec![…]`, or convert it with `.to_vec()`"
            }
            _ if wanted.is_unit() => {
                "end the statement with `;`, or declare the function's result with `->`"
            }
            _ => return None,
        };
        Some(hint.to_owned())
    }

    /// Whether `outer` is the library's type `name` around an `inner`.
    fn wraps(&mut self, outer: &Ty, name: &str, inner: &Ty) -> bool {
        self.db
            .as_lang(outer, name)
            .is_some_and(|args| self.solver.table.could_unify(&args[0], inner))
    }
}
