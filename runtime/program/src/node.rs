//! Values of types that have no model, kept as the Odin entries that they were read from.

use std::cell::RefCell;
use std::fmt;

use crate::{Str, Type, Value};

/// An Odin node.
pub struct Node {
    /// `None` when the stream gives no type.
    pub ty: Option<Type>,
    /// A reference node has identity; a struct node has none.
    pub is_reference: bool,
    /// Filled after the node exists, because an entry may refer back to it.
    /// A struct with no entries is its type's default value.
    pub entries: RefCell<Vec<Entry>>,
}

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
    Array(Vec<Entry>),
    PrimitiveArray {
        element_size: u32,
        bytes: Vec<u8>,
    },
}

/// Leaves out the entries, which may include the node itself.
impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node").field("ty", &self.ty).finish_non_exhaustive()
    }
}
