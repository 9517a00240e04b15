//! Replaces a chain of operations on one small integer, such as `(1 << n) - 1`, with a look-up in a
//! constant table. Reading an element costs what any one operation does.

use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use udonc_program::{Array, Type, Value};

use super::Budget;
use crate::analysis::{Definitions, Facts, UseCounts, Walk};
use crate::evaluate::Evaluator;
use crate::id_set::IdSet;
use crate::integer::Range;
use crate::{Bounds, Cfg, Function, Inst, Loops, Module, Op, ValueId};

const INDEXES: Range = Range { low: 0, high: 255 };
const MAX_CHAIN: usize = 8;
/// How many elements count as one instruction against the budget.
const ELEMENTS_PER_INST: usize = 16;

/// The tables of a module, by their elements.
#[derive(Default)]
pub(super) struct Tables(FxHashMap<Vec<Value>, Array>);

/// Instructions whose only computed operand is the result of the next, or for the last, `index`.
struct Chain {
    insts: Vec<Inst>,
    index: ValueId,
    range: Range,
    heat: u32,
}

pub(super) fn run(
    function: &mut Function,
    module: &Module,
    tables: &mut Tables,
    evaluator: &mut Evaluator,
    heat: u32,
    budget: &mut Budget,
) -> bool {
    let mut lookups = ArenaMap::new();
    let mut absorbed = IdSet::default();
    for chain in find(function, module, heat).into_iter().rev() {
        let result = chain.insts[0].results[0];
        if !absorbed.contains(result)
            && let Some(elements) = tabulate(function, module, evaluator, &chain)
            && (tables.0.contains_key(&elements)
                || budget.spend(elements.len() / ELEMENTS_PER_INST, chain.heat))
        {
            let ty = function.ty(result);
            let new = |elements: &Vec<Value>| Array::from_values(ty, elements.iter().cloned());
            let table = tables.0.entry(elements).or_insert_with_key(new);
            let table = function.new_constant(ty.array_of(), Value::Array(table.clone()));
            lookups.insert(result, smallvec![table, chain.index]);
            absorbed.extend(chain.insts.iter().map(|inst| inst.results[0]));
        }
    }
    for inst in function.blocks.values_mut().flat_map(|block| &mut block.insts) {
        if let Some(args) = inst.results.first().and_then(|&result| lookups.remove(result)) {
            (inst.op, inst.args) = (Op::ArrayGet(Bounds::Known), args);
        }
    }
    !absorbed.is_empty()
}

fn find(function: &Function, module: &Module, heat: u32) -> Vec<Chain> {
    let cfg = Cfg::new(function);
    let mut chains = Vec::new();
    if heat == 0 && !cfg.has_cycle() {
        return chains;
    }
    let finder = Finder {
        function,
        module,
        loops: Loops::new(&cfg),
        uses: UseCounts::new(function),
        definitions: Definitions::new(function),
    };
    let mut walk = Walk::new(module, function, &cfg);
    for block in cfg.dominator_preorder() {
        if walk.enter(function, block) {
            let heat = heat + finder.loops.depth(block);
            for inst in &function.blocks[block].insts {
                if heat > 0 {
                    chains.extend(finder.longest_chain(&walk.facts, inst, heat));
                }
                walk.facts.learn(module, function, inst);
            }
            walk.leave(function, block);
        }
    }
    chains
}

struct Finder<'a> {
    function: &'a Function,
    module: &'a Module,
    loops: Loops,
    uses: UseCounts,
    definitions: Definitions,
}

impl Finder<'_> {
    fn longest_chain(&self, facts: &Facts, last: &Inst, heat: u32) -> Option<Chain> {
        let link = |inst| Some((inst, self.variable(inst)?));
        let earlier = |&(_, value): &(&Inst, ValueId)| {
            link(self.definitions.inst(self.function, value).filter(|_| self.uses.of(value) == 1)?)
        };
        let links: Vec<_> = std::iter::successors(link(last), earlier).take(MAX_CHAIN).collect();
        (2..=links.len()).rev().find_map(|length| {
            let (_, index) = links[length - 1];
            let range = facts.range(self.function, index)?;
            if *self.function.ty(index) != Type::Int32 || !INDEXES.includes(range) {
                return None;
            }
            let insts = links[..length].iter().map(|&(inst, _)| inst.clone()).collect();
            Some(Chain { insts, index, range, heat })
        })
    }

    /// The only computed operand of a pure instruction with one plain result.
    fn variable(&self, inst: &Inst) -> Option<ValueId> {
        let mut computed =
            inst.args.iter().copied().filter(|&arg| self.function.constant(arg).is_none());
        let value = computed.next().filter(|&value| computed.all(|other| other == value))?;
        let &[result] = inst.results.as_slice() else { return None };
        let is_plain = self.function.ty(result).primitive_size().is_some();
        let is_pure = self.module.is_pure(self.function, inst);
        (is_plain && is_pure && self.module.is_removable(self.function, inst)).then_some(value)
    }
}

fn tabulate(
    function: &Function,
    module: &Module,
    evaluator: &mut Evaluator,
    chain: &Chain,
) -> Option<Vec<Value>> {
    let mut apply = |value: Value, inst: &Inst| {
        let operand = |&arg: &ValueId| function.constant(arg).unwrap_or(&value).clone();
        let args: Vec<_> = inst.args.iter().map(operand).collect();
        evaluator.evaluate(module, function, inst, &args).ok()?.pop()
    };
    // The elements below the range are never read, and the chain might fail on their indexes.
    let indexes = (0..=chain.range.high).map(|index| index.max(chain.range.low) as i32);
    indexes
        .map(|index| chain.insts.iter().rev().try_fold(Value::Int32(index), &mut apply))
        .collect()
}
