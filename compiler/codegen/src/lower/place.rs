//! The places that expressions name.

use std::rc::Rc;

use udonc_ir::Terminator;
use udonc_sema::typed::{ExprId, ExprKind};
use udonc_sema::{HostKind, Ty};

use super::Lowerer;
use super::value::{Cell, Part, Place, fixed, select};
use crate::builder::Flow;
use crate::layout::Layout;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
}

impl Lowerer<'_, '_> {
    pub(super) fn place(&mut self, id: ExprId, access: Access) -> Flow<Place> {
        self.at(id, |this, kind| this.place_of_kind(id, kind, access))
    }

    /// The place of a `&mut`, whose indexes are checked as it is named.
    pub(super) fn borrow(&mut self, id: ExprId) -> Flow<Place> {
        let place = self.place(id, Access::Write)?;
        self.check_indexes(place)
    }

    /// The place that a `&mut` names.
    pub(super) fn deref(&mut self, reference: &[Part]) -> Flow<Place> {
        match reference {
            [Part::Reference(Some(place))] => Ok(place.to_vec()),
            _ => Err(self.ir.terminate(Terminator::Unreachable)),
        }
    }

    /// The place that is named by the `&mut` in `holder`.
    pub(super) fn follow(&mut self, holder: &[Cell]) -> Flow<Place> {
        let reference = self.read(holder)?;
        self.deref(&reference)
    }

    /// The leaves of a struct, tuple or enum, which for a recursive type are inside its record.
    pub(super) fn open(&mut self, place: &[Cell], ty: &Ty) -> Flow<(Place, Rc<Layout>)> {
        let layout = self.contents(ty)?;
        if !self.program.layouts.is_record(ty) {
            return Ok((place.to_vec(), layout));
        }
        let record = Rc::new(place[0].clone());
        let reps = self.program.layouts.record_fields(ty);
        let field = |(rep, position)| Cell::Boxed { record: record.clone(), position, rep };
        Ok((reps.into_iter().zip(0..).map(field).collect(), layout))
    }

    pub(super) fn member(&mut self, place: &[Cell], ty: &Ty, index: u32) -> Flow<Place> {
        let (contents, layout) = self.open(place, ty)?;
        Ok(select(&contents, &layout.variants[0][index as usize]))
    }

    pub(super) fn place_of_kind(
        &mut self,
        id: ExprId,
        kind: &ExprKind,
        access: Access,
    ) -> Flow<Place> {
        match *kind {
            ExprKind::Local(local) => Ok(self.frame().locals[&local].clone()),
            ExprKind::Field(field) => {
                self.program.fields.get(&field).cloned().ok_or_else(|| self.outside_behaviour())
            }
            ExprKind::RemoteField { base, field } => {
                let behaviour = self.scalar(base)?;
                self.remote_field(behaviour, field, access)
            }
            ExprKind::Member { base, index } => {
                let place = self.place(base, access)?;
                let member = self.member(&place, &self.ty(base), index)?;
                // No access to a member that has no leaves would check the indexes on the way to it.
                if member.is_empty() {
                    self.check_indexes(place)?;
                }
                Ok(member)
            }
            ExprKind::Element { base, index } => {
                let (place, index) = self.base_then(base, index, access)?;
                self.element(&place, &self.ty(base), index[0].value())
            }
            ExprKind::Subslice { base, range } => {
                let (place, bounds) = self.base_then(base, range, access)?;
                let slice = self.as_slice(&place, &self.ty(base))?;
                self.subslice(slice, bounds, &self.ty(range))
            }
            ExprKind::Indexed { base, index } => self.indexed(base, index, access),
            ExprKind::AsSlice(base) => {
                let place = self.place(base, access)?;
                self.as_slice(&place, &self.ty(base))
            }
            ExprKind::Deref(reference) => {
                let reference = self.expr(reference)?;
                self.deref(&reference)
            }
            ExprKind::Property { base, getter, setter } => {
                let base = self.instance(base, access)?.into();
                let cell = Cell::Property { base, getter, setter };
                let ty = self.ty(id);
                Ok(match self.has_tag(&ty) {
                    true if self.program.is_lang(&ty, "Option") => vec![Cell::Validity, cell],
                    true => vec![Cell::Validities, cell],
                    false => vec![cell],
                })
            }
            // An array keeps its place under another length, or when the host is to fill it.
            ExprKind::Upcast(array) if access == Access::Write => self.place(array, access),
            _ => {
                let value = self.expr(id)?;
                Ok(if access == Access::Write { self.temporary(value) } else { fixed(value) })
            }
        }
    }

    /// Names `base` and evaluates `operand`. A bad index in the first halts before the second runs.
    fn base_then(
        &mut self,
        base: ExprId,
        operand: ExprId,
        access: Access,
    ) -> Flow<(Place, Vec<Part>)> {
        let mut place = self.place(base, access)?;
        if !self.is_quiet(operand) {
            place = self.check_indexes(place)?;
        }
        Ok((place, self.expr(operand)?))
    }

    /// Whether all that an expression can do, besides giving a value, is to halt without a word.
    fn is_quiet(&self, id: ExprId) -> bool {
        use ExprKind::*;
        let expr = &self.frame().body.exprs[id];
        let mut is_quiet = matches!(
            expr.kind,
            Literal(_)
                | Constant(..)
                | Local(_)
                | Field(_)
                | Member { .. }
                | Element { .. }
                | Deref(_)
                | Unary(..)
                | Binary(..)
                | Cast(_)
        );
        expr.for_each_child(|child| is_quiet = is_quiet && self.is_quiet(child));
        is_quiet
    }

    fn indexed(&mut self, base: ExprId, index: ExprId, access: Access) -> Flow<Place> {
        let generics = [self.ty(base), self.ty(index)].into();
        let checked = self.program.checked;
        if access == Access::Read {
            let args = vec![self.expr(base)?, self.expr(index)?];
            return self.call(checked.lang_method("Index", "index"), generics, args).map(fixed);
        }
        let args = vec![vec![Part::reference(self.borrow(base)?)], self.expr(index)?];
        let reference = self.call(checked.lang_method("IndexMut", "index_mut"), generics, args)?;
        self.deref(&reference)
    }

    /// The value that a property belongs to. Only a struct's is changed with it.
    fn instance(&mut self, base: ExprId, access: Access) -> Flow<Cell> {
        let is_struct = self.program.host_kind(&self.ty(base)) == Some(HostKind::Struct);
        if is_struct && access == Access::Write {
            return Ok(self.place(base, access)?.remove(0));
        }
        self.scalar(base).map(Cell::of)
    }
}
