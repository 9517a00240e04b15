//! Constant propagation, algebra, value numbering and branch folding, in one walk.
//!
//! Each instruction is replaced by a value at hand if the facts allow, and otherwise emitted again.
//! What a rule builds is emitted in the same way, so it is simplified in turn. Every extern costs
//! about the same, so a rule pays only if it leaves fewer instructions.

mod arithmetic;
mod arrays;
mod bit_fields;
mod compare;
mod floors;
mod terminators;

use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use udonc_program::{Type, Value};

use crate::BinaryOp::{self, Shl, Shr};
use crate::analysis::{Facts, UseCounts, Walk};
use crate::edit::Substitution;
use crate::evaluate::{Evaluator, is_storable};
use crate::integer::{Range, wrapped};
use crate::{BlockId, Cfg, Function, Inst, LocationId, Module, Op, ValueId, ValueKind, Values};

pub(super) fn run(function: &mut Function, module: &Module, evaluator: &mut Evaluator) -> bool {
    let cfg = Cfg::new(function);
    let mut simplifier = Simplifier {
        module,
        cfg: &cfg,
        walk: Walk::new(module, function, &cfg),
        uses: UseCounts::new(function),
        block: function.entry,
        location: None,
        function,
        evaluator,
        replaced: Substitution::default(),
        constants: FxHashMap::default(),
        unstorable: ArenaMap::new(),
        available: FxHashMap::default(),
        changed: false,
    };
    cfg.dominator_preorder().into_iter().for_each(|block| simplifier.visit(block));
    simplifier.changed
}

struct Simplifier<'a> {
    module: &'a Module,
    function: &'a mut Function,
    evaluator: &'a mut Evaluator,
    cfg: &'a Cfg,
    walk: Walk<'a>,
    /// An estimate, which decides only whether a rule pays.
    uses: UseCounts,
    block: BlockId,
    location: Option<LocationId>,
    replaced: Substitution,
    constants: FxHashMap<(Type, Value), ValueId>,
    /// Results that are known but cannot be stored in a program, such as a culture.
    unstorable: ArenaMap<ValueId, Value>,
    /// The latest instruction of each form. Blocks come in preorder, so no earlier one can serve.
    available: FxHashMap<(Op, Values, Type), (BlockId, Values)>,
    changed: bool,
}

