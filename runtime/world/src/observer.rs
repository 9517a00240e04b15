//! Watching programs run step by step, as a profiler does.

use std::cell::RefCell;
use std::rc::Rc;

use udonc_vm::{Halt, Vm};

use crate::{BehaviourId, World};

/// A point in an event. Events nest, and each that begins also ends, even if it halts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// The event at this address is about to run.
    Begin(u32),
    /// The instruction at this address is about to run, with the PUSHes that lead to it.
    Step(u32),
    End,
}

/// See [`World::set_observer`].
pub trait Observer {
    fn observe(&mut self, behaviour: BehaviourId, moment: Moment, vm: &Vm);
}

impl World {
    /// Shows `observer` every event from now on, in every behaviour.
    pub fn set_observer(&mut self, observer: Rc<RefCell<dyn Observer>>) {
        self.observer = Some(observer);
    }

    pub(crate) fn run_vm(&mut self, id: BehaviourId, address: u32) -> Result<(), Halt> {
        let Some(observer) = self.observer.clone() else { return udonc_vm::run(self, address) };
        let show = |moment, vm: &Vm| observer.borrow_mut().observe(id, moment, vm);
        show(Moment::Begin(address), &self.behaviours[id.0].vm);
        let outcome =
            udonc_vm::run_traced(self, address, Some(&|pc, vm| show(Moment::Step(pc), vm)));
        show(Moment::End, &self.behaviours[id.0].vm);
        outcome
    }
}
