//! Carries [`Facts`] through a function, down its dominator tree.
//!
//! Blocks come in an order in which every edge is seen before its target, except those that close
//! a cycle. What such edges bring is taken from an earlier walk, which assumed nothing of them.

use la_arena::ArenaMap;
use smallvec::SmallVec;

use super::{Facts, Order, Scope};
use crate::id_set::IdSet;
use crate::integer::Range;
use crate::{BlockId, Cfg, Function, Module, Op, Target, Terminator, ValueId};

/// What is true when an edge is taken.
#[derive(Clone, Copy)]
pub(crate) enum Condition {
    Always,
    Equals(ValueId, i128),
}

/// Each target of a terminator, in order.
pub(crate) fn edges(terminator: &Terminator) -> impl Iterator<Item = (Condition, &Target)> {
    terminator.targets().enumerate().map(move |(index, target)| {
        let condition = match terminator {
            Terminator::Branch { condition, .. } => {
                Condition::Equals(*condition, (index == 0).into())
            }
            Terminator::Switch { value, cases, .. } if index < cases.len() => {
                Condition::Equals(*value, cases[index].0.into())
            }
            _ => Condition::Always,
        };
        (condition, target)
    })
}

impl Facts {
    pub(crate) fn assume(&mut self, function: &Function, condition: Condition) {
        if let Condition::Equals(value, number) = condition {
            self.assume_range(function, value, Range::only(number));
        }
    }

    /// The index of the only target that a branch or a switch can go to.
    pub(crate) fn decide(&self, function: &Function, terminator: &Terminator) -> Option<usize> {
        self.decide_on(function, terminator, *terminator.operands().first()?)
    }

    /// The same, were it to test `value`.
    pub(crate) fn decide_on(
        &self,
        function: &Function,
        terminator: &Terminator,
        value: ValueId,
    ) -> Option<usize> {
        let range = self.range(function, value)?;
        match terminator {
            Terminator::Branch { .. } => Some(usize::from(range.single()? == 0)),
            Terminator::Switch { cases, .. } => {
                match cases.iter().position(|(case, _)| range.contains((*case).into())) {
                    Some(index) => range.single().map(|_| index),
                    None => Some(cases.len()),
                }
            }
            _ => None,
        }
    }
}

pub(crate) struct Walk<'a> {
    pub(crate) facts: Facts,
    cfg: &'a Cfg,
    /// The current block and its dominators, each with the facts that it has added.
    open: Vec<(BlockId, Scope)>,
    seen: IdSet<BlockId>,
    arrivals: ArenaMap<BlockId, Arrivals>,
    /// What the earlier walk observed.
    assumed: ArenaMap<ValueId, Trend>,
    observed: ArenaMap<ValueId, Trend>,
}

/// The edges into a block that may be taken.
struct Arrivals {
    /// The one edge's condition and arguments, until there are two.
    sole: Option<(Condition, Vec<ValueId>)>,
    ranges: SmallVec<[Option<Range>; 2]>,
}

