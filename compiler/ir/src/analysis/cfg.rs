//! The control-flow graph of a function's reachable blocks, and its dominator tree.

use std::cell::OnceCell;

use la_arena::ArenaMap;
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::id_set::IdSet;
use crate::{BlockId, Function};

/// Nodes are numbered in reverse postorder. There is one edge per target, so two may be parallel.
#[derive(Debug)]
pub struct Cfg {
    graph: DiGraph<BlockId, ()>,
    order: Vec<BlockId>,
    nodes: ArenaMap<BlockId, NodeIndex>,
    tree: OnceCell<DominatorTree>,
}

/// Indexed by position in reverse postorder.
#[derive(Debug)]
struct DominatorTree {
    parent: Vec<usize>,
    /// A block's subtree is the `size` numbers that start at its own.
    preorder: Vec<usize>,
    size: Vec<usize>,
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        let order = reverse_postorder(function);
        let mut graph = DiGraph::with_capacity(order.len(), order.len() * 2);
        let mut nodes = ArenaMap::with_capacity(function.blocks.len());
        for &block in &order {
            nodes.insert(block, graph.add_node(block));
        }
        for &block in &order {
            for target in function.blocks[block].terminator.targets() {
                graph.add_edge(nodes[block], nodes[target.block], ());
            }
        }
        Cfg { graph, order, nodes, tree: OnceCell::new() }
    }

    /// The entry comes first, and a block comes before those that it dominates.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.order
    }

    /// A reachable block's index in [`Cfg::reverse_postorder`].
    pub fn position(&self, block: BlockId) -> usize {
        self.nodes[block].index()
    }

    /// One per edge, the latest in reverse postorder first.
    pub fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.neighbours(block, Direction::Incoming)
    }

    pub fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.neighbours(block, Direction::Outgoing)
    }

    /// The source of the only edge into `block`, if there is just one.
    pub(crate) fn sole_predecessor(&self, block: BlockId) -> Option<BlockId> {
        let mut predecessors = self.predecessors(block);
        predecessors.next().filter(|_| predecessors.next().is_none())
    }

    /// Whether an edge comes to `block` from no earlier in reverse postorder, as to a loop's
    /// header.
    pub(crate) fn closes_cycle(&self, block: BlockId) -> bool {
        self.predecessors(block)
            .next()
            .is_some_and(|latest| self.position(latest) >= self.position(block))
    }

    pub(crate) fn has_cycle(&self) -> bool {
        self.graph.raw_edges().iter().any(|edge| edge.target() <= edge.source())
    }

    /// `None` for the entry.
    pub(crate) fn immediate_dominator(&self, block: BlockId) -> Option<BlockId> {
        let position = self.position(block);
        (position != 0).then(|| self.order[self.tree().parent[position]])
    }

    /// Whether every path to `block` passes through `dominator`. A block dominates itself.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let (tree, root) = (self.tree(), self.position(dominator));
        let start = tree.preorder[root];
        (start..start + tree.size[root]).contains(&tree.preorder[self.position(block)])
    }

    /// The dominator tree in preorder, with siblings in reverse postorder.
    pub(crate) fn dominator_preorder(&self) -> Vec<BlockId> {
        let mut blocks = self.order.clone();
        for (&block, &number) in self.order.iter().zip(&self.tree().preorder) {
            blocks[number] = block;
        }
        blocks
    }

    fn neighbours(&self, block: BlockId, direction: Direction) -> impl Iterator<Item = BlockId> {
        self.graph.neighbors_directed(self.nodes[block], direction).map(|node| self.graph[node])
    }

    fn tree(&self) -> &DominatorTree {
        self.tree.get_or_init(|| DominatorTree::new(self.immediate_dominators()))
    }

    /// Cooper, Harvey and Kennedy's algorithm. Unlike petgraph's, it meets the latest predecessor
    /// first, which keeps a long chain of early exits linear.
    fn immediate_dominators(&self) -> Vec<usize> {
        const UNSET: usize = usize::MAX;
        let mut parent = vec![UNSET; self.order.len()];
        parent[0] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for node in self.graph.node_indices().skip(1) {
                let common = (self.graph.neighbors_directed(node, Direction::Incoming))
                    .map(NodeIndex::index)
                    .filter(|&predecessor| parent[predecessor] != UNSET)
                    .reduce(|a, b| common_ancestor(&parent, a, b))
                    .expect("a reachable block has an earlier predecessor");
                changed |= std::mem::replace(&mut parent[node.index()], common) != common;
            }
        }
        parent
    }
}

impl DominatorTree {
    fn new(parent: Vec<usize>) -> DominatorTree {
        let count = parent.len();
        let mut size = vec![1; count];
        for node in (1..count).rev() {
            size[parent[node]] += size[node];
        }
        let mut preorder = vec![0; count];
        let mut next_child = vec![1; count];
        for node in 1..count {
            preorder[node] = next_child[parent[node]];
            next_child[parent[node]] += size[node];
            next_child[node] = preorder[node] + 1;
        }
        DominatorTree { parent, preorder, size }
    }
}

fn common_ancestor(parent: &[usize], mut a: usize, mut b: usize) -> usize {
    while a != b {
        if a > b {
            a = parent[a];
        } else {
            b = parent[b];
        }
    }
    a
}

/// Where there is a choice, a terminator's first target comes first.
pub(crate) fn reverse_postorder(function: &Function) -> Vec<BlockId> {
    let count = function.blocks.len();
    let mut seen = IdSet::with_capacity(count);
    let (mut order, mut stack) = (Vec::with_capacity(count), Vec::with_capacity(2 * count));
    stack.push((function.entry, false));
    while let Some((block, finished)) = stack.pop() {
        if finished {
            order.push(block);
        } else if seen.insert(block) {
            stack.push((block, true));
            let targets = function.blocks[block].terminator.targets();
            stack.extend(targets.map(|target| (target.block, false)));
        }
    }
    order.reverse();
    order
}
