//! Replaces calls with the callee's body, which has been optimised already.
//!
//! A call adds at most one callee of bounded size, so a call tree that doubles at every level stops
//! being inlined after a few. Growth comes out of a budget for the whole module.

use la_arena::ArenaMap;
use udonc_program::Type;

use super::splice::{rebuild, splice};
use super::{Budget, HUGE};
use crate::analysis::{block_size, cold_blocks, function_size, limit_for};
use crate::{CallGraph, Cfg, FuncId, Function, Inline, Inst, Loops, Module, Op};

/// The largest callee by the heat of the call, without its paths to a halt.
const LIMITS: [usize; 3] = [10, 50, 130];
/// The same for a function's only call. It adds no code, but the body is optimised again.
const SOLE_CALL_LIMITS: [usize; 3] = [150, 600, 1500];
/// A caller of this size takes in no more such bodies, which are better optimised apart.
const SOLE_CALLER_LIMIT: usize = HUGE / 2;
const ALWAYS_LIMIT: usize = 1500;
/// The code that a call takes, besides copying its arguments and results.
const CALL_SIZE: usize = 2;
/// What a constant argument is expected to fold away.
const CONSTANT_CREDIT: usize = 8;

pub(super) struct Inliner<'a> {
    graph: &'a CallGraph,
    /// How many calls and entries lead to each function.
    references: ArenaMap<FuncId, usize>,
    sizes: ArenaMap<FuncId, Size>,
    /// Of the function being rebuilt.
    caller_size: usize,
}

#[derive(Clone, Copy)]
struct Size {
    whole: usize,
    /// Without the paths to a halt.
    warm: usize,
}

impl<'a> Inliner<'a> {
    pub(super) fn new(module: &Module, graph: &'a CallGraph) -> Inliner<'a> {
        let references = graph.bottom_up().map(|id| (id, 0)).collect();
        let mut inliner = Inliner { graph, references, sizes: ArenaMap::new(), caller_size: 0 };
        module.entries.iter().for_each(|entry| inliner.references[entry.function] += 1);
        graph.bottom_up().for_each(|id| inliner.count_calls(&module.functions[id], 1));
        inliner
    }

    /// Inlines the calls that pay, those in the deepest loops first.
    pub(super) fn run(
        &mut self,
        function: &mut Function,
        module: &mut Module,
        id: FuncId,
        heat: u32,
        budget: &mut Budget,
    ) -> bool {
        let cfg = Cfg::new(function);
        let (loops, cold) = (Loops::new(&cfg), cold_blocks(function, &cfg));
        let mut blocks = cfg.reverse_postorder().to_vec();
        blocks.sort_by_key(|&block| std::cmp::Reverse(loops.depth(block)));
        self.caller_size = function_size(function);
        let mut changed = false;
        for block in blocks {
            let heat = (!cold.contains(block)).then(|| heat + loops.depth(block));
            rebuild(function, block, |function, block, inst| {
                let Op::Call(callee) = inst.op else { return None };
                if self.graph.component_of(callee) == self.graph.component_of(id)
                    || !self.pays(function, module, callee, inst, heat, budget)
                {
                    return None;
                }
                self.references[callee] = self.references[callee].saturating_sub(1);
                if self.references[callee] > 0 {
                    self.count_calls(&module.functions[callee], 1);
                }
                self.caller_size += self.sizes[callee].whole;
                changed = true;
                module
                    .edit(callee, |body, module| Some(splice(function, module, block, inst, body)))
            });
        }
        changed
    }

    /// Keeps the counts right around a change that drops or copies the calls in a function.
    pub(super) fn count_calls(&mut self, function: &Function, change: isize) {
        for inst in function.insts() {
            if let Op::Call(callee) = inst.op {
                self.references[callee] = self.references[callee].saturating_add_signed(change);
            }
        }
    }

    /// Its calls to itself may have become a loop since the graph was made.
    fn is_still_recursive(&self, id: FuncId, body: &Function) -> bool {
        let cycle = self.graph.component_of(id);
        let recurses = |inst: &Inst| match inst.op {
            Op::Call(callee) => self.graph.component_of(callee) == cycle,
            _ => false,
        };
        self.graph.is_recursive(id) && body.insts().any(recurses)
    }

    /// `heat` is `None` on the way to a halt.
    fn pays(
        &mut self,
        caller: &Function,
        module: &Module,
        callee: FuncId,
        call: &Inst,
        heat: Option<u32>,
        budget: &mut Budget,
    ) -> bool {
        let body = &module.functions[callee];
        if body.inline == Inline::Never || self.is_still_recursive(callee, body) {
            return false;
        }
        let size = *self.sizes.entry(callee).or_insert_with(|| measure(body));
        let growth = size.whole.saturating_sub(CALL_SIZE + call.args.len() + call.results.len());
        let is_sole_call = self.references[callee] == 1 && self.caller_size < SOLE_CALLER_LIMIT;
        if growth == 0
            || body.inline == Inline::Always && size.whole <= ALWAYS_LIMIT
            || is_sole_call && size.whole <= limit_for(heat.unwrap_or(0), &SOLE_CALL_LIMITS)
        {
            return true;
        }
        let Some(heat) = heat else { return false };
        let folds = |&&arg: &&_| caller.constant(arg).is_some() && *caller.ty(arg) != Type::String;
        let credit = CONSTANT_CREDIT * call.args.iter().filter(folds).count();
        size.warm <= limit_for(heat, &LIMITS) + credit && budget.spend(growth, heat)
    }
}

fn measure(function: &Function) -> Size {
    let cold = cold_blocks(function, &Cfg::new(function));
    let cold_size: usize = cold.iter().map(|id| block_size(&function.blocks[id])).sum();
    let whole = function_size(function);
    Size { whole, warm: whole - cold_size }
}
