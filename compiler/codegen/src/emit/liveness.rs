//! Where each variable holds a value that is still needed, as ranges of points.
//!
//! A global is needed everywhere, except just before a store that nothing can tell from an earlier one.

use la_arena::ArenaMap;

use super::body::{Access, BlockId, Body, Exit, Step, Var};

/// Each step, and each exit, has three: it reads, other code runs, and it writes.
pub(super) type Point = u32;
pub(super) type Range = std::ops::Range<Point>;

const RUN: Point = 1;
const WRITE: Point = 2;
const POINTS: Point = 3;

/// How many steps before a store its value may be computed straight into the global.
const STORE_WINDOW: usize = 48;

/// How many blocks an estimate walks through for any variable, and beyond that for all together.
const SHORT_WALK: usize = 32;
const LONG_WALKS: usize = 200_000;

pub(super) struct Liveness {
    /// Sorted and apart.
    pub(super) ranges: ArenaMap<Var, Vec<Range>>,
    spans: ArenaMap<BlockId, Range>,
}

/// A variable being read or written. It occupies its slot up to `end`.
#[derive(Clone, Copy)]
struct Mention {
    block: BlockId,
    point: Point,
    end: Point,
}

/// Those of one variable, each in order.
#[derive(Default)]
struct Mentions {
    reads: Vec<Mention>,
    writes: Vec<Mention>,
}

struct Analysis<'a> {
    body: &'a Body,
    spans: &'a ArenaMap<BlockId, Range>,
    predecessors: ArenaMap<BlockId, Vec<BlockId>>,
    /// The last variable found to be live at the end of each block.
    live_out: ArenaMap<BlockId, Var>,
    /// Each edge that goes back, from the start of its target to the end of its source. In order.
    back_edges: Vec<(Point, Point)>,
    budget: usize,
}

impl Liveness {
    pub(super) fn exact(body: &Body) -> Liveness {
        Liveness::new(body, usize::MAX)
    }

    /// Exact too, unless the body is so large that this would take quadratic time. Then it errs
    /// towards live.
    pub(super) fn estimate(body: &Body) -> Liveness {
        Liveness::new(body, LONG_WALKS)
    }

    fn new(body: &Body, budget: usize) -> Liveness {
        let mut end = 0;
        let spans: ArenaMap<_, _> = (body.order.iter())
            .map(|&block| {
                let start = end;
                end += POINTS * (body.blocks[block].steps.len() as Point + 1);
                (block, start..end)
            })
            .collect();
        let mut analysis = Analysis::new(body, &spans, budget);
        let mentions = analysis.mentions();
        let ranges = (body.vars.iter())
            .map(|(var, data)| {
                let Mentions { reads, writes } = &mentions[var];
                let ranges = if data.home.is_global() {
                    analysis.global(var, writes, end)
                } else {
                    analysis
                        .local(var, reads, writes)
                        .unwrap_or_else(|| vec![analysis.hull(reads, writes)])
                };
                (var, ranges)
            })
            .collect();
        Liveness { ranges, spans }
    }

    /// The point at which a step runs other code. What is live there must outlast that code.
    pub(super) fn run_point(&self, block: BlockId, step: usize) -> Point {
        self.spans[block].start + POINTS * step as Point + RUN
    }

    pub(super) fn write_point(&self, block: BlockId, step: usize) -> Point {
        self.run_point(block, step) - RUN + WRITE
    }
}

/// The part of `sorted` that lies in `range`.
pub(super) fn within<'a, T>(sorted: &'a [(Point, T)], range: &Range) -> &'a [(Point, T)] {
    let index = |limit| sorted.partition_point(|&(point, _)| point < limit);
    &sorted[index(range.start)..index(range.end)]
}

