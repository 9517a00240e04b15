//! The interpreter.
//!
//! It leaves its loop to call an extern of the host. Nothing is borrowed during that call, so the
//! host may run any VM again, this one included, on the same stack and heap.

use std::rc::Rc;

use smallvec::SmallVec;
use udonc_program::{HostObject, Opcode, Program, Scalar, Slot, Str, Type, Value};

use crate::binding::{Extern, Externs, Prototype};
use crate::decode::{self, Step};
use crate::externs::pure_externs;
use crate::fault::{FaultKind, Halt, Result};
use crate::heap::{Heap, mismatch};
use crate::limits::{self, DEFAULT_BUDGET, MAX_STACK_ENTRIES};

const JUMP_COST: u64 = 2;
const READING_JUMP_COST: u64 = 3;

/// The one unaligned address that a jump may name. It halts.
const UNALIGNED_HALT: u32 = u32::MAX;

/// The instructions between two checks of the limits.
const CHECK_INTERVAL: u64 = 1024;

/// The world around a VM.
pub trait Host: Sized + 'static {
    /// The externs that the host serves, beyond [`pure_externs`].
    fn externs() -> &'static Externs<Self>;

    /// The VM that is running. It must be the same one after an extern as before it.
    fn vm(&mut self) -> &mut Vm;
}

/// Runs the host's VM from `address` until it halts.
pub fn run<H: Host>(host: &mut H, address: u32) -> Result<(), Halt> {
    let find = |name: &str| H::externs().get(name).map(Extern::prototype);
    let deadline = host.vm().clock().saturating_add(host.vm().budget);
    let mut pc = address;
    while let Some(call) = host.vm().execute(pc, deadline, find)? {
        call.serve(host).map_err(|fault| Halt { fault, pc: call.pc })?;
        pc = call.pc + Opcode::Extern.size();
    }
    Ok(())
}

/// What a VM has executed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub externs: u64,
    pub instructions: u64,
    /// The sum of the instructions' weights, which come from timing VRChat's VM.
    pub cost: u64,
}

impl std::ops::Add for Stats {
    type Output = Stats;

    fn add(self, other: Stats) -> Stats {
        Stats {
            externs: self.externs + other.externs,
            instructions: self.instructions + other.instructions,
            cost: self.cost + other.cost,
        }
    }
}

/// A loaded program.
#[derive(Debug)]
pub struct Vm {
    steps: Rc<[Step]>,
    heap: Heap,
    stack: Vec<u32>,
    budget: u64,
    /// Without the cost that the heap counts.
    stats: Stats,
}

type FindExtern = fn(&str) -> Option<&'static Prototype>;

