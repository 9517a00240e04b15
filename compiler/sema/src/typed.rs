//! The typed tree: a function's body with every name resolved and every conversion spelt out.
//!
//! `while`, `for`, `?`, macros, method calls, operators on anything but scalars, and destructuring
//! assignment are all gone. Shared references and `Box` leave no trace, as in [`crate::ty`].
//!
//! Some expressions name *places*, and say so below. Used as a value, a place is read. Any other
//! expression used as a place names a temporary.

use la_arena::{Arena, Idx};
use smol_str::SmolStr;
use udonc_syntax::Span;

use crate::items::{FieldId, FnId};
use crate::ty::{Generics, Ty};

pub type ExprId = Idx<Expr>;
pub type PatId = Idx<Pat>;
pub type LocalId = Idx<Local>;

/// Tells the loops and labelled blocks of one body apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// A function's body, with those of the closures in it.
#[derive(Clone, Debug)]
pub struct Body {
    pub locals: Arena<Local>,
    pub exprs: Arena<Expr>,
    pub pats: Arena<Pat>,
    pub params: Vec<PatId>,
    pub value: ExprId,
}

#[derive(Clone, Debug)]
pub struct Local {
    /// Empty for one that the checker made up.
    pub name: SmolStr,
    pub span: Span,
    pub ty: Ty,
    pub is_mutable: bool,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Where an expression that never finishes stands for a value, this may still be `!`.
    pub ty: Ty,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A mistake that has been reported.
    Error,
    Literal(Literal),
    /// A `const` or `static`.
    Constant(FnId, Generics),
    /// A function as a value. Its type says which.
    Function,
    Closure(Closure),
    /// The running behaviour.
    This,

    /// A place.
    Local(LocalId),
    /// A place.
    Field(FieldId),
    /// A place: a field of the behaviour that the handle `base` refers to.
    RemoteField {
        base: ExprId,
        field: FieldId,
    },
    /// A place: a member of a struct or tuple.
    Member {
        base: ExprId,
        index: u32,
    },
    /// A place: an element of an array, slice or `Vec`, by an `i32`, `usize` or `isize`.
    Element {
        base: ExprId,
        index: ExprId,
    },
    /// A place: the part of a slice that a range of any kind selects.
    Subslice {
        base: ExprId,
        range: ExprId,
    },
    /// A place: `base[index]` through `Index`, or through `IndexMut` where it is changed.
    Indexed {
        base: ExprId,
        index: ExprId,
    },
    /// A place: an array or `Vec` seen as a slice.
    AsSlice(ExprId),
    /// A place: the one that a `&mut` names.
    Deref(ExprId),
    /// A place: a property of a host value. Setting that of a struct also changes `base`.
    Property {
        base: ExprId,
        getter: FnId,
        setter: Option<FnId>,
    },

    /// `&mut place`.
    Borrow(ExprId),
    /// Evaluates the value, then the place.
    Assign {
        place: ExprId,
        value: ExprId,
    },
    /// `place op= value` on scalars. Evaluates the value, then the place.
    Update {
        op: BinaryOp,
        place: ExprId,
        value: ExprId,
    },

    /// On a scalar.
    Unary(UnaryOp, ExprId),
    /// On two scalars or host enums of one type, except that a shift's count is any integer.
    Binary(BinaryOp, ExprId, ExprId),
    And(ExprId, ExprId),
    Or(ExprId, ExprId),
    /// `as`, between scalars or from an enum without payloads.
    Cast(ExprId),
    /// The same value under a wider type: `[T; N]` as `[T]`, a host class as its base, or anything
    /// that the host can hold as `Any`.
    Upcast(ExprId),
    /// Joins strings.
    Concat(Vec<ExprId>),

    Tuple(Vec<ExprId>),
    /// A struct or variant. `members` are in the order written, and `base` gives the others.
    Construct {
        variant: u32,
        members: Vec<(u32, ExprId)>,
        base: Option<ExprId>,
    },
    Array(Vec<ExprId>),
    /// `[value; count]`.
    Repeat {
        value: ExprId,
        count: ExprId,
    },

    Call {
        callee: FnId,
        generics: Generics,
        args: Vec<ExprId>,
    },
    /// Calls the closure or function in the place `callee`, through any number of `&mut`.
    CallValue {
        callee: ExprId,
        args: Vec<ExprId>,
    },

