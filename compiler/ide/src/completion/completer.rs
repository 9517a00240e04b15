//! Decides which kinds of completion suit the cursor, and ranks what is found.

use udonc_sema::editor::Closeness;
use udonc_syntax::ast::{Ast, ItemId, ItemKind};

use super::{Completion, Cursor};
use crate::snapshot::Snapshot;
use crate::words::{Likeness, likeness};
use crate::workspace::Workspace;

pub(super) struct Completer<'a> {
    pub(super) workspace: &'a dyn Workspace,
    pub(super) path: &'a str,
    /// Of the text with the marker.
    pub(super) snapshot: &'a Snapshot,
    pub(super) cursor: Cursor<'a>,
    found: Vec<Ranked>,
}

struct Ranked {
    rank: (Likeness, Closeness),
    item: Completion,
}

/// What an item is directly inside, which decides the kinds that may start there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    File,
    Module,
    ImplOrTrait,
}

impl<'a> Completer<'a> {
    pub(super) fn new(
        workspace: &'a dyn Workspace,
        path: &'a str,
        snapshot: &'a Snapshot,
        cursor: Cursor<'a>,
    ) -> Completer<'a> {
        Completer { workspace, path, snapshot, cursor, found: Vec::new() }
    }

    /// The likeliest first.
    pub(super) fn run(mut self) -> Vec<Completion> {
        if let Some(ast) = self.snapshot.ast() {
            self.add_all(ast);
        }
        self.found.sort_by(|a, b| (a.rank, &a.item.label).cmp(&(b.rank, &b.item.label)));
        self.found.into_iter().map(|ranked| ranked.item).collect()
    }

    fn add_all(&mut self, ast: &Ast) {
        let cursor = self.cursor;
        if ast.comments.iter().any(|comment| comment.range().contains(&cursor.before.len())) {
            return;
        }
        let line = cursor.line().trim_end();
        let line_start = (cursor.before.len() - cursor.line().len()) as u32;
        if let Some(attribute) = cursor.open_attribute() {
            self.add_attributes(attribute);
        } else if line == "on" {
            self.add_events("");
        } else if line.ends_with("send!(") {
            self.add_network_targets();
        } else if cursor.open_import() == Some("") {
            self.add_import_roots();
        } else if matches!(line, "" | "pub")
            && let Some(container) = container_at(ast, line_start, &ast.items, Container::File)
        {
            self.add_item_keywords(container);
        } else {
            self.add_choices();
            if cursor.open_import() == Some("crate::") {
                self.add_project_modules();
            }
        }
    }

    /// Keeps the item only if it resembles what has been typed.
    pub(super) fn add(&mut self, closeness: Closeness, item: Completion) {
        let spelling = item.matched.as_ref().unwrap_or(&item.label);
        if let Some(likeness) = likeness(self.cursor.typed, spelling) {
            self.found.push(Ranked { rank: (likeness, closeness), item });
        }
    }
}

/// Looks among the `items` of `outer`. `None` if `offset` is inside one that holds no others.
fn container_at(ast: &Ast, offset: u32, items: &[ItemId], outer: Container) -> Option<Container> {
    let mut items = items.iter().map(|&id| &ast[id]);
    let around = items.find(|item| item.span.start < offset && offset < item.span.end);
    let (items, inner) = match around.map(|item| &item.kind) {
        None | Some(ItemKind::Missing) => return Some(outer),
        Some(ItemKind::Module(it)) => (it.items.as_deref()?, Container::Module),
        Some(ItemKind::Impl(it)) => (&it.items[..], Container::ImplOrTrait),
        Some(ItemKind::Trait(it)) => (&it.items[..], Container::ImplOrTrait),
        Some(_) => return None,
    };
    container_at(ast, offset, items, inner)
}
