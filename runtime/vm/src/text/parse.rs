//! `Parse` for the primitives.

use udonc_program::{Str, Type, Value};

use super::integer_as;
use crate::binding::EnumOf;
use crate::fault::{FaultKind, Result};

crate::markers! {
    NumberStyles = "SystemGlobalizationNumberStyles";
}

pub(crate) type Styles = EnumOf<NumberStyles>;

const LEADING_WHITE: i32 = 1;
const TRAILING_WHITE: i32 = 2;
const LEADING_SIGN: i32 = 4;
const TRAILING_SIGN: i32 = 8;
const PARENTHESES: i32 = 16;
const POINT: i32 = 32;
const THOUSANDS: i32 = 64;
const EXPONENT: i32 = 128;
const CURRENCY: i32 = 256;
const HEX: i32 = 512;

const WHITE: [char; 6] = [' ', '\t', '\n', '\x0B', '\x0C', '\r'];

impl Styles {
    /// The styles of the overloads that take none.
    pub(crate) fn default_for(ty: &Type) -> Styles {
        let integer = LEADING_WHITE | TRAILING_WHITE | LEADING_SIGN;
        Styles::new(if is_float(ty) { integer | POINT | THOUSANDS | EXPONENT } else { integer })
    }

    pub(crate) fn check(self, ty: &Type) -> Result<Styles> {
        let is_hex = self.0 & !(LEADING_WHITE | TRAILING_WHITE) == HEX && !is_float(ty);
        if is_hex || (0..HEX).contains(&self.0) {
            return Ok(self);
        }
        Err(FaultKind::Argument.because(format!("number styles {} do not suit `{ty}`", self.0)))
    }

    fn allow(self, flag: i32) -> bool {
        self.0 & flag != 0
    }
}

fn is_float(ty: &Type) -> bool {
    matches!(ty, Type::Single | Type::Double)
}

/// Parses a value of a primitive type. Only numbers heed the styles.
pub(crate) fn parse(units: &[u16], ty: &Type, styles: Styles) -> Result<Value> {
    crate::limits::spend_elements(units.len());
    let text = String::from_utf16_lossy(units);
    let parsed = match ty {
        Type::Char => match units {
            &[unit] => Ok(Value::Char(unit)),
            _ => Err(FaultKind::Format),
        },
        Type::Boolean => {
            let word = text.trim_matches(|c: char| c.is_whitespace() || c == '\0');
            word.to_ascii_lowercase().parse().map(Value::Boolean).map_err(|_| FaultKind::Format)
        }
        _ if is_float(ty) => float(&text, ty, styles),
        _ if styles.allow(HEX) => hex(&text, ty, styles),
        _ => integer(&text, ty, styles),
    };
    parsed.map_err(|kind| {
        let shown = Str::from(&units[..units.len().min(60)]);
        kind.because(format!("cannot read {shown:?} as a `{ty}`"))
    })
}

fn hex(text: &str, ty: &Type, styles: Styles) -> Result<Value, FaultKind> {
    let mut scanner = Scanner { rest: text.trim_end_matches('\0'), styles };
    scanner.skip_white(LEADING_WHITE);
    let digits = scanner.take_while(|c| c.is_ascii_hexdigit());
    scanner.skip_white(TRAILING_WHITE);
    if digits.is_empty() || !scanner.rest.is_empty() {
        return Err(FaultKind::Format);
    }
    let bits = u64::from_str_radix(digits, 16).map_err(|_| FaultKind::Overflow)?;
    Value::from_bits(ty, bits).filter(|value| value.bits() == Some(bits)).ok_or(FaultKind::Overflow)
}

fn integer(text: &str, ty: &Type, styles: Styles) -> Result<Value, FaultKind> {
    let Decimal { is_negative, digits, exponent } = scan(text, styles).ok_or(FaultKind::Format)?;
    let significant = digits.trim_end_matches('0');
    let exponent = exponent + (digits.len() - significant.len()) as i64;
    let magnitude = || match significant {
        "" => Some(0),
        _ => significant
            .parse::<i128>()
            .ok()?
            .checked_mul(10_i128.checked_pow(exponent.try_into().ok()?)?),
    };
    let number = magnitude().map(|magnitude| if is_negative { -magnitude } else { magnitude });
    number.and_then(|number| integer_as(ty, number)).ok_or(FaultKind::Overflow)
}

