//! A behaviour's heap, with VRChat's rules for reading, writing and copying slots.
//!
//! No value in it is a [`Value::Boxed`].

use std::mem::discriminant;

use rustc_hash::FxHashMap;
use udonc_program::{self as program, Array, Elements, Slot, Type, Value};

use crate::ancestry::is_instance;
use crate::fault::{Fault, FaultKind, Result};

const FAST_COPY_COST: u64 = 5;
const SLOW_COPY_COST: u64 = 17;
/// VRChat makes the new cell by reflection.
const RETYPING_SLOW_COPY_COST: u64 = 160;
const RETYPING_COST: u64 = 2;

/// The slots of one [`Vm`](crate::Vm).
#[derive(Debug)]
pub struct Heap {
    /// Reaches only as far as the last slot that is set.
    slots: Vec<Option<Slot>>,
    capacity: u32,
    /// The cost of the copies, and of the writes that changed a slot's type.
    pub(crate) cost: u64,
    retyping_copies: u64,
}

impl Heap {
    pub(crate) fn empty(capacity: u32) -> Heap {
        let capacity = capacity.min(program::Heap::MAX_CAPACITY);
        Heap { slots: Vec::new(), capacity, cost: 0, retyping_copies: 0 }
    }

    /// A few slots that hold `values` as objects, and then nothing.
    pub(crate) fn of_objects(values: &[Value], capacity: usize) -> Heap {
        let mut slots = Vec::with_capacity(capacity);
        slots.extend(
            values.iter().map(|it| Some(Slot { ty: Type::Object, value: it.unboxed().clone() })),
        );
        slots.resize(capacity, None);
        Heap { slots, ..Heap::empty(capacity as u32) }
    }

    /// A private copy of a program's heap.
    pub(crate) fn load(stored: &program::Heap) -> Result<Heap> {
        let mut heap = Heap::empty(stored.capacity);
        heap.slots.reserve_exact(stored.slots.len());
        let mut copier = Copier::default();
        for (&address, slot) in &stored.slots {
            heap.set(address, Slot { ty: slot.ty.clone(), value: copier.copy(&slot.value) })?;
        }
        copier.finish();
        Ok(heap)
    }

    /// Fails as VRChat does if the slot is not set, or is outside the heap.
    #[inline]
    pub fn slot(&self, address: u32) -> Result<&Slot> {
        match self.slots.get(address as usize) {
            Some(Some(slot)) => Ok(slot),
            _ => Err(self.missing(address)),
        }
    }

    /// How many COPY instructions have changed the type of their target.
    pub fn retyping_copies(&self) -> u64 {
        self.retyping_copies
    }

    /// Reads a slot as an extern with a parameter of type `ty` does.
    #[inline]
    pub(crate) fn read(&self, address: u32, ty: &Type) -> Result<Value> {
        let slot = self.slot(address)?;
        match &slot.value {
            Value::Null | Value::Host(_) => read_as(&slot.value, ty),
            value if is_same_type(&slot.ty, ty) => Ok(value.clone()),
            value => read_as(value, ty),
        }
    }

    /// Replaces a slot from outside the program, at no cost.
    pub fn set(&mut self, address: u32, slot: Slot) -> Result<()> {
        if address >= self.capacity {
            return Err(self.missing(address));
        }
        if self.slots.len() <= address as usize {
            self.slots.resize(address as usize + 1, None);
        }
        self.slots[address as usize] = Some(slot);
        Ok(())
    }

    /// Writes an extern's result, which gives the slot its declared type.
    #[inline(always)]
    pub(crate) fn write(&mut self, address: u32, ty: &Type, value: Value) -> Result<()> {
        match self.slots.get_mut(address as usize) {
            Some(Some(slot)) if is_same_type(&slot.ty, ty) => {
                assign(&mut slot.value, value);
                Ok(())
            }
            _ => self.retype(address, ty, value, RETYPING_COST),
        }
    }

