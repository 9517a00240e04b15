//! The type that each value's slot really has, which decides what a `COPY` costs.
//!
//! A copy between slots of one type costs 5 or 17, and one that retypes its target 160. An extern
//! gives its result's slot the declared type, so what comes out of an `object[]` is in an `object`
//! slot. Kinds flow forward from there, and where two meet the slot is an `object` slot.
//! Only cost depends on them: any slot reads as the true type of its value.

use la_arena::ArenaMap;
use udonc_ir::{
    CallGraph, FuncId, Function, GlobalId, Inst, Module, Op, Terminator, ValueId, ValueKind,
    Visibility,
};
use udonc_program::{Type, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    pub(super) ty: Type,
    /// The slot has whatever type this mailbox has: `ty`, or `object` after `SetProgramVariable`.
    pub(super) mailbox: Option<GlobalId>,
}

impl From<Type> for Kind {
    fn from(ty: Type) -> Kind {
        Kind { ty, mailbox: None }
    }
}

/// A node is a global, a value or a function's result.
pub(super) struct Kinds {
    nodes: Vec<Node>,
    /// A function's values, and after them its results.
    first_node: ArenaMap<FuncId, usize>,
}

struct Node {
    declared: Type,
    kind: Option<Kind>,
    is_pinned: bool,
    flows_to: Vec<usize>,
}

impl Kinds {
    pub(super) fn infer(module: &Module, calls: &CallGraph) -> Kinds {
        let mut kinds = Kinds { nodes: Vec::new(), first_node: ArenaMap::new() };
        kinds.add_globals(module);
        for id in calls.bottom_up() {
            let function = &module.functions[id];
            kinds.first_node.insert(id, kinds.nodes.len());
            let types = function.values.values().map(|value| &value.ty).chain(&function.results);
            kinds.nodes.extend(types.map(Node::new));
        }
        for id in calls.bottom_up() {
            kinds.add_function(module, id);
        }
        kinds.propagate();
        kinds
    }

    pub(super) fn of_global(&self, global: GlobalId) -> Kind {
        self.nodes[global_node(global)].kind()
    }

    pub(super) fn of_value(&self, id: FuncId, value: ValueId) -> Kind {
        self.nodes[self.value_node(id, value)].kind()
    }

    pub(super) fn of_results(&self, id: FuncId, function: &Function) -> impl Iterator<Item = Kind> {
        self.nodes[self.result_nodes(id, function)].iter().map(Node::kind)
    }

    fn value_node(&self, id: FuncId, value: ValueId) -> usize {
        self.first_node[id] + u32::from(value.into_raw()) as usize
    }

    fn result_nodes(&self, id: FuncId, function: &Function) -> std::ops::Range<usize> {
        let first = self.first_node[id] + function.values.len();
        first..first + function.results.len()
    }

    fn add_globals(&mut self, module: &Module) {
        for global in module.globals.values() {
            let mut node = Node::new(&global.ty);
            node.is_pinned = global.visibility != Visibility::Private
                || global.ty.copies_fast()
                || matches!(global.initial, Value::This(_));
            if node.is_pinned || !global.initial.is_null() || global.ty == Type::Object {
                node.kind = Some(global.ty.clone().into());
            }
            self.nodes.push(node);
        }
        for &global in module.entries.iter().flat_map(|entry| &entry.params) {
            let ty = module.globals[global].ty.clone();
            self.pin(global_node(global), Kind { ty, mailbox: Some(global) });
        }
    }

    fn add_function(&mut self, module: &Module, id: FuncId) {
        let function = &module.functions[id];
        for (value, data) in function.values.iter() {
            if let ValueKind::Constant(_) = data.kind {
                self.pin(self.value_node(id, value), data.ty.clone().into());
            }
        }
        for block in function.blocks.values() {
            for inst in &block.insts {
                self.add_inst(module, id, inst);
            }
            for target in block.terminator.targets() {
                for (&arg, &param) in target.args.iter().zip(&function.blocks[target.block].params)
                {
                    self.merge(self.value_node(id, arg), self.value_node(id, param));
                }
            }
            if let Terminator::Return(values) = &block.terminator {
                for (&value, result) in values.iter().zip(self.result_nodes(id, function)) {
                    self.merge(self.value_node(id, value), result);
                }
            }
        }
    }

    fn add_inst(&mut self, module: &Module, id: FuncId, inst: &Inst) {
        let nodes = |values: &[ValueId]| -> smallvec::SmallVec<[usize; 4]> {
            values.iter().map(|&value| self.value_node(id, value)).collect()
        };
        let (args, results) = (nodes(&inst.args), nodes(&inst.results));
        match inst.op {
            Op::Retype | Op::Opaque => self.flow(args[0], results[0]),
            Op::Load(global) => self.flow(global_node(global), results[0]),
            Op::Store(global) => self.flow(args[0], global_node(global)),
            Op::Call(callee) => {
                let function = &module.functions[callee];
                for (&arg, &param) in args.iter().zip(function.params()) {
                    self.merge(arg, self.value_node(callee, param));
                }
                for (returned, &result) in self.result_nodes(callee, function).zip(&results) {
                    self.flow(returned, result);
                }
            }
            _ => {
                for &result in &results {
                    self.pin(result, self.nodes[result].declared.clone().into());
                }
                if let Op::Extern(declared) = inst.op
                    && module[declared].signature.ends_with("__SystemObject")
                    && let Some(&result) = results.last()
                {
                    self.pin(result, Type::Object.into());
                }
            }
        }
    }

    fn pin(&mut self, node: usize, kind: Kind) {
        (self.nodes[node].kind, self.nodes[node].is_pinned) = (Some(kind), true);
    }

    fn flow(&mut self, from: usize, to: usize) {
        self.nodes[from].flows_to.push(to);
    }

    /// A flow into a parameter or result. A primitive is unboxed there, since one extern does it.
    fn merge(&mut self, from: usize, to: usize) {
        if self.nodes[to].declared.copies_fast() {
            self.pin(to, self.nodes[to].declared.clone().into());
        } else {
            self.flow(from, to);
        }
    }

    /// A node changes at most twice.
    fn propagate(&mut self) {
        let mut pending: Vec<_> = (0..self.nodes.len()).collect();
        while let Some(from) = pending.pop() {
            let Some(kind) = self.nodes[from].kind.clone() else { continue };
            for edge in 0..self.nodes[from].flows_to.len() {
                let to = self.nodes[from].flows_to[edge];
                if self.nodes[to].receive(&kind) {
                    pending.push(to);
                }
            }
        }
    }
}

impl Node {
    fn new(declared: &Type) -> Node {
        Node { declared: declared.clone(), kind: None, is_pinned: false, flows_to: Vec::new() }
    }

    fn kind(&self) -> Kind {
        self.kind.clone().unwrap_or_else(|| self.declared.clone().into())
    }

    /// Whether its kind has changed.
    fn receive(&mut self, incoming: &Kind) -> bool {
        let joined = match &self.kind {
            _ if self.is_pinned => return false,
            Some(kind) if kind != incoming => Type::Object.into(),
            _ => incoming.clone(),
        };
        self.kind.replace(joined) != self.kind
    }
}

fn global_node(global: GlobalId) -> usize {
    u32::from(global.into_raw()) as usize
}
