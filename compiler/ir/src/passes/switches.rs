//! Gives the back end switches that it can turn into jump tables.

use indexmap::IndexMap;
use udonc_program::Type;

use crate::analysis::{Definitions, UseCounts, Walk};
use crate::integer::Range;
use crate::{
    Block, BlockId, Cfg, Comparison, Function, Inst, LocationId, Module, Op, Target, Terminator,
    ValueId,
};

/// The shortest chain of tests that a table beats, and how much longer it must be to pay for a
/// conversion.
const MIN_CHAIN: usize = 4;
const CONVERSION_TESTS: usize = 2;
/// The widest range whose every number is given a case.
const MAX_COMPLETED: i128 = 256;
/// How many of those numbers each case after the first pays for.
const NUMBERS_PER_CASE: i128 = 16;

/// A branch on whether a value is a constant.
struct Test {
    value: ValueId,
    case: i32,
    equal: Target,
    unequal: Target,
    location: LocationId,
}

/// Turns each chain of tests of one value into a switch.
pub(super) fn form(function: &mut Function) -> bool {
    let (cfg, uses, definitions) =
        (Cfg::new(function), UseCounts::new(function), Definitions::new(function));
    let mut changed = false;
    for &block in cfg.reverse_postorder() {
        let Some(first) = test(function, &definitions, block) else { continue };
        let Test { mut value, location, .. } = first;
        let (mut cases, mut default) = (IndexMap::from([(first.case, first.equal)]), first.unequal);
        let mut links = Vec::new();
        while cfg.sole_predecessor(default.block).is_some()
            && only_tests(&function.blocks[default.block], &uses)
            && let Some(next) = test(function, &definitions, default.block)
            && next.value == value
        {
            links.push(default.block);
            cases.entry(next.case).or_insert(next.equal);
            default = next.unequal;
        }
        let is_narrow = *function.ty(value) != Type::Int32;
        if cases.len() < MIN_CHAIN + CONVERSION_TESTS * usize::from(is_narrow) {
            continue;
        }
        if is_narrow {
            value = function.append(block, Op::Convert, &[value], Type::Int32, location);
        }
        let cases = cases.into_iter().collect();
        function.blocks[block].terminator = Terminator::Switch { value, cases, default };
        for link in links {
            function.blocks[link].terminator = Terminator::Unreachable;
        }
        changed = true;
    }
    changed
}

/// Whether the block defines nothing but the condition of its own branch.
fn only_tests(block: &Block, uses: &UseCounts) -> bool {
    let is_condition = |inst: &Inst| match *inst.results {
        [result] => block.terminator.operands() == [result] && uses.of(result) == 1,
        _ => false,
    };
    block.params.is_empty() && block.insts.iter().all(is_condition)
}

fn test(function: &Function, definitions: &Definitions, block: BlockId) -> Option<Test> {
    let Terminator::Branch { condition, then, otherwise } = &function.blocks[block].terminator
    else {
        return None;
    };
    let inst = definitions.inst(function, *condition)?;
    let (equal, unequal) = match inst.op {
        Op::Compare(Comparison::Eq) => (then.clone(), otherwise.clone()),
        Op::Compare(Comparison::Ne) => (otherwise.clone(), then.clone()),
        _ => return None,
    };
    let (value, case) = (inst.args[0], function.integer(inst.args[1])?.try_into().ok()?);
    let fits = Range::of_type(&Type::Int32)?.includes(Range::of_type(function.ty(value))?);
    fits.then_some(Test { value, case, equal, unequal, location: inst.location })
}

/// Where a switch's value has a narrow range, spells out the default's numbers, so that a table
/// needs no test of its bounds.
pub(super) fn complete(function: &mut Function, module: &Module) -> bool {
    if !function.blocks.values().any(|block| matches!(block.terminator, Terminator::Switch { .. }))
    {
        return false;
    }
    let cfg = Cfg::new(function);
    let mut found = Vec::new();
    Walk::new(module, function, &cfg).run(module, function, |facts, block| {
        if let Terminator::Switch { value, cases, .. } = &function.blocks[block].terminator
            && let Some(range) = facts.range(function, *value)
            && range.high - range.low
                < MAX_COMPLETED.min(NUMBERS_PER_CASE * (cases.len() as i128 - 1))
        {
            found.push((block, range));
        }
    });
    for &(block, range) in &found {
        let nowhere = Target::to(function.blocks.alloc(Block::default()));
        if let Terminator::Switch { cases, default, .. } = &mut function.blocks[block].terminator {
            let default = std::mem::replace(default, nowhere);
            let missing: Vec<_> = (range.low as i32..=range.high as i32)
                .filter(|number| cases.iter().all(|(case, _)| case != number))
                .collect();
            cases.extend(missing.into_iter().map(|number| (number, default.clone())));
        }
    }
    !found.is_empty()
}
