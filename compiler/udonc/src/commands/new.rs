//! `udonc new`.

use std::path::PathBuf;

use clap::Args;

use super::{Verdict, console};
use crate::error::{Error, Result};
use crate::files::{self, MANIFEST};

/// The manifest is last, so that a project that could not be finished can be started again.
const FILES: [(&str, &str); 3] = [
    ("door.ud", include_str!("../../templates/door.ud")),
    (".gitignore", "/build\n"),
    (MANIFEST, "# This folder is the top of a udonc project: `crate::` starts here.\n"),
];

#[derive(Args)]
pub(super) struct New {
    /// The project's folder, such as `MyWorld/Assets/Scripts`. Files that are in it are kept
    folder: PathBuf,
}

impl New {
    pub(super) fn execute(self) -> Result<Verdict> {
        if self.folder.is_file() {
            return Err(Error::in_file(&self.folder, "this is a file, where a folder is needed"));
        }
        if self.folder.join(MANIFEST).exists() {
            return Err(Error::in_file(&self.folder, "this is already a project"));
        }
        for (name, text) in FILES {
            let path = self.folder.join(name);
            if path.symlink_metadata().is_err() {
                files::write(&path, text.as_bytes())?;
                console::out(format!("{}\n", path.display()));
            }
        }
        Ok(Verdict::Success)
    }
}
