//! Decodes bytecode ahead of time into steps: an instruction with the PUSHes that lead to it.
//!
//! There is a step for every word, because a jump may land anywhere, even on an operand.

use udonc_program::{Instruction, Opcode};

const MAX_PUSHES: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pushes: [u32; MAX_PUSHES],
    push_count: u8,
    /// `None` where the code holds no instruction.
    pub opcode: Option<Opcode>,
    pub operand: u32,
    /// The address of the instruction, after the PUSHes.
    pub address: u32,
}

impl Step {
    #[inline]
    pub(crate) fn pushes(&self) -> &[u32] {
        &self.pushes[..usize::from(self.push_count).min(MAX_PUSHES)]
    }
}

/// The step that starts at each word of `code`.
pub(crate) fn steps(code: &[u8]) -> Vec<Step> {
    (0..code.len() as u32).step_by(4).map(|address| step_at(code, address)).collect()
}

fn step_at(code: &[u8], address: u32) -> Step {
    let mut step = Step { pushes: [0; _], push_count: 0, opcode: None, operand: 0, address };
    while let Ok(Instruction { opcode, operand }) = Instruction::at(code, step.address) {
        let next = step.address + opcode.size();
        let count = usize::from(step.push_count);
        if opcode != Opcode::Push || count == MAX_PUSHES || next as usize == code.len() {
            return Step { opcode: Some(opcode), operand, ..step };
        }
        step.pushes[count] = operand;
        step.push_count += 1;
        step.address = next;
    }
    step
}
