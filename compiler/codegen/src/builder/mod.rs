//! Builds one IR function: its values and instructions here, its blocks in [`control`], and its
//! variables in [`variables`].

mod control;
mod variables;

use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use udonc_ir::{
    BinaryOp, BlockId, Bounds, Comparison, Extern, Function, GlobalId, Inst, LocationId, Module,
    Op, Ownership, ParamMode, ValueId, Values,
};
use udonc_program::{Effects, Type, TypeKind, Value};
use udonc_syntax::SmolStr;

use self::control::BlockState;
pub(crate) use self::control::{Diverged, Flow};
pub(crate) use self::variables::Variable;
use self::variables::VariableData;
use crate::rep::Rep;

/// The representation of each value that is an array or record of the language's.
pub(crate) type ManagedValues = FxHashMap<ValueId, Rep>;

pub(crate) struct Builder {
    pub(crate) function: Function,
    pub(crate) managed: ManagedValues,
    /// Given to each new instruction.
    pub(crate) location: LocationId,
    current: BlockId,
    blocks: ArenaMap<BlockId, BlockState>,
    variables: Vec<VariableData>,
    definitions: FxHashMap<(BlockId, Variable), ValueId>,
}

impl Builder {
    pub(crate) fn new(name: SmolStr, location: LocationId) -> Builder {
        let function = Function::new(name);
        Builder {
            current: function.entry,
            blocks: ArenaMap::from_iter([(function.entry, BlockState::default())]),
            function,
            managed: FxHashMap::default(),
            location,
            variables: Vec::new(),
            definitions: FxHashMap::default(),
        }
    }

    // Values

    pub(crate) fn param(&mut self, rep: &Rep) -> ValueId {
        self.block_param(self.function.entry, rep)
    }

    pub(crate) fn constant(&mut self, rep: &Rep, value: Value) -> ValueId {
        let constant = self.function.new_constant(rep.ty(), value);
        self.note(constant, rep)
    }

    /// A constant whose type is that of its value.
    pub(crate) fn literal(&mut self, value: impl Into<Value>) -> ValueId {
        let value = value.into();
        self.function.new_constant(value.ty(), value)
    }

    /// A value that the program will not look at. A copy, the network or a test of validity still
    /// may, so only a value type's is arbitrary.
    pub(crate) fn placeholder(&mut self, rep: &Rep) -> ValueId {
        match rep {
            Rep::Plain { ty, .. } if ty.kind() != TypeKind::Reference => {
                self.function.new_undefined(ty.clone())
            }
            _ => self.constant(rep, rep.empty()),
        }
    }

    pub(crate) fn ty(&self, value: ValueId) -> Type {
        self.function.ty(value).clone()
    }

    pub(crate) fn rep(&self, value: ValueId) -> Rep {
        self.managed.get(&value).cloned().unwrap_or_else(|| Rep::plain(self.ty(value)))
    }

    pub(crate) fn is_managed(&self, value: ValueId) -> bool {
        self.managed.contains_key(&value)
    }

    pub(crate) fn is_undefined(&self, value: ValueId) -> bool {
        self.function.is_undefined(value)
    }

    pub(crate) fn known(&self, value: ValueId) -> Option<&Value> {
        self.function.constant(value)
    }

    pub(crate) fn is_zero(&self, value: ValueId) -> bool {
        self.known(value) == Some(&Value::Int32(0))
    }

    fn note(&mut self, value: ValueId, rep: &Rep) -> ValueId {
        if rep.is_managed() {
            self.managed.insert(value, rep.clone());
        }
        value
    }

    fn new_value(&mut self, rep: &Rep) -> ValueId {
        let value = self.function.new_value(rep.ty());
        self.note(value, rep)
    }

    // Instructions

    pub(crate) fn inst(&mut self, op: Op, args: &[ValueId], results: &[Rep]) -> Values {
        let results: Values = results.iter().map(|rep| self.new_value(rep)).collect();
        let inst =
            Inst { op, args: args.into(), results: results.clone(), location: self.location };
        self.function.blocks[self.current].insts.push(inst);
        results
    }

