//! Drops the parameters and results that carry nothing: those that are unused, those that are one
//! constant at every call or return, and results that only give back a parameter.

use la_arena::ArenaMap;
use udonc_program::Value;

use crate::analysis::UseCounts;
use crate::edit::Substitution;
use crate::{FuncId, Function, Module, Op, Terminator, ValueId, ValueKind};

/// What is the same of one parameter at every call, or of one result at every return.
#[derive(Clone, PartialEq)]
enum Agreed {
    /// No value that matters.
    Nothing,
    Constant(Value),
    Param(usize),
    Varies,
}

struct Plan {
    params: Vec<Agreed>,
    results: Vec<Agreed>,
}

/// Gives the functions that changed.
pub(super) fn run(module: &mut Module, functions: &[FuncId]) -> Vec<FuncId> {
    let plans = plan(module, functions);
    functions.iter().copied().filter(|&id| rewrite(&mut module.functions[id], id, &plans)).collect()
}

impl Agreed {
    /// `param` is the position of `value` among the parameters, if that counts.
    fn meet(&mut self, function: &Function, value: ValueId, param: Option<usize>) {
        let new = match &function.values[value].kind {
            ValueKind::Undefined => return,
            ValueKind::Constant(constant) => Agreed::Constant(constant.clone()),
            ValueKind::Computed => param.map_or(Agreed::Varies, Agreed::Param),
        };
        *self = if *self == Agreed::Nothing || *self == new { new } else { Agreed::Varies };
    }

    /// What stands in for `old`, unless it is still passed.
    fn stand_in(&self, function: &mut Function, old: ValueId, args: &[ValueId]) -> Option<ValueId> {
        match self {
            Agreed::Nothing => Some(function.new_undefined(function.ty(old).clone())),
            Agreed::Constant(value) => {
                Some(function.new_constant(function.ty(old).clone(), value.clone()))
            }
            Agreed::Param(index) => Some(args[*index]),
            Agreed::Varies => None,
        }
    }
}

/// The functions that can lose a parameter or a result.
fn plan(module: &Module, functions: &[FuncId]) -> ArenaMap<FuncId, Plan> {
    let mut plans = ArenaMap::new();
    let mut returns = ArenaMap::new();
    for &id in functions {
        let function = &module.functions[id];
        let params = vec![Agreed::Nothing; function.params().len()];
        plans.insert(id, Plan { params, results: vec![Agreed::Nothing; function.results.len()] });
        returns.insert(id, returned(function));
    }
    let mut unused_params = Vec::new();
    for &id in functions {
        let function = &module.functions[id];
        let uses = UseCounts::new(function);
        // A parameter that is only passed on to the same place in a recursive call is unused.
        let mut passed_on = vec![0; function.params().len()];
        for inst in function.insts() {
            let Op::Call(callee) = inst.op else { continue };
            for (index, &arg) in inst.args.iter().enumerate() {
                if callee == id && arg == function.params()[index] {
                    passed_on[index] += 1;
                } else {
                    plans[callee].params[index].meet(function, arg, None);
                }
            }
            for index in (0..inst.results.len()).filter(|&index| uses.of(inst.results[index]) > 0) {
                plans[callee].results[index] = returns[callee][index].clone();
            }
        }
        let is_unused = |&index: &usize| uses.of(function.params()[index]) == passed_on[index];
        unused_params.extend((0..passed_on.len()).filter(is_unused).map(|index| (id, index)));
    }
    unused_params.into_iter().for_each(|(id, index)| plans[id].params[index] = Agreed::Nothing);
    module.entries.iter().for_each(|entry| _ = plans.remove(entry.function));
    let drops_any =
        |plan: &Plan| plan.params.iter().chain(&plan.results).any(|it| *it != Agreed::Varies);
    plans.into_iter().filter(|(_, plan)| drops_any(plan)).collect()
}

fn returned(function: &Function) -> Vec<Agreed> {
    let mut results = vec![Agreed::Nothing; function.results.len()];
    for block in function.blocks.values() {
        if let Terminator::Return(values) = &block.terminator {
            for (result, &value) in results.iter_mut().zip(values) {
                let param = function.params().iter().position(|&param| param == value);
                result.meet(function, value, param);
            }
        }
    }
    results
}

fn rewrite(function: &mut Function, id: FuncId, plans: &ArenaMap<FuncId, Plan>) -> bool {
    let mut replaced = Substitution::default();
    let mut changed = false;
    function.retain_insts(|function, _, inst| {
        if let Op::Call(callee) = inst.op
            && let Some(plan) = plans.get(callee)
        {
            replace_dropped(function, &inst.results, &plan.results, &inst.args, &mut replaced);
            inst.results = select(&inst.results, &plan.results);
            inst.args = select(&inst.args, &plan.params);
            changed = true;
        }
        true
    });
    if let Some(plan) = plans.get(id) {
        for block in function.blocks.values_mut() {
            if let Terminator::Return(values) = &mut block.terminator {
                *values = select(values, &plan.results);
            }
        }
        let (entry, params) = (function.entry, function.params().to_vec());
        replace_dropped(function, &params, &plan.params, &[], &mut replaced);
        function.blocks[entry].params = select(&params, &plan.params);
        function.results = select(&function.results, &plan.results);
        changed = true;
    }
    replaced.apply(function);
    changed
}

fn replace_dropped(
    function: &mut Function,
    values: &[ValueId],
    agreed: &[Agreed],
    args: &[ValueId],
    replaced: &mut Substitution,
) {
    for (&old, agreed) in values.iter().zip(agreed) {
        if let Some(new) = agreed.stand_in(function, old, args) {
            replaced.insert(old, new);
        }
    }
}

/// The items that are still passed.
fn select<T: Clone, C: FromIterator<T>>(items: &[T], agreed: &[Agreed]) -> C {
    let kept = items.iter().zip(agreed).filter(|(_, agreed)| **agreed == Agreed::Varies);
    kept.map(|(item, _)| item.clone()).collect()
}
