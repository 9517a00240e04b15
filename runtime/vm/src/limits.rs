//! Bounds on time and memory, so that no program can hang or exhaust the process.

use std::cell::Cell;

use udonc_program::live_bytes;

use crate::fault::{FaultKind, Result};

/// The instructions that one event may take: ten seconds at the speed measured for VRChat's VM.
pub const DEFAULT_BUDGET: u64 = 470_000_000;

const MAX_BYTES: usize = 1 << 29;
pub(crate) const MAX_STACK_ENTRIES: usize = 1 << 26;

/// How many elements an extern gets through in the time of one instruction.
const ELEMENTS_PER_INSTRUCTION: u64 = 32;

thread_local! {
    static ELEMENTS: Cell<u64> = const { Cell::new(0) };
}

/// Fails unless `bytes` more would fit in memory.
pub fn check_memory(bytes: usize) -> Result<()> {
    if live_bytes().saturating_add(bytes) > MAX_BYTES {
        let message = format!("the program needs more than {} MiB", MAX_BYTES >> 20);
        return Err(FaultKind::OutOfMemory.because(message));
    }
    Ok(())
}

/// Records that an extern went through `elements` characters or array elements. They count against
/// the budget, or an endless loop of large copies would run for days.
pub fn spend_elements(elements: usize) {
    ELEMENTS.set(ELEMENTS.get() + elements as u64);
}

/// The same for work that takes as long as so many instructions.
pub fn spend_instructions(instructions: u64) {
    ELEMENTS.set(ELEMENTS.get() + instructions * ELEMENTS_PER_INSTRUCTION);
}

/// All that this thread has spent, in instructions. Every VM adds to it, so that a budget covers the
/// events that run inside another, as a clock would.
pub fn spent() -> u64 {
    ELEMENTS.get() / ELEMENTS_PER_INSTRUCTION
}
