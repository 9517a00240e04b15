//! Ends a body: defaults what is still open, runs the checks that needed final types, and fills those
//! types into the tree.

use std::rc::Rc;

use smol_str::SmolStr;
use udonc_syntax::{Diagnostic, Span, ast};

use super::{CheckedBody, Infer};
use crate::items::{HostKind, OpaqueId};
use crate::solve::VarKind;
use crate::ty::{FloatTy, IntTy, Ty, TyKind};
use crate::typed::*;

/// What has to wait until every type is known.
#[derive(Default)]
pub(super) struct Deferred {
    pub(super) integers: Vec<(i128, Ty, Span)>,
    /// The text of each float literal, with its sign.
    floats: Vec<(SmolStr, Slot)>,
    /// Range patterns, and whether each includes its end.
    pub(super) ranges: Vec<(PatId, bool)>,
    /// Each with its operand.
    pub(super) casts: Vec<(ExprId, ExprId)>,
    pub(super) indexes: Vec<(Ty, Span)>,
    pub(super) negated: Vec<(Ty, Span)>,
    /// Types that something which never finishes was converted to.
    pub(super) diverging: Vec<Ty>,
    /// The type of a discriminant.
    pub(super) wide: Option<Ty>,
    pub(super) has_met_error: bool,
}

/// Where a literal is.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Expr(ExprId),
    /// A literal pattern, or the start of a range.
    Low(PatId),
    High(PatId),
}

