//! `.await` and `spawn`, one of which every call to an `async fn` needs.

use udonc_syntax::ast::{self, ItemKind};
use udonc_syntax::{Diagnostic, Span};

use super::{Expect, Infer};
use crate::ty::TyKind;
use crate::typed::*;

impl Infer<'_> {
    pub(super) fn await_expr(
        &mut self,
        operand: ast::ExprId,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let call = self.expr(operand, expect);
        let error = if !self.start_async(call) {
            Diagnostic::error("E0330", span, "only a call to an `async fn` can be awaited")
                .with_hint(
                    "a call to another behaviour starts a task there, and does not wait for it",
                )
        } else if self.may_wait {
            return call;
        } else {
            Diagnostic::error("E0330", span, "this cannot wait").with_hint(
                "`.await` goes in an `async fn`, or in a handler without a result, and not in a \
                 closure; `spawn(f())` starts one from anywhere",
            )
        };
        let ty = self.tree.ty(call);
        self.fail_unless_mistaken(&[&ty], error)
    }

    pub(super) fn spawn_expr(&mut self, operand: ast::ExprId, span: Span) -> ExprId {
        let call = self.infer(operand);
        let (ty, is_async) = (self.tree.ty(call), self.start_async(call));
        let (ExprKind::Call { callee, generics, args }, true) =
            (self.tree.exprs[call].kind.clone(), is_async)
        else {
            let error = Diagnostic::error(
                "E0330",
                self.ast[operand].span,
                "`spawn` takes a call to an `async fn`",
            );
            return self
                .fail_unless_mistaken(&[&ty], error.with_hint("write it as in `spawn(blink(3))`"));
        };
        if let Some(&arg) = args.iter().find(|&&arg| {
            matches!(self.solver.table.shallow(&self.tree.ty(arg)).kind(), TyKind::Mut(_))
        }) {
            let error =
                Diagnostic::error("E0214", self.tree.span(arg), "a task cannot hold a `&mut`");
            return self.fail(error.with_hint("pass the value, or use a field"));
        }
        let mut stmts = Vec::new();
        let kept: Vec<_> = args.iter().map(|&arg| self.tree.keep(arg, &mut stmts)).collect();
        let args = kept.into_iter().map(|local| self.tree.local(local)).collect();
        self.tree.exprs[call].kind = ExprKind::Call { callee, generics, args };
        let task = self.tree.spawn(self.id, call);
        self.tree.block(stmts, task, span)
    }

    /// Reports each call to an `async fn` that nothing starts.
    pub(super) fn report_idle_calls(&mut self) {
        for call in std::mem::take(&mut self.idle_calls) {
            let span = self.tree.span(call);
            let error = Diagnostic::error(
                "E0330",
                span,
                "this calls an `async fn`, so it must be awaited or spawned",
            );
            let error = match self.may_wait {
                true => error
                    .with_hint("add `.await`, or run it alongside with `spawn(…)`")
                    .with_fix(span.after(), ".await"),
                false => error
                    .with_hint("write `spawn(…)` around it")
                    .with_fix(span, format!("spawn({})", self.source(span))),
            };
            self.db.report(error);
        }
    }

    /// Whether the body that is being checked may `.await`.
    pub(super) fn body_may_wait(&self) -> bool {
        let db = self.db;
        match &db.item(&db[self.id].decl).kind {
            ItemKind::Handler(handler) => handler.result.is_none(),
            _ => db.waits(self.id),
        }
    }

    /// Whether `expr` is a call to an `async fn`, which then counts as started.
    pub(super) fn start_async(&mut self, expr: ExprId) -> bool {
        self.idle_calls.pop_if(|call| *call == expr).is_some()
    }
}
