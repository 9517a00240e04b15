//! The files that the editor has open, laid over those on disk.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use gen_lsp_types::Uri;
use indexmap::{IndexMap, IndexSet};
use udonc_ide::{Contents, File, Workspace, folder_of};
use udonc_sema::Files;

use super::{library, uri};
use crate::files::{self, Modules, has_extension};

pub(super) struct Document {
    /// As the editor spells it.
    pub(super) uri: Uri,
    pub(super) file: File,
    pub(super) text: Arc<str>,
    pub(super) version: i32,
}

#[derive(Default)]
pub(super) struct Documents {
    /// By [`key`].
    open: IndexMap<String, Document>,
    /// The folders that the editor has open.
    pub(super) folders: Vec<String>,
}

/// What all spellings of a path share.
fn key(path: &str) -> String {
    if ignores_case(path) { path.to_lowercase() } else { path.to_owned() }
}

fn ignores_case(path: &str) -> bool {
    cfg!(any(windows, target_os = "macos")) || uri::has_drive(path)
}

/// The rest of `path`, if it is under `folder`.
fn within<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let folder = folder.trim_end_matches('/');
    let (start, rest) = path.split_at_checked(folder.len())?;
    rest.strip_prefix('/').filter(|_| key(start) == key(folder))
}

/// A relative path is that of a buffer which is no file, and must not find one by chance.
fn on_disk(path: &str) -> Option<&Path> {
    Some(Path::new(path)).filter(|path| path.is_absolute())
}

impl Documents {
    pub(super) fn open(&mut self, uri: Uri, text: String, version: i32) {
        let path = uri::to_path(&uri);
        let file = library_file(&path).unwrap_or(File::Path(path.clone()));
        self.open.insert(key(&path), Document { uri, file, text: text.into(), version });
    }

    pub(super) fn close(&mut self, uri: &Uri) -> Option<Document> {
        self.open.shift_remove(&key(&uri::to_path(uri)))
    }

    pub(super) fn get(&self, file: &File) -> Option<&Document> {
        self.open.values().find(|document| document.file == *file)
    }

    pub(super) fn get_mut(&mut self, uri: &Uri) -> Option<&mut Document> {
        self.open.get_mut(&key(&uri::to_path(uri)))
    }

    pub(super) fn open_paths(&self) -> impl Iterator<Item = &String> {
        self.open.values().filter_map(|document| match &document.file {
            File::Path(path) => Some(path),
            File::Library(_) => None,
        })
    }

    pub(super) fn file(&self, uri: &Uri) -> File {
        let path = uri::to_path(uri);
        library_file(&path).unwrap_or_else(|| File::Path(self.spelling(&path)))
    }

    /// `None` for a file of the library that cannot be unpacked.
    pub(super) fn uri(&self, file: &File) -> Option<Uri> {
        match (self.get(file), file) {
            (Some(document), _) => Some(document.uri.clone()),
            (None, File::Path(path)) => Some(uri::from_path(path)),
            (None, File::Library(name)) => library::unpack(name).map(|it| uri::from_path(&it)),
        }
    }

    pub(super) fn text(&self, file: &File) -> Option<Arc<str>> {
        match file {
            File::Path(path) => self.read(path)?.ok(),
            File::Library(_) => self.get(file).map(|document| document.text.clone()),
        }
    }

    /// The files in the editor's folders, and the others that it has open.
    pub(super) fn all_files(&self) -> IndexSet<String> {
        let under = self.folders.iter().flat_map(|folder| self.files_under(folder));
        under.chain(self.open_paths().cloned()).collect()
    }

    fn files_under(&self, folder: &str) -> Vec<String> {
        let mut paths = Vec::new();
        let mut pending = vec![folder.trim_end_matches('/').to_owned()];
        while let Some(folder) = pending.pop() {
            let (files, folders) = list(&folder);
            paths.extend(files.into_iter().map(|path| self.open_spelling(&path).unwrap_or(path)));
            // Most of a Unity project is what Unity has made, in `Library` and the like.
            let has = |name| folders.contains(&format!("{folder}/{name}"));
            let is_unity = has("Assets") && has("ProjectSettings");
            let is_sources = |it: &&String| it.ends_with("/Assets") || it.ends_with("/Packages");
            pending.extend(folders.iter().filter(|it| !is_unity || is_sources(it)).rev().cloned());
        }
        paths
    }

    fn open_spelling(&self, path: &str) -> Option<String> {
        match &self.open.get(&key(path))?.file {
            File::Path(path) => Some(path.clone()),
            File::Library(_) => None,
        }
    }
}

fn library_file(path: &str) -> Option<File> {
    within(path, &library::FOLDER).map(|name| File::Library(name.to_owned()))
}

/// The `.ud` files and the folders in a folder, without hidden ones and links to folders.
fn list(folder: &str) -> (Vec<String>, Vec<String>) {
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    let entries = on_disk(folder).and_then(|folder| fs::read_dir(folder).ok());
    for entry in entries.into_iter().flatten().flatten() {
        match entry.file_name().to_str() {
            Some(name) if name.starts_with('.') => {}
            Some(name) if entry.file_type().is_ok_and(|it| it.is_dir()) => {
                folders.push(format!("{folder}/{name}"));
            }
            Some(name) if has_extension(Path::new(name), "ud") => {
                files.push(format!("{folder}/{name}"));
            }
            _ => {}
        }
    }
    files.sort();
    folders.sort();
    (files, folders)
}

impl Workspace for Documents {
    fn read(&self, path: &str) -> Option<Contents> {
        if let Some(document) = self.open.get(&key(path)) {
            return Some(Ok(document.text.clone()));
        }
        let text = files::read_text(on_disk(path).filter(|path| path.is_file())?);
        Some(text.map(Arc::from).map_err(|error| error.message))
    }

    fn spelling(&self, path: &str) -> String {
        let listed = || {
            let files = ignores_case(path).then(|| list(folder_of(path)).0)?;
            files.into_iter().find(|it| key(it) == key(path))
        };
        self.open_spelling(path).or_else(listed).unwrap_or_else(|| path.to_owned())
    }

    fn project_root(&self, path: &str) -> Option<String> {
        Modules::around(on_disk(path)?).project_root()
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        let saved = list(folder).0.into_iter().map(|it| self.open_spelling(&it).unwrap_or(it));
        let open = self.open_paths().filter(|path| key(folder_of(path)) == key(folder));
        saved.chain(open.cloned()).collect::<IndexSet<_>>().into_iter().collect()
    }

    fn folders_in(&self, folder: &str) -> Vec<String> {
        list(folder).1
    }

    /// Those of its project, or else of the editor's folder, or else of its own.
    fn files_around(&self, path: &str) -> Vec<String> {
        let opened = || self.folders.iter().find(|folder| within(path, folder).is_some()).cloned();
        let saved = match self.project_root(path).or_else(opened) {
            Some(folder) => self.files_under(&folder),
            None => self.files_in(folder_of(path)),
        };
        let all: IndexSet<_> = saved.into_iter().chain(self.open_paths().cloned()).collect();
        all.into_iter().collect()
    }
}
