//! Splits assembly text into tokens. Both grammars share them; the parser refuses the dialect's.

use std::ops::Range;

use crate::literal::{continues_word, starts_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    /// `.name`
    Directive,
    /// `@name`
    Local,
    /// A name in backticks.
    QuotedName,
    Number,
    String,
    /// `e"..."`
    EscapedString,
    Char,
    /// A quote that is never closed, with the rest of the text.
    Unclosed,
    /// `->`, or any other one character.
    Punctuation,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) start: usize,
}

impl<'a> Token<'a> {
    pub(super) fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The text between the quotes of a quoted token.
    pub(super) fn content(self) -> &'a str {
        &self.text[1 + usize::from(self.kind == Kind::EscapedString)..self.text.len() - 1]
    }
}

/// The tokens of `source`, the last of which is [`Kind::End`].
pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start_matches('\u{FEFF}').trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if first == '#' {
            rest.find(['\n', '\r']).unwrap_or(rest.len())
        } else {
            let (kind, length) = scan(first, rest);
            tokens.push(Token { kind, text: &rest[..length], start: source.len() - rest.len() });
            length
        };
        rest = rest[length..].trim_start();
    }
    tokens.push(Token { kind: Kind::End, text: "", start: source.trim_end().len() });
    tokens
}

fn scan(first: char, text: &str) -> (Kind, usize) {
    let word_end = |start| text[start..].find(|it| !continues_word(it)).map(|end| start + end);
    let word = |kind, start| (kind, word_end(start).unwrap_or(text.len()));
    let quoted =
        |kind, end: Option<usize>| end.map_or((Kind::Unclosed, text.len()), |it| (kind, it));
    match first {
        '"' => quoted(Kind::String, text[1..].find('"').map(|end| end + 2)),
        'e' if text[1..].starts_with('"') => {
            quoted(Kind::EscapedString, escaped_length(&text[1..]).map(|length| length + 1))
        }
        '\'' => quoted(Kind::Char, escaped_length(text)),
        '`' => quoted(Kind::QuotedName, escaped_length(text)),
        '.' if text[1..].starts_with(starts_word) => word(Kind::Directive, 1),
        '@' if text[1..].starts_with(continues_word) => word(Kind::Local, 1),
        '0'..='9' => (Kind::Number, number_length(text.as_bytes())),
        '-' if text.starts_with("->") => (Kind::Punctuation, 2),
        _ if starts_word(first) => word(Kind::Word, 0),
        _ => (Kind::Punctuation, first.len_utf8()),
    }
}

/// The length of the quoted text at the start of `text`, in which a backslash escapes.
fn escaped_length(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// Takes in any suffix, so that a malformed number is one token.
fn number_length(text: &[u8]) -> usize {
    let continues = |at: usize| match text[at] {
        b'.' => !text.get(at + 1).is_some_and(u8::is_ascii_alphabetic),
        b'+' | b'-' => text[at - 1].eq_ignore_ascii_case(&b'e') && !text.starts_with(b"0x"),
        byte => byte.is_ascii_alphanumeric(),
    };
    (1..text.len()).find(|&at| !continues(at)).unwrap_or(text.len())
}
