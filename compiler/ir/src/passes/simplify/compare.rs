//! Comparisons and negations, made as close to the original values as they can be.

use udonc_program::Type;

use super::Simplifier;
use crate::BinaryOp::{Add, Sub, Xor};
use crate::Comparison::{self, Eq, Ne};
use crate::integer::{Range, is_integral};
use crate::{Op, ValueId};

impl Simplifier<'_> {
    pub(super) fn compare_rules(
        &mut self,
        test: Comparison,
        a: ValueId,
        b: ValueId,
    ) -> Option<ValueId> {
        let Some(number) = self.function.integer(b) else {
            let (a, b) = self.before_conversion(a).zip(self.before_conversion(b))?;
            let is_alike = self.ty(a) == self.ty(b) && is_integral(self.function.ty(a));
            return is_alike.then(|| self.compare(test, a, b));
        };
        if self.ty(a) == Type::Boolean {
            let is_identity = (test == Eq) == (number == 1);
            return Some(if is_identity { a } else { self.emit(Op::Not, &[a], Type::Boolean) });
        }
        if let Some(source) = self.before_conversion(a) {
            return self.compare_with_number(test, source, number);
        }
        let (op, x, y) = self.as_binary(a).filter(|_| self.is_used_once(a))?;
        let is_equality = matches!(test, Eq | Ne);
        let is_exact = self.facts().binary_range(self.function, op, x, y).is_some();
        match (op, self.function.integer(y)) {
            (Add, Some(offset)) if is_equality || is_exact => {
                self.compare_with_number(test, x, number - offset)
            }
            (Sub, None) if number == 0 && (is_equality || is_exact) => {
                Some(self.compare(test, x, y))
            }
            (Xor, _) if number == 0 && is_equality => Some(self.compare(test, x, y)),
            _ => None,
        }
    }

    pub(super) fn not_rules(&mut self, a: ValueId) -> Option<ValueId> {
        match self.facts().definition(a)? {
            (Op::Not, &[original]) => Some(original),
            (Op::Compare(test), &[x, y])
                if self.is_used_once(a) && (matches!(test, Eq | Ne) || self.range(x).is_some()) =>
            {
                Some(self.compare(test.negated(), x, y))
            }
            _ => None,
        }
    }

    fn compare_with_number(
        &mut self,
        test: Comparison,
        a: ValueId,
        number: i128,
    ) -> Option<ValueId> {
        let ty = self.ty(a);
        if !Range::of_type(&ty)?.contains(number) || ty == Type::Boolean && !matches!(test, Eq | Ne)
        {
            return None;
        }
        let b = self.integer(&ty, number);
        Some(self.compare(test, a, b))
    }

    /// The same number in the type that it came from.
    fn before_conversion(&self, value: ValueId) -> Option<ValueId> {
        let source = self.as_unary(Op::Convert, value)?;
        (is_integral(self.function.ty(value)) && self.range(source).is_some()).then_some(source)
    }

    fn compare(&mut self, test: Comparison, a: ValueId, b: ValueId) -> ValueId {
        self.emit(Op::Compare(test), &[a, b], Type::Boolean)
    }
}
