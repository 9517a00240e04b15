//! Inference variables and unification.
//!
//! Every binding is logged, which serves both to undo a failed attempt and to tell the solver which
//! obligations may have come unstuck. A walk that meets more than [`MAX_TYPE_SIZE`] constructors
//! gives up and sets [`Table::overflowed`].

use std::cell::Cell;

use crate::ty::MAX_TYPE_SIZE;
use crate::ty::{Ty, TyKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VarKind {
    Any,
    Int,
    Float,
}

#[derive(Default)]
pub(crate) struct Table {
    vars: Vec<(VarKind, Option<Ty>)>,
    /// The variables that are bound, in order.
    pub(super) log: Vec<u32>,
    pub(crate) overflowed: Cell<bool>,
}

#[derive(Clone, Copy)]
pub(crate) struct Mark {
    vars: usize,
    log: usize,
}

impl Table {
    pub(crate) fn fresh(&mut self) -> Ty {
        self.fresh_of(VarKind::Any)
    }

    pub(crate) fn fresh_of(&mut self, kind: VarKind) -> Ty {
        self.vars.push((kind, None));
        Ty::new(TyKind::Infer(self.vars.len() as u32 - 1))
    }

    /// The variables that are not bound, with their kinds.
    pub(crate) fn unbound(&self) -> Vec<(Ty, VarKind)> {
        let free = (0..).zip(&self.vars).filter(|(_, (_, value))| value.is_none());
        free.map(|(var, (kind, _))| (Ty::new(TyKind::Infer(var)), *kind)).collect()
    }

    /// How many variables there are.
    pub(crate) fn len(&self) -> u32 {
        self.vars.len() as u32
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { vars: self.vars.len(), log: self.log.len() }
    }

    pub(crate) fn undo(&mut self, mark: Mark) {
        for var in self.log.drain(mark.log..) {
            self.vars[var as usize].1 = None;
        }
        self.vars.truncate(mark.vars);
    }

    /// The kind of variable that `ty` still is, if it is one.
    pub(crate) fn var_kind(&self, ty: &Ty) -> Option<VarKind> {
        match self.follow(ty).kind() {
            TyKind::Infer(var) => Some(self.vars[*var as usize].0),
            _ => None,
        }
    }

    /// Whether nothing at all is known of `ty`.
    pub(crate) fn is_unknown(&self, ty: &Ty) -> bool {
        self.var_kind(ty) == Some(VarKind::Any)
    }

    /// Whether all of `ty` is known.
    pub(crate) fn is_settled(&self, ty: &Ty) -> bool {
        self.vars_in(ty).is_empty()
    }

    pub(crate) fn is_integer(&self, ty: &Ty) -> bool {
        matches!(self.follow(ty).kind(), TyKind::Int(_)) || self.var_kind(ty) == Some(VarKind::Int)
    }

    pub(crate) fn is_float(&self, ty: &Ty) -> bool {
        matches!(self.follow(ty).kind(), TyKind::Float(_))
            || self.var_kind(ty) == Some(VarKind::Float)
    }

    pub(crate) fn is_number(&self, ty: &Ty) -> bool {
        self.is_integer(ty) || self.is_float(ty)
    }

    fn follow<'t>(&'t self, mut ty: &'t Ty) -> &'t Ty {
        while let TyKind::Infer(var) = ty.kind()
            && let Some(value) = &self.vars[*var as usize].1
        {
            ty = value;
        }
        ty
    }

    /// `ty` with its outermost constructor showing, if that is known.
    pub(crate) fn shallow(&self, ty: &Ty) -> Ty {
        self.follow(ty).clone()
    }

    /// `ty` with all that is known filled in.
    pub(crate) fn resolve(&self, ty: &Ty) -> Ty {
        let mut fuel = MAX_TYPE_SIZE;
        let resolved = self.resolve_within(ty, &mut fuel);
        if fuel == 0 { Ty::error() } else { resolved }
    }

    fn resolve_within(&self, ty: &Ty, fuel: &mut u32) -> Ty {
        let ty = self.follow(ty);
        if !self.spend(ty, fuel) || ty.is_concrete() {
            return ty.clone();
        }
        ty.map_children(|child| self.resolve_within(child, fuel))
    }

    fn spend(&self, ty: &Ty, fuel: &mut u32) -> bool {
        *fuel = fuel.saturating_sub(if ty.is_concrete() { ty.size() } else { 1 });
        self.overflowed.set(self.overflowed.get() || *fuel == 0);
        *fuel > 0
    }

    /// Makes the types equal, or else changes nothing.
    pub(crate) fn unify(&mut self, a: &Ty, b: &Ty) -> bool {
        self.unify_all(std::slice::from_ref(a), std::slice::from_ref(b))
    }

    pub(crate) fn unify_all(&mut self, a: &[Ty], b: &[Ty]) -> bool {
        let mark = self.mark();
        let is_equal = a.len() == b.len()
            && a.iter().zip(b).all(|(a, b)| self.unify_within(a, b, &mut { MAX_TYPE_SIZE }));
        if !is_equal {
            self.undo(mark);
        }
        is_equal
    }

    pub(crate) fn could_unify(&mut self, a: &Ty, b: &Ty) -> bool {
        let mark = self.mark();
        let is_equal = self.unify(a, b);
        self.undo(mark);
        is_equal
    }

    fn unify_within(&mut self, a: &Ty, b: &Ty, fuel: &mut u32) -> bool {
        let (a, b) = (self.shallow(a), self.shallow(b));
        if !self.spend(&a, fuel) || a == b {
            return true;
        }
        let same_head = match (a.kind(), b.kind()) {
            // Binding the newer to the older keeps chains short.
            (&TyKind::Infer(x), &TyKind::Infer(y)) if x < y => {
                return self.bind(y, &a) || self.bind(x, &b);
            }
            (&TyKind::Infer(x), &TyKind::Infer(y)) => return self.bind(x, &b) || self.bind(y, &a),
            (&TyKind::Infer(var), _) => return self.bind(var, &b),
            (_, &TyKind::Infer(var)) => return self.bind(var, &a),
            (TyKind::Error, _) | (_, TyKind::Error) => {
                self.poison(&a);
                self.poison(&b);
                return true;
            }
            (TyKind::Tuple(x), TyKind::Tuple(y)) => x.len() == y.len(),
            (TyKind::Adt(x, _), TyKind::Adt(y, _)) => x == y,
            (TyKind::Fn(x, _), TyKind::Fn(y, _)) => x == y,
            (TyKind::Closure(f, x, _), TyKind::Closure(g, y, _)) => (f, x) == (g, y),
            (TyKind::Projection(x, _), TyKind::Projection(y, _)) => x == y,
            (TyKind::Opaque(x, _), TyKind::Opaque(y, _)) => x == y,
            (TyKind::Array(..), TyKind::Array(..))
            | (TyKind::Slice(_), TyKind::Slice(_))
            | (TyKind::Mut(_), TyKind::Mut(_)) => true,
            _ => false,
        };
        same_head
            && a.kind()
                .children()
                .zip(b.kind().children())
                .all(|(a, b)| self.unify_within(a, b, fuel))
    }

    fn bind(&mut self, var: u32, ty: &Ty) -> bool {
        let value = match self.vars[var as usize].0 {
            VarKind::Int if self.is_integer(ty) || ty.is_error() => ty.clone(),
            VarKind::Float if self.is_float(ty) || ty.is_error() => ty.clone(),
            VarKind::Int | VarKind::Float => return false,
            VarKind::Any => self.resolve(ty),
        };
        if !value.is_concrete() && value.contains(&mut |ty| *ty.kind() == TyKind::Infer(var)) {
            return false;
        }
        self.vars[var as usize].1 = Some(value);
        self.log.push(var);
        true
    }

    /// Makes what is unknown in `ty` a mistake, so that nothing more is said about it.
    pub(crate) fn poison(&mut self, ty: &Ty) {
        for var in self.vars_in(ty) {
            if self.vars[var as usize] == (VarKind::Any, None) {
                self.bind(var, &Ty::error());
            }
        }
    }

    pub(crate) fn vars_in(&self, ty: &Ty) -> Vec<u32> {
        let mut vars = Vec::new();
        self.resolve(ty).walk(&mut |ty| {
            if let TyKind::Infer(var) = ty.kind() {
                vars.push(*var);
            }
        });
        vars
    }
}
