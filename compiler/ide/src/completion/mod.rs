//! What could be written at the cursor.
//!
//! A copy of the file, with a made-up name at the cursor, is checked. That makes half-typed code
//! nearly whole, and the checker lists what it had to choose from when it met the name.

mod completer;
mod keywords;
mod names;

use udonc_sema::editor::{Focus, SymbolKind};

use self::completer::Completer;
use crate::position::{Edit, File, Lines, Position, Range};
use crate::snapshot::Snapshot;
use crate::words::is_word_char;
use crate::workspace::{Edited, Workspace, text_of};

/// Goes into the word at the cursor, so that it is there and is no keyword.
const MARKER: &str = "_at_cursor";

#[derive(Clone, Debug)]
pub struct Completions {
    /// What has been typed, which each item replaces.
    pub range: Range,
    /// Those that resemble it, the likeliest first.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Keyword,
    Symbol(SymbolKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    let offset = lines.offset(position);
    let cursor = Cursor::new(&text, offset);
    let range = lines.range(cursor.before.len()..offset);
    if cursor.is_in_number() || trigger == Trigger::Punctuation && !cursor.follows_separator() {
        return Some(Completions { range, items: Vec::new() });
    }
    let marked = [&text[..offset], MARKER, &text[offset..]].concat();
    let name = cursor.before.len()..marked.len() - cursor.after.len();
    let snapshot = check_marked(workspace, path, marked, name)?;
    Some(Completions { range, items: Completer::new(workspace, path, &snapshot, cursor).run() })
}

/// A `{` that is still open would swallow the items after it, so it is closed below the cursor.
fn check_marked(
    workspace: &dyn Workspace,
    path: &str,
    mut text: String,
    name: std::ops::Range<usize>,
) -> Option<Snapshot> {
    let focus = Focus::Cursor { path, start: name.start as u32, end: name.end as u32 };
    let check = |text: &str| {
        let edited = Edited { base: workspace, texts: [(path.to_owned(), text.into())].into() };
        Snapshot::with_focus(&edited, &File::Path(path.to_owned()), focus)
    };
    let snapshot = check(&text)?;
    match (snapshot.ast()?.unclosed_braces, text[name.end..].find('\n')) {
        (0, _) | (_, None) => Some(snapshot),
        (missing, Some(rest_of_line)) => {
            text.insert_str(name.end + rest_of_line, &"\n}".repeat(missing));
            check(&text)
        }
    }
}

impl Completion {
    fn new(label: &str, kind: CompletionKind) -> Completion {
        Completion {
            label: label.to_owned(),
            kind,
            detail: String::new(),
            docs: String::new(),
            matched: None,
            text: None,
            snippet: None,
            import: None,
        }
    }

    fn symbol(label: &str, kind: SymbolKind) -> Completion {
        Completion::new(label, CompletionKind::Symbol(kind))
    }
}

/// A text, divided at the word that the cursor is in.
#[derive(Clone, Copy)]
struct Cursor<'t> {
    before: &'t str,
    /// The word, as far as the cursor.
    typed: &'t str,
    /// What follows the whole word.
    after: &'t str,
}

impl<'t> Cursor<'t> {
    fn new(text: &'t str, offset: usize) -> Cursor<'t> {
        let before = text[..offset].trim_end_matches(is_word_char);
        let after = text[offset..].trim_start_matches(is_word_char);
        Cursor { before, typed: &text[before.len()..offset], after }
    }

    /// What is before the word on its line, without the indentation.
    fn line(self) -> &'t str {
        self.before.rsplit(['\n', '\r']).next().unwrap_or_default().trim_start()
    }

    /// Whether the word is a member, or a later segment of a path.
    fn follows_separator(self) -> bool {
        let before = self.before;
        before.ends_with("::") || before.ends_with('.') && !before.ends_with("..")
    }

    fn precedes_arguments(self) -> bool {
        self.after.starts_with(['(', '!']) || self.after.starts_with("::")
    }

    /// Whether it is in `12`, or after `1.`, where digits are likelier than a method.
    fn is_in_number(self) -> bool {
        let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
        let follows_integer = self.before.strip_suffix('.').is_some_and(|receiver| {
            let rest = receiver.trim_end_matches(is_word_char);
            let is_member = rest.ends_with('.') && !rest.ends_with("..");
            is_number(&receiver[rest.len()..]) && !is_member
        });
        is_number(self.typed) || self.typed.is_empty() && follows_integer
    }

    /// What lies between the `#` and the word, if that is inside an attribute.
    fn open_attribute(self) -> Option<&'t str> {
        let (_, start) = self.line().rsplit_once('#')?;
        (start.trim_start_matches('!').starts_with('[') && !start.contains(']')).then_some(start)
    }

    /// What lies between the `use` and the word, if that is inside an import.
    fn open_import(self) -> Option<&'t str> {
        self.line().trim_start_matches("pub ").strip_prefix("use ").map(str::trim_start)
    }
}
