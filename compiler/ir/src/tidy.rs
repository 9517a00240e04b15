//! Removes what a function does not need, without changing how it computes the rest.

use la_arena::{Arena, ArenaMap};

use crate::analysis::reverse_postorder;
use crate::edit::{Substitution, retain_by_flags};
use crate::{BlockId, Function, Inst, Module, Target, ValueId};

/// Drops unreachable blocks, block parameters that are unused or always get one value, and dead
/// instructions. Values keep their ids; blocks are renumbered in reverse postorder. The function's
/// own parameters and every call stay.
pub fn tidy(function: &mut Function, module: &Module) {
    renumber_blocks(function);
    trivial_params(function).apply(function);
    let live = live_values(function, module);
    sweep(function, module, &live);
}

fn renumber_blocks(function: &mut Function) {
    let mut blocks = Arena::with_capacity(function.blocks.len());
    let mut new_ids = ArenaMap::with_capacity(function.blocks.len());
    for old in reverse_postorder(function) {
        new_ids.insert(old, blocks.alloc(std::mem::take(&mut function.blocks[old])));
    }
    for target in blocks.values_mut().flat_map(|block| block.terminator.targets_mut()) {
        target.block = new_ids[target.block];
    }
    function.entry = new_ids[function.entry];
    function.blocks = blocks;
}

/// The edges into each block that has parameters.
fn incoming(function: &Function) -> ArenaMap<BlockId, Vec<&Target>> {
    let mut incoming: ArenaMap<_, Vec<_>> = ArenaMap::new();
    for target in function.blocks.values().flat_map(|block| block.terminator.targets()) {
        if !target.args.is_empty() {
            incoming.entry(target.block).or_default().push(target);
        }
    }
    incoming
}

/// After Aycock and Horspool. Blocks are in reverse postorder, so one round per loop depth will do.
fn trivial_params(function: &Function) -> Substitution {
    let incoming = incoming(function);
    let mut substitution = Substitution::default();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (block, edges) in incoming.iter() {
            for (index, &param) in function.blocks[block].params.iter().enumerate() {
                let mut args = (edges.iter())
                    .map(|edge| substitution.resolve(edge.args[index]))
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

enum Source<'a> {
    Inst(&'a Inst),
    Param(&'a [&'a Target], usize),
}

fn live_values(function: &Function, module: &Module) -> ArenaMap<ValueId, ()> {
    let incoming = incoming(function);
    let mut sources = ArenaMap::with_capacity(function.values.len());
    let mut pending = function.params().to_vec();
    for (block, edges) in incoming.iter() {
        for (index, &param) in function.blocks[block].params.iter().enumerate() {
            sources.insert(param, Source::Param(edges, index));
        }
    }
    for block in function.blocks.values() {
        pending.extend(block.terminator.operands());
        for inst in &block.insts {
            if module.is_removable(function, inst) {
                sources.extend(inst.results.iter().map(|&result| (result, Source::Inst(inst))));
            } else {
                pending.extend(&inst.args);
            }
        }
    }
    let mut live = ArenaMap::with_capacity(function.values.len());
    while let Some(value) = pending.pop() {
        live.insert(value, ());
        match sources.remove(value) {
            Some(Source::Inst(inst)) => pending.extend(&inst.args),
            Some(Source::Param(edges, index)) => {
                pending.extend(edges.iter().map(|edge| edge.args[index]));
            }
            None => {}
        }
    }
    live
}

fn sweep(function: &mut Function, module: &Module, live: &ArenaMap<ValueId, ()>) {
    let is_live = |value: &ValueId| live.contains_idx(*value);
    let kept: ArenaMap<BlockId, Vec<bool>> = (function.blocks.iter())
        .map(|(id, block)| (id, block.params.iter().map(is_live).collect()))
        .collect();
    for (id, flags) in kept.iter() {
        let mut block = std::mem::take(&mut function.blocks[id]);
        retain_by_flags(&mut block.params, flags);
        block.insts.retain(|inst| {
            inst.results.iter().any(is_live) || !module.is_removable(function, inst)
        });
        for target in block.terminator.targets_mut() {
            retain_by_flags(&mut target.args, &kept[target.block]);
        }
        function.blocks[id] = block;
    }
}
