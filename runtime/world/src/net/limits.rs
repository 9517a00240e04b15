//! How much a client may send, and how often. Sizes are in bytes and times in frames.

use std::collections::VecDeque;

pub(super) const SECOND: u64 = crate::FRAMES_PER_SECOND as u64;

pub(super) const MANUAL_SIZE: usize = 280_496;
pub(super) const CONTINUOUS_SIZE: usize = 200;
pub(super) const ARGUMENTS_SIZE: usize = 16 << 10;
pub(super) const STORAGE_SIZE: usize = 100 << 10;
/// A guess at where VRChat starts to warn.
pub(super) const STORAGE_WARNING_SIZE: usize = STORAGE_SIZE / 5 * 4;
/// A guess at what a message adds to its payload.
pub(super) const OVERHEAD: usize = 12;

/// Arguments of this size count as one event.
pub(super) const EVENT_UNIT: usize = 1024;
pub(super) const DEFAULT_EVENTS_PER_SECOND: usize = 5;
pub(super) const ALL_EVENTS_PER_SECOND: usize = 100;
const BYTES_PER_SECOND: usize = 11_000;

/// Allows so many uses in any second.
#[derive(Debug)]
pub(super) struct Rate {
    /// When each allowance is next free, the soonest first.
    free_at: VecDeque<u64>,
}

impl Rate {
    pub(super) fn per_second(count: usize) -> Rate {
        Rate { free_at: vec![0; count.clamp(1, ALL_EVENTS_PER_SECOND)].into() }
    }

    pub(super) fn allows(&self, now: u64) -> bool {
        self.free_at[0] <= now
    }

    /// Uses beyond the limit are paid for by waiting longer.
    pub(super) fn spend(&mut self, now: u64, uses: usize) {
        for _ in 0..uses {
            self.free_at[0] = self.free_at[0].max(now) + SECOND;
            self.free_at.rotate_left(1);
        }
    }
}

/// What a client has sent beyond its share of the line.
#[derive(Debug, Default)]
pub(super) struct Bandwidth {
    backlog: usize,
}

impl Bandwidth {
    const PER_FRAME: usize = BYTES_PER_SECOND / SECOND as usize;

    pub(super) fn is_clogged(&self) -> bool {
        self.backlog > BYTES_PER_SECOND
    }

    /// Gives the frames that the line needs for `bytes`.
    pub(super) fn spend(&mut self, bytes: usize) -> u64 {
        self.backlog += bytes + OVERHEAD;
        (bytes / Bandwidth::PER_FRAME) as u64
    }

    pub(super) fn pass_frame(&mut self) {
        self.backlog = self.backlog.saturating_sub(Bandwidth::PER_FRAME);
    }
}
