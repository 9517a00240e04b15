//! What is inside impls and traits.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use udonc_syntax::ast::{self, ItemKind};

use super::{
    AliasId, AssocTypeDef, Db, Decl, ImplDef, ImplId, ImplKind, Memo, ModuleId, OrderedMap, Origin,
    Owner, TraitId, Visibility,
};
use crate::derive::Derive;
use crate::hints;
use crate::items::{AssocTypeId, FieldId, FnId};

/// What is inside an impl or a trait. `T` identifies an associated type.
pub(crate) struct Members<T> {
    /// Constants too. Only the host's functions share names.
    pub(crate) functions: OrderedMap<SmolStr, Vec<FnId>>,
    pub(crate) types: OrderedMap<SmolStr, T>,
    pub(crate) properties: OrderedMap<SmolStr, Property>,
    /// Those of a behaviour.
    pub(crate) fields: OrderedMap<SmolStr, FieldId>,
}

impl<T> Members<T> {
    pub(super) fn new() -> Members<T> {
        let (functions, types, properties, fields) = Default::default();
        Members { functions, types, properties, fields }
    }

    pub(crate) fn function(&self, name: &str) -> Option<FnId> {
        self.functions.get(name).map(|overloads| overloads[0])
    }
}

/// A `let` of a host type.
#[derive(Clone, Copy)]
pub(crate) struct Property {
    pub(crate) getter: FnId,
    pub(crate) setter: Option<FnId>,
}

/// Who implements a list of members.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Program,
    /// The list may have properties, and functions without bodies that share a name.
    Host,
}

impl Db {
    pub(crate) fn impl_members(&self, id: ImplId) -> &Members<AliasId> {
        self[id].members.get_or_init(|| match self[id].kind {
            ImplKind::Handle(host) => self.handle_members(id, host),
            ImplKind::Derived(_, derive) | ImplKind::HostEnum(_, derive) => {
                self.derived_members(id, derive)
            }
            _ => self.written_members(id),
        })
    }

    fn derived_members(&self, id: ImplId, derive: Derive) -> Members<AliasId> {
        let ImplDef { module, item, span, .. } = self[id];
        let mut members = Members::new();
        if let Some(name) = derive.function() {
            let decl =
                Decl { module, item, name: name.into(), span, visibility: Visibility::Public };
            let origin = Origin::Derived(derive, self.lang_method(derive.name(), name));
            let function = self.add_fn(decl, Some(Owner::Impl(id)), origin);
            members.functions.insert(name.into(), vec![function]);
        }
        members
    }

    fn written_members(&self, id: ImplId) -> Members<AliasId> {
        let (items, side, is_public) = match &self.written(Owner::Impl(id)).kind {
            ItemKind::Impl(written) => {
                let side = if written.is_extern { Side::Host } else { Side::Program };
                (&written.items, side, written.of_trait.is_some())
            }
            ItemKind::Extern(written) => (&written.items, Side::Host, true),
            _ => unreachable!("a written impl is an `impl` or a host type's declaration"),
        };
        let (mut members, parent) = (Members::new(), Some(Owner::Impl(id)));
        for (mut decl, item) in self.member_decls(self[id].module, items, side) {
            if is_public && item.visibility == ast::Visibility::Private {
                decl.visibility = Visibility::Public;
            }
            let name = decl.name.clone();
            match &item.kind {
                ItemKind::TypeAlias(_) => {
                    _ = members.types.insert(name, self.add_alias(decl, parent))
                }
                ItemKind::Field(field) => {
                    let setter =
                        field.mutable.then(|| self.add_fn(decl.clone(), parent, Origin::Setter));
                    let getter = self.add_fn(decl, parent, Origin::Getter);
                    members.properties.insert(name, Property { getter, setter });
                }
                kind => {
                    let is_declared = matches!(kind, ItemKind::Function(it) if it.body.is_none());
                    let origin = if side == Side::Host && is_declared {
                        Origin::Host
                    } else {
                        Origin::Written
                    };
                    let function = self.add_fn(decl, parent, origin);
                    members.functions.entry(name).or_default().push(function);
                }
            }
        }
        members
    }

    pub(crate) fn trait_members(&self, id: TraitId) -> &Members<AssocTypeId> {
        self[id].members.get_or_init(|| {
            let mut members = Members::new();
            let ItemKind::Trait(written) = &self.item(&self[id].decl).kind else { return members };
            let parent = Some(Owner::Trait(id));
            for (mut decl, item) in
                self.member_decls(self[id].decl.module, &written.items, Side::Program)
            {
                decl.visibility = self[id].decl.visibility;
                let name = decl.name.clone();
                let has_default = match &item.kind {
                    ItemKind::Function(function) => function.body.is_some(),
                    ItemKind::Const(constant) => constant.value.is_some(),
                    _ => {
                        let assoc =
                            self.add(AssocTypeDef { decl, of_trait: id, bounds: Memo::default() });
                        members.types.insert(name, assoc);
                        continue;
                    }
                };
                let default =
                    has_default.then(|| self.add_fn(decl.clone(), parent, Origin::Written));
                members
                    .functions
                    .insert(name, vec![self.add_fn(decl, parent, Origin::TraitItem(default))]);
            }
            members
        })
    }

    /// The items that may be members, each name once. The others are reported.
    pub(super) fn member_decls(
        &self,
        module: ModuleId,
        items: &[ast::ItemId],
        side: Side,
    ) -> Vec<(Decl, &ast::Item)> {
        let mut seen = FxHashMap::default();
        let mut members = Vec::new();
        for &id in items {
            let item = &self.ast(module)[id];
            let group = match &item.kind {
                ItemKind::Missing => continue,
                ItemKind::Function(ast::Function { body: None, .. }) if side == Side::Host => None,
                ItemKind::Function(_) | ItemKind::Const(_) => Some("value"),
                ItemKind::Field(_) if side == Side::Host => Some("property"),
                ItemKind::TypeAlias(alias) => {
                    if let Some(param) = alias.generics.params.first() {
                        self.report(hints::not_yet("a generic associated type", param.name.span));
                    }
                    Some("type")
                }
                _ => {
                    let message = "only functions, constants and types can stand here";
                    self.error("E0113", item.span, message);
                    continue;
                }
            };
            let decl = self.decl(module, id);
            match group.and_then(|group| seen.insert((group, decl.name.clone()), decl.span)) {
                Some(first) => self.report(hints::duplicate(&decl.name, first, decl.span)),
                None => members.push((decl, item)),
            }
        }
        members
    }
}
