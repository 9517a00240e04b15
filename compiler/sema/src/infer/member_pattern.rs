//! Patterns for tuples, structs and variants.

use udonc_syntax::Span;
use udonc_syntax::ast::{self, Shape};

use super::Infer;
use super::path::Named;
use super::pattern::Bindings;
use crate::hints;
use crate::ty::{Ty, TyKind};
use crate::typed::*;

impl Infer<'_> {
    pub(super) fn tuple_variant(&mut self, path: &ast::Path, ty: &Ty) -> Option<(u32, Vec<Ty>)> {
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

    pub(super) fn tuple_types(
        &mut self,
        items: &[ast::PatId],
        ty: &Ty,
        span: Span,
    ) -> Option<Vec<Ty>> {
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
    pub(super) fn positional(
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

    pub(super) fn struct_pattern(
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

    pub(super) fn variant_types(&mut self, ty: &Ty, variant: u32, span: Span) -> Vec<Ty> {
        let TyKind::Adt(id, args) = ty.kind() else { return Vec::new() };
        self.db.member_types(*id)[variant as usize]
            .iter()
            .map(|ty| self.normalize(&ty.substitute(args), span))
            .collect()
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
