//! Reading, finding and writing files.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::{text, watch};

const LARGEST_FILE: u64 = 256 << 20;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    watch::note(path);
    let mut bytes = Vec::new();
    let read =
        fs::File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
    match read.map_err(|error| unreadable(path, &error))? as u64 {
        ..=LARGEST_FILE => Ok(bytes),
        _ => {
            Err(Error::in_file(path, format!("the file is larger than {} MB", LARGEST_FILE >> 20)))
        }
    }
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    decode(path, &read(path)?)
}

pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    text::decode(bytes).map_err(|cause| {
        Error::new(format!("{}:{cause}", path.display())).with_hint("save it as UTF-8")
    })
}

/// Replaces the file all at once, so that a failure leaves what was there.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || -> io::Result<()> {
        // A device, such as standard output, cannot be replaced.
        if fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir()) {
            return fs::write(path, bytes);
        }
        fs::create_dir_all(folder_of(path))?;
        // tempfile's own files can be read only by their owner.
        let mut temporary =
            tempfile::Builder::new().make_in(folder_of(path), |it| fs::File::create_new(it))?;
        temporary.write_all(bytes)?;
        replace(temporary, path)
    };
    attempt().map_err(|error| Error::in_file(path, format!("cannot write the file: {error}")))
}

/// Whether there is a file, where a command's result depends on that.
pub(crate) fn exists(path: &Path) -> bool {
    watch::note(path);
    path.is_file()
}

/// Windows refuses while another program has the file open, as Unity and virus scanners briefly do.
fn replace(mut temporary: NamedTempFile, path: &Path) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_in_use = |error: &io::Error| {
        error.kind() == ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for _ in 0..20 {
        match temporary.persist(path) {
            Ok(_) => return Ok(()),
            Err(failure) if cfg!(windows) && is_in_use(&failure.error) => temporary = failure.file,
            Err(failure) => return Err(failure.error),
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    Err(io::Error::other("it is read-only, or another program has it open"))
}

/// The names in a folder, in order. The empty path is the current folder.
pub(crate) fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|it| it.file_name().to_string_lossy().into()).collect();
    names.sort();
    names
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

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
    let mut seen = std::collections::HashSet::new();
    inputs.retain(|input| seen.insert(fs::canonicalize(&input.path).unwrap_or(input.path.clone())));
    Ok(inputs)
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

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    match error.kind() {
        ErrorKind::NotFound => {
            let names = names_in(folder_of(path));
            let wanted = path.file_name().unwrap_or_default().to_string_lossy();
            Error::in_file(path, "no such file or folder").suggesting(&wanted, &names)
        }
        _ if path.is_dir() => Error::in_file(path, "this is a folder, where a file is needed"),
        _ => Error::in_file(path, format!("cannot read the file: {error}")),
    }
}

/// The files that a source's `use` and `mod` items name.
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
    /// A project is the nearest folder above `root` that has a `udonc.toml`.
    pub(crate) fn around(root: &Path) -> Modules {
        let depth = fs::canonicalize(folder_of(root))
            .ok()
            .and_then(|folder| folder.ancestors().position(|it| exists(&it.join("udonc.toml"))));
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

/// A path as the compiler is given it: with `/` on every system, so that output is the same.
pub(crate) fn display_path(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