    pub(crate) fn value(&mut self, op: Op, args: &[ValueId], result: &Rep) -> ValueId {
        self.inst(op, args, std::slice::from_ref(result))[0]
    }

    pub(crate) fn effect(&mut self, op: Op, args: &[ValueId]) {
        self.inst(op, args, &[]);
    }

    /// An operation whose result has the type of its one operand.
    pub(crate) fn unary(&mut self, op: Op, operand: ValueId) -> ValueId {
        self.value(op, &[operand], &self.rep(operand))
    }

    pub(crate) fn binary(&mut self, op: BinaryOp, left: ValueId, right: ValueId) -> ValueId {
        if op == BinaryOp::Add && self.is_zero(left) {
            return right;
        }
        self.value(Op::Binary(op), &[left, right], &self.rep(left))
    }

    pub(crate) fn compare(&mut self, op: Comparison, left: ValueId, right: ValueId) -> ValueId {
        self.value(Op::Compare(op), &[left, right], &Rep::BOOL)
    }

    /// A value equal to `value` that nothing else can see.
    pub(crate) fn own(&mut self, value: ValueId) -> ValueId {
        if self.is_managed(value) {
            self.unary(Op::Ownership(Ownership::Own), value)
        } else {
            value
        }
    }

    pub(crate) fn retype(&mut self, value: ValueId, rep: &Rep) -> ValueId {
        if self.rep(value) == *rep { value } else { self.value(Op::Retype, &[value], rep) }
    }

    /// The same, but only where the .NET types differ.
    pub(crate) fn with_type_of(&mut self, value: ValueId, rep: &Rep) -> ValueId {
        if self.ty(value) == rep.ty() { value } else { self.retype(value, rep) }
    }

    pub(crate) fn length(&mut self, array: ValueId) -> ValueId {
        self.value(Op::ArrayLength, &[array], &Rep::INT)
    }

    /// Reads an element under the type that the array stores it as.
    pub(crate) fn get_raw(&mut self, array: ValueId, index: ValueId, bounds: Bounds) -> ValueId {
        let stored = self.ty(array).element().expect("only arrays are indexed").clone();
        self.value(Op::ArrayGet(bounds), &[array, index], &Rep::plain(stored))
    }

    pub(crate) fn get(
        &mut self,
        array: ValueId,
        index: ValueId,
        bounds: Bounds,
        rep: &Rep,
    ) -> ValueId {
        let raw = self.get_raw(array, index, bounds);
        if self.ty(raw) == rep.ty() {
            return raw;
        }
        self.note(raw, rep);
        self.value(Op::Retype, &[raw], rep)
    }

    pub(crate) fn set(&mut self, array: ValueId, index: ValueId, value: ValueId, bounds: Bounds) {
        let value = match self.ty(array).element() {
            Some(stored) if *stored != Type::Object && *stored != self.ty(value) => {
                self.retype(value, &Rep::plain(stored.clone()))
            }
            _ => value,
        };
        self.effect(Op::ArraySet(bounds), &[array, index, value]);
    }

    pub(crate) fn load_flag(&mut self, flag: GlobalId) -> ValueId {
        self.value(Op::Load(flag), &[], &Rep::BOOL)
    }

    pub(crate) fn set_flag(&mut self, flag: GlobalId, is_set: bool) {
        let is_set = self.literal(is_set);
        self.effect(Op::Store(flag), &[is_set]);
    }

    /// Whether `value` is not null.
    pub(crate) fn is_present(&mut self, module: &mut Module, value: ValueId) -> ValueId {
        let signature =
            "SystemObject.__ReferenceEquals__SystemObject_SystemObject__SystemBoolean".into();
        let is_same = module.intern_extern(Extern {
            signature,
            params: vec![ParamMode::In; 2],
            effects: Effects::PURE,
        });
        let null = self.constant(&Rep::ANY, Value::Null);
        let is_null = self.value(Op::Extern(is_same), &[value, null], &Rep::BOOL);
        self.unary(Op::Not, is_null)
    }
}
