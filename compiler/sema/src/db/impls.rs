//! Impls and traits: their headers and their members.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use udonc_syntax::Diagnostic;
use udonc_syntax::ast::{self, ItemKind, TypeKind};

use super::generics::argument_types;
use super::{
    AliasId, AssocTypeDef, Db, Decl, ImplDef, ImplId, ImplKind, Lower, Memo, ModuleId, Namespace,
    OrderedMap, Origin, Owner, Res, TraitId, TraitRef, Visibility,
};
use crate::hints;
use crate::items::{AdtId, AssocTypeId, FieldId, FnId, HostTypeId};
use crate::ty::{FloatTy, IntTy, Ty, TyKind};

/// The outermost constructor of a type. Types with different heads cannot be equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Head {
    Bool,
    Char,
    Int(IntTy),
    Float(FloatTy),
    String,
    Never,
    Tuple(usize),
    Adt(AdtId),
    Array,
    Slice,
    Mut,
    Host(HostTypeId),
}

impl Head {
    pub(crate) fn of(ty: &Ty) -> Option<Head> {
        Some(match ty.kind() {
            TyKind::Bool => Head::Bool,
            TyKind::Char => Head::Char,
            TyKind::Int(int) => Head::Int(*int),
            TyKind::Float(float) => Head::Float(*float),
            TyKind::String => Head::String,
            TyKind::Never => Head::Never,
            TyKind::Tuple(items) => Head::Tuple(items.len()),
            TyKind::Adt(id, _) => Head::Adt(*id),
            TyKind::Array(..) => Head::Array,
            TyKind::Slice(_) => Head::Slice,
            TyKind::Mut(_) => Head::Mut,
            TyKind::Host(id) => Head::Host(*id),
            _ => return None,
        })
    }

    /// The type that a [`Res::Primitive`] is.
    pub(crate) fn primitive(self) -> Ty {
        Ty::new(match self {
            Head::Bool => TyKind::Bool,
            Head::Char => TyKind::Char,
            Head::Int(int) => TyKind::Int(int),
            Head::Float(float) => TyKind::Float(float),
            Head::String => TyKind::String,
            _ => unreachable!("only scalars and strings are primitive"),
        })
    }
}

/// What is inside an impl or a trait. `T` identifies an associated type.
pub(crate) struct Members<T> {
    /// Constants too. Only the host's functions share names.
    pub(crate) functions: OrderedMap<SmolStr, Vec<FnId>>,
    pub(crate) types: OrderedMap<SmolStr, T>,
    /// A getter and a setter.
    pub(crate) properties: OrderedMap<SmolStr, (FnId, Option<FnId>)>,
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

impl Db {
    pub(crate) fn written_impl(&self, id: ImplId) -> Option<&ast::Impl> {
        match &self.written(Owner::Impl(id)).kind {
            ItemKind::Impl(written) if !matches!(self[id].kind, ImplKind::Handle(_)) => {
                Some(written)
            }
            _ => None,
        }
    }

    pub(crate) fn impl_trait(&self, id: ImplId) -> Option<TraitId> {
        *self[id].of_trait.get_or_init(|| match self[id].kind {
            ImplKind::Derived(_, derive) | ImplKind::HostEnum(_, derive) => {
                Some(self.lang_trait(derive.name()))
            }
            _ => self.trait_named(self[id].module, self.written_impl(id)?.of_trait.as_ref()?),
        })
    }

    /// Rust's `impl Trait for [T]` is meant for `Vec` and arrays too, as an impl for the slice is here.
    fn is_for_slices(&self, id: ImplId) -> bool {
        !self.in_library(self[id].module)
    }

    pub(super) fn impl_head(&self, id: ImplId) -> Option<Head> {
        match self[id].kind {
            ImplKind::Host(host)
            | ImplKind::EachHost(host)
            | ImplKind::Handle(host)
            | ImplKind::HostEnum(host, _) => Some(Head::Host(host)),
            ImplKind::Derived(adt, _) => Some(Head::Adt(adt)),
            ImplKind::Written | ImplKind::Each(_) => self.written_head(
                Owner::Impl(id),
                self.written_impl(id)?.self_ty,
                self.is_for_slices(id),
                0,
            ),
        }
    }

