//! What to say of a field or a function that a type does not have.

use smol_str::SmolStr;
use udonc_syntax::Diagnostic;
use udonc_syntax::ast::Name;

use super::Infer;
use super::method::Wanted;
use crate::db::{Head, Res};
use crate::derive::Derive;
use crate::hints;
use crate::items::{FnId, HostKind};
use crate::ty::{Ty, TyKind};

const MAX_LISTED_FIELDS: usize = 8;
const UNWRAP_FIRST: &str = "take the value out first, with `if let`, `?` or `unwrap`";

impl Infer<'_> {
    /// The functions that `ty` has without a trait, whoever may see them.
    fn inherent_functions(&self, ty: &Ty) -> Vec<FnId> {
        let steps = self.with_bases(ty).into_iter().chain(self.db.element_type(ty).map(Ty::slice));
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
            if db.can_see(self.scope.module, db[id].decl.visibility) && self.implements(id, ty) {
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
            .filter(|(_, property)| self.can_see(property.getter))
            .map(|(name, _)| name.clone())
            .collect()
    }

    fn is_enum(&self, ty: &Ty) -> bool {
        matches!(*ty.kind(), TyKind::Adt(id, _) if self.db[id].is_enum)
            || self.db.host_kind(ty) == Some(HostKind::Enum)
    }

    pub(super) fn report_no_member(&mut self, ty: &Ty, variant: u32, name: &Name) {
        if !name.is_missing() && !ty.is_error() {
            let error = self.no_member(ty, variant, name);
            self.db.report(error);
        }
    }

    fn no_member(&mut self, ty: &Ty, variant: u32, name: &Name) -> Diagnostic {
        let message = format!("`{}` has no field `{name}`", self.show(ty));
        let error = Diagnostic::error("E0110", name.span, message);
        let fields = self.field_names(ty, variant);
        if self.db.is_option_or_result(ty) {
            return error.with_hint(UNWRAP_FIRST);
        } else if self.is_enum(ty) && fields.contains(&name.text) {
            return error.with_hint("reach the fields of a variant with `match` or `if let`");
        } else if hints::nearest(name.as_str(), fields.iter().cloned()).is_some() {
            return hints::suggest(error, name, fields);
        }
        let functions = self.function_names(ty);
        let exact = functions.contains(&name.text).then(|| name.text.clone());
        match exact.or_else(|| hints::nearest(name.as_str(), functions)) {
            Some(method) => error
                .with_hint(format!("call the method: `{method}()`"))
                .with_fix(name.span, format!("{method}()")),
            None if (1..=MAX_LISTED_FIELDS).contains(&fields.len()) => {
                error.with_hint(format!("it has {}", hints::list(&fields)))
            }
            None => error,
        }
    }

    pub(super) fn report_no_function(&mut self, ty: &Ty, name: &Name, wanted: Wanted) {
        let error = self.no_function(ty, name, wanted);
        self.fail_unless_mistaken(&[ty], error);
    }

    fn no_function(&mut self, ty: &Ty, name: &Name, wanted: Wanted) -> Diagnostic {
        let (db, is_method) = (self.db, wanted == Wanted::Method);
        let kind = match wanted {
            Wanted::Method => "method",
            Wanted::Anything if self.is_enum(ty) => "variant or function",
            Wanted::Anything => "function or constant",
        };
        let message = format!("`{}` has no {kind} `{name}`", self.show(ty));
        let error = Diagnostic::error("E0111", name.span, message);
        match self.inherent_functions(ty).into_iter().find(|&id| db[id].decl.name == name.text) {
            Some(id) if !self.can_see(id) && !db.in_library(db[id].decl.module) => {
                let message = format!("`{}` is private", db.function(id).name);
                Diagnostic::error("E0104", name.span, message)
                    .with_secondary(db[id].decl.span, "this needs `pub`")
            }
            Some(id) if self.can_see(id) && is_method && !db.function(id).takes_self() => {
                let path = &db.function(id).name;
                error.with_hint(format!("it takes no `self`: write `{path}(…)`"))
            }
            _ if name.text == "split_at_mut" => {
                error.with_hint("`.ud` has no `&mut` to part of a slice: use indexes, or `swap`")
            }
            _ if is_method && !self.is_enum(ty) && self.field_names(ty, 0).contains(&name.text) => {
                error.with_hint("it is a field: leave out the parentheses")
            }
            _ if let Some(hint) = self.missing_trait_hint(ty, name) => error.with_hint(hint),
            _ if is_method && db.is_option_or_result(ty) => {
                hints::suggest(error.with_hint(UNWRAP_FIRST), name, self.function_names(ty))
            }
            _ => {
                let mut names = self.function_names(ty);
                if !is_method {
                    names.extend(Res::of_type(ty).into_iter().flat_map(|it| db.variant_names(it)));
                }
                hints::suggest(error, name, names)
            }
        }
    }

    /// For a function that a trait has, when `ty` does not implement that.
    fn missing_trait_hint(&mut self, ty: &Ty, name: &Name) -> Option<String> {
        let (db, shown) = (self.db, self.show(ty));
        let mut traits = db.impl_index().traits_with(name.as_str()).iter().map(|&id| &db[id].decl);
        let decl = traits.find(|decl| db.can_see(self.scope.module, decl.visibility))?;
        Some(match decl.name.as_str() {
            "Iterator" if self.implements(db.lang_trait("IntoIterator"), ty) => {
                "it is a method of iterators: call `.iter()` first".to_owned()
            }
            "ToString" => format!("`to_string` needs `impl Display for {shown}`"),
            of if matches!(ty.kind(), TyKind::Param(_)) => format!("add the bound `{shown}: {of}`"),
            of if Derive::of_trait(of).is_some() || !db.in_library(decl.module) => {
                format!("it belongs to `{of}`, which `{shown}` does not implement")
            }
            _ => return None,
        })
    }
}
