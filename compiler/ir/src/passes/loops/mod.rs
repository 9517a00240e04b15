//! Passes over loops, and the shape that they expect: one edge in, from a preheader that goes
//! nowhere else, and one edge back, from a latch that otherwise only leaves the loop.

pub(super) mod flatten;
pub(super) mod hoist;
pub(super) mod idioms;
mod induction;
pub(super) mod merge_counters;
pub(super) mod peel;
pub(super) mod rotate;
pub(super) mod strength;
pub(super) mod unroll_fully;
pub(super) mod unroll_partly;

use udonc_program::Type;

use crate::analysis::{Definitions, block_size};
use crate::{
    Block, BlockId, Cfg, Comparison, Function, Inst, LocationId, LoopId, Loops, Module, Op, Target,
    Terminator, ValueId, tidy,
};

/// A function's loops, in shape.
struct Nest {
    cfg: Cfg,
    loops: Loops,
    definitions: Definitions,
}

#[derive(Clone, Copy)]
struct Shape<'a> {
    nest: &'a Nest,
    id: LoopId,
    preheader: BlockId,
    header: BlockId,
    latch: BlockId,
    blocks: &'a [BlockId],
}

impl Nest {
    /// `None` if there is no loop. The empty blocks that it adds go when blocks are next joined.
    fn prepare(function: &mut Function, module: &Module) -> Option<Nest> {
        let cfg = Cfg::new(function);
        if !cfg.has_cycle() {
            return None;
        }
        let loops = Loops::new(&cfg);
        let block_count = function.blocks.len();
        for (id, found) in loops.iter() {
            let header = found.header;
            let entries: Vec<_> =
                cfg.predecessors(header).filter(|&from| !cfg.dominates(header, from)).collect();
            let is_preheader =
                |block: BlockId| matches!(function.blocks[block].terminator, Terminator::Jump(_));
            if !matches!(*entries, [only] if is_preheader(only)) {
                funnel(function, &entries, header);
            }
            let is_latch = |block| {
                let mut others = cfg.successors(block).filter(|&to| to != header);
                others.all(|to| !loops.contains(id, to))
            };
            if !matches!(*found.latches, [only] if is_latch(only)) {
                funnel(function, &found.latches, header);
            }
        }
        if function.blocks.len() == block_count {
            return Some(Nest { cfg, loops, definitions: Definitions::new(function) });
        }
        tidy(function, module);
        let cfg = Cfg::new(function);
        Some(Nest { loops: Loops::new(&cfg), cfg, definitions: Definitions::new(function) })
    }

    /// Inner loops first.
    fn shapes(&self) -> impl Iterator<Item = Shape<'_>> {
        self.loops.iter().rev().filter_map(|(id, _)| self.shape(id))
    }

    fn shape(&self, id: LoopId) -> Option<Shape<'_>> {
        let found = &self.loops[id];
        let (header, latch) = (found.header, found.latches[0]);
        let preheader = self.cfg.predecessors(header).find(|&from| from != latch)?;
        Some(Shape { nest: self, id, preheader, header, latch, blocks: &found.blocks })
    }

    /// The loops that hold no other, the most deeply nested first.
    fn innermost(&self) -> Vec<Shape<'_>> {
        let mut shapes: Vec<_> =
            self.shapes().filter(|shape| self.loops[shape.id].is_innermost).collect();
        shapes.sort_by_key(|shape| std::cmp::Reverse(shape.depth()));
        shapes
    }
}

/// Makes the edges from `sources` meet in a new block before the header.
fn funnel(function: &mut Function, sources: &[BlockId], header: BlockId) {
    let forwarder = function.new_forwarder(header);
    sources.iter().for_each(|&source| function.redirect(source, header, forwarder));
}

impl Shape<'_> {
    fn contains(&self, block: BlockId) -> bool {
        self.nest.loops.contains(self.id, block)
    }

    fn depth(&self) -> u32 {
        self.nest.loops[self.id].depth
    }

    /// The heat of the code around the loop, in a function of this heat.
    fn heat_around(&self, function_heat: u32) -> u32 {
        function_heat + self.depth() - 1
    }

    fn is_invariant(&self, value: ValueId) -> bool {
        !self.nest.definitions.block(value).is_some_and(|block| self.contains(block))
    }

    /// Whether every round that goes on to another passes through `block`.
    fn always_runs(&self, block: BlockId) -> bool {
        self.nest.cfg.dominates(block, self.latch)
    }

    fn insts<'f>(&self, function: &'f Function) -> impl Iterator<Item = &'f Inst> {
        self.blocks.iter().flat_map(|&block| &function.blocks[block].insts)
    }

    fn size(&self, function: &Function) -> usize {
        self.blocks.iter().map(|&block| block_size(&function.blocks[block])).sum()
    }

    /// The edge from `source` to the header.
    fn edge<'f>(&self, function: &'f Function, source: BlockId) -> &'f Target {
        let mut targets = function.blocks[source].terminator.targets();
        targets.find(|target| target.block == self.header).expect("the block leads to the header")
    }

    fn edge_mut<'f>(&self, function: &'f mut Function, source: BlockId) -> &'f mut Target {
        let mut targets = function.blocks[source].terminator.targets_mut();
        targets.find(|target| target.block == self.header).expect("the block leads to the header")
    }

    /// The condition of a branch that leaves the loop, and the answer on which it stays.
    fn exit_test(&self, function: &Function, block: BlockId) -> Option<(ValueId, bool)> {
        let Terminator::Branch { condition, then, otherwise } = &function.blocks[block].terminator
        else {
            return None;
        };
        let stays = self.contains(then.block);
        (stays != self.contains(otherwise.block)).then_some((*condition, stays))
    }

    /// The copy of `block`, among the copies of the loop's blocks.
    fn copy_of(&self, block: BlockId, copies: &[BlockId]) -> BlockId {
        copies[self.blocks.iter().position(|&own| own == block).expect("the block is in the loop")]
    }
}

/// Turns a block's branch into a jump.
fn force(function: &mut Function, block: BlockId, answer: bool) {
    let terminator = &mut function.blocks[block].terminator;
    if let Terminator::Branch { then, otherwise, .. } = terminator {
        *terminator = Terminator::Jump(if answer { then } else { otherwise }.clone());
    }
}

/// Ends `block` with a test that goes to `fallback` if it fails, and gives the block for success.
fn guard(
    function: &mut Function,
    block: BlockId,
    test: Comparison,
    args: [ValueId; 2],
    fallback: &Target,
    location: LocationId,
) -> BlockId {
    let condition = function.append(block, Op::Compare(test), &args, Type::Boolean, location);
    let next = function.blocks.alloc(Block::default());
    function.blocks[block].terminator =
        Terminator::Branch { condition, then: Target::to(next), otherwise: fallback.clone() };
    next
}
