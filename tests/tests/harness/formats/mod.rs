//! Assembly text, Odin streams, assets and extern names.

mod damaged;
mod json;
mod names;
mod random;
mod text;
mod vectors;

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::Trial;
use udonc_asm::{Syntax, assemble_text, disassemble, print};
use udonc_odin::{load, read_asset, unwrap_stream, write_asset, write_odin};
use udonc_program::Program;

/// Names a folder of assets, each of which must survive `disasm` and then `asm`.
pub(crate) const ASSETS_VARIABLE: &str = "UDONC_ASSETS";

pub(crate) fn trials() -> Vec<Trial> {
    let groups = [vectors::trials(), text::trials(), damaged::trials(), names::trials()];
    groups.into_iter().flatten().chain(random::trials()).chain(asset_trials()).collect()
}

fn trial(name: &str, body: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(format!("formats::{name}"), || {
        body();
        Ok(())
    })
}

/// One trial for each file with this extension in or below `folder`.
fn trial_per_file(group: &str, folder: &Path, extension: &str, body: fn(&Path)) -> Vec<Trial> {
    let mut paths = files(folder);
    paths.retain(|path| path.extension().is_some_and(|other| other == extension));
    assert!(!paths.is_empty(), "{} has no .{extension} file", folder.display());
    let name = |path: &Path| format!("{group}::{}", path.strip_prefix(folder).unwrap().display());
    paths.into_iter().map(|path| trial(&name(&path), move || body(&path))).collect()
}

pub(crate) fn files(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    let entries = fs::read_dir(path).unwrap();
    let mut paths: Vec<_> = entries.flat_map(|entry| files(&entry.unwrap().path())).collect();
    paths.sort();
    paths
}

fn asset_trials() -> Vec<Trial> {
    let Some(folder) = std::env::var_os(ASSETS_VARIABLE) else { return Vec::new() };
    trial_per_file("assets", Path::new(&folder), "asset", |path| {
        let bytes = fs::read(path).unwrap();
        assert_survives(&load(&bytes).unwrap(), &unwrap_stream(&bytes).unwrap());
    })
}

/// Checks that `program` is written as `stream`, and is still after a trip through an asset or text.
fn assert_survives(program: &Program, stream: &[u8]) {
    let through_asset = read_asset(&write_asset(program, "Test").unwrap()).unwrap();
    let through_text = assemble_text(&text_of(program), Syntax::Dialect).unwrap();
    for (way, copy) in [("Odin", program), ("an asset", &through_asset), ("text", &through_text)] {
        assert!(write_odin(copy).unwrap() == stream, "the bytes change on the way through {way}");
        assert_eq!(copy.network_events, program.network_events, "through {way}");
        assert_eq!(copy.unity_objects, program.unity_objects, "through {way}");
    }
}

fn text_of(program: &Program) -> String {
    print(&disassemble(program).unwrap(), Syntax::Dialect).unwrap()
}
