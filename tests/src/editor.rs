//! An editor's side of the Language Server Protocol, for tests and benchmarks of `udonc lsp`.

use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

/// Only a server that has hung takes this long.
const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Client {
    server: Child,
    input: ChildStdin,
    output: Receiver<Message>,
    last_id: i32,
    /// The text and version of each open document, by URI.
    documents: HashMap<String, (String, i32)>,
    /// The latest `publishDiagnostics` for each URI.
    published: HashMap<String, Value>,
    /// The parameters of the server's other notifications and requests.
    pub heard: Vec<Value>,
}

impl Client {
    /// Starts `server`, which has yet to be initialised.
    pub fn spawn(server: &mut Command) -> Client {
        let server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut server = server.expect("the server can be run");
        let input = server.stdin.take().expect("a pipe");
        let mut pipe = BufReader::new(server.stdout.take().expect("a pipe"));
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut pipe) {
                _ = sender.send(message);
            }
        });
        let (documents, published, heard) = Default::default();
        Client { server, input, output, last_id: 0, documents, published, heard }
    }

    /// Gives the server's capabilities.
    pub fn initialize(&mut self, root: Option<&str>, capabilities: Value) -> Value {
        let params = json!({ "processId": null, "rootUri": root, "capabilities": capabilities });
        let result = self.request("initialize", params).expect("the server starts");
        self.notify("initialized", json!({}));
        result["capabilities"].clone()
    }

    pub fn process_id(&self) -> u32 {
        self.server.id()
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).expect("the server is reading");
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params).into());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.last_id += 1;
        self.send(Request::new(self.last_id.into(), method.to_owned(), params).into());
        loop {
            if let Some(response) = self.receive() {
                assert_eq!(response.id, self.last_id.into());
                return response.response_result;
            }
        }
    }

    /// Asks about a byte offset of an open document. `more` has any further parameters.
    pub fn request_at(
        &mut self,
        method: &str,
        uri: &str,
        offset: usize,
        mut more: Value,
    ) -> Result<Value, ResponseError> {
        more["textDocument"] = json!({ "uri": uri });
        more["position"] = position(self.text(uri).expect("an open document"), offset);
        self.request(&format!("textDocument/{method}"), more)
    }

    /// Opens the document, or replaces its text.
    pub fn type_in(&mut self, uri: &str, text: &str) {
        let version = self.documents.get(uri).map_or(1, |(_, version)| version + 1);
        self.documents.insert(uri.to_owned(), (text.to_owned(), version));
        if version == 1 {
            let document = json!({ "uri": uri, "languageId": "ud", "version": 1, "text": text });
            self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        } else {
            self.send_changes(uri, json!([{ "text": text }]));
        }
    }

    /// Replaces some bytes of an open document, and sends only that.
    pub fn edit(&mut self, uri: &str, bytes: std::ops::Range<usize>, new: &str) {
        let (text, version) = self.documents.get_mut(uri).expect("an open document");
        let range =
            json!({ "start": position(text, bytes.start), "end": position(text, bytes.end) });
        text.replace_range(bytes, new);
        *version += 1;
        self.send_changes(uri, json!([{ "range": range, "text": new }]));
    }

    pub fn close(&mut self, uri: &str) {
        self.documents.remove(uri);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    }

    pub fn text(&self, uri: &str) -> Option<&str> {
        self.documents.get(uri).map(|(text, _)| text.as_str())
    }

    /// Waits until the document's present version has diagnostics that `are_awaited`.
    pub fn diagnostics(&mut self, uri: &str, are_awaited: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let version = json!(self.documents.get(uri).map(|(_, version)| version));
        loop {
            let current = self.published.get(uri).filter(|it| it["version"] == version);
            match current.and_then(|it| it["diagnostics"].as_array()) {
                Some(all) if are_awaited(all) => return all.clone(),
                _ => assert!(self.receive().is_none(), "a response to no request"),
            }
        }
    }

    /// Sends `exit`, and gives the server's exit status.
    pub fn exit(&mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().expect("the server was started").code()
    }

    fn send_changes(&mut self, uri: &str, changes: Value) {
        let document = json!({ "uri": uri, "version": self.documents[uri].1 });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    fn send(&mut self, message: Message) {
        message.write(&mut self.input).expect("the server is reading");
    }

    fn receive(&mut self) -> Option<lsp_server::Response> {
        let message = self.output.recv_timeout(TIMEOUT);
        match message.unwrap_or_else(|error| panic!("{error}, after {:#?}", self.published)) {
            Message::Response(response) => return Some(response),
            Message::Notification(it) if it.method == "textDocument/publishDiagnostics" => {
                self.published.insert(it.params["uri"].as_str().expect("a URI").into(), it.params);
            }
            Message::Notification(Notification { params, .. })
            | Message::Request(Request { params, .. }) => self.heard.push(params),
        }
        None
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

pub fn uri(path: &Path) -> String {
    let path = path.to_str().expect("a path in Unicode").replace('\\', "/");
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~:".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    format!("file:///{}", path.trim_start_matches('/').bytes().map(escape).collect::<String>())
}

fn position(text: &str, offset: usize) -> Value {
    let (line, before) = text[..offset].split('\n').enumerate().last().expect("a line");
    json!({ "line": line, "character": before.encode_utf16().count() })
}

/// The bytes of `text` that a range of the protocol covers. It must lie within its lines.
pub fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |position: &Value| {
        let [line, column] =
            ["line", "character"].map(|it| position[it].as_u64().expect("a number") as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let units: Vec<_> =
            text[start..].lines().next().unwrap_or_default().encode_utf16().collect();
        start + String::from_utf16(&units[..column]).expect("whole characters").len()
    };
    offset(&range["start"])..offset(&range["end"])
}

/// `text` after a list of the protocol's edits.
pub fn edited(text: &str, edits: &[Value]) -> String {
    let mut edits: Vec<_> =
        edits.iter().map(|it| (bytes(text, &it["range"]), &it["newText"])).collect();
    edits.sort_by_key(|(range, _)| range.start);
    assert!(edits.is_sorted_by(|a, b| a.0.end <= b.0.start), "edits overlap");
    let mut text = text.to_owned();
    for (range, new) in edits.into_iter().rev() {
        text.replace_range(range, new.as_str().expect("a text"));
    }
    text
}
