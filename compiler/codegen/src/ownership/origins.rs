//! Where each array in a function may have come from. Two values can share memory only if they have
//! origins that overlap.

use std::collections::BTreeSet;

use la_arena::ArenaMap;
use smallvec::SmallVec;
use udonc_ir::{Cfg, Function, GlobalId, Inst, Op, Terminator, ValueId, ValueKind};
use udonc_program::Value;

use super::Summaries;
use crate::builder::ManagedValues;

/// A longer path is cut short, which only makes it overlap more.
const LONGEST_PATH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Root {
    Constant,
    /// Another behaviour's or the host's, which may change it whenever it gets to run.
    Foreign,
    Global(GlobalId),
    Param(usize),
    /// Made in this function, by the instruction that defines `value`. That is at block `position`
    /// in reverse postorder, or else (`is_old`) in an earlier turn of the loop that starts there.
    Fresh {
        value: ValueId,
        position: usize,
        is_old: bool,
    },
    /// In a summary: made by the callee, and first seen in this result.
    Result(usize),
}

/// A root, or something inside it, by each index on the way that is known.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Origin {
    pub(super) root: Root,
    pub(super) path: SmallVec<[Option<i32>; LONGEST_PATH]>,
}

pub(super) type Origins = BTreeSet<Origin>;

/// What a function does with arrays, as its callers see it.
#[derive(Clone)]
pub(super) struct Summary {
    /// The parameters that it changes or stores.
    pub(super) consumes: Vec<bool>,
    pub(super) results: Vec<Origins>,
}

pub(super) struct Analysis<'a> {
    function: &'a Function,
    managed: &'a ManagedValues,
    summaries: &'a Summaries,
    origins: ArenaMap<ValueId, Origins>,
}

impl Origin {
    pub(super) fn of(root: Root) -> Origin {
        Origin { root, path: SmallVec::new() }
    }

    pub(super) fn overlaps(&self, other: &Origin) -> bool {
        let may_be_equal =
            |(a, b): (&Option<i32>, &Option<i32>)| a.is_none() || b.is_none() || a == b;
        self.root == other.root && self.path.iter().zip(&other.path).all(may_be_equal)
    }

    fn inside(&self, path: &[Option<i32>]) -> Origin {
        let path = self.path.iter().chain(path).copied().take(LONGEST_PATH).collect();
        Origin { root: self.root, path }
    }

    /// The same array as the next turn of the loop at `header` sees it.
    fn aged(mut self, header: usize) -> Origin {
        if let Root::Fresh { position, is_old, .. } = &mut self.root
            && *position >= header
        {
            (*position, *is_old) = (header, true);
        }
        self
    }
}

impl Summary {
    pub(super) fn nothing(function: &Function) -> Summary {
        Summary {
            consumes: vec![false; function.params().len()],
            results: vec![Origins::new(); function.results.len()],
        }
    }

    /// Says whether that added anything.
    pub(super) fn absorb(&mut self, other: Summary) -> bool {
        let size = |it: &Summary| {
            it.consumes.iter().filter(|&&it| it).count()
                + it.results.iter().map(Origins::len).sum::<usize>()
        };
        let before = size(self);
        self.consumes.iter_mut().zip(other.consumes).for_each(|(ours, theirs)| *ours |= theirs);
        self.results.iter_mut().zip(other.results).for_each(|(ours, theirs)| ours.extend(theirs));
        size(self) > before
    }
}

impl<'a> Analysis<'a> {
    /// A block parameter in `owners` is a root of its own, as every edge gives it an owned array.
    pub(super) fn new(
        function: &'a Function,
        cfg: &Cfg,
        managed: &'a ManagedValues,
        owners: &BTreeSet<ValueId>,
        summaries: &'a Summaries,
    ) -> Self {
        let mut analysis = Analysis { function, managed, summaries, origins: ArenaMap::new() };
        for (index, &param) in function.params().iter().enumerate() {
            analysis.origins.insert(param, [Origin::of(Root::Param(index))].into());
        }
        while analysis.sweep(cfg, owners) {}
        analysis
    }

