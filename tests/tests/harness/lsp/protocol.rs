//! A session's life, bad messages, and the spellings of a URI.

use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::{Editor, editor_trials, list, string};

editor_trials![
    "protocol",
    a_session_has_a_start_and_an_end,
    bad_messages_do_not_stop_the_server,
    windows_uris_name_one_file_however_they_are_spelt,
    a_buffer_need_not_be_a_file,
    every_request_is_answered_while_a_file_is_typed,
];

impl Editor {
    #[track_caller]
    fn is_refused(&mut self, method: &str, params: Value, code: ErrorCode) {
        assert_eq!(self.client.request(method, params).unwrap_err().code, code as i32);
    }
}

fn a_session_has_a_start_and_an_end(without_shutdown: &mut Editor) {
    let editor = &mut Editor::uninitialised();
    editor.is_refused("shutdown", Value::Null, ErrorCode::ServerNotInitialized);
    let watches =
        json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    assert_eq!(editor.client.initialize(None, watches)["positionEncoding"], "utf-16");
    assert_eq!(editor.client.request("shutdown", Value::Null).unwrap(), Value::Null);
    assert_eq!(
        editor.client.heard[0]["registrations"][0]["method"],
        "workspace/didChangeWatchedFiles"
    );
    editor.is_refused("workspace/symbol", json!({ "query": "" }), ErrorCode::InvalidRequest);
    assert_eq!(editor.client.exit(), Some(0));
    assert_eq!(without_shutdown.client.exit(), Some(1));
}

fn bad_messages_do_not_stop_the_server(editor: &mut Editor) {
    editor.client.write(b"Content-Length: 9\r\n\r\n[\"\\ud83d\"");
    editor.client.notify("textDocument/didOpen", json!({ "textDocument": 1 }));
    editor.client.notify("$/cancelRequest", json!({ "id": 99 }));
    editor.is_refused("textDocument/unheardOf", json!({}), ErrorCode::MethodNotFound);
    editor.is_refused(
        "textDocument/hover",
        json!({ "position": "here" }),
        ErrorCode::InvalidParams,
    );

    editor.with("fn f() {}\nfn g() { f");
    for (name, is_answered) in [("main.ud", true), ("nowhere.ud", false)] {
        let far = json!({ "line": 900, "character": 900 });
        let place = json!({ "textDocument": { "uri": editor.uri(name) }, "position": far });
        assert_eq!(
            editor.client.request("textDocument/hover", place).unwrap().is_object(),
            is_answered
        );
    }
}

fn windows_uris_name_one_file_however_they_are_spelt(editor: &mut Editor) {
    let door = "file:///c%3A/My%20World/%E6%89%89/Door.ud";
    editor.open(door, "pub let angle = 1.0;");
    let source =
        "use door::Door;\npub let door: Door;\non start() { println!(\"{}\", door.‸angle); }";
    assert_eq!(editor.open("file:///C:/My%20World/扉/switch.ud", source).codes(), [""; 0]);
    assert_eq!(editor.ask("definition")[0]["uri"], door);
    let edit = editor.try_ask("rename", json!({ "newName": "swing" })).unwrap();
    assert_eq!(
        edit["changes"].as_object().unwrap().keys().collect::<Vec<_>>(),
        [&editor.cursor.0, door]
    );
}

fn a_buffer_need_not_be_a_file(editor: &mut Editor) {
    editor.open("untitled:Untitled-1", "on start() { let count = 1; cou‸ }");
    assert_eq!(editor.codes(), ["E0101"]);
    assert_eq!(string(&list(&editor.ask("completion")["items"])[0]["label"]), "count");
}

fn every_request_is_answered_while_a_file_is_typed(editor: &mut Editor) {
    const SOURCE: &str = "use std::mem::{swap};\n#[derive(Clone)] enum 扉<T> { A(T), B { x: [u8; 2] } }\n\
        impl<T> 扉<T> { fn f(&self) -> bool { match self { 扉::B { x } => x[0] > 1, _ => true } } }\n\
        on start() { this.transform.rotate(1.0, 2.0, 3.0); println!(\"🚪{}\", Some(1).map(|a| a + 1).is_some()); }";
    let more = json!({ "context": { "includeDeclaration": true, "triggerKind": 1 } });
    for (end, _) in SOURCE.match_indices(['(', '.', '{', '<', ',', '|']).step_by(2) {
        editor.with(&format!("{}‸", &SOURCE[..=end]));
        for method in ["completion", "hover", "signatureHelp", "references", "documentSymbol"] {
            editor
                .try_ask(method, more.clone())
                .unwrap_or_else(|it| panic!("{method} at {end}: {it:?}"));
        }
    }
}
