//! Moves between slots: one at a time without retyping the target, and several at once.

use rustc_hash::FxHashMap;
use udonc_asm::SlotId;
use udonc_ir::Op;
use udonc_program::{Array, Type, Value};

use super::builder::Builder;
use super::externs::{array_get, array_set, signature};

impl Builder {
    /// Each target gets what its source held beforehand. The targets are distinct.
    pub(super) fn parallel_move(&mut self, moves: &[(SlotId, SlotId)]) {
        let mut sources: FxHashMap<_, _> = moves.iter().map(|&(from, to)| (to, from)).collect();
        let mut readers = FxHashMap::<SlotId, usize>::default();
        moves.iter().for_each(|&(from, _)| *readers.entry(from).or_default() += 1);

        for &(_, mut to) in moves {
            while readers.get(&to).is_none_or(|&count| count == 0)
                && let Some(from) = sources.remove(&to)
            {
                self.transfer(from, to);
                readers.entry(from).and_modify(|count| *count -= 1);
                to = from;
            }
        }
        // Only cycles are left.
        for &(_, first) in moves {
            if !sources.contains_key(&first) {
                continue;
            }
            let spare = self.scratch(self.kind(first).clone());
            self.copy(first, spare);
            let mut to = first;
            while let Some(from) = sources.remove(&to) {
                self.transfer(if from == first { spare } else { from }, to);
                to = from;
            }
        }
    }

    /// Copies a value by the cheapest means that leaves the target's slot type as it is.
    pub(super) fn transfer(&mut self, from: SlotId, to: SlotId) {
        let (source, target) = (self.kind(from), self.kind(to));
        let may_be_retyped = self.assignable.contains(&from)
            || self.assignable.contains(&to) && !target.ty.copies_fast();
        if self.results.contains(&to) {
            // A caller has just made it an `object` slot, by writing its mark of no result there.
            if !self.unbox_into(from, to) {
                self.box_into(from, to);
            }
        } else if source == target && !may_be_retyped {
            self.copy(from, to);
        } else if *target == Type::Object.into() && source != target && !self.is_shared(to) {
            self.box_into(from, to);
        } else if !self.unbox_into(from, to) {
            self.copy(from, to);
        }
    }

    /// Calls an extern that gives back its operand in a slot of the target's type, if there is one.
    pub(super) fn unbox_into(&mut self, from: SlotId, to: SlotId) -> bool {
        let ty = self.kind(to).ty.clone();
        if self.kind(to).mailbox.is_some() {
            return false;
        } else if ty.copies_fast() {
            self.call_extern(signature(Op::Convert, &[&ty], Some(&ty)), &[from, to]);
        } else if matches!(ty, Type::Vector2 | Type::Vector3 | Type::Vector4 | Type::Color) {
            let (name, one) = (ty.mangled(), self.constant(Type::Single, Value::Single(1.0)));
            let multiply = format!("{name}.__op_Multiply__{name}_SystemSingle__{name}");
            self.call_extern(multiply, &[from, one, to]);
        } else {
            return false;
        }
        true
    }

    /// A trip through an `object[]` costs a quarter of a `COPY` that retypes its target.
    fn box_into(&mut self, from: SlotId, to: SlotId) {
        let ty = Type::Object.array_of();
        let cell = self.once("box", |builder| {
            builder.initialised("box", ty.clone(), Value::Array(Array::new(&Type::Object, 1)))
        });
        let zero = self.int(0);
        self.call_extern(array_set(&ty), &[cell, zero, from]);
        self.call_extern(array_get(&ty), &[cell, zero, to]);
    }
}
