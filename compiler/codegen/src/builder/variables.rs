//! Turns assignments to variables into SSA form as they are made.
//!
//! The method is that of Braun et al., "Simple and Efficient Construction of Static Single
//! Assignment Form". Block parameters that turn out to be needless are left to `udonc_ir::tidy`.

use udonc_ir::{BlockId, ValueId, Values};

use super::Builder;
use crate::rep::Rep;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variable(u32);

pub(super) struct VariableData {
    rep: Rep,
    /// It dominates every use, and the variable has no value before it.
    birth: BlockId,
    writes: u32,
}

impl Builder {
    pub(crate) fn variable(&mut self, rep: Rep, birth: BlockId) -> Variable {
        self.variables.push(VariableData { rep, birth, writes: 0 });
        Variable(self.variables.len() as u32 - 1)
    }

    pub(crate) fn variable_with(&mut self, value: ValueId) -> Variable {
        let variable = self.variable(self.rep(value), self.current);
        self.write(variable, value);
        variable
    }

    pub(crate) fn write(&mut self, variable: Variable, value: ValueId) {
        self.variables[variable.0 as usize].writes += 1;
        self.definitions.insert((self.current, variable), value);
    }

    pub(crate) fn is_reassigned(&self, variable: Variable) -> bool {
        self.variables[variable.0 as usize].writes > 1
    }

    pub(crate) fn read(&mut self, variable: Variable) -> ValueId {
        self.read_at(self.current, variable)
    }

    fn read_at(&mut self, block: BlockId, variable: Variable) -> ValueId {
        if let Some(&value) = self.definitions.get(&(block, variable)) {
            return value;
        }
        let value = crate::with_stack(|| self.read_on_entry(block, variable));
        self.definitions.insert((block, variable), value);
        value
    }

    fn read_on_entry(&mut self, block: BlockId, variable: Variable) -> ValueId {
        let data = &self.variables[variable.0 as usize];
        let (rep, state) = (data.rep.clone(), &mut self.blocks[block]);
        if block == data.birth || state.predecessors.is_empty() {
            return self.placeholder(&rep);
        }
        if let Some(pending) = &mut state.pending {
            pending.push(variable);
            return self.block_param(block, &rep);
        }
        // Only a loop's header can be asked again while its predecessors are being asked.
        if !state.is_loop_header {
            let predecessors = state.predecessors.clone();
            let values: Values =
                predecessors.iter().map(|&it| self.read_at(it, variable)).collect();
            if let Some(&value) = self.definitions.get(&(block, variable)) {
                return value;
            }
            if values.iter().all(|&value| value == values[0]) {
                return values[0];
            }
        }
        let param = self.block_param(block, &rep);
        self.definitions.insert((block, variable), param);
        self.pass_on_edges(block, self.function.blocks[block].params.len() - 1, variable);
        param
    }

    pub(crate) fn block_param(&mut self, block: BlockId, rep: &Rep) -> ValueId {
        let param = self.new_value(rep);
        self.function.blocks[block].params.push(param);
        param
    }

    /// Makes every edge into `block` pass the value of `variable` as its argument `index`.
    pub(super) fn pass_on_edges(&mut self, block: BlockId, index: usize, variable: Variable) {
        for predecessor in self.blocks[block].predecessors.clone() {
            let value = self.read_at(predecessor, variable);
            let targets = self.function.blocks[predecessor].terminator.targets_mut();
            for target in targets.filter(|target| target.block == block) {
                debug_assert_eq!(target.args.len(), index, "arguments are added in order");
                target.args.push(value);
            }
        }
    }
}
