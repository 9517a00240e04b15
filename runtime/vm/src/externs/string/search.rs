//! Comparing and searching strings.
//!
//! A cultural search matches as an ordinal one does, which is Mono's result for printable ASCII.

use std::ops::Range;

use udonc_program::Str;

use super::{Chars, rest, units};
use crate::binding::{Char, Class, EnumOf, Input};
use crate::externs::{checked_range, non_negative};
use crate::fault::{FaultKind, Result};
use crate::limits;
use crate::text::collation::{cultural, upper};

crate::markers! {
    StringComparison = "SystemStringComparison";
}

pub(crate) type Comparison = EnumOf<StringComparison>;

const CULTURAL: Comparison = Comparison::new(0);
const ORDINAL: Comparison = Comparison::new(4);

type Text = Option<Str>;

impl Comparison {
    fn ignores_case(self) -> Result<bool> {
        match self.0 {
            0..=5 => Ok(self.0 % 2 == 1),
            other => {
                Err(FaultKind::Argument.because(format!("{other} is not a string comparison")))
            }
        }
    }

    /// The text as this comparison sees it.
    fn fold(self, text: &Str) -> Result<Str> {
        if !self.ignores_case()? {
            return Ok(text.clone());
        }
        limits::spend_elements(text.len());
        Ok(text.iter().copied().map(upper).collect())
    }
}

pub(super) fn add(class: &mut Class<'_>) {
    comparisons(class);
    for (name, test) in [
        ("StartsWith", <[u16]>::starts_with as fn(&[u16], &[u16]) -> bool),
        ("EndsWith", <[u16]>::ends_with),
        ("Contains", |text, sought| find(text, sought).is_some()),
    ] {
        class.method(name, move |text: Str, Char(unit): Char| test(&text, &[unit]));
        class.method(name, move |text: Str, sought: Str| test(&text, &sought));
        class.method(name, move |text: Str, sought: Str, how: Comparison| {
            Ok(test(&how.fold(&text)?, &how.fold(&sought)?))
        });
    }
    let index_of_unit = |text: Str, Char(unit): Char, how: Comparison| -> Result<i32> {
        let found = find(&how.fold(&text)?, &how.fold(&vec![unit].into())?);
        Ok(found.map_or(-1, |at| at as i32))
    };
    class.method("IndexOf", index_of_unit);
    class.method("Contains", move |text: Str, unit: Char, how: Comparison| {
        Ok(index_of_unit(text, unit, how)? >= 0)
    });
    class.method("Replace", |text: Str, old: Str, new: Text, how: Comparison| {
        let (seen, old) = (how.fold(&text)?, how.fold(&old)?);
        super::replaced_as_seen(&text, &seen, &old, &new.unwrap_or_default()).map(Str::from)
    });
    searches(class, "", |Char(unit): Char| Sought::AnyOf(vec![unit]));
    searches(class, "Any", |set: Chars| Sought::AnyOf(units(&set)));
    searches(class, "", Sought::Text);
    for (name, direction) in DIRECTIONS {
        let search = move |text: Str, sought: Str, start, count, how: Comparison| {
            direction.search(&how.fold(&text)?, &Sought::Text(how.fold(&sought)?), start, count)
        };
        class.method(name, move |text: Str, sought: Str, how: Comparison| {
            search(text, sought, None, None, how)
        });
        class.method(name, move |text: Str, sought: Str, start: i32, how: Comparison| {
            search(text, sought, Some(start), None, how)
        });
        class.method(
            name,
            move |text: Str, sought: Str, start: i32, count: i32, how: Comparison| {
                search(text, sought, Some(start), Some(count), how)
            },
        );
    }
}

fn comparisons(class: &mut Class<'_>) {
    let same = |a: Text, b: Text| {
        limits::spend_elements(a.as_ref().map_or(0, |a| a.len()));
        a == b
    };
    class.function("op_Equality", same);
    class.function("op_Inequality", move |a: Text, b: Text| !same(a, b));
    class.function("Equals", same);
    class.function("Equals", |a: Text, b: Text, how: Comparison| Ok(compare(a, b, how)? == 0));
    class.method("Equals", |a: Str, b: Text, how: Comparison| Ok(compare(Some(a), b, how)? == 0));
    class.function("Compare", compare);
    class.function("Compare", compare_parts);
    class.function("Compare", |a: Text, b: Text, ignore_case: bool| {
        compare(a, b, Comparison::new(ignore_case.into()))
    });
    for (name, how) in [("Compare", CULTURAL), ("CompareOrdinal", ORDINAL)] {
        class.function(name, move |a: Text, b: Text| compare(a, b, how));
        class.function(name, move |a: Text, a_start: i32, b: Text, b_start: i32, count: i32| {
            compare_parts(a, a_start, b, b_start, count, how)
        });
    }
}

