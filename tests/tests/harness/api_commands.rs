//! `udonc api`, and the use of what it imports.

use serde_json::{Value, json};

use crate::folder::{Folder, folder_trials};

folder_trials![
    "api_commands",
    a_query_takes_our_name_or_unitys,
    externs_are_listed_once_in_order,
    a_catalog_adds_types_members_and_events,
    a_bad_catalog_changes_nothing,
    a_damaged_import_is_named,
    a_program_becomes_an_extern_behaviour,
    the_simulator_knows_what_is_declared,
];

fn a_query_takes_our_name_or_unitys(folder: &Folder) {
    let answers = |query, part| {
        let out = folder.udonc(0, &["api", query]).out;
        assert!(out.contains(part), "expected {part:?} for {query:?} in:\n{out}");
    };
    let signature = "UnityEngineGameObject.__SetActive__SystemBoolean__SystemVoid";
    for query in
        ["set_active", "SetActive", "GameObject.SetActive", "GameObject::set_active", signature]
    {
        answers(query, "fn set_active(self, value: bool);  // may run events");
    }
    for query in ["Player", "VRCPlayerApi", "VRC.SDKBase.VRCPlayerApi"] {
        answers(query, "let display_name: String;");
    }
    answers("Text.color", "class Graphic");
    answers("OnPlayerJoined", "on player_joined(player: Player);");
    answers("Vector3", "Mul<f32>");
    answers("KeyCode.Space", "Space = 32,");
    answers("overlap_sph", "Physics::overlap_sphere\n");
    folder.udonc(1, &["api", "Quaternian"]).says(&["`Quaternian`", "`Quaternion`"]);
    folder.udonc(2, &["api"]);
}

fn externs_are_listed_once_in_order(folder: &Folder) {
    let out = folder.udonc(0, &["api", "--externs"]).out;
    let lines: Vec<_> = out.lines().collect();
    assert!(lines.is_sorted_by(|a, b| a < b) && lines.iter().all(|line| line.contains(".__")));
    assert!(lines.contains(&"UnityEngineTime.__get_deltaTime__SystemSingle"));
}

/// The catalog of an SDK that has a lamp.
fn catalog() -> String {
    fn ty(odin_name: &str, kind: &str, bases: &[&str], externs: Value) -> Value {
        json!({"odin_name": odin_name, "kind": kind, "bases": bases, "externs": externs})
    }
    fn entries(types: &[&str]) -> Value {
        json!({"parameters": Vec::from_iter(types.iter().map(|ty| ["", ty, "IN"]))})
    }
    let lamp = json!({
        "AcmeLamp.__get_Glow__SystemSingle": entries(&["AcmeLamp", "SystemSingle"]),
        "AcmeLamp.__set_Glow__SystemSingle__SystemVoid": entries(&["AcmeLamp", "SystemSingle"]),
        "AcmeLamp.__Nearest__AcmeLamp": entries(&["AcmeLamp"]),
        "AcmeLamp.__get_name__SystemString": entries(&["AcmeLamp", "SystemString"]),
        "AcmeLamp.__Broken__SystemSingle__SystemVoid": entries(&[]),
    });
    let time =
        json!({"UnityEngineTime.__set_warp__SystemSingle__SystemVoid": entries(&["SystemSingle"])});
    let types = json!({
        "AcmeLamp": ty("Acme.Lamp, Acme", "OBJECT", &["UnityEngineObject"], lamp),
        "AcmeRandom": ty("Acme.Random, Acme", "OBJECT", &[], json!({})),
        "SystemSingle": ty("System.Single, mscorlib", "PRIMITIVE", &[], json!({})),
        "SystemString": ty("System.String, mscorlib", "OBJECT", &[], json!({})),
        "UnityEngineObject": ty("UnityEngine.Object, UnityEngine.CoreModule", "OBJECT", &[], json!({})),
        "UnityEngineTime": ty("UnityEngine.Time, UnityEngine.CoreModule", "OBJECT", &[], time),
    });
    let events = json!({"_onLampLit": {"parameters": [["onLampLitLamp", "AcmeLamp"]]}});
    json!({"types": types, "events": events}).to_string()
}

