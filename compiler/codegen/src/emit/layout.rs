//! Orders a body's blocks so that the fewest jumps run, by Pettis and Hansen's greedy chaining.
//!
//! `JUMP_IF_FALSE` costs the same either way, and falls through when its condition is true. Any
//! other edge that does not fall through takes a `JUMP`.

use la_arena::ArenaMap;
use petgraph::unionfind::UnionFind;

use super::body::{BlockId, Exit, Operand, Var};
use super::frames::Frame;

/// Among edges of equal gain, this keeps the order of the source.
const BACKWARD_BIAS: f64 = 0.999;
/// A branch that can be inverted has two chances to fall through, so it gives way to an edge with one.
const INVERTIBLE_BIAS: f64 = 0.99;

pub(super) struct Layout {
    pub(super) order: Vec<BlockId>,
    /// The conditions to compute the opposite of.
    inverted: ArenaMap<Var, ()>,
    /// Where control ends up from each block, past those that only jump.
    destinations: ArenaMap<BlockId, BlockId>,
}

/// An edge, and the jumps that are saved if it falls through.
struct Candidate {
    from: BlockId,
    to: BlockId,
    gain: f64,
}

impl Layout {
    pub(super) fn new(frame: &Frame) -> Layout {
        let destinations = destinations(frame);
        let mut layout = Layout { order: Vec::new(), inverted: ArenaMap::new(), destinations };
        let blocks = layout.reachable(frame);
        let next = chains(frame, layout.candidates(frame, &blocks));
        let follows: ArenaMap<_, _> = next.values().map(|&block| (block, ())).collect();
        for &head in blocks.iter().filter(|&&block| !follows.contains_idx(block)) {
            layout.order.extend(std::iter::successors(Some(head), |&it| next.get(it).copied()));
        }
        layout.invert(frame);
        layout
    }

    pub(super) fn destination(&self, block: BlockId) -> BlockId {
        self.destinations[block]
    }

    pub(super) fn is_inverted(&self, operand: &Operand) -> bool {
        operand.var().is_some_and(|var| self.inverted.contains_idx(var))
    }

    /// Whether the block's exit returns, or leads to nothing but a return.
    pub(super) fn returns(&self, frame: &Frame, block: BlockId) -> bool {
        match frame.body.blocks[block].exit {
            Exit::Return => true,
            Exit::Jump(target) => {
                let target = &frame.body.blocks[self.destination(target)];
                matches!(target.exit, Exit::Return) && frame.is_silent(&target.steps)
            }
            _ => false,
        }
    }

    fn reachable(&self, frame: &Frame) -> Vec<BlockId> {
        let mut seen = ArenaMap::new();
        let mut pending = vec![frame.body.order[0]];
        while let Some(block) = pending.pop() {
            if seen.insert(block, ()).is_none() && !self.returns(frame, block) {
                let successors = frame.body.blocks[block].exit.successors();
                pending.extend(successors.into_iter().map(|it| self.destination(it)));
            }
        }
        frame.body.order.iter().copied().filter(|&block| seen.contains_idx(block)).collect()
    }

    fn candidates(&self, frame: &Frame, blocks: &[BlockId]) -> Vec<Candidate> {
        let position: ArenaMap<_, _> = blocks.iter().copied().zip(0_usize..).collect();
        let frequency = |block: BlockId| frame.body.blocks[block].frequency;
        let mut candidates = Vec::new();
        for &from in blocks.iter().filter(|&&block| !self.returns(frame, block)) {
            let mut offer = |edge, gain: f64| {
                let to = self.destination(edge);

                let bias = if position[to] > position[from] { 1.0 } else { BACKWARD_BIAS };
                candidates.push(Candidate { from, to, gain: gain * bias });
            };
            match frame.body.blocks[from].exit {
                Exit::Jump(target) => offer(target, frequency(from)),
                Exit::Branch { then, is_invertible: false, .. } => offer(then, frequency(then)),
                Exit::Branch { then, otherwise, .. } => {
                    let gain = frequency(then).min(frequency(otherwise)) * INVERTIBLE_BIAS;
                    [then, otherwise].into_iter().for_each(|edge| offer(edge, gain));
                }
                _ => {}
            }
        }
        candidates.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        candidates
    }

    fn invert(&mut self, frame: &Frame) {
        let blocks = &frame.body.blocks;
        for (index, &block) in self.order.iter().enumerate() {
            let Exit::Branch { condition: Operand::Var(var), then, otherwise, is_invertible: true } =
                blocks[block].exit
            else {
                continue;
            };
            let falls = |edge| self.order.get(index + 1) == Some(&self.destinations[edge]);
            if falls(otherwise)
                || !falls(then) && blocks[then].frequency > blocks[otherwise].frequency
            {
                self.inverted.insert(var, ());
            }
        }
    }
}

fn destinations(frame: &Frame) -> ArenaMap<BlockId, BlockId> {
    let mut destinations = ArenaMap::new();
    for &start in &frame.body.order {
        let (mut path, mut block) = (Vec::new(), start);
        // A block stands for itself while it is on the path, which ends an empty loop.
        while !destinations.contains_idx(block) {
            destinations.insert(block, block);
            path.push(block);
            let data = &frame.body.blocks[block];
            match data.exit {
                Exit::Jump(next) if frame.is_silent(&data.steps) => block = next,
                _ => break,
            }
        }
        let end = destinations[block];
        destinations.extend(path.into_iter().map(|block| (block, end)));
    }
    destinations
}

/// The block that each falls into.
fn chains(frame: &Frame, candidates: Vec<Candidate>) -> ArenaMap<BlockId, BlockId> {
    let (mut next, mut previous) = (ArenaMap::new(), ArenaMap::new());
    let mut chains = UnionFind::<u32>::new(frame.body.blocks.len());
    for Candidate { from, to, .. } in candidates {
        let is_open = !next.contains_idx(from) && !previous.contains_idx(to);
        if is_open && chains.union(from.into_raw().into(), to.into_raw().into()) {
            next.insert(from, to);
            previous.insert(to, from);
        }
    }
    next
}
