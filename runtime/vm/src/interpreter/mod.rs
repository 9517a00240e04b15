//! The interpreter.
//!
//! A [`Vm`] runs instructions and pure externs by itself, and stops at any other extern, which
//! [`run`] hands to the host.

mod host;
mod resolve;
mod stats;

use std::rc::Rc;

use smallvec::SmallVec;
use udonc_program::{Opcode, Program, Scalar};

pub use self::host::{Host, LateExtern, run, run_traced};
pub use self::stats::Stats;
use crate::binding::{Extern, Prototype};
use crate::decode::{Code, Step};
use crate::fault::{FaultKind, Halt, Result};
use crate::heap::{Heap, mismatch};
use crate::limits::{self, DEFAULT_BUDGET, MAX_STACK_ENTRIES};

/// The cost of PUSH, POP, NOP and ANNOTATION. The heap and the externs have the other costs.
const BASIC_COST: u64 = 1;
const JUMP_COST: u64 = 2;
const READING_JUMP_COST: u64 = 3;

/// The one unaligned address that a jump may name. It halts.
const UNALIGNED_HALT: u32 = u32::MAX;

/// The instructions between two checks of the limits.
const CHECK_INTERVAL: u64 = 1024;

/// Is called with the address of an instruction before it runs, and before the PUSHes that lead to it.
type Tracer<'a> = &'a dyn Fn(u32, &Vm);

/// A loaded program.
#[derive(Debug)]
pub struct Vm {
    code: Code,
    heap: Heap,
    stack: Vec<u32>,
    budget: u64,
    /// The instructions that the thread's clock has been told of.
    clocked: u64,
    /// Without the cost that the heap counts.
    stats: Stats,
}

/// What follows a step.
enum Flow {
    Goto(u32),
    CallHost,
}

impl Vm {
    /// Fails if VRChat would refuse to load the program.
    pub fn load(program: &Program) -> Result<Vm> {
        Vm::with_code(Code::load(program)?, program)
    }

    /// `code` must be the program's own.
    pub fn with_code(code: Code, program: &Program) -> Result<Vm> {
        Ok(Vm {
            code,
            heap: Heap::load(&program.heap)
                .map_err(|fault| FaultKind::Load.because(fault.message()))?,
            stack: Vec::new(),
            budget: DEFAULT_BUDGET,
            clocked: 0,
            stats: Stats::default(),
        })
    }

    pub fn heap(&self) -> &Heap {
        &self.heap
    }

    pub fn heap_mut(&mut self) -> &mut Heap {
        &mut self.heap
    }

    /// Bottom first.
    pub fn stack(&self) -> &[u32] {
        &self.stack
    }

    pub fn stats(&self) -> Stats {
        Stats { cost: self.stats.cost + self.heap.cost, ..self.stats }
    }

    /// Sets how many instructions one [`run`] may take, give or take a thousand.
    pub fn set_budget(&mut self, instructions: u64) {
        self.budget = instructions;
    }

    /// Brings the thread's clock up to date, and reads it.
    fn clock(&mut self) -> u64 {
        limits::spend_instructions(self.stats.instructions - self.clocked);
        self.clocked = self.stats.instructions;
        limits::spent()
    }

    /// Runs until the program halts or comes to a step that calls an extern of the host.
    fn execute(
        &mut self,
        pc: u32,
        deadline: u64,
        tracer: Option<Tracer>,
    ) -> Result<Option<Step>, Halt> {
        // The loop is compiled twice, so that tracing costs nothing when it is off.
        match tracer {
            Some(tracer) => self.execute_steps(pc, deadline, tracer),
            None => self.execute_steps(pc, deadline, |_, _| {}),
        }
    }

    fn execute_steps(
        &mut self,
        mut pc: u32,
        deadline: u64,
        trace: impl Fn(u32, &Vm),
    ) -> Result<Option<Step>, Halt> {
        let steps = Rc::clone(&self.code.steps);
        let mut next_check = 0;
        pc = jump(pc).map_err(|fault| Halt { fault, pc })?;
        while let Some(step) = steps.get(pc as usize / 4) {
            let halt = |fault| Halt { fault, pc: step.address };
            if self.stats.instructions >= next_check {
                self.check_limits(deadline).map_err(halt)?;
                next_check = self.stats.instructions + CHECK_INTERVAL;
            }
            trace(step.address, self);
            match self.step(step).map_err(halt)? {
                Flow::Goto(next) => pc = next,
                Flow::CallHost => return Ok(Some(*step)),
            }
        }
        Ok(None)
    }

