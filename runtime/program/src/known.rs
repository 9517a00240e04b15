//! What is known of a type beyond its name.

use crate::Type;

/// How values of a type are held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    /// A class, an interface or an array: null by default.
    Reference,
    Enum,
    /// Any other value type, the primitives included.
    Struct,
}

impl Type {
    /// A named type that is not known counts as a reference type.
    pub fn kind(&self) -> TypeKind {
        match self {
            Type::String | Type::Object | Type::SystemType | Type::Array(_) | Type::Named(_) => {
                TypeKind::Reference
            }
            _ => TypeKind::Struct,
        }
    }

    /// Whether a position of this type can hold no value of another: a value type or `string`.
    pub fn is_exact(&self) -> bool {
        self.kind() != TypeKind::Reference || *self == Type::String
    }
}
