//! Files that are damaged, oversized, in an older form or no program at all.

use std::fs;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use libtest_mimic::Trial;
use udonc_asm::{Syntax, assemble_text, disassemble, print};
use udonc_odin::{Location, gzip, load, write_asset, write_odin};
use udonc_program::{Array, Program, Slot, Type, Value};

use super::trial;

pub(super) fn trials() -> Vec<Trial> {
    vec![
        trial("files::every_wrapping_is_read", wrappings),
        trial("files::other_files_are_named", other_files),
        trial("files::truncation_gives_an_offset", truncation),
        trial("files::corruption_never_panics", corruption),
        trial("files::a_known_type_with_other_members_is_refused", wrong_members),
        trial("files::a_gzip_bomb_is_refused", gzip_bomb),
        trial("files::absurd_counts_and_nesting_are_refused", counts_and_nesting),
        trial("files::a_long_chain_of_references_needs_no_stack", long_chain),
    ]
}

fn stream() -> Vec<u8> {
    fs::read(udonc_tests::path("vectors/odin/object_array.odin")).unwrap()
}

fn asset() -> String {
    write_asset(&load(&stream()).unwrap(), "Test").unwrap()
}

fn wrappings() {
    let legacy = format!(
        "%YAML 1.1\n--- !u!114 &11400000\nMonoBehaviour:\n  serializedProgramBytesString: {}\n",
        BASE64_STANDARD.encode(stream())
    );
    let windows = format!("\u{FEFF}{}", asset().replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let trailing = [stream(), vec![0; 9]].concat();
    for file in [gzip(&stream()), trailing, legacy.into(), utf16, windows.into()] {
        assert!(write_odin(&load(&file).unwrap()).unwrap() == stream());
    }
}

fn other_files() {
    let unity = |body: &str| format!("%YAML 1.1\n--- !u!21 &2100000\n{body}\n");
    for (file, expected) in [
        (String::new(), "empty"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00\n".to_owned(), "Git LFS"),
        ("fileFormatVersion: 2\n".to_owned(), "`.meta`"),
        (unity("Material:\n  m_Name: Red"), "Unity `Material`"),
        (
            unity(
                "MonoBehaviour:\n  serializedUdonProgramAsset: {fileID: 1, guid: abc,\n    type: 2}",
            ),
            "guid abc",
        ),
        (unity("MonoBehaviour:\n  serializedProgramCompressedBytes: "), "asset is empty"),
        (asset().replace("1f8b", "1fXb"), "after 2 digits (at line 15)"),
    ] {
        let error = load(file.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

fn truncation() {
    for file in [stream(), gzip(&stream())] {
        for length in (2..file.len()).step_by(7) {
            let location = load(&file[..length]).unwrap_err().location;
            assert!(
                matches!(location, Some(Location::Odin(at) | Location::Gzip(at)) if at <= length)
            );
        }
    }
}

fn corruption() {
    let (stream, mut readable) = (stream(), 0);
    for (at, byte) in (0..stream.len()).step_by(3).zip([0xFF, 0x02, 0x05, 0x2E, 0].iter().cycle()) {
        let mut damaged = stream.clone();
        damaged[at] = *byte;
        if let Ok(Ok(assembly)) = load(&damaged).map(|program| disassemble(&program)) {
            let text = print(&assembly, Syntax::Dialect).unwrap();
            assemble_text(&text, Syntax::Dialect).unwrap();
            readable += 1;
        }
    }
    assert!(readable > 0, "no damaged stream got as far as text");
}

fn wrong_members() {
    const SINGLE: u8 = 0x20;
    const UINT32: u8 = 0x1A;
    let mut stream = fs::read(udonc_tests::path("vectors/odin/boxed.odin")).unwrap();
    let first = stream.windows(6).position(|it| it == [SINGLE, 0, 0, 0x80, 0x3F, SINGLE]).unwrap();
    stream[first] = UINT32;
    let error = load(&stream).unwrap_err().to_string();
    assert!(error.contains("does not have the members of"), "{error}");
}

/// One fixed-Huffman block: a zero, then "repeat 258 bytes" without end.
fn gzip_bomb() {
    let header = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF, 0x63];
    let eight_repeats =
        [0x18, 0x05, 0xA3, 0x60, 0x14, 0x8C, 0x82, 0x51, 0x30, 0x0A, 0x46, 0xC1, 0x28];
    let cycle = [&eight_repeats[2..], &eight_repeats[..2]].concat();
    let bomb = [&header[..], &eight_repeats[..2], &cycle.repeat(100_000)].concat();
    let error = load(&bomb).unwrap_err();
    assert!(error.message.contains("expands to"), "{error}");
}

fn holding(values: impl Iterator<Item = Value>) -> Program {
    let mut program = Program::default();
    program.heap.slots = (0..).zip(values.map(|value| Slot { ty: Type::Object, value })).collect();
    program.heap.capacity = program.heap.slots.len() as u32;
    program
}

fn counts_and_nesting() {
    let marker = [vec![0x06], 3_i64.to_le_bytes().into(), vec![0x2E; 3]].concat();
    let nulls = Value::Array(Array::new(&Type::Object, 3));
    let stream = write_odin(&holding([nulls].into_iter())).unwrap();
    let at = stream.windows(marker.len()).position(|window| window == marker).unwrap();
    let array = |count: i64, body: Vec<u8>| [vec![0x06], count.to_le_bytes().into(), body].concat();
    for (replacement, expected) in [
        (array(i64::MAX, vec![]), "a count of"),
        (array(-1, vec![]), "a count of"),
        (array(5_000_000, vec![0x2E; 5_000_000]), "more than"),
        (array(1, [0x04, 0x2E].repeat(100_000)), "nest more than"),
    ] {
        let error = load(&[&stream[..at], &replacement, &stream[at..]].concat()).unwrap_err();
        assert!(error.message.contains(expected), "{error}");
        assert!(matches!(error.location, Some(Location::Odin(offset)) if offset >= at));
    }
}

fn long_chain() {
    let link = |n: u32| format!("@a{n}: %SystemObject, &{n} %SystemRandom class {{*{}}}\n", n - 1);
    let links: String = (1..20_000).map(link).collect();
    let source = format!(".data_start @a: %SystemObject, &0 true {links} .data_end");
    let stream = write_odin(&assemble_text(&source, Syntax::Dialect).unwrap()).unwrap();
    let last = load(&stream).unwrap().heap.slots.into_values().next_back().unwrap();
    let error = write_odin(&holding([last.value].into_iter())).unwrap_err();
    assert!(error.message.contains("nest more than"), "{error}");
}
