//! Functions that have no body in the source, and take no parameters.

use udonc_ir::{FuncId, Function, GlobalId, Values};
use udonc_sema::FieldId;

use super::value::{Part, Parts};
use super::{Lowerer, Program};
use crate::builder::Flow;

impl Program<'_> {
    /// The id of a function that is yet to be lowered.
    pub(super) fn reserve(&mut self, name: &str) -> FuncId {
        self.module.functions.alloc(Function::new(name.into()))
    }

    /// A function with no result.
    pub(super) fn procedure(
        &mut self,
        name: &str,
        body: impl FnOnce(&mut Lowerer) -> Flow,
    ) -> FuncId {
        let id = self.reserve(name);
        self.define_procedure(id, body);
        id
    }

    pub(super) fn define_procedure(&mut self, id: FuncId, body: impl FnOnce(&mut Lowerer) -> Flow) {
        let mut lowerer = Lowerer::new(self, self.module.functions[id].name.clone(), self.blame);
        let results = body(&mut lowerer).map(|()| Values::new());
        lowerer.finish(id, results, &[], Vec::new());
    }

    /// A function that only sets a flag.
    pub(super) fn raiser(&mut self, name: &str, flag: GlobalId) -> FuncId {
        self.procedure(name, |lowerer| {
            lowerer.ir.set_flag(flag, true);
            Ok(())
        })
    }

    /// A function that gives a value of the field's type.
    pub(super) fn field_value(
        &mut self,
        field: FieldId,
        body: impl FnOnce(&mut Lowerer) -> Flow<Parts>,
    ) -> Flow<FuncId> {
        let field = self.checked.field(field);
        let (id, reps) = (self.reserve(&field.name), self.reps(&field.ty)?);
        let mut lowerer = Lowerer::new(self, field.name.clone(), field.span);
        let results = body(&mut lowerer).map(|parts| parts.iter().map(Part::value).collect());
        lowerer.finish(id, results, &reps, Vec::new());
        Ok(id)
    }
}
