//! .NET types, and their two spellings: Odin's and the mangled one of extern names.
//!
//! A type has one representation: whatever has a plain variant is never [`Type::Named`].

use std::fmt;
use std::sync::Arc;

/// A .NET type.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    Boolean,
    Char,
    SByte,
    Byte,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Single,
    Double,
    Decimal,
    Guid,
    String,
    Object,
    /// `System.Type`.
    SystemType,
    Vector2,
    Vector3,
    Vector4,
    Quaternion,
    Color,
    Color32,
    /// An array of one dimension, by its element type.
    Array(Arc<Type>),
    /// Any other type. Build it with [`Type::named`] or `From<NamedType>`.
    Named(Arc<NamedType>),
}

/// The parts of a type's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NamedType {
    /// Empty for the global namespace.
    pub namespace: String,
    /// The outermost type first. A generic one keeps its arity, as in ``List`1``.
    pub names: Vec<String>,
    pub assembly: String,
    pub arguments: Vec<Type>,
}

const CORE: &str = "mscorlib";
const UNITY: &str = "UnityEngine.CoreModule";

/// The types that have a variant of their own, each with its path and its assembly.
static PLAIN: [(Type, &str, &str); 23] = [
    (Type::Boolean, "System.Boolean", CORE),
    (Type::Char, "System.Char", CORE),
    (Type::SByte, "System.SByte", CORE),
    (Type::Byte, "System.Byte", CORE),
    (Type::Int16, "System.Int16", CORE),
    (Type::UInt16, "System.UInt16", CORE),
    (Type::Int32, "System.Int32", CORE),
    (Type::UInt32, "System.UInt32", CORE),
    (Type::Int64, "System.Int64", CORE),
    (Type::UInt64, "System.UInt64", CORE),
    (Type::Single, "System.Single", CORE),
    (Type::Double, "System.Double", CORE),
    (Type::Decimal, "System.Decimal", CORE),
    (Type::Guid, "System.Guid", CORE),
    (Type::String, "System.String", CORE),
    (Type::Object, "System.Object", CORE),
    (Type::SystemType, "System.Type", CORE),
    (Type::Vector2, "UnityEngine.Vector2", UNITY),
    (Type::Vector3, "UnityEngine.Vector3", UNITY),
    (Type::Vector4, "UnityEngine.Vector4", UNITY),
    (Type::Quaternion, "UnityEngine.Quaternion", UNITY),
    (Type::Color, "UnityEngine.Color", UNITY),
    (Type::Color32, "UnityEngine.Color32", UNITY),
];

/// Bounds the recursion over a type that came from a file.
pub(crate) const MAX_NESTING: usize = 64;

impl Type {
    /// The type `Namespace.Outer+Inner` of an assembly, without generic arguments.
    pub fn named(path: &str, assembly: &str) -> Type {
        NamedType::new(path, assembly, Vec::new()).into()
    }

    /// Parses a name such as `UnityEngine.Vector3[], UnityEngine.CoreModule`.
    pub fn from_odin_name(name: &str) -> Option<Type> {
        let (ty, rest) = parse(name, 0)?;
        rest.is_empty().then_some(ty)
    }

    /// The name in an Odin stream: `System.Int32[], mscorlib`.
    pub fn odin_name(&self) -> String {
        format!("{}, {}", self.full_name(), self.assembly())
    }

    /// The name in assembly and in extern signatures: `SystemInt32Array`.
    pub fn mangled(&self) -> String {
        let mut name = String::with_capacity(24);
        self.push_mangled(&mut name);
        name
    }

    /// Appends [`Type::mangled`] to `text`.
    pub fn push_mangled(&self, text: &mut String) {
        let mut push_path = |path: &str| text.extend(path.chars().filter(|&it| it != '.'));
        match self {
            Type::Array(element) => {
                element.push_mangled(text);
                text.push_str("Array");
            }
            Type::Named(named) => {
                push_path(&named.namespace);
                text.extend(named.names.iter().filter_map(|name| name.split('`').next()));
                named.arguments.iter().for_each(|argument| argument.push_mangled(text));
            }
            plain => push_path(plain.plain_name().0),
        }
    }

    /// The Odin name without its assembly: `System.Int32[]`.
    pub fn full_name(&self) -> String {
        match self {
            Type::Array(element) => element.full_name() + "[]",
            Type::Named(named) if named.arguments.is_empty() => named.path(),
            Type::Named(named) => {
                let arguments: Vec<_> = named.arguments.iter().map(Type::odin_name).collect();
                format!("{}[[{}]]", named.path(), arguments.join("],["))
            }
            plain => plain.plain_name().0.to_owned(),
        }
    }

    pub fn assembly(&self) -> &str {
        match self {
            Type::Array(element) => element.assembly(),
            Type::Named(named) => &named.assembly,
            plain => plain.plain_name().1,
        }
    }

    pub fn array_of(&self) -> Type {
        Type::Array(Arc::new(self.clone()))
    }

