//! From written types to [`Ty`].

mod bounds;

use udonc_syntax::ast::{self, Ast, ExprKind, ItemKind, TypeKind};
use udonc_syntax::{Diagnostic, Span};

use super::{
    AliasId, Db, ImplKind, Memo, Namespace, OpaqueDef, Origin, Owner, Res, Scope, with_stack,
};
use crate::editor::Site;
use crate::hints;
use crate::items::FnId;
use crate::solve::Table;
use crate::ty::{Generics, MAX_TYPE_SIZE, Ty, TyKind};

/// A .NET array is shorter than this.
const LENGTH_LIMIT: i128 = 1 << 31;

pub(crate) struct Lower<'a> {
    db: &'a Db,
    ast: &'a Ast,
    scope: Scope,
    /// Inside a body, where `_` gets its variables.
    table: Option<&'a mut Table>,
    /// The function whose result this is.
    result_of: Option<FnId>,
    /// The bounds being searched for an associated type.
    searching: Vec<Span>,
}

/// What a path stands for if its generic arguments are left out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Omitted {
    /// As in a type.
    Defaulted,
    /// As in an expression or a pattern.
    Inferred,
}

impl<'a> Lower<'a> {
    pub(crate) fn new(db: &'a Db, scope: Scope) -> Lower<'a> {
        let ast = db.ast(scope.module);
        Lower { db, ast, scope, table: None, result_of: None, searching: Vec::new() }
    }

    pub(crate) fn in_body(self, table: &'a mut Table) -> Lower<'a> {
        Lower { table: Some(table), ..self }
    }

    pub(super) fn in_result(self, function: FnId) -> Lower<'a> {
        Lower { result_of: Some(function), ..self }
    }

    fn fail(&self, error: Diagnostic) -> Ty {
        self.db.report(error);
        Ty::error()
    }

    pub(crate) fn ty(&mut self, id: ast::TypeId) -> Ty {
        let ty = with_stack(|| self.unchecked_ty(id));
        if ty.size() > MAX_TYPE_SIZE {
            return self.fail(Diagnostic::error(
                "E0217",
                self.ast[id].span,
                "this type is too large",
            ));
        }
        ty
    }

    fn unchecked_ty(&mut self, id: ast::TypeId) -> Ty {
        let ast::Type { kind, span } = &self.ast[id];
        match kind {
            TypeKind::Missing => Ty::error(),
            TypeKind::Never => Ty::never(),
            TypeKind::Infer => match &mut self.table {
                Some(table) => table.fresh(),
                None => self.fail(Diagnostic::error(
                    "E0202",
                    *span,
                    "an item's types must be written out",
                )),
            },
            TypeKind::Path(path) => self.path(path, path.segments.len(), Omitted::Defaulted),
            TypeKind::Tuple(items) => Ty::tuple(items.iter().map(|&item| self.ty(item))),
            TypeKind::Array { element, length: None } => Ty::array(self.ty(*element), None),
            TypeKind::Array { element, length: Some(length) } => {
                Ty::new(TyKind::Array(self.ty(*element), self.length(*length)))
            }
            TypeKind::Ref { mutable, target } => {
                let target = self.viewed(*target);
                if *mutable { Ty::mutable(target) } else { target }
            }
            TypeKind::Impl(_) => self.impl_trait(id),
            TypeKind::Dyn(bounds) => self.db.dyn_type(self.scope.module, bounds, *span),
        }
    }

    /// A type behind a reference, where `[T]` is a slice.
    pub(super) fn viewed(&mut self, id: ast::TypeId) -> Ty {
        match self.ast[id].kind {
            TypeKind::Array { element, length: None } => Ty::slice(self.ty(element)),
            _ => self.ty(id),
        }
    }

    fn length(&mut self, id: ast::ExprId) -> Ty {
        match (&self.ast[id].kind, &mut self.table) {
            (ExprKind::Underscore, Some(table)) => return table.fresh(),
            (ExprKind::Literal(ast::Literal::Int { value, .. }), _)
                if *value < LENGTH_LIMIT as u128 =>
            {
                return Ty::new(TyKind::Length(Some(*value as u32)));
            }
            (ExprKind::Path(path), _) if self.db.in_library(self.scope.module) => {
                if let Some(param) = path.as_name().and_then(|name| self.param(name)) {
                    return param;
                }
            }
            _ => {}
        }
        let constant = self.db.anonymous_constant(self.scope, id, Origin::Length(id));
        match self.db.evaluate_int(constant) {
            Some(length @ 0..LENGTH_LIMIT) => Ty::new(TyKind::Length(Some(length as u32))),
            Some(length) => {
                let message = format!("an array cannot have {length} elements");
                self.fail(Diagnostic::error("E0208", self.ast[id].span, message))
            }
            None => Ty::error(),
        }
    }

    fn impl_trait(&mut self, id: ast::TypeId) -> Ty {
        let generics = self.db.generics(self.scope.owner);
        if let Some(index) = generics.anonymous.iter().position(|&known| known == id) {
            return Ty::new(TyKind::Param((generics.explicit().end + index) as u32));
        }
        let span = self.ast[id].span;
        match self.result_of {
            Some(function) => {
                let opaque =
                    self.db.add(OpaqueDef { function, written: id, bounds: Memo::default() });
                Ty::new(TyKind::Opaque(opaque, self.db.identity(self.scope.owner)))
            }
            None => {
                let message = "`impl Trait` can only be a function's parameter or result";
                self.fail(Diagnostic::error("E0105", span, message))
            }
        }
    }

    /// `Self`, or a generic parameter.
    pub(crate) fn param(&self, name: &ast::Name) -> Option<Ty> {
        let db = self.db;
        let names = &db.generics(self.scope.owner).names;
        db.note_type_param(self.scope.owner, name);
        if let Some(index) = names.iter().rposition(|known| *known == name.text) {
            return Some(Ty::new(TyKind::Param(index as u32)));
        }
        match db.owners(self.scope.owner).last()? {
            Owner::Adt(id) if name.text == "Self" => Some(db.adt_type(id)),
            Owner::Impl(id) if name.text == "Self" => Some(db.impl_self_type(id)),
            Owner::Impl(id) if db.fixed_param(id) == Some(name.as_str()) => match &db[id].kind {
                ImplKind::Each(each) => {
                    Some(Lower::new(db, self.scope).item_path(each, 1, Omitted::Defaulted))
                }
                ImplKind::EachHost(host) => Some(Ty::new(TyKind::Host(*host))),
                _ => None,
            },
            _ => None,
        }
    }

    /// The type that the first `length` segments name.
    pub(crate) fn path(&mut self, path: &ast::Path, length: usize, omitted: Omitted) -> Ty {
        let segments = &path.segments[..length];
        let (ty, rest) = if let Some(qualifier) = &path.qualifier {
            let ty = self.ty(qualifier.ty);
            match (&qualifier.as_trait, segments) {
                (Some(bound), [first, rest @ ..]) => {
                    let Some(of) = self.trait_ref(&ty, bound) else { return Ty::error() };
                    let found = self.db.find_assoc(&of, first.name.as_str());
                    (self.projection(found, &ty, &first.name), rest)
                }
                _ => (ty, segments),
            }
        } else if let Some(ty) = self.param(&segments[0].name) {
            match segments {
                [param, assoc, rest @ ..] => {
                    self.db.offer(&assoc.name, || {
                        Site::AssocTypes(self.scope, param.name.text.clone())
                    });
                    let found = self.assoc_of_param(&ty, &param.name, &assoc.name);
                    (self.projection(found, &ty, &assoc.name), rest)
                }
                _ => (ty, &[][..]),
            }
        } else {
            return self.item_path(path, length, omitted);
        };
        rest.first().map_or(ty.clone(), |next| self.projection(None, &ty, &next.name))
    }

    fn item_path(&mut self, path: &ast::Path, length: usize, omitted: Omitted) -> Ty {
        let db = self.db;
        let shortened;
        let path = if length == path.segments.len() {
            path
        } else {
            shortened = ast::Path { segments: path.segments[..length].to_vec(), ..path.clone() };
            &shortened
        };
        let Some((res, used)) = db.resolve_path(self.scope.module, path, Namespace::Type) else {
            let params = db.generics(self.scope.owner).names.clone();
            db.report_path(self.scope.module, path, Namespace::Type, params);
            return Ty::error();
        };
        let ty = self.named(res, &path.segments[used - 1], omitted);
        path.segments.get(used).map_or(ty.clone(), |next| self.projection(None, &ty, &next.name))
    }

    /// The type that `res` is, with the arguments of `segment`.
    fn named(&mut self, res: Res, segment: &ast::PathSegment, omitted: Omitted) -> Ty {
        let plain = match res {
            Res::Adt(id) => {
                return Ty::new(TyKind::Adt(
                    id,
                    self.arguments(Owner::Adt(id), Vec::new(), segment, omitted),
                ));
            }
            Res::Alias(id) => {
                let args = self.arguments(Owner::Alias(id), Vec::new(), segment, omitted);
                return self.db.alias_type(id).substitute(&args);
            }
            Res::Host(id) => Ty::new(TyKind::Host(id)),
            Res::Primitive(head) => head.primitive(),
            Res::Error => return Ty::error(),
            _ => return self.fail(self.db.wrong_kind("a type", res, &segment.name)),
        };
        match &segment.args {
            Some(args) if !args.types.is_empty() => self.fail(wrong_count(segment, 0)),
            _ => plain,
        }
    }

    /// All the arguments of `owner`: `args`, which are its parent's, then those of `segment`.
    pub(crate) fn arguments(
        &mut self,
        owner: Owner,
        mut args: Vec<Ty>,
        segment: &ast::PathSegment,
        omitted: Omitted,
    ) -> Generics {
        let generics = self.db.generics(owner);
        let wanted = generics.explicit().len();
        let written = segment.args.as_ref().map_or(&[][..], |args| &args.types);
        args.extend(written.iter().take(wanted).map(|&ty| self.ty(ty)));
        let mut fits = written.len() <= wanted;
        for index in written.len()..wanted {
            let ty = match &mut self.table {
                Some(table) if omitted == Omitted::Inferred && written.is_empty() => {
                    Some(table.fresh())
                }
                _ => self.db.defaults(owner)[index].as_ref().map(|ty| ty.substitute(&args)),
            };
            fits &= ty.is_some();
            args.push(ty.unwrap_or_else(Ty::error));
        }
        if !fits {
            self.db.report(wrong_count(segment, wanted));
        }
        if let Some(table) = &mut self.table {
            args.resize_with(generics.names.len(), || table.fresh());
        }
        args.into()
    }
}

fn wrong_count(segment: &ast::PathSegment, wanted: usize) -> Diagnostic {
    let given = segment.args.as_ref().map_or(0, |args| args.types.len());
    let wanted = hints::count(wanted, "type argument");
    let message = format!("`{}` takes {wanted}, not {given}", segment.name);
    Diagnostic::error("E0204", segment.name.span, message)
}

impl Db {
    pub(crate) fn alias_type(&self, id: AliasId) -> &Ty {
        let decl = &self[id].decl;
        let lower = || match &self.item(decl).kind {
            ItemKind::TypeAlias(ast::TypeAlias { ty: Some(ty), .. }) => {
                let mut lower = Lower::new(self, self.scope(Owner::Alias(id)));
                // `Index::Output` is only ever behind a reference.
                let is_indexed = matches!(self[id].parent, Some(Owner::Impl(within))
                    if self.impl_trait(within) == Some(self.lang_trait("Index")));
                if is_indexed { lower.viewed(*ty) } else { lower.ty(*ty) }
            }
            _ => {
                self.error("E0113", decl.span, format!("`{}` needs `= Type`", decl.name));
                Ty::error()
            }
        };
        self[id].ty.get(lower, || {
            self.report_cycle(&format!("the type `{}`", decl.name), decl.span);
            Ty::error()
        })
    }
}
