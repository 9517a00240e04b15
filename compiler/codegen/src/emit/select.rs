//! Takes a function out of SSA, and picks the externs for its instructions.
//!
//! Every load, store, argument and result becomes a move. Coalescing removes most of them.

use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use udonc_asm::SlotId;
use udonc_ir::{
    self as ir, Cfg, Comparison, ExternId, FuncId, Function, GlobalId, Inst, Module, Op, ParamMode,
    Target, Terminator, ValueId, ValueKind,
};
use udonc_program::{Type, Value};

use super::body::{
    Access, Block, BlockId, Body, Call, Exit, ExternCall, Home, Move, Operand, Step, Var, VarData,
};
use super::builder::Builder;
use super::externs::{ARRAY_COPY, array_new, compare, signature};
use super::frequency;
use super::interfaces::Interface;
use super::kinds::Kinds;

/// The most strings that one `String.Concat` takes. A chain of them is cheaper than an array.
const CONCAT_ARITY: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) module: &'a Module,
    pub(super) calls: &'a ir::CallGraph,
    pub(super) kinds: &'a Kinds,
    pub(super) builder: &'a Builder,
    /// Those of its callees, and its own if it is recursive.
    pub(super) interfaces: &'a ArenaMap<FuncId, Interface>,
    pub(super) optimise: bool,
}

pub(super) struct Selector<'a> {
    context: Context<'a>,
    id: FuncId,
    function: &'a Function,
    pub(super) body: Body,
    pub(super) current: BlockId,
    blocks: ArenaMap<ir::BlockId, BlockId>,
    operands: ArenaMap<ValueId, Operand>,
    fixed: FxHashMap<SlotId, Var>,
    /// The comparisons that the layout may turn into their opposites.
    invertible: ArenaMap<ValueId, Comparison>,
}

pub(super) fn select(context: Context<'_>, id: FuncId) -> Body {
    let function = &context.module.functions[id];
    let cfg = Cfg::new(function);
    let frequencies = frequency::estimate(function, &cfg);
    let mut body = Body::default();
    let blocks: ArenaMap<_, _> = (frequencies.blocks.iter())
        .map(|(block, &frequency)| {
            (block, body.blocks.alloc(Block { frequency, ..Block::default() }))
        })
        .collect();
    let mut selector = Selector {
        context,
        id,
        function,
        body,
        current: blocks[function.entry],
        blocks,
        operands: ArenaMap::new(),
        fixed: FxHashMap::default(),
        invertible: if context.optimise { invertible(function) } else { ArenaMap::new() },
    };
    selector.enter();
    for &block in cfg.reverse_postorder() {
        selector.start(selector.blocks[block]);
        function.blocks[block].insts.iter().for_each(|inst| selector.inst(inst));
        selector.terminator(&function.blocks[block].terminator, &frequencies.edges[block]);
    }
    selector.body
}

