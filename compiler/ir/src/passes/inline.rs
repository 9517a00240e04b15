//! Replaces calls with the callee's body, which has been optimised already.
//!
//! A call adds at most one callee of bounded size, so a call tree that doubles at every level stops
//! being inlined after a few. Growth comes out of a budget for the whole module.

use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use udonc_program::Type;

use super::{Budget, HUGE};
use crate::analysis::{block_size, cold_blocks, function_size};
use crate::{
    Block, BlockId, CallGraph, Cfg, FuncId, Function, Inline, Inst, Location, LocationId, Loops,
    Module, Op, Target, Terminator,
};

/// The largest callee by the heat of the call, without its paths to a halt.
const LIMITS: [usize; 3] = [10, 50, 130];
/// The same for a function's only call. It adds no code, but the body is optimised again.
const SOLE_CALL_LIMITS: [usize; 3] = [150, 600, 1500];
/// A caller of this size takes in no more such bodies, which are better optimised apart.
const SOLE_CALLER_LIMIT: usize = HUGE / 2;
const ALWAYS_LIMIT: usize = 1500;
/// What a constant argument is expected to fold away.
const CONSTANT_CREDIT: usize = 8;

pub(super) struct Inliner<'a> {
    graph: &'a CallGraph,
    /// How many calls and entries lead to each function.
    references: ArenaMap<FuncId, usize>,
    sizes: ArenaMap<FuncId, Size>,
    /// Of the function being rebuilt.
    caller_size: usize,
}

#[derive(Clone, Copy)]
struct Size {
    whole: usize,
    warm: usize,
}

