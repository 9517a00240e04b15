//! Counters: the parameters of a loop that change by the same step in every round.

use udonc_program::Type;

use super::Shape;
use crate::{BinaryOp, BlockId, Comparison, Function, LocationId, Op, ValueId};

#[derive(Clone, Copy)]
pub(super) struct Counter {
    /// Among the header's parameters.
    pub(super) index: usize,
    pub(super) value: ValueId,
    pub(super) first: ValueId,
    pub(super) step: ValueId,
    /// `value + step`.
    pub(super) next: ValueId,
    pub(super) location: LocationId,
}

/// A test that lets the loop go on while `counter` stands in `relation` to `bound`.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub(super) counter: Counter,
    /// Whether it tests the counter's next value.
    pub(super) is_of_next: bool,
    pub(super) relation: Comparison,
    pub(super) bound: ValueId,
    /// The branch's answer when the loop goes on.
    pub(super) stays_on: bool,
}

impl Shape<'_> {
    pub(super) fn counters(&self, function: &Function) -> Vec<Counter> {
        let (entry, back) = (self.edge(function, self.preheader), self.edge(function, self.latch));
        let counter = |(index, &value): (usize, &ValueId)| {
            let next = back.args[index];
            let sum = self.nest.definitions.inst(function, next)?;
            let step = sum.other_operand(value).filter(|_| sum.op == Op::Binary(BinaryOp::Add))?;
            let (first, location) = (entry.args[index], sum.location);
            let counts = *function.ty(value) == Type::Int32 && self.is_invariant(step);
            counts.then_some(Counter { index, value, first, step, next, location })
        };
        function.blocks[self.header].params.iter().enumerate().filter_map(counter).collect()
    }

    /// The limit that the branch at the end of `block` sets.
    pub(super) fn limit(&self, function: &Function, block: BlockId) -> Option<Limit> {
        let (condition, stays_on) = self.exit_test(function, block)?;
        let (test, a, b) = self.nest.definitions.inst(function, condition)?.as_comparison()?;
        let test = if stays_on { test } else { test.negated() };
        let (tested, relation, bound) =
            if self.is_invariant(b) { (a, test, b) } else { (b, test.swapped(), a) };
        let counter =
            self.counters(function).into_iter().find(|c| [c.value, c.next].contains(&tested))?;
        let is_of_next = tested == counter.next;
        self.is_invariant(bound).then_some(Limit { counter, is_of_next, relation, bound, stays_on })
    }
}
