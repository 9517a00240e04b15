//! `System.Array` and `System.Buffer`, for arrays of one dimension.

use std::cell::Ref;
use std::ops::Range;

use udonc_program::{Array, Elements, Type, TypeKind, Value};

use super::convert::widen;
use super::object::{self, compare, equals};
use super::{checked_index, non_negative, scanned_range};
use crate::ancestry::{elements_are_compatible, is_assignable, is_instance};
use crate::binding::{Class, Typed, known_type};
use crate::fault::{Fault, FaultKind, Result};
use crate::{Externs, limits};

pub(super) fn add(externs: &mut Externs) {
    let class = &mut externs.class(<Array as Typed>::ty());
    members(class);
    object::inherited(class);
    class.function("CreateInstance", |element: Type, len: i32| {
        allocate(&element, non_negative(len)?)
    });
    class.function("Copy", |from: Array, to: Array, count: i32| copy(from, 0, to, 0, count));
    class.function("Copy", copy);
    class.function("ConstrainedCopy", constrained_copy);
    class.function("Clear", clear);
    class.function("Reverse", |array: Array| reverse(array.clone(), 0, len(&array)));
    class.function("Reverse", reverse);
    searches(class);
    class.function("Sort", |keys: Array| sort(keys.clone(), None, 0, len(&keys)));
    class.function("Sort", |keys: Array, start: i32, count: i32| sort(keys, None, start, count));
    class.function("Sort", |keys: Array, items: Option<Array>| {
        sort(keys.clone(), items, 0, len(&keys))
    });
    class.function("Sort", sort);

    let class = &mut externs.class(known_type("SystemBuffer"));
    class.function("ByteLength", |array: Array| Ok(bytes_of(&array)?.len() as i32));
    class.function("BlockCopy", block_copy);
}

/// The instance members, which each array type repeats.
pub(super) fn members(class: &mut Class<'_>) {
    class.method("get_Length", |array: Array| len(&array));
    class.method("get_LongLength", |array: Array| i64::from(len(&array)));
    class.method("GetLength", |array: Array, dimension: i32| match dimension {
        0 => Ok(len(&array)),
        _ => Err(Fault::index(dimension, 1)),
    });
    class.method("Clone", |array: Array| {
        limits::check_memory(Array::footprint(array.element_type(), array.len()))?;
        limits::spend_elements(array.len());
        Ok(Value::Array(array.shallow_copy()))
    });
    class.method("CopyTo", |from: Array, to: Array, at: i32| {
        copy(from.clone(), 0, to, at, len(&from))
    });
    class.method("GetValue", |array: Array, index: i32| {
        Ok(element(&array, checked_index(index, array.len())?))
    });
    class.method("SetValue", |array: Array, value: Value, index: i32| {
        let index = checked_index(index, array.len())?;
        let value = if value.is_null() { Value::default_of(array.element_type()) } else { value };
        store(&array, index, value)
    });
}

fn searches(class: &mut Class<'_>) {
    class.function("IndexOf", |array: Array, value: Value| {
        index_of(array.clone(), value, 0, len(&array))
    });
    class.function("IndexOf", |array: Array, value: Value, start: i32| {
        index_of(array.clone(), value, start, len(&array).saturating_sub(start))
    });
    class.function("IndexOf", index_of);
    class.function("LastIndexOf", |array: Array, value: Value| {
        last_index_of(array.clone(), value, len(&array) - 1, len(&array))
    });
    class.function("LastIndexOf", |array: Array, value: Value, last: i32| {
        last_index_of(array, value, last, last.saturating_add(1))
    });
    class.function("LastIndexOf", last_index_of);
    class.function("BinarySearch", |array: Array, value: Value| {
        binary_search(array.clone(), 0, len(&array), value)
    });
    class.function("BinarySearch", binary_search);
}

pub(super) fn allocate(element: &Type, len: usize) -> Result<Array> {
    limits::check_memory(Array::footprint(element, len))?;
    limits::spend_elements(len);
    Ok(Array::new(element, len))
}

/// The check that guards a store into an array seen through a base of its element type.
pub(super) fn check_store(array: &Array, value: &Value) -> Result<()> {
    if value.is_null() || is_instance(value, array.element_type()) {
        return Ok(());
    }
    Err(cannot_store(FaultKind::ArrayTypeMismatch, &value.ty(), array))
}

