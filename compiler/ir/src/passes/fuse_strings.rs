//! Joins a string in one `Concat` where the source built it in steps.

use la_arena::ArenaMap;

use crate::analysis::UseCounts;
use crate::{Cfg, Function, Loops, Op, Values};

/// Keeps a long run of appends linear.
const MAX_PARTS: usize = 64;

/// A `Concat` whose only use is another's operand gives that one its own operands, unless that
/// would move its work into a loop.
pub(super) fn run(function: &mut Function) -> bool {
    if function.insts().filter(|inst| inst.op == Op::Concat).nth(1).is_none() {
        return false;
    }
    let cfg = Cfg::new(function);
    let (loops, uses) = (Loops::new(&cfg), UseCounts::new(function));
    let mut parts = ArenaMap::new();
    let mut changed = false;
    for &block in cfg.reverse_postorder() {
        let here = loops.innermost(block);
        for inst in function.blocks[block].insts.iter_mut().filter(|inst| inst.op == Op::Concat) {
            let mut fused = Values::new();
            for &arg in &inst.args {
                match parts.remove(arg) {
                    Some((there, inner)) if there == here => {
                        fused.extend::<Values>(inner);
                        changed = true;
                    }
                    _ => fused.push(arg),
                }
            }
            if uses.of(inst.results[0]) == 1 && fused.len() <= MAX_PARTS {
                parts.insert(inst.results[0], (here, fused.clone()));
            }
            inst.args = fused;
        }
    }
    changed
}
