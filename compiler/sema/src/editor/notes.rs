//! The side tables, and the calls by which the checker fills them.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use udonc_syntax::Span;
use udonc_syntax::ast::{self, ItemKind, Name};

use super::{Candidate, Context, Occurrence, Symbol};
use crate::db::{Db, ModuleId, Namespace, Origin, Owner, Res, Scope};
use crate::items::{AdtId, AssocTypeId, FnId, HostTypeId};
use crate::ty::Ty;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Referent {
    Item(Res),
    /// By its variant, and its index in that.
    Member(AdtId, u32, u32),
    AssocType(AssocTypeId),
    /// By where it is declared.
    Local(Span),
    /// By where it is declared.
    TypeParam(Span),
    This(HostTypeId),
}

impl From<Res> for Referent {
    fn from(res: Res) -> Referent {
        Referent::Item(res)
    }
}

pub(crate) struct LocalNote {
    pub(crate) name: SmolStr,
    pub(crate) ty: Ty,
    pub(crate) is_mutable: bool,
    pub(crate) function: FnId,
}

/// Where the name at the cursor was looked for.
pub(crate) enum Site {
    Scope(ModuleId, Namespace),
    /// After `outer::`.
    Inside {
        from: ModuleId,
        outer: Res,
    },
    /// After this generic parameter, or `Self`, in a type.
    AssocTypes(Scope, SmolStr),
    /// Among the fields of this behaviour.
    Fields(ModuleId),
    /// Among these, which took type inference to list.
    Listed(Context, Vec<Candidate>),
}

#[derive(Default)]
pub(crate) struct Notes {
    cursor: Option<Span>,
    /// By span, and whether it is a member, since a shorthand is both that and a value.
    names: RefCell<FxHashMap<(Span, bool), Referent>>,
    pub(crate) locals: RefCell<FxHashMap<Span, LocalNote>>,
    pub(crate) overloads: RefCell<FxHashMap<Span, Vec<FnId>>>,
    pub(super) site: RefCell<Option<Site>>,
    pub(crate) locals_at_cursor: RefCell<Vec<Candidate>>,
    pub(super) owner_at_cursor: Cell<Option<Owner>>,
}

impl Notes {
    pub(super) fn new(cursor: Option<Span>) -> Notes {
        Notes { cursor, ..Notes::default() }
    }
}

impl Db {
    /// Notes what the name at `span` means. A later note replaces an earlier one.
    pub(crate) fn note(&self, span: Span, referent: impl Into<Referent>) {
        let Some(notes) = &self.notes else { return };
        let referent = match referent.into() {
            Referent::Item(Res::Error) => return,
            Referent::Item(Res::Variant(id, _)) if !self[id].is_enum => Res::Adt(id).into(),
            other => other,
        };
        let is_member = matches!(referent, Referent::Member(..));
        notes.names.borrow_mut().insert((span, is_member), referent);
    }

    /// Notes that `again` means the value that `first` does.
    pub(crate) fn note_again(&self, first: Span, again: Span) {
        let known = |notes: &Notes| notes.names.borrow().get(&(first, false)).copied();
        if let Some(referent) = self.notes.as_ref().and_then(known) {
            self.note(again, referent);
        }
    }

    /// Notes `name` if it is a generic parameter of `owner`.
    pub(crate) fn note_type_param(&self, owner: Owner, name: &Name) {
        let Some(notes) = &self.notes else { return };
        if self.is_at_cursor(name) {
            notes.owner_at_cursor.set(Some(owner));
        }
        let mut params = self.owners(owner).flat_map(|owner| self.written_generics(owner).0);
        if let Some(param) = params.find(|param| param.name.text == name.text) {
            self.note(name.span, Referent::TypeParam(param.name.span));
        }
    }

    pub(crate) fn is_at_cursor(&self, name: &Name) -> bool {
        self.notes.as_ref().is_some_and(|notes| notes.cursor == Some(name.span))
    }

    /// Whether an editor asks only about a place outside `span`.
    pub(crate) fn is_away_from_cursor(&self, span: Span) -> bool {
        let cursor = self.notes.as_ref().and_then(|notes| notes.cursor);
        cursor.is_some_and(|at| at.file != span.file || !span.range().contains(&at.range().start))
    }

    /// Notes where `name` is looked for, if it is at the cursor. What types tell is never replaced.
    pub(crate) fn offer(&self, name: &Name, site: impl FnOnce() -> Site) {
        if let Some(notes) = &self.notes
            && notes.cursor == Some(name.span)
            && !matches!(*notes.site.borrow(), Some(Site::Listed(..) | Site::Fields(_)))
        {
            let site = site();
            notes.site.replace(Some(site));
        }
    }

    /// Notes the names that items declare, which checking has no need to look up.
    pub(super) fn note_declarations(&self, is_wanted: &dyn Fn(ModuleId) -> bool) {
        for module in self.modules().filter(|&module| is_wanted(module)) {
            self.declarations(module).into_iter().for_each(|(span, res)| self.note(span, res));
        }
        for id in self.adts().filter(|&id| is_wanted(self[id].decl.module)) {
            self.note_type_params(Owner::Adt(id));
            for (variant, definition) in (0..).zip(&self[id].variants) {
                self.note(definition.name.span, Res::Variant(id, variant));
                if definition.shape == ast::Shape::Named {
                    for (index, member) in (0..).zip(self.members(id, variant)) {
                        self.note(member.name.span, Referent::Member(id, variant, index));
                    }
                }
            }
        }
        for id in self.host_types().filter(|&id| is_wanted(self[id].decl.module)) {
            for (index, value) in (0..).zip(self.host_values(id)) {
                self.note(value.name.span, Res::HostValue(id, index));
            }
        }
        for id in self.traits().filter(|&id| is_wanted(self[id].decl.module)) {
            self.note_type_params(Owner::Trait(id));
            for &assoc in self.trait_members(id).types.values() {
                self.note(self[assoc].decl.span, Referent::AssocType(assoc));
            }
        }
        for id in self.impls().filter(|&id| is_wanted(self[id].module)) {
            self.note_type_params(Owner::Impl(id));
        }
        for id in self.aliases().filter(|&id| is_wanted(self[id].decl.module)) {
            if let ItemKind::TypeAlias(_) = self.item(&self[id].decl).kind {
                self.note_type_params(Owner::Alias(id));
                self.note(self[id].decl.span, Res::Alias(id));
            }
        }
        for id in self.fields().filter(|&id| is_wanted(self[id].decl.module)) {
            self.note(self[id].decl.span, Res::Field(id));
        }
        for id in self.functions().filter(|&id| is_wanted(self[id].decl.module)) {
            use Origin::{Foreign, Getter, Host, TraitItem, Written};
            if matches!(self[id].origin, Written | TraitItem(_) | Host | Getter | Foreign) {
                self.note_type_params(Owner::Fn(id));
                self.note(self[id].decl.span, Res::Fn(id));
            }
        }
    }

    fn note_type_params(&self, owner: Owner) {
        for param in self.written_generics(owner).0 {
            self.note(param.name.span, Referent::TypeParam(param.name.span));
        }
    }

    pub(super) fn noted_occurrences(&self) -> Vec<Occurrence> {
        let Some(notes) = &self.notes else { return Vec::new() };
        let mut names: Vec<_> = notes.names.take().into_iter().collect();
        names.sort_unstable_by_key(|&(key, _)| key);
        names.into_iter().map(|((span, _), it)| Occurrence { span, symbol: Symbol(it) }).collect()
    }
}
