//! What each function does to the globals, through all that it calls.

use fixedbitset::FixedBitSet;
use la_arena::ArenaMap;
use udonc_ir::{CallGraph, FuncId, GlobalId, Module, Op, Ownership};
use udonc_program::Reach;

use crate::coroutine;

#[derive(Clone, Default)]
pub(crate) struct Usage {
    used: FixedBitSet,
    written: FixedBitSet,
    /// Those whose arrays it changes in place.
    touched: FixedBitSet,
    pub(crate) reenters: bool,
    pub(crate) waits: bool,
}

pub(crate) type Usages = ArenaMap<FuncId, Usage>;

pub(crate) fn usages(module: &Module, calls: &CallGraph) -> Usages {
    let mut usages = Usages::new();
    for component in calls.components() {
        let mut usage = Usage::default();
        for &function in component {
            module.functions[function].insts().for_each(|inst| usage.note(inst.op, module));
            calls.callees(function).filter_map(|it| usages.get(it)).for_each(|it| usage.add(it));
        }
        usages.extend(component.iter().map(|&function| (function, usage.clone())));
    }
    usages
}

pub(crate) fn is_synced(module: &Module, global: GlobalId) -> bool {
    module.sync.iter().any(|synced| module.globals[global].name == synced.name)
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
        self.waits |= other.waits;
    }

    /// Takes in one instruction, without what it calls.
    fn note(&mut self, op: Op, module: &Module) {
        match op {
            Op::Load(global) => self.used.grow_and_insert(bit(global)),
            Op::Store(global) => {
                self.note(Op::Load(global), module);
                self.written.grow_and_insert(bit(global));
            }
            Op::Ownership(Ownership::Touch(global)) => {
                self.note(Op::Store(global), module);
                self.touched.grow_and_insert(bit(global));
            }
            Op::Extern(id) => {
                self.reenters |= module[id].effects.reach == Reach::Reenters;
                self.waits |= module[id].signature == coroutine::SUSPEND;
            }
            _ => {}
        }
    }
}

fn bit(global: GlobalId) -> usize {
    global.into_raw().into_u32() as usize
}
