//! Drops a store to a global that the same block stores to again before anything can read it.

use rustc_hash::FxHashSet;
use udonc_program::{Failure, Reach};

use crate::edit::retain_by_flags;
use crate::{Function, GlobalId, Inst, Module, Op, Visibility};

pub(super) fn run(function: &mut Function, module: &Module) -> bool {
    let mut changed = false;
    for id in function.block_ids() {
        let mut overwritten = FxHashSet::default();
        let insts = function.blocks[id].insts.iter().rev();
        let mut kept: Vec<_> =
            insts.map(|inst| is_needed(function, module, inst, &mut overwritten)).collect();
        kept.reverse();
        retain_by_flags(&mut function.blocks[id].insts, &kept);
        changed |= kept.contains(&false);
    }
    changed
}

fn is_needed(
    function: &Function,
    module: &Module,
    inst: &Inst,
    overwritten: &mut FxHashSet<GlobalId>,
) -> bool {
    match inst.op {
        Op::Store(global) => return overwritten.insert(global),
        Op::Load(global) => _ = overwritten.remove(&global),
        _ if overwritten.is_empty() => {}
        _ => {
            let effects = module.effects(function, inst);
            if effects.reach == Reach::Reenters {
                overwritten.clear();
            } else if effects.failure == Failure::Possible {
                // Others can still read a shared global after a halt.
                overwritten
                    .retain(|&global| module.globals[global].visibility == Visibility::Private);
            }
        }
    }
    true
}
