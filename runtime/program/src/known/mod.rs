//! What is known of a type beyond its name.
//!
//! The plain types and those of the table are known, and so is an array of a known type.

mod defaults;
mod table;

use std::collections::HashMap;
use std::sync::LazyLock;

use indexmap::IndexMap;

pub(crate) use self::defaults::default_entries;
use crate::Type;
use crate::ty::MAX_NESTING;

/// How values of a type are held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    /// A class, an interface or an array: null by default.
    Reference,
    Enum,
    /// Any other value type, the primitives included.
    Struct,
}

#[derive(Clone, Copy)]
enum Shape {
    /// With the mangled name of its nearest known base class.
    Class(&'static str),
    Interface,
    Struct,
    Enum,
}

static SHAPES: LazyLock<IndexMap<Type, Shape>> = LazyLock::new(|| {
    let mut shapes = IndexMap::new();
    for &(assembly, namespace, rows) in table::TYPES {
        for &(shape, names) in rows {
            let ty = |name| Type::named(&format!("{namespace}.{name}"), assembly);
            shapes.extend(names.split(' ').map(|name| (ty(name), shape)));
        }
    }
    shapes
});

static BY_MANGLED_NAME: LazyLock<HashMap<String, Type>> =
    LazyLock::new(|| Type::known().map(|ty| (ty.mangled(), ty)).collect());

impl Type {
    /// Every known type that is not an array.
    pub fn known() -> impl Iterator<Item = Type> {
        Type::plain().chain(SHAPES.keys().cloned())
    }

    /// The known type that a name such as `SystemInt32Array` stands for.
    pub fn from_mangled(name: &str) -> Option<Type> {
        let mut stems = std::iter::successors(Some(name), |name| name.strip_suffix("Array"))
            .take(MAX_NESTING)
            .enumerate();
        let (ranks, ty) =
            stems.find_map(|(ranks, stem)| Some((ranks, BY_MANGLED_NAME.get(stem)?)))?;
        Some((0..ranks).fold(ty.clone(), |ty, _| ty.array_of()))
    }

    /// A named type that is not known counts as a reference type.
    pub fn kind(&self) -> TypeKind {
        match self {
            Type::String | Type::Object | Type::SystemType | Type::Array(_) => TypeKind::Reference,
            Type::Named(_) => match SHAPES.get(self) {
                Some(Shape::Enum) => TypeKind::Enum,
                Some(Shape::Struct) => TypeKind::Struct,
                _ => TypeKind::Reference,
            },
            _ => TypeKind::Struct,
        }
    }

    /// Whether a position of this type can hold no value of another: a value type or `string`.
    pub fn is_exact(&self) -> bool {
        self.kind() != TypeKind::Reference || *self == Type::String
    }

    /// Whether it is one of the known interfaces.
    pub fn is_interface(&self) -> bool {
        matches!(SHAPES.get(self), Some(Shape::Interface))
    }

    /// Whether it is an enum, or a named type of which nothing is known.
    pub fn may_be_enum(&self) -> bool {
        matches!(self, Type::Named(_)) && matches!(SHAPES.get(self), Some(Shape::Enum) | None)
    }

    /// The known classes that it derives from, nearest first, then the interfaces it implements.
    pub fn bases(&self) -> Vec<Type> {
        let classes = std::iter::successors(self.base_class(), Type::base_class);
        let name = self.mangled();
        let interfaces = table::IMPLEMENTATIONS.iter().filter(|(class, _)| *class == name);
        classes.chain(interfaces.map(|(_, interface)| listed(interface))).collect()
    }

    fn base_class(&self) -> Option<Type> {
        Some(match (self, SHAPES.get(self)) {
            (Type::Object, _) => return None,
            (Type::Array(_), _) => listed("SystemArray"),
            (_, Some(Shape::Class(base))) => listed(base),
            (_, Some(Shape::Enum)) => listed("SystemEnum"),
            _ => Type::Object,
        })
    }
}

fn listed(name: &str) -> Type {
    Type::from_mangled(name).expect("the table lists every type that it mentions")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mangled_names_resolve_and_bases_reach_object() {
        for ty in Type::known().flat_map(|ty| [ty.array_of().array_of(), ty]) {
            assert_eq!(Type::from_mangled(&ty.mangled()).as_ref(), Some(&ty));
            assert_eq!(ty.bases().contains(&Type::Object), ty != Type::Object, "{ty}");
        }
    }
}
