//! `System.Char`. Its categories follow a newer Unicode than Mono's.

use udonc_program::{Str, Type};
use unicode_general_category::get_general_category;

use super::checked_range;
use super::culture::Culture;
use crate::Externs;
use crate::binding::{Char, Class};
use crate::fault::{FaultKind, Result};
use crate::text::collation::{lower, upper};

type Test = fn(u16) -> bool;

const TESTS: [(&str, Test); 14] = [
    ("IsControl", |unit| category(unit) == "Cc"),
    ("IsDigit", |unit| category(unit) == "Nd"),
    ("IsLetter", |unit| category(unit).starts_with('L')),
    ("IsLetterOrDigit", |unit| category(unit).starts_with('L') || category(unit) == "Nd"),
    ("IsLower", |unit| category(unit) == "Ll"),
    ("IsUpper", |unit| category(unit) == "Lu"),
    ("IsNumber", |unit| category(unit).starts_with('N')),
    ("IsPunctuation", |unit| category(unit).starts_with('P')),
    ("IsSeparator", |unit| category(unit).starts_with('Z')),
    ("IsSymbol", |unit| category(unit).starts_with('S')),
    ("IsWhiteSpace", is_white),
    ("IsSurrogate", |unit| matches!(unit, 0xD800..0xE000)),
    ("IsHighSurrogate", |unit| matches!(unit, 0xD800..0xDC00)),
    ("IsLowSurrogate", |unit| matches!(unit, 0xDC00..0xE000)),
];

pub(super) fn add(externs: &mut Externs) {
    let class = &mut externs.class(Type::Char);
    for (name, test) in TESTS {
        class.function(name, move |Char(unit): Char| test(unit));
        class.function(name, move |text: Str, index: i32| Ok(test(tail(&text, index)?[0])));
    }
    for (name, map) in [("ToUpper", upper as fn(u16) -> u16), ("ToLower", lower)] {
        let change = move |Char(unit): Char| Char(map(unit));
        class.function(name, change);
        class.function(&format!("{name}Invariant"), change);
        class.function(name, move |unit: Char, _: Culture| change(unit));
    }
    class.function("ToString", |Char(unit): Char| Str::from(vec![unit]));
    code_points(class);
}

fn code_points(class: &mut Class<'_>) {
    class.function("IsSurrogatePair", |Char(high): Char, Char(low): Char| {
        surrogate_pair(&[high, low]).is_some()
    });
    class.function("IsSurrogatePair", |text: Str, index: i32| {
        Ok(surrogate_pair(tail(&text, index)?).is_some())
    });
    class.function("ConvertToUtf32", |Char(high): Char, Char(low): Char| {
        surrogate_pair(&[high, low])
            .ok_or_else(|| FaultKind::ArgumentOutOfRange.because("not a surrogate pair"))
    });
    class.function("ConvertToUtf32", |text: Str, index: i32| {
        first_code_point(tail(&text, index)?)
            .ok_or_else(|| FaultKind::Argument.because("a surrogate is unpaired"))
    });
    class.function("ConvertFromUtf32", |code: i32| {
        let text = char::from_u32(code.cast_unsigned()).map(|scalar| Str::from(scalar.to_string()));
        text.ok_or_else(|| {
            FaultKind::ArgumentOutOfRange.because(format!("{code:#X} is not a character"))
        })
    });
}

pub(super) fn is_white(unit: u16) -> bool {
    char::from_u32(unit.into()).is_some_and(char::is_whitespace)
}

/// The abbreviation of the general category, such as `Lu`.
fn category(unit: u16) -> &'static str {
    char::from_u32(unit.into()).map_or("Cs", |scalar| get_general_category(scalar).abbreviation())
}

/// The text from `index` on, of which there must be some.
fn tail(text: &[u16], index: i32) -> Result<&[u16]> {
    Ok(&text[checked_range(index, 1, text.len())?.start..])
}

/// The code point that `units` starts with.
fn first_code_point(units: &[u16]) -> Option<i32> {
    char::decode_utf16(units.iter().copied()).next()?.ok().map(|scalar| scalar as i32)
}

fn surrogate_pair(units: &[u16]) -> Option<i32> {
    first_code_point(units).filter(|&code| code > 0xFFFF)
}