impl<'a> Analysis<'a> {
    fn new(body: &'a Body, spans: &'a ArenaMap<BlockId, Range>, budget: usize) -> Analysis<'a> {
        let mut predecessors: ArenaMap<_, _> = body.order.iter().map(|&it| (it, vec![])).collect();
        for &block in &body.order {
            for successor in body.blocks[block].exit.successors() {
                predecessors[successor].push(block);
            }
        }
        let edges = body.order.iter().flat_map(|&to| {
            predecessors[to].iter().map(move |&from| (spans[to].start, spans[from].end))
        });
        let back_edges = edges.filter(|(start, end)| start < end).collect();
        Analysis { body, spans, predecessors, live_out: ArenaMap::new(), back_edges, budget }
    }

    fn mentions(&self) -> ArenaMap<Var, Mentions> {
        let vars = self.body.vars.iter();
        let mut mentions: ArenaMap<_, _> =
            vars.map(|(var, _)| (var, Mentions::default())).collect();
        for &block in &self.body.order {
            let mut point = self.spans[block].start;
            for step in &self.body.blocks[block].steps {
                let restored = match step {
                    Step::Extern(call) => call.vars(|access| access == Access::Restore),
                    _ => Default::default(),
                };
                for var in step.reads() {
                    let end = point + if restored.contains(&var) { POINTS } else { RUN };
                    mentions[var].reads.push(Mention { block, point, end });
                }
                for var in step.writes() {
                    let write = Mention { block, point: point + WRITE, end: point + POINTS };
                    mentions[var].writes.push(write);
                }
                point += POINTS;
            }
            for var in self.body.exit_reads(block) {
                mentions[var].reads.push(Mention { block, point, end: point + RUN });
            }
        }
        mentions
    }

    /// Walks back from each read to the writes that reach it, if the budget allows.
    fn local(&mut self, var: Var, reads: &[Mention], writes: &[Mention]) -> Option<Vec<Range>> {
        let mut walked = 0;
        let mut ranges: Vec<_> = writes.iter().map(|write| write.point..write.end).collect();
        let mut pending = reads.to_vec();
        while let Some(Mention { block, point, end }) = pending.pop() {
            let earlier = &writes[..writes.partition_point(|write| write.point < point)];
            if let Some(write) = earlier.last().filter(|write| write.block == block) {
                ranges.push(write.point..end);
                continue;
            }
            ranges.push(self.spans[block].start..end);
            walked += self.predecessors[block].len();
            if walked > SHORT_WALK {
                self.budget = self.budget.checked_sub(1)?;
            }
            for &block in &self.predecessors[block] {
                if self.live_out.insert(block, var) != Some(var) {
                    let end = self.spans[block].end;
                    pending.push(Mention { block, point: end, end });
                }
            }
        }
        Some(joined(ranges))
    }

    /// From the first mention to the last, and to the end of each loop that starts between them.
    /// A block comes after those that dominate it, so the variable is not live any earlier.
    fn hull(&self, reads: &[Mention], writes: &[Mention]) -> Range {
        let mentions = reads.iter().chain(writes);
        let start = mentions.clone().map(|it| it.point).min().unwrap_or(0);
        let mut end = mentions.map(|it| it.end).max().unwrap_or(0);
        for &(target, source_end) in within(&self.back_edges, &(start..Point::MAX)) {
            if target >= end {
                break;
            }
            end = end.max(source_end);
        }
        start..end
    }

    fn global(&self, var: Var, stores: &[Mention], end: Point) -> Vec<Range> {
        let mut ranges = Vec::new();
        let mut start = 0;
        for gap in joined(stores.iter().flat_map(|store| self.unobserved(var, store)).collect()) {
            ranges.push(start..gap.start);
            start = gap.end;
        }
        ranges.push(start..end);
        ranges
    }

    /// The points from which control can only reach `store` with the global unseen.
    fn unobserved(&self, global: Var, store: &Mention) -> Vec<Range> {
        let mut gaps = Vec::new();
        let mut budget = STORE_WINDOW;
        let mut pending = vec![(store.block, store.point)];
        'blocks: while let Some((block, end)) = pending.pop() {
            let (start, steps) = (self.spans[block].start, &self.body.blocks[block].steps);
            let count = steps.len().min(((end - start) / POINTS) as usize);
            for (index, step) in steps[..count].iter().enumerate().rev() {
                let point = start + POINTS * index as Point;
                budget = budget.saturating_sub(1);
                if step.writes().contains(&global) {
                    gaps.push(point + POINTS..end);
                    continue 'blocks;
                } else if budget == 0 || step.observes_globals() || step.reads().contains(&global) {
                    gaps.push(point + WRITE..end);
                    continue 'blocks;
                }
            }
            gaps.push(start..end);
            let jumpers = (self.predecessors[block].iter().take(budget))
                .filter(|&&from| matches!(self.body.blocks[from].exit, Exit::Jump(_)));
            pending.extend(jumpers.map(|&from| (from, self.spans[from].end)));
        }
        gaps
    }
}

fn joined(mut ranges: Vec<Range>) -> Vec<Range> {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}
