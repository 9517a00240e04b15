//! Parses the library, the root file and every file that a `use` or `mod` leads to.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use udonc_syntax::ast::{self, ItemKind};
use udonc_syntax::{Diagnostic, FileId, SourceMap, Span};

use super::{Db, ImportId, ModuleId, Namespace, Res, Source, SourceId, Visibility, parsed};
use crate::Files;
use crate::file_names::{
    self, EXTENSION, file_name, folder_of, join, normalise, without_extension,
};

const BUILTIN: &str = include_str!("builtin.ud");

/// A path in a `use` is not followed through more.
const MAX_FOLDERS: usize = 32;

struct Loader<'a> {
    db: Db,
    sources: &'a mut SourceMap,
    files: &'a mut dyn Files,
    listings: FxHashMap<String, Vec<String>>,
    syntax_errors: Vec<Diagnostic>,
}

impl Db {
    /// Collects every item. Also gives the parser's diagnostics.
    pub(crate) fn load(
        root: FileId,
        sources: &mut SourceMap,
        files: &mut dyn Files,
    ) -> (Db, Vec<Diagnostic>) {
        let path = as_stored(normalise(&sources[root].path), files);
        let project = files.project_root();
        let project_root = project.clone().unwrap_or_else(|| folder_of(&path).to_owned());
        let db = Db { project_root, ..Db::default() };
        let mut loader = Loader {
            db,
            sources,
            files,
            listings: FxHashMap::default(),
            syntax_errors: Vec::new(),
        };
        loader.load_library();
        if let Some(project) = project {
            loader.load_imported_api(join(&project, crate::IMPORTED_API));
        }
        let eager = loader.db.load_eager_host_parts();
        loader.db.preludes.extend(eager);
        let first = loader.db.modules().count() as u32;
        let first_import = loader.db.imports().count() as u32;
        loader.add_file(path, root, None);
        loader.follow_references(first, first_import);
        (loader.db, loader.syntax_errors)
    }

    /// The file `name` of the project's root, if something has loaded it.
    pub(super) fn project_file(&self, name: &str) -> Option<ModuleId> {
        let plain = join(&self.project_root, &format!("{name}{EXTENSION}"));
        let is_meant = |path: &str| {
            folder_of(path) == folder_of(&plain)
                && file_names::stands_for(name, without_extension(file_name(path)))
        };
        let alike = || self.files.iter().find(|(path, _)| is_meant(path)).map(|(_, file)| file);
        self.files.get(&plain).or_else(alike).copied()
    }
}

