//! Which values may be read as which types.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use udonc_program::{Type, TypeKind, Value};

static BASES: LazyLock<FxHashMap<Type, Vec<Type>>> =
    LazyLock::new(|| Type::known().map(|ty| (ty.clone(), ty.bases())).collect());

/// C#'s `value is ty`.
#[inline]
pub fn is_instance(value: &Value, ty: &Type) -> bool {
    match value {
        Value::Null => false,
        _ if matches!(ty, Type::Object) => true,
        Value::Array(array) => array.ty() == ty || is_assignable(array.ty(), ty),
        Value::Host(object) if object.lineage().contains(ty) => true,
        _ => is_assignable(&value.ty(), ty),
    }
}

/// Whether every value of type `from` is also a `to`.
pub(crate) fn is_assignable(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (_, Type::Object) => true,
        (Type::Array(from), Type::Array(to)) => elements_are_compatible(from, to),
        (Type::Array(_), Type::Named(to)) => to.namespace == "System" && to.names == ["Array"],
        (Type::Named(_), Type::Named(_)) => {
            from == to || BASES.get(from).is_some_and(|bases| bases.contains(to))
        }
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
