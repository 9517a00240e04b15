//! Moves what does not change in a loop to its preheader.
//!
//! An instruction that could fail there moves only if the first round is sure to reach it before
//! anything is seen to happen. Then it halts the same programs, and halts are all alike.

use la_arena::ArenaMap;
use udonc_program::{Failure, Reach};

use super::{Nest, Shape};
use crate::analysis::{Aliases, Clobbers, Place, Summaries, UseCounts};
use crate::integer::is_integral;
use crate::{BlockId, Bounds, Function, Inst, Module, Op, ValueId};

/// How many instructions back the inner sum of a regrouping is looked for.
const MAX_SUM_DISTANCE: usize = 4;

pub(in crate::passes) fn run(
    function: &mut Function,
    module: &Module,
    summaries: &Summaries,
) -> bool {
    let Some(nest) = Nest::prepare(function, module) else { return false };
    let mut hoister = Hoister {
        module,
        aliases: Aliases::new(module, summaries, function),
        uses: UseCounts::new(function),
        moved: ArenaMap::new(),
        function,
    };
    nest.shapes().for_each(|shape| hoister.hoist(&shape));
    hoister.moved.iter().next().is_some()
}

struct Hoister<'a> {
    module: &'a Module,
    function: &'a mut Function,
    aliases: Aliases<'a>,
    uses: UseCounts,
    /// The new block of each value that has moved.
    moved: ArenaMap<ValueId, BlockId>,
}

impl Hoister<'_> {
    fn hoist(&mut self, shape: &Shape) {
        let mut clobbers = Clobbers::default();
        for inst in shape.insts(self.function) {
            self.aliases.add(&mut clobbers, self.function, inst);
        }
        if clobbers.everything
            && shape.insts(self.function).any(|inst| matches!(inst.op, Op::Call(_)))
        {
            // Saving a value around a recursive call costs more than computing it again.
            return;
        }
        // Whether nothing so far can be seen to happen, or leave the loop other than by a halt.
        let mut is_sure = true;
        for &block in shape.blocks {
            // The rest of an inner cycle may come later in this order, and yet run first.
            is_sure &= block == shape.header || !shape.nest.cfg.closes_cycle(block);
            let mut kept: Vec<Inst> = Vec::new();
            for mut inst in std::mem::take(&mut self.function.blocks[block].insts) {
                self.regroup(shape, &mut inst, &kept);
                if self.may_move(shape, &inst, &clobbers, is_sure && shape.always_runs(block)) {
                    self.move_out(shape, inst);
                } else {
                    is_sure &= !self.module.is_observable(self.function, &inst);
                    kept.push(inst);
                }
            }
            self.function.blocks[block].insts = kept;
            let mut targets = self.function.blocks[block].terminator.targets();
            is_sure &= targets.all(|to| {
                shape.contains(to.block) || self.function.blocks[to.block].is_silent_halt()
            });
        }
    }

    fn may_move(&self, shape: &Shape, inst: &Inst, clobbers: &Clobbers, is_sure: bool) -> bool {
        let effects = self.module.effects(self.function, inst);
        let is_steady = match Place::of(inst) {
            Some(place) => {
                !inst.results.is_empty()
                    && !self.aliases.is_clobbered(self.function, place, clobbers)
            }
            None => effects.reach == Reach::Pure,
        };
        is_steady
            && inst.args.iter().all(|&arg| self.is_invariant(shape, arg))
            && (is_sure || effects.failure == Failure::Never)
    }

    fn is_invariant(&self, shape: &Shape, value: ValueId) -> bool {
        match self.moved.get(value) {
            Some(&block) => !shape.contains(block),
            None => shape.is_invariant(value),
        }
    }

    /// A guard that it passes on the way would have halted too, so now it must fail by itself.
    fn move_out(&mut self, shape: &Shape, mut inst: Inst) {
        if let Op::ArrayGet(bounds) = &mut inst.op {
            *bounds = Bounds::Checked;
        }
        self.moved.extend(inst.results.iter().map(|&result| (result, shape.preheader)));
        self.function.blocks[shape.preheader].insts.push(inst);
    }

    /// Makes `(x + a) + b` into `x + (a + b)`, where only `x` changes.
    fn regroup(&mut self, shape: &Shape, inst: &mut Inst, earlier: &[Inst]) {
        let split = |sum: &Inst| {
            let (a, b) = sum.as_sum()?;
            match (self.is_invariant(shape, a), self.is_invariant(shape, b)) {
                (false, true) => Some((a, b)),
                (true, false) => Some((b, a)),
                _ => None,
            }
        };
        if let Some((inner, b)) = split(inst)
            && is_integral(self.function.ty(inner))
            && self.uses.of(inner) == 1
            && let Some((x, a)) = earlier
                .iter()
                .rev()
                .take(MAX_SUM_DISTANCE)
                .find(|sum| *sum.results == [inner])
                .and_then(split)
        {
            let ty = self.function.ty(x).clone();
            let sum = self.function.new_inst(inst.op, &[a, b], ty, inst.location);
            inst.args.copy_from_slice(&[x, sum.results[0]]);
            self.move_out(shape, sum);
        }
    }
}
