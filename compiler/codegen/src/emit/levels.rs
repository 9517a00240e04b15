//! Copies a cycle of calls for its first levels. Each copy has a frame of its own, so it saves nothing.

use indexmap::IndexMap;
use udonc_ir::{CallGraph, FuncId, Module, Op};

/// Most calls are deep ones, so fewer copies than this would add code and save next to nothing.
const MIN_LEVELS: usize = 4;
const MAX_LEVELS: usize = 16;
/// How many IR instructions the copies may add, for one cycle of calls and for a module.
const CYCLE_BUDGET: usize = 480;
const MODULE_BUDGET: usize = 1440;

/// Makes each level's recursive calls go to the next level. Only the last is still recursive.
pub(super) fn copy_per_depth(module: &mut Module) {
    let calls = CallGraph::new(module);
    let size = |members: &[FuncId]| -> usize {
        let blocks = members.iter().flat_map(|&id| module.functions[id].blocks.values());
        blocks.map(|block| block.insts.len() + 1).sum()
    };
    let cycles = calls.components().iter().filter(|members| calls.is_recursive(members[0]));
    let cycles: Vec<_> = cycles.map(|members| (members, size(members))).collect();
    let budget = CYCLE_BUDGET.min(MODULE_BUDGET / cycles.len().max(1));
    for (members, size) in cycles.into_iter().filter(|(_, size)| budget / size >= MIN_LEVELS) {
        let mut level = members.clone();
        for _ in 0..MAX_LEVELS.min(budget / size) {
            let copy = |&id: &FuncId| (id, module.functions.alloc(module.functions[id].clone()));
            let next: IndexMap<_, _> = level.iter().map(copy).collect();
            for &id in next.keys().chain(next.values()) {
                let blocks = module.functions[id].blocks.values_mut();
                for inst in blocks.flat_map(|block| &mut block.insts) {
                    if let Op::Call(callee) = &mut inst.op {
                        *callee = next.get(callee).copied().unwrap_or(*callee);
                    }
                }
            }
            level = next.into_values().collect();
        }
    }
}
