//! The SSA form of udonc, with its analyses and passes.
//!
//! The IR is monomorphic and flat: every value is one heap slot's worth, with a .NET type.

mod function;
mod module;
mod op;

pub use function::{
    Block, BlockId, Function, HaltReason, Inline, Inst, Target, Terminator, ValueData, ValueId,
    ValueKind, Values,
};
pub use module::{
    Entry, Extern, ExternId, FuncId, Global, GlobalId, Location, LocationId, Module, Pass,
    Visibility,
};
pub use op::{BinaryOp, Bounds, Comparison, Op, Ownership};
