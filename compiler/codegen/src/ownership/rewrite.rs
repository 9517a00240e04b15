//! Adds the `Own` instructions that lowering could not know of.

use std::collections::BTreeSet;

use smallvec::smallvec;
use udonc_ir::{
    Block, BlockId, Cfg, Function, Inst, LocationId, Op, Ownership, Target, Terminator, ValueId,
};

use super::Summaries;
use crate::builder::ManagedValues;

pub(super) const OWN: Op = Op::Ownership(Ownership::Own);

pub(super) struct Resolved {
    pub(super) function: Function,
    pub(super) managed: ManagedValues,
    /// The results of the `Own` instructions that copy.
    pub(super) copies: BTreeSet<ValueId>,
}

impl Resolved {
    /// Owns each argument that its callee consumes.
    pub(super) fn own_arguments(&mut self, summaries: &Summaries) {
        for block in self.block_ids() {
            for mut inst in std::mem::take(&mut self.function.blocks[block].insts) {
                if let Op::Call(callee) = inst.op {
                    let consumed = inst.args.iter_mut().zip(&summaries[callee].consumes);
                    for (arg, _) in consumed.filter(|(_, is_consumed)| **is_consumed) {
                        *arg = self.push_own(block, *arg, inst.location);
                    }
                }
                self.function.blocks[block].insts.push(inst);
            }
        }
    }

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
    pub(super) fn own_edges(&mut self, owners: &BTreeSet<ValueId>) {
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
                    let args = onward.args.iter_mut().zip(params);
                    for (arg, _) in args.filter(|(_, param)| owners.contains(param)) {
                        *arg = self.push_own(edge, *arg, location);
                    }
                    self.function.blocks[edge].terminator = Terminator::Jump(onward);
                }
            }
            self.function.blocks[block].terminator = terminator;
        }
    }

    /// Makes each of these results a copy of what it was.
    pub(super) fn detach(&mut self, values: &BTreeSet<ValueId>, cfg: &Cfg) {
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
    Inst { op: OWN, args: smallvec![value], results: smallvec![owned], location }
}
