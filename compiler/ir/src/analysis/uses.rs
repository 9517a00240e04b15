//! How often each value is used, and where it is defined.

use la_arena::ArenaMap;

use crate::id_set::index;
use crate::{BlockId, Function, Inst, ValueId};

pub(crate) struct UseCounts(Vec<u32>);

impl UseCounts {
    pub(crate) fn new(function: &Function) -> UseCounts {
        let mut counts = vec![0; function.values.len()];
        let uses = function.blocks.values().flat_map(|block| block.uses());
        uses.for_each(|value| counts[index(value)] += 1);
        UseCounts(counts)
    }

    pub(crate) fn of(&self, value: ValueId) -> u32 {
        self.0.get(index(value)).copied().unwrap_or(0)
    }

    pub(crate) fn add(&mut self, value: ValueId, uses: u32) {
        self.0.resize(self.0.len().max(index(value) + 1), 0);
        self.0[index(value)] += uses;
    }
}

/// The block of each computed value, and its instruction's index unless it is a parameter.
pub(crate) struct Definitions(ArenaMap<ValueId, (BlockId, Option<usize>)>);

impl Definitions {
    pub(crate) fn new(function: &Function) -> Definitions {
        let mut places = ArenaMap::with_capacity(function.values.len());
        for (id, block) in function.blocks.iter() {
            places.extend(block.params.iter().map(|&param| (param, (id, None))));
            for (position, inst) in block.insts.iter().enumerate() {
                places.extend(inst.results.iter().map(|&result| (result, (id, Some(position)))));
            }
        }
        Definitions(places)
    }

    pub(crate) fn block(&self, value: ValueId) -> Option<BlockId> {
        self.0.get(value).map(|&(block, _)| block)
    }

    pub(crate) fn inst<'a>(&self, function: &'a Function, value: ValueId) -> Option<&'a Inst> {
        let &(block, position) = self.0.get(value)?;
        Some(&function.blocks[block].insts[position?])
    }
}
