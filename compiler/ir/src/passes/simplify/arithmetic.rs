//! Identities of arithmetic, bitwise operations and conversions. Integers wrap, so they regroup
//! freely; floats never do.

use udonc_program::Type;

use super::Simplifier;
use crate::BinaryOp::{self, Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Xor};
use crate::analysis::Order;
use crate::integer::{Range, bits, is_integral};
use crate::op::conversion_exists;
use crate::{Op, ValueId};

/// The integers that a float holds without a gap.
const EXACT_IN_SINGLE: Range = Range { low: -1 << 24, high: 1 << 24 };
const EXACT_IN_DOUBLE: Range = Range { low: -1 << 53, high: 1 << 53 };

impl Simplifier<'_> {
    pub(super) fn binary_rules(&mut self, op: BinaryOp, a: ValueId, b: ValueId) -> Option<ValueId> {
        let ty = self.ty(a);
        Range::of_type(&ty)?;
        match self.function.integer(b) {
            Some(truth) if ty == Type::Boolean => match (op, truth == 1) {
                (And, true) | (Or | Xor, false) => Some(a),
                (Xor, true) => Some(self.emit(Op::Not, &[a], ty)),
                _ => Some(b),
            },
            Some(number) => (self.identity(op, a, number))
                .or_else(|| self.regroup(op, a, number))
                .or_else(|| self.drop_inner_mask(op, a, number))
                .or_else(|| self.bit_field_rules(op, a, number)),
            None => self.variable_rules(op, a, b),
        }
    }

    fn identity(&mut self, op: BinaryOp, a: ValueId, number: i128) -> Option<ValueId> {
        let (ty, range) = (self.ty(a), self.range(a)?);
        let (width, is_natural) = (i128::from(bits(&ty)), range.low >= 0);
        let all_ones = (1 << width) - 1;
        match (op, number) {
            (Add | Sub | Or | Xor, 0) | (Mul | Div, 1) => Some(a),
            (Shl | Shr, _) if number & (width - 1) == 0 => Some(a),
            (And, _) if number & all_ones == all_ones => Some(a),
            (And, _) if is_natural && number & range.mask() == range.mask() => Some(a),
            (And, _) if is_natural && number & range.mask() == 0 => Some(self.integer(&ty, 0)),
            (Rem, _) if range.low.abs().max(range.high.abs()) < number => Some(a),
            (Sub, _) if Range::of_type(&ty)?.low < 0 => Some(self.with_constant(Add, a, -number)),
            (Rem, 1..) if is_natural && number.count_ones() == 1 => {
                Some(self.with_constant(And, a, number - 1))
            }
            (Div, 1..) if is_natural && number.count_ones() == 1 => {
                Some(self.with_constant(Shr, a, number.trailing_zeros().into()))
            }
            _ => None,
        }
    }

    /// `(x op inner) op outer`, as one operation.
    fn regroup(&mut self, op: BinaryOp, a: ValueId, outer: i128) -> Option<ValueId> {
        let (first, x, y) = self.as_binary(a)?;
        let width = i128::from(bits(self.function.ty(a)));
        if let (Sub, Add, Some(minuend)) = (first, op, self.function.integer(x)) {
            let minuend = self.integer(&self.ty(a), minuend + outer);
            return Some(self.binary(Sub, minuend, y));
        }
        let inner = self.function.integer(y)?;
        let are_counts = (0..width).contains(&inner) && (0..width).contains(&outer);
        let (op, number) = match (first, op) {
            (Add, Add) if inner.wrapping_add(outer) % (1 << width) == 0 => return Some(x),
            // Otherwise `x` would only have to live longer.
            _ if !self.is_used_once(a) => return None,
            (Add, Add) => (Add, inner + outer),
            (Mul, Mul) => (Mul, inner.wrapping_mul(outer)),
            (And, And) => (And, inner & outer),
            (Or, Or) => (Or, inner | outer),
            (Xor, Xor) => (Xor, inner ^ outer),
            (Shl, Mul) if (0..width).contains(&inner) => (Mul, outer << inner),
            (Mul, Shl) if (0..width).contains(&outer) => (Mul, inner << outer),
            (Shl, Shl) | (Shr, Shr) if are_counts && inner + outer < width => (op, inner + outer),
            (Div, Div)
                if inner > 0 && outer > 0 && inner.checked_mul(outer)? <= i32::MAX.into() =>
            {
                (Div, inner * outer)
            }
            (Rem, Rem) if inner > 0 && outer > 0 && inner % outer == 0 => (Rem, outer),
            _ => return None,
        };
        Some(self.with_constant(op, x, number))
    }

    /// The low bits of a sum or a product depend only on the low bits of its operands.
    fn drop_inner_mask(&mut self, op: BinaryOp, a: ValueId, mask: i128) -> Option<ValueId> {
        let (inner, x, y) =
            self.as_binary(a).filter(|_| op == And && mask > 0 && self.is_used_once(a))?;
        let needed = Range::only(mask).mask();
        let covers = |kept| self.function.integer(kept).is_some_and(|kept| kept & needed == needed);
        let unmasked = |value| match self.as_binary(value) {
            Some((And, operand, kept)) if self.is_used_once(value) && covers(kept) => operand,
            _ => value,
        };
        let operands = match inner {
            Add | Sub | Mul | And | Or | Xor => (unmasked(x), unmasked(y)),
            Shl => (unmasked(x), y),
            _ => return None,
        };
        (operands != (x, y)).then(|| {
            let wide = self.binary(inner, operands.0, operands.1);
            self.with_constant(And, wide, mask)
        })
    }

    fn variable_rules(&mut self, op: BinaryOp, a: ValueId, b: ValueId) -> Option<ValueId> {
        match (op, self.as_binary(a), self.as_binary(b)) {
            (And | Or, ..) if a == b => Some(a),
            (Sub | Xor, ..) if a == b => Some(self.integer(&self.ty(a), 0)),
            (Sub, Some((Add, x, y)), _) if x == b || y == b => Some(if x == b { y } else { x }),
            (Sub, _, Some((Sub, x, y))) if x == a => Some(y),
            (Add, Some((Sub, x, y)), _) if y == b => Some(x),
            (Add, _, Some((Sub, x, y))) if y == a => Some(x),
            (Sub, Some((Add, x, y)), Some((Add, z, w))) if x == z => Some(self.binary(Sub, y, w)),
            (Rem, ..)
                if self.facts().is_natural(self.function, a)
                    && self.facts().order(self.function, a, b) == Order::LESS =>
            {
                Some(a)
            }
            (Shl | Shr, _, Some((And, count, mask))) => {
                let used = i128::from(bits(self.function.ty(a))) - 1;
                (self.function.integer(mask)? & used == used).then(|| self.binary(op, a, count))
            }
            (Add | Sub, ..) => match (self.as_unary(Op::Neg, a), self.as_unary(Op::Neg, b)) {
                (_, Some(b)) => Some(self.binary(if op == Add { Sub } else { Add }, a, b)),
                (Some(a), _) if op == Add => Some(self.binary(Sub, b, a)),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn negation_rules(&mut self, a: ValueId) -> Option<ValueId> {
        match self.as_binary(a) {
            Some((Sub, x, y)) if is_integral(self.function.ty(a)) && self.is_used_once(a) => {
                Some(self.binary(Sub, y, x))
            }
            _ => self.as_unary(Op::Neg, a),
        }
    }

    /// A conversion that loses nothing need not come before another.
    pub(super) fn conversion_rules(&mut self, a: ValueId, to: Type) -> Option<ValueId> {
        let middle = self.ty(a);
        if middle == to {
            return Some(a);
        }
        let source = self.as_unary(Op::Convert, a)?;
        let from = self.function.ty(source);
        let is_exact = match (&middle, self.range(source)) {
            (Type::Double, None) => *from == Type::Single,
            (Type::Double, Some(range)) => EXACT_IN_DOUBLE.includes(range),
            (Type::Single, Some(range)) => EXACT_IN_SINGLE.includes(range),
            (_, range) => is_integral(&middle) && range.is_some(),
        };
        (is_exact && conversion_exists(from, &to)).then(|| self.emit(Op::Convert, &[source], to))
    }

    pub(super) fn retype_rules(&mut self, a: ValueId, to: Type) -> Option<ValueId> {
        let source = self.as_unary(Op::Retype, a).unwrap_or(a);
        [a, source].into_iter().find(|&value| *self.function.ty(value) == to)
    }
}
