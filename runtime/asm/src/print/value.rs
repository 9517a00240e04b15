//! Values in the dialect. An object that is met twice is marked `&1` first, and is `*1` after.

use std::collections::{HashMap, HashSet};

use udonc_program::{Array, Elements, Entry, Node, Payload, Type, Value, hex};

use super::names;
use crate::literal;

/// The message of a value that cannot be written.
type Result<T> = std::result::Result<T, String>;

const LINE_WIDTH: usize = 80;

pub(super) struct ValuePrinter {
    shared: HashSet<usize>,
    anchors: HashMap<usize, usize>,
    depth: usize,
}

impl ValuePrinter {
    /// `roots` are all the values that will be printed.
    pub(super) fn new(roots: Vec<Value>) -> ValuePrinter {
        ValuePrinter { shared: shared_identities(roots), anchors: HashMap::new(), depth: 0 }
    }

    /// `declared` is the type of the position; an entry of a node has none.
    pub(super) fn value(&mut self, value: &Value, declared: Option<&Type>) -> Result<String> {
        let mut text = String::new();
        if let Some(identity) = value.stored_identity().filter(|it| self.shared.contains(it)) {
            if let Some(anchor) = self.anchors.get(&identity) {
                return Ok(format!("*{anchor}"));
            }
            self.anchors.insert(identity, self.anchors.len() + 1);
            text = format!("&{} ", self.anchors.len());
        }
        // Any other position boxes a value of another type by itself.
        if matches!(value, Value::Boxed(_)) && declared.is_none_or(|ty| *ty == value.ty()) {
            text += "box ";
        }
        let value = value.unboxed();
        if needs_type(value, declared) {
            text += &(names::ty(&value.ty()) + " ");
        }
        Ok(text + &self.literal(value)?)
    }

    fn literal(&mut self, value: &Value) -> Result<String> {
        match value {
            Value::Array(array) => self.array(array),
            Value::Opaque(node) => {
                let keyword = if node.is_reference { "class" } else { "struct" };
                Ok(format!("{keyword} {}", self.braced(node.entries.borrow().iter(), Self::entry)?))
            }
            _ => simple(value).ok_or_else(|| format!("a `{}` exists only at run time", value.ty())),
        }
    }

    fn array(&mut self, array: &Array) -> Result<String> {
        let default = Value::default_of(array.element_type());
        if array.len() > 1 && array.iter().all(|element| element == default) {
            return Ok(format!("new({})", array.len()));
        }
        self.braced(array.iter(), |it, element| it.value(&element, Some(array.element_type())))
    }

    fn entry(&mut self, entry: &Entry) -> Result<String> {
        let payload = match &entry.payload {
            Payload::Value(value) => self.value(value, None)?,
            Payload::Array { count, entries } => {
                let is_plain = *count == entries.len() as i64;
                let count = if is_plain { String::new() } else { format!("({count})") };
                format!("list{count} {}", self.braced(entries.iter(), Self::entry)?)
            }
            Payload::PrimitiveArray { element_size, bytes } => {
                format!("bytes({element_size}, \"{}\")", hex::encode(bytes))
            }
            Payload::ExternalGuid(guid) => format!("external_guid({})", literal::guid(*guid)),
            Payload::ExternalString(id) => format!("external({})", literal::string(id)),
        };
        Ok(match &entry.name {
            Some(name) if literal::is_identifier(&name.to_string()) => {
                format!("{name} = {payload}")
            }
            Some(name) => format!("{} = {payload}", literal::escape(name, '`')),
            None => payload,
        })
    }

    fn braced<T>(
        &mut self,
        items: impl Iterator<Item = T>,
        print: impl Fn(&mut Self, T) -> Result<String>,
    ) -> Result<String> {
        if self.depth == Node::MAX_DEPTH {
            return Err(format!("values nest more than {} deep", Node::MAX_DEPTH));
        }
        self.depth += 1;
        let mut lines: Vec<String> = Vec::new();
        for item in items {
            let text = print(self, item)?;
            match lines.last_mut() {
                Some(line) if line.len() + text.len() < LINE_WIDTH => line.extend([", ", &text]),
                _ => lines.push(text),
            }
        }
        self.depth -= 1;
        let body = lines.join(",\n");
        if body.contains('\n') {
            return Ok(format!("{{\n    {},\n}}", body.replace('\n', "\n    ")));
        }
        Ok(format!("{{{body}}}"))
    }
}

fn needs_type(value: &Value, declared: Option<&Type>) -> bool {
    match value {
        Value::Null | Value::UnityObject(_) | Value::Type(_) | Value::This(_) => false,
        Value::String(_) | Value::Boolean(_) if matches!(declared, None | Some(Type::Object)) => {
            false
        }
        Value::Opaque(node) if node.ty.is_none() => false,
        _ => declared != Some(&value.ty()),
    }
}

/// A value that holds no others.
pub(super) fn simple(value: &Value) -> Option<String> {
    let tuple = |parts: &[String]| format!("({})", parts.join(", "));
    Some(match value {
        Value::Null => "null".to_owned(),
        Value::Boolean(truth) => truth.to_string(),
        Value::Char(unit) => literal::escape(&[*unit], '\''),
        Value::UInt32(number) if number.leading_zeros() == 0 => format!("{number:#X}"),
        _ if let Some(number) = value.as_integer() => number.to_string(),
        Value::Single(number) => single(*number),
        Value::Double(number) if number.is_nan() => nan(number.to_bits(), literal::DOUBLE_NAN),
        Value::Double(number) => format!("{number:?}{}", if number.is_finite() { "d" } else { "" }),
        Value::Decimal(words) => {
            literal::decimal(*words).unwrap_or_else(|| tuple(&words.map(|it| it.to_string())))
        }
        Value::Guid(bytes) => literal::guid(*bytes),
        Value::Color32(parts) => tuple(&parts.map(|part| part.to_string())),
        Value::UnityObject(index) => format!("unity({index})"),
        Value::String(text) | Value::Url(text) => literal::string(text),
        Value::Enum(value) => value.bits.to_string(),
        Value::Type(ty) => format!("typeof({})", names::ty(ty)),
        Value::This(ty) => format!("this({})", names::ty(ty)),
        _ => tuple(&value.components()?.iter().copied().map(single).collect::<Vec<_>>()),
    })
}

fn single(number: f32) -> String {
    let shortest = format!("{number:?}");
    if number.is_nan() {
        nan(number.to_bits().into(), literal::SINGLE_NAN)
    } else if shortest.contains('e') || literal::plain_float(&shortest) == Some(number) {
        shortest
    } else {
        format!("{number:e}")
    }
}

fn nan(bits: u64, usual: u64) -> String {
    if bits == usual { "nan".to_owned() } else { format!("nan({bits:#X})") }
}

/// The identities of the objects that can be reached in more than one way.
fn shared_identities(mut pending: Vec<Value>) -> HashSet<usize> {
    let (mut seen, mut shared) = (HashSet::new(), HashSet::new());
    while let Some(value) = pending.pop() {
        if let Some(identity) = value.stored_identity().filter(|&it| !seen.insert(it)) {
            shared.insert(identity);
            continue;
        }
        match value.unboxed() {
            Value::Array(array) => {
                if let Elements::Values(values) = &*array.elements() {
                    pending.extend_from_slice(values);
                }
            }
            Value::Opaque(node) => pending.extend(node.values()),
            _ => {}
        }
    }
    shared
}
