//! Our output against that of VRChat's own assembler and serializer.

use std::fs;
use std::path::Path;

use libtest_mimic::Trial;
use udonc_asm::{Syntax, assemble, assemble_text, parse, print};
use udonc_odin::{read_odin, write_odin};

use super::{assert_survives, json, trial_per_file};

pub(super) fn trials() -> Vec<Trial> {
    let groups = [
        trial_per_file(
            "assembled",
            &udonc_tests::path("vectors/vm"),
            "uasm",
            assembles_as_vrchat_does,
        ),
        trial_per_file("rejected", &udonc_tests::path("vectors/rejected"), "uasm", is_refused),
        trial_per_file("odin", &udonc_tests::path("vectors/odin"), "odin", reads_as_vrchat_does),
    ];
    groups.into_iter().flatten().collect()
}

fn assembles_as_vrchat_does(path: &Path) {
    let source = fs::read_to_string(path).unwrap();
    let expected = fs::read(path.with_extension("odin")).unwrap();
    for syntax in [Syntax::Strict, Syntax::Dialect] {
        assert_survives(&assemble_text(&source, syntax).unwrap(), &expected);
    }
    let assembly = parse(&source, Syntax::Strict).unwrap();
    let reprinted = assemble_text(&print(&assembly, Syntax::Strict).unwrap(), Syntax::Strict);
    let (original, mut reprinted) = (assemble(&assembly).unwrap().program, reprinted.unwrap());
    reprinted.symbols.symbols.retain(|symbol| original.symbols.get(&symbol.name).is_some());
    assert!(write_odin(&reprinted).unwrap() == expected, "printing changes the program");
}

fn is_refused(path: &Path) {
    let errors = parse(&fs::read_to_string(path).unwrap(), Syntax::Strict).unwrap_err();
    assert!(!errors[0].span.is_empty() || errors[0].message.contains("end of the file"));
}

fn reads_as_vrchat_does(path: &Path) {
    let stream = fs::read(path).unwrap();
    let program = read_odin(&stream).unwrap();
    let expected = fs::read_to_string(path.with_extension("json")).unwrap();
    json::assert_describes(&serde_json::from_str(&expected).unwrap(), &program);
    assert_survives(&program, &stream);
}
