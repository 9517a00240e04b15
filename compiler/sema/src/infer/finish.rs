//! Ends a body: defaults what is still open, runs the checks that needed final types, and fills those
//! types into the tree.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use udonc_syntax::{Diagnostic, Span};

use super::literal::{LiteralMark, Slot};
use super::{CheckedBody, Infer};
use crate::items::OpaqueId;
use crate::solve::VarKind;
use crate::ty::{FloatTy, IntTy, Ty, TyKind};
use crate::typed::*;

/// What has to wait until every type is known.
#[derive(Default)]
pub(super) struct Deferred {
    pub(super) integers: Vec<(i128, Ty, Span)>,
    /// The text of each float literal, with its sign.
    pub(super) floats: Vec<(SmolStr, Slot)>,
    /// Range patterns, and whether each includes its end.
    pub(super) ranges: Vec<(PatId, bool)>,
    /// Each with its operand.
    pub(super) casts: Vec<(ExprId, ExprId)>,
    pub(super) indexes: Vec<(Ty, Span)>,
    pub(super) negated: Vec<(Ty, Span)>,
    /// Types that something which never finishes was converted to.
    pub(super) diverging: Vec<Ty>,
    /// The type of the body, if that is a discriminant: any integer, and by default an `i64`.
    pub(super) discriminant: Option<Ty>,
    pub(super) has_met_error: bool,
}

