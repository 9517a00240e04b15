//! Copies out the first round of a loop whose first values make much of that round fold away.
//!
//! Counted loops are left to unrolling. The others tend to be short, so one round is a fair share.

use super::{Nest, Shape};
use crate::BinaryOp::{Add, And, Mul, Or, Shl, Shr, Sub, Xor};
use crate::passes::Budget;
use crate::ssa::Copier;
use crate::{Function, Inst, Module, Op, ValueId};

const MAX_SIZE: usize = 30;
const MIN_SAVING: usize = 2;

pub(in crate::passes) fn run(
    function: &mut Function,
    module: &Module,
    heat: u32,
    budget: &mut Budget,
) -> bool {
    let Some(nest) = Nest::prepare(function, module) else { return false };
    let mut shapes = nest.innermost();
    shapes.retain(|shape| {
        let (size, heat) = (shape.size(function), shape.heat_around(heat));
        heat > 0
            && size <= MAX_SIZE
            && shape.limit(function, shape.latch).is_none()
            && saving(function, shape) >= MIN_SAVING
            && budget.spend(size, heat)
    });
    let mut copier = Copier::default();
    for shape in &shapes {
        let first_round = copier.copy(function, shape.blocks)[0];
        function.redirect(shape.preheader, shape.header, first_round);
    }
    copier.finish(function);
    !shapes.is_empty()
}

/// How many operations have a parameter that starts at zero, where zero makes them needless.
fn saving(function: &Function, shape: &Shape) -> usize {
    let (header, entry) = (&function.blocks[shape.header], shape.edge(function, shape.preheader));
    let starts_at_zero = |value: &ValueId| {
        let mut params = header.params.iter().zip(&entry.args);
        params.any(|(param, &first)| param == value && function.integer(first) == Some(0))
    };
    let folds = |inst: &&Inst| match inst.op {
        Op::Binary(Add | Mul | And | Or | Xor | Shl | Shr) => inst.args.iter().any(starts_at_zero),
        Op::Binary(Sub) => starts_at_zero(&inst.args[1]),
        _ => false,
    };
    shape.insts(function).filter(folds).count()
}
