//! Checks the IR's invariants, in the functions that the entries reach:
//!
//! - a computed value is defined once, and its definition dominates its uses;
//! - nothing jumps to the entry block, and a switch's cases are distinct;
//! - operands, results, block arguments and returned values agree in number and type.
//!
//! Types agree exactly, except that an `object[]` takes anything and externs take what they like.

use std::fmt;

use la_arena::ArenaMap;
use rustc_hash::FxHashSet;
use udonc_program::Type;

use crate::op::conversion_exists;
use crate::print::{Printer, block_name};
use crate::{
    BinaryOp, BlockId, CallGraph, Cfg, Comparison, Function, Inst, Module, Op, Ownership,
    Terminator, ValueId,
};

/// A broken invariant, which is a bug in the compiler.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyError(String);

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for VerifyError {}

pub fn verify(module: &Module) -> Result<(), VerifyError> {
    for entry in &module.entries {
        let function = &module.functions[entry.function];
        if entry.params.len() != function.params().len()
            || entry.results.len() != function.results.len()
        {
            return Err(VerifyError(format!("entry `{}` does not fit its function", entry.export)));
        }
    }
    CallGraph::new(module)
        .bottom_up()
        .try_for_each(|id| verify_function(module, &module.functions[id]))
}

/// The functions that it calls must have their parameters and results.
pub(crate) fn verify_function(module: &Module, function: &Function) -> Result<(), VerifyError> {
    let cfg = Cfg::new(function);
    let mut verifier = Verifier { module, function, cfg: &cfg, defined_in: ArenaMap::new() };
    cfg.reverse_postorder().iter().try_for_each(|&block| {
        verifier.block(block).map_err(|problem| {
            let (name, block, text) = (&function.name, block_name(block), module.display(function));
            VerifyError(format!("in `{name}`, {block}: {problem}\n{text}"))
        })
    })
}

type Check = Result<(), &'static str>;

fn require(holds: bool, problem: &'static str) -> Check {
    if holds { Ok(()) } else { Err(problem) }
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    cfg: &'a Cfg,
    defined_in: ArenaMap<ValueId, BlockId>,
}

impl<'a> Verifier<'a> {
    fn block(&mut self, id: BlockId) -> Result<(), String> {
        let block = &self.function.blocks[id];
        let printer = Printer { module: self.module, function: self.function };
        self.define(id, &block.params)?;
        for inst in &block.insts {
            self.inst(id, inst)
                .map_err(|problem| format!("`{}`: {problem}", printer.inst(inst)))?;
        }
        self.terminator(id, &block.terminator)
            .map_err(|problem| format!("`{}`: {problem}", printer.terminator(&block.terminator)))
    }

    fn define(&mut self, block: BlockId, values: &[ValueId]) -> Check {
        values.iter().try_for_each(|&value| {
            require(self.function.is_computed(value), "a constant is defined")?;
            require(self.defined_in.insert(value, block).is_none(), "a value is defined twice")
        })
    }

    fn uses(&self, block: BlockId, mut values: impl Iterator<Item = ValueId>) -> Check {
        let is_available = |value| {
            !self.function.is_computed(value)
                || self.defined_in.get(value).is_some_and(|&at| self.cfg.dominates(at, block))
        };
        require(values.all(is_available), "a use is not dominated by its definition")
    }

    fn types(&self, values: &[ValueId]) -> Vec<&'a Type> {
        values.iter().map(|&value| self.function.ty(value)).collect()
    }

    fn inst(&mut self, block: BlockId, inst: &Inst) -> Check {
        self.uses(block, inst.args.iter().copied())?;
        let fits = self.fits(inst.op, &self.types(&inst.args), &self.types(&inst.results));
        require(fits, "the operands or results do not fit the operation")?;
        self.define(block, &inst.results)
    }

    fn fits(&self, op: Op, args: &[&Type], results: &[&Type]) -> bool {
        use Type::{Boolean, Double, Int32, Int64, Single};
        let is_array = |ty: &Type| ty.element().is_some();
        match (op, args, results) {
            (Op::Neg, [a @ (Int32 | Int64 | Single | Double)], [result]) => a == result,
            (Op::Not, [Boolean], [Boolean]) | (Op::Retype, [_], [_]) => true,
            (Op::Binary(op), [a, b], [result]) => a == result && binary_fits(op, a, b),
            (Op::Compare(Comparison::Eq | Comparison::Ne), [a, b], [Boolean]) => {
                a == b && a.copies_fast()
            }
            (Op::Compare(_), [a, b], [Boolean]) => {
                a == b && a.primitive_size().is_some() && **a != Boolean
            }
            (Op::Convert, [from], [to]) => conversion_exists(from, to),
            (Op::Concat, _, [Type::String]) => args.iter().all(|ty| **ty == Type::String),
            (Op::Opaque | Op::Ownership(Ownership::Own | Ownership::Claim), [a], [b]) => a == b,
            (Op::Ownership(Ownership::Touch(_)), [], []) => true,
            (Op::ArrayNew, [Int32], [array]) | (Op::ArrayLength, [array], [Int32]) => {
                is_array(array)
            }
            (Op::ArrayGet(_), [array, Int32], [element]) => array.element() == Some(element),
            (Op::ArraySet(_), [Type::Array(element), Int32, value], []) => {
                **element == Type::Object || **element == **value
            }
            (Op::ArrayCopy, [from, Int32, to, Int32, Int32], [])
            | (Op::ArrayClone, [from], [to]) => is_array(from) && from == to,
            (Op::Load(global), [], [ty]) | (Op::Store(global), [ty], []) => {
                self.module.globals[global].ty == **ty
            }
            (Op::Call(callee), ..) => {
                let callee = &self.module.functions[callee];
                callee.params().iter().map(|&param| callee.ty(param)).eq(args.iter().copied())
                    && callee.results.iter().eq(results.iter().copied())
            }
            (Op::Extern(id), ..) => self.module[id].params.len() == args.len(),
            _ => false,
        }
    }

    fn terminator(&self, block: BlockId, terminator: &Terminator) -> Check {
        self.uses(block, terminator.uses())?;
        for target in terminator.targets() {
            require(target.block != self.function.entry, "it jumps to the entry block")?;
            let params = &self.function.blocks[target.block].params;
            require(self.types(&target.args) == self.types(params), "the arguments do not fit")?;
        }
        let operands = self.types(terminator.operands());
        let fits = match terminator {
            Terminator::Branch { .. } => operands == [&Type::Boolean],
            Terminator::Switch { cases, .. } => {
                let mut seen = FxHashSet::default();
                require(cases.iter().all(|(case, _)| seen.insert(case)), "a case is repeated")?;
                operands == [&Type::Int32]
            }
            Terminator::Return(_) => self.function.results.iter().eq(operands),
            _ => true,
        };
        require(fits, "an operand has the wrong type")
    }
}

fn binary_fits(op: BinaryOp, left: &Type, right: &Type) -> bool {
    let is_integer = matches!(left, Type::Int32 | Type::UInt32 | Type::Int64 | Type::UInt64);
    let is_float = matches!(left, Type::Single | Type::Double);
    match op {
        BinaryOp::Shl | BinaryOp::Shr => is_integer && *right == Type::Int32,
        _ if left != right => false,
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div => is_integer || is_float,
        BinaryOp::Rem => *left == Type::Int32 || is_float,
        BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => is_integer || *left == Type::Boolean,
    }
}
