//! Jump threading: where an edge settles the branch that ends its target, the edge gets a copy of
//! the target that goes straight on. This is what makes `Option`s and `&&` free.

use indexmap::IndexMap;

use crate::analysis::{Condition, Facts, Order, Walk, edges};
use crate::ssa::Copier;
use crate::{BlockId, Cfg, Function, Loops, Module, Target, Terminator};

/// The most instructions that are copied to save a branch.
const MAX_COPIED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Edge {
    source: BlockId,
    /// Among the source's targets.
    position: usize,
}

/// For an edge out of a block, the edges into that block that are sure to take it.
type Threads = IndexMap<Edge, Vec<Edge>>;

pub(super) fn run(function: &mut Function, module: &Module) -> bool {
    let threads = find(function, module);
    if threads.is_empty() {
        return false;
    }
    // All the copies are made first, as redirecting changes blocks that may be copied too.
    let mut copier = Copier::default();
    let mut copy = |out: &Edge| {
        let copy = copier.copy(function, &[out.source])[0];
        let terminator = &mut function.blocks[copy].terminator;
        *terminator = Terminator::Jump(terminator.target(out.position).clone());
        copy
    };
    let copies: Vec<_> = threads.keys().map(&mut copy).collect();
    for (edges, copy) in threads.values().zip(copies) {
        for &Edge { source, position } in edges {
            function.blocks[source].terminator.target_mut(position).block = copy;
        }
    }
    copier.finish(function);
    true
}

fn find(function: &Function, module: &Module) -> Threads {
    let cfg = Cfg::new(function);
    // Only a flag is threaded through a loop's header, which spares most loops the walk.
    let is_candidate = |id: BlockId| {
        let block = &function.blocks[id];
        block.insts.len() <= MAX_COPIED
            && block.terminator.targets().nth(1).is_some()
            && cfg.predecessors(id).nth(1).is_some()
            && (!cfg.closes_cycle(id) || block.params.contains(&block.terminator.operands()[0]))
    };
    let mut threads = Threads::new();
    if !cfg.reverse_postorder().iter().copied().any(is_candidate) {
        return threads;
    }
    let loops = Loops::new(&cfg);
    // Going past a header into its loop would give the loop a second way in.
    let keeps_loops = |block: BlockId, way: usize| {
        let onward = function.blocks[block].terminator.target(way).block;
        let stays = loops.innermost(block).is_some_and(|id| loops.contains(id, onward));
        !(loops.is_header(block) && stays)
    };
    Walk::without_trends(&cfg).run(module, function, |facts, source| {
        for (position, (condition, target)) in
            edges(&function.blocks[source].terminator).enumerate()
        {
            if is_candidate(target.block)
                && let Some(way) = way_out(function, module, &cfg, facts, source, condition, target)
                && keeps_loops(target.block, way)
            {
                let out = Edge { source: target.block, position: way };
                threads.entry(out).or_default().push(Edge { source, position });
            }
        }
    });
    threads
}

/// The position of the edge by which the target is left, if coming by this edge settles it.
fn way_out(
    function: &Function,
    module: &Module,
    cfg: &Cfg,
    facts: &mut Facts,
    source: BlockId,
    condition: Condition,
    target: &Target,
) -> Option<usize> {
    let block = &function.blocks[target.block];
    let scope = facts.scope();
    facts.assume(function, condition);
    let way = if cfg.dominates(target.block, source) {
        // The facts speak of this round of the loop, so only an argument can speak of the next.
        let tested = block.params.iter().position(|param| block.terminator.operands() == [*param]);
        tested.and_then(|index| facts.decide_on(function, &block.terminator, target.args[index]))
    } else {
        for (&param, &arg) in block.params.iter().zip(&target.args) {
            if facts.range(function, arg).is_some() {
                facts.assume_order(function, param, arg, Order::EQUAL);
            }
        }
        block.insts.iter().for_each(|inst| facts.learn(module, function, inst));
        facts.decide(function, &block.terminator)
    };
    facts.close(scope);
    way
}