fn cannot_store(kind: FaultKind, ty: &Type, array: &Array) -> Fault {
    kind.because(format!("cannot store a `{ty}` in a `{}`", array.ty()))
}

fn len(array: &Array) -> i32 {
    array.len() as i32
}

fn element(array: &Array, index: usize) -> Value {
    array.get(index).expect("the index was checked")
}

/// Stores any value that is of the element type, or is a number that widens to it.
fn store(array: &Array, index: usize, value: Value) -> Result<()> {
    let element = array.element_type();
    let ty = value.ty();
    let fits =
        is_instance(&value, element) || value.is_null() && element.kind() == TypeKind::Reference;
    let stored = match value {
        _ if fits => Some(value),
        // Mono stores a number in an array of enums, whose members are taken to be `int`s here.
        Value::Byte(_) | Value::Int32(_) if element.kind() == TypeKind::Enum => {
            value.bits().map(|bits| Value::enumeration(element.clone(), bits))
        }
        _ => widen(&value, element),
    };
    if stored.is_some_and(|value| array.set(index, value)) {
        return Ok(());
    }
    let both_primitive = ty.primitive_size().and(element.primitive_size()).is_some();
    let kind = if both_primitive { FaultKind::Argument } else { FaultKind::InvalidCast };
    Err(cannot_store(kind, &ty, array))
}

/// Like [`scanned_range`], but running past the end is an `ArgumentException`.
pub(super) fn array_range(start: i32, count: i32, len: usize) -> Result<Range<usize>> {
    non_negative(start).and(non_negative(count))?;
    scanned_range(start, count, len).map_err(|fault| FaultKind::Argument.because(fault.message()))
}

fn copy(from: Array, start: i32, to: Array, at: i32, count: i32) -> Result<()> {
    non_negative(at)?;
    let source = array_range(start, count, from.len())?;
    let target = array_range(at, count, to.len())?;
    let (from_type, to_type) = (from.element_type(), to.element_type());
    if elements_are_compatible(from_type, to_type) {
        if let Some(size) = from_type.primitive_size() {
            let bytes = source.start * size..source.end * size;
            return copy_bytes(&from, bytes, &to, target.start * size);
        }
        copy_values(&from, source, &to, target);
        return Ok(());
    }
    let widens = widen(&Value::default_of(from_type), to_type).is_some();
    if !(widens || is_assignable(from_type, to_type) || is_assignable(to_type, from_type)) {
        return Err(cannot_store(FaultKind::ArrayTypeMismatch, from_type, &to));
    }
    source.zip(target).try_for_each(|(read, write)| store(&to, write, element(&from, read)))
}

fn constrained_copy(from: Array, start: i32, to: Array, at: i32, count: i32) -> Result<()> {
    if !elements_are_compatible(from.element_type(), to.element_type()) {
        return Err(cannot_store(FaultKind::ArrayTypeMismatch, from.element_type(), &to));
    }
    copy(from, start, to, at, count)
}

pub(super) fn bytes_of(array: &Array) -> Result<Ref<'_, [u8]>> {
    let bytes = Ref::filter_map(array.elements(), |elements| match elements {
        Elements::Packed(bytes) => Some(&**bytes),
        Elements::Values(_) => None,
    });
    let message = || format!("a `{}` holds no primitives", array.ty());
    bytes.map_err(|_| FaultKind::Argument.because(message()))
}

fn copy_values(from: &Array, source: Range<usize>, to: &Array, target: Range<usize>) {
    let (source, target) = match &mut *to.elements_mut() {
        Elements::Values(slots) if from.identity() == to.identity() => shift(slots, source, target),
        _ => (source, target),
    };
    let mut values = match &*from.elements() {
        Elements::Values(values) => values[source].to_vec(),
        Elements::Packed(_) => unreachable!("primitives are copied as bytes"),
    };
    if let Elements::Values(slots) = &mut *to.elements_mut() {
        slots[target].swap_with_slice(&mut values);
    }
}

/// Does most of an overlapping copy by moving, which is far quicker than cloning. Gives the
/// source and the target of the copy that is left to do.
fn shift<T>(
    slots: &mut [T],
    source: Range<usize>,
    target: Range<usize>,
) -> (Range<usize>, Range<usize>) {
    let distance = source.start.abs_diff(target.start);
    if distance >= source.len() {
        (source, target)
    } else if target.start < source.start {
        slots[target.start..source.end].rotate_left(distance);
        (target.end - distance..target.end, target.end..source.end)
    } else {
        slots[source.start..target.end].rotate_right(distance);
        (target.start..target.start + distance, source.start..target.start)
    }
}

