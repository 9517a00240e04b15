//! The signatures of functions, constants and fields, and the way to their bodies.

use std::rc::Rc;

use smol_str::SmolStr;
use udonc_syntax::ast::{self, ItemKind, PatKind, TypeKind};
use udonc_syntax::{Diagnostic, Span};

use super::{
    Db, Decl, FieldDef, FnDef, Lower, Origin, Owner, Scope, Visibility, is_change_handler,
};
use crate::attrs::{argument_names, export_name};
use crate::infer::{self, CheckedBody};
use crate::items::{Field, FieldId, FnId, FnKind, Function, Inline, Param};
use crate::ty::{IntTy, Ty, TyKind};
use crate::{behaviour, generated};

impl Function {
    pub(crate) fn takes_self(&self) -> bool {
        self.params.first().is_some_and(|param| param.name == "self")
    }

    /// The parameters after any `self`.
    pub(crate) fn explicit_params(&self) -> &[Param] {
        &self.params[usize::from(self.takes_self())..]
    }
}

impl Db {
    pub(crate) fn function(&self, id: FnId) -> &Rc<Function> {
        let FnDef { decl, signature, .. } = &self[id];
        signature.get(
            || {
                let (params, result) = self.lower_signature(id);
                self.assemble(id, params, result)
            },
            || {
                self.report_cycle(&format!("the type of `{}`", decl.name), decl.span);
                self.assemble(id, Vec::new(), Ty::error())
            },
        )
    }

    /// The checked body, or `None` while it is being checked.
    pub(crate) fn body(&self, id: FnId) -> Option<&CheckedBody> {
        self[id].body.try_get(|| match self[id].origin {
            Origin::Constructor(..) | Origin::Derived(..) | Origin::Main(_) | Origin::Entry(..) => {
                generated::body(self, id)
            }
            _ => infer::body(self, id),
        })
    }

    /// The body, if it has been checked.
    pub(crate) fn known_body(&self, id: FnId) -> Option<&CheckedBody> {
        self[id].body.known()
    }

    pub(crate) fn user_functions(&self) -> impl Iterator<Item = FnId> {
        self.functions().filter(|&id| !self.in_library(self[id].decl.module))
    }

    /// The expression that is the body of a function or the value of a constant.
    pub(crate) fn written_body(&self, id: FnId) -> Option<ast::ExprId> {
        let FnDef { decl, origin, .. } = &self[id];
        let ast = self.ast(decl.module);
        match (origin, &ast[decl.item].kind) {
            (Origin::Length(expr) | Origin::Discriminant(expr), _) => Some(*expr),
            (Origin::Initialiser(_), ItemKind::Field(field)) => field.value,
            (Origin::Written, ItemKind::Function(function)) => {
                function.body.map(|body| ast.body(body))
            }
            (Origin::Written, ItemKind::Handler(handler)) => Some(ast.body(handler.body)),
            (Origin::Written, ItemKind::Const(constant)) => constant.value,
            _ => None,
        }
    }

    /// Whether it is a `const` or a `static`.
    pub(crate) fn is_constant(&self, id: FnId) -> bool {
        matches!(self[id].origin, Origin::Written | Origin::TraitItem(_))
            && matches!(self.item(&self[id].decl).kind, ItemKind::Const(_))
    }

    /// The constant that an array's length or a discriminant is.
    pub(super) fn anonymous_constant(
        &self,
        scope: Scope,
        expr: ast::ExprId,
        origin: Origin,
    ) -> FnId {
        *self.anonymous.borrow_mut().entry((scope, expr)).or_insert_with(|| {
            let span = self.ast(scope.module)[expr].span;
            let (module, item) = (scope.module, self.location(scope.owner).1);
            let decl =
                Decl { module, item, name: "_".into(), span, visibility: Visibility::Public };
            // An item's bounds may mention the length, so the constant takes only `Self` from it.
            let parent =
                self.owners(scope.owner).last().filter(|owner| !matches!(owner, Owner::Fn(_)));
            self.add_fn(decl, parent, origin)
        })
    }

    /// A scope for the types and constants in an item that has no generic parameters.
    pub(super) fn plain_scope(&self, decl: &Decl) -> Scope {
        self.scope(Owner::Alias(self.add_alias(decl.clone(), None)))
    }

    pub(crate) fn initialiser(&self, id: FieldId) -> Option<FnId> {
        let FieldDef { decl, initialiser, .. } = &self[id];
        *initialiser.get_or_init(|| {
            self.written_field(id)
                .value
                .map(|_| self.add_fn(decl.clone(), None, Origin::Initialiser(id)))
        })
    }

