//! The interpreter.
//!
//! It leaves its loop to call an extern of the host. Nothing is borrowed during that call, so the
//! host may run any VM again, this one included, on the same stack and heap.

use std::fmt;
use std::rc::Rc;

use smallvec::SmallVec;
use udonc_program::{HostObject, Opcode, Program, Scalar, Slot, Str, Type, Value};

use crate::binding::{Extern, Externs, Prototype};
use crate::decode::{Code, Step};
use crate::externs::pure_externs;
use crate::fault::{Fault, FaultKind, Halt, Result};
use crate::heap::{Heap, mismatch};
use crate::limits::{self, DEFAULT_BUDGET, MAX_STACK_ENTRIES};

const JUMP_COST: u64 = 2;
const READING_JUMP_COST: u64 = 3;

/// The one unaligned address that a jump may name. It halts.
const UNALIGNED_HALT: u32 = u32::MAX;

/// The instructions between two checks of the limits.
const CHECK_INTERVAL: u64 = 1024;

/// How many instructions would run in the time that it takes to reach the host.
const HOST_CALL_TIME: u64 = 16;

/// The world around a VM.
pub trait Host: Sized + 'static {
    /// The externs that the host serves, beyond [`pure_externs`].
    fn externs() -> &'static Externs<Self>;

    /// An extern that neither those nor [`pure_externs`] have.
    fn late_extern(&mut self, _name: &str) -> Option<Rc<LateExtern<Self>>> {
        None
    }

    /// The VM that is running. It must be the same one after an extern as before it.
    fn vm(&mut self) -> &mut Vm;
}

/// An extern that a host makes when a program first names it.
pub struct LateExtern<H> {
    pub prototype: Prototype,
    pub body: LateBody<H>,
}

/// From the entries that the prototype reads to those that it writes.
type LateBody<H> = Box<dyn Fn(&mut H, &[Value]) -> Result<Vec<Value>>>;

/// Is called with the address of an instruction before it runs, and before the PUSHes that lead to it.
type Tracer<'a> = &'a dyn Fn(u32, &Vm);

/// Runs the host's VM from `address` until it halts.
pub fn run<H: Host>(host: &mut H, address: u32) -> Result<(), Halt> {
    run_traced(host, address, None)
}

/// The same as [`run`], but shows each step to a tracer.
pub fn run_traced<H: Host>(host: &mut H, address: u32, tracer: Option<Tracer>) -> Result<(), Halt> {
    let deadline = host.vm().clock().saturating_add(host.vm().budget);
    let mut pc = address;
    loop {
        let next = host.vm().execute(pc, deadline, tracer);
        host.vm().clock();
        let Some(step) = next? else { return Ok(()) };
        limits::spend_instructions(HOST_CALL_TIME);
        call_host(host, &step).map_err(|fault| Halt { fault, pc: step.address })?;
        pc = step.address + Opcode::Extern.size();
    }
}

fn call_host<H: Host>(host: &mut H, step: &Step) -> Result<()> {
    let callee = match host.vm().resolved::<HostExtern<H>>(step.operand)? {
        Some(callee) => callee,
        None => resolve_in_host(host, step.operand)?,
    };
    let (vm, prototype) = (host.vm(), callee.prototype());
    vm.count(prototype);
    let addresses = vm.pop_arguments(step, prototype)?;
    let inputs = prototype.read_inputs(&vm.heap, &addresses)?;
    let outputs = match &callee {
        HostExtern::Listed(callee) => callee.call_in(host, &inputs),
        HostExtern::Late(callee) => (callee.body)(host, &inputs),
    };
    prototype.write_outputs(&mut host.vm().heap, &addresses, outputs?)
}

#[cold]
fn resolve_in_host<H: Host>(host: &mut H, address: u32) -> Result<HostExtern<H>> {
    let Value::String(name) = &host.vm().heap.slot(address)?.value else {
        let message = format!("EXTERN needs a name, but slot {address} holds no string");
        return Err(FaultKind::UdonVm.because(message));
    };
    let name = name.to_string();
    let listed = H::externs().get(&name).map(HostExtern::Listed);
    let callee = listed.or_else(|| host.late_extern(&name).map(HostExtern::Late));
    host.vm().cache(address, callee.ok_or_else(|| Fault::unknown_extern(&name))?)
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

impl std::ops::Sub for Stats {
    type Output = Stats;

    fn sub(self, earlier: Stats) -> Stats {
        Stats {
            externs: self.externs - earlier.externs,
            instructions: self.instructions - earlier.instructions,
            cost: self.cost - earlier.cost,
        }
    }
}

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

enum Flow {
    Goto(u32),
    CallHost,
}

impl Vm {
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
        limits::reserve(0)
    }

    #[inline(always)]
    fn step(&mut self, step: &Step) -> Result<Flow> {
        let pushes = step.pushes().len() as u64;
        self.stats.instructions += pushes + 1;
        self.stats.cost += pushes;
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

    #[inline(always)]
    fn resolved<C: Callee>(&self, address: u32) -> Result<Option<C>> {
        Ok(self.heap.slot(address)?.value.as_host::<Resolved<C>>().map(|callee| callee.0.clone()))
    }

    #[cold]
    fn resolve_pure(&mut self, address: u32) -> Result<Option<&'static Extern>> {
        let Value::String(name) = &self.heap.slot(address)?.value else { return Ok(None) };
        pure_externs().get(&name.to_string()).map(|callee| self.cache(address, callee)).transpose()
    }

    /// Replaces the name in a slot by the extern that it names, as VRChat does.
    fn cache<C: Callee>(&mut self, address: u32, callee: C) -> Result<C> {
        let mut shared = self.code.resolved.borrow_mut();
        let slot = shared.entry(address).or_insert(Slot { ty: Type::Object, value: Value::Null });
        let known = slot.value.as_host::<Resolved<C>>();
        if !known.is_some_and(|known| std::ptr::eq(known.0.prototype(), callee.prototype())) {
            let resolved = Resolved(callee.clone());
            *slot = Slot { ty: resolved.ty(), value: Value::host(resolved) };
        }
        self.heap.set(address, slot.clone())?;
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

trait Callee: Clone + 'static {
    fn prototype(&self) -> &Prototype;
}

impl Callee for &'static Extern {
    #[inline]
    fn prototype(&self) -> &Prototype {
        Extern::prototype(self)
    }
}

enum HostExtern<H: 'static> {
    Listed(&'static Extern<H>),
    Late(Rc<LateExtern<H>>),
}

impl<H> Clone for HostExtern<H> {
    fn clone(&self) -> HostExtern<H> {
        match self {
            HostExtern::Listed(callee) => HostExtern::Listed(callee),
            HostExtern::Late(callee) => HostExtern::Late(callee.clone()),
        }
    }
}

impl<H> Callee for HostExtern<H> {
    fn prototype(&self) -> &Prototype {
        match self {
            HostExtern::Listed(callee) => Extern::prototype(callee),
            HostExtern::Late(callee) => &callee.prototype,
        }
    }
}

/// A resolved extern. It lives in the heap, where a program can copy it like any object.
struct Resolved<C>(C);

impl<C: Callee> HostObject for Resolved<C> {
    fn ty(&self) -> Type {
        Type::named("VRC.Udon.VM.UdonVM+CachedUdonExternDelegate", "VRC.Udon.VM")
    }

    fn text(&self) -> Str {
        self.0.prototype().name().into()
    }
}

impl<C: Callee> fmt::Debug for Resolved<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.prototype().name())
    }
}
