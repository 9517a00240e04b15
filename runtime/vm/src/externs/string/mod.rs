//! `System.String`: making strings, and editing them. Udon has no indexer for a string.

mod builder;
mod search;
mod split;

use std::ops::Range;

use smallvec::SmallVec;
use udonc_program::{Array, Str, Type, Value};

use super::character::is_white;
use super::culture::{Culture, Provider};
use super::{non_negative, primitive, scanned_range};
use crate::binding::{ArrayOf, Char, Class, Role, Shape, Typed};
use crate::fault::{FaultKind, Result};
use crate::text::collation::{lower, upper};
use crate::text::composite::{SPACE, format_composite};
use crate::text::{append, to_text};
use crate::{Externs, limits};

type Chars = ArrayOf<Char>;

pub(super) fn add(externs: &mut Externs) {
    let class = &mut externs.class(Type::String);
    primitive::common(class);
    class.function("get_Empty", Str::default);
    class.method("get_Length", |text: Str| text.len() as i32);
    class.function("IsNullOrEmpty", |text: Option<Str>| text.unwrap_or_default().is_empty());
    class.function("IsNullOrWhiteSpace", |text: Option<Str>| {
        text.unwrap_or_default().iter().copied().all(is_white)
    });
    characters(class);
    joins(class);
    formats(class, "Format", Role::Static, |_, text| Ok(Value::string(text)));
    edits(class);
    trims(class);
    search::add(class);
    split::add(class);
    builder::add(externs);
}

fn characters(class: &mut Class<'_>) {
    class.function("ctor", |chars: Option<Chars>| Str::from(units_or_empty(chars)));
    class.function("ctor", |chars: Chars, start: i32, count: i32| {
        units_in(&chars, start, count).map(Str::from)
    });
    class.function("ctor", |Char(unit): Char, count: i32| repeated(unit, count).map(Str::from));
    class.function("Copy", |text: Str| Str::from(&*text));
    class.method("ToCharArray", |text: Str| chars(&text));
    class.method("ToCharArray", |text: Str, start: i32, count: i32| {
        Ok(chars(part(&text, start, count)?))
    });
    class.method("CopyTo", |text: Str, start: i32, to: Chars, at: i32, count: i32| {
        copy_to(part(&text, start, count)?, &to, at)
    });
}

fn joins(class: &mut Class<'_>) {
    let concat = |_: &mut (), parts: &[Value]| joined(&[], parts).map(Value::string);
    for (ty, counts) in [(Type::Object, 1..=3), (Type::String, 2..=4)] {
        for count in counts {
            class.untyped_function("Concat", &vec![ty.clone(); count], Some(Type::String), concat);
        }
    }
    class.untyped_function(
        "op_Addition",
        &[Type::String, Type::String],
        Some(Type::String),
        concat,
    );
    array_joins::<Value>(class);
    array_joins::<Str>(class);
    let join_some = |separator: Option<Str>, parts: ArrayOf<Str>, start: i32, count: i32| {
        join(&separator.unwrap_or_default(), &parts, scanned_range(start, count, parts.len())?)
    };
    class.function("Join", join_some);
}

fn array_joins<T: Typed>(class: &mut Class<'_>) {
    let join_all = |separator: &[u16], parts: ArrayOf<T>| join(separator, &parts, 0..parts.len());
    class.function("Concat", move |parts: ArrayOf<T>| join_all(&[], parts));
    class.function("Join", move |Char(unit): Char, parts: ArrayOf<T>| join_all(&[unit], parts));
    class.function("Join", move |separator: Option<Str>, parts: ArrayOf<T>| {
        join_all(&separator.unwrap_or_default(), parts)
    });
}

/// Adds the overloads of `Format` or `AppendFormat`. `finish` gets the first input and the text.
fn formats(
    class: &mut Class<'_>,
    name: &str,
    role: Role,
    finish: fn(Value, Vec<u16>) -> Result<Value>,
) {
    let objects = |count| vec![Type::Object; count];
    for arguments in [objects(1), objects(2), objects(3), vec![Type::Object.array_of()]] {
        for provider in [None, Some(Provider::ty())] {
            let instance = (role == Role::Method).then(|| class.owner());
            let mut inputs = Vec::from_iter(instance.into_iter().chain(provider));
            let (at, is_array) = (inputs.len(), arguments[0] != Type::Object);
            inputs.push(Type::String);
            inputs.extend_from_slice(&arguments);
            let count = inputs.len();
            class.raw(name, role, Shape::new(&inputs, Some(class.owner())), move |frame| {
                let mut values =
                    (0..count).map(|index| frame.read_value(index)).collect::<Result<Vec<_>>>()?;
                let format: Str = frame.read(at)?;
                let arguments = if is_array {
                    frame.read::<ArrayOf<Value>>(at + 1)?.to_vec()
                } else {
                    values.split_off(at + 1)
                };
                if values[0].is_null() && role == Role::Method {
                    return Err(frame.refusal(0, &values[0]));
                }
                frame.write(
                    count,
                    finish(values.swap_remove(0), format_composite(&format, &arguments)?)?,
                )
            });
        }
    }
}

