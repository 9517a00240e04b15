//! Turns the decisions into instructions, and writes the functions that copy nested arrays.

use rustc_hash::FxHashMap;
use udonc_ir::{Bounds, FuncId, Function, LocationId, Module, Op, Ownership, ValueId, tidy};

use super::Mutability;
use super::rewrite::Resolved;
use crate::builder::Builder;
use crate::rep::Rep;

pub(super) struct Copier<'a> {
    mutability: Mutability<'a>,
    functions: FxHashMap<Rep, FuncId>,
}

impl<'a> Copier<'a> {
    pub(super) fn new(mutability: Mutability<'a>) -> Self {
        Copier { mutability, functions: FxHashMap::default() }
    }

    pub(super) fn apply(&mut self, module: &mut Module, resolved: Resolved) -> Function {
        let Resolved { mut function, managed, copies } = resolved;
        let mut same_as = FxHashMap::default();
        for block in function.blocks.values_mut() {
            block.insts.retain_mut(|inst| match inst.op {
                Op::Ownership(Ownership::Touch(_)) => false,
                Op::Ownership(_) if copies.contains(&inst.results[0]) => {
                    inst.op = self.copy(module, &managed[&inst.results[0]], inst.location);
                    true
                }
                Op::Ownership(_) => {
                    same_as.insert(inst.results[0], inst.args[0]);
                    false
                }
                _ => true,
            });
        }
        function.for_each_use_mut(|value| *value = original(&mut same_as, *value));
        tidy(&mut function, module);
        function
    }

    /// The operation that copies a value and all that can change in it.
    fn copy(&mut self, module: &mut Module, rep: &Rep, location: LocationId) -> Op {
        let contents = self.mutability.contents(rep);
        if matches!(rep, Rep::Array(_)) && !self.mutability.is_mutable(&contents[0]) {
            return Op::ArrayClone;
        }
        if let Some(&function) = self.functions.get(rep) {
            return Op::Call(function);
        }
        let mut ir = Builder::new("copy".into(), location);
        let id = module.functions.alloc(ir.function.clone());
        self.functions.insert(rep.clone(), id);
        let original = ir.param(rep);
        let result = ir.variable_with(original);
        let is_present = ir.is_present(module, original);
        ir.when(is_present, |ir| {
            let copy = ir.unary(Op::ArrayClone, original);
            match rep {
                Rep::Array(element) => {
                    let len = ir.length(copy);
                    ir.for_each_index(len, |ir, index| {
                        self.copy_element(ir, module, copy, index, element)
                    });
                }
                _ => {
                    for (field, position) in contents.iter().zip(0..) {
                        let position = ir.literal(position);
                        self.copy_element(ir, module, copy, position, field);
                    }
                }
            }
            ir.write(result, copy);
        });
        let result = ir.read(result);
        module.functions[id] = ir.finish(&[result]);
        Op::Call(id)
    }

    /// Spare capacity, and the fields of other variants, are null.
    fn copy_element(
        &mut self,
        ir: &mut Builder,
        module: &mut Module,
        array: ValueId,
        index: ValueId,
        rep: &Rep,
    ) {
        if !rep.is_managed() || !self.mutability.is_mutable(rep) {
            return;
        }
        let op = self.copy(module, rep, ir.location);
        let element = ir.get(array, index, Bounds::Known, rep);
        let needs_copy =
            if op == Op::ArrayClone { ir.is_present(module, element) } else { ir.literal(true) };
        ir.when(needs_copy, |ir| {
            let copy = ir.unary(op, element);
            ir.set(array, index, copy, Bounds::Known);
        });
    }
}

/// Follows a chain of removed instructions to its start, shortening it on the way.
fn original(same_as: &mut FxHashMap<ValueId, ValueId>, value: ValueId) -> ValueId {
    let chain: Vec<_> =
        std::iter::successors(Some(value), |value| same_as.get(value).copied()).collect();
    let (&start, others) = chain.split_last().expect("it has the value itself");
    same_as.extend(others.iter().map(|&other| (other, start)));
    start
}