    /// `None` is always safe for a trait's impl: it is then tried for every type.
    fn written_head(
        &self,
        owner: Owner,
        ty: ast::TypeId,
        is_viewed: bool,
        depth: u32,
    ) -> Option<Head> {
        let module = self.scope(owner).module;
        let path = match &self.ast(module)[ty].kind {
            TypeKind::Never => return Some(Head::Never),
            TypeKind::Tuple(items) => return Some(Head::Tuple(items.len())),
            TypeKind::Array { length: None, .. } if is_viewed => return Some(Head::Slice),
            TypeKind::Array { .. } => return Some(Head::Array),
            TypeKind::Ref { mutable: true, .. } => return Some(Head::Mut),
            TypeKind::Ref { target, .. } => return self.written_head(owner, *target, true, depth),
            TypeKind::Path(path) if path.qualifier.is_none() && depth < 32 => path,
            _ => return None,
        };
        let first = &path.segments[0].name.text;
        let res = match (owner, &self.written(owner).kind) {
            _ if self.generics(owner).names.contains(first) => return None,
            (Owner::Impl(id), ItemKind::Impl(written))
                if let ImplKind::Each(each) = &self[id].kind
                    && written.generics.params[0].name.text == *first =>
            {
                self.resolve_path(module, each, Namespace::Type)?.0
            }
            _ => self.resolve_path(module, path, Namespace::Type)?.0,
        };
        match (res, &self.lang("Box")) {
            (Res::Primitive(head), _) => Some(head),
            (Res::Adt(id), _) => Some(Head::Adt(id)),
            (Res::Host(id), _) => Some(Head::Host(id)),
            (_, Some(boxed)) if res == *boxed => {
                self.written_head(owner, argument_types(path).next()?, false, depth)
            }
            (Res::Alias(id), _) => match &self.item(&self[id].decl).kind {
                ItemKind::TypeAlias(alias) => {
                    self.written_head(Owner::Alias(id), alias.ty?, false, depth + 1)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Apart from the header, whose trait's arguments may mention `Self`.
    pub(crate) fn impl_self_type(&self, id: ImplId) -> Ty {
        let lower = || match (&self[id].kind, self.written_impl(id)) {
            (ImplKind::Host(host) | ImplKind::Handle(host) | ImplKind::HostEnum(host, _), _) => {
                Ty::new(TyKind::Host(*host))
            }
            (ImplKind::Derived(adt, _), _) => self.adt_type(*adt),
            (_, written) => {
                let ty = written.expect("any other impl is written").self_ty;
                let mut lower = Lower::new(self, self.scope(Owner::Impl(id)));
                if self.is_for_slices(id) { lower.viewed(ty) } else { lower.ty(ty) }
            }
        };
        let on_cycle = || {
            self.report_cycle("the type of this impl", self[id].span);
            Ty::error()
        };
        self[id].self_ty.get(lower, on_cycle).clone()
    }

    pub(crate) fn impl_trait_ref(&self, id: ImplId) -> Option<&TraitRef> {
        let lower = || match self[id].kind {
            ImplKind::Derived(_, derive) | ImplKind::HostEnum(_, derive) => {
                Some(derive.trait_ref(self, &self.impl_self_type(id)))
            }
            _ => {
                let path = self.written_impl(id)?.of_trait.as_ref()?;
                Lower::new(self, self.scope(Owner::Impl(id)))
                    .trait_ref(&self.impl_self_type(id), path)
            }
        };
        let on_cycle = || {
            self.report_cycle("the trait of this impl", self[id].span);
            None
        };
        self[id].trait_ref.get(lower, on_cycle).as_ref()
    }

    pub(crate) fn impl_members(&self, id: ImplId) -> &Members<AliasId> {
        self[id].members.get_or_init(|| {
            let ImplDef { module, item, span, ref kind, .. } = self[id];
            let parent = Some(Owner::Impl(id));
            let mut members = Members::new();
            let (items, is_host, is_public) = match (kind, &self.written(Owner::Impl(id)).kind) {
                (ImplKind::Handle(host), _) => return self.handle_members(id, *host),
                (&(ImplKind::Derived(_, derive) | ImplKind::HostEnum(_, derive)), _) => {
                    if let Some(name) = derive.function() {
                        let decl = Decl {
                            module,
                            item,
                            name: name.into(),
                            span,
                            visibility: Visibility::Public,
                        };
                        let origin = Origin::Derived(derive, self.lang_method(derive.name(), name));
                        members
                            .functions
                            .insert(name.into(), vec![self.add_fn(decl, parent, origin)]);
                    }
                    return members;
                }
                (_, ItemKind::Impl(written)) => {
                    (&written.items, written.is_extern, written.of_trait.is_some())
                }
                (_, ItemKind::Extern(written)) => (&written.items, true, true),
                _ => unreachable!("an impl is written or derived"),
            };
            for (mut decl, item) in self.member_decls(module, items, is_host) {
                if is_public && item.visibility == ast::Visibility::Private {
                    decl.visibility = Visibility::Public;
                }
                let name = decl.name.clone();
                match &item.kind {
                    ItemKind::TypeAlias(_) => {
                        _ = members.types.insert(name, self.add_alias(decl, parent))
                    }
                    ItemKind::Field(field) => {
                        let setter = field
                            .mutable
                            .then(|| self.add_fn(decl.clone(), parent, Origin::Setter));
                        members
                            .properties
                            .insert(name, (self.add_fn(decl, parent, Origin::Getter), setter));
                    }
                    kind => {
                        let is_extern = is_host
                            && matches!(kind, ItemKind::Function(ast::Function { body: None, .. }));
                        let origin = if is_extern { Origin::Host } else { Origin::Written };
                        members
                            .functions
                            .entry(name)
                            .or_default()
                            .push(self.add_fn(decl, parent, origin));
                    }
                }
            }
            members
        })
    }

    pub(crate) fn trait_members(&self, id: TraitId) -> &Members<AssocTypeId> {
        self[id].members.get_or_init(|| {
            let mut members = Members::new();
            let ItemKind::Trait(written) = &self.item(&self[id].decl).kind else { return members };
            let parent = Some(Owner::Trait(id));
            for (mut decl, item) in self.member_decls(self[id].decl.module, &written.items, false) {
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
        is_host: bool,
    ) -> Vec<(Decl, &ast::Item)> {
        let mut seen = FxHashMap::default();
        let mut members = Vec::new();
        for &id in items {
            let item = &self.ast(module)[id];
            let group = match &item.kind {
                ItemKind::Missing => continue,
                ItemKind::Function(ast::Function { body: None, .. }) if is_host => None,
                ItemKind::Function(_) | ItemKind::Const(_) => Some("value"),
                ItemKind::Field(_) if is_host => Some("property"),
                ItemKind::TypeAlias(alias) => {
                    if let Some(param) = alias.generics.params.first() {
                        self.report(hints::not_yet("a generic associated type", param.name.span));
                    }
                    Some("type")
                }
                _ => {
                    let message = "only functions, constants and types can stand here";
                    self.report(Diagnostic::error("E0113", item.span, message));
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
