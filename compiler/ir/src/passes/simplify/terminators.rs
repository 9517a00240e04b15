//! Branches and switches whose outcome is known, or that can test something cheaper.

use super::Simplifier;
use crate::{Op, Target, Terminator};

impl Simplifier<'_> {
    pub(super) fn terminator(&mut self) {
        let mut terminator = std::mem::take(&mut self.function.blocks[self.block].terminator);
        terminator.for_each_use_mut(|value| *value = self.resolve(*value));
        self.trim(&mut terminator);
        let decided = self.facts().decide(self.function, &terminator);
        let chosen = decided.map(|index| terminator.target(index));
        if let Some(target) = chosen.or_else(|| self.only_way_on(&terminator)) {
            terminator = Terminator::Jump(target.clone());
            self.changed = true;
        }
        self.function.blocks[self.block].terminator = terminator;
    }

    fn trim(&mut self, terminator: &mut Terminator) {
        match terminator {
            Terminator::Branch { condition, then, otherwise } => {
                if let Some(opposite) = self.as_unary(Op::Not, *condition) {
                    *condition = opposite;
                    std::mem::swap(then, otherwise);
                    self.changed = true;
                }
            }
            Terminator::Switch { value, cases, default } => {
                let range = self.range(*value).expect("a switch is on an integer");
                cases.retain(|(case, target)| range.contains((*case).into()) && target != default);
            }
            _ => {}
        }
    }

    /// The target of a branch or a switch whose others are the same, or never reached.
    fn only_way_on<'t>(&self, terminator: &'t Terminator) -> Option<&'t Target> {
        terminator.operands().first()?;
        let mut live = terminator.targets().filter(|target| {
            let block = &self.function.blocks[target.block];
            target.block == self.block
                || !(block.insts.is_empty() && matches!(block.terminator, Terminator::Unreachable))
        });
        let first = live.next()?;
        live.all(|target| target == first).then_some(first)
    }
}
