//! Gives an index such as `k * n + column` a counter of its own.
//!
//! That takes one addition a round, so it pays for two operations or more. It pays for one too if
//! the old counter is left with nothing but the test, for unrolling then steps it once in a while.

use udonc_program::Type;

use super::induction::Counter;
use super::{Nest, Shape, unroll_partly};
use crate::BinaryOp::{Add, Mul, Shl, Sub};
use crate::analysis::UseCounts;
use crate::edit::Substitution;
use crate::id_set::IdSet;
use crate::{Function, Inst, Module, Op, ValueId};

/// The uses that a counter has in any case: its step, its test and the edge back.
const OWN_USES: u32 = 3;
/// How many of the latest chains an instruction may extend.
const MAX_OPEN_CHAINS: usize = 8;

/// Instructions that each apply something invariant to the result of the one before.
type Chain = Vec<Inst>;

pub(in crate::passes) fn run(function: &mut Function, module: &Module) -> bool {
    let Some(nest) = Nest::prepare(function, module) else { return false };
    let uses = UseCounts::new(function);
    let plans = unroll_partly::plans(function, module, &nest);
    let mut unrolled = IdSet::default();
    unrolled.extend(plans.iter().map(|(shape, _)| shape.header));
    let mut found = Vec::new();
    for shape in nest.innermost() {
        for counter in shape.counters(function) {
            let mut chains = chains(function, &shape, &uses, &counter);
            let is_freed =
                uses.of(counter.value) + uses.of(counter.next) <= chains.len() as u32 + OWN_USES;
            chains.retain(|chain| chain.len() > 1 || is_freed && unrolled.contains(shape.header));
            found.extend(chains.into_iter().map(|chain| (shape, counter, chain)));
        }
    }
    let mut replaced = Substitution::default();
    for (shape, counter, chain) in &found {
        replaced.insert(result(chain), add_counter(function, shape, counter, chain));
    }
    replaced.apply(function);
    !found.is_empty()
}

fn result(chain: &Chain) -> ValueId {
    chain.last().expect("a chain is never empty").results[0]
}

fn chains(function: &Function, shape: &Shape, uses: &UseCounts, counter: &Counter) -> Vec<Chain> {
    let mut chains: Vec<Chain> = Vec::new();
    let blocks = shape.blocks.iter().filter(|&&block| shape.always_runs(block));
    for inst in blocks.flat_map(|&block| &function.blocks[block].insts) {
        let varying = match (inst.op, inst.args.as_slice()) {
            (Op::Binary(Add | Sub | Mul | Shl), &[a, b]) if shape.is_invariant(b) => a,
            (Op::Binary(Add | Mul), &[a, b]) if shape.is_invariant(a) => b,
            _ => continue,
        };
        if varying == counter.value && inst.results[0] != counter.next {
            chains.push(vec![inst.clone()]);
        } else if uses.of(varying) == 1
            && let Some(chain) =
                chains.iter_mut().rev().take(MAX_OPEN_CHAINS).find(|chain| result(chain) == varying)
        {
            chain.push(inst.clone());
        }
    }
    chains
}

fn add_counter(
    function: &mut Function,
    shape: &Shape,
    counter: &Counter,
    chain: &Chain,
) -> ValueId {
    let (mut varying, mut first, mut step) = (counter.value, counter.first, counter.step);
    for inst in chain {
        let mut apply_to = |value| {
            let args: Vec<_> =
                inst.args.iter().map(|&arg| if arg == varying { value } else { arg }).collect();
            function.append(shape.preheader, inst.op, &args, Type::Int32, inst.location)
        };
        first = apply_to(first);
        if matches!(inst.op, Op::Binary(Mul | Shl)) {
            step = apply_to(step);
        }
        varying = inst.results[0];
    }
    let value = function.new_value(Type::Int32);
    let (latch, location) = (shape.latch, counter.location);
    let next = function.append(latch, Op::Binary(Add), &[value, step], Type::Int32, location);
    function.blocks[shape.header].params.push(value);
    shape.edge_mut(function, shape.preheader).args.push(first);
    shape.edge_mut(function, shape.latch).args.push(next);
    value
}
