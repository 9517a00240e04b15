//! The ways in which two values may compare.

use crate::Comparison;
use crate::integer::Range;

/// A set of outcomes: less, equal, greater, and unordered, which only a NaN gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Order(u8);

impl Order {
    const NONE: Order = Order(0);
    pub(crate) const LESS: Order = Order(0b0001);
    pub(crate) const EQUAL: Order = Order(0b0010);
    pub(crate) const GREATER: Order = Order(0b0100);
    const UNORDERED: Order = Order(0b1000);

    pub(crate) const AT_MOST: Order = Order::LESS.or(Order::EQUAL);
    pub(crate) const AT_LEAST: Order = Order::GREATER.or(Order::EQUAL);
    pub(crate) const ORDERED: Order = Order::AT_MOST.or(Order::GREATER);
    pub(crate) const ANY: Order = Order::ORDERED.or(Order::UNORDERED);

    /// The outcomes for which `comparison` is true.
    pub(crate) fn of(comparison: Comparison) -> Order {
        match comparison {
            Comparison::Eq => Order::EQUAL,
            Comparison::Ne => Order::EQUAL.complement(),
            Comparison::Lt => Order::LESS,
            Comparison::Le => Order::AT_MOST,
            Comparison::Gt => Order::GREATER,
            Comparison::Ge => Order::AT_LEAST,
        }
    }

    pub(crate) fn between(a: Range, b: Range) -> Order {
        let overlap = a.low <= b.high && b.low <= a.high;
        let (less, greater) = (a.low < b.high, a.high > b.low);
        Order::LESS.when(less).or(Order::EQUAL.when(overlap)).or(Order::GREATER.when(greater))
    }

    pub(crate) fn complement(self) -> Order {
        Order(self.0 ^ Order::ANY.0)
    }

    /// The same relation, seen from the other value.
    pub(crate) fn reversed(self) -> Order {
        self.and(Order::EQUAL.or(Order::UNORDERED))
            .or(Order::LESS.when(Order::GREATER.implies(self)))
            .or(Order::GREATER.when(Order::LESS.implies(self)))
    }

    fn when(self, is_possible: bool) -> Order {
        if is_possible { self } else { Order::NONE }
    }

    const fn or(self, other: Order) -> Order {
        Order(self.0 | other.0)
    }

    pub(crate) fn and(self, other: Order) -> Order {
        Order(self.0 & other.0)
    }

    pub(crate) fn implies(self, other: Order) -> bool {
        self.and(other) == self
    }

    /// What `comparison` gives, if all these outcomes agree.
    pub(crate) fn decides(self, comparison: Comparison) -> Option<bool> {
        let wanted = Order::of(comparison);
        [(wanted, true), (wanted.complement(), false)]
            .into_iter()
            .find_map(|(outcomes, answer)| self.implies(outcomes).then_some(answer))
    }
}
