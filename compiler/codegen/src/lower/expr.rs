//! Expressions as values.

use udonc_ir::{Op, ValueId};
use udonc_program::Value;
use udonc_sema::typed::{ExprId, ExprKind, Literal};
use udonc_sema::{Ty, TyKind};

use super::Lowerer;
use super::place::Access;
use super::value::{Part, Parts, fixed, scatter, select, single};
use crate::builder::Flow;
use crate::rep::Rep;

impl Lowerer<'_, '_> {
    pub(super) fn expr(&mut self, id: ExprId) -> Flow<Parts> {
        self.at(id, |this, kind| this.expr_of_kind(id, kind))
    }

    /// An expression that takes one slot.
    pub(super) fn scalar(&mut self, id: ExprId) -> Flow<ValueId> {
        Ok(self.expr(id)?[0].value())
    }

    pub(super) fn exprs(&mut self, ids: &[ExprId]) -> Flow<Vec<Parts>> {
        ids.iter().map(|&id| self.expr(id)).collect()
    }

    pub(super) fn literal(&mut self, literal: &Literal, ty: &Ty) -> ValueId {
        match (literal, ty.scalar_type()) {
            (Literal::Bool(value), _) => self.ir.literal(*value),
            (Literal::Char(unit), _) => self.ir.literal(Value::Char(*unit)),
            (Literal::String(text), _) => self.ir.literal(Value::string(text.as_str())),
            (Literal::Float(value), scalar) => self.float(*value, &scalar.expect("it is a float")),
            (Literal::Int(value), Some(scalar)) => self.int(*value, &scalar),
            (Literal::Int(value), None) => self.host_enum(*value, ty),
        }
    }

    /// A struct or variant, given its members.
    pub(super) fn construct(
        &mut self,
        ty: &Ty,
        variant: usize,
        members: Vec<Parts>,
    ) -> Flow<Parts> {
        let layout = self.contents(ty)?;
        let mut parts = self.placeholder(&layout.leaves);
        let mut is_used = vec![false; parts.len()];
        if let Some(tag) = layout.tags.get(variant) {
            (parts[0], is_used[0]) = (Part::Value(self.ir.literal(tag.clone())), true);
        }
        for (leaves, member) in layout.variants[variant].iter().zip(members) {
            scatter(&mut is_used, leaves, vec![true; leaves.len()]);
            scatter(&mut parts, leaves, member);
        }
        if !self.program.layouts.is_record(ty) {
            return Ok(parts);
        }
        let fields = parts.iter().zip(is_used).map(|(part, is_used)| is_used.then(|| part.value()));
        Ok(single(self.new_array(&Rep::Record(ty.clone()), &fields.collect::<Vec<_>>())))
    }

