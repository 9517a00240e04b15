//! How much the module may still grow, in the units of [`crate::analysis::function_size`].

/// What even an empty module may grow by. A module may also double.
const BASE: usize = 2000;

pub(super) struct Budget {
    left: usize,
    /// What is kept for code inside loops and per-frame events.
    reserved: usize,
}

impl Budget {
    pub(super) fn new(module_size: usize) -> Budget {
        let left = BASE + module_size;
        Budget { left, reserved: left / 2 }
    }

    /// Takes `growth`, if code of this heat can afford it.
    pub(super) fn spend(&mut self, growth: usize, heat: u32) -> bool {
        let reserved = if heat == 0 { self.reserved } else { 0 };
        let is_affordable = growth <= self.left.saturating_sub(reserved);
        if is_affordable {
            self.left -= growth;
        }
        is_affordable
    }
}
