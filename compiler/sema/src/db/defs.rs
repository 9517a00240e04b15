//! What the tables hold: each kind of item, with a cell for each fact that is worked out later.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use udonc_syntax::Span;
use udonc_syntax::ast::{self, Ast};

use super::names::Entry;
use super::{
    AliasId, GenericParams, Handle, ImplId, ImportId, Members, Memo, ModuleId, OrderedMap,
    Predicate, Res, SourceId, TraitId, TraitRef, Visibility,
};
use crate::derive::Derive;
use crate::infer::CheckedBody;
use crate::items::{
    Adt, AdtId, AssocTypeId, Field, FieldId, FnId, Function, HostKind, HostType, HostTypeId,
};
use crate::ty::Ty;

pub(crate) struct Source {
    pub(crate) ast: Arc<Ast>,
    pub(crate) text: Arc<str>,
    pub(crate) path: String,
    pub(crate) in_library: bool,
}

/// A file, a `mod`, or a block that has items.
pub(crate) struct ModuleDef {
    pub(crate) source: SourceId,
    pub(crate) parent: Option<ModuleId>,
    pub(crate) is_block: bool,
    /// What was declared in it, in source order.
    pub(crate) items: RefCell<Vec<ast::ItemId>>,
    pub(super) names: RefCell<OrderedMap<SmolStr, Vec<Entry>>>,
    pub(super) globs: RefCell<Vec<ImportId>>,
}

impl ModuleDef {
    pub(super) fn new(source: SourceId, parent: Option<ModuleId>) -> ModuleDef {
        let (items, names, globs) = Default::default();
        ModuleDef { source, parent, is_block: false, items, names, globs }
    }
}

/// One leaf of a `use`.
pub(crate) struct ImportDef {
    pub(crate) module: ModuleId,
    pub(super) path: Vec<ast::Name>,
    pub(super) is_glob: bool,
    pub(super) visibility: Visibility,
    /// The file that the path starts with, and how many of its names that takes.
    pub(super) file: Cell<Option<(ModuleId, usize)>>,
    pub(super) targets: [OnceCell<Option<Res>>; 2],
    pub(super) is_busy: Cell<bool>,
    /// Whether a name has been resolved through it.
    pub(super) is_used: Cell<bool>,
}

/// What every named item has.
#[derive(Clone)]
pub(crate) struct Decl {
    pub(crate) module: ModuleId,
    pub(crate) item: ast::ItemId,
    pub(crate) name: SmolStr,
    /// Of the name.
    pub(crate) span: Span,
    pub(crate) visibility: Visibility,
}

impl Decl {
    pub(super) fn impl_site(&self) -> ImplSite {
        ImplSite { module: self.module, item: self.item, span: self.span }
    }
}

/// An item that can have generic parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Adt(AdtId),
    Trait(TraitId),
    Impl(ImplId),
    Alias(AliasId),
    Fn(FnId),
}

/// Where a name is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scope {
    pub(crate) module: ModuleId,
    pub(crate) owner: Owner,
}

#[derive(Default)]
pub(crate) struct GenericFacts {
    pub(super) params: OnceCell<GenericParams>,
    pub(super) predicates: Memo<Vec<Predicate>>,
    pub(super) defaults: Memo<Vec<Option<Ty>>>,
}

pub(crate) struct AdtDef {
    pub(crate) decl: Decl,
    pub(crate) is_enum: bool,
    pub(crate) variants: Vec<VariantDef>,
    pub(super) variant_names: FxHashMap<SmolStr, u32>,
    pub(super) generics: GenericFacts,
    pub(super) member_types: Memo<Vec<Vec<Ty>>>,
    pub(super) discriminants: Memo<Vec<i128>>,
    pub(super) summary: OnceCell<Rc<Adt>>,
}

pub(crate) struct VariantDef {
    pub(crate) name: ast::Name,
    pub(crate) shape: ast::Shape,
    pub(super) constructor: OnceCell<FnId>,
}

