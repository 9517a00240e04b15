//! Finds which symbols an UdonSharp method uses, as its program does not say whose each one is.

use std::collections::{BTreeSet, HashSet};

use udonc_program::{Instruction, Opcode, Program, Value};

#[derive(Clone, Copy)]
enum Step {
    Read(u32),
    Write(u32),
    Call(u32),
}

/// The heap addresses that a method shares with its callers, among others.
#[derive(Default)]
pub(super) struct Uses {
    /// Those that it reads before it or a callee writes them, as it does its parameters.
    pub(super) inputs: BTreeSet<u32>,
    /// Those that it writes itself, as it does its result.
    pub(super) outputs: BTreeSet<u32>,
}

pub(super) fn uses(program: &Program, entry: u32) -> Uses {
    let (mut uses, mut written) = (Uses::default(), HashSet::new());
    for step in steps(program, entry) {
        match step {
            Step::Read(slot) if !written.contains(&slot) => _ = uses.inputs.insert(slot),
            Step::Read(_) => {}
            Step::Write(slot) => {
                written.insert(slot);
                uses.outputs.insert(slot);
            }
            // A local call skips the instruction with which an entry pushes its return address.
            Step::Call(target) if target.checked_sub(Opcode::Push.size()) == Some(entry) => {}
            Step::Call(target) => {
                for step in steps(program, target) {
                    if let Step::Write(slot) = step {
                        written.insert(slot);
                    }
                }
            }
        }
    }
    uses
}

/// The method's instructions run from `start` to the first return that nothing jumps past.
fn steps(program: &Program, start: u32) -> Vec<Step> {
    let value = |slot: u32| program.heap.slots.get(&slot).map(|slot| &slot.value);
    let is_return = |slot| {
        let mut symbols = program.symbols.symbols.iter();
        symbols.any(|symbol| symbol.address == slot && symbol.name.contains("intnl_return"))
    };
    let (mut steps, mut return_addresses) = (Vec::new(), HashSet::new());
    let (mut next, mut furthest) = (start, start);
    while let Ok(Instruction { opcode, operand }) = Instruction::at(&program.code, next) {
        next += opcode.size();
        match opcode {
            Opcode::Push => {
                steps.push(Step::Read(operand));
                if let Some(&Value::UInt32(address)) = value(operand) {
                    return_addresses.insert(address);
                }
            }
            Opcode::Extern if !value(operand).is_some_and(gives_result) => {}
            // The last address that was pushed is where the result goes.
            Opcode::Copy | Opcode::Extern => {
                if let Some(last) = steps.last_mut()
                    && let Step::Read(slot) = *last
                {
                    *last = Step::Write(slot);
                }
            }
            Opcode::Jump if return_addresses.contains(&next) => steps.push(Step::Call(operand)),
            Opcode::Jump | Opcode::JumpIfFalse => furthest = furthest.max(operand),
            Opcode::JumpIndirect if furthest < next && is_return(operand) => break,
            _ => {}
        }
    }
    steps
}

fn gives_result(extern_name: &Value) -> bool {
    let Value::String(signature) = extern_name else { return false };
    let signature = signature.to_string();
    !signature.ends_with("__SystemVoid") && !signature.contains(".__set_")
}
