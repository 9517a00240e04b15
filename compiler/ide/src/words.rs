//! Names in plain text, and how well one matches what has been typed.

use udonc_syntax::ast::Ast;
use udonc_syntax::{Bodies, Diagnostic, SourceMap};

/// The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Prefix,
    /// A prefix, but for case and underscores.
    LoosePrefix,
    /// Likewise a later part.
    Inside,
    /// The same first letter, and the others in order.
    Abbreviation,
}

pub(crate) fn likeness(typed: &str, name: &str) -> Option<Likeness> {
    if name.starts_with(typed) {
        return Some(Likeness::Prefix);
    }
    let fold = |text: &str| text.replace('_', "").to_lowercase();
    let (typed, name) = (fold(typed), fold(name));
    let mut letters = name.chars();
    if name.starts_with(&typed) {
        Some(Likeness::LoosePrefix)
    } else if typed.len() > 1 && name.contains(&typed) {
        Some(Likeness::Inside)
    } else {
        let is_short_for = typed.chars().next() == name.chars().next()
            && typed.chars().all(|letter| letters.any(|it| it == letter));
        is_short_for.then_some(Likeness::Abbreviation)
    }
}

/// Whether someone who has typed so much may be looking for `name`.
pub fn resembles(typed: &str, name: &str) -> bool {
    likeness(typed, name).is_some()
}

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(crate) fn has_word(text: &str, word: &str) -> bool {
    let stands_alone = |at: usize| {
        !text[..at].ends_with(is_word_char) && !text[at + word.len()..].starts_with(is_word_char)
    };
    text.match_indices(word).any(|(at, _)| stands_alone(at))
}

/// With each run of white space as one space, and none at the ends.
pub(crate) fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn parse(text: &str) -> (Ast, Vec<Diagnostic>) {
    let mut sources = SourceMap::new();
    let file = sources.add("", text);
    udonc_syntax::parse(&sources, file, Bodies::Now)
}
