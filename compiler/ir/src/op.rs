//! What instructions do. Operations mean what their Udon externs mean, not what Rust's do.

use udonc_program::Type;

use crate::integer::is_integral;
use crate::{ExternId, FuncId, GlobalId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Wrapping, on `Int32`, `Int64`, `Single` or `Double`.
    Neg,
    /// On a `Boolean`.
    Not,
    /// On two values of the result's type, which has 32 or 64 bits; a shift's count is an `Int32`
    /// and is masked. The bitwise ones also take `Boolean`s.
    Binary(BinaryOp),
    /// On two numbers or `Char`s of one type. `Eq` and `Ne` also take `Boolean`s and `String`s.
    Compare(Comparison),
    /// `System.Convert` to the result's type, from a number, `Char` or `Boolean`. An integer result
    /// is exact: the operand is known to be whole and to fit, though perhaps only because of a
    /// branch, so a conversion that could fail must not be moved above one. `Char` converts only
    /// to and from integers.
    Convert,
    /// Joins any number of strings.
    Concat,
    /// The same value under the result's type, which costs no instruction.
    Retype,
    /// The operand, of which nothing may be assumed.
    Opaque,

    /// `(length)`: zeros or nulls. Halts if the length is negative.
    ArrayNew,
    /// `(array)`. An array that is not `Undefined` or unwritten is never null.
    ArrayLength,
    /// `(array, index)`. The result has the array's element type.
    ArrayGet(Bounds),
    /// `(array, index, value)`.
    ArraySet(Bounds),
    /// `(from, from_index, to, to_index, count)`, all in range. The ranges may overlap.
    ArrayCopy,
    /// `(array)`: a shallow copy.
    ArrayClone,

    Load(GlobalId),
    Store(GlobalId),
    Call(FuncId),
    Extern(ExternId),

    /// A note from lowering to the analysis that places copies, which removes all of them before
    /// any pass but [`crate::tidy`] runs.
    Ownership(Ownership),
}

impl Op {
    pub(crate) fn accesses_element(self) -> bool {
        matches!(self, Op::ArrayGet(_) | Op::ArraySet(_))
    }
}

/// Whether an [`Op::Convert`] can take the one type to the other.
pub(crate) fn conversion_exists(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Char, other) | (other, Type::Char) => is_integral(other),
        _ => from.primitive_size().is_some() && to.primitive_size().is_some(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    /// On integers, halts when dividing by zero, or the least value by -1.
    Div,
    /// Halts as `Div` does. Udon has it only for `Int32`, `Single` and `Double`.
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

impl BinaryOp {
    pub(crate) fn commutes(self) -> bool {
        use BinaryOp::{Add, And, Mul, Or, Xor};
        matches!(self, Add | Mul | And | Or | Xor)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Comparison {
    /// The opposite test. For floats that holds only of `Eq` and `Ne`, because of NaN.
    pub fn negated(self) -> Comparison {
        match self {
            Comparison::Eq => Comparison::Ne,
            Comparison::Ne => Comparison::Eq,
            Comparison::Lt => Comparison::Ge,
            Comparison::Le => Comparison::Gt,
            Comparison::Gt => Comparison::Le,
            Comparison::Ge => Comparison::Lt,
        }
    }

    /// The same test with its operands exchanged.
    pub(crate) fn swapped(self) -> Comparison {
        match self {
            Comparison::Eq | Comparison::Ne => self,
            Comparison::Lt => Comparison::Gt,
            Comparison::Le => Comparison::Ge,
            Comparison::Gt => Comparison::Lt,
            Comparison::Ge => Comparison::Le,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bounds {
    /// The index may be out of range, and then the access must halt even if its result is unused.
    Checked,
    /// The index is in range here, though perhaps only because of a branch or a checked access.
    Known,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ownership {
    /// `(array)`: an equal array that nothing else can see. It may be removed if unused.
    Own,
    /// `(array)`: the same array, which has been moved out of its place. It may be removed if
    /// unused.
    Claim,
    /// The array in this global is about to change. It may not be removed.
    Touch(GlobalId),
}
