//! The members of `DateTime` and `TimeSpan`. Local time is UTC, and the clock belongs to the host.

mod date;
mod span;

use std::cmp::Ordering;

use udonc_program::{Scalar, Type, Value};

use super::{object, primitive};
use crate::Externs;
use crate::binding::{Class, Input, Typed};
use crate::time::{DAY, DateTime, HOUR, MILLISECOND, MINUTE, SECOND, TimeSpan};

#[derive(Clone, Copy)]
struct Unit {
    name: &'static str,
    ticks: i64,
    /// How many of it make the next larger unit.
    limit: i64,
}

const UNITS: [Unit; 5] = [
    Unit { name: "Day", ticks: DAY, limit: i64::MAX },
    Unit { name: "Hour", ticks: HOUR, limit: 24 },
    Unit { name: "Minute", ticks: MINUTE, limit: 60 },
    Unit { name: "Second", ticks: SECOND, limit: 60 },
    Unit { name: "Millisecond", ticks: MILLISECOND, limit: 1000 },
];

impl Unit {
    /// How many of it are left once the larger units are taken out.
    fn part_of(self, ticks: i64) -> i32 {
        (ticks / self.ticks % self.limit) as i32
    }
}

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
    object::comparable(&mut class);
    primitive::formats(&mut class);
    let pair = [this.clone(), this];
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
        class.untyped_function(name, &pair, Some(Type::Boolean), move |_, inputs| {
            Ok(test(object::compare(&inputs[0], &inputs[1])?.cmp(&0)).into())
        });
    }
    class.untyped_function("Compare", &pair, Some(Type::Int32), |_, inputs| {
        object::compare(&inputs[0], &inputs[1]).map(Value::Int32)
    });
    class
}

/// The numbers among the arguments of a constructor.
fn integers(values: &[Value]) -> Vec<i64> {
    values.iter().filter_map(i32::of).map(i64::from).collect()
}
