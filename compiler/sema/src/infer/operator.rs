//! Operators: built in on scalars and host enums, and calls of their traits on anything else.

use udonc_syntax::ast::{self, BinaryOp as Written};
use udonc_syntax::{Diagnostic, Span};

use super::{Expect, Infer};
use crate::db::TraitRef;
use crate::items::HostKind;
use crate::solve::{Cause, Reason, Selection};
use crate::ty::{Ty, TyKind};
use crate::typed::*;

/// The built-in operator, the trait and its function. `&&` and `||` have none.
fn meaning(op: Written) -> Option<(BinaryOp, &'static str, &'static str)> {
    Some(match op {
        Written::Add => (BinaryOp::Add, "Add", "add"),
        Written::Sub => (BinaryOp::Sub, "Sub", "sub"),
        Written::Mul => (BinaryOp::Mul, "Mul", "mul"),
        Written::Div => (BinaryOp::Div, "Div", "div"),
        Written::Rem => (BinaryOp::Rem, "Rem", "rem"),
        Written::BitAnd => (BinaryOp::BitAnd, "BitAnd", "bitand"),
        Written::BitOr => (BinaryOp::BitOr, "BitOr", "bitor"),
        Written::BitXor => (BinaryOp::BitXor, "BitXor", "bitxor"),
        Written::Shl => (BinaryOp::Shl, "Shl", "shl"),
        Written::Shr => (BinaryOp::Shr, "Shr", "shr"),
        Written::Eq => (BinaryOp::Eq, "PartialEq", "eq"),
        Written::Ne => (BinaryOp::Ne, "PartialEq", "ne"),
        Written::Lt => (BinaryOp::Lt, "PartialOrd", "lt"),
        Written::Le => (BinaryOp::Le, "PartialOrd", "le"),
        Written::Gt => (BinaryOp::Gt, "PartialOrd", "gt"),
        Written::Ge => (BinaryOp::Ge, "PartialOrd", "ge"),
        Written::And | Written::Or => return None,
    })
}

