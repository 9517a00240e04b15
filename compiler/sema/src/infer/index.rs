//! `base[index]`: built in on arrays, slices and `Vec`s, and through `Index` on anything else.

use udonc_syntax::{Diagnostic, Span, ast};

use super::{Expect, Infer};
use crate::db::TraitRef;
use crate::solve::{Cause, Reason, VarKind};
use crate::ty::{IntTy, Ty, TyKind};
use crate::typed::*;

const RANGES: [&str; 6] =
    ["Range", "RangeInclusive", "RangeFrom", "RangeTo", "RangeToInclusive", "RangeFull"];

impl Infer<'_> {
    pub(super) fn index(&mut self, base: ast::ExprId, index: ast::ExprId, span: Span) -> ExprId {
        let base = self.infer(base);
        let (base, ty) = self.auto_deref(base);
        if let Some(item) = self.host_index(base, index, span) {
            return item;
        }
        let index = self.operand(index, &Expect::Nothing);
        let key = self.type_of(index);
        let range = RANGES.iter().find_map(|name| self.db.as_lang(&key, name));
        let position = range.map_or(Some(&key), <[Ty]>::first);
        let is_positional =
            *ty.kind() == TyKind::String || self.db.is_library_type(&ty, "VecDeque");
        let element = self.db.element_type(&ty);
        if let Some(position) = position.filter(|_| element.is_some() || is_positional) {
            let (place, wanted) = (self.tree.span(index), self.fresh_index(self.tree.span(index)));
            if !self.unify(position, &wanted) {
                if self.implements_index(&ty, &key) {
                    return self.overloaded_index(base, index, span);
                }
                return self
                    .fail_unless_mistaken(&[position], bad_index(&self.show(position), place));
            }
        }
        match (element, range) {
            (Some(element), None) => {
                self.tree.expr(ExprKind::Element { base, index }, element, span)
            }
            (Some(element), Some(_)) => {
                let base = self.as_slice(base);
                self.tree.expr(ExprKind::Subslice { base, range: index }, Ty::slice(element), span)
            }
            (None, _) => {
                let index = if is_positional { self.as_unsigned(index) } else { index };
                self.overloaded_index(base, index, span)
            }
        }
    }

    /// An `i32`, `usize` or `isize`, which is a `usize` if nothing else decides.
    pub(super) fn fresh_index(&mut self, span: Span) -> Ty {
        let ty = self.solver.table.fresh_of(VarKind::Int);
        self.deferred.indexes.push((ty.clone(), span));
        ty
    }

    /// An index, or a range written in place, as the `usize` that the library's `Index` takes.
    fn as_unsigned(&mut self, index: ExprId) -> ExprId {
        let (ty, size) = (self.type_of(index), Ty::int(IntTy::Usize));
        if self.solver.table.is_integer(&ty) {
            return self.tree.wrap(ExprKind::Cast, index, size);
        }
        let mut range = self.tree.exprs[index].clone();
        let ends: Vec<_> = match &mut range.kind {
            ExprKind::Construct { members, .. } => members.iter_mut().map(|(_, end)| end).collect(),
            ExprKind::Call { callee, generics, args }
                if *callee == self.db.lang_fn("range_inclusive") =>
            {
                *generics = [size.clone()].into();
                args.iter_mut().collect()
            }
            _ => return index,
        };
        for end in ends {
            *end = self.tree.wrap(ExprKind::Cast, *end, size.clone());
        }
        range.ty = ty.map_children(|_| size.clone());
        self.tree.exprs[index] = range;
        index
    }

    fn implements_index(&mut self, ty: &Ty, key: &Ty) -> bool {
        self.solver.may_hold(&TraitRef {
            id: self.db.lang_trait("Index"),
            args: [ty.clone(), key.clone()].into(),
        })
    }

    fn overloaded_index(&mut self, base: ExprId, index: ExprId, span: Span) -> ExprId {
        let (types, cause) =
            ([self.tree.ty(base), self.tree.ty(index)], Cause::new(span, Reason::Index));
        self.require("Index", &types, &cause);
        let ty = self.project("Index", "Output", &types, &cause);
        self.tree.expr(ExprKind::Indexed { base, index }, ty, span)
    }
}

pub(super) fn bad_index(ty: &str, span: Span) -> Diagnostic {
    Diagnostic::error("E0210", span, format!("an index or a length cannot be `{ty}`"))
        .with_hint("it is a `usize`, an `i32` or an `isize`: convert a number with `as usize`")
}
