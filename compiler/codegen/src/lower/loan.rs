//! The check on a field that is passed as `&mut`. It waits until every function has been lowered.

use udonc_ir::{FuncId, GlobalId, Module};
use udonc_syntax::{Diagnostic, Span};

use super::globals::field_of_symbol;
use crate::errors::Problem;
use crate::usage::Usages;

/// A field that has been copied into a call, and so must not be reached another way during it.
pub(super) struct Loan {
    pub(super) global: GlobalId,
    pub(super) callee: FuncId,
    pub(super) span: Span,
}

impl Loan {
    pub(super) fn conflict(&self, module: &Module, usages: &Usages) -> Option<Diagnostic> {
        let usage = &usages[self.callee];
        let field = field_of_symbol(&module.globals[self.global].name).into();
        let callee = module.functions[self.callee].name.clone();
        match (usage.uses(self.global), usage.reenters) {
            (true, _) => Some(Problem::FieldInUse { field, callee }.at(self.span)),
            (_, true) => Some(Problem::FieldAcrossReentry { field, callee }.at(self.span)),
            _ => None,
        }
    }
}
