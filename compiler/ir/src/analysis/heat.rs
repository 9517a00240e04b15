//! Guesses at how often code runs and how large it is, which steer the budgets.

use la_arena::ArenaMap;

use crate::id_set::IdSet;
use crate::{Block, BlockId, CallGraph, Cfg, FuncId, Function, Loops, Module, Op, Terminator};

/// The most loops around any call that leads to each function. Recursion counts as two, and an
/// event that fires every frame as one.
pub(crate) struct Heat(ArenaMap<FuncId, u32>);

const RECURSION: u32 = 2;
const EVERY_FRAME: [&str; 4] = ["_update", "_lateUpdate", "_postLateUpdate", "_fixedUpdate"];

impl Heat {
    pub(crate) fn new(module: &Module, graph: &CallGraph) -> Heat {
        let mut heat = Heat(ArenaMap::new());
        for entry in &module.entries {
            heat.raise(entry.function, EVERY_FRAME.contains(&entry.export.as_str()).into());
        }
        for members in graph.components().iter().rev() {
            let reached = members.iter().map(|&id| heat.of(id)).max().unwrap_or(0);
            let own = reached + if graph.is_recursive(members[0]) { RECURSION } else { 0 };
            for &id in members {
                heat.raise(id, own);
                heat.spread(&module.functions[id], own);
            }
        }
        heat
    }

    pub(crate) fn of(&self, function: FuncId) -> u32 {
        self.0.get(function).copied().unwrap_or(0)
    }

    fn raise(&mut self, function: FuncId, heat: u32) {
        self.0.insert(function, self.of(function).max(heat));
    }

    fn spread(&mut self, function: &Function, own: u32) {
        let cfg = Cfg::new(function);
        let (loops, cold) = (Loops::new(&cfg), cold_blocks(function, &cfg));
        for &block in cfg.reverse_postorder().iter().filter(|&&block| !cold.contains(block)) {
            for inst in &function.blocks[block].insts {
                if let Op::Call(callee) = inst.op {
                    self.raise(callee, own + loops.depth(block));
                }
            }
        }
    }
}

/// The limit for code of this heat. The last one also serves all that is hotter.
pub(crate) fn limit_for(heat: u32, limits: &[usize]) -> usize {
    limits[(heat as usize).min(limits.len() - 1)]
}

/// The blocks that can only end in a halt.
pub(crate) fn cold_blocks(function: &Function, cfg: &Cfg) -> IdSet<BlockId> {
    let mut cold = IdSet::with_capacity(function.blocks.len());
    for &block in cfg.reverse_postorder().iter().rev() {
        let terminator = &function.blocks[block].terminator;
        if !matches!(terminator, Terminator::Return(_))
            && terminator.targets().all(|target| cold.contains(target.block))
        {
            cold.insert(block);
        }
    }
    cold
}

/// In externs, or as much code as one takes.
pub(crate) fn block_size(block: &Block) -> usize {
    let insts = block.insts.iter().map(|inst| match inst.op {
        Op::Load(_) | Op::Retype => 0,
        Op::Call(_) | Op::Concat => 1 + inst.args.len() / 2,
        _ => 1,
    });
    insts.sum::<usize>() + block.terminator.targets().count() / 2
}

pub(crate) fn function_size(function: &Function) -> usize {
    function.blocks.values().map(block_size).sum()
}
