//! The built-in macros, with Rust's messages.

use udonc_syntax::Span;
use udonc_syntax::ast::{self, FormatArgs, LogLevel, Macro, PanicKind};

use super::call::Arg;
use super::{Expect, Infer};
use crate::solve::{Cause, Reason};
use crate::ty::Ty;
use crate::typed::*;

impl Infer<'_> {
    pub(super) fn macro_call(&mut self, call: &Macro, expect: &Expect, span: Span) -> ExprId {
        match call {
            Macro::Format(message) => self.format(message, span),
            Macro::Log { level, message } => {
                let function = match level {
                    LogLevel::Info => "log",
                    LogLevel::Warning => "log_warning",
                    LogLevel::Error => "log_error",
                };
                let text = self.format(message, span);
                self.tree.call_lang(function, &[], vec![text], span)
            }
            Macro::Write { target, message } => {
                let (target, text) = (self.infer(*target), self.format(message, span));
                let segment = ast::PathSegment {
                    name: ast::Name { text: "write_str".into(), span },
                    args: None,
                };
                self.method_call(target, &segment, vec![Arg::Checked(text)], &Expect::Nothing, span)
            }
            Macro::Vec(elements) => self.vec(elements, expect, span),
            Macro::Matches { scrutinee, pat, guard } => {
                self.matches(*scrutinee, *pat, *guard, span)
            }
            Macro::Assert { condition, message } => {
                let written = self
                    .source(self.ast[*condition].span)
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ");
                let condition = self.check(*condition, &Ty::bool());
                let (text, _) = self.branch(|infer| match message {
                    Some(message) => infer.format(message, span),
                    None => infer.tree.string(format!("assertion failed: {written}"), span),
                });
                self.panic_unless(condition, text, span)
            }
            Macro::AssertEq { equal, left, right, message } => {
                self.assert_eq(*equal, *left, *right, message.as_ref(), span)
            }
            Macro::Panic { kind, message } => {
                let opening = match kind {
                    PanicKind::Panic if message.is_some() => "",
                    PanicKind::Panic => "explicit panic",
                    PanicKind::Unreachable => "internal error: entered unreachable code",
                    PanicKind::Todo => "not yet implemented",
                    PanicKind::Unimplemented => "not implemented",
                };
                let parts = self.with_message(opening, message.as_ref(), span);
                let text = self.tree.concat(parts, span);
                self.tree.call_lang("panic", &[], vec![text], span)
            }
            Macro::Send { target, call } => self.send(*target, *call, span),
        }
    }

    /// The parts of `opening: message`, either of which may be absent.
    fn with_message(
        &mut self,
        opening: &str,
        message: Option<&FormatArgs>,
        span: Span,
    ) -> Vec<ExprId> {
        let separator = if message.is_some() { ": " } else { "" };
        let opening =
            (!opening.is_empty()).then(|| self.tree.string(format!("{opening}{separator}"), span));
        opening.into_iter().chain(message.map(|message| self.format(message, span))).collect()
    }

    fn panic_unless(&mut self, condition: ExprId, text: ExprId, span: Span) -> ExprId {
        let (then, otherwise) =
            (self.tree.unit(span), self.tree.call_lang("panic", &[], vec![text], span));
        self.tree.expr(
            ExprKind::If { condition, then, otherwise: Some(otherwise) },
            Ty::unit(),
            span,
        )
    }

    fn assert_eq(
        &mut self,
        equal: bool,
        left: ast::ExprId,
        right: ast::ExprId,
        message: Option<&FormatArgs>,
        span: Span,
    ) -> ExprId {
        let op = if equal { ast::BinaryOp::Eq } else { ast::BinaryOp::Ne };
        let left = self.operand(left, &Expect::Nothing);
        let right = self.right_operand(op, "", left, right);
        let mut stmts = Vec::new();
        let locals = [left, right].map(|value| self.tree.keep(value, &mut stmts));
        let [left, right] = locals.map(|local| self.tree.local(local));
        let condition = self.apply(op, span, left, right, span);
        let opening = format!("assertion `left {} right` failed", op.symbol());
        let (mut parts, _) = self.branch(|infer| infer.with_message(&opening, message, span));
        for (label, local) in ["\n  left: ", "\n right: "].into_iter().zip(locals) {
            let value = self.tree.local(local);
            self.require("Debug", &[self.tree.ty(value)], &Cause::new(span, Reason::Other));
            parts.extend([self.tree.string(label, span), self.tree.debug_text(value)]);
        }
        let text = self.tree.concat(parts, span);
        let check = self.panic_unless(condition, text, span);
        self.tree.block(stmts, check, span)
    }

    fn vec(&mut self, elements: &ast::ArrayElements, expect: &Expect, span: Span) -> ExprId {
        let array = self.array(elements, expect, span);
        let element =
            self.db.element_type(&self.tree.ty(array)).expect("an array has an element type");
        let open = Ty::array(element.clone(), None);
        if let Expr { kind: ExprKind::Repeat { .. }, ty, .. } = &mut self.tree.exprs[array] {
            *ty = open;
            return self.tree.call_lang("vec_from_copies", &[element], vec![array], span);
        }
        let array = self.tree.wrap(ExprKind::Upcast, array, open);
        self.tree.call_lang("vec_from_array", &[element], vec![array], span)
    }

    fn matches(
        &mut self,
        subject: ast::ExprId,
        pat: ast::PatId,
        guard: Option<ast::ExprId>,
        span: Span,
    ) -> ExprId {
        let subject = self.infer(subject);
        let ((pat, guard), _) = self.branch(|infer| {
            infer.scoped(|infer| {
                (
                    infer.pattern_for(pat, subject),
                    guard.map(|guard| infer.check(guard, &Ty::bool())),
                )
            })
        });
        let anything = self.tree.pat(PatKind::Wild, self.tree.pats[pat].ty.clone(), span);
        let arms = vec![
            Arm { pat, guard, body: self.tree.bool(true, span) },
            Arm { pat: anything, guard: None, body: self.tree.bool(false, span) },
        ];
        self.tree.expr(
            ExprKind::Match { subject, arms, source: MatchSource::Generated },
            Ty::bool(),
            span,
        )
    }
}
