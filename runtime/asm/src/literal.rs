//! The spelling of names and literals, both ways, so that the parser and the printer agree.

use udonc_program::{Interpolation, Opcode, hex};

pub(crate) const INTERPOLATIONS: [(Interpolation, &str); 3] = [
    (Interpolation::None, "none"),
    (Interpolation::Linear, "linear"),
    (Interpolation::Smooth, "smooth"),
];

/// The sync property that stands for the whole variable.
pub(crate) const WHOLE_VARIABLE: &str = "this";

/// The bits of .NET's `float.NaN` and `double.NaN`.
pub(crate) const SINGLE_NAN: u64 = 0xFFC0_0000;
pub(crate) const DOUBLE_NAN: u64 = 0xFFF8 << 48;

/// VRChat's scanner sees UTF-16 units, of which a surrogate is no letter.
pub(crate) fn starts_word(char: char) -> bool {
    char == '_' || char.is_alphabetic() && char.len_utf16() == 1
}

pub(crate) fn continues_word(char: char) -> bool {
    starts_word(char) || char.is_ascii_digit() || "<>[]".contains(char)
}

pub(crate) fn opcode(word: &str) -> Option<Opcode> {
    Opcode::ALL.into_iter().find(|opcode| opcode.mnemonic() == word)
}

pub(crate) fn is_keyword(word: &str) -> bool {
    matches!(word, "null" | "this" | "true" | "false") || opcode(word).is_some()
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(starts_word) && text.chars().all(continues_word) && !is_keyword(text)
}

/// The string in VRChat's form, whose one escape is `\n`, if that can say it.
pub(crate) fn plain_string(units: &[u16]) -> Option<String> {
    let text = String::from_utf16(units).ok()?;
    let is_unsafe = |char: char| char == '"' || char.is_control() && !"\n\t".contains(char);
    let is_plain = !text.contains(is_unsafe) && !text.contains("\\n");
    is_plain.then(|| format!("\"{}\"", text.replace('\n', "\\n")))
}

/// The string in VRChat's form if it has one, and otherwise as `e"..."`.
pub(crate) fn string(units: &[u16]) -> String {
    plain_string(units).unwrap_or_else(|| format!("e{}", escape(units, '"')))
}

pub(crate) fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

/// The text between two `quote`s, with the dialect's escapes.
pub(crate) fn escape(units: &[u16], quote: char) -> String {
    let pieces = char::decode_utf16(units.iter().copied()).map(|decoded| match decoded {
        Ok(char) if char == quote || char == '\\' => format!("\\{char}"),
        Ok(char) if char.is_control() => char.escape_default().to_string(),
        Ok(char) => char.to_string(),
        Err(lone) => format!("\\u{{{:x}}}", lone.unpaired_surrogate()),
    });
    format!("{quote}{}{quote}", pieces.collect::<String>())
}

/// The inverse of [`escape`], for the text between the quotes.
pub(crate) fn unescape(text: &str) -> Option<Vec<u16>> {
    let (mut units, mut chars) = (Vec::new(), text.chars());
    while let Some(char) = chars.next() {
        let escape = if char == '\\' { Some(chars.next()?) } else { None };
        let code: u32 = match escape {
            None => char.into(),
            Some(char @ ('\\' | '"' | '\'' | '`')) => char.into(),
            Some('0') => '\0'.into(),
            Some('t') => '\t'.into(),
            Some('n') => '\n'.into(),
            Some('r') => '\r'.into(),
            Some('u') => {
                let (digits, rest) = chars.as_str().strip_prefix('{')?.split_once('}')?;
                chars = rest.chars();
                u32::from_str_radix(digits, 16).ok()?
            }
            Some(_) => return None,
        };
        match u16::try_from(code) {
            Ok(unit) => units.push(unit),
            Err(_) => units.extend(&*char::from_u32(code)?.encode_utf16(&mut [0; 2])),
        }
    }
    Some(units)
}

/// What VRChat makes of `digits.digits`: Mono parses a double and then narrows it.
pub(crate) fn plain_float(text: &str) -> Option<f32> {
    text.parse::<f64>().ok().map(|wide| wide as f32)
}

/// Converts between .NET's byte order and the written one, in either direction.
fn swap_guid(mut bytes: [u8; 16]) -> [u8; 16] {
    [0..4, 4..6, 6..8].into_iter().for_each(|field| bytes[field].reverse());
    bytes
}

pub(crate) fn guid(bytes: [u8; 16]) -> String {
    let digits = hex::encode(&swap_guid(bytes));
    format!("\"{}\"", [0..8, 8..12, 12..16, 16..20, 20..32].map(|field| &digits[field]).join("-"))
}

pub(crate) fn parse_guid(text: &str) -> Option<[u8; 16]> {
    hex::decode(&text.replace('-', "")).ok()?.try_into().ok().map(swap_guid)
}

const MAX_DECIMAL_SCALE: usize = 28;

/// `None` when the flags are those of no valid decimal.
pub(crate) fn decimal([flags, high, low, middle]: [u32; 4]) -> Option<String> {
    let scale = (flags >> 16 & 0x7FFF) as usize;
    if flags & 0xFFFF != 0 || scale > MAX_DECIMAL_SCALE {
        return None;
    }
    let magnitude = u128::from(high) << 64 | u128::from(middle) << 32 | u128::from(low);
    let digits = format!("{magnitude:0width$}", width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    let (sign, dot) = (if flags >> 31 == 1 { "-" } else { "" }, if scale > 0 { "." } else { "" });
    Some(format!("{sign}{whole}{dot}{fraction}"))
}

pub(crate) fn parse_decimal(is_negative: bool, text: &str) -> Option<[u32; 4]> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let magnitude: u128 = format!("{whole}{fraction}").parse().ok()?;
    let flags = u32::from(is_negative) << 31 | (fraction.len() as u32) << 16;
    let words = [flags, (magnitude >> 64) as u32, magnitude as u32, (magnitude >> 32) as u32];
    (magnitude >> 96 == 0 && fraction.len() <= MAX_DECIMAL_SCALE).then_some(words)
}
