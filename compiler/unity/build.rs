//! Lists the package's files for `lib.rs` to embed.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    println!("cargo::rerun-if-changed=package");

    let mut files = Vec::new();
    find_files(&root.join("package"), "", &mut files)?;
    files.sort();
    let rows: String =
        files.iter().map(|(name, file)| format!("({name:?}, include_str!({file:?})),\n")).collect();
    fs::write(out.join("files.rs"), format!("&[\n{rows}]"))
}

fn find_files(folder: &Path, prefix: &str, found: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if path.is_dir() {
            find_files(&path, &format!("{prefix}{name}/"), found)?;
        } else if !name.starts_with('.') {
            found.push((format!("{prefix}{name}"), path));
        }
    }
    Ok(())
}