    Block(Block),
    /// `condition` may hold a `Let`, alone or under `And`.
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
    },
    /// Whether the place `value` matches. The bindings hold where it is true.
    Let {
        pat: PatId,
        value: ExprId,
    },
    /// `subject` is a place.
    Match {
        subject: ExprId,
        arms: Vec<Arm>,
        source: MatchSource,
    },
    Loop {
        label: Label,
        body: ExprId,
    },
    Break {
        label: Label,
        value: Option<ExprId>,
    },
    Continue {
        label: Label,
    },
    /// Leaves the innermost closure, or else the function.
    Return(Option<ExprId>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    /// An integer, or a host enum's value. A minus sign before a literal is part of it.
    Int(i128),
    /// Already rounded to its type.
    Float(f64),
    /// One UTF-16 unit.
    Char(u16),
    String(SmolStr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Neg,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

#[derive(Clone, Debug)]
pub struct Closure {
    pub is_move: bool,
    pub params: Vec<PatId>,
    pub result: Ty,
    pub body: ExprId,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub label: Option<Label>,
    pub stmts: Vec<Stmt>,
    pub tail: Option<ExprId>,
}

#[derive(Clone, Debug)]
pub enum Stmt {
    /// `value` is a place. `otherwise` is the block of a `let else`.
    Let {
        pat: PatId,
        value: Option<ExprId>,
        otherwise: Option<ExprId>,
    },
    Expr(ExprId),
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pat: PatId,
    /// Like the condition of an `If`.
    pub guard: Option<ExprId>,
    pub body: ExprId,
}

/// What the user wrote, for diagnostics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchSource {
    Match,
    /// `match next() { None => break, Some(pattern) => body }`.
    For,
    /// `?` or a macro.
    Generated,
}

#[derive(Clone, Debug)]
pub struct Pat {
    pub kind: PatKind,
    /// The type of the place that it is matched against.
    pub ty: Ty,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatKind {
    Wild,
    /// The alternatives of an `Or` bind the same locals.
    Bind {
        local: LocalId,
        mode: BindMode,
        sub: Option<PatId>,
    },
    /// A literal, or the value of a constant.
    Literal(Literal),
    /// Inclusive at both ends.
    Range {
        low: Option<Literal>,
        high: Option<Literal>,
    },
    /// A tuple, a struct or a variant. Members that are left out match anything.
    Members {
        variant: u32,
        members: Vec<(u32, PatId)>,
    },
    /// An array or slice. `rest` stands for `..`, and is matched against a slice.
    Sequence {
        prefix: Vec<PatId>,
        rest: Option<PatId>,
        suffix: Vec<PatId>,
    },
    /// Looks through a `&mut`.
    Deref(PatId),
    Or(Vec<PatId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindMode {
    /// The local takes the place's value.
    Value,
    /// The local is a `&mut` to the place.
    Place,
}

impl Expr {
    /// Calls `visit` on each expression directly inside this one, in the order of evaluation.
    pub fn for_each_child(&self, mut visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        match &self.kind {
            Error | Literal(_) | Constant(..) | Function | This | Local(_) | Field(_) => {}
            Continue { .. } => {}
            Closure(closure) => visit(closure.body),
            Member { base, .. } | Property { base, .. } | RemoteField { base, .. } => visit(*base),
            AsSlice(inner) | Deref(inner) | Borrow(inner) | Unary(_, inner) => visit(*inner),
            Cast(inner) | Upcast(inner) | Let { value: inner, .. } => visit(*inner),
            Loop { body, .. } => visit(*body),
            Element { base: first, index: second }
            | Subslice { base: first, range: second }
            | Indexed { base: first, index: second }
            | Assign { value: first, place: second }
            | Update { value: first, place: second, .. }
            | Binary(_, first, second)
            | And(first, second)
            | Or(first, second)
            | Repeat { value: first, count: second } => {
                [*first, *second].into_iter().for_each(visit)
            }
            Concat(items) | Tuple(items) | Array(items) | Call { args: items, .. } => {
                items.iter().copied().for_each(visit);
            }
            Construct { members, base, .. } => {
                members.iter().map(|(_, value)| *value).chain(*base).for_each(visit);
            }
            CallValue { callee, args } => [callee].into_iter().chain(args).copied().for_each(visit),
            Block(block) => {
                for stmt in &block.stmts {
                    match stmt {
                        Stmt::Let { value, otherwise, .. } => {
                            value.iter().chain(otherwise).copied().for_each(&mut visit);
                        }
                        Stmt::Expr(expr) => visit(*expr),
                    }
                }
                block.tail.into_iter().for_each(visit);
            }
            If { condition, then, otherwise } => {
                [*condition, *then].into_iter().chain(*otherwise).for_each(visit);
            }
            Match { subject, arms, .. } => {
                visit(*subject);
                arms.iter().flat_map(|arm| arm.guard.into_iter().chain([arm.body])).for_each(visit);
            }
            Break { value, .. } | Return(value) => value.iter().copied().for_each(visit),
        }
    }
}

impl ExprKind {
    /// The place that this one is a member, an element or a view of.
    pub(crate) fn container(&self) -> Option<ExprId> {
        match *self {
            ExprKind::Member { base, .. }
            | ExprKind::Element { base, .. }
            | ExprKind::Subslice { base, .. }
            | ExprKind::Indexed { base, .. }
            | ExprKind::AsSlice(base) => Some(base),
            _ => None,
        }
    }
}

impl Pat {
    /// Whether it is `_` or a plain name.
    pub(crate) fn is_catch_all(&self) -> bool {
        matches!(self.kind, PatKind::Wild | PatKind::Bind { sub: None, .. })
    }

    /// Calls `visit` on each pattern directly inside this one.
    pub fn for_each_child(&self, mut visit: impl FnMut(PatId)) {
        match &self.kind {
            PatKind::Wild | PatKind::Literal(_) | PatKind::Range { .. } => {}
            PatKind::Bind { sub, .. } => sub.iter().copied().for_each(visit),
            PatKind::Members { members, .. } => members.iter().map(|(_, pat)| *pat).for_each(visit),
            PatKind::Sequence { prefix, rest, suffix } => {
                prefix.iter().chain(rest).chain(suffix).copied().for_each(visit);
            }
            PatKind::Deref(inner) => visit(*inner),
            PatKind::Or(alternatives) => alternatives.iter().copied().for_each(visit),
        }
    }
}
