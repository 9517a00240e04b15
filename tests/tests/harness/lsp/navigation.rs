//! Hover, signature help, definitions, references and symbols.

use serde_json::{Value, json};

use super::{Editor, editor_trials, list, string};

editor_trials![
    "navigation",
    hover_shows_types_and_docs,
    signature_help_follows_the_arguments,
    signature_help_lists_the_hosts_overloads,
    definitions_in_the_file,
    definitions_in_other_files,
    definitions_in_the_library_can_be_followed_further,
    references_reach_files_that_are_not_open,
    symbols_outline_a_file_and_search_a_folder,
];

impl Editor {
    fn definition(&mut self) -> String {
        let found = self.ask("definition");
        self.show_all(&found).join("\n")
    }

    /// The active signature, with `«»` around the active parameter.
    fn signature(&mut self, source: &str) -> Option<String> {
        let help = self.with(source).ask("signatureHelp");
        let signature = &help["signatures"][help["activeSignature"].as_u64()? as usize];
        let param = &signature["parameters"][help["activeParameter"].as_u64()? as usize]["label"];
        let mut label: Vec<_> = string(&signature["label"]).chars().collect();
        label.insert(param[1].as_u64()? as usize, '»');
        label.insert(param[0].as_u64()? as usize, '«');
        Some(label.into_iter().collect())
    }
}

fn hover_shows_types_and_docs(editor: &mut Editor) {
    for (source, code, prose) in [
        ("fn f() { let mut ‸all = Vec::new(); all.push(1.5); }", "let mut all: Vec<f32>", ""),
        ("fn f() { [1u8].iter().map(|b| ‸b); broken( }", "let b: u8", ""),
        (
            "/// 扉の角度\n#[sync] pub let mut a = 9.0;\nfn f() { /*🚪*/ a‸; }",
            "#[sync] pub let mut a: f32",
            "扉の角度",
        ),
        (
            "/// Twice.\nfn f<T: Clone>(a: &T) -> T { ‸f(a) }",
            "fn f<T: Clone>(a: &T) -> T",
            "Twice.",
        ),
        ("struct P { /// Across.\n x: f32 }\nfn f(p: P) { p.‸x; }", "// in P\nx: f32", "Across."),
        ("enum E { A(i32), B }\nfn f(e: ‸E) {}", "enum E {\n    A(i32),\n    B,\n}", ""),
        ("fn f() { 1.5.‸sqrt(); }", "// in f32\nfn sqrt(self) -> f32", ""),
        ("//! A door.\non start() { ‸this; }", "this: Main", "A door."),
        (
            "fn f(t: Transform) { t.‸local_scale; }",
            "// in Transform\nlet mut local_scale: Vector3",
            "The scale relative to the parent.\n\nIn C#: `localScale`",
        ),
        (
            "on ‸avatar_changed(who: Player) {}",
            "on avatar_changed(who: Player)",
            "A player's avatar has loaded.\n\nIn C#: `OnAvatarChanged`",
        ),
    ] {
        let hover = editor.with(source).ask("hover");
        let (shown, rest) = string(&hover["contents"]["value"]).split_once("\n```").unwrap();
        assert_eq!(shown, format!("```ud\n{code}"));
        assert!(rest.contains(prose), "{rest}");
    }
    assert_eq!(editor.with("fn f() { ‸ } // f").ask("hover"), Value::Null);
}

fn signature_help_follows_the_arguments(editor: &mut Editor) {
    let (first, second) =
        ("fn add(«数: i32», b: &str) -> i32", "fn add(数: i32, «b: &str») -> i32");
    for (body, shown) in [
        ("add(‸)", Some(first)),
        ("add(1‸, \"\")", Some(first)),
        ("add(1, ‸)", Some(second)),
        ("add((1), ‸", Some(second)),
        ("add(‸", Some(first)),
        ("add(add(1, \",\"), ‸\n    let next = 1;", Some(second)),
        ("add(add(1, ‸), 2)", Some(second)),
        ("add(add(1, \"\")‸", Some(first)),
        ("println!(\"{}\", add(1, ‸));", Some(second)),
        ("vec![1].push(‸)", Some("fn push(&mut self, «item: T»)")),
        ("Some(‸)", Some("Some(«T»)")),
        ("add(1, \"\")‸", None),
        ("add‸(1, \"\")", None),
    ] {
        let source = format!("fn add(数: i32, b: &str) -> i32 {{\n    {body}\n}}");
        assert_eq!(editor.signature(&source).as_deref(), shown, "{body}");
    }
}

fn signature_help_lists_the_hosts_overloads(editor: &mut Editor) {
    let shown = editor.signature("fn f(t: Transform) { t.set_parent(t, ‸) }").unwrap();
    assert_eq!(shown, "fn set_parent(self, parent: Transform, «world_position_stays: bool»)");
    assert_eq!(list(&editor.ask("signatureHelp")["signatures"]).len(), 2);
}

