//! `System.Object`, `System.Type` and `VRCUrl`, and the members that every type inherits.

use std::cmp::Ordering;
use std::mem::discriminant;

use udonc_program::{HostObject, Str, Type, TypeKind, Value, string_hash};

use super::time;
use crate::Externs;
use crate::ancestry::{is_assignable, is_instance};
use crate::binding::Class;
use crate::fault::{FaultKind, Result};
use crate::text::{collation, integer_of, to_text};

/// Bounds the recursion over a type that a program builds.
const MAX_ARRAY_NESTING: usize = 64;

pub(super) fn add(externs: &mut Externs) {
    let class = &mut externs.class(Type::Object);
    inherited(class);
    class.function("Equals", |a: Value, b: Value| equals(&a, &b));
    class.function("ReferenceEquals", |a: Value, b: Value| reference_equals(&a, &b));
    class.function("op_Equality", |a: Value, b: Value| reference_equals(&a, &b));
    class.function("op_Inequality", |a: Value, b: Value| !reference_equals(&a, &b));
    class.function("ctor", || Value::host(PlainObject));
    types(&mut externs.class(Type::SystemType));
    urls(&mut externs.class(Type::vrc_url()));
}

#[derive(Debug)]
struct PlainObject;

impl HostObject for PlainObject {
    fn ty(&self) -> Type {
        Type::Object
    }
}

/// Adds `Equals`, `GetHashCode`, `GetType` and `ToString`.
pub(super) fn inherited(class: &mut Class<'_>) {
    equality(class, Type::Object);
    query(class, "GetHashCode", Type::Int32, |this| hash_code(this).into());
    query(class, "GetType", Type::SystemType, |this| Value::Type(this.ty()));
    query(class, "ToString", Type::String, |this| Value::String(to_text(this)));
}

/// Adds a method that takes nothing but its instance, and cannot fail.
fn query(class: &mut Class<'_>, name: &str, result: Type, body: fn(&Value) -> Value) {
    class.untyped_method(name, &[], Some(result), move |_, inputs| Ok(body(&inputs[0])));
}

/// Adds the overload of `Equals` that takes an `other`.
fn equality(class: &mut Class<'_>, other: Type) {
    class.untyped_method("Equals", &[other], Some(Type::Boolean), |_, inputs| {
        Ok(equals(&inputs[0], &inputs[1]).into())
    });
}

/// Adds the inherited members, and the `Equals` that takes another of the same type.
pub(super) fn equatable(class: &mut Class<'_>) {
    inherited(class);
    equality(class, class.owner());
}

/// Adds those, and both overloads of `CompareTo`.
pub(super) fn comparable(class: &mut Class<'_>) {
    equatable(class);
    for other in [class.owner(), Type::Object] {
        class.untyped_method("CompareTo", &[other], Some(Type::Int32), |_, inputs| {
            compare(&inputs[0], &inputs[1]).map(Value::Int32)
        });
    }
}

fn types(class: &mut Class<'_>) {
    equality(class, Type::Object);
    equality(class, Type::SystemType);
    class.function("op_Equality", |a: Option<Type>, b: Option<Type>| a == b);
    class.function("op_Inequality", |a: Option<Type>, b: Option<Type>| a != b);
    class.function("GetType", |name: Str| Type::from_odin_name(&name.to_string()));
    for name in ["ToString", "get_FullName"] {
        class.method(name, |ty: Type| Str::from(ty.full_name()));
    }
    class.method("get_Name", |ty: Type| ty.full_name().rsplit(['.', '+']).next().map(Str::from));
    class.method("get_IsArray", |ty: Type| ty.element().is_some());
    class.method("get_IsEnum", |ty: Type| ty.kind() == TypeKind::Enum);
    class.method("get_IsPrimitive", |ty: Type| ty.primitive_size().is_some());
    class.method("get_IsValueType", |ty: Type| ty.kind() != TypeKind::Reference);
    class.method("get_IsClass", |ty: Type| ty.kind() == TypeKind::Reference && !ty.is_interface());
    class.method("get_IsInterface", |ty: Type| ty.is_interface());
    class.method("get_HasElementType", |ty: Type| ty.element().is_some());
    class.method("get_Namespace", |ty: Type| {
        ty.full_name().rsplit_once('.').map(|(namespace, _)| Str::from(namespace))
    });
    class.method("MakeArrayType", |ty: Type| {
        let depth = std::iter::successors(Some(&ty), |ty| ty.element()).count();
        let refusal = || FaultKind::NotSupported.because("the array type is nested too deeply");
        (depth < MAX_ARRAY_NESTING).then(|| ty.array_of()).ok_or_else(refusal)
    });
    class.method("IsSubclassOf", |ty: Type, base: Type| {
        ty != base && !base.is_interface() && is_assignable(&ty, &base)
    });
    class.method("GetElementType", |ty: Type| ty.element().cloned());
    class.method("IsInstanceOfType", |ty: Type, value: Value| is_instance(&value, &ty));
    class.method("IsAssignableFrom", |to: Type, from: Option<Type>| {
        from.is_some_and(|from| is_assignable(&from, &to))
    });
}

