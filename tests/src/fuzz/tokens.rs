//! Changes to a text, token by token. The tokens are rough, and suit `.ud` and assembly alike.

use super::bytes::stretch;
use crate::random::Random;

/// Tokens that can often stand for each other.
#[rustfmt::skip]
const FAMILIES: &[&[&str]] = &[
    &["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"],
    &["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="],
    &["==", "!=", "<", "<=", ">", ">="],
    &["&&", "||"],
    &["..", "..="],
    &["true", "false"],
    &["break", "continue", "return"],
    &["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "usize", "isize", "f32", "f64"],
    &["min", "max", "pow", "wrapping_add", "wrapping_mul", "saturating_sub", "rem_euclid"],
    &["take", "skip", "step_by"],
    &["first", "last", "pop"],
    &["PUSH", "POP", "COPY", "JUMP", "JUMP_IF_FALSE", "JUMP_INDIRECT", "EXTERN", "ANNOTATION"],
];

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "2", "3", "4", "5", "7", "8", "16", "31", "32", "33", "63", "64", "127", "128", "255",
    "256", "1000", "65535", "2147483647", "4294967295",
];

const FRACTIONS: &[&str] = &["0.0", "0.5", "1.0", "2.5", "0.1", "1e-40", "16777217.0", "3e38"];

#[rustfmt::skip]
const PHRASES: &[&str] = &[
    "mut", "&", "&mut", "*", "!", "-", "?", "_", "..", "()", "[]", "{}", "Self", "self", "this",
    "pub", "async", "const", "static", "ref", "move", "impl", "None", "Some", ".await", ".clone()",
    "::<>", "::<_>", "as _", "|| ", "loop {}", "return", "panic!()", "#[sync]", "#[network]",
    "#[test]", "#[derive(Clone, PartialEq, Debug, Default)]", "<T>", "where", "'a", "crate::",
];

const SPACES: &[&str] =
    &[" ", "\t", "\n", "\n\n\n", " // a\n", "\n// b\n", " /* c */ ", " /* d\n */ ", "\n/// e\n"];

/// Changes that usually leave a program valid, and alter what it computes.
pub(super) fn vary(random: &mut Random, texts: &[String]) -> String {
    let mut tokens = split(random.pick_ref::<String>(texts));
    let mut wanted = random.between(1, 4);
    for _ in 0..1000 {
        wanted -= usize::from(vary_once(random, &mut tokens).is_some());
        if wanted == 0 {
            break;
        }
    }
    tokens.concat()
}

/// One item of a text, which may be scrambled, with other space and comments between its tokens.
pub(super) fn respace(random: &mut Random, texts: &[String]) -> String {
    let text = if random.percent(30) { scramble(random, texts) } else { random.pick(texts) };
    let items: Vec<_> = text.split_inclusive("\n}\n").collect();
    let mut tokens = split(random.try_pick(&items).unwrap_or_default());
    for _ in 0..random.between(1, 12) {
        let at = random.below(tokens.len() + 1);
        match tokens.get(at) {
            Some(&"\n") if random.percent(50) => tokens[at] = " ",
            Some(token) if is_name(token) && random.percent(30) => {
                tokens[at] = random.pick(&["a_name_that_is_long_enough_to_break_its_line", "扉"]);
            }
            _ => tokens.insert(at, random.pick(SPACES)),
        }
    }
    tokens.concat()
}

/// Changes of any kind, most of which are mistakes.
pub(super) fn scramble(random: &mut Random, texts: &[String]) -> String {
    let mut tokens = split(random.pick_ref::<String>(texts));
    let others = split(random.pick_ref::<String>(texts));
    for _ in 0..random.between(1, 4) {
        let Some(at) = pick_where(random, &tokens, |token| !token.trim().is_empty()) else { break };
        let donor = if random.percent(70) { tokens.clone() } else { others.clone() };
        let (place, replacement) = match random.below(12) {
            0 => (at..at + 1, Vec::new()),
            1 => (at..at, vec![" ", random.pick(PHRASES), " "]),
            2 => (at..at + 1, vec![random.pick(PHRASES)]),
            3 => (stretch(random, tokens.len(), 6), donor[stretch(random, donor.len(), 6)].into()),
            4 | 5 => {
                match (group(&tokens, at), pick_where(random, &donor, |it| it == tokens[at])) {
                    (Some(place), Some(from)) => {
                        (place, group(&donor, from).map_or(Vec::new(), |it| donor[it].into()))
                    }
                    _ => (at..at, vec![tokens[at]]),
                }
            }
            6 => {
                let line = line_around(&donor, random.below(donor.len()));
                let start = line_around(&tokens, at).start;
                (start..start, donor[line].into())
            }
            7 => {
                vary_once(random, &mut tokens);
                continue;
            }
            _ => {
                let at = pick_where(random, &tokens, is_name).unwrap_or(at);
                (at..at + 1, vec![donor[pick_where(random, &donor, is_name).unwrap_or(0)]])
            }
        };
        tokens.splice(place, replacement);
    }
    tokens.concat()
}

