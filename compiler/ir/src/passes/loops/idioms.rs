//! Loops that are one library call: `Array.IndexOf`, `Array.Clear` and `Array.Copy`. A fill is a
//! few calls, each of which doubles what has been filled.
//!
//! The call is made only if all its indexes are in range. Otherwise the loop runs as written, and
//! halts where it would have. After the call, a copy of the loop takes just the step that leaves it.

use smallvec::smallvec;
use udonc_program::{Effects, Failure, Reach, Type, Value};

use super::induction::Limit;
use super::{Nest, Shape, force, guard};
use crate::BinaryOp::{self, Add, Sub};
use crate::Comparison::{self, Eq, Ge, Gt, Le, Lt, Ne};
use crate::analysis::{Aliases, Summaries};
use crate::ssa::Copier;
use crate::{
    Block, BlockId, Bounds, Extern, Function, Inst, Module, Op, Pass, Target, Terminator, ValueId,
    Values,
};

const INDEX_OF: &str =
    "SystemArray.__IndexOf__SystemArray_SystemObject_SystemInt32_SystemInt32__SystemInt32";
const CLEAR: &str = "SystemArray.__Clear__SystemArray_SystemInt32_SystemInt32__SystemVoid";

/// Fewer elements are cheaper to set one by one.
const MIN_FILLED: i128 = 16;

/// `array[counter + offset]`.
#[derive(Clone, Copy)]
struct Access {
    array: ValueId,
    offset: Option<ValueId>,
}

enum Idiom {
    /// The branch of `block` leaves the loop on `found_on`.
    Search {
        among: Access,
        item: ValueId,
        block: BlockId,
        found_on: bool,
    },
    Clear(Access),
    Fill(Access, ValueId),
    Copy {
        from: Access,
        to: Access,
        may_overlap: bool,
    },
}

pub(in crate::passes) fn run(
    function: &mut Function,
    module: &mut Module,
    summaries: &Summaries,
) -> bool {
    let Some(nest) = Nest::prepare(function, module) else { return false };
    let aliases = Aliases::new(module, summaries, function);
    let found: Vec<_> = (nest.innermost().into_iter())
        .filter_map(|shape| Some((shape, recognise(function, module, &aliases, &shape)?)))
        .collect();
    let mut copier = Copier::default();
    for (shape, (limit, idiom)) in &found {
        let fallback = shape.edge(function, shape.preheader).clone();
        let block = shape.preheader;
        Rewriter { function, module, copier: &mut copier, shape, limit, fallback, block }
            .rewrite(idiom);
    }
    copier.finish(function);
    !found.is_empty()
}

fn recognise(
    function: &Function,
    module: &Module,
    aliases: &Aliases,
    shape: &Shape,
) -> Option<(Limit, Idiom)> {
    let limit = shape.limit(function, shape.header).filter(|limit| !limit.is_of_next)?;
    let is_unit =
        matches!((limit.relation, function.integer(limit.counter.step)?), (Lt, 1) | (Gt, -1));
    let is_plain = |inst: &&Inst| module.effects(function, inst) == Effects::PURE;
    let header = &function.blocks[shape.header];
    if !is_unit || header.params.len() != 1 || !header.insts.iter().all(|inst| is_plain(&inst)) {
        return None;
    }
    let is_fork =
        |block: &&BlockId| !matches!(function.blocks[**block].terminator, Terminator::Jump(_));
    let forks: Vec<_> = shape.blocks[1..].iter().filter(is_fork).collect();
    let access = |inst: &Inst| access(function, shape, &limit, inst);
    let idiom =
        match (&*shape.insts(function).filter(|inst| !is_plain(inst)).collect::<Vec<_>>(), &*forks)
        {
            (&[get], &[&block]) if matches!(get.op, Op::ArrayGet(_)) && limit.relation == Lt => {
                let (item, found_on) = sought(function, shape, block, get.results[0])?;
                Idiom::Search { among: access(get)?, item, block, found_on }
            }
            (&[set], []) if matches!(set.op, Op::ArraySet(_)) => {
                let zero = Value::default_of(function.ty(set.args[0]).element()?);
                match set.args[2] {
                    value if function.constant(value) == Some(&zero) => Idiom::Clear(access(set)?),
                    value => Idiom::Fill(access(set).filter(|_| shape.is_invariant(value))?, value),
                }
            }
            (&[get, set], []) if matches!((get.op, set.op), (Op::ArrayGet(_), Op::ArraySet(_))) => {
                let (from, to) = (access(get)?, access(set)?);
                let is_copy = set.args[2] == get.results[0]
                    && function.ty(from.array) == function.ty(to.array);
                let may_overlap = aliases.may_be_same(function, from.array, to.array);
                is_copy.then_some(Idiom::Copy { from, to, may_overlap })?
            }
            _ => return None,
        };
    Some((limit, idiom))
}

fn access(function: &Function, shape: &Shape, limit: &Limit, inst: &Inst) -> Option<Access> {
    let (array, index, counter) = (inst.args[0], inst.args[1], limit.counter.value);
    let offset = if index == counter {
        None
    } else {
        let sum =
            shape.nest.definitions.inst(function, index).filter(|sum| sum.op == Op::Binary(Add))?;
        Some(sum.args[1 - sum.args.iter().position(|&arg| arg == counter)?])
    };
    offset
        .into_iter()
        .chain([array])
        .all(|value| shape.is_invariant(value))
        .then_some(Access { array, offset })
}

