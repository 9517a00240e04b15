//! Renaming across a project.
//!
//! The edits are tried on a copy first. Unless the same places still name the symbol, and no file has
//! gained an error, the renaming is refused.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use udonc_sema::IMPORTED_API;
use udonc_sema::editor::{Exposure, Occurrence};
use udonc_syntax::ast::{ExprKind, PatKind};
use udonc_syntax::{FileId, Span};

use crate::position::{Edit, File, Position, Range};
use crate::snapshot::Snapshot;
use crate::words::is_name;
use crate::workspace::{Edited, Workspace};

pub struct Renaming {
    /// By path.
    pub edits: Vec<(String, Vec<Edit>)>,
    /// What outside the source still has the old name.
    pub caution: Option<String>,
}

/// Why something cannot be renamed.
#[derive(Debug)]
pub struct Refusal(String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What must be the same in a file before and after. No edit adds a line.
#[derive(Default)]
struct Census {
    lines_that_name_it: Vec<u32>,
    errors: Vec<String>,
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
        let old = self.name(start.span);
        if !is_name(new) || new == "this" {
            return Err(Refusal(format!("`{new}` cannot be a name")));
        }
        let mut edited = Edited { base: workspace, texts: IndexMap::new() };
        let (mut edits, mut before, mut anchor) = (Vec::new(), IndexMap::new(), None);
        self.search(workspace, start, &mut |snapshot, file, found| {
            before.insert(snapshot.file(file).clone(), snapshot.census(file, &found));
            // A name from `use … as` and the one that it stands for are renamed apart.
            let namesakes = found.iter().filter(|it| snapshot.name(it.span) == old);
            let changes: Vec<_> = namesakes.map(|&it| snapshot.change(it, new)).collect();
            let (File::Path(path), Some(first)) = (snapshot.file(file), changes.first()) else {
                return;
            };
            if snapshot.file(file) == self.file(self.subject) {
                anchor = Some(first.span.start + first.name_at as u32);
            }
            edited.texts.insert(path.clone(), apply(snapshot.text(file), &changes));
            let edit = |change: &Change| snapshot.lines(file).edit(change.span, &change.text);
            edits.push((path.clone(), changes.iter().map(edit).collect()));
        });
        let after = anchor.map(|at| self.census_after(&edited, at, start)).unwrap_or_default();
        match objection(&before, &after, new) {
            Some(why) => Err(Refusal(format!("cannot rename `{old}` to `{new}`: {why}"))),
            None => Ok(Renaming { edits, caution: self.caution(start) }),
        }
    }

    fn renamable(&self, position: Position) -> Result<Occurrence, Refusal> {
        let found = self.occurrence_at(position);
        let found = found.ok_or_else(|| Refusal("there is nothing to rename here".to_owned()))?;
        let name = self.name(found.span);
        let is_keyword = name == "this" || !is_name(self.analysis.sources().snippet(found.span));
        let is_users = matches!(self.identity(found.symbol).map(|it| it.file), Some(File::Path(path)) if !path.ends_with(IMPORTED_API));
        let why = match self.analysis.exposure(found.symbol) {
            _ if is_keyword => "is part of the language",
            _ if !is_users => "belongs to the library",
            Exposure::File => "is named after its file: rename that",
            Exposure::Foreign => "is the name that VRChat or another program uses",
            Exposure::None | Exposure::Inspector | Exposure::Entry => return Ok(found),
        };
        Err(Refusal(format!("`{name}` {why}")))
    }

    fn caution(&self, renamed: Occurrence) -> Option<String> {
        let old = self.name(renamed.span);
        match self.analysis.exposure(renamed.symbol) {
            Exposure::Inspector => Some(format!(
                "To keep the values that scenes have for `{old}`, add `#[renamed_from(\"{old}\")]` before you save."
            )),
            Exposure::Entry => Some(format!(
                "UI events and programs from other compilers that call `{old}` need the new name too."
            )),
            _ => None,
        }
    }

    /// A shorthand is written out, since only one of its two meanings changes its name.
    fn change(&self, Occurrence { span, symbol }: Occurrence, new: &str) -> Change {
        let Some(whole) = self.shorthand(span) else {
            return Change { span, text: new.to_owned(), name_at: 0 };
        };
        let snippet = |span| self.analysis.sources().snippet(span);
        if self.analysis.is_member(symbol) {
            return Change { span: whole, text: format!("{new}: {}", snippet(whole)), name_at: 0 };
        }
        let start = format!("{}: {}", snippet(span), snippet(whole.before().to(span.before())));
        Change { span: whole, name_at: start.len(), text: start + new }
    }

    /// The whole of `x` or `ref mut x` in a struct's braces, if `name` is its `x`.
    fn shorthand(&self, name: Span) -> Option<Span> {
        let ast = self.analysis.ast(name.file)?;
        let literals = ast.exprs().flat_map(|(_, expr)| match &expr.kind {
            ExprKind::Struct { fields, .. } => &fields[..],
            _ => &[],
        });
        let patterns = ast.pats().flat_map(|pat| match &pat.kind {
            PatKind::Struct { fields, .. } => &fields[..],
            _ => &[],
        });
        let literals = literals.map(|field| (field.name.span, ast[field.value].span));
        let mut fields =
            literals.chain(patterns.map(|field| (field.name.span, ast[field.pat].span)));
        fields.find(|&(label, value)| label == name && value.start <= name.start).map(|it| it.1)
    }

    fn census(&self, file: FileId, found: &[Occurrence]) -> Census {
        let all = self.analysis.diagnostics().iter();
        let errors = all.filter(|it| it.is_error() && it.primary.span.file == file);
        Census {
            lines_that_name_it: found.iter().map(|it| self.range(it.span).start.line).collect(),
            errors: errors.map(|error| error.message.clone()).collect(),
        }
    }

    /// `anchor` is where this file first has the new name.
    fn census_after(
        &self,
        edited: &Edited,
        anchor: u32,
        old: Occurrence,
    ) -> IndexMap<File, Census> {
        let mut all = IndexMap::new();
        let Some(after) = Snapshot::new(edited, self.file(self.subject)) else { return all };
        let kind = self.analysis.kind(old.symbol);
        if let Some(start) =
            after.occurrences_at(anchor).find(|it| after.analysis.kind(it.symbol) == kind)
        {
            after.search(edited, start, &mut |snapshot, file, found| {
                all.insert(snapshot.file(file).clone(), snapshot.census(file, &found));
            });
        }
        all
    }
}

struct Change {
    span: Span,
    text: String,
    /// Where the new name is in `text`.
    name_at: usize,
}

fn apply(text: &str, changes: &[Change]) -> Arc<str> {
    let mut text = text.to_owned();
    changes.iter().rev().for_each(|change| text.replace_range(change.span.range(), &change.text));
    text.into()
}

fn objection(
    before: &IndexMap<File, Census>,
    after: &IndexMap<File, Census>,
    new: &str,
) -> Option<String> {
    let new_error = after.iter().find_map(|(file, after)| {
        let before = before.get(file).filter(|before| before.errors.len() < after.errors.len())?;
        after.errors.iter().find(|error| !before.errors.contains(error)).or(after.errors.last())
    });
    let lines = |all: &IndexMap<File, Census>, file| {
        all.get::<File>(file).map(|it| it.lines_that_name_it.clone()).unwrap_or_default()
    };
    let has_moved =
        before.keys().chain(after.keys()).any(|it| lines(before, it) != lines(after, it));
    let clash = || format!("it would be confused with another `{new}`");
    new_error.cloned().or_else(|| has_moved.then(clash))
}
