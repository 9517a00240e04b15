//! Arrays, slices and `Vec`s: making them, and finding places in them.

use udonc_ir::{BinaryOp, Bounds, Comparison, HaltReason, Op, ValueId};
use udonc_program::{Array, Type, Value};
use udonc_sema::{Ty, TyKind};

use super::Lowerer;
use super::value::{Cell, Part, Parts, Place, single};
use crate::builder::Flow;
use crate::errors::Problem;
use crate::rep::Rep;

/// Up to here, storing each element costs less than doubling with `Array.Copy`.
const LONGEST_UNROLLED_FILL: i32 = 12;

/// A slice's place, taken apart.
pub(super) struct Slice {
    pub(super) arrays: Place,
    pub(super) start: ValueId,
    pub(super) len: ValueId,
}

impl Slice {
    pub(super) fn into_place(self) -> Place {
        [self.arrays, vec![Cell::of(self.start), Cell::of(self.len)]].concat()
    }
}

/// Whether `place` may be the elements of an array or a `Vec`, as behind a `&mut [T]`, and not a
/// variable that holds a slice, as behind a `&mut &[T]`. The two have one type.
pub(super) fn is_view(ty: &Ty, place: &[Cell]) -> bool {
    matches!(ty.kind(), TyKind::Slice(_)) && place.last().is_some_and(Cell::may_be_fixed)
}

impl Lowerer<'_, '_> {
    /// Refuses to give a view other arrays, which would change the length of what it looks at.
    pub(super) fn require_replaceable(&mut self, ty: &Ty, place: &[Cell]) -> Flow {
        if is_view(ty, place) { Err(self.fail(Problem::ReplacedSlice)) } else { Ok(()) }
    }

    pub(super) fn slice(&mut self, place: &[Cell]) -> Flow<Slice> {
        let (arrays, window) = place.split_at(place.len() - 2);
        let window = self.read(window)?;
        Ok(Slice { arrays: arrays.to_vec(), start: window[0].value(), len: window[1].value() })
    }

    /// An array, `Vec` or slice, as a slice.
    pub(super) fn as_slice(&mut self, place: &[Cell], ty: &Ty) -> Flow<Place> {
        let (arrays, len) = match ty.kind() {
            TyKind::Slice(_) => return Ok(place.to_vec()),
            TyKind::Array(_, length) => match length.kind() {
                TyKind::Length(Some(length)) => {
                    let len = self.ir.literal(*length as i32);
                    self.whole_lengths.insert(len);
                    (place.to_vec(), len)
                }
                _ => return self.whole(place.to_vec()),
            },
            _ => {
                let [arrays @ .., _capacity, len] = place else { unreachable!("it is a `Vec`") };
                (arrays.iter().map(Cell::checked).collect(), self.read_value(len)?)
            }
        };
        Ok(Slice { arrays, start: self.ir.literal(0), len }.into_place())
    }

    /// The slice of all of these arrays.
    pub(super) fn whole(&mut self, arrays: Place) -> Flow<Place> {
        let any = self.read_value(arrays.last().expect("there is always one"))?;
        let len = self.ir.length(any);
        self.whole_lengths.insert(len);
        let arrays = arrays.iter().map(Cell::checked).collect();
        Ok(Slice { arrays, start: self.ir.literal(0), len }.into_place())
    }

    /// `place[index]`. What the array's own bounds check will catch is left to it.
    pub(super) fn element(&mut self, place: &[Cell], ty: &Ty, index: ValueId) -> Flow<Place> {
        let element = element_ty(ty);
        if let TyKind::Array(..) = ty.kind() {
            return self.elements(place, &element, index, Bounds::Checked);
        }
        let place = self.as_slice(place, ty)?;
        let slice = self.slice(&place)?;
        if !self.whole_lengths.contains(&slice.len) {
            self.require(Comparison::Lt, index, slice.len)?;
        }
        if self.ir.is_zero(slice.start) {
            return self.elements(&slice.arrays, &element, index, Bounds::Checked);
        }
        let zero = self.ir.literal(0);
        self.require(Comparison::Ge, index, zero)?;
        self.known_element(&slice, &element, index)
    }

    /// The element at an index that is known to be inside the slice.
    pub(super) fn known_element(
        &mut self,
        slice: &Slice,
        element: &Ty,
        index: ValueId,
    ) -> Flow<Place> {
        let index = self.ir.binary(BinaryOp::Add, slice.start, index);
        self.elements(&slice.arrays, element, index, Bounds::Known)
    }

    /// A part that is known to be inside the slice.
    pub(super) fn window(&mut self, slice: Slice, start: ValueId, len: ValueId) -> Place {
        let start = self.ir.binary(BinaryOp::Add, slice.start, start);
        Slice { arrays: slice.arrays, start, len }.into_place()
    }

    /// A slice's length as a number, which may become the length of another slice.
    pub(super) fn len_of(&mut self, slice: &Slice) -> ValueId {
        self.ir.unary(Op::Retype, slice.len)
    }

    pub(super) fn subslice(&mut self, place: Place, range: Parts, range_ty: &Ty) -> Flow<Place> {
        let TyKind::Adt(_, generics) = range_ty.kind() else { unreachable!("a range is a struct") };
        let Some(index_ty) = generics.first() else { return Ok(place) };
        let place = self.check_indexes(place)?;
        let slice = self.slice(&place)?;
        let args = vec![range, single(self.len_of(&slice))];
        let bounds = self.call_lang("slice_bounds", &[index_ty.clone(), range_ty.clone()], args)?;
        Ok(self.window(slice, bounds[0].value(), bounds[1].value()))
    }

