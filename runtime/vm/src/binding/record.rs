//! Structs that have no variant of [`Value`], and are held as the Odin nodes that store them.
//!
//! A value made here can therefore go into a program's heap as a constant.

use std::rc::Rc;

use udonc_program::{Node, Payload, Type, Value};

use super::{Input, Output};

/// Implements the marshalling traits for a struct of `$count` stored fields of one type.
macro_rules! record {
    (
        $rust:ty = $mangled:literal as [$field:ty; $count:expr];
        read: $fields:pat => $read:expr;
        write: $own:pat => $write:expr;
    ) => {
        impl $crate::binding::Typed for $rust {
            fn ty() -> udonc_program::Type {
                $crate::binding::known_type($mangled)
            }
        }

        impl $crate::binding::Input for $rust {
            fn from_value(value: &udonc_program::Value, ty: &udonc_program::Type) -> Option<$rust> {
                let $fields = $crate::binding::record::read::<$field, { $count }>(value, ty)?;
                Some($read)
            }

            fn from_null() -> Option<$rust> {
                let ty = <$rust as $crate::binding::Typed>::ty();
                Self::from_value(&udonc_program::Value::default_of(&ty), &ty)
            }
        }

        impl $crate::binding::Output for $rust {
            fn into_value(self) -> udonc_program::Value {
                let ($own, ty) = (self, <$rust as $crate::binding::Typed>::ty());
                $crate::binding::record::write::<$field, { $count }>(&ty, $write)
            }
        }
    };
}

pub(crate) use record;

pub(crate) fn read<T: Input, const N: usize>(value: &Value, ty: &Type) -> Option<[T; N]> {
    let Value::Opaque(node) = value else { return None };
    node.ty.as_ref().filter(|&own| own == ty)?;
    let fields =
        node.values().iter().map(|it| T::from_value(it, &T::ty())).collect::<Option<Vec<_>>>();
    fields?.try_into().ok()
}

/// The default value of the type gives the fields their names.
pub(crate) fn write<T: Output, const N: usize>(ty: &Type, fields: [T; N]) -> Value {
    let value = Value::default_of(ty);
    if let Value::Opaque(node) = &value {
        for (entry, field) in node.entries.borrow_mut().iter_mut().zip(fields) {
            entry.payload = Payload::Value(field.into_value());
        }
    }
    value
}

/// A copy of the struct, with one field replaced.
pub(crate) fn with_field(node: &Node, index: usize, field: Value) -> Rc<Node> {
    let mut entries = node.entries.borrow().clone();
    if let Some(entry) = entries.get_mut(index) {
        entry.payload = Payload::Value(field);
    }
    Rc::new(Node::new(node.ty.clone(), false, entries))
}