/// What the edges back to a loop's header give one of its parameters.
#[derive(Clone, Copy)]
struct Trend {
    range: Range,
    never_falls: bool,
    never_rises: bool,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(module: &Module, function: &Function, cfg: &'a Cfg) -> Walk<'a> {
        let mut first = Walk::without_trends(cfg);
        if !cfg.has_cycle() {
            return first;
        }
        first.run(module, function, |_, _| {});
        Walk { assumed: first.observed, ..Walk::without_trends(cfg) }
    }

    /// A walk that knows nothing of the parameters of loops, and takes half as long.
    pub(crate) fn without_trends(cfg: &'a Cfg) -> Walk<'a> {
        Walk {
            facts: Facts::default(),
            cfg,
            open: Vec::new(),
            seen: IdSet::default(),
            arrivals: ArenaMap::new(),
            assumed: ArenaMap::new(),
            observed: ArenaMap::new(),
        }
    }

    /// Walks without changing anything, and calls `visit` at the end of each block that may run.
    pub(crate) fn run(
        &mut self,
        module: &Module,
        function: &Function,
        mut visit: impl FnMut(&mut Facts, BlockId),
    ) {
        for block in self.cfg.dominator_preorder() {
            if self.enter(function, block) {
                for inst in &function.blocks[block].insts {
                    self.facts.learn(module, function, inst);
                }
                visit(&mut self.facts, block);
                self.leave(function, block);
            }
        }
    }

    /// The arguments of the only edge that can lead to a block that is yet to be entered.
    pub(crate) fn sole_arguments(&self, block: BlockId) -> Option<&[ValueId]> {
        let (_, args) = self.arrivals.get(block)?.sole.as_ref()?;
        self.unseen_predecessors(block).next().is_none().then_some(args)
    }

    /// Moves to the start of the next block in dominator preorder, and tells whether it may run.
    pub(crate) fn enter(&mut self, function: &Function, block: BlockId) -> bool {
        let is_loop = self.unseen_predecessors(block).next().is_some();
        let is_irreducible =
            self.unseen_predecessors(block).any(|from| !self.cfg.dominates(block, from));
        self.seen.insert(block);
        while let Some((_, scope)) = self.open.pop_if(|(top, _)| !self.cfg.dominates(*top, block)) {
            self.facts.close(scope);
        }
        self.open.push((block, self.facts.scope()));
        if is_irreducible || block == function.entry {
            return true;
        }
        let Some(Arrivals { sole, ranges }) = self.arrivals.remove(block) else { return false };
        if let Some((condition, _)) = sole {
            self.facts.assume(function, condition);
        }
        for (index, &param) in function.blocks[block].params.iter().enumerate() {
            let Some(range) = ranges[index] else { continue };
            if is_loop {
                let first = sole.as_ref().map(|(_, args)| args[index]);
                self.assume_trend(function, param, range, first);
            } else {
                self.facts.narrow(function, param, range);
            }
        }
        true
    }

    /// Follows the edges out of the current block. If only one can be taken, the others are not.
    pub(crate) fn leave(&mut self, function: &Function, block: BlockId) {
        let terminator = &function.blocks[block].terminator;
        let decided = self.facts.decide(function, terminator);
        for (index, (condition, target)) in edges(terminator).enumerate() {
            if decided.is_some_and(|decided| decided != index) {
                continue;
            }
            let scope = self.facts.scope();
            if !target.args.is_empty() {
                self.facts.assume(function, condition);
            }
            if self.seen.contains(target.block) {
                self.observe_trends(function, target);
            } else {
                self.arrive(function, condition, target);
            }
            self.facts.close(scope);
        }
    }

    fn unseen_predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.cfg.predecessors(block).filter(|&from| !self.seen.contains(from))
    }

    fn arrive(&mut self, function: &Function, condition: Condition, target: &Target) {
        let ranges = target.args.iter().map(|&arg| self.facts.range(function, arg));
        if let Some(earlier) = self.arrivals.get_mut(target.block) {
            earlier.sole = None;
            for (all, new) in earlier.ranges.iter_mut().zip(ranges) {
                *all = all.zip(new).map(|(all, new)| all.union(new));
            }
        } else {
            let sole = Some((condition, target.args.clone()));
            self.arrivals.insert(target.block, Arrivals { sole, ranges: ranges.collect() });
        }
    }

    fn observe_trends(&mut self, function: &Function, edge: &Target) {
        for (&param, &arg) in function.blocks[edge.block].params.iter().zip(&edge.args) {
            let Some(mut range) = self.facts.range(function, arg) else { continue };
            let mut order = self.facts.order(function, arg, param);
            // The step may have been taken before the test that shows it not to wrap.
            if let Some((Op::Binary(op), &[a, b])) = self.facts.definition(arg)
                && let Some(exact) = self.facts.binary_range(function, op, a, b)
            {
                range = range.intersection(exact);
                let direction =
                    self.facts.direction(function, arg).filter(|&(from, _)| from == param);
                order = direction.map_or(order, |(_, direction)| order.and(direction));
            }
            let fresh = Trend { range, never_falls: true, never_rises: true };
            let trend = self.observed.entry(param).or_insert(fresh);
            trend.range = trend.range.union(range);
            trend.never_falls &= order.implies(Order::AT_LEAST);
            trend.never_rises &= order.implies(Order::AT_MOST);
        }
    }

    fn assume_trend(
        &mut self,
        function: &Function,
        param: ValueId,
        initial: Range,
        first: Option<ValueId>,
    ) {
        let Some(&trend) = self.assumed.get(param) else { return };
        let mut range = initial.union(trend.range);
        let mut order = Order::ORDERED;
        if trend.never_falls {
            (range.low, order) = (initial.low, order.and(Order::AT_LEAST));
        }
        if trend.never_rises {
            (range.high, order) = (initial.high, order.and(Order::AT_MOST));
        }
        self.facts.narrow(function, param, range);
        if let Some(first) = first.filter(|_| order != Order::ORDERED) {
            self.facts.assume_order(function, param, first, order);
        }
    }
}
