//! Runs functions at compile time, for constants and field initialisers.
//!
//! It keeps its own stack, and counts steps and memory, so no program can hang or crash it.

use la_arena::ArenaMap;
use udonc_program::{Value, live_bytes};

use crate::evaluate::{Evaluator, OUT_OF_BOUNDS, Refusal};
use crate::{
    BlockId, FuncId, Function, GlobalId, HaltReason, Inst, LocationId, Module, Op, Ownership,
    Target, Terminator, ValueId, ValueKind,
};

const DEFAULT_STEPS: u64 = 20_000_000;
const MAX_BYTES: usize = 64 << 20;
const MAX_DEPTH: usize = 20_000;
/// How many characters or array elements count as one step.
const ELEMENTS_PER_STEP: usize = 64;
/// An extern is charged for one in so many elements of its operands, as most look at few.
const EXTERN_SHARE: usize = 8;
const LOG_ERROR: &str = "UnityEngineDebug.__LogError__SystemObject__SystemVoid";

/// Why a call gave no results.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It uses the world, or a global that has no known value, at this place.
    NeedsWorld(LocationId),
    /// `logged` is the last text given to `Debug.LogError`, and `cause` is what went wrong.
    Halted {
        location: LocationId,
        logged: Option<String>,
        cause: String,
    },
    OutOfBudget,
}

pub struct Interpreter<'a> {
    module: &'a Module,
    globals: ArenaMap<GlobalId, Value>,
    evaluator: Evaluator,
    steps: u64,
    memory_limit: usize,
    logged: Option<(LocationId, String)>,
}

struct Frame<'a> {
    function: &'a Function,
    block: BlockId,
    next: usize,
    values: ArenaMap<ValueId, Value>,
}

impl<'a> Interpreter<'a> {
    /// No global is known at first.
    pub fn new(module: &'a Module) -> Interpreter<'a> {
        Interpreter {
            module,
            globals: ArenaMap::new(),
            evaluator: Evaluator::default(),
            steps: DEFAULT_STEPS,
            memory_limit: live_bytes() + MAX_BYTES,
            logged: None,
        }
    }

    /// Replaces the number of steps that all calls together may take.
    pub fn with_steps(self, steps: u64) -> Interpreter<'a> {
        Interpreter { steps, ..self }
    }

    pub fn steps_left(&self) -> u64 {
        self.steps
    }

    /// Lets calls read and write a global. An array is shared with the caller, not copied.
    pub fn set_global(&mut self, global: GlobalId, value: Value) {
        self.globals.insert(global, value);
    }

    pub fn global(&self, global: GlobalId) -> Option<&Value> {
        self.globals.get(global)
    }

    /// What it wrote before stopping stays written.
    pub fn call(&mut self, function: FuncId, args: Vec<Value>) -> Result<Vec<Value>, Stop> {
        let module = self.module;
        self.logged = None;
        let mut callers: Vec<(Frame<'a>, &'a Inst)> = Vec::new();
        let mut frame = Frame::new(&module.functions[function], args);
        loop {
            self.spend(1)?;
            let block = &frame.function.blocks[frame.block];
            let Some(inst) = block.insts.get(frame.next) else {
                let Some(results) = self.terminate(&mut frame, &block.terminator)? else {
                    continue;
                };
                let Some((caller, call)) = callers.pop() else { return self.finish(results) };
                frame = caller;
                frame.write(&call.results, results);
                continue;
            };
            frame.next += 1;
            let args = frame.read(&inst.args);
            match inst.op {
                Op::Call(_) if callers.len() == MAX_DEPTH => return Err(Stop::OutOfBudget),
                Op::Call(callee) => {
                    let callee = Frame::new(&module.functions[callee], args);
                    callers.push((std::mem::replace(&mut frame, callee), inst));
                }
                _ => frame.write(&inst.results, self.execute(frame.function, inst, args)?),
            }
        }
    }

    /// An error that is logged without halting belongs in the log at run time.
    fn finish(&self, results: Vec<Value>) -> Result<Vec<Value>, Stop> {
        self.logged.as_ref().map_or(Ok(results), |(location, _)| Err(Stop::NeedsWorld(*location)))
    }

    fn spend(&mut self, steps: u64) -> Result<(), Stop> {
        self.steps = self.steps.checked_sub(steps).ok_or(Stop::OutOfBudget)?;
        if live_bytes() > self.memory_limit { Err(Stop::OutOfBudget) } else { Ok(()) }
    }

