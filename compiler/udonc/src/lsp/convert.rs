//! From the answers of `udonc_ide` to the protocol's types.

use gen_lsp_types as lsp;
use serde_json::{Value, json};
use udonc_ide::{
    Completion, CompletionKind, Completions, Edit, FileEdits, Location, OutlineItem, Overload,
    Position, Problem, QuickFix, Range, SignatureHelp, SymbolKind,
};

use super::capabilities::Editor;
use super::documents::Documents;

pub(super) fn from_position(position: lsp::Position) -> Position {
    Position { line: position.line, column: position.character }
}

pub(super) fn range(range: Range) -> lsp::Range {
    let position = |it: Position| lsp::Position { line: it.line, character: it.column };
    lsp::Range { start: position(range.start), end: position(range.end) }
}

pub(super) fn location(documents: &Documents, location: &Location) -> Option<lsp::Location> {
    Some(lsp::Location { uri: documents.uri(&location.file)?, range: range(location.range) })
}

pub(super) fn text_edit(edit: Edit) -> lsp::TextEdit {
    lsp::TextEdit { range: range(edit.range), new_text: edit.text }
}

pub(super) fn workspace_edit(documents: &Documents, files: Vec<FileEdits>) -> lsp::WorkspaceEdit {
    let changes = files.into_iter().filter_map(|FileEdits { file, edits }| {
        Some((documents.uri(&file)?, edits.into_iter().map(text_edit).collect()))
    });
    lsp::WorkspaceEdit { changes: Some(changes.collect()), ..Default::default() }
}

pub(super) fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

fn unless_empty(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}

fn documentation(docs: String) -> Option<lsp::Documentation> {
    unless_empty(docs).map(|docs| markdown(docs).into())
}

pub(super) fn diagnostic(documents: &Documents, problem: &Problem) -> lsp::Diagnostic {
    use lsp::DiagnosticSeverity::{Error, Warning};
    let related = problem.related.iter().filter_map(|note| {
        let (location, message) = (location(documents, &note.location)?, note.message.clone());
        Some(lsp::DiagnosticRelatedInformation { location, message })
    });
    lsp::Diagnostic {
        range: range(problem.location.range),
        severity: Some(if problem.is_error { Error } else { Warning }),
        code: problem.code.map(|code| code.to_owned().into()),
        source: Some("udonc".to_owned()),
        message: problem.message.clone().into(),
        tags: problem.is_needless.then(|| vec![lsp::DiagnosticTag::Unnecessary]),
        related_information: Some(related.collect()).filter(|all: &Vec<_>| !all.is_empty()),
        ..Default::default()
    }
}

pub(super) fn code_actions(documents: &Documents, problem: &Problem) -> Vec<lsp::CodeAction> {
    let action = |(index, fix): (usize, &QuickFix)| {
        let edits = FileEdits { file: fix.file.clone(), edits: vec![fix.edit.clone()] };
        lsp::CodeAction {
            title: fix.title.clone(),
            kind: Some(lsp::CodeActionKind::QuickFix),
            diagnostics: Some(vec![diagnostic(documents, problem)]),
            is_preferred: Some(index == 0),
            edit: Some(workspace_edit(documents, vec![edits])),
            ..Default::default()
        }
    };
    problem.fixes.iter().enumerate().map(action).collect()
}

pub(super) fn completions(found: Completions, editor: &Editor) -> lsp::CompletionList {
    let item = |(index, item): (usize, Completion)| {
        let snippet = item.snippet.filter(|_| editor.takes_snippets);
        let insert_text_format = snippet.as_ref().map(|_| lsp::InsertTextFormat::Snippet);
        let text = snippet.or(item.text).unwrap_or_else(|| item.label.clone());
        lsp::CompletionItem {
            label: item.label,
            kind: Some(completion_kind(item.kind)),
            detail: unless_empty(item.detail),
            documentation: documentation(item.docs),
            sort_text: Some(format!("{index:05}")),
            filter_text: item.matched,
            insert_text_format,
            text_edit: Some(text_edit(Edit { range: found.range, text }).into()),
            additional_text_edits: item.import.map(|import| vec![text_edit(import)]),
            ..Default::default()
        }
    };
    let items = found.items.into_iter().enumerate().map(item).collect();
    // The editor knows only one spelling of each item, so it cannot narrow the list by itself.
    lsp::CompletionList { is_incomplete: true, items, ..Default::default() }
}

