//! What is known of values at one point of a function: the range of each integer, and how pairs
//! compare. It comes from definitions, from the branches taken and from the checks passed.

mod order;
mod transfer;
mod walk;

use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::integer::{Range, is_integral};
use crate::{BinaryOp, Function, Op, ValueId, Values};
pub(crate) use order::Order;
pub(crate) use walk::{Condition, Walk, edges};

/// How far a chain such as `i < n <= length` is followed, and how many of each value's bounds.
const CHAIN_LENGTH: u32 = 3;
const BOUNDS_TRIED: usize = 4;

#[derive(Default)]
pub(crate) struct Facts {
    definitions: ArenaMap<ValueId, (Op, Values)>,
    lengths: ArenaMap<ValueId, ValueId>,
    ranges: ArenaMap<ValueId, Range>,
    /// Keyed with the lesser id first.
    orders: FxHashMap<(ValueId, ValueId), Order>,
    /// The integers that each one is at most.
    upper_bounds: FxHashMap<ValueId, SmallVec<[ValueId; 2]>>,
    log: Vec<Change>,
}

/// What to put back when a scope ends.
enum Change {
    Range(ValueId, Range),
    Order((ValueId, ValueId), Order),
    UpperBound(ValueId),
    Length(ValueId),
}

#[derive(Clone, Copy)]
pub(crate) struct Scope(usize);

impl Facts {
    pub(crate) fn definition(&self, value: ValueId) -> Option<(Op, &[ValueId])> {
        self.definitions.get(value).map(|(op, args)| (*op, args.as_slice()))
    }

    /// A value at hand that is the array's length.
    pub(crate) fn length(&self, array: ValueId) -> Option<ValueId> {
        self.lengths.get(array).copied()
    }

    /// `None` unless the value is an integer, a `Char` or a `Boolean`.
    pub(crate) fn range(&self, function: &Function, value: ValueId) -> Option<Range> {
        (self.ranges.get(value).copied())
            .or_else(|| function.integer(value).map(Range::only))
            .or_else(|| Range::of_type(function.ty(value)))
    }

    pub(crate) fn is_natural(&self, function: &Function, value: ValueId) -> bool {
        self.range(function, value).is_some_and(|range| range.low >= 0)
    }

    /// How `a` may compare with `b`.
    pub(crate) fn order(&self, function: &Function, a: ValueId, b: ValueId) -> Order {
        let (Some(left), Some(right)) = (self.range(function, a), self.range(function, b)) else {
            return self.recorded_order(a, b);
        };
        if a == b {
            return Order::EQUAL;
        }
        (Order::between(left, right).and(self.recorded_order(a, b)))
            .and(self.chained_order(a, b, CHAIN_LENGTH))
            .and(self.chained_order(b, a, CHAIN_LENGTH).reversed())
            .and(self.successor_order(function, a, b))
            .and(self.successor_order(function, b, a).reversed())
    }

    pub(crate) fn scope(&self) -> Scope {
        Scope(self.log.len())
    }

    /// Forgets what has been learnt since `scope` began, except the definitions.
    pub(crate) fn close(&mut self, scope: Scope) {
        for change in self.log.drain(scope.0..).rev() {
            match change {
                Change::Range(value, range) => self.ranges[value] = range,
                Change::Order(pair, order) => _ = self.orders.insert(pair, order),
                Change::UpperBound(value) => _ = self.upper_bounds.entry(value).or_default().pop(),
                Change::Length(array) => _ = self.lengths.remove(array),
            }
        }
    }

    /// Learns that `value` is in `range`, and so what made it true or false.
    pub(crate) fn assume_range(&mut self, function: &Function, value: ValueId, range: Range) {
        let mut pending = SmallVec::<[_; 4]>::from_slice(&[(value, range)]);
        while let Some((value, range)) = pending.pop() {
            let Some(narrowed) = self.narrow(function, value, range) else { continue };
            let (Some(number), Some((op, args))) = (narrowed.single(), self.definition(value))
            else {
                continue;
            };
            let is_boolean = !is_integral(function.ty(value));
            match (op, args) {
                (Op::Compare(comparison), &[a, b]) => {
                    let if_true = Order::of(comparison);
                    let order = if number == 1 { if_true } else { if_true.complement() };
                    self.assume_order(function, a, b, order);
                }
                (Op::Not, &[a]) => pending.push((a, Range::only(1 - number))),
                (Op::Binary(BinaryOp::And), &[a, b]) if is_boolean && number == 1 => {
                    pending.extend([(a, narrowed), (b, narrowed)]);
                }
                (Op::Binary(BinaryOp::Or), &[a, b]) if number == 0 => {
                    pending.extend([(a, narrowed), (b, narrowed)]);
                }
                _ => {}
            }
        }
    }

