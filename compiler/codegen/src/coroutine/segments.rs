//! Cuts one waiting function into segments.
//!
//! A segment starts after each wait, and wherever two segments meet, so no block is written twice
//! and every loop keeps a single way in.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use udonc_ir::{
    Block, BlockId, Bounds, Cfg, FuncId, Function, Inst, LocationId, Module, Op, Target,
    Terminator, ValueId, ValueKind, tidy,
};

use super::{
    CALLER, Coroutines, FIRST_VALUE, SEGMENT, TooManyHeld, frame_rep, load, outcome_reps, reserve,
};
use crate::builder::Builder;
use crate::rep::Rep;
use crate::{limits, liveness};

struct Cutter<'a> {
    module: &'a mut Module,
    coroutines: &'a mut Coroutines,
    function: Function,
    /// The wait that ends a block, which then jumps to a block that has its results as parameters.
    waits: ArenaMap<BlockId, Inst>,
    /// By each segment's first block.
    heads: IndexMap<BlockId, Head>,
    is_task: bool,
}

struct Head {
    segment: FuncId,
    /// The values that it takes from earlier segments.
    needed: Vec<ValueId>,
}

/// Makes `start` the first segment of the function `id`, and adds the others.
pub(super) fn cut(
    module: &mut Module,
    coroutines: &mut Coroutines,
    id: FuncId,
    start: FuncId,
) -> Result<(), TooManyHeld> {
    let mut function = module.functions[id].clone();
    let ends = end_blocks_at(&mut function, |op| coroutines.is_wait(op));
    let cfg = Cfg::new(&function);
    let after_waits = ends.iter().flat_map(|&block| function.blocks[block].terminator.targets());
    let owners = owners(&cfg, after_waits.map(|target| target.block).collect());

    let mut heads = IndexMap::new();
    let mut members: IndexMap<BlockId, Vec<BlockId>> = IndexMap::new();
    for &block in cfg.reverse_postorder() {
        members.entry(owners[block]).or_default().push(block);
        if owners[block] == block {
            let is_first = block == function.entry;
            let segment = if is_first { start } else { reserve(module) };
            heads.insert(block, Head { segment, needed: Vec::new() });
        }
    }
    for (block, value) in liveness::live_in(&function, &cfg, |_| true) {
        let Some(head) = heads.get_mut(&block) else { continue };
        head.needed.push(value);
        coroutines.held += 1;
        if coroutines.held > limits::HELD_VALUES {
            let last = ends.last().and_then(|&end| function.blocks[end].insts.last());
            return Err(TooManyHeld(last.expect("the function waits").location));
        }
    }
    let mut last = |block: BlockId| function.blocks[block].insts.pop().expect("it ends in a wait");
    let waits = ends.iter().map(|&block| (block, last(block))).collect();
    let is_task = coroutines.tasks.contains(&id);
    let mut cutter = Cutter { module, coroutines, function, waits, heads, is_task };
    for (head, blocks) in members {
        let mut segment = cutter.segment(&blocks);
        tidy(&mut segment, cutter.module);
        cutter.module.functions[cutter.heads[&head].segment] = segment;
    }
    Ok(())
}

/// Splits blocks so that each wait is the last instruction of one, and gives those.
fn end_blocks_at(function: &mut Function, is_wait: impl Fn(Op) -> bool) -> Vec<BlockId> {
    let mut ends = Vec::new();
    for mut id in Vec::from_iter(function.blocks.iter().map(|(id, _)| id)) {
        for mut inst in std::mem::take(&mut function.blocks[id].insts) {
            if !is_wait(inst.op) {
                function.blocks[id].insts.push(inst);
                continue;
            }
            let params = std::mem::take(&mut inst.results).to_vec();
            let terminator = std::mem::take(&mut function.blocks[id].terminator);
            let rest = function.blocks.alloc(Block { params, insts: Vec::new(), terminator });
            function.blocks[id].insts.push(inst);
            function.blocks[id].terminator = Terminator::Jump(Target::to(rest));
            ends.push(std::mem::replace(&mut id, rest));
        }
    }
    ends
}

/// For each block, the first block of its segment.
fn owners(cfg: &Cfg, mut heads: BTreeSet<BlockId>) -> ArenaMap<BlockId, BlockId> {
    loop {
        let mut owners = ArenaMap::new();
        for &block in cfg.reverse_postorder() {
            let inherited = cfg.predecessors(block).find_map(|it| owners.get(it).copied());
            owners.insert(block, inherited.filter(|_| !heads.contains(&block)).unwrap_or(block));
        }
        let is_meeting = |block: &&BlockId| {
            owners[**block] != **block
                && cfg.predecessors(**block).any(|it| owners[it] != owners[**block])
        };
        match cfg.reverse_postorder().iter().find(is_meeting) {
            Some(&block) => heads.insert(block),
            None => return owners,
        };
    }
}

/// A segment that is being built, with its twins of the waiting function's values and blocks.
struct Draft {
    ir: Builder,
    values: FxHashMap<ValueId, ValueId>,
    blocks: FxHashMap<BlockId, BlockId>,
    caller: ValueId,
}

