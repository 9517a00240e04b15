//! Turns functions that wait into functions that return, and can be carried on later.
//!
//! A waiting function is cut into *segments* wherever it waits or calls one that does. At a cut, the
//! values still needed go into a new *frame*, an `object[]` that also holds the number of the next
//! segment and the frame of the caller. So every activation has its own locals.
//!
//! A segment takes the caller's frame last. It returns a frame, and whether that is ready to run: the
//! caller's, with the results in it, when the function is done, or its own when it waits. One driver
//! runs frames until none is ready.

mod segments;

use indexmap::IndexSet;
use la_arena::ArenaMap;
use udonc_ir::{
    Bounds, CallGraph, Extern, ExternId, FuncId, Function, Inline, LocationId, Module, Op,
    ParamMode, Target, Terminator, ValueId,
};
use udonc_program::{Effects, Type, Value};

use crate::builder::Builder;
use crate::rep::Rep;

/// Externs that stand for waiting, and for carrying on a frame, until this pass replaces them. Other
/// events run during both, and until then that is all that matters about them.
pub(crate) const SUSPEND: &str = "suspend";
pub(crate) const RESUME: &str = "resume";

const SEGMENT: i32 = 0;
const CALLER: i32 = 1;
/// The callee's results come first, then the saved values.
const FIRST_VALUE: i32 = 2;

struct Coroutines {
    suspend: ExternId,
    tasks: Vec<FuncId>,
    /// The first segment of each function that makes its caller wait.
    starts: ArenaMap<FuncId, FuncId>,
    /// By number, the functions that unpack a frame and go on.
    resumptions: Vec<FuncId>,
    /// What counts towards [`crate::limits::HELD_VALUES`].
    held: usize,
    location: LocationId,
}

/// The program holds too many values across its waits, of which this is one.
pub(crate) struct TooManyHeld(pub(crate) LocationId);

/// A call to one of `tasks` does not wait: it gives the frame that is left waiting, or null.
pub(crate) fn split(
    module: &mut Module,
    tasks: Vec<FuncId>,
    location: LocationId,
) -> Result<(), TooManyHeld> {
    if tasks.is_empty() {
        return Ok(());
    }
    let mut marker = |name: &str, params| {
        module.intern_extern(Extern { signature: name.into(), params, effects: Effects::UNKNOWN })
    };
    let (suspend, resume) = (marker(SUSPEND, Vec::new()), marker(RESUME, vec![ParamMode::In]));
    let driver = reserve(module);
    let carry_on = module.functions.alloc(carry_on(driver, location));
    let blocks = module.functions.values_mut().flat_map(|function| function.blocks.values_mut());
    let insts = blocks.flat_map(|block| &mut block.insts);
    for inst in insts.filter(|inst| inst.op == Op::Extern(resume)) {
        inst.op = Op::Call(carry_on);
    }

    let waiting = waiting_functions(module, suspend, &tasks);
    let waiting: Vec<_> = waiting.into_iter().map(|id| (id, reserve(module))).collect();
    let starts = waiting.iter().copied().filter(|(id, _)| !tasks.contains(id)).collect();
    let mut coroutines =
        Coroutines { suspend, tasks, starts, resumptions: Vec::new(), held: 0, location };
    for (id, start) in waiting {
        segments::cut(module, &mut coroutines, id, start)?;
        if coroutines.tasks.contains(&id) {
            module.functions[id] = task(&module.functions[id], start, driver, location);
        }
    }
    module.functions[driver] = drive(module, &coroutines.resumptions, location);
    Ok(())
}

impl Coroutines {
    fn is_wait(&self, op: Op) -> bool {
        match op {
            Op::Call(callee) => self.starts.contains_idx(callee),
            _ => op == Op::Extern(self.suspend),
        }
    }
}

/// The id of a function that is yet to be built.
fn reserve(module: &mut Module) -> FuncId {
    module.functions.alloc(Function::new("".into()))
}

fn waiting_functions(module: &Module, suspend: ExternId, tasks: &[FuncId]) -> IndexSet<FuncId> {
    let calls = CallGraph::from_roots(module, tasks.iter().copied());
    let mut waiting = IndexSet::<FuncId>::new();
    loop {
        let waits = |id: &FuncId| {
            module.functions[*id].insts().any(|inst| match inst.op {
                Op::Call(callee) => waiting.contains(&callee) && !tasks.contains(&callee),
                op => op == Op::Extern(suspend),
            })
        };
        let found: Vec<_> =
            calls.bottom_up().filter(|id| !waiting.contains(id)).filter(waits).collect();
        if found.is_empty() {
            return waiting;
        }
        waiting.extend(found);
    }
}

fn frame_rep() -> Rep {
    Rep::plain(Type::Object.array_of())
}

/// What a segment returns.
fn outcome_reps() -> [Rep; 2] {
    [frame_rep(), Rep::BOOL]
}

fn load(ir: &mut Builder, frame: ValueId, position: i32, rep: &Rep) -> ValueId {
    let position = ir.literal(position);
    ir.get(frame, position, Bounds::Known, rep)
}

/// Runs the first segment with no caller, then whatever becomes ready.
fn task(original: &Function, start: FuncId, driver: FuncId, location: LocationId) -> Function {
    let mut ir = Builder::new(original.name.clone(), location);
    let mut args: Vec<_> = original
        .params()
        .iter()
        .map(|&it| ir.param(&Rep::plain(original.ty(it).clone())))
        .collect();
    args.push(ir.constant(&frame_rep(), Value::Null));
    let outcome = ir.inst(Op::Call(start), &args, &outcome_reps());
    let waiting = ir.inst(Op::Call(driver), &outcome, &[Rep::ANY]);
    ir.finish(&waiting)
}

fn carry_on(driver: FuncId, location: LocationId) -> Function {
    let mut ir = Builder::new("resume".into(), location);
    let frame = ir.param(&Rep::ANY);
    let args = [ir.retype(frame, &frame_rep()), ir.literal(true)];
    let waiting = ir.inst(Op::Call(driver), &args, &[Rep::ANY]);
    ir.finish(&waiting)
}

fn drive(module: &mut Module, resumptions: &[FuncId], location: LocationId) -> Function {
    let mut ir = Builder::new("resume".into(), location);
    ir.function.inline = Inline::Never;
    let state = outcome_reps().map(|rep| ir.param(&rep)).map(|param| ir.variable_with(param));
    let (header, done) = (ir.open_loop(ir.current()), ir.block());
    let [frame, is_ready] = state.map(|variable| ir.read(variable));
    let is_runnable = ir.go_on_if(is_ready, true, done).and_then(|()| {
        let is_present = ir.is_present(module, frame);
        ir.go_on_if(is_present, true, done)
    });
    is_runnable.expect("neither condition is a constant");
    let value = load(&mut ir, frame, SEGMENT, &Rep::INT);
    let blocks: Vec<_> = resumptions.iter().map(|_| ir.block()).collect();
    let cases = (0..).zip(blocks.iter().copied().map(Target::to)).collect();
    let default = Target::to(ir.block());
    ir.terminate(Terminator::Switch { value, cases, default });
    for (block, &resumption) in blocks.into_iter().zip(resumptions) {
        ir.enter(block).expect("the switch leads here");
        let outcome = ir.inst(Op::Call(resumption), &[frame], &outcome_reps());
        state.into_iter().zip(outcome).for_each(|(variable, value)| ir.write(variable, value));
        ir.jump(header);
    }
    ir.close_loop(header);
    ir.enter(done).expect("the loop ends here");
    let waiting = ir.retype(frame, &Rep::ANY);
    ir.finish(&[waiting])
}
