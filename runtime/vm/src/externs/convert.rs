//! `System.Convert`, which rounds half to even and throws on whatever does not fit.

use udonc_program::{Str, Type, Value};

use super::culture::Provider;
use super::primitive::PRIMITIVES;
use crate::Externs;
use crate::binding::{Class, Role, Shape, Typed, known_type};
use crate::fault::{FaultKind, Result};
use crate::text::parse::{Styles, parse};
use crate::text::{integer_as, integer_of, to_text};

pub(super) fn add(externs: &mut Externs) {
    let class = &mut externs.class(known_type("SystemConvert"));
    let sources = || PRIMITIVES.into_iter().chain([Type::String, Type::Object]);
    for to in sources().filter(|to| *to != Type::Object) {
        for from in sources() {
            conversion(class, std::slice::from_ref(&from), &to);
            if to == Type::String || from.primitive_size().is_none() {
                conversion(class, &[from, Provider::ty()], &to);
            }
        }
    }
    for ty in PRIMITIVES.into_iter().filter(|ty| *ty != Type::Char && integer_as(ty, 0).is_some()) {
        let parameters = [Type::String, Type::Int32];
        class.untyped_function(&name(&ty), &parameters, Some(ty.clone()), move |_, inputs| {
            from_radix(&inputs[0], &ty, radix(&inputs[1])?)
        });
    }
    for ty in [Type::Byte, Type::Int16, Type::Int32, Type::Int64] {
        class.untyped_function("ToString", &[ty, Type::Int32], Some(Type::String), |_, inputs| {
            Ok(Value::String(in_radix(&inputs[0], radix(&inputs[1])?)))
        });
    }
}

/// `ToInt32` and the like.
pub(super) fn name(to: &Type) -> String {
    to.full_name().replace("System.", "To")
}

fn conversion(class: &mut Class<'_>, inputs: &[Type], to: &Type) {
    let (from, count, to) = (inputs[0].clone(), inputs.len(), to.clone());
    class.raw(&name(&to), Role::Static, Shape::new(inputs, Some(to.clone())), move |frame| {
        if count > 1 {
            frame.read::<Provider>(1)?;
        }
        let converted = match frame.read_value(0)? {
            Value::Null if from == Type::String && to == Type::Char => {
                return Err(frame.refusal(0, &Value::Null));
            }
            Value::Null if from == Type::String || to != Type::String => Value::default_of(&to),
            value => convert(&value, &to)?,
        };
        frame.write(count, converted)
    });
}

fn convert(value: &Value, to: &Type) -> Result<Value> {
    let overflow =
        || FaultKind::Overflow.because(format!("{} does not fit in a `{to}`", to_text(value)));
    let invalid =
        || FaultKind::InvalidCast.because(format!("cannot convert a `{}` to a `{to}`", value.ty()));
    let float = match (value, to) {
        (_, Type::String) => return Ok(Value::String(to_text(value))),
        (Value::String(text), _) => return parse(text, to, Styles::default_for(to)),
        (Value::Char(_), Type::Boolean | Type::Single | Type::Double)
        | (Value::Boolean(_) | Value::Single(_) | Value::Double(_), Type::Char) => {
            return Err(invalid());
        }
        (&Value::Boolean(x), _) => f64::from(u8::from(x)),
        (&Value::Single(x), _) => x.into(),
        (&Value::Double(x), _) => x,
        _ => return from_integer(integer_of(value).ok_or_else(invalid)?, to).ok_or_else(overflow),
    };
    match to {
        Type::Boolean => Ok((float != 0.0).into()),
        Type::Single => Ok((float as f32).into()),
        Type::Double => Ok(float.into()),
        _ if float.is_nan() => Err(overflow()),
        _ => integer_as(to, float.round_ties_even() as i128).ok_or_else(overflow),
    }
}

fn from_integer(number: i128, to: &Type) -> Option<Value> {
    match (to, i64::try_from(number)) {
        (Type::Boolean, _) => Some((number != 0).into()),
        // The processor converts an `i64`, and only a slow routine an `i128`.
        (Type::Single, Ok(number)) => Some((number as f32).into()),
        (Type::Single, Err(_)) => Some((number as f32).into()),
        (Type::Double, _) => Some((number as f64).into()),
        _ => integer_as(to, number),
    }
}

/// Converts a number to a type that holds every value of its own, as `Array.Copy` may.
pub(super) fn widen(value: &Value, to: &Type) -> Option<Value> {
    if let (&Value::Single(x), Type::Double) = (value, to) {
        return Some(f64::from(x).into());
    }
    let from = value.ty();
    let is_signed = |ty| integer_as(ty, -1).is_some();
    let (from_size, to_size) = (from.primitive_size()?, to.primitive_size()?);
    let widens = match to {
        Type::Single | Type::Double => true,
        Type::Char | Type::UInt16 => from_size <= 2 && !is_signed(&from),
        _ => from_size < to_size && (is_signed(to) || !is_signed(&from)),
    };
    from_integer(integer_of(value).filter(|_| widens)?, to)
}

fn radix(value: &Value) -> Result<u32> {
    match *value {
        Value::Int32(radix @ (2 | 8 | 10 | 16)) => Ok(radix.cast_unsigned()),
        _ => Err(FaultKind::Argument.because("the base must be 2, 8, 10 or 16")),
    }
}

/// Any base but ten shows the bits, with no sign.
fn in_radix(value: &Value, radix: u32) -> Str {
    match (radix, value.bits()) {
        (2, Some(bits)) => format!("{bits:b}").into(),
        (8, Some(bits)) => format!("{bits:o}").into(),
        (16, Some(bits)) => format!("{bits:x}").into(),
        _ => to_text(value),
    }
}

fn from_radix(text: &Value, to: &Type, radix: u32) -> Result<Value> {
    let Value::String(text) = text else { return Ok(Value::default_of(to)) };
    let text = text.to_string().to_ascii_lowercase();
    let refuse =
        |kind: FaultKind| kind.because(format!("cannot read {text:?} as a `{to}` in base {radix}"));
    let is_negative = text.starts_with('-');
    let digits = text.strip_prefix(['-', '+']).unwrap_or(&text);
    let digits = digits.strip_prefix("0x").filter(|_| radix == 16).unwrap_or(digits);
    if text.is_empty() {
        return Err(refuse(FaultKind::ArgumentOutOfRange));
    } else if is_negative && radix != 10 {
        return Err(refuse(FaultKind::Argument));
    } else if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(refuse(FaultKind::Format));
    }
    let value = u64::from_str_radix(digits, radix).ok().and_then(|bits| match radix {
        10 => integer_as(to, if is_negative { -i128::from(bits) } else { bits.into() }),
        _ => Value::from_bits(to, bits).filter(|value| value.bits() == Some(bits)),
    });
    value.ok_or_else(|| refuse(FaultKind::Overflow))
}
