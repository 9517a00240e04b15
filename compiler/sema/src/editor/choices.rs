//! The names that could stand at the cursor.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use udonc_syntax::ast::Meta;
use udonc_syntax::{FileId, Fix};

use super::{Analysis, Referent, Site, Symbol};
use crate::db::{BOTH_NAMESPACES, Db, ModuleId, Namespace, Origin, Owner, Res, Scope};
use crate::items::FnId;
use crate::{case, hints};

const TYPES: &[Namespace] = &[Namespace::Type];

pub struct Choices {
    pub context: Context,
    /// Each name once.
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    Expression,
    /// A type, or the start of a longer path.
    Type,
    /// After a dot.
    Member,
    /// After `::`.
    Path,
    Pattern,
    /// A field, where one is named and not used: in `Point { x }`, or in `on change(x)`.
    Label,
}

#[derive(Clone)]
pub struct Candidate {
    pub name: SmolStr,
    /// `None` for a tuple's member, for `Box::new`, and for a name that [`Analysis::host_symbol`] has to look up.
    pub symbol: Option<Symbol>,
    pub closeness: Closeness,
    /// The `use` that it needs.
    pub import: Option<Fix>,
}

/// How near a candidate is declared. The nearest are the likeliest to be meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
    Local,
    Own,
    Near,
    Far,
}

impl Candidate {
    pub(crate) fn new(name: SmolStr, of: impl Into<Referent>, closeness: Closeness) -> Candidate {
        Candidate { symbol: Some(Symbol(of.into())), ..Candidate::bare(name, closeness) }
    }

    pub(crate) fn bare(name: SmolStr, closeness: Closeness) -> Candidate {
        Candidate { name, symbol: None, closeness, import: None }
    }
}

impl Analysis {
    /// `None` unless the name at the [cursor](super::Focus::Cursor) refers to something.
    pub fn choices(&self) -> Option<Choices> {
        let db = self.db();
        let (context, mut candidates) = match *self.notes().site.borrow().as_ref()? {
            Site::Listed(context, ref candidates) => (context, candidates.clone()),
            Site::Scope(from, Namespace::Type) => (Context::Type, self.in_scope(from, TYPES)),
            Site::Scope(from, _) => (Context::Expression, self.in_scope(from, BOTH_NAMESPACES)),
            Site::Inside { from, outer } => (Context::Path, db.inside(from, outer)),
            Site::AssocTypes(scope, ref param) => (Context::Path, db.assoc_types_of(scope, param)),
            Site::Fields(module) => {
                let fields = db.fields().filter(|&id| db[id].decl.module == module);
                let field =
                    |id| Candidate::new(db.field(id).name.clone(), Res::Field(id), Closeness::Own);
                (Context::Label, fields.map(field).collect())
            }
        };
        let mut seen = FxHashSet::default();
        candidates.retain(|it| !it.name.is_empty() && seen.insert(it.name.clone()));
        Some(Choices { context, candidates })
    }

    /// The host's item called `name`. Its declarations are parsed for this, which takes time.
    pub fn host_symbol(&self, name: &str) -> Option<Symbol> {
        let res = BOTH_NAMESPACES.iter().find_map(|&it| self.db().lookup_host(name, it))?;
        Some(Symbol(res.into()))
    }

    /// What someone who knows Unity and C# might type for the candidate.
    pub fn spellings(&self, candidate: &Candidate) -> Vec<String> {
        let mut all: Vec<_> = hints::csharp_names(&candidate.name).map(str::to_owned).collect();
        if let Some(Symbol(Referent::Item(Res::Fn(id)))) = candidate.symbol
            && self.db().in_library(self.db()[id].decl.module)
        {
            all.extend(self.db().unity_name(id));
            all.extend([case::pascal_case(&candidate.name), case::camel_case(&candidate.name)]);
        }
        all
    }

    /// The edit that adds `import`, a whole `use` item, to the top of a file.
    pub fn new_import(&self, file: FileId, import: &str) -> Option<Fix> {
        let db = self.db();
        db.new_import(db.modules().find(|&module| db.ast(module).file == file)?, import)
    }