    pub(crate) fn written_field(&self, id: FieldId) -> &ast::Field {
        match &self.item(&self[id].decl).kind {
            ItemKind::Field(field) => field,
            _ => unreachable!("a field is a `let`"),
        }
    }

    pub(crate) fn field(&self, id: FieldId) -> &Rc<Field> {
        let (decl, written) = (&self[id].decl, self.written_field(id));
        let initialiser = self.initialiser(id);
        let with_type = |ty| {
            let (item, is_own) = (self.item(decl), self.is_of_behaviour(decl));
            Rc::new(Field {
                name: if is_own { decl.name.clone() } else { export_name(&item.attrs, &decl.name) },
                span: decl.span,
                ty,
                is_public: item.visibility == ast::Visibility::Public || !is_own,
                is_mutable: written.mutable,
                is_hidden: item.attrs.has("hide"),
                has_change_handler: self.has_change_handler(decl),
                sync: behaviour::interpolation(self, &item.attrs),
                initialiser,
            })
        };
        let needs_type = || {
            let error = Diagnostic::error(
                "E0202",
                decl.span,
                format!("the field `{}` needs a type", decl.name),
            );
            self.report(error.with_hint(format!("write `let {}: Type`", decl.name)));
            Ty::error()
        };
        let find_type = || match (written.ty, initialiser) {
            (Some(ty), _) => Lower::new(self, self.plain_scope(decl)).ty(ty),
            (None, initialiser) => match initialiser.and_then(|function| self.body(function)) {
                Some(body) => body.result.clone(),
                None => needs_type(),
            },
        };
        self[id].summary.get(|| with_type(find_type()), || with_type(needs_type()))
    }

    fn lower_signature(&self, id: FnId) -> (Vec<Param>, Ty) {
        let FnDef { decl, parent, origin, .. } = &self[id];
        let (ast, scope) = (self.ast(decl.module), self.scope(Owner::Fn(id)));
        let mut lower = Lower::new(self, scope);
        let plain = |name: &str, ty| Param { name: name.into(), ty, is_lent: false };
        match (*origin, &ast[decl.item].kind) {
            (Origin::Initialiser(field), _) => (Vec::new(), self.field(field).ty.clone()),
            (Origin::Length(_), _) => (Vec::new(), Ty::int(IntTy::Usize)),
            (Origin::Discriminant(_), _) => (Vec::new(), Ty::int(IntTy::I64)),
            (Origin::Main(_), _) => (Vec::new(), Ty::unit()),
            (Origin::Remote(target), _) => {
                let own = self.self_type(*parent);
                let (params, result) = self.outside_signature(target, &own);
                ([plain("self", own)].into_iter().chain(params).collect(), result)
            }
            (Origin::Send(target), _) => {
                let own = Ty::new(TyKind::Host(self.any_behaviour()));
                let params = self.outside_signature(target, &own).0;
                (
                    [plain("self", own), plain("target", self.network_target())]
                        .into_iter()
                        .chain(params)
                        .collect(),
                    Ty::unit(),
                )
            }
            (Origin::Entry(target, within), _) => {
                self.outside_signature(target, &self.self_type(within.map(Owner::Impl)))
            }
            (_, ItemKind::Handler(handler)) if is_change_handler(handler) => {
                let ty = self
                    .watched_field(decl, handler)
                    .map_or_else(Ty::error, |field| self.field(field).ty.clone());
                (
                    handler.params.iter().skip(1).map(|_| plain("old", ty.clone())).collect(),
                    Ty::unit(),
                )
            }
            (Origin::Constructor(adt, variant), _) => {
                let types = &self.member_types(adt)[variant as usize];
                (types.iter().map(|ty| plain("", ty.clone())).collect(), self.adt_type(adt))
            }
            (Origin::Derived(derive, of), _) => {
                let generics = self.generics(Owner::Fn(id));
                let mut args = derive.trait_ref(self, &self.self_type(*parent)).args.to_vec();
                args.extend_from_slice(&Ty::params(generics.inherited..generics.names.len()));
                let Function { params, result, .. } = &**self.function(of);
                let param =
                    |param: &Param| Param { ty: param.ty.substitute(&args), ..param.clone() };
                (params.iter().map(param).collect(), result.substitute(&args))
            }
            (_, ItemKind::Field(field)) => {
                let own = Param { is_lent: true, ..plain("self", self.self_type(*parent)) };
                let ty = field.ty.map_or_else(|| self.untyped(decl.span), |ty| lower.ty(ty));
                if *origin == Origin::Getter {
                    (vec![own], ty)
                } else {
                    (vec![own, plain("value", ty)], Ty::unit())
                }
            }
            (_, ItemKind::Const(constant)) => (Vec::new(), lower.ty(constant.ty)),
            (_, ItemKind::Handler(handler)) => {
                let params =
                    handler.params.iter().map(|param| self.param(scope, param.pat, param.ty));
                (params.collect(), handler.result.map_or_else(Ty::unit, |ty| lower.ty(ty)))
            }
            (_, ItemKind::Function(function)) => {
                let own = function.self_param.map(|own| self.self_param(id, own));
                let params = function
                    .params
                    .iter()
                    .map(|param| self.param(scope, param.pat, Some(param.ty)));
                let params = own.into_iter().chain(params).collect();
                (params, function.result.map_or_else(Ty::unit, |ty| lower.in_result(id).ty(ty)))
            }
            _ => unreachable!("no other item is a function"),
        }
    }