impl Cutter<'_> {
    fn rep(&self, value: ValueId) -> Rep {
        Rep::plain(self.function.ty(value).clone())
    }

    /// Its parameters are those of its first block, what it needs from before, and the caller's frame.
    fn segment(&mut self, blocks: &[BlockId]) -> Function {
        let head = blocks[0];
        let mut ir = Builder::new(self.function.name.clone(), self.coroutines.location);
        let inputs = self.function.blocks[head].params.iter().chain(&self.heads[&head].needed);
        let values = inputs.map(|&value| (value, ir.param(&self.rep(value)))).collect();
        let mut draft =
            Draft { caller: ir.param(&frame_rep()), values, blocks: FxHashMap::default(), ir };
        for &block in &blocks[1..] {
            let twin = draft.ir.block();
            for &param in &self.function.blocks[block].params {
                draft.values.insert(param, draft.ir.block_param(twin, &self.rep(param)));
            }
            draft.blocks.insert(block, twin);
        }
        for &block in blocks {
            if block != head {
                draft.ir.enter(draft.blocks[&block]).expect("a predecessor has been copied");
            }
            self.block(&mut draft, block);
        }
        Function { results: outcome_reps().iter().map(Rep::ty).collect(), ..draft.ir.function }
    }

    fn block(&mut self, draft: &mut Draft, id: BlockId) {
        let block = self.function.blocks[id].clone();
        for inst in &block.insts {
            let args = self.values(draft, &inst.args);
            let reps: Vec<_> = inst.results.iter().map(|&result| self.rep(result)).collect();
            draft.ir.location = inst.location;
            let twins = draft.ir.inst(inst.op, &args, &reps);
            draft.values.extend(inst.results.iter().copied().zip(twins));
        }
        match (self.waits.remove(id), block.terminator) {
            (Some(wait), Terminator::Jump(next)) => self.wait(draft, &wait, next.block),
            (_, Terminator::Return(results)) => {
                let results = if self.is_task { Vec::new() } else { self.values(draft, &results) };
                store(&mut draft.ir, draft.caller, FIRST_VALUE, &results);
                let outcome = [draft.caller, draft.ir.literal(true)];
                draft.ir.return_values(&outcome);
            }
            (_, terminator) => self.branch(draft, terminator),
        }
    }

    /// An edge to the start of a segment becomes a tail call.
    fn branch(&mut self, draft: &mut Draft, mut terminator: Terminator) {
        terminator.for_each_use_mut(|value| *value = self.values(draft, &[*value])[0]);
        let mut calls = Vec::new();
        for target in terminator.targets_mut() {
            match draft.blocks.get(&target.block) {
                Some(&twin) => target.block = twin,
                None => {
                    let edge = draft.ir.block();
                    calls.push((edge, std::mem::replace(target, Target::to(edge))));
                }
            }
        }
        draft.ir.terminate(terminator);
        for (edge, Target { block, args }) in calls {
            draft.ir.enter(edge).expect("the terminator leads here");
            let Head { segment, needed } = &self.heads[&block];
            let args = [args, self.values(draft, needed), vec![draft.caller]].concat();
            tail_call(&mut draft.ir, *segment, &args);
        }
    }

    fn wait(&mut self, draft: &mut Draft, wait: &Inst, next: BlockId) {
        let results = self.function.blocks[next].params.len() as i32;
        let saved = self.values(draft, &self.heads[&next].needed);
        draft.ir.location = wait.location;
        let len = draft.ir.literal(FIRST_VALUE + results + saved.len() as i32);
        let frame = draft.ir.value(Op::ArrayNew, &[len], &frame_rep());
        let number = draft.ir.literal(self.coroutines.resumptions.len() as i32);
        store(&mut draft.ir, frame, SEGMENT, &[number, draft.caller]);
        store(&mut draft.ir, frame, FIRST_VALUE + results, &saved);
        let resumption = self.resumption(next, wait.location);
        self.coroutines.resumptions.push(self.module.functions.alloc(resumption));

        if let Op::Call(callee) = wait.op {
            let args = [self.values(draft, &wait.args), vec![frame]].concat();
            tail_call(&mut draft.ir, self.coroutines.starts[callee], &args);
        } else {
            let outcome = [frame, draft.ir.literal(false)];
            draft.ir.return_values(&outcome);
        }
    }

    fn resumption(&self, head: BlockId, location: LocationId) -> Function {
        let mut ir = Builder::new(self.function.name.clone(), location);
        let frame = ir.param(&frame_rep());
        let Head { segment, needed } = &self.heads[&head];
        let inputs = self.function.blocks[head].params.iter().chain(needed).zip(FIRST_VALUE..);
        let mut args: Vec<_> =
            inputs.map(|(&value, at)| load(&mut ir, frame, at, &self.rep(value))).collect();
        args.push(load(&mut ir, frame, CALLER, &frame_rep()));
        let outcome = ir.inst(Op::Call(*segment), &args, &outcome_reps());
        ir.finish(&outcome)
    }

    fn values(&self, draft: &mut Draft, values: &[ValueId]) -> Vec<ValueId> {
        let twin = |&value: &ValueId| match self.function.values[value].kind {
            ValueKind::Computed => draft.values[&value],
            _ => draft.ir.function.values.alloc(self.function.values[value].clone()),
        };
        values.iter().map(twin).collect()
    }
}

fn store(ir: &mut Builder, frame: ValueId, first: i32, values: &[ValueId]) {
    for (&value, position) in values.iter().zip(first..) {
        let position = ir.literal(position);
        ir.set(frame, position, value, Bounds::Known);
    }
}

fn tail_call(ir: &mut Builder, segment: FuncId, args: &[ValueId]) {
    let outcome = ir.inst(Op::Call(segment), args, &outcome_reps());
    ir.return_values(&outcome);
}