    /// The nearest first, since those hide the others.
    fn in_scope(&self, from: ModuleId, namespaces: &[Namespace]) -> Vec<Candidate> {
        let (db, notes) = (self.db(), self.notes());
        let mut all = notes.locals_at_cursor.borrow().clone();
        let owners = notes.owner_at_cursor.get().into_iter().flat_map(|owner| db.owners(owner));
        all.extend(owners.flat_map(|owner| db.written_generics(owner).0).map(|param| {
            let referent = Referent::TypeParam(param.name.span);
            Candidate::new(param.name.text.clone(), referent, Closeness::Own)
        }));
        let visible = |name: SmolStr, closeness| {
            let res = namespaces.iter().find_map(|&it| db.lookup(from, &name, it))?;
            (res != Res::Error).then(|| Candidate::new(name, res, closeness))
        };
        let own = db.lexical_chain(from).flat_map(|module| db.names_in(module));
        all.extend(own.filter_map(|name| visible(name, Closeness::Own)));
        all.extend(db.prelude_names().into_iter().filter_map(|it| visible(it, Closeness::Near)));
        all.extend(db.host_names().map(|name| Candidate::bare(name.clone(), Closeness::Far)));
        let collections = db.std_module("collections").map(|it| db.inside(from, Res::Module(it)));
        let types = collections.into_iter().flatten();
        all.extend(types.filter(|it| it.name.starts_with(char::is_uppercase)).map(|it| {
            let import = db.new_import(from, &format!("use std::collections::{};", it.name));
            Candidate { import, closeness: Closeness::Far, ..it }
        }));
        all
    }
}

impl Db {
    pub(crate) fn variants(&self, of: Res) -> Vec<Candidate> {
        let variant = |name: SmolStr| {
            let res = self.enum_member(of, &name)?;
            Some(Candidate::new(name, res, Closeness::Local))
        };
        self.variant_names(of).into_iter().filter_map(variant).collect()
    }

    fn inside(&self, from: ModuleId, outer: Res) -> Vec<Candidate> {
        match outer {
            Res::Module(module) => {
                let member = |name: SmolStr| {
                    let mut found =
                        BOTH_NAMESPACES.iter().filter_map(|&it| self.lookup_in(module, &name, it));
                    let res = found.find(|it| self.can_see(from, it.visibility))?.res;
                    (res != Res::Error).then(|| Candidate::new(name, res, Closeness::Own))
                };
                self.names_in(module).into_iter().filter_map(member).collect()
            }
            Res::Trait(id) => {
                let functions = self.trait_members(id).functions.iter();
                let functions = functions.map(|(name, all)| (name.clone(), Res::Fn(all[0])));
                functions.map(|(name, res)| Candidate::new(name, res, Closeness::Own)).collect()
            }
            other => self.variants(other),
        }
    }

    fn assoc_types_of(&self, scope: Scope, param: &str) -> Vec<Candidate> {
        let own = match self.owners(scope.owner).last().filter(|_| param == "Self") {
            Some(Owner::Trait(id)) => Some(id),
            Some(Owner::Impl(id)) => self.impl_trait(id),
            _ => None,
        };
        let bounds = self.written_bounds(scope.owner, param).into_iter();
        let named = bounds.filter_map(|bound| self.trait_named(scope.module, bound)).chain(own);
        let traits = named.flat_map(|id| self.ancestor_traits(id).into_iter().chain([id]));
        let candidate = |(name, &id): (&SmolStr, _)| {
            Candidate::new(name.clone(), Referent::AssocType(id), Closeness::Own)
        };
        traits.flat_map(|id| &self.trait_members(id).types).map(candidate).collect()
    }

    /// The name of a host's member or of an event in Unity's and VRChat's manuals.
    pub(super) fn unity_name(&self, id: FnId) -> Option<String> {
        let decl = &self[id].decl;
        let attrs = &self.item(decl).attrs;
        let given = |key| attrs.get(key).and_then(Meta::string);
        match (self[id].origin, given("name")) {
            (Origin::Written, _) => given("event").map(case::pascal_case),
            (Origin::Host | Origin::Getter, Some(name)) => Some(name.to_owned()),
            (Origin::Host, None) if decl.name == "new" => None,
            (Origin::Host, None) if !attrs.has("property") => Some(case::pascal_case(&decl.name)),
            (Origin::Host, None) => Some(case::camel_case(decl.name.trim_start_matches("set_"))),
            (Origin::Getter, None) => Some(case::camel_case(&decl.name)),
            _ => None,
        }
    }
}
