//! Turns a branch that only picks the lesser or the greater of two `Int32`s into one call, which
//! costs what the comparison alone did.

use smallvec::smallvec;
use udonc_program::{Effects, Type};

use crate::Comparison::{Ge, Gt, Le, Lt};
use crate::analysis::{Definitions, UseCounts};
use crate::{Block, Extern, Function, Inst, Module, Op, Pass, Target, Terminator};

pub(super) fn run(function: &mut Function, module: &mut Module) -> bool {
    let (uses, definitions) = (UseCounts::new(function), Definitions::new(function));
    let mut changed = false;
    for id in function.block_ids() {
        let Some((test, name, mut target, index)) =
            choice(function, &uses, &definitions, &function.blocks[id])
        else {
            continue;
        };
        let signature =
            format!("UnityEngineMathf.__{name}__SystemInt32_SystemInt32__SystemInt32").into();
        let call = module.intern_extern(Extern {
            signature,
            params: vec![Pass::In; 2],
            effects: Effects::PURE,
        });
        target.args[index] = function.new_value(Type::Int32);
        function.blocks[id].insts.push(Inst {
            op: Op::Extern(call),
            results: smallvec![target.args[index]],
            ..test
        });
        function.blocks[id].terminator = Terminator::Jump(target);
        changed = true;
    }
    changed
}

/// The comparison, the method that does its work, the target, and the argument that is chosen.
fn choice(
    function: &Function,
    uses: &UseCounts,
    definitions: &Definitions,
    block: &Block,
) -> Option<(Inst, &'static str, Target, usize)> {
    let Terminator::Branch { condition, then, otherwise } = &block.terminator else { return None };
    let test = definitions
        .inst(function, *condition)
        .filter(|_| then.block == otherwise.block && uses.of(*condition) == 1)?;
    let (Op::Compare(comparison @ (Lt | Le | Gt | Ge)), &[a, b]) = (test.op, test.args.as_slice())
    else {
        return None;
    };
    let mut differing = (0..then.args.len())
        .filter(|&index| !function.is_same_value(then.args[index], otherwise.args[index]));
    let index = differing
        .next()
        .filter(|_| differing.next().is_none() && *function.ty(a) == Type::Int32)?;
    let picks = |first, second| {
        function.is_same_value(then.args[index], first)
            && function.is_same_value(otherwise.args[index], second)
    };
    let is_minimum = matches!(comparison, Lt | Le) == picks(a, b);
    (picks(a, b) || picks(b, a))
        .then(|| (test.clone(), if is_minimum { "Min" } else { "Max" }, then.clone(), index))
}
