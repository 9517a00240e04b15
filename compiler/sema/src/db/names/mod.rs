//! What the names in modules, imports and the prelude stand for.
//!
//! Imports resolve on demand. One that is met again while it is being resolved counts as absent, so
//! a failure is only believed, and remembered, when no other import is under way.

mod errors;

use smol_str::SmolStr;
use udonc_syntax::Span;
use udonc_syntax::ast::{self, Name};

use super::*;
use crate::editor::Site;
use crate::ty::{FloatTy, IntTy};

/// How many globs deep the path of a glob may be looked for. Unbounded, the search is factorial.
const MAX_GLOB_DEPTH: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Namespace {
    Type,
    Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Res {
    Module(ModuleId),
    Adt(AdtId),
    /// Also the constructor of a struct.
    Variant(AdtId, u32),
    Trait(TraitId),
    Alias(AliasId),
    Host(HostTypeId),
    /// A value of a host enum.
    HostValue(HostTypeId, u32),
    Primitive(Head),
    /// Also a constant.
    Fn(FnId),
    Field(FieldId),
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visibility {
    Public,
    Library,
    Within(ModuleId),
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) target: Target,
    pub(super) visibility: Visibility,
    pub(super) span: Span,
}

#[derive(Clone, Copy)]
pub(super) enum Target {
    Item(Namespace, Res),
    Import(ImportId),
}

#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub(crate) res: Res,
    pub(crate) visibility: Visibility,
}

/// Why a path leads nowhere, by the index of the name at fault.
enum Lost {
    /// With what was searched, unless that was the scope.
    Missing(usize, Option<Res>),
    Private(usize),
}

pub(super) const PRIMITIVES: [(&str, Head); 16] = [
    ("bool", Head::Bool),
    ("char", Head::Char),
    ("String", Head::String),
    ("str", Head::String),
    ("i8", Head::Int(IntTy::I8)),
    ("i16", Head::Int(IntTy::I16)),
    ("i32", Head::Int(IntTy::I32)),
    ("i64", Head::Int(IntTy::I64)),
    ("isize", Head::Int(IntTy::Isize)),
    ("u8", Head::Int(IntTy::U8)),
    ("u16", Head::Int(IntTy::U16)),
    ("u32", Head::Int(IntTy::U32)),
    ("u64", Head::Int(IntTy::U64)),
    ("usize", Head::Int(IntTy::Usize)),
    ("f32", Head::Float(FloatTy::F32)),
    ("f64", Head::Float(FloatTy::F64)),
];

fn primitive(name: &str) -> Option<Res> {
    PRIMITIVES.iter().find(|(known, _)| *known == name).map(|&(_, head)| Res::Primitive(head))
}

impl Db {
    pub(crate) fn visibility(&self, module: ModuleId, written: ast::Visibility) -> Visibility {
        match written {
            ast::Visibility::Private => Visibility::Within(self.enclosing_module(module)),
            ast::Visibility::Restricted if self.in_library(module) => Visibility::Library,
            ast::Visibility::Restricted | ast::Visibility::Public => Visibility::Public,
        }
    }

    pub(crate) fn can_see(&self, from: ModuleId, visibility: Visibility) -> bool {
        match visibility {
            Visibility::Public => true,
            Visibility::Library => self.in_library(from),
            Visibility::Within(module) => self.ancestors(from).any(|outer| outer == module),
        }
    }

    /// The nearest module that is not a block.
    pub(super) fn enclosing_module(&self, module: ModuleId) -> ModuleId {
        self.lexical_chain(module).last().unwrap_or(module)
    }

