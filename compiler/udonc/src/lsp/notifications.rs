//! What the editor tells the server.

use std::sync::Arc;

use gen_lsp_types::{self as lsp, TextDocumentContentChangeEvent as Change};
use lsp_server::Notification;
use serde_json::{Value, from_value};
use udonc_ide::Lines;

use super::{Phase, Server, capabilities, convert, transport, uri};

impl Server {
    pub(super) fn handle_notification(&mut self, Notification { method, params }: Notification) {
        if self.phase == Phase::Serving
            && let Err(error) = self.apply(&method, params)
        {
            transport::log(&format!("skipped `{method}`: {error}"));
        }
    }

    fn apply(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        match method {
            "initialized" if self.editor.can_watch_files => {
                self.outbox.send(capabilities::watch_files());
            }
            "textDocument/didOpen" => self.open(from_value(params)?),
            "textDocument/didChange" => self.change(from_value(params)?),
            "textDocument/didClose" => self.close(from_value(params)?),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.schedule_checks(None)
            }
            "workspace/didChangeWorkspaceFolders" => self.change_folders(from_value(params)?),
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, params: lsp::DidOpenTextDocumentParams) {
        let lsp::TextDocumentItem { uri, text, version, .. } = params.text_document;
        self.documents.open(uri.clone(), text, version);
        self.schedule_checks(Some(self.documents.file(&uri)));
    }

    fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let uri = &params.text_document.text_document_identifier.uri;
        let Some(document) = self.documents.get_mut(uri) else { return };
        for change in params.content_changes {
            document.text = match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => whole.text.into(),
                Change::TextDocumentContentChangePartial(part) => {
                    replace(&document.text, part.range, &part.text)
                }
            };
        }
        document.version = params.text_document.version;
        let file = document.file.clone();
        self.schedule_checks(Some(file));
    }

    fn close(&mut self, params: lsp::DidCloseTextDocumentParams) {
        let Some(document) = self.documents.close(&params.text_document.uri) else { return };
        self.snapshots.shift_remove(&document.file);
        self.forget_problems(&document.file);
    }

    fn change_folders(&mut self, params: lsp::DidChangeWorkspaceFoldersParams) {
        let folders = &mut self.documents.folders;
        folders.retain(|it| params.event.removed.iter().all(|gone| uri::to_path(&gone.uri) != *it));
        folders.extend(params.event.added.iter().map(|folder| uri::to_path(&folder.uri)));
    }
}

fn replace(text: &Arc<str>, range: lsp::Range, new: &str) -> Arc<str> {
    let lines = Lines::new(text.clone());
    let [start, end] = [range.start, range.end].map(|it| lines.offset(convert::from_position(it)));
    [&text[..start], new, &text[end.max(start)..]].concat().into()
}
