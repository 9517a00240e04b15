//! What VRChat leaves unspecified about a network, chosen from a seed.

use std::ops::RangeInclusive;

use crate::random::Random;

/// The frames that a message may take over one hop, on the slowest of networks.
const MAX_LATENCY: u64 = 12;
/// The frames between two sends of a continuous behaviour.
const CONTINUOUS_PERIODS: RangeInclusive<u64> = 6..=15;
const MAX_MANUAL_WAIT: u64 = 6;
const MAX_EPOCH: u64 = 1_000_000;

/// The choices that hold for a whole instance. Times are in frames.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conditions {
    /// What orders behaviours, and events that are due together. Zero keeps them in order of age.
    pub order_seed: u64,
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
        order_seed: 0,
        latency: 1,
        manual_wait: 0,
        continuous_period: 12,
        epoch: 0,
        updates_wait_for_inactive: true,
        halted_behaviours_sync: false,
        arrays_are_reused: false,
    };

    pub(super) fn choose(seed: u64, random: &mut Random) -> Conditions {
        Conditions {
            order_seed: seed.wrapping_mul(random.bits() | 1),
            latency: random.within(2..=MAX_LATENCY),
            manual_wait: random.within(0..=MAX_MANUAL_WAIT),
            continuous_period: random.within(CONTINUOUS_PERIODS),
            epoch: random.within(0..=MAX_EPOCH),
            updates_wait_for_inactive: random.flip(),
            halted_behaviours_sync: random.flip(),
            arrays_are_reused: random.flip(),
        }
    }
}
