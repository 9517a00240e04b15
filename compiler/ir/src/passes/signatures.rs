//! Drops the parameters and results that carry nothing: those that are unused, those that are one
//! constant at every call or return, and results that only give back a parameter.

use la_arena::ArenaMap;

use crate::analysis::UseCounts;
use crate::edit::{Substitution, retain_by_flags};
use crate::{FuncId, Function, Module, Op, Terminator, ValueData, ValueId, ValueKind};

/// What is the same of one parameter at every call, or of one result at every return.
#[derive(Clone)]
enum Agreed {
    /// No value that matters.
    Nothing,
    Constant(ValueData),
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
    fn meet(&mut self, function: &Function, value: ValueId, param: Option<usize>) {
        let data = &function.values[value];
        *self = match (&*self, &data.kind, param) {
            (_, ValueKind::Undefined, _) => return,
            (Agreed::Nothing, ValueKind::Constant(_), _) => Agreed::Constant(data.clone()),
            (Agreed::Nothing, _, Some(index)) => Agreed::Param(index),
            (Agreed::Param(old), _, Some(index)) if *old == index => return,
            (
                Agreed::Constant(ValueData { kind: ValueKind::Constant(old), .. }),
                ValueKind::Constant(new),
                _,
            ) if old == new => {
                return;
            }
            _ => Agreed::Varies,
        };
    }

    /// What stands in for `old`, unless it is still passed.
    fn stand_in(&self, function: &mut Function, old: ValueId, args: &[ValueId]) -> Option<ValueId> {
        match self {
            Agreed::Nothing => Some(function.new_undefined(function.ty(old).clone())),
            Agreed::Constant(data) => Some(function.values.alloc(data.clone())),
            Agreed::Param(index) => Some(args[*index]),
            Agreed::Varies => None,
        }
    }
}

fn kept(agreed: &[Agreed]) -> Vec<bool> {
    agreed.iter().map(|agreed| matches!(agreed, Agreed::Varies)).collect()
}

fn plan(module: &Module, functions: &[FuncId]) -> ArenaMap<FuncId, Plan> {
    let mut plans = ArenaMap::new();
    let mut used_results: ArenaMap<FuncId, Vec<bool>> = ArenaMap::new();
    for &id in functions {
        let function = &module.functions[id];
        plans.insert(
            id,
            Plan {
                params: vec![Agreed::Nothing; function.params().len()],
                results: returned(function),
            },
        );
        used_results.insert(id, vec![false; function.results.len()]);
    }
    let mut unused_params = Vec::new();
    for &id in functions {
        let function = &module.functions[id];
        let uses = UseCounts::new(function);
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
            for (is_used, &result) in used_results[callee].iter_mut().zip(&inst.results) {
                *is_used |= uses.of(result) > 0;
            }
        }
        let params = function.params().iter().enumerate();
        unused_params.extend(
            params
                .filter(|&(index, &param)| uses.of(param) == passed_on[index])
                .map(|(index, _)| (id, index)),
        );
    }
    unused_params.into_iter().for_each(|(id, index)| plans[id].params[index] = Agreed::Nothing);
    for (id, used) in used_results.iter() {
        let results = plans[id].results.iter_mut().zip(used);
        results.filter(|(_, is_used)| !**is_used).for_each(|(result, _)| *result = Agreed::Nothing);
    }
    module.entries.iter().for_each(|entry| _ = plans.remove(entry.function));
    for &id in functions {
        if plans.get(id).is_some_and(|plan| {
            !kept(&plan.params).into_iter().chain(kept(&plan.results)).any(|kept| !kept)
        }) {
            plans.remove(id);
        }
    }
    plans
}

fn returned(function: &Function) -> Vec<Agreed> {
    let mut results = vec![Agreed::Nothing; function.results.len()];
    for block in function.blocks.values() {
        if let Terminator::Return(values) = &block.terminator {
            for (result, &value) in results.iter_mut().zip(values) {
                result.meet(
                    function,
                    value,
                    function.params().iter().position(|&param| param == value),
                );
            }
        }
    }
    results
}

fn rewrite(function: &mut Function, id: FuncId, plans: &ArenaMap<FuncId, Plan>) -> bool {
    let mut replaced = Substitution::default();
    let mut shrink =
        |function: &mut Function, values: &[ValueId], agreed: &[Agreed], args: &[ValueId]| {
            let stays =
                |(&old, agreed): (&ValueId, &Agreed)| match agreed.stand_in(function, old, args) {
                    Some(new) => {
                        replaced.insert(old, new);
                        None
                    }
                    None => Some(old),
                };
            values.iter().zip(agreed).filter_map(stays).collect::<Vec<_>>()
        };
    let mut changed = plans.contains_idx(id);
    for block in function.block_ids() {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        for inst in &mut insts {
            if let Op::Call(callee) = inst.op
                && let Some(plan) = plans.get(callee)
            {
                inst.results = shrink(function, &inst.results, &plan.results, &inst.args).into();
                inst.args = select(&inst.args, &plan.params).into();
                changed = true;
            }
        }
        let block = &mut function.blocks[block];
        block.insts = insts;
        if let (Terminator::Return(values), Some(plan)) = (&mut block.terminator, plans.get(id)) {
            *values = select(values, &plan.results).into();
        }
    }
    if let Some(plan) = plans.get(id) {
        let (entry, params) = (function.entry, function.params().to_vec());
        function.blocks[entry].params = shrink(function, &params, &plan.params, &[]);
        function.results = select(&function.results, &plan.results);
    }
    replaced.apply(function);
    changed
}

fn select<T: Clone>(items: &[T], agreed: &[Agreed]) -> Vec<T> {
    let mut items = items.to_vec();
    retain_by_flags(&mut items, &kept(agreed));
    items
}
