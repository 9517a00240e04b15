//! The library's items that the compiler knows, by their `#[lang]` names.
//!
//! One that is missing is a fault of the library, and a panic.

use std::rc::Rc;

use super::{Db, Head, Namespace, Res, TraitId};
use crate::items::{AdtId, AssocTypeId, FnId, HostTypeId};
use crate::ty::{Ty, TyKind};

impl Db {
    pub(crate) fn lang(&self, name: &str) -> Option<Res> {
        self.lang_items.borrow().get(name).copied()
    }

    pub(crate) fn lang_fn(&self, name: &str) -> FnId {
        match self.lang(name) {
            Some(Res::Fn(id)) => id,
            _ => panic!("the library has no function with `#[lang = {name:?}]`"),
        }
    }

    pub(crate) fn lang_adt(&self, name: &str) -> AdtId {
        match self.lang(name) {
            Some(Res::Adt(id)) => id,
            _ => panic!("the library has no type with `#[lang = {name:?}]`"),
        }
    }

    pub(crate) fn lang_trait(&self, name: &str) -> TraitId {
        match self.lang(name) {
            Some(Res::Trait(id)) => id,
            _ => panic!("the library has no trait with `#[lang = {name:?}]`"),
        }
    }

    pub(crate) fn lang_method(&self, of_trait: &str, name: &str) -> FnId {
        let found = self.trait_members(self.lang_trait(of_trait)).function(name);
        found.unwrap_or_else(|| panic!("the library's `{of_trait}` has no `{name}`"))
    }

    pub(crate) fn lang_assoc(&self, of_trait: &str, name: &str) -> AssocTypeId {
        self.trait_members(self.lang_trait(of_trait)).types[name]
    }

    /// The trait's name if it is one of the library's, whose names the compiler knows.
    pub(crate) fn library_trait_name(&self, id: TraitId) -> &str {
        let decl = &self[id].decl;
        if self.in_library(decl.module) { &decl.name } else { "" }
    }

    /// The arguments of `ty`, if it is the library's type of that name.
    pub(crate) fn as_lang<'t>(&self, ty: &'t Ty, name: &str) -> Option<&'t [Ty]> {
        match ty.kind() {
            TyKind::Adt(id, args) if self.lang(name) == Some(Res::Adt(*id)) => Some(args),
            _ => None,
        }
    }

    pub(crate) fn is_option_or_result(&self, ty: &Ty) -> bool {
        self.as_lang(ty, "Option").is_some() || self.as_lang(ty, "Result").is_some()
    }

    /// The element of an array, a slice or a `Vec`.
    pub(crate) fn element_type(&self, ty: &Ty) -> Option<Ty> {
        match ty.kind() {
            TyKind::Array(element, _) | TyKind::Slice(element) => Some(element.clone()),
            _ => self.as_lang(ty, "Vec").map(|args| args[0].clone()),
        }
    }

    /// For a type that has no `#[lang]`.
    pub(crate) fn is_library_type(&self, ty: &Ty, name: &str) -> bool {
        let TyKind::Adt(id, _) = *ty.kind() else { return false };
        self[id].decl.name == name && self.in_library(self[id].decl.module)
    }

    pub(crate) fn lang_ty<const N: usize>(&self, name: &str, args: [Ty; N]) -> Ty {
        Ty::new(TyKind::Adt(self.lang_adt(name), Rc::new(args)))
    }

    /// A function that one of the library's types is known to have.
    pub(crate) fn inherent_function(&self, adt: AdtId, name: &str) -> FnId {
        let impls = self.impl_index().get(None, Some(Head::Adt(adt)));
        let found = impls.iter().find_map(|&id| self.impl_members(id).function(name));
        found.unwrap_or_else(|| panic!("the library's `{}` has no `{name}`", self[adt].decl.name))
    }

    pub(crate) fn any_behaviour(&self) -> HostTypeId {
        let Some(Res::Host(id)) = self.lang("this_type") else {
            panic!("the library has no `this_type`")
        };
        id
    }

    /// The event that `on name` handles.
    pub(crate) fn event(&self, name: &str) -> Option<FnId> {
        self.events.borrow().get(name).copied()
    }

    /// The type that says whom a network event is for.
    pub(crate) fn network_target(&self) -> Ty {
        let library = self[self.any_behaviour()].decl.module;
        let Some(Res::Host(id)) = self.lookup(library, "NetworkEventTarget", Namespace::Type)
        else {
            panic!("the library has no `NetworkEventTarget`")
        };
        Ty::new(TyKind::Host(id))
    }
}