impl Loader<'_> {
    fn parse(&mut self, file: FileId, path: String) -> SourceId {
        let source = &self.sources[file];
        let (text, in_library) = (Arc::clone(&source.text), source.is_library);
        let (ast, diagnostics) = parsed::parse(source, Span::new(file, 0, text.len() as u32));
        self.syntax_errors.extend(diagnostics);
        self.db.add(Source { ast, text, path, in_library })
    }

    fn load_library(&mut self) {
        let file = self.sources.add_library("builtin.ud", BUILTIN);
        let source = self.parse(file, String::new());
        let builtin = self.db.add_module(source, None);
        self.db.collect_file(builtin);

        let [std, host] = [(); 2].map(|()| self.db.add_module(source, None));
        for (name, module) in [("std", std), ("core", std), ("alloc", std), ("host", host)] {
            self.db.roots.insert(name.into(), module);
        }
        self.db.preludes.push(builtin);
        let mut files = Vec::new();
        for &(path, text) in udonc_stdlib::MODULES {
            let file = self.sources.add_library(path.replace("::", "/") + ".ud", text);
            if path.starts_with("host::") {
                self.db.host.add_module(file, self.sources);
            } else {
                files.push((path, file));
            }
        }
        let whole = |file: FileId| Span::new(file, 0, self.sources[file].text.len() as u32);
        let extents =
            files.iter().map(|&(_, file)| whole(file)).chain(self.db.host.eager_extents());
        let parts: Vec<_> = extents.map(|it| (self.sources[it.file].clone(), it)).collect();
        parsed::with_help(&parts, || self.load_std(std, &files));
    }

    /// A module's parent comes before it.
    fn load_std(&mut self, std: ModuleId, files: &[(&str, FileId)]) {
        let mut modules = FxHashMap::from_iter([("std", std)]);
        for &(path, file) in files {
            let (parent, name) = path.rsplit_once("::").expect("a library module has a parent");
            let parent = modules[parent];
            let source = self.parse(file, String::new());
            let module = self.db.add_module(source, Some(parent));
            let span = Span::new(file, 0, 0);
            let name = ast::Name { text: name.into(), span };
            let visibility = if udonc_stdlib::is_public(path) {
                Visibility::Public
            } else {
                Visibility::Library
            };
            self.db.define(parent, &name, Namespace::Type, Res::Module(module), visibility);
            self.db.collect_file(module);
            modules.insert(path, module);
            if path == "std::prelude" {
                self.db.preludes.insert(0, module);
            }
        }
    }

    fn load_imported_api(&mut self, path: String) {
        if let Some(text) = self.files.read(&path) {
            let file = self.sources.add_library(path, text);
            self.db.host.add_imported(file, self.sources);
        }
    }

    fn add_file(&mut self, path: String, file: FileId, parent: Option<ModuleId>) -> ModuleId {
        let source = self.parse(file, path.clone());
        let module = self.db.add_module(source, parent);
        self.db.files.insert(path, module);
        self.db.collect_file(module);
        self.db.collect_behaviour(module);
        module
    }

    fn find(&mut self, folder: &str, name: &str, extension: &str) -> Option<String> {
        let entries = self.listings.entry(folder.to_owned());
        let entries = entries.or_insert_with(|| self.files.list(folder));
        Some(join(folder, &file_names::find(entries, name, extension)?))
    }

    fn open(&mut self, folder: &str, name: &str, parent: ModuleId) -> Option<ModuleId> {
        let path = self.find(folder, name, EXTENSION)?;
        if let Some(&module) = self.db.files.get(&path) {
            return Some(module);
        }
        let text = self.files.read(&path)?;
        let file = self.sources.add(path.clone(), text);
        Some(self.add_file(path, file, Some(parent)))
    }

    /// Every `mod` goes before any `use`, so that a file that both name gets the right parent.
    fn follow_references(&mut self, mut module: u32, mut import: u32) {
        loop {
            if (module as usize) < self.db.tables.modules.len() {
                self.load_submodules(ModuleId(module));
                module += 1;
            } else if (import as usize) < self.db.tables.imports.len() {
                let file = self.load_imported(ImportId(import));
                self.db[ImportId(import)].file.set(file);
                import += 1;
            } else {
                return;
            }
        }
    }

    fn load_submodules(&mut self, parent: ModuleId) {
        let items = self.db[parent].items.borrow().clone();
        for item in items {
            let item = &self.db.ast(parent)[item];
            let ItemKind::Module(ast::Module { name, items: None }) = &item.kind else { continue };
            let (name, visibility) = (name.clone(), self.db.visibility(parent, item.visibility));
            let path = self.db[self.db[parent].source].path.clone();
            let (folder, text) = (folder_of(&path), name.as_str());
            let module = (self.open(without_extension(&path), text, parent))
                .or_else(|| self.open(folder, text, parent))
                .or_else(|| {
                    let own_folder = self.find(folder, text, "")?;
                    self.open(&own_folder, "mod", parent)
                });
            if let Some(module) = module.filter(|&module| module != self.db.root()) {
                self.files.note_submodule(&self.db[self.db[module].source].path);
            }
            if module.is_none() && !name.is_missing() {
                let message = format!("cannot find the file of module `{name}`");
                let error = Diagnostic::error("E0102", name.span, message);
                let beside = join(folder, &format!("{name}{EXTENSION}"));
                self.db.report(error.with_hint(format!("create `{beside}`")));
            }
            let res = module.map_or(Res::Error, Res::Module);
            self.db.define(parent, &name, Namespace::Type, res, visibility);
        }
    }

    /// The file that an import's path starts with, unless it starts with an item.
    fn load_imported(&mut self, id: ImportId) -> Option<(ModuleId, usize)> {
        let db = &self.db;
        let (root, path) = (db.root(), db[id].path.clone());
        let mut module = db[id].module;
        let mut folder = folder_of(&db[db[module].source].path).to_owned();
        let mut keywords = 0;
        for name in &path {
            match name.as_str() {
                "self" => {}
                "crate" => (module, folder) = (root, db.project_root.clone()),
                "super" => {
                    let inner = db.enclosing_module(module);
                    module = db[inner].parent.unwrap_or(inner);
                    if module == inner || db[module].source != db[inner].source {
                        folder = join(&folder, "..");
                    }
                }
                _ => break,
            }
            keywords += 1;
        }
        let first = path.get(keywords)?.as_str();
        if db.declares(module, first) || (keywords == 0 && db.roots.contains_key(first)) {
            return None;
        }
        for (index, name) in path.iter().enumerate().skip(keywords).take(MAX_FOLDERS) {
            if let Some(file) = self.open(&folder, name.as_str(), root) {
                return Some((file, index + 1));
            }
            folder = self.find(&folder, name.as_str(), "")?;
        }
        None
    }
}

/// On Windows, the user may have typed a file's name in another case.
fn as_stored(path: String, files: &mut dyn Files) -> String {
    let (folder, typed) = (folder_of(&path), file_name(&path));
    let entries = files.list(folder);
    let stored = entries.iter().find(|entry| entry.to_lowercase() == typed.to_lowercase());
    let stored = stored.filter(|_| entries.iter().all(|entry| entry != typed));
    stored.map(|name| join(folder, name)).unwrap_or(path)
}
