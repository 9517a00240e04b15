//! The optimiser: the passes, and the order in which functions get them.
//!
//! Functions are first inlined and simplified from the leaves up. What is left of the module is
//! then looked at as a whole, and last each function's loops are reshaped. Every pass takes a tidy
//! function. None changes a floating-point result, or the order of effects and halts.

mod base_cases;
mod bounds_checks;
mod budget;
mod dead_stores;
mod extremes;
mod format_strings;
mod forward_memory;
mod fuse_strings;
mod globals;
mod inline;
mod join_blocks;
mod local_arrays;
mod loops;
mod pipeline;
mod signatures;
mod simplify;
mod sink;
mod splice;
mod switches;
mod tables;
mod tail_calls;
mod thread_jumps;

use self::budget::Budget;
use self::inline::Inliner;
use self::pipeline::Pipeline;
use self::tables::Tables;
use crate::analysis::{Heat, Summaries, function_size};
use crate::evaluate::Evaluator;
use crate::id_set::IdSet;
use crate::{CallGraph, FuncId, Module, VerifyError, tidy, verify};

/// Each round opens less for the next, and a bound keeps the time linear.
const MAX_MODULE_ROUNDS: usize = 3;
const MAX_BASE_CASES: usize = 4;
/// The size from which a function gets only the passes that pay most: some 4,000 lines. Its tables
/// no longer fit the processor's cache, so each pass over it takes longer for each instruction.
const HUGE: usize = 10_000;
/// After so much of a module, the same goes for functions that no loop or per-frame event calls.
const THOROUGHLY_FINISHED: usize = 2 * HUGE;

/// Makes the module cheaper to run. No [`crate::Op::Ownership`] may be left in it.
///
/// # Panics
///
/// With `verify_each_pass`, if a pass breaks an invariant of the IR.
pub fn optimise(module: &mut Module, verify_each_pass: bool) {
    for id in CallGraph::new(module).bottom_up() {
        module.edit(id, |function, module| tidy(function, module));
    }
    let mut optimiser = Optimiser::new(module, verify_each_pass);
    optimiser.whole_module(module, "globals", globals::run);
    optimiser.settle(module);
    for _ in 0..MAX_MODULE_ROUNDS {
        let changed = optimiser.whole_module(module, "globals", globals::run)
            | optimiser.whole_module(module, "signatures", signatures::run);
        if !changed {
            break;
        }
        optimiser.settle(module);
    }
    for _ in 0..MAX_BASE_CASES {
        if !optimiser.whole_module(module, "base cases", base_cases::run) {
            break;
        }
        optimiser.settle(module);
    }
    optimiser.finish(module);
    optimiser.check("the last pass", || verify(module));
}

/// What lasts from one function to the next.
struct Optimiser {
    verifies: bool,
    evaluator: Evaluator,
    tables: Tables,
    summaries: Summaries,
    heat: Heat,
    budget: Budget,
    /// The functions that have not changed since they were last simplified.
    settled: IdSet<FuncId>,
}

impl Optimiser {
    fn new(module: &Module, verifies: bool) -> Optimiser {
        let graph = CallGraph::new(module);
        let size = graph.bottom_up().map(|id| function_size(&module.functions[id])).sum();
        Optimiser {
            verifies,
            evaluator: Evaluator::default(),
            tables: Tables::default(),
            summaries: Summaries::new(module, &graph),
            heat: Heat::new(module, &graph),
            budget: Budget::new(size),
            settled: IdSet::default(),
        }
    }

    /// `pass` takes the functions that the entries reach, and gives those that it changed.
    fn whole_module(
        &mut self,
        module: &mut Module,
        name: &str,
        pass: fn(&mut Module, &[FuncId]) -> Vec<FuncId>,
    ) -> bool {
        let functions: Vec<_> = CallGraph::new(module).bottom_up().collect();
        let changed = pass(module, &functions);
        for &id in &changed {
            module.edit(id, |function, module| tidy(function, module));
            self.settled.remove(id);
        }
        self.check(name, || verify(module));
        !changed.is_empty()
    }

    /// Inlines and simplifies, callees first.
    fn settle(&mut self, module: &mut Module) {
        let graph = self.reanalyse(module);
        let mut inliner = Inliner::new(module, &graph);
        for id in graph.bottom_up() {
            module.edit(id, |function, module| {
                let heat = self.heat.of(id);
                let has_inlined = inliner.run(function, module, id, heat, &mut self.budget);
                if self.settled.insert(id) || has_inlined {
                    inliner.count_calls(function, -1);
                    Pipeline::new(self, function, module, id).settle();
                    inliner.count_calls(function, 1);
                }
            });
        }
    }

    /// The hottest functions come first, while there is most of the budget.
    fn finish(&mut self, module: &mut Module) {
        let mut functions: Vec<_> = self.reanalyse(module).bottom_up().collect();
        functions.sort_by_key(|&id| std::cmp::Reverse(self.heat.of(id)));
        let mut finished = 0;
        for id in functions {
            let is_late = finished >= THOROUGHLY_FINISHED && self.heat.of(id) == 0;
            finished += function_size(&module.functions[id]);
            module.edit(id, |function, module| {
                let mut pipeline = Pipeline::new(self, function, module, id);
                pipeline.is_brief |= is_late;
                pipeline.finish();
            });
        }
    }

    fn reanalyse(&mut self, module: &Module) -> CallGraph {
        let graph = CallGraph::new(module);
        self.summaries = Summaries::new(module, &graph);
        self.heat = Heat::new(module, &graph);
        graph
    }

    fn check(&self, pass: impl std::fmt::Debug, verify: impl FnOnce() -> Result<(), VerifyError>) {
        if self.verifies
            && let Err(error) = verify()
        {
            panic!("{pass:?} broke the IR: {error}");
        }
    }
}
