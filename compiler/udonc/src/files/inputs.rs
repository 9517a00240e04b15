//! The sources that the paths on a command line stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{has_extension, unreadable};
use crate::error::{Error, Result};

/// A source file, and whether the user named it or only a folder around it.
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    pub(crate) is_named: bool,
}

/// The files among `paths`, and the `.ud` files under the folders, each once and in a fixed order.
pub(crate) fn inputs(paths: &[PathBuf]) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for path in paths {
        if fs::metadata(path).map_err(|error| unreadable(path, &error))?.is_dir() {
            collect(path, &mut inputs)?;
        } else if has_extension(path, "ud") {
            inputs.push(Input { path: path.clone(), is_named: true });
        } else {
            return Err(Error::in_file(path, "this is not a `.ud` file"));
        }
    }
    let mut seen = HashSet::new();
    inputs.retain(|input| seen.insert(fs::canonicalize(&input.path).unwrap_or(input.path.clone())));
    Ok(inputs)
}

/// The same, for a command that has nothing to do without one.
pub(crate) fn required_inputs(paths: &[PathBuf]) -> Result<Vec<Input>> {
    match (inputs(paths)?, paths) {
        (inputs, [folder, ..]) if inputs.is_empty() => {
            Err(Error::in_file(folder, "there is no `.ud` file in this folder"))
        }
        (inputs, _) => Ok(inputs),
    }
}

fn collect(folder: &Path, inputs: &mut Vec<Input>) -> Result<()> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.collect::<io::Result<Vec<_>>>());
    let mut entries = entries.map_err(|error| unreadable(folder, &error))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries.iter().filter(|it| !it.file_name().as_encoded_bytes().starts_with(b".")) {
        let path = entry.path();
        let path = path.strip_prefix(".").unwrap_or(&path).to_owned();
        // Links to folders are not followed, since they can make a cycle.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            collect(&path, inputs)?;
        } else if has_extension(&path, "ud") {
            inputs.push(Input { path, is_named: false });
        }
    }
    Ok(())
}
