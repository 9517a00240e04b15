//! The types of generated programs, and the definitions that a family of programs shares.

use std::fmt;
use std::rc::Rc;

use super::markup::optional;
use crate::random::Random;

pub(super) const INTEGERS: [&str; 8] = ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"];
pub(super) const I32: Type = Type::Int("i32");

#[derive(Clone, PartialEq)]
pub(super) enum Type {
    Int(&'static str),
    Float(&'static str),
    Bool,
    Char,
    Text,
    /// A `usize` below this limit. Only loops make them, so none leaves the range that `.ud` has.
    Index(usize),
    Tuple(Vec<Type>),
    Array(Rc<Type>, usize),
    /// Programs try to keep two elements or more in each, so that few of them halt on an index.
    Vec(Rc<Type>),
    /// Only behind a reference.
    Slice(Rc<Type>),
    Option(Rc<Type>),
    Boxed(Rc<Type>),
    Struct(String, Vec<Type>),
    Enum(String, Vec<Vec<Type>>),
    /// The prelude's recursive enum.
    Tree,
    /// The prelude's recursive struct.
    Link,
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Int(name) | Type::Float(name) => f.write_str(name),
            Type::Struct(name, _) | Type::Enum(name, _) => f.write_str(name),
            Type::Bool => f.write_str("bool"),
            Type::Char => f.write_str("char"),
            Type::Text => f.write_str("String"),
            Type::Index(_) => f.write_str("usize"),
            Type::Tuple(items) => write!(f, "({})", list(items)),
            Type::Array(element, length) => write!(f, "[{element}; {length}]"),
            Type::Vec(element) => write!(f, "Vec<{element}>"),
            Type::Slice(element) => write!(f, "[{element}]"),
            Type::Option(inner) => write!(f, "Option<{inner}>"),
            Type::Boxed(inner) => write!(f, "Box<{inner}>"),
            Type::Tree => f.write_str("Tree"),
            Type::Link => f.write_str("Link"),
        }
    }
}

pub(super) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Type {
    pub(super) fn element(&self) -> Option<&Type> {
        match self {
            Type::Array(element, _) | Type::Vec(element) | Type::Slice(element) => Some(element),
            _ => None,
        }
    }

    /// The names and types of a tuple's or struct's members.
    pub(super) fn members(&self) -> Vec<(String, Type)> {
        let (prefix, types) = match self {
            Type::Tuple(items) => ("", items.clone()),
            Type::Struct(_, members) => ("m", members.clone()),
            Type::Link => {
                let next = Type::Option(Rc::new(Type::Boxed(Rc::new(Type::Link))));
                ("m", vec![Type::Array(Rc::new(I32), 2), next])
            }
            _ => ("", Vec::new()),
        };
        types.into_iter().enumerate().map(|(index, ty)| (format!("{prefix}{index}"), ty)).collect()
    }

    /// The paths and payloads of an enum's variants. The first is never recursive.
    pub(super) fn variants(&self) -> Vec<(String, Vec<Type>)> {
        match self {
            Type::Option(inner) => {
                vec![("None".into(), vec![]), ("Some".into(), vec![(**inner).clone()])]
            }
            Type::Enum(name, payloads) => {
                let path = |index| format!("{name}::V{index}");
                payloads.iter().enumerate().map(|(index, it)| (path(index), it.clone())).collect()
            }
            Type::Tree => {
                let branch = Type::Boxed(Rc::new(Type::Tree));
                let node = vec![branch.clone(), Type::Vec(Rc::new(I32)), branch];
                vec![("Tree::Leaf".into(), vec![I32]), ("Tree::Node".into(), node)]
            }
            _ => Vec::new(),
        }
    }

    /// The types directly inside this one, short of recursion.
    pub(super) fn parts(&self) -> Vec<&Type> {
        match self {
            Type::Tuple(items) | Type::Struct(_, items) => items.iter().collect(),
            Type::Enum(_, payloads) => payloads.iter().flatten().collect(),
            Type::Option(inner) | Type::Boxed(inner) => vec![inner],
            _ => self.element().into_iter().collect(),
        }
    }

    pub(super) fn contains(&self, wanted: fn(&Type) -> bool) -> bool {
        wanted(self) || self.parts().iter().any(|part| part.contains(wanted))
    }

    pub(super) fn is_scalar(&self) -> bool {
        matches!(self, Type::Int(_) | Type::Float(_) | Type::Bool | Type::Char | Type::Index(_))
    }

    pub(super) fn has_float(&self) -> bool {
        self.contains(|ty| matches!(ty, Type::Float(_)))
    }

    pub(super) fn is_copy(&self) -> bool {
        use Type::{Boxed, Link, Slice, Text, Tree, Vec};
        !self.contains(|ty| matches!(ty, Text | Vec(_) | Slice(_) | Boxed(_) | Tree | Link))
    }

    /// Whether a variable may be declared with this type.
    pub(super) fn is_value(&self) -> bool {
        !matches!(self, Type::Slice(_) | Type::Index(_))
    }

    /// A tuple or struct of these members, as an expression or a pattern.
    pub(super) fn assemble(&self, values: &[String]) -> String {
        let named =
            self.members().into_iter().zip(values).map(|((name, _), it)| format!("{name}: {it}"));
        match self {
            Type::Tuple(_) => format!("({})", list(values)),
            _ => format!("({self} {{ {} }})", list(named)),
        }
    }

    /// A value that is not an enum's, from a source of its parts.
    pub(super) fn construct(&self, length: usize, mut part: impl FnMut(&Type) -> String) -> String {
        match self {
            Type::Array(element, length) => {
                format!("[{}]", list((0..*length).map(|_| part(element))))
            }
            Type::Vec(element) => format!("vec![{}]", list((0..length).map(|_| part(element)))),
            Type::Boxed(inner) => format!("Box::new({})", part(inner)),
            _ => self.assemble(&self.members().iter().map(|(_, ty)| part(ty)).collect::<Vec<_>>()),
        }
    }

    /// A variant as an expression, which names its type where the payload does not.
    pub(super) fn variant_value(&self, path: &str, payload: &[String]) -> String {
        match self {
            Type::Option(inner) if payload.is_empty() => format!("None::<{inner}>"),
            _ => variant(path, payload),
        }
    }

    /// The value that an expression of this type shrinks to.
    pub(super) fn simplest(&self) -> String {
        match (self, self.variants().first()) {
            (Type::Int(name), _) => format!("1{name}"),
            (Type::Float(name), _) => format!("1.0{name}"),
            (Type::Bool, _) => "true".into(),
            (Type::Char, _) => "'a'".into(),
            (Type::Text, _) => "String::new()".into(),
            (_, Some((path, payload))) => {
                self.variant_value(path, &payload.iter().map(Type::simplest).collect::<Vec<_>>())
            }
            _ => self.construct(2, Type::simplest),
        }
    }

    /// A `String` expression that shows all of `place`, with floats by their bits.
    pub(super) fn show(&self, place: &str) -> String {
        match self {
            _ if !self.has_float() => format!("format!(\"{{:?}}\", &{place})"),
            Type::Float(name) => format!("bits_{name}({place})"),
            Type::Option(inner) => {
                format!(
                    "match &{place} {{ Some(e) => {}, None => String::new() }}",
                    inner.show("(*e)")
                )
            }
            Type::Array(element, _) | Type::Vec(element) | Type::Slice(element) => format!(
                "{{ let mut s = String::new(); for e in {place}.iter() {{ s += &{}; }} s }}",
                element.show("(*e)")
            ),
            _ => {
                let members = self.members();
                let shown = members.iter().map(|(name, ty)| ty.show(&format!("{place}.{name}")));
                format!("format!(\"{}\", {})", "{};".repeat(members.len()), list(shown))
            }
        }
    }

    fn definition(&self) -> Option<String> {
        let copy = if self.is_copy() { "Copy, " } else { "" };
        let derive = format!("#[derive(Clone, {copy}Debug, PartialEq)]");
        match self {
            Type::Struct(name, _) => {
                let members = self.members().into_iter().map(|(name, ty)| format!("{name}: {ty}"));
                Some(format!("{derive}\nstruct {name} {{ {} }}", list(members)))
            }
            Type::Enum(name, payloads) => {
                let declare = |(index, it): (usize, &Vec<Type>)| variant(&format!("V{index}"), it);
                let variants = list(payloads.iter().enumerate().map(declare));
                Some(format!("{derive}\nenum {name} {{ {variants} }}"))
            }
            _ => None,
        }
    }
}

