//! Attributes and doc comments.

use smol_str::SmolStr;

use super::{GenericArgs, Literal, Name};
use crate::Span;

/// The attributes and doc comments of something.
#[derive(Clone, Debug, Default)]
pub struct Attrs {
    pub list: Vec<Meta>,
    /// The doc comments, without their markers and the first space of each line.
    pub docs: Vec<SmolStr>,
}

impl Attrs {
    /// The first attribute called `name`.
    pub fn get(&self, name: &str) -> Option<&Meta> {
        self.list.iter().find(|meta| meta.name.text == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }
}

/// What is inside `#[…]`, or one of its arguments. A path's segments are joined with `::`.
#[derive(Clone, Debug)]
pub struct Meta {
    pub name: Name,
    /// The `<usize>` of an argument that names a type, such as `Range<usize>`.
    pub generics: Option<Box<GenericArgs>>,
    pub kind: MetaKind,
    pub span: Span,
}

impl Meta {
    /// The arguments in parentheses, if any.
    pub fn args(&self) -> &[MetaArg] {
        match &self.kind {
            MetaKind::List(args) => args,
            MetaKind::Word | MetaKind::Value(_) => &[],
        }
    }

    /// The text of `name = "text"` or `name("text")`.
    pub fn string(&self) -> Option<&str> {
        let value = match (&self.kind, self.args()) {
            (MetaKind::Value(value), _) | (_, [MetaArg::Value(value)]) => value,
            _ => return None,
        };
        match &value.literal {
            Literal::Str(text) => Some(text),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum MetaKind {
    /// `sync`
    Word,
    /// `export_name = "OnPlay"`
    Value(MetaValue),
    /// `range(0, 1)`, `derive(Clone)`, `network(per_second = 10)`
    List(Vec<MetaArg>),
}

#[derive(Clone, Debug)]
pub enum MetaArg {
    Meta(Meta),
    Value(MetaValue),
}

#[derive(Clone, Debug)]
pub struct MetaValue {
    pub negative: bool,
    pub literal: Literal,
    pub span: Span,
}
