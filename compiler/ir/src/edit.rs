//! Small tools for reading and rewriting a function.

use la_arena::ArenaMap;
use smallvec::smallvec;
use udonc_program::Type;

use crate::integer::{integer, wrapped};
use crate::{
    BinaryOp, Block, BlockId, Comparison, FuncId, Function, Inst, LocationId, Module, Op, Target,
    Terminator, ValueId, ValueKind, Values,
};

impl Function {
    /// The instructions of every block, reachable or not.
    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.values().flat_map(|block| &block.insts)
    }

    pub fn is_undefined(&self, value: ValueId) -> bool {
        matches!(self.values[value].kind, ValueKind::Undefined)
    }

    /// Whether they are one value, equal constants, or both undefined.
    pub(crate) fn is_same_value(&self, a: ValueId, b: ValueId) -> bool {
        let is_alike = match (&self.values[a].kind, &self.values[b].kind) {
            (ValueKind::Constant(a), ValueKind::Constant(b)) => a == b,
            (ValueKind::Undefined, ValueKind::Undefined) => true,
            _ => false,
        };
        a == b || is_alike && self.ty(a) == self.ty(b)
    }

    pub(crate) fn is_computed(&self, value: ValueId) -> bool {
        matches!(self.values[value].kind, ValueKind::Computed)
    }

    /// The number that `value` is, if it is a constant integer, `Char` or `Boolean`.
    pub(crate) fn integer(&self, value: ValueId) -> Option<i128> {
        self.constant(value).and_then(integer)
    }

    pub(crate) fn new_integer(&mut self, ty: &Type, number: i128) -> ValueId {
        self.new_constant(ty.clone(), wrapped(ty, number))
    }

    /// A new value of the same type and kind.
    pub(crate) fn new_like(&mut self, value: ValueId) -> ValueId {
        self.values.alloc(self.values[value].clone())
    }

    /// An instruction with one new result, in no block yet.
    pub(crate) fn new_inst(
        &mut self,
        op: Op,
        args: &[ValueId],
        ty: Type,
        location: LocationId,
    ) -> Inst {
        Inst {
            op,
            args: Values::from_slice(args),
            results: smallvec![self.new_value(ty)],
            location,
        }
    }

    pub(crate) fn append(
        &mut self,
        block: BlockId,
        op: Op,
        args: &[ValueId],
        ty: Type,
        location: LocationId,
    ) -> ValueId {
        let inst = self.new_inst(op, args, ty, location);
        let result = inst.results[0];
        self.blocks[block].insts.push(inst);
        result
    }

    /// A new block that takes what `block` takes, and passes it on to `block`.
    pub(crate) fn new_forwarder(&mut self, block: BlockId) -> BlockId {
        let originals = self.blocks[block].params.clone();
        let params: Vec<_> = originals.into_iter().map(|param| self.new_like(param)).collect();
        let terminator = Terminator::Jump(Target { block, args: params.clone() });
        self.blocks.alloc(Block { params, insts: Vec::new(), terminator })
    }

    /// Sends every edge from `source` to `old` to `new` instead.
    pub(crate) fn redirect(&mut self, source: BlockId, old: BlockId, new: BlockId) {
        for target in self.blocks[source].terminator.targets_mut() {
            if target.block == old {
                target.block = new;
            }
        }
    }

    /// Gives every edge from `source` to `block` one more argument.
    pub(crate) fn push_argument(&mut self, source: BlockId, block: BlockId, value: ValueId) {
        let edges = self.blocks[source].terminator.targets_mut();
        edges.filter(|edge| edge.block == block).for_each(|edge| edge.args.push(value));
    }

    /// Offers each instruction to `keep`, in order. Its block has no instructions meanwhile.
    pub(crate) fn retain_insts(
        &mut self,
        mut keep: impl FnMut(&mut Function, BlockId, &mut Inst) -> bool,
    ) {
        for block in self.block_ids() {
            let mut insts = std::mem::take(&mut self.blocks[block].insts);
            insts.retain_mut(|inst| keep(self, block, inst));
            self.blocks[block].insts = insts;
        }
    }

    pub(crate) fn block_ids(&self) -> Vec<BlockId> {
        self.blocks.iter().map(|(id, _)| id).collect()
    }
}

impl Block {
    /// Its parameters, then its instructions' results.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = ValueId> {
        self.params.iter().chain(self.insts.iter().flat_map(|inst| &inst.results)).copied()
    }

    pub(crate) fn uses(&self) -> impl Iterator<Item = ValueId> {
        self.insts.iter().flat_map(|inst| &inst.args).copied().chain(self.terminator.uses())
    }

    pub(crate) fn for_each_use_mut(&mut self, mut visit: impl FnMut(&mut ValueId)) {
        self.insts.iter_mut().flat_map(|inst| &mut inst.args).for_each(&mut visit);
        self.terminator.for_each_use_mut(visit);
    }

    /// Calls `visit` on every definition and use.
    pub(crate) fn for_each_value_mut(&mut self, mut visit: impl FnMut(&mut ValueId)) {
        let results = self.insts.iter_mut().flat_map(|inst| &mut inst.results);
        self.params.iter_mut().chain(results).for_each(&mut visit);
        self.for_each_use_mut(visit);
    }

    /// Whether it does nothing but halt, which a failing instruction would do as well.
    pub(crate) fn is_silent_halt(&self) -> bool {
        self.insts.is_empty() && matches!(self.terminator, Terminator::Halt { .. })
    }
}

impl Inst {
    pub(crate) fn as_sum(&self) -> Option<(ValueId, ValueId)> {
        match (self.op, self.args.as_slice()) {
            (Op::Binary(BinaryOp::Add), &[a, b]) => Some((a, b)),
            _ => None,
        }
    }

    pub(crate) fn as_comparison(&self) -> Option<(Comparison, ValueId, ValueId)> {
        match (self.op, self.args.as_slice()) {
            (Op::Compare(comparison), &[a, b]) => Some((comparison, a, b)),
            _ => None,
        }
    }

    /// Of two operands, the one beside `operand`.
    pub(crate) fn other_operand(&self, operand: ValueId) -> Option<ValueId> {
        match *self.args {
            [a, b] if a == operand => Some(b),
            [a, b] if b == operand => Some(a),
            _ => None,
        }
    }
}

impl Module {
    /// Lends a function out beside the rest of the module, where only its signature stays
    /// meanwhile.
    pub fn edit<T>(&mut self, id: FuncId, edit: impl FnOnce(&mut Function, &mut Module) -> T) -> T {
        let lent = &self.functions[id];
        let mut stand_in =
            Function { results: lent.results.clone(), ..Function::new(lent.name.clone()) };
        let params =
            lent.params().iter().map(|&param| stand_in.new_value(lent.ty(param).clone())).collect();
        stand_in.blocks[stand_in.entry].params = params;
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

    pub(crate) fn extend(&mut self, old: &[ValueId], new: &[ValueId]) {
        self.0.extend(old.iter().copied().zip(new.iter().copied()));
    }

    pub(crate) fn resolve(&self, mut value: ValueId) -> ValueId {
        while let Some(&next) = self.0.get(value) {
            value = next;
        }
        value
    }

    pub(crate) fn apply(&self, function: &mut Function) {
        if self.0.iter().next().is_some() {
            function.for_each_use_mut(|value| *value = self.resolve(*value));
        }
    }
}

/// Keeps the items whose flags are set.
pub(crate) fn retain_by_flags<T>(items: &mut Vec<T>, flags: &[bool]) {
    let mut flags = flags.iter();
    items.retain(|_| flags.next() == Some(&true));
}
