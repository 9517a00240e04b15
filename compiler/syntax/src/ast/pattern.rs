//! Patterns.

use super::{Literal, Name, PatId, Path};
use crate::Span;

#[derive(Clone, Debug)]
pub struct Pat {
    pub kind: PatKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatKind {
    Missing,
    /// `_`
    Wild,
    /// `..`, which only means something in a tuple, a tuple struct or an array.
    Rest,
    /// `x`, `ref mut x`, `x @ p`. A lone name may turn out to be a constant or a unit variant.
    Binding {
        by_ref: bool,
        mutable: bool,
        name: Name,
        sub: Option<PatId>,
    },
    Literal {
        negative: bool,
        literal: Literal,
    },
    /// `a..b`, `a..=b`, `a..`, `..=b`. Each end is a `Literal`, a `Path` or a hole.
    Range {
        start: Option<PatId>,
        end: Option<PatId>,
        inclusive: bool,
    },
    /// A path that is more than a lone name.
    Path(Path),
    TupleStruct {
        path: Path,
        fields: Vec<PatId>,
    },
    Struct {
        path: Path,
        fields: Vec<FieldPat>,
        has_rest: bool,
    },
    /// `(p)` is just `p`.
    Tuple(Vec<PatId>),
    Array(Vec<PatId>),
    /// `&p`, `&mut p`
    Ref {
        mutable: bool,
        pat: PatId,
    },
    Or(Vec<PatId>),
}

/// `x: p`; the shorthand `x` has a binding as its pattern.
#[derive(Clone, Debug)]
pub struct FieldPat {
    pub name: Name,
    pub pat: PatId,
}
