//! What is offered at the cursor, and what taking it does.

use serde_json::{Value, json};
use udonc_tests::editor::edited;

use super::{Editor, editor_trials, list, string};

editor_trials![
    "completion",
    locals_come_first_and_only_while_in_scope,
    members_follow_the_type,
    members_of_other_behaviours,
    paths_and_imports,
    types_patterns_and_labels,
    half_typed_code_is_no_obstacle,
    unitys_spelling_finds_ours,
    events_come_with_their_parameters,
    every_event_makes_a_valid_handler,
    calls_get_their_parentheses,
    an_unimported_type_brings_its_use,
    keywords_macros_and_attributes,
    nothing_is_offered_where_no_name_can_stand,
];

const ITEMS: &str = "
struct Point { x: f32, y: f32 }
impl Point {
    const ZERO: Point = Point { x: 0.0, y: 0.0 };
    fn new() -> Point { Point::ZERO }
    /// How far it is from zero.
    fn length(&self) -> f32 { self.x + self.y }
    fn scale(&mut self, by: f32) { self.x *= by; }
}
enum Mood { Calm, Wary(i32) }
pub let hinge: Transform;
";

impl Editor {
    fn items(&mut self, source: &str) -> Vec<Value> {
        list(&self.with(source).ask("completion")["items"]).to_vec()
    }

    fn labels(&mut self, source: &str) -> Vec<String> {
        self.items(source).iter().map(|it| string(&it["label"]).to_owned()).collect()
    }

    /// Each of `wanted` is offered, unless it starts with `-`, when it is not.
    #[track_caller]
    fn offers(&mut self, source: &str, wanted: &str) {
        let labels = self.labels(source);
        for word in wanted.split(' ') {
            let is_offered = labels.iter().any(|label| label == word.trim_start_matches('-'));
            assert_eq!(is_offered, !word.starts_with('-'), "`{word}` in {source}\n{labels:?}");
        }
    }

    #[track_caller]
    fn offers_in_body(&mut self, body: &str, wanted: &str) {
        self.offers(&format!("on start() {{\n    {body}\n}}\n{ITEMS}"), wanted);
    }

    /// The source after the first item has been taken.
    #[track_caller]
    fn accept(&mut self, source: &str) -> String {
        let item = self.items(source).into_iter().next().expect(source);
        let mut edits = item["additionalTextEdits"].as_array().cloned().unwrap_or_default();
        edits.push(item["textEdit"].clone());
        edited(&source.replace('‸', ""), &edits)
    }
}

fn locals_come_first_and_only_while_in_scope(editor: &mut Editor) {
    let body = "let near = 1; { let gone = 2; } for step in 0..3 { ‸ } let later = 3;";
    editor.offers_in_body(body, "near step hinge Point Some Vector3 sleep this -gone -later");
    let items = editor.items("let sum = 0;\nfn f(size: u8) { let speed = 1.5; s‸ }");
    assert_eq!(
        [0, 1, 2].map(|at| &items[at]["detail"]),
        ["let size: u8", "let speed: f32", "let sum: i32"]
    );
}

fn members_follow_the_type(editor: &mut Editor) {
    editor.offers_in_body("Point::new().‸", "x y length scale -new -ZERO -hinge");
    editor.offers_in_body("hinge.‸", "position rotate game_object name get_component -x");
    editor.offers_in_body("hinge.position.‸", "x magnitude -rotate");
    editor.offers_in_body("vec![1].‸", "push len iter sort clone -map");
    editor.offers_in_body("[Point::new()].iter().map(|p| p.‸);", "x length");
    editor.offers_in_body("let pair = (1, 2.0); pair.‸", "0 1 -2");
    editor.offers_in_body("let pair = (1, 2.0); pair.1.‸", "sqrt -pow");
    editor.offers_in_body("this.‸", "hinge transform take_ownership");
    editor.offers("fn f<T: Iterator>(all: &mut T) { all.‸ }", "next map -push");
    let length = &editor.items(&format!("fn f(p: Point) {{ p.len‸ }}{ITEMS}"))[0];
    assert_eq!(length["detail"], "fn length(&self) -> f32");
    assert_eq!(length["documentation"]["value"], "How far it is from zero.");
}

