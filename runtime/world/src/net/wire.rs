//! Values as they cross the network: copied, measured and compared by content.

use std::fmt;
use std::rc::Rc;

use udonc_program::{Type, Value};

const MAX_ELEMENTS_SHOWN: usize = 8;
const MAX_CHARACTERS_SHOWN: usize = 60;

/// A copy that shares nothing mutable, for arrays that can be sent hold no arrays.
pub(super) fn copy(value: &Value) -> Value {
    match value {
        Value::Array(array) => Value::Array(array.shallow_copy()),
        value => value.clone(),
    }
}

/// A copy of `value`, if it is null or exactly a `ty`. Null gives the type's default.
pub(super) fn copy_as(value: &Value, ty: &Type) -> Option<Value> {
    if value.is_null() {
        Some(Value::default_of(ty))
    } else {
        (value.ty() == *ty).then(|| copy(value))
    }
}

pub(super) fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => a.ty() == b.ty() && a.iter().eq(b.iter()),
        _ => a == b,
    }
}

/// The bytes of a synced variable, whose text counts 2 a character.
pub(super) fn variable_size(value: &Value) -> usize {
    size(value, |text| 2 * text.len())
}

/// The bytes of an event's argument, whose text counts as UTF-8.
pub(super) fn argument_size(value: &Value) -> usize {
    size(value, |text| String::from_utf16_lossy(text).len())
}

fn size(value: &Value, text_size: fn(&[u16]) -> usize) -> usize {
    match value {
        Value::Null => 0,
        Value::String(text) | Value::Url(text) => text_size(text),
        Value::Array(array) => match array.element_type() {
            Type::String | Type::Named(_) => array.iter().map(|it| 4 + size(&it, text_size)).sum(),
            element => array.len() * size(&Value::default_of(element), text_size),
        },
        Value::Color32(bytes) => bytes.len(),
        _ => value.components().map(size_of_val).or(value.ty().primitive_size()).unwrap_or(0),
    }
}

/// Shows a value, shortened if it is long.
pub(super) struct Shown<'a>(pub &'a Value);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Value::Null => f.write_str("null"),
            Value::Boolean(truth) => write!(f, "{truth}"),
            Value::String(text) | Value::Url(text) => {
                let shown = &text[..text.len().min(MAX_CHARACTERS_SHOWN)];
                let rest = if shown.len() < text.len() { "..." } else { "" };
                write!(f, "{:?}{rest}", String::from_utf16_lossy(shown))
            }
            Value::Array(array) => {
                let shown: Vec<_> = array.iter().take(MAX_ELEMENTS_SHOWN).collect();
                write!(f, "[{}", list(&shown))?;
                match array.len() - shown.len() {
                    0 => f.write_str("]"),
                    rest => write!(f, ", and {rest} more]"),
                }
            }
            value => write!(f, "{}", udonc_vm::to_text(value)),
        }
    }
}

pub(super) fn list(values: &[Value]) -> String {
    values.iter().map(|value| Shown(value).to_string()).collect::<Vec<_>>().join(", ")
}

/// The synced variables of one behaviour at one moment, in their declared order.
#[derive(Debug)]
pub(super) struct Variables(pub Vec<(Rc<str>, Value)>);

impl Variables {
    pub(super) fn size(&self) -> usize {
        self.0.iter().map(|(_, value)| variable_size(value)).sum()
    }
}

impl PartialEq for Variables {
    fn eq(&self, other: &Variables) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| same(&a.1, &b.1))
    }
}

impl fmt::Display for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.0.iter().map(|(name, value)| format!("{name} = {}", Shown(value)));
        f.write_str(&shown.collect::<Vec<_>>().join(", "))
    }
}
