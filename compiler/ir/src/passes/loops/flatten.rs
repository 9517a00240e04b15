//! Makes one loop of two that are nested but step the same state, as `filter` and its consumer do.

use super::{Nest, Shape};
use crate::analysis::UseCounts;
use crate::{Function, Module, Target};

pub(in crate::passes) fn run(function: &mut Function, module: &Module) -> bool {
    let Some(nest) = Nest::prepare(function, module) else { return false };
    let uses = UseCounts::new(function);
    let mut changed = false;
    for inner in nest.innermost() {
        if let Some(outer) = nest.loops[inner.id].parent.and_then(|id| nest.shape(id))
            && let Some(edge) = outer_round(function, &uses, &outer, &inner)
        {
            *inner.edge_mut(function, inner.latch) = edge;
            changed = true;
        }
    }
    changed
}

/// The edge to the outer header that does what the inner loop's back edge does.
fn outer_round(
    function: &Function,
    uses: &UseCounts,
    outer: &Shape,
    inner: &Shape,
) -> Option<Target> {
    let header = &function.blocks[outer.header];
    if inner.preheader != outer.header || !header.insts.is_empty() {
        return None;
    }
    let (entry, back) = (inner.edge(function, inner.preheader), inner.edge(function, inner.latch));
    let mut args = header.params.clone();
    for (&first, &next) in entry.args.iter().zip(&back.args) {
        let index =
            header.params.iter().position(|&param| param == first && uses.of(param) == 1)?;
        if outer.edge(function, outer.latch).args[index] != next {
            return None;
        }
        args[index] = next;
    }
    (!back.args.is_empty()).then_some(Target { block: outer.header, args })
}
