//! The passes over one function, and their order.
//!
//! A pass tells whether it has changed enough to be followed up. If so the function is tidied, and
//! if not the pass is skipped until another one has.

use super::{
    HUGE, Optimiser, bounds_checks, dead_stores, extremes, format_strings, forward_memory,
    fuse_strings, join_blocks, local_arrays, loops, simplify, sink, switches, tables, tail_calls,
    thread_jumps,
};
use crate::analysis::function_size;
use crate::tidy::compact_values;
use crate::verify::verify_function;
use crate::{FuncId, Function, Module, tidy};

/// Each round opens less for the next, and a bound keeps the time linear.
const MAX_ROUNDS: usize = 6;
/// How many levels of nested loops may be flattened or unrolled fully.
const MAX_NESTING: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pass {
    BoundsChecks,
    CompleteSwitches,
    DeadStores,
    Extremes,
    Flatten,
    FormSwitches,
    FormatStrings,
    ForwardMemory,
    FuseStrings,
    Hoist,
    Idioms,
    JoinBlocks,
    LocalArrays,
    MergeCounters,
    Peel,
    ReduceStrength,
    Rotate,
    RotateFlags,
    Simplify,
    Sink,
    Tables,
    TailCalls,
    ThreadJumps,
    UnrollFully,
    UnrollPartly,
}

pub(super) struct Pipeline<'a> {
    optimiser: &'a mut Optimiser,
    function: &'a mut Function,
    module: &'a mut Module,
    id: FuncId,
    /// Whether to run only the passes that pay most.
    pub(super) is_brief: bool,
    /// The passes that have found nothing to do since the function last changed.
    idle: Vec<Pass>,
}

