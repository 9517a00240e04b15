//! Members, properties and references.

use udonc_syntax::ast::{self, ExprKind as Written};
use udonc_syntax::{Diagnostic, Span};

use super::{Expect, Infer};
use crate::db::{Head, Property, Res};
use crate::editor::Referent;
use crate::hints;
use crate::items::HostKind;
use crate::solve::{Cause, Reason};
use crate::ty::{Ty, TyKind};
use crate::typed::*;

impl Infer<'_> {
    pub(super) fn member(&mut self, base: ast::ExprId, name: &ast::Name, span: Span) -> ExprId {
        let base = self.infer(base);
        let (base, ty) = self.auto_deref(base);
        self.offer_members(&ty, name);
        if let Some(field) = self.behaviour_field(base, &ty, name, span) {
            return field;
        }
        if let Some((owner, Property { getter, setter })) = self.find_property(&ty, name.as_str()) {
            self.db.note(name.span, Res::Fn(getter));
            let base = self.coerce(base, &owner);
            let ty = self.db.function(getter).result.clone();
            return self.tree.expr(ExprKind::Property { base, getter, setter }, ty, span);
        }
        let found = match ty.kind() {
            TyKind::Adt(id, _) if !self.db[*id].is_enum => self.find_member(&ty, 0, name),
            TyKind::Tuple(items)
                if let Ok(index) = name.as_str().parse::<u32>()
                    && name.text == index.to_string()
                    && let Some(item) = items.get(index as usize) =>
            {
                Some((index, item.clone()))
            }
            _ => {
                self.report_no_member(&ty, 0, name);
                None
            }
        };
        match found {
            Some((index, ty)) => self.tree.expr(ExprKind::Member { base, index }, ty, span),
            None => self.error_expr(span),
        }
    }

    /// The place behind any number of `&mut`, and its type, which must be known.
    pub(super) fn auto_deref(&mut self, mut expr: ExprId) -> (ExprId, Ty) {
        loop {
            let ty = self.require_known(&self.tree.ty(expr), self.tree.span(expr));
            let TyKind::Mut(target) = ty.kind() else { return (expr, ty) };
            expr = self.deref(expr, target);
        }
    }

    /// The index and type of a member of the struct or variant, or `None` after saying why not.
    pub(super) fn find_member(
        &mut self,
        ty: &Ty,
        variant: u32,
        name: &ast::Name,
    ) -> Option<(u32, Ty)> {
        let TyKind::Adt(id, args) = ty.kind() else { return None };
        let members = self.db.members(*id, variant);
        let index = members.iter().position(|member| member.name.text == name.text);
        if let Some(index) = index {
            self.db.note(name.span, Referent::Member(*id, variant, index as u32));
        }
        match index {
            Some(index) if self.db.can_see_member(self.scope.module, *id, &members[index]) => {
                let ty = self.db.member_types(*id)[variant as usize][index].substitute(args);
                return Some((index as u32, self.normalize(&ty, name.span)));
            }
            Some(index) if !self.db.in_library(self.db[*id].decl.module) => {
                let message =
                    format!("the field `{name}` of `{}` is private", self.db[*id].decl.name);
                let error = Diagnostic::error("E0104", name.span, message);
                self.db.report(error.with_secondary(members[index].name.span, "this needs `pub`"));
            }
            _ => self.report_no_member(ty, variant, name),
        }
        None
    }

    /// A host property, with the type that declares it.
    pub(super) fn find_property(&self, ty: &Ty, name: &str) -> Option<(Ty, Property)> {
        self.with_bases(ty).into_iter().find_map(|owner| {
            let impls = self.db.impl_index().get(None, Some(Head::of(&owner)?));
            let mut found =
                impls.iter().filter_map(|&id| self.db.impl_members(id).properties.get(name));
            Some((owner, *found.find(|it| self.can_see(it.getter))?))
        })
    }

    /// The type, then the host classes that it is below.
    pub(super) fn with_bases(&self, ty: &Ty) -> Vec<Ty> {
        let bases = if let TyKind::Host(id) = ty.kind() { self.db.host_bases(*id) } else { &[] };
        std::iter::once(ty.clone())
            .chain(bases.iter().map(|&base| Ty::new(TyKind::Host(base))))
            .collect()
    }

    pub(super) fn shared_reference(&mut self, operand: ast::ExprId, expect: &Expect) -> ExprId {
        let expected = self.expected(expect);
        // Where the library's `&T` has a `&mut` for its `T`, that is what is wanted.
        if expected.as_ref().is_some_and(|ty| matches!(ty.kind(), TyKind::Mut(_)))
            && self.in_library()
        {
            return self.expr(operand, &Expect::hint(expected.as_ref()));
        }
        let hint = expected.filter(|ty| self.suits_referent(ty, operand));
        self.operand(operand, &Expect::hint(hint.as_ref()))
    }

    /// What is behind a reference to a slice is seldom a slice, so only a literal is told of one.
    fn suits_referent(&self, expected: &Ty, operand: ast::ExprId) -> bool {
        !matches!(expected.kind(), TyKind::Slice(_))
            || matches!(self.ast[operand].kind, Written::Array(_) | Written::Macro(_))
    }

    pub(super) fn mutable_reference(
        &mut self,
        operand: ast::ExprId,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let hint = match self.expected(expect).as_ref().map(Ty::kind) {
            Some(TyKind::Mut(target)) => {
                Some(self.known(target)).filter(|ty| self.suits_referent(ty, operand))
            }
            _ => None,
        };
        // Told of its target, any other operand might read a `&mut` that is meant to be reborrowed.
        let is_literal = matches!(
            self.ast[operand].kind,
            Written::Array(_)
                | Written::Macro(_)
                | Written::Closure { .. }
                | Written::Struct { .. }
        );
        let mut place = self.expr(operand, &Expect::hint(hint.as_ref().filter(|_| is_literal)));
        if let Written::Ref { mutable: false, .. } = self.ast[operand].kind {
            place = self.tree.value(place, self.tree.ty(place));
        } else if self.means_target(place, hint.as_ref()) {
            place = self.read(place);
        }
        if let ExprKind::Subslice { base, range } = self.tree.exprs[place].kind
            && !self.in_library()
        {
            let range = self.type_of(range);
            if self.db.as_lang(&range, "RangeFull").is_none() {
                let instead = "pass the whole and the bounds; `v[a..b].fill(x)`, `.sort()` and \
                               the like do work";
                return self.fail(hints::left_out("`&mut` to part of a slice", span, instead));
            }
            place = base;
        }
        let reference = self.borrow(place);
        self.tree.exprs[reference].span = span;
        reference
    }

    /// Whether `&mut place`, where `place` holds a `&mut`, stands for `&mut *place`. Wherever Rust
    /// would borrow the reference itself, as in `mem::swap(&mut a, &mut b)`, it does not.
    fn means_target(&self, place: ExprId, wanted: Option<&Ty>) -> bool {
        match wanted.filter(|ty| !self.solver.table.is_unknown(ty)) {
            Some(ty) => !matches!(ty.kind(), TyKind::Mut(_)),
            None => matches!(self.tree.exprs[place].kind,
                ExprKind::Local(local) if !self.tree.locals[local].is_mutable),
        }
    }

    pub(super) fn borrow(&mut self, place: ExprId) -> ExprId {
        self.require_writable(place);
        self.tree.borrow(place)
    }

    /// Requires `IndexMut` of each overloaded index that changing `place` goes through.
    pub(super) fn require_writable(&mut self, mut place: ExprId) {
        loop {
            place = match self.tree.exprs[place].kind {
                ExprKind::Indexed { base, index } => {
                    let types = [self.tree.ty(base), self.tree.ty(index)];
                    self.require(
                        "IndexMut",
                        &types,
                        &Cause::new(self.tree.span(place), Reason::Index),
                    );
                    base
                }
                ref kind if let Some(base) = kind.container() => base,
                ExprKind::Property { base, .. } if !self.is_handle(base) => base,
                _ => return,
            };
        }
    }

    fn is_handle(&self, expr: ExprId) -> bool {
        let ty = self.solver.table.shallow(&self.tree.ty(expr));
        self.db.host_kind(&ty) == Some(HostKind::Class)
    }
}
