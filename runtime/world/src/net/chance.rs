//! Seeded choices for all that VRChat leaves unspecified.

use std::ops::RangeInclusive;

use crate::Random;

/// The frames that a message may take over one hop, on the slowest of networks.
const MOST_LATENCY: u64 = 12;
/// The frames between two sends of a continuous behaviour.
const CONTINUOUS_PERIODS: RangeInclusive<u64> = 6..=15;

impl Random {
    pub(super) fn within(&mut self, range: RangeInclusive<u64>) -> u64 {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub(super) fn flip(&mut self) -> bool {
        self.below(2) == 1
    }

    pub(super) fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        self.shuffle(items.len(), |a, b| items.swap(a, b));
        items
    }
}

/// The choices that hold for a whole instance. Times are in frames.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conditions {
    /// What orders behaviours, and events that are due together. Zero keeps them in order of age.
    pub disorder: u64,
    /// The most that one hop takes.
    pub latency: u64,
    /// The most that a requested serialization waits for its turn.
    pub manual_wait: u64,
    pub continuous_period: u64,
    /// What the server's clock read when the instance opened.
    pub epoch: u64,
    /// Whether an update that finds its object inactive is applied when it becomes active.
    pub updates_wait_for_inactive: bool,
    pub halted_behaviours_sync: bool,
    /// Whether a received array is written into the old one, if that is as long.
    pub arrays_are_reused: bool,
}

impl Conditions {
    pub(super) const ALONE: Conditions = Conditions {
        disorder: 0,
        latency: 1,
        manual_wait: 0,
        continuous_period: 12,
        epoch: 0,
        updates_wait_for_inactive: true,
        halted_behaviours_sync: false,
        arrays_are_reused: false,
    };

    pub(super) fn choose(seed: u64, chance: &mut Random) -> Conditions {
        Conditions {
            disorder: seed.wrapping_mul(chance.bits() | 1),
            latency: chance.within(2..=MOST_LATENCY),
            manual_wait: chance.within(0..=6),
            continuous_period: chance.within(CONTINUOUS_PERIODS),
            epoch: chance.within(0..=1_000_000),
            updates_wait_for_inactive: chance.flip(),
            halted_behaviours_sync: chance.flip(),
            arrays_are_reused: chance.flip(),
        }
    }
}