    /// The modules whose names `module` sees unqualified, the nearest first.
    pub(crate) fn lexical_chain(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&id| self[id].parent.filter(|_| self[id].is_block))
    }

    /// Whether an item in scope, as opposed to an import, is a type or module called `name`.
    pub(super) fn declares(&self, module: ModuleId, name: &str) -> bool {
        let is_type = |entry: &Entry| matches!(entry.target, Target::Item(Namespace::Type, _));
        self.lexical_chain(module).any(|module| {
            self[module].names.borrow().get(name).is_some_and(|all| all.iter().any(is_type))
        })
    }

    /// What an unqualified name stands for.
    pub(crate) fn lookup(&self, module: ModuleId, name: &str, namespace: Namespace) -> Option<Res> {
        let mut chain = self.lexical_chain(module);
        let found = chain.find_map(|module| self.lookup_in(module, name, namespace));
        found.map(|binding| binding.res).or_else(|| self.lookup_global(name, namespace))
    }

    fn lookup_global(&self, name: &str, namespace: Namespace) -> Option<Res> {
        if namespace == Namespace::Type {
            let root = || self.roots.get(name).map(|&module| Res::Module(module));
            if let Some(res) = primitive(name).or_else(root) {
                return Some(res);
            }
        }
        let in_prelude = |&module: &ModuleId| self.lookup_public(module, name, namespace);
        self.preludes.iter().find_map(in_prelude).or_else(|| self.lookup_host(name, namespace))
    }

    pub(crate) fn lookup_host(&self, name: &str, namespace: Namespace) -> Option<Res> {
        self.lookup_public(self.host_module_of(name)?, name, namespace)
    }

    fn lookup_public(&self, module: ModuleId, name: &str, namespace: Namespace) -> Option<Res> {
        let is_public = |entry: &Entry| entry.visibility == Visibility::Public;
        self.lookup_entries(module, name, namespace, is_public).map(|binding| binding.res)
    }

    pub(crate) fn lookup_in(
        &self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
    ) -> Option<Binding> {
        self.search(module, name, namespace, &mut Vec::new())
    }

    fn lookup_entries(
        &self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        accept: impl Fn(&Entry) -> bool,
    ) -> Option<Binding> {
        let names = self[module].names.borrow();
        names.get(name)?.iter().filter(|entry| accept(entry)).find_map(|entry| {
            Some(Binding { res: self.follow(entry, namespace)?, visibility: entry.visibility })
        })
    }

    pub(super) fn follow(&self, entry: &Entry, namespace: Namespace) -> Option<Res> {
        match entry.target {
            Target::Item(found, res) => (found == namespace).then_some(res),
            Target::Import(import) => {
                let target = self.import_target(import, namespace);
                self[import].is_used.update(|is_used| is_used || target.is_some());
                target.or_else(|| {
                    (self.import_depth.get().0 == 0 && self.is_broken(import)).then_some(Res::Error)
                })
            }
        }
    }

    /// The last name of a private import that nothing has needed. A glob or a trait may be there
    /// only for its methods, so neither counts.
    pub(crate) fn unused_import(&self, id: ImportId) -> Option<&Name> {
        let import = &self[id];
        let is_trait = matches!(self.import_target(id, Namespace::Type), Some(Res::Trait(_)));
        let is_private = matches!(import.visibility, Visibility::Within(_));
        import
            .path
            .last()
            .filter(|_| is_private && !(import.is_used.get() || import.is_glob || is_trait))
    }

    pub(crate) fn mention(&self, module: ModuleId, res: Res, span: Span) {
        if !self.in_library(module) {
            self.mentions.borrow_mut().push((res, span));
        }
    }

    fn search(
        &self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        visited: &mut Vec<ModuleId>,
    ) -> Option<Binding> {
        if let Some(binding) = self.lookup_entries(module, name, namespace, |_| true) {
            return Some(binding);
        }
        let globs = self[module].globs.borrow();
        if globs.is_empty() || visited.contains(&module) {
            return None;
        }
        visited.push(module);
        globs.iter().find_map(|&glob| {
            let res = match self.import_target(glob, Namespace::Type)? {
                Res::Module(source) => {
                    let binding = with_stack(|| self.search(source, name, namespace, visited))?;
                    self.can_see(module, binding.visibility).then_some(binding.res)?
                }
                other => self.enum_member(other, name)?,
            };
            Some(Binding { res, visibility: self[glob].visibility })
        })
    }

    pub(crate) fn enum_member(&self, of: Res, name: &str) -> Option<Res> {
        match of {
            Res::Adt(id) => self[id].variant_names.get(name).map(|&index| Res::Variant(id, index)),
            Res::Host(id) => {
                let index =
                    self.host_values(id).iter().position(|value| value.name.text == name)?;
                Some(Res::HostValue(id, index as u32))
            }
            _ => None,
        }
    }

    fn is_broken(&self, import: ImportId) -> bool {
        [Namespace::Type, Namespace::Value]
            .iter()
            .all(|&ns| self.import_target(import, ns).is_none())
    }

    pub(super) fn import_target(&self, id: ImportId, namespace: Namespace) -> Option<Res> {
        let import = &self[id];
        let known = &import.targets[namespace as usize];
        let outer @ (imports, globs) = self.import_depth.get();
        if known.get().is_some() || globs >= MAX_GLOB_DEPTH || import.is_busy.replace(true) {
            return known.get().copied().flatten();
        }
        self.import_depth.set((imports + 1, globs + u32::from(import.is_glob)));
        let found = with_stack(|| self.walk_import(id, namespace)).ok();
        self.import_depth.set(outer);
        import.is_busy.set(false);
        if found.is_some() || imports == 0 {
            known.get_or_init(|| found);
        }
        found
    }

    fn walk_import(&self, id: ImportId, namespace: Namespace) -> Result<Res, Lost> {
        let import = &self[id];
        let names: Vec<_> = import.path.iter().collect();
        let root = self.roots.get(names[0].as_str()).map(|&root| (root, 1));
        let root = root.filter(|_| !self.declares(import.module, names[0].as_str()));
        let (res, used) = match import.file.get().or(root) {
            Some((_, used)) if used == names.len() && namespace == Namespace::Value => {
                return Err(Lost::Missing(used - 1, None));
            }
            Some((file, used)) => {
                self.note(names[used - 1].span, Res::Module(file));
                self.descend(import.module, Res::Module(file), &names, used, namespace)?
            }
            None => self.walk(import.module, &names, namespace)?,
        };
        if used < names.len() { Err(Lost::Missing(used, Some(res))) } else { Ok(res) }
    }

    /// Follows a path as far as modules and enums lead, and says how many names that took. The rest
    /// are associated items. `namespace` is that of the last name.
    pub(crate) fn resolve_path(
        &self,
        module: ModuleId,
        path: &ast::Path,
        namespace: Namespace,
    ) -> Option<(Res, usize)> {
        let found = self.walk(module, &segment_names(path), namespace).ok();
        found.inspect(|&(res, _)| self.mention(module, res, path.span))
    }

    /// Says why [`Db::resolve_path`] failed. `locals` are further names that might have been meant.
    pub(crate) fn report_path(
        &self,
        module: ModuleId,
        path: &ast::Path,
        namespace: Namespace,
        locals: Vec<SmolStr>,
    ) {
        let names = segment_names(path);
        let after_broken_glob = self
            .lexical_chain(module)
            .any(|module| self[module].globs.borrow().iter().any(|&glob| self.is_broken(glob)));
        if let Err(lost) = self.walk(module, &names, namespace)
            && !after_broken_glob
        {
            self.report(self.explain(module, &names, namespace, &lost, locals));
        }
    }

    fn walk(
        &self,
        from: ModuleId,
        names: &[&Name],
        namespace: Namespace,
    ) -> Result<(Res, usize), Lost> {
        let first_namespace = if names.len() == 1 { namespace } else { Namespace::Type };
        let own = || self.enclosing_module(from);
        let first = match (names[0].as_str(), first_namespace) {
            ("", _) => Some(Res::Error),
            ("self", Namespace::Type) => Some(Res::Module(own())),
            ("super", Namespace::Type) => self.outer_module(own()),
            ("crate", Namespace::Type) => self.ancestors(from).last().map(Res::Module),
            (name, _) => self.lookup(from, name, first_namespace),
        };
        self.offer(names[0], || Site::Scope(from, first_namespace));
        let first = first.ok_or(Lost::Missing(0, None))?;
        self.note(names[0].span, first);
        let found = self.descend(from, first, names, 1, namespace);
        // After `use std::f32;` the name is both the module and the type.
        match (&found, primitive(names[0].as_str())) {
            (Err(_) | Ok((Res::Module(_), 1)), Some(res)) => Ok((res, 1)),
            _ => found,
        }
    }

    fn outer_module(&self, module: ModuleId) -> Option<Res> {
        self[module].parent.map(|parent| Res::Module(self.enclosing_module(parent)))
    }

    fn descend(
        &self,
        from: ModuleId,
        mut res: Res,
        names: &[&Name],
        start: usize,
        last_namespace: Namespace,
    ) -> Result<(Res, usize), Lost> {
        for (index, name) in names.iter().enumerate().skip(start) {
            let namespace = if index + 1 == names.len() { last_namespace } else { Namespace::Type };
            self.offer(name, || Site::Inside { from, outer: res });
            res = match res {
                _ if name.is_missing() => Res::Error,
                Res::Error => Res::Error,
                Res::Module(module) if name.text == "super" => {
                    self.outer_module(module).ok_or(Lost::Missing(index, Some(res)))?
                }
                Res::Module(module) => match self.lookup_in(module, name.as_str(), namespace) {
                    Some(binding) if self.can_see(from, binding.visibility) => binding.res,
                    Some(_) => return Err(Lost::Private(index)),
                    None => self
                        .implicit_member(module, name.as_str(), namespace)
                        .ok_or(Lost::Missing(index, Some(res)))?,
                },
                _ => match self.enum_member(res, name.as_str()) {
                    Some(member) => member,
                    None => return Ok((res, index)),
                },
            };
            self.note(name.span, res);
        }
        Ok((res, names.len()))
    }

    /// What a module has without declaring it: the root has the project's files, and `std` has what
    /// is built in, wherever Rust keeps it.
    fn implicit_member(&self, module: ModuleId, name: &str, namespace: Namespace) -> Option<Res> {
        match name {
            _ if module == self.roots["host"] => self.lookup_host(name, namespace).or_else(|| {
                self.host_module(name).filter(|_| namespace == Namespace::Type).map(Res::Module)
            }),
            _ if namespace == Namespace::Value => None,
            _ if !self.in_library(module) => {
                self.project_file(name).filter(|_| module == self.root()).map(Res::Module)
            }
            "boxed" => Some(Res::Module(module)),
            "Box" | "Fn" | "FnMut" | "FnOnce" | "Sized" | "Send" | "Sync" | "String" => {
                self.lookup_global(name, namespace)
            }
            _ => primitive(name).filter(|_| module == self.roots["std"]),
        }
    }
}

fn segment_names(path: &ast::Path) -> Vec<&Name> {
    path.segments.iter().map(|segment| &segment.name).collect()
}
