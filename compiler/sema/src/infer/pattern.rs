//! Patterns, with Rust's default binding modes spelt out.

use smol_str::SmolStr;
use udonc_syntax::ast::{self, PatKind as Written};
use udonc_syntax::{Diagnostic, Span};

use super::Infer;
use super::literal::Slot;
use crate::db::{OrderedMap, with_stack};
use crate::ty::{IntTy, Ty, TyKind};
use crate::typed::*;

/// The names that one pattern, or one list of parameters, binds.
#[derive(Default)]
pub(super) struct Bindings {
    /// Every name met, in any alternative.
    locals: OrderedMap<SmolStr, LocalId>,
    /// Those of the alternatives being looked at.
    current: Vec<LocalId>,
    has_ref_mut: bool,
}

impl Infer<'_> {
    /// Checks the patterns, and brings what they bind into scope.
    pub(super) fn patterns(&mut self, ids: &[ast::PatId], types: &[Ty]) -> Vec<PatId> {
        let mut bindings = Bindings::default();
        let pats = ids
            .iter()
            .zip(types)
            .map(|(&id, ty)| self.pattern(id, ty, BindMode::Value, &mut bindings))
            .collect();
        bindings.locals.into_values().for_each(|local| self.declare(local));
        pats
    }

    pub(super) fn pattern_for(&mut self, id: ast::PatId, subject: ExprId) -> PatId {
        let (pat, locals) = self.undeclared_pattern(id, subject);
        locals.into_iter().for_each(|local| self.declare(local));
        pat
    }

    pub(super) fn undeclared_pattern(
        &mut self,
        id: ast::PatId,
        subject: ExprId,
    ) -> (PatId, Vec<LocalId>) {
        let (mut bindings, ty) = (Bindings::default(), self.storable_type(subject));
        let pat = self.pattern(id, &ty, BindMode::Value, &mut bindings);
        if bindings.has_ref_mut {
            self.require_writable(subject);
        }
        (pat, bindings.locals.into_values().collect())
    }

    pub(super) fn pattern(
        &mut self,
        id: ast::PatId,
        ty: &Ty,
        mode: BindMode,
        bindings: &mut Bindings,
    ) -> PatId {
        let (ast, ty) = (self.ast, self.known(ty));
        let span = ast[id].span;
        let looks_inside = match &ast[id].kind {
            Written::Ref { pat, .. } if !matches!(ty.kind(), TyKind::Mut(_)) => {
                return self.pattern(*pat, &ty, BindMode::Value, bindings);
            }
            Written::Binding { .. } => self.named_constant(id).is_some(),
            Written::Missing
            | Written::Wild
            | Written::Rest
            | Written::Or(_)
            | Written::Ref { .. } => false,
            _ => true,
        };
        let kind = with_stack(|| match ty.kind() {
            TyKind::Mut(target) if looks_inside => {
                Some(PatKind::Deref(self.pattern(id, target, BindMode::Place, bindings)))
            }
            _ => self.pattern_kind(id, &ty, mode, bindings),
        });
        self.deferred.has_met_error |= kind.is_none();
        let ty = if kind.is_some() { ty } else { Ty::error() };
        let pat = self.tree.pat(kind.unwrap_or(PatKind::Wild), ty, span);
        if !matches!(self.tree.pats[pat].kind, PatKind::Deref(_)) {
            self.round_pattern_later(id, pat);
        }
        pat
    }

    fn round_pattern_later(&mut self, id: ast::PatId, pat: PatId) {
        let ast = self.ast;
        let slots = match ast[id].kind {
            Written::Range { start, end, inclusive } => {
                self.deferred.ranges.push((pat, inclusive));
                vec![(start, Slot::Low(pat)), (end, Slot::High(pat))]
            }
            _ => vec![(Some(id), Slot::Low(pat))],
        };
        for (id, slot) in slots {
            if let Some(Written::Literal { negative, literal }) = id.map(|id| &ast[id].kind) {
                self.round_later(literal, *negative, slot);
            }
        }
    }

    /// `None` after a mistake. The names inside are bound all the same.
    fn pattern_kind(
        &mut self,
        id: ast::PatId,
        ty: &Ty,
        mode: BindMode,
        bindings: &mut Bindings,
    ) -> Option<PatKind> {
        let (ast, span) = (self.ast, self.ast[id].span);
        match &ast[id].kind {
            Written::Missing => None,
            Written::Wild => Some(PatKind::Wild),
            Written::Rest => self.bad_shape(
                span,
                "`..` can only stand once, in a tuple, a variant or an array".into(),
            ),
            Written::Binding { .. } if let Some(path) = self.named_constant(id) => {
                self.path_pattern(&path, ty)
            }
            Written::Binding { by_ref, mutable, name, sub } => {
                bindings.has_ref_mut |= *by_ref && *mutable;
                let own_mode = match (by_ref, mutable) {
                    (true, true) => BindMode::Place,
                    (false, false) => mode,
                    _ => BindMode::Value,
                };
                let local_type =
                    if own_mode == BindMode::Place { Ty::mutable(ty.clone()) } else { ty.clone() };
                let local = self.bind(name, local_type, *mutable && !by_ref, bindings);
                let sub = sub.map(|sub| match ast[sub].kind {
                    Written::Rest => self.tree.pat(PatKind::Wild, ty.clone(), span),
                    _ => self.pattern(sub, ty, mode, bindings),
                });
                Some(PatKind::Bind { local, mode: own_mode, sub })
            }
            Written::Literal { literal: ast::Literal::ByteStr(bytes), .. } => {
                let byte = self.sequence_element(ty, bytes.len(), false, span)?;
                self.match_type(&Ty::int(IntTy::U8), &byte, span)?;
                let prefix = bytes.iter().map(|&value| {
                    self.tree.pat(PatKind::Literal(Literal::Int(value.into())), byte.clone(), span)
                });
                Some(PatKind::Sequence { prefix: prefix.collect(), rest: None, suffix: Vec::new() })
            }
            Written::Literal { .. } => self.pattern_literal(id, ty).map(PatKind::Literal),
            Written::Range { start, end, .. } => {
                let [low, high] =
                    [start, end].map(|end| end.map(|end| self.pattern_literal(end, ty)));
                let table = &self.solver.table;
                if low == Some(None) || high == Some(None) {
                    return None;
                } else if !table.is_number(ty) && *table.shallow(ty).kind() != TyKind::Char {
                    return self.bad_shape(span, "only numbers and characters have ranges".into());
                }
                Some(PatKind::Range { low: low.flatten(), high: high.flatten() })
            }
            Written::Path(path) => self.path_pattern(path, ty),
            Written::TupleStruct { path, fields } => {
                let found = self.tuple_variant(path, ty);
                self.positional(found, fields, mode, bindings, span)
            }
            Written::Tuple(items) => {
                let found = self.tuple_types(items, ty, span).map(|types| (0, types));
                self.positional(found, items, mode, bindings, span)
            }
            Written::Struct { path, fields, has_rest } => {
                self.struct_pattern(path, fields, *has_rest, ty, mode, bindings)
            }
            Written::Array(items) => self.sequence(items, ty, mode, bindings, span),
            Written::Ref { pat, .. } => {
                let target = ty.kind().children().next()?;
                Some(PatKind::Deref(self.pattern(*pat, target, BindMode::Value, bindings)))
            }
            Written::Or(alternatives) => Some(self.alternatives(alternatives, ty, mode, bindings)),
        }
    }

    pub(super) fn bad_shape<T>(&self, span: Span, message: String) -> Option<T> {
        self.db.error("E0211", span, message);
        None
    }

    /// Makes the pattern's own type that of what it is matched against.
    pub(super) fn match_type(&mut self, own: &Ty, subject: &Ty, span: Span) -> Option<()> {
        if !self.unify(own, subject) {
            let message = format!(
                "this pattern is for `{}`, but the value is `{}`",
                self.show(own),
                self.show(subject)
            );
            self.fail_unless_mistaken(&[own, subject], Diagnostic::error("E0201", span, message));
            return None;
        }
        Some(())
    }

    fn bind(
        &mut self,
        name: &ast::Name,
        ty: Ty,
        is_mutable: bool,
        bindings: &mut Bindings,
    ) -> LocalId {
        let new = Local { name: name.text.clone(), span: name.span, ty: ty.clone(), is_mutable };
        let local = *bindings
            .locals
            .entry(name.text.clone())
            .or_insert_with(|| self.tree.locals.alloc(new));
        self.note_local(name.span, local);
        self.offer_variants(&ty, name);
        if bindings.current.contains(&local) && !name.is_missing() {
            self.db.error("E0109", name.span, format!("`{name}` is bound twice"));
        } else if !self.unify(&ty, &self.tree.locals[local].ty.clone()) {
            let (first, second) = (self.show(&self.tree.locals[local].ty), self.show(&ty));
            let message =
                format!("`{name}` is `{first}` in one alternative and `{second}` in this one");
            self.db.error("E0201", name.span, message);
        }
        bindings.current.push(local);
        local
    }

    fn alternatives(
        &mut self,
        written: &[ast::PatId],
        ty: &Ty,
        mode: BindMode,
        bindings: &mut Bindings,
    ) -> PatKind {
        let outer = bindings.current.len();
        let mut pats = Vec::new();
        let mut first: Option<Vec<LocalId>> = None;
        for &id in written {
            pats.push(self.pattern(id, ty, mode, bindings));
            let own = bindings.current.split_off(outer);
            let first = first.get_or_insert_with(|| own.clone());
            let mut unshared = first
                .iter()
                .chain(&own)
                .filter(|local| !first.contains(local) || !own.contains(local));
            if let Some(&local) = unshared.next().filter(|_| self.is_clean()) {
                let message = format!(
                    "`{}` must be bound in every alternative",
                    self.tree.locals[local].name
                );
                self.db.error("E0109", self.ast[id].span, message);
            }
        }
        bindings.current.extend(first.unwrap_or_default());
        PatKind::Or(pats)
    }

    pub(super) fn is_rest(&self, id: ast::PatId) -> bool {
        matches!(self.ast[id].kind, Written::Rest)
    }

    pub(super) fn skip_patterns(
        &mut self,
        items: &[ast::PatId],
        bindings: &mut Bindings,
    ) -> Option<PatKind> {
        for &item in items {
            if !self.is_rest(item) {
                self.pattern(item, &Ty::error(), BindMode::Value, bindings);
            }
        }
        None
    }
}
