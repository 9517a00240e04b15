//! The Udon assembler and disassembler.
