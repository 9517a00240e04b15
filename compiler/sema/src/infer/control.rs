//! Blocks, statements and branches.

use udonc_syntax::ast::{self, StmtKind};
use udonc_syntax::{Diagnostic, Span};

use super::coerce::Join;
use super::{Expect, Infer};
use crate::ty::Ty;
use crate::typed::*;

impl Infer<'_> {
    pub(super) fn block(&mut self, id: ast::ExprId, block: &ast::Block, expect: &Expect) -> ExprId {
        let span = self.ast[id].span;
        let outer = self.scope.module;
        self.scope.module = self.db.block_module(outer, id);
        let label = block.label.as_ref().map(|name| {
            let join = self.start_join(expect);
            self.enter_block(name, join)
        });
        let (stmts, mut tail) = self.scoped(|infer| {
            let stmts: Vec<_> = block.stmts.iter().filter_map(|stmt| infer.stmt(stmt)).collect();
            (stmts, block.tail.map(|tail| infer.expr(tail, expect)))
        });
        self.scope.module = outer;
        let mut ty = match tail {
            Some(value) => {
                let value =
                    if let Expect::Type(ty) = expect { self.coerce(value, ty) } else { value };
                tail = Some(value);
                self.tree.ty(value)
            }
            None if self.diverges => Ty::never(),
            None => Ty::unit(),
        };
        if label.is_some() {
            let mut join = self.leave().expect("a labelled block has a value");
            let end = tail.or_else(|| (!self.diverges).then(|| self.tree.unit(span.after())));
            tail = end.map(|end| self.join(&mut join, end));
            (ty, self.diverges) = (join.finish(), false);
        }
        self.tree.expr(ExprKind::Block(Block { label, stmts, tail }), ty, span)
    }

    fn stmt(&mut self, stmt: &ast::Stmt) -> Option<Stmt> {
        match stmt.kind {
            StmtKind::Item(_) => None,
            StmtKind::Expr { expr, semicolon: true } => Some(Stmt::Expr(self.infer(expr))),
            StmtKind::Expr { expr, semicolon: false } => {
                Some(Stmt::Expr(self.check(expr, &Ty::unit())))
            }
            StmtKind::Let { pat, ty, value, otherwise } => {
                let written = ty.map(|ty| self.written_type(ty));
                let value = value.map(|value| match &written {
                    Some(ty) => self.check(value, ty),
                    None => self.infer(value),
                });
                let otherwise = otherwise.map(|block| self.let_else(block));
                let pat = match (written, value) {
                    (None, Some(value)) => self.pattern_for(pat, value),
                    (written, _) => {
                        let ty = written.unwrap_or_else(|| self.fresh());
                        self.patterns(&[pat], &[ty])[0]
                    }
                };
                Some(Stmt::Let { pat, value, otherwise })
            }
        }
    }

    fn let_else(&mut self, block: ast::ExprId) -> ExprId {
        let (block, diverges) = self.branch(|infer| infer.infer(block));
        if diverges {
            return block;
        }
        let error = Diagnostic::error(
            "E0201",
            self.tree.span(block),
            "the `else` of a `let` must not finish",
        );
        self.fail_unless_mistaken(
            &[&self.tree.ty(block)],
            error.with_hint("end it with `return`, `break`, `continue` or `panic!`"),
        )
    }

    /// Checks code that may not run, and says whether it never finishes.
    pub(super) fn branch<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let outer = std::mem::replace(&mut self.diverges, false);
        let result = inner(self);
        (result, std::mem::replace(&mut self.diverges, outer))
    }

    fn joined_branch(&mut self, join: &mut Join, id: ast::ExprId) -> (ExprId, bool) {
        self.branch(|infer| {
            let value = infer.expr(id, &join.expect());
            infer.join(join, value)
        })
    }

    pub(super) fn if_expr(
        &mut self,
        condition: ast::ExprId,
        then: ast::ExprId,
        otherwise: Option<ast::ExprId>,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let Some(otherwise) = otherwise else {
            return self.if_without_else(condition, then, expect, span);
        };
        let mut join = self.start_join(expect);
        let (condition, (then, then_diverges)) = self.scoped(|infer| {
            (infer.check(condition, &Ty::bool()), infer.joined_branch(&mut join, then))
        });
        let (otherwise, else_diverges) = self.joined_branch(&mut join, otherwise);
        self.diverges |= then_diverges && else_diverges;
        self.tree.expr(
            ExprKind::If { condition, then, otherwise: Some(otherwise) },
            join.finish(),
            span,
        )
    }

    fn if_without_else(
        &mut self,
        condition: ast::ExprId,
        then: ast::ExprId,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let unit = Ty::unit();
        let is_statement = matches!(expect, Expect::Type(ty) if self.known(ty).is_unit());
        let (condition, (then, _)) = self.scoped(|infer| {
            let condition = infer.check(condition, &Ty::bool());
            let expect = if is_statement { expect.clone() } else { Expect::hint(expect.ty()) };
            (condition, infer.branch(|infer| infer.expr(then, &expect)))
        });
        let wanted = match expect {
            Expect::Type(ty) if !self.solver.table.could_unify(ty, &unit) => ty.clone(),
            _ => match self.try_coerce(then, &unit) {
                Some(then) => {
                    return self.tree.expr(
                        ExprKind::If { condition, then, otherwise: None },
                        unit,
                        span,
                    );
                }
                None if is_statement => return self.mismatch(then, &unit),
                None => self.tree.ty(then),
            },
        };
        let error = Diagnostic::error(
            "E0201",
            span,
            format!("this `if` needs an `else` to be of type `{}`", self.show(&wanted)),
        );
        self.fail_unless_mistaken(&[&wanted], error)
    }

    pub(super) fn match_expr(
        &mut self,
        subject: ast::ExprId,
        written: &[ast::Arm],
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let subject = self.infer(subject);
        let mut join = self.start_join(expect);
        let mut all_diverge = true;
        // Every pattern comes first, since one may be what tells the subject's type.
        let pats: Vec<_> =
            written.iter().map(|arm| self.undeclared_pattern(arm.pat, subject)).collect();
        let mut arms = Vec::new();
        for (arm, (pat, locals)) in written.iter().zip(pats) {
            self.scoped(|infer| {
                locals.into_iter().for_each(|local| infer.declare(local));
                let (guard, _) =
                    infer.branch(|infer| arm.guard.map(|guard| infer.check(guard, &Ty::bool())));
                let (body, diverges) = infer.joined_branch(&mut join, arm.body);
                all_diverge &= diverges;
                arms.push(Arm { pat, guard, body });
            });
        }
        self.diverges |= all_diverge;
        self.tree.expr(
            ExprKind::Match { subject, arms, source: MatchSource::Match },
            join.finish(),
            span,
        )
    }
}
