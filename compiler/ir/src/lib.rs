//! The SSA form of udonc, with its analyses and passes.
//!
//! The IR is monomorphic and flat: every value is one heap slot's worth, with a .NET type.

mod analysis;
mod edit;
mod effects;
mod evaluate;
mod function;
mod id_set;
mod integer;
mod interpreter;
mod module;
mod op;
mod passes;
mod print;
mod signature;
mod ssa;
#[cfg(test)]
mod tests;
mod tidy;
mod verify;

pub use analysis::{CallGraph, Cfg, Loop, LoopId, Loops};
pub use function::{
    Block, BlockId, Function, HaltReason, Inline, Inst, Target, Terminator, ValueData, ValueId,
    ValueKind, Values,
};
pub use interpreter::{Interpreter, Stop};
pub use module::{
    Entry, Extern, ExternId, FuncId, Global, GlobalId, Location, LocationId, Module, ParamMode,
    Visibility,
};
pub use op::{BinaryOp, Bounds, Comparison, Op, Ownership};
pub use passes::optimise;
pub use tidy::tidy;
pub use verify::{VerifyError, verify};
