//! Restores SSA form after a variable has been given several definitions, as when blocks are
//! copied.
//!
//! It follows Braun et al., "Simple and Efficient Construction of Static Single Assignment Form",
//! without recursion, and leaves the parameters that turn out trivial to [`crate::tidy`].

use std::collections::VecDeque;

use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

use crate::{Block, BlockId, Cfg, Function, ValueId};

/// Variables, each named by a value of its type, and what they hold at the end of some blocks.
#[derive(Default)]
pub(crate) struct Variables {
    at_end: FxHashMap<(ValueId, BlockId), ValueId>,
    at_start: FxHashMap<(ValueId, BlockId), ValueId>,
    /// The new parameters that no edge gives an argument yet, oldest first.
    unfed: VecDeque<(ValueId, BlockId)>,
}

impl Variables {
    pub(crate) fn define(&mut self, variable: ValueId, block: BlockId, value: ValueId) {
        self.at_end.insert((variable, block), value);
    }

    /// The latest definition that has been made in `block`.
    pub(crate) fn defined_in(&self, variable: ValueId, block: BlockId) -> Option<ValueId> {
        self.at_end.get(&(variable, block)).copied()
    }

    /// Every definition must have been made by now, and [`Variables::finish`] must follow.
    pub(crate) fn at_start(
        &mut self,
        function: &mut Function,
        cfg: &Cfg,
        variable: ValueId,
        mut block: BlockId,
    ) -> ValueId {
        let mut path = Vec::new();
        let value = loop {
            if let Some(&value) = self.at_start.get(&(variable, block)) {
                break value;
            }
            path.push(block);
            if block == function.entry {
                break function.new_undefined(function.ty(variable).clone());
            }
            let Some(predecessor) = cfg.sole_predecessor(block) else {
                let param = function.new_like(variable);
                function.blocks[block].params.push(param);
                self.unfed.push_back((variable, block));
                break param;
            };
            match self.at_end.get(&(variable, predecessor)) {
                Some(&value) => break value,
                None => block = predecessor,
            }
        };
        self.at_start.extend(path.into_iter().map(|block| ((variable, block), value)));
        value
    }

    pub(crate) fn finish(mut self, function: &mut Function, cfg: &Cfg) {
        while let Some((variable, block)) = self.unfed.pop_front() {
            let mut previous = None;
            for source in cfg.predecessors(block) {
                // Parallel edges come one after another, and are fed together.
                if previous.replace(source) == Some(source) {
                    continue;
                }
                let value = match self.at_end.get(&(variable, source)) {
                    Some(&value) => value,
                    None => self.at_start(function, cfg, variable, source),
                };
                function.push_argument(source, block, value);
            }
        }
    }
}

/// Copies regions of a function. A copy must be entered only at a block that dominates the rest of
/// it, and [`Copier::finish`] must follow the last change to an edge.
#[derive(Default)]
pub(crate) struct Copier {
    variables: Variables,
    /// The block of each value that has been copied.
    homes: ArenaMap<ValueId, BlockId>,
}

impl Copier {
    /// The copies come in the same order. Their edges to the region's first block, and to blocks
    /// outside it, still go to the originals.
    pub(crate) fn copy(&mut self, function: &mut Function, region: &[BlockId]) -> Vec<BlockId> {
        let copies: Vec<_> =
            region.iter().map(|_| function.blocks.alloc(Block::default())).collect();
        let blocks: FxHashMap<_, _> = region.iter().zip(&copies).skip(1).collect();
        let mut values = FxHashMap::default();
        for (&original, &copy) in region.iter().zip(&copies) {
            let mut block = function.blocks[original].clone();
            for value in block.definitions() {
                let twin = function.new_like(value);
                values.insert(value, twin);
                self.homes.insert(value, original);
                self.variables.define(value, original, value);
                self.variables.define(value, copy, twin);
            }
            for target in block.terminator.targets_mut() {
                target.block = blocks.get(&target.block).map_or(target.block, |&&copy| copy);
            }
            function.blocks[copy] = block;
        }
        for &copy in &copies {
            function.blocks[copy]
                .for_each_value_mut(|value| *value = *values.get(value).unwrap_or(value));
        }
        copies
    }

    /// Makes each use of a copied value take whichever version reaches it.
    pub(crate) fn finish(mut self, function: &mut Function) {
        let cfg = Cfg::new(function);
        for &id in cfg.reverse_postorder() {
            let is_stale = |value: &ValueId| self.homes.get(*value).is_some_and(|&home| home != id);
            let stale: Vec<_> = function.blocks[id].uses().filter(is_stale).collect();
            let fresh: FxHashMap<_, _> = (stale.into_iter())
                .map(|value| (value, self.variables.at_start(function, &cfg, value, id)))
                .collect();
            if !fresh.is_empty() {
                function.blocks[id]
                    .for_each_use_mut(|value| *value = *fresh.get(value).unwrap_or(value));
            }
        }
        self.variables.finish(function, &cfg);
    }
}
