//! Recursion, in a machine whose locals are static.
//!
//! Below the first [`super::levels`], the values that are live across a call wait in arrays indexed
//! by depth.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use udonc_asm::{Item, LabelId, SlotId};
use udonc_ir::{BinaryOp, Comparison, FuncId};
use udonc_program::{Array, Type, Value};

use super::body::{Body, Move, Operand, Step, Var};
use super::builder::Builder;
use super::externs::{ARRAY_COPY, array_get, array_new, array_set, compare};
use super::frames::{Footprint, may_reenter};
use super::liveness::{Liveness, within};

const INITIAL_CAPACITY: usize = 16;

/// The arrays of one cycle of calls. They always have room at the current depth.
#[derive(Default)]
pub(super) struct Stack {
    /// By element type.
    arrays: IndexMap<Type, Vec<SlotId>>,
    counters: Option<Counters>,
}

#[derive(Clone, Copy)]
struct Counters {
    depth: SlotId,
    capacity: SlotId,
    grow: LabelId,
}

/// Rewrites one block. By its end every value is back in its variable.
struct Saver<'a> {
    stack: &'a mut Stack,
    builder: &'a mut Builder,
    body: &'a Body,
    /// The variables that can be loaded again, with their globals.
    origins: &'a FxHashMap<Var, Var>,
    /// Each step so far, with the saves that follow it. Saving early frees a slot for an argument.
    steps: Vec<Vec<Step>>,
    written_at: FxHashMap<Var, usize>,
    /// No save goes before this step, since a nested event may use the arrays at this depth.
    barrier: usize,
    saved: FxHashMap<Var, SlotId>,
    arrays_used: FxHashMap<Type, usize>,
    overwritten: IndexSet<Var>,
}

impl Stack {
    /// Leaves no variable live across a recursive call.
    pub(super) fn save_around_calls(
        &mut self,
        body: &mut Body,
        cycle: &Footprint,
        footprints: &ArenaMap<FuncId, Rc<Footprint>>,
        builder: &mut Builder,
    ) {
        let (mut crossing, origins) = (live_across_calls(body).into_iter(), origins(body, cycle));
        for block in body.order.clone() {
            let steps = std::mem::take(&mut body.blocks[block].steps);
            let mut saver = Saver::new(self, builder, body, &origins);
            for mut step in steps {
                saver.restore(&step.reads());
                let reenters = may_reenter(&step, footprints);
                if let Step::Call(call) = &mut step
                    && call.is_recursive
                {
                    call.deepens = saver.save(crossing.next().expect("each call has its list"));
                } else if reenters {
                    saver.forget();
                }
                saver.push(step);
            }
            saver.forget();
            body.blocks[block].steps = saver.steps.into_iter().flatten().collect();
        }
    }

    /// Goes one level down and jumps to `callee`. The return address has been pushed.
    pub(super) fn descend(&self, callee: LabelId, builder: &mut Builder) {
        let Counters { depth, capacity, grow } = self.counters.expect("something has been saved");
        builder.update(BinaryOp::Add, depth, 1);
        let is_full = builder.scratch(Type::Boolean.into());
        builder.call_extern(compare(Comparison::Eq, &Type::Int32), &[depth, capacity, is_full]);
        builder.extend([Item::push(is_full), Item::jump_if_false(callee)]);
        builder.push_address(callee);
        builder.extend([Item::jump(grow)]);
    }

    pub(super) fn ascend(&self, builder: &mut Builder) {
        builder.update(BinaryOp::Sub, self.counters.expect("something has been saved").depth, 1);
    }

    /// The routine that doubles the arrays when the depth has reached their length.
    pub(super) fn write_growth(&self, builder: &mut Builder) {
        let Some(Counters { depth, capacity, grow }) = self.counters else { return };
        builder.place(grow);
        builder.update(BinaryOp::Mul, capacity, 2);
        for (element, arrays) in &self.arrays {
            let ty = element.array_of();
            let larger = builder.scratch(ty.clone().into());
            for &array in arrays {
                builder.call_extern(array_new(&ty), &[capacity, larger]);
                builder.call_extern(ARRAY_COPY, &[array, larger, depth]);
                builder.copy(larger, array);
            }
        }
        builder.ret();
    }

    fn depth(&mut self, builder: &mut Builder) -> SlotId {
        let capacity = Value::Int32(INITIAL_CAPACITY as i32);
        let counters = self.counters.get_or_insert_with(|| Counters {
            depth: builder.variable("depth", Type::Int32.into()),
            capacity: builder.initialised("capacity", Type::Int32, capacity),
            grow: builder.label("grow"),
        });
        counters.depth
    }