    pub(crate) fn assume_order(
        &mut self,
        function: &Function,
        a: ValueId,
        b: ValueId,
        order: Order,
    ) {
        let ranges = self.range(function, a).zip(self.range(function, b));
        let order = order.and(self.recorded_order(a, b));
        let (pair, keyed) = if a < b { ((a, b), order) } else { ((b, a), order.reversed()) };
        let old = self.orders.insert(pair, keyed).unwrap_or(Order::ANY);
        self.log.push(Change::Order(pair, old));
        if let Some((left, right)) = ranges {
            self.bound(function, a, order.and(Order::ORDERED), b, right);
            self.bound(function, b, order.and(Order::ORDERED).reversed(), a, left);
        }
    }

    /// Learns what follows for `value` from its standing in `order` to `other`.
    fn bound(
        &mut self,
        function: &Function,
        value: ValueId,
        order: Order,
        other: ValueId,
        of_other: Range,
    ) {
        let Some(mut range) = self.range(function, value) else { return };
        let is_unequal = !Order::EQUAL.implies(order);
        let gap = i128::from(is_unequal);
        if order.implies(Order::AT_MOST) {
            range.high = of_other.high - gap;
            if function.is_computed(value) && function.is_computed(other) {
                self.upper_bounds.entry(value).or_default().push(other);
                self.log.push(Change::UpperBound(value));
            }
        }
        if order.implies(Order::AT_LEAST) {
            range.low = of_other.low + gap;
        }
        if is_unequal && let Some(excluded) = of_other.single() {
            range = range.without(excluded);
        }
        self.narrow(function, value, range);
    }

    /// Gives the new range, if there is anything new in it.
    fn narrow(&mut self, function: &Function, value: ValueId, range: Range) -> Option<Range> {
        let old = self.range(function, value).filter(|_| function.is_computed(value))?;
        let new = Some(old.intersection(range)).filter(|&new| new != old)?;
        self.ranges.insert(value, new);
        self.log.push(Change::Range(value, old));
        Some(new)
    }

    fn recorded_order(&self, a: ValueId, b: ValueId) -> Order {
        let order = self.orders.get(&(a.min(b), a.max(b))).copied().unwrap_or(Order::ANY);
        if a < b { order } else { order.reversed() }
    }

    /// What follows from at most `length` steps through the upper bounds of `a`.
    fn chained_order(&self, a: ValueId, b: ValueId, length: u32) -> Order {
        let bounds = self.upper_bounds.get(&a).filter(|_| length > 0).into_iter().flatten();
        bounds.rev().take(BOUNDS_TRIED).fold(Order::ORDERED, |known, &middle| {
            let rest =
                if middle == b { Order::EQUAL } else { self.chained_order(middle, b, length - 1) };
            if !rest.implies(Order::AT_MOST) {
                return known;
            }
            let first = self.recorded_order(a, middle).and(Order::ORDERED);
            let is_strict = first == Order::LESS || rest == Order::LESS;
            known.and(if is_strict { Order::LESS } else { Order::AT_MOST })
        })
    }

    /// `x + 1 <= b` where `x < b`.
    fn successor_order(&self, function: &Function, a: ValueId, b: ValueId) -> Order {
        match self.definition(a) {
            Some((Op::Binary(BinaryOp::Add), &[x, one]))
                if function.integer(one) == Some(1)
                    && self.chained_order(x, b, CHAIN_LENGTH) == Order::LESS =>
            {
                Order::AT_MOST
            }
            _ => Order::ANY,
        }
    }
}
