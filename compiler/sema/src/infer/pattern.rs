//! Patterns, with Rust's default binding modes spelt out.

use smol_str::SmolStr;
use udonc_syntax::ast::{self, PatKind as Written, Shape};
use udonc_syntax::{Diagnostic, Span};

use super::Infer;
use super::literal::Slot;
use super::path::Named;
use crate::db::{OrderedMap, with_stack};
use crate::hints;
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

    pub(super) fn variant_types(&mut self, ty: &Ty, variant: u32, span: Span) -> Vec<Ty> {
        let TyKind::Adt(id, args) = ty.kind() else { return Vec::new() };
        self.db.member_types(*id)[variant as usize]
            .iter()
            .map(|ty| self.normalize(&ty.substitute(args), span))
            .collect()
    }

    fn tuple_variant(&mut self, path: &ast::Path, ty: &Ty) -> Option<(u32, Vec<Ty>)> {
        let name = self.source(path.span);
        let (id, variant, args) = match self.resolve_value(path) {
            Named::Variant(id, variant, args) => (id, variant, args),
            Named::Error => return None,
            _ => {
                return self
                    .bad_shape(path.span, format!("`{name}` is not a tuple struct or a variant"));
            }
        };
        match self.db[id].variants[variant as usize].shape {
            Shape::Tuple => self.require_visible_constructor(id, variant, path.span),
            Shape::Unit => {
                return self.bad_shape(
                    path.span,
                    format!("`{name}` holds nothing: leave out the parentheses"),
                );
            }
            Shape::Named => {
                return self.bad_shape(
                    path.span,
                    format!("`{name}` has named fields: write `{name} {{ .. }}`"),
                );
            }
        }
        let own = Ty::new(TyKind::Adt(id, args));
        self.match_type(&own, ty, path.span)?;
        Some((variant, self.variant_types(&own, variant, path.span)))
    }

    pub(super) fn is_rest(&self, id: ast::PatId) -> bool {
        matches!(self.ast[id].kind, Written::Rest)
    }

    fn tuple_types(&mut self, items: &[ast::PatId], ty: &Ty, span: Span) -> Option<Vec<Ty>> {
        let ty = if items.iter().any(|&item| self.is_rest(item)) {
            self.require_known(ty, span)
        } else {
            ty.clone()
        };
        if let TyKind::Tuple(types) = ty.kind() {
            return Some(types.to_vec());
        }
        let types: Vec<_> = items.iter().map(|_| self.fresh()).collect();
        self.match_type(&Ty::tuple(types.iter().cloned()), &ty, span).map(|()| types)
    }

    /// The patterns in parentheses, for the variant and the types in `found`.
    fn positional(
        &mut self,
        found: Option<(u32, Vec<Ty>)>,
        items: &[ast::PatId],
        mode: BindMode,
        bindings: &mut Bindings,
        span: Span,
    ) -> Option<PatKind> {
        let placed = found.as_ref().and_then(|(_, types)| {
            spread(items, |&item| self.is_rest(item), types.len()).or_else(|| {
                let given =
                    hints::count(items.iter().filter(|&&item| !self.is_rest(item)).count(), "part");
                self.bad_shape(
                    span,
                    format!("this pattern has {given}, but the value has {}", types.len()),
                )
            })
        });
        let (Some((variant, types)), Some(placed)) = (found, placed) else {
            return self.skip_patterns(items, bindings);
        };
        let members = placed.into_iter().map(|(index, item)| {
            (index, self.pattern(item, &types[index as usize], mode, bindings))
        });
        Some(PatKind::Members { variant, members: members.collect() })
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

    fn struct_pattern(
        &mut self,
        path: &ast::Path,
        fields: &[ast::FieldPat],
        has_rest: bool,
        ty: &Ty,
        mode: BindMode,
        bindings: &mut Bindings,
    ) -> Option<PatKind> {
        let found = self.variant_path(path).and_then(|(id, variant, args)| {
            let own = Ty::new(TyKind::Adt(id, args));
            self.match_type(&own, ty, path.span).map(|()| (id, variant, own))
        });
        let Some((id, variant, own)) = found else {
            return self.skip_patterns(
                &fields.iter().map(|field| field.pat).collect::<Vec<_>>(),
                bindings,
            );
        };
        self.offer_unnamed_members(id, variant, fields.iter().map(|field| &field.name));
        let mut members: Vec<(u32, PatId)> = Vec::new();
        for field in fields {
            let found = self.find_member(&own, variant, &field.name);
            let pat = self.pattern(
                field.pat,
                &found.as_ref().map_or_else(Ty::error, |(_, ty)| ty.clone()),
                mode,
                bindings,
            );
            members.extend(found.map(|(index, _)| (index, pat)));
        }
        let all = (0..).zip(self.db.members(id, variant));
        let missing: Vec<_> = all
            .filter(|(at, _)| members.iter().all(|(index, _)| index != at))
            .map(|(_, m)| m.name.as_str())
            .collect();
        if members.len() < fields.len() {
            return None;
        } else if members.len() + missing.len() > self.db.members(id, variant).len() {
            return self.bad_shape(path.span, "this pattern names a field twice".into());
        } else if !has_rest && !missing.is_empty() {
            return self.bad_shape(
                path.span,
                format!("this pattern leaves out {}: end it with `..`", hints::list(&missing)),
            );
        }
        Some(PatKind::Members { variant, members })
    }
}

/// Gives each item its index among `count` positions, with the first `..` taking up the slack.
pub(super) fn spread<T: Copy>(
    items: &[T],
    is_rest: impl Fn(&T) -> bool,
    count: usize,
) -> Option<Vec<(u32, T)>> {
    let Some(gap) = items.iter().position(is_rest) else {
        return (items.len() == count).then(|| (0..).zip(items.iter().copied()).collect());
    };
    let slack = count.checked_sub(items.len() - 1)?;
    let (before, after) = (items[..gap].iter().copied(), items[gap + 1..].iter().copied());
    Some((0..).zip(before).chain(((gap + slack) as u32..).zip(after)).collect())
}
