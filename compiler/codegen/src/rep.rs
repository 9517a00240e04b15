//! What one heap slot holds, in more detail than its .NET type gives.

use std::rc::Rc;

use udonc_program::{Array, Type, Value};
use udonc_sema::Ty;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rep {
    /// A scalar, a string or a host value: copying the slot copies all that the language owns.
    Plain { ty: Type, storage: Storage },
    /// A .NET array that the language owns.
    Array(Rc<Rep>),
    /// An `object[]` that holds the contents of a recursive type.
    Record(Ty),
}

/// The element type of an array of plain values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Storage {
    Own,
    /// Udon has no `Get` and `Set` for an array of their own type.
    Object,
    /// As for behaviours, which the inspector and UdonSharp keep so.
    Component,
}

pub(crate) fn component() -> Type {
    Type::named("UnityEngine.Component", "UnityEngine.CoreModule")
}

pub(crate) fn udon_behaviour() -> Type {
    Type::named("VRC.Udon.UdonBehaviour", "VRC.Udon")
}

impl Rep {
    pub(crate) const ANY: Rep = Rep::plain(Type::Object);
    pub(crate) const BOOL: Rep = Rep::plain(Type::Boolean);
    pub(crate) const INT: Rep = Rep::plain(Type::Int32);
    pub(crate) const STRING: Rep = Rep::plain(Type::String);

    pub(crate) const fn plain(ty: Type) -> Rep {
        Rep::Plain { ty, storage: Storage::Own }
    }

    pub(crate) fn array_of(&self) -> Rep {
        Rep::Array(Rc::new(self.clone()))
    }

    /// Zero, an empty string, address or array, or else null.
    pub(crate) fn empty(&self) -> Value {
        match self {
            Rep::Plain { ty: Type::String, .. } => Value::string(""),
            Rep::Plain { ty, .. } if *ty == Type::vrc_url() => Value::Url("".into()),
            Rep::Plain { ty, .. } => Value::default_of(ty),
            Rep::Array(element) => Value::Array(Array::new(&element.stored_as(), 0)),
            Rep::Record(_) => Value::Null,
        }
    }

    pub(crate) fn ty(&self) -> Type {
        match self {
            Rep::Plain { ty, .. } => ty.clone(),
            Rep::Array(element) => element.stored_as().array_of(),
            Rep::Record(_) => Type::Object.array_of(),
        }
    }

    /// The element type of the .NET array that holds such values.
    pub(crate) fn stored_as(&self) -> Type {
        match self {
            Rep::Plain { ty, storage: Storage::Own } => ty.clone(),
            Rep::Plain { storage: Storage::Component, .. } => component(),
            _ => Type::Object,
        }
    }

    /// Whether two slots can share it, so that a write through one would show through the other.
    pub(crate) fn is_managed(&self) -> bool {
        !matches!(self, Rep::Plain { .. })
    }

    pub(crate) fn element(&self) -> &Rep {
        match self {
            Rep::Array(element) => element,
            _ => unreachable!("only arrays are indexed"),
        }
    }
}
