//! Turns a switch into comparisons and jump tables, whichever costs less on average.

use udonc_ir::{BinaryOp, Comparison, Target};
use udonc_program::Type;

use super::body::{Exit, ExternCall, Operand, Step};
use super::externs::{compare, int_binary};
use super::select::Selector;

const CLAMP: &str = "UnityEngineMathf.__Clamp__SystemInt32_SystemInt32_SystemInt32__SystemInt32";

// Costs, with their pushes.
const TEST: usize = 19;
const LOOKUP: usize = 18;
const CLAMPING: usize = 16;
const REBASING: usize = 15;

/// Up to this many cases are tested one by one.
const CHAIN_LENGTH: usize = 4;
/// A table may have this many entries however few its cases are, and more if they are dense.
const SMALL_TABLE: i64 = 256;
const ENTRIES_PER_CASE: i64 = 8;

type Case<'a> = (i32, &'a Target);

/// A table with an entry for each number in `first..=last`.
struct Table {
    first: i32,
    last: i32,
}

impl Selector<'_> {
    pub(super) fn switch(&mut self, value: &Operand, cases: &[(i32, Target)], default: &Target) {
        let mut cases: Vec<Case<'_>> = cases.iter().map(|(case, target)| (*case, target)).collect();
        cases.retain(|&(_, target)| target != default && !self.is_unreachable(target));
        cases.sort_by_key(|&(case, _)| case);
        let is_total = !cases.is_empty() && self.is_unreachable(default);
        self.dispatch(value, &cases, (!is_total).then_some(default));
    }

    /// With no default, the value is one of the cases.
    fn dispatch(&mut self, value: &Operand, cases: &[Case<'_>], default: Option<&Target>) {
        match (cases, default) {
            (&[(_, target)], None) | (&[], Some(target)) => return self.jump(target),
            _ => {}
        }
        if let Some(table) = Table::if_cheaper(cases, default.is_some()) {
            return self.table(value, &table, cases, default);
        }
        let split = if cases.len() <= CHAIN_LENGTH { 1 } else { cases.len() / 2 };
        let (low, high) = cases.split_at(split);
        let (comparison, pivot, low_default) = if split == 1 {
            (Comparison::Eq, low[0].0, None)
        } else {
            (Comparison::Lt, high[0].0, default)
        };

        let result = self.body.new_var(Type::Boolean.into());
        let inputs = [value.clone(), Operand::int(pivot)];
        let call = ExternCall::new(compare(comparison, &Type::Int32), inputs, Some(result));
        let inverse = Some(compare(comparison.negated(), &Type::Int32));
        self.push(Step::Extern(ExternCall { inverse, ..call }));

        let frequency = self.body.blocks[self.current].frequency;
        let share = low.len() as f64 / (cases.len() + usize::from(default.is_some())) as f64;
        let [then, otherwise] = [share, 1.0 - share].map(|share| self.new_block(frequency * share));
        let condition = Operand::Var(result);
        self.finish(Exit::Branch { condition, then, otherwise, is_invertible: true });
        self.start(then);
        self.dispatch(value, low, low_default);
        self.start(otherwise);
        self.dispatch(value, high, default);
    }

    fn table(
        &mut self,
        value: &Operand,
        table: &Table,
        cases: &[Case<'_>],
        default: Option<&Target>,
    ) {
        let mut index = value.clone();
        if default.is_some() {
            let inputs = [index, Operand::int(table.first), Operand::int(table.last)];
            index = self.compute(CLAMP.to_owned(), &inputs, Type::Int32);
        }
        if table.first != 0 {
            let subtract = int_binary(BinaryOp::Sub);
            index = self.compute(subtract, &[index, Operand::int(table.first)], Type::Int32);
        }

        let targets = cases.iter().map(|&(_, target)| target).chain(default);
        let frequency = self.body.blocks[self.current].frequency / targets.clone().count() as f64;
        let edges: Vec<_> = targets.map(|target| (self.new_block(frequency), target)).collect();
        let mut targets =
            vec![edges[edges.len() - 1].0; table.last.abs_diff(table.first) as usize + 1];
        for (&(case, _), &(edge, _)) in cases.iter().zip(&edges) {
            targets[case.abs_diff(table.first) as usize] = edge;
        }
        self.finish(Exit::Table { index, targets });
        for (edge, target) in edges {
            self.start(edge);
            self.jump(target);
        }
    }
}

impl Table {
    /// A default gets an entry at each end, and one clamp sends every other number there.
    fn if_cheaper(cases: &[Case<'_>], has_default: bool) -> Option<Table> {
        let margin = i32::from(has_default);
        let lowest = cases.first()?.0.checked_sub(margin)?;
        let last = cases.last()?.0.checked_add(margin)?;
        let room = SMALL_TABLE.max(ENTRIES_PER_CASE * cases.len() as i64);
        let fits = |first: i32| first <= lowest && i64::from(last) - i64::from(first) < room;
        let first = [0, lowest].into_iter().find(|&first| fits(first))?;
        let cost =
            LOOKUP + CLAMPING * usize::from(has_default) + REBASING * usize::from(first != 0);
        let outcomes = cases.len() + usize::from(has_default);
        (cost * outcomes < TEST * tests(cases.len(), has_default)).then_some(Table { first, last })
    }
}

/// How many tests a search makes, summed over its outcomes.
fn tests(cases: usize, has_default: bool) -> usize {
    if cases > CHAIN_LENGTH {
        return cases + tests(cases / 2, has_default) + tests(cases - cases / 2, has_default);
    }
    let chain = cases * (cases + 1) / 2;
    if has_default { chain + cases } else { chain - 1 }
}
