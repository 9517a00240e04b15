//! Expressions and statements.

use super::{Attrs, ExprId, GenericArgs, ItemId, Literal, Macro, Name, PatId, Path, TypeId};
use crate::Span;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Missing,
    /// `_`, which only means something on the left of `=`.
    Underscore,
    Literal(Literal),
    /// Also `self` and `this`.
    Path(Path),
    Paren(ExprId),
    Tuple(Vec<ExprId>),
    Array(ArrayElements),
    Struct {
        path: Path,
        fields: Vec<FieldInit>,
        rest: StructRest,
    },
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    /// `&x`, `&mut x`
    Ref {
        mutable: bool,
        operand: ExprId,
    },
    Binary {
        op: BinaryOp,
        op_span: Span,
        left: ExprId,
        right: ExprId,
    },
    /// `a = b`, or `a += b` with an operator. To destructure, the target is a `Tuple`, `Array`,
    /// `Struct`, `Call` or `Underscore`, in which `..` is a `Range` with no ends.
    Assign {
        op: Option<BinaryOp>,
        op_span: Span,
        target: ExprId,
        value: ExprId,
    },
    Cast {
        operand: ExprId,
        ty: TypeId,
    },
    Range {
        start: Option<ExprId>,
        end: Option<ExprId>,
        inclusive: bool,
    },
    Call {
        callee: ExprId,
        args: Vec<ExprId>,
    },
    MethodCall {
        receiver: ExprId,
        name: Name,
        generics: Option<Box<GenericArgs>>,
        args: Vec<ExprId>,
    },
    /// `a.name`, or `a.0` with the digits as its name.
    Field {
        base: ExprId,
        name: Name,
    },
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// `a?`
    Try(ExprId),
    Await(ExprId),
    Closure {
        is_move: bool,
        params: Vec<ShortParam>,
        result: Option<TypeId>,
        body: ExprId,
    },
    Block(Block),
    /// `then` is a `Block`; `otherwise` is a `Block` or an `If`. Either may be a hole.
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
    },
    /// `let p = e`. It occurs only as the condition of an `if` or a `while`, as an arm's guard, or
    /// as an operand of the `&&` chain that forms one of these.
    Let {
        pat: PatId,
        value: ExprId,
    },
    Match {
        scrutinee: ExprId,
        arms: Vec<Arm>,
    },
    Loop {
        label: Option<Name>,
        body: ExprId,
    },
    While {
        label: Option<Name>,
        condition: ExprId,
        body: ExprId,
    },
    For {
        label: Option<Name>,
        pat: PatId,
        iterable: ExprId,
        body: ExprId,
    },
    Break {
        label: Option<Name>,
        value: Option<ExprId>,
    },
    Continue {
        label: Option<Name>,
    },
    Return(Option<ExprId>),
    Macro(Box<Macro>),
}

#[derive(Clone, Debug)]
pub enum ArrayElements {
    /// `[a, b]`
    List(Vec<ExprId>),
    /// `[value; count]`
    Repeat { value: ExprId, count: ExprId },
}

/// `x: e`; the shorthand `x` has a path as its value.
#[derive(Clone, Debug)]
pub struct FieldInit {
    pub name: Name,
    pub value: ExprId,
}

#[derive(Clone, Copy, Debug)]
pub enum StructRest {
    None,
    /// `..base`
    Base(ExprId),
    /// A bare `..`, which only means something on the left of `=`.
    Ignored(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    Not,
    Deref,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    And,
    Or,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            BinaryOp::Add => "+",
            BinaryOp::Sub => "-",
            BinaryOp::Mul => "*",
            BinaryOp::Div => "/",
            BinaryOp::Rem => "%",
            BinaryOp::BitAnd => "&",
            BinaryOp::BitOr => "|",
            BinaryOp::BitXor => "^",
            BinaryOp::Shl => "<<",
            BinaryOp::Shr => ">>",
            BinaryOp::Eq => "==",
            BinaryOp::Ne => "!=",
            BinaryOp::Lt => "<",
            BinaryOp::Le => "<=",
            BinaryOp::Gt => ">",
            BinaryOp::Ge => ">=",
            BinaryOp::And => "&&",
            BinaryOp::Or => "||",
        }
    }

    pub fn is_comparison(self) -> bool {
        use BinaryOp::{Eq, Ge, Gt, Le, Lt, Ne};
        matches!(self, Eq | Ne | Lt | Le | Gt | Ge)
    }
}

/// A parameter of a closure or a handler, whose type may be left out.
#[derive(Clone, Copy, Debug)]
pub struct ShortParam {
    pub pat: PatId,
    pub ty: Option<TypeId>,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub attrs: Attrs,
    pub pat: PatId,
    pub guard: Option<ExprId>,
    pub body: ExprId,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub label: Option<Name>,
    pub stmts: Vec<Stmt>,
    /// The last expression, when no `;` follows it.
    pub tail: Option<ExprId>,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    /// Empty for an item, which has its own.
    pub attrs: Attrs,
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// `let pat: ty = value else { otherwise };`
    Let {
        pat: PatId,
        ty: Option<TypeId>,
        value: Option<ExprId>,
        otherwise: Option<ExprId>,
    },
    /// With no semicolon the expression ends in a block, and must be of type `()`.
    Expr {
        expr: ExprId,
        semicolon: bool,
    },
    Item(ItemId),
}
