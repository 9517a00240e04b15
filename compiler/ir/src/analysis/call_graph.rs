//! Who calls whom, among the functions that the entries reach. Re-entry is not an edge.

use indexmap::IndexSet;
use la_arena::ArenaMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{FuncId, Module, Op};

#[derive(Debug)]
pub struct CallGraph {
    graph: DiGraph<FuncId, ()>,
    nodes: ArenaMap<FuncId, NodeIndex>,
    components: Vec<Vec<FuncId>>,
    component_of: ArenaMap<FuncId, usize>,
}

impl CallGraph {
    pub fn new(module: &Module) -> CallGraph {
        CallGraph::from_roots(module, module.entries.iter().map(|entry| entry.function))
    }

    /// Calls in unreachable blocks count, so [`crate::tidy`] the functions first.
    pub fn from_roots(module: &Module, roots: impl IntoIterator<Item = FuncId>) -> CallGraph {
        let mut found: IndexSet<FuncId> = roots.into_iter().collect();
        let mut graph = DiGraph::new();
        let mut nodes = ArenaMap::new();
        let mut edges = IndexSet::new();
        while let Some(&caller) = found.get_index(graph.node_count()) {
            let node = graph.add_node(caller);
            nodes.insert(caller, node);
            for inst in module.functions[caller].insts() {
                if let Op::Call(callee) = inst.op {
                    edges.insert((node, NodeIndex::new(found.insert_full(callee).0)));
                }
            }
        }
        for (caller, callee) in edges {
            graph.add_edge(caller, callee, ());
        }
        let components: Vec<Vec<_>> = kosaraju_scc(&graph)
            .into_iter()
            .map(|component| component.into_iter().map(|node| graph[node]).collect())
            .collect();
        let component_of = (components.iter().enumerate())
            .flat_map(|(index, members)| members.iter().map(move |&member| (member, index)))
            .collect();
        CallGraph { graph, nodes, components, component_of }
    }

    /// The strongly connected components, callees before their callers.
    pub fn components(&self) -> &[Vec<FuncId>] {
        &self.components
    }

    /// Every function, callees before their callers where there is no recursion.
    pub fn bottom_up(&self) -> impl DoubleEndedIterator<Item = FuncId> {
        self.components.iter().flatten().copied()
    }

    pub fn contains(&self, function: FuncId) -> bool {
        self.nodes.contains_idx(function)
    }

    /// Each once.
    pub fn callees(&self, function: FuncId) -> impl Iterator<Item = FuncId> {
        self.graph.neighbors(self.nodes[function]).map(|node| self.graph[node])
    }

    /// Each once.
    pub fn callers(&self, function: FuncId) -> impl Iterator<Item = FuncId> {
        let callers = self.graph.neighbors_directed(self.nodes[function], petgraph::Incoming);
        callers.map(|node| self.graph[node])
    }

    /// An index into [`CallGraph::components`].
    pub fn component_of(&self, function: FuncId) -> usize {
        self.component_of[function]
    }

    pub fn is_recursive(&self, function: FuncId) -> bool {
        self.callees(function)
            .any(|callee| self.component_of(callee) == self.component_of(function))
    }
}