/// An ordinal comparison gives the difference of the first units that differ, or of the lengths.
fn compare(a: Text, b: Text, how: Comparison) -> Result<i32> {
    let ignore_case = how.ignores_case()?;
    let (Some(a), Some(b)) = (&a, &b) else { return Ok(a.is_some().cmp(&b.is_some()) as i32) };
    if how.0 < ORDINAL.0 {
        return Ok(cultural(a, b, ignore_case) as i32);
    }
    let (a, b) = (how.fold(a)?, how.fold(b)?);
    limits::spend_elements(a.len().min(b.len()));
    // The first units are compared before the lengths, and an empty string's is its terminator.
    let first = |text: &Str| i32::from(text.first().copied().unwrap_or(0));
    if how == ORDINAL && first(&a) != first(&b) {
        return Ok(first(&a) - first(&b));
    }
    let differing = a.iter().zip(b.iter()).find(|(a, b)| a != b);
    Ok(differing.map_or(a.len() as i32 - b.len() as i32, |(&a, &b)| i32::from(a) - i32::from(b)))
}

fn compare_parts(
    a: Text,
    a_start: i32,
    b: Text,
    b_start: i32,
    count: i32,
    how: Comparison,
) -> Result<i32> {
    let clip = |text: Str, start| {
        checked_range(start, 0, text.len())?;
        super::part(&text, start, count.min(rest(&text, start))).map(Str::from)
    };
    match (a, b) {
        (Some(a), Some(b)) => compare(Some(clip(a, a_start)?), Some(clip(b, b_start)?), how),
        (a, b) => compare(a, b, how),
    }
}

pub(super) fn find(text: &[u16], sought: &[u16]) -> Option<usize> {
    let mut starts = 0..(text.len() + 1).saturating_sub(sought.len());
    let found = starts.find(|&start| text[start..].starts_with(sought));
    limits::spend_elements(found.unwrap_or(text.len()));
    found
}

enum Sought {
    Text(Str),
    AnyOf(Vec<u16>),
}

impl Sought {
    fn starts(&self, text: &[u16]) -> bool {
        match self {
            Sought::Text(sought) => text.starts_with(sought),
            Sought::AnyOf(set) => text.first().is_some_and(|unit| set.contains(unit)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Backward,
}

const DIRECTIONS: [(&str, Direction); 2] =
    [("IndexOf", Direction::Forward), ("LastIndexOf", Direction::Backward)];

fn searches<T: Input>(class: &mut Class<'_>, suffix: &str, sought: fn(T) -> Sought) {
    for (name, direction) in DIRECTIONS {
        let name = &format!("{name}{suffix}");
        let search = move |text: Str, what: T, start, count| {
            direction.search(&text, &sought(what), start, count)
        };
        class.method(name, move |text: Str, what: T| search(text, what, None, None));
        class.method(name, move |text: Str, what: T, start: i32| {
            search(text, what, Some(start), None)
        });
        class.method(name, move |text: Str, what: T, start: i32, count: i32| {
            search(text, what, Some(start), Some(count))
        });
    }
}

impl Direction {
    /// Looks at `count` units from `start`, which default to all of the text.
    fn search(
        self,
        text: &[u16],
        sought: &Sought,
        start: Option<i32>,
        count: Option<i32>,
    ) -> Result<i32> {
        if text.is_empty() && self == Direction::Backward {
            return Ok(if sought.starts(text) { 0 } else { -1 });
        }
        let mut range = self.range(text, sought, start, count)?;
        let (first, end) = (range.start, range.end);
        let matches = |&at: &usize| sought.starts(&text[at..end]);
        let found =
            if self == Direction::Forward { range.find(matches) } else { range.rfind(matches) };
        limits::spend_elements(end - first - range.len());
        Ok(found.or(sought.starts(&[]).then_some(first)).map_or(-1, |at| at as i32))
    }

    fn range(
        self,
        text: &[u16],
        sought: &Sought,
        start: Option<i32>,
        count: Option<i32>,
    ) -> Result<Range<usize>> {
        let len = text.len() as i32;
        if self == Direction::Forward {
            let start = start.unwrap_or(0);
            return checked_range(start, count.unwrap_or(rest(text, start)), text.len());
        }
        let last = start.unwrap_or(len - 1);
        non_negative(last)?;
        let (mut end, mut count) =
            (last.saturating_add(1), count.unwrap_or(last.saturating_add(1)));
        // A search for a string may start one past the end.
        if last == len && matches!(sought, Sought::Text(_)) {
            (end, count) = (len, count - i32::from(count > 0));
        }
        checked_range(end.saturating_sub(count), count, text.len())
    }
}
