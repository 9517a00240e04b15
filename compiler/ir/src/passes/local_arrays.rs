//! Arrays that a function makes and only indexes. One that is never read is not written, a copy of
//! a constant that is never written is not made, and a short one with constant indexes becomes
//! plain values.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use udonc_program::{Type, Value};

use crate::edit::Substitution;
use crate::evaluate::is_storable;
use crate::ssa::Variables;
use crate::{Bounds, Cfg, Function, Inst, Op, ValueId};

const MAX_SCATTERED: i128 = 32;

#[derive(Default)]
struct Usage {
    /// The constant that it is a copy of.
    original: Option<ValueId>,
    /// What its elements are at first, while it may still become plain values.
    elements: Option<Vec<Value>>,
    is_read: bool,
    is_written: bool,
}

/// One element of an array that becomes plain values.
struct Element {
    variable: ValueId,
    initial: ValueId,
}

pub(super) fn run(function: &mut Function) -> bool {
    let arrays = find(function);
    if arrays.is_empty() {
        return false;
    }
    let mut replaced = Substitution::default();
    let mut scattered = FxHashMap::default();
    let mut changed = false;
    for (&array, usage) in &arrays {
        if let Some(original) = usage.original.filter(|_| !usage.is_written) {
            replaced.insert(array, original);
            changed = true;
        } else if let Some(elements) = &usage.elements
            && let Some(ty) = function.ty(array).element().cloned()
        {
            let element = |value: &Value| Element {
                variable: function.new_value(ty.clone()),
                initial: function.new_constant(ty.clone(), value.clone()),
            };
            scattered.insert(array, elements.iter().map(element).collect());
            changed = true;
        }
    }
    scatter(function, &scattered, &mut replaced);
    for block in function.blocks.values_mut() {
        let is_unread = |inst: &Inst| arrays.get(&inst.args[0]).is_some_and(|usage| !usage.is_read);
        block.insts.retain(|inst| !(inst.op == Op::ArraySet(Bounds::Known) && is_unread(inst)));
    }
    replaced.apply(function);
    changed
}

fn find(function: &Function) -> IndexMap<ValueId, Usage> {
    let mut arrays: IndexMap<_, _> = function
        .insts()
        .filter_map(|inst| Some((*inst.results.first()?, allocation(function, inst)?)))
        .collect();
    if arrays.is_empty() {
        return arrays;
    }
    for block in function.blocks.values() {
        for inst in &block.insts {
            let is_access = inst.op.accesses_element();
            if is_access && let Some(usage) = arrays.get_mut(&inst.args[0]) {
                usage.is_read |= !inst.results.is_empty();
                usage.is_written |= inst.results.is_empty();
                let index = function.integer(inst.args[1]).unwrap_or(-1);
                usage.elements.take_if(|elements| !(0..elements.len() as i128).contains(&index));
            }
            inst.args.iter().skip(is_access.into()).for_each(|arg| _ = arrays.swap_remove(arg));
        }
        block.terminator.uses().for_each(|value| _ = arrays.swap_remove(&value));
    }
    arrays
}

fn allocation(function: &Function, inst: &Inst) -> Option<Usage> {
    let element = function.ty(inst.results[0]).element()?;
    let (original, elements): (_, Option<Vec<_>>) =
        match (inst.op, function.constant(*inst.args.first()?)) {
            (Op::ArrayNew, _) => {
                let length =
                    function.integer(inst.args[0]).filter(|n| (0..=MAX_SCATTERED).contains(n));
                (None, length.map(|length| vec![Value::default_of(element); length as usize]))
            }
            (Op::ArrayClone, Some(Value::Array(array))) => (
                Some(inst.args[0]),
                (array.len() as i128 <= MAX_SCATTERED).then(|| array.iter().collect()),
            ),
            _ => return None,
        };
    let elements =
        elements.filter(|elements| *element != Type::Object && elements.iter().all(is_storable));
    Some(Usage { original, elements, ..Usage::default() })
}

fn scatter(
    function: &mut Function,
    arrays: &FxHashMap<ValueId, Vec<Element>>,
    replaced: &mut Substitution,
) {
    let mut variables = Variables::default();
    let mut early_reads = Vec::new();
    function.retain_insts(|function, block, inst| {
        if let Some(elements) = inst.results.first().and_then(|array| arrays.get(array)) {
            elements.iter().for_each(|it| variables.define(it.variable, block, it.initial));
            return false;
        }
        let Some(elements) = inst.args.first().and_then(|array| arrays.get(array)) else {
            return true;
        };
        let index = function.integer(inst.args[1]).expect("the array has only constant indexes");
        let variable = elements[index as usize].variable;
        match (inst.results.first(), variables.defined_in(variable, block)) {
            (None, _) => variables.define(variable, block, inst.args[2]),
            (Some(&result), Some(value)) => replaced.insert(result, value),
            (Some(&result), None) => early_reads.push((result, variable, block)),
        }
        false
    });
    let cfg = Cfg::new(function);
    for (result, variable, block) in early_reads {
        replaced.insert(result, variables.at_start(function, &cfg, variable, block));
    }
    variables.finish(function, &cfg);
}
