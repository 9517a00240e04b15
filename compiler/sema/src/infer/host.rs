//! What only the host's types do: convert as arguments, and take `[]`.

use udonc_syntax::Span;
use udonc_syntax::ast::{self, ExprKind as Written};

use super::call::Arg;
use super::{Expect, Infer};
use crate::db::Head;
use crate::items::{FnId, HostKind};
use crate::ty::{IntTy, Ty, TyKind};
use crate::typed::{ExprId, ExprKind};

impl Infer<'_> {
    /// Where the host takes a handle, it takes an `Option` of one too.
    pub(super) fn as_nullable(&mut self, source: &Ty, target: &Ty) -> Option<Ty> {
        let is_handle =
            self.db.host_kind(target) == Some(HostKind::Class) || *target.kind() == TyKind::String;
        let is_option = self.db.as_lang(source, "Option").is_some();
        (is_handle && is_option).then(|| self.db.lang_ty("Option", [target.clone()]))
    }

    /// Like [`Infer::coerce_argument`], but where the host takes an `Option`, a plain value will do.
    pub(super) fn coerce_for_host(&mut self, expr: ExprId, target: &Ty) -> ExprId {
        let target = self.known(target);
        let Some([inner]) = self.db.as_lang(&target, "Option") else {
            let counted = self.as_host_int(expr, &target);
            return counted.unwrap_or_else(|| self.coerce_argument(expr, &target));
        };
        if let Some(converted) = self.try_coerce(expr, &target) {
            return converted;
        }
        let (source, span) = (self.type_of(expr), self.tree.span(expr));
        if let Some([from]) = self.db.as_lang(&source, "Option") {
            let from = self.known(from);
            if self.db.host_kind(&from) != Some(HostKind::Class)
                || self.upcast_distance(&from, inner).is_none()
            {
                return self.mismatch(expr, &target);
            }
            let (local, binding) = self.tree.temporary(from, span);
            let value = self.tree.local(local);
            let value = self.tree.wrap(ExprKind::Upcast, value, inner.clone());
            let arms = vec![
                (
                    self.tree.variant_pat(&source, "Some", Some(binding), span),
                    self.tree.variant(&target, "Some", Some(value), span),
                ),
                (
                    self.tree.variant_pat(&source, "None", None, span),
                    self.tree.variant(&target, "None", None, span),
                ),
            ];
            return self.tree.match_on(expr, arms, target, span);
        }
        match self.try_coerce(expr, inner) {
            Some(value) => self.tree.variant(&target, "Some", Some(value), span),
            None => self.mismatch(expr, &target),
        }
    }

    /// Converts an argument, by one of the host's `implicit` functions if nothing else will do.
    pub(super) fn coerce_argument(&mut self, value: ExprId, target: &Ty) -> ExprId {
        if let Some(converted) = self.try_coerce(value, target) {
            return converted;
        }
        let read = self.read(value);
        let (source, target) = (self.type_of(read), self.known(target));
        let Some(callee) = self.implicit_conversion(&source, &target) else {
            return self.mismatch(value, &target);
        };
        let args = vec![self.coerce_for_host(read, &self.db.function(callee).params[0].ty)];
        let kind = ExprKind::Call { callee, generics: [].into(), args };
        self.tree.expr(kind, target, self.tree.span(value))
    }

    /// The nearest conversion that either type declares.
    pub(super) fn implicit_conversion(&mut self, source: &Ty, target: &Ty) -> Option<FnId> {
        let db = self.db;
        let declared =
            [source, target].into_iter().flat_map(|ty| self.host_members(ty, "implicit"));
        let fits =
            |&id: &FnId| db.function(id).params.len() == 1 && db.function(id).result == *target;
        let candidates: Vec<_> = declared.filter(fits).collect();
        let cost =
            |id: FnId| Some((self.conversion_cost(source, &db.function(id).params[0].ty)?, id));
        candidates.into_iter().filter_map(cost).min().map(|(_, id)| id)
    }

    fn host_members(&self, ty: &Ty, name: &str) -> Vec<FnId> {
        let TyKind::Host(id) = *ty.kind() else { return Vec::new() };
        let impls = self.db.impl_index().get(None, Some(Head::Host(id)));
        let members = impls.iter().filter_map(|&id| self.db.impl_members(id).functions.get(name));
        members.flatten().copied().collect()
    }

    /// A `usize` or an `isize` as the `i32` that the host counts with.
    fn as_host_int(&mut self, value: ExprId, target: &Ty) -> Option<ExprId> {
        let fits = is_host_int(&self.type_of(value), target);
        fits.then(|| self.tree.wrap(ExprKind::Cast, value, target.clone()))
    }

    /// `base[index]`, if the type has an indexer. A pair is two indexes.
    pub(super) fn host_index(
        &mut self,
        base: ExprId,
        index: ast::ExprId,
        span: Span,
    ) -> Option<ExprId> {
        let ty = self.type_of(base);
        self.with_bases(&ty).iter().find(|ty| !self.host_members(ty, "get_item").is_empty())?;
        let args = match &self.ast[index].kind {
            Written::Tuple(indexes) => super::call::written(indexes),
            _ => vec![Arg::Written(index)],
        };
        Some(self.call_indexer(base, "get_item", args, span))
    }

    /// `target = value`, if `read` is `target` read with an indexer.
    pub(super) fn host_index_assign(
        &mut self,
        target: ast::ExprId,
        read: ExprId,
        value: ast::ExprId,
        span: Span,
    ) -> Option<ExprId> {
        let (Written::Index { .. }, ExprKind::Call { args, .. }) =
            (&self.ast[target].kind, &self.tree.exprs[read].kind)
        else {
            return None;
        };
        let indexes = args[1..].iter().copied().map(Arg::Checked);
        let (base, args) = (args[0], indexes.chain([Arg::Written(value)]).collect());
        Some(self.call_indexer(base, "set_item", args, span))
    }

    fn call_indexer(&mut self, base: ExprId, name: &str, args: Vec<Arg>, span: Span) -> ExprId {
        let path = ast::Path::from(ast::Name { text: name.into(), span });
        self.method_call(base, &path.segments[0], args, &Expect::Nothing, span)
    }
}

pub(super) fn is_host_int(source: &Ty, target: &Ty) -> bool {
    matches!(
        (source.kind(), target.kind()),
        (TyKind::Int(IntTy::Usize | IntTy::Isize), TyKind::Int(IntTy::I32))
    )
}
