//! Composite formats, such as `{0,8:F2} and {1}`.

use udonc_program::{Str, Value};

use super::{append, formatted};
use crate::fault::{FaultKind, Result};

const OPEN: u16 = b'{' as u16;
const CLOSE: u16 = b'}' as u16;
pub(crate) const SPACE: u16 = b' ' as u16;

/// An index or a width must be below this.
const NUMBER_LIMIT: usize = 1_000_000;

/// `String.Format`.
pub fn format_composite(format: &[u16], arguments: &[Value]) -> Result<Vec<u16>> {
    let refuse =
        |reason| FaultKind::Format.because(format!("the format {:?} {reason}", Str::from(format)));
    let mut rest = format;
    let mut text = Vec::new();
    loop {
        text.extend(literal(&mut rest));
        if rest.is_empty() {
            return Ok(text);
        }
        let hole = hole(&mut rest).ok_or_else(|| refuse("is malformed"))?;
        let argument = arguments.get(hole.index).ok_or_else(|| refuse("needs more arguments"))?;
        let shown = formatted(argument, &hole.format)?;
        let padding = vec![SPACE; hole.width.saturating_sub(shown.len())];
        let parts: [&[u16]; 2] =
            if hole.pads_after { [&shown, &padding] } else { [&padding, &shown] };
        parts.iter().try_for_each(|part| append(&mut text, part))?;
    }
}

struct Hole {
    index: usize,
    width: usize,
    pads_after: bool,
    format: Vec<u16>,
}

/// Takes the text up to the next brace that is not doubled.
fn literal(rest: &mut &[u16]) -> Vec<u16> {
    let mut text = Vec::new();
    loop {
        let (unit, after) = match *rest {
            [brace @ (OPEN | CLOSE), next, after @ ..] if brace == next => (brace, after),
            [] | [OPEN | CLOSE, ..] => return text,
            [unit, after @ ..] => (unit, after),
        };
        text.push(*unit);
        *rest = after;
    }
}

fn hole(rest: &mut &[u16]) -> Option<Hole> {
    eat(rest, b'{').then_some(())?;
    let mut hole = Hole { index: number(rest)?, width: 0, pads_after: false, format: Vec::new() };
    if eat(rest, b',') {
        while eat(rest, b' ') {}
        hole.pads_after = eat(rest, b'-');
        hole.width = number(rest)?;
    }
    if eat(rest, b':') {
        hole.format = literal(rest);
    }
    eat(rest, b'}').then_some(hole)
}

/// Takes a number and the spaces after it.
fn number(rest: &mut &[u16]) -> Option<usize> {
    let len = rest
        .iter()
        .take_while(|&&unit| u8::try_from(unit).is_ok_and(|c| c.is_ascii_digit()))
        .count();
    let number = String::from_utf16_lossy(rest.split_off(..len)?).parse().ok();
    while eat(rest, b' ') {}
    number.filter(|&number| number < NUMBER_LIMIT)
}

fn eat(rest: &mut &[u16], symbol: u8) -> bool {
    rest.first() == Some(&symbol.into()) && rest.split_off_first().is_some()
}
