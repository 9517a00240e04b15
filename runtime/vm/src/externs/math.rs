//! `System.Math`.

use std::cmp::Ordering;
use std::f64::consts;

use super::operators::division_fault;
use crate::Externs;
use crate::binding::{Class, EnumOf, Input, Out, Output, known_type};
use crate::fault::{Fault, FaultKind, Result};

crate::markers! {
    MidpointRounding = "SystemMidpointRounding";
}

type Midpoint = EnumOf<MidpointRounding>;

const TO_EVEN: Midpoint = Midpoint::new(0);
const AWAY_FROM_ZERO: Midpoint = Midpoint::new(1);

type Unary = fn(f64) -> f64;

/// The functions that `Mathf` has too, under the same names.
pub(super) const SHARED: [(&str, Unary); 12] = [
    ("Acos", f64::acos),
    ("Asin", f64::asin),
    ("Atan", f64::atan),
    ("Cos", f64::cos),
    ("Exp", f64::exp),
    ("Floor", f64::floor),
    ("Log", f64::ln),
    ("Log10", f64::log10),
    ("Round", f64::round_ties_even),
    ("Sin", f64::sin),
    ("Sqrt", f64::sqrt),
    ("Tan", f64::tan),
];

const OWN: [(&str, Unary); 6] = [
    ("Abs", f64::abs),
    ("Ceiling", f64::ceil),
    ("Cosh", f64::cosh),
    ("Sinh", f64::sinh),
    ("Tanh", f64::tanh),
    ("Truncate", f64::trunc),
];

pub(super) fn add(externs: &mut Externs) {
    let class = &mut externs.class(known_type("SystemMath"));
    class.constant("E", consts::E);
    class.constant("PI", consts::PI);
    for (name, function) in SHARED.into_iter().chain(OWN) {
        class.function(name, function);
    }
    class.function("Abs", f32::abs);
    class.function("Atan2", f64::atan2);
    class.function("Pow", f64::powf);
    class.function("Log", log);
    class.function("IEEERemainder", ieee_remainder);
    class.function("Round", |x: f64, digits: i32| round(x, digits, TO_EVEN));
    class.function("Round", |x: f64, mode: Midpoint| round(x, 0, mode));
    class.function("Round", round);
    class.function("Sign", sign);
    class.function("Sign", |x: f32| sign(x.into()));
    class.function("BigMul", |a: i32, b: i32| i64::from(a) * i64::from(b));
    macro_rules! signed {
        ($($own:ty),*) => {$(
            class.function("Abs", |x: $own| x.checked_abs().ok_or_else(abs_fault));
            class.function("Sign", |x: $own| x.cmp(&0) as i32);
        )*};
    }
    signed!(i8, i16, i32, i64);
    macro_rules! div_rem {
        ($($own:ty),*) => {$(
            class.function("DivRem", |a: $own, b: $own| -> Result<_> {
                let quotient = a.checked_div(b).ok_or_else(|| division_fault(b))?;
                Ok(Out(a % b, quotient))
            });
        )*};
    }
    div_rem!(i32, i64);
    macro_rules! each {
        ($($own:ty),*) => {$(min_and_max::<$own>(class);)*};
    }
    each!(i8, u8, i16, u16, i32, u32, i64, u64, f32, f64);
}

/// A NaN on either side wins, and of two equal values the second does.
fn min_and_max<T: Input + Output + PartialOrd>(class: &mut Class<'_>) {
    let is_nan = |x: &T| x.partial_cmp(x).is_none();
    class.function("Min", move |a: T, b: T| if a < b || is_nan(&a) { a } else { b });
    class.function("Max", move |a: T, b: T| if a > b || is_nan(&a) { a } else { b });
}

pub(super) fn abs_fault() -> Fault {
    FaultKind::Overflow.because("the smallest integer has no absolute value")
}

pub(super) fn log(x: f64, base: f64) -> f64 {
    if base == 1.0 || x != 1.0 && (base == 0.0 || base == f64::INFINITY) {
        return f64::NAN;
    }
    x.ln() / base.ln()
}

fn sign(x: f64) -> Result<i32> {
    let order = x.partial_cmp(&0.0).ok_or_else(|| FaultKind::Arithmetic.because("NaN has no sign"));
    Ok(order? as i32)
}

fn ieee_remainder(x: f64, y: f64) -> f64 {
    let near = x % y;
    let far = near - y.abs() * x.signum();
    let far_wins = match far.abs().partial_cmp(&near.abs()) {
        Some(Ordering::Equal) => (x / y).round_ties_even().abs() > (x / y).abs(),
        order => order == Some(Ordering::Less),
    };
    if far_wins { far } else { near }
}

fn round(x: f64, digits: i32, mode: Midpoint) -> Result<f64> {
    if !(0..=15).contains(&digits) {
        return Err(FaultKind::ArgumentOutOfRange.because("can only round to 0 to 15 digits"));
    }
    let to_integer = match mode {
        _ if mode == TO_EVEN => f64::round_ties_even,
        _ if mode == AWAY_FROM_ZERO => f64::round,
        _ => {
            return Err(FaultKind::Argument.because(format!("{} is not a rounding mode", mode.0)));
        }
    };
    let scale = 10_u64.pow(digits.cast_unsigned()) as f64;
    Ok(if x.abs() < 1e16 { to_integer(x * scale) / scale } else { x })
}
