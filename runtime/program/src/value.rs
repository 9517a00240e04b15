//! What a heap slot or an array element holds.
//!
//! Equality and hashing are bitwise for immutable values, so NaN equals itself and `0.0` differs
//! from `-0.0`. Arrays, boxes, host objects and reference nodes compare by identity.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::rc::Rc;

use crate::known::default_entries;
use crate::{Array, Entry, Node, Str, Type, TypeKind};

/// A .NET value with its run-time type. Cloning shares arrays and other objects.
#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Boolean(bool),
    Char(u16),
    SByte(i8),
    Byte(u8),
    Int16(i16),
    UInt16(u16),
    Int32(i32),
    UInt32(u32),
    Int64(i64),
    UInt64(u64),
    Single(f32),
    Double(f64),
    /// Flags, high, low and middle, as in an Odin stream.
    Decimal([u32; 4]),
    /// In .NET's byte order.
    Guid([u8; 16]),
    Vector2([f32; 2]),
    Vector3([f32; 3]),
    Vector4([f32; 4]),
    Quaternion([f32; 4]),
    Color([f32; 4]),
    Color32([u8; 4]),
    /// An index into [`Program::unity_objects`](crate::Program::unity_objects).
    UnityObject(i32),
    String(Str),
    Array(Array),
    Enum(Rc<EnumValue>),
    /// A `System.Type`.
    Type(Type),
    /// A reference to the behaviour's own object of this type, resolved when it loads.
    This(Type),
    /// A `VRCUrl`. Its identity is that of the string.
    Url(Str),
    /// A value in an `object` position of a stored program, where two positions may share one
    /// box. Any other value in such a position gets a box of its own. A running VM holds none.
    Boxed(Rc<Value>),
    /// An object that exists only at run time.
    Host(Rc<dyn HostObject>),
    /// A value of any other type.
    Opaque(Rc<Node>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EnumValue {
    pub ty: Type,
    /// Zero-extended from the enum's own width.
    pub bits: u64,
}

/// An object that the VM or the simulator provides, such as a player.
pub trait HostObject: Any + fmt::Debug {
    fn ty(&self) -> Type;

    /// What `ToString` gives.
    fn text(&self) -> Str {
        self.ty().full_name().into()
    }

    /// Types that it is an instance of, beyond those that [`Type::bases`] knows.
    fn lineage(&self) -> &[Type] {
        &[]
    }

    /// Whether `Equals` holds for an object other than itself.
    fn is_equal_to(&self, _other: &Value) -> bool {
        false
    }

    /// VRChat's security filter hands a destroyed object to an extern as null.
    fn is_destroyed(&self) -> bool {
        false
    }
}

impl Value {
    /// C#'s `default(T)`.
    pub fn default_of(ty: &Type) -> Value {
        match ty {
            Type::Decimal => Value::Decimal([0; 4]),
            Type::Guid => Value::Guid([0; 16]),
            Type::Vector2 => Value::Vector2([0.0; 2]),
            Type::Vector3 => Value::Vector3([0.0; 3]),
            Type::Vector4 => Value::Vector4([0.0; 4]),
            Type::Quaternion => Value::Quaternion([0.0; 4]),
            Type::Color => Value::Color([0.0; 4]),
            Type::Color32 => Value::Color32([0; 4]),
            Type::Named(_) => match ty.kind() {
                TypeKind::Reference => Value::Null,
                TypeKind::Enum => Value::enumeration(ty.clone(), 0),
                TypeKind::Struct => Value::structure(ty.clone(), default_entries(ty)),
            },
            _ => Value::from_bits(ty, 0).unwrap_or(Value::Null),
        }
    }

    pub fn string(text: impl Into<Str>) -> Value {
        Value::String(text.into())
    }

    pub fn enumeration(ty: Type, bits: u64) -> Value {
        Value::Enum(Rc::new(EnumValue { ty, bits }))
    }

    /// A struct of a type that has no variant of its own.
    pub fn structure(ty: Type, entries: Vec<Entry>) -> Value {
        Value::Opaque(Rc::new(Node::new(Some(ty), false, entries)))
    }

    pub fn host(object: impl HostObject) -> Value {
        Value::Host(Rc::new(object))
    }

    /// The run-time type; `Object` for null.
    pub fn ty(&self) -> Type {
        match self {
            Value::Null => Type::Object,
            Value::Boolean(_) => Type::Boolean,
            Value::Char(_) => Type::Char,
            Value::SByte(_) => Type::SByte,
            Value::Byte(_) => Type::Byte,
            Value::Int16(_) => Type::Int16,
            Value::UInt16(_) => Type::UInt16,
            Value::Int32(_) => Type::Int32,
            Value::UInt32(_) => Type::UInt32,
            Value::Int64(_) => Type::Int64,
            Value::UInt64(_) => Type::UInt64,
            Value::Single(_) => Type::Single,
            Value::Double(_) => Type::Double,
            Value::Decimal(_) => Type::Decimal,
            Value::Guid(_) => Type::Guid,
            Value::Vector2(_) => Type::Vector2,
            Value::Vector3(_) => Type::Vector3,
            Value::Vector4(_) => Type::Vector4,
            Value::Quaternion(_) => Type::Quaternion,
            Value::Color(_) => Type::Color,
            Value::Color32(_) => Type::Color32,
            Value::UnityObject(_) => Type::unity_object(),
            Value::String(_) => Type::String,
            Value::Array(array) => array.ty().clone(),
            Value::Enum(value) => value.ty.clone(),
            Value::Type(_) => Type::SystemType,
            Value::This(_) => Type::this_reference(),
            Value::Url(_) => Type::vrc_url(),
            Value::Boxed(value) => value.ty(),
            Value::Host(object) => object.ty(),
            Value::Opaque(node) => node.ty.clone().unwrap_or(Type::Object),
        }
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    /// The value inside a box, or the value itself.
    pub fn unboxed(&self) -> &Value {
        match self {
            Value::Boxed(value) => value.unboxed(),
            value => value,
        }
    }

    /// The host object, if it is a `T`.
    pub fn as_host<T: HostObject>(&self) -> Option<&T> {
        match self {
            Value::Host(object) => (&**object as &dyn Any).downcast_ref(),
            _ => None,
        }
    }

    /// A handle to the host object, if it is a `T`.
    pub fn to_host<T: HostObject>(&self) -> Option<Rc<T>> {
        let Value::Host(object) = self else { return None };
        (object.clone() as Rc<dyn Any>).downcast().ok()
    }

    /// The number in a value of one of the eight integer types.
    #[inline]
    pub fn as_integer(&self) -> Option<i128> {
        match *self {
            Value::SByte(number) => Some(number.into()),
            Value::Byte(number) => Some(number.into()),
            Value::Int16(number) => Some(number.into()),
            Value::UInt16(number) => Some(number.into()),
            Value::Int32(number) => Some(number.into()),
            Value::UInt32(number) => Some(number.into()),
            Value::Int64(number) => Some(number.into()),
            Value::UInt64(number) => Some(number.into()),
            _ => None,
        }
    }

    /// The address of whatever compares by identity.
    pub fn identity(&self) -> Option<usize> {
        match self {
            Value::Array(array) => Some(array.identity()),
            Value::Boxed(value) => Some(Rc::as_ptr(value).addr()),
            Value::Host(object) => Some(Rc::as_ptr(object).addr()),
            Value::Opaque(node) if node.is_reference => Some(Rc::as_ptr(node).addr()),
            _ => None,
        }
    }

    /// The address of whatever a stored program writes once and then refers back to.
    pub fn stored_identity(&self) -> Option<usize> {
        match self {
            Value::Url(url) => Some(url.identity()),
            _ => self.identity(),
        }
    }

    /// Whether it needs no box to stand where an `object` is stored. A string does need one.
    pub fn is_object(&self) -> bool {
        matches!(self, Value::Null | Value::UnityObject(_) | Value::Type(_) | Value::This(_))
            || self.stored_identity().is_some()
    }

    /// The components of a vector, quaternion or colour.
    pub fn components(&self) -> Option<&[f32]> {
        match self {
            Value::Vector2(parts) => Some(parts),
            Value::Vector3(parts) => Some(parts),
            Value::Vector4(parts) | Value::Quaternion(parts) | Value::Color(parts) => Some(parts),
            _ => None,
        }
    }

    /// The vector, quaternion, colour or decimal of type `ty`, if `parts` are exactly its components.
    pub fn from_components(ty: &Type, parts: &[Value]) -> Option<Value> {
        fn all<T: Scalar, const N: usize>(parts: &[Value]) -> Option<[T; N]> {
            parts.iter().map(T::of).collect::<Option<Vec<_>>>()?.try_into().ok()
        }
        match ty {
            Type::Vector2 => all(parts).map(Value::Vector2),
            Type::Vector3 => all(parts).map(Value::Vector3),
            Type::Vector4 => all(parts).map(Value::Vector4),
            Type::Quaternion => all(parts).map(Value::Quaternion),
            Type::Color => all(parts).map(Value::Color),
            Type::Color32 => all(parts).map(Value::Color32),
            Type::Decimal => all(parts).map(Value::Decimal),
            _ => None,
        }
    }

    /// All the bits of a value that is plain data.
    fn wide_bits(&self) -> Option<u128> {
        let join = |bits: u128, word: u32| bits << 32 | u128::from(word);
        match self {
            Value::Null => Some(0),
            Value::Decimal(words) => Some(words.iter().copied().fold(0, join)),
            Value::Guid(bytes) => Some(u128::from_le_bytes(*bytes)),
            Value::Color32(bytes) => Some(u32::from_le_bytes(*bytes).into()),
            Value::UnityObject(index) => Some(index.cast_unsigned().into()),
            _ => match self.components() {
                Some(parts) => Some(parts.iter().map(|part| part.to_bits()).fold(0, join)),
                None => self.bits().map(u128::from),
            },
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::String(a), Value::String(b)) | (Value::Url(a), Value::Url(b)) => a == b,
            (Value::Type(a), Value::Type(b)) | (Value::This(a), Value::This(b)) => a == b,
            (Value::Enum(a), Value::Enum(b)) => a == b,
            (Value::Opaque(a), Value::Opaque(b)) if !a.is_reference && !b.is_reference => {
                a.ty == b.ty && a.entries == b.entries
            }
            _ => {
                discriminant(self) == discriminant(other)
                    && self.wide_bits() == other.wide_bits()
                    && self.identity() == other.identity()
            }
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        discriminant(self).hash(state);
        match self {
            Value::String(text) | Value::Url(text) => text.hash(state),
            Value::Type(ty) | Value::This(ty) => ty.hash(state),
            Value::Enum(value) => value.hash(state),
            _ => (self.wide_bits(), self.identity()).hash(state),
        }
    }
}

/// The Rust type of a primitive. `u16` stands for `UInt16`, never for `Char`.
pub trait Scalar: Copy + Default + Into<Value> {
    const TYPE: Type;

    /// The content of `value`, if its type is exactly this one.
    fn of(value: &Value) -> Option<Self>;
}

macro_rules! primitives {
    ($($variant:ident($rust:ty): $to_bits:expr, $from_bits:expr;)*) => {
        impl Value {
            /// The bits of a primitive, zero-extended.
            #[inline]
            pub fn bits(&self) -> Option<u64> {
                match *self {
                    Value::Char(unit) => Some(unit.into()),
                    $(Value::$variant(x) => Some(u64::from(($to_bits)(x))),)*
                    _ => None,
                }
            }

            /// The primitive of type `ty` that the low bits spell.
            #[inline]
            pub fn from_bits(ty: &Type, bits: u64) -> Option<Value> {
                match ty {
                    Type::Char => Some(Value::Char(bits as u16)),
                    $(Type::$variant => Some(Value::$variant(($from_bits)(bits))),)*
                    _ => None,
                }
            }
        }

        $(impl From<$rust> for Value {
            #[inline]
            fn from(x: $rust) -> Value {
                Value::$variant(x)
            }
        }

        impl Scalar for $rust {
            const TYPE: Type = Type::$variant;

            #[inline]
            fn of(value: &Value) -> Option<$rust> {
                if let Value::$variant(x) = *value { Some(x) } else { None }
            }
        })*
    };
}

primitives! {
    Boolean(bool): u8::from, |bits| bits as u8 != 0;
    SByte(i8): i8::cast_unsigned, |bits| bits as i8;
    Byte(u8): u64::from, |bits| bits as u8;
    Int16(i16): i16::cast_unsigned, |bits| bits as i16;
    UInt16(u16): u64::from, |bits| bits as u16;
    Int32(i32): i32::cast_unsigned, |bits| bits as i32;
    UInt32(u32): u64::from, |bits| bits as u32;
    Int64(i64): i64::cast_unsigned, u64::cast_signed;
    UInt64(u64): u64::from, u64::from;
    Single(f32): f32::to_bits, |bits| f32::from_bits(bits as u32);
    Double(f64): f64::to_bits, f64::from_bits;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_compare_by_type_and_bits() {
        assert_eq!(Value::Single(f32::NAN), Value::Single(f32::NAN));
        assert_ne!(Value::Double(0.0), Value::Double(-0.0));
        assert_ne!(Value::Int32(1), Value::UInt32(1));
        assert_ne!(Value::Vector4([1.0; 4]), Value::Color([1.0; 4]));
        assert_eq!(Value::string("a"), Value::string("a"));
    }

    #[test]
    fn arrays_compare_by_identity() {
        let new = || Value::Array(Array::new(&Type::Int32, 1));
        let array = new();
        assert_eq!(array, array.clone());
        assert_ne!(array, new());
    }
}
