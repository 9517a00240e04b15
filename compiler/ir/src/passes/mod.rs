//! The optimiser.

use crate::{CallGraph, Module, tidy, verify};

/// Makes the module cheaper to run. No [`crate::Op::Ownership`] may be left in it.
pub fn optimise(module: &mut Module, verify_each_pass: bool) {
    for id in CallGraph::new(module).bottom_up() {
        module.edit(id, |function, module| tidy(function, module));
    }
    if verify_each_pass && let Err(error) = verify(module) {
        panic!("tidying broke the IR: {error}");
    }
}
