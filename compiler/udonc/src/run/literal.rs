//! The Rust-like literals that `--set` and `--event` take, typed by the symbol that gets them.

use std::str::Chars;

use udonc_program::{Array, Type, TypeKind, Value};

/// `None` if `text` is no value of the type.
pub(super) fn parse(text: &str, ty: &Type) -> Option<Value> {
    let text = text.trim();
    match ty {
        Type::Boolean => text.parse().ok().map(Value::Boolean),
        Type::Single => number(text).parse().ok().map(Value::Single),
        Type::Double => number(text).parse().ok().map(Value::Double),
        Type::String => quoted(text, '"').map(|text| Value::string(text.as_str())),
        Type::Char => match quoted(text, '\'')?.encode_utf16().collect::<Vec<_>>()[..] {
            [unit] => Some(Value::Char(unit)),
            _ => None,
        },
        Type::Vector2 => floats(text).map(Value::Vector2),
        Type::Vector3 => floats(text).map(Value::Vector3),
        Type::Vector4 => floats(text).map(Value::Vector4),
        Type::Quaternion => floats(text).map(Value::Quaternion),
        Type::Color => floats(text).map(Value::Color),
        Type::Array(element) => {
            let items = list(text.strip_prefix('[')?.strip_suffix(']')?);
            let items: Option<Vec<_>> =
                items.into_iter().map(|item| parse(item, element)).collect();
            Some(Value::Array(Array::from_values(element, items?)))
        }
        Type::Object => [Type::Int32, Type::Single, Type::Boolean, Type::String]
            .iter()
            .find_map(|ty| parse(text, ty)),
        _ if ty.primitive_size().is_some() => integer(text, ty),
        _ if *ty == Type::vrc_url() => {
            quoted(text, '"').map(|text| Value::Url(text.as_str().into()))
        }
        _ if ty.kind() == TypeKind::Enum => {
            Some(Value::enumeration(ty.clone(), integer(text, &Type::Int32)?.bits()?))
        }
        _ => (text == "None").then_some(Value::Null),
    }
}

/// Splits at the commas that are outside quotes and brackets.
pub(super) fn list(text: &str) -> Vec<&str> {
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0);
    let (mut quote, mut is_escaped) = (None, false);
    for (at, character) in text.char_indices() {
        match (quote, character) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = (character != open).then_some(open),
            (None, '"' | '\'') => quote = Some(character),
            (None, '(' | '[') => depth += 1,
            (None, ')' | ']') => depth -= 1,
            (None, ',') if depth == 0 => {
                items.push(&text[std::mem::replace(&mut start, at + 1)..at])
            }
            _ => {}
        }
    }
    items.extend(Some(&text[start..]).filter(|last| !last.trim().is_empty()));
    items
}

fn number(text: &str) -> String {
    text.replace('_', "")
}

fn integer(text: &str, ty: &Type) -> Option<Value> {
    let text = number(text);
    let (sign, digits) = text.strip_prefix('-').map_or((1, &*text), |digits| (-1, digits));
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)].into_iter();
    let (digits, radix) =
        prefixed.filter_map(|(it, radix)| Some((digits.strip_prefix(it)?, radix))).next()?;
    let value = sign * i128::from(u64::from_str_radix(digits, radix).ok()?);
    let size = 1i128 << (ty.primitive_size()? * 8);
    let min = if matches!(ty, Type::SByte | Type::Int16 | Type::Int32 | Type::Int64) {
        -size / 2
    } else {
        0
    };
    Value::from_bits(ty, value as u64).filter(|_| (min..min + size).contains(&value))
}

/// `(1, 2, 3)`, after any name such as `Vector3::new`.
fn floats<const N: usize>(text: &str) -> Option<[f32; N]> {
    let items = list(text.split_once('(')?.1.strip_suffix(')')?);
    let items: Option<Vec<f32>> =
        items.iter().map(|item| number(item.trim()).parse().ok()).collect();
    items?.try_into().ok()
}

fn quoted(text: &str, quote: char) -> Option<String> {
    let mut characters = text.strip_prefix(quote)?.strip_suffix(quote)?.chars();
    let mut unescaped = String::new();
    while let Some(character) = characters.next() {
        match character {
            '\\' => unescaped.push(escaped(&mut characters)?),
            _ if character == quote => return None,
            _ => unescaped.push(character),
        }
    }
    Some(unescaped)
}

/// Reads what follows a backslash.
fn escaped(characters: &mut Chars) -> Option<char> {
    match characters.next()? {
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        '0' => Some('\0'),
        'u' => {
            let (digits, rest) = characters.as_str().strip_prefix('{')?.split_once('}')?;
            *characters = rest.chars();
            char::from_u32(u32::from_str_radix(digits, 16).ok()?)
        }
        itself @ ('\\' | '"' | '\'') => Some(itself),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_must_fit_their_type() {
        assert_eq!(parse("-0x80", &Type::SByte), Some(Value::SByte(-128)));
        assert_eq!(parse("1_000", &Type::UInt16), Some(Value::UInt16(1000)));
        assert_eq!((parse("128", &Type::SByte), parse("-1", &Type::UInt32)), (None, None));
    }

    #[test]
    fn commas_inside_strings_and_brackets_do_not_split() {
        assert_eq!(list(r#"1, "a,\"b", [2, 3],"#), ["1", r#" "a,\"b""#, " [2, 3]"]);
    }

    #[test]
    fn strings_take_rusts_escapes() {
        assert_eq!(parse(r#""a\n\u{3042}\"""#, &Type::String), Some(Value::string("a\nあ\"")));
        assert_eq!(parse(r#""a"b""#, &Type::String), None);
    }
}