    /// `[a, b, c]`.
    pub(super) fn array(&mut self, ty: &Ty, items: &[Parts]) -> Flow<Parts> {
        let reps = self.reps(ty)?;
        let column = |(leaf, rep): (usize, &Rep)| {
            let column: Vec<_> = items.iter().map(|item| item.get(leaf).map(Part::value)).collect();
            Part::Value(self.new_array(rep, &column))
        };
        Ok(reps.iter().enumerate().map(column).collect())
    }

    /// A new array or record with these contents.
    pub(super) fn new_array(&mut self, rep: &Rep, items: &[Option<ValueId>]) -> ValueId {
        let items: Vec<_> =
            items.iter().map(|item| item.filter(|&it| !self.is_blank(rep, it))).collect();
        if let Some(constant) = self.constant_array(rep, &items) {
            return constant;
        }
        let items: Vec<_> = items.iter().map(|item| item.map(|it| self.ir.own(it))).collect();
        let len = self.ir.literal(items.len() as i32);
        let array = self.ir.value(Op::ArrayNew, &[len], rep);
        for (item, index) in items.into_iter().zip(0..) {
            let Some(item) = item else { continue };
            let index = self.ir.literal(index);
            self.ir.set(array, index, item, Bounds::Known);
        }
        array
    }

    /// `[item; count]`.
    pub(super) fn repeat(&mut self, ty: &Ty, item: &[Part], count: ValueId) -> Flow<Parts> {
        let reps = self.reps(ty)?;
        let arrays: Vec<_> =
            reps.iter().map(|it| self.ir.value(Op::ArrayNew, &[count], it)).collect();
        for (&array, item) in arrays.iter().zip(item.iter().map(Part::value)) {
            if self.is_blank(&self.ir.rep(array), item) {
                continue;
            }
            match self.ir.known(count) {
                Some(&Value::Int32(count @ ..=LONGEST_UNROLLED_FILL)) => {
                    for index in 0..count {
                        let (index, item) = (self.ir.literal(index), self.ir.own(item));
                        self.ir.set(array, index, item, Bounds::Known);
                    }
                }
                _ if self.ir.is_managed(item) => self.fill_each(array, item, count),
                _ => self.fill_by_doubling(array, item, count),
            }
        }
        Ok(arrays.into_iter().map(Part::Value).collect())
    }

    fn elements(
        &mut self,
        arrays: &[Cell],
        ty: &Ty,
        index: ValueId,
        bounds: Bounds,
    ) -> Flow<Place> {
        let place = arrays.iter().map(|array| array.element(index, bounds)).collect();
        if self.layout(ty)?.leaves.is_empty() {
            return self.check_indexes(place).map(|_| Vec::new());
        }
        Ok(place)
    }

    fn require(&mut self, comparison: Comparison, index: ValueId, bound: ValueId) -> Flow {
        let is_inside = self.ir.compare(comparison, index, bound);
        self.halt_unless(is_inside, HaltReason::IndexOutOfBounds)
    }

    /// Whether a new array or record already holds this, or as good as. An `object[]` starts with
    /// null, which is no boxed zero.
    fn is_blank(&self, container: &Rep, value: ValueId) -> bool {
        let is_boxed = container.ty() == Type::Object.array_of();
        let is_zero = |known: &Value| known.is_null() || (known.bits() == Some(0) && !is_boxed);
        self.ir.is_undefined(value) || self.ir.known(value).is_some_and(is_zero)
    }

    /// A table in the heap, if every item is a constant.
    fn constant_array(&mut self, rep: &Rep, items: &[Option<ValueId>]) -> Option<ValueId> {
        let Rep::Array(element) = rep else { return None };
        let array = Array::new(&element.stored_as(), items.len());
        for (index, item) in items.iter().enumerate() {
            if let Some(item) = item {
                array.set(index, self.ir.known(*item)?.clone()).then_some(())?;
            }
        }
        Some(self.ir.constant(rep, Value::Array(array)))
    }

    fn fill_each(&mut self, array: ValueId, item: ValueId, count: ValueId) {
        self.ir.for_each_index(count, |ir, index| {
            let item = ir.own(item);
            ir.set(array, index, item, Bounds::Known);
        });
    }

    fn fill_by_doubling(&mut self, array: ValueId, item: ValueId, count: ValueId) {
        let (zero, one) = (self.ir.literal(0), self.ir.literal(1));
        let is_needed = self.ir.compare(Comparison::Gt, count, zero);
        self.ir.when(is_needed, |ir| {
            ir.set(array, zero, item, Bounds::Known);
            let (filled, half) = (ir.variable_with(one), ir.binary(BinaryOp::Shr, count, one));
            ir.repeat_while(
                |ir| {
                    let done = ir.read(filled);
                    ir.compare(Comparison::Le, done, half)
                },
                |ir| {
                    let done = ir.read(filled);
                    ir.effect(Op::ArrayCopy, &[array, zero, array, done, done]);
                    let done = ir.binary(BinaryOp::Add, done, done);
                    ir.write(filled, done);
                },
            );
            let done = ir.read(filled);
            let rest = ir.binary(BinaryOp::Sub, count, done);
            ir.effect(Op::ArrayCopy, &[array, zero, array, done, rest]);
        });
    }
}

/// The element type of an array, slice or `Vec`.
pub(super) fn element_ty(sequence: &Ty) -> Ty {
    sequence.kind().children().next().expect("a sequence has an element type").clone()
}
