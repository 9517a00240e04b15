//! `TimeSpan`.

use udonc_program::Type;

use super::{MILLISECOND, UNITS, integers};
use crate::binding::{Class, Output, Role, Typed};
use crate::externs::record::record;
use crate::fault::{FaultKind, Result};

/// In ticks of 100 ns.
#[derive(Clone, Copy)]
pub struct TimeSpan(pub i64);

record!(TimeSpan = "SystemTimeSpan", [i64; 1], [ticks] => TimeSpan(ticks), it => [it.0]);

pub(super) fn add(class: &mut Class<'_>) {
    for (name, ticks) in [("Zero", 0), ("MinValue", i64::MIN), ("MaxValue", i64::MAX)] {
        class.constant(name, TimeSpan(ticks));
    }
    for (name, unit, count) in UNITS {
        class.constant(&format!("TicksPer{name}"), unit);
        class.method(&format!("get_{name}s"), move |it: TimeSpan| (it.0 / unit % count) as i32);
        // Mono multiplies by the reciprocal.
        class.method(&format!("get_Total{name}s"), move |it: TimeSpan| {
            it.0 as f64 * (unit as f64).recip()
        });
        class.function(&format!("From{name}s"), move |count: f64| TimeSpan::of(count, unit));
    }
    class.function("ctor", TimeSpan);
    class.function("FromTicks", TimeSpan);
    for units in [&UNITS[1..4], &UNITS[..4], &UNITS[..]] {
        class.dynamic("ctor", Role::Static, &vec![Type::Int32; units.len()], TimeSpan::ty(), |v| {
            let parts = integers(v).into_iter().zip(units.iter());
            let ticks: i128 =
                parts.map(|(count, unit)| i128::from(count) * i128::from(unit.1)).sum();
            Ok(TimeSpan::checked(ticks.try_into().ok())?.into_value())
        });
    }
    class.method("get_Ticks", |it: TimeSpan| it.0);
    class.method("Duration", |it: TimeSpan| TimeSpan::checked(it.0.checked_abs()));
    let negate = |it: TimeSpan| TimeSpan::checked(it.0.checked_neg());
    let add = |a: TimeSpan, b: TimeSpan| TimeSpan::checked(a.0.checked_add(b.0));
    let subtract = |a: TimeSpan, b: TimeSpan| TimeSpan::checked(a.0.checked_sub(b.0));
    class.method("Negate", negate);
    class.method("Add", add);
    class.method("Subtract", subtract);
    class.function("op_UnaryPlus", |it: TimeSpan| it);
    class.function("op_UnaryNegation", negate);
    class.function("op_Addition", add);
    class.function("op_Subtraction", subtract);
}

impl TimeSpan {
    /// So many units, rounded to whole milliseconds as Mono does.
    pub(super) fn of(count: f64, unit: i64) -> Result<TimeSpan> {
        if count.is_nan() {
            return Err(FaultKind::Argument.because("a length of time is NaN"));
        }
        let milliseconds = count * (unit / MILLISECOND) as f64 + 0.5_f64.copysign(count);
        TimeSpan::checked((milliseconds as i64).checked_mul(MILLISECOND))
    }

    fn checked(ticks: Option<i64>) -> Result<TimeSpan> {
        ticks
            .map(TimeSpan)
            .ok_or_else(|| FaultKind::Overflow.because("the length of time is too great"))
    }
}