fn float(text: &str, ty: &Type, styles: Styles) -> Result<Value, FaultKind> {
    // A `float` is rounded twice, because Mono reads it as a `double` first.
    let narrow =
        |x: f64| if *ty == Type::Single { Value::Single(x as f32) } else { Value::Double(x) };
    let Some(Decimal { is_negative, digits, exponent }) = scan(text, styles) else {
        return match text.trim() {
            "Infinity" => Ok(narrow(f64::INFINITY)),
            "-Infinity" => Ok(narrow(f64::NEG_INFINITY)),
            "NaN" => Ok(narrow(f64::NAN)),
            _ => Err(FaultKind::Format),
        };
    };
    let magnitude: f64 = format!("{digits}e{exponent}").parse().map_err(|_| FaultKind::Format)?;
    if magnitude.is_infinite() || *ty == Type::Single && (magnitude as f32).is_infinite() {
        return Err(FaultKind::Overflow);
    }
    Ok(narrow(if is_negative { 0.0 - magnitude } else { magnitude }))
}

/// The number `digits × 10^exponent`.
struct Decimal {
    is_negative: bool,
    digits: String,
    exponent: i64,
}

fn scan(text: &str, styles: Styles) -> Option<Decimal> {
    let mut scanner = Scanner { rest: text.trim_end_matches('\0'), styles };
    scanner.skip_white(LEADING_WHITE);
    let has_currency = scanner.eat(CURRENCY, '¤');
    let in_parentheses = scanner.eat(PARENTHESES, '(');
    let mut sign = if in_parentheses { Some(true) } else { scanner.sign(LEADING_SIGN) };
    let has_currency = has_currency || scanner.eat(CURRENCY, '¤');
    let mut digits = scanner.digits().to_owned();
    while !digits.is_empty() && scanner.eat(THOUSANDS, ',') {
        digits += scanner.digits();
    }
    let fraction = if scanner.eat(POINT, '.') { scanner.digits() } else { "" };
    digits += fraction;
    let exponent = scanner.exponent()? - fraction.len() as i64;
    scanner.skip_white(TRAILING_WHITE);
    sign = sign.or_else(|| scanner.sign(TRAILING_SIGN));
    let is_closed = !in_parentheses || scanner.eat(PARENTHESES, ')');
    if !has_currency {
        scanner.eat(CURRENCY, '¤');
    }
    scanner.skip_white(TRAILING_WHITE);
    let is_whole = is_closed && !digits.is_empty() && scanner.rest.is_empty();
    is_whole.then_some(Decimal { is_negative: sign == Some(true), digits, exponent })
}

struct Scanner<'a> {
    rest: &'a str,
    styles: Styles,
}

impl<'a> Scanner<'a> {
    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !accept(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn digits(&mut self) -> &'a str {
        self.take_while(|c| c.is_ascii_digit())
    }

    fn skip_white(&mut self, flag: i32) {
        if self.styles.allow(flag) {
            self.rest = self.rest.trim_start_matches(WHITE);
        }
    }

    fn eat(&mut self, flag: i32, symbol: char) -> bool {
        let rest = self.rest.strip_prefix(symbol).filter(|_| self.styles.allow(flag));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Whether the sign, if there is one, is a minus.
    fn sign(&mut self, flag: i32) -> Option<bool> {
        if self.eat(flag, '-') { Some(true) } else { self.eat(flag, '+').then_some(false) }
    }

    /// Zero if there is none, and `None` if it has no digits.
    fn exponent(&mut self) -> Option<i64> {
        if !self.eat(EXPONENT, 'e') && !self.eat(EXPONENT, 'E') {
            return Some(0);
        }
        let is_negative = self.sign(EXPONENT) == Some(true);
        let digits = Some(self.digits()).filter(|digits| !digits.is_empty())?;
        let magnitude = i64::from(digits.parse().unwrap_or(i32::MAX));
        Some(if is_negative { -magnitude } else { magnitude })
    }
}