    pub(super) fn of(&self, value: ValueId) -> Origins {
        match &self.function.values[value].kind {
            _ if !self.managed.contains_key(&value) => Origins::new(),
            // An array of no elements cannot change.
            ValueKind::Constant(Value::Array(array)) if !array.is_empty() => {
                [Origin::of(Root::Constant)].into()
            }
            _ => self.origins.get(value).cloned().unwrap_or_default(),
        }
    }

    /// The origins of a value that is not a constant.
    pub(super) fn of_computed(&self, value: ValueId) -> impl Iterator<Item = &Origin> {
        self.origins.get(value).into_iter().flatten()
    }

    /// The origins of the function's results, in terms that its callers know.
    pub(super) fn results(&self, cfg: &Cfg) -> Vec<Origins> {
        let mut results = vec![Origins::new(); self.function.results.len()];
        for &block in cfg.reverse_postorder() {
            let Terminator::Return(values) = &self.function.blocks[block].terminator else {
                continue;
            };
            let returned: Vec<Origins> = values.iter().map(|&value| self.of(value)).collect();
            for (result, origins) in results.iter_mut().zip(&returned) {
                result.extend(origins.iter().cloned().map(|mut origin| {
                    if let Root::Fresh { .. } = origin.root {
                        let holds = |it: &Origins| it.iter().any(|other| other.root == origin.root);
                        origin.root =
                            Root::Result(returned.iter().position(holds).expect("this one does"));
                    }
                    origin
                }));
            }
        }
        results
    }

    /// Goes through the function once, and says whether a loop carried anything new back.
    fn sweep(&mut self, cfg: &Cfg, owners: &BTreeSet<ValueId>) -> bool {
        let (function, mut has_grown) = (self.function, false);
        for (position, &id) in cfg.reverse_postorder().iter().enumerate() {
            let block = &function.blocks[id];
            for &owner in block.params.iter().filter(|param| owners.contains(param)) {
                self.origins.insert(owner, fresh(owner, position));
            }
            block.insts.iter().for_each(|inst| self.inst(inst, position));
            for target in block.terminator.targets() {
                let header = Some(cfg.position(target.block)).filter(|&it| it <= position);
                for (param, &arg) in function.blocks[target.block].params.iter().zip(&target.args) {
                    if self.managed.contains_key(param) && !owners.contains(param) {
                        has_grown |= self.flow(arg, *param, header) && header.is_some();
                    }
                }
            }
        }
        has_grown
    }

    /// Says whether `param` gained an origin.
    fn flow(&mut self, arg: ValueId, param: ValueId, header: Option<usize>) -> bool {
        let incoming =
            self.of(arg).into_iter().map(|it| header.map_or(it.clone(), |header| it.aged(header)));
        let origins = self.origins.entry(param).or_default();
        let before = origins.len();
        origins.extend(incoming);
        origins.len() > before
    }

    fn inst(&mut self, inst: &Inst, position: usize) {
        for (index, &result) in inst.results.iter().enumerate() {
            if !self.managed.contains_key(&result) {
                continue;
            }
            let origins = match inst.op {
                Op::Retype | Op::Opaque if self.managed.contains_key(&inst.args[0]) => {
                    self.of(inst.args[0])
                }
                Op::Retype => [Origin::of(Root::Foreign)].into(),
                Op::Load(global) => [Origin::of(Root::Global(global))].into(),
                Op::ArrayGet(_) => {
                    let known = self.function.constant(inst.args[1]);
                    let index = known.and_then(Value::bits).map(|it| it as i32);
                    self.of(inst.args[0]).iter().map(|origin| origin.inside(&[index])).collect()
                }
                Op::Call(callee) => {
                    let returned = self.summaries[callee].results[index].iter();
                    returned.flat_map(|origin| self.at_call(origin, inst, position)).collect()
                }
                _ => fresh(result, position),
            };
            self.origins.insert(result, origins);
        }
    }

    fn at_call(&self, origin: &Origin, call: &Inst, position: usize) -> Vec<Origin> {
        let roots = match origin.root {
            Root::Param(index) => self.of(call.args[index]),
            Root::Result(index) => fresh(call.results[index], position),
            root => [Origin::of(root)].into(),
        };
        roots.iter().map(|root| root.inside(&origin.path)).collect()
    }
}

fn fresh(value: ValueId, position: usize) -> Origins {
    [Origin::of(Root::Fresh { value, position, is_old: false })].into()
}
