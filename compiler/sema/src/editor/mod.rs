//! What the checker can tell an editor: what each name means, and what could be written at a cursor.
//!
//! The answers are noted while the checker does its ordinary work, so they cannot disagree with a
//! build, and they are there whatever mistakes the program has. A build takes no notes.

mod choices;
mod describe;
mod notes;
mod signature;

use smol_str::SmolStr;
use udonc_syntax::ast::Ast;
use udonc_syntax::{Diagnostic, FileId, SourceMap, Span};

pub use self::choices::{Candidate, Choices, Closeness, Context};
pub use self::describe::{Description, Exposure, SymbolKind};
pub(crate) use self::notes::{LocalNote, Notes, Referent, Site};
pub use self::signature::Signature;
use crate::checked::check_loaded;
use crate::db::{Db, ModuleId, Res, with_stack};
use crate::{Checked, Files, validate};

/// Something that has a name. It means nothing to another [`Analysis`].
#[derive(Clone, Copy, Debug)]
pub struct Symbol(Referent);

/// A place where a symbol is declared or named.
#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    pub span: Span,
    pub symbol: Symbol,
}

/// How much of a program to analyse.
#[derive(Clone, Copy)]
pub enum Focus<'a> {
    /// All of the user's code.
    Program,
    /// Enough to tell the [`Choices`] for the name that takes exactly these bytes of a file.
    Cursor { path: &'a str, start: u32, end: u32 },
    /// The library's file with this path.
    Library(&'a str),
}

/// A program, with or without mistakes.
pub struct Analysis {
    sources: SourceMap,
    checked: Checked,
    diagnostics: Vec<Diagnostic>,
    occurrences: Vec<Occurrence>,
}

impl Analysis {
    pub fn new(root: FileId, mut sources: SourceMap, files: &mut dyn Files, focus: Focus) -> Self {
        let (mut db, syntax_errors) = Db::load(root, &mut sources, files);
        let cursor = sources.iter().find_map(|(file, source)| match focus {
            Focus::Cursor { path, start, end } if source.path == path => {
                Some(Span::new(file, start, end))
            }
            _ => None,
        });
        db.notes = Some(Notes::new(cursor));
        let is_shown = |file: FileId| match focus {
            Focus::Program => !sources[file].is_library,
            Focus::Cursor { .. } => false,
            Focus::Library(path) => sources[file].is_library && sources[file].path == path,
        };
        let (checked, diagnostics) = with_stack(|| match focus {
            Focus::Program => check_loaded(db, syntax_errors),
            Focus::Cursor { .. } => {
                validate::user_code(&db);
                (Checked::new(db), Vec::new())
            }
            Focus::Library(_) => {
                db.load_all_host_parts();
                validate::modules(&db, &|module| is_shown(db.ast(module).file));
                (Checked::new(db), Vec::new())
            }
        });
        let db = &checked.db;
        db.note_declarations(&|module: ModuleId| is_shown(db.ast(module).file));
        // What the checker spells out, such as the `get_item` of `a[i]`, has no name in the text.
        let is_name = |span: Span| {
            let is_letter =
                |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '#') || !c.is_ascii();
            let text = sources.snippet(span);
            !text.is_empty() && text.chars().all(is_letter)
        };
        let mut occurrences = db.noted_occurrences();
        occurrences.retain(|it| is_shown(it.span.file) && is_name(it.span));
        Analysis { sources, checked, diagnostics, occurrences }
    }

    pub fn sources(&self) -> &SourceMap {
        &self.sources
    }

    /// What [`check`](crate::check) reports, if the focus is the program.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The program, unless it has an error.
    pub fn checked(&self) -> Option<&Checked> {
        (!self.diagnostics.iter().any(Diagnostic::is_error)).then_some(&self.checked)
    }

    pub fn ast(&self, file: FileId) -> Option<&Ast> {
        let db = self.db();
        db.sources().map(|id| &*db[id].ast).find(|ast| ast.file == file)
    }

    /// In source order. The shorthand in `Point { x }` is two: a value, and then a member.
    pub fn occurrences(&self) -> &[Occurrence] {
        &self.occurrences
    }

    /// Every function that the name at `span` might have called, if the host has several.
    pub fn overloads(&self, span: Span) -> Vec<Symbol> {
        let overloads = self.notes().overloads.borrow();
        overloads.get(&span).into_iter().flatten().map(|&id| Symbol(Res::Fn(id).into())).collect()
    }

    /// Each event that `on` takes, apart from `change`.
    pub fn events(&self) -> Vec<Candidate> {
        let events = self.db().events.borrow();
        let event =
            |(name, &id): (&SmolStr, _)| Candidate::new(name.clone(), Res::Fn(id), Closeness::Own);
        events.iter().map(event).collect()
    }

    fn db(&self) -> &Db {
        &self.checked.db
    }

    fn notes(&self) -> &Notes {
        self.db().notes.as_ref().expect("an analysis takes notes")
    }
}
