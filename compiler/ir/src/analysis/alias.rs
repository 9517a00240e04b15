//! Which arrays may be the same, and which instructions may change a global or an element.
//!
//! The language has value semantics, so an array that is being written is reached only through
//! values that come from one source: one allocation, one global or one parameter. Values that flow
//! into each other share a class. All arrays inside other arrays share one too.

use fixedbitset::FixedBitSet;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;
use udonc_program::{Reach, Type, TypeKind};

use super::summary::{bit, may_be_array, written_arrays};
use crate::analysis::Summaries;
use crate::{FuncId, Function, GlobalId, Inst, Module, Op, ValueId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Global(GlobalId),
    /// An array and an index.
    Element(ValueId, ValueId),
}

impl Place {
    /// The place that an instruction reads or writes.
    pub(crate) fn of(inst: &Inst) -> Option<Place> {
        match inst.op {
            Op::Load(global) | Op::Store(global) => Some(Place::Global(global)),
            Op::ArrayGet(_) | Op::ArraySet(_) => Some(Place::Element(inst.args[0], inst.args[1])),
            _ => None,
        }
    }
}

/// What some instructions may change.
#[derive(Default)]
pub(crate) struct Clobbers {
    /// A recursive call counts, because what is kept across it must be saved and restored.
    pub(crate) everything: bool,
    globals: FixedBitSet,
    /// Arrays by class and type, and by type alone.
    arrays: Vec<(usize, Type)>,
    types: Vec<Type>,
}

pub(crate) struct Aliases<'a> {
    module: &'a Module,
    summaries: &'a Summaries,
    /// The class of nested arrays, then one for each global, then one for each value.
    classes: UnionFind<usize>,
}

const NESTED: usize = 0;

impl<'a> Aliases<'a> {
    pub(crate) fn new(
        module: &'a Module,
        summaries: &'a Summaries,
        function: &Function,
    ) -> Aliases<'a> {
        let classes = UnionFind::new(1 + module.globals.len() + function.values.len());
        let mut aliases = Aliases { module, summaries, classes };
        let mut callees = FxHashSet::default();
        let mut reenters = false;
        for block in function.blocks.values() {
            for inst in &block.insts {
                aliases.follow(function, inst, &mut callees);
                reenters |= aliases.reenters(inst);
            }
            for edge in block.terminator.targets() {
                for (&param, &arg) in function.blocks[edge.block].params.iter().zip(&edge.args) {
                    aliases.join(function, arg, aliases.node(param));
                }
            }
        }
        if reenters {
            aliases.mix_globals(0..module.globals.len());
        }
        aliases
    }

    pub(crate) fn add(&self, clobbers: &mut Clobbers, function: &Function, inst: &Inst) {
        clobbers.everything |= self.reenters(inst);
        match inst.op {
            Op::Store(global) => clobbers.globals.grow_and_insert(bit(global)),
            Op::Call(callee) => {
                let summary = &self.summaries[callee];
                clobbers.everything |= summary.is_recursive;
                clobbers.globals.union_with(&summary.stores);
                summary.written.iter().for_each(|ty| push_new(&mut clobbers.types, ty.clone()));
            }
            _ => {}
        }
        for array in written_arrays(self.module, inst) {
            push_new(&mut clobbers.arrays, (self.class(array), function.ty(array).clone()));
        }
    }

    pub(crate) fn is_clobbered(&self, function: &Function, place: Place, by: &Clobbers) -> bool {
        match place {
            Place::Global(global) => by.everything || by.globals.contains(bit(global)),
            Place::Element(array, _) => {
                let (class, ty) = (self.class(array), function.ty(array));
                by.everything
                    || function.is_computed(array)
                        && (by.types.iter().any(|other| types_overlap(ty, other))
                            || by
                                .arrays
                                .iter()
                                .any(|other| class == other.0 && types_overlap(ty, &other.1)))
            }
        }
    }

    pub(crate) fn may_be_same(&self, function: &Function, a: ValueId, b: ValueId) -> bool {
        self.class(a) == self.class(b) && types_overlap(function.ty(a), function.ty(b))
    }

    fn reenters(&self, inst: &Inst) -> bool {
        match inst.op {
            Op::Call(callee) => self.summaries[callee].reenters,
            Op::Extern(id) => self.module[id].effects.reach == Reach::Reenters,
            _ => false,
        }
    }

    fn follow(&mut self, function: &Function, inst: &Inst, callees: &mut FxHashSet<FuncId>) {
        let (args, results) = (inst.args.as_slice(), inst.results.as_slice());
        match inst.op {
            Op::Load(global) => self.join(function, results[0], 1 + bit(global)),
            Op::Store(global) => self.join(function, args[0], 1 + bit(global)),
            Op::Retype | Op::Opaque => self.join(function, args[0], self.node(results[0])),
            Op::ArrayGet(_) => self.join(function, results[0], NESTED),
            Op::ArraySet(_) => self.join(function, args[2], NESTED),
            Op::Call(callee) => {
                let summary = &self.summaries[callee];
                if summary.moves_arrays
                    || results.iter().any(|&result| may_be_array(function.ty(result)))
                {
                    args.iter()
                        .chain(results)
                        .for_each(|&value| self.join(function, value, NESTED));
                    if callees.insert(callee) {
                        self.mix_globals(summary.loads.union(&summary.stores));
                    }
                }
            }
            Op::Extern(_) => {
                let untyped = args
                    .iter()
                    .chain(results)
                    .filter(|&&value| *function.ty(value) == Type::Object);
                untyped.for_each(|&value| self.join(function, value, NESTED));
            }
            _ => {}
        }
    }

    fn mix_globals(&mut self, globals: impl Iterator<Item = usize>) {
        globals.for_each(|global| _ = self.classes.union(NESTED, 1 + global));
    }

    fn join(&mut self, function: &Function, value: ValueId, node: usize) {
        if function.is_computed(value) && may_be_array(function.ty(value)) {
            self.classes.union(self.node(value), node);
        }
    }

    fn node(&self, value: ValueId) -> usize {
        1 + self.module.globals.len() + value.into_raw().into_u32() as usize
    }

    /// A value newer than the analysis is never an array that is indexed.
    fn class(&self, array: ValueId) -> usize {
        self.classes.find(self.node(array))
    }
}

/// An array of references may be seen under several types, and any array as a plain object.
fn types_overlap(a: &Type, b: &Type) -> bool {
    match (a.element(), b.element()) {
        (Some(a), Some(b)) => {
            a == b || a.kind() == TypeKind::Reference && b.kind() == TypeKind::Reference
        }
        _ => true,
    }
}

fn push_new<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}
