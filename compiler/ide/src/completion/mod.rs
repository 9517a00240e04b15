//! What could be written at the cursor.
//!
//! A copy of the file, with a made-up name at the cursor, is checked. That makes half-typed code
//! nearly whole, and the checker lists what it had to choose from when it met the name.

mod names;
mod phrases;

use udonc_sema::editor::{Closeness, Focus, SymbolKind};
use udonc_syntax::ast::{ItemId, ItemKind};

use crate::position::{Edit, File, Lines, Position, Range};
use crate::snapshot::Snapshot;
use crate::words::{Likeness, is_word_char, likeness};
use crate::workspace::{Edited, Workspace, text_of};

/// Goes into the word at the cursor, so that it is there and is no keyword.
const MARKER: &str = "_at_cursor";

pub struct Completions {
    /// What has been typed, which each item replaces.
    pub range: Range,
    /// Those that resemble it, the likeliest first.
    pub items: Vec<Completion>,
}

#[derive(Default)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    /// Markdown.
    pub docs: String,
    /// The spelling that resembles what has been typed, if it is not the label.
    pub matched: Option<String>,
    /// What to insert, if it is more than the label.
    pub text: Option<String>,
    /// The same with `$0` where the cursor should end up, and `$1` where it should stop first.
    pub snippet: Option<String>,
    /// Adds the `use` that it needs.
    pub import: Option<Edit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CompletionKind {
    #[default]
    Keyword,
    Symbol(SymbolKind),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    /// The user asked, or began a word.
    Asked,
    /// The user typed a `.` or a `:`, which need not lead to a name.
    Punctuation,
}

/// `None` if the file cannot be read.
pub fn completions(
    workspace: &dyn Workspace,
    path: &str,
    position: Position,
    trigger: Trigger,
) -> Option<Completions> {
    let text = text_of(workspace, path)?;
    let lines = Lines::new(text.clone());
    let cursor = lines.offset(position);
    let before = text[..cursor].trim_end_matches(is_word_char);
    let after = text[cursor..].trim_start_matches(is_word_char);
    let (typed, range) = (&text[before.len()..cursor], lines.range(before.len()..cursor));
    let leads_to_name = before.ends_with("::") || before.ends_with('.') && !before.ends_with("..");
    if is_in_number(before, typed) || trigger == Trigger::Punctuation && !leads_to_name {
        return Some(Completions { range, items: Vec::new() });
    }
    let marked = [&text[..cursor], MARKER, &text[cursor..]].concat();
    let name = before.len()..marked.len() - after.len();
    let snapshot = &check_marked(workspace, path, marked, name)?;
    let mut list = List { workspace, path, snapshot, before, typed, after, offers: Vec::new() };
    list.fill();
    list.offers.sort_by(|a, b| (a.rank, &a.item.label).cmp(&(b.rank, &b.item.label)));
    Some(Completions { range, items: list.offers.into_iter().map(|offer| offer.item).collect() })
}

/// A `{` that is still open would swallow the items after it, so it is closed below the cursor.
fn check_marked(
    workspace: &dyn Workspace,
    path: &str,
    mut text: String,
    name: std::ops::Range<usize>,
) -> Option<Snapshot> {
    let (start, end) = (name.start as u32, name.end as u32);
    let check = |text: &str| {
        let edited = Edited { base: workspace, texts: [(path.to_owned(), text.into())].into() };
        Snapshot::with_focus(
            &edited,
            &File::Path(path.to_owned()),
            Focus::Cursor { path, start, end },
        )
    };
    let snapshot = check(&text)?;
    match (snapshot.analysis.ast(snapshot.subject)?.unclosed_braces, text[name.end..].find('\n')) {
        (0, _) | (_, None) => Some(snapshot),
        (missing, Some(rest_of_line)) => {
            text.insert_str(name.end + rest_of_line, &"\n}".repeat(missing));
            check(&text)
        }
    }
}