    fn expr_of_kind(&mut self, id: ExprId, kind: &ExprKind) -> Flow<Parts> {
        use ExprKind::*;
        match kind {
            Error => unreachable!("a body with mistakes is not compiled"),
            Literal(literal) => Ok(single(self.literal(literal, &self.ty(id)))),
            Function => Ok(Vec::new()),
            Closure(_) => self.closure(&self.ty(id)),
            This => self.this_as(&self.ty(id)).map(single),
            Local(_)
            | Field(_)
            | RemoteField { .. }
            | Member { .. }
            | Element { .. }
            | Subslice { .. }
            | Indexed { .. }
            | AsSlice(_)
            | Deref(_)
            | Property { .. } => {
                let place = self.place_of_kind(id, kind, Access::Read)?;
                self.read(&place)
            }
            Borrow(place) => Ok(vec![Part::reference(self.borrow(*place)?)]),
            Assign { place, value } => {
                let value = self.expr(*value)?;
                let (ty, place) = (self.ty(*place), self.place(*place, Access::Write)?);
                self.require_replaceable(&ty, &place)?;
                self.write(&place, value).map(|()| Vec::new())
            }
            Update { op, place, value } => {
                let right = self.scalar(*value)?;
                let cells = self.place(*place, Access::Write)?;
                let left = self.read_value(&cells[0])?;
                let result = self.binary(*op, left, right, &self.ty(*place))?;
                self.write(&[cells[0].checked()], single(result)).map(|()| Vec::new())
            }
            Unary(op, operand) => {
                let operand = self.scalar(*operand)?;
                Ok(single(self.unary(*op, operand)))
            }
            Binary(op, left, right) => {
                let (ty, left, right) = (self.ty(*left), self.scalar(*left)?, self.scalar(*right)?);
                self.binary(*op, left, right, &ty).map(single)
            }
            And(..) | Or(..) | Let { .. } => {
                self.outcome_of(|this, failed| this.assume(id, true, failed))
            }
            Cast(operand) => {
                let value = self.expr(*operand)?;
                self.cast(value, &self.ty(*operand), &self.ty(id)).map(single)
            }
            Upcast(operand) => {
                let value = self.expr(*operand)?;
                self.upcast(value, &self.ty(*operand), &self.ty(id))
            }
            Concat(pieces) => {
                let pieces: Vec<_> =
                    pieces.iter().map(|&it| self.scalar(it)).collect::<Flow<_>>()?;
                Ok(single(self.concat(&pieces)))
            }
            Tuple(members) => Ok(self.exprs(members)?.concat()),
            Construct { variant, members, base } => {
                self.struct_literal(&self.ty(id), *variant as usize, members, *base)
            }
            Array(items) => {
                let items = self.exprs(items)?;
                self.array(&self.ty(id), &items)
            }
            Repeat { value, count } => {
                let (value, count) = (self.expr(*value)?, self.scalar(*count)?);
                self.repeat(&self.ty(id), &value, count)
            }
            Constant(constant, generics) => {
                self.call(*constant, self.generics(generics), Vec::new())
            }
            Call { callee, generics, args } => {
                self.call_expr(*callee, self.generics(generics), args)
            }
            CallValue { callee, args } => {
                let place = self.borrow(*callee)?;
                let args = self.exprs(args)?;
                self.call_value(place, &self.ty(*callee), args)
            }
            Block(block) => self.block(block),
            If { condition, then, otherwise } => self.if_else(*condition, *then, *otherwise),
            Match { subject, arms, .. } => self.match_arms(*subject, arms),
            Loop { label, body } => self.lower_loop(*label, *body),
            Break { label, value } => Err(self.leave(self.scope(*label).exit, *value)),
            Continue { label } => {
                Err(self.ir.jump(self.scope(*label).header.expect("only a loop is continued")))
            }
            Return(value) => Err(self.leave(self.frame().exit, *value)),
        }
    }

    /// `this`, which has the type of the behaviour in whose file it is written.
    fn this_as(&mut self, ty: &Ty) -> Flow<ValueId> {
        let checked = self.program.checked;
        if let TyKind::Host(id) = ty.kind()
            && let host = checked.host_type(*id)
            && host.behaviour.is_some()
            && host.name != checked.behaviour().name
        {
            return Err(self.outside_behaviour());
        }
        let (this, rep) = (self.this()?, self.reps(ty)?.remove(0));
        let this = self.read_value(&this)?;
        Ok(self.ir.with_type_of(this, &rep))
    }

    fn struct_literal(
        &mut self,
        ty: &Ty,
        variant: usize,
        written: &[(u32, ExprId)],
        base: Option<ExprId>,
    ) -> Flow<Parts> {
        let mut members = vec![None; self.contents(ty)?.variants[variant].len()];
        for &(index, value) in written {
            members[index as usize] = Some(self.expr(value)?);
        }
        if let Some(base) = base {
            let base = fixed(self.expr(base)?);
            let (contents, layout) = self.open(&base, ty)?;
            for (member, leaves) in members.iter_mut().zip(&layout.variants[variant]) {
                if member.is_none() {
                    *member = Some(self.read(&select(&contents, leaves))?);
                }
            }
        }
        self.construct(ty, variant, members.into_iter().flatten().collect())
    }

    fn upcast(&mut self, value: Parts, from: &Ty, to: &Ty) -> Flow<Parts> {
        if let TyKind::Array(..) = to.kind() {
            return Ok(value);
        }
        let value = self.give_to_host(value, from)?;
        // The analysis that places copies loses sight of an array here.
        let value = self.ir.own(value);
        let rep = self.reps(to)?.remove(0);
        Ok(single(self.ir.retype(value, &rep)))
    }

    fn concat(&mut self, pieces: &[ValueId]) -> ValueId {
        match pieces {
            [] => self.ir.literal(Value::string("")),
            [only] => *only,
            _ => self.ir.value(Op::Concat, pieces, &Rep::STRING),
        }
    }
}
