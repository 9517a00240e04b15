//! Gives every variable a slot, callees first.
//!
//! A function keeps clear of the slots that its callees use, except to pass arguments and results,
//! and shares all others with whatever cannot be active at the same time. Values that must outlast
//! a nested event have slots of their own sort, called exposed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use udonc_asm::SlotId;
use udonc_ir::{CallGraph, FuncId, Module, Op};
use udonc_program::{Reach, Type};

use super::body::{Body, Home, Move, Operand, Step, Var};
use super::builder::Builder;
use super::coalesce::Classes;
use super::interfaces::{self, Interface};
use super::kinds::{Kind, Kinds};
use super::liveness::{Liveness, Point, within};
use super::recursion::Stack;
use super::select::{Context, select};

#[derive(Default)]
pub(super) struct Frames {
    pub(super) functions: ArenaMap<FuncId, Frame>,
    pub(super) footprints: ArenaMap<FuncId, Rc<Footprint>>,
    /// By component of the call graph.
    pub(super) stacks: FxHashMap<usize, Stack>,
    pub(super) exposed: Vec<SlotId>,
    /// Where to go to repair the VM's stack after a nested event, if any extern needs that.
    pub(super) repair: Option<SlotId>,
    interfaces: ArenaMap<FuncId, Interface>,
    pools: FxHashMap<Sort, Vec<SlotId>>,
}

pub(super) struct Frame {
    pub(super) body: Body,
    pub(super) slots: ArenaMap<Var, SlotId>,
}

/// What a call may do, with all that it calls.
#[derive(Clone, Default)]
pub(super) struct Footprint {
    uses: FixedBitSet,
    pub(super) writes: FixedBitSet,
    pub(super) reenters: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Sort {
    kind: Kind,
    is_exposed: bool,
}

/// Hands out slots that are not in `taken`, each once.
struct Supply<'a> {
    taken: &'a FixedBitSet,
    next: FxHashMap<Sort, usize>,
}

impl Frames {
    pub(super) fn allocate(
        module: &Module,
        calls: &CallGraph,
        kinds: &Kinds,
        builder: &mut Builder,
        optimise: bool,
    ) -> Frames {
        let mut frames = Frames::default();
        for (component, members) in calls.components().iter().enumerate() {
            let mut outline = frames.outline(module, calls, builder, members);
            let is_recursive = calls.is_recursive(members[0]);
            if is_recursive {
                frames.fix_interfaces(module, kinds, builder, members, &mut outline);
            }
            let outline = Rc::new(outline);
            frames.footprints.extend(members.iter().map(|&id| (id, Rc::clone(&outline))));

            let mut footprint = Footprint::clone(&outline);
            for &id in members {
                let interfaces = &frames.interfaces;
                let mut body =
                    select(Context { module, calls, kinds, builder, interfaces, optimise }, id);
                if is_recursive {
                    let stack = frames.stacks.entry(component).or_default();
                    stack.save_around_calls(&mut body, &outline, &frames.footprints, builder);
                }
                let frame = frames.assign(body, &outline.uses, builder, optimise);
                frames.record(id, frame, &mut footprint, builder);
            }
            let footprint = Rc::new(footprint);
            frames.footprints.extend(members.iter().map(|&id| (id, Rc::clone(&footprint))));
        }
        frames
    }

    /// A component's footprint without its own frames.
    fn outline(
        &self,
        module: &Module,
        calls: &CallGraph,
        builder: &Builder,
        members: &[FuncId],
    ) -> Footprint {
        let mut outline = Footprint::default();
        for &id in members {
            for callee in calls.callees(id).filter_map(|callee| self.footprints.get(callee)) {
                outline.uses.union_with(&callee.uses);
                outline.writes.union_with(&callee.writes);
                outline.reenters |= callee.reenters;
            }
            for inst in module.functions[id].insts() {
                match inst.op {
                    Op::Store(global) => {
                        outline.writes.grow_and_insert(builder.global(global).index())
                    }
                    Op::Extern(it) => {
                        outline.reenters |= module[it].effects.reach == Reach::Reenters
                    }
                    _ => {}
                }
            }
        }
        outline
    }

    fn fix_interfaces(
        &mut self,
        module: &Module,
        kinds: &Kinds,
        builder: &mut Builder,
        members: &[FuncId],
        outline: &mut Footprint,
    ) {
        let taken = outline.uses.clone();
        let mut supply = Supply::new(&taken);
        let interfaces = interfaces::of_cycle(module, kinds, members, outline.reenters, |kind| {
            let slot = supply.take(self, builder, Sort { kind: kind.clone(), is_exposed: false });
            outline.uses.grow_and_insert(slot.index());
            slot
        });
        self.interfaces.extend(members.iter().copied().zip(interfaces));
    }

    fn assign(
        &mut self,
        body: Body,
        taken: &FixedBitSet,
        builder: &mut Builder,
        optimise: bool,
    ) -> Frame {
        let liveness = Liveness::estimate(&body);
        let steps = |wanted: &dyn Fn(&Step) -> bool| -> Vec<(Point, &Step)> {
            let all = body.order.iter().flat_map(|&block| {
                let (steps, liveness) = (body.blocks[block].steps.iter().enumerate(), &liveness);
                steps.map(move |(index, step)| (liveness.run_point(block, index), step))
            });
            all.filter(|&(_, step)| wanted(step)).collect()
        };
        let reenters = |step: &Step| may_reenter(step, &self.footprints);
        let mut classes = Classes::new(&body, &liveness);
        if optimise {
            let calls = steps(&|step| matches!(step, Step::Call(_)) || reenters(step));
            classes.coalesce(&body, &calls, |step, home| {
                reenters(step) || self.overwrites(step, home)
            });
        }
        let homes = self.colour(&body, &classes, &steps(&reenters), Supply::new(taken), builder);
        let slots = body.vars.iter().map(|(var, _)| (var, homes[classes.find(var)])).collect();
        Frame { body, slots }
    }

