//! Takes a field of a packed integer from the part that it was packed from.

use super::Simplifier;
use crate::BinaryOp::{self, And, Or, Shl, Shr, Xor};
use crate::ValueId;
use crate::integer::bits;

/// How many definitions deep the bits of a value are traced.
const DEPTH: u32 = 3;

impl Simplifier<'_> {
    pub(super) fn bit_field_rules(
        &mut self,
        op: BinaryOp,
        a: ValueId,
        number: i128,
    ) -> Option<ValueId> {
        match (op, self.as_binary(a)?) {
            (And, _) if self.possible_bits(a, DEPTH) & !number == 0 => Some(a),
            (And, (Shr, packed, count)) if self.is_used_once(a) => {
                let wanted = number.checked_mul(1 << self.count(packed, count)?)?;
                let part = self.part_with(packed, wanted)?;
                let shifted = self.binary(Shr, part, count);
                Some(self.with_constant(And, shifted, number))
            }
            (And, _) => self.part_with(a, number).map(|part| self.with_constant(And, part, number)),
            (Shr, _) if !(0..bits(self.function.ty(a)).into()).contains(&number) => None,
            (Shr, (Shl, x, count)) => {
                self.facts().binary_range(self.function, Shl, x, count)?;
                let left = self.count(x, count)?;
                let shift = if left > number { Shl } else { Shr };
                Some(self.with_constant(shift, x, (left - number).abs()))
            }
            (Shr, _) => {
                self.part_with(a, -1 << number).map(|part| self.with_constant(Shr, part, number))
            }
            _ => None,
        }
    }

    /// The one operand of an `Or` or a `Xor` that may have any of the `wanted` bits.
    fn part_with(&self, packed: ValueId, wanted: i128) -> Option<ValueId> {
        let (Or | Xor, x, y) = self.as_binary(packed)? else { return None };
        let lacks_them = |part| self.possible_bits(part, DEPTH) & wanted == 0;
        if lacks_them(y) { Some(x) } else { lacks_them(x).then_some(y) }
    }

    /// The bits that may be set, with the sign extended.
    fn possible_bits(&self, value: ValueId, depth: u32) -> i128 {
        let by_range =
            self.range(value).filter(|range| range.low >= 0).map_or(-1, |range| range.mask());
        let of = |operand| self.possible_bits(operand, depth - 1);
        let by_definition = match self.as_binary(value).filter(|_| depth > 0) {
            Some((And, x, y)) => of(x) & of(y),
            Some((Or | Xor, x, y)) => of(x) | of(y),
            Some((Shl, x, count)) => self.count(x, count).map_or(-1, |count| -1 << count),
            _ => self.function.integer(value).unwrap_or(-1),
        };
        by_range & by_definition
    }

    /// A constant count for a shift of `value`, as the shift masks it.
    fn count(&self, value: ValueId, count: ValueId) -> Option<i128> {
        Some(self.function.integer(count)? & (i128::from(bits(self.function.ty(value))) - 1))
    }
}