const USES_LAMP: &str = "on start() { Time::set_warp(Random::value() + Time::time()); }
on lamp_lit(lamp: Lamp) {
    lamp.glow += 1.0;
    if let Some(other) = Lamp::nearest() { println!(\"{} {}\", other.name, other == lamp); }
}
pub fn named(_other: AcmeRandom) {}
";

fn a_catalog_adds_types_members_and_events(folder: &Folder) {
    folder.write("sdk.json", catalog());
    folder.write("scripts/lit.ud", USES_LAMP);
    folder.udonc(1, &["api", "import", "sdk.json"]).says(&["udonc.toml"]);
    folder.write("udonc.toml", "");
    folder.udonc(1, &["check", "."]).says(&["`Lamp`"]);
    folder.udonc(0, &["api", "import", "sdk.json"]).says(&["AcmeLamp.__Broken"]);
    let first = folder.read(".udonc/api.ud");
    folder.udonc(0, &["api", "import", "sdk.json"]);
    assert_eq!(folder.read(".udonc/api.ud"), first);

    folder.udonc(0, &["build", "."]);
    let assembly = folder.udonc(0, &["disasm", "build/lit.asset"]).out;
    for part in [
        "AcmeLamp.__set_Glow__SystemSingle__SystemVoid",
        "UnityEngineObject.__get_name",
        "onLampLitLamp",
    ] {
        assert!(assembly.contains(part), "{part}");
    }
    folder.udonc(0, &["run", "scripts/lit.ud"]);
    assert!(folder.udonc(0, &["api", "Acme.Lamp"]).out.contains("fn nearest() -> Option<Lamp>;"));
    assert!(folder.udonc(0, &["api", "--externs"]).out.contains("AcmeLamp.__Nearest__AcmeLamp\n"));
}

fn a_bad_catalog_changes_nothing(folder: &Folder) {
    folder.write("udonc.toml", "");
    let renamed = catalog().replace("Acme.Lamp,", "Acme.Other,");
    let bad: [(&[u8], &str); 4] = [
        (b"{\n  \"types\"", "line 2"),
        (b"[]", "`types`"),
        (b"\xFD7zXZ\0cut", "not a catalog"),
        (renamed.as_bytes(), "`AcmeLamp`"),
    ];
    for (contents, cause) in bad {
        folder.write("sdk.json", contents);
        folder.udonc(1, &["api", "import", "sdk.json"]).says(&["sdk.json", cause]);
    }
    assert_eq!(folder.read(".udonc/api.ud"), None);
}

fn a_damaged_import_is_named(folder: &Folder) {
    folder.write("udonc.toml", "");
    folder
        .write(".udonc/api.ud", "#[host(\"Acme.Lamp, Acme\")]\npub extern class Lamp { let = }\n");
    folder.write("lit.ud", "pub let lamp: Lamp;\n");
    folder.udonc(1, &["check", "lit.ud"]).says(&["api.ud:2:"]);
    folder.udonc(1, &["api", "Lamp"]).says(&["api.ud:2:", "api import"]);
}

/// As UdonSharp compiles `public int Add(int a, int b)`, and a `Bump()` that calls it.
const COUNTER: &str = r#".data_start
    .export stepSize
    __refl_typename: %SystemString, "Games.ScoreBoard"
    __intnl_returnJump_SystemUInt32_0: %SystemUInt32, null
    stepSize: %SystemInt32, 1
    target: %UnityEngineTransform, null
    __0___0_Add__ret: %SystemInt32, null
    __0_a__param: %SystemInt32, null
    __0_b__param: %SystemInt32, null
    __const_halt: %SystemUInt32, 0xFFFFFFFF
    __const_back: %SystemUInt32, 0x00000084
.data_end
.code_start
    .export __0_Add
    .export Bump
    .export _start
    __0_Add:
        PUSH, __const_halt
        PUSH, __0_b__param
        PUSH, __0_a__param
        PUSH, __0___0_Add__ret
        EXTERN, "SystemInt32.__op_Addition__SystemInt32_SystemInt32__SystemInt32"
        PUSH, __intnl_returnJump_SystemUInt32_0
        COPY
        JUMP_INDIRECT, __intnl_returnJump_SystemUInt32_0
    Bump:
        PUSH, __const_halt
        PUSH, __const_back
        PUSH, stepSize
        PUSH, __0_a__param
        COPY
        PUSH, stepSize
        PUSH, __0_b__param
        COPY
        JUMP, 0x00000008
        PUSH, __intnl_returnJump_SystemUInt32_0
        COPY
        JUMP_INDIRECT, __intnl_returnJump_SystemUInt32_0
    _start:
        JUMP, 0xFFFFFFFC
.code_end
"#;

const COUNTER_DECLARED: &str = r#"pub extern behaviour ScoreBoard {
    #[export_name = "stepSize"] let mut step_size: i32;
    let mut target: Option<Transform>;
    #[export_name = "__0_Add"] fn add(#[export_name = "__0_a__param"] a: i32, #[export_name = "__0_b__param"] b: i32) -> #[export_name = "__0___0_Add__ret"] i32;
    #[export_name = "Bump"] fn bump();
}
"#;

fn a_program_becomes_an_extern_behaviour(folder: &Folder) {
    folder.write("counter.uasm", COUNTER);
    folder.udonc(0, &["asm", "counter.uasm"]);
    for _ in 0..2 {
        assert_eq!(
            folder.udonc(0, &["api", "import", "build/counter.asset"]).out,
            "score_board.ud\n"
        );
    }
    let declared = String::from_utf8(folder.read("score_board.ud").unwrap()).unwrap();
    assert!(declared.ends_with(COUNTER_DECLARED), "{declared}");
    folder.write(
        "user.ud",
        "use score_board::ScoreBoard;
        pub let board: ScoreBoard;
        on start() { board.bump(); board.step_size = board.add(1, 2); }",
    );
    folder.udonc(0, &["build", "user.ud"]);
    assert!(folder.udonc(0, &["disasm", "build/user.asset"]).out.contains("\"stepSize\""));
    folder
        .udonc(1, &["api", "import", "build/counter.asset", "-o", "user.ud"])
        .says(&["user.ud", "-o"]);
}

fn the_simulator_knows_what_is_declared(folder: &Folder) {
    folder.write(
        "fog.ud",
        "on start() {
            RenderSettings::set_fog_density(0.25);
            println!(\"{}\", RenderSettings::fog_density());
        }
        on interact() { Physics::check_sphere(Vector3::zero(), 1.0); }",
    );
    assert_eq!(folder.udonc(0, &["run", "fog.ud"]).out, "0.25\n");
    folder.udonc(1, &["run", "fog.ud", "--event", "interact"]).says(&["Physics.CheckSphere"]);
}
