//! Moves a recursive function's base case into its callers. Half the calls in a tree of them are to
//! its leaves, and those are then not made.

use super::splice::{rebuild, splice};
use crate::analysis::block_size;
use crate::{
    Block, BlockId, CallGraph, FuncId, Function, Inline, Inst, Module, Op, Terminator, tidy,
};

/// The most code in the test and the early return together, and the most calls that get it.
const MAX_SIZE: usize = 6;
const MAX_CALLS: usize = 10;

/// Gives the functions that changed.
pub(super) fn run(module: &mut Module, functions: &[FuncId]) -> Vec<FuncId> {
    let graph = CallGraph::new(module);
    let mut changed = Vec::new();
    for &id in functions.iter().filter(|&&id| graph.is_recursive(id)) {
        let callers: Vec<_> = graph.callers(id).collect();
        let insts = callers.iter().flat_map(|&caller| module.functions[caller].insts());
        let calls: Vec<_> = insts.filter(|inst| inst.op == Op::Call(id)).collect();
        if calls.len() > MAX_CALLS || module.entries.iter().any(|entry| entry.function == id) {
            continue;
        }
        let Some(call) = calls.first().copied().cloned() else { continue };
        let Some(front) = module.edit(id, |function, module| split(function, module, call)) else {
            continue;
        };
        for &caller in &callers {
            module.edit(caller, |function, module| inline_front(function, module, id, &front));
        }
        changed.extend(callers.into_iter().chain([id]));
    }
    changed
}

/// Takes the base case out of `function`. Gives a function that handles it, or else makes `call`.
fn split(function: &mut Function, module: &Module, call: Inst) -> Option<Function> {
    let entry = &function.blocks[function.entry];
    let Terminator::Branch { then, otherwise, .. } = &entry.terminator else { return None };
    let is_base = |block: BlockId| {
        let base = &function.blocks[block];
        matches!(base.terminator, Terminator::Return(_))
            && base.insts.iter().all(|inst| !matches!(inst.op, Op::Call(_)))
            && block_size(entry) + block_size(base) <= MAX_SIZE
    };
    let (rest, _) = [(then, otherwise), (otherwise, then)]
        .into_iter()
        .find(|(rest, base)| rest.block != base.block && is_base(base.block))?;
    // What is left keeps the entry's instructions, so they must do no harm twice.
    if function.inline == Inline::Never
        || !entry.insts.iter().all(|inst| module.is_removable(function, inst))
    {
        return None;
    }
    let rest = rest.clone();
    let mut front = function.clone();
    let results = function.results.iter().map(|ty| front.new_value(ty.clone())).collect();
    let call = Inst { args: front.params().into(), results, ..call };
    let terminator = Terminator::Return(call.results.clone());
    let params = std::mem::take(&mut front.blocks[rest.block].params);
    let recursing = front.blocks.alloc(Block { params, insts: vec![call], terminator });
    front.redirect(front.entry, rest.block, recursing);
    tidy(&mut front, module);
    let entry = function.entry;
    function.blocks[entry].terminator = Terminator::Jump(rest);
    Some(front)
}

fn inline_front(function: &mut Function, module: &mut Module, callee: FuncId, front: &Function) {
    for block in function.block_ids() {
        rebuild(function, block, |function, block, inst| {
            (inst.op == Op::Call(callee)).then(|| splice(function, module, block, inst, front))
        });
    }
}
