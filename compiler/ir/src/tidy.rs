//! Removes what a function does not need, without changing how it computes the rest.

use la_arena::{Arena, ArenaMap};

use crate::analysis::reverse_postorder;
use crate::edit::{Substitution, retain_by_flags};
use crate::id_set::{IdSet, index};
use crate::{BlockId, Function, Inst, Module, ValueId};

/// Drops unreachable blocks, block parameters that are unused or always get one value, and dead
/// instructions. Values keep their ids; blocks are renumbered in reverse postorder. The function's
/// own parameters and every call stay.
pub fn tidy(function: &mut Function, module: &Module) {
    renumber_blocks(function);
    let incoming = Incoming::new(function);
    trivial_params(function, &incoming).apply(function);
    let live = live_values(function, module, &incoming);
    sweep(function, module, &incoming, &live);
}

/// Drops the values that nothing mentions, so that tables by value stay small. The rest keep their
/// order, but not their ids.
pub(crate) fn compact_values(function: &mut Function) {
    let mut mentioned = IdSet::with_capacity(function.values.len());
    for block in function.blocks.values() {
        mentioned.extend(block.definitions().chain(block.uses()));
    }
    let mut new_ids = ArenaMap::with_capacity(function.values.len());
    for (old, data) in std::mem::take(&mut function.values) {
        if mentioned.contains(old) {
            new_ids.insert(old, function.values.alloc(data));
        }
    }
    for block in function.blocks.values_mut() {
        block.for_each_value_mut(|value| *value = new_ids[*value]);
    }
}

fn renumber_blocks(function: &mut Function) {
    let order = reverse_postorder(function);
    if order.iter().copied().eq(function.blocks.iter().map(|(id, _)| id)) {
        return;
    }
    let mut blocks = Arena::with_capacity(order.len());
    let mut new_ids = ArenaMap::with_capacity(function.blocks.len());
    for old in order {
        new_ids.insert(old, blocks.alloc(std::mem::take(&mut function.blocks[old])));
    }
    for target in blocks.values_mut().flat_map(|block| block.terminator.targets_mut()) {
        target.block = new_ids[target.block];
    }
    function.entry = new_ids[function.entry];
    function.blocks = blocks;
}

/// The edges that carry arguments, sorted by their targets.
struct Incoming(Vec<Edge>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    target: BlockId,
    source: BlockId,
    /// Among the source's targets.
    position: u32,
}

impl Incoming {
    fn new(function: &Function) -> Incoming {
        let mut edges = Vec::with_capacity(function.blocks.len());
        for (source, block) in function.blocks.iter() {
            for (edge, position) in block.terminator.targets().zip(0..) {
                if !edge.args.is_empty() {
                    edges.push(Edge { target: edge.block, source, position });
                }
            }
        }
        edges.sort_unstable();
        Incoming(edges)
    }

    /// Each block that has parameters, other than the entry, with the edges into it.
    fn blocks(&self) -> impl Iterator<Item = (BlockId, &[Edge])> {
        self.0.chunk_by(|a, b| a.target == b.target).map(|edges| (edges[0].target, edges))
    }
}

impl Edge {
    fn argument(self, function: &Function, param: usize) -> ValueId {
        function.blocks[self.source].terminator.target(self.position as usize).args[param]
    }
}

/// After Aycock and Horspool. Blocks are in reverse postorder, so one round per loop depth will do.
fn trivial_params(function: &Function, incoming: &Incoming) -> Substitution {
    let mut substitution = Substitution::default();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (block, edges) in incoming.blocks() {
            for (index, &param) in function.blocks[block].params.iter().enumerate() {
                let mut args = (edges.iter())
                    .map(|edge| substitution.resolve(edge.argument(function, index)))
                    .filter(|&arg| arg != param);
                if substitution.resolve(param) == param
                    && let Some(first) = args.next()
                    && args.all(|arg| function.is_same_value(arg, first))
                {
                    substitution.insert(param, first);
                    changed = true;
                }
            }
        }
    }
    substitution
}

/// What a value needs, if it is needed itself.
#[derive(Clone, Copy)]
enum Source<'a> {
    Inst(&'a Inst),
    /// `join` counts the blocks that have parameters.
    Param {
        join: u32,
        position: u32,
    },
}

fn live_values(function: &Function, module: &Module, incoming: &Incoming) -> IdSet<ValueId> {
    let joins: Vec<_> = incoming.blocks().collect();
    let mut sources = vec![None; function.values.len()];
    for (&(block, _), join) in joins.iter().zip(0..) {
        for (&param, position) in function.blocks[block].params.iter().zip(0..) {
            sources[index(param)] = Some(Source::Param { join, position });
        }
    }
    let mut pending = Vec::with_capacity(function.values.len());
    pending.extend(function.params());
    for block in function.blocks.values() {
        pending.extend(block.terminator.operands());
        for inst in &block.insts {
            if module.is_removable(function, inst) {
                inst.results.iter().for_each(|&it| sources[index(it)] = Some(Source::Inst(inst)));
            } else {
                pending.extend(&inst.args);
            }
        }
    }
    let mut live = IdSet::with_capacity(function.values.len());
    while let Some(value) = pending.pop() {
        if !live.insert(value) {
            continue;
        }
        match sources[index(value)] {
            Some(Source::Inst(inst)) => pending.extend(&inst.args),
            Some(Source::Param { join, position }) => {
                let edges = joins[join as usize].1.iter();
                pending.extend(edges.map(|edge| edge.argument(function, position as usize)));
            }
            None => {}
        }
    }
    live
}

fn sweep(function: &mut Function, module: &Module, incoming: &Incoming, live: &IdSet<ValueId>) {
    let is_live = |value: &ValueId| live.contains(*value);
    for (block, edges) in incoming.blocks() {
        let params = &mut function.blocks[block].params;
        if params.iter().all(is_live) {
            continue;
        }
        let kept: Vec<_> = params.iter().map(is_live).collect();
        retain_by_flags(params, &kept);
        for edge in edges {
            let terminator = &mut function.blocks[edge.source].terminator;
            retain_by_flags(&mut terminator.target_mut(edge.position as usize).args, &kept);
        }
    }
    function.retain_insts(|function, _, inst| {
        inst.results.iter().any(is_live) || !module.is_removable(function, inst)
    });
}