impl Simplifier<'_> {
    fn visit(&mut self, block: BlockId) {
        let args = self.walk.sole_arguments(block).map(<[_]>::to_vec);
        if !self.walk.enter(self.function, block) {
            return;
        }
        self.block = block;
        if let Some(args) = args {
            self.replaced.extend(&self.function.blocks[block].params, &args);
        }
        for index in 0..self.function.blocks[block].params.len() {
            let param = self.function.blocks[block].params[index];
            if block != self.function.entry
                && let Some(constant) = self.as_constant(param)
            {
                self.replaced.insert(param, constant);
            }
        }
        for inst in std::mem::take(&mut self.function.blocks[block].insts) {
            self.visit_inst(inst);
        }
        self.terminator();
        self.walk.leave(self.function, block);
    }

    fn visit_inst(&mut self, mut inst: Inst) {
        for arg in &mut inst.args {
            *arg = self.resolve(*arg);
            // Storing a constant takes a copy, where the value might be in place already.
            if !matches!(inst.op, Op::Store(_)) {
                *arg = self.as_constant(*arg).unwrap_or(*arg);
            }
        }
        self.location = Some(inst.location);
        let old = inst.results.clone();
        let Some(new) = self.place(inst) else { return };
        self.changed = true;
        self.replaced.extend(&old, &new);
        for (old, new) in old.into_iter().zip(new) {
            self.uses.add(new, self.uses.of(old));
        }
    }

    /// Appends the instruction, or gives the values that stand for its results.
    fn place(&mut self, mut inst: Inst) -> Option<Values> {
        let is_pure = self.module.is_pure(self.function, &inst);
        let may_fold = is_pure && inst.op != Op::Retype || matches!(inst.op, Op::ArrayGet(_));
        if may_fold && let Some(results) = self.fold(&inst) {
            return Some(results);
        }
        if let Some(results) = self.rewrite(&mut inst) {
            return Some(results);
        }
        if is_pure && let Some(&first) = inst.results.first() {
            let form = (inst.op, inst.args.clone(), self.function.ty(first).clone());
            match self.available.get(&form) {
                Some((home, results)) if self.cfg.dominates(*home, self.block) => {
                    return Some(results.clone());
                }
                _ => self.available.insert(form, (self.block, inst.results.clone())),
            };
        }
        self.walk.facts.learn(self.module, self.function, &inst);
        self.function.blocks[self.block].insts.push(inst);
        None
    }

    /// An instruction that fails is left to do so at run time.
    fn fold(&mut self, inst: &Inst) -> Option<Values> {
        let known = |&arg: &ValueId| self.function.constant(arg).or(self.unstorable.get(arg));
        if !inst.args.iter().all(|arg| known(arg).is_some()) {
            return self.fold_by_range(inst);
        }
        let args: Vec<_> = inst.args.iter().filter_map(known).cloned().collect();
        let results = self.evaluator.evaluate(self.module, self.function, inst, &args).ok()?;
        let pairs = inst.results.iter().copied().zip(results);
        if !pairs.clone().all(|(_, value)| is_storable(&value)) {
            self.unstorable.extend(pairs.filter(|(_, value)| matches!(value, Value::Host(_))));
            return None;
        }
        Some(pairs.map(|(id, value)| self.constant(self.ty(id), value)).collect())
    }

    fn fold_by_range(&mut self, inst: &Inst) -> Option<Values> {
        let number = self.facts().result_range(self.module, self.function, inst)?.single()?;
        let ty = self.ty(inst.results[0]);
        self.module.is_removable(self.function, inst).then(|| smallvec![self.integer(&ty, number)])
    }

    /// May also put the instruction in its usual form.
    fn rewrite(&mut self, inst: &mut Inst) -> Option<Values> {
        if self.is_backwards(inst) {
            inst.args.swap(0, 1);
            if let Op::Compare(comparison) = &mut inst.op {
                *comparison = comparison.swapped();
            }
        }
        self.skip_floor(inst);
        let result = match (inst.op, inst.args.as_slice()) {
            (Op::Binary(op), &[a, b]) => self.binary_rules(op, a, b),
            (Op::Compare(comparison), &[a, b]) => self.compare_rules(comparison, a, b),
            (Op::Neg, &[a]) => self.negation_rules(a),
            (Op::Not, &[a]) => self.not_rules(a),
            (Op::Convert, &[a]) => self.conversion_rules(a, self.ty(inst.results[0])),
            (Op::Retype, &[a]) => self.retype_rules(a, self.ty(inst.results[0])),
            (Op::Concat, parts) => self.concat_rules(parts),
            _ => return self.array_rules(inst),
        };
        result.map(|result| smallvec![result])
    }

    /// Constants go on the right, and otherwise the older value on the left. Floats stay as they
    /// are, because the order decides which of two NaNs comes out.
    fn is_backwards(&self, inst: &Inst) -> bool {
        let commutes = match inst.op {
            Op::Binary(op) => {
                op.commutes() && Range::of_type(self.function.ty(inst.args[0])).is_some()
            }
            op => matches!(op, Op::Compare(_)),
        };
        let rank = |value| {
            if self.function.is_computed(value) { (false, Some(value)) } else { (true, None) }
        };
        commutes && rank(inst.args[0]) > rank(inst.args[1])
    }

    fn emit(&mut self, op: Op, args: &[ValueId], ty: Type) -> ValueId {
        let location = self.location.expect("a rule starts from an instruction");
        let inst = self.function.new_inst(op, args, ty, location);
        let result = inst.results[0];
        self.place(inst).map_or(result, |results| results[0])
    }

    fn as_binary(&self, value: ValueId) -> Option<(BinaryOp, ValueId, ValueId)> {
        match self.facts().definition(value)? {
            (Op::Binary(op), &[a, b]) => Some((op, a, b)),
            _ => None,
        }
    }

    fn as_unary(&self, op: Op, value: ValueId) -> Option<ValueId> {
        self.facts().definition(value).filter(|(found, _)| *found == op).map(|(_, args)| args[0])
    }

    fn binary(&mut self, op: BinaryOp, a: ValueId, b: ValueId) -> ValueId {
        self.emit(Op::Binary(op), &[a, b], self.ty(a))
    }

    fn with_constant(&mut self, op: BinaryOp, a: ValueId, number: i128) -> ValueId {
        let ty = if matches!(op, Shl | Shr) { Type::Int32 } else { self.ty(a) };
        let b = self.integer(&ty, number);
        self.binary(op, a, b)
    }

    fn resolve(&mut self, value: ValueId) -> ValueId {
        let value = self.replaced.resolve(value);
        let data = &self.function.values[value];
        match &data.kind {
            ValueKind::Constant(constant) => {
                *self.constants.entry((data.ty.clone(), constant.clone())).or_insert(value)
            }
            _ => value,
        }
    }

    fn constant(&mut self, ty: Type, value: Value) -> ValueId {
        let entry = self.constants.entry((ty, value));
        *entry
            .or_insert_with_key(|(ty, value)| self.function.new_constant(ty.clone(), value.clone()))
    }

    fn integer(&mut self, ty: &Type, number: i128) -> ValueId {
        self.constant(ty.clone(), wrapped(ty, number))
    }

    /// The constant that a computed value is known to equal here.
    fn as_constant(&mut self, value: ValueId) -> Option<ValueId> {
        let number = self.range(value).filter(|_| self.function.is_computed(value))?.single()?;
        Some(self.integer(&self.ty(value), number))
    }

    fn facts(&self) -> &Facts {
        &self.walk.facts
    }

    fn range(&self, value: ValueId) -> Option<Range> {
        self.facts().range(self.function, value)
    }

    fn ty(&self, value: ValueId) -> Type {
        self.function.ty(value).clone()
    }

    fn is_used_once(&self, value: ValueId) -> bool {
        self.uses.of(value) <= 1
    }
}
