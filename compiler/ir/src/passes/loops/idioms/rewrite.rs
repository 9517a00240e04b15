//! Writes the call for an idiom into the loop's preheader, behind the tests that it needs.

use smallvec::smallvec;
use udonc_program::{Effects, Failure, Reach, Type};

use super::{Access, Idiom};
use crate::BinaryOp::{self, Add, Sub};
use crate::Comparison::{self, Ge, Gt, Le, Lt};
use crate::passes::loops::induction::Limit;
use crate::passes::loops::{Shape, force, guard};
use crate::ssa::Copier;
use crate::{
    Block, BlockId, Bounds, Extern, Function, Inst, LocationId, Module, Op, ParamMode, Target,
    Terminator, ValueId, Values,
};

const INDEX_OF: &str =
    "SystemArray.__IndexOf__SystemArray_SystemObject_SystemInt32_SystemInt32__SystemInt32";
const CLEAR: &str = "SystemArray.__Clear__SystemArray_SystemInt32_SystemInt32__SystemVoid";

/// Fewer elements are cheaper to set one by one.
const MIN_FILLED: i128 = 16;

pub(super) fn run(
    function: &mut Function,
    module: &mut Module,
    copier: &mut Copier,
    shape: &Shape,
    limit: &Limit,
    idiom: &Idiom,
) {
    let original = shape.edge(function, shape.preheader).clone();
    let (block, location) = (shape.preheader, limit.counter.location);
    Rewriter { function, module, copier, shape, original, block, location }.rewrite(limit, idiom);
}

struct Rewriter<'a> {
    function: &'a mut Function,
    module: &'a mut Module,
    copier: &'a mut Copier,
    shape: &'a Shape<'a>,
    /// The way into the loop as it was written.
    original: Target,
    /// Where the next instruction goes.
    block: BlockId,
    location: LocationId,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, limit: &Limit, idiom: &Idiom) {
        let Limit { counter, relation, bound, stays_on, .. } = *limit;
        let header = self.shape.header;
        let finished = self.last_step(bound, &[(header, !stays_on)]);
        let zero = self.number(0);
        self.require(relation, counter.first, bound);
        let (lowest, count) = if relation == Lt {
            (counter.first, self.compute(Sub, bound, counter.first))
        } else {
            let one = self.number(1);
            (self.compute(Add, bound, one), self.compute(Sub, counter.first, bound))
        };
        self.require(Gt, count, zero);
        match *idiom {
            Idiom::Search { among, item, block, found_on } => {
                let start = self.start(among, lowest, count);
                let at = self.function.new_value(Type::Int32);
                self.call(
                    INDEX_OF,
                    ParamMode::In,
                    &[among.array, item, start, count],
                    smallvec![at],
                );
                self.guard(Ge, [at, zero], &finished);
                let reached = among.offset.map_or(at, |offset| self.compute(Sub, at, offset));
                let found = self.last_step(reached, &[(header, stays_on), (block, found_on)]);
                return self.jump(found);
            }
            Idiom::Clear(cleared) => {
                let start = self.start(cleared, lowest, count);
                self.call(CLEAR, ParamMode::Filled, &[cleared.array, start, count], Values::new());
            }
            Idiom::Fill(filled, value) => {
                let least = self.number(MIN_FILLED);
                self.require(Ge, count, least);
                let start = self.start(filled, lowest, count);
                self.fill(filled.array, start, count, value);
            }
            Idiom::Copy { from, to, may_overlap } => {
                let source = self.start(from, lowest, count);
                let target = self.start(to, lowest, count);
                if may_overlap {
                    // Going the other way, the loop would read what it had written.
                    self.require(if relation == Lt { Le } else { Ge }, target, source);
                }
                self.copy([from.array, source, to.array, target, count]);
            }
        }
        self.jump(finished);
    }

    fn fill(&mut self, array: ValueId, start: ValueId, count: ValueId, value: ValueId) {
        self.push(Op::ArraySet(Bounds::Known), &[array, start, value], Values::new());
        let (one, done) = (self.number(1), self.function.new_value(Type::Int32));
        let again = self.function.blocks.alloc(Block { params: vec![done], ..Block::default() });
        self.jump(Target { block: again, args: vec![one] });

        self.block = again;
        let (left, end) = (self.compute(Sub, count, done), self.compute(Add, start, done));
        let last = self.function.blocks.alloc(Block::default());
        self.guard(Lt, [done, left], &Target::to(last));
        self.copy([array, start, array, end, done]);
        let twice = self.compute(Add, done, done);
        self.jump(Target { block: again, args: vec![twice] });

        self.block = last;
        self.copy([array, start, array, end, left]);
    }

    /// The way into a copy of the loop, with its counter and the answers of its branches given.
    fn last_step(&mut self, counter: ValueId, answers: &[(BlockId, bool)]) -> Target {
        let copies = self.copier.copy(self.function, self.shape.blocks);
        for &(block, answer) in answers {
            force(self.function, self.shape.copy_of(block, &copies), answer);
        }
        for &copy in &copies {
            for inst in &mut self.function.blocks[copy].insts {
                if let Op::ArrayGet(bounds) = &mut inst.op {
                    *bounds = Bounds::Known;
                }
            }
        }
        Target { block: copies[0], args: vec![counter] }
    }

    /// The lowest index of an access, once all `count` are known to be in range.
    fn start(&mut self, access: Access, lowest: ValueId, count: ValueId) -> ValueId {
        let start = access.offset.map_or(lowest, |offset| self.compute(Add, lowest, offset));
        let (zero, length) = (self.number(0), self.function.new_value(Type::Int32));
        self.require(Ge, start, zero);
        self.push(Op::ArrayLength, &[access.array], smallvec![length]);
        let room = self.compute(Sub, length, start);
        self.require(Le, count, room);
        start
    }

    /// Runs the loop as it was written, unless the test passes.
    fn require(&mut self, test: Comparison, a: ValueId, b: ValueId) {
        self.guard(test, [a, b], &self.original.clone());
    }

    fn guard(&mut self, test: Comparison, args: [ValueId; 2], otherwise: &Target) {
        self.block = guard(self.function, self.block, test, args, otherwise, self.location);
    }

    fn jump(&mut self, target: Target) {
        self.function.blocks[self.block].terminator = Terminator::Jump(target);
    }

    fn call(&mut self, signature: &str, array: ParamMode, args: &[ValueId], results: Values) {
        let mut params = vec![ParamMode::In; args.len()];
        params[0] = array;
        let effects = Effects { reach: Reach::Reads, failure: Failure::Guarded };
        let id = self.module.intern_extern(Extern { signature: signature.into(), params, effects });
        self.push(Op::Extern(id), args, results);
    }

    fn copy(&mut self, args: [ValueId; 5]) {
        self.push(Op::ArrayCopy, &args, Values::new());
    }

    fn push(&mut self, op: Op, args: &[ValueId], results: Values) {
        let inst = Inst { op, args: args.into(), results, location: self.location };
        self.function.blocks[self.block].insts.push(inst);
    }

    fn compute(&mut self, op: BinaryOp, a: ValueId, b: ValueId) -> ValueId {
        self.function.append(self.block, Op::Binary(op), &[a, b], Type::Int32, self.location)
    }

    fn number(&mut self, number: i128) -> ValueId {
        self.function.new_integer(&Type::Int32, number)
    }
}
