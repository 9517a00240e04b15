//! What the editor and the server tell each other at the start.

use gen_lsp_types as lsp;
use serde_json::{Value, json};

use super::uri;

/// What the editor can do.
#[derive(Default)]
pub(super) struct Editor {
    pub(super) takes_snippets: bool,
    /// Whether a parameter may be given by its place in the signature.
    pub(super) takes_offsets: bool,
    pub(super) can_watch_files: bool,
}

impl Editor {
    /// Reads only what it needs, so that nothing else in `initialize` can be a reason to fail.
    pub(super) fn new(params: &Value) -> Editor {
        let has = |path: &str| params["capabilities"].pointer(path) == Some(&Value::Bool(true));
        let parameters = "/textDocument/signatureHelp/signatureInformation/parameterInformation";
        Editor {
            takes_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            takes_offsets: has(&format!("{parameters}/labelOffsetSupport")),
            can_watch_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
        }
    }
}

/// The paths of the folders that `initialize` names.
pub(super) fn folders(params: &Value) -> Vec<String> {
    let uris = match params["workspaceFolders"].as_array() {
        Some(folders) => folders.iter().map(|folder| &folder["uri"]).collect(),
        None => vec![&params["rootUri"]],
    };
    uris.into_iter().filter_map(Value::as_str).map(|it| uri::to_path(&it.into())).collect()
}

pub(super) fn initialize_result() -> Value {
    json!({
        "serverInfo": { "name": "udonc", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            // With whole texts, a message that is lost does no lasting harm.
            "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Full, "save": true },
            "completionProvider": { "triggerCharacters": [".", ":"] },
            "hoverProvider": true,
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": { "prepareProvider": true },
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": { "codeActionKinds": [lsp::CodeActionKind::QuickFix] },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        },
    })
}

/// Asks to hear of the changes that other programs make.
pub(super) fn watch_files() -> lsp_server::Request {
    let watchers = ["**/*.ud", "**/udonc.toml"].map(|glob| json!({ "globPattern": glob }));
    let registration = json!({
        "id": "sources",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": watchers },
    });
    let params = json!({ "registrations": [registration] });
    lsp_server::Request::new(0.into(), "client/registerCapability".to_owned(), params)
}