impl<'a> Inliner<'a> {
    pub(super) fn new(module: &Module, graph: &'a CallGraph) -> Inliner<'a> {
        let references = graph.bottom_up().map(|id| (id, 0)).collect();
        let mut inliner = Inliner { graph, references, sizes: ArenaMap::new(), caller_size: 0 };
        module.entries.iter().for_each(|entry| inliner.references[entry.function] += 1);
        graph.bottom_up().for_each(|id| inliner.count_calls(&module.functions[id], 1));
        inliner
    }

    /// Inlines the calls that pay, those in the deepest loops first.
    pub(super) fn run(
        &mut self,
        function: &mut Function,
        module: &mut Module,
        (id, heat): (FuncId, u32),
        budget: &mut Budget,
    ) -> bool {
        let cfg = Cfg::new(function);
        let (loops, cold) = (Loops::new(&cfg), cold_blocks(function, &cfg));
        let mut blocks = cfg.reverse_postorder().to_vec();
        blocks.sort_by_key(|&block| std::cmp::Reverse(loops.depth(block)));
        self.caller_size = function_size(function);
        let mut changed = false;
        for block in blocks {
            let heat = (!cold.contains_idx(block)).then(|| heat + loops.depth(block));
            rebuild(function, block, |function, block, inst| {
                let Op::Call(callee) = inst.op else { return None };
                if self.graph.component_of(callee) == self.graph.component_of(id)
                    || !self.pays(function, module, (callee, inst), heat, budget)
                {
                    return None;
                }
                self.references[callee] = self.references[callee].saturating_sub(1);
                if self.references[callee] > 0 {
                    self.count_calls(&module.functions[callee], 1);
                }
                self.caller_size += self.sizes[callee].whole;
                changed = true;
                Some(
                    module.edit(callee, |body, module| splice(function, module, block, inst, body)),
                )
            });
        }
        changed
    }

    /// Keeps the counts right around a change that drops or copies the calls in a function.
    pub(super) fn count_calls(&mut self, function: &Function, change: isize) {
        for inst in function.insts() {
            if let Op::Call(callee) = inst.op {
                self.references[callee] = self.references[callee].saturating_add_signed(change);
            }
        }
    }

    /// Its calls to itself may have become a loop since the graph was made.
    fn is_still_recursive(&self, id: FuncId, body: &Function) -> bool {
        let cycle = self.graph.component_of(id);
        let recurses = |inst: &Inst| matches!(inst.op, Op::Call(callee) if self.graph.component_of(callee) == cycle);
        self.graph.is_recursive(id) && body.insts().any(recurses)
    }

    /// `heat` is `None` on the way to a halt.
    fn pays(
        &mut self,
        caller: &Function,
        module: &Module,
        (callee, call): (FuncId, &Inst),
        heat: Option<u32>,
        budget: &mut Budget,
    ) -> bool {
        let body = &module.functions[callee];
        if body.inline == Inline::Never || self.is_still_recursive(callee, body) {
            return false;
        }
        let size = *self.sizes.entry(callee).or_insert_with(|| measure(body));
        let level = heat.unwrap_or(0).min(2) as usize;
        let growth = size.whole.saturating_sub(2 + call.args.len() + call.results.len());
        let is_sole_call = self.references[callee] == 1 && self.caller_size < SOLE_CALLER_LIMIT;
        if growth == 0
            || body.inline == Inline::Always && size.whole <= ALWAYS_LIMIT
            || is_sole_call && size.whole <= SOLE_CALL_LIMITS[level]
        {
            return true;
        }
        let constants = call
            .args
            .iter()
            .filter(|&&arg| caller.constant(arg).is_some() && *caller.ty(arg) != Type::String);
        heat.is_some()
            && size.warm <= LIMITS[level] + CONSTANT_CREDIT * constants.count()
            && budget.spend(growth, level as u32)
    }
}

fn measure(function: &Function) -> Size {
    let cold = cold_blocks(function, &Cfg::new(function));
    let whole = function_size(function);
    Size {
        whole,
        warm: whole - cold.iter().map(|(id, _)| block_size(&function.blocks[id])).sum::<usize>(),
    }
}

/// Offers each instruction of a block to `expand`, which may [`splice`] a body in its place.
pub(super) fn rebuild(
    function: &mut Function,
    mut block: BlockId,
    mut expand: impl FnMut(&mut Function, BlockId, &Inst) -> Option<BlockId>,
) {
    let terminator = std::mem::take(&mut function.blocks[block].terminator);
    for inst in std::mem::take(&mut function.blocks[block].insts) {
        match expand(function, block, &inst) {
            Some(after) => block = after,
            None => function.blocks[block].insts.push(inst),
        }
    }
    function.blocks[block].terminator = terminator;
}

/// Ends `block` with a copy of `body`, and gives the block in which the caller goes on.
pub(super) fn splice(
    function: &mut Function,
    module: &mut Module,
    block: BlockId,
    call: &Inst,
    body: &Function,
) -> BlockId {
    let blocks: ArenaMap<_, _> =
        body.blocks.iter().map(|(id, _)| (id, function.blocks.alloc(Block::default()))).collect();
    let after = function.blocks.alloc(Block { params: call.results.to_vec(), ..Block::default() });
    let mut values = ArenaMap::new();
    let mut locations = FxHashMap::default();
    let mut relocate = |location: &mut LocationId| {
        *location = inlined(module, &mut locations, *location, call.location)
    };
    for (id, original) in body.blocks.iter() {
        let mut copy = original.clone();
        copy.for_each_value_mut(|value| {
            *value = *values
                .entry(*value)
                .or_insert_with(|| function.values.alloc(body.values[*value].clone()));
        });
        copy.insts.iter_mut().for_each(|inst| relocate(&mut inst.location));
        copy.terminator.targets_mut().for_each(|target| target.block = blocks[target.block]);
        match &mut copy.terminator {
            Terminator::Return(results) => {
                copy.terminator = Terminator::Jump(Target { block: after, args: results.to_vec() })
            }
            Terminator::Halt { location, .. } => relocate(location),
            _ => {}
        }
        function.blocks[blocks[id]] = copy;
    }
    function.blocks[block].terminator =
        Terminator::Jump(Target { block: blocks[body.entry], args: call.args.to_vec() });
    after
}

/// `location`, with `call` at the end of its chain of calls.
fn inlined(
    module: &mut Module,
    known: &mut FxHashMap<LocationId, LocationId>,
    location: LocationId,
    call: LocationId,
) -> LocationId {
    let chain = std::iter::successors(Some(location), |&inner| module[inner].inlined_at);
    let unknown: Vec<_> = chain.take_while(|link| !known.contains_key(link)).collect();
    for &link in unknown.iter().rev() {
        let outer = module[link].inlined_at.map_or(call, |outer| known[&outer]);
        let moved =
            module.intern_location(Location { inlined_at: Some(outer), ..module[link].clone() });
        known.insert(link, moved);
    }
    known[&location]
}