    /// The element type, if this is an array.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Type::Array(element) => Some(element),
            _ => None,
        }
    }

    /// The size in bytes of `bool`, `char` and the ten number types; `None` for the rest.
    #[inline]
    pub fn primitive_size(&self) -> Option<usize> {
        match self {
            Type::Boolean | Type::SByte | Type::Byte => Some(1),
            Type::Char | Type::Int16 | Type::UInt16 => Some(2),
            Type::Int32 | Type::UInt32 | Type::Single => Some(4),
            Type::Int64 | Type::UInt64 | Type::Double => Some(8),
            _ => None,
        }
    }

    /// Whether COPY has a fast path for slots of this type: the primitives and `string`.
    #[inline]
    pub fn copies_fast(&self) -> bool {
        self.primitive_size().is_some() || matches!(self, Type::String)
    }

    pub fn vrc_url() -> Type {
        Type::named("VRC.SDKBase.VRCUrl", "VRCSDKBase")
    }

    /// The slot type of a `this` reference, until the behaviour resolves it.
    pub fn this_reference() -> Type {
        Type::named("VRC.Udon.Common.UdonGameObjectComponentHeapReference", "VRC.Udon.Common")
    }

    pub fn unity_object() -> Type {
        Type::named("UnityEngine.Object", UNITY)
    }

    pub(crate) fn plain() -> impl Iterator<Item = Type> {
        PLAIN.iter().map(|(ty, ..)| ty.clone())
    }

    /// The path and the assembly.
    fn plain_name(&self) -> (&'static str, &'static str) {
        let (_, path, assembly) =
            PLAIN.iter().find(|(ty, ..)| ty == self).expect("every plain type is in the table");
        (path, assembly)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.full_name())
    }
}

impl NamedType {
    /// Splits `Namespace.Outer+Inner` into its parts.
    pub fn new(path: &str, assembly: &str, arguments: Vec<Type>) -> NamedType {
        let outer = path.split('+').next().unwrap_or(path);
        let (namespace, names) = match outer.rfind('.') {
            Some(dot) if dot > 0 => (&path[..dot], &path[dot + 1..]),
            _ => ("", path),
        };
        NamedType {
            namespace: namespace.to_owned(),
            names: names.split('+').map(str::to_owned).collect(),
            assembly: assembly.to_owned(),
            arguments,
        }
    }

    /// `Namespace.Outer+Inner`.
    pub fn path(&self) -> String {
        let dot = if self.namespace.is_empty() { "" } else { "." };
        format!("{}{dot}{}", self.namespace, self.names.join("+"))
    }
}

impl From<NamedType> for Type {
    fn from(named: NamedType) -> Type {
        let path = named.path();
        let name = (path.as_str(), named.assembly.as_str());
        match PLAIN.iter().find(|&&(_, path, assembly)| (path, assembly) == name) {
            Some((plain, ..)) if named.arguments.is_empty() => plain.clone(),
            _ => Type::Named(Arc::new(named)),
        }
    }
}

/// Parses one assembly-qualified name, and gives the text after it.
fn parse(text: &str, depth: usize) -> Option<(Type, &str)> {
    let (path, mut rest) = text.split_at(text.find(['[', ',', ']'])?);
    let mut arguments = Vec::new();
    if depth < MAX_NESTING && rest.starts_with("[[") {
        while let Some(inner) = rest.strip_prefix(if arguments.is_empty() { "[[" } else { ",[" }) {
            let (argument, after) = parse(inner, depth + 1)?;
            arguments.push(argument);
            rest = after.strip_prefix(']')?;
        }
        rest = rest.strip_prefix(']')?;
    }
    let after_ranks = rest.trim_start_matches("[]");
    let ranks = (rest.len() - after_ranks.len()) / 2;
    let rest = after_ranks.strip_prefix(", ")?;
    let (assembly, rest) = rest.split_at(rest.find(']').unwrap_or(rest.len()));
    if path.is_empty() || assembly.is_empty() || ranks > MAX_NESTING {
        return None;
    }
    let innermost = Type::from(NamedType::new(path, assembly, arguments));
    Some(((0..ranks).fold(innermost, |ty, _| ty.array_of()), rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odin_names_round_trip_and_mangle() {
        for (name, mangled) in [
            ("System.Int32[][], mscorlib", "SystemInt32ArrayArray"),
            (
                "VRC.SDKBase.VRCPlayerApi+TrackingData, VRCSDKBase",
                "VRCSDKBaseVRCPlayerApiTrackingData",
            ),
            ("A.Pair`2[[System.Int32[], mscorlib],[B, b]][], a", "APairSystemInt32ArrayBArray"),
        ] {
            let ty = Type::from_odin_name(name).unwrap();
            assert_eq!((ty.odin_name().as_str(), ty.mangled().as_str()), (name, mangled));
        }
    }

    #[test]
    fn plain_types_have_one_representation() {
        for (ty, ..) in &PLAIN {
            assert_eq!(Type::from_odin_name(&ty.odin_name()).as_ref(), Some(ty));
        }
    }

    #[test]
    fn malformed_names_are_refused() {
        for name in ["", "A", ", a", "A[, a", "A`1[[B, b], a", "A, a]", &"A[[".repeat(100_000)] {
            assert_eq!(Type::from_odin_name(name), None);
        }
    }
}
