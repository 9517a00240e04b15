//! Turns a function's call to itself into a jump, where it returns just what the call gives.

use crate::{Block, FuncId, Function, Op, Target, Terminator};

pub(super) fn run(function: &mut Function, id: FuncId) -> bool {
    let start = function.entry;
    let mut changed = false;
    for block in function.blocks.values_mut() {
        let Block { insts, terminator, .. } = block;
        if let Terminator::Return(values) = terminator
            && let Some(call) =
                insts.pop_if(|last| last.op == Op::Call(id) && last.results == *values)
        {
            *terminator = Terminator::Jump(Target { block: start, args: call.args.to_vec() });
            changed = true;
        }
    }
    if changed {
        function.entry = function.new_forwarder(start);
    }
    changed
}
