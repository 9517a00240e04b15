//! What a renaming changes, and what it refuses.

use serde_json::json;

use super::{Editor, editor_trials, string};

editor_trials![
    "rename",
    each_kind_of_name,
    shorthands_are_written_out,
    across_the_files_of_a_project,
    what_would_change_the_meaning_is_refused,
    an_error_that_only_another_file_meets_is_refused,
    what_is_not_ours_is_refused,
];

impl Editor {
    fn rename(&mut self, name: &str) -> Result<Vec<(String, String)>, String> {
        let edit = self.try_ask("rename", json!({ "newName": name }));
        edit.map(|edit| self.preview(&edit)).map_err(|error| error.message)
    }

    #[track_caller]
    fn renamed(&mut self, source: &str) -> String {
        self.with(source).rename("新").expect(source).remove(0).1
    }
}

/// Each `§` is renamed, from the first and from the last. Every `old` stays.
fn each_kind_of_name(editor: &mut Editor) {
    for template in [
        "fn f(old: i32) { let § = old; println!(\"🚪 old {§} {§:§$}\"); || §; } // old",
        "fn f(a: Option<i32>) { match (a, a) { (Some(§), _) | (_, Some(§)) => §, _ => 0 }; }",
        "let mut § = 0;\non change(§) { § += this.§; let old = 1; old; }",
        "struct §(i32); impl § { fn f(a: §) -> Self { let §(b) = a; §(b) } }",
        "enum E { § } use E::§; fn f(e: E) { match e { § => E::§ }; }",
        "trait T { fn §(&self) {} } impl T for u8 { fn §(&self) {} } fn f(a: impl T) { a.§(); T::§(1u8); }",
        "trait T { type §; } impl T for u8 { type § = u8; } fn f<A: T<§ = u8>>(a: A::§) {}",
        "const §: usize = 2; fn f(a: [u8; §]) { match 1 { § => {} _ => {} } }",
        "fn f<§>(a: §) -> § where §: Default { §::default() } fn g<old>() {}",
        "mod § { pub fn f() {} } use §::f; fn g() { §::f(); }",
        "mod m { pub fn g() {} } use m::g as §; fn f() { §(); m::g(); }",
        "fn §() {} fn f() { §(); let half = §( }",
    ] {
        for at in [template.find('§').unwrap(), template.rfind('§').unwrap()] {
            let source = [&template[..at], "‸", &template[at..]].concat().replace('§', "old");
            assert_eq!(editor.renamed(&source), template.replace('§', "新"), "{source}");
        }
    }
}

fn shorthands_are_written_out(editor: &mut Editor) {
    let source = "struct P { x: i32 } fn f(P { mut x }: P) -> P { P { x } }";
    assert_eq!(
        editor.renamed(&source.replacen("x", "‸x", 1)),
        "struct P { 新: i32 } fn f(P { 新: mut x }: P) -> P { P { 新: x } }"
    );
    assert_eq!(
        editor.renamed(&source.replace("mut x", "mut ‸x")),
        "struct P { x: i32 } fn f(P { x: mut 新 }: P) -> P { P { x: 新 } }"
    );
}

fn across_the_files_of_a_project(editor: &mut Editor) {
    let files = [
        ("door.ud", "pub let § = 1.0;\r\non start() { /* 扉 */ §; }\r\n"),
        ("main.ud", "use door::Door;\npub let door: Door;\non start() { door.‸§; }"),
        ("rooms/hall.ud", "use crate::door::Door;\nfn f(d: Door) -> f32 { d.§ }"),
    ];
    editor.save("udonc.toml", "");
    editor.save("window.ud", "pub let angle = 2.0;");
    files
        .iter()
        .for_each(|(name, text)| editor.save(name, text.replace('§', "angle").replace('‸', "")));
    let range = editor.with(&files[1].1.replace('§', "angle")).ask("prepareRename");
    assert_eq!(editor.show(&editor.cursor.0, &range), "main.ud: on start() { door.«angle»; }");

    let expected = files.map(|(name, text)| {
        (name.replace("rooms/", ""), text.replace('§', "swing").replace('‸', ""))
    });
    assert_eq!(editor.rename("swing").unwrap(), expected);
    assert!(string(&editor.client.heard[0]["message"]).contains("#[renamed_from(\"angle\")]"));
}

fn what_would_change_the_meaning_is_refused(editor: &mut Editor) {
    for (source, name, why) in [
        ("fn f() -> i32 { let ‸a = 1; let b = 2; a + b }", "b", "confused with another `b`"),
        ("let b = 1;\nfn f(‸a: i32) -> i32 { b }", "b", "confused with another `b`"),
        ("fn ‸a() {}\nfn b() {}", "b", "defined more than once"),
        ("pub fn ‸a() {}\non start() {}", "update", "which is the event"),
        ("fn ‸a() {}", "match", "cannot be a name"),
        ("fn ‸a() {}", "b() {} fn c", "cannot be a name"),
        ("fn ‸a() {}", "", "cannot be a name"),
    ] {
        let refusal = editor.with(source).rename(name).expect_err(source);
        assert!(refusal.contains(why), "{refusal}");
    }
}

/// The other file does not have the old name, and the error's place is not in it.
fn an_error_that_only_another_file_meets_is_refused(editor: &mut Editor) {
    editor.save("user.ud", "use main::S;\nimpl S { fn b(&self) {} }\non start() { S.b(); }");
    let refusal = editor.with("pub struct S;\nimpl S { pub fn ‸a(&self) {} }").rename("b");
    assert!(refusal.unwrap_err().contains("defined more than once"));
    assert!(editor.rename("c").is_ok());
}

fn what_is_not_ours_is_refused(editor: &mut Editor) {
    editor.save("door.ud", "on start() {}");
    for (source, why) in [
        ("fn f() { vec![1].‸len(); }", "library"),
        ("on ‸start() {}", "library"),
        ("struct A; impl Default for A { fn ‸default() -> A { A } }", "library"),
        ("use door::‸Door;", "its file"),
        ("struct A; impl A { fn f(&‸self) {} }", "language"),
        ("extern behaviour Video { fn ‸Play(); }", "another program"),
        ("fn f() { ‸ }", "nothing"),
    ] {
        let refusal = editor.with(source).try_ask("prepareRename", json!({})).expect_err(source);
        assert!(refusal.message.contains(why), "{source}: {}", refusal.message);
        assert_eq!(editor.rename("other"), Err(refusal.message));
    }
}
