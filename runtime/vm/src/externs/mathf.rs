//! `UnityEngine.Mathf`. Like Unity's, it computes in `double` whatever `System.Math` has.

use std::f32::consts::PI;

use super::math;
use crate::Externs;
use crate::binding::{ArrayOf, Class, Input, Output, known_type};

pub(super) const DEG_TO_RAD: f32 = PI * 2.0 / 360.0;
pub(super) const RAD_TO_DEG: f32 = 1.0 / DEG_TO_RAD;
const EPSILON: f32 = f32::from_bits(1);

pub(super) fn add(externs: &mut Externs) {
    let class = &mut externs.class(known_type("UnityEngineMathf"));
    class.constant("PI", PI);
    class.constant("Deg2Rad", DEG_TO_RAD);
    class.constant("Rad2Deg", RAD_TO_DEG);
    class.constant("Epsilon", EPSILON);
    class.constant("Infinity", f32::INFINITY);
    class.constant("NegativeInfinity", f32::NEG_INFINITY);
    for (name, function) in math::SHARED {
        class.function(name, move |x: f32| function(x.into()) as f32);
    }
    for (name, function) in
        [("Atan2", f64::atan2 as fn(f64, f64) -> f64), ("Pow", f64::powf), ("Log", math::log)]
    {
        class.function(name, move |a: f32, b: f32| function(a.into(), b.into()) as f32);
    }
    class.function("Abs", f32::abs);
    class.function("Abs", |x: i32| x.checked_abs().ok_or_else(math::abs_fault));
    class.function("Sign", sign);
    class.function("Ceil", f32::ceil);
    class.function("CeilToInt", |x: f32| to_int(x.ceil()));
    class.function("FloorToInt", |x: f32| to_int(x.floor()));
    class.function("RoundToInt", |x: f32| to_int(x.round_ties_even()));
    class.function("Approximately", |a: f32, b: f32| {
        (b - a).abs() < max(1e-6 * max(a.abs(), b.abs()), EPSILON * 8.0)
    });
    class.function("GammaToLinearSpace", gamma_to_linear);
    class.function("LinearToGammaSpace", linear_to_gamma);
    class.function("Gamma", |x: f32, limit: f32, gamma: f32| {
        let size = x.abs();
        let curved = f64::from(size / limit).powf(gamma.into()) as f32 * limit;
        sign(x) * if size > limit { size } else { curved }
    });
    bounds::<i32>(class);
    bounds::<f32>(class);
    interpolation(class);
    powers_of_two(class);
}

fn bounds<T: Input + Output + PartialOrd + Default>(class: &mut Class<'_>) {
    class.function("Min", min::<T>);
    class.function("Max", max::<T>);
    class.function("Clamp", clamp::<T>);
    let best = |values: ArrayOf<T>, better: fn(T, T) -> T| {
        values.to_vec().into_iter().reduce(|best, next| better(next, best)).unwrap_or_default()
    };
    class.function("Min", move |values: ArrayOf<T>| best(values, min));
    class.function("Max", move |values: ArrayOf<T>| best(values, max));
}

fn interpolation(class: &mut Class<'_>) {
    class.function("Clamp01", clamp01);
    class.function("Lerp", |a: f32, b: f32, t: f32| lerp(a, b, clamp01(t)));
    class.function("LerpUnclamped", lerp);
    class.function("LerpAngle", |a: f32, b: f32, t: f32| a + delta_angle(a, b) * clamp01(t));
    class.function("InverseLerp", inverse_lerp);
    class.function("SmoothStep", |from: f32, to: f32, t: f32| {
        let t = clamp01(t);
        let t = -2.0 * t * t * t + 3.0 * t * t;
        to * t + from * (1.0 - t)
    });
    class.function("MoveTowards", move_towards);
    class.function("MoveTowardsAngle", |from: f32, to: f32, step: f32| {
        let delta = delta_angle(from, to);
        if -step < delta && delta < step { to } else { move_towards(from, from + delta, step) }
    });
    class.function("DeltaAngle", delta_angle);
    class.function("Repeat", repeat);
    class.function("PingPong", |t: f32, length: f32| {
        length - (repeat(t, length * 2.0) - length).abs()
    });
}

fn powers_of_two(class: &mut Class<'_>) {
    let next = |x: i32| {
        let below = x.wrapping_sub(1);
        [16, 8, 4, 2, 1].iter().fold(below, |bits, shift| bits | bits >> shift).wrapping_add(1)
    };
    class.function("IsPowerOfTwo", |x: i32| x & x.wrapping_sub(1) == 0);
    class.function("NextPowerOfTwo", next);
    class.function("ClosestPowerOfTwo", move |x: i32| {
        let (above, below) = (next(x), next(x) >> 1);
        if x.wrapping_sub(below) < above.wrapping_sub(x) { below } else { above }
    });
}

/// C#'s cast on x86-64, where whatever does not fit becomes the smallest `int`.
pub(super) fn to_int(x: f32) -> i32 {
    if x < -(i32::MIN as f32) { x as i32 } else { i32::MIN }
}

pub(super) fn sign(x: f32) -> f32 {
    if x >= 0.0 { 1.0 } else { -1.0 }
}

pub(super) fn min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

pub(super) fn max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

pub(super) fn clamp<T: PartialOrd>(x: T, low: T, high: T) -> T {
    if x < low { low } else { min(high, x) }
}

pub(super) fn clamp01(x: f32) -> f32 {
    clamp(x, 0.0, 1.0)
}

pub(super) fn lerp(a: f32, b: f32, t: f32) -> f32 {
    a + (b - a) * t
}

fn inverse_lerp(a: f32, b: f32, x: f32) -> f32 {
    if a == b { 0.0 } else { clamp01((x - a) / (b - a)) }
}

fn repeat(t: f32, length: f32) -> f32 {
    clamp(t - (t / length).floor() * length, 0.0, length)
}

/// `Mathf.DeltaAngle`: the shortest turn from one angle to another, in degrees.
pub fn delta_angle(from: f32, to: f32) -> f32 {
    let delta = repeat(to - from, 360.0);
    if delta > 180.0 { delta - 360.0 } else { delta }
}

fn move_towards(from: f32, to: f32, step: f32) -> f32 {
    if (to - from).abs() <= step { to } else { from + sign(to - from) * step }
}

pub(super) fn gamma_to_linear(x: f32) -> f32 {
    match x {
        ..=0.04045 => x / 12.92,
        ..1.0 => ((x + 0.055) / 1.055).powf(2.4),
        _ => x.powf(2.2),
    }
}

pub(super) fn linear_to_gamma(x: f32) -> f32 {
    match x {
        ..=0.0 => 0.0,
        ..=0.003_130_8 => 12.92 * x,
        ..1.0 => 1.055 * x.powf(1.0 / 2.4) - 0.055,
        _ => x.powf(1.0 / 2.2),
    }
}
