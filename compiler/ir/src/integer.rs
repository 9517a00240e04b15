//! Integers of every width, `Char`s and `Boolean`s, as mathematical numbers.

use udonc_program::{Type, Value};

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
}