impl Infer<'_> {
    pub(super) fn finish(
        mut self,
        params: Vec<PatId>,
        value: ExprId,
        mut hidden_types: Vec<(OpaqueId, Ty)>,
    ) -> CheckedBody {
        self.default_numbers();
        self.default_diverging();
        self.report_failures();
        self.check_numbers();
        self.check_casts();
        self.settle_literals(LiteralMark::default());
        self.report_unknown();
        self.note_local_types();
        let mut is_sound = self.is_clean();
        let mut fill = |ty: &mut Ty| {
            *ty = self.solver.table.resolve(ty);
            if ty.contains(&mut |ty| matches!(ty.kind(), TyKind::Error | TyKind::Infer(_))) {
                (*ty, is_sound) = (Ty::error(), false);
            }
        };
        let mut body = self.tree.finish(params, value);
        for_each_type(&mut body, &mut fill);
        hidden_types.iter_mut().for_each(|(_, ty)| fill(ty));
        fill(&mut self.result);
        if self.solver.table.overflowed.get()
            && self.db.diagnostic_count() == self.known_diagnostics
        {
            self.db.error(
                "E0217",
                self.db[self.id].decl.span,
                "a type in this function is too large",
            );
        }
        let diagnostics = self.db.diagnostics.borrow()[self.known_diagnostics..].to_vec();
        CheckedBody {
            body: Rc::new(body),
            result: self.result,
            hidden_types,
            is_sound,
            diagnostics,
        }
    }

    /// The numbers that are negative somewhere, and so cannot be `usize`.
    fn signed_types(&self) -> FxHashSet<Ty> {
        let negative =
            self.deferred.integers.iter().filter(|(value, ..)| *value < 0).map(|(_, ty, _)| ty);
        negative
            .chain(self.deferred.negated.iter().map(|(ty, _)| ty))
            .map(|ty| self.solver.table.shallow(ty))
            .collect()
    }

    /// The types of the indexes, those given to the library's `get` included.
    fn index_types(&self) -> Vec<Ty> {
        let goals = self.solver.undecided().map(|obligation| &obligation.predicate.trait_ref);
        let positions = goals.filter(|goal| self.db.library_trait_name(goal.id) == "Position");
        let indexes = self.deferred.indexes.iter().map(|(ty, _)| ty);
        indexes
            .chain(positions.map(|goal| &goal.args[0]))
            .map(|ty| self.solver.table.shallow(ty))
            .collect()
    }

    /// Settles a number whose type is open.
    pub(super) fn default_number(&mut self, ty: &Ty) {
        let table = &self.solver.table;
        let ty = table.shallow(ty);
        let default = match table.var_kind(&ty) {
            Some(VarKind::Float) => TyKind::Float(FloatTy::F32),
            Some(VarKind::Int)
                if self.index_types().contains(&ty) && !self.signed_types().contains(&ty) =>
            {
                TyKind::Int(IntTy::Usize)
            }
            Some(VarKind::Int) => TyKind::Int(IntTy::I32),
            _ => return,
        };
        self.unify(&ty, &Ty::new(default));
    }

    /// An index becomes a `usize` as in Rust, and only then does anything become an `i32`.
    pub(super) fn default_numbers(&mut self) {
        self.solver.solve();
        let signed = self.signed_types();
        for ty in self.index_types() {
            if !signed.contains(&self.solver.table.shallow(&ty)) {
                self.prefer(&ty, IntTy::Usize);
            }
        }
        if let Some(ty) = self.deferred.discriminant.clone() {
            self.prefer(&ty, IntTy::I64);
        }
        for (ty, kind) in self.solver.table.unbound() {
            match kind {
                VarKind::Int => _ = self.unify(&ty, &Ty::int(IntTy::I32)),
                VarKind::Float => _ = self.unify(&ty, &Ty::new(TyKind::Float(FloatTy::F32))),
                VarKind::Any => {}
            }
        }
        self.solver.solve();
    }

    fn prefer(&mut self, ty: &Ty, int: IntTy) {
        self.unify(ty, &Ty::int(int));
        self.solver.solve();
    }

    /// What only a value that never arrives was given to is `()`.
    fn default_diverging(&mut self) {
        for ty in std::mem::take(&mut self.deferred.diverging) {
            if self.solver.table.is_unknown(&ty) {
                self.unify(&ty, &Ty::unit());
                self.solver.solve();
            }
        }
    }

    /// Reports one unmet obligation for each place.
    fn report_failures(&mut self) {
        let mut places = FxHashSet::default();
        let mut subjects = FxHashSet::default();
        for failure in std::mem::take(&mut self.solver.failures) {
            self.deferred.has_met_error = true;
            let goal =
                failure.obligation.predicate.trait_ref.map(|ty| self.solver.table.resolve(ty));
            // A failure poisons its own result, which must not hide it if nothing else is said.
            let is_mistaken = goal.args.iter().any(Ty::has_error)
                && self.db.diagnostics.borrow().iter().any(Diagnostic::is_error);
            if !is_mistaken
                && places.insert(failure.obligation.cause.span.start)
                && subjects.insert(goal)
            {
                self.db.report(self.solver.explain(&failure));
            }
        }
    }

    /// Reports the first thing whose type was never found, unless an earlier mistake may be why.
    fn report_unknown(&mut self) {
        let table = &self.solver.table;
        let is_open = |ty: &Ty| !ty.is_concrete() && !table.is_settled(ty);
        let has_error = self.tree.exprs.values().any(|expr| table.resolve(&expr.ty).has_error());
        self.deferred.has_met_error |= has_error;
        if !self.is_clean() {
            return;
        }
        let local =
            self.tree.locals.values().find(|local| !local.name.is_empty() && is_open(&local.ty));
        let error = if let Some(Local { name, span, ty, .. }) = local {
            let hint =
                format!("write its type, as in `{name}: {}`", self.show(ty).replace('_', "…"));
            Diagnostic::error("E0202", *span, format!("cannot tell the type of `{name}`"))
                .with_hint(hint)
        } else {
            let has_open_arguments = |expr: &&Expr| match &expr.kind {
                ExprKind::Call { generics, .. } | ExprKind::Constant(_, generics) => {
                    generics.iter().any(is_open)
                }
                _ => false,
            };
            let exprs = || self.tree.exprs.values();
            let open =
                exprs().find(|expr| is_open(&expr.ty)).or_else(|| exprs().find(has_open_arguments));
            let undecided =
                || self.solver.undecided().next().map(|obligation| obligation.cause.span);
            let pattern =
                || self.tree.pats.values().find(|pat| is_open(&pat.ty)).map(|pat| pat.span);
            let Some(span) = open.map(|expr| expr.span).or_else(pattern).or_else(undecided) else {
                return;
            };
            Diagnostic::error("E0202", span, "cannot tell which type is meant here").with_hint(
                "name it, as in `collect::<Vec<_>>()`, or keep the value in a `let` with a type",
            )
        };
        self.db.report(error);
    }
}

fn for_each_type(body: &mut Body, fill: &mut impl FnMut(&mut Ty)) {
    body.locals.values_mut().for_each(|local| fill(&mut local.ty));
    body.pats.values_mut().for_each(|pat| fill(&mut pat.ty));
    for expr in body.exprs.values_mut() {
        fill(&mut expr.ty);
        match &mut expr.kind {
            ExprKind::Call { generics, .. } | ExprKind::Constant(_, generics) => {
                Rc::make_mut(generics).iter_mut().for_each(&mut *fill)
            }
            ExprKind::Closure(closure) => fill(&mut closure.result),
            _ => {}
        }
    }
}