/// The definition is written `«so»`.
fn definitions_in_the_file(editor: &mut Editor) {
    for marked in [
        "fn f(a: i32) { let «a» = a; let b = \"🚪\"; ‸a; }",
        "fn f(«a»: i32) { let a = ‸a; }",
        "fn f(«a»: i32) { println!(\"{a} {‸a}\"); }",
        "let mut «open» = true; on change(‸open) {}",
        "let «open» = true; on start() { this.‸open; }",
        "enum E { «A» { x: i32 } } fn f(e: E) { let E::‸A { x } = e; }",
        "struct P { «x»: i32 } fn f() -> P { P { ‸x: 1 } }",
        "fn f<«T»>(a: Vec<‸T>) {}",
        "mod «m» { pub fn g() {} } fn f() { ‸m::g() }",
        "mod m { pub fn «g»() {} } use m::g as h; fn f() { ‸h() }",
        "trait T { fn «g»(&self); } fn f(a: impl T) { a.‸g() }",
        "trait T { fn g(&self); } impl T for i32 { fn «g»(&self) {} } fn f(a: i32) { a.‸g() }",
        "trait T { fn «g»(&self); } impl T for i32 { fn ‸g(&self) {} }",
        "trait T { type «Out»; } fn f<A: T>(a: A::‸Out) {}",
        "#[network] pub fn «ring»() {} on start() { send!(All, ‸ring()); }",
        "fn «g»(a: i32) {} fn f() { ‸g(; }",
    ] {
        let found = editor.with(&marked.replace(['«', '»'], "")).definition();
        assert_eq!(found, format!("main.ud: {}", marked.replace('‸', "")));
    }
}

fn definitions_in_other_files(editor: &mut Editor) {
    editor.save("door.ud", "pub let angle = 1.0;\r\n/* 扉 */ pub fn open() {}\r\n");
    let source = "use door::Door;\npub let door: Door;\non start() { door.open(); door.angle; }";
    for (name, found) in [
        ("open", "door.ud: /* 扉 */ pub fn «open»() {}"),
        ("angle", "door.ud: pub let «angle» = 1.0;"),
        ("Door", "door.ud: «»pub let angle = 1.0;"),
        ("door", "door.ud: «»pub let angle = 1.0;"),
    ] {
        assert_eq!(editor.with(&source.replacen(name, &format!("‸{name}"), 1)).definition(), found);
    }
}

fn definitions_in_the_library_can_be_followed_further(editor: &mut Editor) {
    let push = editor.with("fn f() { vec![1].‸push(2); }").definition();
    assert!(push.starts_with("vec.ud: pub fn «push»("), "{push}");
    assert_eq!(editor.with("on ‸interact() {}").definition(), "events.ud: fn «interact»();");

    let found = editor.with("fn f(t: Transform) { t.‸local_scale; }").ask("definition");
    assert_eq!(editor.show_all(&found), ["transform.ud: let mut «local_scale»: Vector3;"]);
    let uri = string(&found[0]["uri"]);
    let text = editor.text(uri).replace("local_scale: Vector3", "local_scale: ‸Vector3");
    let vector = editor.open(uri, &text).definition();
    assert!(vector.contains("struct «Vector3»"), "{vector}");
}

fn references_reach_files_that_are_not_open(editor: &mut Editor) {
    editor.save("a/user.ud", "use super::main::ease;\nfn f() { ease(); }");
    editor.save("namesake.ud", "fn ease() { ease(); }");
    editor.with("pub fn ‸ease() {}\nfn f() { let ease = ease(); ease; } // ease");
    let [with, without] = [true, false].map(|it| {
        let found =
            editor.try_ask("references", json!({ "context": { "includeDeclaration": it } }));
        editor.show_all(&found.unwrap())
    });
    let mut expected = vec![
        "user.ud: use super::main::«ease»;",
        "user.ud: fn f() { «ease»(); }",
        "main.ud: pub fn «ease»() {}",
        "main.ud: fn f() { let ease = «ease»(); ease; } // ease",
    ];
    assert_eq!(with, expected);
    expected.remove(2);
    assert_eq!(without, expected);
    assert_eq!(list(&editor.ask("documentHighlight")).len(), 2);
}

fn symbols_outline_a_file_and_search_a_folder(editor: &mut Editor) {
    fn tree(symbols: &Value) -> String {
        let symbol = |it: &Value| {
            format!("{}[{}]", string(&it["name"]), tree(&it["children"])).replace("[]", "")
        };
        list(symbols).iter().map(symbol).collect::<Vec<_>>().join(", ")
    }
    let source = "use a::b;\npub let 扉: Transform;\nenum E { A { x: i32 }, B }\nimpl Clone for E { fn clone(&self) -> E {} }\n\
                  on change(扉) {}\nfn () {}\non start() { half(";
    let symbols = editor.with(source).ask("documentSymbol");
    assert_eq!(tree(&symbols), "扉, E[A[x], B], impl Clone for E[clone], change(扉), start");
    let shown =
        ["range", "selectionRange"].map(|it| editor.show(&editor.cursor.0, &symbols[0][it]));
    assert_eq!(shown, ["main.ud: «pub let 扉: Transform;»", "main.ud: pub let «扉»: Transform;"]);

    editor.save("deep/util.ud", "fn ease_in() {}\nfn other() {}");
    let found = editor.client.request("workspace/symbol", json!({ "query": "EaseIn" })).unwrap();
    let locations: Value = list(&found).iter().map(|it| it["location"].clone()).collect();
    assert_eq!(editor.show_all(&locations), ["util.ud: fn «ease_in»() {}"]);
}
