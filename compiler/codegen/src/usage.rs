//! What each function does to the globals, through all that it calls.

use fixedbitset::FixedBitSet;
use la_arena::ArenaMap;
use udonc_ir::{CallGraph, FuncId, GlobalId, Module, Op, Ownership};
use udonc_program::Reach;

#[derive(Clone, Default)]
pub(crate) struct Usage {
    used: FixedBitSet,
    written: FixedBitSet,
    /// Those whose arrays it changes in place.
    touched: FixedBitSet,
    pub(crate) reenters: bool,
}

pub(crate) type Usages = ArenaMap<FuncId, Usage>;

pub(crate) fn usages(module: &Module, calls: &CallGraph) -> Usages {
    let mut usages = Usages::new();
    for component in calls.components() {
        let mut usage = Usage::default();
        for &function in component {
            let blocks = module.functions[function].blocks.values();
            blocks.flat_map(|block| &block.insts).for_each(|inst| usage.note(inst.op, module));
            calls.callees(function).filter_map(|it| usages.get(it)).for_each(|it| usage.add(it));
        }
        component.iter().for_each(|&function| drop(usages.insert(function, usage.clone())));
    }
    usages
}

impl Usage {
    pub(crate) fn uses(&self, global: GlobalId) -> bool {
        self.used.contains(bit(global))
    }

    pub(crate) fn writes(&self, global: GlobalId) -> bool {
        self.written.contains(bit(global))
    }

    pub(crate) fn touches(&self, global: GlobalId) -> bool {
        self.touched.contains(bit(global))
    }

    pub(crate) fn touches_any(&self) -> bool {
        !self.touched.is_clear()
    }

    pub(crate) fn writes_any(&self) -> bool {
        !self.written.is_clear()
    }

    pub(crate) fn add(&mut self, other: &Usage) {
        self.used.union_with(&other.used);
        self.written.union_with(&other.written);
        self.touched.union_with(&other.touched);
        self.reenters |= other.reenters;
    }

    fn note(&mut self, op: Op, module: &Module) {
        let (global, sets) = match op {
            Op::Load(global) => (global, 1),
            Op::Store(global) => (global, 2),
            Op::Ownership(Ownership::Touch(global)) => (global, 3),
            Op::Extern(id) => return self.reenters |= module[id].effects.reach == Reach::Reenters,
            _ => return,
        };
        for set in [&mut self.used, &mut self.written, &mut self.touched].into_iter().take(sets) {
            set.grow_and_insert(bit(global));
        }
    }
}

fn bit(global: GlobalId) -> usize {
    global.into_raw().into_u32() as usize
}
