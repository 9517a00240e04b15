//! What each instruction tells of its result and its operands.

use udonc_program::{Type, Value};

use super::{Change, Facts, Order};
use crate::integer::{Range, bits};
use crate::{BinaryOp, Function, Inst, Module, Op, ValueId};

const LENGTHS: Range = Range { low: 0, high: i32::MAX as i128 };

impl Facts {
    /// Moves past an instruction, which did not halt.
    pub(crate) fn learn(&mut self, module: &Module, function: &Function, inst: &Inst) {
        if let &[result] = inst.results.as_slice() {
            self.definitions.insert(result, (inst.op, inst.args.clone()));
            if let Some(range) = self.result_range(module, function, inst) {
                self.narrow(function, result, range);
                self.relate(function, result);
            }
        }
        match (inst.op, inst.args.as_slice(), inst.results.as_slice()) {
            (Op::ArrayNew, &[length], &[array]) | (Op::ArrayLength, &[array], &[length]) => {
                self.narrow(function, length, LENGTHS);
                self.set_length(array, length);
            }
            (Op::ArrayClone, &[original], &[array]) => {
                if let Some(length) = self.length(original) {
                    self.set_length(array, length);
                }
            }
            (Op::ArrayGet(_) | Op::ArraySet(_), &[array, index, ..], _) => {
                let most = self.length_range(function, array).high;
                self.narrow(function, index, Range::new(0, most - 1));
                if let Some(length) = self.length(array) {
                    self.assume_order(function, index, length, Order::LESS);
                }
            }
            _ => {}
        }
    }

    pub(crate) fn result_range(
        &self,
        module: &Module,
        function: &Function,
        inst: &Inst,
    ) -> Option<Range> {
        let &[result] = inst.results.as_slice() else { return None };
        let whole = Range::of_type(function.ty(result))?;
        let range = |index: usize| self.range(function, inst.args[index]);
        let exact = match inst.op {
            Op::Neg => Range::only(0).apply(BinaryOp::Sub, range(0)?, 0),
            Op::Not => Range::only(1).apply(BinaryOp::Sub, range(0)?, 0),
            Op::Binary(op) => self.binary_range(function, op, inst.args[0], inst.args[1]),
            Op::Compare(comparison) => {
                let order = self.order(function, inst.args[0], inst.args[1]);
                order.decides(comparison).map(|answer| Range::only(answer.into()))
            }
            Op::Convert if *function.ty(result) != Type::Boolean => {
                Some(whole.intersection(range(0)?))
            }
            Op::ArrayLength => Some(self.length_range(function, inst.args[0])),
            Op::Extern(id) => self.extern_range(function, &module[id].signature, &inst.args),
            _ => None,
        };
        exact.filter(|&exact| whole.includes(exact))
    }

    /// `None` if the operation may wrap.
    pub(crate) fn binary_range(
        &self,
        function: &Function,
        op: BinaryOp,
        a: ValueId,
        b: ValueId,
    ) -> Option<Range> {
        let (ty, left, right) =
            (function.ty(a), self.range(function, a)?, self.range(function, b)?);
        let mut exact = left.apply(op, right, bits(ty))?;
        if op == BinaryOp::Sub {
            let order = self.order(function, a, b);
            if order.implies(Order::AT_LEAST) {
                let least = i128::from(order == Order::GREATER);
                exact = exact.intersection(Range::new(least, exact.high));
            }
        }
        Range::of_type(ty)?.includes(exact).then_some(exact)
    }

    pub(crate) fn length_range(&self, function: &Function, array: ValueId) -> Range {
        let original = match self.definition(array) {
            Some((Op::ArrayClone, &[original])) => original,
            _ => array,
        };
        match function.constant(original) {
            Some(Value::Array(array)) => Range::only(array.len() as i128),
            _ => self.length(array).and_then(|it| self.range(function, it)).unwrap_or(LENGTHS),
        }
    }

    /// How the result of an operation that does not wrap compares with its first operand.
    pub(super) fn direction(
        &self,
        function: &Function,
        value: ValueId,
    ) -> Option<(ValueId, Order)> {
        let (Op::Binary(op), &[a, b]) = self.definition(value)? else { return None };
        self.binary_range(function, op, a, b)?;
        let sign = Order::between(self.range(function, b)?, Range::only(0));
        match op {
            BinaryOp::Add => Some((a, sign)),
            BinaryOp::Sub => Some((a, sign.reversed())),
            BinaryOp::Shr | BinaryOp::And | BinaryOp::Div | BinaryOp::Rem => {
                self.is_natural(function, a).then_some((a, Order::AT_MOST))
            }
            _ => None,
        }
    }

    fn relate(&mut self, function: &Function, result: ValueId) {
        if let Some((operand, order)) = self.direction(function, result)
            && order != Order::ORDERED
        {
            self.assume_order(function, result, operand, order);
        }
        if let Some((Op::Binary(BinaryOp::Rem), &[_, divisor])) = self.definition(result)
            && self.is_natural(function, divisor)
        {
            self.assume_order(function, result, divisor, Order::LESS);
        }
    }

    fn extern_range(
        &self,
        function: &Function,
        signature: &str,
        args: &[ValueId],
    ) -> Option<Range> {
        let (owner, rest) = signature.split_once(".__")?;
        let range = |index: usize| self.range(function, *args.get(index)?);
        let pick = |a: Range, b: Range, by: fn(i128, i128) -> i128| {
            Range::new(by(a.low, b.low), by(a.high, b.high))
        };
        match (owner, rest.split_once("__")?.0) {
            ("SystemString", "get_Length") => Some(LENGTHS),
            ("SystemMath" | "UnityEngineMathf", "Min") => {
                Some(pick(range(0)?, range(1)?, i128::min))
            }
            ("SystemMath" | "UnityEngineMathf", "Max") => {
                Some(pick(range(0)?, range(1)?, i128::max))
            }
            ("SystemMath" | "UnityEngineMathf", "Clamp") => Some(range(1)?.union(range(2)?)),
            _ => None,
        }
    }

    fn set_length(&mut self, array: ValueId, length: ValueId) {
        if self.length(array).is_none() {
            self.lengths.insert(array, length);
            self.log.push(Change::Length(array));
        }
    }
}
