//! The built-in macros, and their format strings.

use smol_str::SmolStr;

use super::{ArrayElements, ExprId, PatId};
use crate::Span;

#[derive(Clone, Debug)]
pub enum Macro {
    /// `println!`, `warn!`, `eprintln!`
    Log {
        level: LogLevel,
        message: FormatArgs,
    },
    Format(FormatArgs),
    /// `write!`, and `writeln!`, whose text has the line feed appended.
    Write {
        target: ExprId,
        message: FormatArgs,
    },
    Vec(ArrayElements),
    Matches {
        scrutinee: ExprId,
        pat: PatId,
        guard: Option<ExprId>,
    },
    Assert {
        condition: ExprId,
        message: Option<FormatArgs>,
    },
    /// `assert_eq!` when `equal`, otherwise `assert_ne!`.
    AssertEq {
        equal: bool,
        left: ExprId,
        right: ExprId,
        message: Option<FormatArgs>,
    },
    Panic {
        kind: PanicKind,
        message: Option<FormatArgs>,
    },
    /// `send!(All, ring(2))`
    Send {
        target: ExprId,
        call: ExprId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LogLevel {
    Info,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PanicKind {
    Panic,
    Unreachable,
    Todo,
    Unimplemented,
}

/// A format string with its arguments, already matched up.
#[derive(Clone, Debug, Default)]
pub struct FormatArgs {
    pub pieces: Vec<FormatPiece>,
    /// In the order of evaluation: the written arguments, named or not, then one path for each
    /// variable that the string captures, with its span inside the string.
    pub args: Vec<ExprId>,
    /// Each place after the first where the string names a captured variable, with its path.
    pub recaptures: Vec<(ExprId, Span)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FormatPiece {
    Text(SmolStr),
    /// `arg` indexes [`FormatArgs::args`], and `span` covers the braces.
    Argument {
        arg: usize,
        spec: FormatSpec,
        span: Span,
    },
}

/// What follows the colon. The default is that of `{}`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FormatSpec {
    pub fill: Option<char>,
    pub align: Option<Align>,
    /// `+`
    pub plus: bool,
    /// `#`
    pub alternate: bool,
    /// `0`
    pub zero: bool,
    pub width: Option<Count>,
    pub precision: Option<Count>,
    pub style: FormatStyle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Align {
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    Literal(u16),
    /// An index into [`FormatArgs::args`].
    Arg(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FormatStyle {
    #[default]
    Display,
    Debug,
    /// `x?`
    DebugLowerHex,
    /// `X?`
    DebugUpperHex,
    LowerHex,
    UpperHex,
    Binary,
    Octal,
}
