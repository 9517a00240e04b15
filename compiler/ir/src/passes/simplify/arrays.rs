//! Rules for arrays and strings.

use smallvec::smallvec;
use udonc_program::{Type, Value};

use super::Simplifier;
use crate::analysis::Order;
use crate::evaluate::MAX_FOLDED_TEXT;
use crate::{Bounds, Inst, Op, ValueId, Values};

impl Simplifier<'_> {
    pub(super) fn array_rules(&mut self, inst: &mut Inst) -> Option<Values> {
        match (&mut inst.op, inst.args.as_slice()) {
            (Op::ArrayLength, &[array]) => {
                self.facts().length(array).map(|length| smallvec![length])
            }
            (Op::ArrayGet(bounds) | Op::ArraySet(bounds), &[array, index, ..]) => {
                if self.is_in_bounds(array, index) {
                    *bounds = Bounds::Known;
                }
                None
            }
            (Op::ArrayCopy, &[.., count]) => (self.function.integer(count)? == 0).then(Values::new),
            _ => None,
        }
    }

    fn is_in_bounds(&self, array: ValueId, index: ValueId) -> bool {
        let (facts, function) = (self.facts(), &*self.function);
        let is_below = |length| facts.order(function, index, length) == Order::LESS;
        self.range(index).is_some_and(|range| {
            range.low >= 0
                && (range.high < facts.length_range(function, array).low
                    || facts.length(array).is_some_and(is_below))
        })
    }

    /// Joins neighbouring constants, and drops empty ones.
    pub(super) fn concat_rules(&mut self, parts: &[ValueId]) -> Option<ValueId> {
        let mut joined = Values::new();
        for &part in parts {
            let text = |value| match self.function.constant(value) {
                Some(Value::String(text)) => Some(text),
                _ => None,
            };
            match (joined.last().copied().and_then(text), text(part)) {
                (_, Some(text)) if text.is_empty() => {}
                (Some(left), Some(right)) if left.len() + right.len() <= MAX_FOLDED_TEXT => {
                    let both = Value::String(left.iter().chain(right.iter()).copied().collect());
                    joined.pop();
                    joined.push(self.constant(Type::String, both));
                }
                _ => joined.push(part),
            }
        }
        match *joined {
            [only] => Some(only),
            _ => (joined.len() < parts.len()).then(|| self.emit(Op::Concat, &joined, Type::String)),
        }
    }
}
