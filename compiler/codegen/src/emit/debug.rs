//! The way back from a halted program to its source.

use rustc_hash::FxHashMap;
use udonc_asm::SlotId;
use udonc_ir::{HaltReason, Location, LocationId, Module};
use udonc_syntax::{SmolStr, Span};

/// Where an extern came from, and the halt that it stands for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    pub(super) location: LocationId,
    pub(super) reason: Option<HaltReason>,
}

#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    /// By code address.
    externs: FxHashMap<u32, Origin>,
    /// By the heap address of the constant that the call pushes.
    calls: FxHashMap<u32, LocationId>,
    /// The heap address of the constant that an event pushes.
    event: Option<u32>,
    locations: FxHashMap<LocationId, Location>,
}

/// A place in a function that is running or waiting for a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFrame {
    pub span: Span,
    pub function: SmolStr,
}

/// What is noted while code is written, before it has addresses.
#[derive(Default)]
pub(super) struct Notes {
    /// By index in the assembly's code.
    pub(super) externs: Vec<(usize, Origin)>,
    pub(super) calls: Vec<(SlotId, LocationId)>,
    pub(super) event: Option<SlotId>,
}

impl DebugInfo {
    pub(super) fn new(module: &Module, notes: Notes, addresses: &[u32]) -> DebugInfo {
        let mut locations = FxHashMap::default();
        let externs = notes.externs.iter().map(|(_, origin)| origin.location);
        for innermost in externs.chain(notes.calls.iter().map(|&(_, location)| location)) {
            let mut next = Some(innermost);
            while let Some(id) = next.filter(|id| !locations.contains_key(id)) {
                locations.insert(id, module[id].clone());
                next = module[id].inlined_at;
            }
        }
        let externs = notes.externs.iter().map(|&(item, origin)| (addresses[item], origin));
        DebugInfo {
            externs: externs.collect(),
            calls: notes.calls.iter().map(|&(slot, location)| (slot.0, location)).collect(),
            event: notes.event.map(|slot| slot.0),
            locations,
        }
    }

    /// Why the program halts at `pc`, if it does so on purpose rather than by a failing extern.
    pub fn reason(&self, pc: u32) -> Option<HaltReason> {
        self.externs.get(&pc)?.reason
    }

    /// The places of the extern at `pc` and of the calls that led to it in this event, innermost
    /// first. `stack` is the VM's, bottom first, and may be empty. A tail call leaves no frame.
    pub fn frames(&self, pc: u32, stack: &[u32]) -> impl Iterator<Item = SourceFrame> {
        let pushed = stack.iter().rev().take_while(|&&slot| Some(slot) != self.event);
        let calls = pushed.filter_map(|slot| self.calls.get(slot));
        let innermost = self.externs.get(&pc).map(|origin| &origin.location);
        let with_inliners = |id| {
            std::iter::successors(self.locations.get(id), |it| self.locations.get(&it.inlined_at?))
        };
        let locations = innermost.into_iter().chain(calls).flat_map(with_inliners);
        locations.map(|it| SourceFrame { span: it.span, function: it.function.clone() })
    }
}
