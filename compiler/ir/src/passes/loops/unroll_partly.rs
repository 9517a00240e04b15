//! Gives a short counted loop a second version that runs several rounds for each test.
//!
//! The long version runs while the counter is far enough from its bound, and the original loop does
//! the rest. The loop must have been rotated, so that its test is in the latch.

use la_arena::ArenaMap;
use udonc_program::Type;

use super::induction::Limit;
use super::{Nest, Shape, force, guard};
use crate::Comparison::{Ge, Gt, Le, Lt};
use crate::analysis::Walk;
use crate::passes::Budget;
use crate::ssa::Copier;
use crate::{BinaryOp, Block, BlockId, Function, Module, Op, Target, Terminator, ValueId};

/// The largest loops that get many copies and few. Beyond them the test is too small a share.
const MAX_SHORT_SIZE: usize = 9;
const MAX_SIZE: usize = 36;
const MANY_COPIES: usize = 8;
const FEW_COPIES: usize = 4;
/// A loop gets no more copies than it could run through this many times.
const MIN_LONG_ROUNDS: i128 = 6;
/// Keeps the steps of one long round from overflowing.
const MAX_STEP: i128 = 1 << 24;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    limit: Limit,
    /// The number of copies.
    factor: usize,
}

pub(in crate::passes) fn run(
    function: &mut Function,
    module: &Module,
    heat: u32,
    budget: &mut Budget,
) -> bool {
    let Some(nest) = Nest::prepare(function, module) else { return false };
    let mut plans = plans(function, module, &nest);
    plans.retain(|(shape, plan)| {
        budget.spend(shape.size(function) * plan.factor, shape.heat_around(heat))
    });
    let mut copier = Copier::default();
    plans.iter().for_each(|(shape, plan)| unroll(function, &mut copier, shape, plan));
    copier.finish(function);
    !plans.is_empty()
}

pub(super) fn plans<'a>(
    function: &Function,
    module: &Module,
    nest: &'a Nest,
) -> Vec<(Shape<'a>, Plan)> {
    let planned = |shape: Shape<'a>| Some((shape, plan(function, &shape)?));
    let mut plans: Vec<_> = nest.innermost().into_iter().filter_map(planned).collect();
    if plans.is_empty() {
        return plans;
    }
    let by_preheader: ArenaMap<_, _> =
        plans.iter().enumerate().map(|(index, (shape, _))| (shape.preheader, index)).collect();
    Walk::new(module, function, &nest.cfg).run(module, function, |facts, block| {
        let Some((_, plan)) = by_preheader.get(block).map(|&index| &mut plans[index]) else {
            return;
        };
        let Limit { counter, bound, relation, .. } = plan.limit;
        let (low, high) = if matches!(relation, Lt | Le) {
            (counter.first, bound)
        } else {
            (bound, counter.first)
        };
        if let (Some(low), Some(high)) = (facts.range(function, low), facts.range(function, high)) {
            let most_rounds =
                (high.high - low.low) / function.integer(counter.step).map_or(1, i128::abs);
            plan.factor = (most_rounds / MIN_LONG_ROUNDS).clamp(0, plan.factor as i128) as usize;
        }
    });
    plans.retain(|(_, plan)| plan.factor >= FEW_COPIES);
    plans
}

fn plan(function: &Function, shape: &Shape) -> Option<Plan> {
    let limit = shape.limit(function, shape.latch)?;
    let size = shape.size(function);
    let factor = if size <= MAX_SHORT_SIZE { MANY_COPIES } else { FEW_COPIES };
    let approaches = match (limit.relation, function.integer(limit.counter.step)) {
        (Lt | Le, Some(step)) => (1..=MAX_STEP).contains(&step),
        (Gt | Ge, Some(step)) => (1..=MAX_STEP).contains(&-step),
        (Lt | Le, None) => size <= MAX_SHORT_SIZE,
        _ => false,
    };
    let has_calls = shape.insts(function).any(|inst| matches!(inst.op, Op::Call(_)));
    (size <= MAX_SIZE && approaches && !has_calls).then_some(Plan { limit, factor })
}

fn unroll(function: &mut Function, copier: &mut Copier, shape: &Shape, plan: &Plan) {
    let Limit { counter, relation, stays_on, .. } = plan.limit;
    let rounds: Vec<_> = (0..plan.factor).map(|_| copier.copy(function, shape.blocks)).collect();
    for pair in rounds.windows(2) {
        let latch = shape.copy_of(shape.latch, &pair[0]);
        force(function, latch, stays_on);
        function.redirect(latch, shape.header, pair[1][0]);
    }
    let head = rounds[0][0];
    let far_from = |function: &mut Function, block, edge: &Target, mark, otherwise| {
        let args = [edge.args[counter.index], mark];
        let condition =
            function.append(block, Op::Compare(relation), &args, Type::Boolean, counter.location);
        let then = Target { block: head, args: edge.args.clone() };
        function.blocks[block].terminator = Terminator::Branch { condition, then, otherwise };
    };

    let entry = shape.edge(function, shape.preheader).clone();
    let (block, mark) = place_mark(function, shape.preheader, &entry, plan);
    far_from(function, block, &entry, mark, entry.clone());

    let latch = shape.copy_of(shape.latch, &rounds[plan.factor - 1]);
    let back = shape.edge(function, latch).clone();
    let terminator = std::mem::take(&mut function.blocks[latch].terminator);
    let last_test = function.blocks.alloc(Block { terminator, ..Block::default() });
    far_from(function, latch, &back, mark, Target::to(last_test));
}

/// Computes the mark: while the counter is short of it, every test of a long round would pass but
/// the last. That one passes too, or else tests the very value that is then compared with the mark,
/// so a counter that wraps past the bound cannot start another long round.
///
/// Goes to `fallback` where that arithmetic would wrap, and else to the block given.
fn place_mark(
    function: &mut Function,
    mut block: BlockId,
    fallback: &Target,
    plan: &Plan,
) -> (BlockId, ValueId) {
    let Limit { counter, relation, bound, .. } = plan.limit;
    let location = counter.location;
    let steps = function.new_integer(&Type::Int32, plan.factor as i128 - 1);
    let mut compute = |op, args: [ValueId; 2]| {
        function.append(block, Op::Binary(op), &args, Type::Int32, location)
    };
    let span = compute(BinaryOp::Mul, [counter.step, steps]);
    let mark = compute(BinaryOp::Sub, [bound, span]);
    let mut guards = vec![(if matches!(relation, Lt | Le) { Lt } else { Gt }, [mark, bound])];
    if function.is_computed(counter.step) {
        let [least, most] = [1, MAX_STEP].map(|number| function.new_integer(&Type::Int32, number));
        guards.extend([(Ge, [counter.step, least]), (Le, [counter.step, most])]);
    }
    for (test, args) in guards {
        block = guard(function, block, test, args, fallback, location);
    }
    (block, mark)
}