    #[inline(never)]
    fn check_limits(&mut self, deadline: u64) -> Result<()> {
        if self.clock() > deadline {
            let message = format!("the event ran for more than {} instructions", self.budget);
            return Err(FaultKind::TimeLimit.because(message));
        }
        if self.stack.len() > MAX_STACK_ENTRIES {
            let message = format!("the stack has more than {MAX_STACK_ENTRIES} entries");
            return Err(FaultKind::OutOfMemory.because(message));
        }
        limits::check_memory(0)
    }

    #[inline(always)]
    fn step(&mut self, step: &Step) -> Result<Flow> {
        let pushes = step.pushes().len() as u64;
        self.stats.instructions += pushes + 1;
        self.stats.cost += pushes * BASIC_COST;
        let Some(opcode) = step.opcode else {
            self.push_all(step);
            return Err(FaultKind::VmResult.because("the word here is not an instruction"));
        };
        let next = step.address + opcode.size();
        let (cost, target) = match opcode {
            Opcode::Extern => return self.call(step),
            Opcode::Copy => {
                let [from, to] = self.pop(step)?;
                self.heap.copy(from, to)?;
                (0, next)
            }
            Opcode::JumpIfFalse => {
                let [condition] = self.pop(step)?;
                let target = if self.read(condition)? { next } else { jump(step.operand)? };
                (READING_JUMP_COST, target)
            }
            Opcode::Jump => {
                self.push_all(step);
                (JUMP_COST, jump(step.operand)?)
            }
            Opcode::JumpIndirect => {
                self.push_all(step);
                (READING_JUMP_COST, jump(self.read(step.operand)?)?)
            }
            Opcode::Pop => {
                let [_] = self.pop(step)?;
                (BASIC_COST, next)
            }
            Opcode::Push | Opcode::Nop | Opcode::Annotation => {
                self.push_all(step);
                self.stack.extend((opcode == Opcode::Push).then_some(step.operand));
                (BASIC_COST, next)
            }
        };
        self.stats.cost += cost;
        Ok(Flow::Goto(target))
    }

    #[inline(always)]
    fn call(&mut self, step: &Step) -> Result<Flow> {
        let callee = match self.resolved::<&Extern>(step.operand)? {
            Some(callee) => callee,
            None => match self.resolve_pure(step.operand)? {
                Some(callee) => callee,
                None => return Ok(Flow::CallHost),
            },
        };
        let prototype = callee.prototype();
        self.count(prototype);
        if step.pushes().len() == prototype.arity() {
            callee.invoke(&mut (), &mut self.heap, step.pushes())?;
        } else {
            let addresses = self.pop_arguments(step, prototype)?;
            callee.invoke(&mut (), &mut self.heap, &addresses)?;
        }
        Ok(Flow::Goto(step.address + Opcode::Extern.size()))
    }

    #[inline(always)]
    fn count(&mut self, callee: &Prototype) {
        self.stats.externs += 1;
        self.stats.cost += callee.cost();
    }

    #[inline]
    fn read<T: Scalar>(&self, address: u32) -> Result<T> {
        let value = &self.heap.slot(address)?.value;
        let read = T::of(value).or_else(|| value.is_null().then(T::default));
        read.ok_or_else(|| mismatch(value, &T::TYPE))
    }

    #[inline]
    fn push_all(&mut self, step: &Step) {
        for &entry in step.pushes() {
            self.stack.push(entry);
        }
    }

    /// Pops `N` entries. When they are just what the step pushes, the stack is not touched.
    #[inline]
    fn pop<const N: usize>(&mut self, step: &Step) -> Result<[u32; N]> {
        if let Ok(entries) = step.pushes().try_into() {
            return Ok(entries);
        }
        self.push_all(step);
        let Some(&entries) = self.stack.last_chunk() else {
            return Err(FaultKind::VmResult.because("the stack has too few entries"));
        };
        self.stack.truncate(self.stack.len() - N);
        Ok(entries)
    }

    fn pop_arguments(&mut self, step: &Step, callee: &Prototype) -> Result<SmallVec<[u32; 8]>> {
        self.push_all(step);
        let (needed, found) = (callee.arity(), self.stack.len());
        if found < needed {
            // These are the exceptions that VRChat throws.
            let kind =
                if found == 0 { FaultKind::IndexOutOfRange } else { FaultKind::ArgumentOutOfRange };
            let name = callee.name();
            return Err(kind.because(format!("`{name}` pops {needed} entries, but finds {found}")));
        }
        Ok(self.stack.drain(found - needed..).collect())
    }
}

#[inline]
fn jump(target: u32) -> Result<u32> {
    if target.is_multiple_of(4) || target == UNALIGNED_HALT {
        return Ok(target);
    }
    Err(FaultKind::UdonVm.because(format!("jump to the unaligned address {target:#010X}")))
}
