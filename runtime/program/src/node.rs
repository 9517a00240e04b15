//! Values of types that have no model, kept as the Odin entries that they were read from.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use crate::{Str, Type, Value};

/// An Odin node.
pub struct Node {
    /// `None` when the stream gives no type.
    pub ty: Option<Type>,
    /// A reference node has identity; a struct node has none.
    pub is_reference: bool,
    /// Filled after the node exists, because an entry may refer back to it.
    pub entries: RefCell<Vec<Entry>>,
}

/// A child of a [`Node`].
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub name: Option<Str>,
    pub payload: Payload,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Payload {
    /// A bare primitive, string, null or Unity object, or any value that is a node by itself.
    /// A [`Value::Boxed`] is a reference node around its content.
    Value(Value),
    /// `count` is as stored: a record counts its members, each of which is two entries.
    Array {
        count: i64,
        entries: Vec<Entry>,
    },
    PrimitiveArray {
        element_size: u32,
        bytes: Vec<u8>,
    },
    /// A reference to an object outside the stream, by its Guid.
    ExternalGuid([u8; 16]),
    /// A reference to an object outside the stream, by its name.
    ExternalString(Str),
}

impl Node {
    /// How deep the values of a stored program may nest.
    pub const MAX_DEPTH: usize = 100;

    pub fn new(ty: Option<Type>, is_reference: bool, entries: Vec<Entry>) -> Node {
        Node { ty, is_reference, entries: entries.into() }
    }

    /// The values of its entries in order, with those inside its [`Payload::Array`]s.
    pub fn values(&self) -> Vec<Value> {
        fn collect(entries: &[Entry], values: &mut Vec<Value>) {
            for entry in entries {
                match &entry.payload {
                    Payload::Value(value) => values.push(value.clone()),
                    Payload::Array { entries, .. } => collect(entries, values),
                    _ => {}
                }
            }
        }
        let mut values = Vec::new();
        collect(&self.entries.borrow(), &mut values);
        values
    }
}

impl Entry {
    pub fn unnamed(value: Value) -> Entry {
        Entry { name: None, payload: Payload::Value(value) }
    }

    pub fn named(name: &str, value: Value) -> Entry {
        Entry { name: Some(name.into()), payload: Payload::Value(value) }
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let mut values = Vec::new();
        move_values(self.entries.take(), &mut values);
        release(values);
    }
}

/// Drops `pending` without recursion, for references can chain a million objects.
pub(crate) fn release(mut pending: Vec<Value>) {
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(array) => pending.append(&mut array.into_sole_values()),
            Value::Boxed(content) => pending.extend(Rc::into_inner(content)),
            Value::Opaque(node) => {
                if let Some(node) = Rc::into_inner(node) {
                    move_values(node.entries.take(), &mut pending);
                }
            }
            _ => {}
        }
    }
}

fn move_values(entries: Vec<Entry>, values: &mut Vec<Value>) {
    for entry in entries {
        match entry.payload {
            Payload::Value(value) => values.push(value),
            Payload::Array { entries, .. } => move_values(entries, values),
            _ => {}
        }
    }
}

/// Leaves out the entries, which may include the node itself.
impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node").field("ty", &self.ty).finish_non_exhaustive()
    }
}
