//! Lists the library's modules for `lib.rs` to embed.

mod limits;
mod tuples;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));

    let mut modules = Vec::new();
    for (name, source) in limits::sources().chain([("tuple", tuples::source())]) {
        let file = out.join(format!("{name}.ud"));
        fs::write(&file, source)?;
        modules.push((format!("std::{name}"), file));
    }
    for folder in ["std", "host"] {
        println!("cargo::rerun-if-changed={folder}");
        find_modules(&root.join(folder), folder, &mut modules)?;
    }
    modules.sort();

    let rows: String = modules
        .iter()
        .map(|(module, file)| format!("({module:?}, include_str!({file:?})),\n"))
        .collect();
    fs::write(out.join("modules.rs"), format!("&[\n{rows}]"))
}

fn find_modules(folder: &Path, parent: &str, found: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let module = format!("{parent}::{name}");
        if path.is_dir() {
            find_modules(&path, &module, found)?;
        } else if path.extension().is_some_and(|extension| extension == "ud") {
            found.push((module, path));
        }
    }
    Ok(())
}
