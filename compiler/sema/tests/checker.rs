//! What the golden programs and the diagnostics cannot show: exported symbols, and huge inputs.

use std::fmt::Write;

use udonc_sema::{Checked, Files, check};
use udonc_syntax::{Diagnostic, SourceMap};

struct NoFiles;

impl Files for NoFiles {
    fn read(&mut self, _: &str) -> Option<String> {
        None
    }
}

fn run(text: &str) -> (Option<Checked>, Vec<Diagnostic>) {
    let mut sources = SourceMap::new();
    let root = sources.add("door_lock.ud", text);
    check(root, &mut sources, &mut NoFiles)
}

fn error_codes(text: &str) -> Vec<&'static str> {
    run(text).1.iter().filter(|found| found.is_error()).map(|error| error.code).collect()
}

/// The lines that `line` gives for 1 to `count`.
fn repeat(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).fold(String::new(), |mut text, index| {
        writeln!(text, "{}", line(index)).unwrap();
        text
    })
}

#[test]
fn a_behaviour_exports_its_handlers_and_public_functions() {
    let text = "on player_joined(who: Player) {} pub fn add(points: i32) -> i32 { points }";
    let checked = run(text).0.unwrap();
    let [joined, add] = &checked.behaviour().entries[..] else { panic!("two entries") };
    assert_eq!(checked.behaviour().name, "DoorLock");
    assert_eq!(
        (&*joined.export, &*joined.param_symbols[0]),
        ("_onPlayerJoined", "onPlayerJoinedPlayer")
    );
    assert_eq!((&*add.export, &*add.param_symbols[0]), ("_add", "__add__0_points"));
    assert_eq!(add.result_symbol.as_deref(), Some("__add__result"));
}

#[test]
fn a_long_body_checks() {
    let lets = repeat(3000, |n| format!("let x{n} = x{} + 1; v.push(Some(x{n}));", n - 1));
    assert_eq!(
        error_codes(&format!("fn main() {{ let mut v = vec![]; let x0 = 0; {lets} }}")),
        [""; 0]
    );
}

#[test]
fn a_long_chain_of_adaptors_checks() {
    let chain = ".map(|x| x + 1).filter(|x| *x > 0)".repeat(40);
    assert_eq!(
        error_codes(&format!("fn main() {{ let _: Vec<u8> = (0..9){chain}.collect(); }}")),
        [""; 0]
    );
}

#[test]
fn long_chains_of_items_check() {
    let aliases = repeat(2000, |n| format!("type T{} = T{n};", n - 1));
    let constants = repeat(2000, |n| format!("const C{}: usize = C{n};", n - 1));
    let imports = repeat(2000, |n| format!("use U{n} as U{};", n - 1));
    let ends = "type T2000 = u8; const C2000: usize = 1; struct U2000; fn f(_: [T0; C0], _: U0) {}";
    assert_eq!(error_codes(&[&aliases, &constants, &imports, ends].concat()), [""; 0]);
}

#[test]
fn long_chains_of_definitions_check() {
    let structs = repeat(10_000, |n| format!("struct S{n}(S{});", n - 1));
    let traits = repeat(10_000, |n| format!("trait T{n}: T{} {{}}", n - 1));
    let ends = "struct S0; trait T0 {} fn f(_: S10000) {}";
    assert_eq!(error_codes(&[&structs, &traits, ends].concat()), [""; 0]);
}

#[test]
fn types_that_double_are_refused() {
    let aliases = repeat(64, |n| format!("type T{n} = (T{0}, T{0});", n - 1));
    assert_eq!(error_codes(&format!("type T0 = u8; {aliases}"))[0], "E0217");
    let variables = repeat(64, |n| format!("let mut x{n} = None;"));
    let links = repeat(63, |n| format!("x{n} = Some((x{0}, x{0}));", n + 1));
    assert_eq!(error_codes(&format!("fn main() {{ {variables} {links} }}")), ["E0217"]);
}

#[test]
fn bounds_that_branch_without_end_are_refused() {
    let text = "trait A {} impl<T> A for T where (T,): A, [T; 1]: A {}
                fn f(_: impl A) {} fn main() { f(1u8) }";
    assert_eq!(error_codes(text), ["E0301"]);
}

#[test]
fn each_broken_glob_is_one_error() {
    assert_eq!(error_codes(&repeat(40, |n| format!("use m{n}::*;"))), ["E0102"; 40]);
}
