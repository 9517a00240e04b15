//! Finds the values that no pattern matches, and the patterns that some value gets to.
//!
//! This is the algorithm of Maranget's "Warnings for pattern matching" (2007), run once for all the
//! rows. The problem is NP-hard, so the work has a budget.

use rustc_hash::FxHashSet;

use super::shape::{Shape, divide};
use super::witness::Witness;
use crate::typed::{Body, PatId, PatKind};
use crate::{Checked, Ty, TyKind};

/// How many cells of matrices one `match` may look at.
const BUDGET: usize = 20_000_000;
/// What copying a row costs, apart from its cells.
const ROW_COST: usize = 16;
const MAX_DEPTH: usize = 1000;
/// More than an error lists, so that it can say that there are more.
const MAX_WITNESSES: usize = super::MAX_LISTED + 1;

pub(super) struct TooComplex;

pub(super) struct Coverage {
    pub(super) missing: Vec<Witness>,
    /// The arms' patterns, and the alternatives in them, that some value gets to.
    pub(super) reached: FxHashSet<PatId>,
}

#[derive(Clone)]
struct Row {
    /// The patterns still to match, the next one last. `None` matches anything.
    cells: Vec<Option<PatId>>,
    /// The arm's pattern and the alternatives chosen in it.
    path: Vec<PatId>,
    has_guard: bool,
    /// False where another branch of the search is at least as likely to reach the row.
    is_relevant: bool,
}

/// The pattern in a row's first column with its shape, unless it matches anything.
type Head = Option<(PatId, Shape)>;

/// Values for the columns of a matrix, the first one last.
type Example = Vec<Witness>;

struct Search<'a> {
    checked: &'a Checked,
    body: &'a Body,
    reached: FxHashSet<PatId>,
    budget: usize,
    depth: usize,
}

impl Coverage {
    /// Each of `arms` is a pattern, and whether it has a guard.
    pub(super) fn of(
        checked: &Checked,
        body: &Body,
        ty: &Ty,
        arms: &[(PatId, bool)],
    ) -> Result<Coverage, TooComplex> {
        let row = |&(pat, has_guard): &(PatId, bool)| Row {
            cells: vec![Some(pat)],
            path: vec![pat],
            has_guard,
            is_relevant: true,
        };
        let reached = FxHashSet::default();
        let mut search = Search { checked, body, reached, budget: BUDGET, depth: 0 };
        let subject = match ty.kind() {
            TyKind::Mut(target) => target,
            _ => ty,
        };
        let examples = search.split(arms.iter().map(row).collect(), 1, Some(subject), true)?;
        Ok(Coverage { missing: examples.into_iter().flatten().collect(), reached: search.reached })
    }
}

