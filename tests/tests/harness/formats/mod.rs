//! Assembly text, Odin streams, assets and extern names.

mod damaged;
mod json;
mod names;
mod random;
mod text;
mod vectors;

use std::fs;
use std::path::Path;

use libtest_mimic::Trial;
use udonc_asm::{Syntax, assemble_text, disassemble, print};
use udonc_odin::{load, read_asset, unwrap_stream, write_asset, write_odin};
use udonc_program::Program;
use udonc_tests::files_under;

use crate::support::asserting;

/// Names a folder of assets, each of which must survive `disasm` and then `asm`.
pub(crate) const ASSETS_VARIABLE: &str = "UDONC_ASSETS";

pub(crate) fn trials() -> Vec<Trial> {
    let groups = [vectors::trials(), text::trials(), damaged::trials(), names::trials()];
    groups.into_iter().flatten().chain(random::trials()).chain(asset_trials()).collect()
}

/// The formats must manage on an ordinary stack, however a file nests.
fn trial(name: &str, body: impl FnOnce() + Send + 'static) -> Trial {
    asserting(format!("formats::{name}"), body)
}

/// One trial for each file with this extension in or below `folder`.
fn trial_per_file(group: &str, folder: &Path, extension: &str, body: fn(&Path)) -> Vec<Trial> {
    let paths = files_under(folder, extension);
    let name = |path: &Path| format!("{group}::{}", path.strip_prefix(folder).unwrap().display());
    paths.into_iter().map(|path| trial(&name(&path), move || body(&path))).collect()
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
