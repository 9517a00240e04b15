//! Moves a loop's test from its top to its bottom, by giving the way in a copy of the header.
//!
//! That saves a jump in each round, often folds the first test, and shows that the body runs.

use super::{Nest, Shape};
use crate::analysis::block_size;
use crate::ssa::Copier;
use crate::{Function, Module, Terminator};

const MAX_HEADER: usize = 10;

pub(in crate::passes) fn run(function: &mut Function, module: &Module) -> bool {
    rotate_where(function, module, |function, shape| {
        block_size(&function.blocks[shape.header]) <= MAX_HEADER
            && matches!(function.blocks[shape.latch].terminator, Terminator::Jump(_))
    })
}

/// Rotates only loops that test a flag from the round before, as `a..=b` does. The comparison
/// that sets the flag then becomes the test.
pub(in crate::passes) fn flags(function: &mut Function, module: &Module) -> bool {
    rotate_where(function, module, |function, shape| {
        let header = &function.blocks[shape.header];
        header.insts.is_empty() && header.params.contains(&header.terminator.operands()[0])
    })
}

fn rotate_where(
    function: &mut Function,
    module: &Module,
    is_wanted: impl Fn(&Function, &Shape) -> bool,
) -> bool {
    let Some(nest) = Nest::prepare(function, module) else { return false };
    let is_tested_first = |shape: &Shape| {
        shape.header != shape.latch && shape.exit_test(function, shape.header).is_some()
    };
    let shapes: Vec<_> = nest
        .shapes()
        .filter(|shape| is_tested_first(shape) && is_wanted(function, shape))
        .collect();
    let mut copier = Copier::default();
    for shape in &shapes {
        let guard = copier.copy(function, &[shape.header])[0];
        function.redirect(shape.preheader, shape.header, guard);
    }
    copier.finish(function);
    !shapes.is_empty()
}
