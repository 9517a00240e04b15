//! The order of strings, and the case of characters.
//!
//! The cultural order is the invariant culture's for ASCII text. Other characters follow in the
//! order of their codes, where Mono would sort them among the letters.

use std::cmp::Ordering;

use crate::limits;

/// ASCII's symbols in their cultural order. They sort before the digits and letters.
const SYMBOLS: &[u8] = b" \t\n\x0B\x0C\r!\"#$%&()*,./:;?@[\\]^_`{|}~+<=>";

const APOSTROPHE: u16 = b'\'' as u16;
const HYPHEN: u16 = b'-' as u16;

pub(crate) fn upper(unit: u16) -> u16 {
    // The invariant culture keeps µ, ı and ſ out of the Latin and Greek alphabets.
    if matches!(unit, 0xB5 | 0x131 | 0x17F) { unit } else { map_case(unit, char::to_uppercase) }
}

pub(crate) fn lower(unit: u16) -> u16 {
    map_case(unit, char::to_lowercase)
}

/// .NET maps only the characters whose other case is one character too.
fn map_case<I: ExactSizeIterator<Item = char>>(unit: u16, map: fn(char) -> I) -> u16 {
    let mapped = char::from_u32(unit.into()).map(map).filter(|mapped| mapped.len() == 1);
    mapped.and_then(|mut mapped| u16::try_from(mapped.next()?).ok()).unwrap_or(unit)
}

/// Compares by letters first, then by case, lower first, and last by hyphens and apostrophes.
pub(crate) fn cultural(a: &[u16], b: &[u16], ignore_case: bool) -> Ordering {
    limits::spend_elements(a.len() + b.len());
    let key = |text: &[u16]| {
        let (mut letters, mut cases, mut marks) = (Vec::new(), Vec::new(), Vec::new());
        for &unit in text {
            if matches!(unit, APOSTROPHE | HYPHEN) {
                marks.push((letters.len(), unit));
            } else {
                let symbol = SYMBOLS.iter().position(|&symbol| u16::from(symbol) == unit);
                letters.push(symbol.unwrap_or(SYMBOLS.len() + usize::from(lower(unit))));
                cases.push(!ignore_case && lower(unit) != unit);
            }
        }
        (letters, cases, marks)
    };
    key(a).cmp(&key(b))
}
