//! The host's declarations, each part of which is parsed when one of its names is first used.
//!
//! A part is a module of the library's `host`, or a paragraph of a project's imported API. What it
//! declares and extends is read off its unindented lines, which costs far less than parsing it.

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use udonc_syntax::{FileId, SourceFile, SourceMap, Span};

use super::{Db, ModuleId, OrderedMap, Source, parsed};

#[derive(Default)]
pub(crate) struct HostLibrary {
    files: FxHashMap<FileId, SourceFile>,
    parts: Vec<Part>,
    /// The part that declares each public name.
    declared: OrderedMap<SmolStr, usize>,
    /// The parts that have an impl with each name in its header.
    extended: FxHashMap<SmolStr, Vec<usize>>,
    /// The parts that declare each .NET type, by its mangled name.
    hosting: FxHashMap<String, Vec<usize>>,
}

struct Part {
    extent: Span,
    /// Whether it has something that is found without being named.
    is_eager: bool,
    module: Cell<Option<ModuleId>>,
}

const EAGER: [&str; 6] = ["#[lang", "#[event", "#[each_host", "trait ", "pub trait ", "pub use "];
const KEYWORDS: [&str; 9] =
    ["pub", "extern", "class", "struct", "enum", "type", "const", "async", "fn"];

impl HostLibrary {
    pub(super) fn add_module(&mut self, file: FileId, sources: &SourceMap) {
        let source = &sources[file];
        self.files.insert(file, source.clone());
        self.add_part(file, &source.text, 0..source.text.len());
    }

    pub(super) fn add_imported(&mut self, file: FileId, sources: &SourceMap) {
        let source = &sources[file];
        self.files.insert(file, source.clone());
        let (mut start, mut end) = (0, 0);
        for line in source.text.split_inclusive('\n') {
            end += line.len();
            if matches!(line, "\n" | "\r\n") || end == source.text.len() {
                self.add_part(file, &source.text, start..end);
                start = end;
            }
        }
    }

    fn add_part(&mut self, file: FileId, text: &str, range: Range<usize>) {
        let (part, mut is_eager) = (self.parts.len(), false);
        for line in text[range.clone()].lines().filter(|line| !line.starts_with([' ', '/'])) {
            let starts = |prefixes: &[&str]| prefixes.iter().any(|it| line.starts_with(it));
            let mut words =
                line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty());
            is_eager |= starts(&EAGER);
            if let Some(name) = line.strip_prefix("#[host(\"").and_then(|it| it.split(',').next()) {
                self.hosting.entry(name.replace(['.', '+'], "")).or_default().push(part);
            } else if starts(&["impl", "extern impl", "#[each("]) {
                for word in words.filter(|word| word.starts_with(char::is_uppercase)) {
                    self.extended.entry(word.into()).or_default().push(part);
                }
            } else if starts(&["pub "])
                && let Some(declared) = words.find(|word| !KEYWORDS.contains(word))
            {
                self.declared.entry(declared.into()).or_insert(part);
            }
        }
        let extent = Span::new(file, range.start as u32, range.end as u32);
        self.parts.push(Part { extent, is_eager, module: Cell::new(None) });
    }

    pub(super) fn eager_extents(&self) -> impl Iterator<Item = Span> {
        self.parts.iter().filter(|part| part.is_eager).map(|part| part.extent)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &SmolStr> {
        self.declared.keys()
    }
}

impl Db {
    /// Loads what every program needs, and gives its modules.
    pub(super) fn load_eager_host_parts(&self) -> Vec<ModuleId> {
        let eager = (0..self.host.parts.len()).filter(|&part| self.host.parts[part].is_eager);
        eager.map(|part| self.host_part(part)).collect()
    }

    pub(crate) fn load_all_host_parts(&self) {
        (0..self.host.parts.len()).for_each(|part| _ = self.host_part(part));
    }

    /// Loads the declarations of a .NET type that is neither generic nor an array.
    pub(crate) fn load_host_parts_for(&self, mangled: &str) {
        self.host
            .hosting
            .get(mangled)
            .into_iter()
            .flatten()
            .for_each(|&part| _ = self.host_part(part));
    }

    /// The module of the host's that declares `name`.
    pub(super) fn host_module_of(&self, name: &str) -> Option<ModuleId> {
        Some(self.host_part(*self.host.declared.get(name)?))
    }

    /// A type never comes without its impls, so what is known of it cannot change later.
    fn host_part(&self, index: usize) -> ModuleId {
        let part = &self.host.parts[index];
        if let Some(module) = part.module.get() {
            return module;
        }
        let file = &self.host.files[&part.extent.file];
        let (ast, errors) = parsed::parse(file, part.extent);
        self.diagnostics.borrow_mut().extend(errors);
        let source = Source { ast, text: file.text.clone(), path: String::new(), in_library: true };
        let module = self.add_module(self.add(source), Some(self.roots["host"]));
        part.module.set(Some(module));
        self.collect_file(module);
        for name in self[module].names.borrow().keys() {
            if self.host.declared.get(name) == Some(&index) {
                let extensions = self.host.extended.get(name).into_iter().flatten();
                extensions.for_each(|&other| _ = self.host_part(other));
            }
        }
        module
    }
}
