//! The headers of impls: their traits and their types.

use udonc_syntax::ast::{self, ItemKind, TypeKind};

use super::generics::argument_types;
use super::{Db, ImplId, ImplKind, Lower, Namespace, Owner, Res, TraitId, TraitRef};
use crate::items::{AdtId, HostTypeId};
use crate::ty::{FloatTy, IntTy, Ty, TyKind};

/// How many aliases are followed to a head. They may form a cycle.
const MAX_ALIAS_DEPTH: u32 = 32;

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

impl Db {
    pub(crate) fn written_impl(&self, id: ImplId) -> Option<&ast::Impl> {
        match &self.written(Owner::Impl(id)).kind {
            ItemKind::Impl(written) if !matches!(self[id].kind, ImplKind::Handle(_)) => {
                Some(written)
            }
            _ => None,
        }
    }

    /// The name of the parameter that an `#[each]` or an `#[each_host]` fixes.
    pub(crate) fn fixed_param(&self, id: ImplId) -> Option<&str> {
        let (ImplKind::Each(_) | ImplKind::EachHost(_)) = self[id].kind else { return None };
        Some(self.written_impl(id)?.generics.params.first()?.name.as_str())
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
            TypeKind::Path(path) if path.qualifier.is_none() && depth < MAX_ALIAS_DEPTH => path,
            _ => return None,
        };
        let first = &path.segments[0].name.text;
        let res = match owner {
            _ if self.generics(owner).names.contains(first) => return None,
            Owner::Impl(id)
                if let ImplKind::Each(each) = &self[id].kind
                    && self.fixed_param(id) == Some(first) =>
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
}
