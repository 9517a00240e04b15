//! Every item of the program and the library, and what is known of each.
//!
//! Items are only ever added, and each fact about one is worked out when it is first asked for, so
//! that a build pays for no more of the library than it uses. A mistake is reported once, by the
//! query that finds it, which then answers with [`TyKind::Error`](crate::TyKind) or [`Res::Error`].

mod adts;
mod collect;
mod functions;
mod generics;
mod handles;
mod host;
mod host_library;
mod impl_index;
mod impls;
mod listing;
mod load;
mod lower;
mod memo;
mod names;
mod parsed;

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Index;
use std::rc::Rc;
use std::sync::Arc;

use elsa::FrozenVec;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smol_str::SmolStr;
use udonc_syntax::ast::{self, Ast, ItemKind};
use udonc_syntax::{Diagnostic, Span};

pub(crate) use self::generics::{GenericParams, Predicate, TraitRef};
pub use self::handles::is_behaviour;
pub(crate) use self::handles::{Handle, export_name};
use self::impl_index::ImplIndex;
pub(crate) use self::impls::{Head, Members};
pub(crate) use self::listing::BOTH_NAMESPACES;
pub(crate) use self::lower::Lower;
pub(crate) use self::memo::{Memo, with_stack};
pub(crate) use self::names::{Namespace, Res, Visibility};
use crate::derive::Derive;
use crate::editor::Notes;
use crate::infer::CheckedBody;
use crate::items::*;
use crate::ty::Ty;

pub(crate) type OrderedMap<K, V> = IndexMap<K, V, FxBuildHasher>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ModuleId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImportId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TraitId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ImplId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AliasId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SourceId(u32);

#[derive(Default)]
pub(crate) struct Db {
    pub(crate) tables: Tables,
    lang_items: RefCell<FxHashMap<SmolStr, Res>>,
    /// VRChat's events, by the name that `on` takes.
    pub(crate) events: RefCell<OrderedMap<SmolStr, FnId>>,
    /// `std`, `host` and their like.
    roots: FxHashMap<SmolStr, ModuleId>,
    /// The modules whose public names every file sees, those that win first.
    preludes: Vec<ModuleId>,
    host: host_library::HostLibrary,
    /// The library's `#[each_host]` impls, which every host type of their kinds is given.
    host_templates: RefCell<Vec<(ModuleId, ast::ItemId, Span)>>,
    /// The user's files by path, the root first.
    files: OrderedMap<String, ModuleId>,
    project_root: String,
    blocks: RefCell<FxHashMap<(SourceId, ast::ExprId), ModuleId>>,
    anonymous: RefCell<FxHashMap<(Scope, ast::ExprId), FnId>>,
    impl_index: ImplIndex,
    /// How many imports, and how many globs among them, are being resolved.
    import_depth: Cell<(u32, u32)>,
    /// The type of each file that is a behaviour.
    pub(crate) behaviours: RefCell<OrderedMap<SourceId, HostTypeId>>,
    /// What each path in the user's code names, for the lints.
    pub(crate) mentions: RefCell<Vec<(Res, Span)>>,
    pub(crate) diagnostics: RefCell<Vec<Diagnostic>>,
    /// `None` unless an editor is asking.
    pub(crate) notes: Option<Notes>,
}

/// What the tables hold.
pub(crate) trait Def: Sized {
    type Id;

    fn add_to(self, tables: &Tables) -> Self::Id;
}

macro_rules! tables {
    ($($table:ident: $id:ident => $def:ident),* $(,)?) => {
        #[derive(Default)]
        pub(crate) struct Tables {
            $($table: FrozenVec<Box<$def>>),*
        }

        $(
            impl Def for $def {
                type Id = $id;

                fn add_to(self, tables: &Tables) -> $id {
                    tables.$table.push(Box::new(self));
                    $id(tables.$table.len() as u32 - 1)
                }
            }

            impl Index<$id> for Db {
                type Output = $def;

                fn index(&self, id: $id) -> &$def {
                    &self.tables.$table[id.0 as usize]
                }
            }
        )*
    };
}

macro_rules! listings {
    ($($table:ident: $id:ident),* $(,)?) => {
        impl Db {$(
            pub(crate) fn $table(&self) -> impl Iterator<Item = $id> + use<> {
                (0..self.tables.$table.len() as u32).map($id)
            }
        )*}
    };
}

