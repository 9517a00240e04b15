//! The library's integer methods agree with Rust's, at every width, on every pair of edge values.
//!
//! Each expression is written once, and is both evaluated here and compiled as `.ud`.

use std::path::Path;

use libtest_mimic::{Failed, Trial};

use crate::golden::{self, Ending};
use crate::support::compiling;

/// An expression's text, and what Rust makes of it for each pair.
type Case = (&'static str, Vec<String>);

macro_rules! cases {
    ($pairs:ident, |$a:ident, $b:ident| $($expression:expr),* $(,)?) => {
        vec![$((
            stringify!($expression),
            $pairs.iter().map(|&($a, $b)| format!("{:?}", ($a, $b, $expression))).collect(),
        )),*]
    };
}

macro_rules! common {
    ($pairs:ident) => {
        cases!(
            $pairs,
            |a, b| (a.wrapping_add(b), a.overflowing_add(b), a.checked_add(b), a.saturating_add(b)),
            (a.wrapping_sub(b), a.overflowing_sub(b), a.checked_sub(b), a.saturating_sub(b)),
            (a.wrapping_mul(b), a.overflowing_mul(b), a.checked_mul(b), a.saturating_mul(b)),
            (a.checked_div(b), a.checked_rem(b), a.checked_div_euclid(b), a.checked_rem_euclid(b)),
            (b != 0).then(|| (a.wrapping_div(b), a.wrapping_rem(b), a.saturating_div(b))),
            (a.overflowing_neg(), a.overflowing_pow(b as u32)),
            (a.wrapping_neg(), a.checked_neg(), a.abs_diff(b), a.midpoint(b)),
            (a.min(b), a.max(b), a.cmp(&b), a.clamp(b.min(7), b.max(7))),
            (a.wrapping_shl(b as u32), a.wrapping_shr(b as u32)),
            (a.checked_shl(b as u32), a.checked_shr(b as u32)),
            (a.wrapping_pow(b as u32), a.checked_pow(b as u32), a.saturating_pow(b as u32)),
            (a.checked_ilog(b), a.checked_ilog2(), a.checked_ilog10()),
            (a > 0).then(|| (a.ilog(3), a.ilog2(), a.ilog10(), a.isqrt())),
            (a.count_ones(), a.count_zeros(), a.leading_zeros(), a.trailing_zeros()),
            (a.leading_ones(), a.trailing_ones(), a.reverse_bits(), a.swap_bytes()),
            (a.rotate_left(b as u32), a.rotate_right(b as u32), a.to_le_bytes(), a.to_be_bytes()),
            (T::from_le_bytes(a.to_be_bytes()), T::from_be_bytes(a.to_le_bytes())),
            (i8::try_from(a).ok(), u16::try_from(a).ok(), i16::try_from(a).ok()),
            (T::from_str_radix(&format!("{a:o}"), 8), (a.to_string() + "0").parse::<T>()),
            (format!("{a:#b} {a:X} {a:+06}"), a.to_string().parse::<T>()),
            (a..b).take(3).chain((a..=b).rev().take(3)).collect::<Vec<T>>(),
            (a..b).step_by(100).take(3).chain((a..=b).step_by(3).take(3)).collect::<Vec<T>>(),
        )
    };
}

macro_rules! signed {
    ($pairs:ident) => {
        cases!(
            $pairs,
            |a, b| (a.wrapping_abs(), a.checked_abs(), a.saturating_abs(), a.unsigned_abs()),
            (a.saturating_neg(), a.signum(), a.is_positive(), a.is_negative()),
        )
    };
}

macro_rules! unsigned {
    ($pairs:ident) => {
        cases!(
            $pairs,
            |a, b| (b != 0).then(|| (a.div_ceil(b), (a / 2).next_multiple_of(b))),
            (a.is_multiple_of(b), a.is_power_of_two(), a.checked_next_power_of_two()),
            (a.wrapping_add_signed(b as _), a.checked_add_signed(b as _)),
            a.saturating_add_signed(b as _),
        )
    };
}

macro_rules! trials {
    ($($ty:ident: $kind:ident),*) => {vec![$(
        compiling(concat!("integers::", stringify!($ty)), || {
            type T = $ty;
            let root = T::MAX.isqrt();
            let values = [0, 1, 2, 7, !0, !6, root, root + 1, root * root - 1, T::MAX / 2 + 1, T::MAX, T::MIN];
            let pairs: Vec<(T, T)> = values.iter().flat_map(|&a| values.map(|b| (a, b))).collect();
            check(stringify!($ty), &format!("{values:?}"), &[common!(pairs), $kind!(pairs)].concat())
        })
    ),*]};
}

pub(crate) fn trials() -> Vec<Trial> {
    trials!(
        i8: signed, i16: signed, i32: signed, i64: signed,
        u8: unsigned, u16: unsigned, u32: unsigned, u64: unsigned
    )
}

fn check(ty: &str, values: &str, cases: &[Case]) -> Result<(), Failed> {
    let line =
        |(text, _): &Case| format!("each(|a: T, b: T| println!(\"{{:?}}\", (a, b, {text})));\n");
    let source = format!(
        "type T = {ty};
        const VALUES: [T] = {values};
        fn each(case: impl Fn(T, T)) {{ for a in VALUES {{ for b in VALUES {{ case(a, b); }} }} }}
        fn main() {{ {} }}",
        cases.iter().map(line).collect::<String>(),
    );
    let output = golden::log_of(Path::new("integers.ud"), &source, true, Ending::Finishes)?;
    let mut lines = output.lines();
    for (text, expected) in cases {
        for expected in expected {
            let found = lines.next().unwrap_or("nothing");
            if found != expected {
                return Err(format!("(a, b, {text})\nis {found}\nnot {expected}").into());
            }
        }
    }
    Ok(())
}
