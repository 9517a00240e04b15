//! Decodes bytecode ahead of time into steps: an instruction with the PUSHes that lead to it.
//!
//! There is a step for every word, because a jump may land anywhere, even on an operand.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use udonc_program::{Instruction, Opcode, Program, Slot};

use crate::fault::{FaultKind, Result};

const MAX_PUSHES: usize = 4;

/// A program's code, which all the VMs that run it may share. Thousands then fit the processor's cache.
#[derive(Clone, Debug)]
pub struct Code {
    pub(crate) steps: Rc<[Step]>,
    /// The last extern that any of them resolved in each slot.
    pub(crate) resolved: Rc<RefCell<FxHashMap<u32, Slot>>>,
}

impl Code {
    /// Checks what VRChat checks, which is little: the header, and that the code decodes.
    pub fn load(program: &Program) -> Result<Code> {
        let (set, version) = (&program.instruction_set, program.instruction_set_version);
        if set != Program::INSTRUCTION_SET || version > Program::INSTRUCTION_SET_VERSION {
            let message = format!("unknown instruction set `{set}`, version {version}");
            return Err(FaultKind::Load.because(message));
        }
        let code = &program.code;
        udonc_program::decode(code).map_err(|error| FaultKind::Load.because(error.to_string()))?;
        let steps = (0..code.len() as u32).step_by(4).map(|address| step_at(code, address));
        Ok(Code { steps: steps.collect(), resolved: Rc::default() })
    }
}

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