fn members_of_other_behaviours(editor: &mut Editor) {
    editor.save("door.ud", "pub let angle = 1.0;\npub fn saved() {}");
    editor.open("door.ud", "pub let angle = 1.0;\npub fn unsaved() {}\nfn private() {}");
    let source = "use door::Door;\npub let door: Door;\non start() { door.‸ }";
    editor.offers(source, "angle unsaved game_object -saved -private");
}

fn paths_and_imports(editor: &mut Editor) {
    editor.offers_in_body("Point::‸", "new ZERO length -x");
    editor.offers_in_body("let mood = Mood::‸", "Calm Wary");
    editor.offers_in_body("Vector3::‸", "new lerp");
    editor.offers_in_body("KeyCode::Sp‸", "Space -Escape");
    editor.offers_in_body("f32::‸", "MAX");
    editor.offers_in_body("Box::‸", "new");
    editor.offers("fn f<T: DoubleEndedIterator>(a: T::‸) {}", "Item -next");
    editor.offers_in_body("std::mem::‸", "swap take");
    editor.save("util.ud", "pub fn ease() {}\nfn hidden() {}\npub struct Curve;");
    editor.offers("use ‸", "util std crate -main -Vec");
    editor.save("Score Board.ud", "pub fn reset() {}");
    editor.offers("use crate::‸", "util score_board");
    editor.offers("use score_board::‸", "reset");
    editor.offers("use util::‸", "ease Curve -hidden");
    editor.offers("use std::collections::{HashMap, ‸};", "VecDeque");
    editor.offers("use util::*;\nfn f() { ‸ }", "ease -hidden");
}

fn types_patterns_and_labels(editor: &mut Editor) {
    editor.offers_in_body("let a = 1; let b: ‸", "Point i32 Vec Transform -a -hinge -if");
    editor.offers("fn f<Item>(a: Vec<‸>) {}", "Item bool");
    editor.offers("pub let sound: Audio‸", "AudioSource");
    editor.offers_in_body("match Mood::Calm { ‸ }", "Mood::Calm Mood::Wary -hinge");
    editor.offers_in_body("if let ‸ = Some(1) {}", "Some None");
    editor.offers_in_body("let p = Point { x: 1.0, ‸ };", "y -x -hinge");
    editor.offers_in_body("let Point { ‸ } = Point::new();", "x y");
    editor.offers("let mut open = true;\non change(‸) {}", "open -Vec");
}

fn half_typed_code_is_no_obstacle(editor: &mut Editor) {
    for body in [
        "hinge.‸\n    println!(\"next\");",
        "hinge.‸\n    let next = 1;",
        "if hinge.‸",
        "if true { let a = (1 + hinge.‸",
        "missing(1, hinge.‸",
        "let broken = ;\n    hinge.‸",
        "println!(\"{} {}\", hinge.‸);",
        "assert_eq!(hinge.‸",
        "for a in hinge.‸",
        "match 1 { 0 => hinge.‸ }",
        "let s = \"扉🚪\"; hinge.po‸sition",
    ] {
        editor.offers_in_body(body, "position");
    }
    editor.offers("pub let hinge: Transform;\nstruct {\n}\non start() {\n    hinge.‸", "position");
    editor.offers_in_body("let 得点 = 1; println!(\"{得‸}\");", "得点");
}

fn unitys_spelling_finds_ours(editor: &mut Editor) {
    for (typed, ours) in [
        ("this.game_object.SetActive", "set_active"),
        ("this.gameObj", "game_object"),
        ("this.transform.localPosition", "local_position"),
        ("this.GetComponent", "get_component"),
        ("Time::deltaTime", "delta_time"),
        ("vec![1].Count", "len"),
        ("let a: float", "f32"),
    ] {
        let first = &editor.items(&format!("on start() {{ {typed}‸ }}"))[0];
        assert_eq!(first["label"], ours);
        // An editor drops an item whose text does not match.
        assert!(
            string(&first["filterText"]).starts_with(typed.rsplit(['.', ':', ' ']).next().unwrap())
        );
    }
}

