//! What the editor asks the server.

use std::rc::Rc;

use gen_lsp_types::{self as lsp, TextDocumentPositionParams as Place};
use lsp_server::{ErrorCode, ResponseError};
use serde_json::{Value, json};
use udonc_ide::{File, OutlineItem, Position, Problem, Refusal, Snapshot, Trigger};

use super::capabilities::{self, Editor};
use super::{Answer, Phase, Server, convert, failure};

impl Server {
    pub(super) fn answer(&mut self, method: &str, params: Value) -> Answer<Value> {
        match (self.phase, method) {
            (Phase::Starting, "initialize") => {
                (self.phase, self.editor) = (Phase::Serving, Editor::new(&params));
                self.documents.folders = capabilities::folders(&params);
                Ok(capabilities::initialize_result())
            }
            (Phase::Starting, _) => {
                Err(failure(ErrorCode::ServerNotInitialized, "`initialize` must come first"))
            }
            (Phase::ShutDown, _) | (_, "initialize") => {
                Err(failure(ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            _ => self.query(method, params),
        }
    }

    fn query(&mut self, method: &str, params: Value) -> Answer<Value> {
        macro_rules! params {
            () => {
                serde_json::from_value(params)
                    .map_err(|error| failure(ErrorCode::InvalidParams, error))?
            };
        }
        Ok(match method {
            "textDocument/completion" => json!(self.completion(params!())),
            "textDocument/hover" => json!(self.hover(params!())),
            "textDocument/signatureHelp" => json!(self.signature_help(params!())),
            "textDocument/definition" => json!(self.definition(params!())),
            "textDocument/references" => json!(self.references(params!())),
            "textDocument/documentHighlight" => json!(self.highlights(params!())),
            "textDocument/prepareRename" => json!(self.prepare_rename(params!())?),
            "textDocument/rename" => json!(self.rename(params!())?),
            "textDocument/documentSymbol" => json!(self.document_symbols(params!())),
            "workspace/symbol" => json!(self.workspace_symbols(params!())),
            "textDocument/codeAction" => json!(self.quick_fixes(params!())),
            "textDocument/formatting" => json!(self.format(params!())),
            _ => return Err(failure(ErrorCode::MethodNotFound, format!("there is no `{method}`"))),
        })
    }

    fn snapshot_at(&mut self, place: &Place) -> Option<(Rc<Snapshot>, Position)> {
        let snapshot = self.snapshot(&self.documents.file(&place.text_document.uri))?;
        Some((snapshot, convert::from_position(place.position)))
    }

    fn completion(&self, params: lsp::CompletionParams) -> Option<lsp::CompletionList> {
        let Place { text_document, position } = params.text_document_position_params;
        let File::Path(path) = self.documents.file(&text_document.uri) else { return None };
        let trigger = match params.context.map(|context| context.trigger_kind) {
            Some(lsp::CompletionTriggerKind::TriggerCharacter) => Trigger::Punctuation,
            _ => Trigger::Asked,
        };
        let position = convert::from_position(position);
        let found = udonc_ide::completions(&self.documents, &path, position, trigger)?;
        Some(convert::completions(found, &self.editor))
    }

    fn hover(&mut self, place: Place) -> Option<lsp::Hover> {
        let (snapshot, position) = self.snapshot_at(&place)?;
        let hover = snapshot.hover(position)?;
        let contents = convert::markdown(hover.markdown).into();
        Some(lsp::Hover { contents, range: Some(convert::range(hover.range)) })
    }

    fn signature_help(&mut self, place: Place) -> Option<lsp::SignatureHelp> {
        let (snapshot, position) = self.snapshot_at(&place)?;
        Some(convert::signature_help(snapshot.signature_help(position)?, &self.editor))
    }

    fn definition(&mut self, place: Place) -> Option<Vec<lsp::Location>> {
        let (snapshot, position) = self.snapshot_at(&place)?;
        let found = snapshot.definitions(position);
        Some(found.iter().filter_map(|it| convert::location(&self.documents, it)).collect())
    }

    fn references(&mut self, params: lsp::ReferenceParams) -> Option<Vec<lsp::Location>> {
        let (snapshot, position) = self.snapshot_at(&params.text_document_position_params)?;
        let mut found = snapshot.references(&self.documents, position);
        found.retain(|it| params.context.include_declaration || !it.is_declaration);
        Some(
            found
                .iter()
                .filter_map(|it| convert::location(&self.documents, &it.location))
                .collect(),
        )
    }

    fn highlights(&mut self, place: Place) -> Option<Vec<lsp::DocumentHighlight>> {
        let (snapshot, position) = self.snapshot_at(&place)?;
        let highlight = |range| lsp::DocumentHighlight { range: convert::range(range), kind: None };
        Some(snapshot.highlights(position).into_iter().map(highlight).collect())
    }

    fn prepare_rename(&mut self, place: Place) -> Answer<Option<lsp::Range>> {
        let Some((snapshot, position)) = self.snapshot_at(&place) else { return Ok(None) };
        Ok(Some(convert::range(snapshot.prepare_rename(position).map_err(refused)?)))
    }

    fn rename(&mut self, params: lsp::RenameParams) -> Answer<Option<lsp::WorkspaceEdit>> {
        let Some((snapshot, position)) = self.snapshot_at(&params.text_document_position_params)
        else {
            return Ok(None);
        };
        let renaming =
            snapshot.rename(&self.documents, position, &params.new_name).map_err(refused)?;
        if let Some(message) = renaming.caution {
            let params = lsp::ShowMessageParams { kind: lsp::MessageType::Warning, message };
            self.outbox.notify::<lsp::ShowMessageNotification>(params);
        }
        Ok(Some(convert::workspace_edit(&self.documents, renaming.files)))
    }

    fn document_symbols(
        &self,
        params: lsp::DocumentSymbolParams,
    ) -> Option<Vec<lsp::DocumentSymbol>> {
        let text = self.documents.text(&self.documents.file(&params.text_document.uri))?;
        Some(udonc_ide::outline(&text).into_iter().map(convert::document_symbol).collect())
    }

    fn workspace_symbols(&self, params: lsp::WorkspaceSymbolParams) -> Vec<Value> {
        let mut symbols = Vec::new();
        for path in self.documents.all_files() {
            let file = File::Path(path);
            let Some(text) = self.documents.text(&file) else { continue };
            let uri = self.documents.uri(&file);
            walk(&udonc_ide::outline(&text), None, &mut |item, container| {
                if item.kind.is_some() && udonc_ide::resembles(&params.query, &item.name) {
                    symbols.push(convert::workspace_symbol(item, container, uri.as_ref()));
                }
            });
        }
        symbols
    }

    /// There is one style, so the editor's options do not count.
    fn format(&self, params: lsp::DocumentFormattingParams) -> Option<Vec<lsp::TextEdit>> {
        let text = self.documents.text(&self.documents.file(&params.text_document.uri))?;
        Some(udonc_ide::format(&text).into_iter().map(convert::text_edit).collect())
    }

    /// Those of every problem on the lines of the range, so that the cursor need not be exact.
    fn quick_fixes(&mut self, params: lsp::CodeActionParams) -> Option<Vec<lsp::CodeAction>> {
        let only = params.context.only;
        let is_ours =
            |it: &_| matches!(it, lsp::CodeActionKind::QuickFix | lsp::CodeActionKind::Empty);
        if only.is_some_and(|kinds| !kinds.iter().any(is_ours)) {
            return None;
        }
        let file = self.documents.file(&params.text_document.uri);
        let is_near = |problem: &&Problem| {
            let range = problem.location.range;
            problem.location.file == file
                && range.start.line <= params.range.end.line
                && params.range.start.line <= range.end.line
        };
        let problems = self.snapshot(&file)?.problems(&self.documents);
        let actions = |problem| convert::code_actions(&self.documents, problem);
        Some(problems.iter().filter(is_near).flat_map(actions).collect())
    }
}

fn refused(why: Refusal) -> ResponseError {
    failure(ErrorCode::RequestFailed, why)
}

/// Visits each item before its children, with the name of the item that it is in.
fn walk(
    items: &[OutlineItem],
    container: Option<&str>,
    visit: &mut impl FnMut(&OutlineItem, Option<&str>),
) {
    for item in items {
        visit(item, container);
        walk(&item.children, Some(&item.name), visit);
    }
}