impl Search<'_> {
    /// Marks the rows that are reached and, if `wants_examples`, gives some that get past them all.
    fn explore(
        &mut self,
        mut rows: Vec<Row>,
        width: usize,
        wants_examples: bool,
    ) -> Result<Vec<Example>, TooComplex> {
        let is_open = |row: &Row| row.cells.iter().all(Option::is_none);
        if let Some(last) = rows.iter().position(|row| !row.has_guard && is_open(row)) {
            rows.truncate(last + 1);
        }
        if !wants_examples && !rows.iter().any(|row| row.is_relevant) {
            return Ok(Vec::new());
        }
        if rows.iter().all(is_open) {
            self.reached.extend(rows.iter().flat_map(|row| &row.path));
            let gets_past = wants_examples && rows.iter().all(|row| row.has_guard);
            return Ok(gets_past.then(|| vec![Witness::Any; width]).into_iter().collect());
        }
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(TooComplex);
        }
        let examples = self.split(rows, width, None, wants_examples);
        self.depth -= 1;
        examples
    }

    /// Explores each piece of the first column's type, which is `subject` if no pattern tells it.
    fn split(
        &mut self,
        rows: Vec<Row>,
        width: usize,
        subject: Option<&Ty>,
        wants_examples: bool,
    ) -> Result<Vec<Example>, TooComplex> {
        let (checked, body) = (self.checked, self.body);
        let mut heads = Vec::new();
        for mut row in rows {
            let head = row.cells.pop().flatten();
            self.expand(head, row, &mut heads)?;
        }
        let seen: Vec<&Shape> =
            heads.iter().filter_map(|(head, _)| Some(&head.as_ref()?.1)).collect();
        let ty =
            heads.iter().find_map(|(head, _)| Some(&body.pats[head.as_ref()?.0].ty)).or(subject);
        let pieces = ty.map_or(vec![Shape::Other], |ty| divide(checked, ty, &seen));
        self.spend(pieces.len() * seen.len())?;
        let (present, absent): (Vec<_>, Vec<_>) =
            pieces.into_iter().partition(|piece| seen.iter().any(|shape| shape.admits(piece)));
        let missing: Vec<_> =
            absent.iter().filter(|it| ty.is_none_or(|ty| !it.is_empty(checked, ty))).collect();

        let mut examples = Vec::new();
        if !absent.is_empty() || present.is_empty() {
            let rest = heads.iter().filter(|(head, _)| head.is_none()).map(|(_, row)| row.clone());
            let wanted = wants_examples && !missing.is_empty();
            for tail in self.explore(rest.collect(), width - 1, wanted)? {
                for &piece in missing.iter().take(MAX_WITNESSES) {
                    let head = Witness::new(ty, piece, vec![Witness::Any; piece.arity()]);
                    examples.push([tail.clone(), vec![head]].concat());
                }
            }
        }
        for piece in &present {
            // A value that no row names gets at least as far as this piece does.
            let is_relevant = missing.is_empty();
            let rows: Vec<Row> =
                heads.iter().filter_map(|head| self.narrow(head, piece, is_relevant)).collect();
            let width = width - 1 + piece.arity();
            self.spend(rows.len() * (width + ROW_COST))?;
            let wanted = wants_examples && is_relevant && examples.len() < MAX_WITNESSES;
            for mut example in self.explore(rows, width, wanted)? {
                let parts = example.drain(example.len() - piece.arity()..).rev().collect();
                example.push(Witness::new(ty, piece, parts));
                examples.push(example);
            }
        }
        examples.truncate(MAX_WITNESSES);
        Ok(examples)
    }

    /// Adds a row for each alternative of `head`, with the test that it makes, if any.
    fn expand(
        &mut self,
        head: Option<PatId>,
        row: Row,
        out: &mut Vec<(Head, Row)>,
    ) -> Result<(), TooComplex> {
        self.spend(row.cells.len() + row.path.len())?;
        let Some(id) = head else {
            out.push((None, row));
            return Ok(());
        };
        let pat = &self.body.pats[id];
        match &pat.kind {
            PatKind::Wild => self.expand(None, row, out),
            PatKind::Bind { sub, .. } => self.expand(*sub, row, out),
            PatKind::Deref(inner) => self.expand(Some(*inner), row, out),
            PatKind::Or(alternatives) => alternatives.iter().try_for_each(|&alternative| {
                let mut row = row.clone();
                row.path.push(alternative);
                self.expand(Some(alternative), row, out)
            }),
            _ => {
                out.push((Some((id, Shape::of(self.checked, id, pat))), row));
                Ok(())
            }
        }
    }

    /// The row as it goes on for values of the shape `piece`, if it admits them.
    fn narrow(&self, (head, row): &(Head, Row), piece: &Shape, is_relevant: bool) -> Option<Row> {
        if head.as_ref().is_some_and(|(_, shape)| !shape.admits(piece)) {
            return None;
        }
        let mut parts = vec![None; piece.arity()];
        match head.as_ref().map(|(id, _)| &self.body.pats[*id].kind) {
            Some(PatKind::Members { members, .. }) => {
                members.iter().for_each(|&(index, pat)| parts[index as usize] = Some(pat));
            }
            Some(PatKind::Sequence { prefix, suffix, .. }) => {
                let back = (parts.len() - suffix.len()..).zip(suffix);
                (0..).zip(prefix).chain(back).for_each(|(index, &pat)| parts[index] = Some(pat));
            }
            _ => {}
        }
        let tests = |&pat: &PatId| !self.body.pats[pat].is_catch_all();
        let mut row = row.clone();
        row.is_relevant &= is_relevant || head.is_some();
        row.cells.extend(parts.into_iter().rev().map(|part| part.filter(tests)));
        Some(row)
    }

    fn spend(&mut self, cost: usize) -> Result<(), TooComplex> {
        self.budget = self.budget.checked_sub(cost + 1).ok_or(TooComplex)?;
        Ok(())
    }
}
