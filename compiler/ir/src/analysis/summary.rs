//! What each function may do to globals and arrays, with all that it calls.

use std::rc::Rc;

use la_arena::ArenaMap;
use udonc_program::{Reach, Type, TypeKind};

use crate::id_set::IdSet;
use crate::{CallGraph, FuncId, Function, GlobalId, Inst, Module, Op, ParamMode, ValueId};

#[derive(Default)]
pub(crate) struct Summary {
    pub(crate) loads: IdSet<GlobalId>,
    pub(crate) stores: IdSet<GlobalId>,
    /// The types of the arrays whose elements it may change.
    pub(crate) written: Vec<Type>,
    /// Whether it may put an array into a global or into another array.
    pub(crate) moves_arrays: bool,
    pub(crate) reenters: bool,
    pub(crate) is_recursive: bool,
}

/// Passes only remove effects, so an old summary stays true.
pub(crate) struct Summaries(ArenaMap<FuncId, Rc<Summary>>);

impl Summaries {
    pub(crate) fn new(module: &Module, graph: &CallGraph) -> Summaries {
        let mut summaries = Summaries(ArenaMap::new());
        for members in graph.components() {
            let mut summary =
                Summary { is_recursive: graph.is_recursive(members[0]), ..Summary::default() };
            for &id in members {
                let function = &module.functions[id];
                function.insts().for_each(|inst| summary.add(module, function, inst));
                for callee in graph.callees(id).filter_map(|callee| summaries.0.get(callee)) {
                    summary.include(callee);
                }
            }
            let summary = Rc::new(summary);
            summaries.0.extend(members.iter().map(|&id| (id, summary.clone())));
        }
        summaries
    }
}

impl std::ops::Index<FuncId> for Summaries {
    type Output = Summary;

    fn index(&self, id: FuncId) -> &Summary {
        &self.0[id]
    }
}

impl Summary {
    fn add(&mut self, module: &Module, function: &Function, inst: &Inst) {
        match inst.op {
            Op::Load(global) => _ = self.loads.insert(global),
            Op::Store(global) => _ = self.stores.insert(global),
            Op::Extern(id) => self.reenters |= module[id].effects.reach == Reach::Reenters,
            _ => {}
        }
        if let (Op::Store(_) | Op::ArraySet(_), Some(&value)) = (inst.op, inst.args.last()) {
            self.moves_arrays |= may_be_array(function.ty(value));
        }
        for array in written_arrays(module, inst) {
            push_new(&mut self.written, function.ty(array).clone());
        }
    }

    fn include(&mut self, callee: &Summary) {
        self.loads.union_with(&callee.loads);
        self.stores.union_with(&callee.stores);
        callee.written.iter().for_each(|ty| push_new(&mut self.written, ty.clone()));
        self.moves_arrays |= callee.moves_arrays;
        self.reenters |= callee.reenters;
    }
}

pub(super) fn push_new<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}

pub(super) fn may_be_array(ty: &Type) -> bool {
    ty.kind() == TypeKind::Reference && *ty != Type::String
}

/// The arrays whose elements an instruction other than a call changes.
pub(super) fn written_arrays<'a>(
    module: &'a Module,
    inst: &'a Inst,
) -> impl Iterator<Item = ValueId> {
    let is_written = move |index: usize| match inst.op {
        Op::ArraySet(_) => index == 0,
        Op::ArrayCopy => index == 2,
        Op::Extern(id) => module[id].params[index] == ParamMode::Filled,
        _ => false,
    };
    (0..inst.args.len()).filter(move |&index| is_written(index)).map(|index| inst.args[index])
}