    fn untyped(&self, span: Span) -> Ty {
        self.error("E0202", span, "this needs a type");
        Ty::error()
    }

    fn param(&self, scope: Scope, pat: ast::PatId, ty: Option<ast::TypeId>) -> Param {
        let ast = self.ast(scope.module);
        let name = match &ast[pat].kind {
            PatKind::Binding { name, .. } => name.text.clone(),
            _ => SmolStr::default(),
        };
        let is_lent =
            ty.is_some_and(|ty| matches!(ast[ty].kind, TypeKind::Ref { mutable: false, .. }));
        // A handler's parameter without a type is reported with what the event has there.
        Param { name, ty: ty.map_or_else(Ty::error, |ty| Lower::new(self, scope).ty(ty)), is_lent }
    }

    fn self_type(&self, parent: Option<Owner>) -> Ty {
        match parent {
            Some(Owner::Impl(id)) => self.impl_self_type(id),
            Some(Owner::Trait(_)) => Ty::new(TyKind::Param(0)),
            _ => Ty::error(),
        }
    }

    fn self_param(&self, id: FnId, written: ast::SelfParam) -> Param {
        if self[id].parent.is_none() && self[id].origin != Origin::Foreign {
            let message = "only a function in an `impl` or a trait can take `self`";
            self.error("E0113", written.span, message);
        }
        let own = self.self_type(self[id].parent);
        let ty = match written.ty {
            Some(ty) => Lower::new(self, self.scope(Owner::Fn(id))).ty(ty),
            None if written.by_ref && written.mutable => Ty::mutable(own),
            None => own,
        };
        Param { name: "self".into(), ty, is_lent: written.by_ref && !written.mutable }
    }

    fn assemble(&self, id: FnId, params: Vec<Param>, result: Ty) -> Rc<Function> {
        let FnDef { decl, parent, origin, .. } = &self[id];
        let attrs = &self.item(decl).attrs;
        let in_library = self.in_library(decl.module);
        let kind = match origin {
            Origin::TraitItem(_) => FnKind::TraitItem,
            Origin::Initialiser(_) | Origin::Length(_) | Origin::Discriminant(_) => {
                FnKind::Constant
            }
            Origin::Host | Origin::Getter | Origin::Setter => {
                FnKind::Host(self.host_function(id, &params, &result))
            }
            Origin::Remote(target) => FnKind::Remote(behaviour::names(self, *target)),
            Origin::Send(target) => FnKind::Send(behaviour::names(self, *target)),
            Origin::Written if self.is_constant(id) => FnKind::Constant,
            Origin::Written if in_library && attrs.has("intrinsic") => {
                let named = attrs.get("intrinsic").and_then(ast::Meta::string);
                FnKind::Intrinsic(named.map_or_else(|| decl.name.clone(), SmolStr::from))
            }
            _ => FnKind::Defined,
        };
        let inline = match attrs.get("inline").and_then(|meta| argument_names(meta).next()) {
            Some(name) if name.text == "always" => Inline::Always,
            Some(name) if name.text == "never" => Inline::Never,
            _ => Inline::Auto,
        };
        let qualifier = match *parent {
            Some(Owner::Trait(id)) => Some(self[id].decl.name.to_string()),
            Some(Owner::Adt(id)) if self[id].is_enum => Some(self[id].decl.name.to_string()),
            Some(owner @ Owner::Impl(id)) => {
                let own = self.impl_self_type(id);
                Some(match own.kind() {
                    TyKind::Adt(id, _) => self[*id].decl.name.to_string(),
                    TyKind::Slice(_) => "slice".to_owned(),
                    _ => self.printer(owner).ty(&own),
                })
            }
            _ => None,
        };
        let name = qualifier
            .map_or_else(|| decl.name.clone(), |outer| format!("{outer}::{}", decl.name).into());
        Rc::new(Function { name, span: decl.span, kind, params, result, inline, in_library })
    }
}
