//! Counts the bytes that strings and arrays hold, so that a VM can bound a program's memory.
//!
//! Values never leave their thread, so the count is per thread.

use std::cell::Cell;

thread_local! {
    static LIVE: Cell<usize> = const { Cell::new(0) };
}

/// What an allocation takes besides its contents.
const OVERHEAD: usize = 64;

/// The bytes held by this thread's values.
#[inline]
pub fn live_bytes() -> usize {
    LIVE.get()
}

/// Counts toward [`live_bytes`] for as long as it lives.
#[derive(Debug)]
pub struct Charge(usize);

impl Charge {
    #[inline]
    pub fn new(bytes: usize) -> Charge {
        LIVE.set(LIVE.get() + bytes + OVERHEAD);
        Charge(bytes + OVERHEAD)
    }
}

impl Drop for Charge {
    #[inline]
    fn drop(&mut self) {
        LIVE.set(LIVE.get() - self.0);
    }
}