fn urls(class: &mut Class<'_>) {
    equatable(class);
    query(class, "Get", Type::String, |this| Value::String(to_text(this)));
    class.untyped_function("get_Empty", &[], Some(class.owner()), |_, _| {
        Ok(Value::Url(Str::default()))
    });
    class.untyped_function("IsNullOrEmpty", &[class.owner()], Some(Type::Boolean), |_, inputs| {
        Ok(to_text(&inputs[0]).is_empty().into())
    });
}

/// `Object.Equals(a, b)`.
pub fn equals(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Single(_), Value::Single(_)) | (Value::Double(_), Value::Double(_)) => {
            compare(a, b) == Ok(0)
        }
        (Value::String(a), Value::String(b)) => a == b,
        (Value::Host(object), _) if object.is_equal_to(b) => true,
        (Value::Opaque(_), _) if let Some(order) = time::compare(a, b) => order.is_eq(),
        _ if a.bits().is_some() => discriminant(a) == discriminant(b) && a.bits() == b.bits(),
        _ if a.components().is_some() => a.ty() == b.ty() && a.components() == b.components(),
        _ => a == b,
    }
}

/// `ReferenceEquals`. Passing a struct as an `object` boxes it anew, so it is never the same.
fn reference_equals(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::String(a), Value::String(b)) | (Value::Url(a), Value::Url(b)) => {
            a.identity() == b.identity()
        }
        (Value::Null | Value::Type(_), _) => a == b,
        _ => a.identity().is_some() && a == b,
    }
}

/// `a.CompareTo(b)`, with null before everything.
pub fn compare(a: &Value, b: &Value) -> Result<i32> {
    let floats = |a: f64, b: f64| a.partial_cmp(&b).unwrap_or_else(|| b.is_nan().cmp(&a.is_nan()));
    let order: Ordering = match (a, b) {
        (Value::Null, _) | (_, Value::Null) => b.is_null().cmp(&a.is_null()),
        (Value::Boolean(a), Value::Boolean(b)) => a.cmp(b),
        (Value::Single(a), Value::Single(b)) => floats((*a).into(), (*b).into()),
        (Value::Double(a), Value::Double(b)) => floats(*a, *b),
        (Value::String(a), Value::String(b)) => collation::cultural(a, b, false),
        (Value::Opaque(_), _) if let Some(order) = time::compare(a, b) => order,
        _ => match integer_of(a).zip(integer_of(b)).filter(|_| a.ty() == b.ty()) {
            // The types narrower than `int` give the difference.
            Some((x, y)) if matches!(a.ty().primitive_size(), Some(1 | 2)) => {
                return Ok((x - y) as i32);
            }
            Some((x, y)) => x.cmp(&y),
            None => {
                let message = format!("cannot order a `{}` and a `{}`", a.ty(), b.ty());
                return Err(FaultKind::Argument.because(message));
            }
        },
    };
    Ok(order as i32)
}

/// `GetHashCode`. So that runs repeat, an object that hashes by identity gives zero, and a string's
/// hash is not seeded as Mono's is.
fn hash_code(value: &Value) -> i32 {
    let fold = |bits: u64| (bits ^ bits >> 32) as i32;
    match *value {
        Value::SByte(x) => i32::from(x) ^ i32::from(x) << 8,
        Value::Int16(x) => i32::from(x.cast_unsigned()) | i32::from(x) << 16,
        Value::Char(x) => i32::from(x) | i32::from(x) << 16,
        // Both zeros hash alike, and so do all NaNs.
        Value::Single(x) if x == 0.0 || x.is_nan() => x.to_bits().cast_signed() & 0x7F80_0000,
        Value::Double(x) if x == 0.0 || x.is_nan() => fold(x.to_bits() & 0x7FF0 << 48),
        Value::Enum(ref member) => fold(member.bits),
        Value::String(ref text) | Value::Url(ref text) => string_hash(text.iter().copied()),
        _ => match value.components() {
            Some(parts) => {
                let [x, y, z, w] = std::array::from_fn(|i| {
                    parts.get(i).map_or(0, |&part| hash_code(&part.into()))
                });
                x ^ y << 2 ^ z >> 2 ^ w >> 1
            }
            None => value.bits().map_or(0, fold),
        },
    }
}
