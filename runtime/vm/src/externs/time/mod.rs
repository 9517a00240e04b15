//! `DateTime` and `TimeSpan`. Local time is UTC, and the clock belongs to the host.

mod date;
mod span;

use std::cmp::Ordering;

use udonc_program::{Type, Value};

pub use self::date::DateTime;
pub use self::span::TimeSpan;
use super::{object, primitive};
use crate::Externs;
use crate::binding::{Class, Input, Role, Typed};

pub(crate) const MILLISECOND: i64 = 10_000;
pub(crate) const SECOND: i64 = 1000 * MILLISECOND;
pub(crate) const MINUTE: i64 = 60 * SECOND;
pub(crate) const HOUR: i64 = 60 * MINUTE;
pub(crate) const DAY: i64 = 24 * HOUR;

/// Each unit's name, its ticks, and how many of it make the next.
const UNITS: [(&str, i64, i64); 5] = [
    ("Day", DAY, i64::MAX),
    ("Hour", HOUR, 24),
    ("Minute", MINUTE, 60),
    ("Second", SECOND, 60),
    ("Millisecond", MILLISECOND, 1000),
];

pub(super) fn add(externs: &mut Externs) {
    date::add(&mut ordered(externs, DateTime::ty()));
    span::add(&mut ordered(externs, TimeSpan::ty()));
}

/// The order of two dates, or of two spans.
pub(super) fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    fn by<T: Input>(a: &Value, b: &Value, ticks: fn(T) -> i64) -> Option<Ordering> {
        let [a, b] = [a, b].map(|value| T::from_value(value, &T::ty()).map(ticks));
        Some(a?.cmp(&b?))
    }
    by(a, b, DateTime::ticks).or_else(|| by(a, b, |span: TimeSpan| span.0))
}

/// Adds the members that compare and print.
fn ordered(externs: &mut Externs, this: Type) -> Class<'_> {
    let mut class = externs.class(this.clone());
    object::inherited(&mut class, &this);
    object::equality(&mut class, &this, this.clone());
    primitive::formats(&mut class);
    let pair = [this.clone(), this.clone()];
    let tests = [
        ("Equals", Ordering::is_eq as fn(Ordering) -> bool),
        ("op_Equality", Ordering::is_eq),
        ("op_Inequality", Ordering::is_ne),
        ("op_LessThan", Ordering::is_lt),
        ("op_LessThanOrEqual", Ordering::is_le),
        ("op_GreaterThan", Ordering::is_gt),
        ("op_GreaterThanOrEqual", Ordering::is_ge),
    ];
    for (name, test) in tests {
        class.dynamic(name, Role::Static, &pair, Type::Boolean, move |v| {
            Ok(test(object::compare(&v[0], &v[1])?.cmp(&0)).into())
        });
    }
    let comparisons = [
        ("Compare", Role::Static, &pair),
        ("CompareTo", Role::Method, &pair),
        ("CompareTo", Role::Method, &[this, Type::Object]),
    ];
    for (name, role, inputs) in comparisons {
        class.dynamic(name, role, inputs, Type::Int32, |v| {
            Ok(object::compare(&v[0], &v[1])?.into())
        });
    }
    class
}

/// The numbers among the arguments of a constructor.
fn integers(values: &[Value]) -> Vec<i64> {
    let integer =
        |value: &Value| if let Value::Int32(it) = value { Some(i64::from(*it)) } else { None };
    values.iter().filter_map(integer).collect()
}