enum Flow {
    Goto(u32),
    CallHost(&'static Prototype),
}

impl Vm {
    /// Checks what VRChat checks, which is little: the header, and that the code decodes.
    pub fn load(program: &Program) -> Result<Vm> {
        let (set, version) = (&program.instruction_set, program.instruction_set_version);
        if set != Program::INSTRUCTION_SET || version > Program::INSTRUCTION_SET_VERSION {
            let message = format!("unknown instruction set `{set}`, version {version}");
            return Err(FaultKind::Load.because(message));
        }
        udonc_program::decode(&program.code)
            .map_err(|error| FaultKind::Load.because(error.to_string()))?;
        Ok(Vm {
            steps: decode::steps(&program.code).into(),
            heap: Heap::load(&program.heap)
                .map_err(|fault| FaultKind::Load.because(fault.message()))?,
            stack: Vec::new(),
            budget: DEFAULT_BUDGET,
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

    fn clock(&self) -> u64 {
        self.stats.instructions + limits::spent()
    }

    /// Runs until the program halts or calls an extern of the host.
    fn execute(
        &mut self,
        mut pc: u32,
        deadline: u64,
        find: FindExtern,
    ) -> Result<Option<HostCall>, Halt> {
        let steps = Rc::clone(&self.steps);
        let mut next_check = 0;
        pc = jump(pc).map_err(|fault| Halt { fault, pc })?;
        while let Some(step) = steps.get(pc as usize / 4) {
            let halt = |fault| Halt { fault, pc: step.address };
            if self.stats.instructions >= next_check {
                self.check_limits(deadline).map_err(halt)?;
                next_check = self.stats.instructions + CHECK_INTERVAL;
            }
            match self.step(step, find).map_err(halt)? {
                Flow::Goto(next) => pc = next,
                Flow::CallHost(prototype) => {
                    let addresses = self.pop_arguments(step, prototype).map_err(halt)?;
                    return Ok(Some(HostCall { prototype, addresses, pc: step.address }));
                }
            }
        }
        Ok(None)
    }

    #[inline(never)]
    fn check_limits(&self, deadline: u64) -> Result<()> {
        if self.clock() > deadline {
            let message = format!("the event ran for more than {} instructions", self.budget);
            return Err(FaultKind::TimeLimit.because(message));
        }
        if self.stack.len() > MAX_STACK_ENTRIES {
            let message = format!("the stack has more than {MAX_STACK_ENTRIES} entries");
            return Err(FaultKind::OutOfMemory.because(message));
        }
        limits::reserve(0)
    }

    #[inline(always)]
    fn step(&mut self, step: &Step, find: FindExtern) -> Result<Flow> {
        let pushes = step.pushes().len() as u64;
        self.stats.instructions += pushes + 1;
        self.stats.cost += pushes;
        let Some(opcode) = step.opcode else {
            self.push_all(step);
            return Err(FaultKind::VmResult.because("the word here is not an instruction"));
        };
        let next = step.address + opcode.size();
        let (cost, target) = match opcode {
            Opcode::Extern => return self.call(step, find),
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
                (1, next)
            }
            Opcode::Push | Opcode::Nop | Opcode::Annotation => {
                self.push_all(step);
                self.stack.extend((opcode == Opcode::Push).then_some(step.operand));
                (1, next)
            }
        };
        self.stats.cost += cost;
        Ok(Flow::Goto(target))
    }

    #[inline(always)]
    fn call(&mut self, step: &Step, find: FindExtern) -> Result<Flow> {
        let callee = match self.heap.slot(step.operand)?.value.as_host::<Callee>() {
            Some(&callee) => callee,
            None => self.resolve(step.operand, find)?,
        };
        let prototype = callee.prototype();
        self.stats.externs += 1;
        self.stats.cost += prototype.cost();
        let Callee::Pure(callee) = callee else { return Ok(Flow::CallHost(prototype)) };
        if step.pushes().len() == prototype.arity() {
            callee.invoke(&mut (), &mut self.heap, step.pushes())?;
        } else {
            let addresses = self.pop_arguments(step, prototype)?;
            callee.invoke(&mut (), &mut self.heap, &addresses)?;
        }
        Ok(Flow::Goto(step.address + Opcode::Extern.size()))
    }

    /// Replaces the name in a slot by the extern that it names, as VRChat does.
    #[cold]
    fn resolve(&mut self, address: u32, find: FindExtern) -> Result<Callee> {
        let Value::String(name) = &self.heap.slot(address)?.value else {
            let message = format!("EXTERN needs a name, but slot {address} holds no string");
            return Err(FaultKind::UdonVm.because(message));
        };
        let name = name.to_string();
        let pure = pure_externs().get(&name).map(Callee::Pure);
        let callee = pure.or_else(|| find(&name).map(Callee::Host)).ok_or_else(|| {
            FaultKind::NotSupported.because(format!("extern `{name}` is unknown or not simulated"))
        })?;
        self.heap.set(address, Slot { ty: callee.ty(), value: Value::host(callee) })?;
        Ok(callee)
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

/// A resolved extern. It lives in the heap, where a program can copy it like any object.
#[derive(Clone, Copy, Debug)]
enum Callee {
    Pure(&'static Extern),
    Host(&'static Prototype),
}

impl Callee {
    #[inline]
    fn prototype(self) -> &'static Prototype {
        match self {
            Callee::Pure(callee) => callee.prototype(),
            Callee::Host(prototype) => prototype,
        }
    }
}

impl HostObject for Callee {
    fn ty(&self) -> Type {
        Type::named("VRC.Udon.VM.UdonVM+CachedUdonExternDelegate", "VRC.Udon.VM")
    }

    fn text(&self) -> Str {
        self.prototype().name().into()
    }
}

struct HostCall {
    prototype: &'static Prototype,
    addresses: SmallVec<[u32; 8]>,
    pc: u32,
}

impl HostCall {
    fn serve<H: Host>(&self, host: &mut H) -> Result<()> {
        let callee = H::externs().get(self.prototype.name()).expect("the host resolved this name");
        let inputs = self.prototype.read_inputs(&host.vm().heap, &self.addresses)?;
        let outputs = callee.call_in(host, &inputs)?;
        self.prototype.write_outputs(&mut host.vm().heap, &self.addresses, outputs)
    }
}