impl Infer<'_> {
    pub(super) fn finish(
        mut self,
        params: Vec<PatId>,
        value: ExprId,
        mut hidden_types: Vec<(OpaqueId, Ty)>,
    ) -> CheckedBody {
        self.default_numbers();
        self.default_others();
        self.report_failures();
        self.check_numbers();
        self.check_casts();
        self.round_floats();
        self.close_ranges();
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
            && self.db.diagnostics.borrow().len() == self.known_diagnostics
        {
            self.db.report(Diagnostic::error(
                "E0217",
                self.db[self.id].decl.span,
                "a type in this function is too large",
            ));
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

    pub(super) fn round_later(&mut self, literal: &ast::Literal, negative: bool, slot: Slot) {
        if let ast::Literal::Float { text, .. } = literal {
            self.deferred
                .floats
                .push((if negative { format!("-{text}").into() } else { text.clone() }, slot));
        }
    }

    /// The numbers that are negative somewhere, and so cannot be `usize`.
    fn signed_types(&self) -> rustc_hash::FxHashSet<Ty> {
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
        let indexes = self.index_types().into_iter().map(|ty| (ty, IntTy::Usize));
        let preferences: Vec<_> =
            indexes.chain(self.deferred.wide.clone().map(|ty| (ty, IntTy::I64))).collect();
        for (ty, int) in preferences {
            if int == IntTy::I64 || !signed.contains(&self.solver.table.shallow(&ty)) {
                self.unify(&ty, &Ty::int(int));
                self.solver.solve();
            }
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

    fn default_others(&mut self) {
        for ty in std::mem::take(&mut self.deferred.diverging) {
            if self.solver.table.is_unknown(&ty) {
                self.unify(&ty, &Ty::unit());
                self.solver.solve();
            }
        }
    }

    fn check_numbers(&mut self) {
        let table = &self.solver.table;
        let int_type = |ty: &Ty| {
            if let TyKind::Int(int) = *table.shallow(ty).kind() { Some(int) } else { None }
        };
        for (value, ty, span) in &self.deferred.integers {
            if let Some(int) = int_type(ty).filter(|int| !int.values().contains(value)) {
                let message = format!("`{}` does not fit `{}`", self.source(*span), int.keyword());
                let (low, high) = int.values().into_inner();
                self.db.report(
                    Diagnostic::error("E0208", *span, message)
                        .with_label(format!("the range is {low} to {high}")),
                );
            }
        }
        for (ty, span) in &self.deferred.negated {
            if let Some(int) = int_type(ty).filter(|int| *int.values().start() == 0) {
                let error = Diagnostic::error(
                    "E0206",
                    *span,
                    format!("`{}` has no negative values", int.keyword()),
                );
                self.db.report(error.with_hint("convert it with `as i32`, or use `wrapping_neg`"));
            }
        }
        for (ty, span) in &self.deferred.indexes {
            if let Some(int) =
                int_type(ty).filter(|int| !matches!(int, IntTy::I32 | IntTy::Usize | IntTy::Isize))
            {
                self.db.report(super::place::bad_index(int.keyword(), *span));
            }
        }
    }

    fn check_casts(&mut self) {
        for (cast, operand) in std::mem::take(&mut self.deferred.casts) {
            let operand = self.read(operand);
            let (from, to) = (self.type_of(operand), self.type_of(cast));
            self.tree.exprs[cast].kind = ExprKind::Cast(operand);
            let is_enum = |ty: &Ty| self.db.host_kind(ty) == Some(HostKind::Enum);
            let hint = match (from.kind(), to.kind()) {
                (TyKind::Infer(_) | TyKind::Never, _) | (_, TyKind::Infer(_)) => continue,
                (TyKind::Int(_) | TyKind::Float(_), TyKind::Int(_) | TyKind::Float(_)) => continue,
                (TyKind::Bool | TyKind::Char, TyKind::Int(_))
                | (TyKind::Int(IntTy::U8), TyKind::Char) => continue,
                (TyKind::Bool, TyKind::Bool) | (TyKind::Char, TyKind::Char) => continue,
                (TyKind::Int(_), TyKind::Char) if self.in_library() => continue,
                (TyKind::Adt(id, _), TyKind::Int(_)) if self.db.is_plain_enum(*id) => continue,
                (_, TyKind::Int(_)) if is_enum(&from) => continue,
                (TyKind::Int(_), TyKind::Char) => "only `u8` can: use `char::from_u32`",
                (TyKind::Int(_) | TyKind::Float(_), TyKind::Bool) => "compare it with zero",
                (TyKind::String, _) => "use `parse`",
                (_, TyKind::String) => "use `to_string`",
                (TyKind::Bool | TyKind::Char, TyKind::Float(_)) => "cast it to an integer first",
                (TyKind::Int(_), TyKind::Adt(..)) => "use a `match`",
                _ => {
                    "`as` converts between numbers, and from `bool`, `char` and enums without payloads"
                }
            };
            let message = format!("`{}` cannot be cast to `{}`", self.show(&from), self.show(&to));
            self.fail_unless_mistaken(
                &[&from, &to],
                Diagnostic::error("E0207", self.tree.span(cast), message).with_hint(hint),
            );
        }
    }

    fn round_floats(&mut self) {
        for (text, slot) in std::mem::take(&mut self.deferred.floats) {
            let (literal, ty, span) = match slot {
                Slot::Expr(id) => match &mut self.tree.exprs[id] {
                    Expr { kind: ExprKind::Literal(literal), ty, span } => (literal, ty, span),
                    _ => continue,
                },
                Slot::Low(id) | Slot::High(id) => match (slot, &mut self.tree.pats[id]) {
                    (
                        Slot::Low(_),
                        Pat {
                            kind:
                                PatKind::Literal(literal) | PatKind::Range { low: Some(literal), .. },
                            ty,
                            span,
                        },
                    )
                    | (
                        Slot::High(_),
                        Pat { kind: PatKind::Range { high: Some(literal), .. }, ty, span },
                    ) => (literal, ty, span),
                    _ => continue,
                },
            };
            let TyKind::Float(float) = *self.solver.table.shallow(ty).kind() else { continue };
            let value = match float {
                FloatTy::F32 => text.parse::<f32>().unwrap_or_default().into(),
                FloatTy::F64 => text.parse::<f64>().unwrap_or_default(),
            };
            *literal = Literal::Float(value);
            if value.is_infinite() {
                self.db.report(Diagnostic::error(
                    "E0208",
                    *span,
                    format!("`{text}` does not fit `{}`", float.keyword()),
                ));
            }
        }
    }

    /// Makes every range pattern include its end.
    fn close_ranges(&mut self) {
        for &(id, is_inclusive) in &self.deferred.ranges {
            let Pat { kind: PatKind::Range { low, high: Some(high) }, ty, span } =
                &mut self.tree.pats[id]
            else {
                continue;
            };
            let ty = self.solver.table.shallow(ty);
            let mut is_empty = false;
            match (&mut *high, ty.kind()) {
                _ if is_inclusive => {}
                (Literal::Int(value), TyKind::Int(int)) => {
                    (is_empty, *value) = (*value <= *int.values().start(), *value - 1)
                }
                (Literal::Char(unit), _) => (*unit, is_empty) = unit.overflowing_sub(1),
                (Literal::Float(value), TyKind::Float(FloatTy::F32)) => {
                    *value = (*value as f32).next_down().into()
                }
                (Literal::Float(value), _) => *value = value.next_down(),
                _ => {}
            }
            if is_empty
                || low
                    .as_ref()
                    .and_then(|low| crate::eval::order(low, high))
                    .is_some_and(std::cmp::Ordering::is_gt)
            {
                self.db.report(Diagnostic::error("E0211", *span, "this range is empty"));
            }
        }
    }

    /// Reports the first thing whose type was never found, unless an earlier mistake may be why.
    fn report_unknown(&mut self) {
        let table = &self.solver.table;
        let is_open = |ty: &Ty| !ty.is_concrete() && !table.vars_in(ty).is_empty();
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
