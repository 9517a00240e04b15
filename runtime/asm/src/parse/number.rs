//! Numbers. The forms that VRChat has keep its meaning, such as rounding `0.1` to a `float`.

use udonc_program::{Scalar, Type, Value};

use super::lexer::Kind;
use super::{Parser, Result, TextError};
use crate::literal;

#[derive(Clone, Copy)]
pub(super) enum Form {
    /// Decimal digits.
    Int(u128),
    /// `0x` and hex digits, or digits and `u`. A signed type takes its bits.
    Uint(u64),
    /// Digits, a dot and digits.
    Float,
    /// With an exponent or the suffix `d`, or `inf`: read at the precision of its type.
    ExactFloat,
}

pub(super) fn form(text: &str) -> Option<Form> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    if let Some(digits) = text.strip_prefix("0x") {
        u64::from_str_radix(digits, 16).ok().map(Form::Uint)
    } else if let Some(digits) = text.strip_suffix('u') {
        digits.parse().ok().map(Form::Uint)
    } else if is_digits(text) {
        text.parse().ok().map(Form::Int)
    } else if text.split_once('.').is_some_and(|(whole, rest)| is_digits(whole) && is_digits(rest))
    {
        Some(Form::Float)
    } else {
        let digits = text.strip_suffix('d').unwrap_or(text);
        (!digits.ends_with('.') && digits.parse::<f64>().is_ok()).then_some(Form::ExactFloat)
    }
}

impl Parser<'_> {
    pub(super) fn scalar<T: Scalar>(&mut self) -> Result<T> {
        Ok(T::of(&self.number(&T::TYPE)?).expect("a number has the type that was asked for"))
    }

    pub(super) fn number(&mut self, ty: &Type) -> Result<Value> {
        let first = self.peek();
        let is_negative = self.eat("-");
        if self.peek().kind != Kind::Number && self.peek().text != "inf" {
            return Err(self.expected("a number"));
        }
        let (text, span) = (self.bump().text, self.span_from(first));
        let form = form(text).filter(|form| !is_negative || !matches!(form, Form::Uint(_)));
        let form = form.ok_or_else(|| TextError::new(span.clone(), "this number is malformed"))?;
        let Some(value) = convert(ty, is_negative, form, text) else {
            let error = TextError::new(span, format!("this number is not a `{ty}`"));
            let hint = "give its type first, as in `%SystemInt32 1`";
            return Err(if ty.is_exact() || self.is_strict {
                error
            } else {
                error.with_hint(hint)
            });
        };
        match form {
            Form::Int(number) if i32::try_from(number).is_err() => {
                self.dialect_only(span, "decimal digits above 2147483647, only `0x` and `u` forms");
            }
            Form::Uint(number) if u32::try_from(number).is_err() => {
                self.dialect_only(span, "numbers of more than 32 bits");
            }
            Form::ExactFloat => self.dialect_only(span, "exponents, suffixes or infinities"),
            _ => {}
        }
        Ok(value)
    }

    /// What follows `nan`: nothing for .NET's own, or its bits.
    pub(super) fn nan(&mut self, ty: &Type) -> Result<Value> {
        let bits =
            (self.peek().text == "(").then(|| self.parenthesised(Self::scalar)).transpose()?;
        Ok(match ty {
            Type::Single => f32::from_bits(bits.unwrap_or(literal::SINGLE_NAN) as u32).into(),
            _ => f64::from_bits(bits.unwrap_or(literal::DOUBLE_NAN)).into(),
        })
    }
}

fn convert(ty: &Type, is_negative: bool, form: Form, text: &str) -> Option<Value> {
    let number = match form {
        _ if *ty == Type::Decimal => {
            return literal::parse_decimal(is_negative, text).map(Value::Decimal);
        }
        Form::Int(number) => i128::try_from(number).ok()? * if is_negative { -1 } else { 1 },
        Form::Uint(number) => number.into(),
        Form::Float | Form::ExactFloat => return float(ty, is_negative, form, text),
    };
    match ty {
        Type::Single => Some((number as f32).into()),
        Type::Double => Some((number as f64).into()),
        Type::Boolean => None,
        // An enum's width is not known, and nearly always is 32 bits.
        _ if ty.may_be_enum() => {
            let narrow = i32::try_from(number).map(|number| number.cast_unsigned().into());
            Some(Value::enumeration(ty.clone(), narrow.or(u64::try_from(number)).ok()?))
        }
        _ => {
            let size = 1_i128 << (8 * ty.primitive_size()?);
            let is_signed = matches!(ty, Type::SByte | Type::Int16 | Type::Int32 | Type::Int64);
            let least = if is_signed && matches!(form, Form::Int(_)) { -size / 2 } else { 0 };
            Value::from_bits(ty, number as u64).filter(|_| (least..least + size).contains(&number))
        }
    }
}

fn float(ty: &Type, is_negative: bool, form: Form, text: &str) -> Option<Value> {
    let digits = text.strip_suffix('d').unwrap_or(text);
    let magnitude: f64 = match (form, ty) {
        (Form::Float, _) => literal::plain_float(text)?.into(),
        (_, Type::Single) => digits.parse::<f32>().ok()?.into(),
        _ => digits.parse().ok()?,
    };
    let number = if is_negative { -magnitude } else { magnitude };
    match ty {
        _ if number.is_infinite() && text != "inf" => None,
        Type::Single => Some((number as f32).into()),
        Type::Double => Some(number.into()),
        _ => None,
    }
}
