//! What to say of a name that is unknown, private, repeated or of the wrong kind.

use smol_str::SmolStr;
use udonc_syntax::Diagnostic;
use udonc_syntax::ast::Name;

use super::{Entry, Lost, PRIMITIVES, Target};
use crate::db::{Db, ImportId, ModuleId, Namespace, Res};
use crate::hints;
use crate::items::AdtId;

/// After this many diagnostics no hint is looked for, since each takes a search of every name.
const MAX_EXPLAINED: usize = 100;

impl Db {
    /// Reports an import that leads nowhere.
    pub(crate) fn validate_import(&self, id: ImportId) {
        if !self.is_broken(id) {
            return;
        }
        let import = &self[id];
        import.is_busy.set(true);
        let attempts = [Namespace::Value, Namespace::Type].map(|ns| self.walk_import(id, ns).err());
        import.is_busy.set(false);
        let lost = match attempts {
            [Some(lost @ (Lost::Private(_) | Lost::Ambiguous(_))), _] | [_, Some(lost)] => lost,
            _ => {
                let name = import.path.last().expect("an import has a path");
                let message = format!("`{name}` is imported there too, but defined nowhere");
                return self.error("E0102", name.span, message);
            }
        };
        let names: Vec<_> = import.path.iter().collect();
        let mut error = self.explain(import.module, &names, Namespace::Type, &lost, Vec::new());
        if error.code == "E0101" {
            error.code = "E0102";
            if matches!(lost, Lost::Missing(0, _)) {
                error.message = format!("cannot find a module or a file `{}.ud`", names[0]);
            }
        }
        self.report(error);
    }

    /// Reports each name that `module` gives to two things.
    pub(crate) fn validate_names(&self, module: ModuleId) {
        for (name, entries) in self[module].names.borrow().iter().filter(|(_, all)| all.len() > 1) {
            let clash = [Namespace::Type, Namespace::Value].into_iter().find_map(|namespace| {
                let mut meanings = entries.iter().filter(|entry| {
                    self.follow(entry, namespace).is_some_and(|res| res != Res::Error)
                });
                Some((meanings.next()?.span, meanings.next()?.span))
            });
            if let Some((first, second)) = clash {
                self.report(hints::duplicate(name, first.min(second), first.max(second)));
            }
        }
    }

    pub(super) fn explain(
        &self,
        from: ModuleId,
        names: &[&Name],
        namespace: Namespace,
        lost: &Lost,
        mut candidates: Vec<SmolStr>,
    ) -> Diagnostic {
        let (index, searched) = match *lost {
            Lost::Private(index) => return self.explain_private(names[0], names[index]),
            Lost::Ambiguous(index) => return explain_ambiguous(names[index]),
            Lost::Missing(index, searched) => (index, searched),
        };
        let name = names[index];
        if let Some(error) = names[index..].iter().rev().find_map(|name| hints::foreign_name(name))
        {
            return error;
        }
        let namespace = if index + 1 == names.len() { namespace } else { Namespace::Type };
        let Some(searched) = searched else {
            return self.explain_unknown(from, name, namespace, candidates);
        };
        match searched {
            Res::Module(module) => {
                let members = self[module].names.borrow();
                let is_visible =
                    |all: &[Entry]| all.iter().any(|e| self.can_see(from, e.visibility));
                candidates = members
                    .iter()
                    .filter(|(_, all)| is_visible(all))
                    .map(|(name, _)| name.clone())
                    .collect();
            }
            Res::Adt(id) => {
                candidates = self[id].variants.iter().map(|v| v.name.text.clone()).collect()
            }
            _ => candidates.clear(),
        }
        let message = format!("cannot find `{name}` in `{}`", names[index - 1]);
        hints::suggest(Diagnostic::error("E0101", name.span, message), name, candidates)
    }

    /// `first` starts the path that `name` is in.
    fn explain_private(&self, first: &Name, name: &Name) -> Diagnostic {
        let hint = match self.roots.contains_key(first.as_str()) {
            true => "the library's listing has the paths that programs may use",
            false => "an item needs `pub` to be used outside its module",
        };
        Diagnostic::error("E0104", name.span, format!("`{name}` is private")).with_hint(hint)
    }

