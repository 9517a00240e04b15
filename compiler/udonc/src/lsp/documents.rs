//! The files that the editor has open, laid over those on disk.

use std::sync::Arc;

use gen_lsp_types::Uri;
use indexmap::{IndexMap, IndexSet};
use udonc_ide::{Contents, File, Workspace, folder_of};

use super::disk::{self, key, within};
use super::{library, uri};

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
    pub(super) fn all_files(&self) -> Vec<String> {
        let saved = self.folders.iter().flat_map(|folder| disk::files_under(folder));
        self.merge(saved, self.open_paths())
    }

    /// `saved` and `open` without repeats, and spelt as the editor spells those that it has open.
    fn merge<'p>(
        &self,
        saved: impl IntoIterator<Item = String>,
        open: impl Iterator<Item = &'p String>,
    ) -> Vec<String> {
        let saved = saved.into_iter().map(|path| self.open_spelling(&path).unwrap_or(path));
        saved.chain(open.cloned()).collect::<IndexSet<_>>().into_iter().collect()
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

impl Workspace for Documents {
    fn read(&self, path: &str) -> Option<Contents> {
        match self.open.get(&key(path)) {
            Some(document) => Some(Ok(document.text.clone())),
            None => disk::read(path),
        }
    }

    fn spelling(&self, path: &str) -> String {
        self.open_spelling(path).or_else(|| disk::spelling(path)).unwrap_or_else(|| path.to_owned())
    }

    fn project_root(&self, path: &str) -> Option<String> {
        disk::project_root(path)
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        let open = self.open_paths().filter(|path| key(folder_of(path)) == key(folder));
        self.merge(disk::list(folder).files, open)
    }

    fn folders_in(&self, folder: &str) -> Vec<String> {
        disk::list(folder).folders
    }

    /// Those of its project, or else of the editor's folder, or else of its own.
    fn files_around(&self, path: &str) -> Vec<String> {
        let opened = || self.folders.iter().find(|folder| within(path, folder).is_some()).cloned();
        let saved = match self.project_root(path).or_else(opened) {
            Some(folder) => disk::files_under(&folder),
            None => self.files_in(folder_of(path)),
        };
        self.merge(saved, self.open_paths())
    }
}