tables! {
    sources: SourceId => Source,
    modules: ModuleId => ModuleDef,
    imports: ImportId => ImportDef,
    adts: AdtId => AdtDef,
    traits: TraitId => TraitDef,
    assoc_types: AssocTypeId => AssocTypeDef,
    impls: ImplId => ImplDef,
    aliases: AliasId => AliasDef,
    functions: FnId => FnDef,
    fields: FieldId => FieldDef,
    host_types: HostTypeId => HostTypeDef,
    opaques: OpaqueId => OpaqueDef,
}

listings! {
    sources: SourceId,
    modules: ModuleId,
    imports: ImportId,
    adts: AdtId,
    traits: TraitId,
    impls: ImplId,
    aliases: AliasId,
    functions: FnId,
    fields: FieldId,
    host_types: HostTypeId,
}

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
    names: RefCell<OrderedMap<SmolStr, Vec<names::Entry>>>,
    globs: RefCell<Vec<ImportId>>,
}

/// One leaf of a `use`.
pub(crate) struct ImportDef {
    pub(crate) module: ModuleId,
    path: Vec<ast::Name>,
    is_glob: bool,
    visibility: Visibility,
    /// The file that the path starts with, and how many of its names that takes.
    file: Cell<Option<(ModuleId, usize)>>,
    targets: [OnceCell<Option<Res>>; 2],
    is_busy: Cell<bool>,
    /// Whether a name has been resolved through it.
    is_used: Cell<bool>,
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
    params: OnceCell<GenericParams>,
    predicates: Memo<Vec<Predicate>>,
    defaults: Memo<Vec<Option<Ty>>>,
}

pub(crate) struct AdtDef {
    pub(crate) decl: Decl,
    pub(crate) is_enum: bool,
    pub(crate) variants: Vec<VariantDef>,
    variant_names: FxHashMap<SmolStr, u32>,
    generics: GenericFacts,
    member_types: Memo<Vec<Vec<Ty>>>,
    discriminants: Memo<Vec<i128>>,
    summary: OnceCell<Rc<Adt>>,
}

pub(crate) struct VariantDef {
    pub(crate) name: ast::Name,
    pub(crate) shape: ast::Shape,
    constructor: OnceCell<FnId>,
}

pub(crate) struct TraitDef {
    pub(crate) decl: Decl,
    generics: GenericFacts,
    supertraits: Memo<Vec<Predicate>>,
    members: OnceCell<Members<AssocTypeId>>,
    /// `dyn` of it, unless it is the library's.
    pub(crate) handle: OnceCell<HostTypeId>,
}

pub(crate) struct AssocTypeDef {
    pub(crate) decl: Decl,
    pub(crate) of_trait: TraitId,
    bounds: Memo<Vec<Predicate>>,
}

pub(crate) struct ImplDef {
    pub(crate) module: ModuleId,
    pub(crate) item: ast::ItemId,
    pub(crate) span: Span,
    pub(crate) kind: ImplKind,
    generics: GenericFacts,
    of_trait: OnceCell<Option<TraitId>>,
    self_ty: Memo<Ty>,
    trait_ref: Memo<Option<TraitRef>>,
    members: OnceCell<Members<AliasId>>,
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
    parent: Option<Owner>,
    generics: GenericFacts,
    ty: Memo<Ty>,
}

pub(crate) struct FnDef {
    pub(crate) decl: Decl,
    pub(crate) parent: Option<Owner>,
    pub(crate) origin: Origin,
    generics: GenericFacts,
    signature: Memo<Rc<Function>>,
    body: Memo<CheckedBody>,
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
    initialiser: OnceCell<Option<FnId>>,
    summary: Memo<Rc<Field>>,
}

pub(crate) struct HostTypeDef {
    pub(crate) decl: Decl,
    pub(crate) kind: HostKind,
    pub(crate) handle: Option<Handle>,
    bases: Memo<Vec<HostTypeId>>,
    summary: OnceCell<Rc<HostType>>,
}

/// An `impl Trait` result.
pub(crate) struct OpaqueDef {
    pub(crate) function: FnId,
    written: ast::TypeId,
    bounds: Memo<Vec<Predicate>>,
}

