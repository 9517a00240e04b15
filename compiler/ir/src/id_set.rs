//! Sets of blocks, values, globals or functions, as one bit each.

use std::marker::PhantomData;

use fixedbitset::FixedBitSet;
use la_arena::{Idx, RawIdx};

/// The position of an id in its arena, for tables that are plain vectors.
pub(crate) fn index<T>(id: Idx<T>) -> usize {
    id.into_raw().into_u32() as usize
}

/// It grows as needed, so it also takes ids that are newer than itself.
pub(crate) struct IdSet<Id> {
    bits: FixedBitSet,
    ids: PhantomData<Id>,
}

impl<T> IdSet<Idx<T>> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        IdSet { bits: FixedBitSet::with_capacity(capacity), ids: PhantomData }
    }

    /// Tells whether the id is new to the set.
    pub(crate) fn insert(&mut self, id: Idx<T>) -> bool {
        self.bits.grow(index(id) + 1);
        !self.bits.put(index(id))
    }

    pub(crate) fn remove(&mut self, id: Idx<T>) {
        if self.contains(id) {
            self.bits.remove(index(id));
        }
    }

    pub(crate) fn contains(&self, id: Idx<T>) -> bool {
        self.bits.contains(index(id))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.bits.is_clear()
    }

    pub(crate) fn union_with(&mut self, other: &Self) {
        self.bits.union_with(&other.bits);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Idx<T>> {
        self.bits.ones().map(|index| Idx::from_raw(RawIdx::from_u32(index as u32)))
    }
}

impl<T> Default for IdSet<Idx<T>> {
    fn default() -> Self {
        IdSet::with_capacity(0)
    }
}

impl<T> Extend<Idx<T>> for IdSet<Idx<T>> {
    fn extend<I: IntoIterator<Item = Idx<T>>>(&mut self, ids: I) {
        ids.into_iter().for_each(|id| _ = self.insert(id));
    }
}
