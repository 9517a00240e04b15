//! Where a function's arguments and results go.
//!
//! Most functions get these slots with their others. Those that call each other need them first.
//! Nothing stays in a frame across such a call, so they all draw on the same slots, and a value
//! that is handed on or handed back keeps the one that it has.

use la_arena::ArenaMap;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use udonc_asm::SlotId;
use udonc_ir::{FuncId, Function, Module, Op, Terminator, ValueId};

use super::kinds::{Kind, Kinds};

pub(super) struct Interface {
    pub(super) params: Vec<SlotId>,
    pub(super) results: Vec<SlotId>,
    /// The parameters that every recursive call passes on unchanged.
    pub(super) invariant: Vec<SlotId>,
}

/// The values and results of a cycle's functions, in sets that moves connect.
struct Webs {
    sets: UnionFind<usize>,
    first: ArenaMap<FuncId, FirstNodes>,
}

/// Where the numbers of a function's results, and those of its values, begin.
#[derive(Clone, Copy)]
struct FirstNodes {
    result: usize,
    value: usize,
}

/// The interfaces of a cycle of calls. `new_slot` gives one that it has not given before.
pub(super) fn of_cycle(
    module: &Module,
    kinds: &Kinds,
    members: &[FuncId],
    reenters: bool,
    new_slot: impl FnMut(&Kind) -> SlotId,
) -> Vec<Interface> {
    let webs = Webs::new(module, members);
    let mut chooser =
        Chooser { new_slot, slots: FxHashMap::default(), usual: FxHashMap::default() };
    let interface = |&id: &FuncId| {
        let function = &module.functions[id];
        let params =
            function.params().iter().map(|&it| (webs.value(id, it), kinds.of_value(id, it)));
        let params = chooser.choose(params.map(|(node, kind)| (webs.sets.find(node), kind)), &[]);
        let invariant: Vec<_> = (params.iter().enumerate())
            .filter(|&(index, _)| {
                members.len() == 1 && !reenters && is_passed_on(id, function, index)
            })
            .map(|(_, &slot)| slot)
            .collect();
        let results = (webs.first[id].result..).map(|node| webs.sets.find(node));
        let results = chooser.choose(results.zip(kinds.of_results(id, function)), &invariant);
        Interface { params, results, invariant }
    };
    members.iter().map(interface).collect()
}

struct Chooser<F> {
    new_slot: F,
    slots: FxHashMap<Kind, Vec<SlotId>>,
    /// The first slot that each web got.
    usual: FxHashMap<(usize, Kind), SlotId>,
}

impl<F: FnMut(&Kind) -> SlotId> Chooser<F> {
    /// Distinct slots for the webs, none of them `reserved`.
    fn choose(
        &mut self,
        webs: impl Iterator<Item = (usize, Kind)>,
        reserved: &[SlotId],
    ) -> Vec<SlotId> {
        let mut taken: FxHashSet<_> = reserved.iter().copied().collect();
        let usual: Vec<_> = webs
            .map(|web| (self.usual.get(&web).copied().filter(|&slot| taken.insert(slot)), web))
            .collect();
        let mut next = FxHashMap::<Kind, usize>::default();
        let mut another = |(web, kind): (usize, Kind)| {
            let slots = self.slots.entry(kind.clone()).or_default();
            let next = next.entry(kind.clone()).or_default();
            *next += slots[*next..].iter().take_while(|&&slot| !taken.insert(slot)).count();
            if *next == slots.len() {
                slots.push((self.new_slot)(&kind));
                taken.insert(slots[*next]);
            }
            self.usual.entry((web, kind)).or_insert(slots[*next]);
            slots[*next]
        };
        usual.into_iter().map(|(slot, web)| slot.unwrap_or_else(|| another(web))).collect()
    }
}

impl Webs {
    fn new(module: &Module, members: &[FuncId]) -> Webs {
        let (mut first, mut count) = (ArenaMap::new(), 0);
        for &id in members {
            let function = &module.functions[id];
            first.insert(id, FirstNodes { result: count, value: count + function.results.len() });
            count += function.results.len() + function.values.len();
        }
        let mut webs = Webs { sets: UnionFind::new(count), first };
        members.iter().for_each(|&id| webs.connect(module, id));
        webs
    }

    fn value(&self, id: FuncId, value: ValueId) -> usize {
        self.first[id].value + u32::from(value.into_raw()) as usize
    }

    fn connect(&mut self, module: &Module, id: FuncId) {
        let function = &module.functions[id];
        let mut moves = Vec::new();
        for block in function.blocks.values() {
            for inst in &block.insts {
                let Op::Call(callee) = inst.op else { continue };
                let Some(first) = self.first.get(callee) else { continue };
                let params = module.functions[callee].params().iter();
                moves.extend(inst.args.iter().zip(params.map(|&it| self.value(callee, it))));
                moves.extend(inst.results.iter().zip(first.result..));
            }
            for target in block.terminator.targets() {
                let params = function.blocks[target.block].params.iter();
                moves.extend(target.args.iter().zip(params.map(|&it| self.value(id, it))));
            }
            if let Terminator::Return(values) = &block.terminator {
                moves.extend(values.iter().zip(self.first[id].result..));
            }
        }
        for (&value, node) in moves {
            if function.constant(value).is_none() && !function.is_undefined(value) {
                self.sets.union(self.value(id, value), node);
            }
        }
    }
}

/// Whether the function gives a parameter to each call of itself, in the same position.
fn is_passed_on(id: FuncId, function: &Function, index: usize) -> bool {
    let mut calls = function.insts().filter(|inst| inst.op == Op::Call(id));
    calls.all(|call| call.args[index] == function.params()[index])
}
