//! Rust's operators on scalars, in terms of Udon's.
//!
//! Udon computes on 32 and 64 bits only, has no bitwise not, and has a remainder for few types.

use udonc_ir::{self as ir, Comparison, HaltReason, Op, ValueId};
use udonc_program::{Type, Value};
use udonc_sema::typed::{BinaryOp, UnaryOp};
use udonc_sema::{Ty, TyKind};

use super::Lowerer;
use super::cast::Integer;
use crate::builder::Flow;

impl Lowerer<'_, '_> {
    /// An integer constant, wrapped to its type.
    pub(super) fn int(&mut self, value: i128, ty: &Type) -> ValueId {
        self.ir.literal(Value::from_bits(ty, value as u64).expect("the type is an integer"))
    }

    pub(super) fn float(&mut self, value: f64, ty: &Type) -> ValueId {
        if *ty == Type::Single { self.ir.literal(value as f32) } else { self.ir.literal(value) }
    }

    /// `value op constant`, in the type of `value`.
    pub(super) fn with_constant(
        &mut self,
        op: ir::BinaryOp,
        value: ValueId,
        constant: i128,
    ) -> ValueId {
        let is_shift = matches!(op, ir::BinaryOp::Shl | ir::BinaryOp::Shr);
        let constant = self.int(constant, &if is_shift { Type::Int32 } else { self.ir.ty(value) });
        self.ir.binary(op, value, constant)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: ValueId) -> ValueId {
        let ty = self.ir.ty(operand);
        let Some(integer) = Integer::of(&ty) else {
            return self.ir.unary(if op == UnaryOp::Neg { Op::Neg } else { Op::Not }, operand);
        };
        let wide = self.widen(operand);
        match op {
            UnaryOp::Neg => {
                let negated = self.ir.unary(Op::Neg, wide);
                self.narrow(negated, &ty)
            }
            UnaryOp::Not => {
                let ones = if integer.is_signed { -1 } else { integer.max() };
                let inverted = self.with_constant(ir::BinaryOp::Xor, wide, ones);
                self.convert(inverted, &ty)
            }
        }
    }

    /// `ty` is that of `left`.
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ValueId,
        right: ValueId,
        ty: &Ty,
    ) -> Flow<ValueId> {
        if let TyKind::Host(_) = ty.kind() {
            return self.host_enum_binary(op, left, right, ty);
        }
        Ok(match (operation(op), Integer::of(&self.ir.ty(left))) {
            (Operation::Compare(comparison), _) => self.comparison(comparison, left, right),
            (Operation::Binary(op), Some(integer)) => {
                return self.integer_binary(op, integer, left, right);
            }
            (Operation::Binary(op), None) => self.ir.binary(op, left, right),
        })
    }

    fn comparison(&mut self, comparison: Comparison, left: ValueId, right: ValueId) -> ValueId {
        let is_order = !matches!(comparison, Comparison::Eq | Comparison::Ne);
        let [left, right] = [left, right].map(|value| match self.ir.ty(value) {
            Type::Boolean if is_order => self.convert(value, &Type::Int32),
            _ => value,
        });
        self.ir.compare(comparison, left, right)
    }

    fn integer_binary(
        &mut self,
        op: ir::BinaryOp,
        integer: Integer,
        left: ValueId,
        right: ValueId,
    ) -> Flow<ValueId> {
        use ir::BinaryOp::*;
        let ty = self.ir.ty(left);
        let left = self.widen(left);
        let right = if matches!(op, Shl | Shr) {
            self.shift_count(right, integer)
        } else {
            self.widen(right)
        };
        if matches!(op, Div | Rem) && integer.is_signed && integer.bits < 32 {
            // Widening hides the one quotient that does not fit.
            let quotient = self.ir.binary(Div, left, right);
            let max = self.int(integer.max(), &Type::Int32);
            let fits = self.ir.compare(Comparison::Le, quotient, max);
            self.halt_unless(fits, HaltReason::DivisionOverflow)?;
        }
        let result = if op == Rem && self.ir.ty(left) != Type::Int32 {
            let quotient = self.ir.binary(Div, left, right);
            let multiple = self.ir.binary(Mul, quotient, right);
            self.ir.binary(Sub, left, multiple)
        } else {
            self.ir.binary(op, left, right)
        };
        let may_overflow = matches!(op, Add | Sub | Mul | Shl);
        Ok(if may_overflow { self.narrow(result, &ty) } else { self.convert(result, &ty) })
    }

    /// The count as an `Int32`, masked where Udon's own mask would not do.
    fn shift_count(&mut self, count: ValueId, shifted: Integer) -> ValueId {
        let mut count = self.widen(count);
        if shifted.bits < 32 || self.ir.ty(count) != Type::Int32 {
            count = self.with_constant(ir::BinaryOp::And, count, i128::from(shifted.bits - 1));
        }
        self.convert(count, &Type::Int32)
    }
}

pub(super) enum Operation {
    Binary(ir::BinaryOp),
    Compare(Comparison),
}

pub(super) fn operation(op: BinaryOp) -> Operation {
    match op {
        BinaryOp::Add => Operation::Binary(ir::BinaryOp::Add),
        BinaryOp::Sub => Operation::Binary(ir::BinaryOp::Sub),
        BinaryOp::Mul => Operation::Binary(ir::BinaryOp::Mul),
        BinaryOp::Div => Operation::Binary(ir::BinaryOp::Div),
        BinaryOp::Rem => Operation::Binary(ir::BinaryOp::Rem),
        BinaryOp::BitAnd => Operation::Binary(ir::BinaryOp::And),
        BinaryOp::BitOr => Operation::Binary(ir::BinaryOp::Or),
        BinaryOp::BitXor => Operation::Binary(ir::BinaryOp::Xor),
        BinaryOp::Shl => Operation::Binary(ir::BinaryOp::Shl),
        BinaryOp::Shr => Operation::Binary(ir::BinaryOp::Shr),
        BinaryOp::Eq => Operation::Compare(Comparison::Eq),
        BinaryOp::Ne => Operation::Compare(Comparison::Ne),
        BinaryOp::Lt => Operation::Compare(Comparison::Lt),
        BinaryOp::Le => Operation::Compare(Comparison::Le),
        BinaryOp::Gt => Operation::Compare(Comparison::Gt),
        BinaryOp::Ge => Operation::Compare(Comparison::Ge),
    }
}
