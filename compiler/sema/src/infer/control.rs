//! Blocks, branches, loops and the ways out of them.

use smol_str::SmolStr;
use udonc_syntax::ast::{self, StmtKind};
use udonc_syntax::{Diagnostic, Span};

use super::coerce::Join;
use super::{Expect, Infer};
use crate::hints;
use crate::solve::{Cause, Reason};
use crate::ty::{Ty, TyKind};
use crate::typed::*;

/// Something that `break` can leave.
pub(super) struct Target {
    name: Option<SmolStr>,
    label: Label,
    is_loop: bool,
    /// `None` in `while` and `for`, which have no value.
    join: Option<Join>,
}

impl Infer<'_> {
    pub(super) fn block(&mut self, id: ast::ExprId, block: &ast::Block, expect: &Expect) -> ExprId {
        let span = self.ast[id].span;
        let outer = self.scope.module;
        self.scope.module = self.db.block_module(outer, id);
        let label = block.label.as_ref().map(|name| {
            let join = self.start_join(expect);
            self.enter(Some(name), false, Some(join))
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

    fn enter(&mut self, name: Option<&ast::Name>, is_loop: bool, join: Option<Join>) -> Label {
        let label = self.tree.label();
        self.targets.push(Target {
            name: name.map(|name| name.text.clone()),
            label,
            is_loop,
            join,
        });
        label
    }

    fn leave(&mut self) -> Option<Join> {
        self.targets.pop().and_then(|target| target.join)
    }

    fn loop_body(&mut self, body: ast::ExprId) -> ExprId {
        self.branch(|infer| infer.check(body, &Ty::unit())).0
    }

    pub(super) fn loop_expr(
        &mut self,
        name: Option<&ast::Name>,
        body: ast::ExprId,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let join = self.start_join(expect);
        let label = self.enter(name, true, Some(join));
        let body = self.loop_body(body);
        let ty = self.leave().expect("a `loop` has a value").finish();
        self.tree.expr(ExprKind::Loop { label, body }, ty, span)
    }

    pub(super) fn while_loop(
        &mut self,
        name: Option<&ast::Name>,
        condition: ast::ExprId,
        body: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let label = self.enter(name, true, None);
        let ((condition, then), _) = self.branch(|infer| {
            infer.scoped(|infer| (infer.check(condition, &Ty::bool()), infer.loop_body(body)))
        });
        self.leave();
        let otherwise =
            Some(self.tree.expr(ExprKind::Break { label, value: None }, Ty::never(), span));
        let body = self.tree.expr(ExprKind::If { condition, then, otherwise }, Ty::unit(), span);
        self.tree.expr(ExprKind::Loop { label, body }, Ty::unit(), span)
    }

    pub(super) fn for_loop(
        &mut self,
        name: Option<&ast::Name>,
        pat: ast::PatId,
        iterable: ast::ExprId,
        body: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let iterable = self.infer(iterable);
        let (source, head) = ([self.tree.ty(iterable)], self.tree.span(iterable));
        let cause = Cause::new(head, Reason::Loop);
        self.require("IntoIterator", &source, &cause);
        let iterator_type = self.project("IntoIterator", "IntoIter", &source, &cause);
        let item = self.project("Iterator", "Item", std::slice::from_ref(&iterator_type), &cause);
        let option = self.db.lang_ty("Option", [item.clone()]);

        let callee = self.db.lang_method("IntoIterator", "into_iter");
        let start = ExprKind::Call { callee, generics: source.into(), args: vec![iterable] };
        let start = self.tree.expr(start, iterator_type.clone(), head);
        let mut stmts = Vec::new();
        let iterator = self.tree.keep(start, &mut stmts);
        let iterator = self.tree.local(iterator);
        let args = vec![self.tree.borrow(iterator)];
        let next = ExprKind::Call {
            callee: self.db.lang_method("Iterator", "next"),
            generics: [iterator_type].into(),
            args,
        };
        let subject = self.tree.expr(next, option.clone(), head);

        let label = self.enter(name, true, None);
        let (pat, body) =
            self.scoped(|infer| (infer.patterns(&[pat], &[item])[0], infer.loop_body(body)));
        self.leave();
        let finished = self.tree.expr(ExprKind::Break { label, value: None }, Ty::never(), span);
        let arms = vec![
            Arm {
                pat: self.tree.variant_pat(&option, "None", None, head),
                guard: None,
                body: finished,
            },
            Arm {
                pat: self.tree.variant_pat(&option, "Some", Some(pat), self.tree.pats[pat].span),
                guard: None,
                body,
            },
        ];
        let body = self.tree.expr(
            ExprKind::Match { subject, arms, source: MatchSource::For },
            Ty::unit(),
            span,
        );
        let repeat = self.tree.expr(ExprKind::Loop { label, body }, Ty::unit(), span);
        self.tree.block(stmts, repeat, span)
    }

    fn find_target(&self, keyword: &str, name: Option<&ast::Name>, span: Span) -> Option<usize> {
        let fits = |target: &Target| {
            name.map_or(target.is_loop, |name| target.name.as_ref() == Some(&name.text))
        };
        let found = self.targets.iter().rposition(fits);
        match (found, name) {
            (Some(index), _) if keyword == "break" || self.targets[index].is_loop => return found,
            (None, Some(name)) => {
                let error = Diagnostic::error(
                    "E0108",
                    name.span,
                    format!("there is no label `'{name}` around this"),
                );
                let near = hints::nearest(
                    name.as_str(),
                    self.targets.iter().filter_map(|target| target.name.clone()),
                );
                self.db.report(near.into_iter().fold(error, |error, near| {
                    error.with_hint(format!("did you mean `'{near}`?"))
                }));
            }
            _ => self.db.report(Diagnostic::error(
                "E0108",
                span,
                format!("`{keyword}` is outside a loop"),
            )),
        }
        None
    }

    pub(super) fn break_expr(
        &mut self,
        name: Option<&ast::Name>,
        value: Option<ast::ExprId>,
        span: Span,
    ) -> ExprId {
        let Some(index) = self.find_target("break", name, span) else {
            return self.error_expr(span);
        };
        let Target { label, join, .. } = &self.targets[index];
        let label = *label;
        let value = match (join.as_ref().map(Join::expect), value) {
            (None, None) => None,
            (None, Some(_)) => {
                return self.fail(Diagnostic::error(
                    "E0108",
                    span,
                    "only `loop` can break with a value",
                ));
            }
            (Some(expect), written) => {
                let value = match written {
                    Some(value) => self.expr(value, &expect),
                    None => self.tree.unit(span),
                };
                let mut join = self.targets[index].join.take().expect("it had one above");
                let value = self.join(&mut join, value);
                self.targets[index].join = Some(join);
                written.map(|_| value)
            }
        };
        self.tree.expr(ExprKind::Break { label, value }, Ty::never(), span)
    }

    pub(super) fn continue_expr(&mut self, name: Option<&ast::Name>, span: Span) -> ExprId {
        match self.find_target("continue", name, span) {
            Some(index) => self.tree.expr(
                ExprKind::Continue { label: self.targets[index].label },
                Ty::never(),
                span,
            ),
            None => self.error_expr(span),
        }
    }

    pub(super) fn return_expr(&mut self, value: Option<ast::ExprId>, span: Span) -> ExprId {
        let result = self.result.clone();
        let value = value.map(|value| self.check(value, &result));
        if value.is_none() && !self.unify(&result, &Ty::unit()) {
            let message = format!("this `return` needs a value of type `{}`", self.show(&result));
            self.db.report(Diagnostic::error("E0201", span, message));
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
        ty = self.insist(&ty, span);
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
                (
                    Some(pat),
                    Some(self.tree.call(
                        self.db.lang_method("From", "from"),
                        &types,
                        vec![error],
                        span,
                    )),
                )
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
        self.tree.select(subject, arms, parts[0].clone(), span)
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
