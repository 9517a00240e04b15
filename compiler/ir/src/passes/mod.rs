//! The optimiser: the passes, and the order that they run in.
//!
//! Functions are first inlined and simplified from the leaves up. What is left of the module is
//! then looked at as a whole, and last each function's loops are reshaped. Every pass takes a tidy
//! function. None changes a floating-point result, or the order of effects and halts.

mod base_cases;
mod bounds_checks;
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
mod signatures;
mod simplify;
mod sink;
mod switches;
mod tables;
mod tail_calls;
mod thread_jumps;

use la_arena::ArenaMap;

use crate::analysis::{Heat, Summaries, function_size};
use crate::evaluate::Evaluator;
use crate::tidy::compact_values;
use crate::{CallGraph, FuncId, Function, Module, tidy, verify, verify_function};
use inline::Inliner;

/// Each round opens less for the next, and a bound keeps the time linear.
const MAX_ROUNDS: usize = 6;
const MAX_MODULE_ROUNDS: usize = 3;
const MAX_BASE_CASES: usize = 4;
/// How many levels of nested loops may be flattened or unrolled fully.
const MAX_NESTING: usize = 4;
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
    optimiser.bottom_up(module);
    for _ in 0..MAX_MODULE_ROUNDS {
        if !(optimiser.whole_module(module, "globals", globals::run)
            | optimiser.whole_module(module, "signatures", signatures::run))
        {
            break;
        }
        optimiser.bottom_up(module);
    }
    for _ in 0..MAX_BASE_CASES {
        if !optimiser.whole_module(module, "base cases", base_cases::run) {
            break;
        }
        optimiser.bottom_up(module);
    }
    let mut functions: Vec<_> = optimiser.survey(module).bottom_up().collect();
    functions.sort_by_key(|&id| std::cmp::Reverse(optimiser.heat.of(id)));
    let mut finished = 0;
    for id in functions {
        let is_late = finished >= THOROUGHLY_FINISHED && optimiser.heat.of(id) == 0;
        finished += function_size(&module.functions[id]);
        module.edit(id, |function, module| {
            let mut pipeline = optimiser.on(function, module, id);
            pipeline.is_brief |= is_late;
            pipeline.finish();
        });
    }
    optimiser.check(module, "the last pass");
}

/// How much the module may still grow, in the units of [`function_size`].
struct Budget {
    left: usize,
    /// What is kept for code inside loops and per-frame events.
    reserved: usize,
}

impl Budget {
    const BASE: usize = 2000;

    fn new(module_size: usize) -> Budget {
        let left = Budget::BASE + module_size;
        Budget { left, reserved: left / 2 }
    }

    fn spend(&mut self, growth: usize, heat: u32) -> bool {
        let is_affordable =
            growth == 0 || growth + if heat == 0 { self.reserved } else { 0 } <= self.left;
        if is_affordable {
            self.left -= growth;
        }
        is_affordable
    }
}

struct Optimiser {
    verifies: bool,
    evaluator: Evaluator,
    tables: tables::Tables,
    summaries: Summaries,
    heat: Heat,
    budget: Budget,
    /// The functions that have not changed since they were last simplified.
    settled: ArenaMap<FuncId, ()>,
}

impl Optimiser {
    fn new(module: &Module, verifies: bool) -> Optimiser {
        let graph = CallGraph::new(module);
        Optimiser {
            verifies,
            evaluator: Evaluator::default(),
            tables: tables::Tables::default(),
            summaries: Summaries::new(module, &graph),
            heat: Heat::new(module, &graph),
            budget: Budget::new(
                graph.bottom_up().map(|id| function_size(&module.functions[id])).sum(),
            ),
            settled: ArenaMap::new(),
        }
    }

    fn survey(&mut self, module: &Module) -> CallGraph {
        let graph = CallGraph::new(module);
        self.summaries = Summaries::new(module, &graph);
        self.heat = Heat::new(module, &graph);
        graph
    }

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
        self.check(module, name);
        !changed.is_empty()
    }

    fn bottom_up(&mut self, module: &mut Module) {
        let graph = self.survey(module);
        let mut inliner = Inliner::new(module, &graph);
        for id in graph.bottom_up() {
            module.edit(id, |function, module| {
                let has_inlined =
                    inliner.run(function, module, (id, self.heat.of(id)), &mut self.budget);
                if self.settled.insert(id, ()).is_none() || has_inlined {
                    inliner.count_calls(function, -1);
                    self.on(function, module, id).settle();
                    inliner.count_calls(function, 1);
                }
            });
        }
    }

    fn on<'a>(
        &'a mut self,
        function: &'a mut Function,
        module: &'a mut Module,
        id: FuncId,
    ) -> Pipeline<'a> {
        let is_brief = function_size(function) >= HUGE;
        let (heat, idle) = (self.heat.of(id), Vec::new());
        Pipeline { heat, is_brief, idle, optimiser: self, function, module, id }
    }

    fn check(&self, module: &Module, pass: &str) {
        if self.verifies
            && let Err(error) = verify(module)
        {
            panic!("{pass} broke the IR: {error}");
        }
    }
}

/// The passes over one function.
struct Pipeline<'a> {
    optimiser: &'a mut Optimiser,
    function: &'a mut Function,
    module: &'a mut Module,
    id: FuncId,
    heat: u32,
    /// Whether to run only the passes that pay most.
    is_brief: bool,
    /// The passes that have found nothing to do since the function last changed.
    idle: Vec<&'static str>,
}

