//! `udonc new` and `udonc unity`. The package itself is tested under Mono, in `compiler/unity/tests`.

use std::fs;
use std::time::{Duration, SystemTime};

use base64::Engine;
use serde_json::{Value, json};

use crate::folder::{Folder, folder_trials};

const PACKAGE: &str = "私の World/Packages/com.udonc.unity";

folder_trials![
    "unity",
    a_new_project_passes_its_test,
    a_new_project_replaces_nothing,
    installing_again_changes_only_what_is_ours,
    only_a_unity_project_is_installed_into,
    a_description_has_the_program_that_build_writes,
    a_description_has_every_public_symbol_once,
    a_failure_is_described_with_the_files_that_could_mend_it,
];

fn describe(folder: &Folder, status: i32, file: &str) -> Value {
    serde_json::from_str(&folder.udonc(status, &["unity", "describe", file]).out).unwrap()
}

fn a_new_project_passes_its_test(folder: &Folder) {
    folder.udonc(0, &["new", "私の World/Assets/Scripts"]);
    assert_eq!(folder.udonc(0, &["build", "私の World"]).err, "");
    assert!(folder.udonc(0, &["test", "私の World"]).out.contains("1 passed"));
    folder.udonc(1, &["new", "私の World/Assets/Scripts"]).says(&["already a project"]);
}

fn a_new_project_replaces_nothing(folder: &Folder) {
    folder.write("door.ud", "mine");
    folder.udonc(1, &["new", "door.ud"]).says(&["this is a file"]);
    folder.udonc(0, &["new", "."]);
    assert_eq!(folder.read("door.ud").unwrap(), b"mine");
    assert!(folder.read("udonc.toml").is_some());
}

fn installing_again_changes_only_what_is_ours(folder: &Folder) {
    let file = |name: &str| format!("{PACKAGE}/{name}");
    folder.write("私の World/Assets/scene.unity", "");
    folder.udonc(0, &["unity", "install", "私の World"]).says(&["Worlds SDK"]);
    let compiler = folder.read("私の World/UserSettings/udonc-path.txt").unwrap();
    assert!(fs::exists(String::from_utf8(compiler).unwrap().trim_end()).unwrap());

    // A file that is written again loses this time, however coarse the system's clock.
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let unchanged = folder.path().join(file("Editor.meta"));
    fs::File::options().write(true).open(&unchanged).unwrap().set_modified(long_ago).unwrap();
    let importer = folder.read(&file("Editor/UdImporter.cs"));
    folder.write(&file("Editor/UdImporter.cs"), "an earlier version");
    folder.write(&file("Editor/Old.cs"), "an earlier version");
    folder.write(&file("Editor/Mine.cs"), "the user's");
    folder.write(&file(".installed"), "Editor/Old.cs\n../../Assets/scene.unity\n\n");
    folder.write("私の World/Packages/com.vrchat.worlds/package.json", "{}");
    assert_eq!(folder.udonc(0, &["unity", "install", "私の World"]).err, "");
    assert_eq!(folder.read(&file("Editor/UdImporter.cs")), importer);
    assert_eq!(fs::metadata(unchanged).unwrap().modified().unwrap(), long_ago);
    assert_eq!(folder.read(&file("Editor/Old.cs")), None);
    assert!(folder.read(&file("Editor/Mine.cs")).is_some());
    assert!(folder.read("私の World/Assets/scene.unity").is_some());
}

