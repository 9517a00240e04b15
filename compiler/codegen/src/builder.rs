//! Builds one IR function, turning assignments to variables into SSA form on the way.
//!
//! The method is that of Braun et al., "Simple and Efficient Construction of Static Single
//! Assignment Form". Block parameters that turn out to be needless are left to `udonc_ir::tidy`.

use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use udonc_ir::{
    BinaryOp, Block, BlockId, Bounds, Comparison, Extern, Function, GlobalId, Inst, LocationId,
    Module, Op, Ownership, Pass, Target, Terminator, ValueId, ValueKind, Values,
};
use udonc_program::{Effects, Type, TypeKind, Value};
use udonc_syntax::SmolStr;

use crate::rep::Rep;

/// Control does not go on from here, so there is no block to add to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Diverged;

pub(crate) type Flow<T = ()> = Result<T, Diverged>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variable(u32);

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

#[derive(Default)]
struct BlockState {
    predecessors: Vec<BlockId>,
    is_loop_header: bool,
    /// While a loop is open, the variables that its header's parameters stand for.
    pending: Option<Vec<Variable>>,
}

struct VariableData {
    rep: Rep,
    /// It dominates every use, and the variable has no value before it.
    birth: BlockId,
    writes: u32,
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
        matches!(self.function.values[value].kind, ValueKind::Undefined)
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

