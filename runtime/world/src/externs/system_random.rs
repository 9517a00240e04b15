//! `System.Random`: Knuth's subtractive generator, so that a seed gives the numbers that .NET's does.

use std::cell::{Cell, RefCell};

use udonc_vm::binding::{ArrayOf, known_type};
use udonc_vm::{Externs, Fault, FaultKind};

use crate::World;
use crate::native::{Native, Shared};

#[derive(Debug)]
struct Subtractive {
    /// The latest numbers, in a ring.
    numbers: RefCell<[i32; LEN]>,
    oldest: Cell<usize>,
}

const LEN: usize = 55;
const SEED_BASE: i32 = 161_803_398;

impl Native for Subtractive {
    const CLASS: &str = "SystemRandom";
}

type Random = Shared<Subtractive>;

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(known_type(Subtractive::CLASS));
    class.function("ctor", Subtractive::seeded);
    class.function("ctor", |world: &mut World| Subtractive::seeded(world.random.bits() as i32));
    class.method("Next", |it: Random| it.next());
    class.method("Next", |it: Random, limit: i32| it.between(0, limit));
    class.method("Next", |it: Random, low: i32, limit: i32| it.between(low, limit));
    class.method("NextDouble", |it: Random| it.sample());
    class.method("NextBytes", |it: Random, bytes: ArrayOf<u8>| {
        udonc_vm::spend_instructions(bytes.len() as u64);
        let _filled = (0..bytes.len()).all(|index| bytes.set(index, (it.next() as u8).into()));
    });
}

/// `a - b`, modulo the greatest `int`.
fn difference(a: i32, b: i32) -> i32 {
    let difference = a.wrapping_sub(b);
    if difference < 0 { difference + i32::MAX } else { difference }
}

impl Subtractive {
    fn seeded(seed: i32) -> Random {
        let mut numbers = [0; LEN];
        let (mut last, mut next) = (SEED_BASE - seed.saturating_abs(), 1);
        numbers[LEN - 1] = last;
        for step in 1..LEN {
            numbers[21 * step % LEN - 1] = next;
            (last, next) = (next, difference(last, next));
        }
        for at in (0..4).flat_map(|_| 0..LEN) {
            numbers[at] = difference(numbers[at], numbers[(at + 31) % LEN]);
        }
        Shared::new(Subtractive { numbers: numbers.into(), oldest: 0.into() })
    }

    fn next(&self) -> i32 {
        let (mut numbers, at) = (self.numbers.borrow_mut(), self.oldest.get());
        let number = difference(numbers[at], numbers[(at + 21) % LEN]).min(i32::MAX - 1);
        numbers[at] = number;
        self.oldest.set((at + 1) % LEN);
        number
    }

    fn sample(&self) -> f64 {
        f64::from(self.next()) * f64::from(i32::MAX).recip()
    }

    fn between(&self, low: i32, limit: i32) -> Result<i32, Fault> {
        if limit < low {
            return Err(
                FaultKind::ArgumentOutOfRange.because(format!("{limit} is less than {low}"))
            );
        }
        let (range, max) = (f64::from(limit.abs_diff(low)), f64::from(i32::MAX));
        let share = if range <= max {
            self.sample()
        } else {
            let (size, sign) = (self.next(), self.next() % 2 * 2 - 1);
            (f64::from(size * sign) + max - 1.0) / (2.0 * max - 1.0)
        };
        Ok(((share * range) as i64 + i64::from(low)) as i32)
    }
}