fn only_a_unity_project_is_installed_into(folder: &Folder) {
    folder.udonc(1, &["unity", "install", "."]).says(&["not a Unity project"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

fn a_description_has_the_program_that_build_writes(folder: &Folder) {
    folder.write(
        "horn.ud",
        "/// How loud.\n#[header(\"音\")] #[range(0, 1)] #[renamed_from(\"gain\")]\n\
         pub let top_volume = 0.1;\n\
         #[network(per_second = 3)] pub fn honk(times: i32) { println!(\"{times} {top_volume}\"); }\n",
    );
    let mut behaviour = describe(folder, 0, "horn.ud")["behaviour"].take();
    folder.udonc(0, &["build", "horn.ud", "--emit", "odin"]);
    let program =
        base64::prelude::BASE64_STANDARD.decode(behaviour["program"].take().as_str().unwrap());
    assert_eq!(program.ok(), folder.read("build/horn.odin"));

    let float = "System.Single, mscorlib";
    let variable = json!({
        "symbol": "top_volume", "formerSymbols": ["gain"],
        "type": float, "arrays": [], "valueType": float, "default": 0.1,
    });
    let shape = json!({
        "kind": "value", "variable": variable, "presence": null, "isRequired": false,
        "minimum": 0.0, "maximum": 1.0, "variants": [], "behaviour": null,
    });
    let parameter = json!({ "symbol": "__honk__0_times", "type": "System.Int32, mscorlib" });
    let expected = json!({
        "name": "Horn", "traits": [], "sync": "networked", "program": null,
        "fields": [{
            "name": "top_volume", "label": "Top Volume", "tooltip": "How loud.", "header": "音",
            "shape": shape,
        }],
        "entries": [{ "name": "honk", "isEvent": false, "parameters": ["__honk__0_times"] }],
        "networkEvents": [{ "name": "honk", "perSecond": 3, "parameters": [parameter] }],
    });
    assert_eq!(behaviour, expected);
}

/// Whatever way a type is laid out, the package must write each symbol with the type that it has.
fn a_description_has_every_public_symbol_once(folder: &Folder) {
    let kinds = [
        "u8",
        "usize",
        "char",
        "String",
        "Url",
        "Any",
        "Vector3",
        "KeyCode",
        "GameObject",
        "Player",
        "Option<Transform>",
        "Shapes",
        "Option<Shapes>",
        "Mode",
        "Unit",
        "Pair<Mode>",
        "Pair<Option<AudioSource>>",
        "Pair<[f32]>",
        "Pair<Unit>",
    ];
    let mut source =
        "pub enum Mode { A = -4, B }\npub struct Unit;\npub struct Pair<T>(T, Transform);\n\
        pub let words: &[&str] = &[\"a\"];\npub let pair: Pair<i32>;\n"
            .to_owned();
    for (number, kind) in kinds.iter().enumerate() {
        source += &format!(
            "pub let one_{number}: {kind};\npub let many_{number}: [{kind}];\n\
             pub let grid_{number}: [[{kind}; 2]];\n"
        );
    }
    folder.write("shapes.ud", source);
    let behaviour = describe(folder, 0, "shapes.ud")["behaviour"].take();
    folder.udonc(0, &["build", "shapes.ud"]);
    let program = udonc_odin::load(&folder.read("build/shapes.asset").unwrap()).unwrap();

    let mut found = Vec::new();
    for field in behaviour["fields"].as_array().unwrap() {
        variables(&field["shape"], 0, &mut found);
    }
    let declared = program.symbols.exports.iter().map(|name| {
        (json!(name), json!(program.symbols.get(name).unwrap().ty.as_ref().unwrap().odin_name()))
    });
    assert_eq!(found, Vec::from_iter(declared));
}

fn variables(shape: &Value, depth: usize, found: &mut Vec<(Value, Value)>) {
    for member in shape["members"].as_array().into_iter().flatten() {
        variables(&member["shape"], depth, found);
    }
    if shape["kind"] == "array" {
        variables(&shape["element"], depth + 1, found);
    }
    for variable in [&shape["presence"], &shape["variable"]].into_iter().filter(|it| !it.is_null())
    {
        assert_eq!(variable["arrays"].as_array().unwrap().len(), depth, "{variable}");
        found.push((variable["symbol"].clone(), variable["type"].clone()));
    }
}

fn a_failure_is_described_with_the_files_that_could_mend_it(folder: &Folder) {
    folder.write("Assets/udonc.toml", "");
    folder.write("Assets/Doors/door.ud", "use crate::keys::Key;\npub let key: Key;\n");
    let description = describe(folder, 1, "Assets/Doors/door.ud");
    assert_eq!(
        (&description["behaviour"], &description["isLibrary"]),
        (&Value::Null, &json!(false))
    );
    assert_eq!(description["diagnostics"][0]["line"], 1);
    let files = description["files"].as_array().unwrap();
    assert_eq!(files[0], "Assets/Doors/door.ud");
    for file in ["keys.ud", ".udonc/api.ud", "Doors/udonc.toml", "udonc.toml"] {
        assert!(files.contains(&json!(format!("Assets/{file}"))), "{file} in {files:?}");
    }

    let missing = describe(folder, 1, "Assets/none.ud");
    assert!(missing["diagnostics"][0]["message"].as_str().unwrap().contains("no such file"));
}
