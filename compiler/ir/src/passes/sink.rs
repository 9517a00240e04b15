//! Moves pure instructions down to the paths that use them.
//!
//! A loop's counter is stepped last of all, when its old value is dead, so that both share a slot.

use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

use crate::analysis::{Definitions, cold_blocks};
use crate::id_set::IdSet;
use crate::{
    Block, BlockId, Cfg, Function, Inst, LoopId, Loops, Module, Op, Target, Terminator, ValueId,
};

/// How far up the dominator tree a common block for the uses is looked for.
const MAX_CLIMB: usize = 64;
/// The most arms of a switch that get their own copy of an instruction.
const MAX_COPIES: usize = 8;

pub(super) fn run(function: &mut Function, module: &Module) {
    split_edges(function);
    let cfg = Cfg::new(function);
    let loops = Loops::new(&cfg);
    let mut sinker = Sinker {
        module,
        cfg: &cfg,
        cold: cold_blocks(function, &cfg),
        volatile: volatile_loads(function, &loops),
        loops,
        users: ArenaMap::new(),
        reversed: ArenaMap::new(),
        function,
    };
    for &block in cfg.reverse_postorder() {
        let terminator = &sinker.function.blocks[block].terminator;
        terminator.uses().for_each(|value| sinker.users.entry(value).or_default().push(block));
    }
    cfg.reverse_postorder().iter().rev().for_each(|&block| sinker.visit(block));
    for (block, mut insts) in sinker.reversed {
        insts.reverse();
        function.blocks[block].insts = insts;
        step_last(function, module, &cfg, block);
    }
}

/// Gives a branch's edges blocks to sink into. A counted loop does without, as the jump would cost
/// more in its many rounds than the last one saves.
fn split_edges(function: &mut Function) {
    let (cfg, definitions) = (Cfg::new(function), Definitions::new(function));
    for &block in cfg.reverse_postorder() {
        if !matches!(function.blocks[block].terminator, Terminator::Branch { .. }) {
            continue;
        }
        let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
        for edge in terminator.targets_mut() {
            let sources = || edge.args.iter().filter_map(|&arg| definitions.inst(function, arg));
            let is_invariant = |value| {
                definitions.block(value).is_none_or(|home| !cfg.dominates(edge.block, home))
            };
            let is_step = |inst: &Inst| {
                inst.as_sum().is_some_and(|(a, b)| is_invariant(a) || is_invariant(b))
            };
            let is_counted = || cfg.dominates(edge.block, block) && sources().any(is_step);
            if sources().next().is_some() && !is_counted() {
                let terminator = Terminator::Jump(edge.clone());
                *edge = Target::to(function.blocks.alloc(Block { terminator, ..Block::default() }));
            }
        }
        function.blocks[block].terminator = terminator;
    }
}

/// Loads that might need a copy if they lived longer, because their global is stored to, with the
/// loop that each is in.
fn volatile_loads(function: &Function, loops: &Loops) -> FxHashMap<ValueId, Option<LoopId>> {
    let mut stored = IdSet::default();
    stored.extend(function.insts().filter_map(|inst| match inst.op {
        Op::Store(global) => Some(global),
        _ => None,
    }));
    let is_volatile = |inst: &&Inst| matches!(inst.op, Op::Load(global) if stored.contains(global));
    let mut volatile = FxHashMap::default();
    for (id, block) in function.blocks.iter() {
        let loads = block.insts.iter().filter(is_volatile);
        volatile.extend(loads.map(|load| (load.results[0], loops.innermost(id))));
    }
    volatile
}

fn is_movable(function: &Function, module: &Module, inst: &Inst) -> bool {
    inst.results.len() == 1 && module.is_pure(function, inst) && module.is_removable(function, inst)
}

struct Sinker<'a> {
    module: &'a Module,
    function: &'a mut Function,
    cfg: &'a Cfg,
    loops: Loops,
    cold: IdSet<BlockId>,
    volatile: FxHashMap<ValueId, Option<LoopId>>,
    /// The blocks that use each value, among the instructions placed so far.
    users: ArenaMap<ValueId, Vec<BlockId>>,
    /// Each block's instructions, the last first.
    reversed: ArenaMap<BlockId, Vec<Inst>>,
}

