//! Renaming across a project.
//!
//! The edits are tried on a copy first. Unless the same places still name the symbol, and no
//! program that has the new name has gained an error, the renaming is refused.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use udonc_sema::IMPORTED_API;
use udonc_sema::editor::{Exposure, Occurrence, Symbol, SymbolKind};
use udonc_syntax::ast::{Ast, ExprKind, PatKind};
use udonc_syntax::is_name;
use udonc_syntax::{FileId, Span};

use crate::position::{Edit, File, Position, Range};
use crate::snapshot::Snapshot;
use crate::workspace::{Edited, Workspace};

#[derive(Clone, Debug)]
pub struct Renaming {
    pub files: Vec<FileEdits>,
    /// What outside the source still has the old name.
    pub caution: Option<String>,
}

/// The edits to one file, in the order of their places.
#[derive(Clone, Debug)]
pub struct FileEdits {
    pub file: File,
    pub edits: Vec<Edit>,
}

/// Why something cannot be renamed.
#[derive(Clone, Debug)]
pub struct Refusal(String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

/// The edits of a renaming, before they have been tried.
struct Draft<'w> {
    files: Vec<FileEdits>,
    edited: Edited<'w>,
    /// Where the edited subject first has the new name.
    anchor: Option<u32>,
    uses: Uses,
}

/// The lines of each file that name a symbol. No edit adds a line, so these must stay the same.
type Uses = IndexMap<File, Vec<u32>>;

struct Replacement {
    span: Span,
    text: String,
    /// Where the new name is in `text`.
    name_at: usize,
}

impl Snapshot {
    /// The name that a renaming at `position` would change.
    pub fn prepare_rename(&self, position: Position) -> Result<Range, Refusal> {
        Ok(self.range(self.renamable(position)?.span))
    }

    pub fn rename(
        &self,
        workspace: &dyn Workspace,
        position: Position,
        new: &str,
    ) -> Result<Renaming, Refusal> {
        let start = self.renamable(position)?;
        if !is_name(new) {
            return Err(Refusal(format!("`{new}` cannot be a name")));
        }
        let draft = self.draft(workspace, start, new);
        let why = self.objection(&draft, self.analysis.kind(start.symbol), new);
        let old = self.name(start.span);
        match why {
            Some(why) => Err(Refusal(format!("cannot rename `{old}` to `{new}`: {why}"))),
            None => Ok(Renaming { files: draft.files, caution: self.caution(start) }),
        }
    }

    fn renamable(&self, position: Position) -> Result<Occurrence, Refusal> {
        let Some(found) = self.occurrence_at(position) else {
            return Err(Refusal("there is nothing to rename here".to_owned()));
        };
        let why = match self.analysis.exposure(found.symbol) {
            _ if !is_name(self.snippet(found.span)) => "is part of the language",
            _ if !self.is_declared_by_user(found.symbol) => "belongs to the library",
            Exposure::File => "is named after its file: rename that",
            Exposure::Foreign => "is the name that VRChat or another program uses",
            Exposure::None | Exposure::Inspector | Exposure::Entry => return Ok(found),
        };
        Err(Refusal(format!("`{}` {why}", self.name(found.span))))
    }

    fn is_declared_by_user(&self, symbol: Symbol) -> bool {
        let file = self.identity(symbol).map(|identity| identity.file);
        matches!(file, Some(File::Path(path)) if !path.ends_with(IMPORTED_API))
    }

    fn caution(&self, renamed: Occurrence) -> Option<String> {
        let old = self.name(renamed.span);
        match self.analysis.exposure(renamed.symbol) {
            Exposure::Inspector => Some(format!(
                "To keep the values that scenes have for `{old}`, \
                 add `#[renamed_from(\"{old}\")]` before you save."
            )),
            Exposure::Entry => Some(format!(
                "UI events and programs from other compilers that call `{old}` \
                 need the new name too."
            )),
            _ => None,
        }
    }