fn copy_bytes(from: &Array, source: Range<usize>, to: &Array, at: usize) -> Result<()> {
    let bytes = bytes_of(from)?[source].to_vec();
    if let Elements::Packed(target) = &mut *to.elements_mut() {
        target[at..at + bytes.len()].copy_from_slice(&bytes);
    }
    Ok(())
}

fn block_copy(from: Array, start: i32, to: Array, at: i32, count: i32) -> Result<()> {
    let source = array_range(start, count, bytes_of(&from)?.len())?;
    let target = array_range(at, count, bytes_of(&to)?.len())?;
    copy_bytes(&from, source, &to, target.start)
}

fn clear(array: Array, start: i32, count: i32) -> Result<()> {
    let range = scanned_range(start, count, array.len())
        .map_err(|fault| FaultKind::IndexOutOfRange.because(fault.message()))?;
    let size = array.element_type().primitive_size().unwrap_or(1);
    match &mut *array.elements_mut() {
        Elements::Packed(bytes) => bytes[range.start * size..range.end * size].fill(0),
        Elements::Values(values) => values[range].fill(Value::default_of(array.element_type())),
    }
    Ok(())
}

fn reverse(array: Array, start: i32, count: i32) -> Result<()> {
    let range = array_range(start, count, array.len())?;
    for offset in 0..range.len() / 2 {
        array.swap(range.start + offset, range.end - 1 - offset);
    }
    Ok(())
}

fn index_of(array: Array, value: Value, start: i32, count: i32) -> Result<i32> {
    let found = scanned_range(start, count, array.len())?
        .find(|&index| equals(&element(&array, index), &value));
    Ok(found.map_or(-1, |index| index as i32))
}

fn last_index_of(array: Array, value: Value, last: i32, count: i32) -> Result<i32> {
    if array.is_empty() {
        return Ok(-1);
    }
    non_negative(last)?;
    let mut range =
        scanned_range(last.saturating_sub(count).saturating_add(1), count, array.len())?;
    let found = range.rfind(|&index| equals(&element(&array, index), &value));
    Ok(found.map_or(-1, |index| index as i32))
}

/// Orders two elements for a sort or a search.
fn order(a: &Value, b: &Value) -> Result<i32> {
    compare(a, b).map_err(|fault| FaultKind::InvalidOperation.because(fault.message()))
}

fn binary_search(array: Array, start: i32, count: i32, value: Value) -> Result<i32> {
    let Range { start: mut low, end: mut high } = array_range(start, count, array.len())?;
    while low < high {
        let middle = low + (high - 1 - low) / 2;
        match order(&element(&array, middle), &value)? {
            0 => return Ok(middle as i32),
            ..0 => low = middle + 1,
            1.. => high = middle,
        }
    }
    Ok(!(low as i32))
}

fn sort(keys: Array, items: Option<Array>, start: i32, count: i32) -> Result<()> {
    let len = items.as_ref().map_or(keys.len(), |items| items.len().min(keys.len()));
    let range = array_range(start, count, len)?;
    let items = items.filter(|items| *items != keys);
    let compare = |a, b| order(&element(&keys, a), &element(&keys, b));
    let swap = |a, b| std::iter::once(&keys).chain(&items).for_each(|array| array.swap(a, b));
    super::sort::introsort(range, keys.len(), &compare, &swap)
}

#[cfg(test)]
mod tests {
    use udonc_program::{Array, Type, Value};

    #[test]
    fn a_copy_within_an_array_reads_before_it_writes() {
        let boxed = |numbers: [i32; 6]| numbers.map(Value::Int32);
        for count in 0..=6 {
            for (start, at) in (0..=6 - count).flat_map(|a| (0..=6 - count).map(move |b| (a, b))) {
                let mut expected = [0, 1, 2, 3, 4, 5];
                let array = Array::from_values(&Type::Object, boxed(expected));
                expected.copy_within(start..start + count, at);
                super::copy_values(&array, start..start + count, &array, at..at + count);
                assert_eq!(Vec::from_iter(array.iter()), boxed(expected), "{count} from {start}");
            }
        }
    }
}