/// What `block` compares `element` with, and the answer on which they are equal and the loop ends.
fn sought(
    function: &Function,
    shape: &Shape,
    block: BlockId,
    element: ValueId,
) -> Option<(ValueId, bool)> {
    let (condition, stays_on) = shape.exit_test(function, block)?;
    let test = shape.nest.definitions.inst(function, condition)?;
    let item = *test.args.get(1 - test.args.iter().position(|&arg| arg == element)?)?;
    // `Equals` takes NaN for itself, which `==` does not.
    let is_exact = !matches!(function.ty(item), Type::Single | Type::Double);
    (test.op == Op::Compare(if stays_on { Ne } else { Eq }) && is_exact && shape.is_invariant(item))
        .then_some((item, !stays_on))
}

struct Rewriter<'a> {
    function: &'a mut Function,
    module: &'a mut Module,
    copier: &'a mut Copier,
    shape: &'a Shape<'a>,
    limit: &'a Limit,
    fallback: Target,
    block: BlockId,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, idiom: &Idiom) {
        let Limit { counter, relation, bound, stays_on, .. } = *self.limit;
        let finished = self.last_step(bound, &[(self.shape.header, !stays_on)]);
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
                self.call(INDEX_OF, Pass::In, &[among.array, item, start, count], smallvec![at]);
                self.fallback = finished;
                self.require(Ge, at, zero);
                let reached = among.offset.map_or(at, |offset| self.compute(Sub, at, offset));
                self.fallback =
                    self.last_step(reached, &[(self.shape.header, stays_on), (block, found_on)]);
            }
            Idiom::Clear(cleared) => {
                let start = self.start(cleared, lowest, count);
                self.call(CLEAR, Pass::Filled, &[cleared.array, start, count], Values::new());
                self.fallback = finished;
            }
            Idiom::Fill(filled, value) => {
                let least = self.number(MIN_FILLED);
                self.require(Ge, count, least);
                let start = self.start(filled, lowest, count);
                self.fill(filled.array, start, count, value);
                self.fallback = finished;
            }
            Idiom::Copy { from, to, may_overlap } => {
                let (source, target) =
                    (self.start(from, lowest, count), self.start(to, lowest, count));
                if may_overlap {
                    // Going the other way, the loop would read what it had written.
                    self.require(if relation == Lt { Le } else { Ge }, target, source);
                }
                self.push(
                    Op::ArrayCopy,
                    &[from.array, source, to.array, target, count],
                    Values::new(),
                );
                self.fallback = finished;
            }
        }
        self.jump(self.fallback.clone());
    }

    fn fill(&mut self, array: ValueId, start: ValueId, count: ValueId, value: ValueId) {
        self.push(Op::ArraySet(Bounds::Known), &[array, start, value], Values::new());
        let (one, done) = (self.number(1), self.function.new_value(Type::Int32));
        let again = self.function.blocks.alloc(Block { params: vec![done], ..Block::default() });
        self.jump(Target { block: again, args: vec![one] });
        self.block = again;
        let (left, end) = (self.compute(Sub, count, done), self.compute(Add, start, done));
        self.fallback = Target::to(self.function.blocks.alloc(Block::default()));
        self.require(Lt, done, left);
        self.push(Op::ArrayCopy, &[array, start, array, end, done], Values::new());
        let twice = self.compute(Add, done, done);
        self.jump(Target { block: again, args: vec![twice] });
        self.block = self.fallback.block;
        self.push(Op::ArrayCopy, &[array, start, array, end, left], Values::new());
    }

    fn jump(&mut self, target: Target) {
        self.function.blocks[self.block].terminator = Terminator::Jump(target);
    }

    /// The way into a copy of the loop, with its counter and the answers of its branches given.
    fn last_step(&mut self, counter: ValueId, answers: &[(BlockId, bool)]) -> Target {
        let copies = self.copier.copy(self.function, self.shape.blocks);
        for &(block, answer) in answers {
            force(self.function, self.shape.copy_of(block, &copies), answer);
        }
        for &copy in &copies {
            let Block { insts, .. } = &mut self.function.blocks[copy];
            for get in insts.iter_mut().filter(|inst| matches!(inst.op, Op::ArrayGet(_))) {
                get.op = Op::ArrayGet(Bounds::Known);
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

    fn require(&mut self, test: Comparison, a: ValueId, b: ValueId) {
        self.block = guard(
            self.function,
            self.block,
            (test, [a, b]),
            &self.fallback,
            self.limit.counter.location,
        );
    }

    fn call(&mut self, signature: &str, array: Pass, args: &[ValueId], results: Values) {
        let mut params = vec![Pass::In; args.len()];
        params[0] = array;
        let effects = Effects { reach: Reach::Reads, failure: Failure::Guarded };
        let id = self.module.intern_extern(Extern { signature: signature.into(), params, effects });
        self.push(Op::Extern(id), args, results);
    }

    fn push(&mut self, op: Op, args: &[ValueId], results: Values) {
        let inst = Inst { op, args: args.into(), results, location: self.limit.counter.location };
        self.function.blocks[self.block].insts.push(inst);
    }

    fn compute(&mut self, op: BinaryOp, a: ValueId, b: ValueId) -> ValueId {
        self.function.append(
            self.block,
            Op::Binary(op),
            &[a, b],
            Type::Int32,
            self.limit.counter.location,
        )
    }

    fn number(&mut self, number: i128) -> ValueId {
        self.function.new_integer(&Type::Int32, number)
    }
}