fn completion_kind(kind: CompletionKind) -> lsp::CompletionItemKind {
    use lsp::CompletionItemKind as Kind;
    let CompletionKind::Symbol(kind) = kind else { return Kind::Keyword };
    match kind {
        SymbolKind::Module => Kind::Module,
        SymbolKind::Struct | SymbolKind::Type => Kind::Struct,
        SymbolKind::Enum => Kind::Enum,
        SymbolKind::Variant => Kind::EnumMember,
        SymbolKind::Trait => Kind::Interface,
        SymbolKind::Class => Kind::Class,
        SymbolKind::TypeParameter => Kind::TypeParameter,
        SymbolKind::Function => Kind::Function,
        SymbolKind::Method => Kind::Method,
        SymbolKind::Event => Kind::Event,
        SymbolKind::Constant => Kind::Constant,
        SymbolKind::Field => Kind::Field,
        SymbolKind::Property => Kind::Property,
        SymbolKind::Local => Kind::Variable,
    }
}

pub(super) fn signature_help(help: SignatureHelp, editor: &Editor) -> lsp::SignatureHelp {
    let signature = |Overload { signature, params, docs }| {
        let units = |end: usize| signature[..end].encode_utf16().count() as u32;
        let param = |bytes: std::ops::Range<usize>| lsp::ParameterInformation {
            label: match editor.takes_offsets {
                true => (units(bytes.start), units(bytes.end)).into(),
                false => signature[bytes].to_owned().into(),
            },
            documentation: None,
        };
        lsp::SignatureInformation {
            parameters: Some(params.into_iter().map(param).collect()),
            label: signature,
            documentation: documentation(docs),
            active_parameter: None,
        }
    };
    lsp::SignatureHelp {
        signatures: help.overloads.into_iter().map(signature).collect(),
        active_signature: Some(help.active_overload as u32),
        active_parameter: Some((help.active_param as u32).into()),
    }
}

pub(super) fn document_symbol(item: OutlineItem) -> lsp::DocumentSymbol {
    #[expect(deprecated, reason = "the field has to be given, and the type has no default")]
    lsp::DocumentSymbol {
        name: item.name,
        detail: unless_empty(item.detail),
        kind: symbol_kind(item.kind),
        tags: None,
        deprecated: None,
        range: range(item.range),
        selection_range: range(item.name_range),
        children: Some(item.children.into_iter().map(document_symbol).collect()),
    }
}

/// The item without its children, as `workspace/symbol` lists it.
pub(super) fn workspace_symbol(
    item: &OutlineItem,
    container: Option<&str>,
    uri: Option<&lsp::Uri>,
) -> Value {
    json!({
        "name": item.name,
        "kind": symbol_kind(item.kind),
        "containerName": container,
        "location": { "uri": uri, "range": range(item.name_range) },
    })
}

fn symbol_kind(kind: Option<SymbolKind>) -> lsp::SymbolKind {
    use lsp::SymbolKind as Kind;
    let Some(kind) = kind else { return Kind::Object };
    match kind {
        SymbolKind::Module => Kind::Module,
        SymbolKind::Struct => Kind::Struct,
        SymbolKind::Enum => Kind::Enum,
        SymbolKind::Variant => Kind::EnumMember,
        SymbolKind::Trait => Kind::Interface,
        SymbolKind::Class => Kind::Class,
        SymbolKind::Type | SymbolKind::TypeParameter => Kind::TypeParameter,
        SymbolKind::Function => Kind::Function,
        SymbolKind::Method => Kind::Method,
        SymbolKind::Event => Kind::Event,
        SymbolKind::Constant => Kind::Constant,
        SymbolKind::Field => Kind::Field,
        SymbolKind::Property => Kind::Property,
        SymbolKind::Local => Kind::Variable,
    }
}
