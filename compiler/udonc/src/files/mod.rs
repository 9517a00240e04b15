//! Reading, finding and writing files.

pub(crate) mod consulted;
mod inputs;
mod modules;
mod text;

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

pub(crate) use self::inputs::{Input, inputs, required_inputs};
pub(crate) use self::modules::{MANIFEST, Modules};
pub(crate) use self::text::encode_like;
use crate::error::{Error, Result};

const LARGEST_FILE: u64 = 256 << 20;

/// How often, and how far apart, a file that another program has open is tried again.
const REPLACE_ATTEMPTS: u32 = 20;
const REPLACE_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    consulted::note(path);
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    if bytes.len() as u64 > LARGEST_FILE {
        let cause = format!("the file is larger than {} MiB", LARGEST_FILE >> 20);
        return Err(Error::in_file(path, cause));
    }
    Ok(bytes)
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
    consulted::note(path);
    path.is_file()
}

/// Windows refuses while another program has the file open, as Unity and virus scanners briefly do.
fn replace(mut temporary: NamedTempFile, path: &Path) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_in_use = |error: &io::Error| {
        error.kind() == ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for _ in 0..REPLACE_ATTEMPTS {
        match temporary.persist(path) {
            Ok(_) => return Ok(()),
            Err(failure) if cfg!(windows) && is_in_use(&failure.error) => temporary = failure.file,
            Err(failure) => return Err(failure.error),
        }
        std::thread::sleep(REPLACE_INTERVAL);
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

/// A path as the compiler is given it: with `/` on every system, so that output is the same.
pub(crate) fn display_path(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
