//! Decides, for one function, which of its `Own` instructions must copy.
//!
//! First every need to own an array is made an `Own`: an argument that the callee consumes, and an
//! edge into a block parameter that is changed later. The second lifts copies out of loops. Then a
//! value that merely looks into an array that is about to change is *detached*, by a copy where it
//! is defined. What conflicts remain are settled by copying at the `Own`.

use std::collections::BTreeSet;

use udonc_ir::{Cfg, FuncId, Inst, Module, Op, Ownership, ValueId};
use udonc_program::Reach;

use super::edges::{Edges, incoming, owners, sources};
use super::origins::{Analysis, Origin, Root, Summary};
use super::rewrite::{OWN, Resolved};
use super::{Notes, Summaries};
use crate::liveness::{self, Live};
use crate::usage::{Usage, Usages, is_synced};

pub(super) struct Resolver<'a> {
    pub(super) module: &'a Module,
    pub(super) summaries: &'a Summaries,
    pub(super) usages: &'a Usages,
    /// What a nested event may do.
    pub(super) anywhere: &'a Usage,
}

/// What one look at the function finds.
#[derive(Default)]
struct Findings {
    detach: BTreeSet<(ValueId, Root)>,
    copies: BTreeSet<ValueId>,
    consumed: BTreeSet<usize>,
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
        resolved.own_arguments(self.summaries);
        let owners = owners(&resolved, notes, self.summaries);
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

fn conflicts<'a>(
    values: impl Iterator<Item = &'a ValueId>,
    analysis: &'a Analysis,
    is_conflict: impl Fn(&Origin) -> bool,
) -> Vec<(ValueId, &'a Origin)> {
    let origins =
        values.flat_map(|&value| analysis.of_computed(value).map(move |origin| (value, origin)));
    origins.filter(|(_, origin)| is_conflict(origin)).collect()
}
