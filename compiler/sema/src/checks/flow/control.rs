//! The edges that blocks, branches and loops make, and the code that none of them reaches.

use std::mem;

use udonc_syntax::Span;

use super::build::{Builder, Frontier, Target};
use super::{Event, NodeId, Origin};
use crate::typed::{Arm, Block, ExprId, ExprKind, Label, MatchSource, Stmt};

impl Builder<'_> {
    /// Goes on where the condition holds, and gives the frontier where it does not.
    pub(super) fn condition(&mut self, id: ExprId) -> Frontier {
        match &self.flow.body.exprs[id].kind {
            ExprKind::And(left, right) => [self.condition(*left), self.condition(*right)].concat(),
            ExprKind::Or(left, right) => {
                let left_fails = self.condition(*left);
                let left_holds = mem::replace(&mut self.frontier, left_fails);
                let both_fail = self.condition(*right);
                self.merge(left_holds);
                both_fail
            }
            ExprKind::Unary(_, operand) => {
                let fails = self.condition(*operand);
                mem::replace(&mut self.frontier, fails)
            }
            ExprKind::Let { pat, value } => {
                let (place, origin) = self.subject(*value);
                self.test(*pat, &place);
                let fails = self.frontier.clone();
                self.bind(*pat, &place, origin);
                fails
            }
            _ => {
                self.value(id);
                self.frontier.clone()
            }
        }
    }

    pub(super) fn arms(&mut self, id: ExprId, subject: ExprId, arms: &[Arm], source: MatchSource) {
        let (place, origin) = self.subject(subject);
        let origin = if source == MatchSource::For { Origin::Item } else { origin };
        let mut done = Vec::new();
        for arm in arms {
            self.test(arm.pat, &place);
            let mut fails = self.frontier.clone();
            if let Some(guard) = arm.guard {
                self.bind_for_guard(arm.pat, &place, origin);
                fails.extend(self.condition(guard));
            }
            self.bind(arm.pat, &place, origin);
            self.deliver(arm.body, id);
            done.append(&mut self.frontier);
            self.merge(fails);
        }
        self.frontier = done;
    }

    pub(super) fn labelled(
        &mut self,
        expr: ExprId,
        label: Label,
        inside: impl FnOnce(&mut Self, NodeId),
    ) {
        let head = self.emit(Event::Entry);
        self.targets.insert(label, Target { expr, head, breaks: Vec::new() });
        inside(self, head);
        let breaks = self.targets.remove(&label).map(|target| target.breaks);
        self.merge(breaks.unwrap_or_default());
    }

    pub(super) fn block(&mut self, id: ExprId, block: &Block) {
        match block.label {
            Some(label) => self.labelled(id, label, |this, _| this.statements(id, block)),
            None => self.statements(id, block),
        }
    }

    fn statements(&mut self, id: ExprId, block: &Block) {
        let body = self.flow.body;
        for stmt in &block.stmts {
            match *stmt {
                Stmt::Expr(expr) => {
                    self.expect_reachable(body.exprs[expr].span);
                    self.value(expr);
                }
                Stmt::Let { pat, value: None, .. } => self.bind_fresh(pat, Origin::Deferred),
                Stmt::Let { pat, value: Some(value), otherwise } => {
                    self.expect_reachable(body.pats[pat].span.to(body.exprs[value].span));
                    let (place, origin) = self.subject(value);
                    self.test(pat, &place);
                    let matched = self.frontier.clone();
                    if let Some(otherwise) = otherwise {
                        self.value(otherwise);
                    }
                    self.frontier = matched;
                    self.bind(pat, &place, origin);
                }
            }
        }
        if let Some(tail) = block.tail {
            self.expect_reachable(body.exprs[tail].span);
            self.deliver(tail, id);
        }
    }

    fn expect_reachable(&mut self, span: Span) {
        let cause = self.divergence.take().filter(|_| self.frontier.is_empty());
        // What the checker adds to a construct has the span of the whole, and is not the user's.
        self.unreachable.extend(cause.filter(|it| it.end <= span.start).map(|it| (span, it)));
    }
}
