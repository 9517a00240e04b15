//! The ways in which two values may compare.

use crate::Comparison;
use crate::integer::Range;

/// A set of outcomes: less, equal, greater, and unordered, which only a NaN gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Order(u8);

impl Order {
    pub(crate) const LESS: Order = Order(1);
    pub(crate) const EQUAL: Order = Order(2);
    pub(crate) const AT_MOST: Order = Order(3);
    pub(crate) const GREATER: Order = Order(4);
    pub(crate) const AT_LEAST: Order = Order(6);
    pub(crate) const ORDERED: Order = Order(7);
    pub(crate) const ANY: Order = Order(15);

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
        Order(u8::from(a.low < b.high) | u8::from(overlap) << 1 | u8::from(a.high > b.low) << 2)
    }

    pub(crate) fn complement(self) -> Order {
        Order(self.0 ^ Order::ANY.0)
    }

    /// The same relation, seen from the other value.
    pub(crate) fn reversed(self) -> Order {
        Order(self.0 & 0b1010 | (self.0 & 1) << 2 | (self.0 & 4) >> 2)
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

impl Comparison {
    /// The opposite test. For floats that holds only of `Eq` and `Ne`, because of NaN.
    pub fn negated(self) -> Comparison {
        match self {
            Comparison::Eq => Comparison::Ne,
            Comparison::Ne => Comparison::Eq,
            Comparison::Lt => Comparison::Ge,
            Comparison::Le => Comparison::Gt,
            Comparison::Gt => Comparison::Le,
            Comparison::Ge => Comparison::Lt,
        }
    }

    /// The same test with its operands exchanged.
    pub(crate) fn swapped(self) -> Comparison {
        match self {
            Comparison::Eq | Comparison::Ne => self,
            Comparison::Lt => Comparison::Gt,
            Comparison::Le => Comparison::Ge,
            Comparison::Gt => Comparison::Lt,
            Comparison::Ge => Comparison::Le,
        }
    }
}
