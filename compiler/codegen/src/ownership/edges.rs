//! Follows arrays through block parameters: on to where they are owned, and back to their sources.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use udonc_ir::{Cfg, Function, Op, ValueId};

use super::origins::{Analysis, Root};
use super::rewrite::{OWN, Resolved};
use super::{Notes, Summaries};

/// For each block parameter, what the edges give it, and whether each is a loop's back edge.
pub(super) type Incoming = FxHashMap<ValueId, Vec<(ValueId, bool)>>;

/// Which edges into a block parameter to follow back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edges {
    /// What goes round a loop often comes from the same array as what enters it. In nested loops
    /// this can lead in a circle.
    EnteringFirst,
    All,
}

/// The block parameters that will be owned, and that some edge can give an array for nothing.
pub(super) fn owners(
    resolved: &Resolved,
    notes: &Notes,
    summaries: &Summaries,
) -> BTreeSet<ValueId> {
    let Resolved { function, managed, .. } = resolved;
    let incoming = incoming(function, &Cfg::new(function));
    let params = function.params().iter().zip(&notes.is_lent);
    let mut available: Vec<_> =
        params.filter(|(_, is_lent)| !**is_lent).map(|(&it, _)| it).collect();
    let mut wanted = Vec::new();
    // `(from, to)`: `to` may be the very array that `from` is.
    let mut flows = Vec::new();
    for inst in function.insts() {
        match inst.op {
            Op::Opaque => flows.push((inst.args[0], inst.results[0])),
            Op::Load(_) | Op::ArrayGet(_) | Op::Retype => {}
            Op::Call(callee) => {
                for (&result, origins) in inst.results.iter().zip(&summaries[callee].results) {
                    for origin in origins.iter().filter(|origin| origin.path.is_empty()) {
                        match origin.root {
                            Root::Param(index) => flows.push((inst.args[index], result)),
                            Root::Result(_) => available.push(result),
                            _ => {}
                        }
                    }
                }
            }
            _ => available.extend(&inst.results),
        }
        if inst.op == OWN {
            wanted.push(inst.args[0]);
        }
    }
    for (&param, args) in &incoming {
        flows.extend(args.iter().map(|&(arg, _)| (arg, param)));
    }
    flows.retain(|(_, to)| managed.contains_key(to));
    let wanted = reachable(wanted, flows.iter().map(|&(from, to)| (to, from)));
    let available = reachable(available, flows.iter().copied());
    let is_owner = |param: &&ValueId| incoming.contains_key(param) && managed.contains_key(param);
    wanted.intersection(&available).filter(is_owner).copied().collect()
}

pub(super) fn incoming(function: &Function, cfg: &Cfg) -> Incoming {
    let mut incoming = Incoming::default();
    for (position, &block) in cfg.reverse_postorder().iter().enumerate() {
        for target in function.blocks[block].terminator.targets() {
            let is_back_edge = cfg.position(target.block) <= position;
            for (&param, &arg) in function.blocks[target.block].params.iter().zip(&target.args) {
                incoming.entry(param).or_default().push((arg, is_back_edge));
            }
        }
    }
    incoming
}

/// The instruction results through which each value gets its troublesome root.
pub(super) fn sources(
    values: &BTreeSet<(ValueId, Root)>,
    edges: Edges,
    incoming: &Incoming,
    analysis: &Analysis,
) -> BTreeSet<ValueId> {
    let is_same = |a: Root, b: Root| match (a, b) {
        (Root::Fresh { value: a, .. }, Root::Fresh { value: b, .. }) => a == b,
        _ => a == b,
    };
    let (mut pending, mut seen) = (Vec::from_iter(values.iter().copied()), BTreeSet::new());
    let mut sources = BTreeSet::new();
    while let Some((value, root)) = pending.pop() {
        let Some(args) = incoming.get(&value) else {
            sources.insert(value);
            continue;
        };
        let has_root = |&&(arg, _): &&(ValueId, bool)| {
            analysis.of_computed(arg).any(|it| is_same(it.root, root))
        };
        let mut chosen: Vec<_> = args.iter().filter(has_root).collect();
        if edges == Edges::EnteringFirst && chosen.iter().any(|(_, is_back_edge)| !is_back_edge) {
            chosen.retain(|(_, is_back_edge)| !is_back_edge);
        }
        pending.extend(
            chosen.into_iter().map(|&(arg, _)| (arg, root)).filter(|&next| seen.insert(next)),
        );
    }
    sources
}

fn reachable(
    mut pending: Vec<ValueId>,
    edges: impl Iterator<Item = (ValueId, ValueId)>,
) -> BTreeSet<ValueId> {
    let mut successors: FxHashMap<ValueId, Vec<ValueId>> = FxHashMap::default();
    edges.for_each(|(from, to)| successors.entry(from).or_default().push(to));
    let mut reached = BTreeSet::new();
    while let Some(value) = pending.pop() {
        if reached.insert(value) {
            pending.extend(successors.get(&value).into_iter().flatten());
        }
    }
    reached
}