impl Db {
    fn add<D: Def>(&self, def: D) -> D::Id {
        def.add_to(&self.tables)
    }

    pub(crate) fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    pub(crate) fn report_cycle(&self, what: &str, span: Span) {
        self.report(Diagnostic::error("E0306", span, format!("{what} depends on itself")));
    }

    pub(crate) fn ast(&self, module: ModuleId) -> &Ast {
        &self[self[module].source].ast
    }

    /// What `span` covers, in a file that has been parsed.
    pub(crate) fn text(&self, span: Span) -> &str {
        let source = self.sources().map(|id| &self[id]).find(|it| it.ast.file == span.file);
        source.and_then(|source| source.text.get(span.range())).unwrap_or_default()
    }

    pub(crate) fn item(&self, decl: &Decl) -> &ast::Item {
        &self.ast(decl.module)[decl.item]
    }

    pub(crate) fn in_library(&self, module: ModuleId) -> bool {
        self[self[module].source].in_library
    }

    pub(crate) fn root(&self) -> ModuleId {
        self.files[0]
    }

    /// The module, then each that it is inside.
    pub(crate) fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&module| self[module].parent)
    }

    /// The item, then each that it is inside.
    pub(crate) fn owners(&self, owner: Owner) -> impl Iterator<Item = Owner> {
        std::iter::successors(Some(owner), |&owner| self.parent(owner))
    }

    pub(crate) fn parent(&self, owner: Owner) -> Option<Owner> {
        match owner {
            Owner::Fn(id) => self[id].parent,
            Owner::Alias(id) => self[id].parent,
            Owner::Adt(_) | Owner::Trait(_) | Owner::Impl(_) => None,
        }
    }

    pub(crate) fn scope(&self, owner: Owner) -> Scope {
        Scope { module: self.place(owner).0, owner }
    }

    fn place(&self, owner: Owner) -> (ModuleId, ast::ItemId) {
        let decl = match owner {
            Owner::Impl(id) => return (self[id].module, self[id].item),
            Owner::Adt(id) => &self[id].decl,
            Owner::Trait(id) => &self[id].decl,
            Owner::Alias(id) => &self[id].decl,
            Owner::Fn(id) => &self[id].decl,
        };
        (decl.module, decl.item)
    }

    pub(crate) fn written(&self, owner: Owner) -> &ast::Item {
        let (module, item) = self.place(owner);
        &self.ast(module)[item]
    }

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
            crate::TyKind::Adt(id, args) if self.lang(name) == Some(Res::Adt(*id)) => Some(args),
            _ => None,
        }
    }

    pub(crate) fn is_library_type(&self, ty: &Ty, name: &str) -> bool {
        matches!(ty.kind(), crate::TyKind::Adt(id, _) if self[*id].decl.name == name && self.in_library(self[*id].decl.module))
    }

    pub(crate) fn lang_ty<const N: usize>(&self, name: &str, args: [Ty; N]) -> Ty {
        Ty::new(crate::TyKind::Adt(self.lang_adt(name), Rc::new(args)))
    }
}

/// The name that an item declares.
pub(crate) fn item_name(item: &ast::Item) -> Option<&ast::Name> {
    match &item.kind {
        ItemKind::Function(ast::Function { name, .. })
        | ItemKind::Const(ast::Const { name, .. })
        | ItemKind::Struct(ast::Struct { name, .. })
        | ItemKind::Enum(ast::Enum { name, .. })
        | ItemKind::TypeAlias(ast::TypeAlias { name, .. })
        | ItemKind::Trait(ast::Trait { name, .. })
        | ItemKind::Module(ast::Module { name, .. })
        | ItemKind::Field(ast::Field { name, .. })
        | ItemKind::Handler(ast::Handler { name, .. })
        | ItemKind::Extern(ast::Extern { name, .. }) => Some(name),
        ItemKind::Missing | ItemKind::Impl(_) | ItemKind::Use(_) => None,
    }
}

/// The plain names among an attribute's arguments, as in `derive(Clone, Copy)`.
pub(crate) fn argument_names(meta: &ast::Meta) -> impl Iterator<Item = &ast::Name> {
    meta.args().iter().filter_map(|arg| match arg {
        ast::MetaArg::Meta(meta) => Some(&meta.name),
        ast::MetaArg::Value(_) => None,
    })
}
