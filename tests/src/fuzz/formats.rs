//! What must hold of any assembly text, Odin stream or asset.

use udonc_asm::{Syntax, assemble_text, disassemble, print};
use udonc_odin::{gzip, load, read_odin, write_asset, write_odin};
use udonc_program::{NetworkEvent, NetworkParameter, Program, Type, UnityObject};

use super::bytes::{damage_bytes, damage_text};
use crate::random::Random;

/// A file with damage in one of its layers.
pub(super) fn damaged_file(random: &mut Random, streams: &[Vec<u8>]) -> Vec<u8> {
    let stream = random.pick_ref(streams).clone();
    match random.below(20) {
        0 => damage_bytes(random, gzip(&stream)),
        1..4 => damage_text_of_asset(random),
        _ => damage_bytes(random, stream),
    }
}

/// The program is empty, so that the damage falls mostly on the YAML.
fn damage_text_of_asset(random: &mut Random) -> Vec<u8> {
    let parameters = vec![NetworkParameter { name: "points".into(), ty: Type::Int32.array_of() }];
    let event = NetworkEvent { name: "add".into(), max_events_per_second: 5, parameters };
    let object = UnityObject { file_id: 2, guid: Some("0".repeat(32)), kind: Some(3) };
    let program = Program {
        network_events: vec![event; 2],
        unity_objects: vec![object; 2],
        ..Program::default()
    };
    let asset = write_asset(&program, "Door").expect("a plain program");
    let mut lines: Vec<_> = asset.lines().map(str::to_owned).collect();
    for _ in 0..random.between(1, 3) {
        let at = random.below(lines.len());
        lines[at] = match random.below(4) {
            0 => random.pick(&lines),
            1 => damage_text(random, &lines[at..=at]),
            _ => String::from_utf8_lossy(&damage_bytes(random, lines[at].clone().into())).into(),
        };
    }
    lines.join("\n").into()
}

pub(super) fn read(file: &[u8]) -> bool {
    load(file).map(|program| convert(&program)).is_ok()
}

pub(super) fn assemble(text: &str) -> bool {
    let assemble = |syntax| {
        let mistakes = assemble_text(text, syntax).map(|program| convert(&program)).err();
        for mistake in mistakes.iter().flatten() {
            assert!(text.get(mistake.span.clone()).is_some(), "no such place: {}", mistake.message);
        }
        mistakes.is_none()
    };
    assemble(Syntax::Strict) | assemble(Syntax::Dialect)
}

/// Whatever is written can be read back.
fn convert(program: &Program) {
    if let Ok(stream) = write_odin(program) {
        read_odin(&stream).expect("a written stream can be read");
    }
    if !program.network_events.is_empty()
        && let Ok(asset) = write_asset(program, "Fuzzed")
    {
        let read = load(asset.as_bytes()).expect("a written asset can be read");
        assert_eq!(read.network_events, program.network_events);
    }
    let Ok(assembly) = disassemble(program) else { return };
    // This one may name types that only VRChat knows.
    let _ = print(&assembly, Syntax::Strict);
    if let Ok(text) = print(&assembly, Syntax::Dialect)
        && let Err(mistakes) = assemble_text(&text, Syntax::Dialect)
    {
        panic!("printed text is refused: {}", mistakes[0].message);
    }
}
