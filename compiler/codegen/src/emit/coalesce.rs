//! Gathers the variables of a body into classes that share a slot, so that moves vanish.
//!
//! The test is Chaitin's: two classes interfere if one is written where the other is live, unless
//! the write is a move from either. So the live members of a class always hold the same value.

use std::collections::BTreeMap;

use la_arena::ArenaMap;
use rustc_hash::FxHashSet;

use super::body::{Body, Home, Step, Var};
use super::liveness::{Liveness, Point, Range, within};

/// A class that is live across more calls than this stays out of fixed slots.
const MAX_CALLS_CROSSED: usize = 256;

pub(super) struct Classes {
    parent: ArenaMap<Var, Var>,
    /// By representative.
    classes: ArenaMap<Var, Class>,
}

pub(super) struct Class {
    pub(super) home: Home,
    /// A parameter or a result is written at a time that the caller picks, so it is no global.
    is_interface: bool,
    /// From start to end.
    live: BTreeMap<Point, Point>,
    /// Each with the variable that it copies, if any.
    writes: BTreeMap<(Point, Var), Option<Var>>,
}

impl Classes {
    /// Each variable by itself.
    pub(super) fn new(body: &Body, liveness: &Liveness) -> Classes {
        let class = |var, home| {
            let live = liveness.ranges[var].iter().map(|range| (range.start, range.end)).collect();
            Class { home, is_interface: false, live, writes: BTreeMap::new() }
        };
        let mut classes: ArenaMap<_, _> =
            body.vars.iter().map(|(var, data)| (var, class(var, data.home))).collect();
        for &var in body.params.iter().chain(&body.results) {
            classes[var].is_interface = true;
        }
        for (block, data) in body.blocks.iter() {
            for (index, step) in data.steps.iter().enumerate() {
                let point = liveness.write_point(block, index);
                for (position, var) in step.writes().into_iter().enumerate() {
                    let source =
                        if let Step::Moves(it) = step { it[position].from.var() } else { None };
                    classes[var].writes.insert((point, var), source);
                }
            }
        }
        Classes { parent: body.vars.iter().map(|(var, _)| (var, var)).collect(), classes }
    }

    /// Removes the most frequent moves first. `calls` are the steps that run other code, in order.
    pub(super) fn coalesce(
        &mut self,
        body: &Body,
        calls: &[(Point, &Step)],
        clobbers: impl Fn(&Step, Home) -> bool,
    ) {
        let mut moves = Vec::new();
        for block in body.order.iter().map(|&block| &body.blocks[block]) {
            for step in &block.steps {
                let Step::Moves(step) = step else { continue };
                let pairs = step.iter().filter_map(|it| Some((it.to, it.from.var()?)));
                let alike = pairs.filter(|&(to, from)| body.vars[to].kind == body.vars[from].kind);
                moves.extend(alike.map(|pair| (block.frequency, pair)));
            }
        }
        moves.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut tried = FxHashSet::default();
        for (_, (to, from)) in moves {
            let mut pair = [self.find(to), self.find(from)];
            pair.sort_by_key(|&var| self.classes[var].size());
            let [small, large] = pair.map(|var| &self.classes[var]);
            let can_share = match (small.home, large.home) {
                _ if pair[0] == pair[1] || !tried.insert(pair) => false,
                (Home::Free, Home::Free) => true,
                (Home::Free, home) => small.fits(home, calls, &clobbers),
                (home, Home::Free) => large.fits(home, calls, &clobbers),
                _ => false,
            };
            if can_share && !self.interfere(pair) {
                self.merge(pair);
            }
        }
    }

    /// The representative. Merging by size keeps the path short.
    pub(super) fn find(&self, mut var: Var) -> Var {
        while self.parent[var] != var {
            var = self.parent[var];
        }
        var
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Var, &Class)> {
        self.classes.iter()
    }

    fn interfere(&self, pair: [Var; 2]) -> bool {
        let [small, large] = pair.map(|var| &self.classes[var]);
        let is_foreign =
            |source: &Option<Var>| !source.is_some_and(|it| pair.contains(&self.find(it)));
        let first_var = Var::from_raw(0.into());
        small.writes.iter().any(|(&(point, _), source)| large.is_live(point) && is_foreign(source))
            || small.ranges().any(|Range { start, end }| {
                large
                    .writes
                    .range((start, first_var)..(end, first_var))
                    .any(|(_, it)| is_foreign(it))
            })
    }

    fn merge(&mut self, [small, large]: [Var; 2]) {
        self.parent[small] = large;
        let small = self.classes.remove(small).expect("a representative has a class");
        let large = &mut self.classes[large];
        if large.home == Home::Free {
            large.home = small.home;
        }
        large.is_interface |= small.is_interface;
        small.ranges().for_each(|range| large.add(range));
        large.writes.extend(small.writes);
    }
}

impl Class {
    pub(super) fn ranges(&self) -> impl Iterator<Item = Range> {
        self.live.iter().map(|(&start, &end)| start..end)
    }

    /// From its first point to its last.
    pub(super) fn hull(&self) -> Range {
        let start = self.live.keys().next().copied().unwrap_or(0);
        start..self.live.values().next_back().copied().unwrap_or(start)
    }

    fn size(&self) -> usize {
        self.live.len() + self.writes.len()
    }

    fn is_live(&self, point: Point) -> bool {
        self.live.range(..=point).next_back().is_some_and(|(_, &end)| point < end)
    }

    /// Whether a fixed slot keeps its value through every call that this class outlasts.
    fn fits(
        &self,
        home: Home,
        calls: &[(Point, &Step)],
        clobbers: impl Fn(&Step, Home) -> bool,
    ) -> bool {
        let mut crossed = self.ranges().flat_map(|range| within(calls, &range)).enumerate();
        !(self.is_interface && home.is_global())
            && crossed.all(|(count, (_, step))| count < MAX_CALLS_CROSSED && !clobbers(step, home))
    }

    fn add(&mut self, mut range: Range) {
        while let Some((&start, &end)) = self.live.range(..=range.end).next_back()
            && end >= range.start
        {
            self.live.remove(&start);
            range = range.start.min(start)..range.end.max(end);
        }
        self.live.insert(range.start, range.end);
    }
}