fn vary_once(random: &mut Random, tokens: &mut Vec<&str>) -> Option<()> {
    let at = random.below(tokens.len().max(1));
    let token = *tokens.get(at)?;
    let is_spaced = at > 0 && tokens[at - 1] == " " && tokens.get(at + 1) == Some(&" ");
    if token.starts_with(|it: char| it.is_ascii_digit()) && (at == 0 || tokens[at - 1] != ".") {
        tokens[at] = random.pick(if token.contains('.') { FRACTIONS } else { NUMBERS });
    } else if let Some(family) = FAMILIES.iter().find(|family| family.contains(&token)) {
        let declares = token == "=" && tokens[line_around(tokens, at)].contains(&"let");
        let is_operator = token.len() > 1 || is_spaced;
        tokens[at] = (is_operator && !declares).then(|| random.pick(family))?;
    } else if token == ";" {
        let line = line_around(tokens, at);
        let is_whole = |open, close| {
            let count = |wanted| tokens[line.clone()].iter().filter(|&&it| it == wanted).count();
            count(open) == count(close)
        };
        (is_whole("{", "}") && is_whole("(", ")")).then_some(())?;
        let copies = if tokens[line.clone()].contains(&"let") { 2 } else { random.pick(&[0, 2]) };
        let repeated = tokens[line.clone()].repeat(copies);
        tokens.splice(line, repeated);
    } else if is_name(token) && token.len() == 1 && random.percent(20) {
        let near = &tokens[at.saturating_sub(60)..at];
        tokens[at] = near[pick_where(random, near, |it| is_name(it) && it.len() == 1)?];
    } else {
        return None;
    }
    Some(())
}

fn pick_where(random: &mut Random, tokens: &[&str], test: impl Fn(&str) -> bool) -> Option<usize> {
    random.try_pick(&Vec::from_iter((0..tokens.len()).filter(|&at| test(tokens[at]))))
}

fn line_around(tokens: &[&str], at: usize) -> std::ops::Range<usize> {
    let start = tokens[..at].iter().rposition(|&it| it == "\n").map_or(0, |end| end + 1);
    start..tokens[at..].iter().position(|&it| it == "\n").map_or(tokens.len(), |end| at + end + 1)
}

/// From a token to the end of the first pair of brackets at or after it.
fn group(tokens: &[&str], start: usize) -> Option<std::ops::Range<usize>> {
    let mut depth = 0;
    let length = tokens[start..].iter().position(|&token| {
        let closes = matches!(token, ")" | "]" | "}");
        depth += i32::from(matches!(token, "(" | "[" | "{")) - i32::from(closes);
        closes && depth <= 0
    })?;
    (depth == 0).then_some(start..start + length + 1)
}

fn is_name(token: &str) -> bool {
    let is_keyword = matches!(token, "let" | "fn" | "if" | "else" | "for" | "in" | "match");
    token.starts_with(char::is_alphabetic) && !is_keyword
}

/// Every character is in one token.
fn split(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let until = |from: usize, ends: &dyn Fn(char) -> bool| {
            text[from..].find(ends).map_or(text.len(), |length| from + length)
        };
        let word = until(0, &|it| !it.is_alphanumeric() && it != '_');
        let length = match text.as_bytes()[word..] {
            [b'.', b'0'..=b'9', ..] if first.is_ascii_digit() => {
                until(word + 1, &|it| !it.is_ascii_digit())
            }
            _ if word > 0 => word,
            [b'/', b'/', ..] => until(0, &|it| it == '\n'),
            [b'"', ..] => text.ceil_char_boundary(until(1, &|it| it == '"') + 1),
            _ => {
                let operators = FAMILIES.iter().copied().flatten().chain(&["::", "->", "=>"]);
                let lengths = operators.filter(|it| text.starts_with(**it)).map(|it| it.len());
                lengths.max().unwrap_or(first.len_utf8())
            }
        };
        tokens.push(&text[..length]);
        text = &text[length..];
    }
    tokens
}
