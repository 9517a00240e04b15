//! `=`, with destructuring spelt out as one assignment for each part.

use udonc_syntax::ast::{self, ArrayElements, ExprKind as Written, StructRest};
use udonc_syntax::{Diagnostic, Span};

use super::member_pattern::spread;
use super::{Expect, Infer};
use crate::ty::{IntTy, Ty, TyKind};
use crate::typed::*;

impl Infer<'_> {
    pub(super) fn assign(&mut self, target: ast::ExprId, value: ast::ExprId, span: Span) -> ExprId {
        if self.is_destructuring(target) {
            let value = self.infer(value);
            let mut stmts = Vec::new();
            self.destructure(target, value, &mut stmts);
            return self.tree.expr(
                ExprKind::Block(Block { label: None, stmts, tail: None }),
                Ty::unit(),
                span,
            );
        }
        let place = self.infer(target);
        if let Some(call) = self.host_index_assign(target, place, value, span) {
            return call;
        }
        let place = self.as_assignable(target, place);
        let ty = self.tree.ty(place);
        let is_property = matches!(self.tree.exprs[place].kind, ExprKind::Property { .. });
        let value =
            self.expr(value, &if is_property { Expect::Hint(ty) } else { Expect::Type(ty) });
        self.store(place, value, span)
    }

    /// The left of `=` or of a compound assignment.
    pub(super) fn assignable(&mut self, target: ast::ExprId) -> ExprId {
        let place = self.infer(target);
        self.as_assignable(target, place)
    }

    fn as_assignable(&mut self, target: ast::ExprId, place: ExprId) -> ExprId {
        self.require_writable(place);
        let span = self.ast[target].span;
        let error = Diagnostic::error("E0213", span, "this cannot be assigned to");
        match self.tree.exprs[place].kind {
            ExprKind::Error
            | ExprKind::Local(_)
            | ExprKind::Field(_)
            | ExprKind::Member { .. }
            | ExprKind::Element { .. }
            | ExprKind::Indexed { .. }
            | ExprKind::Deref(_)
            | ExprKind::RemoteField { .. }
            | ExprKind::Property { .. } => place,
            ExprKind::Constant(..) => self.fail(
                error
                    .with_label("a constant")
                    .with_hint("a value that changes is a top-level `let mut`"),
            ),
            ExprKind::Subslice { .. } => {
                self.fail(error.with_hint("use `copy_from_slice` or `fill`"))
            }
            ExprKind::Call { .. } if matches!(self.ast[target].kind, Written::Index { .. }) => {
                let hint = "the host's indexers take a plain `=` alone: `a[i] = a[i] + 1`";
                self.fail(error.with_hint(hint))
            }
            _ => self.fail_unless_mistaken(&[&self.tree.ty(place)], error),
        }
    }

    fn store(&mut self, place: ExprId, value: ExprId, span: Span) -> ExprId {
        let ty = self.type_of(place);
        let value = match self.tree.exprs[place].kind {
            ExprKind::Property { .. } => self.coerce_for_host(value, &ty),
            _ => self.coerce(value, &ty),
        };
        self.tree.expr(ExprKind::Assign { place, value }, Ty::unit(), span)
    }

    fn is_destructuring(&self, target: ast::ExprId) -> bool {
        match &self.ast[target].kind {
            Written::Paren(inner) => self.is_destructuring(*inner),
            Written::Tuple(_)
            | Written::Array(ArrayElements::List(_))
            | Written::Struct { .. }
            | Written::Underscore => true,
            Written::Call { callee, .. } => self.names_struct(*callee),
            _ => false,
        }
    }

    /// Adds statements that assign the parts of `value` to the places in `target`.
    fn destructure(&mut self, target: ast::ExprId, value: ExprId, stmts: &mut Vec<Stmt>) {
        let (ast, span) = (self.ast, self.ast[target].span);
        if !self.is_destructuring(target) {
            let place = self.assignable(target);
            return stmts.push(Stmt::Expr(self.store(place, value, span)));
        }
        let value = match ast[target].kind {
            Written::Paren(inner) => return self.destructure(inner, value, stmts),
            Written::Underscore => return stmts.push(Stmt::Expr(value)),
            _ => self.read(value),
        };
        let ty = self.require_known(&self.tree.ty(value), span);
        let whole = self.tree.keep(value, stmts);
        let Some(parts) = self.destructured_parts(target, &ty) else {
            let error = Diagnostic::error(
                "E0211",
                span,
                format!("this does not have the shape of `{}`", self.show(&ty)),
            );
            return stmts.push(Stmt::Expr(self.fail_unless_mistaken(&[&ty], error)));
        };
        for (target, index, part_type) in parts {
            let base = self.tree.local(whole);
            let kind = match ty.kind() {
                TyKind::Array(..) => ExprKind::Element {
                    base,
                    index: self.tree.int(index.into(), Ty::int(IntTy::Usize), span),
                },
                _ => ExprKind::Member { base, index },
            };
            let part = self.tree.expr(kind, part_type, ast[target].span);
            self.destructure(target, part, stmts);
        }
    }

    /// Each target inside `target`, with the index and the type of the part of `ty` that it takes.
    fn destructured_parts(
        &mut self,
        target: ast::ExprId,
        ty: &Ty,
    ) -> Option<Vec<(ast::ExprId, u32, Ty)>> {
        let (ast, span) = (self.ast, self.ast[target].span);
        let is_struct = |infer: &mut Self, path| {
            let (id, _, args) = infer.variant_path(path)?;
            (!infer.db[id].is_enum && infer.unify(ty, &Ty::new(TyKind::Adt(id, args))))
                .then_some(infer.db.members(id, 0))
        };
        let (items, count) = match (&ast[target].kind, ty.kind()) {
            (Written::Tuple(items), TyKind::Tuple(types)) => (items, types.len()),
            (Written::Array(ArrayElements::List(items)), TyKind::Array(_, length)) => {
                match *self.known(length).kind() {
                    TyKind::Length(length) => (items, length? as usize),
                    _ => return None,
                }
            }
            (Written::Call { callee, args }, _) if let Written::Path(path) = &ast[*callee].kind => {
                (args, is_struct(self, path)?.len())
            }
            (
                Written::Struct { path, fields, rest: StructRest::None | StructRest::Ignored(_) },
                _,
            ) => {
                is_struct(self, path)?;
                let part = |field: &ast::FieldInit| {
                    let (index, ty) =
                        self.find_member(ty, 0, &field.name).unwrap_or((0, Ty::error()));
                    (field.value, index, ty)
                };
                return Some(fields.iter().map(part).collect());
            }
            _ => return None,
        };
        let is_rest = |&item: &ast::ExprId| {
            matches!(ast[item].kind, Written::Range { start: None, end: None, .. })
        };
        let spread = spread(items, is_rest, count)?;
        let part = |(index, item): (u32, ast::ExprId)| match ty.kind() {
            TyKind::Tuple(types) => (item, index, types[index as usize].clone()),
            TyKind::Array(element, _) => (item, index, element.clone()),
            _ => {
                let name = ast::Name { text: index.to_string().into(), span };
                (item, index, self.find_member(ty, 0, &name).map_or_else(Ty::error, |(_, ty)| ty))
            }
        };
        Some(spread.into_iter().map(part).collect())
    }
}
