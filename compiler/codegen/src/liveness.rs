//! Which values are still needed at each point of a function.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use la_arena::ArenaMap;
use udonc_ir::{BlockId, Cfg, Function, Inst, ValueId, ValueKind};

pub(crate) type Live = BTreeSet<ValueId>;

/// Calls `visit` on each instruction, with the tracked values that are used after it.
pub(crate) fn for_each_inst(
    function: &Function,
    cfg: &Cfg,
    is_tracked: impl Fn(&ValueId) -> bool,
    mut visit: impl FnMut(&Inst, &Live),
) {
    let mut needed = ArenaMap::<BlockId, Vec<ValueId>>::new();
    for (block, value) in live_in(function, cfg, &is_tracked) {
        needed.entry(block).or_default().push(value);
    }
    let is_tracked = |value: &ValueId| is_tracked(value) && is_computed(function, *value);
    for &id in cfg.reverse_postorder() {
        let block = &function.blocks[id];
        let mut live: Live =
            cfg.successors(id).filter_map(|it| needed.get(it)).flatten().copied().collect();
        live.extend(block.terminator.uses().filter(is_tracked));
        for inst in block.insts.iter().rev() {
            for result in &inst.results {
                live.remove(result);
            }
            visit(inst, &live);
            live.extend(inst.args.iter().copied().filter(is_tracked));
        }
    }
}

/// Each block with each tracked value that it needs from before it, in the order of the values. This
/// walks back from each use to its definition, so the work is that of the live ranges.
pub(crate) fn live_in(
    function: &Function,
    cfg: &Cfg,
    is_tracked: impl Fn(&ValueId) -> bool,
) -> impl Iterator<Item = (BlockId, ValueId)> {
    let mut defined_in = ArenaMap::new();
    let mut pending = Vec::new();
    for &id in cfg.reverse_postorder() {
        let block = &function.blocks[id];
        let results = block.insts.iter().flat_map(|inst| &inst.results);
        defined_in.extend(block.params.iter().chain(results).map(|&value| (value, id)));
        let args = block.insts.iter().flat_map(|inst| inst.args.iter().copied());
        let uses = args.chain(block.terminator.uses());
        let tracked = uses.filter(|it| is_tracked(it) && is_computed(function, *it));
        pending.extend(tracked.map(|value| (id, value)));
    }
    pending.sort_unstable_by_key(|&(_, value)| Reverse(value));
    // One value is finished before the next is begun, so a block need only know the last.
    let mut last_found = ArenaMap::new();
    std::iter::from_fn(move || {
        loop {
            let (block, value) = pending.pop()?;
            if defined_in[value] != block && last_found.insert(block, value) != Some(value) {
                pending.extend(cfg.predecessors(block).map(|predecessor| (predecessor, value)));
                return Some((block, value));
            }
        }
    })
}

fn is_computed(function: &Function, value: ValueId) -> bool {
    matches!(function.values[value].kind, ValueKind::Computed)
}