    fn array(&mut self, element: Type, index: usize, builder: &mut Builder) -> SlotId {
        let arrays = self.arrays.entry(element.clone()).or_default();
        if index == arrays.len() {
            let empty = Value::Array(Array::new(&element, INITIAL_CAPACITY));
            arrays.push(builder.initialised("stack", element.array_of(), empty));
        }
        arrays[index]
    }
}

impl<'a> Saver<'a> {
    fn new(
        stack: &'a mut Stack,
        builder: &'a mut Builder,
        body: &'a Body,
        origins: &'a FxHashMap<Var, Var>,
    ) -> Saver<'a> {
        Saver {
            stack,
            builder,
            body,
            origins,
            steps: vec![Vec::new()],
            written_at: FxHashMap::default(),
            barrier: 0,
            saved: FxHashMap::default(),
            arrays_used: FxHashMap::default(),
            overwritten: IndexSet::new(),
        }
    }

    fn push(&mut self, step: Step) {
        for var in step.writes() {
            self.written_at.insert(var, self.steps.len());
            self.saved.remove(&var);
        }
        self.steps.push(vec![step]);
    }

    /// Whether any of them is in an array.
    fn save(&mut self, live: Vec<Var>) -> bool {
        for &var in &live {
            if self.origins.contains_key(&var) || self.saved.contains_key(&var) {
                continue;
            }
            let element = element_type(&self.body.vars[var].kind.ty);
            let used = self.arrays_used.entry(element.clone()).or_default();
            let array = self.stack.array(element.clone(), *used, self.builder);
            *used += 1;
            let set = array_set(&element.array_of());
            let [array_slot, depth] =
                [array, self.stack.depth(self.builder)].map(Operand::Reserved);
            let after = self.barrier.max(self.written_at.get(&var).copied().unwrap_or(0));
            self.steps[after].push(Step::helper(set, [array_slot, depth, Operand::Var(var)], None));
            self.saved.insert(var, array);
        }
        self.overwritten.extend(&live);
        live.iter().any(|var| self.saved.contains_key(var))
    }

    fn restore(&mut self, vars: &[Var]) {
        for &var in vars {
            if !self.overwritten.swap_remove(&var) {
                continue;
            }
            let step = if let Some(&global) = self.origins.get(&var) {
                Step::Moves(vec![Move { to: var, from: Operand::Var(global) }])
            } else {
                let array = self.saved[&var];
                let get = array_get(&self.builder.kind(array).ty);
                let inputs = [array, self.stack.depth(self.builder)].map(Operand::Reserved);
                Step::helper(get, inputs, Some(var))
            };
            self.steps.push(vec![step]);
        }
    }

    /// Takes everything off the stack, ahead of the next step.
    fn forget(&mut self) {
        self.restore(&Vec::from_iter(self.overwritten.iter().copied()));
        self.saved.clear();
        self.arrays_used.clear();
        self.barrier = self.steps.len();
    }
}

/// The variables that are live across each recursive call, in the order of the calls.
fn live_across_calls(body: &Body) -> Vec<Vec<Var>> {
    let liveness = Liveness::exact(body);
    let mut calls = Vec::new();
    for &block in &body.order {
        for (index, step) in body.blocks[block].steps.iter().enumerate() {
            if matches!(step, Step::Call(call) if call.is_recursive) {
                calls.push((liveness.run_point(block, index), calls.len()));
            }
        }
    }
    let mut crossing = vec![Vec::new(); calls.len()];
    for (var, ranges) in liveness.ranges.iter().filter(|&(it, _)| !body.vars[it].home.is_global()) {
        for &(_, call) in ranges.iter().flat_map(|range| within(&calls, range)) {
            crossing[call].push(var);
        }
    }
    crossing
}

/// The variables that only ever hold a global which the cycle leaves alone.
fn origins(body: &Body, cycle: &Footprint) -> FxHashMap<Var, Var> {
    let is_stable = |var: Var| {
        let home = body.vars[var].home;
        home.is_global()
            && !cycle.reenters
            && !home.slot().is_some_and(|it| cycle.writes.contains(it.index()))
    };
    // Only a load reads a global's variable, and nothing else writes what it loads.
    let moves =
        body.steps().flat_map(|step| if let Step::Moves(it) = step { &it[..] } else { &[] });
    moves.filter_map(|it| Some((it.to, it.from.var().filter(|&from| is_stable(from))?))).collect()
}

/// The element type of the array in which a value waits.
fn element_type(ty: &Type) -> Type {
    let has_arrays = ty.copies_fast() || Value::default_of(ty).components().is_some();
    if has_arrays { ty.clone() } else { Type::Object }
}
