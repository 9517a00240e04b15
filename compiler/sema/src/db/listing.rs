//! The names that a module declares or sees, for an editor, and where a new `use` goes.

use smol_str::SmolStr;
use udonc_syntax::ast::ItemKind;
use udonc_syntax::{Fix, Span};

use super::names::{PRIMITIVES, Target};
use super::{Db, ModuleId, Namespace, Res};

pub(crate) const BOTH_NAMESPACES: &[Namespace] = &[Namespace::Value, Namespace::Type];

impl Db {
    /// Where the module declares or imports each of its names, and what that stands for.
    pub(crate) fn declarations(&self, module: ModuleId) -> Vec<(Span, Res)> {
        let entries: Vec<_> = self[module].names.borrow().values().flatten().copied().collect();
        let meanings = entries.iter().flat_map(|entry| {
            BOTH_NAMESPACES.iter().filter_map(|&it| Some((entry.span, self.follow(entry, it)?)))
        });
        meanings.collect()
    }

    /// The name after `mod`, if the module is written inside another's file.
    pub(crate) fn inline_module_name(&self, id: ModuleId) -> Option<Span> {
        let parent = self[id].parent.filter(|&parent| self[parent].source == self[id].source)?;
        let names = self[parent].names.borrow();
        let mut entries = names.values().flatten();
        let entry =
            entries.find(|it| matches!(it.target, Target::Item(_, Res::Module(it)) if it == id));
        entry.map(|entry| entry.span)
    }

    /// The names that [`Db::lookup_in`] may find in `module`.
    pub(crate) fn names_in(&self, module: ModuleId) -> Vec<SmolStr> {
        let mut modules = indexmap::IndexSet::from([module]);
        let mut names = Vec::new();
        let mut next = 0;
        while let Some(&module) = modules.get_index(next) {
            names.extend(self[module].names.borrow().keys().cloned());
            for &glob in self[module].globs.borrow().iter() {
                match self.import_target(glob, Namespace::Type) {
                    Some(Res::Module(source)) => _ = modules.insert(source),
                    Some(other) => names.extend(self.variant_names(other)),
                    None => {}
                }
            }
            next += 1;
        }
        names
    }

    /// The names that [`Db::enum_member`] finds.
    pub(crate) fn variant_names(&self, of: Res) -> Vec<SmolStr> {
        let variants = match of {
            Res::Adt(id) => self.written_variants(&self[id].decl),
            Res::Host(id) => self.host_values(id),
            _ => &[],
        };
        variants.iter().map(|variant| variant.name.text.clone()).collect()
    }

    /// The names that every file may have, apart from those of [`Db::host_names`].
    pub(crate) fn prelude_names(&self) -> Vec<SmolStr> {
        let built_in = PRIMITIVES.iter().map(|(name, _)| *name).chain(["std"]);
        let declared = self.preludes.iter().flat_map(|&module| self.names_in(module));
        built_in.map(SmolStr::new_static).chain(declared).collect()
    }

    /// Looking one of these up parses its part of the host's declarations.
    pub(crate) fn host_names(&self) -> impl Iterator<Item = &SmolStr> {
        self.host.names()
    }

    pub(crate) fn std_module(&self, name: &str) -> Option<ModuleId> {
        match self.lookup_in(self.roots["std"], name, Namespace::Type)?.res {
            Res::Module(module) => Some(module),
            _ => None,
        }
    }

    /// Puts `import` on a line of its own, above the first item of the module around `from`.
    pub(crate) fn new_import(&self, from: ModuleId, import: &str) -> Option<Fix> {
        let module = self.enclosing_module(from);
        let first = &self.ast(module)[*self[module].items.borrow().first()?];
        let attrs = first.attrs.list.iter().map(|meta| meta.span.start);
        let start = attrs.fold(first.span.start, u32::min) as usize;
        let text = &self[self[module].source].text[..start];
        let mut lines = text.rsplit('\n');
        let own_line = lines.next()?;
        if !matches!(own_line.trim(), "" | "#[") {
            return None;
        }
        let docs = lines.take_while(|line| line.trim_start().starts_with("///"));
        let at = start - own_line.len() - docs.map(|line| line.len() + 1).sum::<usize>();
        let indent = own_line.trim_end_matches("#[");
        let gap = if matches!(first.kind, ItemKind::Use(_)) { "" } else { "\n" };
        let span = Span::new(first.span.file, at as u32, at as u32);
        Some(Fix { span, replacement: format!("{indent}{import}\n{gap}") })
    }
}
