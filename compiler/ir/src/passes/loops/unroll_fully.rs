//! Replaces a loop of a few known rounds with that many copies of its body.
//!
//! The copies keep their tests and the loop stays behind them, so a wrong count would only waste
//! code. Folding removes both.

use rustc_hash::FxHashMap;
use udonc_program::{Reach, Value};

use super::{Nest, Shape};
use crate::evaluate::Evaluator;
use crate::passes::Budget;
use crate::ssa::Copier;
use crate::{Function, Module, Op, ValueId};

const MAX_ROUNDS: usize = 32;
/// The most code that the copies may leave, by the heat around the loop.
const LIMITS: [usize; 3] = [40, 160, 280];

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
        let heat = heat + shape.depth() - 1;
        let limit = LIMITS[heat.min(2) as usize];
        if let Some((rounds, size)) = rehearse(function, module, evaluator, &shape, limit)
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

/// Runs the loop on its constants. Gives how often the header runs and how much code would be left.
fn rehearse(
    function: &Function,
    module: &Module,
    evaluator: &mut Evaluator,
    shape: &Shape,
    limit: usize,
) -> Option<(usize, usize)> {
    let mut known: FxHashMap<ValueId, Value> = FxHashMap::default();
    let lookup = |known: &FxHashMap<_, Value>, value| {
        function.constant(value).or(known.get(&value)).cloned()
    };
    let mut edge = shape.edge(function, shape.preheader);
    let mut size = 0;
    for round in 1..=MAX_ROUNDS + 1 {
        let params = function.blocks[shape.header].params.iter().zip(&edge.args);
        known = params.filter_map(|(&param, &arg)| Some((param, lookup(&known, arg)?))).collect();
        let mut is_tested = false;
        for &id in shape.blocks {
            for inst in &function.blocks[id].insts {
                let folds = module.effects(function, inst).reach == Reach::Pure
                    || matches!(inst.op, Op::ArrayGet(_));
                let args: Option<Vec<_>> =
                    inst.args.iter().map(|&arg| lookup(&known, arg).filter(|_| folds)).collect();
                match args
                    .filter(|_| folds)
                    .and_then(|args| evaluator.evaluate(module, function, inst, &args).ok())
                {
                    Some(results) => known.extend(inst.results.iter().copied().zip(results)),
                    None => size += usize::from(!matches!(inst.op, Op::Load(_))),
                }
            }
            let test = shape.exit_test(function, id).filter(|_| shape.always_runs(id));
            match test.and_then(|(condition, stays)| {
                Some(lookup(&known, condition)? == Value::Boolean(stays))
            }) {
                Some(true) => is_tested = true,
                Some(false) => return (size <= limit).then_some((round, size)),
                None => size += function.blocks[id].terminator.targets().count() / 2,
            }
        }
        if size > limit || !is_tested {
            break;
        }
        edge = shape.edge(function, shape.latch);
    }
    None
}
