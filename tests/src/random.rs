//! SplitMix64. It is written out so that a seed means the same program with any crate versions.

pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn new(seed: u64) -> Random {
        Random(seed)
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }

    pub(crate) fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    pub(crate) fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub(crate) fn pick_ref<'a, T>(&mut self, options: &'a [T]) -> &'a T {
        &options[self.below(options.len())]
    }

    pub(crate) fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        self.pick_ref(options).clone()
    }

    pub(crate) fn try_pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| self.pick(options))
    }

    /// Picks in proportion to the weights.
    pub(crate) fn weighted<T: Clone>(&mut self, options: &[(usize, T)]) -> T {
        let mut ticket = self.below(options.iter().map(|(weight, _)| weight).sum());
        for (weight, option) in options {
            match ticket.checked_sub(*weight) {
                Some(rest) => ticket = rest,
                None => return option.clone(),
            }
        }
        unreachable!("the ticket is below the sum of the weights")
    }
}
