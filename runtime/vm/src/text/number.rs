//! The standard numeric formats: a letter, and a precision of up to two digits.

use udonc_program::{Str, Value};

use super::digits::Digits;
use super::{custom, integer_of};
use crate::fault::{Fault, FaultKind, Result};

/// The digits of a float type.
struct Precisions {
    /// How many it shows by default.
    usual: i32,
    /// How many tell any two of its values apart.
    exact: i32,
}

const SINGLE: Precisions = Precisions { usual: 7, exact: 9 };
const DOUBLE: Precisions = Precisions { usual: 15, exact: 17 };

/// Those of `u64::MAX`, so that `G` shows any integer in full.
const INTEGER_DIGITS: i32 = 20;

#[derive(Clone, Copy)]
struct Standard {
    /// In upper case.
    letter: char,
    is_lower: bool,
    precision: Option<i32>,
}

impl Standard {
    /// `None` for a custom format.
    fn parse(format: &[u16]) -> Option<Standard> {
        let format = String::from_utf16_lossy(format);
        let mut rest = format.chars();
        let letter = Some(rest.next().unwrap_or('G')).filter(char::is_ascii_alphabetic)?;
        let precision = match rest.as_str() {
            "" => None,
            digits if digits.bytes().all(|digit| digit.is_ascii_digit()) => {
                Some(digits.parse().ok().filter(|&precision| precision < 100)?)
            }
            _ => return None,
        };
        Some(Standard {
            letter: letter.to_ascii_uppercase(),
            is_lower: letter.is_lowercase(),
            precision,
        })
    }

    fn cased(self, text: String) -> String {
        if self.is_lower { text.to_ascii_lowercase() } else { text }
    }
}

/// Formats an integer or a float.
pub(super) fn format(value: &Value, format: &[u16]) -> Result<Str> {
    match *value {
        Value::Single(x) => float(x.into(), SINGLE, format, |text| text.parse() == Ok(x)),
        Value::Double(x) => float(x, DOUBLE, format, |text| text.parse() == Ok(x)),
        _ => integer(value, format),
    }
    .ok_or_else(|| bad_format(format))
}

pub(super) fn bad_format(format: &[u16]) -> Fault {
    FaultKind::Format.because(format!("`{}` is not a format for this type", Str::from(format)))
}

fn integer(value: &Value, format: &[u16]) -> Option<Str> {
    let number = integer_of(value)?;
    if format.is_empty() {
        return Some(number.to_string().into());
    }
    let digits = Digits::of_integer(number);
    let Some(standard) = Standard::parse(format) else {
        return Some(custom::format(digits, format));
    };
    let width = standard.precision.unwrap_or(0) as usize;
    let text = match standard.letter {
        'D' => format!("{}{:0width$}", sign(&digits), number.unsigned_abs()),
        'X' => standard.cased(format!("{:0width$X}", value.bits()?)),
        _ => decimal(digits, standard, INTEGER_DIGITS)?,
    };
    Some(text.into())
}

fn float(
    x: f64,
    Precisions { usual, exact }: Precisions,
    format: &[u16],
    reads_back: impl Fn(&str) -> bool,
) -> Option<Str> {
    match x {
        f64::INFINITY => return Some("Infinity".into()),
        f64::NEG_INFINITY => return Some("-Infinity".into()),
        _ if x.is_nan() => return Some("NaN".into()),
        _ => {}
    }
    let Some(standard) = Standard::parse(format) else {
        return Some(custom::format(Digits::of_float(x, usual), format));
    };
    let show = |standard, precision| decimal(Digits::of_float(x, precision), standard, precision);
    let text = match (standard.letter, standard.precision) {
        ('R', _) => {
            let general = Standard { letter: 'G', is_lower: false, precision: None };
            show(general, usual).filter(|text| reads_back(text)).or_else(|| show(general, exact))
        }
        ('E', Some(precision)) if precision >= usual => show(standard, exact),
        ('G', Some(precision)) if precision > usual => show(standard, exact),
        _ => show(standard, usual),
    };
    text.map(Str::from)
}

/// The formats that integers and floats share. `general_precision` is the default for `G`.
fn decimal(digits: Digits, standard: Standard, general_precision: i32) -> Option<String> {
    let places = standard.precision.unwrap_or(2);
    let fixed = |digits: Digits, grouped| {
        let digits = digits.clone().rounded(digits.scale + places);
        (sign(&digits), positional(&digits, digits.scale, places, grouped))
    };
    Some(match standard.letter {
        'F' | 'N' => {
            let (sign, text) = fixed(digits, standard.letter == 'N');
            format!("{sign}{text}")
        }
        'P' => {
            let (sign, text) = fixed(digits.times_ten_to(2), true);
            format!("{sign}{text} %")
        }
        'C' => match fixed(digits, true) {
            ("", text) => format!("¤{text}"),
            (_, text) => format!("(¤{text})"),
        },
        'E' => {
            let places = standard.precision.unwrap_or(6);
            standard.cased(scientific(&digits.rounded(places + 1), places, 3))
        }
        'G' => {
            let precision = standard.precision.filter(|&precision| precision > 0);
            standard.cased(general(digits, precision.unwrap_or(general_precision)))
        }
        _ => return None,
    })
}

fn general(digits: Digits, precision: i32) -> String {
    let digits = digits.rounded(precision);
    if digits.scale > precision || digits.scale < -3 {
        return scientific(&digits, digits.len() - 1, 2);
    }
    let places = (digits.len() - digits.scale).max(0);
    format!("{}{}", sign(&digits), positional(&digits, digits.scale, places, false))
}

fn scientific(digits: &Digits, places: i32, exponent_width: usize) -> String {
    let exponent = if digits.is_zero() { 0 } else { digits.scale - 1 };
    let width = exponent_width + 1;
    format!("{}{}E{exponent:+0width$}", sign(digits), positional(digits, 1, places, false))
}

/// The digits with a point after the first `point` of them, and `places` more after that.
fn positional(digits: &Digits, point: i32, places: i32, grouped: bool) -> String {
    let mut text = String::from(if point > 0 { "" } else { "0" });
    for position in 0..point {
        if grouped && position > 0 && (point - position) % 3 == 0 {
            text.push(',');
        }
        text.push(digits.at(position));
    }
    text.extend((places > 0).then_some('.'));
    text.extend((point..point + places).map(|position| digits.at(position)));
    text
}

fn sign(digits: &Digits) -> &'static str {
    if digits.is_negative { "-" } else { "" }
}