impl Infer<'_> {
    pub(super) fn unary(
        &mut self,
        op: ast::UnaryOp,
        operand: ast::ExprId,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let (op, symbol, of_trait, function) = match op {
            ast::UnaryOp::Deref => return self.dereference(operand, span),
            ast::UnaryOp::Neg
                if let ast::ExprKind::Literal(number) = &self.ast[operand].kind
                    && let ast::Literal::Int { .. } | ast::Literal::Float { .. } = number =>
            {
                return self.literal(number, true, expect, span);
            }
            ast::UnaryOp::Neg => (UnaryOp::Neg, "-", "Neg", "neg"),
            ast::UnaryOp::Not => (UnaryOp::Not, "!", "Not", "not"),
        };
        let hint = self.expected(expect).filter(|ty| self.solver.table.is_number(ty));
        let operand = self.operand(operand, &Expect::hint(hint.as_ref()));
        let ty = self.type_of(operand);
        let is_built_in = match op {
            UnaryOp::Neg => self.solver.table.is_number(&ty),
            UnaryOp::Not => self.solver.table.is_integer(&ty) || *ty.kind() == TyKind::Bool,
        };
        if is_built_in {
            if op == UnaryOp::Neg {
                self.deferred.negated.push((ty.clone(), span));
            }
            return self.tree.expr(ExprKind::Unary(op, operand), ty, span);
        }
        let cause = Cause::new(span, Reason::Operator(symbol.into(), vec![ty.clone()]));
        let types = [ty];
        self.require(of_trait, &types, &cause);
        let result = self.project(of_trait, "Output", &types, &cause);
        let callee = self.db.lang_method(of_trait, function);
        let call = ExprKind::Call { callee, generics: types.into(), args: vec![operand] };
        self.tree.expr(call, result, span)
    }

    /// `*x` is `x` unless that is a `&mut`, since no other reference leaves a trace.
    fn dereference(&mut self, operand: ast::ExprId, span: Span) -> ExprId {
        let operand = self.infer(operand);
        match self.type_of(operand).kind() {
            TyKind::Mut(target) => self.tree.expr(ExprKind::Deref(operand), target.clone(), span),
            _ => operand,
        }
    }

    pub(super) fn binary(
        &mut self,
        op: Written,
        op_span: Span,
        left: ast::ExprId,
        right: ast::ExprId,
        span: Span,
    ) -> ExprId {
        if let Written::And | Written::Or = op {
            let left = self.check(left, &Ty::bool());
            let (right, _) = self.branch(|infer| infer.check(right, &Ty::bool()));
            let kind = if op == Written::And { ExprKind::And } else { ExprKind::Or };
            return self.tree.expr(kind(left, right), Ty::bool(), span);
        }
        let left = self.operand(left, &Expect::Nothing);
        let right = self.right_operand(op, "", left, right);
        self.apply(op, op_span, left, right, span)
    }

    /// `suffix` turns the operator's trait into the one that is used.
    pub(super) fn right_operand(
        &mut self,
        op: Written,
        suffix: &str,
        left: ExprId,
        right: ast::ExprId,
    ) -> ExprId {
        let ty = self.type_of(left);
        let hint = match meaning(op) {
            Some((BinaryOp::Shl | BinaryOp::Shr, ..)) | None => None,
            _ if self.is_scalar(&ty) || self.db.element_type(&ty).is_some() => Some(ty),
            Some((_, of_trait, _)) => self.only_right_type(&format!("{of_trait}{suffix}"), &ty),
        };
        let right = self.operand(right, &Expect::hint(hint.as_ref()));
        if let Some(hint) = hint
            .filter(|_| self.solver.table.is_unknown(&self.tree.ty(right)) && op.is_comparison())
        {
            self.unify(&hint, &self.tree.ty(right));
        }
        right
    }

    /// The type that the trait takes on the right of `left`, if there is only one.
    fn only_right_type(&mut self, of_trait: &str, left: &Ty) -> Option<Ty> {
        let (id, left) = (self.db.lang_trait(of_trait), self.solver.table.resolve(left));
        let known = self.solver.table.len();
        self.solver.probe(|solver| {
            let goal = solver.fresh_trait_ref(id, &left);
            solver.require(&goal.clone().into(), &Cause::unplaced());
            solver
                .may_all_hold()
                .then(|| solver.table.resolve(&goal.args[1]))
                .filter(|ty| solver.table.vars_in(ty).iter().all(|&var| var < known))
        })
    }

    fn is_scalar(&self, ty: &Ty) -> bool {
        self.solver.table.is_number(ty)
            || matches!(ty.kind(), TyKind::Bool | TyKind::Char)
            || self.db.host_kind(ty) == Some(HostKind::Enum)
    }

    /// Whether both operands are scalars. If so, a mismatch between them has been reported.
    fn is_built_in(
        &mut self,
        op: Written,
        symbol: &str,
        op_span: Span,
        left: ExprId,
        right: ExprId,
    ) -> bool {
        let (own, other) = (self.type_of(left), self.type_of(right));
        let has_never = |a: &Ty, b: &Ty| a.is_never() && (self.is_scalar(b) || b.is_never());
        if has_never(&own, &other) || has_never(&other, &own) {
            return true;
        }
        if !self.is_scalar(&own) || !self.is_scalar(&other) {
            return false;
        }
        let table = &mut self.solver.table;
        let applies = match op {
            Written::Shl | Written::Shr => table.is_integer(&own) && table.is_integer(&other),
            _ if !table.unify(&own, &other) => false,
            Written::Eq | Written::Ne => true,
            Written::BitAnd | Written::BitOr | Written::BitXor => {
                !table.is_float(&own) && *own.kind() != TyKind::Char
            }
            _ if op.is_comparison() => !matches!(own.kind(), TyKind::Host(_)),
            _ => table.is_number(&own),
        };
        if !applies {
            let error = self.solver.bad_operands(symbol, &[own, other], op_span);
            self.db.report(self.with_literal_fix(error, left, right));
        }
        true
    }

    fn with_literal_fix(&self, error: Diagnostic, left: ExprId, right: ExprId) -> Diagnostic {
        for (literal, other) in [(right, left), (left, right)] {
            if let Some(float) = self.as_float_literal(literal, &self.tree.ty(other)) {
                return self.write_instead(error, literal, float);
            }
        }
        error
    }

    pub(super) fn apply(
        &mut self,
        op: Written,
        op_span: Span,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> ExprId {
        let (built_in, of_trait, function) = meaning(op).expect("`&&` and `||` are dealt with");
        let diagnostics = self.db.diagnostic_count();
        if self.is_built_in(op, op.symbol(), op_span, left, right) {
            let ty = match self.db.diagnostic_count() == diagnostics {
                _ if op.is_comparison() => Ty::bool(),
                true => self.tree.ty(left),
                false => Ty::error(),
            };
            return self.tree.expr(ExprKind::Binary(built_in, left, right), ty, span);
        }
        let [left, right] = if op.is_comparison() {
            self.make_comparable(of_trait, left, right)
        } else {
            [left, right]
        };
        let types = [self.storable_type(left), self.storable_type(right)];
        let cause = Cause::new(op_span, Reason::Operator(op.symbol().into(), types.to_vec()));
        self.require(of_trait, &types, &cause);
        let result = if op.is_comparison() {
            Ty::bool()
        } else {
            self.project(of_trait, "Output", &types, &cause)
        };
        let call = ExprKind::Call {
            callee: self.db.lang_method(of_trait, function),
            generics: types.into(),
            args: vec![left, right],
        };
        self.tree.expr(call, result, span)
    }

    /// Sequences of different kinds compare as slices, and host classes as a base of both.
    fn make_comparable(&mut self, of_trait: &str, left: ExprId, right: ExprId) -> [ExprId; 2] {
        let (own, other) = (self.type_of(left), self.type_of(right));
        if self.db.element_type(&own).is_some()
            && self.db.element_type(&other).is_some()
            && !self.unify(&own, &other)
        {
            return [left, right].map(|operand| self.as_slice(operand));
        }
        if self.db.host_kind(&own) == Some(HostKind::Class) {
            let others = self.with_bases(&other);
            for base in self.with_bases(&own).into_iter().filter(|base| others.contains(base)) {
                let goal = TraitRef {
                    id: self.db.lang_trait(of_trait),
                    args: [base.clone(), base.clone()].into(),
                };
                if !matches!(self.solver.peek(&goal), Selection::None) {
                    return [left, right].map(|operand| self.coerce(operand, &base));
                }
            }
        }
        [left, right]
    }

    pub(super) fn update(
        &mut self,
        op: Written,
        op_span: Span,
        target: ast::ExprId,
        value: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let Some((built_in, of_trait, function)) = meaning(op) else {
            return self.error_expr(span);
        };
        let place = self.assignable(target);
        let place = self.read(place);
        let value = self.right_operand(op, "Assign", place, value);
        let symbol = format!("{}=", op.symbol());
        if self.is_built_in(op, &symbol, op_span, place, value) {
            return self.tree.expr(
                ExprKind::Update { op: built_in, place, value },
                Ty::unit(),
                span,
            );
        }
        let (of_trait, types) =
            (format!("{of_trait}Assign"), [self.tree.ty(place), self.storable_type(value)]);
        self.require(
            &of_trait,
            &types,
            &Cause::new(op_span, Reason::Operator(symbol.into(), types.to_vec())),
        );
        let callee = self.db.lang_method(&of_trait, &format!("{function}_assign"));
        let args = vec![self.tree.borrow(place), value];
        self.tree.call(callee, &types, args, span)
    }
}
