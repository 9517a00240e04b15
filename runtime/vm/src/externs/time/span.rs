//! The members of `TimeSpan`.

use udonc_program::Type;

use super::{UNITS, Unit, integers};
use crate::binding::{Class, Output, Typed};
use crate::time::TimeSpan;

pub(super) fn add(class: &mut Class<'_>) {
    for (name, ticks) in [("Zero", 0), ("MinValue", i64::MIN), ("MaxValue", i64::MAX)] {
        class.constant(name, TimeSpan(ticks));
    }
    for unit @ Unit { name, ticks, .. } in UNITS {
        class.constant(&format!("TicksPer{name}"), ticks);
        class.method(&format!("get_{name}s"), move |it: TimeSpan| unit.part_of(it.0));
        // Mono multiplies by the reciprocal.
        class.method(&format!("get_Total{name}s"), move |it: TimeSpan| {
            it.0 as f64 * (ticks as f64).recip()
        });
        class.function(&format!("From{name}s"), move |count: f64| TimeSpan::of(count, ticks));
    }
    class.function("ctor", TimeSpan);
    class.function("FromTicks", TimeSpan);
    for units in [&UNITS[1..4], &UNITS[..4], &UNITS[..]] {
        let parameters = vec![Type::Int32; units.len()];
        class.untyped_function("ctor", &parameters, Some(TimeSpan::ty()), |_, inputs| {
            let parts = integers(inputs).into_iter().zip(units.iter());
            let ticks: i128 =
                parts.map(|(count, unit)| i128::from(count) * i128::from(unit.ticks)).sum();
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
