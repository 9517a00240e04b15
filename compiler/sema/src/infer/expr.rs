//! The dispatch over expressions, with literals, casts and closures.

use udonc_syntax::ast::{self, ExprKind as Written, FloatSuffix, IntSuffix};
use udonc_syntax::{Diagnostic, Span};

use super::finish::Slot;
use super::{Expect, Infer};
use crate::db::with_stack;
use crate::fold::MAX_TYPE_SIZE;
use crate::solve::VarKind;
use crate::ty::{FloatTy, IntTy, Ty, TyKind};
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
        self.diverges |= diverged || *ty.kind() == TyKind::Never;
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
            Written::Closure { params, result, body } => {
                self.closure(params, *result, *body, expect, span)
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

    pub(super) fn literal(
        &mut self,
        written: &ast::Literal,
        negative: bool,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        if let ast::Literal::ByteStr(bytes) = written {
            let byte = Ty::int(IntTy::U8);
            let items = bytes
                .iter()
                .map(|&value| self.tree.int(value.into(), byte.clone(), span))
                .collect();
            return self.tree.expr(
                ExprKind::Array(items),
                Ty::array(byte, Some(bytes.len() as u32)),
                span,
            );
        }
        let (literal, ty) = self.scalar_literal(written, negative, expect, span);
        let expr = self.tree.expr(ExprKind::Literal(literal), ty, span);
        self.round_later(written, negative, Slot::Expr(expr));
        expr
    }

    /// A float's value is provisional until [`Infer::round_later`] has had its way.
    pub(super) fn scalar_literal(
        &mut self,
        written: &ast::Literal,
        negative: bool,
        expect: &Expect,
        span: Span,
    ) -> (Literal, Ty) {
        let expected = expect.ty().map(|ty| self.solver.table.shallow(ty));
        let table = &mut self.solver.table;
        match written {
            ast::Literal::Bool(value) => (Literal::Bool(*value), Ty::bool()),
            ast::Literal::Char(value) => (Literal::Char(*value as u16), Ty::new(TyKind::Char)),
            ast::Literal::Str(text) => (Literal::String(text.clone()), Ty::string()),
            ast::Literal::ByteStr(_) => unreachable!("a byte string is an array"),
            ast::Literal::Int { value, suffix } => {
                let ty = suffix
                    .map(|suffix| Ty::int(int_type(suffix)))
                    .or(expected.filter(|ty| matches!(ty.kind(), TyKind::Int(_))));
                let ty = ty.unwrap_or_else(|| table.fresh_of(VarKind::Int));
                let size = i128::try_from(*value).unwrap_or(i128::MAX);
                let value = if negative { -size } else { size };
                self.deferred.integers.push((value, ty.clone(), span));
                (Literal::Int(value), ty)
            }
            ast::Literal::Float { text, suffix } => {
                let ty = match suffix {
                    Some(FloatSuffix::F32) => Some(Ty::new(TyKind::Float(FloatTy::F32))),
                    Some(FloatSuffix::F64) => Some(Ty::new(TyKind::Float(FloatTy::F64))),
                    None => expected.filter(|ty| matches!(ty.kind(), TyKind::Float(_))),
                };
                let size: f64 = text.parse().unwrap_or_default();
                (
                    Literal::Float(if negative { -size } else { size }),
                    ty.unwrap_or_else(|| table.fresh_of(VarKind::Float)),
                )
            }
        }
    }

    fn cast(&mut self, operand: ast::ExprId, ty: ast::TypeId, span: Span) -> ExprId {
        let target = self.written_type(ty);
        let target = self.known(&target);
        let expect = match target.kind() {
            TyKind::Char if self.is_literal(operand) => Expect::Hint(Ty::int(IntTy::U8)),
            TyKind::Int(_) | TyKind::Float(_) if self.is_literal(operand) => {
                Expect::Hint(target.clone())
            }
            TyKind::Bool | TyKind::Char | TyKind::Int(_) | TyKind::Float(_) | TyKind::Infer(_) => {
                Expect::Nothing
            }
            _ => {
                let value = self.expr(operand, &Expect::Hint(target.clone()));
                if let Some(converted) = self.try_coerce(value, &target) {
                    return self.tree.value(converted, target);
                }
                return self.cast_value(value, target, span);
            }
        };
        let value = self.expr(operand, &expect);
        self.cast_value(value, target, span)
    }

    fn cast_value(&mut self, value: ExprId, target: Ty, span: Span) -> ExprId {
        let value = self.read(value);
        let cast = self.tree.expr(ExprKind::Cast(value), target, span);
        self.deferred.casts.push((cast, value));
        cast
    }

    /// Whether the expression's type is that of literals alone, which then take a cast's type.
    fn is_literal(&self, id: ast::ExprId) -> bool {
        match &self.ast[id].kind {
            Written::Literal(_) => true,
            Written::Paren(inner) | Written::Unary { operand: inner, .. } => {
                self.is_literal(*inner)
            }
            Written::Block(block) => block.tail.is_some_and(|tail| self.is_literal(tail)),
            _ => false,
        }
    }

    fn closure(
        &mut self,
        params: &[ast::ClosureParam],
        result: Option<ast::TypeId>,
        body: ast::ExprId,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let (expected_params, expected_result) = self.expected_signature(expect);
        let mut expected_params = expected_params.unwrap_or_default();
        if expected_params.len() != params.len() {
            expected_params.clear();
        }
        let mut types = Vec::new();
        for (index, param) in params.iter().enumerate() {
            let written = param.ty.map(|ty| self.written_type(ty));
            if let (Some(written), Some(expected)) = (&written, expected_params.get(index)) {
                self.unify(written, expected);
            }
            types.push(
                written.or(expected_params.get(index).cloned()).unwrap_or_else(|| self.fresh()),
            );
        }
        let result = result
            .map(|ty| self.written_type(ty))
            .or(expected_result)
            .unwrap_or_else(|| self.fresh());

        let id = self.tree.expr(ExprKind::Error, Ty::unit(), span);
        self.solver.closures.insert(id, (Ty::tuple(types.iter().cloned()), result.clone()));
        let outer = (
            std::mem::take(&mut self.targets),
            std::mem::replace(&mut self.result, result.clone()),
            std::mem::replace(&mut self.may_wait, false),
        );
        let pats: Vec<_> = params.iter().map(|param| param.pat).collect();
        let (params, body) =
            self.scoped(|infer| (infer.patterns(&pats, &types), infer.check(body, &result)));
        (self.targets, self.result, self.may_wait) = outer;
        self.diverges = false;

        let is_move = self.source(span).starts_with("move");
        let ty = Ty::new(TyKind::Closure(self.id, id, self.db.identity(self.scope.owner)));
        self.tree.exprs[id] =
            Expr { kind: ExprKind::Closure(Closure { is_move, params, result, body }), ty, span };
        id
    }

    /// The parameters and the result that the bounds on the expected type ask for.
    fn expected_signature(&mut self, expect: &Expect) -> (Option<Vec<Ty>>, Option<Ty>) {
        let Some(expected) = self.expected(expect) else { return (None, None) };
        if expected.is_error() {
            self.deferred.has_met_error = true;
        }
        let (mut params, mut result) = (None, None);
        for bound in self.db.elaborate(self.solver.required_of(&expected)) {
            if self.db.library_trait_name(bound.trait_ref.id) == "Fn" {
                if let TyKind::Tuple(items) = self.known(&bound.trait_ref.args[1]).kind() {
                    params = Some(items.to_vec());
                }
                result = result.or(bound.binding.map(|(_, ty)| ty));
            }
        }
        (params, result)
    }
}

fn int_type(suffix: IntSuffix) -> IntTy {
    match suffix {
        IntSuffix::I8 => IntTy::I8,
        IntSuffix::I16 => IntTy::I16,
        IntSuffix::I32 => IntTy::I32,
        IntSuffix::I64 => IntTy::I64,
        IntSuffix::Isize => IntTy::Isize,
        IntSuffix::U8 => IntTy::U8,
        IntSuffix::U16 => IntTy::U16,
        IntSuffix::U32 => IntTy::U32,
        IntSuffix::U64 => IntTy::U64,
        IntSuffix::Usize => IntTy::Usize,
    }
}
