//! Which arrays are still needed at each point of a function.

use std::collections::BTreeSet;

use la_arena::ArenaMap;
use udonc_ir::{BlockId, Cfg, Function, Inst, ValueId, ValueKind};

use crate::builder::ManagedValues;

pub(super) type Live = BTreeSet<ValueId>;

/// Calls `visit` on each instruction, with the managed values that are used after it.
pub(super) fn for_each_inst(
    function: &Function,
    cfg: &Cfg,
    managed: &ManagedValues,
    mut visit: impl FnMut(&Inst, &Live),
) {
    let is_tracked = |value: &ValueId| {
        managed.contains_key(value) && matches!(function.values[*value].kind, ValueKind::Computed)
    };
    let mut live_out = live_out(function, cfg, is_tracked);
    for &id in cfg.reverse_postorder() {
        let block = &function.blocks[id];
        let mut live = live_out.remove(id).unwrap_or_default();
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

/// Walks back from each use to its definition, so the work is that of the live ranges.
fn live_out(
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
        let uses = block.insts.iter().flat_map(|inst| inst.args.iter().copied());
        pending.extend(
            uses.chain(block.terminator.uses()).filter(&is_tracked).map(|value| (value, id)),
        );
    }
    let mut live_out: ArenaMap<BlockId, Live> = ArenaMap::new();
    while let Some((value, block)) = pending.pop() {
        if defined_in[value] != block {
            let predecessors = cfg.predecessors(block);
            pending.extend(
                predecessors
                    .filter(|&it| live_out.entry(it).or_default().insert(value))
                    .map(|it| (value, it)),
            );
        }
    }
    live_out
}
