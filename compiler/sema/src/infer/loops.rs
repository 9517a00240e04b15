//! Loops, labels, `break` and `continue`. Every loop becomes a `loop`.

use smol_str::SmolStr;
use udonc_syntax::{Diagnostic, Span, ast};

use super::coerce::Join;
use super::{Expect, Infer};
use crate::hints;
use crate::solve::{Cause, Reason};
use crate::ty::Ty;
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
    pub(super) fn enter_block(&mut self, name: &ast::Name, join: Join) -> Label {
        let (name, label) = (Some(name.text.clone()), self.tree.label());
        self.targets.push(Target { name, label, is_loop: false, join: Some(join) });
        label
    }

    fn enter_loop(&mut self, name: Option<&ast::Name>, join: Option<Join>) -> Label {
        let (name, label) = (name.map(|name| name.text.clone()), self.tree.label());
        self.targets.push(Target { name, label, is_loop: true, join });
        label
    }

    pub(super) fn leave(&mut self) -> Option<Join> {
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
        let label = self.enter_loop(name, Some(join));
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
        let label = self.enter_loop(name, None);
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
        let mut stmts = Vec::new();
        let (subject, item) = self.next_item(iterable, &mut stmts);
        let (option, head) = (self.tree.ty(subject), self.tree.span(subject));

        let label = self.enter_loop(name, None);
        let (pat, body) =
            self.scoped(|infer| (infer.patterns(&[pat], &[item])[0], infer.loop_body(body)));
        self.leave();
        let finished = self.tree.expr(ExprKind::Break { label, value: None }, Ty::never(), span);
        let none = self.tree.variant_pat(&option, "None", None, head);
        let some = self.tree.variant_pat(&option, "Some", Some(pat), self.tree.pats[pat].span);
        let arms = vec![
            Arm { pat: none, guard: None, body: finished },
            Arm { pat: some, guard: None, body },
        ];
        let body = self.tree.expr(
            ExprKind::Match { subject, arms, source: MatchSource::For },
            Ty::unit(),
            span,
        );
        let repeat = self.tree.expr(ExprKind::Loop { label, body }, Ty::unit(), span);
        self.tree.block(stmts, repeat, span)
    }

    /// Adds a statement that starts an iterator. Gives the call of its `next`, and its item's type.
    fn next_item(&mut self, iterable: ExprId, stmts: &mut Vec<Stmt>) -> (ExprId, Ty) {
        let (source, span) = ([self.tree.ty(iterable)], self.tree.span(iterable));
        let cause = Cause::new(span, Reason::Loop);
        self.require("IntoIterator", &source, &cause);
        let iterator_type = [self.project("IntoIterator", "IntoIter", &source, &cause)];
        let item = self.project("Iterator", "Item", &iterator_type, &cause);

        let callee = self.db.lang_method("IntoIterator", "into_iter");
        let start = ExprKind::Call { callee, generics: source.into(), args: vec![iterable] };
        let start = self.tree.expr(start, iterator_type[0].clone(), span);
        let iterator = self.tree.keep(start, stmts);
        let iterator = self.tree.local(iterator);
        let args = vec![self.tree.borrow(iterator)];
        let callee = self.db.lang_method("Iterator", "next");
        let next = ExprKind::Call { callee, generics: iterator_type.into(), args };
        (self.tree.expr(next, self.db.lang_ty("Option", [item.clone()]), span), item)
    }

    fn find_target(&self, keyword: &str, name: Option<&ast::Name>, span: Span) -> Option<usize> {
        let fits = |target: &Target| {
            name.map_or(target.is_loop, |name| target.name.as_ref() == Some(&name.text))
        };
        let found = self.targets.iter().rposition(fits);
        match (found, name) {
            (Some(index), _) if keyword == "break" || self.targets[index].is_loop => return found,
            (None, Some(name)) => {
                let message = format!("there is no label `'{name}` around this");
                let mut error = Diagnostic::error("E0108", name.span, message);
                let names = self.targets.iter().filter_map(|target| target.name.clone());
                if let Some(near) = hints::nearest(name.as_str(), names) {
                    error = error.with_hint(format!("did you mean `'{near}`?"));
                }
                self.db.report(error);
            }
            _ => self.db.error("E0108", span, format!("`{keyword}` is outside a loop")),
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
                let mut join = self.targets[index].join.take().expect("the target has a value");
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
}
