//! What the simulator remembers about things that it does not model.
//!
//! An object keeps its properties in its handle, and a struct in its named entries. A property may
//! have keys, as `GetBool("open")` has.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;
use udonc_program::{Charge, Entry, Node, Payload, Type, Value};

use crate::handle::Handle;

/// Values by name and keys. They count against the program's memory.
#[derive(Default)]
pub(crate) struct Properties(RefCell<IndexMap<Selector, (Value, Charge)>>);

#[derive(PartialEq, Eq, Hash)]
struct Selector {
    name: String,
    keys: Vec<Value>,
}

impl Properties {
    pub(crate) fn get(&self, name: &str, keys: &[Value]) -> Option<Value> {
        let selector = Selector { name: name.to_owned(), keys: keys.to_vec() };
        self.0.borrow().get(&selector).map(|(value, _)| value.clone())
    }

    pub(crate) fn set(&self, name: &str, keys: &[Value], value: Value) {
        let charge = Charge::new(size_of::<(Selector, Value)>() + name.len() + size_of_val(keys));
        let selector = Selector { name: name.to_owned(), keys: keys.to_vec() };
        self.0.borrow_mut().insert(selector, (value, charge));
    }

    /// Removes a property under all its keys, and gives its values, oldest first.
    pub(crate) fn remove(&self, name: &str) -> Vec<Value> {
        let mut map = self.0.borrow_mut();
        map.extract_if(.., |it, _| it.name == name).map(|(_, (value, _))| value).collect()
    }

    /// Sets each property of `source`, which must be another, to what `copy` makes of its value.
    pub(crate) fn copy_from(&self, source: &Properties, copy: impl Fn(&Value) -> Value) {
        for (Selector { name, keys }, (value, _)) in &*source.0.borrow() {
            self.set(name, keys, copy(value));
        }
    }
}

/// What an object or a struct holds under a name.
pub(crate) fn stored_property(of: &Value, name: &str, keys: &[Value]) -> Option<Value> {
    match of {
        Value::Opaque(node) if keys.is_empty() => {
            node.entries.borrow().iter().find_map(|entry| match &entry.payload {
                Payload::Value(value) if is_named(entry, name) => Some(value.unboxed().clone()),
                _ => None,
            })
        }
        _ => of.as_host::<Handle>()?.properties.get(name, keys),
    }
}

/// A struct such as a `RaycastHit`, of which only these properties are known.
pub(crate) fn structure(ty: &Type, properties: &[(&str, Value)]) -> Value {
    let entries = properties.iter().map(|(name, value)| Entry::named(name, value.clone()));
    Value::structure(ty.clone(), entries.collect())
}

/// A copy of a struct, with one property set. The entries are sorted, so that equal structs compare
/// equal in whatever order their properties were set.
pub fn with_property(node: &Node, name: &str, value: Value) -> Value {
    let mut entries = node.entries.borrow().clone();
    entries.retain(|entry| !is_named(entry, name));
    entries.push(Entry::named(name, value));
    entries.sort_by(|a, b| a.name.as_deref().cmp(&b.name.as_deref()));
    Value::Opaque(Rc::new(Node::new(node.ty.clone(), false, entries)))
}

fn is_named(entry: &Entry, name: &str) -> bool {
    entry.name.as_ref().is_some_and(|own| own.iter().copied().eq(name.encode_utf16()))
}

/// The value as it is now: an array is copied.
pub(crate) fn snapshot(value: &Value) -> Value {
    let Value::Array(array) = value else { return value.clone() };
    udonc_vm::spend_elements(array.len());
    Value::Array(array.shallow_copy())
}
