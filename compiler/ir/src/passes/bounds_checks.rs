//! Drops a test of an index against its array's length where the access that follows makes the
//! same test for nothing. Halts that log nothing are all alike.

use udonc_program::Failure;

use crate::analysis::{Facts, Order, Walk};
use crate::{BlockId, Bounds, Cfg, Function, Module, Op, Target, Terminator, ValueId};

/// How many instructions may stand between the test and the access.
const MAX_DISTANCE: usize = 16;

/// A test that an access makes needless.
struct Covered {
    /// The branch's target when the test passes.
    onward: Target,
    /// The position there of an access that fails whenever the test does.
    access: usize,
}

pub(super) fn run(function: &mut Function, module: &Module) -> bool {
    if !function.blocks.values().any(|block| block.is_silent_halt()) {
        return false;
    }
    let cfg = Cfg::new(function);
    let mut found = Vec::new();
    Walk::without_trends(&cfg).run(module, function, |facts, block| {
        found.extend(covered(function, module, &cfg, facts, block).map(|test| (block, test)));
    });
    let changed = !found.is_empty();
    for (block, Covered { onward, access }) in found {
        let access = &mut function.blocks[onward.block].insts[access];
        if let Op::ArrayGet(bounds) | Op::ArraySet(bounds) = &mut access.op {
            *bounds = Bounds::Checked;
        }
        function.blocks[block].terminator = Terminator::Jump(onward);
    }
    changed
}

fn covered(
    function: &Function,
    module: &Module,
    cfg: &Cfg,
    facts: &Facts,
    block: BlockId,
) -> Option<Covered> {
    let Terminator::Branch { condition, then, otherwise } = &function.blocks[block].terminator
    else {
        return None;
    };
    let (Op::Compare(test), &[a, b]) = facts.definition(*condition)? else { return None };
    let halts = |target: &Target| function.blocks[target.block].is_silent_halt();
    let (onward, passing) = match (halts(then), halts(otherwise)) {
        (false, true) => (then, Order::of(test)),
        (true, false) => (otherwise, Order::of(test).complement()),
        _ => return None,
    };
    cfg.sole_predecessor(onward.block)?;
    let is_covered = |array: ValueId, index: ValueId| {
        [(a, b, passing), (b, a, passing.reversed())].into_iter().any(|(tested, limit, passing)| {
            function.is_same_value(tested, index)
                && (Order::LESS.implies(passing) && is_past_end(function, facts, array, limit)
                    || Order::AT_LEAST.implies(passing) && function.integer(limit) == Some(0))
        })
    };
    for (access, inst) in function.blocks[onward.block].insts.iter().enumerate().take(MAX_DISTANCE)
    {
        if inst.op.accesses_element() && is_covered(inst.args[0], inst.args[1]) {
            return Some(Covered { onward: onward.clone(), access });
        }
        if module.is_observable(function, inst)
            || module.effects(function, inst).failure == Failure::Guarded
        {
            break;
        }
    }
    None
}

fn is_past_end(function: &Function, facts: &Facts, array: ValueId, index: ValueId) -> bool {
    facts.length(array).is_some_and(|length| function.is_same_value(length, index))
        || function.integer(index).is_some_and(|n| facts.length_range(function, array).high <= n)
}
