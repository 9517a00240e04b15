//! The Udon assembler and disassembler.
//!
//! An [`Assembly`] is a program whose code has no addresses yet. The compiler builds one directly,
//! [`parse()`] reads one from text and [`disassemble()`] recovers one from a program.
//! [`assemble()`] turns it into a program, and [`print()`] into text.

mod assemble;
mod assembly;
mod check;
mod disassemble;
mod literal;
mod parse;
mod print;

pub use assemble::{Assembled, assemble};
pub use assembly::{Assembly, Init, Item, LabelId, Name, Operand, SlotId, Variable};
pub use check::{AssemblyError, Place};
pub use disassemble::disassemble;
pub use parse::{TextError, assemble_text, parse};
pub use print::{print, strict_literal};

/// A grammar of assembly text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// VRChat's grammar, and additions that can say any program.
    Dialect,
    /// VRChat's grammar and limits alone.
    Strict,
}
