//! What the names in modules, imports and the prelude stand for.

mod errors;
mod imports;
mod paths;

use udonc_syntax::{Span, ast};

pub(super) use self::imports::ImportDepth;
use super::{AliasId, Db, Head, ImportId, ModuleId, TraitId, with_stack};
use crate::items::{AdtId, FieldId, FnId, HostTypeId};
use crate::ty::{FloatTy, IntTy, Ty, TyKind};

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

impl Res {
    /// The item that declares `ty`, if it is one that may have variants.
    pub(crate) fn of_type(ty: &Ty) -> Option<Res> {
        match *ty.kind() {
            TyKind::Adt(id, _) => Some(Res::Adt(id)),
            TyKind::Host(id) => Some(Res::Host(id)),
            _ => None,
        }
    }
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
    /// Whether another glob brings something else of the same name.
    is_ambiguous: bool,
}

/// Why a path leads nowhere, by the index of the name at fault.
enum Lost {
    /// With what was searched, unless that was the scope.
    Missing(usize, Option<Res>),
    Private(usize),
    Ambiguous(usize),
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
        let found = self.lookup_lexical(module, name, namespace);
        found.map(|binding| binding.res).or_else(|| self.lookup_global(name, namespace))
    }

    fn lookup_lexical(
        &self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
    ) -> Option<Binding> {
        self.lexical_chain(module).find_map(|module| self.lookup_in(module, name, namespace))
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
            let res = self.follow(entry, namespace)?;
            Some(Binding { res, visibility: entry.visibility, is_ambiguous: false })
        })
    }

    pub(super) fn follow(&self, entry: &Entry, namespace: Namespace) -> Option<Res> {
        match entry.target {
            Target::Item(found, res) => (found == namespace).then_some(res),
            Target::Import(import) => {
                let target = self.import_target(import, namespace);
                self[import].is_used.update(|is_used| is_used || target.is_some());
                let is_final = self.import_depth.get().imports == 0;
                target.or_else(|| (is_final && self.is_broken(import)).then_some(Res::Error))
            }
        }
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
        let found = globs.iter().filter_map(|&glob| {
            let visibility = self[glob].visibility;
            match self.import_target(glob, Namespace::Type)? {
                Res::Module(source) => {
                    let binding = with_stack(|| self.search(source, name, namespace, visited))?;
                    let is_seen = self.can_see(module, binding.visibility);
                    is_seen.then_some(Binding { visibility, ..binding })
                }
                other => {
                    let res = self.enum_member(other, name)?;
                    Some(Binding { res, visibility, is_ambiguous: false })
                }
            }
        });
        found.reduce(|first, other| {
            let differs = first.res != other.res && ![first.res, other.res].contains(&Res::Error);
            Binding { is_ambiguous: first.is_ambiguous || other.is_ambiguous || differs, ..first }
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
}
