//! Cuts one waiting function into segments.
//!
//! A segment starts after each wait, and wherever two segments meet, so no block is written twice
//! and every loop keeps a single way in.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use la_arena::ArenaMap;
use udonc_ir::{
    Block, BlockId, Bounds, Cfg, FuncId, Function, Inst, LocationId, Module, Op, Target,
    Terminator, ValueId, ValueKind, tidy,
};

use super::{CALLER, Coroutines, FIRST_VALUE, SEGMENT, frame_rep, load, outcome_reps};
use crate::builder::Builder;
use crate::liveness;
use crate::rep::Rep;

struct Cutter<'a> {
    module: &'a mut Module,
    coroutines: &'a mut Coroutines,
    function: Function,
    /// The wait that ends a block, which then jumps to a block that has its results as parameters.
    waits: ArenaMap<BlockId, Inst>,
    /// Each segment's first block, with its function and the values that it needs from before.
    heads: IndexMap<BlockId, (FuncId, Vec<ValueId>)>,
    is_task: bool,
    location: LocationId,
}

pub(super) fn cut(
    module: &mut Module,
    coroutines: &mut Coroutines,
    original: &Function,
    start: FuncId,
    is_task: bool,
    location: LocationId,
) {
    let mut function = original.clone();
    let is_wait = |op| match op {
        Op::Call(callee) => coroutines.starts.contains_idx(callee),
        _ => op == Op::Extern(coroutines.suspend),
    };
    let ends = end_blocks_at(&mut function, is_wait);
    let cfg = Cfg::new(&function);
    let mut live_in = liveness::live_in(&function, &cfg, |_| true);
    let after_waits = ends.iter().flat_map(|&block| function.blocks[block].terminator.targets());
    let owners = owners(&cfg, after_waits.map(|target| target.block).collect());

    let mut heads = IndexMap::new();
    for &block in cfg.reverse_postorder().iter().filter(|&&block| owners[block] == block) {
        let id = if block == function.entry {
            start
        } else {
            module.functions.alloc(Function::new("".into()))
        };
        heads.insert(block, (id, live_in.remove(block).into_iter().flatten().collect()));
    }
    let mut last = |block: BlockId| function.blocks[block].insts.pop().expect("it ends in a wait");
    let waits = ends.iter().map(|&block| (block, last(block))).collect();
    let mut members: IndexMap<BlockId, Vec<BlockId>> = IndexMap::new();
    cfg.reverse_postorder()
        .iter()
        .for_each(|&block| members.entry(owners[block]).or_default().push(block));
    let mut cutter = Cutter { module, coroutines, function, waits, heads, is_task, location };
    for (head, blocks) in members {
        let mut segment = cutter.segment(&blocks);
        tidy(&mut segment, cutter.module);
        cutter.module.functions[cutter.heads[&head].0] = segment;
    }
}

