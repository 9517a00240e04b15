//! The intrinsics whose names begin with `slice_`. The library has checked their indexes.

use udonc_ir::{BinaryOp, Bounds, Op, ParamMode, ValueId};
use udonc_program::{Effects, Failure, Reach, Value};
use udonc_sema::Ty;

use super::Lowerer;
use super::sequence::Slice;
use super::value::{Cell, Part, Parts, fixed, single};
use crate::builder::Flow;
use crate::rep::Rep;

/// An array method that is given indexes in range.
const IN_RANGE: Effects = Effects { reach: Reach::Pure, failure: Failure::Guarded };

impl Lowerer<'_, '_> {
    /// `name` is without its prefix. The first argument is the slice.
    pub(super) fn slice_intrinsic(
        &mut self,
        name: &str,
        element: &Ty,
        args: &[Parts],
    ) -> Flow<Parts> {
        let slice = self.slice_argument(&args[0])?;
        let number = |index: usize| args[index][0].value();
        let place = match name {
            "get" | "get_mut" => self.known_element(&slice, element, number(1))?,
            "window" | "window_mut" => self.window(slice, number(1), number(2)),
            "len" => return Ok(single(self.len_of(&slice))),
            "take" => return self.take_element(&slice, element, number(1)),
            "index_of" => return self.index_of(&slice, number(1)).map(single),
            _ => return self.change_slice(name, &slice, element, args).map(|()| Vec::new()),
        };
        if name.ends_with("_mut") { Ok(vec![Part::reference(place)]) } else { self.read(&place) }
    }

    fn change_slice(&mut self, name: &str, slice: &Slice, element: &Ty, args: &[Parts]) -> Flow {
        let number = |index: usize| args[index][0].value();
        match name {
            "swap" => self.swap_elements(slice, [number(1), number(2)]),
            "copy" => {
                let to = self.slice_argument(&args[1])?;
                self.copy_elements(slice, &to, number(2))
            }
            "shift" => {
                let [from, to] =
                    [1, 2].map(|index| self.ir.binary(BinaryOp::Add, slice.start, number(index)));
                self.change_each(&slice.arrays, |this, array| {
                    this.ir.effect(Op::ArrayCopy, &[array, from, array, to, number(3)]);
                })
            }
            "forget" => {
                let start = self.ir.binary(BinaryOp::Add, slice.start, number(1));
                let nested = self.nested_arrays(slice, element)?;
                self.array_method("Clear", &nested, start, number(2))
            }
            "reverse" => self.array_method("Reverse", &slice.arrays, slice.start, slice.len),
            "sort" => self.array_method("Sort", &slice.arrays, slice.start, slice.len),
            _ => unreachable!("the library declares no intrinsic `slice_{name}`"),
        }
    }

    /// An argument that is a slice, or a `&mut` to one.
    fn slice_argument(&mut self, arg: &[Part]) -> Flow<Slice> {
        let place =
            if let [Part::Reference(_)] = arg { self.deref(arg)? } else { fixed(arg.to_vec()) };
        self.slice(&place)
    }

    fn change_each(&mut self, arrays: &[Cell], mut change: impl FnMut(&mut Self, ValueId)) -> Flow {
        for array in arrays {
            self.change(array, &mut |this, array| {
                change(this, array);
                Ok(Vec::new())
            })?;
        }
        self.give_notice(arrays)
    }

    fn array_method(
        &mut self,
        name: &str,
        arrays: &[Cell],
        start: ValueId,
        count: ValueId,
    ) -> Flow {
        let signature =
            format!("SystemArray.__{name}__SystemArray_SystemInt32_SystemInt32__SystemVoid");
        self.change_each(arrays, |this, array| {
            let args = [(ParamMode::Filled, array), (ParamMode::In, start), (ParamMode::In, count)];
            this.call_extern(&signature, &args, IN_RANGE, None);
        })
    }

    /// The slice's arrays that hold arrays or records.
    fn nested_arrays(&mut self, slice: &Slice, element: &Ty) -> Flow<Vec<Cell>> {
        let arrays = slice.arrays.iter().zip(self.reps(element)?);
        Ok(arrays.filter(|(_, rep)| rep.is_managed()).map(|(array, _)| array.clone()).collect())
    }

    fn take_element(&mut self, slice: &Slice, element: &Ty, index: ValueId) -> Flow<Parts> {
        let place = self.known_element(slice, element, index)?;
        let value = self.take(&place)?;
        let index = self.ir.binary(BinaryOp::Add, slice.start, index);
        let null = self.ir.constant(&Rep::ANY, Value::Null);
        let nested = self.nested_arrays(slice, element)?;
        self.change_each(&nested, |this, array| this.ir.set(array, index, null, Bounds::Known))?;
        Ok(value)
    }

    fn swap_elements(&mut self, slice: &Slice, indexes: [ValueId; 2]) -> Flow {
        let [a, b] = indexes.map(|index| self.ir.binary(BinaryOp::Add, slice.start, index));
        self.change_each(&slice.arrays, |this, array| {
            let [at_a, at_b] = [a, b].map(|index| this.ir.get_raw(array, index, Bounds::Checked));
            this.ir.set(array, a, at_b, Bounds::Known);
            this.ir.set(array, b, at_a, Bounds::Known);
        })
    }

    fn copy_elements(&mut self, from: &Slice, to: &Slice, at: ValueId) -> Flow {
        let at = self.ir.binary(BinaryOp::Add, to.start, at);
        let sources = self.read(&from.arrays)?;
        for (source, target) in self.as_held_in(&to.arrays, sources)?.iter().zip(&to.arrays) {
            let mut source = source.value();
            if self.ir.rep(source).element().is_managed() {
                source = self.ir.own(source);
            }
            self.change_each(std::slice::from_ref(target), |this, target| {
                this.ir.effect(Op::ArrayCopy, &[source, from.start, target, at, from.len]);
            })?;
        }
        Ok(())
    }

    fn index_of(&mut self, slice: &Slice, item: ValueId) -> Flow<ValueId> {
        let signature =
            "SystemArray.__IndexOf__SystemArray_SystemObject_SystemInt32_SystemInt32__SystemInt32";
        let array = self.read_value(&slice.arrays[0])?;
        let args = [array, item, slice.start, slice.len].map(|value| (ParamMode::In, value));
        let found = self.call_extern(signature, &args, IN_RANGE, Some(&Rep::INT))[0];
        let is_offset = !self.ir.is_zero(slice.start);
        Ok(if is_offset { self.ir.binary(BinaryOp::Sub, found, slice.start) } else { found })
    }
}
