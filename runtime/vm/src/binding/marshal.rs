//! The Rust types that stand for .NET types in an extern's function.
//!
//! A reference type refuses null unless it is wrapped in `Option`.

use std::marker::PhantomData;
use std::ops::{Deref, Range};

use udonc_program::{Array, Scalar, Str, Type, Value};

use crate::ancestry::is_instance;
use crate::limits;

/// A Rust type that stands for a .NET type.
pub trait Typed: Sized + 'static {
    fn ty() -> Type;
}

/// What an extern can take as its instance or a parameter.
pub trait Input: Typed {
    /// `None` unless `value` is an instance of `declared`, which is [`Typed::ty`].
    fn from_value(value: &Value, declared: &Type) -> Option<Self>;

    /// What null reads as, if it is allowed.
    fn from_null() -> Option<Self> {
        None
    }
}

/// What an extern can give as its result or an `out` parameter.
pub trait Output: Typed {
    fn into_value(self) -> Value;
}

macro_rules! scalars {
    ($($rust:ty),*) => {$(
        impl Typed for $rust {
            fn ty() -> Type {
                <$rust>::TYPE
            }
        }

        impl Input for $rust {
            #[inline]
            fn from_value(value: &Value, _: &Type) -> Option<$rust> {
                <$rust>::of(value)
            }

            fn from_null() -> Option<$rust> {
                Some(<$rust>::default())
            }
        }

        impl Output for $rust {
            #[inline]
            fn into_value(self) -> Value {
                self.into()
            }
        }
    )*};
}

scalars!(bool, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64);

/// Implements the three traits for a type that one variant of `Value` holds.
macro_rules! variant {
    (
        $rust:ty = $ty:expr;
        null: $null:expr;
        read: $held:pat $(if $guard:expr)? => $read:expr;
        write: $own:pat => $write:expr;
    ) => {
        impl $crate::binding::Typed for $rust {
            fn ty() -> Type {
                $ty
            }
        }

        impl $crate::binding::Input for $rust {
            #[inline]
            fn from_value(value: &Value, _: &Type) -> Option<$rust> {
                match value {
                    $held $(if $guard)? => Some($read),
                    _ => None,
                }
            }

            fn from_null() -> Option<$rust> {
                $null
            }
        }

        impl $crate::binding::Output for $rust {
            #[inline]
            fn into_value(self) -> Value {
                let $own = self;
                $write
            }
        }
    };
}

/// A UTF-16 code unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Char(pub u16);

variant! {
    Char = Type::Char;
    null: Some(Char(0));
    read: Value::Char(unit) => Char(*unit);
    write: Char(unit) => Value::Char(unit);
}

variant! {
    Type = Type::SystemType;
    null: None;
    read: Value::Type(ty) => ty.clone();
    write: ty => Value::Type(ty);
}

variant! {
    Str = Type::String;
    null: None;
    read: Value::String(text) => text.clone();
    write: text => {
        limits::spend_elements(text.len());
        Value::String(text)
    };
}

variant! {
    Array = known_type("SystemArray");
    null: None;
    read: Value::Array(array) => array.clone();
    write: array => Value::Array(array);
}

/// `object`, null included.
impl Typed for Value {
    fn ty() -> Type {
        Type::Object
    }
}

impl Input for Value {
    fn from_value(value: &Value, _: &Type) -> Option<Value> {
        let is_destroyed = matches!(value, Value::Host(object) if object.is_destroyed());
        Some(if is_destroyed { Value::Null } else { value.clone() })
    }
}

impl Output for Value {
    fn into_value(self) -> Value {
        self
    }
}

impl<T: Typed> Typed for Option<T> {
    fn ty() -> Type {
        T::ty()
    }
}

impl<T: Input> Input for Option<T> {
    fn from_value(value: &Value, declared: &Type) -> Option<Option<T>> {
        T::from_value(value, declared).map(Some)
    }

    fn from_null() -> Option<Option<T>> {
        Some(None)
    }
}

impl<T: Output> Output for Option<T> {
    fn into_value(self) -> Value {
        self.map_or(Value::Null, T::into_value)
    }
}

/// A `T[]`. It dereferences to the array.
pub struct ArrayOf<T>(Array, PhantomData<fn() -> T>);

