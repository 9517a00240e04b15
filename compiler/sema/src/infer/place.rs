//! Fields, indexing, references and assignment.

use udonc_syntax::ast::{self, ArrayElements, ExprKind as Written, StructRest};
use udonc_syntax::{Diagnostic, Span};

use super::{Expect, Infer};
use crate::db::{Head, Res};
use crate::editor::Referent;
use crate::hints;
use crate::items::FnId;
use crate::solve::{Cause, Reason, VarKind};
use crate::ty::{IntTy, Ty, TyKind};
use crate::typed::*;

const RANGES: [&str; 6] =
    ["Range", "RangeInclusive", "RangeFrom", "RangeTo", "RangeToInclusive", "RangeFull"];

impl Infer<'_> {
    pub(super) fn member(&mut self, base: ast::ExprId, name: &ast::Name, span: Span) -> ExprId {
        let base = self.infer(base);
        let (base, ty) = self.look_inside(base);
        self.offer_members(&ty, name);
        if let Some(field) = self.behaviour_field(base, &ty, name, span) {
            return field;
        }
        if let Some((owner, getter, setter)) = self.find_property(&ty, name.as_str()) {
            self.db.note(name.span, Res::Fn(getter));
            let base = self.coerce(base, &owner);
            let ty = self.db.function(getter).result.clone();
            return self.tree.expr(ExprKind::Property { base, getter, setter }, ty, span);
        }
        let found = match ty.kind() {
            TyKind::Adt(id, _) if !self.db[*id].is_enum => self.find_member(&ty, 0, name),
            TyKind::Tuple(items)
                if let Some(item) = name
                    .as_str()
                    .parse()
                    .ok()
                    .and_then(|at: usize| Some((at as u32, items.get(at)?.clone()))) =>
            {
                Some(item)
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
    pub(super) fn look_inside(&mut self, mut expr: ExprId) -> (ExprId, Ty) {
        loop {
            let ty = self.insist(&self.tree.ty(expr), self.tree.span(expr));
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
    pub(super) fn find_property(&self, ty: &Ty, name: &str) -> Option<(Ty, FnId, Option<FnId>)> {
        self.with_bases(ty).into_iter().find_map(|owner| {
            let impls = self.db.impl_index().get(None, Some(Head::of(&owner)?));
            let mut found =
                impls.iter().filter_map(|&id| self.db.impl_members(id).properties.get(name));
            let &(getter, setter) = found.find(|(getter, _)| self.can_see(*getter))?;
            Some((owner, getter, setter))
        })
    }

    /// The type, then the host classes that it is below.
    pub(super) fn with_bases(&self, ty: &Ty) -> Vec<Ty> {
        let bases = if let TyKind::Host(id) = ty.kind() { self.db.host_bases(*id) } else { &[] };
        std::iter::once(ty.clone())
            .chain(bases.iter().map(|&base| Ty::new(TyKind::Host(base))))
            .collect()
    }

    /// An `i32`, `usize` or `isize`, which is a `usize` if nothing else decides.
    pub(super) fn fresh_index(&mut self, span: Span) -> Ty {
        let ty = self.solver.table.fresh_of(VarKind::Int);
        self.deferred.indexes.push((ty.clone(), span));
        ty
    }

    /// Any integer, which is an `i64` if nothing else decides.
    pub(super) fn fresh_wide_integer(&mut self) -> Ty {
        let ty = self.solver.table.fresh_of(VarKind::Int);
        self.deferred.wide = Some(ty.clone());
        ty
    }

    pub(super) fn index(&mut self, base: ast::ExprId, index: ast::ExprId, span: Span) -> ExprId {
        let base = self.infer(base);
        let (base, ty) = self.look_inside(base);
        if let Some(item) = self.host_index(base, index, span) {
            return item;
        }
        let index = self.operand(index, &Expect::Nothing);
        let key = self.type_of(index);
        let range = RANGES.iter().find_map(|name| self.db.as_lang(&key, name));
        let position = range.map_or(Some(&key), <[Ty]>::first);
        let is_positional =
            *ty.kind() == TyKind::String || self.db.is_library_type(&ty, "VecDeque");
        let element = self.element_type(&ty);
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
        self.solver.may_hold(&crate::db::TraitRef {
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
                let instead = "pass the whole and the bounds; `v[a..b].fill(x)`, `.sort()` and the like do work";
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
                ExprKind::Member { base, .. }
                | ExprKind::Element { base, .. }
                | ExprKind::Subslice { base, .. }
                | ExprKind::AsSlice(base) => base,
                ExprKind::Property { base, .. } if !self.is_handle(base) => base,
                _ => return,
            };
        }
    }

    fn is_handle(&self, expr: ExprId) -> bool {
        let ty = self.solver.table.shallow(&self.tree.ty(expr));
        self.db.host_kind(&ty) == Some(crate::HostKind::Class)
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
            | ExprKind::Element { .. } => place,
            ExprKind::Indexed { .. }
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
            ExprKind::Call { .. } if matches!(self.ast[target].kind, Written::Index { .. }) => self
                .fail(
                    error
                        .with_hint("the host's indexers take a plain `=` alone: `a[i] = a[i] + 1`"),
                ),
            _ => self.fail_unless_mistaken(&[&self.tree.ty(place)], error),
        }
    }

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
        let ty = self.insist(&self.tree.ty(value), span);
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
        let spread = super::pattern::spread(items, is_rest, count)?;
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

pub(super) fn bad_index(ty: &str, span: Span) -> Diagnostic {
    Diagnostic::error("E0210", span, format!("an index or a length cannot be `{ty}`"))
        .with_hint("it is a `usize`, an `i32` or an `isize`: convert a number with `as usize`")
}
