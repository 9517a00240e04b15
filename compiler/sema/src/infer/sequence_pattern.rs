//! Patterns for arrays and slices.

use udonc_syntax::ast::{self, PatKind as Written};
use udonc_syntax::{Diagnostic, Span};

use super::Infer;
use super::pattern::Bindings;
use crate::hints;
use crate::ty::{Ty, TyKind};
use crate::typed::*;

impl Infer<'_> {
    pub(super) fn sequence(
        &mut self,
        items: &[ast::PatId],
        ty: &Ty,
        mode: BindMode,
        bindings: &mut Bindings,
        span: Span,
    ) -> Option<PatKind> {
        let gap = items.iter().position(|&item| match self.ast[item].kind {
            Written::Binding { sub: Some(sub), .. } => self.is_rest(sub),
            _ => self.is_rest(item),
        });
        let Some(element) = self.sequence_element(
            ty,
            items.len() - usize::from(gap.is_some()),
            gap.is_some(),
            span,
        ) else {
            return self.skip_patterns(items, bindings);
        };
        let (before, after) = items.split_at(gap.unwrap_or(items.len()));
        let prefix =
            before.iter().map(|&item| self.pattern(item, &element, mode, bindings)).collect();
        let rest = after.first().map(|&rest| match self.is_rest(rest) {
            true => self.tree.pat(PatKind::Wild, Ty::slice(element.clone()), self.ast[rest].span),
            false => self.pattern(rest, &Ty::slice(element.clone()), mode, bindings),
        });
        let suffix = after
            .iter()
            .skip(1)
            .map(|&item| self.pattern(item, &element, mode, bindings))
            .collect();
        Some(PatKind::Sequence { prefix, rest, suffix })
    }

    /// The element type, if `ty` is a sequence that `count` patterns can match.
    pub(super) fn sequence_element(
        &mut self,
        ty: &Ty,
        count: usize,
        has_rest: bool,
        span: Span,
    ) -> Option<Ty> {
        if self.solver.table.is_unknown(ty) && !has_rest {
            let own = Ty::array(self.fresh(), Some(count as u32));
            self.unify(ty, &own);
        }
        let ty = self.require_known(ty, span);
        match ty.kind() {
            TyKind::Slice(element) => Some(element.clone()),
            TyKind::Array(element, length) => match *self.known(length).kind() {
                TyKind::Length(Some(length))
                    if count > length as usize || (count < length as usize && !has_rest) =>
                {
                    self.bad_shape(
                        span,
                        format!(
                            "this pattern has {}, but the array has {length}",
                            hints::count(count, "element")
                        ),
                    )
                }
                TyKind::Infer(_) if !has_rest => self
                    .match_type(&Ty::array(element.clone(), Some(count as u32)), &ty, span)
                    .map(|()| element.clone()),
                _ => Some(element.clone()),
            },
            _ => {
                let mut error = Diagnostic::error(
                    "E0201",
                    span,
                    format!("this pattern is for an array, but the value is `{}`", self.show(&ty)),
                );
                if self.db.element_type(&ty).is_some() {
                    error = error.with_hint("match on its slice, as in `match v.as_slice()`");
                }
                self.fail_unless_mistaken(&[&ty], error);
                None
            }
        }
    }
}
