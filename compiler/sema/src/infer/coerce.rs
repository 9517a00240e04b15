//! The conversions that need no `as`, and the meeting of branches.

use super::{Expect, Infer};
use crate::ty::{Ty, TyKind};
use crate::typed::{ExprId, ExprKind};

/// The type that the branches of an `if`, a `match`, a loop or an array come to.
pub(super) struct Join {
    ty: Option<Ty>,
    hint: Option<Ty>,
    /// Whether any branch finishes.
    is_reached: bool,
}

impl Join {
    pub(super) fn expect(&self) -> Expect {
        self.ty.clone().map_or_else(|| Expect::hint(self.hint.as_ref()), Expect::Type)
    }

    pub(super) fn finish(self) -> Ty {
        self.ty.filter(|_| self.is_reached).unwrap_or_else(Ty::never)
    }
}

impl Infer<'_> {
    pub(super) fn start_join(&mut self, expect: &Expect) -> Join {
        let hint = self.expected(expect);
        let is_certain =
            |ty: &Ty| matches!(expect, Expect::Type(_)) && !self.solver.table.is_unknown(ty);
        Join { ty: hint.clone().filter(is_certain), hint, is_reached: false }
    }

    pub(super) fn join(&mut self, join: &mut Join, branch: ExprId) -> ExprId {
        if self.type_of(branch).is_never() {
            return branch;
        }
        join.is_reached = true;
        if let Some(ty) = &join.ty {
            return self.coerce(branch, ty);
        }
        let hint = join.hint.clone().filter(|hint| !self.solver.table.is_unknown(hint));
        let branch = hint.and_then(|hint| self.try_coerce(branch, &hint)).unwrap_or(branch);
        join.ty = Some(self.tree.ty(branch));
        branch
    }

    pub(super) fn coerce(&mut self, expr: ExprId, target: &Ty) -> ExprId {
        self.try_coerce(expr, target).unwrap_or_else(|| self.mismatch(expr, target))
    }

    pub(super) fn try_coerce(&mut self, expr: ExprId, target: &Ty) -> Option<ExprId> {
        let (source, target) = (self.type_of(expr), self.known(target));
        if source.is_never() {
            self.deferred.diverging.push(target);
            return Some(expr);
        }
        if self.unify(&source, &target) {
            return Some(expr);
        }
        self.convert(expr, &source, &target)
    }

    /// `source` and `target` differ.
    fn convert(&mut self, expr: ExprId, source: &Ty, target: &Ty) -> Option<ExprId> {
        match (source.kind(), target.kind()) {
            (TyKind::Mut(from), TyKind::Mut(to)) => {
                let (from, to) = (self.known(from), self.known(to));
                if self.db.is_any_array(&to) && self.is_host_array(&from) {
                    return Some(self.tree.wrap(ExprKind::Upcast, expr, target.clone()));
                }
                let place = self.deref(expr, &from);
                let place = match (from.kind(), to.kind()) {
                    (TyKind::Mut(_), _) => return self.try_coerce(place, target),
                    (_, TyKind::Slice(_)) => self.as_slice_of(place, &from, &to)?,
                    _ => return None,
                };
                Some(self.tree.borrow(place))
            }
            (TyKind::Mut(from), _) => {
                let place = self.deref(expr, from);
                self.try_coerce(place, target)
            }
            (_, TyKind::Slice(_)) => self.as_slice_of(expr, source, target),
            (_, TyKind::Array(element, length))
                if *self.known(length).kind() == TyKind::Length(None) =>
            {
                let from = self.db.element_type(source)?;
                if !self.unify(&from, element) {
                    return None;
                }
                if matches!(source.kind(), TyKind::Array(..)) {
                    return Some(self.tree.wrap(ExprKind::Upcast, expr, target.clone()));
                }
                let slice = self.as_slice(expr);
                Some(self.tree.call_lang(
                    "slice_to_array",
                    &[from],
                    vec![slice],
                    self.tree.span(expr),
                ))
            }
            (_, TyKind::Host(_)) => self.upcast(expr, source, target),
            _ => None,
        }
    }

    fn as_slice_of(&mut self, place: ExprId, source: &Ty, slice: &Ty) -> Option<ExprId> {
        let found = Ty::slice(self.db.element_type(source)?);
        self.unify(&found, slice).then(|| self.as_slice(place))
    }

    fn upcast(&mut self, expr: ExprId, source: &Ty, target: &Ty) -> Option<ExprId> {
        self.upcast_distance(source, target)?;
        if matches!(source.kind(), TyKind::Infer(_)) {
            self.default_number(source);
        }
        Some(self.tree.wrap(ExprKind::Upcast, expr, target.clone()))
    }

    pub(super) fn is_host_array(&mut self, ty: &Ty) -> bool {
        matches!(ty.kind(), TyKind::Array(..)) && self.host_can_hold(ty)
    }

    pub(super) fn host_can_hold(&mut self, ty: &Ty) -> bool {
        let ty = self.known(ty);
        match ty.kind() {
            TyKind::Array(element, _) => self.host_can_hold(element),
            TyKind::Slice(_) => false,
            // The library answers for what it hands over.
            TyKind::Param(_) => self.in_library(),
            _ => {
                self.solver.table.is_number(&ty)
                    || self.db.udon_type(&self.solver.table.resolve(&ty)).is_some()
            }
        }
    }

    /// An array or a `Vec` as a slice. Anything else stays as it is.
    pub(super) fn as_slice(&mut self, place: ExprId) -> ExprId {
        let ty = self.type_of(place);
        match self.db.element_type(&ty).filter(|_| !matches!(ty.kind(), TyKind::Slice(_))) {
            Some(element) => self.tree.wrap(ExprKind::AsSlice, place, Ty::slice(element)),
            None => place,
        }
    }

    pub(super) fn deref(&mut self, reference: ExprId, target: &Ty) -> ExprId {
        self.tree.wrap(ExprKind::Deref, reference, target.clone())
    }

    /// The place behind any number of `&mut`.
    pub(super) fn read(&mut self, mut expr: ExprId) -> ExprId {
        while let TyKind::Mut(target) = self.type_of(expr).kind() {
            expr = self.deref(expr, target);
        }
        expr
    }
}
