//! Blocks, conditions and loops.

use udonc_ir::{BlockId, HaltReason, Terminator, ValueId};
use udonc_sema::typed::{Block, ExprId, ExprKind, Label, PatId, Stmt, UnaryOp};

use super::Lowerer;
use super::value::{Parts, single};
use super::variable::Join;
use crate::builder::{Diverged, Flow};
use crate::errors::Problem;

/// How often a loop is lowered before its `&mut` variables are taken to name ever new places.
const LOOP_ATTEMPTS: usize = 4;

/// A loop or labelled block that is being lowered.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    label: Label,
    pub(super) exit: Join,
    pub(super) header: Option<BlockId>,
}

impl Lowerer<'_, '_> {
    pub(super) fn block(&mut self, block: &Block) -> Flow<Parts> {
        let Some(label) = block.label else { return self.statements(block) };
        let exit = self.join();
        let value = self.within(Scope { label, exit, header: None }, |this| this.statements(block));
        self.arrive(exit, value);
        self.resume(exit)
    }

    pub(super) fn if_else(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
    ) -> Flow<Parts> {
        let (join, failed) = (self.join(), self.ir.block());
        let value = self.assume(condition, true, failed).and_then(|()| self.expr(then));
        self.arrive(join, value);
        let value = self.ir.enter(failed).and_then(|()| self.optional(otherwise));
        self.arrive(join, value);
        self.resume(join)
    }

    /// A `bool`: whether `test` goes on, rather than to the block that it is given.
    pub(super) fn outcome_of(
        &mut self,
        test: impl FnOnce(&mut Self, BlockId) -> Flow,
    ) -> Flow<Parts> {
        let (join, failed) = (self.join(), self.ir.block());
        let value = test(self, failed).map(|()| single(self.ir.literal(true)));
        self.arrive(join, value);
        let value = self.ir.enter(failed).map(|()| single(self.ir.literal(false)));
        self.arrive(join, value);
        self.resume(join)
    }

    /// Goes on if the condition is `expected`, and to `otherwise` if not.
    pub(super) fn assume(&mut self, condition: ExprId, expected: bool, otherwise: BlockId) -> Flow {
        self.at(condition, |this, kind| match (kind, expected) {
            (ExprKind::Unary(UnaryOp::Not, inner), _) => this.assume(*inner, !expected, otherwise),
            (ExprKind::And(left, right), true) | (ExprKind::Or(left, right), false) => {
                this.assume(*left, expected, otherwise)?;
                this.assume(*right, expected, otherwise)
            }
            (ExprKind::Let { pat, value }, true) => this.match_one(*pat, *value, Some(otherwise)),
            (ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Let { .. }, _) => {
                let next = this.ir.block();
                if this.assume(condition, !expected, next).is_ok() {
                    this.ir.jump(otherwise);
                }
                this.ir.enter(next)
            }
            _ => {
                let value = this.scalar(condition)?;
                this.ir.go_on_if(value, expected, otherwise)
            }
        })
    }

    /// Lowers the body again if it read a `&mut` before learning all that it can name.
    pub(super) fn lower_loop(&mut self, label: Label, body: ExprId) -> Flow<Parts> {
        let before = self.ir.current();
        let exit = self.join();
        for _ in 0..LOOP_ATTEMPTS {
            self.start_loop();
            let header = self.ir.open_loop(before);
            let scope = Scope { label, exit, header: Some(header) };
            if self.within(scope, |this| this.expr(body)).is_ok() {
                self.ir.jump(header);
            }
            self.ir.close_loop(header);
            if !self.open_loops.pop().is_some_and(|open| open.is_stale) {
                return self.resume(exit);
            }
        }
        Err(self.fail(Problem::WanderingReference))
    }

    /// `break` or `return`.
    pub(super) fn leave(&mut self, exit: Join, value: Option<ExprId>) -> Diverged {
        let value = self.optional(value);
        self.arrive(exit, value)
    }

    pub(super) fn scope(&self, label: Label) -> Scope {
        let scope = self.frame().scopes.iter().rfind(|scope| scope.label == label);
        *scope.expect("the checker resolved the label")
    }

    pub(super) fn halt(&mut self, reason: HaltReason) -> Diverged {
        self.ir.terminate(Terminator::Halt { reason, location: self.ir.location })
    }

    pub(super) fn halt_unless(&mut self, condition: ValueId, reason: HaltReason) -> Flow {
        let (next, failed) = (self.ir.block(), self.ir.block());
        self.ir.branch(condition, next, failed);
        if self.ir.enter(failed).is_ok() {
            self.halt(reason);
        }
        self.ir.enter(next)
    }

    fn within<T>(&mut self, scope: Scope, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.frame_mut().scopes.push(scope);
        let result = lower(self);
        self.frame_mut().scopes.pop();
        result
    }

    fn statements(&mut self, block: &Block) -> Flow<Parts> {
        for stmt in &block.stmts {
            match *stmt {
                Stmt::Expr(expr) => drop(self.expr(expr)?),
                Stmt::Let { pat, value: None, .. } => self.declare_bindings(pat)?,
                Stmt::Let { pat, value: Some(value), otherwise: None } => {
                    self.match_one(pat, value, None)?;
                }
                Stmt::Let { pat, value: Some(value), otherwise: Some(otherwise) } => {
                    self.let_else(pat, value, otherwise)?;
                }
            }
        }
        self.optional(block.tail)
    }

    fn let_else(&mut self, pat: PatId, value: ExprId, otherwise: ExprId) -> Flow {
        let (next, failed) = (self.ir.block(), self.ir.block());
        if self.match_one(pat, value, Some(failed)).is_ok() {
            self.ir.jump(next);
        }
        if self.ir.enter(failed).and_then(|()| self.expr(otherwise)).is_ok() {
            self.ir.terminate(Terminator::Unreachable);
        }
        self.ir.enter(next)
    }

    fn optional(&mut self, expr: Option<ExprId>) -> Flow<Parts> {
        expr.map_or(Ok(Vec::new()), |expr| self.expr(expr))
    }
}
