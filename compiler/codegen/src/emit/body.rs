//! A function out of SSA: externs, calls and moves over variables, each of which gets one slot.
//!
//! A step reads its inputs, then may run other code, then writes its outputs. So an output may
//! share a slot with an input that is not needed again.

use la_arena::{Arena, Idx};
use smallvec::SmallVec;
use udonc_asm::SlotId;
use udonc_ir::{FuncId, HaltReason, LocationId};
use udonc_program::{Effects, Failure, Reach, Type, Value};

use super::kinds::Kind;

pub(super) type Var = Idx<VarData>;
pub(super) type BlockId = Idx<Block>;

#[derive(Debug, Default)]
pub(super) struct Body {
    pub(super) vars: Arena<VarData>,
    pub(super) blocks: Arena<Block>,
    /// Every block. The first is the entry, and nothing jumps to it.
    pub(super) order: Vec<BlockId>,
    pub(super) params: Vec<Var>,
    /// What [`Exit::Return`] reads.
    pub(super) results: Vec<Var>,
}

#[derive(Debug)]
pub(super) struct VarData {
    pub(super) kind: Kind,
    pub(super) home: Home,
}

/// No two variables of a body have the same fixed slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    Free,
    /// A parameter or result of a function that has its slots already.
    Frame(SlotId),
    Global(SlotId),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Operand {
    Var(Var),
    /// A slot that no variable of this body is ever given.
    Reserved(SlotId),
    Constant(Type, Value),
    /// As the source of a move, it leaves the slot as it is.
    Undefined,
}

#[derive(Debug, Default)]
pub(super) struct Block {
    pub(super) steps: Vec<Step>,
    pub(super) exit: Exit,
    /// An estimate of how often it runs in one call.
    pub(super) frequency: f64,
}

#[derive(Debug)]
pub(super) enum Step {
    /// The caller has written the parameters.
    Enter(Vec<Var>),
    /// All at once.
    Moves(Vec<Move>),
    Extern(ExternCall),
    Call(Call),
}

#[derive(Debug)]
pub(super) struct Move {
    pub(super) to: Var,
    pub(super) from: Operand,
}

#[derive(Debug)]
pub(super) struct ExternCall {
    pub(super) signature: String,
    /// The opposite comparison, if only one branch reads the result.
    pub(super) inverse: Option<String>,
    pub(super) operands: SmallVec<[(Operand, Access); 3]>,
    pub(super) effects: Effects,
    pub(super) location: Option<LocationId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    Update,
    /// Read, and written back unchanged after the result.
    Restore,
}

#[derive(Debug)]
pub(super) struct Call {
    pub(super) callee: FuncId,
    pub(super) params: Vec<Var>,
    pub(super) results: Vec<Var>,
    /// Whether the callee may call this function again.
    pub(super) is_recursive: bool,
    /// Whether values wait on the recursion stack until it returns.
    pub(super) deepens: bool,
    pub(super) location: LocationId,
}

/// Each target of a branch or a table is a block for that edge, and has the edge's frequency.
#[derive(Debug, Default)]
pub(super) enum Exit {
    Jump(BlockId),
    Branch {
        condition: Operand,
        then: BlockId,
        otherwise: BlockId,
        is_invertible: bool,
    },
    Table {
        index: Operand,
        targets: Vec<BlockId>,
    },
    Return,
    Halt(HaltReason, LocationId),
    #[default]
    Unreachable,
}

impl Body {
    pub(super) fn new_var(&mut self, kind: Kind) -> Var {
        self.vars.alloc(VarData { kind, home: Home::Free })
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = &Step> {
        self.blocks.values().flat_map(|block| &block.steps)
    }

    pub(super) fn exit_reads(&self, block: BlockId) -> SmallVec<[Var; 4]> {
        match &self.blocks[block].exit {
            Exit::Branch { condition: operand, .. } | Exit::Table { index: operand, .. } => {
                operand.var().into_iter().collect()
            }
            Exit::Return => self.results.iter().copied().collect(),
            Exit::Jump(_) | Exit::Halt(..) | Exit::Unreachable => SmallVec::new(),
        }
    }
}

impl Home {
    pub(super) fn slot(self) -> Option<SlotId> {
        match self {
            Home::Free => None,
            Home::Frame(slot) | Home::Global(slot) => Some(slot),
        }
    }

    pub(super) fn is_global(self) -> bool {
        matches!(self, Home::Global(_))
    }
}

impl Operand {
    pub(super) fn int(value: i32) -> Operand {
        Operand::Constant(Type::Int32, Value::Int32(value))
    }

    pub(super) fn var(&self) -> Option<Var> {
        if let Operand::Var(var) = *self { Some(var) } else { None }
    }
}

impl Step {
    /// An extern that cannot fail, with its result if it has one.
    pub(super) fn helper(
        signature: String,
        inputs: impl IntoIterator<Item = Operand>,
        result: Option<Var>,
    ) -> Step {
        Step::Extern(ExternCall::new(signature, inputs, result))
    }

    pub(super) fn reads(&self) -> SmallVec<[Var; 4]> {
        match self {
            Step::Enter(_) => SmallVec::new(),
            Step::Moves(moves) => moves.iter().filter_map(|it| it.from.var()).collect(),
            Step::Extern(call) => call.vars(|access| access != Access::Write),
            Step::Call(call) => call.params.iter().copied().collect(),
        }
    }

    pub(super) fn writes(&self) -> SmallVec<[Var; 4]> {
        match self {
            Step::Enter(vars) | Step::Call(Call { results: vars, .. }) => {
                vars.iter().copied().collect()
            }
            Step::Moves(moves) => moves.iter().map(|it| it.to).collect(),
            Step::Extern(call) => call.vars(|it| matches!(it, Access::Write | Access::Update)),
        }
    }

    /// Whether the globals must be up to date before it: other code may look, or it may halt.
    pub(super) fn observes_globals(&self) -> bool {
        match self {
            Step::Enter(_) | Step::Call(_) => true,
            Step::Moves(_) => false,
            Step::Extern(call) => call.reenters() || call.effects.failure == Failure::Possible,
        }
    }
}

impl ExternCall {
    pub(super) fn new(
        signature: String,
        inputs: impl IntoIterator<Item = Operand>,
        result: Option<Var>,
    ) -> ExternCall {
        let inputs = inputs.into_iter().map(|input| (input, Access::Read));
        let operands = inputs.chain(result.map(|var| (Operand::Var(var), Access::Write))).collect();
        ExternCall { signature, inverse: None, operands, effects: Effects::PURE, location: None }
    }

    pub(super) fn reenters(&self) -> bool {
        self.effects.reach == Reach::Reenters
    }

    /// Whether it looks at the addresses of its operands after a nested event has overwritten them.
    pub(super) fn needs_repair(&self) -> bool {
        self.reenters() && self.operands.iter().any(|&(_, access)| access != Access::Read)
    }

    pub(super) fn vars(&self, wanted: impl Fn(Access) -> bool) -> SmallVec<[Var; 4]> {
        let operands = self.operands.iter().filter(|&&(_, access)| wanted(access));
        operands.filter_map(|(operand, _)| operand.var()).collect()
    }
}

impl Exit {
    pub(super) fn successors(&self) -> SmallVec<[BlockId; 2]> {
        match self {
            Exit::Jump(target) => [*target].into_iter().collect(),
            Exit::Branch { then, otherwise, .. } => [*then, *otherwise].into(),
            Exit::Table { targets, .. } => targets.iter().copied().collect(),
            Exit::Return | Exit::Halt(..) | Exit::Unreachable => SmallVec::new(),
        }
    }
}