/// Splits blocks so that each wait is the last instruction of one, and gives those.
fn end_blocks_at(function: &mut Function, is_wait: impl Fn(Op) -> bool) -> Vec<BlockId> {
    let mut pending: Vec<_> = function.blocks.iter().map(|(id, _)| id).collect();
    let mut ends = Vec::new();
    while let Some(id) = pending.pop() {
        let block = &mut function.blocks[id];
        let Some(index) = block.insts.iter().position(|inst| is_wait(inst.op)) else { continue };
        let insts = block.insts.split_off(index + 1);
        let params = std::mem::take(&mut block.insts[index].results).to_vec();
        let rest = Block { params, insts, terminator: std::mem::take(&mut block.terminator) };
        let rest = function.blocks.alloc(rest);
        function.blocks[id].terminator = Terminator::Jump(Target::to(rest));
        pending.push(rest);
        ends.push(id);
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

/// Copies blocks of the waiting function into a segment.
struct Copy {
    ir: Builder,
    values: ArenaMap<ValueId, ValueId>,
    blocks: ArenaMap<BlockId, BlockId>,
    caller: ValueId,
}

impl Cutter<'_> {
    fn rep(&self, value: ValueId) -> Rep {
        Rep::plain(self.function.ty(value).clone())
    }

    /// Its parameters are those of its first block, what it needs from before, and the caller's frame.
    fn segment(&mut self, blocks: &[BlockId]) -> Function {
        let (head, mut ir) = (blocks[0], Builder::new(self.function.name.clone(), self.location));
        let inputs = self.function.blocks[head].params.iter().chain(&self.heads[&head].1);
        let values = inputs.map(|&value| (value, ir.param(&self.rep(value)))).collect();
        let mut copy = Copy { caller: ir.param(&frame_rep()), values, blocks: ArenaMap::new(), ir };
        for &block in &blocks[1..] {
            let twin = copy.ir.block();
            for &param in &self.function.blocks[block].params {
                copy.values.insert(param, copy.ir.block_param(twin, &self.rep(param)));
            }
            copy.blocks.insert(block, twin);
        }
        for &block in blocks {
            if block != head {
                copy.ir.enter(copy.blocks[block]).expect("a predecessor has been copied");
            }
            self.block(&mut copy, block);
        }
        Function { results: outcome_reps().iter().map(Rep::ty).collect(), ..copy.ir.function }
    }

    fn block(&mut self, copy: &mut Copy, id: BlockId) {
        let block = self.function.blocks[id].clone();
        for inst in &block.insts {
            let args = self.values(copy, &inst.args);
            let reps: Vec<_> = inst.results.iter().map(|&result| self.rep(result)).collect();
            copy.ir.location = inst.location;
            copy.values
                .extend(inst.results.iter().copied().zip(copy.ir.inst(inst.op, &args, &reps)));
        }
        match (self.waits.remove(id), block.terminator) {
            (Some(wait), Terminator::Jump(next)) => self.wait(copy, &wait, next.block),
            (_, Terminator::Return(results)) => {
                let results = if self.is_task { Vec::new() } else { self.values(copy, &results) };
                store(&mut copy.ir, copy.caller, FIRST_VALUE, &results);
                let outcome = [copy.caller, copy.ir.literal(true)];
                copy.ir.terminate(Terminator::Return(outcome.into_iter().collect()));
            }
            (_, terminator) => self.branch(copy, terminator),
        }
    }

    /// An edge to the start of a segment becomes a tail call.
    fn branch(&mut self, copy: &mut Copy, mut terminator: Terminator) {
        terminator.for_each_use_mut(|value| *value = self.values(copy, &[*value])[0]);
        let mut calls = Vec::new();
        for target in terminator.targets_mut() {
            match copy.blocks.get(target.block) {
                Some(&twin) => target.block = twin,
                None => {
                    let edge = copy.ir.block();
                    calls.push((edge, std::mem::replace(target, Target::to(edge))));
                }
            }
        }
        copy.ir.terminate(terminator);
        for (edge, Target { block, args }) in calls {
            copy.ir.enter(edge).expect("the terminator leads here");
            let (segment, needed) = &self.heads[&block];
            let args = [args, self.values(copy, needed), vec![copy.caller]].concat();
            tail_call(&mut copy.ir, *segment, &args);
        }
    }

    fn wait(&mut self, copy: &mut Copy, wait: &Inst, next: BlockId) {
        let results = self.function.blocks[next].params.len() as i32;
        let saved = self.values(copy, &self.heads[&next].1);
        copy.ir.location = wait.location;
        let len = copy.ir.literal(FIRST_VALUE + results + saved.len() as i32);
        let frame = copy.ir.value(Op::ArrayNew, &[len], &frame_rep());
        let number = copy.ir.literal(self.coroutines.resumptions.len() as i32);
        store(&mut copy.ir, frame, SEGMENT, &[number, copy.caller]);
        store(&mut copy.ir, frame, FIRST_VALUE + results, &saved);
        let resumption = self.resumption(next, wait.location);
        self.coroutines.resumptions.push(self.module.functions.alloc(resumption));

        if let Op::Call(callee) = wait.op {
            let args = [self.values(copy, &wait.args), vec![frame]].concat();
            tail_call(&mut copy.ir, self.coroutines.starts[callee], &args);
        } else {
            let outcome = [frame, copy.ir.literal(false)];
            copy.ir.terminate(Terminator::Return(outcome.into_iter().collect()));
        }
    }

    fn resumption(&self, head: BlockId, location: LocationId) -> Function {
        let mut ir = Builder::new(self.function.name.clone(), location);
        let (frame, (segment, needed)) = (ir.param(&frame_rep()), &self.heads[&head]);
        let inputs = self.function.blocks[head].params.iter().chain(needed).zip(FIRST_VALUE..);
        let mut args: Vec<_> =
            inputs.map(|(&value, at)| load(&mut ir, frame, at, &self.rep(value))).collect();
        args.push(load(&mut ir, frame, CALLER, &frame_rep()));
        let outcome = ir.inst(Op::Call(*segment), &args, &outcome_reps());
        ir.finish(&outcome)
    }

    fn values(&self, copy: &mut Copy, values: &[ValueId]) -> Vec<ValueId> {
        let twin = |&value: &ValueId| match self.function.values[value].kind {
            ValueKind::Computed => copy.values[value],
            _ => copy.ir.function.values.alloc(self.function.values[value].clone()),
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
    ir.terminate(Terminator::Return(outcome));
}
