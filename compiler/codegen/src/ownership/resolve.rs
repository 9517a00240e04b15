//! Decides, for one function, which of its `Own` instructions must copy.
//!
//! First every need to own an array is made an `Own`: an argument that the callee consumes, and an
//! edge into a block parameter that is changed later. The second lifts copies out of loops. Then a
//! value that merely looks into an array that is about to change is *detached*, by a copy where it
//! is defined. What conflicts remain are settled by copying at the `Own`.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use udonc_ir::{
    Block, BlockId, Cfg, FuncId, Function, Inst, LocationId, Module, Op, Ownership, Target,
    Terminator, ValueId,
};
use udonc_program::Reach;

use super::origins::{Analysis, Origin, Root, Summary};
use super::{Notes, Summaries};
use crate::builder::ManagedValues;
use crate::liveness::{self, Live};
use crate::usage::{Usage, Usages, is_synced};

const OWN: Op = Op::Ownership(Ownership::Own);

pub(super) struct Resolver<'a> {
    pub(super) module: &'a Module,
    pub(super) summaries: &'a Summaries,
    pub(super) usages: &'a Usages,
    /// What a nested event may do.
    pub(super) anywhere: &'a Usage,
}

pub(super) struct Resolved {
    pub(super) function: Function,
    pub(super) managed: ManagedValues,
    /// The results of the `Own` instructions that copy.
    pub(super) copies: BTreeSet<ValueId>,
}

/// What one look at the function finds.
#[derive(Default)]
struct Findings {
    detach: BTreeSet<(ValueId, Root)>,
    copies: BTreeSet<ValueId>,
    consumed: BTreeSet<usize>,
}

/// For each block parameter, what the edges give it, and whether each is a loop's back edge.
type Incoming = FxHashMap<ValueId, Vec<(ValueId, bool)>>;

/// Which edges into a block parameter to follow back.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edges {
    /// What goes round a loop often comes from the same array as what enters it. In nested loops
    /// this can lead in a circle.
    EnteringFirst,
    All,
}

