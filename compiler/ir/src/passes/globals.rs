//! Private globals that never change become constants, and those never read are not stored.

use la_arena::ArenaMap;
use udonc_program::{Reach, Type, Value};

use crate::edit::Substitution;
use crate::evaluate::is_storable;
use crate::{FuncId, Function, GlobalId, Inst, Module, Op, ParamMode, ValueId, Visibility};

#[derive(Clone, Copy, Default)]
struct Usage {
    is_loaded: bool,
    is_changed: bool,
    /// Whether its array is used in a way that may lead to a write.
    is_exposed: bool,
}

/// Gives the functions that changed.
pub(super) fn run(module: &mut Module, functions: &[FuncId]) -> Vec<FuncId> {
    let mut usages = ArenaMap::new();
    for (id, global) in module.globals.iter() {
        let is_shared = global.visibility != Visibility::Private;
        usages.insert(id, Usage { is_loaded: is_shared, is_changed: is_shared, is_exposed: false });
    }
    for entry in &module.entries {
        for &global in entry.params.iter().chain(&entry.results) {
            usages[global].is_changed = true;
        }
    }
    functions.iter().for_each(|&id| survey(module, &module.functions[id], &mut usages));
    let rewritten =
        |&id: &FuncId| module.edit(id, |function, module| rewrite(function, module, &usages));
    functions.iter().copied().filter(rewritten).collect()
}

fn loads(function: &Function) -> ArenaMap<ValueId, GlobalId> {
    let load = |inst: &Inst| {
        if let Op::Load(global) = inst.op { Some((inst.results[0], global)) } else { None }
    };
    function.insts().filter_map(load).collect()
}

fn survey(module: &Module, function: &Function, usages: &mut ArenaMap<GlobalId, Usage>) {
    let loads = loads(function);
    loads.values().for_each(|&global| usages[global].is_loaded = true);
    for block in function.blocks.values() {
        let mut exposed: Vec<_> = block.terminator.uses().collect();
        for inst in &block.insts {
            if let Op::Store(global) = inst.op {
                let initial =
                    Some(&module.globals[global].initial).filter(|value| is_storable(value));
                usages[global].is_changed |=
                    initial.is_none() || function.constant(inst.args[0]) != initial;
            }
            let positions = (0..inst.args.len()).filter(|&index| !only_reads(module, inst, index));
            exposed.extend(positions.map(|index| inst.args[index]));
        }
        for &global in exposed.into_iter().filter_map(|value| loads.get(value)) {
            usages[global].is_exposed = true;
        }
    }
}

fn only_reads(module: &Module, inst: &Inst, index: usize) -> bool {
    match inst.op {
        Op::ArrayGet(_) | Op::ArrayLength | Op::ArrayClone | Op::ArrayCopy => index == 0,
        Op::Extern(id) => {
            module[id].params[index] == ParamMode::In && module[id].effects.reach != Reach::Reenters
        }
        _ => false,
    }
}

fn rewrite(function: &mut Function, module: &Module, usages: &ArenaMap<GlobalId, Usage>) -> bool {
    let loads = loads(function);
    let fixed =
        |global: GlobalId| (!usages[global].is_changed).then(|| &module.globals[global].initial);
    let constant = |inst: &Inst| match inst.op {
        Op::Load(global) => fixed(global).cloned().filter(|value| match value {
            Value::Array(array) => {
                !usages[global].is_exposed
                    && !matches!(array.element_type(), Type::Object | Type::Array(_))
            }
            value => is_storable(value),
        }),
        Op::ArrayLength => match fixed(*loads.get(inst.args[0])?)? {
            Value::Array(array) => Some(Value::Int32(array.len() as i32)),
            _ => None,
        },
        _ => None,
    };
    let mut replaced = Substitution::default();
    let before = function.insts().count();
    function.retain_insts(|function, _, inst| match (inst.op, constant(inst)) {
        (Op::Store(global), _) => usages[global].is_loaded && usages[global].is_changed,
        (_, Some(value)) => {
            let result = inst.results[0];
            replaced.insert(result, function.new_constant(function.ty(result).clone(), value));
            false
        }
        (_, None) => true,
    });
    replaced.apply(function);
    function.insts().count() != before
}
