//! Programs mean the same after a trip through the text that VRChat's own assembler takes.

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Failed, Trial};
use udonc::{Compilation, Loaded, Options, Scenario};
use udonc_asm::Syntax;
use udonc_codegen::Target;
use udonc_program::Program;
use udonc_tests::transcript::Transcript;
use udonc_tests::{files, same_text, stem};
use udonc_world::World;

use crate::folder::Folder;
use crate::support::{asserting, compiling};

const TARGETS: [Target; 2] = [Target::Binary, Target::Text];

pub(crate) fn trials() -> Vec<Trial> {
    let trial =
        |file: PathBuf| compiling(format!("uasm::{}", stem(&file)), move || prints_its_log(&file));
    let cases = [
        compiling("uasm::escapes", escapes),
        compiling("uasm::call_before_start", call_before_start),
        asserting("uasm::synced_defaults", synced_defaults),
        compiling("uasm::lost_defaults", lost_defaults),
    ];
    files("conformance/core", "ud").into_iter().map(trial).chain(cases).collect()
}

fn compile(text: &str, target: Target) -> Result<Compilation, udonc::Error> {
    let options = Options { target, verify: true, ..Options::default() };
    udonc::compile(Path::new("case.ud"), text, options)
}

/// Text is printed, then assembled by VRChat's rules.
fn program(source: &str, target: Target) -> Result<Program, Failed> {
    let compilation = compile(source, target)?;
    let emitted = compilation.built.ok_or_else(|| compilation.report.to_text(false))?.emitted;
    if target == Target::Binary {
        return Ok(emitted.program);
    }
    let text = udonc_asm::print(&emitted.assembly, Syntax::Strict)?;
    Ok(udonc_asm::assemble_text(&text, Syntax::Strict).map_err(|errors| format!("{errors:?}"))?)
}

fn prints_its_log(file: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(file)?;
    let loaded = Loaded::from_program(file, &program(&text, Target::Text)?)?;
    let Transcript { log, halt, .. } = Transcript::of(&loaded, &Scenario::of_source(&text)?)?;
    assert_eq!(halt, None);
    same_text(&fs::read_to_string(file.with_extension("out"))?, &log)
}

/// Sends one event to a behaviour that has not started, and checks the one line that it logs.
fn logs(source: &str, event: &str, expected: &str) -> Result<(), Failed> {
    for target in TARGETS {
        let mut world = World::new();
        let id = world.add("case", &program(source, target)?)?;
        world.send(id, event);
        let log: Vec<_> = world.take_log().iter().map(|entry| entry.text.to_string()).collect();
        assert_eq!(log, [expected], "{target:?}");
    }
    Ok(())
}

fn escapes() -> Result<(), Failed> {
    let source =
        r#"on start() {} pub fn say() { println!("\"quoted\" back\\slash \\n\n日本語 🎉"); }"#;
    logs(source, "_say", "\"quoted\" back\\slash \\n\n日本語 🎉")
}

fn call_before_start() -> Result<(), Failed> {
    let source = r#"
        use std::hint::black_box;

        on start() {}

        pub fn early() {
            let (on_time, large) = (black_box(true), black_box(5_000_000_000_i64));
            let place = black_box(Vector3::new(1.0, 2.5, 3.0));
            println!("{on_time} {large} {}", place.y);
        }
    "#;
    logs(source, "_early", "true 5000000000 2.5")
}

fn lost_defaults() -> Result<(), Failed> {
    let source =
        "pub let count = 0;\npub let speed = 2.5;\non start() { println!(\"{count} {speed}\"); }";
    let [binary, text] = TARGETS.map(|target| compile(source, target));
    assert_eq!(binary?.report.to_text(false), "");
    let warning = text?.report.to_text(false);
    assert!(warning.contains("case.ud:2:") && warning.contains("set `speed` in"), "{warning}");
    Ok(())
}

fn synced_defaults() {
    let lamp = r#"
        #[sync] let mut is_lit = true;
        on interact() { this.take_ownership(); is_lit = false; }
        pub fn shines() -> bool { is_lit }
    "#;
    let test = r#"
        extern behaviour Compiled {
            #[export_name = "_shines"] fn shines() -> #[export_name = "__shines__result"] bool;
            #[export_name = "_interact"] fn press();
        }

        #[test]
        fn a_late_joiner_keeps_the_zero_that_it_is_sent() {
            let lamp = test::add_compiled::<Compiled>("Lamp", "build/lamp.uasm");
            test::start();
            assert!(lamp.shines());
            lamp.press();
            test::assert_agreed_on(|| lamp.shines());
        }
    "#;
    let folder = Folder::new();
    folder.write("lamp.ud", lamp);
    folder.write("scene.ud", test);
    folder.udonc(0, &["build", "lamp.ud", "--emit", "uasm"]);
    assert!(folder.udonc(0, &["test", "scene.ud"]).out.contains("1 passed"));
}
