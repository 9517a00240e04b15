//! A guess at how often each edge is taken: loops run eight times, and nothing halts.

use la_arena::ArenaMap;
use udonc_ir::{BlockId, Cfg, Function, Loops, Terminator};

const TRIPS: f64 = 8.0;
const TO_HALT: f64 = 1e-4;
/// Keeps a long run of loops from reaching infinity.
const CEILING: f64 = 1e30;

pub(super) struct Frequencies {
    pub(super) blocks: ArenaMap<BlockId, f64>,
    /// In the order of the terminator's targets.
    pub(super) edges: ArenaMap<BlockId, Vec<f64>>,
}

pub(super) fn estimate(function: &Function, cfg: &Cfg) -> Frequencies {
    let (loops, doomed) = (Loops::new(cfg), doomed(function, cfg));
    let (mut blocks, mut edges) = (ArenaMap::<BlockId, f64>::new(), ArenaMap::new());
    blocks.insert(function.entry, 1.0);
    for &block in cfg.reverse_postorder() {
        if loops.is_header(block) {
            blocks[block] = (blocks[block] * TRIPS).min(CEILING);
        }
        let targets = || function.blocks[block].terminator.targets().map(|target| target.block);
        let odds = |target| match loops.innermost(block) {
            _ if doomed.contains_idx(target) => TO_HALT,
            Some(inner) if !loops.contains(inner, target) => 1.0 / (TRIPS - 1.0),
            _ => 1.0,
        };
        let share = blocks[block] / targets().map(odds).sum::<f64>();
        for target in targets().filter(|&target| cfg.position(target) > cfg.position(block)) {
            *blocks.entry(target).or_default() += share * odds(target);
        }
        edges.insert(block, targets().map(|target| share * odds(target)).collect());
    }
    Frequencies { blocks, edges }
}

/// The blocks from which every path halts.
fn doomed(function: &Function, cfg: &Cfg) -> ArenaMap<BlockId, ()> {
    let mut doomed = ArenaMap::new();
    for &block in cfg.reverse_postorder().iter().rev() {
        let returns = matches!(function.blocks[block].terminator, Terminator::Return(_));
        if !returns && cfg.successors(block).all(|next| doomed.contains_idx(next)) {
            doomed.insert(block, ());
        }
    }
    doomed
}
