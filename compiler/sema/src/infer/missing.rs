//! What to say of a field or a function that a type does not have.

use smol_str::SmolStr;
use udonc_syntax::Diagnostic;
use udonc_syntax::ast::Name;

use super::Infer;
use crate::db::Head;
use crate::derive::Derive;
use crate::hints;
use crate::items::{FnId, HostKind};
use crate::ty::{Ty, TyKind};

impl Infer<'_> {
    /// The functions that `ty` has without a trait, whoever may see them.
    fn inherent_functions(&self, ty: &Ty) -> Vec<FnId> {
        let steps = self.with_bases(ty).into_iter().chain(self.element_type(ty).map(Ty::slice));
        let impls = steps
            .filter_map(|ty| Head::of(&ty))
            .flat_map(|head| self.db.impl_index().get(None, Some(head)));
        impls
            .flat_map(|&id| self.db.impl_members(id).functions.values().flatten().copied())
            .collect()
    }

    pub(super) fn function_names(&mut self, ty: &Ty) -> Vec<SmolStr> {
        let db = self.db;
        let own = self.inherent_functions(ty).into_iter().filter(|&id| self.can_see(id));
        let mut names: Vec<_> = own.map(|id| db[id].decl.name.clone()).collect();
        for id in db.traits() {
            if db.can_see(self.scope.module, db[id].decl.visibility)
                && self.implements(id, ty, true)
            {
                names.extend(db.trait_members(id).functions.keys().cloned());
            }
        }
        names
    }

    pub(super) fn field_names(&self, ty: &Ty, variant: u32) -> Vec<SmolStr> {
        let db = self.db;
        if let TyKind::Adt(id, _) = *ty.kind() {
            let members = if db[id].variants.is_empty() { &[] } else { db.members(id, variant) };
            return members
                .iter()
                .filter(|member| db.can_see_member(self.scope.module, id, member))
                .map(|member| member.name.text.clone())
                .collect();
        }
        let impls = self
            .with_bases(ty)
            .into_iter()
            .filter_map(|ty| Head::of(&ty))
            .flat_map(|head| db.impl_index().get(None, Some(head)));
        let properties = impls.flat_map(|&id| &db.impl_members(id).properties);
        properties
            .filter(|(_, (getter, _))| self.can_see(*getter))
            .map(|(name, _)| name.clone())
            .collect()
    }

    fn unwrapping_hint(&self, ty: &Ty) -> Option<&'static str> {
        let is_wrapped =
            self.db.as_lang(ty, "Option").is_some() || self.db.as_lang(ty, "Result").is_some();
        is_wrapped.then_some("take the value out first, with `if let`, `?` or `unwrap`")
    }

    pub(super) fn report_no_member(&mut self, ty: &Ty, variant: u32, name: &Name) {
        if name.is_missing() || ty.is_error() {
            return;
        }
        let mut error = Diagnostic::error(
            "E0110",
            name.span,
            format!("`{}` has no field `{name}`", self.show(ty)),
        );
        let fields = self.field_names(ty, variant);
        let is_enum = matches!(*ty.kind(), TyKind::Adt(id, _) if self.db[id].is_enum);
        if let Some(hint) = self.unwrapping_hint(ty) {
            error = error.with_hint(hint);
        } else if is_enum && fields.contains(&name.text) {
            error = error.with_hint("reach the fields of a variant with `match` or `if let`");
        } else if hints::nearest(name.as_str(), fields.iter().cloned()).is_some() {
            error = hints::suggest(error, name, fields);
        } else {
            let functions = self.function_names(ty);
            let method = functions
                .iter()
                .find(|known| **known == name.text)
                .cloned()
                .or_else(|| hints::nearest(name.as_str(), functions));
            if let Some(method) = method {
                error = error
                    .with_hint(format!("call the method: `{method}()`"))
                    .with_fix(name.span, format!("{method}()"));
            } else if (1..=8).contains(&fields.len()) {
                error = error.with_hint(format!(
                    "it has {}",
                    hints::list(&fields.iter().map(SmolStr::as_str).collect::<Vec<_>>())
                ));
            }
        }
        self.db.report(error);
    }

    pub(super) fn report_no_function(&mut self, ty: &Ty, name: &Name, is_method: bool) {
        let (db, shown) = (self.db, self.show(ty));
        let namesake =
            self.inherent_functions(ty).into_iter().find(|&id| db[id].decl.name == name.text);
        let is_enum = matches!(*ty.kind(), TyKind::Adt(id, _) if db[id].is_enum)
            || db.host_kind(ty) == Some(HostKind::Enum);
        let kind = match (is_method, is_enum) {
            (true, _) => "method",
            (false, true) => "variant or function",
            (false, false) => "function or constant",
        };
        let error =
            Diagnostic::error("E0111", name.span, format!("`{shown}` has no {kind} `{name}`"));
        let traits = db.impl_index().traits_with(name.as_str());
        let of_trait = traits
            .iter()
            .find(|&&id| db.can_see(self.scope.module, db[id].decl.visibility))
            .map(|&id| &db[id].decl);
        let error = match (namesake, of_trait) {
            (Some(id), _) if !self.can_see(id) && !db.in_library(db[id].decl.module) => {
                Diagnostic::error(
                    "E0104",
                    name.span,
                    format!("`{}` is private", db.function(id).name),
                )
                .with_secondary(db[id].decl.span, "this needs `pub`")
            }
            (Some(id), _) if self.can_see(id) && is_method && !db.function(id).takes_self() => {
                error.with_hint(format!("it takes no `self`: write `{}(…)`", db.function(id).name))
            }
            _ if name.text == "split_at_mut" => {
                error.with_hint("`.ud` has no `&mut` to part of a slice: use indexes, or `swap`")
            }
            _ if is_method && !is_enum && self.field_names(ty, 0).contains(&name.text) => {
                error.with_hint("it is a field: leave out the parentheses")
            }
            (_, Some(decl))
                if decl.name == "Iterator"
                    && self.implements(db.lang_trait("IntoIterator"), ty, true) =>
            {
                error.with_hint("it is a method of iterators: call `.iter()` first")
            }
            (_, Some(decl)) if decl.name == "ToString" => {
                error.with_hint(format!("`to_string` needs `impl Display for {shown}`"))
            }
            (_, Some(decl)) if matches!(ty.kind(), TyKind::Param(_)) => {
                error.with_hint(format!("add the bound `{shown}: {}`", decl.name))
            }
            (_, Some(decl))
                if Derive::of_trait(&decl.name).is_some() || !db.in_library(decl.module) =>
            {
                error.with_hint(format!(
                    "it belongs to `{}`, which `{shown}` does not implement",
                    decl.name
                ))
            }
            _ => {
                let mut names = self.function_names(ty);
                match *ty.kind() {
                    TyKind::Adt(id, _) if is_enum && !is_method => names
                        .extend(db[id].variants.iter().map(|variant| variant.name.text.clone())),
                    TyKind::Host(id) if !is_method => {
                        names.extend(db.host_values(id).iter().map(|value| value.name.text.clone()))
                    }
                    _ => {}
                }
                let error = self
                    .unwrapping_hint(ty)
                    .filter(|_| is_method)
                    .into_iter()
                    .fold(error, Diagnostic::with_hint);
                hints::suggest(error, name, names)
            }
        };
        self.fail_unless_mistaken(&[ty], error);
    }
}
