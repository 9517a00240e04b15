//! Types, paths and generics.

use super::{ExprId, Name, TypeId};
use crate::Span;

#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Missing,
    /// `_`
    Infer,
    /// `!`
    Never,
    Path(Path),
    /// `()`, `(A,)`, `(A, B)`; `(A)` is just `A`.
    Tuple(Vec<TypeId>),
    /// `[T; N]`, or `[T]` with no length.
    Array {
        element: TypeId,
        length: Option<ExprId>,
    },
    /// `&T`, `&mut T`
    Ref {
        mutable: bool,
        target: TypeId,
    },
    /// `impl A + B`
    Impl(Vec<Path>),
    /// `dyn A + B`
    Dyn(Vec<Path>),
}

/// `a::b::<T>::c`. `self`, `Self`, `super`, `crate` and `this` are ordinary segments, and a leading
/// `::` is dropped. There is at least one segment. A bound is a path too; `?Sized` is dropped.
#[derive(Clone, Debug)]
pub struct Path {
    pub qualifier: Option<Box<Qualifier>>,
    pub segments: Vec<PathSegment>,
    pub span: Span,
}

impl Path {
    /// The name, if the path is nothing but one.
    pub fn as_name(&self) -> Option<&Name> {
        match (&self.qualifier, self.segments.as_slice()) {
            (None, [PathSegment { name, args: None }]) => Some(name),
            _ => None,
        }
    }
}

impl From<Name> for Path {
    fn from(name: Name) -> Path {
        Path { qualifier: None, span: name.span, segments: vec![PathSegment { name, args: None }] }
    }
}

/// The `<T as Trait>` or `<T>` that starts a path.
#[derive(Clone, Debug)]
pub struct Qualifier {
    pub ty: TypeId,
    pub as_trait: Option<Path>,
}

#[derive(Clone, Debug)]
pub struct PathSegment {
    pub name: Name,
    pub args: Option<Box<GenericArgs>>,
}

/// `<A, Item = B>`. As in Rust, `Fn(A, B) -> C` is short for `Fn<(A, B), Output = C>`, and without
/// an arrow its `Output` is `()`.
#[derive(Clone, Debug)]
pub struct GenericArgs {
    pub types: Vec<TypeId>,
    pub bindings: Vec<AssocBinding>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct AssocBinding {
    pub name: Name,
    pub kind: AssocBindingKind,
}

#[derive(Clone, Debug)]
pub enum AssocBindingKind {
    /// `Item = T`
    Equals(TypeId),
    /// `Item: Clone`
    Bounds(Vec<Path>),
}

/// The `<…>` and the `where` clause of an item.
#[derive(Clone, Debug, Default)]
pub struct Generics {
    pub params: Vec<GenericParam>,
    pub predicates: Vec<WherePredicate>,
}

#[derive(Clone, Debug)]
pub struct GenericParam {
    pub name: Name,
    pub bounds: Vec<Path>,
    pub default: Option<TypeId>,
}

#[derive(Clone, Debug)]
pub struct WherePredicate {
    pub ty: TypeId,
    pub bounds: Vec<Path>,
}
