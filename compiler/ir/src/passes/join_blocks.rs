//! Sends edges past empty blocks, and joins a block to the only one that jumps to it.

use crate::analysis::UseCounts;
use crate::edit::Substitution;
use crate::id_set::IdSet;
use crate::{Block, BlockId, Cfg, Function, Target, Terminator, ValueId};

pub(super) fn run(function: &mut Function) -> bool {
    function.blocks.len() > 1 && (skip_empty_blocks(function) | merge_chains(function))
}

fn skip_empty_blocks(function: &mut Function) -> bool {
    let uses = UseCounts::new(function);
    let is_empty = |block: &Block| {
        let local_uses =
            |param| block.terminator.uses().filter(|&used| used == param).count() as u32;
        block.insts.is_empty()
            && block.params.iter().all(|&param| uses.of(param) == local_uses(param))
    };
    // Successors come first, so a chain of empty blocks is passed in one step.
    let cfg = Cfg::new(function);
    let mut empty = IdSet::with_capacity(function.blocks.len());
    let mut changed = false;
    for &id in cfg.reverse_postorder().iter().rev() {
        // Skipping a loop's header would run it together with the loop inside.
        if is_empty(&function.blocks[id]) && !cfg.closes_cycle(id) {
            empty.insert(id);
        }
        let mut terminator = std::mem::take(&mut function.blocks[id].terminator);
        changed |= skip_targets(function, &mut terminator, &empty);
        function.blocks[id].terminator = terminator;
    }
    changed
}

fn skip_targets(function: &Function, terminator: &mut Terminator, empty: &IdSet<BlockId>) -> bool {
    let onward = |target: &Target| {
        let block = &function.blocks[target.block];
        let is_short = block.terminator.targets().nth(1).is_none();
        (empty.contains(target.block) && is_short).then(|| {
            let mut next = block.terminator.clone();
            next.for_each_use_mut(|value| {
                *value = argument_for(*value, &block.params, &target.args)
            });
            next
        })
    };
    let mut changed = false;
    if let Terminator::Jump(target) = terminator
        && let Some(next) = onward(target)
    {
        *terminator = next;
        return true;
    }
    for target in terminator.targets_mut() {
        if let Some(Terminator::Jump(next)) = onward(target) {
            *target = next;
            changed = true;
        }
    }
    changed | pass_condition(function, terminator)
}

fn argument_for(value: ValueId, params: &[ValueId], args: &[ValueId]) -> ValueId {
    params.iter().position(|&param| param == value).map_or(value, |index| args[index])
}

/// A branch that only chooses between `true` and `false` may as well pass on its condition.
fn pass_condition(function: &Function, terminator: &mut Terminator) -> bool {
    let Terminator::Branch { condition, then, otherwise } = terminator else { return false };
    if then.block != otherwise.block {
        return false;
    }
    let choose = |(&a, &b): (&ValueId, &ValueId)| {
        let is_truth = function.ty(a) == function.ty(*condition)
            && (a == *condition || function.integer(a) == Some(1))
            && (b == *condition || function.integer(b) == Some(0));
        if function.is_same_value(a, b) { Some(a) } else { is_truth.then_some(*condition) }
    };
    let Some(args) = then.args.iter().zip(&otherwise.args).map(choose).collect() else {
        return false;
    };
    *terminator = Terminator::Jump(Target { block: then.block, args });
    true
}

fn merge_chains(function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let mut substitution = Substitution::default();
    let mut changed = false;
    for &id in cfg.reverse_postorder() {
        while let Terminator::Jump(target) = &function.blocks[id].terminator
            && cfg.sole_predecessor(target.block).is_some()
        {
            let Target { block, args } = target.clone();
            let next = std::mem::take(&mut function.blocks[block]);
            let args: Vec<_> = args.into_iter().map(|arg| substitution.resolve(arg)).collect();
            substitution.extend(&next.params, &args);
            function.blocks[id].insts.extend(next.insts);
            function.blocks[id].terminator = next.terminator;
            changed = true;
        }
    }
    substitution.apply(function);
    changed
}
