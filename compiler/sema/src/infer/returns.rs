//! `return`, and `?`, which becomes a `match` that returns.

use udonc_syntax::{Diagnostic, Span, ast};

use super::{Expect, Infer};
use crate::solve::{Cause, Reason};
use crate::ty::{Ty, TyKind};
use crate::typed::*;

impl Infer<'_> {
    pub(super) fn return_expr(&mut self, value: Option<ast::ExprId>, span: Span) -> ExprId {
        let result = self.result.clone();
        let value = value.map(|value| self.check(value, &result));
        if value.is_none() && !self.unify(&result, &Ty::unit()) {
            let message = format!("this `return` needs a value of type `{}`", self.show(&result));
            self.db.error("E0201", span, message);
        }
        self.tree.expr(ExprKind::Return(value), Ty::never(), span)
    }

    pub(super) fn try_expr(&mut self, inner: ast::ExprId, span: Span) -> ExprId {
        let subject = self.operand(inner, &Expect::Nothing);
        let (mut ty, result) = (self.type_of(subject), self.known(&self.result.clone()));
        if self.solver.table.is_unknown(&ty) && matches!(result.kind(), TyKind::Adt(..)) {
            let like_result = result.map_children(|_| self.fresh());
            self.unify(&ty, &like_result);
        }
        ty = self.require_known(&ty, span);
        let (success, failure) =
            match (self.db.as_lang(&ty, "Option"), self.db.as_lang(&ty, "Result")) {
                (Some(_), _) => ("Some", "None"),
                (_, Some(_)) => ("Ok", "Err"),
                _ => {
                    let message =
                        format!("`?` needs an `Option` or a `Result`, not `{}`", self.show(&ty));
                    return self
                        .fail_unless_mistaken(&[&ty], Diagnostic::error("E0212", span, message));
                }
            };
        let returned = ty.map_children(|_| self.fresh());
        if !self.unify(&returned, &result) {
            return self.misplaced_try(&ty, &result, span);
        }
        let parts: Vec<_> = ty.kind().children().cloned().collect();
        let (error_pat, error) = match (parts.get(1), returned.kind().children().nth(1)) {
            (Some(from), Some(to)) => {
                let (local, pat) = self.tree.temporary(from.clone(), span);
                let (error, types) = (self.tree.local(local), [to.clone(), from.clone()]);
                self.require("From", &types, &Cause::new(span, Reason::Try));
                let from = self.db.lang_method("From", "from");
                (Some(pat), Some(self.tree.call(from, &types, vec![error], span)))
            }
            _ => (None, None),
        };
        let failed = self.tree.variant(&returned, failure, error, span);
        let leave = self.tree.expr(ExprKind::Return(Some(failed)), Ty::never(), span);
        let (local, pat) = self.tree.temporary(parts[0].clone(), span);
        let arms = vec![
            (self.tree.variant_pat(&ty, success, Some(pat), span), self.tree.local(local)),
            (self.tree.variant_pat(&ty, failure, error_pat, span), leave),
        ];
        self.tree.match_on(subject, arms, parts[0].clone(), span)
    }

    fn misplaced_try(&mut self, operand: &Ty, result: &Ty, span: Span) -> ExprId {
        let is_option = self.db.as_lang(operand, "Option").is_some();
        let kind = if is_option { "an `Option`" } else { "a `Result`" };
        let message = format!(
            "`?` on {kind} needs a function that gives {kind}, but this one gives `{}`",
            self.show(result)
        );
        let hint = match (self.db.as_lang(result, "Option"), self.db.as_lang(result, "Result")) {
            (Some(_), _) => "write `.ok()?`",
            (_, Some(_)) => "write `.ok_or(error)?`",
            _ => "use `let … else`, `match` or `unwrap`",
        };
        self.fail(Diagnostic::error("E0212", span, message).with_hint(hint))
    }
}
