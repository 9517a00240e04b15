//! The files that are mutated.

use std::fs;

use udonc_asm::{Syntax, disassemble, print};

use crate::{files_under, path};

/// A larger file slows each run more than it adds to it.
const LARGEST_TEXT: usize = 12_000;
const LARGEST_STREAM: usize = 60_000;

pub(super) fn sources() -> Vec<String> {
    let folders = ["behaviours", "diagnostics", "conformance/reject", "test_functions"];
    [programs(), texts(&folders, "ud"), texts(&["../examples", "../stdlib/std"], "ud")].concat()
}

/// Sources that compile alone, and log what they compute.
pub(super) fn programs() -> Vec<String> {
    let folders = ["programs", "conformance/core", "conformance/full", "conformance/panic"];
    texts(&folders, "ud")
}

pub(super) fn assembly() -> Vec<String> {
    let printed = streams().into_iter().filter_map(|stream| {
        print(&disassemble(&udonc_odin::read_odin(&stream).ok()?).ok()?, Syntax::Dialect).ok()
    });
    let printed = printed.filter(|text| text.len() <= LARGEST_TEXT);
    texts(&["vectors"], "uasm").into_iter().chain(printed).collect()
}

pub(super) fn streams() -> Vec<Vec<u8>> {
    let mut streams = contents(&["vectors", "bench"], "odin");
    streams.retain(|stream| stream.len() <= LARGEST_STREAM);
    streams
}

fn texts(folders: &[&str], extension: &str) -> Vec<String> {
    let texts = contents(folders, extension).into_iter().flat_map(String::from_utf8);
    texts.filter(|text| (1..=LARGEST_TEXT).contains(&text.len())).collect()
}

fn contents(folders: &[&str], extension: &str) -> Vec<Vec<u8>> {
    let files = folders.iter().flat_map(|folder| files_under(&path(folder), extension));
    files.map(|file| fs::read(file).expect("a readable file")).collect()
}