impl Resolver<'_> {
    pub(super) fn resolve(
        &self,
        id: FuncId,
        notes: &Notes,
        known: &Summary,
    ) -> (Resolved, Summary) {
        let (function, managed) = (self.module.functions[id].clone(), notes.managed.clone());
        let mut resolved = Resolved { function, managed, copies: BTreeSet::new() };
        let mut summary = known.clone();
        if resolved.managed.is_empty() {
            return (resolved, summary);
        }
        self.own_arguments(&mut resolved);
        let owners = self.owners(&resolved, notes);
        resolved.own_edges(&owners);

        let cfg = Cfg::new(&resolved.function);
        loop {
            let analysis =
                Analysis::new(&resolved.function, &cfg, &resolved.managed, &owners, self.summaries);
            let findings = self.inspect(&resolved, &cfg, &analysis, notes);
            if findings.detach.is_empty() {
                findings.consumed.iter().for_each(|&param| summary.consumes[param] = true);
                summary.results = analysis.results(&cfg);
                if notes.is_constant {
                    summary.results.fill([Origin::of(Root::Constant)].into());
                }
                resolved.copies.extend(findings.copies);
                return (resolved, summary);
            }
            let incoming = incoming(&resolved.function, &cfg);
            // Each round makes a copy of a result that was not one, so the rounds come to an end.
            let uncopied_sources = |edges| {
                let mut sources = sources(&findings.detach, edges, &incoming, &analysis);
                let params = resolved.function.params();
                sources.retain(|it| !resolved.copies.contains(it) && !params.contains(it));
                Some(sources).filter(|sources| !sources.is_empty())
            };
            let sources = uncopied_sources(Edges::EnteringFirst)
                .or_else(|| uncopied_sources(Edges::All))
                .expect("an instruction gave the value its origin");
            resolved.detach(&sources, &cfg);
        }
    }

    fn own_arguments(&self, resolved: &mut Resolved) {
        for block in resolved.block_ids() {
            for mut inst in std::mem::take(&mut resolved.function.blocks[block].insts) {
                if let Op::Call(callee) = inst.op {
                    let consumed = inst.args.iter_mut().zip(&self.summaries[callee].consumes);
                    for (arg, _) in consumed.filter(|(_, is_consumed)| **is_consumed) {
                        *arg = resolved.push_own(block, *arg, inst.location);
                    }
                }
                resolved.function.blocks[block].insts.push(inst);
            }
        }
    }

    /// The block parameters that will be owned, and that some edge can give an array for nothing.
    fn owners(&self, resolved: &Resolved, notes: &Notes) -> BTreeSet<ValueId> {
        let function = &resolved.function;
        let incoming = incoming(function, &Cfg::new(function));
        // `(from, to)`: `to` may be the very array that `from` is.
        let mut flows = Vec::new();
        let (mut wanted, mut available) = (Vec::new(), Vec::new());
        available.extend(
            function
                .params()
                .iter()
                .zip(&notes.is_lent)
                .filter(|(_, is_lent)| !**is_lent)
                .map(|it| *it.0),
        );
        for inst in function.blocks.values().flat_map(|block| &block.insts) {
            match inst.op {
                Op::Opaque => flows.push((inst.args[0], inst.results[0])),
                Op::Load(_) | Op::ArrayGet(_) | Op::Retype => {}
                Op::Call(callee) => {
                    for (&result, origins) in
                        inst.results.iter().zip(&self.summaries[callee].results)
                    {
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
            wanted.extend(inst.args.first().filter(|_| inst.op == OWN));
        }
        flows.extend(
            incoming
                .iter()
                .flat_map(|(&param, args)| args.iter().map(move |&(arg, _)| (arg, param))),
        );
        flows.retain(|(_, to)| resolved.managed.contains_key(to));
        let wanted = reachable(wanted, flows.iter().map(|&(from, to)| (to, from)));
        let available = reachable(available, flows.iter().copied());
        let is_owner =
            |param: &&ValueId| incoming.contains_key(param) && resolved.managed.contains_key(param);
        wanted.intersection(&available).filter(is_owner).copied().collect()
    }

    fn inspect(
        &self,
        resolved: &Resolved,
        cfg: &Cfg,
        analysis: &Analysis,
        notes: &Notes,
    ) -> Findings {
        let mut findings = Findings::default();
        let is_managed = |value: &ValueId| resolved.managed.contains_key(value);
        liveness::for_each_inst(&resolved.function, cfg, is_managed, |inst, live| {
            if inst.op == OWN && !resolved.copies.contains(&inst.results[0]) {
                findings.own(inst, live, analysis, notes);
            } else if matches!(
                inst.op,
                Op::Call(_) | Op::Extern(_) | Op::Ownership(Ownership::Touch(_))
            ) {
                // A callee goes on using its arguments, while an extern is done with them first.
                let args = inst.args.iter().filter(|_| matches!(inst.op, Op::Call(_)));
                let is_touched = |origin: &Origin| self.touches(inst.op, origin.root);
                findings.detach_outermost(conflicts(live.iter().chain(args), analysis, is_touched));
            }
        });
        findings
    }

    /// Whether the instruction may change what comes from `root`.
    fn touches(&self, op: Op, root: Root) -> bool {
        let reenters = match op {
            Op::Call(callee) => self.usages[callee].reenters,
            Op::Extern(id) => self.module[id].effects.reach == Reach::Reenters,
            _ => false,
        };
        match (op, root) {
            // The other behaviour may be this one, or may have handed back an array of this one.
            (Op::Call(callee), Root::Foreign) => reenters || self.usages[callee].touches_any(),
            (Op::Ownership(Ownership::Touch(_)), Root::Foreign) => true,
            (_, Root::Foreign) => reenters,
            // An update that arrives during a wait may be written into the array that is there.
            (Op::Call(callee), Root::Global(global))
                if self.usages[callee].waits && is_synced(self.module, global) =>
            {
                true
            }
            (_, Root::Global(global)) if reenters => self.anywhere.touches(global),
            (Op::Call(callee), Root::Global(global)) => self.usages[callee].touches(global),
            (Op::Ownership(Ownership::Touch(touched)), Root::Global(global)) => touched == global,
            _ => false,
        }
    }
}

impl Findings {
    fn own(&mut self, inst: &Inst, live: &Live, analysis: &Analysis, notes: &Notes) {
        let origins = analysis.of(inst.args[0]);
        let is_foreign = |origin: &Origin| match origin.root {
            Root::Param(index) => notes.is_lent[index],
            root => !matches!(root, Root::Fresh { .. }),
        };
        let conflicts =
            conflicts(live.iter(), analysis, |other| origins.iter().any(|it| it.overlaps(other)));
        let sees_it_all = |(value, other): &(ValueId, &Origin)| {
            *value == inst.args[0]
                || origins.iter().any(|it| it.overlaps(other) && other.path.len() <= it.path.len())
        };
        if origins.iter().any(is_foreign) || conflicts.iter().any(sees_it_all) {
            self.copies.insert(inst.results[0]);
            return;
        }
        self.detach_outermost(conflicts);
        self.consumed.extend(origins.iter().filter_map(|origin| match origin.root {
            Root::Param(index) => Some(index),
            _ => None,
        }));
    }

    /// The others may be inside these, and so need no copy of their own.
    fn detach_outermost(&mut self, conflicts: Vec<(ValueId, &Origin)>) {
        let shortest = conflicts.iter().map(|(_, origin)| origin.path.len()).min();
        let outermost = conflicts.iter().filter(|(_, origin)| Some(origin.path.len()) == shortest);
        self.detach.extend(outermost.map(|(value, origin)| (*value, origin.root)));
    }
}

impl Resolved {
    fn block_ids(&self) -> Vec<BlockId> {
        self.function.blocks.iter().map(|(id, _)| id).collect()
    }

    fn twin(&mut self, value: ValueId) -> ValueId {
        let twin = self.function.new_value(self.function.ty(value).clone());
        self.managed.insert(twin, self.managed[&value].clone());
        twin
    }

    fn push_own(&mut self, block: BlockId, value: ValueId, location: LocationId) -> ValueId {
        if !self.managed.contains_key(&value) {
            return value;
        }
        let owned = self.twin(value);
        self.function.blocks[block].insts.push(own(value, owned, location));
        owned
    }

    /// Gives each edge into an owner a block of its own, which owns the argument.
    fn own_edges(&mut self, owners: &BTreeSet<ValueId>) {
        let first = self.function.blocks.values().find_map(|block| block.insts.first());
        let Some(mut location) = first.map(|inst| inst.location) else { return };
        for block in self.block_ids() {
            location =
                self.function.blocks[block].insts.last().map_or(location, |inst| inst.location);
            let mut terminator = std::mem::take(&mut self.function.blocks[block].terminator);
            for target in terminator.targets_mut() {
                let params = self.function.blocks[target.block].params.clone();
                if params.iter().any(|param| owners.contains(param)) {
                    let edge = self.function.blocks.alloc(Block::default());
                    let mut onward = std::mem::replace(target, Target::to(edge));
                    for (arg, _) in onward
                        .args
                        .iter_mut()
                        .zip(params)
                        .filter(|(_, param)| owners.contains(param))
                    {
                        *arg = self.push_own(edge, *arg, location);
                    }
                    self.function.blocks[edge].terminator = Terminator::Jump(onward);
                }
            }
            self.function.blocks[block].terminator = terminator;
        }
    }

    /// Makes each of these results a copy of what it was.
    fn detach(&mut self, values: &BTreeSet<ValueId>, cfg: &Cfg) {
        for &block in cfg.reverse_postorder() {
            for mut inst in std::mem::take(&mut self.function.blocks[block].insts) {
                let mut copies = Vec::new();
                for result in inst.results.iter_mut().filter(|result| values.contains(result)) {
                    let original = self.twin(*result);
                    copies.push(own(original, *result, inst.location));
                    self.copies.insert(std::mem::replace(result, original));
                }
                self.function.blocks[block].insts.extend([inst].into_iter().chain(copies));
            }
        }
    }
}

fn own(value: ValueId, owned: ValueId, location: LocationId) -> Inst {
    Inst {
        op: OWN,
        args: [value].into_iter().collect(),
        results: [owned].into_iter().collect(),
        location,
    }
}

fn conflicts<'a>(
    values: impl Iterator<Item = &'a ValueId>,
    analysis: &'a Analysis,
    is_conflict: impl Fn(&Origin) -> bool,
) -> Vec<(ValueId, &'a Origin)> {
    let origins =
        values.flat_map(|&value| analysis.of_computed(value).map(move |origin| (value, origin)));
    origins.filter(|(_, origin)| is_conflict(origin)).collect()
}

fn incoming(function: &Function, cfg: &Cfg) -> Incoming {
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
fn sources(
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
