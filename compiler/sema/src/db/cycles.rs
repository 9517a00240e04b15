//! Finds the items that lead back to themselves, in time linear in the items and their edges.
//!
//! This is Tarjan's algorithm for strongly connected components, with the answers kept.

use std::cell::RefCell;
use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::with_stack;

pub(super) struct Cycles<Id> {
    is_on_cycle: RefCell<FxHashMap<Id, bool>>,
}

impl<Id> Default for Cycles<Id> {
    fn default() -> Cycles<Id> {
        Cycles { is_on_cycle: RefCell::default() }
    }
}

impl<Id: Copy + Eq + Hash> Cycles<Id> {
    /// Whether `id` can be reached from itself. `successors` must be the same in every call.
    pub(super) fn contains(&self, id: Id, successors: &dyn Fn(Id) -> Vec<Id>) -> bool {
        self.visit(id, successors, &mut IndexSet::default());
        self.is_on_cycle.borrow()[&id]
    }

    /// Gives the earliest place in `open` that `id` leads to, unless its component is finished.
    fn visit(
        &self,
        id: Id,
        successors: &dyn Fn(Id) -> Vec<Id>,
        open: &mut IndexSet<Id, FxBuildHasher>,
    ) -> Option<usize> {
        if self.is_on_cycle.borrow().contains_key(&id) {
            return None;
        }
        let (place, is_new) = open.insert_full(id);
        if !is_new {
            return Some(place);
        }
        let visit = |next| with_stack(|| self.visit(next, successors, open));
        let earliest = successors(id).into_iter().filter_map(visit).min();
        if earliest.is_some_and(|earliest| earliest < place) {
            return earliest;
        }
        let component = open.drain(place..).map(|member| (member, earliest.is_some()));
        self.is_on_cycle.borrow_mut().extend(component);
        None
    }
}

#[cfg(test)]
mod tests {
    use super::Cycles;

    #[test]
    fn only_the_members_of_a_cycle_are_on_it() {
        let edges: [&[usize]; 7] = [&[1], &[2, 4], &[3], &[1, 5], &[3], &[6], &[6]];
        for start in 0..edges.len() {
            let cycles = Cycles::default();
            let is_on_cycle = |id| cycles.contains(id, &|id: usize| edges[id].to_vec());
            is_on_cycle(start);
            let found: Vec<_> = (0..edges.len()).filter(|&id| is_on_cycle(id)).collect();
            assert_eq!(found, [1, 2, 3, 4, 6]);
        }
    }
}