    pub(crate) fn flag(&mut self, flag: GlobalId) -> ValueId {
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
            params: vec![Pass::In; 2],
            effects: Effects::PURE,
        });
        let null = self.constant(&Rep::ANY, Value::Null);
        let is_null = self.value(Op::Extern(is_same), &[value, null], &Rep::BOOL);
        self.unary(Op::Not, is_null)
    }

    // Control flow

    pub(crate) fn current(&self) -> BlockId {
        self.current
    }

    pub(crate) fn block(&mut self) -> BlockId {
        let block = self.function.blocks.alloc(Block::default());
        self.blocks.insert(block, BlockState::default());
        block
    }

    /// Goes on in `block`, to which nothing more may jump.
    pub(crate) fn enter(&mut self, block: BlockId) -> Flow {
        if self.blocks[block].predecessors.is_empty() {
            return Err(Diverged);
        }
        self.current = block;
        Ok(())
    }

    /// Makes `from` lead to a new loop, in place of wherever it led, and goes on in its header.
    pub(crate) fn open_loop(&mut self, from: BlockId) -> BlockId {
        let header = self.block();
        self.current = from;
        self.jump(header);
        self.blocks[header].is_loop_header = true;
        self.blocks[header].pending = Some(Vec::new());
        self.current = header;
        header
    }

    /// Says that every jump back to `header` has been made.
    pub(crate) fn close_loop(&mut self, header: BlockId) {
        let pending = self.blocks[header].pending.take().expect("the loop is open");
        for (index, variable) in pending.into_iter().enumerate() {
            self.pass_on_edges(header, index, variable);
        }
    }

    pub(crate) fn terminate(&mut self, terminator: Terminator) -> Diverged {
        for target in terminator.targets() {
            let predecessors = &mut self.blocks[target.block].predecessors;
            if predecessors.last() != Some(&self.current) {
                predecessors.push(self.current);
            }
        }
        self.function.blocks[self.current].terminator = terminator;
        Diverged
    }

    /// Returns `results`, which also give the function its result types.
    pub(crate) fn finish(mut self, results: &[ValueId]) -> Function {
        self.terminate(Terminator::Return(results.into()));
        Function {
            results: results.iter().map(|&result| self.ty(result)).collect(),
            ..self.function
        }
    }

    pub(crate) fn jump(&mut self, to: BlockId) -> Diverged {
        self.terminate(Terminator::Jump(Target::to(to)))
    }

    /// A constant condition makes no edge to the other block.
    pub(crate) fn branch(
        &mut self,
        condition: ValueId,
        then: BlockId,
        otherwise: BlockId,
    ) -> Diverged {
        match self.known(condition) {
            Some(&Value::Boolean(holds)) => self.jump(if holds { then } else { otherwise }),
            _ => self.terminate(Terminator::Branch {
                condition,
                then: Target::to(then),
                otherwise: Target::to(otherwise),
            }),
        }
    }

    /// Goes on if `condition` is `expected`, and to `otherwise` if not.
    pub(crate) fn expect(
        &mut self,
        condition: ValueId,
        expected: bool,
        otherwise: BlockId,
    ) -> Flow {
        let next = self.block();
        let (then, otherwise) = if expected { (next, otherwise) } else { (otherwise, next) };
        self.branch(condition, then, otherwise);
        self.enter(next)
    }

    /// Builds `while condition { body }`, where the body does not diverge.
    pub(crate) fn repeat_while(
        &mut self,
        condition: impl FnOnce(&mut Self) -> ValueId,
        body: impl FnOnce(&mut Self),
    ) {
        let (header, exit) = (self.open_loop(self.current), self.block());
        let condition = condition(self);
        if self.expect(condition, true, exit).is_ok() {
            body(self);
            self.jump(header);
        }
        self.close_loop(header);
        self.current = exit;
    }

    /// Builds `for index in 0..count { body }`, where the body does not diverge.
    pub(crate) fn for_each_index(&mut self, count: ValueId, body: impl FnOnce(&mut Self, ValueId)) {
        let (zero, one) = (self.literal(0), self.literal(1));
        let next = self.variable_with(zero);
        self.repeat_while(
            |ir| {
                let index = ir.read(next);
                ir.compare(Comparison::Lt, index, count)
            },
            |ir| {
                let index = ir.read(next);
                body(ir, index);
                let index = ir.binary(BinaryOp::Add, index, one);
                ir.write(next, index);
            },
        );
    }

    /// Builds `if condition { body }`, where the body does not diverge.
    pub(crate) fn when(&mut self, condition: ValueId, body: impl FnOnce(&mut Self)) {
        let end = self.block();
        if self.expect(condition, true, end).is_ok() {
            body(self);
            self.jump(end);
        }
        self.current = end;
    }

    // Variables

    pub(crate) fn variable(&mut self, rep: Rep, birth: BlockId) -> Variable {
        self.variables.push(VariableData { rep, birth, writes: 0 });
        Variable(self.variables.len() as u32 - 1)
    }

    pub(crate) fn variable_with(&mut self, value: ValueId) -> Variable {
        let variable = self.variable(self.rep(value), self.current);
        self.write(variable, value);
        variable
    }

    pub(crate) fn write(&mut self, variable: Variable, value: ValueId) {
        self.variables[variable.0 as usize].writes += 1;
        self.definitions.insert((self.current, variable), value);
    }

    pub(crate) fn is_reassigned(&self, variable: Variable) -> bool {
        self.variables[variable.0 as usize].writes > 1
    }

    pub(crate) fn read(&mut self, variable: Variable) -> ValueId {
        self.read_at(self.current, variable)
    }

    fn read_at(&mut self, block: BlockId, variable: Variable) -> ValueId {
        if let Some(&value) = self.definitions.get(&(block, variable)) {
            return value;
        }
        let value = crate::with_stack(|| self.read_on_entry(block, variable));
        self.definitions.insert((block, variable), value);
        value
    }

    fn read_on_entry(&mut self, block: BlockId, variable: Variable) -> ValueId {
        let data = &self.variables[variable.0 as usize];
        let (rep, state) = (data.rep.clone(), &mut self.blocks[block]);
        if block == data.birth || state.predecessors.is_empty() {
            return self.placeholder(&rep);
        }
        if let Some(pending) = &mut state.pending {
            pending.push(variable);
            return self.block_param(block, &rep);
        }
        // Only a loop's header can be asked again while its predecessors are being asked.
        if !state.is_loop_header {
            let predecessors = state.predecessors.clone();
            let values: Values =
                predecessors.iter().map(|&it| self.read_at(it, variable)).collect();
            if let Some(&value) = self.definitions.get(&(block, variable)) {
                return value;
            }
            if values.iter().all(|&value| value == values[0]) {
                return values[0];
            }
        }
        let param = self.block_param(block, &rep);
        self.definitions.insert((block, variable), param);
        self.pass_on_edges(block, self.function.blocks[block].params.len() - 1, variable);
        param
    }

    pub(crate) fn block_param(&mut self, block: BlockId, rep: &Rep) -> ValueId {
        let param = self.new_value(rep);
        self.function.blocks[block].params.push(param);
        param
    }

    /// Makes every edge into `block` pass the value of `variable` as its argument `index`.
    fn pass_on_edges(&mut self, block: BlockId, index: usize, variable: Variable) {
        for predecessor in self.blocks[block].predecessors.clone() {
            let value = self.read_at(predecessor, variable);
            let targets = self.function.blocks[predecessor].terminator.targets_mut();
            for target in targets.filter(|target| target.block == block) {
                debug_assert_eq!(target.args.len(), index, "arguments are added in order");
                target.args.push(value);
            }
        }
    }
}
