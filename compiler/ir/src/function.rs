//! Functions in SSA form, with block parameters in place of phis.

use la_arena::{Arena, Idx};
use smallvec::SmallVec;
use udonc_program::{Type, Value};
use udonc_syntax::SmolStr;

use crate::{LocationId, Op};

pub type BlockId = Idx<Block>;
pub type ValueId = Idx<ValueData>;
pub type Values = SmallVec<[ValueId; 4]>;

/// The entry block's parameters are the function's, and nothing jumps to it. Blocks that it does
/// not reach are ignored.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: SmolStr,
    pub results: Vec<Type>,
    pub inline: Inline,
    pub entry: BlockId,
    pub blocks: Arena<Block>,
    pub values: Arena<ValueData>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inline {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Clone, Debug)]
pub struct ValueData {
    pub ty: Type,
    pub kind: ValueKind,
}

#[derive(Clone, Debug)]
pub enum ValueKind {
    /// A block's parameter or an instruction's result.
    Computed,
    /// Available everywhere, and not interned. A constant array is never written.
    Constant(Value),
    /// Any value of the type, or null. It is passed and stored, but decides nothing.
    Undefined,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub params: Vec<ValueId>,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub args: Values,
    pub results: Values,
    pub location: LocationId,
}

#[derive(Clone, Debug, Default)]
pub enum Terminator {
    Jump(Target),
    Branch {
        condition: ValueId,
        then: Target,
        otherwise: Target,
    },
    /// On an `Int32`. The cases are distinct, and in no order.
    Switch {
        value: ValueId,
        cases: Vec<(i32, Target)>,
        default: Target,
    },
    Return(Values),
    /// Stops the behaviour for good, as an exception does.
    Halt {
        reason: HaltReason,
        location: LocationId,
    },
    /// Control never gets here.
    #[default]
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HaltReason {
    /// Its message has been logged.
    Panic,
    /// Nothing has been logged, so a checked array access that fails instead does as well.
    IndexOutOfBounds,
    DivisionOverflow,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub block: BlockId,
    pub args: Vec<ValueId>,
}

impl Function {
    /// A function with an empty entry block.
    pub fn new(name: SmolStr) -> Function {
        let mut blocks = Arena::new();
        let entry = blocks.alloc(Block::default());
        Function {
            name,
            results: Vec::new(),
            inline: Inline::Auto,
            entry,
            blocks,
            values: Arena::new(),
        }
    }

    pub fn params(&self) -> &[ValueId] {
        &self.blocks[self.entry].params
    }

    pub fn new_value(&mut self, ty: Type) -> ValueId {
        self.values.alloc(ValueData { ty, kind: ValueKind::Computed })
    }

    pub fn new_constant(&mut self, ty: Type, value: Value) -> ValueId {
        self.values.alloc(ValueData { ty, kind: ValueKind::Constant(value) })
    }

    pub fn new_undefined(&mut self, ty: Type) -> ValueId {
        self.values.alloc(ValueData { ty, kind: ValueKind::Undefined })
    }

    pub fn ty(&self, value: ValueId) -> &Type {
        &self.values[value].ty
    }

    pub fn constant(&self, value: ValueId) -> Option<&Value> {
        match &self.values[value].kind {
            ValueKind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// Calls `visit` on every operand of every instruction and terminator.
    pub fn for_each_use_mut(&mut self, mut visit: impl FnMut(&mut ValueId)) {
        self.blocks.values_mut().for_each(|block| block.for_each_use_mut(&mut visit));
    }
}

impl Target {
    /// A jump with no arguments.
    pub fn to(block: BlockId) -> Target {
        Target { block, args: Vec::new() }
    }
}

impl Terminator {
    #[inline]
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        (0..self.target_count()).map(|position| self.target(position))
    }

    pub fn targets_mut(&mut self) -> impl Iterator<Item = &mut Target> {
        let (cases, others): (&mut [(i32, Target)], _) = match self {
            Terminator::Jump(target) => (&mut [], [Some(target), None]),
            Terminator::Branch { then, otherwise, .. } => (&mut [], [Some(then), Some(otherwise)]),
            Terminator::Switch { cases, default, .. } => (cases, [Some(default), None]),
            _ => (&mut [], [None, None]),
        };
        cases.iter_mut().map(|(_, target)| target).chain(others.into_iter().flatten())
    }

    #[inline]
    fn target_count(&self) -> usize {
        match self {
            Terminator::Jump(_) => 1,
            Terminator::Branch { .. } => 2,
            Terminator::Switch { cases, .. } => cases.len() + 1,
            _ => 0,
        }
    }

    /// One of [`Terminator::targets`], in constant time however many cases there are.
    #[inline]
    pub(crate) fn target(&self, position: usize) -> &Target {
        match self {
            Terminator::Jump(target) => target,
            Terminator::Branch { then, otherwise, .. } => [then, otherwise][position],
            Terminator::Switch { cases, default, .. } => {
                cases.get(position).map_or(default, |(_, target)| target)
            }
            _ => unreachable!("the terminator has no target"),
        }
    }

    pub(crate) fn target_mut(&mut self, position: usize) -> &mut Target {
        match self {
            Terminator::Switch { cases, default, .. } => {
                cases.get_mut(position).map_or(default, |(_, target)| target)
            }
            _ => self.targets_mut().nth(position).expect("the terminator has that target"),
        }
    }

    /// The values that the terminator itself reads, without its targets' arguments.
    #[inline]
    pub fn operands(&self) -> &[ValueId] {
        match self {
            Terminator::Branch { condition: value, .. } | Terminator::Switch { value, .. } => {
                std::slice::from_ref(value)
            }
            Terminator::Return(values) => values,
            _ => &[],
        }
    }

    /// Its operands, then its targets' arguments.
    pub fn uses(&self) -> impl Iterator<Item = ValueId> {
        self.operands().iter().chain(self.targets().flat_map(|target| &target.args)).copied()
    }

    pub fn for_each_use_mut(&mut self, mut visit: impl FnMut(&mut ValueId)) {
        match self {
            Terminator::Branch { condition: value, .. } | Terminator::Switch { value, .. } => {
                visit(value);
            }
            Terminator::Return(values) => values.iter_mut().for_each(&mut visit),
            _ => {}
        }
        self.targets_mut().flat_map(|target| &mut target.args).for_each(visit);
    }
}
