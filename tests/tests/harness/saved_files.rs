//! Files as people save and name them, and users' text in each format that is written.

use crate::folder::{Folder, folder_trials};

folder_trials![
    "saved_files",
    every_way_of_saving_gives_the_same_bytes,
    a_japanese_error_is_underlined_in_its_place,
    what_an_input_method_types_is_named,
    any_file_name_can_be_imported,
    an_odd_file_name_says_its_type,
    outputs_that_differ_by_case_clash,
    text_stays_text,
    an_odin_file_warns_of_what_it_loses,
    a_damaged_guid_is_refused,
];

/// The text as editors and shells write it.
fn ways_of_saving(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    vec![
        text.into(),
        text.replace("    ", "\t").into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        windows.into(),
    ]
}

fn every_way_of_saving_gives_the_same_bytes(folder: &Folder) {
    let files = [
        ("世界/udonc.toml", "# 設定\n"),
        ("世界/部品.ud", "// 部品\npub fn 倍(数: i32) -> i32 {\n    数 * 2\n}\n"),
        (
            "世界/扉/扉.ud",
            "use crate::部品::倍;\non start() {\n    println!(\"扉\n{}\", 倍(2));\n}\n",
        ),
        ("世界/扉/扉.out", "扉\n4\n"),
        ("世界/鍵.uasm", "# 鍵\n.data_start\n    s: %SystemString, \"鍵\n\"\n.data_end\n"),
    ];
    let outputs = (0..ways_of_saving("").len()).map(|way| {
        files.iter().for_each(|(name, text)| folder.write(name, &ways_of_saving(text)[way]));
        folder.udonc(0, &["build", "世界"]);
        folder.udonc(0, &["asm", "世界/鍵.uasm"]);
        assert!(folder.udonc(0, &["test", "世界"]).out.contains("1 passed"));
        ["build/扉.asset", "build/鍵.asset"].map(|name| folder.read(name).unwrap())
    });
    let outputs: Vec<_> = outputs.collect();
    assert!(outputs.iter().all(|it| *it == outputs[0]));
}

fn a_japanese_error_is_underlined_in_its_place(folder: &Folder) {
    folder.write("扉.ud", "on start() {\n\tlet 名前 = \"あい\"; let _x: i32 = 名前;\n}");
    let lines = [
        "扉.ud:2:31",
        "│     let 名前 = \"あい\"; let _x: i32 = 名前;\n",
        "│                                      ──┬─\n",
    ];
    folder.udonc(1, &["check", "扉.ud"]).says(&lines);
}

fn what_an_input_method_types_is_named(folder: &Folder) {
    for (statement, cause) in [
        ("let　a = 1;", "a full-width space"),
        ("let a = 1；", "a full-width character `；`"),
        ("let a = “b”;", "a curly quote"),
        ("let a = 2 ー 1;", "a dash `ー`"),
        ("let a = 「1」;", "a corner bracket"),
        ("ｌｅｔ a = 1;", "full-width letters"),
        ("let a1 = 1; a１;", "full-width characters: did you mean `a1`"),
    ] {
        folder.write("a.ud", format!("on start() {{ {statement} }}"));
        folder.udonc(1, &["check", "a.ud"]).says(&[cause]);
    }
    folder.write("a.uasm", ".data_start\n a: %SystemInt32， 1\n b: %SystemString, “b”\n.data_end");
    folder.udonc(1, &["asm", "a.uasm"]).says(&["a full-width character `，`", "a curly quote"]);
}

fn any_file_name_can_be_imported(folder: &Folder) {
    let names = ["Door Toggle.ud", "door-toggle.ud", "DoorToggle.ud", "DOOR_TOGGLE.UD"];
    for (project, name) in ["a", "b", "c", "d"].into_iter().zip(names) {
        folder.write(&format!("{project}/My Parts/{name}"), "pub let mut is_open = true;");
        let user = "use my_parts::door_toggle::DoorToggle;
            pub let door: DoorToggle;
            on interact() { door.is_open = false; }";
        folder.write(&format!("{project}/key.ud"), user);
        folder.udonc(0, &["check", project]);
    }
}