impl Sinker<'_> {
    fn visit(&mut self, block: BlockId) {
        self.reversed.insert(block, Vec::new());
        for inst in std::mem::take(&mut self.function.blocks[block].insts).into_iter().rev() {
            if is_movable(self.function, self.module, &inst) {
                let users = self.users.remove(inst.results[0]).unwrap_or_default();
                self.sink(inst, block, &users);
            } else {
                self.put(inst, block);
            }
        }
    }

    fn sink(&mut self, inst: Inst, home: BlockId, users: &[BlockId]) {
        let lowest = self.lowest_block(home, users).unwrap_or(home);
        if inst.args.iter().any(|arg| self.volatile.get(arg) == Some(&self.loops.innermost(home))) {
            return self.put(inst, if self.cold.contains(lowest) { lowest } else { home });
        }
        let Some(arms) = self.using_arms(lowest, users) else { return self.put(inst, lowest) };
        let old = inst.results[0];
        for arm in arms {
            let mut copy = inst.clone();
            copy.results[0] = self.function.new_like(old);
            let rename =
                |value: &mut ValueId| *value = if *value == old { copy.results[0] } else { *value };
            for &user in users.iter().filter(|&&user| self.cfg.dominates(arm, user)) {
                self.reversed[user].iter_mut().flat_map(|inst| &mut inst.args).for_each(rename);
                self.function.blocks[user].terminator.for_each_use_mut(rename);
            }
            self.put(copy, arm);
        }
    }

    fn put(&mut self, inst: Inst, block: BlockId) {
        for &arg in inst.args.iter().filter(|&&arg| self.function.is_computed(arg)) {
            let users = self.users.entry(arg).or_default();
            if users.last() != Some(&block) {
                users.push(block);
            }
        }
        self.reversed[block].push(inst);
    }

    /// The latest block that dominates the users and is in no loop that `home` is not in.
    fn lowest_block(&self, home: BlockId, users: &[BlockId]) -> Option<BlockId> {
        let earliest = users.iter().copied().min_by_key(|&user| self.cfg.position(user))?;
        let chain =
            std::iter::successors(Some(earliest), |&block| self.cfg.immediate_dominator(block));
        chain.take(MAX_CLIMB).find(|&block| {
            self.loops.innermost(block).is_none_or(|id| self.loops.contains(id, home))
                && users.iter().all(|&user| self.cfg.dominates(block, user))
        })
    }

    /// The successors that hold all the users between them, if another does without.
    fn using_arms(&self, block: BlockId, users: &[BlockId]) -> Option<Vec<BlockId>> {
        let mut arms = Vec::new();
        for &user in users {
            if !arms.iter().any(|&arm| self.cfg.dominates(arm, user)) {
                let is_arm = |&arm: &BlockId| {
                    self.cfg.sole_predecessor(arm).is_some() && self.cfg.dominates(arm, user)
                };
                let arm = self.cfg.successors(block).find(is_arm);
                arms.push(arm.filter(|_| arms.len() < MAX_COPIES)?);
            }
        }
        let is_spared = |arm: BlockId| !arms.contains(&arm) && !self.cold.contains(arm);
        let pays = self.cfg.successors(block).any(is_spared)
            || arms.iter().any(|&arm| self.cold.contains(arm));
        (pays && !arms.is_empty()).then_some(arms)
    }
}

/// Moves each step of a loop's parameter down to its first use.
fn step_last(function: &mut Function, module: &Module, cfg: &Cfg, block: BlockId) {
    let is_back = |edge: &&Target| cfg.dominates(edge.block, block);
    let Some(edge) = function.blocks[block].terminator.targets().find(is_back).cloned() else {
        return;
    };
    for (param, next) in function.blocks[edge.block].params.clone().into_iter().zip(edge.args) {
        let insts = &function.blocks[block].insts;
        let is_step = |inst: &Inst| {
            *inst.results == [next]
                && inst.args.contains(&param)
                && is_movable(function, module, inst)
        };
        let Some(from) = insts.iter().position(is_step) else { continue };
        let first_use =
            insts.iter().position(|inst| inst.args.contains(&next)).unwrap_or(insts.len());
        if let Some(last) =
            insts[from..first_use].iter().rposition(|inst| inst.args.contains(&param))
        {
            function.blocks[block].insts[from..=from + last].rotate_left(1);
        }
    }
}
