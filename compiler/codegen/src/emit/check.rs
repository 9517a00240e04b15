//! Checks the assignment of slots, knowing nothing of liveness, classes or footprints.
//!
//! As in regalloc2's checker, it runs each body over symbols: for each slot, the variables whose
//! value it is sure to hold. Every read must find its variable there.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use la_arena::ArenaMap;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};
use udonc_asm::SlotId;
use udonc_ir::{CallGraph, FuncId, Module};

use super::body::{Access, Exit, Operand, Step, Var};
use super::frames::{Frame, Frames};

type State = BTreeMap<SlotId, SmallVec<[Var; 2]>>;
type Check = Result<(), String>;

#[derive(Default)]
struct Damage {
    slots: fixedbitset::FixedBitSet,
    reenters: bool,
}

struct Checker<'a> {
    frame: &'a Frame,
    damage: &'a ArenaMap<FuncId, Rc<Damage>>,
    exposed: &'a FxHashSet<SlotId>,
    globals: Vec<Var>,
}

/// Panics at the first fault.
pub(super) fn check(module: &Module, calls: &CallGraph, frames: &Frames) {
    let damage = damage(calls, frames);
    let exposed = frames.exposed.iter().copied().collect();
    for (id, frame) in frames.functions.iter() {
        let globals = frame.body.vars.iter().filter(|(_, it)| it.home.is_global());
        let globals = globals.map(|(var, _)| var).collect();
        let checker = Checker { frame, damage: &damage, exposed: &exposed, globals };
        if let Err(fault) = checker.run().and_then(|()| reserved(frame, &damage[id])) {
            panic!("wrong slots in `{}`: {fault}", module.functions[id].name);
        }
    }
}

/// What a call to each function may overwrite.
fn damage(calls: &CallGraph, frames: &Frames) -> ArenaMap<FuncId, Rc<Damage>> {
    let mut all = ArenaMap::<FuncId, Rc<Damage>>::new();
    for members in calls.components() {
        let mut damage = Damage::default();
        for frame in members.iter().map(|&id| &frames.functions[id]) {
            for step in frame.body.steps() {
                for var in overwritten(frame, step) {
                    damage.slots.grow_and_insert(frame.slots[var].index());
                }
                damage.reenters |= matches!(step, Step::Extern(call) if call.reenters());
                if let Step::Call(call) = step
                    && let Some(callee) = all.get(call.callee)
                {
                    damage.slots.union_with(&callee.slots);
                    damage.reenters |= callee.reenters;
                }
            }
        }
        let damage = Rc::new(damage);
        all.extend(members.iter().map(|&id| (id, Rc::clone(&damage))));
    }
    all
}

/// The variables whose slots the step's own code writes.
fn overwritten(frame: &Frame, step: &Step) -> SmallVec<[Var; 4]> {
    match step {
        Step::Moves(moves) => moves.iter().filter(|it| frame.copies(it)).map(|it| it.to).collect(),
        Step::Extern(_) => step.writes(),
        Step::Enter(_) | Step::Call(_) => SmallVec::new(),
    }
}

fn reserved(frame: &Frame, damage: &Damage) -> Check {
    let operands = frame.body.steps().flat_map(|step| -> Vec<&Operand> {
        match step {
            Step::Moves(moves) => moves.iter().map(|it| &it.from).collect(),
            Step::Extern(call) => call.operands.iter().map(|(operand, _)| operand).collect(),
            Step::Enter(_) | Step::Call(_) => Vec::new(),
        }
    });
    for operand in operands {
        if matches!(operand, Operand::Reserved(slot) if damage.slots.contains(slot.index())) {
            return Err(format!("{operand:?} is overwritten"));
        }
    }
    Ok(())
}

impl Checker<'_> {
    /// States only shrink, so a read that fails before they settle would fail afterwards too.
    fn run(&self) -> Check {
        let body = &self.frame.body;
        let position: ArenaMap<_, _> = body.order.iter().copied().zip(0..).collect();
        let mut states = ArenaMap::new();
        states
            .insert(body.order[0], self.globals.iter().map(|&it| self.only(it)).collect::<State>());
        let mut pending = BTreeSet::from([0]);
        while let Some(next) = pending.pop_first() {
            let block = body.order[next];
            let mut state = states[block].clone();
            for step in &body.blocks[block].steps {
                self.step(step, &mut state).map_err(|fault| format!("{fault} at {step:?}"))?;
            }
            let exit = &body.blocks[block].exit;
            self.read(&body.exit_reads(block), &state)?;
            if matches!(exit, Exit::Return | Exit::Halt(..)) {
                self.read(&self.globals, &state)?;
            }
            for successor in exit.successors() {
                let changed = match states.get_mut(successor) {
                    Some(known) => meet(known, &state),
                    None => states.insert(successor, state.clone()).is_none(),
                };
                pending.extend(changed.then(|| position[successor]));
            }
        }
        Ok(())
    }

    fn step(&self, step: &Step, state: &mut State) -> Check {
        self.read(&step.reads(), state)?;
        if step.observes_globals() {
            self.read(&self.globals, state)?;
        }
        match step {
            Step::Call(call) => self.suffer(&self.damage[call.callee], state),
            Step::Extern(call) if call.reenters() => {
                self.suffer(&Damage { reenters: true, ..Damage::default() }, state);
            }
            _ => {}
        }
        let mut writes = step.writes();
        let fresh =
            if let Step::Enter(_) = step { writes.clone() } else { overwritten(self.frame, step) };
        let stale = fresh.iter().map(|&var| self.frame.slots[var]).collect::<FxHashSet<_>>();
        for slot in &stale {
            state.remove(slot);
        }
        // Of several writes to one slot in a step, none is sure to be there.
        writes.retain(|var| !stale.contains(&self.frame.slots[*var]) || fresh.contains(var));
        if stale.len() != fresh.len() {
            return Err("two outputs share a slot".to_owned());
        }
        for var in writes {
            let held = state.entry(self.frame.slots[var]).or_default();
            if !held.contains(&var) {
                held.push(var);
            }
        }
        match step {
            Step::Extern(call) => self.read(&call.vars(|it| it == Access::Restore), state),
            _ => Ok(()),
        }
    }

    /// A global's variable stands for whatever the global holds now.
    fn suffer(&self, damage: &Damage, state: &mut State) {
        state.retain(|slot, _| {
            !damage.slots.contains(slot.index())
                && (!damage.reenters || self.exposed.contains(slot))
        });
        for (slot, held) in self.globals.iter().map(|&global| self.only(global)) {
            state.entry(slot).or_insert(held);
        }
    }

    fn only(&self, var: Var) -> (SlotId, SmallVec<[Var; 2]>) {
        (self.frame.slots[var], smallvec![var])
    }

    fn read(&self, vars: &[Var], state: &State) -> Check {
        let is_there =
            |var: &Var| state.get(&self.frame.slots[*var]).is_some_and(|it| it.contains(var));
        match vars.iter().find(|var| !is_there(var)) {
            Some(&var) => Err(format!("{var:?} is not in {:?}", self.frame.slots[var])),
            None => Ok(()),
        }
    }
}

/// Keeps what both agree on, and tells whether `known` has changed.
fn meet(known: &mut State, other: &State) -> bool {
    let mut changed = false;
    known.retain(|slot, held| {
        let before = held.len();
        held.retain(|var| other.get(slot).is_some_and(|it| it.contains(var)));
        changed |= held.len() != before;
        !held.is_empty()
    });
    changed
}
