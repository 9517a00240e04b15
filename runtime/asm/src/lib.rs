//! The Udon assembler and disassembler.
//!
//! An [`Assembly`] is a program whose slots and labels have no addresses yet. The compiler builds
//! one directly, and [`assemble`] turns it into a program.

mod assemble;
mod assembly;
mod check;

pub use assemble::{Assembled, assemble};
pub use assembly::{Assembly, Init, Item, LabelId, Name, Operand, SlotId, Variable};
pub use check::{AssemblyError, Place};