    fn overwrites(&self, step: &Step, home: Home) -> bool {
        let (Step::Call(call), Some(slot)) = (step, home.slot()) else { return false };
        call.is_recursive && !home.is_global()
            || self.footprints[call.callee].writes.contains(slot.index())
    }

    /// A linear scan, which gives each class its slot.
    fn colour(
        &mut self,
        body: &Body,
        classes: &Classes,
        reentries: &[(Point, &Step)],
        mut supply: Supply<'_>,
        builder: &mut Builder,
    ) -> ArenaMap<Var, SlotId> {
        let mut homes: ArenaMap<_, _> =
            classes.iter().filter_map(|(var, class)| Some((var, class.home.slot()?))).collect();
        let mut waiting: Vec<_> = classes.iter().filter(|(_, it)| it.home == Home::Free).collect();
        waiting.sort_by_cached_key(|(_, class)| class.hull().start);
        // A parameter's slot is not reused, so that a caller may keep a value there.
        let params: ArenaMap<_, _> = body.params.iter().map(|&it| (classes.find(it), ())).collect();
        let mut held = FxHashMap::<Sort, BinaryHeap<Reverse<(Point, SlotId)>>>::default();
        for (var, class) in waiting {
            let is_exposed = class.ranges().any(|range| !within(reentries, &range).is_empty());
            let sort = Sort { kind: body.vars[var].kind.clone(), is_exposed };
            let (hull, held) = (class.hull(), held.entry(sort.clone()).or_default());
            let slot = match held.peek() {
                Some(&Reverse((end, slot))) if end <= hull.start => {
                    held.pop();
                    slot
                }
                _ => supply.take(self, builder, sort),
            };
            if !params.contains_idx(var) {
                held.push(Reverse((hull.end, slot)));
            }
            homes.insert(var, slot);
        }
        homes
    }

    fn record(
        &mut self,
        id: FuncId,
        frame: Frame,
        footprint: &mut Footprint,
        builder: &mut Builder,
    ) {
        frame.slots.values().for_each(|slot| footprint.uses.grow_and_insert(slot.index()));
        for step in frame.body.steps() {
            let mut write = |slot: SlotId| footprint.writes.grow_and_insert(slot.index());
            match step {
                Step::Moves(moves) => {
                    for copy in moves.iter().filter(|it| frame.copies(it)) {
                        write(frame.slots[copy.to]);
                    }
                }
                Step::Extern(call) => {
                    step.writes().into_iter().for_each(|var| write(frame.slots[var]));
                    if call.needs_repair() {
                        write(self.repair_slot(builder));
                    }
                }
                Step::Enter(_) | Step::Call(_) => {}
            }
        }
        let slots = |vars: &[Var]| vars.iter().map(|&var| frame.slots[var]).collect();
        self.interfaces.entry(id).or_insert_with(|| Interface {
            params: slots(&frame.body.params),
            results: slots(&frame.body.results),
            invariant: Vec::new(),
        });
        self.functions.insert(id, frame);
    }

    fn repair_slot(&mut self, builder: &mut Builder) -> SlotId {
        *self.repair.get_or_insert_with(|| {
            let slot = builder.variable("repair", Type::UInt32.into());
            self.exposed.push(slot);
            slot
        })
    }
}

impl Frame {
    /// Whether a move takes any code.
    pub(super) fn copies(&self, step: &Move) -> bool {
        match step.from {
            Operand::Var(from) => self.slots[from] != self.slots[step.to],
            Operand::Undefined => false,
            Operand::Reserved(_) | Operand::Constant(..) => true,
        }
    }

    /// Whether the steps take no code.
    pub(super) fn is_silent(&self, steps: &[Step]) -> bool {
        steps.iter().all(|step| match step {
            Step::Enter(_) => true,
            Step::Moves(moves) => !moves.iter().any(|it| self.copies(it)),
            Step::Extern(_) | Step::Call(_) => false,
        })
    }
}

impl<'a> Supply<'a> {
    fn new(taken: &'a FixedBitSet) -> Supply<'a> {
        Supply { taken, next: FxHashMap::default() }
    }

    fn take(&mut self, frames: &mut Frames, builder: &mut Builder, sort: Sort) -> SlotId {
        let pool = frames.pools.entry(sort.clone()).or_default();
        let next = self.next.entry(sort.clone()).or_default();
        // The taken slots are nearly always the first ones, and any that is free will do.
        let is_taken = |slot: &SlotId| self.taken.contains(slot.index());
        *next += pool[*next..].partition_point(is_taken);
        *next += pool[*next..].iter().take_while(|slot| is_taken(slot)).count();
        if *next == pool.len() {
            pool.push(builder.variable(if sort.is_exposed { "kept" } else { "local" }, sort.kind));
            frames.exposed.extend(sort.is_exposed.then_some(pool[*next]));
        }
        *next += 1;
        pool[*next - 1]
    }
}

pub(super) fn may_reenter(step: &Step, footprints: &ArenaMap<FuncId, Rc<Footprint>>) -> bool {
    match step {
        Step::Extern(call) => call.reenters(),
        Step::Call(call) => footprints[call.callee].reenters,
        Step::Enter(_) | Step::Moves(_) => false,
    }
}