pub(super) fn variant(path: &str, payload: &[impl fmt::Display]) -> String {
    if payload.is_empty() { path.into() } else { format!("{path}({})", list(payload)) }
}

/// The types that some programs have in common, so that `rustc` instantiates its library once.
pub(super) struct Family {
    pub(super) scalars: Vec<Type>,
    pub(super) aggregates: Vec<Type>,
}

impl Family {
    pub(super) fn new(random: &mut Random) -> Family {
        let mut scalars = vec![I32];
        scalars.extend((0..3).map(|_| Type::Int(random.pick(&INTEGERS))));
        scalars.push(random.pick(&[
            Type::Float("f32"),
            Type::Float("f64"),
            Type::Char,
            Type::Bool,
        ]));
        let mut family = Family { scalars, aggregates: vec![Type::Text] };
        family.aggregates.push(Type::Vec(Rc::new(I32)));
        family
            .aggregates
            .push(Type::Array(Rc::new(random.pick(&family.scalars)), random.between(2, 4)));
        family.aggregates.push(random.pick(&[Type::Tree, Type::Link]));
        for number in 0..9 {
            let ty = family.aggregate(random, number);
            family.aggregates.push(ty);
        }
        family
    }

    fn aggregate(&self, random: &mut Random, number: usize) -> Type {
        let small = |ty: &&Type| ty.simplest().len() < 70;
        let nested: Vec<Type> = self.aggregates.iter().filter(small).cloned().collect();
        let part = |random: &mut Random| {
            let options = if random.percent(60) { &nested } else { &self.scalars };
            random.pick(options)
        };
        let parts = |random: &mut Random, low, high| -> Vec<Type> {
            (0..random.between(low, high)).map(|_| part(random)).collect()
        };
        match random.below(12) {
            0..3 => Type::Vec(Rc::new(part(random))),
            3..5 => Type::Array(Rc::new(part(random)), random.between(2, 3)),
            5..8 => Type::Struct(format!("S{number}"), parts(random, 1, 3)),
            8 => Type::Tuple(parts(random, 2, 3)),
            9 => Type::Option(Rc::new(part(random))),
            _ => {
                let mut payloads: Vec<_> = (0..3).map(|_| parts(random, 0, 2)).collect();
                payloads.iter_mut().for_each(|payload| payload.retain(|ty| !ty.has_float()));
                Type::Enum(format!("E{number}"), payloads)
            }
        }
    }

    /// The prelude and the definitions, as markup.
    pub(super) fn definitions(&self) -> String {
        let prelude = include_str!("prelude.ud").split("\n\n").map(String::from);
        let own = self.aggregates.iter().filter_map(Type::definition);
        prelude.chain(own).map(|item| optional(&item)).collect()
    }
}
