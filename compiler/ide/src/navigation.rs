//! From a name to its declaration, and to the other places that have it.

use std::sync::Arc;

use indexmap::IndexSet;
use udonc_sema::editor::{Occurrence, Symbol, SymbolKind};
use udonc_syntax::FileId;

use crate::position::{File, Location, Position, Range};
use crate::snapshot::Snapshot;
use crate::words::has_word;
use crate::workspace::{Workspace, text_of};

/// A place that names a symbol.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    pub location: Location,
    pub is_declaration: bool,
}

/// A symbol, in terms that every snapshot of the same text shares. A trait's item and those that
/// implement it are one.
#[derive(PartialEq)]
pub(crate) struct Identity {
    pub(crate) file: File,
    offset: u32,
    /// A behaviour and its module both start where their file does.
    kind: SymbolKind,
}

impl Snapshot {
    /// Where the name is declared. From an impl's item or a handler, what that is written for.
    pub fn definitions(&self, position: Position) -> Vec<Location> {
        let definition = |Occurrence { span, symbol }| {
            let own = self.analysis.declaration(symbol)?;
            let outer = self.analysis.implemented(symbol).filter(|_| own == span);
            Some(self.location(outer.and_then(|it| self.analysis.declaration(it)).unwrap_or(own)))
        };
        self.occurrences_at(self.offset(position)).filter_map(definition).collect()
    }

    /// The places in this file that name the same thing.
    pub fn highlights(&self, position: Position) -> Vec<Range> {
        let identity = self.occurrence_at(position).and_then(|it| self.identity(it.symbol));
        let found = identity.iter().flat_map(|it| self.occurrences_of(it, self.subject));
        found.map(|it| self.range(it.span)).collect()
    }

    /// The places in the project that name the same thing, in order.
    pub fn references(&self, workspace: &dyn Workspace, position: Position) -> Vec<Reference> {
        let Some(start) = self.occurrence_at(position) else { return Vec::new() };
        let mut references = Vec::new();
        self.search(workspace, start, &mut |snapshot, _, found| {
            references.extend(found.iter().map(|occurrence| Reference {
                location: snapshot.location(occurrence.span),
                is_declaration: snapshot.declares(occurrence),
            }));
        });
        references.sort();
        references
    }

    /// The declaration of `self` is longer than its name, so only the ends are compared.
    fn declares(&self, Occurrence { span, symbol }: &Occurrence) -> bool {
        self.analysis.declaration(*symbol).is_some_and(|it| it.after() == span.after())
    }

    pub(crate) fn identity(&self, symbol: Symbol) -> Option<Identity> {
        let symbol = self.analysis.implemented(symbol).unwrap_or(symbol);
        let span = self.analysis.declaration(symbol)?;
        let (file, kind) = (self.file(span.file).clone(), self.analysis.kind(symbol));
        Some(Identity { file, offset: span.start, kind })
    }

    fn occurrences_of(&self, identity: &Identity, file: FileId) -> Vec<Occurrence> {
        let in_file = self.analysis.occurrences().iter().filter(|it| it.span.file == file);
        in_file.filter(|it| self.identity(it.symbol).as_ref() == Some(identity)).copied().collect()
    }

    /// Visits each file that may name what `start` does, once, with the places where it does.
    pub(crate) fn search(
        &self,
        workspace: &dyn Workspace,
        start: Occurrence,
        visit: &mut dyn FnMut(&Snapshot, FileId, Vec<Occurrence>),
    ) {
        let Some(identity) = self.identity(start.symbol) else { return };
        let mut seen = IndexSet::new();
        let mut visit_all = |snapshot: &Snapshot, seen: &mut IndexSet<File>| {
            for (id, source) in snapshot.analysis.sources().iter() {
                let is_checked = id == snapshot.subject || !source.is_library;
                if is_checked && seen.insert(snapshot.file(id).clone()) {
                    visit(snapshot, id, snapshot.occurrences_of(&identity, id));
                }
            }
        };
        visit_all(self, &mut seen);
        let File::Path(path) = self.file(self.subject) else { return };
        if matches!(identity.kind, SymbolKind::Local | SymbolKind::TypeParameter) {
            return;
        }
        // The name at `start` may have come from `use … as`.
        let declared = self.analysis.declaration(start.symbol).filter(|it| it.start < it.end);
        let names = [start.span, declared.unwrap_or(start.span)].map(|span| self.name(span));
        let has_name = |text: Arc<str>| names.iter().any(|name| has_word(&text, name));
        for other in workspace.files_around(path) {
            let file = File::Path(other.clone());
            if !seen.contains(&file)
                && text_of(workspace, &other).is_some_and(has_name)
                && let Some(snapshot) = Snapshot::new(workspace, &file)
            {
                visit_all(&snapshot, &mut seen);
            }
        }
    }
}
