//! The counts by which programs are measured.

use std::ops::{Add, Sub};

/// What a VM has executed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub externs: u64,
    pub instructions: u64,
    /// The sum of the instructions' weights, which come from timing VRChat's VM.
    pub cost: u64,
}

impl Add for Stats {
    type Output = Stats;

    fn add(self, other: Stats) -> Stats {
        Stats {
            externs: self.externs + other.externs,
            instructions: self.instructions + other.instructions,
            cost: self.cost + other.cost,
        }
    }
}

impl Sub for Stats {
    type Output = Stats;

    fn sub(self, earlier: Stats) -> Stats {
        Stats {
            externs: self.externs - earlier.externs,
            instructions: self.instructions - earlier.instructions,
            cost: self.cost - earlier.cost,
        }
    }
}
