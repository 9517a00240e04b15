//! Which values may be read as which types.

use udonc_program::{Type, TypeKind, Value};

const RECEIVER: &str = "VRC.Udon.Common.Interfaces.IUdonEventReceiver";
const BEHAVIOUR: &str = "UnityEngine.Behaviour";
const COMPONENT: &str = "UnityEngine.Component";
const UNITY_OBJECT: &str = "UnityEngine.Object";

/// The direct bases and interfaces of the classes that the VM and the simulator create.
const BASES: &[(&str, &[&str])] = &[
    ("System.Globalization.CultureInfo", &["System.IFormatProvider"]),
    ("UnityEngine.GameObject", &[UNITY_OBJECT]),
    ("UnityEngine.Transform", &[COMPONENT]),
    ("VRC.Udon.UdonBehaviour", &[BEHAVIOUR, RECEIVER]),
    (BEHAVIOUR, &[COMPONENT]),
    (COMPONENT, &[UNITY_OBJECT]),
];

/// C#'s `value is ty`.
#[inline]
pub fn is_instance(value: &Value, ty: &Type) -> bool {
    match value {
        Value::Null => false,
        _ if matches!(ty, Type::Object) => true,
        Value::Array(array) => array.ty() == ty || is_assignable(array.ty(), ty),
        _ => is_assignable(&value.ty(), ty),
    }
}

/// Whether every value of type `from` is also a `to`.
pub(crate) fn is_assignable(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (_, Type::Object) => true,
        (Type::Array(from), Type::Array(to)) => elements_are_compatible(from, to),
        (Type::Array(_), Type::Named(to)) => to.namespace == "System" && to.names == ["Array"],
        (Type::Named(from), Type::Named(to)) => from == to || derives(&from.path(), &to.path()),
        _ => from == to,
    }
}

/// Arrays of references are covariant, and the CLR ignores the signedness of integer elements.
pub(crate) fn elements_are_compatible(from: &Type, to: &Type) -> bool {
    signed(from) == signed(to) || from.kind() == TypeKind::Reference && is_assignable(from, to)
}

fn signed(ty: &Type) -> &Type {
    match ty {
        Type::Byte => &Type::SByte,
        Type::UInt16 => &Type::Int16,
        Type::UInt32 => &Type::Int32,
        Type::UInt64 => &Type::Int64,
        _ => ty,
    }
}

fn derives(class: &str, ancestor: &str) -> bool {
    let mut bases = BASES.iter().filter(|entry| entry.0 == class).flat_map(|entry| entry.1);
    bases.any(|&base| base == ancestor || derives(base, ancestor))
}
