//! Natural loops and their nesting. A cycle with two ways in is not a loop.

use la_arena::{Arena, ArenaMap, Idx};

use crate::{BlockId, Cfg};

pub type LoopId = Idx<Loop>;

#[derive(Debug)]
pub struct Loop {
    pub header: BlockId,
    /// In reverse postorder, so the header is first. Those of inner loops are included.
    pub blocks: Vec<BlockId>,
    /// The sources of the edges back to the header.
    pub(crate) latches: Vec<BlockId>,
    pub parent: Option<LoopId>,
    /// 1 for an outermost loop.
    pub depth: u32,
    pub(crate) is_innermost: bool,
}

#[derive(Debug, Default)]
pub struct Loops {
    loops: Arena<Loop>,
    innermost: ArenaMap<BlockId, LoopId>,
}

impl Loops {
    pub fn new(cfg: &Cfg) -> Loops {
        let mut loops = Loops::default();
        for &header in cfg.reverse_postorder() {
            let goes_back = |&from: &BlockId| {
                cfg.position(from) >= cfg.position(header) && cfg.dominates(header, from)
            };
            let latches: Vec<_> = cfg.predecessors(header).filter(goes_back).collect();
            if !latches.is_empty() {
                loops.add(cfg, header, latches);
            }
        }
        loops
    }

    /// A loop comes before those inside it.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (LoopId, &Loop)> {
        self.loops.iter()
    }

    pub fn innermost(&self, block: BlockId) -> Option<LoopId> {
        self.innermost.get(block).copied()
    }

    /// How many loops hold `block`.
    pub fn depth(&self, block: BlockId) -> u32 {
        self.innermost(block).map_or(0, |id| self[id].depth)
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.innermost(block).is_some_and(|id| self[id].header == block)
    }

    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        std::iter::successors(self.innermost(block), |&inner| self[inner].parent)
            .any(|outer| outer == id)
    }

    fn add(&mut self, cfg: &Cfg, header: BlockId, latches: Vec<BlockId>) {
        let parent = self.innermost(header);
        if let Some(parent) = parent {
            self.loops[parent].is_innermost = false;
        }
        let depth = self.depth(header) + 1;
        let mut pending = latches.clone();
        let mut blocks = vec![header];
        let new = Loop { header, blocks: Vec::new(), latches, parent, depth, is_innermost: true };
        let id = self.loops.alloc(new);
        self.innermost.insert(header, id);
        while let Some(block) = pending.pop() {
            if self.innermost.insert(block, id) != Some(id) {
                blocks.push(block);
                pending.extend(cfg.predecessors(block));
            }
        }
        blocks.sort_by_key(|&block| cfg.position(block));
        self.loops[id].blocks = blocks;
    }
}

impl std::ops::Index<LoopId> for Loops {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id]
    }
}