fn events_come_with_their_parameters(editor: &mut Editor) {
    let handler = "on player_joined(player: Player) {\n\t$0\n}";
    for typed in ["on player_j‸", "on OnPlayerJoined‸", "OnPlayerJoined‸", "player_j‸"] {
        assert_eq!(
            editor.accept(&format!("{typed}\nfn next() {{}}")),
            format!("{handler}\nfn next() {{}}")
        );
    }
    assert_eq!(editor.accept("on inter‸() {}"), "on interact() {}");
    editor.offers("on start() {}\non ‸", "update change -start -fn");
}

/// Without snippets, too.
fn every_event_makes_a_valid_handler(_: &mut Editor) {
    let editor = &mut Editor::uninitialised();
    editor.client.initialize(None, json!({}));
    let events = editor.items("on ‸").into_iter().filter(|it| it["label"] != "change");
    let handler = |it: Value| {
        format!("on {}\n", string(&it["textEdit"]["newText"]).replace("{}", "{ todo!() }"))
    };
    let source: String = events.map(handler).collect();
    assert!(source.lines().count() > 100 && !source.contains('$'));
    let codes = editor.with(&source).codes();
    assert!(codes.iter().all(|code| code.starts_with('W')), "{codes:?}");
}

fn calls_get_their_parentheses(editor: &mut Editor) {
    for (typed, whole) in [
        ("Point::new().sca‸", "Point::new().scale($0)"),
        ("Point::new().len‸", "Point::new().length()$0"),
        ("Point::new().len‸()", "Point::new().length()"),
        ("\"🚪\".to_upp‸", "\"🚪\".to_uppercase()$0"),
    ] {
        let within = |body| format!("fn f() {{ {body} }}{ITEMS}");
        assert_eq!(editor.accept(&within(typed)), within(whole));
    }
    assert_eq!(editor.accept("use std::mem::swa‸;"), "use std::mem::swap;");
}

fn an_unimported_type_brings_its_use(editor: &mut Editor) {
    assert_eq!(
        editor.accept("//! Scores.\n\n/// By name.\n#[hide]\npub let all: HashMa‸"),
        "//! Scores.\n\nuse std::collections::HashMap;\n\n/// By name.\n#[hide]\npub let all: HashMap"
    );
    editor.save("front_door.ud", "on interact() {}");
    assert_eq!(
        editor.accept("pub let a: FrontD‸"),
        "use front_door::FrontDoor;\n\npub let a: FrontDoor"
    );
}

fn keywords_macros_and_attributes(editor: &mut Editor) {
    editor.offers_in_body("‸", "let match println! send! -struct");
    editor.offers("‸", "fn let on struct -match -Vec");
    editor.offers("struct A;\nimpl A {\n    ‸\n}", "fn const -let -struct");
    editor.offers("#[‸]\nlet a = 1;", "sync header -fn");
    editor.offers("#[derive(Clone, ‸)]\nstruct A;", "Debug -sync");
    editor.offers_in_body("send!(‸)", "All Owner -hinge");
}

fn nothing_is_offered_where_no_name_can_stand(editor: &mut Editor) {
    for body in [
        "// hinge.‸",
        "/*\n‸\n*/",
        "\"hinge.‸\"",
        "let a = 1.‸",
        "let n‸ = Mood::Calm;",
        "12‸",
        "unknown.‸",
    ] {
        assert_eq!(editor.labels(&format!("on start() {{\n{body}\n}}{ITEMS}")), [""; 0], "{body}");
    }
    for typed in ["for a in 0..‸", "let a:‸"] {
        let context = json!({ "context": { "triggerKind": 2, "triggerCharacter": "." } });
        let found = editor.with(&format!("fn f() {{ {typed} }}")).try_ask("completion", context);
        assert_eq!(found.unwrap()["items"], json!([]));
    }
}
