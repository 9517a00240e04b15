//! `String.Split`.

use udonc_program::Str;

use super::{Chars, is_in, units_or_empty};
use crate::binding::{ArrayOf, Char, Class, EnumOf, Input};
use crate::externs::non_negative;
use crate::fault::{FaultKind, Result};
use crate::limits;

crate::markers! {
    StringSplitOptions = "SystemStringSplitOptions";
}

type Options = EnumOf<StringSplitOptions>;

const KEEP_EMPTY: Options = Options::new(0);
const REMOVE_EMPTY: Options = Options::new(1);

enum Separators {
    Units(Vec<u16>),
    Strings(Vec<Str>),
}

impl Separators {
    /// The length of the separator that `text` starts with.
    fn at_start_of(&self, text: &[u16]) -> Option<usize> {
        match self {
            Separators::Units(set) => {
                text.first().is_some_and(|&unit| is_in(set, unit)).then_some(1)
            }
            Separators::Strings(strings) => {
                let found =
                    strings.iter().find(|string| !string.is_empty() && text.starts_with(string));
                found.map(|string| string.len())
            }
        }
    }

    /// The text before and after the first separator.
    fn split_once<'a>(&self, text: &'a [u16]) -> Option<(&'a [u16], &'a [u16])> {
        (0..text.len())
            .find_map(|at| Some((&text[..at], &text[at + self.at_start_of(&text[at..])?..])))
    }
}

pub(super) fn add(class: &mut Class<'_>) {
    let any_of = |set: Option<Chars>| Separators::Units(units_or_empty(set));
    class.method("Split", move |text: Str, set: Option<Chars>| {
        split(&text, &any_of(set), i32::MAX, KEEP_EMPTY)
    });
    class.method("Split", move |text: Str, set: Option<Chars>, limit: i32| {
        split(&text, &any_of(set), limit, KEEP_EMPTY)
    });
    overloads(class, any_of);
    overloads(class, |Char(unit): Char| Separators::Units(vec![unit]));
    overloads(class, |string: Option<Str>| Separators::Strings(Vec::from_iter(string)));
    overloads(class, |strings: Option<ArrayOf<Str>>| match strings {
        Some(strings) if !strings.is_empty() => Separators::Strings(strings.to_vec()),
        _ => Separators::Units(Vec::new()),
    });
}

fn overloads<T: Input>(class: &mut Class<'_>, separators: fn(T) -> Separators) {
    class.method("Split", move |text: Str, by: T, options: Options| {
        split(&text, &separators(by), i32::MAX, options)
    });
    class.method("Split", move |text: Str, by: T, limit: i32, options: Options| {
        split(&text, &separators(by), limit, options)
    });
}

fn split(mut text: &[u16], by: &Separators, limit: i32, options: Options) -> Result<ArrayOf<Str>> {
    let limit = non_negative(limit)?;
    if options != KEEP_EMPTY && options != REMOVE_EMPTY {
        return Err(FaultKind::Argument.because(format!("{} is not a split option", options.0)));
    }
    limits::spend_elements(text.len());
    let is_kept = |piece: &[u16]| options == KEEP_EMPTY || !piece.is_empty();
    let mut pieces = Vec::new();
    // Once only the last piece is left, go on just to drop the empty ones before it.
    while let Some((piece, after)) = by.split_once(text)
        && (pieces.len() + 1 < limit || limit > 1 && !is_kept(piece))
    {
        limits::check_memory(pieces.len() * 32)?;
        pieces.extend(is_kept(piece).then(|| Str::from(piece)));
        text = after;
    }
    pieces.extend((limit > 0 && is_kept(text)).then(|| Str::from(text)));
    Ok(pieces.into_iter().collect())
}