impl Pipeline<'_> {
    /// The passes that leave a function fit to be inlined.
    fn settle(&mut self) {
        let (id, heat) = (self.id, self.heat);
        self.tidy("inlining");
        self.join_blocks();
        compact_values(self.function);
        self.simplify();
        if self.is_brief {
            return;
        }
        self.then_simplify("tail calls", |f, _, _| tail_calls::run(f, id));
        for _ in 0..MAX_NESTING {
            let changed = self.has_loop()
                && (self.then_simplify("flattening", |f, m, _| loops::flatten::run(f, m))
                    | self.then_simplify("rotating flags", |f, m, _| loops::rotate::flags(f, m))
                    | self.then_simplify("unrolling fully", |f, m, o| {
                        loops::unroll_fully::run(f, m, &mut o.evaluator, heat, &mut o.budget)
                    }));
            if !changed {
                break;
            }
        }
        self.then_simplify("local arrays", |f, _, _| local_arrays::run(f));
        self.join_blocks();
    }

    /// The passes that would hide a function's shape from those of its callers.
    fn finish(&mut self) {
        let heat = self.heat;
        compact_values(self.function);
        if self.pass("bounds checks", |f, m, _| bounds_checks::run(f, m))
            | self.pass("extremes", |f, m, _| extremes::run(f, m))
            | self.pass("switches", |f, _, _| switches::form(f))
        {
            self.simplify();
        }
        if self.is_brief {
            self.hoist();
            self.pass("rotating", |f, m, _| loops::rotate::run(f, m));
            return self.sink();
        }
        if self.has_loop() {
            self.reshape_loops();
        }
        self.sink();
        if self.pass("formatting", |f, m, _| format_strings::run(f, m)) {
            self.pass("simplifying", |f, m, o| simplify::run(f, m, &mut o.evaluator));
            self.sink();
        }
        self.pass("tables", |f, m, o| {
            tables::run(f, m, (&mut o.tables, &mut o.evaluator), heat, &mut o.budget)
        });
        self.pass("completing switches", |f, m, _| switches::complete(f, m));
    }

    fn reshape_loops(&mut self) {
        let heat = self.heat;
        self.hoist();
        self.then_simplify("merging counters", |f, m, _| loops::merge_counters::run(f, m));
        self.then_simplify("idioms", |f, m, o| loops::idioms::run(f, m, &o.summaries));
        if self.pass("rotating", |f, m, _| loops::rotate::run(f, m)) {
            self.join_blocks();
        }
        self.hoist();
        self.simplify();
        if self.pass("peeling", |f, m, o| loops::peel::run(f, m, heat, &mut o.budget))
            | self.pass("strength reduction", |f, m, _| loops::strength::run(f, m))
        {
            self.simplify();
        }
        if self.then_simplify("unrolling partly", |f, m, o| {
            loops::unroll_partly::run(f, m, heat, &mut o.budget)
        }) {
            self.hoist();
        }
    }

    /// The blocks of a tidy function are numbered in reverse postorder.
    fn has_loop(&self) -> bool {
        let mut blocks = self.function.blocks.iter();
        blocks.any(|(id, block)| block.terminator.targets().any(|target| target.block <= id))
    }

    fn hoist(&mut self) {
        self.pass("hoisting", |f, m, o| loops::hoist::run(f, m, &o.summaries));
    }

    fn simplify(&mut self) {
        for round in 0..if self.is_brief { 1 } else { MAX_ROUNDS } {
            self.join_blocks();
            let simplified =
                self.pass("simplifying", |f, m, o| simplify::run(f, m, &mut o.evaluator));
            // The first round counts uses that it then finds dead, so a second may find more.
            let reshaped = simplified && (self.join_blocks() || round == 0);
            let opened = self.pass("forwarding", |f, m, o| forward_memory::run(f, m, &o.summaries))
                | self.pass("dead stores", |f, m, _| dead_stores::run(f, m))
                | self.pass("threading", |f, m, _| thread_jumps::run(f, m))
                | self.pass("fusing strings", |f, _, _| fuse_strings::run(f));
            if !(reshaped || opened) {
                break;
            }
        }
    }

    fn sink(&mut self) {
        self.join_blocks();
        sink::run(self.function, self.module);
        self.tidy("sinking");
        self.join_blocks();
    }

    fn join_blocks(&mut self) -> bool {
        self.pass("joining blocks", |f, _, _| join_blocks::run(f))
    }

    fn then_simplify(
        &mut self,
        name: &'static str,
        pass: impl FnOnce(&mut Function, &mut Module, &mut Optimiser) -> bool,
    ) -> bool {
        let changed = self.pass(name, pass);
        if changed {
            self.simplify();
        }
        changed
    }

    fn pass(
        &mut self,
        name: &'static str,
        pass: impl FnOnce(&mut Function, &mut Module, &mut Optimiser) -> bool,
    ) -> bool {
        if self.idle.contains(&name) {
            return false;
        }
        let changed = pass(self.function, self.module, self.optimiser);
        if changed {
            self.tidy(name);
        } else {
            self.idle.push(name);
        }
        changed
    }

    fn tidy(&mut self, pass: &str) {
        let check = |function: &Function| {
            if self.optimiser.verifies
                && let Err(error) = verify_function(self.module, function)
            {
                panic!("{pass} broke the IR: {error}");
            }
        };
        check(self.function);
        tidy(self.function, self.module);
        self.idle.clear();
    }
}