    /// COPY: the target takes the source's slot type as well as its value.
    #[inline]
    pub(crate) fn copy(&mut self, from: u32, to: u32) -> Result<()> {
        let is_fast = self.slot(from)?.ty.copies_fast();
        let cost = if is_fast { FAST_COPY_COST } else { SLOW_COPY_COST };
        match self.slots.get_disjoint_mut([from as usize, to as usize]) {
            Ok([Some(source), Some(target)]) if is_same_type(&source.ty, &target.ty) => {
                assign(&mut target.value, source.value.clone());
            }
            _ if from == to => {}
            _ => {
                let Slot { ty, value } = self.slot(from)?.clone();
                let cost = if is_fast { cost + RETYPING_COST } else { RETYPING_SLOW_COPY_COST };
                self.retyping_copies += 1;
                return self.retype(to, &ty, value, cost);
            }
        }
        self.cost += cost;
        Ok(())
    }

    #[inline(never)]
    fn retype(&mut self, address: u32, ty: &Type, value: Value, cost: u64) -> Result<()> {
        self.cost += cost;
        self.set(address, Slot { ty: ty.clone(), value })
    }

    #[cold]
    fn missing(&self, address: u32) -> Fault {
        if address < self.capacity {
            return FaultKind::NullReference.because(format!("heap slot {address} is not set"));
        }
        let message = format!("address {address} is outside the heap of {} slots", self.capacity);
        FaultKind::IndexOutOfRange.because(message)
    }
}

/// A value as an extern with a parameter of type `ty` gets it.
pub(crate) fn read_as(value: &Value, ty: &Type) -> Result<Value> {
    match value {
        Value::Null => Ok(Value::default_of(ty)),
        Value::Host(object) if object.is_destroyed() => Ok(Value::Null),
        _ if is_instance(value, ty) => Ok(value.clone()),
        _ => Err(mismatch(value, ty)),
    }
}

/// `a == b`, without a call for the types that have no parts.
#[inline(always)]
pub(crate) fn is_same_type(a: &Type, b: &Type) -> bool {
    discriminant(a) == discriminant(b) && (!matches!(a, Type::Array(_) | Type::Named(_)) || a == b)
}

/// `*place = value`, without a call to the destructor for the commonest values.
#[inline(always)]
fn assign(place: &mut Value, value: Value) {
    match (place, value) {
        (Value::Boolean(place), Value::Boolean(x)) => *place = x,
        (Value::Int32(place), Value::Int32(x)) => *place = x,
        (Value::UInt32(place), Value::UInt32(x)) => *place = x,
        (Value::Single(place), Value::Single(x)) => *place = x,
        (place, value) => *place = value,
    }
}

#[cold]
pub(crate) fn mismatch(value: &Value, ty: &Type) -> Fault {
    FaultKind::HeapTypeMismatch.because(format!("cannot read a `{}` as a `{ty}`", value.ty()))
}

/// Copies stored values deeply, keeping the sharing between them.
#[derive(Default)]
struct Copier {
    copies: FxHashMap<usize, Array>,
    /// Copies whose elements are still the originals.
    pending: Vec<Array>,
}

impl Copier {
    fn copy(&mut self, value: &Value) -> Value {
        match value.unboxed() {
            Value::Array(array) => {
                let copy = self.copies.entry(array.identity()).or_insert_with(|| {
                    let copy = array.shallow_copy();
                    self.pending.push(copy.clone());
                    copy
                });
                Value::Array(copy.clone())
            }
            // Outside Unity the object is missing, and a missing object reads as null.
            Value::UnityObject(_) => Value::Null,
            value => value.clone(),
        }
    }

    fn finish(mut self) {
        while let Some(array) = self.pending.pop() {
            if let Elements::Values(values) = &mut *array.elements_mut() {
                values.iter_mut().for_each(|value| *value = self.copy(value));
            }
        }
    }
}