pub(crate) struct TraitDef {
    pub(crate) decl: Decl,
    pub(super) generics: GenericFacts,
    pub(super) supertraits: Memo<Vec<Predicate>>,
    pub(super) members: OnceCell<Members<AssocTypeId>>,
    /// `dyn` of it, unless it is the library's.
    pub(crate) handle: OnceCell<HostTypeId>,
}

pub(crate) struct AssocTypeDef {
    pub(crate) decl: Decl,
    pub(crate) of_trait: TraitId,
    pub(super) bounds: Memo<Vec<Predicate>>,
}

pub(crate) struct ImplDef {
    pub(crate) module: ModuleId,
    pub(crate) item: ast::ItemId,
    pub(crate) span: Span,
    pub(crate) kind: ImplKind,
    pub(super) generics: GenericFacts,
    pub(super) of_trait: OnceCell<Option<TraitId>>,
    pub(super) self_ty: Memo<Ty>,
    pub(super) trait_ref: Memo<Option<TraitRef>>,
    pub(super) members: OnceCell<Members<AliasId>>,
}

/// Where an impl is written, or the item that implies it.
#[derive(Clone, Copy)]
pub(super) struct ImplSite {
    pub(super) module: ModuleId,
    pub(super) item: ast::ItemId,
    pub(super) span: Span,
}

#[derive(Clone)]
pub(crate) enum ImplKind {
    Written,
    /// One copy of an `#[each]`, whose first parameter stands for the named type.
    Each(ast::Path),
    /// One copy of an `#[each_host]`, whose first parameter stands for that type.
    EachHost(HostTypeId),
    /// The members inside a host type's declaration.
    Host(HostTypeId),
    /// What a handle to a behaviour reaches.
    Handle(HostTypeId),
    Derived(AdtId, Derive),
    /// What every host enum can do.
    HostEnum(HostTypeId, Derive),
}

/// A `type`, at the top level or in an impl.
pub(crate) struct AliasDef {
    pub(crate) decl: Decl,
    pub(super) parent: Option<Owner>,
    pub(super) generics: GenericFacts,
    pub(super) ty: Memo<Ty>,
}

pub(crate) struct FnDef {
    pub(crate) decl: Decl,
    pub(crate) parent: Option<Owner>,
    pub(crate) origin: Origin,
    pub(super) generics: GenericFacts,
    pub(super) signature: Memo<Rc<Function>>,
    pub(super) body: Memo<CheckedBody>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A function, constant or handler as it is written.
    Written,
    /// A trait's function or constant, with the one that holds its default.
    TraitItem(Option<FnId>),
    Initialiser(FieldId),
    Length(ast::ExprId),
    Discriminant(ast::ExprId),
    Constructor(AdtId, u32),
    /// The derived version of a trait's function.
    Derived(Derive, FnId),
    /// Calls a `main` that gives a `Result`.
    Main(FnId),
    /// Declared in an `extern behaviour`.
    Foreign,
    /// Calls this function of the behaviour that a handle refers to.
    Remote(FnId),
    /// Does that over the network.
    Send(FnId),
    /// Runs this function for the host: as a task if it waits, and on `this` if it is the impl's.
    Entry(FnId, Option<ImplId>),
    Host,
    Getter,
    Setter,
}

pub(crate) struct FieldDef {
    pub(crate) decl: Decl,
    pub(super) initialiser: OnceCell<Option<FnId>>,
    pub(super) summary: Memo<Rc<Field>>,
}

pub(crate) struct HostTypeDef {
    pub(crate) decl: Decl,
    pub(crate) kind: HostKind,
    pub(crate) handle: Option<Handle>,
    pub(super) bases: Memo<Vec<HostTypeId>>,
    pub(super) summary: OnceCell<Rc<HostType>>,
}

/// An `impl Trait` result.
pub(crate) struct OpaqueDef {
    pub(crate) function: FnId,
    pub(super) written: ast::TypeId,
    pub(super) bounds: Memo<Vec<Predicate>>,
}
