//! The names of the externs that the back end adds by itself.

use udonc_ir::{BinaryOp, Bounds, Comparison, Op};
use udonc_program::Type;

/// `(from, to, count)`.
pub(super) const ARRAY_COPY: &str =
    "SystemArray.__Copy__SystemArray_SystemArray_SystemInt32__SystemVoid";

/// The extern for an operation that has one.
pub(super) fn signature(op: Op, args: &[&Type], result: Option<&Type>) -> String {
    op.signature(args, result).expect("the operation is an extern")
}

pub(super) fn array_new(array: &Type) -> String {
    signature(Op::ArrayNew, &[&Type::Int32], Some(array))
}

pub(super) fn array_get(array: &Type) -> String {
    signature(Op::ArrayGet(Bounds::Known), &[array], None)
}

pub(super) fn array_set(array: &Type) -> String {
    signature(Op::ArraySet(Bounds::Known), &[array], None)
}

pub(super) fn int_binary(op: BinaryOp) -> String {
    signature(Op::Binary(op), &[&Type::Int32; 2], Some(&Type::Int32))
}

pub(super) fn compare(comparison: Comparison, operand: &Type) -> String {
    signature(Op::Compare(comparison), &[operand; 2], Some(&Type::Boolean))
}
