//! Which arrays may be the same, and which instructions may change a global or an element.
//!
//! The language has value semantics, so an array that is being written is reached only through
//! values that come from one source: one allocation, one global or one parameter. Values that flow
//! into each other share a class. All arrays inside other arrays share one too.

use petgraph::unionfind::UnionFind;
use udonc_program::{Reach, Type, TypeKind};

use super::summary::{may_be_array, push_new, written_arrays};
use crate::analysis::Summaries;
use crate::id_set::{IdSet, index};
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
    globals: IdSet<GlobalId>,
    /// The arrays that are written here, by class and type.
    arrays: Vec<(usize, Type)>,
    /// Those that callees write, of which only the type is known.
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
        let mut callees = IdSet::default();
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
            aliases.mix_globals(module.globals.iter().map(|(global, _)| global));
        }
        aliases
    }

    pub(crate) fn add(&self, clobbers: &mut Clobbers, function: &Function, inst: &Inst) {
        clobbers.everything |= self.reenters(inst);
        match inst.op {
            Op::Store(global) => _ = clobbers.globals.insert(global),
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
            _ if by.everything => true,
            Place::Global(global) => by.globals.contains(global),
            Place::Element(array, _) if !function.is_computed(array) => false,
            Place::Element(array, _) => {
                let class = self.class(array);
                let in_class = by.arrays.iter().filter(|(other, _)| *other == class);
                let mut written = by.types.iter().chain(in_class.map(|(_, ty)| ty));
                written.any(|ty| types_overlap(function.ty(array), ty))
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

    fn follow(&mut self, function: &Function, inst: &Inst, callees: &mut IdSet<FuncId>) {
        let (args, results) = (inst.args.as_slice(), inst.results.as_slice());
        let values = args.iter().chain(results).copied();
        match inst.op {
            Op::Load(global) => self.join(function, results[0], global_node(global)),
            Op::Store(global) => self.join(function, args[0], global_node(global)),
            Op::Retype | Op::Opaque => self.join(function, args[0], self.node(results[0])),
            Op::ArrayGet(_) => self.join(function, results[0], NESTED),
            Op::ArraySet(_) => self.join(function, args[2], NESTED),
            Op::Call(callee) => {
                let summary = &self.summaries[callee];
                let returns_array = results.iter().any(|&result| may_be_array(function.ty(result)));
                if summary.moves_arrays || returns_array {
                    values.for_each(|value| self.join(function, value, NESTED));
                    if callees.insert(callee) {
                        self.mix_globals(summary.loads.iter().chain(summary.stores.iter()));
                    }
                }
            }
            Op::Extern(_) => {
                let untyped = values.filter(|&value| *function.ty(value) == Type::Object);
                untyped.for_each(|value| self.join(function, value, NESTED));
            }
            _ => {}
        }
    }

    fn mix_globals(&mut self, globals: impl Iterator<Item = GlobalId>) {
        globals.for_each(|global| _ = self.classes.union(NESTED, global_node(global)));
    }

    fn join(&mut self, function: &Function, value: ValueId, node: usize) {
        if function.is_computed(value) && may_be_array(function.ty(value)) {
            self.classes.union(self.node(value), node);
        }
    }

    fn node(&self, value: ValueId) -> usize {
        1 + self.module.globals.len() + index(value)
    }

    /// A value newer than the analysis is never an array that is indexed.
    fn class(&self, array: ValueId) -> usize {
        self.classes.find(self.node(array))
    }
}

fn global_node(global: GlobalId) -> usize {
    1 + index(global)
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