impl Selector<'_> {
    pub(super) fn push(&mut self, step: Step) {
        self.body.blocks[self.current].steps.push(step);
    }

    pub(super) fn new_block(&mut self, frequency: f64) -> BlockId {
        self.body.blocks.alloc(Block { frequency, ..Block::default() })
    }

    pub(super) fn start(&mut self, block: BlockId) {
        self.current = block;
        self.body.order.push(block);
    }

    pub(super) fn finish(&mut self, exit: Exit) {
        self.body.blocks[self.current].exit = exit;
    }

    pub(super) fn jump(&mut self, target: &Target) {
        let params = &self.function.blocks[target.block].params;
        let params: Vec<_> = params.iter().map(|&param| self.define(param)).collect();
        self.assign(params.into_iter().zip(target.args.iter().copied()));
        self.finish(Exit::Jump(self.blocks[target.block]));
    }

    pub(super) fn is_unreachable(&self, target: &Target) -> bool {
        let block = &self.function.blocks[target.block];
        block.insts.is_empty() && matches!(block.terminator, Terminator::Unreachable)
    }

    /// A helper extern's result, in a new variable.
    pub(super) fn compute(&mut self, signature: String, inputs: &[Operand], ty: Type) -> Operand {
        let result = self.body.new_var(ty.into());
        self.push(Step::helper(signature, inputs.iter().cloned(), Some(result)));
        Operand::Var(result)
    }

    fn enter(&mut self) {
        let Context { interfaces, kinds, .. } = self.context;
        let params = self.function.params();
        let Some(interface) = interfaces.get(self.id) else {
            self.body.params = params.iter().map(|&param| self.define(param)).collect();
            let results = kinds.of_results(self.id, self.function);
            self.body.results = results.map(|kind| self.body.new_var(kind)).collect();
            return self.push(Step::Enter(self.body.params.clone()));
        };
        let mut moves = Vec::new();
        for (&param, &slot) in params.iter().zip(&interface.params) {
            if interface.invariant.contains(&slot) {
                self.operands.insert(param, Operand::Reserved(slot));
            } else {
                let arrived = self.fixed(Home::Frame, slot);
                self.body.params.push(arrived);
                moves.push(Move { to: self.define(param), from: Operand::Var(arrived) });
            }
        }
        self.body.results =
            interface.results.iter().map(|&it| self.fixed(Home::Frame, it)).collect();
        self.push(Step::Enter(self.body.params.clone()));
        self.push(Step::Moves(moves));
    }

    fn inst(&mut self, inst: &Inst) {
        match inst.op {
            Op::Retype | Op::Opaque => self.alias(inst),
            Op::Concat => self.concat(inst),
            Op::ArrayClone => self.clone_array(inst),
            Op::Load(global) => {
                let from = Operand::Var(self.global(global));
                let to = self.define(inst.results[0]);
                self.push(Step::Moves(vec![Move { to, from }]));
            }
            Op::Store(global) => {
                let to = self.global(global);
                self.assign([(to, inst.args[0])]);
            }
            Op::Call(callee) => self.call(callee, inst),
            Op::Extern(declared) => self.host_call(declared, inst),
            _ => self.operation(inst),
        }
    }

    fn alias(&mut self, inst: &Inst) {
        let operand = self.operand(inst.args[0]);
        self.operands.insert(inst.results[0], operand);
    }

    fn operation(&mut self, inst: &Inst) {
        let module = self.context.module;
        let name = module.signature(self.function, inst).expect("no ownership note is left");
        let inputs: Vec<_> = inst.args.iter().map(|&arg| self.input(arg)).collect();
        let result = inst.results.first();
        let opposite = result.and_then(|&it| self.invertible.get(it));
        let inverse = opposite.map(|&it| compare(it, self.function.ty(inst.args[0])));
        let call = ExternCall::new(name, inputs, result.map(|&result| self.define(result)));
        let (effects, location) = (module.effects(self.function, inst), Some(inst.location));
        self.push(Step::Extern(ExternCall { inverse, effects, location, ..call }));
    }

    fn concat(&mut self, inst: &Inst) {
        let mut parts: Vec<_> = inst.args.iter().map(|&arg| self.input(arg)).collect();
        if parts.len() < 2 {
            parts.resize(2, Operand::Constant(Type::String, Value::string("")));
        }
        let mut pending = std::collections::VecDeque::from(parts);
        while pending.len() > 1 {
            let group: Vec<_> = pending.drain(..pending.len().min(CONCAT_ARITY)).collect();
            let name =
                signature(Op::Concat, &vec![&Type::String; group.len()], Some(&Type::String));
            pending.push_front(self.compute(name, &group, Type::String));
        }
        self.operands.insert(inst.results[0], pending[0].clone());
    }

    /// `Array.Clone` would leave an `object` slot.
    fn clone_array(&mut self, inst: &Inst) {
        let (original, ty) = (self.input(inst.args[0]), self.function.ty(inst.results[0]));
        let measure = signature(Op::ArrayLength, &[ty], Some(&Type::Int32));
        let length = self.compute(measure, std::slice::from_ref(&original), Type::Int32);
        let create = array_new(ty);
        let copy = self.compute(create, std::slice::from_ref(&length), ty.clone());
        self.push(Step::helper(ARRAY_COPY.to_owned(), [original, copy.clone(), length], None));
        self.operands.insert(inst.results[0], copy);
    }

    fn host_call(&mut self, declared: ExternId, inst: &Inst) {
        let declared = &self.context.module[declared];
        let mut call = ExternCall::new(declared.signature.to_string(), [], None);
        (call.effects, call.location) = (declared.effects, Some(inst.location));
        let mut results = inst.results.iter();
        for (&arg, pass) in inst.args.iter().zip(&declared.params) {
            let (var, access) = match (pass, self.input(arg)) {
                (ParamMode::In | ParamMode::Filled, input) => {
                    call.operands.push((input, Access::Read));
                    continue;
                }
                (ParamMode::Restored, input @ (Operand::Var(_) | Operand::Reserved(_))) => {
                    call.operands.push((input, Access::Restore));
                    continue;
                }
                (ParamMode::Restored, _) => {
                    (self.body.new_var(self.function.ty(arg).clone().into()), Access::Restore)
                }
                (ParamMode::InOut, _) => {
                    let &result = results.next().expect("an `InOut` parameter has a result");
                    (self.define(result), Access::Update)
                }
            };
            self.assign([(var, arg)]);
            call.operands.push((Operand::Var(var), access));
        }
        if let Some(&result) = results.next() {
            call.operands.push((Operand::Var(self.define(result)), Access::Write));
        }
        self.push(Step::Extern(call));
    }

    fn call(&mut self, callee: FuncId, inst: &Inst) {
        let Context { interfaces, calls, .. } = self.context;
        let interface = &interfaces[callee];
        let is_recursive = calls.component_of(callee) == calls.component_of(self.id);
        let arguments: Vec<_> = (interface.params.iter().zip(&inst.args))
            .filter(|(slot, _)| !(is_recursive && interface.invariant.contains(slot)))
            .map(|(&slot, &arg)| (self.fixed(Home::Frame, slot), arg))
            .collect();
        let params = arguments.iter().map(|&(param, _)| param).collect();
        let results: Vec<_> =
            interface.results.iter().map(|&it| self.fixed(Home::Frame, it)).collect();
        let moves = (inst.results.iter().zip(&results))
            .map(|(&value, &result)| Move { to: self.define(value), from: Operand::Var(result) })
            .collect();
        self.assign(arguments);
        let location = inst.location;
        let call = Call { callee, params, results, is_recursive, deepens: false, location };
        self.push(Step::Call(call));
        self.push(Step::Moves(moves));
    }

    fn terminator(&mut self, terminator: &Terminator, frequencies: &[f64]) {
        match terminator {
            Terminator::Jump(target) => self.jump(target),
            Terminator::Branch { condition, then, otherwise } => {
                let targets = [then, otherwise];
                let edges @ [then, otherwise] =
                    [0, 1].map(|edge| self.new_block(frequencies[edge]));
                let is_invertible = self.invertible.contains_idx(*condition);
                let condition = self.input(*condition);
                self.finish(Exit::Branch { condition, then, otherwise, is_invertible });
                for (edge, target) in edges.into_iter().zip(targets) {
                    self.start(edge);
                    self.jump(target);
                }
            }
            Terminator::Switch { value, cases, default } => {
                let value = self.input(*value);
                self.switch(&value, cases, default);
            }
            Terminator::Return(values) => {
                self.assign(self.body.results.clone().into_iter().zip(values.iter().copied()));
                self.finish(Exit::Return);
            }
            Terminator::Halt { reason, location } => self.finish(Exit::Halt(*reason, *location)),
            Terminator::Unreachable => self.finish(Exit::Unreachable),
        }
    }

    fn assign(&mut self, pairs: impl IntoIterator<Item = (Var, ValueId)>) {
        let mut moves = Vec::new();
        for (to, value) in pairs {
            let (slot_type, ty) = (&self.body.vars[to].kind.ty, self.function.ty(value));
            // What is left over in a slot of a wider type may not be of the value's type.
            let cleared = (slot_type != ty && *ty != Type::Object).then(|| slot_type.clone());
            let from = match (self.operand(value), cleared) {
                (Operand::Undefined, Some(ty)) => Operand::Constant(ty, Value::Null),
                (operand, _) => operand,
            };
            moves.push(Move { to, from });
        }
        if !moves.is_empty() {
            self.push(Step::Moves(moves));
        }
    }

    fn operand(&self, value: ValueId) -> Operand {
        let data = &self.function.values[value];
        match (&data.kind, self.operands.get(value)) {
            (ValueKind::Constant(it), _) => Operand::Constant(data.ty.clone(), it.clone()),
            (ValueKind::Undefined, _) => Operand::Undefined,
            (ValueKind::Computed, Some(operand)) => operand.clone(),
            (ValueKind::Computed, None) => unreachable!("a definition dominates its uses"),
        }
    }

    /// An operand that has an address.
    fn input(&self, value: ValueId) -> Operand {
        match self.operand(value) {
            Operand::Undefined => Operand::Constant(self.function.ty(value).clone(), Value::Null),
            operand => operand,
        }
    }

    fn define(&mut self, value: ValueId) -> Var {
        let operand = self.operands.entry(value).or_insert_with(|| {
            Operand::Var(self.body.new_var(self.context.kinds.of_value(self.id, value)))
        });
        operand.var().expect("a value that is written has a variable")
    }

    fn global(&mut self, global: GlobalId) -> Var {
        self.fixed(Home::Global, self.context.builder.global(global))
    }

    fn fixed(&mut self, home: fn(SlotId) -> Home, slot: SlotId) -> Var {
        *self.fixed.entry(slot).or_insert_with(|| {
            let kind = self.context.builder.kind(slot).clone();
            self.body.vars.alloc(VarData { kind, home: home(slot) })
        })
    }
}

/// The opposite of each comparison that one branch reads, and nothing else.
fn invertible(function: &Function) -> ArenaMap<ValueId, Comparison> {
    let mut uses = ArenaMap::<ValueId, usize>::new();
    let mut conditions = ArenaMap::new();
    for block in function.blocks.values() {
        let args = block.insts.iter().flat_map(|inst| inst.args.iter().copied());
        args.chain(block.terminator.uses()).for_each(|it| *uses.entry(it).or_default() += 1);
        if let Terminator::Branch { condition, .. } = block.terminator {
            conditions.insert(condition, ());
        }
    }
    let inverse = |inst: &Inst| {
        let Op::Compare(comparison) = inst.op else { return None };
        let result = inst.results[0];
        // With a NaN, a comparison and its opposite may both be false.
        let is_ordered = !matches!(function.ty(inst.args[0]), Type::Single | Type::Double);
        (is_ordered && conditions.contains_idx(result) && uses[result] == 1)
            .then(|| (result, comparison.negated()))
    };
    function.insts().filter_map(inverse).collect()
}
