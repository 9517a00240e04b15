//! Drops a test of an index against its array's length where the access that follows makes the
//! same test for nothing. Halts that log nothing are all alike.

use udonc_program::Failure;

use crate::analysis::{Facts, Order, Walk};
use crate::{BlockId, Bounds, Cfg, Function, Module, Op, Terminator, ValueId};

/// How many instructions may stand between the test and the access.
const MAX_DISTANCE: usize = 16;

pub(super) fn run(function: &mut Function, module: &Module) -> bool {
    if !function.blocks.values().any(|block| block.is_silent_halt()) {
        return false;
    }
    let cfg = Cfg::new(function);
    let mut found = Vec::new();
    Walk::without_trends(&cfg).run(module, function, |facts, block| {
        found.extend(
            covering_access(function, module, &cfg, facts, block).map(|access| (block, access)),
        );
    });
    for &(block, (way, index)) in &found {
        let terminator = &mut function.blocks[block].terminator;
        let onward = terminator.targets().nth(way).expect("a branch has two targets").clone();
        let next = onward.block;
        *terminator = Terminator::Jump(onward);
        if let Op::ArrayGet(bounds) | Op::ArraySet(bounds) =
            &mut function.blocks[next].insts[index].op
        {
            *bounds = Bounds::Checked;
        }
    }
    !found.is_empty()
}

/// The target that passes the test, and the index there of an access that fails whenever it does.
fn covering_access(
    function: &Function,
    module: &Module,
    cfg: &Cfg,
    facts: &Facts,
    block: BlockId,
) -> Option<(usize, usize)> {
    let Terminator::Branch { condition, then, otherwise } = &function.blocks[block].terminator
    else {
        return None;
    };
    let (Op::Compare(test), &[a, b]) = facts.definition(*condition)? else { return None };
    let (way, next, passing) =
        match [then, otherwise].map(|to| function.blocks[to.block].is_silent_halt()) {
            [false, true] => (0, then.block, Order::of(test)),
            [true, false] => (1, otherwise.block, Order::of(test).complement()),
            _ => return None,
        };
    cfg.sole_predecessor(next)?;
    let is_covered = |array: ValueId, index: ValueId| {
        [(a, b, passing), (b, a, passing.reversed())].into_iter().any(|(tested, limit, passing)| {
            let is_length =
                facts.length(array).is_some_and(|length| function.is_same_value(length, limit))
                    || function
                        .integer(limit)
                        .is_some_and(|n| facts.length_range(function, array).high <= n);
            function.is_same_value(tested, index)
                && (Order::LESS.implies(passing) && is_length
                    || Order::AT_LEAST.implies(passing) && function.integer(limit) == Some(0))
        })
    };
    for (position, inst) in function.blocks[next].insts.iter().enumerate().take(MAX_DISTANCE) {
        if matches!(inst.op, Op::ArrayGet(_) | Op::ArraySet(_))
            && is_covered(inst.args[0], inst.args[1])
        {
            return Some((way, position));
        }
        if module.is_observable(function, inst)
            || module.effects(function, inst).failure == Failure::Guarded
        {
            break;
        }
    }
    None
}
