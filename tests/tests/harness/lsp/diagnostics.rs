//! Errors and warnings as the text changes, and their quick fixes.

use serde_json::{Value, json};

use super::{Editor, editor_trials, list, string};

editor_trials![
    "diagnostics",
    they_follow_the_typing,
    places_are_right_after_japanese_and_emoji,
    an_unsaved_module_counts,
    a_closed_module_shows_its_errors_until_they_are_fixed,
    an_unreadable_module_is_named,
    a_submodule_is_checked_with_its_parent,
    a_project_is_found_by_its_manifest,
    errors_of_lowering_follow,
    quick_fixes_leave_no_problem,
];

fn has_some(all: &[Value]) -> bool {
    !all.is_empty()
}

fn they_follow_the_typing(editor: &mut Editor) {
    assert_eq!(editor.with("on start() { println!(\"hi\"); }").codes(), [""; 0]);
    assert_eq!(editor.with("on start() { let a: i32 = true; }").codes(), ["E0201"]);
    assert_eq!(editor.with("on start() { let a = ").codes(), ["E0001"]);

    let uri = editor.with("on start() { let a = 1; }").uri("main.ud");
    let warning = &editor.client.diagnostics(&uri, has_some)[0];
    assert_eq!((&warning["severity"], &warning["tags"]), (&json!(2), &json!([1])));
    assert_eq!(warning["message"], "unused variable `a`\nhelp: if that is meant, write `_a`");

    editor.client.close(&uri);
    editor.client.diagnostics(&uri, <[_]>::is_empty);
}

fn places_are_right_after_japanese_and_emoji(editor: &mut Editor) {
    let source = "\u{feff}// 扉\r\non start() { let 点 = \"🚪開く\"; 点 = 点; }\r\n";
    let uri = editor.with(source).uri("main.ud");
    let error = &editor.client.diagnostics(&uri, has_some)[0];
    assert_eq!(error["range"]["start"], json!({ "line": 1, "character": 29 }));
    let related = &error["relatedInformation"][0]["location"];
    assert_eq!(
        editor.show(&uri, &related["range"]),
        "main.ud: on start() { let «点» = \"🚪開く\"; 点 = 点; }"
    );

    let at = source.rfind("点;").unwrap();
    editor.client.edit(&uri, at..at + "点".len(), "未知");
    let error = &editor.client.diagnostics(&uri, has_some)[0];
    assert!(editor.show(&uri, &error["range"]).ends_with("点 = «未知»; }"), "{error}");
}

fn an_unsaved_module_counts(editor: &mut Editor) {
    editor.save("util.ud", "pub fn old() {}");
    let main = editor.with("use util::new;\non start() { new(); }").uri("main.ud");
    assert_eq!(editor.codes(), ["E0102"]);
    editor.open("util.ud", "pub fn new() {}");
    editor.client.diagnostics(&main, <[_]>::is_empty);
    editor.client.close(&editor.uri("util.ud"));
    editor.client.diagnostics(&main, has_some);
}

fn a_closed_module_shows_its_errors_until_they_are_fixed(editor: &mut Editor) {
    editor.save("util.ud", "// 扉\r\npub fn f() -> i32 { \"🚪\" }\r\n");
    let util = editor.with("use util::f;\non start() { f(); }").uri("util.ud");
    let error = &editor.client.diagnostics(&util, has_some)[0];
    assert_eq!(editor.show(&util, &error["range"]), "util.ud: pub fn f() -> i32 { «\"🚪\"» }");

    editor.save("util.ud", "pub fn f() -> i32 { 1 }");
    let changes = json!({ "changes": [{ "uri": util, "type": 2 }] });
    editor.client.notify("workspace/didChangeWatchedFiles", changes);
    editor.client.diagnostics(&util, <[_]>::is_empty);
}

fn an_unreadable_module_is_named(editor: &mut Editor) {
    editor.save("util.ud", b"// \x94\xe0\n");
    let uri = editor.with("use util::f;").uri("main.ud");
    let all = editor.client.diagnostics(&uri, has_some);
    let message = string(&all[0]["message"]);
    assert!(message.contains("util.ud") && message.contains("Shift-JIS"), "{message}");
}

fn a_submodule_is_checked_with_its_parent(editor: &mut Editor) {
    editor.save("game.ud", "mod rules;\nconst LIMIT: i32 = 3;\non start() { rules::f(); }");
    assert_eq!(editor.open("game/rules.ud", "pub fn f() -> i32 { super::LIMIT }").codes(), [""; 0]);
    assert_eq!(
        editor.open("game/rules.ud", "pub fn f() -> bool { super::LIMIT }").codes(),
        ["E0201"]
    );
}

fn a_project_is_found_by_its_manifest(editor: &mut Editor) {
    editor.save("udonc.toml", "");
    editor.save("util.ud", "pub fn f() {}");
    editor.save("doors/front.ud", "");
    assert_eq!(
        editor.open("doors/front.ud", "use crate::util::f;\non start() { f(); }").codes(),
        [""; 0]
    );
}

fn errors_of_lowering_follow(editor: &mut Editor) {
    let uri = editor.with("on start() { test::start(); }").uri("main.ud");
    assert_eq!(editor.client.diagnostics(&uri, has_some)[0]["code"], "E0602");
    assert_eq!(editor.with("on start() {}").codes(), [""; 0]);

    // Only its use from a behaviour makes this one a mistake.
    let util = editor.open("util.ud", "pub fn begin() { test::start(); }").uri("util.ud");
    editor.with("use util::begin;\non start() { begin(); }");
    assert_eq!(editor.client.diagnostics(&util, has_some)[0]["code"], "E0602");
}

fn quick_fixes_leave_no_problem(editor: &mut Editor) {
    editor.save("door.ud", "on interact() {}");
    for (source, title) in [
        ("on start() { /* 🚪 */ this.game_object.‸SetActive(true); }", "Change to `set_active`"),
        ("let a = 0;\non start() { ‸a += 1; println!(\"{a}\"); }", "Add `mut`"),
        ("on start() {\n    ‸println!(\"a\")\n    println!(\"b\");\n}", "Add `;`"),
        ("on start() {‸\u{3000}}", "Change to an ordinary space"),
        ("on ‸OnPlayerJoined() {}", "Change to `player_joined`"),
        (
            "on player_left(‸who) { println!(\"{}\", who.display_name); }",
            "Change to `(who: Player)`",
        ),
        ("pub fn f() -> ‸HashSet<i32> { todo!() }", "Add `use std::collections::HashSet;`"),
        ("pub let door: ‸Door;", "Add `use door::Door;`"),
        ("pub enum A { B }\npub fn f() -> A { ‸B }", "Change to `A::B`"),
        (
            "pub fn f(a: Option<i32>) {\n    ‸match a {\n        None => {}\n    }\n}",
            "Add the missing arms",
        ),
    ] {
        let line = source[..source.find('‸').unwrap()].matches('\n').count();
        let start = json!({ "line": line, "character": 0 });
        let params =
            json!({ "range": { "start": start, "end": start }, "context": { "diagnostics": [] } });
        let actions = editor.with(source).try_ask("codeAction", params).unwrap();
        let action = list(&actions).first().expect(source);
        assert_eq!((string(&action["title"]), string(&action["kind"])), (title, "quickfix"));
        let (_, fixed) = editor.preview(&action["edit"]).remove(0);
        assert_eq!(editor.with(&fixed).codes(), [""; 0], "{fixed}");
    }
}
