//! Finds impls by their trait and their type's head.
//!
//! The index is built from the written types alone, so that building it needs no other query. It
//! grows as parts of the host's library are loaded.

use std::cell::{Cell, OnceCell, RefCell};

use elsa::FrozenVec;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use udonc_syntax::ast::{self, ItemKind};

use super::{Db, Head, HostTypeDef, ImplId, ImplKind, ImplSite, OrderedMap, TraitId, item_name};
use crate::attrs::argument_names;
use crate::derive::Derive;
use crate::items::{AdtId, HostKind, HostTypeId};

type ListId = usize;
type ListsByHead = OrderedMap<Option<Head>, ListId>;

#[derive(Default)]
pub(crate) struct ImplIndex {
    /// Under `None` are the inherent impls, and the impls for any type.
    impls: RefCell<FxHashMap<Option<TraitId>, ListsByHead>>,
    /// A list that grows is replaced, as the old one may still be in use.
    lists: FrozenVec<Vec<ImplId>>,
    traits_by_member: OnceCell<OrderedMap<SmolStr, Vec<TraitId>>>,
    /// How many of the tables' impls and host types have been seen.
    impls_seen: Cell<usize>,
    host_types_seen: Cell<usize>,
}

impl ImplIndex {
    pub(crate) fn get(&self, of_trait: Option<TraitId>, head: Option<Head>) -> &[ImplId] {
        let impls = self.impls.borrow();
        let list = impls.get(&of_trait).and_then(|by_head| by_head.get(&head));
        list.map_or(&[], |&list| &self.lists[list])
    }

    pub(crate) fn of_trait(&self, id: TraitId) -> impl Iterator<Item = (Option<Head>, ImplId)> {
        let by_head = self.impls.borrow().get(&Some(id)).cloned().into_iter().flatten();
        by_head.flat_map(|(head, list)| self.lists[list].iter().map(move |&id| (head, id)))
    }

    /// The traits that have a function or constant called `name`.
    pub(crate) fn traits_with(&self, name: &str) -> &[TraitId] {
        self.traits_by_member.get().and_then(|traits| traits.get(name)).map_or(&[], Vec::as_slice)
    }

    fn add(&self, of_trait: Option<TraitId>, head: Option<Head>, id: ImplId) {
        self.lists.push([self.get(of_trait, head), &[id]].concat());
        self.impls.borrow_mut().entry(of_trait).or_default().insert(head, self.lists.len() - 1);
    }
}

impl Db {
    pub(crate) fn impl_index(&self) -> &ImplIndex {
        let index = &self.impl_index;
        self.index_new_impls();
        index.traits_by_member.get_or_init(|| {
            self.imply_for_plain_enums();
            self.traits_by_member()
        });
        while index.host_types_seen.get() < self.tables.host_types.len() {
            let next = index.host_types_seen.replace(index.host_types_seen.get() + 1);
            self.imply_for_host_type(HostTypeId(next as u32));
        }
        index
    }

    /// Whether `first` stands before `second`. The library's do, whenever they were loaded.
    pub(crate) fn precedes(&self, first: ImplId, second: ImplId) -> bool {
        let rank = |id: ImplId| (!self.in_library(self[id].module), id);
        rank(first) < rank(second)
    }

    /// Resolving an impl's header may load more of them.
    fn index_new_impls(&self) {
        let seen = &self.impl_index.impls_seen;
        while seen.get() < self.tables.impls.len() {
            let id = ImplId(seen.replace(seen.get() + 1) as u32);
            let of_trait = self.impl_trait(id);
            if of_trait.is_some() || self.written_impl(id).is_none_or(|it| it.of_trait.is_none()) {
                self.impl_index.add(of_trait, self.impl_head(id), id);
            }
        }
    }

    fn traits_by_member(&self) -> OrderedMap<SmolStr, Vec<TraitId>> {
        let mut traits = OrderedMap::<_, Vec<_>>::default();
        for id in self.traits() {
            let ItemKind::Trait(written) = &self.item(&self[id].decl).kind else { continue };
            for item in written.items.iter().map(|&item| &self.ast(self[id].decl.module)[item]) {
                if let (ItemKind::Function(_) | ItemKind::Const(_), Some(name)) =
                    (&item.kind, item_name(item))
                {
                    traits.entry(name.text.clone()).or_default().push(id);
                }
            }
        }
        traits
    }

    fn imply_for_plain_enums(&self) {
        let is_users = |id: AdtId| !self.in_library(self[id].decl.module);
        for id in self.adts().filter(|&id| is_users(id) && self.is_plain_enum(id)) {
            let kind = ImplKind::Derived(id, Derive::Display);
            self.imply(self.lang_trait("Display"), Head::Adt(id), self[id].decl.impl_site(), kind);
        }
    }

    fn imply_for_host_type(&self, id: HostTypeId) {
        let HostTypeDef { decl, kind, .. } = &self[id];
        let group = match kind {
            HostKind::Class => "classes",
            HostKind::Struct => "structs",
            HostKind::Enum => "enums",
        };
        if *kind == HostKind::Enum {
            for derive in [Derive::PartialEq, Derive::Eq, Derive::Debug, Derive::Display] {
                let of_trait = self.lang_trait(derive.name());
                self.imply(
                    of_trait,
                    Head::Host(id),
                    decl.impl_site(),
                    ImplKind::HostEnum(id, derive),
                );
            }
        }
        for site @ ImplSite { module, item, .. } in self.host_templates.borrow().clone() {
            let item = &self.ast(module)[item];
            let mut groups = item.attrs.get("each_host").into_iter().flat_map(argument_names);
            if let ItemKind::Impl(ast::Impl { of_trait: Some(path), .. }) = &item.kind
                && groups.any(|name| name.text == group)
                && let Some(of_trait) = self.trait_named(module, path)
            {
                self.imply(of_trait, Head::Host(id), site, ImplKind::EachHost(id));
            }
        }
    }

    /// Adds an impl, unless one is written.
    fn imply(&self, of_trait: TraitId, head: Head, site: ImplSite, kind: ImplKind) {
        if self.impl_index.get(Some(of_trait), Some(head)).is_empty() {
            self.add_impl(site, kind);
            self.index_new_impls();
        }
    }
}
