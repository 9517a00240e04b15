//! The types of handles to behaviours, and what can be reached through one.
//!
//! A handle is a host class below `UdonBehaviour`. There is one for each file that is a behaviour,
//! one for each of the user's traits (`dyn Trait`), and one for each `extern behaviour`.

use udonc_syntax::ast::{self, ExprKind, ItemKind, PatKind};
use udonc_syntax::{Diagnostic, Span};

use super::members::Side;
use super::{
    AliasId, Db, Decl, Head, HostTypeDef, ImplId, ImplKind, Members, ModuleId, Namespace, Origin,
    Owner, Res, TraitId, Visibility, is_change_handler,
};
use crate::attrs::export_name;
use crate::editor::Site;
use crate::file_names::type_name;
use crate::hints;
use crate::items::{BehaviourKind, FieldId, FnId, HostKind, HostType, HostTypeId, Param};
use crate::ty::{Ty, TyKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Handle {
    File(ModuleId),
    Trait(TraitId),
    Foreign,
}

impl Db {
    /// Gives the file its type if it is a behaviour. The user's own item of that name wins.
    pub(super) fn collect_behaviour(&self, module: ModuleId) {
        let (ast, path) = (self.ast(module), &self[self[module].source].path);
        let Some(&item) = ast.items.first().filter(|_| is_behaviour(ast)) else { return };
        let name = ast::Name { text: type_name(path).into(), span: Span::new(ast.file, 0, 0) };
        let decl = Decl {
            module,
            item,
            name: name.text.clone(),
            span: name.span,
            visibility: Visibility::Public,
        };
        let id = self.add_handle(decl, Handle::File(module));
        self.behaviours.borrow_mut().insert(self[module].source, id);
        if !self[module].names.borrow().contains_key(&name.text) {
            self.define(module, &name, Namespace::Type, Res::Host(id), Visibility::Public);
        }
    }

    pub(super) fn add_handle(&self, decl: Decl, handle: Handle) -> HostTypeId {
        let (bases, summary) = Default::default();
        let id = self.add(HostTypeDef {
            decl,
            kind: HostKind::Class,
            handle: Some(handle),
            bases,
            summary,
        });
        self.add_impl(self[id].decl.impl_site(), ImplKind::Handle(id));
        id
    }

    /// The type of the behaviour whose file `module` is in.
    pub(crate) fn behaviour_of(&self, module: ModuleId) -> Option<HostTypeId> {
        self.behaviours.borrow().get(&self[module].source).copied()
    }

    /// Whether `name` would be the type of `module`'s file, were that a behaviour.
    pub(super) fn is_would_be_behaviour(&self, module: ModuleId, name: &str) -> bool {
        self.behaviour_of(module).is_none() && type_name(&self[self[module].source].path) == name
    }

    /// Whether the item stands at the top level of a behaviour's file.
    pub(crate) fn is_of_behaviour(&self, decl: &Decl) -> bool {
        self.behaviour_of(decl.module).is_some_and(|id| self[id].decl.module == decl.module)
            && self.ast(decl.module).items.binary_search(&decl.item).is_ok()
    }

    /// The fields of the behaviour in `file`, in source order.
    pub(crate) fn behaviour_fields(&self, file: ModuleId) -> impl Iterator<Item = FieldId> {
        self.fields()
            .filter(move |&id| self[id].decl.module == file && self.is_of_behaviour(&self[id].decl))
    }

    /// Whether it is a `pub fn` or a handler that VRChat or other behaviours can call.
    pub(crate) fn is_entry(&self, id: FnId) -> bool {
        let item = self.item(&self[id].decl);
        let is_exported = match &item.kind {
            ItemKind::Handler(handler) => !is_change_handler(handler),
            ItemKind::Function(_) => {
                item.visibility == ast::Visibility::Public && !item.attrs.has("test")
            }
            _ => false,
        };
        is_exported
            && self[id].origin == Origin::Written
            && self[id].parent.is_none()
            && self.is_of_behaviour(&self[id].decl)
    }

    pub(crate) fn handle(&self, ty: &Ty) -> Option<Handle> {
        if let TyKind::Host(id) = ty.kind() { self[*id].handle } else { None }
    }

    pub(super) fn handle_type(&self, id: HostTypeId, handle: Handle) -> HostType {
        let decl = &self[id].decl;
        let behaviour = match handle {
            Handle::File(module) => {
                BehaviourKind::File { path: self[self[module].source].path.as_str().into() }
            }
            Handle::Trait(of) => BehaviourKind::Trait(self[of].decl.name.clone()),
            Handle::Foreign => {
                BehaviourKind::Foreign(export_name(&self.item(decl).attrs, &decl.name))
            }
        };
        let base = HostType::clone(self.host_type(self.any_behaviour()));
        HostType { name: decl.name.clone(), behaviour: Some(behaviour), ..base }
    }

    /// The `dyn` types of its traits, then `UdonBehaviour` and what that is below.
    pub(super) fn handle_bases(&self, id: HostTypeId, handle: Handle) -> Vec<HostTypeId> {
        let traits = match handle {
            Handle::File(_) => {
                self.behaviour_impls(id).iter().filter_map(|&it| self.impl_trait(it)).collect()
            }
            Handle::Trait(of) => {
                self.ancestor_traits(of).iter().copied().filter(|&it| it != of).collect()
            }
            Handle::Foreign => Vec::new(),
        };
        let any = self.any_behaviour();
        let dyns = traits.into_iter().filter_map(|of| self[of].handle.get().copied());
        dyns.chain([any]).chain(self.host_bases(any).iter().copied()).collect()
    }

    /// The impls of the user's traits for the behaviour.
    pub(crate) fn behaviour_impls(&self, id: HostTypeId) -> Vec<ImplId> {
        let is_for_it = |&of: &ImplId| {
            matches!(self[of].kind, ImplKind::Written)
                && !self.in_library(self[of].module)
                && self.impl_trait(of).is_some_and(|it| !self.in_library(self[it].decl.module))
                && self.impl_head(of) == Some(Head::Host(id))
        };
        self.impls().filter(is_for_it).collect()
    }

    pub(super) fn dyn_type(&self, module: ModuleId, bounds: &[ast::Path], span: Span) -> Ty {
        let [path] = bounds else {
            let instead = "declare one trait that has them as supertraits";
            self.report(hints::left_out("`dyn` with several traits", span, instead));
            return Ty::error();
        };
        let Some(of) = self.require_trait(module, path) else { return Ty::error() };
        let is_for_behaviour = |(head, _)| match head {
            Some(Head::Host(id)) => matches!(self[id].handle, Some(Handle::File(_))),
            _ => false,
        };
        if let Some(&id) = self[of].handle.get()
            && self.impl_index().of_trait(of).all(is_for_behaviour)
        {
            return Ty::new(TyKind::Host(id));
        }
        let error =
            hints::left_out("`dyn`", span, "use an enum of the types, or a generic parameter");
        self.report(error.with_label("`dyn` is only for a trait that behaviours alone implement"));
        Ty::error()
    }

    pub(super) fn handle_members(&self, within: ImplId, id: HostTypeId) -> Members<AliasId> {
        let (fields, functions) = match self[id].handle.expect("the impl is a handle's") {
            Handle::File(file) => {
                let is_its_entry = |&it: &FnId| self[it].decl.module == file && self.is_entry(it);
                (
                    self.behaviour_fields(file).collect(),
                    self.functions().filter(is_its_entry).collect(),
                )
            }
            Handle::Trait(of) => {
                (Vec::new(), self.trait_members(of).functions.values().flatten().copied().collect())
            }
            Handle::Foreign => self.collect_foreign(&self[id].decl),
        };
        let mut members = Members::new();
        members.fields.extend(fields.into_iter().map(|it| (self[it].decl.name.clone(), it)));
        for target in functions.into_iter().filter(|&target| self.can_be_remote(target)) {
            let decl = Decl { visibility: Visibility::Public, ..self[target].decl.clone() };
            let remote = self.add_fn(decl, Some(Owner::Impl(within)), Origin::Remote(target));
            members.functions.insert(self[target].decl.name.clone(), vec![remote]);
        }
        members
    }

    /// The fields and functions that an `extern behaviour` declares.
    fn collect_foreign(&self, decl: &Decl) -> (Vec<FieldId>, Vec<FnId>) {
        let ItemKind::Extern(written) = &self.item(decl).kind else {
            unreachable!("a foreign handle is an `extern behaviour`")
        };
        let (mut fields, mut functions) = (Vec::new(), Vec::new());
        for (decl, item) in self.member_decls(decl.module, &written.items, Side::Host) {
            match item.kind {
                ItemKind::Field(_) => fields.push(self.add_field(decl)),
                _ => functions.push(self.add_fn(decl, None, Origin::Foreign)),
            }
        }
        (fields, functions)
    }

    /// Whether it is a function that has no generic parameters besides a trait's `Self`.
    pub(crate) fn can_be_remote(&self, id: FnId) -> bool {
        let own = usize::from(matches!(self[id].parent, Some(Owner::Trait(_))));
        !self.is_constant(id) && self.generics(Owner::Fn(id)).names.len() == own
    }

    /// The functions and fields that a handle of this type reaches.
    pub(crate) fn remote_members(&self, ty: &Ty) -> Option<&Members<AliasId>> {
        let impls = self.impl_index().get(None, Head::of(ty));
        let &id = impls.iter().find(|&&id| matches!(self[id].kind, ImplKind::Handle(_)))?;
        Some(self.impl_members(id))
    }

    /// The parameters of `target` after any `self`, and its result, with `own` for `Self`. A function
    /// that waits is only started from outside, and so gives nothing.
    pub(super) fn outside_signature(&self, target: FnId, own: &Ty) -> (Vec<Param>, Ty) {
        let (function, own) = (self.function(target), std::slice::from_ref(own));
        let params = function.explicit_params().iter();
        let params =
            params.map(|param| Param { ty: param.ty.substitute(own), ..param.clone() }).collect();
        (params, if self.waits(target) { Ty::unit() } else { function.result.substitute(own) })
    }

    /// Whether it is an `async fn`, or a handler with an `.await`.
    pub(crate) fn waits(&self, id: FnId) -> bool {
        let (ast, item) = (self.ast(self[id].decl.module), self.item(&self[id].decl));
        let is_inside = |span: Span| (item.span.start..item.span.end).contains(&span.start);
        match &item.kind {
            _ if !matches!(self[id].origin, Origin::Written | Origin::TraitItem(_)) => false,
            ItemKind::Function(function) => function.is_async,
            ItemKind::Handler(_) => ast
                .exprs()
                .any(|(_, it)| matches!(it.kind, ExprKind::Await(_)) && is_inside(it.span)),
            _ => false,
        }
    }

    /// The field that `on change` names, or `None` after saying why there is none.
    pub(crate) fn watched_field(&self, decl: &Decl, handler: &ast::Handler) -> Option<FieldId> {
        let module = decl.module;
        let is_well_formed = handler.params.len() <= 2 && handler.result.is_none();
        let Some(name) = watched_name(self.ast(module), handler).filter(|_| is_well_formed) else {
            self.error("E0311", decl.span, "write `on change(field)` or `on change(field, old)`");
            return None;
        };
        self.offer(name, || Site::Fields(module));
        let found = self.lookup_in(module, name.as_str(), Namespace::Value);
        if let Some(Res::Field(field)) = found.map(|binding| binding.res) {
            self.note(name.span, Res::Field(field));
            return Some(field);
        }
        let fields = self.fields().map(|id| &self[id].decl).filter(|it| it.module == module);
        let error = Diagnostic::error("E0311", name.span, format!("there is no field `{name}`"));
        self.report(hints::suggest(error, name, fields.map(|it| it.name.clone())));
        None
    }

    pub(super) fn has_change_handler(&self, field: &Decl) -> bool {
        let ast = self.ast(field.module);
        ast.items.iter().any(|&item| match &ast[item].kind {
            ItemKind::Handler(handler) if is_change_handler(handler) => {
                watched_name(ast, handler).is_some_and(|name| name.text == field.name)
            }
            _ => false,
        })
    }
}

/// Whether a file has fields or handlers, or uses `this`. A plain Rust program may have a variable
/// of that name.
pub fn is_behaviour(ast: &ast::Ast) -> bool {
    let is_its_own = |item: &ast::Item| {
        matches!(item.kind, ItemKind::Field(_) | ItemKind::Handler(_)) || item.attrs.has("network")
    };
    let is_this = |expr: &ast::Expr| match &expr.kind {
        ExprKind::Path(path) => path.as_name().is_some_and(|it| it.text == "this"),
        _ => false,
    };
    let binds_this =
        |pat: &ast::Pat| matches!(&pat.kind, PatKind::Binding { name, .. } if name.text == "this");
    ast.items.iter().any(|&item| is_its_own(&ast[item]))
        || (ast.exprs().any(|(_, expr)| is_this(expr)) && !ast.pats().any(binds_this))
}

/// The `field` of `on change(field)`.
fn watched_name<'a>(ast: &'a ast::Ast, handler: &ast::Handler) -> Option<&'a ast::Name> {
    match &ast[handler.params.first()?.pat].kind {
        PatKind::Binding { name, .. } => Some(name),
        _ => None,
    }
}
