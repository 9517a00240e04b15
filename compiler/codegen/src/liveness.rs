//! Which values are still needed at each point of a function.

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
    let live_in = live_in(function, cfg, &is_tracked);
    let is_tracked = |value: &ValueId| is_tracked(value) && is_computed(function, *value);
    for &id in cfg.reverse_postorder() {
        let block = &function.blocks[id];
        let mut live: Live =
            cfg.successors(id).filter_map(|it| live_in.get(it)).flatten().copied().collect();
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

/// The tracked values that each block needs from before it. This walks back from each use to its
/// definition, so the work is that of the live ranges.
pub(crate) fn live_in(
    function: &Function,
    cfg: &Cfg,
    is_tracked: impl Fn(&ValueId) -> bool,
) -> ArenaMap<BlockId, Live> {
    let mut defined_in = ArenaMap::new();
    let mut pending = Vec::new();
    for &id in cfg.reverse_postorder() {
        let block = &function.blocks[id];
        for &value in block.params.iter().chain(block.insts.iter().flat_map(|inst| &inst.results)) {
            defined_in.insert(value, id);
        }
        let uses = block
            .insts
            .iter()
            .flat_map(|inst| inst.args.iter().copied())
            .chain(block.terminator.uses());
        pending.extend(
            uses.filter(|it| is_tracked(it) && is_computed(function, *it)).map(|value| (value, id)),
        );
    }
    let mut live_in: ArenaMap<BlockId, Live> = ArenaMap::new();
    while let Some((value, block)) = pending.pop() {
        if defined_in[value] != block && live_in.entry(block).or_default().insert(value) {
            pending.extend(cfg.predecessors(block).map(|predecessor| (value, predecessor)));
        }
    }
    live_in
}

fn is_computed(function: &Function, value: ValueId) -> bool {
    matches!(function.values[value].kind, ValueKind::Computed)
}
