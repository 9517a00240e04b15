//! What a `use` leads to.
//!
//! Imports resolve on demand. One that is met again while it is being resolved counts as absent, so
//! a failure is only believed, and remembered, when no other import is under way.

use udonc_syntax::ast::Name;

use super::Lost;
use crate::db::{Db, ImportId, Namespace, Res, Visibility, with_stack};

/// How many globs deep the path of a glob may be looked for. Unbounded, the search is factorial.
const MAX_GLOB_DEPTH: u32 = 3;

/// How many imports, and how many globs among them, are being resolved.
#[derive(Clone, Copy, Default)]
pub(in crate::db) struct ImportDepth {
    pub(super) imports: u32,
    globs: u32,
}

impl Db {
    pub(in crate::db) fn import_target(&self, id: ImportId, namespace: Namespace) -> Option<Res> {
        let import = &self[id];
        let known = &import.targets[namespace as usize];
        let outer @ ImportDepth { imports, globs } = self.import_depth.get();
        if known.get().is_some() || globs >= MAX_GLOB_DEPTH || import.is_busy.replace(true) {
            return known.get().copied().flatten();
        }
        let globs = globs + u32::from(import.is_glob);
        self.import_depth.set(ImportDepth { imports: imports + 1, globs });
        let found = with_stack(|| self.walk_import(id, namespace)).ok();
        self.import_depth.set(outer);
        import.is_busy.set(false);
        if found.is_some() || imports == 0 {
            known.get_or_init(|| found);
        }
        found
    }

    pub(super) fn walk_import(&self, id: ImportId, namespace: Namespace) -> Result<Res, Lost> {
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

    pub(super) fn is_broken(&self, import: ImportId) -> bool {
        [Namespace::Type, Namespace::Value]
            .iter()
            .all(|&ns| self.import_target(import, ns).is_none())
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
}