impl<T: Input> ArrayOf<T> {
    /// The elements in `range`, which must be within bounds. Only `Option` or `Value` keeps nulls.
    pub fn slice(&self, range: Range<usize>) -> Vec<T> {
        limits::spend_elements(range.len());
        let ty = T::ty();
        let read = |value: Value| match value.bits().and_then(|bits| Value::from_bits(&ty, bits)) {
            Some(reinterpreted) => T::from_value(&reinterpreted, &ty),
            None => T::from_value(&value, &ty).or_else(T::from_null),
        };
        range.filter_map(|index| self.0.get(index).and_then(read)).collect()
    }

    pub fn to_vec(&self) -> Vec<T> {
        self.slice(0..self.len())
    }
}

impl<T> Deref for ArrayOf<T> {
    type Target = Array;

    fn deref(&self) -> &Array {
        &self.0
    }
}

impl<T: Output> FromIterator<T> for ArrayOf<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> ArrayOf<T> {
        let items = Vec::from_iter(items);
        limits::spend_elements(items.len());
        let array = Array::new(&T::ty(), items.len());
        for (index, item) in items.into_iter().enumerate() {
            assert!(array.set(index, item.into_value()), "an output has its declared type");
        }
        ArrayOf(array, PhantomData)
    }
}

impl<T: Typed> Typed for ArrayOf<T> {
    fn ty() -> Type {
        T::ty().array_of()
    }
}

impl<T: Typed> Input for ArrayOf<T> {
    fn from_value(value: &Value, declared: &Type) -> Option<ArrayOf<T>> {
        let array = Array::from_value(value, declared).filter(|_| is_instance(value, declared));
        array.map(|array| ArrayOf(array, PhantomData))
    }
}

impl<T: Typed> Output for ArrayOf<T> {
    fn into_value(self) -> Value {
        Value::Array(self.0)
    }
}

/// A value of the type that the marker `K` names.
pub struct Any<K>(pub Value, PhantomData<fn() -> K>);

impl<K> From<Value> for Any<K> {
    fn from(value: Value) -> Any<K> {
        Any(value, PhantomData)
    }
}

impl<K: Typed> Typed for Any<K> {
    fn ty() -> Type {
        K::ty()
    }
}

impl<K: Typed> Input for Any<K> {
    fn from_value(value: &Value, declared: &Type) -> Option<Any<K>> {
        is_instance(value, declared).then(|| value.clone().into())
    }
}

impl<K: Typed> Output for Any<K> {
    fn into_value(self) -> Value {
        self.0
    }
}

/// A member of the enum that the marker `K` names.
pub struct EnumOf<K>(pub i32, PhantomData<fn() -> K>);

impl<K> EnumOf<K> {
    pub const fn new(number: i32) -> EnumOf<K> {
        EnumOf(number, PhantomData)
    }
}

impl<K> Clone for EnumOf<K> {
    fn clone(&self) -> EnumOf<K> {
        *self
    }
}

impl<K> Copy for EnumOf<K> {}

impl<K> PartialEq for EnumOf<K> {
    fn eq(&self, other: &EnumOf<K>) -> bool {
        self.0 == other.0
    }
}

impl<K> From<i32> for EnumOf<K> {
    fn from(number: i32) -> EnumOf<K> {
        EnumOf::new(number)
    }
}

impl<K: Typed> Typed for EnumOf<K> {
    fn ty() -> Type {
        K::ty()
    }
}

impl<K: Typed> Input for EnumOf<K> {
    fn from_value(value: &Value, declared: &Type) -> Option<EnumOf<K>> {
        let Value::Enum(member) = value else { return None };
        (member.ty == *declared).then(|| (member.bits as i32).into())
    }

    fn from_null() -> Option<EnumOf<K>> {
        Some(0.into())
    }
}

impl<K: Typed> Output for EnumOf<K> {
    fn into_value(self) -> Value {
        Value::enumeration(K::ty(), self.0.cast_unsigned().into())
    }
}

/// The type that a binding names by its mangled name. Panics unless [`Type::from_mangled`] has it.
pub fn known_type(mangled: &str) -> Type {
    Type::from_mangled(mangled).expect("bindings name only known types")
}

/// Declares empty types that stand for known .NET types, by their mangled names.
#[macro_export]
macro_rules! markers {
    ($($name:ident = $mangled:literal;)*) => {$(
        pub(crate) enum $name {}

        impl $crate::binding::Typed for $name {
            fn ty() -> udonc_program::Type {
                $crate::binding::known_type($mangled)
            }
        }
    )*};
}

pub(crate) use variant;
