//! Blocks and the edges between them. A block that nothing leads to is never entered.

use udonc_ir::{BinaryOp, Block, BlockId, Comparison, Function, Target, Terminator, ValueId};
use udonc_program::Value;

use super::{Builder, Variable};

/// Control does not go on from here, so there is no block to add to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Diverged;

pub(crate) type Flow<T = ()> = Result<T, Diverged>;

#[derive(Default)]
pub(super) struct BlockState {
    pub(super) predecessors: Vec<BlockId>,
    pub(super) is_loop_header: bool,
    /// While a loop is open, the variables that its header's parameters stand for.
    pub(super) pending: Option<Vec<Variable>>,
}

impl Builder {
    pub(crate) fn current(&self) -> BlockId {
        self.current
    }

    pub(crate) fn block(&mut self) -> BlockId {
        let block = self.function.blocks.alloc(Block::default());
        self.blocks.insert(block, BlockState::default());
        block
    }

    /// Goes on in `block`, to which nothing more may jump.
    pub(crate) fn enter(&mut self, block: BlockId) -> Flow {
        if self.blocks[block].predecessors.is_empty() {
            return Err(Diverged);
        }
        self.current = block;
        Ok(())
    }

    /// Makes `from` lead to a new loop, in place of wherever it led, and goes on in its header.
    pub(crate) fn open_loop(&mut self, from: BlockId) -> BlockId {
        let header = self.block();
        self.current = from;
        self.jump(header);
        self.blocks[header].is_loop_header = true;
        self.blocks[header].pending = Some(Vec::new());
        self.current = header;
        header
    }

    /// Says that every jump back to `header` has been made.
    pub(crate) fn close_loop(&mut self, header: BlockId) {
        let pending = self.blocks[header].pending.take().expect("the loop is open");
        for (index, variable) in pending.into_iter().enumerate() {
            self.pass_on_edges(header, index, variable);
        }
    }

    pub(crate) fn terminate(&mut self, terminator: Terminator) -> Diverged {
        for target in terminator.targets() {
            let predecessors = &mut self.blocks[target.block].predecessors;
            if predecessors.last() != Some(&self.current) {
                predecessors.push(self.current);
            }
        }
        self.function.blocks[self.current].terminator = terminator;
        Diverged
    }

    /// Returns `results`, which also give the function its result types.
    pub(crate) fn finish(mut self, results: &[ValueId]) -> Function {
        self.return_values(results);
        Function {
            results: results.iter().map(|&result| self.ty(result)).collect(),
            ..self.function
        }
    }

    pub(crate) fn return_values(&mut self, results: &[ValueId]) -> Diverged {
        self.terminate(Terminator::Return(results.into()))
    }

    pub(crate) fn jump(&mut self, to: BlockId) -> Diverged {
        self.terminate(Terminator::Jump(Target::to(to)))
    }

    /// A constant condition makes no edge to the other block.
    pub(crate) fn branch(
        &mut self,
        condition: ValueId,
        then: BlockId,
        otherwise: BlockId,
    ) -> Diverged {
        match self.known(condition) {
            Some(&Value::Boolean(holds)) => self.jump(if holds { then } else { otherwise }),
            _ => self.terminate(Terminator::Branch {
                condition,
                then: Target::to(then),
                otherwise: Target::to(otherwise),
            }),
        }
    }

    /// Goes on if `condition` is `expected`, and to `otherwise` if not.
    pub(crate) fn go_on_if(
        &mut self,
        condition: ValueId,
        expected: bool,
        otherwise: BlockId,
    ) -> Flow {
        let next = self.block();
        let (then, otherwise) = if expected { (next, otherwise) } else { (otherwise, next) };
        self.branch(condition, then, otherwise);
        self.enter(next)
    }

    /// Builds `while condition { body }`, where the body does not diverge.
    pub(crate) fn repeat_while(
        &mut self,
        condition: impl FnOnce(&mut Self) -> ValueId,
        body: impl FnOnce(&mut Self),
    ) {
        let (header, exit) = (self.open_loop(self.current), self.block());
        let condition = condition(self);
        if self.go_on_if(condition, true, exit).is_ok() {
            body(self);
            self.jump(header);
        }
        self.close_loop(header);
        self.current = exit;
    }

    /// Builds `for index in 0..count { body }`, where the body does not diverge.
    pub(crate) fn for_each_index(&mut self, count: ValueId, body: impl FnOnce(&mut Self, ValueId)) {
        let (zero, one) = (self.literal(0), self.literal(1));
        let next = self.variable_with(zero);
        self.repeat_while(
            |ir| {
                let index = ir.read(next);
                ir.compare(Comparison::Lt, index, count)
            },
            |ir| {
                let index = ir.read(next);
                body(ir, index);
                let index = ir.binary(BinaryOp::Add, index, one);
                ir.write(next, index);
            },
        );
    }

    /// Builds `if condition { body }`, where the body does not diverge.
    pub(crate) fn when(&mut self, condition: ValueId, body: impl FnOnce(&mut Self)) {
        let end = self.block();
        if self.go_on_if(condition, true, end).is_ok() {
            body(self);
            self.jump(end);
        }
        self.current = end;
    }
}
