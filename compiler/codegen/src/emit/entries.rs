//! Makes each entry a function of no parameters and no results, which nothing calls.
//!
//! It loads its arguments from their mailboxes and stores its results in theirs. A function that
//! is also called from inside gets a wrapper, which ends by falling into it.

use la_arena::ArenaMap;
use udonc_ir::{
    CallGraph, Entry, FuncId, Function, GlobalId, Inst, Location, LocationId, Module, Op,
    Terminator, ValueId, Values,
};
use udonc_syntax::Span;

use crate::usage::usages;

/// Gives the location of the instructions that it adds, which stands for no place in the source.
pub(super) fn adapt(module: &mut Module) -> LocationId {
    let span = Span::default();
    let nowhere = module.intern_location(Location { span, function: "".into(), inlined_at: None });
    let calls = CallGraph::new(module);
    let usages = usages(module, &calls);
    let mut is_called = ArenaMap::new();
    is_called.extend(calls.bottom_up().flat_map(|id| calls.callees(id)).map(|id| (id, ())));
    let mut entry_count = ArenaMap::<FuncId, usize>::new();
    for entry in &module.entries {
        *entry_count.entry(entry.function).or_default() += 1;
    }

    let mut mailed_results = ArenaMap::new();
    for index in 0..module.entries.len() {
        let entry = module.entries[index].clone();
        // A caller takes a result in the mailbox to mean that its own call did not halt, so a
        // call from inside that one must not put one there.
        let may_nest = is_called.contains_idx(entry.function)
            && (calls.is_recursive(entry.function) || usages[entry.function].reenters);
        let keeps_results =
            entry_count[entry.function] > 1 || (may_nest && !entry.results.is_empty());
        if !keeps_results {
            store_results(&mut module.functions[entry.function], &entry, nowhere);
            mailed_results.insert(entry.function, entry.results.clone());
        }
        let mut id = entry.function;
        if keeps_results || is_called.contains_idx(id) {
            id = module.functions.alloc(wrapper(&module.functions[id], &entry, nowhere));
            store_results(&mut module.functions[id], &entry, nowhere);
        }
        load_params(&mut module.functions[id], &entry, nowhere);
        module.entries[index].function = id;
    }
    for id in calls.bottom_up() {
        load_results(&mut module.functions[id], &mailed_results);
    }
    nowhere
}

fn wrapper(callee: &Function, entry: &Entry, location: LocationId) -> Function {
    let mut wrapper = Function::new(entry.export.clone());
    let params = callee.params().iter().map(|&param| callee.ty(param));
    let args: Values = params.map(|ty| wrapper.new_value(ty.clone())).collect();
    let results: Values = callee.results.iter().map(|ty| wrapper.new_value(ty.clone())).collect();
    let block = &mut wrapper.blocks[wrapper.entry];
    block.params = args.to_vec();
    block.terminator = Terminator::Return(results.clone());
    block.insts.push(Inst { op: Op::Call(entry.function), args, results, location });
    wrapper
}

fn load_params(function: &mut Function, entry: &Entry, location: LocationId) {
    let block = &mut function.blocks[function.entry];
    let params = std::mem::take(&mut block.params);
    block.insts.splice(..0, loads(&entry.params, params, location));
}

fn store_results(function: &mut Function, entry: &Entry, location: LocationId) {
    function.results.clear();
    for (_, block) in function.blocks.iter_mut() {
        let Terminator::Return(values) = &mut block.terminator else { continue };
        block.insts.extend(entry.results.iter().zip(values.drain(..)).map(|(&global, value)| {
            let args = Values::from_slice(&[value]);
            Inst { op: Op::Store(global), args, results: Values::new(), location }
        }));
    }
}

/// Makes calls find the results of an entry's function where it now leaves them.
fn load_results(function: &mut Function, mailed: &ArenaMap<FuncId, Vec<GlobalId>>) {
    for (_, block) in function.blocks.iter_mut() {
        for mut inst in std::mem::take(&mut block.insts) {
            let globals = if let Op::Call(callee) = inst.op { mailed.get(callee) } else { None };
            let location = inst.location;
            let loads = globals.map(|it| loads(it, std::mem::take(&mut inst.results), location));
            block.insts.push(inst);
            block.insts.extend(loads.into_iter().flatten());
        }
    }
}

fn loads<V: IntoIterator<Item = ValueId>>(
    globals: &[GlobalId],
    values: V,
    location: LocationId,
) -> impl Iterator<Item = Inst> {
    globals.iter().zip(values).map(move |(&global, value)| {
        let results = Values::from_slice(&[value]);
        Inst { op: Op::Load(global), args: Values::new(), results, location }
    })
}
