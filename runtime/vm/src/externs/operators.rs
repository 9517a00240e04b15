//! The operators of the primitives, as in unchecked C#.

use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use udonc_program::Type;

use crate::Externs;
use crate::binding::{Char, Class, Input, Output};
use crate::fault::{Fault, FaultKind, Result};

/// Adds the operators of a type whose operands widen to `$wide`, and whose shifts take a `$count`.
macro_rules! integer {
    ($externs:ident, $own:ty => $wide:ty, $count:ty) => {{
        let mut class = ordered::<$own>($externs);
        let wide = <$wide>::from;
        let count = |count: $count| i32::from(count).cast_unsigned();
        class.function("op_Addition", move |a: $own, b: $own| wide(a).wrapping_add(wide(b)));
        class.function("op_Subtraction", move |a: $own, b: $own| wide(a).wrapping_sub(wide(b)));
        class.function("op_Multiplication", move |a: $own, b: $own| wide(a).wrapping_mul(wide(b)));
        class.function("op_Division", move |a: $own, b: $own| {
            wide(a).checked_div(wide(b)).ok_or_else(|| division_fault(wide(b)))
        });
        class.function("op_LogicalAnd", move |a: $own, b: $own| wide(a) & wide(b));
        class.function("op_LogicalOr", move |a: $own, b: $own| wide(a) | wide(b));
        class.function("op_LogicalXor", move |a: $own, b: $own| wide(a) ^ wide(b));
        class.function("op_LeftShift", move |a: $own, b: $count| wide(a).wrapping_shl(count(b)));
        class.function("op_RightShift", move |a: $own, b: $count| wide(a).wrapping_shr(count(b)));
        class
    }};
}

/// Adds the operators of types narrower than `int`, all of which give an `int`.
macro_rules! narrow {
    ($externs:ident, $($own:ty),*) => {$(
        integer!($externs, $own => i32, $own).function("op_UnaryMinus", |a: $own| -i32::from(a));
    )*};
}

pub(super) fn add(externs: &mut Externs) {
    narrow!(externs, i8, u8, i16, u16, Char);
    let mut int = integer!(externs, i32 => i32, i32);
    int.function("op_UnaryMinus", i32::wrapping_neg);
    int.function("op_Remainder", |a: i32, b: i32| -> Result<i32> {
        a.checked_rem(b).ok_or_else(|| division_fault(b))
    });
    integer!(externs, u32 => u32, i32).function("op_UnaryMinus", |a: u32| -i64::from(a));
    integer!(externs, i64 => i64, i32).function("op_UnaryMinus", i64::wrapping_neg);
    integer!(externs, u64 => u64, i32);
    float::<f32>(externs);
    float::<f64>(externs);
    boolean(&mut externs.class(Type::Boolean));
}

impl From<Char> for i32 {
    fn from(Char(unit): Char) -> i32 {
        unit.into()
    }
}

/// Why a division by `divisor` has failed.
pub(super) fn division_fault(divisor: impl Into<i128>) -> Fault {
    if divisor.into() == 0 {
        FaultKind::DivideByZero.because("attempted to divide by zero")
    } else {
        FaultKind::Overflow.because("the smallest integer was divided by -1")
    }
}

fn ordered<T: Input + PartialOrd>(externs: &mut Externs) -> Class<'_> {
    let mut class = externs.class(T::ty());
    class.function("op_Equality", |a: T, b: T| a == b);
    class.function("op_Inequality", |a: T, b: T| a != b);
    class.function("op_LessThan", |a: T, b: T| a < b);
    class.function("op_LessThanOrEqual", |a: T, b: T| a <= b);
    class.function("op_GreaterThan", |a: T, b: T| a > b);
    class.function("op_GreaterThanOrEqual", |a: T, b: T| a >= b);
    class
}

fn float<T>(externs: &mut Externs)
where
    T: Input + Output + PartialOrd + Neg<Output = T> + Rem<Output = T>,
    T: Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T>,
{
    let mut class = ordered::<T>(externs);
    class.function("op_Addition", T::add);
    class.function("op_Subtraction", T::sub);
    class.function("op_Multiplication", T::mul);
    class.function("op_Division", T::div);
    class.function("op_Remainder", T::rem);
    class.function("op_UnaryMinus", T::neg);
}

fn boolean(class: &mut Class<'_>) {
    for family in ["Conditional", "Logical"] {
        class.function(&format!("op_{family}And"), |a: bool, b: bool| a & b);
        class.function(&format!("op_{family}Or"), |a: bool, b: bool| a | b);
        class.function(&format!("op_{family}Xor"), |a: bool, b: bool| a ^ b);
    }
    class.function("op_Equality", |a: bool, b: bool| a == b);
    class.function("op_Inequality", |a: bool, b: bool| a != b);
    class.function("op_UnaryNegation", |a: bool| !a);
}