fn edits(class: &mut Class<'_>) {
    class.method("Substring", |text: Str, start: i32| {
        part(&text, start, rest(&text, start)).map(Str::from)
    });
    class.method("Substring", |text: Str, start: i32, count: i32| {
        part(&text, start, count).map(Str::from)
    });
    class.method("Insert", |text: Str, at: i32, inserted: Str| spliced(&text, at, 0, &inserted));
    class.method("Remove", |text: Str, start: i32, count: i32| spliced(&text, start, count, &[]));
    // Unlike the other overload, this one must remove something.
    class.method("Remove", |text: Str, start: i32| {
        spliced(&text, start, rest(&text, start).max(1), &[])
    });
    class.method("Replace", |text: Str, Char(old): Char, Char(new): Char| {
        replaced(&text, &[old], &[new]).map(Str::from)
    });
    class.method("Replace", |text: Str, old: Str, new: Option<Str>| {
        replaced(&text, &old, &new.unwrap_or_default()).map(Str::from)
    });
    for (name, at_end) in [("PadLeft", false), ("PadRight", true)] {
        let pad = move |text: Str, width: i32, Char(unit): Char| {
            non_negative(width)?;
            let len = text.len() as i32;
            spliced(&text, if at_end { len } else { 0 }, 0, &repeated(unit, (width - len).max(0))?)
        };
        class.method(name, pad);
        class.method(name, move |text: Str, width: i32| pad(text, width, Char(SPACE)));
    }
    for (name, map) in [("ToUpper", upper as fn(u16) -> u16), ("ToLower", lower)] {
        let change = move |text: Str| text.iter().copied().map(map).collect::<Str>();
        class.method(name, change);
        class.method(&format!("{name}Invariant"), change);
        class.method(name, move |text: Str, _: Culture| change(text));
    }
}

fn trims(class: &mut Class<'_>) {
    for (name, from_start, from_end) in
        [("Trim", true, true), ("TrimStart", true, false), ("TrimEnd", false, true)]
    {
        let trim = move |text: Str, set: &[u16]| {
            let mut kept = &text[..];
            while from_start && kept.first().is_some_and(|&unit| is_in(set, unit)) {
                kept = &kept[1..];
            }
            while from_end && kept.last().is_some_and(|&unit| is_in(set, unit)) {
                kept = &kept[..kept.len() - 1];
            }
            Str::from(kept)
        };
        class.method(name, move |text: Str| trim(text, &[]));
        class.method(name, move |text: Str, Char(unit): Char| trim(text, &[unit]));
        class.method(name, move |text: Str, set: Option<Chars>| trim(text, &units_or_empty(set)));
    }
}

/// An empty set stands for white space.
fn is_in(set: &[u16], unit: u16) -> bool {
    if set.is_empty() { is_white(unit) } else { set.contains(&unit) }
}

pub(super) fn chars(units: &[u16]) -> Chars {
    units.iter().copied().map(Char).collect()
}

pub(super) fn units(chars: &Chars) -> Vec<u16> {
    chars.to_vec().into_iter().map(|Char(unit)| unit).collect()
}

fn units_or_empty(chars: Option<Chars>) -> Vec<u16> {
    chars.as_ref().map(units).unwrap_or_default()
}

fn units_in(chars: &Chars, start: i32, count: i32) -> Result<Vec<u16>> {
    Ok(chars
        .slice(scanned_range(start, count, chars.len())?)
        .into_iter()
        .map(|Char(unit)| unit)
        .collect())
}

fn copy_to(units: &[u16], to: &Chars, at: i32) -> Result<()> {
    for (index, &unit) in scanned_range(at, units.len() as i32, to.len())?.zip(units) {
        assert!(to.set(index, Value::Char(unit)), "the span was checked");
    }
    Ok(())
}

fn part(text: &[u16], start: i32, count: i32) -> Result<&[u16]> {
    Ok(&text[scanned_range(start, count, text.len())?])
}

/// How many units there are from `start` on.
fn rest(text: &[u16], start: i32) -> i32 {
    (text.len() as i32).saturating_sub(start)
}

fn repeated(unit: u16, count: i32) -> Result<Vec<u16>> {
    let count = non_negative(count)?;
    limits::check_memory(count.saturating_mul(4))?;
    Ok(vec![unit; count])
}

fn spliced(text: &[u16], start: i32, count: i32, new: &[u16]) -> Result<Str> {
    let old = scanned_range(start, count, text.len())?;
    limits::check_memory((text.len() + new.len()) * 2)?;
    Ok([&text[..old.start], new, &text[old.end..]].concat().into())
}

fn replaced(text: &[u16], old: &[u16], new: &[u16]) -> Result<Vec<u16>> {
    replaced_as_seen(text, text, old, new)
}

/// Looks for `old` in `seen`, which is `text` as a comparison sees it.
fn replaced_as_seen(mut text: &[u16], seen: &[u16], old: &[u16], new: &[u16]) -> Result<Vec<u16>> {
    if old.is_empty() {
        return Err(FaultKind::Argument.because("the text to replace is empty"));
    }
    let mut result = Vec::new();
    while let Some(at) = search::find(&seen[seen.len() - text.len()..], old) {
        append(&mut result, &text[..at])?;
        append(&mut result, new)?;
        text = &text[at + old.len()..];
    }
    append(&mut result, text)?;
    Ok(result)
}

fn join(separator: &[u16], parts: &Array, range: Range<usize>) -> Result<Str> {
    limits::spend_elements(range.len());
    joined(separator, &Vec::from_iter(range.filter_map(|index| parts.get(index))))
}

fn joined(separator: &[u16], parts: &[Value]) -> Result<Str> {
    let mut texts = SmallVec::<[Str; 4]>::new();
    let mut len = separator.len() * parts.len().saturating_sub(1);
    for part in parts {
        let text = to_text(part);
        len += text.len();
        limits::check_memory(len * 2)?;
        texts.push(text);
    }
    limits::spend_elements(len);
    let mut joined = Vec::with_capacity(len);
    for (index, text) in texts.iter().enumerate() {
        joined.extend_from_slice(if index == 0 { &[] } else { separator });
        joined.extend_from_slice(text);
    }
    Ok(joined.into())
}