    fn explain_unknown(
        &self,
        from: ModuleId,
        name: &Name,
        namespace: Namespace,
        mut candidates: Vec<SmolStr>,
    ) -> Diagnostic {
        let (wanted, other) = match namespace {
            Namespace::Type => ("type", Namespace::Value),
            Namespace::Value => ("value", Namespace::Type),
        };
        if let Some(res) = self.lookup(from, name.as_str(), other) {
            return self.wrong_kind(&format!("a {wanted}"), res, name);
        }
        let error = Diagnostic::error("E0101", name.span, format!("cannot find {wanted} `{name}`"));
        if self.diagnostic_count() > MAX_EXPLAINED {
            return error;
        }
        if let Some(path) = self.variant_path(from, name.as_str()) {
            return error.with_hint(format!("write `{path}`")).with_fix(name.span, path);
        }
        if let Some(module) = self.module_with(from, name.as_str(), namespace) {
            let import = format!("use {module}::{name};");
            let fix = self.new_import(from, &import);
            return Diagnostic { fix, ..error.with_hint(format!("add `{import}`")) };
        }
        if self.is_would_be_behaviour(from, name.as_str()) {
            return error.with_hint(
                "a file has a type once it is a behaviour: give it a field, or `on start() {}`",
            );
        }
        for module in self.lexical_chain(from).chain(self.preludes.iter().copied()) {
            let names = self[module].names.borrow();
            let is_usable = |name: &&SmolStr| self.lookup(from, name, namespace).is_some();
            candidates.extend(names.keys().filter(is_usable).cloned());
        }
        if namespace == Namespace::Type {
            candidates.extend(self.host.names().cloned());
            candidates.extend(PRIMITIVES.iter().map(|(name, _)| SmolStr::new_static(name)));
        }
        let own = self.behaviour_of(from).map(|id| &self[id].decl.name);
        match own.filter(|own| namespace == Namespace::Type && own.starts_with('_')) {
            Some(own) if own.contains(name.as_str().trim_matches(char::is_numeric)) => error
                .with_hint(format!("this file's behaviour is `{own}`"))
                .with_fix(name.span, own.clone()),
            _ => hints::suggest(error, name, candidates),
        }
    }

    /// The path of a variant called `name`, whose enum is in scope.
    fn variant_path(&self, from: ModuleId, name: &str) -> Option<String> {
        let in_scope = |id: &AdtId| {
            self.lookup(from, &self[*id].decl.name, Namespace::Type) == Some(Res::Adt(*id))
        };
        let id = self.adts().filter(|&id| self[id].variant_names.contains_key(name)).find(in_scope);
        Some(format!("{}::{name}", self[id?].decl.name))
    }

    /// The path of a module from which `name` can be imported.
    fn module_with(&self, from: ModuleId, name: &str, namespace: Namespace) -> Option<String> {
        let has = |module| {
            let is_item = |entry: &Entry| {
                self.can_see(from, entry.visibility)
                    && (self.in_library(module) || matches!(entry.target, Target::Item(..)))
            };
            self.lookup_entries(module, name, namespace, is_item).is_some()
        };
        let tops = [("crate", self.root()), ("std", self.roots["std"])];
        tops.into_iter().find_map(|(top, module)| {
            if has(module) {
                return Some(top.to_owned());
            }
            self[module].names.borrow().iter().find_map(|(child, entries)| {
                match entries[0].target {
                    Target::Item(_, Res::Module(inner)) if has(inner) => {
                        Some(format!("{top}::{child}"))
                    }
                    _ => None,
                }
            })
        })
    }

    pub(crate) fn wrong_kind(&self, wanted: &str, found: Res, name: &Name) -> Diagnostic {
        let kind = match found {
            Res::Module(_) => "module",
            Res::Adt(id) if self[id].is_enum => "enum",
            Res::Variant(id, _) if self[id].is_enum => "variant",
            Res::Adt(_) | Res::Variant(..) => "struct",
            Res::Trait(_) => "trait",
            Res::Alias(_) | Res::Host(_) | Res::Primitive(_) | Res::Error => "type",
            Res::Fn(id) if !self.is_constant(id) => "function",
            Res::Fn(_) | Res::HostValue(..) => "constant",
            Res::Field(_) => "field",
        };
        let message = format!("expected {wanted}, found the {kind} `{name}`");
        let error = Diagnostic::error("E0105", name.span, message);
        match (found, wanted) {
            (Res::Adt(id), "a value") if !self[id].is_enum => error.with_hint(format!(
                "write `{name} {{ … }}` to make one, or `{name}::…` for its functions"
            )),
            (_, "a value") => error.with_hint(format!("its members are reached with `{name}::`")),
            (Res::Trait(_), "a type") => {
                error.with_hint(format!("write `impl {name}`, or use a generic parameter"))
            }
            _ => error,
        }
    }
}

fn explain_ambiguous(name: &Name) -> Diagnostic {
    let message = format!("`{name}` is brought in by more than one `*` import");
    Diagnostic::error("E0112", name.span, message)
        .with_hint("import the one that you mean by name, or write its path")
}