/// Whether the cursor is in `12`, or after `1.`, where digits are likelier than a method.
fn is_in_number(before: &str, typed: &str) -> bool {
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let after_whole_number = before.strip_suffix('.').is_some_and(|receiver| {
        let rest = receiver.trim_end_matches(is_word_char);
        is_number(&receiver[rest.len()..]) && (!rest.ends_with('.') || rest.ends_with(".."))
    });
    is_number(typed) || typed.is_empty() && after_whole_number
}

struct List<'a> {
    workspace: &'a dyn Workspace,
    path: &'a str,
    /// Of the text with the marker.
    snapshot: &'a Snapshot,
    /// The text before the word at the cursor.
    before: &'a str,
    typed: &'a str,
    /// The text after that word.
    after: &'a str,
    offers: Vec<Offer>,
}

struct Offer {
    rank: (Likeness, Closeness),
    item: Completion,
}

/// Which items may start at the cursor.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    File,
    Module,
    Members,
}

impl<'a> List<'a> {
    fn fill(&mut self) {
        let Some(ast) = self.snapshot.analysis.ast(self.snapshot.subject) else { return };
        let (line, start) = (self.line(), self.before.len());
        if ast.comments.iter().any(|comment| comment.range().contains(&start)) {
            return;
        }
        let import = line.trim_start_matches("pub ").strip_prefix("use ").map(str::trim_start);
        if let Some((_, attribute)) = line.rsplit_once('#').filter(|(_, it)| is_open_attribute(it))
        {
            self.add_attributes(attribute);
        } else if line.trim_end() == "on" {
            self.add_events("");
        } else if line.trim_end().ends_with("send!(") {
            self.add_network_targets();
        } else if import == Some("") {
            self.add_import_roots();
        } else if let ("" | "pub", Some(level)) =
            (line.trim_end(), self.level(&ast.items, Level::File))
        {
            self.add_item_keywords(level);
        } else {
            self.add_choices(import.is_some());
            if import == Some("crate::") {
                self.add_project_modules();
            }
        }
    }

    /// What is before the word on its line, without the indentation.
    fn line(&self) -> &'a str {
        self.before.rsplit(['\n', '\r']).next().unwrap_or_default().trim_start()
    }

    /// `None` if the cursor's line starts inside an item that holds no others.
    fn level(&self, items: &[ItemId], own: Level) -> Option<Level> {
        let ast = self.snapshot.analysis.ast(self.snapshot.subject)?;
        let start = (self.before.len() - self.line().len()) as u32;
        let mut items = items.iter().map(|&id| &ast[id]);
        match items.find(|it| it.span.start < start && start < it.span.end).map(|it| &it.kind) {
            None | Some(ItemKind::Missing) => Some(own),
            Some(ItemKind::Module(it)) => self.level(it.items.as_deref()?, Level::Module),
            Some(ItemKind::Impl(it)) => self.level(&it.items, Level::Members),
            Some(ItemKind::Trait(it)) => self.level(&it.items, Level::Members),
            Some(_) => None,
        }
    }

    /// How like what has been typed the nearest spelling is, and that spelling unless it is `name`.
    fn compare(&self, name: &str, spellings: Vec<String>) -> Option<(Likeness, Option<String>)> {
        let own = likeness(self.typed, name).map(|likeness| (likeness, None));
        let others =
            spellings.into_iter().filter_map(|it| Some((likeness(self.typed, &it)?, Some(it))));
        own.into_iter().chain(others).min()
    }

    fn add(&mut self, closeness: Closeness, item: Completion) {
        let likeness = likeness(self.typed, item.matched.as_ref().unwrap_or(&item.label));
        self.offers.extend(likeness.map(|likeness| Offer { rank: (likeness, closeness), item }));
    }
}

/// Whether what follows a `#` starts an attribute, and does not end it.
fn is_open_attribute(text: &str) -> bool {
    text.trim_start_matches('!').starts_with('[') && !text.contains(']')
}
