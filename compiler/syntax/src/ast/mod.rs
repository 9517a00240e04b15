//! The syntax tree of one file.
//!
//! Expressions, patterns, types and items live in arenas: `ast[id]` gives the node. A `Missing`
//! node, or an empty [`Name`], stands where the parser has already reported an error. Lifetimes are
//! dropped. No tree is deeper than 1,000 nodes, so a walk may recurse.
//!
//! A function's body is reached through [`Ast::body`], which parses it on first use if the file was
//! parsed with [`Bodies::OnDemand`](crate::Bodies). Ids do not depend on the order of those uses.

mod attributes;
mod expr;
mod item;
mod literal;
mod macros;
mod pattern;
mod types;

use std::hash::{Hash, Hasher};
use std::ops::Index;
use std::sync::{Arc, OnceLock};
use std::{cmp, fmt};

use la_arena::{Arena, Idx};
use smol_str::SmolStr;

pub use self::{attributes::*, expr::*, item::*, literal::*, macros::*, pattern::*, types::*};
use crate::{FileId, Span};

/// The greatest number of nodes on a path from an item to a leaf, operator chains included.
pub(crate) const MAX_DEPTH: u32 = 1000;

pub type ExprId = Id<Expr>;
pub type PatId = Id<Pat>;
pub type TypeId = Id<Type>;
pub type ItemId = Id<Item>;

#[derive(Debug)]
pub struct Ast {
    pub file: FileId,
    /// The file's `#![…]` and `//!`.
    pub attrs: Attrs,
    pub items: Vec<ItemId>,
    /// Every comment, doc comments included, in source order.
    pub comments: Vec<Span>,
    /// How many `}` the file lacks.
    pub unclosed_braces: usize,
    pub(crate) text: Arc<str>,
    pub(crate) nodes: Nodes,
    pub(crate) deferred: Vec<DeferredBody>,
}

impl Ast {
    /// The block of a function or handler: an [`ExprKind::Block`], or a hole.
    pub fn body(&self, body: Body) -> ExprId {
        match body.0 {
            BodyState::Parsed(block) => block,
            BodyState::Deferred(index) => self.deferred_body(index).1,
        }
    }

    /// Every expression, in no particular order, except those of bodies that are parsed on demand.
    pub fn exprs(&self) -> impl Iterator<Item = (ExprId, &Expr)> {
        self.nodes.exprs.iter().map(|(index, expr)| (Id { arena: 0, index }, expr))
    }

    /// Likewise every pattern.
    pub fn pats(&self) -> impl Iterator<Item = &Pat> {
        self.nodes.pats.values()
    }

    fn deferred_body(&self, index: u32) -> &(Nodes, ExprId) {
        let body = &self.deferred[index as usize];
        body.parsed.get_or_init(|| crate::parser::parse_body(&self.text, body.span, index + 1))
    }

    fn nodes(&self, arena: u32) -> &Nodes {
        match arena.checked_sub(1) {
            None => &self.nodes,
            Some(index) => &self.deferred_body(index).0,
        }
    }
}

/// A function's body, for [`Ast::body`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Body(pub(crate) BodyState);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BodyState {
    Parsed(ExprId),
    Deferred(u32),
}

#[derive(Debug)]
pub(crate) struct DeferredBody {
    pub(crate) span: Span,
    pub(crate) parsed: OnceLock<(Nodes, ExprId)>,
}

/// The arenas of a file, or of one body that was parsed on demand.
#[derive(Debug, Default)]
pub(crate) struct Nodes {
    pub(crate) exprs: Arena<Expr>,
    pub(crate) pats: Arena<Pat>,
    pub(crate) types: Arena<Type>,
    pub(crate) items: Arena<Item>,
}

/// A node of one [`Ast`]; the key of side tables.
pub struct Id<T> {
    /// Zero for the file's own arenas, otherwise one more than the deferred body's index.
    pub(crate) arena: u32,
    pub(crate) index: Idx<T>,
}

impl<T> Id<T> {
    fn key(self) -> u64 {
        u64::from(self.arena) << 32 | u64::from(self.index.into_raw().into_u32())
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> cmp::Ordering {
        self.key().cmp(&other.key())
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}.{}", self.arena, self.index.into_raw())
    }
}

macro_rules! index_by_id {
    ($($node:ident in $arena:ident),*) => {$(
        impl Index<Id<$node>> for Ast {
            type Output = $node;

            fn index(&self, id: Id<$node>) -> &$node {
                &self.nodes(id.arena).$arena[id.index]
            }
        }
    )*};
}

index_by_id!(Expr in exprs, Pat in pats, Type in types, Item in items);

/// An identifier, without `r#`; a label, without `'`; or a tuple field's number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub text: SmolStr,
    pub span: Span,
}

impl Name {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_missing(&self) -> bool {
        self.text.is_empty()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
