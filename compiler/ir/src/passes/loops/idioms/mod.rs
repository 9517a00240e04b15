//! Loops that are one library call: `Array.IndexOf`, `Array.Clear` and `Array.Copy`. A fill is a
//! few calls, each of which doubles what has been filled.
//!
//! The call is made only if all its indexes are in range. Otherwise the loop runs as written, and
//! halts where it would have. After the call, a copy of the loop takes just the step that leaves
//! it.

mod rewrite;

use udonc_program::{Effects, Type, Value};

use super::induction::Limit;
use super::{Nest, Shape};
use crate::BinaryOp::Add;
use crate::Comparison::{Eq, Gt, Lt, Ne};
use crate::analysis::{Aliases, Summaries};
use crate::ssa::Copier;
use crate::{BlockId, Function, Inst, Module, Op, Terminator, ValueId};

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
        rewrite::run(function, module, &mut copier, shape, limit, idiom);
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
    let is_plain = |inst: &Inst| module.effects(function, inst) == Effects::PURE;
    let header = &function.blocks[shape.header];
    if !is_unit || header.params.len() != 1 || !header.insts.iter().all(is_plain) {
        return None;
    }
    let is_fork =
        |block: &BlockId| !matches!(function.blocks[*block].terminator, Terminator::Jump(_));
    let forks: Vec<_> = shape.blocks[1..].iter().copied().filter(is_fork).collect();
    let effects: Vec<_> = shape.insts(function).filter(|inst| !is_plain(inst)).collect();
    let access = |inst: &Inst| access(function, shape, &limit, inst);
    let idiom = match (effects.as_slice(), forks.as_slice()) {
        (&[get], &[block]) if matches!(get.op, Op::ArrayGet(_)) && limit.relation == Lt => {
            let (item, found_on) = sought(function, shape, block, get.results[0])?;
            Idiom::Search { among: access(get)?, item, block, found_on }
        }
        (&[set], []) if matches!(set.op, Op::ArraySet(_)) => {
            let zero = Value::default_of(function.ty(set.args[0]).element()?);
            match set.args[2] {
                value if function.constant(value) == Some(&zero) => Idiom::Clear(access(set)?),
                value if shape.is_invariant(value) => Idiom::Fill(access(set)?, value),
                _ => return None,
            }
        }
        (&[get, set], []) if matches!((get.op, set.op), (Op::ArrayGet(_), Op::ArraySet(_))) => {
            let (from, to) = (access(get)?, access(set)?);
            if set.args[2] != get.results[0] || function.ty(from.array) != function.ty(to.array) {
                return None;
            }
            let may_overlap = aliases.may_be_same(function, from.array, to.array);
            Idiom::Copy { from, to, may_overlap }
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
        let sum = shape.nest.definitions.inst(function, index)?;
        Some(sum.other_operand(counter).filter(|_| sum.op == Op::Binary(Add))?)
    };
    let is_steady = shape.is_invariant(array) && offset.is_none_or(|it| shape.is_invariant(it));
    is_steady.then_some(Access { array, offset })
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
    let item = test.other_operand(element)?;
    // `Equals` takes NaN for itself, which `==` does not.
    let is_exact = !matches!(function.ty(item), Type::Single | Type::Double);
    (test.op == Op::Compare(if stays_on { Ne } else { Eq }) && is_exact && shape.is_invariant(item))
        .then_some((item, !stays_on))
}
