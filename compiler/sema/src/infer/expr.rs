//! The dispatch over expressions.

use udonc_syntax::Diagnostic;
use udonc_syntax::ast::{self, ExprKind as Written};

use super::{Expect, Infer};
use crate::db::with_stack;
use crate::ty::{MAX_TYPE_SIZE, Ty};
use crate::typed::*;

impl Infer<'_> {
    /// An expression converted to `ty`.
    pub(super) fn check(&mut self, id: ast::ExprId, ty: &Ty) -> ExprId {
        let expr = self.expr(id, &Expect::Type(ty.clone()));
        self.coerce(expr, ty)
    }

    pub(super) fn infer(&mut self, id: ast::ExprId) -> ExprId {
        self.expr(id, &Expect::Nothing)
    }

    /// An expression whose value is wanted, and not a `&mut` to it.
    pub(super) fn operand(&mut self, id: ast::ExprId, expect: &Expect) -> ExprId {
        let expr = self.expr(id, expect);
        self.read(expr)
    }

    pub(super) fn expr(&mut self, id: ast::ExprId, expect: &Expect) -> ExprId {
        let diverged = std::mem::replace(&mut self.diverges, false);
        let expr = with_stack(|| self.dispatch(id, expect));
        let ty = self.solver.table.shallow(&self.tree.ty(expr));
        self.diverges |= diverged || ty.is_never();
        if ty.size() > MAX_TYPE_SIZE {
            return self.fail(Diagnostic::error(
                "E0217",
                self.ast[id].span,
                "the type of this is too large",
            ));
        }
        self.deferred.has_met_error |= ty.is_error();
        expr
    }

    fn dispatch(&mut self, id: ast::ExprId, expect: &Expect) -> ExprId {
        let ast = self.ast;
        let span = ast[id].span;
        match &ast[id].kind {
            Written::Missing => self.error_expr(span),
            Written::Underscore => {
                self.fail(Diagnostic::error("E0105", span, "`_` can only be assigned to"))
            }
            Written::Literal(literal) => self.literal(literal, false, expect, span),
            Written::Path(path) => self.path_expr(path),
            Written::Paren(inner) => self.expr(*inner, expect),
            Written::Tuple(items) => self.tuple(items, expect, span),
            Written::Array(elements) => self.array(elements, expect, span),
            Written::Struct { path, fields, rest } => {
                self.struct_literal(path, fields, *rest, expect, span)
            }
            Written::Unary { op, operand } => self.unary(*op, *operand, expect, span),
            Written::Ref { mutable: false, operand } => self.shared_reference(*operand, expect),
            Written::Ref { mutable: true, operand } => {
                self.mutable_reference(*operand, expect, span)
            }
            Written::Binary { op, op_span, left, right } => {
                self.binary(*op, *op_span, *left, *right, span)
            }
            Written::Assign { op: None, target, value, .. } => self.assign(*target, *value, span),
            Written::Assign { op: Some(op), op_span, target, value } => {
                self.update(*op, *op_span, *target, *value, span)
            }
            Written::Cast { operand, ty } => self.cast(*operand, *ty, span),
            Written::Range { start, end, inclusive } => {
                self.range(*start, *end, *inclusive, expect, span)
            }
            Written::Call { callee, args } => self.call_expr(*callee, args, expect, span),
            Written::MethodCall { receiver, name, generics, args } => {
                let receiver = self.infer(*receiver);
                let segment = ast::PathSegment { name: name.clone(), args: generics.clone() };
                self.method_call(receiver, &segment, super::call::written(args), expect, span)
            }
            Written::Field { base, name } => self.member(*base, name, span),
            Written::Index { base, index } => self.index(*base, *index, span),
            Written::Try(inner) => self.try_expr(*inner, span),
            Written::Await(call) => self.await_expr(*call, expect, span),
            Written::Closure { is_move, params, result, body } => {
                self.closure(*is_move, params, *result, *body, expect, span)
            }
            Written::Block(block) => self.block(id, block, expect),
            Written::If { condition, then, otherwise } => {
                self.if_expr(*condition, *then, *otherwise, expect, span)
            }
            Written::Let { pat, value } => {
                let value = self.infer(*value);
                let pat = self.pattern_for(*pat, value);
                self.tree.expr(ExprKind::Let { pat, value }, Ty::bool(), span)
            }
            Written::Match { scrutinee, arms } => self.match_expr(*scrutinee, arms, expect, span),
            Written::Loop { label, body } => self.loop_expr(label.as_ref(), *body, expect, span),
            Written::While { label, condition, body } => {
                self.while_loop(label.as_ref(), *condition, *body, span)
            }
            Written::For { label, pat, iterable, body } => {
                self.for_loop(label.as_ref(), *pat, *iterable, *body, span)
            }
            Written::Break { label, value } => self.break_expr(label.as_ref(), *value, span),
            Written::Continue { label } => self.continue_expr(label.as_ref(), span),
            Written::Return(value) => self.return_expr(*value, span),
            Written::Macro(call) => self.macro_call(call, expect, span),
        }
    }
}
