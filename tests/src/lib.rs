//! The test harness and benchmarks of udonc.

pub mod catalog;
pub mod chart;
pub mod cost;
pub mod editor;
pub mod fuzz;
pub mod generator;
pub mod long_programs;
mod random;
pub mod transcript;
pub mod wiring;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use libtest_mimic::Failed;
use similar::TextDiff;

/// A path within the `tests` folder.
pub fn path(relative: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// The files of a folder within `tests` that have an extension, in the order of their names.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    having_extension(entries(&path(folder)), extension, folder.as_ref())
}

/// The same of any folder, with those of the folders in it.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    fn descendants(path: PathBuf) -> Vec<PathBuf> {
        match path.is_dir() && !path.ends_with("node_modules") {
            true => entries(&path).into_iter().flat_map(descendants).collect(),
            false => vec![path],
        }
    }
    having_extension(descendants(folder.to_owned()), extension, folder)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|it| panic!("{}: {it}", folder.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("a readable folder").path()).collect();
    paths.sort();
    paths
}

/// There must be some, or a test of each would pass without looking at anything.
fn having_extension(mut files: Vec<PathBuf>, extension: &str, folder: &Path) -> Vec<PathBuf> {
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    assert!(!files.is_empty(), "{} has no .{extension} files", folder.display());
    files
}

/// A file's name without its extension.
pub fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Fails with a diff unless the texts are equal.
pub fn same_text(expected: &str, actual: &str) -> Result<(), Failed> {
    if expected == actual {
        return Ok(());
    }
    Err(TextDiff::from_lines(expected, actual).unified_diff().header("expected", "actual").into())
}

/// The binary that `UDONC` names, or else the benchmark's own, which must then act as `udonc`.
pub fn measured_udonc() -> Command {
    let own = || env::current_exe().expect("the benchmark's own path");
    Command::new(env::var_os("UDONC").map_or_else(own, PathBuf::from))
}
