//! How a bound extern reaches its arguments and its results.

use udonc_program::{Type, Value};

use super::{Input, Role, Shape};
use crate::fault::{Fault, FaultKind, Result};
use crate::heap::{Heap, mismatch};

/// The heap slots of one call.
pub struct Frame<'a> {
    pub(super) heap: &'a mut Heap,
    pub(super) addresses: &'a [u32],
    pub(super) shape: &'a Shape,
}

impl Frame<'_> {
    /// The value of an entry, unchecked, and the type that it is declared with.
    #[inline]
    pub(crate) fn entry(&self, index: usize) -> Result<(&Value, &Type)> {
        Ok((&self.heap.slot(self.addresses[index])?.value, &self.shape.types[index]))
    }

    #[inline]
    pub(crate) fn read<T: Input>(&self, index: usize) -> Result<T> {
        let (value, ty) = self.entry(index)?;
        let read = T::from_value(value, ty)
            .or_else(|| if value.is_null() { T::from_null() } else { None });
        read.ok_or_else(|| self.refusal(index, value))
    }

    /// Reads an entry as its declared type.
    #[inline]
    pub(crate) fn read_value(&self, index: usize) -> Result<Value> {
        self.heap.read(self.addresses[index], &self.shape.types[index])
    }

    #[inline(always)]
    pub(crate) fn write(&mut self, index: usize, value: Value) -> Result<()> {
        self.heap.write(self.addresses[index], &self.shape.types[index], value)
    }

    /// Why `value` will not do for an entry.
    #[cold]
    pub(crate) fn refusal(&self, index: usize, value: &Value) -> Fault {
        let ty = &self.shape.types[index];
        if !value.is_null() {
            mismatch(value, ty)
        } else if index == 0 && self.shape.role != Role::Static {
            FaultKind::NullReference.because(format!("a member of `{ty}` was used on null"))
        } else {
            FaultKind::ArgumentNull.because(format!("an argument of type `{ty}` is null"))
        }
    }
}
