//! The values of literals.

use std::ops::RangeInclusive;

use super::Token;
use crate::ast::{FloatSuffix, IntSuffix, Literal};
use crate::{Diagnostic, Span, codes};

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// The value of a literal token whose source is `text`.
pub(crate) fn decode(token: Token, text: &str, span: Span) -> Result<Literal> {
    match token {
        Token::Number => number(text, span),
        Token::Str => string(text, span),
        Token::Char => character(text, span),
        _ => Ok(Literal::Bool(token == Token::True)),
    }
}

fn bad(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(codes::BAD_LITERAL, span, message)
}

fn number(text: &str, span: Span) -> Result<Literal> {
    let (radix, body) = match text.split_at_checked(2) {
        Some(("0x", body)) => (16, body),
        Some(("0o", body)) => (8, body),
        Some(("0b", body)) => (2, body),
        _ => (10, text),
    };
    let is_suffix = |c: char| {
        c.is_alphabetic() && !c.is_digit(radix) && !(radix == 10 && matches!(c, 'e' | 'E'))
    };
    let (written, suffix) = body.split_at(body.find(is_suffix).unwrap_or(body.len()));
    let digits = written.replace('_', "");
    let float_suffix = match suffix {
        "f32" => Some(FloatSuffix::F32),
        "f64" => Some(FloatSuffix::F64),
        _ => None,
    };
    let is_float = radix == 10 && (float_suffix.is_some() || digits.contains(['.', 'e', 'E']));
    let int_suffix = int_suffix(suffix).filter(|_| !is_float);
    if !suffix.is_empty() && int_suffix.is_none() && !(is_float && float_suffix.is_some()) {
        return Err(bad_suffix(&text[..text.len() - suffix.len()], suffix, span).into());
    }
    if is_float {
        digits.parse::<f64>().map_err(|_| bad(span, format!("`{text}` is not a number")))?;
        return Ok(Literal::Float { text: digits.into(), suffix: float_suffix });
    }
    let value = u128::from_str_radix(&digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => bad(span, "this integer is too large for any type"),
        _ => bad(span, format!("`{text}` is not a number in base {radix}")),
    })?;
    Ok(Literal::Int { value, suffix: int_suffix })
}

fn int_suffix(suffix: &str) -> Option<IntSuffix> {
    Some(match suffix {
        "i8" => IntSuffix::I8,
        "i16" => IntSuffix::I16,
        "i32" => IntSuffix::I32,
        "i64" => IntSuffix::I64,
        "isize" => IntSuffix::Isize,
        "u8" => IntSuffix::U8,
        "u16" => IntSuffix::U16,
        "u32" => IntSuffix::U32,
        "u64" => IntSuffix::U64,
        "usize" => IntSuffix::Usize,
        _ => return None,
    })
}

fn bad_suffix(number: &str, suffix: &str, span: Span) -> Diagnostic {
    let ours = match suffix.to_ascii_lowercase().as_str() {
        "i128" | "u128" => return codes::left_out(span, "128-bit integers", "use `i64` or `u64`"),
        "f" if number.contains(['.', 'e', 'E']) => "",
        "f" => ".0",
        "d" | "m" => "f64",
        "l" => "i64",
        "u" => "u32",
        "ul" | "lu" => "u64",
        _ => {
            return bad(span, format!("`{number}` cannot have the suffix `{suffix}`"))
                .with_hint("a suffix is the number's type, as in `1u8` or `1.5f64`");
        }
    };
    codes::csharp(span, &format!("the suffix `{suffix}`"), &format!("write `{number}{ours}`"))
        .with_fix(span, format!("{number}{ours}"))
}