fn an_odd_file_name_says_its_type(folder: &Folder) {
    let source = "on interact() {} #[test] fn adds() { test::add::<Door>(\"Door\"); }";
    folder.write("01_door.ud", source);
    folder.udonc(1, &["check", "01_door.ud"]).says(&["this file's behaviour is `_01Door`"]);
    folder.write("01_door.ud", source.replace("<Door>", "<_01Door>"));
    folder.udonc(0, &["test", "01_door.ud"]);
}

fn outputs_that_differ_by_case_clash(folder: &Folder) {
    folder.write("a/door.ud", "on interact() {}");
    folder.write("b/DOOR.UD", "on interact() {}");
    folder.udonc(1, &["build", "."]).says(&["door.ud", "DOOR.UD", "would both be written"]);
}

/// Through a .NET format string, both kinds of assembly, YAML and JSON.
fn text_stays_text(folder: &Folder) {
    let source = |text: &str| {
        let literal = text.escape_default().to_string().replace('{', "{{").replace('}', "}}");
        format!("pub let n = 0; on start() {{ println!(\"{{n}}{literal}{{n}}{literal}{{n}}\"); }}")
    };
    let name = "- a #b 'c' & {d}, [e]";
    for text in ["{0} }{ {1,9:X} \\ ` ' # %, .code_end", "\"\n.data_end\t\"\r"] {
        folder.write(&format!("a/{name}.ud"), source(text));
        for format in ["asset", "uasm"] {
            folder.udonc(0, &["build", "a", "--emit", format]);
            let ran = folder.udonc(0, &["run", &format!("build/{name}.{format}")]);
            assert_eq!(ran.out, format!("0{text}0{text}0\n"));
        }
        let asset = format!("build/{name}.asset");
        folder.write("b.uasm", folder.udonc(0, &["disasm", &asset]).out);
        assert_eq!(folder.udonc(0, &["run", "b.uasm"]).out, format!("0{text}0{text}0\n"));
        let yaml = String::from_utf8(folder.read(&asset).unwrap()).unwrap();
        assert!(yaml.contains(&format!("m_Name: \"{name}\"\n")), "{yaml}");
    }
    folder.write("c.ud", r#"const C: i32 = panic!("\"}}\n\\"); on start() { println!("{C}"); }"#);
    let ran = folder.udonc(1, &["check", "c.ud", "--message-format", "json"]);
    let error: serde_json::Value = serde_json::from_str(&ran.err).unwrap();
    assert!(error["related"][0]["message"].as_str().unwrap().contains("\"}\n\\"), "{error}");
}

fn an_odin_file_warns_of_what_it_loses(folder: &Folder) {
    folder.write("a.ud", "#[network] pub fn add(points: i32) { println!(\"{points}\"); }");
    assert_eq!(folder.udonc(0, &["build", "a.ud"]).err, "");
    folder.write("a.uasm", folder.udonc(0, &["disasm", "build/a.asset"]).out);
    assert_eq!(folder.udonc(0, &["asm", "a.uasm"]).err, "");
    for (command, file) in [("build", "a.ud"), ("asm", "a.uasm")] {
        let ran = folder.udonc(0, &[command, file, "-o", "a.odin"]);
        ran.says(&["W0601", "the network metadata of `add`", file]);
    }
}

fn a_damaged_guid_is_refused(folder: &Folder) {
    folder.write("a.ud", "on interact() {}");
    folder.udonc(0, &["build", "a.ud"]);
    let asset = String::from_utf8(folder.read("build/a.asset").unwrap()).unwrap();
    let objects = "programUnityEngineObjects:\n  - {fileID: 1, guid: 0\"0, type: 2}";
    folder.write("a.asset", asset.replace("programUnityEngineObjects: []", objects));
    folder.udonc(1, &["disasm", "a.asset"]).says(&["a guid must be", "line 19"]);
}
