//! Integers of every width, `Char`s and `Boolean`s, as mathematical numbers.

use udonc_program::{Type, Value};

use crate::BinaryOp;

pub(crate) fn integer(value: &Value) -> Option<i128> {
    Some(match *value {
        Value::Boolean(x) => x.into(),
        Value::SByte(x) => x.into(),
        Value::Byte(x) => x.into(),
        Value::Int16(x) => x.into(),
        Value::UInt16(x) | Value::Char(x) => x.into(),
        Value::Int32(x) => x.into(),
        Value::UInt32(x) => x.into(),
        Value::Int64(x) => x.into(),
        Value::UInt64(x) => x.into(),
        _ => return None,
    })
}

/// The numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub(crate) low: i128,
    pub(crate) high: i128,
}

impl Range {
    pub(crate) fn of_type(ty: &Type) -> Option<Range> {
        let (low, high) = match ty {
            Type::Boolean => (0, 1),
            Type::SByte => (i8::MIN.into(), i8::MAX.into()),
            Type::Byte => (0, u8::MAX.into()),
            Type::Int16 => (i16::MIN.into(), i16::MAX.into()),
            Type::UInt16 | Type::Char => (0, u16::MAX.into()),
            Type::Int32 => (i32::MIN.into(), i32::MAX.into()),
            Type::UInt32 => (0, u32::MAX.into()),
            Type::Int64 => (i64::MIN.into(), i64::MAX.into()),
            Type::UInt64 => (0, u64::MAX.into()),
            _ => return None,
        };
        Some(Range { low, high })
    }

    pub(crate) fn includes(self, other: Range) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub(crate) fn new(low: i128, high: i128) -> Range {
        Range { low, high }
    }

    pub(crate) fn only(number: i128) -> Range {
        Range::new(number, number)
    }

    pub(crate) fn single(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub(crate) fn contains(self, number: i128) -> bool {
        self.includes(Range::only(number))
    }

    pub(crate) fn union(self, other: Range) -> Range {
        Range::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Ranges with nothing in common arise only in code that never runs, where either will do.
    pub(crate) fn intersection(self, other: Range) -> Range {
        let both = Range::new(self.low.max(other.low), self.high.min(other.high));
        if both.low <= both.high { both } else { self }
    }

    /// Without `number`, if that is at one end.
    pub(crate) fn without(self, number: i128) -> Range {
        let low = self.low + i128::from(self.low == number);
        self.intersection(Range::new(low, self.high - i128::from(self.high == number)))
    }

    /// The least mask of low bits that covers the range, which must not be negative.
    pub(crate) fn mask(self) -> i128 {
        (self.high as u128 + 1).next_power_of_two() as i128 - 1
    }

    /// The results of `op` on an integer of `bits` bits, were it not to wrap.
    pub(crate) fn apply(self, op: BinaryOp, other: Range, bits: u32) -> Option<Range> {
        let natural = (self.low >= 0, other.low >= 0);
        let shifts = Range::new(0, i128::from(bits) - 1);
        let count = if shifts.includes(other) { other } else { shifts };
        match op {
            BinaryOp::Add => self.corners(other, i128::checked_add),
            BinaryOp::Sub => self.corners(other, i128::checked_sub),
            BinaryOp::Mul => self.corners(other, i128::checked_mul),
            BinaryOp::Div if other.low > 0 || other.high < 0 => {
                self.corners(other, i128::checked_div)
            }
            BinaryOp::Div => (natural == (true, true)).then(|| Range::new(0, self.high)),
            BinaryOp::Rem => {
                let most = other.low.abs().max(other.high.abs()).max(1) - 1;
                Some(Range::new(self.low.clamp(-most, 0), self.high.clamp(0, most)))
            }
            BinaryOp::And => match natural {
                (true, true) => Some(Range::new(0, self.high.min(other.high))),
                (true, false) => Some(Range::new(0, self.high)),
                (false, true) => Some(Range::new(0, other.high)),
                (false, false) => None,
            },
            BinaryOp::Or | BinaryOp::Xor => {
                (natural == (true, true)).then(|| Range::new(0, self.union(other).mask()))
            }
            BinaryOp::Shl => self.corners(count, |a, count| a.checked_mul(1 << count)),
            BinaryOp::Shr => self.corners(count, |a, count| Some(a >> count)),
        }
    }

    /// For an operation that is monotonic in each operand.
    fn corners(self, other: Range, op: impl Fn(i128, i128) -> Option<i128>) -> Option<Range> {
        let side = |a| Some(Range::only(op(a, other.low)?).union(Range::only(op(a, other.high)?)));
        Some(side(self.low)?.union(side(self.high)?))
    }
}

/// The width of a primitive type.
pub(crate) fn bits(ty: &Type) -> u32 {
    ty.primitive_size().map_or(0, |bytes| bytes as u32 * 8)
}

/// Whether `ty` is an integer type or `Char`.
pub(crate) fn is_integral(ty: &Type) -> bool {
    *ty != Type::Boolean && Range::of_type(ty).is_some()
}

/// `number`, wrapped to fit a type that has a [`Range`].
pub(crate) fn wrapped(ty: &Type, number: i128) -> Value {
    Value::from_bits(ty, number as u64).expect("a type with a range is primitive")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_holds_every_result() {
        use BinaryOp::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Xor};
        let exact = |op, a: i128, b: i128| match op {
            Add => Some(a + b),
            Sub => Some(a - b),
            Mul => Some(a * b),
            Div => a.checked_div(b),
            Rem => a.checked_rem(b),
            And => Some(a & b),
            Or => Some(a | b),
            Xor => Some(a ^ b),
            Shl => Some(a << (b & 3)),
            Shr => Some(a >> (b & 3)),
        };
        let ranges: Vec<_> =
            (-4..=5).flat_map(|low| (low..=5).map(move |high| (low, high))).collect();
        for op in [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr] {
            for (&a, &b) in ranges.iter().flat_map(|a| ranges.iter().map(move |b| (a, b))) {
                let claimed = Range::new(a.0, a.1).apply(op, Range::new(b.0, b.1), 4);
                let pairs = (a.0..=a.1).flat_map(|x| (b.0..=b.1).map(move |y| (x, y)));
                for result in pairs.filter_map(|(x, y)| exact(op, x, y)) {
                    assert!(
                        claimed.is_none_or(|range| range.contains(result)),
                        "{op:?} {a:?} {b:?}"
                    );
                }
            }
        }
    }
}
