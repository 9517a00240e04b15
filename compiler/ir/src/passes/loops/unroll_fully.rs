//! Replaces a loop of a few known rounds with that many copies of its body.
//!
//! The copies keep their tests and the loop stays behind them, so a wrong count would only waste
//! code. Folding removes both.

use rustc_hash::FxHashMap;
use udonc_program::Value;

use super::{Nest, Shape};
use crate::analysis::limit_for;
use crate::evaluate::Evaluator;
use crate::passes::Budget;
use crate::ssa::Copier;
use crate::{Function, Inst, Module, Op, ValueId};

const MAX_ROUNDS: usize = 32;
/// The most code that the copies may leave, by the heat around the loop.
const LIMITS: [usize; 3] = [40, 160, 280];

struct Unrolled {
    /// How often the header runs.
    rounds: usize,
    /// The code that is left of the copies after folding.
    size: usize,
}

pub(in crate::passes) fn run(
    function: &mut Function,
    module: &Module,
    evaluator: &mut Evaluator,
    heat: u32,
    budget: &mut Budget,
) -> bool {
    let Some(nest) = Nest::prepare(function, module) else { return false };
    let mut plans = Vec::new();
    for shape in nest.innermost() {
        let heat = shape.heat_around(heat);
        let limit = limit_for(heat, &LIMITS);
        if let Some(Unrolled { rounds, size }) =
            estimate(function, module, evaluator, &shape, limit)
            && budget.spend(size.saturating_sub(shape.size(function)), heat)
        {
            plans.push((shape, rounds));
        }
    }
    let mut copier = Copier::default();
    for (shape, rounds) in &plans {
        let mut source = shape.preheader;
        for _ in 0..*rounds {
            let copies = copier.copy(function, shape.blocks);
            function.redirect(source, shape.header, copies[0]);
            source = shape.copy_of(shape.latch, &copies);
        }
    }
    copier.finish(function);
    !plans.is_empty()
}

/// Runs the loop on its constants. `None` if they do not end it soon, or leave more than `limit`.
fn estimate(
    function: &Function,
    module: &Module,
    evaluator: &mut Evaluator,
    shape: &Shape,
    limit: usize,
) -> Option<Unrolled> {
    let mut known = Known { function, values: FxHashMap::default() };
    let mut edge = shape.edge(function, shape.preheader);
    let mut size = 0;
    for rounds in 1..=MAX_ROUNDS + 1 {
        let params = function.blocks[shape.header].params.iter().zip(&edge.args);
        known.values = params.filter_map(|(&param, &arg)| Some((param, known.get(arg)?))).collect();
        let mut is_tested = false;
        for &id in shape.blocks {
            let block = &function.blocks[id];
            for inst in &block.insts {
                match known.fold(module, evaluator, inst) {
                    Some(results) => known.values.extend(inst.results.iter().copied().zip(results)),
                    None => size += usize::from(!matches!(inst.op, Op::Load(_))),
                }
            }
            let test = shape.exit_test(function, id).filter(|_| shape.always_runs(id));
            let stays =
                |(condition, stays_on)| Some(known.get(condition)? == Value::Boolean(stays_on));
            match test.and_then(stays) {
                Some(true) => is_tested = true,
                Some(false) => return (size <= limit).then_some(Unrolled { rounds, size }),
                None => size += block.terminator.targets().count() / 2,
            }
        }
        if size > limit || !is_tested {
            break;
        }
        edge = shape.edge(function, shape.latch);
    }
    None
}

/// The values that are constant in one round.
struct Known<'a> {
    function: &'a Function,
    values: FxHashMap<ValueId, Value>,
}

impl Known<'_> {
    fn get(&self, value: ValueId) -> Option<Value> {
        self.function.constant(value).or(self.values.get(&value)).cloned()
    }

    fn fold(&self, module: &Module, evaluator: &mut Evaluator, inst: &Inst) -> Option<Vec<Value>> {
        if !module.is_pure(self.function, inst) && !matches!(inst.op, Op::ArrayGet(_)) {
            return None;
        }
        let args: Vec<_> = inst.args.iter().map(|&arg| self.get(arg)).collect::<Option<_>>()?;
        evaluator.evaluate(module, self.function, inst, &args).ok()
    }
}
