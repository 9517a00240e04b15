//! Bytecode: big-endian 32-bit words, addressed in bytes.

use std::fmt;

/// The address that programs jump to in order to halt. Any aligned one past the end would do.
pub const HALT_ADDRESS: u32 = 0xFFFF_FFFC;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    Nop = 0,
    Push = 1,
    Pop = 2,
    JumpIfFalse = 4,
    Jump = 5,
    Extern = 6,
    Annotation = 7,
    JumpIndirect = 8,
    Copy = 9,
}

impl Opcode {
    pub const ALL: [Opcode; 9] = [
        Opcode::Nop,
        Opcode::Push,
        Opcode::Pop,
        Opcode::JumpIfFalse,
        Opcode::Jump,
        Opcode::Extern,
        Opcode::Annotation,
        Opcode::JumpIndirect,
        Opcode::Copy,
    ];

    pub(crate) fn from_word(word: u32) -> Option<Opcode> {
        Opcode::ALL.into_iter().find(|&opcode| opcode as u32 == word)
    }

    /// The name in assembly.
    pub fn mnemonic(self) -> &'static str {
        match self {
            Opcode::Nop => "NOP",
            Opcode::Push => "PUSH",
            Opcode::Pop => "POP",
            Opcode::JumpIfFalse => "JUMP_IF_FALSE",
            Opcode::Jump => "JUMP",
            Opcode::Extern => "EXTERN",
            Opcode::Annotation => "ANNOTATION",
            Opcode::JumpIndirect => "JUMP_INDIRECT",
            Opcode::Copy => "COPY",
        }
    }

    pub fn has_operand(self) -> bool {
        !matches!(self, Opcode::Nop | Opcode::Pop | Opcode::Copy)
    }

    /// Whether the operand is a code address.
    pub fn is_direct_jump(self) -> bool {
        matches!(self, Opcode::Jump | Opcode::JumpIfFalse)
    }

    /// The size in bytes, with the operand.
    pub fn size(self) -> u32 {
        if self.has_operand() { 8 } else { 4 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub opcode: Opcode,
    /// Zero when the opcode takes none.
    pub operand: u32,
}

impl Instruction {
    /// Decodes the instruction at `address`.
    pub fn at(code: &[u8], address: u32) -> Result<Instruction, DecodeError> {
        let word_at = |offset: usize| {
            let bytes = code.get(address as usize + offset..).and_then(<[u8]>::first_chunk);
            bytes.map(|&bytes| u32::from_be_bytes(bytes)).ok_or(DecodeError::Truncated { address })
        };
        let word = word_at(0)?;
        let opcode = Opcode::from_word(word).ok_or(DecodeError::UnknownOpcode { address, word })?;
        Ok(Instruction { opcode, operand: if opcode.has_operand() { word_at(4)? } else { 0 } })
    }

    /// Appends the instruction to `code`.
    pub fn encode(self, code: &mut Vec<u8>) {
        code.extend((self.opcode as u32).to_be_bytes());
        if self.opcode.has_operand() {
            code.extend(self.operand.to_be_bytes());
        }
    }
}

/// Decodes all of `code` in one linear pass, into instructions and their addresses.
pub fn decode(code: &[u8]) -> Result<Vec<(u32, Instruction)>, DecodeError> {
    let mut instructions = Vec::new();
    let mut address = 0;
    while (address as usize) < code.len() {
        let instruction = Instruction::at(code, address)?;
        instructions.push((address, instruction));
        address += instruction.opcode.size();
    }
    Ok(instructions)
}

/// Why there is no instruction at an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    UnknownOpcode { address: u32, word: u32 },
    Truncated { address: u32 },
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            DecodeError::UnknownOpcode { address, word } => {
                write!(f, "unknown opcode {word} at {address:#010X}")
            }
            DecodeError::Truncated { address } => {
                write!(f, "the code ends inside the instruction at {address:#010X}")
            }
        }
    }
}

impl std::error::Error for DecodeError {}
