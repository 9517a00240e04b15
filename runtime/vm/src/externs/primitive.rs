//! The methods and constants of the primitives. Their operators are elsewhere.

use udonc_program::{Str, Type, Value};

use super::culture::Provider;
use super::object;
use crate::Externs;
use crate::binding::{Char, Class, Frame, Role, Shape, Typed};
use crate::fault::Result;
use crate::text::parse::{Styles, parse};
use crate::text::{formatted, to_text};

pub(super) const PRIMITIVES: [Type; 12] = [
    Type::Boolean,
    Type::Char,
    Type::SByte,
    Type::Byte,
    Type::Int16,
    Type::UInt16,
    Type::Int32,
    Type::UInt32,
    Type::Int64,
    Type::UInt64,
    Type::Single,
    Type::Double,
];

pub(super) fn add(externs: &mut Externs) {
    for ty in PRIMITIVES {
        let class = &mut externs.class(ty.clone());
        common(class);
        parser(class, &[]);
        try_parser(class, &[]);
        if !matches!(ty, Type::Boolean | Type::Char) {
            formats(class);
            parser(class, &[Styles::ty()]);
            parser(class, &[Provider::ty()]);
            parser(class, &[Styles::ty(), Provider::ty()]);
            try_parser(class, &[Styles::ty(), Provider::ty()]);
        }
    }
    constants(externs);
}

/// Adds what the primitives and `string` have in common.
pub(super) fn common(class: &mut Class<'_>) {
    object::comparable(class);
    class.untyped_method("ToString", &[Provider::ty()], Some(Type::String), |_, inputs| {
        Ok(Value::String(to_text(&inputs[0])))
    });
}

/// Adds the overloads of `ToString` that take a format.
pub(super) fn formats(class: &mut Class<'_>) {
    for parameters in [&[Type::String][..], &[Type::String, Provider::ty()]] {
        class.untyped_method("ToString", parameters, Some(Type::String), |_, inputs| {
            formatted(&inputs[0], &to_text(&inputs[1])).map(Value::String)
        });
    }
}

fn parser(class: &mut Class<'_>, options: &[Type]) {
    let (ty, count) = (class.owner(), options.len());
    let shape = Shape::new(&[&[Type::String], options].concat(), Some(ty.clone()));
    class.raw("Parse", Role::Static, shape, move |frame| {
        let styles = styles(frame, &ty, count)?;
        frame.write(count + 1, parse(&frame.read::<Str>(0)?, &ty, styles)?)
    });
}

fn try_parser(class: &mut Class<'_>, options: &[Type]) {
    let (ty, count) = (class.owner(), options.len());
    let inputs = [&[Type::String], options].concat();
    let shape = Shape::new(&inputs, Some(Type::Boolean)).with_out(ty.clone());
    class.raw("TryParse", Role::Static, shape, move |frame| {
        let styles = styles(frame, &ty, count)?;
        let parsed = frame.read::<Option<Str>>(0)?.and_then(|text| parse(&text, &ty, styles).ok());
        let succeeded = parsed.is_some();
        frame.write(count + 1, parsed.unwrap_or_else(|| Value::default_of(&ty)))?;
        frame.write(count + 2, succeeded.into())
    });
}

/// Reads the `count` options that follow the text, and gives the styles that they ask for.
fn styles(frame: &Frame<'_>, ty: &Type, count: usize) -> Result<Styles> {
    let mut styles = Styles::default_for(ty);
    for index in 1..=count {
        frame.read_value(index)?;
        if *frame.entry(index)?.1 == Styles::ty() {
            styles = frame.read(index)?;
        }
    }
    styles.check(ty)
}

fn constants(externs: &mut Externs) {
    macro_rules! bounds {
        ($($own:ty),*) => {$(
            let class = &mut externs.class(<$own>::ty());
            class.constant("MinValue", <$own>::MIN);
            class.constant("MaxValue", <$own>::MAX);
        )*};
    }
    bounds!(i8, u8, i16, u16, i32, u32, i64, u64, f32, f64);
    macro_rules! floats {
        ($($own:ty),*) => {$(
            let class = &mut externs.class(<$own>::ty());
            class.constant("Epsilon", <$own>::from_bits(1));
            // .NET's NaN has its sign bit set.
            class.constant("NaN", <$own>::NAN.copysign(-1.0));
            class.constant("PositiveInfinity", <$own>::INFINITY);
            class.constant("NegativeInfinity", <$own>::NEG_INFINITY);
            class.function("IsNaN", <$own>::is_nan);
            class.function("IsInfinity", <$own>::is_infinite);
            class.function("IsPositiveInfinity", |x: $own| x == <$own>::INFINITY);
            class.function("IsNegativeInfinity", |x: $own| x == <$own>::NEG_INFINITY);
        )*};
    }
    floats!(f32, f64);
    let class = &mut externs.class(Type::Char);
    class.constant("MinValue", Char(0));
    class.constant("MaxValue", Char(u16::MAX));
    let class = &mut externs.class(Type::Boolean);
    class.function("get_TrueString", || to_text(&true.into()));
    class.function("get_FalseString", || to_text(&false.into()));
}
