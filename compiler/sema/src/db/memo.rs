//! Facts that are worked out on first use, and that may turn out to depend on themselves.

use std::cell::{Cell, OnceCell};

pub(crate) struct Memo<T> {
    value: OnceCell<T>,
    is_busy: Cell<bool>,
}

impl<T> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo { value: OnceCell::new(), is_busy: Cell::new(false) }
    }
}

impl<T> Memo<T> {
    pub(crate) fn known(&self) -> Option<&T> {
        self.value.get()
    }

    /// The fact, or `None` if it is being worked out further up the stack.
    pub(crate) fn try_get(&self, compute: impl FnOnce() -> T) -> Option<&T> {
        if self.value.get().is_none() && !self.is_busy.replace(true) {
            let value = with_stack(compute);
            return Some(self.value.get_or_init(|| value));
        }
        self.value.get()
    }

    /// The fact. One that depends on itself becomes `on_cycle()` for good.
    pub(crate) fn get(&self, compute: impl FnOnce() -> T, on_cycle: impl FnOnce() -> T) -> &T {
        self.try_get(compute).unwrap_or_else(|| self.value.get_or_init(on_cycle))
    }
}

/// Runs `work` with enough stack for a walk over the largest type.
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 16 << 20, work)
}
