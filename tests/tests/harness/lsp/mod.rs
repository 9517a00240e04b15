//! `udonc lsp` as an editor meets it: over its standard streams, in a scratch folder.
//!
//! A `‸` in a source marks the cursor.

mod completion;
mod diagnostics;
mod formatting;
mod navigation;
mod protocol;
mod rename;

use std::fs;

use libtest_mimic::Trial;
use lsp_server::ResponseError;
use serde_json::{Value, json};
use udonc_tests::editor::{self, Client};

use crate::folder::Folder;
use crate::support::udonc_command;

/// The project is somewhere that a URI has to escape.
const PROJECT: &str = "My World/扉 100%";

pub(crate) fn trials() -> Vec<Trial> {
    let areas = [
        completion::trials,
        diagnostics::trials,
        formatting::trials,
        navigation::trials,
        protocol::trials,
        rename::trials,
    ];
    areas.into_iter().flat_map(|trials| trials()).collect()
}

macro_rules! editor_trials {
    ($area:literal, $($test:ident),* $(,)?) => {
        pub(super) fn trials() -> Vec<libtest_mimic::Trial> {
            vec![$(crate::support::asserting(
                concat!("lsp::", $area, "::", stringify!($test)),
                || $test(&mut Editor::new()),
            )),*]
        }
    };
}

use editor_trials;

struct Editor {
    client: Client,
    folder: Folder,
    /// The URI and the byte offset of the last `‸`.
    cursor: (String, usize),
}

impl Editor {
    fn new() -> Editor {
        let mut editor = Editor::uninitialised();
        let root = editor::uri(&editor.folder.path().join(PROJECT));
        let completion = json!({ "completionItem": { "snippetSupport": true } });
        let offsets = json!({ "parameterInformation": { "labelOffsetSupport": true } });
        let help = json!({ "signatureInformation": offsets });
        let capabilities =
            json!({ "textDocument": { "completion": completion, "signatureHelp": help } });
        editor.client.initialize(Some(&root), capabilities);
        editor
    }

    fn uninitialised() -> Editor {
        let (folder, mut server) = (Folder::new(), udonc_command());
        let cache = folder.path().join("cache");
        server.env("XDG_CACHE_HOME", &cache).env("LOCALAPPDATA", &cache);
        Editor { client: Client::spawn(server.arg("lsp")), folder, cursor: Default::default() }
    }

    /// A name with a `:` is a URI already.
    fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            name.into()
        } else {
            editor::uri(&self.folder.path().join(PROJECT).join(name))
        }
    }

    fn save(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.folder.write(&format!("{PROJECT}/{name}"), contents);
    }

    fn open(&mut self, name: &str, source: &str) -> &mut Editor {
        let uri = self.uri(name);
        self.client.type_in(&uri, &source.replace('‸', ""));
        self.cursor = (uri, source.find('‸').unwrap_or(0));
        self
    }

    /// Types into the file that most tests need no other than.
    fn with(&mut self, source: &str) -> &mut Editor {
        self.open("main.ud", source)
    }

    fn try_ask(&mut self, method: &str, more: Value) -> Result<Value, ResponseError> {
        self.client.request_at(method, &self.cursor.0, self.cursor.1, more)
    }

    #[track_caller]
    fn ask(&mut self, method: &str) -> Value {
        self.try_ask(method, json!({})).unwrap()
    }

    /// From the buffer if it is open, and otherwise from the disk.
    fn text(&self, uri: &str) -> String {
        let saved = || {
            let rest = uri.strip_prefix(&editor::uri(self.folder.path())).expect(uri);
            let rest = rest.replace(&editor::uri(PROJECT.as_ref())["file:///".len()..], PROJECT);
            fs::read_to_string(self.folder.path().join(&rest[1..])).unwrap()
        };
        self.client.text(uri).map_or_else(saved, str::to_owned)
    }

    /// The file's name, then the line with `«»` around the range.
    fn show(&self, uri: &str, range: &Value) -> String {
        let text = self.text(uri);
        let bytes = editor::bytes(&text, range);
        let before = text[..bytes.start].rsplit('\n').next().unwrap().trim_start();
        let after = text[bytes.end..].lines().next().unwrap_or_default();
        format!("{}: {before}«{}»{after}", uri.rsplit('/').next().unwrap(), &text[bytes])
    }

    fn show_all(&self, locations: &Value) -> Vec<String> {
        list(locations).iter().map(|it| self.show(string(&it["uri"]), &it["range"])).collect()
    }

    /// Each file that a workspace edit changes, by name, with its new text.
    fn preview(&self, edit: &Value) -> Vec<(String, String)> {
        let changes = edit["changes"].as_object().unwrap().iter();
        let changed = |(uri, edits): (&String, _)| {
            (
                uri.rsplit('/').next().unwrap().to_owned(),
                editor::edited(&self.text(uri), list(edits)),
            )
        };
        changes.map(changed).collect()
    }

    /// The codes of the diagnostics of the file with the cursor.
    fn codes(&mut self) -> Vec<String> {
        let all = self.client.diagnostics(&self.cursor.0, |_| true);
        all.iter().map(|it| string(&it["code"]).to_owned()).collect()
    }
}

#[track_caller]
fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

#[track_caller]
fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}
