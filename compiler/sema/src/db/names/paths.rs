//! Follows a path through modules and enums.

use smol_str::SmolStr;
use udonc_syntax::ast::{self, Name};

use super::{Lost, primitive};
use crate::db::{Db, ModuleId, Namespace, Res};
use crate::editor::Site;

impl Db {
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

    pub(super) fn walk(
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
            (name, _) => match self.lookup_lexical(from, name, first_namespace) {
                Some(binding) if binding.is_ambiguous => return Err(Lost::Ambiguous(0)),
                Some(binding) => Some(binding.res),
                None => self.lookup_global(name, first_namespace),
            },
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

    pub(super) fn descend(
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
                    Some(binding) if !self.can_see(from, binding.visibility) => {
                        return Err(Lost::Private(index));
                    }
                    Some(binding) if binding.is_ambiguous => return Err(Lost::Ambiguous(index)),
                    Some(binding) => binding.res,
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
            _ if module == self.roots["host"] => self.lookup_host(name, namespace),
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
