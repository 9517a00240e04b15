//! The files that a source's `use` and `mod` items name, and the project that they are in.

use std::fs;
use std::path::{Path, PathBuf};

use super::{display_path, exists, folder_of, names_in, read_text};
use crate::error::Error;

/// It marks the top folder of a project. Nothing in it is read.
pub(crate) const MANIFEST: &str = "udonc.toml";

#[derive(Default)]
pub(crate) struct Modules {
    pub(crate) project_root: Option<PathBuf>,
    /// The first file that is there but cannot be read.
    pub(crate) error: Option<Error>,
    /// Every path that was asked for, whether or not there is a file.
    pub(crate) sought: Vec<String>,
    pub(crate) submodules: Vec<PathBuf>,
}

impl Modules {
    /// A project is the nearest folder above `root` that has a manifest.
    pub(crate) fn around(root: &Path) -> Modules {
        let depth = fs::canonicalize(folder_of(root))
            .ok()
            .and_then(|folder| folder.ancestors().position(|it| exists(&it.join(MANIFEST))));
        let up = |mut folder: PathBuf, _| {
            if folder.file_name().is_none() || !folder.pop() {
                folder.push("..");
            }
            folder
        };
        let folder = root.parent().unwrap_or(Path::new("")).to_owned();
        Modules {
            project_root: depth.map(|depth| (0..depth).fold(folder, up)),
            ..Modules::default()
        }
    }
}

impl udonc_sema::Files for Modules {
    fn read(&mut self, path: &str) -> Option<String> {
        self.sought.push(path.to_owned());
        let path = Some(Path::new(path)).filter(|path| exists(path))?;
        read_text(path).map_err(|error| self.error.get_or_insert(error)).ok()
    }

    fn note_submodule(&mut self, path: &str) {
        self.submodules.extend(fs::canonicalize(path));
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        names_in(Path::new(folder))
    }

    fn project_root(&self) -> Option<String> {
        self.project_root.as_deref().map(display_path)
    }
}
