//! The command as a user meets it: in a process of its own, in a scratch folder.

use std::fs;

use crate::folder::{Folder, folder_trials};
use crate::support::udonc_command;

const HELLO: &str = "on start() { println!(\"hello\"); }\n";
const COUNTER: &str = "pub let step = 1;
let mut total = 0;
on interact() { total += step; println!(\"{total}\"); }
pub fn add(points: i32, team: &str) { total += points; println!(\"{team} {total}\"); }
";

folder_trials![
    "command_line",
    build_writes_an_asset_that_runs,
    a_missing_file_is_named,
    mistakes_name_the_place_and_keep_the_old_output,
    a_halt_names_its_line,
    wrong_usage_is_status_two,
    two_inputs_cannot_share_an_output,
    a_folder_builds_its_behaviours_only,
    a_submodule_is_checked_within_its_parent,
    events_and_fields_are_typed,
    an_event_goes_by_its_handlers_name,
    our_own_asset_is_imported_with_its_parameters,
    only_the_log_is_on_standard_output,
    json_has_the_place_and_the_fix,
    output_that_is_lost_is_an_error,
    other_encodings_are_read_or_named,
    a_flood_of_errors_is_cut,
    golden_tests_diff_and_bless,
    test_functions_are_filtered_and_show_a_halt,
    a_failing_seed_is_shown_and_replays,
    the_test_library_cannot_be_built,
    assembly_makes_the_round_trip,
];

fn build_writes_an_asset_that_runs(folder: &Folder) {
    folder.write("hello.ud", HELLO);
    folder.udonc(0, &["check", "hello.ud"]);
    assert_eq!(folder.read("build/hello.asset"), None);
    folder.udonc(0, &["build", "hello.ud"]);
    folder.udonc(0, &["build", "hello.ud", "-O0", "-o", "out/other.odin"]);
    for file in ["build/hello.asset", "out/other.odin"] {
        assert_eq!(folder.udonc(0, &["run", file]).out, "hello\n");
    }
}

fn a_missing_file_is_named(folder: &Folder) {
    folder.write("world.ud", HELLO);
    for command in ["build", "check", "run", "test", "asm", "disasm"] {
        folder.udonc(1, &[command, "wrold.ud"]).says(&["wrold.ud", "`world.ud`"]);
    }
}

fn mistakes_name_the_place_and_keep_the_old_output(folder: &Folder) {
    let mistakes: [(&str, &[&str]); 4] = [
        ("on start() {\n    let x = 1\n    let y = x;\n}", &["a.ud:2:14", "`;`"]),
        ("on start() {\n    let _x: i32 = \"one\";\n}", &["a.ud:2:19", "i32"]),
        ("on intract() {}", &["a.ud:1:4", "interact"]),
        ("on player_joined(_player: i32) {}", &["a.ud:1:", "Player"]),
    ];
    folder.write("build/a.asset", "earlier");
    for (source, message) in mistakes {
        folder.write("a.ud", source);
        folder.udonc(1, &["build", "a.ud"]).says(message);
        assert_eq!(folder.read("build/a.asset").unwrap(), b"earlier");
    }
}

fn a_halt_names_its_line(folder: &Folder) {
    folder.write(
        "a.ud",
        "pub let n = 0;\non start() {\n    println!(\"before\");\n    println!(\"{}\", 1 / n);\n}",
    );
    for level in ["-O0", "-O1"] {
        let ran = folder.udonc(1, &["run", "a.ud", level]);
        ran.says(&["halted", "a.ud:4:"]);
        assert_eq!(ran.out, "before\n");
    }
}

fn wrong_usage_is_status_two(folder: &Folder) {
    folder.write("a.ud", HELLO);
    folder.udonc(2, &[]);
    folder.udonc(2, &["build"]);
    folder.udonc(2, &["build", "a.ud", "-o", "a.ud"]);
    folder.udonc(2, &["build", "a.ud", "--emit", "odin", "-o", "a.asset"]);
    assert_eq!(folder.read("a.ud").unwrap(), HELLO.as_bytes());
}

fn two_inputs_cannot_share_an_output(folder: &Folder) {
    folder.write("a/door.ud", HELLO);
    folder.write("b/door.ud", HELLO);
    folder.udonc(1, &["build", "."]).says(&["a/door.ud", "b/door.ud"]);
    folder.udonc(2, &["build", "a", "b", "-o", "one.asset"]).says(&["one.asset"]);
    assert_eq!((folder.read("build/door.asset"), folder.read("one.asset")), (None, None));
}

fn a_folder_builds_its_behaviours_only(folder: &Folder) {
    folder.write("src/util.ud", "pub fn twice(x: i32) -> i32 { x * 2 }");
    folder.write("src/door.ud", "use util::twice;\non start() { println!(\"{}\", twice(21)); }");
    folder.udonc(0, &["build", "src"]);
    assert_eq!(folder.read("build/util.asset"), None);
    assert_eq!(folder.udonc(0, &["run", "build/door.asset"]).out, "42\n");
    assert!(folder.udonc(0, &["build", "src/util.ud"]).err.contains("W0502"));
}

fn a_submodule_is_checked_within_its_parent(folder: &Folder) {
    folder.write(
        "game.ud",
        "mod rules;\nconst MAX: i32 = 3;\non start() { println!(\"{}\", rules::max()); }",
    );
    folder.write("rules.ud", "pub fn max() -> i32 { super::MAX }");
    assert_eq!(folder.udonc(0, &["build", "."]).err, "");
    folder.write("rules.ud", "pub fn max() -> i32 { super::MIN }");
    folder.udonc(1, &["check", "."]).says(&["rules.ud:1:", "MIN"]);
}

fn events_and_fields_are_typed(folder: &Folder) {
    folder.write("a.ud", COUNTER);
    folder.udonc(0, &["build", "a.ud"]);
    for file in ["a.ud", "build/a.asset"] {
        let args =
            ["run", file, "--set", "step=5", "--event", "interact", "--event", "add(-2, \"a, b\")"];
        assert_eq!(folder.udonc(0, &args).out, "5\na, b 3\n");
    }
    folder.udonc(2, &["run", "a.ud", "--event", "intract"]).says(&["`interact`"]);
    folder.udonc(2, &["run", "a.ud", "--event", "add(1)"]).says(&["add(i32, String)"]);
    folder.udonc(2, &["run", "a.ud", "--set", "step=1.5"]).says(&["`i32`"]);
    folder.udonc(2, &["run", "a.ud", "--set", "total=1"]).says(&["`total`"]);
    folder.write("b.ud", "pub let hinge: Transform;");
    folder.udonc(2, &["run", "b.ud", "--set", "hinge=1"]).says(&["`None`", "`test::add`"]);
}

fn an_event_goes_by_its_handlers_name(folder: &Folder) {
    folder.write("gift.ud", r#"on vrc_plus_mass_gift(_from: Player, n: i32) { println!("{n}"); }"#);
    let ran = folder.udonc(0, &["run", "gift.ud", "--event", "vrc_plus_mass_gift(3)"]);
    assert_eq!(ran.out, "3\n");
}

fn our_own_asset_is_imported_with_its_parameters(folder: &Folder) {
    let adder = "pub fn add(first: i32, second: i32) -> i32 { first * 10 + second }
        on start() { sleep(1.0).await; }";
    folder.write("theirs/adder.ud", adder);
    folder.udonc(0, &["build", "theirs"]);
    folder.udonc(0, &["api", "import", "build/adder.asset"]);
    assert!(!String::from_utf8(folder.read("adder.ud").unwrap()).unwrap().contains("wake"));

    let user = r#"use adder::Adder;
        #[test]
        fn adds() {
            let adder: Adder = test::add_compiled("adder", "build/adder.asset");
            test::start();
            assert_eq!(adder.add(1, 2), 12);
        }"#;
    folder.write("user.ud", user);
    assert!(folder.udonc(0, &["test", "user.ud"]).out.contains("1 passed"));
}

fn only_the_log_is_on_standard_output(folder: &Folder) {
    folder.write(
        "a.ud",
        "on start() { println!(\"log\"); warn!(\"careful\"); eprintln!(\"wrong\"); }",
    );
    let ran = folder.udonc(0, &["run", "a.ud", "--stats"]);
    assert_eq!(ran.out, "log\n");
    ran.says(&["careful\nwrong\nexterns=3 instructions=", " cost="]);
}

fn json_has_the_place_and_the_fix(folder: &Folder) {
    folder.write("a.ud", "// 扉\nlet 速さ = 1.5f;");
    let ran = folder.udonc(1, &["check", "a.ud", "--message-format", "json"]);
    let error: serde_json::Value = serde_json::from_str(ran.err.lines().next().unwrap()).unwrap();
    assert_eq!((&error["line"], &error["column"]), (&2.into(), &10.into()));
    assert_eq!(error["fix"]["replacement"], "1.5");

    let ran = folder.udonc(1, &["check", "missing.ud", "--message-format", "json"]);
    let error: serde_json::Value = serde_json::from_str(&ran.err).unwrap();
    assert!(error["message"].as_str().unwrap().contains("missing.ud"));
}

/// Only Linux has a file that is always full.
fn output_that_is_lost_is_an_error(folder: &Folder) {
    let Ok(full) = fs::File::options().write(true).open("/dev/full") else { return };
    folder.write("a.ud", HELLO);
    let mut command = udonc_command();
    command.current_dir(folder.path()).args(["run", "a.ud"]).stdout(full);
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to standard output"));
}

fn other_encodings_are_read_or_named(folder: &Folder) {
    let text = "\u{feff}on start() {\r\n    println!(\"扉\");\r\n}\r\n";
    folder.write("utf8.ud", text);
    folder.write("utf16.ud", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.write("sjis.ud", b"\n// \x94\xE0");
    folder.udonc(1, &["check", "sjis.ud"]).says(&["sjis.ud:2:4", "Shift-JIS"]);
    for file in ["utf8.ud", "utf16.ud"] {
        assert_eq!(folder.udonc(0, &["run", file]).out, "扉\n");
    }
}

fn a_flood_of_errors_is_cut(folder: &Folder) {
    folder.write("a.ud", "int x = 1;\n".repeat(500));
    folder.udonc(1, &["check", "a.ud"]).says(&["470 more errors"]);
}

fn golden_tests_diff_and_bless(folder: &Folder) {
    folder.write("a.ud", format!("// args: --event 'add(2, \"red\")'\n{COUNTER}"));
    folder.write("a.out", "blue 2\n");
    let ran = folder.udonc(1, &["test"]);
    assert!(ran.out.contains("-blue 2\n+red 2\n"), "{}", ran.out);
    folder.udonc(0, &["test", "--bless"]);
    assert_eq!(folder.read("a.out").unwrap(), b"red 2\n");
    folder.udonc(0, &["test"]);
}

fn assembly_makes_the_round_trip(folder: &Folder) {
    folder.write("a.odin", fs::read(udonc_tests::path("bench/fib/udonsharp.odin")).unwrap());
    folder.write("b.uasm", folder.udonc(0, &["disasm", "a.odin"]).out);
    folder.udonc(0, &["asm", "b.uasm", "-o", "b.odin"]);
    let [before, after] = ["a.odin", "b.odin"].map(|it| folder.udonc(0, &["run", it, "--stats"]));
    assert_eq!((before.out, before.err), (after.out, after.err));
    folder.write("bad.uasm", ".code_start\n    SHOVE, x\n.code_end");
    folder.udonc(1, &["asm", "bad.uasm"]).says(&["bad.uasm:2:5"]);
}

fn test_functions_are_filtered_and_show_a_halt(folder: &Folder) {
    let source = "let items = [4, 5]; pub fn pick(index: i32) -> i32 { items[index] }
#[test] fn adds() { assert_eq!(1 + 1, 2); }
#[test] fn picks() { let it = test::add::<Shelf>(\"top\"); test::start(); it.pick(2); }
#[test] #[should_panic] fn is_calm() {}
#[inline(never)] fn fail() { panic!() }
#[test] fn fails_last() { fail() }
";
    folder.write("shelf.ud", source);
    let filtered = folder.udonc(0, &["test", "adds"]).out;
    assert!(filtered.contains("test shelf.ud::adds ... ok"), "{filtered}");
    assert!(filtered.ends_with("1 passed; 0 failed; 3 filtered out\n"), "{filtered}");
    let out = folder.udonc(1, &["test", "shelf.ud"]).out;
    for part in [
        "`top` halted for Alice: an index is out of bounds\n  at shelf.ud:1:",
        "  at shelf.ud:3:",
        "the test should have failed",
        "  at shelf.ud:6:",
        "1 passed; 3 failed\n",
    ] {
        assert!(out.contains(part), "{out}");
    }
    folder.udonc(1, &["test", "shelv.ud"]);
}

fn a_failing_seed_is_shown_and_replays(folder: &Folder) {
    let source = fs::read_to_string(udonc_tests::path("test_functions/two_takers.ud")).unwrap();
    folder.write("two_takers.ud", source.replace("#[should_panic", "// "));
    let out = folder.udonc(1, &["test", "--filter", "slow"]).out;
    assert!(out.contains("sees `prize` pass to Carol"), "{out}");
    let (_, command) = out.split_once("help: `udonc ").unwrap();
    let arguments: Vec<_> = command.split('`').next().unwrap().split(' ').collect();
    assert_eq!(folder.udonc(1, &arguments).out, out);
}

fn the_test_library_cannot_be_built(folder: &Folder) {
    folder.write("door.ud", "on interact() {\n    test::assert_agreed();\n}\n");
    let err = folder.udonc(1, &["build", "door.ud"]).err;
    assert!(err.contains("E0602") && err.contains("door.ud:2:5"), "{err}");
}
