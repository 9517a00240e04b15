//! Turns a branch that only picks the lesser or the greater of two `Int32`s into one call, which
//! costs what the comparison alone did.

use udonc_program::{Effects, Type};

use crate::Comparison::{Ge, Gt, Le, Lt};
use crate::analysis::{Definitions, UseCounts};
use crate::{BlockId, Extern, Function, Inst, Module, Op, ParamMode, Target, Terminator};

const MIN: &str = "UnityEngineMathf.__Min__SystemInt32_SystemInt32__SystemInt32";
const MAX: &str = "UnityEngineMathf.__Max__SystemInt32_SystemInt32__SystemInt32";

/// A branch whose two edges differ in one argument, which is an operand of its comparison.
struct Choice {
    comparison: Inst,
    /// The extern that makes the same choice.
    signature: &'static str,
    target: Target,
    argument: usize,
}

pub(super) fn run(function: &mut Function, module: &mut Module) -> bool {
    let (uses, definitions) = (UseCounts::new(function), Definitions::new(function));
    let mut changed = false;
    for id in function.block_ids() {
        if let Some(choice) = choice(function, &uses, &definitions, id) {
            rewrite(function, module, id, choice);
            changed = true;
        }
    }
    changed
}

fn choice(
    function: &Function,
    uses: &UseCounts,
    definitions: &Definitions,
    block: BlockId,
) -> Option<Choice> {
    let Terminator::Branch { condition, then, otherwise } = &function.blocks[block].terminator
    else {
        return None;
    };
    let comparison = definitions.inst(function, *condition)?;
    let (test @ (Lt | Le | Gt | Ge), a, b) = comparison.as_comparison()? else { return None };
    if then.block != otherwise.block || uses.of(*condition) != 1 || *function.ty(a) != Type::Int32 {
        return None;
    }
    let mut differing = (0..then.args.len())
        .filter(|&index| !function.is_same_value(then.args[index], otherwise.args[index]));
    let argument = differing.next().filter(|_| differing.next().is_none())?;
    let picks = |first, second| {
        function.is_same_value(then.args[argument], first)
            && function.is_same_value(otherwise.args[argument], second)
    };
    let (lesser, greater) = if matches!(test, Lt | Le) { (a, b) } else { (b, a) };
    let signature =
        if picks(lesser, greater) { MIN } else { picks(greater, lesser).then_some(MAX)? };
    Some(Choice { comparison: comparison.clone(), signature, target: then.clone(), argument })
}

fn rewrite(function: &mut Function, module: &mut Module, block: BlockId, choice: Choice) {
    let Choice { comparison, signature, mut target, argument } = choice;
    let (signature, params) = (signature.into(), vec![ParamMode::In; 2]);
    let call =
        Op::Extern(module.intern_extern(Extern { signature, params, effects: Effects::PURE }));
    target.args[argument] =
        function.append(block, call, &comparison.args, Type::Int32, comparison.location);
    function.blocks[block].terminator = Terminator::Jump(target);
}
