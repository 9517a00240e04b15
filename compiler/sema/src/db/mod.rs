//! Every item of the program and the library, and what is known of each.
//!
//! Items are only ever added, and each fact about one is worked out when it is first asked for, so
//! that a build pays for no more of the library than it uses. A mistake is reported once, by the
//! query that finds it, which then answers with [`TyKind::Error`](crate::TyKind) or [`Res::Error`].

mod adts;
mod collect;
mod cycles;
mod defs;
mod functions;
mod generics;
mod handles;
mod host;
mod host_library;
mod impl_index;
mod impls;
mod lang;
mod listing;
mod load;
mod lower;
mod members;
mod memo;
mod names;
mod parsed;
mod recursion;

use std::cell::{Cell, RefCell};
use std::ops::Index;

use elsa::FrozenVec;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smol_str::SmolStr;
use udonc_syntax::ast::{self, Ast, ItemKind};
use udonc_syntax::{Diagnostic, Span};

use self::cycles::Cycles;
pub(crate) use self::defs::*;
pub(crate) use self::generics::{GenericParams, Predicate, TraitRef};
pub(crate) use self::handles::Handle;
pub use self::handles::is_behaviour;
use self::impl_index::ImplIndex;
pub(crate) use self::impls::Head;
pub(crate) use self::listing::BOTH_NAMESPACES;
pub(crate) use self::lower::{Lower, Omitted};
pub(crate) use self::members::{Members, Property};
pub(crate) use self::memo::{Memo, with_stack};
pub(crate) use self::names::{Namespace, Res, Visibility};
use crate::editor::Notes;
use crate::items::*;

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
    tables: Tables,
    lang_items: RefCell<FxHashMap<SmolStr, Res>>,
    /// VRChat's events, by the name that `on` takes.
    pub(crate) events: RefCell<OrderedMap<SmolStr, FnId>>,
    /// `std`, `host` and their like.
    roots: FxHashMap<SmolStr, ModuleId>,
    /// The modules whose public names every file sees, those that win first.
    preludes: Vec<ModuleId>,
    host: host_library::HostLibrary,
    /// The library's `#[each_host]` impls, which every host type of their kinds is given.
    host_templates: RefCell<Vec<ImplSite>>,
    /// The user's files by path, the root first.
    files: OrderedMap<String, ModuleId>,
    project_root: String,
    blocks: RefCell<FxHashMap<(SourceId, ast::ExprId), ModuleId>>,
    anonymous: RefCell<FxHashMap<(Scope, ast::ExprId), FnId>>,
    impl_index: ImplIndex,
    recursive_adts: Cycles<AdtId>,
    infinite_adts: Cycles<AdtId>,
    cyclic_traits: Cycles<TraitId>,
    import_depth: Cell<names::ImportDepth>,
    /// The type of each file that is a behaviour.
    behaviours: RefCell<OrderedMap<SourceId, HostTypeId>>,
    /// What each path in the user's code names, for the lints.
    pub(crate) mentions: RefCell<Vec<(Res, Span)>>,
    pub(crate) diagnostics: RefCell<Vec<Diagnostic>>,
    /// `None` unless an editor is asking.
    pub(crate) notes: Option<Notes>,
}

/// What the tables hold.
trait Def: Sized {
    type Id;

    fn add_to(self, tables: &Tables) -> Self::Id;
}

macro_rules! tables {
    ($($table:ident: $id:ident => $def:ident),* $(,)?) => {
        #[derive(Default)]
        struct Tables {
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

impl Db {
    fn add<D: Def>(&self, def: D) -> D::Id {
        def.add_to(&self.tables)
    }

    pub(crate) fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    /// Reports an error that has no label and no hint.
    pub(crate) fn error(&self, code: &'static str, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message));
    }

    pub(crate) fn report_cycle(&self, what: &str, span: Span) {
        self.error("E0306", span, format!("{what} depends on itself"));
    }

    pub(crate) fn diagnostic_count(&self) -> usize {
        self.diagnostics.borrow().len()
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
        Scope { module: self.location(owner).0, owner }
    }

    fn location(&self, owner: Owner) -> (ModuleId, ast::ItemId) {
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
        let (module, item) = self.location(owner);
        &self.ast(module)[item]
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

/// Whether it is an `on change`, which handles no event of VRChat's.
pub(crate) fn is_change_handler(handler: &ast::Handler) -> bool {
    handler.name.text == "change"
}