impl<'a> Pipeline<'a> {
    pub(super) fn new(
        optimiser: &'a mut Optimiser,
        function: &'a mut Function,
        module: &'a mut Module,
        id: FuncId,
    ) -> Pipeline<'a> {
        let is_brief = function_size(function) >= HUGE;
        Pipeline { optimiser, function, module, id, is_brief, idle: Vec::new() }
    }

    /// The passes that follow inlining, and leave a function fit to be inlined.
    pub(super) fn settle(mut self) {
        self.tidy_after("inlining");
        self.run(Pass::JoinBlocks);
        compact_values(self.function);
        self.simplify();
        if self.is_brief {
            return;
        }
        self.run_and_simplify(Pass::TailCalls);
        for _ in 0..MAX_NESTING {
            let changed = self.has_loop()
                && (self.run_and_simplify(Pass::Flatten)
                    | self.run_and_simplify(Pass::RotateFlags)
                    | self.run_and_simplify(Pass::UnrollFully));
            if !changed {
                break;
            }
        }
        self.run_and_simplify(Pass::LocalArrays);
        self.run(Pass::JoinBlocks);
    }

    /// The passes that would hide a function's shape from those of its callers.
    pub(super) fn finish(mut self) {
        compact_values(self.function);
        if self.run_all(&[Pass::BoundsChecks, Pass::Extremes, Pass::FormSwitches]) {
            self.simplify();
        }
        if self.is_brief {
            self.run_all(&[Pass::Hoist, Pass::Rotate]);
            return self.sink();
        }
        if self.has_loop() {
            self.reshape_loops();
        }
        self.sink();
        if self.run(Pass::FormatStrings) {
            self.run(Pass::Simplify);
            self.sink();
        }
        self.run_all(&[Pass::Tables, Pass::CompleteSwitches]);
    }

    fn reshape_loops(&mut self) {
        self.run(Pass::Hoist);
        self.run_and_simplify(Pass::MergeCounters);
        self.run_and_simplify(Pass::Idioms);
        if self.run(Pass::Rotate) {
            self.run(Pass::JoinBlocks);
        }
        self.run(Pass::Hoist);
        self.simplify();
        if self.run_all(&[Pass::Peel, Pass::ReduceStrength]) {
            self.simplify();
        }
        if self.run_and_simplify(Pass::UnrollPartly) {
            self.run(Pass::Hoist);
        }
    }

    fn simplify(&mut self) {
        let rounds = if self.is_brief { 1 } else { MAX_ROUNDS };
        for round in 0..rounds {
            self.run(Pass::JoinBlocks);
            // The first round counts uses that it then finds dead, so a second may find more.
            let reshaped = self.run(Pass::Simplify) && (self.run(Pass::JoinBlocks) || round == 0);
            let opened = self.run_all(&[
                Pass::ForwardMemory,
                Pass::DeadStores,
                Pass::ThreadJumps,
                Pass::FuseStrings,
            ]);
            if !(reshaped || opened) {
                break;
            }
        }
    }

    fn sink(&mut self) {
        self.run_all(&[Pass::JoinBlocks, Pass::Sink, Pass::JoinBlocks]);
    }

    /// The blocks of a tidy function are numbered in reverse postorder.
    fn has_loop(&self) -> bool {
        let mut blocks = self.function.blocks.iter();
        blocks.any(|(id, block)| block.terminator.targets().any(|target| target.block <= id))
    }

    fn run_and_simplify(&mut self, pass: Pass) -> bool {
        let changed = self.run(pass);
        if changed {
            self.simplify();
        }
        changed
    }

    /// Tells whether any of them changed the function.
    fn run_all(&mut self, passes: &[Pass]) -> bool {
        passes.iter().fold(false, |changed, &pass| self.run(pass) | changed)
    }

    fn run(&mut self, pass: Pass) -> bool {
        if self.idle.contains(&pass) {
            return false;
        }
        let changed = self.dispatch(pass);
        if changed {
            self.tidy_after(pass);
        } else {
            self.idle.push(pass);
        }
        changed
    }

    fn dispatch(&mut self, pass: Pass) -> bool {
        let (function, module) = (&mut *self.function, &mut *self.module);
        let heat = self.optimiser.heat.of(self.id);
        let Optimiser { evaluator, tables, summaries, budget, .. } = self.optimiser;
        match pass {
            Pass::BoundsChecks => bounds_checks::run(function, module),
            Pass::CompleteSwitches => switches::complete(function, module),
            Pass::DeadStores => dead_stores::run(function, module),
            Pass::Extremes => extremes::run(function, module),
            Pass::Flatten => loops::flatten::run(function, module),
            Pass::FormSwitches => switches::form(function),
            Pass::FormatStrings => format_strings::run(function, module),
            Pass::ForwardMemory => forward_memory::run(function, module, summaries),
            Pass::FuseStrings => fuse_strings::run(function),
            Pass::Hoist => loops::hoist::run(function, module, summaries),
            Pass::Idioms => loops::idioms::run(function, module, summaries),
            Pass::JoinBlocks => join_blocks::run(function),
            Pass::LocalArrays => local_arrays::run(function),
            Pass::MergeCounters => loops::merge_counters::run(function, module),
            Pass::Peel => loops::peel::run(function, module, heat, budget),
            Pass::ReduceStrength => loops::strength::run(function, module),
            Pass::Rotate => loops::rotate::run(function, module),
            Pass::RotateFlags => loops::rotate::flags(function, module),
            Pass::Simplify => simplify::run(function, module, evaluator),
            Pass::Sink => {
                sink::run(function, module);
                true
            }
            Pass::Tables => tables::run(function, module, tables, evaluator, heat, budget),
            Pass::TailCalls => tail_calls::run(function, self.id),
            Pass::ThreadJumps => thread_jumps::run(function, module),
            Pass::UnrollFully => {
                loops::unroll_fully::run(function, module, evaluator, heat, budget)
            }
            Pass::UnrollPartly => loops::unroll_partly::run(function, module, heat, budget),
        }
    }

    fn tidy_after(&mut self, pass: impl std::fmt::Debug) {
        self.optimiser.check(pass, || verify_function(self.module, self.function));
        tidy(self.function, self.module);
        self.idle.clear();
    }
}
