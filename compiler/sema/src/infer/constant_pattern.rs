//! Patterns that stand for one value: literals, constants and variants without a payload.

use udonc_syntax::Span;
use udonc_syntax::ast::{self, PatKind as Written, Shape};

use super::path::Named;
use super::{Expect, Infer};
use crate::db::{Namespace, Res};
use crate::eval::Value;
use crate::ty::{Ty, TyKind};
use crate::typed::*;

impl Infer<'_> {
    /// A lone name that is a constant or a variant, and so binds nothing.
    pub(super) fn named_constant(&self, id: ast::PatId) -> Option<ast::Path> {
        let Written::Binding { by_ref: false, mutable: false, name, sub: None } =
            &self.ast[id].kind
        else {
            return None;
        };
        let is_constant = name.text == "Self"
            || match self.db.lookup(self.scope.module, name.as_str(), Namespace::Value)? {
                Res::Variant(..) | Res::HostValue(..) => true,
                Res::Fn(id) => self.db.is_constant(id),
                _ => false,
            };
        is_constant.then(|| name.clone().into())
    }

    /// A literal, or an end of a range.
    pub(super) fn pattern_literal(&mut self, id: ast::PatId, ty: &Ty) -> Option<Literal> {
        let (ast, span) = (self.ast, self.ast[id].span);
        let kind = match &ast[id].kind {
            Written::Literal { literal: ast::Literal::ByteStr(_), .. } => PatKind::Wild,
            Written::Literal { negative, literal } => {
                let (literal, own) =
                    self.scalar_literal(literal, *negative, &Expect::Hint(ty.clone()), span);
                return self.match_type(&own, ty, span).map(|()| literal);
            }
            Written::Path(path) => self.path_pattern(path, ty)?,
            Written::Binding { name, .. } => self.path_pattern(&name.clone().into(), ty)?,
            _ => return None,
        };
        match kind {
            PatKind::Literal(literal) => Some(literal),
            _ => self.bad_shape(span, "only numbers and characters have ranges".into()),
        }
    }

    pub(super) fn path_pattern(&mut self, path: &ast::Path, ty: &Ty) -> Option<PatKind> {
        let (span, name) = (path.span, self.source(path.span));
        let named = self.resolve_value(path);
        if let Named::Variant(id, variant, _) = named {
            match self.db[id].variants[variant as usize].shape {
                Shape::Unit => {}
                Shape::Tuple => {
                    return self
                        .bad_shape(span, format!("`{name}` holds values: write `{name}(..)`"));
                }
                Shape::Named => {
                    return self
                        .bad_shape(span, format!("`{name}` has fields: write `{name} {{ .. }}`"));
                }
            }
        }
        let value = self.named_value(named, path);
        let Expr { kind, ty: own, .. } = self.tree.exprs[value].clone();
        match kind {
            ExprKind::Error => None,
            ExprKind::Literal(literal) => {
                self.match_type(&own, ty, span).map(|()| PatKind::Literal(literal))
            }
            ExprKind::Construct { variant, .. } => self
                .match_type(&own, ty, span)
                .map(|()| PatKind::Members { variant, members: Vec::new() }),
            ExprKind::Constant(id, generics) => {
                self.match_type(&own, ty, span)?;
                self.solver.solve();
                let generics = generics.iter().map(|ty| self.solver.table.resolve(ty)).collect();
                let value = self.db.evaluate(id, &generics, span)?;
                self.value_pattern(&value, &own, span)
            }
            _ => self.bad_shape(span, format!("`{name}` is not a constant or a variant")),
        }
    }

    fn value_pattern(&mut self, value: &Value, ty: &Ty, span: Span) -> Option<PatKind> {
        let (ty, (variant, parts)) = match value {
            Value::Scalar(literal) => return Some(PatKind::Literal(literal.clone())),
            Value::Parts(variant, parts) => (self.known(ty), (*variant, parts)),
        };
        let types = match ty.kind() {
            TyKind::Tuple(items) => items.to_vec(),
            TyKind::Array(element, _) | TyKind::Slice(element) => {
                vec![element.clone(); parts.len()]
            }
            _ => self.variant_types(&ty, variant, span),
        };
        let mut pats = Vec::new();
        for (part, ty) in parts.iter().zip(types) {
            let kind = self.value_pattern(part, &ty, span)?;
            pats.push(self.tree.pat(kind, ty, span));
        }
        Some(match ty.kind() {
            TyKind::Array(..) | TyKind::Slice(_) => {
                PatKind::Sequence { prefix: pats, rest: None, suffix: Vec::new() }
            }
            _ => PatKind::Members { variant, members: (0..).zip(pats).collect() },
        })
    }
}
