//! Damage that knows nothing of a file's structure.

use std::ops::Range;

use crate::random::Random;

/// What starts, ends or escapes a token, and what editors and input methods leave behind.
#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "\"", "'", "\\", "/*", "*/", "//", "///", "//!", "r#\"", "\"#", "r\"", "b'", "b\"", "@\"", "$\"",
    "{", "}", "{{", "{:", "{:>", "{0:.*}", ":1$", "(", ")", "[", "]", "<", ">", "#", "#!", "%", "&",
    "*", "@", ":", ",", ";", ".", "..", "_", "-", "0x", "0b", "1e", "1e999", "0", "u8", "f32",
    "340282366920938463463374607431768211456", "\\u{", "\\u{D800}", "\\u{110000}", "\\x", "\\\n",
    "\n", "\r", "\t", "\0", "\x1b", "\u{85}", "\u{2028}", "\u{feff}", "\u{202e}", "\u{301}", "扉",
    "é", "😀", "　", "“", "”", "’", "（", "；", "１", "＂", "／",
];

const WORDS: [u32; 9] = [0, 1, 2, 0x7f, 0x100, 1 << 20, i32::MAX as u32, 1 << 31, u32::MAX];

/// A text, or some of one, with a few characters inserted, dropped or repeated.
pub(super) fn damage_text(random: &mut Random, texts: &[String]) -> String {
    let mut text: Vec<_> = random.pick_ref(texts).chars().collect();
    if random.percent(70) {
        text = text[stretch(random, text.len(), 400)].to_vec();
    }
    for _ in 0..random.between(1, 8) {
        let place = stretch(random, text.len(), 4);
        let replacement = match random.below(8) {
            0 => Vec::new(),
            1 => text[stretch(random, text.len(), 40)].repeat(random.between(1, 3)),
            2 => text[place.clone()].repeat(random.between(2, 400)),
            3 => vec![char::from(random.bits() as u8)],
            _ => random.pick(FRAGMENTS).chars().collect(),
        };
        text.splice(place, replacement);
    }
    text.into_iter().collect()
}

/// Most changes keep the length, so that a reader gets past them.
pub(super) fn damage_bytes(random: &mut Random, mut bytes: Vec<u8>) -> Vec<u8> {
    for _ in 0..random.between(1, 3) {
        let at = random.below(bytes.len() + 1);
        let copied = bytes[stretch(random, bytes.len(), 60)].to_vec();
        let (removed, inserted) = match random.below(8) {
            0 => (random.below(60), Vec::new()),
            1 => (0, copied),
            2 => (copied.len(), copied),
            3 => (4, random.pick(&WORDS).to_le_bytes().into()),
            // The tags of Odin's entries.
            4 | 5 => (1, vec![random.below(0x34) as u8]),
            6 => (1, vec![random.pick(b"[],.+` :-{}\n\"'")]),
            _ => (1, vec![random.bits() as u8]),
        };
        bytes.splice(at..(at + removed).min(bytes.len()), inserted);
    }
    bytes
}

/// At most `longest` of `length` positions.
pub(super) fn stretch(random: &mut Random, length: usize, longest: usize) -> Range<usize> {
    let start = random.below(length + 1);
    start..length.min(start + random.below(longest + 1))
}