    fn halted(&self, location: LocationId, cause: &str) -> Stop {
        let logged = self.logged.as_ref().map(|(_, text)| text.clone());
        Stop::Halted { location, logged, cause: cause.to_owned() }
    }

    fn execute(
        &mut self,
        function: &Function,
        inst: &Inst,
        mut args: Vec<Value>,
    ) -> Result<Vec<Value>, Stop> {
        let needs_world = Stop::NeedsWorld(inst.location);
        let elements = elements_touched(inst.op, &args);
        if elements > MAX_BYTES / size_of::<u64>() {
            return Err(Stop::OutOfBudget);
        }
        self.spend((elements / ELEMENTS_PER_STEP) as u64)?;
        match (inst.op, args.as_mut_slice()) {
            (Op::Load(global), _) => {
                return Ok(vec![self.global(global).ok_or(needs_world)?.clone()]);
            }
            (Op::Store(global), [value]) => {
                *self.globals.get_mut(global).ok_or(needs_world)? = std::mem::take(value);
            }
            (Op::Ownership(Ownership::Own), [Value::Array(array)]) => {
                return Ok(vec![Value::Array(array.shallow_copy())]);
            }
            (Op::Ownership(_), _) => return Ok(args),
            (Op::Extern(id), [Value::String(text)]) if self.module[id].signature == LOG_ERROR => {
                self.logged = Some((inst.location, text.to_string()));
            }
            _ => {
                let outcome = self.evaluator.evaluate(self.module, function, inst, &args);
                return outcome.map_err(|refusal| match refusal {
                    Refusal::Unknown => needs_world,
                    Refusal::Fails(cause) => self.halted(inst.location, &cause),
                });
            }
        }
        Ok(Vec::new())
    }

    /// Gives the function's results, if it returns.
    fn terminate(
        &self,
        frame: &mut Frame<'_>,
        terminator: &Terminator,
    ) -> Result<Option<Vec<Value>>, Stop> {
        let operands = frame.read(terminator.operands());
        frame.jump(match terminator {
            Terminator::Jump(target) => target,
            Terminator::Branch { then, .. } if operands[0] == Value::Boolean(true) => then,
            Terminator::Branch { otherwise, .. } => otherwise,
            Terminator::Switch { cases, default, .. } => {
                let chosen = cases.iter().find(|(case, _)| operands[0] == Value::Int32(*case));
                chosen.map_or(default, |(_, target)| target)
            }
            Terminator::Return(_) => return Ok(Some(operands)),
            Terminator::Halt { reason, location } => {
                let cause = match reason {
                    HaltReason::Panic => "it panics",
                    HaltReason::IndexOutOfBounds => OUT_OF_BOUNDS,
                    HaltReason::DivisionOverflow => "a division overflows",
                };
                return Err(self.halted(*location, cause));
            }
            Terminator::Unreachable => {
                panic!("`{}` ran into unreachable code", frame.function.name)
            }
        });
        Ok(None)
    }
}

/// Roughly how many characters or array elements an instruction goes through.
fn elements_touched(op: Op, args: &[Value]) -> usize {
    let length = |value: &Value| match value {
        Value::String(text) => text.len(),
        Value::Array(array) => array.len(),
        _ => 0,
    };
    match (op, args) {
        (Op::ArrayNew | Op::ArrayCopy, [.., Value::Int32(count)]) => (*count).max(0) as usize,
        (Op::Concat | Op::ArrayClone | Op::Compare(_), _) => args.iter().map(length).sum(),
        (Op::Extern(_), _) => args.iter().map(length).sum::<usize>() / EXTERN_SHARE,
        _ => 0,
    }
}

impl<'a> Frame<'a> {
    fn new(function: &'a Function, args: Vec<Value>) -> Frame<'a> {
        let mut frame = Frame { function, block: function.entry, next: 0, values: ArenaMap::new() };
        frame.write(function.params(), args);
        frame
    }

    fn read(&self, ids: &[ValueId]) -> Vec<Value> {
        let read = |&id: &ValueId| match &self.function.values[id].kind {
            ValueKind::Computed => self.values[id].clone(),
            ValueKind::Constant(value) => value.clone(),
            ValueKind::Undefined => Value::default_of(self.function.ty(id)),
        };
        ids.iter().map(read).collect()
    }

    fn write(&mut self, ids: &[ValueId], values: Vec<Value>) {
        self.values.extend(ids.iter().copied().zip(values));
    }

    fn jump(&mut self, target: &Target) {
        self.write(&self.function.blocks[target.block].params, self.read(&target.args));
        (self.block, self.next) = (target.block, 0);
    }
}
