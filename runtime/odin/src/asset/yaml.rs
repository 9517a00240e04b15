//! The little of YAML that Unity writes in a program asset.
//!
//! General parsers reject Unity's headers and read hex as numbers, so scalars stay text here.

use std::borrow::Cow;
use std::fmt::Write;
use std::str::FromStr;

use crate::error::{Error, Location, Result};

/// One `key: value` or `- value`, with any lines that continue it.
pub(super) struct Line<'a> {
    number: usize,
    /// The column of the key, so after any dash.
    pub(super) indent: usize,
    pub(super) starts_item: bool,
    /// Empty when there is none.
    pub(super) key: &'a str,
    pub(super) value: Cow<'a, str>,
}

const ITEM_MARK: &str = "- ";

/// Bounds the memory that a file of short lines takes.
const MAX_LINES: usize = 1 << 20;

pub(super) fn lines(text: &str) -> Result<Vec<Line<'_>>> {
    let mut lines: Vec<Line<'_>> = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let content = line.trim_start();
        if let Some(last) = lines.last_mut()
            && last.is_continued_at(line.len() - content.len())
        {
            write!(last.value.to_mut(), " {}", content.trim_end()).expect("a string can grow");
            continue;
        }
        let item = content.strip_prefix(ITEM_MARK);
        let content = item.unwrap_or(content);
        let (key, value) = match content.split_once(':') {
            Some(pair) if !content.starts_with('{') => pair,
            _ => ("", content),
        };
        let (indent, starts_item) = (line.len() - content.len(), item.is_some());
        lines.push(Line { number, indent, starts_item, key, value: value.trim().into() });
        if lines.len() > MAX_LINES {
            return Err(Error::at(Location::Line(number), "this is too long for a program asset"));
        }
    }
    Ok(lines)
}

impl Line<'_> {
    /// Whether a next line that begins in this column goes on with the value.
    fn is_continued_at(&self, column: usize) -> bool {
        let is_bare_item = self.starts_item && self.key.is_empty();
        let start = if is_bare_item { self.indent - ITEM_MARK.len() } else { self.indent };
        !self.value.is_empty() && column > start
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        Error::at(Location::Line(self.number), message)
    }

    pub(super) fn number<T: FromStr>(&self, text: &str) -> Result<T> {
        text.parse().map_err(|_| self.error(format!("expected a number, found `{text:.40}`")))
    }

    /// A field of a value such as `{fileID: 0, type: 2}`.
    pub(super) fn field(&self, key: &str) -> Option<&str> {
        let fields = self.value.strip_prefix('{')?.strip_suffix('}')?.split(',');
        let mut pairs = fields.filter_map(|field| field.split_once(':'));
        pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
    }

    /// The value as a string, without any quotes.
    pub(super) fn string(&self) -> Result<String> {
        let between = |quote| self.value.strip_prefix(quote)?.strip_suffix(quote);
        match (between('\''), between('"')) {
            (Some(text), _) => Ok(text.replace("''", "'")),
            (_, Some(text)) => unescape(text).ok_or_else(|| self.error("a malformed escape")),
            _ => Ok(self.value.to_string()),
        }
    }
}

fn unescape(text: &str) -> Option<String> {
    let (mut units, mut chars) = (Vec::new(), text.chars());
    while let Some(char) = chars.next() {
        let escape = if char == '\\' { Some(chars.next()?) } else { None };
        let mut hex = |n| u32::from_str_radix(&String::from_iter(chars.by_ref().take(n)), 16).ok();
        let code = match escape {
            None => char.into(),
            Some('x') => hex(2)?,
            Some('u') => hex(4)?,
            Some('U') => hex(8)?,
            Some('0') => '\0'.into(),
            Some('t') => '\t'.into(),
            Some('n') => '\n'.into(),
            Some('r') => '\r'.into(),
            Some(other) => other.into(),
        };
        match u16::try_from(code) {
            Ok(unit) => units.push(unit),
            Err(_) => units.extend(&*char::from_u32(code)?.encode_utf16(&mut [0; 2])),
        }
    }
    String::from_utf16(&units).ok()
}

/// A string as a scalar: plain where that is safe, else quoted and in ASCII, as Unity has it.
pub(super) fn scalar(text: &str) -> String {
    if text.chars().all(|char| char.is_ascii_alphanumeric() || char == '_') {
        return text.to_owned();
    }
    let escape = |char: char| match char {
        '"' | '\\' => format!("\\{char}"),
        ' '..='~' => char.to_string(),
        ..='\u{FFFF}' => format!("\\u{:04X}", u32::from(char)),
        _ => format!("\\U{:08X}", u32::from(char)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