    fn draft<'w>(&self, workspace: &'w dyn Workspace, start: Occurrence, new: &str) -> Draft<'w> {
        let old = self.name(start.span);
        let edited = Edited { base: workspace, texts: IndexMap::new() };
        let mut draft = Draft { files: Vec::new(), edited, anchor: None, uses: Uses::new() };
        self.search(workspace, start, &mut |snapshot, id, found| {
            let file = snapshot.file(id);
            snapshot.record_uses(&mut draft.uses, id, &found);
            // A name from `use … as` and the one that it stands for are renamed apart.
            let namesakes = found.iter().filter(|it| snapshot.name(it.span) == old);
            let all: Vec<_> = namesakes.map(|&it| snapshot.replacement(it, new)).collect();
            let (File::Path(path), Some(first)) = (file, all.first()) else { return };
            if file == self.file(self.subject) {
                draft.anchor = Some(first.span.start + first.name_at as u32);
            }
            draft.edited.texts.insert(path.clone(), apply(snapshot.text(id), &all));
            let edit = |it: Replacement| Edit { range: snapshot.range(it.span), text: it.text };
            let edits = all.into_iter().map(edit).collect();
            draft.files.push(FileEdits { file: file.clone(), edits });
        });
        draft
    }

    /// A shorthand is written out, since only one of its two meanings changes its name.
    fn replacement(&self, Occurrence { span, symbol }: Occurrence, new: &str) -> Replacement {
        let Some(whole) = self.analysis.ast(span.file).and_then(|ast| shorthand(ast, span)) else {
            return Replacement { span, text: new.to_owned(), name_at: 0 };
        };
        if self.analysis.is_member(symbol) {
            let text = format!("{new}: {}", self.snippet(whole));
            return Replacement { span: whole, text, name_at: 0 };
        }
        let modifiers = self.snippet(whole.before().to(span.before()));
        let start = format!("{}: {modifiers}", self.snippet(span));
        Replacement { span: whole, name_at: start.len(), text: start + new }
    }

    fn record_uses(&self, uses: &mut Uses, file: FileId, found: &[Occurrence]) {
        if !found.is_empty() {
            let lines = found.iter().map(|it| self.range(it.span).start.line);
            uses.insert(self.file(file).clone(), lines.collect());
        }
    }

    /// Tries the draft, which gives a symbol of that kind the name `new`.
    fn objection(&self, draft: &Draft, kind: SymbolKind, new: &str) -> Option<String> {
        let (mut uses, mut error) = (Uses::new(), None);
        if let Some(anchor) = draft.anchor
            && let Some(after) = Snapshot::new(&draft.edited, self.file(self.subject))
            && let Some(start) =
                after.occurrences_at(anchor).find(|it| after.analysis.kind(it.symbol) == kind)
        {
            after.search(&draft.edited, start, &mut |snapshot, id, found| {
                snapshot.record_uses(&mut uses, id, &found);
                if id == snapshot.subject && error.is_none() {
                    error = snapshot.error_gained_since(draft.edited.base);
                }
            });
        }
        let clash = || format!("it would be confused with another `{new}`");
        error.or_else(|| (uses != draft.uses).then(clash))
    }

    /// Errors are counted, since one that was there already may now have the new name in its message.
    fn error_gained_since(&self, earlier: &dyn Workspace) -> Option<String> {
        let errors = self.errors();
        let last = errors.last()?;
        let before = Snapshot::new(earlier, self.file(self.subject))?.errors();
        let gained = errors.iter().find(|error| !before.contains(error)).unwrap_or(last);
        (errors.len() > before.len()).then(|| gained.clone())
    }

    fn errors(&self) -> Vec<String> {
        let errors = self.analysis.diagnostics().iter().filter(|it| it.is_error());
        errors.map(|error| error.message.clone()).collect()
    }
}

/// The whole of `x` or `ref mut x` in a struct's braces, if `name` is its `x`.
fn shorthand(ast: &Ast, name: Span) -> Option<Span> {
    let literals = ast.exprs().flat_map(|(_, expr)| match &expr.kind {
        ExprKind::Struct { fields, .. } => &fields[..],
        _ => &[],
    });
    let patterns = ast.pats().flat_map(|pat| match &pat.kind {
        PatKind::Struct { fields, .. } => &fields[..],
        _ => &[],
    });
    let literals = literals.map(|field| (field.name.span, ast[field.value].span));
    let patterns = patterns.map(|field| (field.name.span, ast[field.pat].span));
    let is_shorthand = |&(label, value): &(Span, Span)| label == name && value.start <= name.start;
    literals.chain(patterns).find(is_shorthand).map(|(_, value)| value)
}

fn apply(text: &str, replacements: &[Replacement]) -> Arc<str> {
    let mut text = text.to_owned();
    for replacement in replacements.iter().rev() {
        text.replace_range(replacement.span.range(), &replacement.text);
    }
    text.into()
}
