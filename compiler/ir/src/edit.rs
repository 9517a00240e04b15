//! Small tools for reading and rewriting a function.

use la_arena::ArenaMap;

use crate::{FuncId, Function, Inst, Module, ValueId, ValueKind};

impl Function {
    /// The instructions of every block, reachable or not.
    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.values().flat_map(|block| &block.insts)
    }

    pub fn is_undefined(&self, value: ValueId) -> bool {
        matches!(self.values[value].kind, ValueKind::Undefined)
    }

    /// Whether they are one value, equal constants, or both undefined.
    pub fn is_same_value(&self, a: ValueId, b: ValueId) -> bool {
        let is_alike = match (&self.values[a].kind, &self.values[b].kind) {
            (ValueKind::Constant(a), ValueKind::Constant(b)) => a == b,
            (ValueKind::Undefined, ValueKind::Undefined) => true,
            _ => false,
        };
        a == b || is_alike && self.ty(a) == self.ty(b)
    }
}

impl Module {
    /// Lends a function out beside the rest of the module, where it is empty meanwhile.
    pub fn edit<T>(&mut self, id: FuncId, edit: impl FnOnce(&mut Function, &mut Module) -> T) -> T {
        let stand_in = Function::new(self.functions[id].name.clone());
        let mut function = std::mem::replace(&mut self.functions[id], stand_in);
        let result = edit(&mut function, self);
        self.functions[id] = function;
        result
    }
}

/// Values that are to be replaced by others, which may be replaced in turn.
#[derive(Default)]
pub(crate) struct Substitution(ArenaMap<ValueId, ValueId>);

impl Substitution {
    pub(crate) fn insert(&mut self, old: ValueId, new: ValueId) {
        self.0.insert(old, new);
    }

    pub(crate) fn resolve(&self, mut value: ValueId) -> ValueId {
        while let Some(&next) = self.0.get(value) {
            value = next;
        }
        value
    }

    pub(crate) fn apply(&self, function: &mut Function) {
        function.for_each_use_mut(|value| *value = self.resolve(*value));
    }
}

/// Keeps the items whose flags are set.
pub(crate) fn retain_by_flags<T>(items: &mut Vec<T>, flags: &[bool]) {
    let mut flags = flags.iter();
    items.retain(|_| flags.next() == Some(&true));
}
