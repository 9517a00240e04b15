//! The files that are saved, by the compiler's paths, which are separated by `/`.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use udonc_ide::{Contents, folder_of};
use udonc_sema::Files;

use super::uri;
use crate::files::{self, Modules, has_extension};

/// The `.ud` files and the folders in a folder, in order, without hidden ones and links to folders.
#[derive(Default)]
pub(super) struct Listing {
    pub(super) files: Vec<String>,
    pub(super) folders: Vec<String>,
}

pub(super) fn list(folder: &str) -> Listing {
    let mut listing = Listing::default();
    let entries = absolute(folder).and_then(|folder| fs::read_dir(folder).ok());
    for entry in entries.into_iter().flatten().flatten() {
        match entry.file_name().to_str() {
            Some(name) if name.starts_with('.') => {}
            Some(name) if entry.file_type().is_ok_and(|it| it.is_dir()) => {
                listing.folders.push(format!("{folder}/{name}"));
            }
            Some(name) if has_extension(Path::new(name), "ud") => {
                listing.files.push(format!("{folder}/{name}"));
            }
            _ => {}
        }
    }
    listing.files.sort();
    listing.folders.sort();
    listing
}

/// The `.ud` files in and below a folder.
pub(super) fn files_under(folder: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let mut pending = vec![folder.trim_end_matches('/').to_owned()];
    while let Some(folder) = pending.pop() {
        let Listing { files, mut folders } = list(&folder);
        paths.extend(files);
        // Most of a Unity project is what Unity has made, in `Library` and the like.
        let has = |name| folders.contains(&format!("{folder}/{name}"));
        if has("Assets") && has("ProjectSettings") {
            folders.retain(|it| it.ends_with("/Assets") || it.ends_with("/Packages"));
        }
        pending.extend(folders.into_iter().rev());
    }
    paths
}

/// `None` if there is no such file.
pub(super) fn read(path: &str) -> Option<Contents> {
    let text = files::read_text(absolute(path).filter(|path| path.is_file())?);
    Some(text.map(Arc::from).map_err(|error| error.message))
}

pub(super) fn project_root(path: &str) -> Option<String> {
    Modules::around(absolute(path)?).project_root()
}

/// The path as its folder lists it, on a system that takes other spellings too.
pub(super) fn spelling(path: &str) -> Option<String> {
    let listing = ignores_case(path).then(|| list(folder_of(path)))?;
    listing.files.into_iter().find(|it| key(it) == key(path))
}

/// What all spellings of a path share.
pub(super) fn key(path: &str) -> String {
    if ignores_case(path) { path.to_lowercase() } else { path.to_owned() }
}

/// The rest of `path`, if it is under `folder`.
pub(super) fn within<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let folder = folder.trim_end_matches('/');
    let (start, rest) = path.split_at_checked(folder.len())?;
    rest.strip_prefix('/').filter(|_| key(start) == key(folder))
}

fn ignores_case(path: &str) -> bool {
    cfg!(any(windows, target_os = "macos")) || uri::has_drive(path)
}

/// A relative path is that of a buffer which is no file, and must not find one by chance.
fn absolute(path: &str) -> Option<&Path> {
    Some(Path::new(path)).filter(|path| path.is_absolute())
}