fn string(text: &str, span: Span) -> Result<Literal> {
    if let Some(quote) = text.find('"').filter(|_| text.starts_with(['$', '@'])) {
        let quoted = &text[quote..];
        let (habit, ours) = if text[..quote].contains('$') {
            ("`$\"…\"`", format!("format!({quoted})"))
        } else {
            ("`@\"…\"`", format!("r{quoted}"))
        };
        return Err(codes::csharp(span, habit, &format!("write `{ours}`")).into());
    }
    let chars = unescape(text, span)?.into_iter().map(|(c, _)| c);
    Ok(if text.starts_with('b') {
        Literal::ByteStr(chars.map(|c| c as u8).collect())
    } else {
        Literal::Str(chars.collect())
    })
}

fn character(text: &str, span: Span) -> Result<Literal> {
    let error = match unescape(text, span)?[..] {
        [(c, _)] if text.starts_with('b') => {
            return Ok(Literal::Int { value: c.into(), suffix: Some(IntSuffix::U8) });
        }
        [(c, _)] if c.len_utf16() == 1 => return Ok(Literal::Char(c)),
        [_] => bad(span, "this character needs two UTF-16 units, and a `char` holds one"),
        _ => bad(span, "a `char` holds exactly one character"),
    };
    Err(error.with_hint("for a string, use double quotes").into())
}

/// The characters of a quoted literal, each with the place where it is written.
pub(crate) fn unescape(text: &str, span: Span) -> Result<Vec<(char, Span)>> {
    let prefix = &text[..text.find(['"', '\'']).unwrap_or(0)];
    let (is_bytes, is_raw) = (prefix.starts_with('b'), prefix.contains('r'));
    let end = text.len() - 1 - prefix.matches('#').count();
    let mut rest = &text[prefix.len() + 1..end];
    let offset = |rest: &str| span.start + (end - rest.len()) as u32;
    let mut chars = Vec::with_capacity(rest.len());
    while let Some(first) = take_char(&mut rest) {
        let start = offset(rest) - first.len_utf8() as u32;
        let value = match first {
            '\r' if rest.starts_with('\n') => continue,
            '\\' if !is_raw && rest.starts_with(['\r', '\n']) => {
                rest = rest.trim_ascii_start();
                continue;
            }
            '\\' if !is_raw => escape(&mut rest, is_bytes),
            _ if is_bytes && !first.is_ascii() => Err("a byte is ASCII, or written as `\\xFF`"),
            _ => Ok(first),
        };
        let place = Span::new(span.file, start, offset(rest));
        let written = || &text[(start - span.start) as usize..end - rest.len()];
        let error = |hint| bad(place, format!("`{}` is not valid here", written())).with_hint(hint);
        chars.push((value.map_err(error)?, place));
    }
    Ok(chars)
}

fn take_char(rest: &mut &str) -> Option<char> {
    let first = rest.chars().next()?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

/// Reads what follows a backslash. The error is a hint.
fn escape(rest: &mut &str, is_bytes: bool) -> std::result::Result<char, &'static str> {
    let hex = |digits: &str, lengths: RangeInclusive<usize>| {
        let plain = digits.replace('_', "");
        let is_well_formed = lengths.contains(&plain.len()) && !digits.starts_with(['+', '_']);
        char::from_u32(u32::from_str_radix(&plain, 16).ok().filter(|_| is_well_formed)?)
    };
    match take_char(rest) {
        Some('n') => Ok('\n'),
        Some('r') => Ok('\r'),
        Some('t') => Ok('\t'),
        Some('0') => Ok('\0'),
        Some(same @ ('\\' | '\'' | '"')) => Ok(same),
        Some('x') => {
            let hint = "`\\x` takes two hexadecimal digits, in text up to `\\x7F`";
            let (digits, after) = rest.split_at_checked(2).ok_or(hint)?;
            *rest = after;
            hex(digits, 2..=2).filter(|c| is_bytes || c.is_ascii()).ok_or(hint)
        }
        Some('u') if !is_bytes => {
            let hint = "write a Unicode character as `\\u{3042}`";
            let braced = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
            let (digits, after) = braced.ok_or(hint)?;
            *rest = after;
            hex(digits, 1..=6).ok_or(hint)
        }
        _ => Err("write a backslash as `\\\\`, or use a raw string: `r\"…\"`"),
    }
}
