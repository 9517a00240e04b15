//! .NET arrays: shared, mutable, of fixed length and element type.
//!
//! An array of primitives is always [`Elements::Packed`], and no other array is.

use std::cell::{Ref, RefCell, RefMut};
use std::fmt;
use std::rc::Rc;

use crate::node::release;
use crate::{Charge, Type, Value};

/// A handle to an array. It compares by identity.
#[derive(Clone)]
pub struct Array(Rc<Storage>);

struct Storage {
    ty: Type,
    len: usize,
    elements: RefCell<Elements>,
    _charge: Charge,
}

/// The contents of an array.
#[derive(Clone, Debug)]
pub enum Elements {
    /// Primitives, little-endian, as in an Odin primitive array.
    Packed(Box<[u8]>),
    Values(Box<[Value]>),
}

impl Elements {
    /// Reads the primitive of type `ty` at `index`, which must be within bounds.
    #[inline]
    pub fn unpack(bytes: &[u8], ty: &Type, index: usize) -> Value {
        let bits = match ty.primitive_size() {
            Some(1) => bytes[index].into(),
            Some(2) => u16::from_le_bytes(bytes.as_chunks().0[index]).into(),
            Some(4) => u32::from_le_bytes(bytes.as_chunks().0[index]).into(),
            _ => u64::from_le_bytes(bytes.as_chunks().0[index]),
        };
        Value::from_bits(ty, bits).expect("only primitives are packed")
    }

    /// Writes the primitive of type `ty` at `index`, which must be within bounds.
    #[inline]
    pub fn pack(bytes: &mut [u8], ty: &Type, index: usize, value: &Value) {
        let bits = value.bits().expect("only primitives are packed");
        match ty.primitive_size() {
            Some(1) => bytes[index] = bits as u8,
            Some(2) => bytes.as_chunks_mut().0[index] = (bits as u16).to_le_bytes(),
            Some(4) => bytes.as_chunks_mut().0[index] = (bits as u32).to_le_bytes(),
            _ => bytes.as_chunks_mut().0[index] = bits.to_le_bytes(),
        }
    }
}

impl Array {
    /// An array of `len` default values.
    pub fn new(element: &Type, len: usize) -> Array {
        let elements = match element.primitive_size() {
            Some(size) => Elements::Packed(vec![0; len * size].into()),
            None => Elements::Values(vec![Value::default_of(element); len].into()),
        };
        Array::with_elements(element.array_of(), len, elements)
    }

    /// An array of `values`, each of which must be of type `element`.
    pub fn from_values(element: &Type, values: impl IntoIterator<Item = Value>) -> Array {
        let values: Vec<_> = values.into_iter().collect();
        let array = Array::new(element, values.len());
        for (index, value) in values.into_iter().enumerate() {
            assert!(array.set(index, value), "an element is not a {element}");
        }
        array
    }

    /// An array of primitives. `None` unless `bytes` holds a whole number of `element`s.
    pub fn from_bytes(element: &Type, bytes: &[u8]) -> Option<Array> {
        let size = element.primitive_size().filter(|&size| bytes.len().is_multiple_of(size))?;
        let elements = Elements::Packed(bytes.into());
        Some(Array::with_elements(element.array_of(), bytes.len() / size, elements))
    }

    /// The bytes that an array of `len` elements would take, for checking before it is made.
    pub fn footprint(element: &Type, len: usize) -> usize {
        len.saturating_mul(element.primitive_size().unwrap_or(size_of::<Value>()))
    }

    /// A new array with the same elements.
    pub fn shallow_copy(&self) -> Array {
        Array::with_elements(self.ty().clone(), self.len(), self.elements().clone())
    }

    /// The elements, if this is the last handle to the array.
    pub(crate) fn into_sole_values(self) -> Vec<Value> {
        Rc::into_inner(self.0).map_or_else(Vec::new, |mut storage| storage.take_values())
    }

    fn with_elements(ty: Type, len: usize, elements: Elements) -> Array {
        let bytes = match &elements {
            Elements::Packed(bytes) => bytes.len(),
            Elements::Values(values) => size_of_val(&**values),
        };
        let elements = RefCell::new(elements);
        Array(Rc::new(Storage { ty, len, elements, _charge: Charge::new(bytes) }))
    }

    /// The type of the array itself.
    #[inline]
    pub fn ty(&self) -> &Type {
        &self.0.ty
    }

    #[inline]
    pub fn element_type(&self) -> &Type {
        self.0.ty.element().expect("an array has an array type")
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.len
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The same for two handles exactly when they are one array.
    pub fn identity(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub fn get(&self, index: usize) -> Option<Value> {
        match &*self.elements() {
            Elements::Values(values) => values.get(index).cloned(),
            Elements::Packed(bytes) => {
                (index < self.len()).then(|| Elements::unpack(bytes, self.element_type(), index))
            }
        }
    }

    /// Stores `value`, unless the index is out of range or a packed array cannot hold it.
    /// Whether any other array may hold it is for the caller to check.
    #[must_use]
    pub fn set(&self, index: usize, value: Value) -> bool {
        if index >= self.len() {
            return false;
        }
        match &mut *self.elements_mut() {
            Elements::Values(values) => values[index] = value,
            Elements::Packed(bytes)
                if value.bits().is_some() && value.ty() == *self.element_type() =>
            {
                Elements::pack(bytes, self.element_type(), index, &value);
            }
            Elements::Packed(_) => return false,
        }
        true
    }

    /// Exchanges two elements, which must be within bounds.
    pub fn swap(&self, a: usize, b: usize) {
        match &mut *self.elements_mut() {
            Elements::Values(values) => values.swap(a, b),
            Elements::Packed(bytes) => {
                let size = bytes.len() / self.len();
                (0..size).for_each(|byte| bytes.swap(a * size + byte, b * size + byte));
            }
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + '_ {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    #[inline]
    pub fn elements(&self) -> Ref<'_, Elements> {
        self.0.elements.borrow()
    }

    /// The caller must keep the length and the variant.
    #[inline]
    pub fn elements_mut(&self) -> RefMut<'_, Elements> {
        self.0.elements.borrow_mut()
    }
}

impl PartialEq for Array {
    fn eq(&self, other: &Array) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Array {}

/// Leaves out the elements, which may include the array itself.
impl fmt::Debug for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.element_type(), self.len())
    }
}

impl Storage {
    fn take_values(&mut self) -> Vec<Value> {
        match self.elements.get_mut() {
            Elements::Values(values) => std::mem::take(values).into_vec(),
            Elements::Packed(_) => Vec::new(),
        }
    }
}

/// A program can chain a million `object[]`s, so dropping them must not recurse.
impl Drop for Storage {
    fn drop(&mut self) {
        release(self.take_values());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::live_bytes;

    #[test]
    fn packed_arrays_hold_only_their_element_type() {
        let array = Array::from_values(&Type::Int16, [Value::Int16(-2), Value::Int16(3)]);
        assert!(!array.set(0, Value::UInt16(1)) && !array.set(2, Value::Int16(1)));
        assert_eq!(array.iter().collect::<Vec<_>>(), [Value::Int16(-2), Value::Int16(3)]);
    }

    #[test]
    fn a_long_chain_is_freed_without_recursion() {
        let before = live_bytes();
        let link = |next, _| Value::Array(Array::from_values(&Type::Object, [next]));
        drop((0..100_000).fold(Value::Null, link));
        assert_eq!(live_bytes(), before);
    }
}
