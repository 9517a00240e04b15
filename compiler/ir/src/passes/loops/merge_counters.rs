//! Expresses a counter by another that takes the same steps, as those of `enumerate` and `zip` do.

use udonc_program::Type;

use super::Nest;
use crate::BinaryOp::{Add, Sub};
use crate::edit::Substitution;
use crate::{Function, Module, Op};

pub(in crate::passes) fn run(function: &mut Function, module: &Module) -> bool {
    let Some(nest) = Nest::prepare(function, module) else { return false };
    let mut merges = Vec::new();
    for shape in nest.shapes() {
        let limit =
            shape.limit(function, shape.header).or_else(|| shape.limit(function, shape.latch));
        let Some(leader) = limit.map(|limit| limit.counter) else { continue };
        let mut followers = shape.counters(function);
        followers.retain(|other| {
            other.index != leader.index && function.is_same_value(other.step, leader.step)
        });
        merges.extend(followers.into_iter().map(|follower| (shape, leader, follower)));
    }
    let mut replaced = Substitution::default();
    for (shape, leader, follower) in &merges {
        let (firsts, location) = ([follower.first, leader.first], follower.location);
        let lead =
            function.append(shape.preheader, Op::Binary(Sub), &firsts, Type::Int32, location);
        let sum = function.new_inst(Op::Binary(Add), &[leader.value, lead], Type::Int32, location);
        replaced.insert(follower.value, sum.results[0]);
        function.blocks[shape.header].insts.insert(0, sum);
    }
    replaced.apply(function);
    !merges.is_empty()
}
