//! Completions for what is declared somewhere: the checker's choices, events and files.

use udonc_sema::editor::{Candidate, Closeness, Context, SymbolKind};
use udonc_syntax::ast::{Ast, ItemKind};

use super::Completion;
use super::completer::Completer;
use crate::words::{likeness, resembles};
use crate::workspace::{Neighbour, behaviours_beside, folder_of, modules_in};

/// Describing one of the host's types parses its declarations, so only a short list has that done.
const MAX_DESCRIBED_HOST_TYPES: usize = 20;

const CHANGE_DOCS: &str = "Runs once after `start`, and then whenever the field holds a new value.";

/// A candidate that resembles what has been typed.
struct Match {
    candidate: Candidate,
    /// As for [`Completion::matched`].
    matched: Option<String>,
}

impl Completer<'_> {
    pub(super) fn add_choices(&mut self) {
        let analysis = &self.snapshot.analysis;
        let Some(choices) = analysis.choices() else { return };
        let context = choices.context;
        let is_scope = matches!(context, Context::Expression | Context::Type);
        if is_scope && !self.cursor.typed.is_empty() {
            self.add_unimported_behaviours(&choices.candidates);
        }
        let matches: Vec<_> =
            choices.candidates.into_iter().filter_map(|it| self.matching(it)).collect();
        let host_types = matches.iter().filter(|it| it.candidate.symbol.is_none()).count();
        let describes_host_types = is_scope && host_types <= MAX_DESCRIBED_HOST_TYPES;
        let takes_arguments = context != Context::Type
            && self.cursor.open_import().is_none()
            && !self.cursor.precedes_arguments();
        for Match { mut candidate, matched } in matches {
            if describes_host_types && candidate.symbol.is_none() {
                candidate.symbol = analysis.host_symbol(&candidate.name);
            }
            let item = self.describe(&candidate, context);
            let snippet = item.snippet.filter(|_| takes_arguments);
            self.add(candidate.closeness, Completion { matched, snippet, ..item });
        }
        match context {
            Context::Expression => self.add_expression_keywords(),
            Context::Member if self.cursor.before.ends_with(").") => {
                self.add_keywords(Closeness::Far, &["await"]);
            }
            _ => {}
        }
    }

    fn matching(&self, candidate: Candidate) -> Option<Match> {
        let spellings = self.snapshot.analysis.spellings(&candidate);
        Some(Match { matched: self.best_spelling(&candidate.name, spellings)?, candidate })
    }

    /// `None` if no spelling resembles what has been typed, and `Some(None)` if `label` is the best.
    fn best_spelling(&self, label: &str, others: Vec<String>) -> Option<Option<String>> {
        let typed = self.cursor.typed;
        let own = likeness(typed, label).map(|likeness| (likeness, None));
        let others = others.into_iter().filter_map(|it| Some((likeness(typed, &it)?, Some(it))));
        own.into_iter().chain(others).min().map(|(_, spelling)| spelling)
    }

    fn describe(&self, candidate: &Candidate, context: Context) -> Completion {
        let (snapshot, name) = (self.snapshot, candidate.name.as_str());
        let Some(symbol) = candidate.symbol else {
            let kind = match context {
                Context::Member => SymbolKind::Field,
                Context::Path => SymbolKind::Function,
                _ => SymbolKind::Class,
            };
            return Completion::symbol(name, kind);
        };
        let kind = snapshot.analysis.kind(symbol);
        let signature = snapshot.analysis.signature(symbol);
        let receivers = usize::from(context == Context::Member && kind == SymbolKind::Method);
        let call = |params: Vec<_>| match params.len() > receivers {
            true => format!("{name}($0)"),
            false => format!("{name}()$0"),
        };
        let first_line = signature.text.lines().next().unwrap_or_default();
        Completion {
            detail: first_line.trim_end_matches(" {").to_owned(),
            docs: snapshot.docs(symbol),
            snippet: signature.params.filter(|_| kind != SymbolKind::Struct).map(call),
            import: candidate.import.as_ref().map(|fix| snapshot.edit(fix)),
            ..Completion::symbol(name, kind)
        }
    }

    fn add_unimported_behaviours(&mut self, in_scope: &[Candidate]) {
        let (snapshot, typed) = (self.snapshot, self.cursor.typed);
        let is_wanted =
            |name: &str| resembles(typed, name) && in_scope.iter().all(|it| it.name != name);
        for Neighbour { name, import } in behaviours_beside(self.workspace, self.path, is_wanted) {
            let fix = snapshot.analysis.new_import(snapshot.subject, &import);
            let item = Completion {
                detail: import,
                import: fix.map(|fix| snapshot.edit(&fix)),
                ..Completion::symbol(&name, SymbolKind::Class)
            };
            self.add(Closeness::Near, item);
        }
    }

    /// The events that the file does not handle yet, each as a whole handler after `prefix`.
    pub(super) fn add_events(&mut self, prefix: &str) {
        let Some(ast) = self.snapshot.ast() else { return };
        for event in self.snapshot.analysis.events() {
            if !handles(ast, &event.name)
                && let Some(item) = self.event(&event, prefix)
            {
                self.add(Closeness::Near, item);
            }
        }
        let label = format!("{prefix}change");
        let change = Completion {
            detail: "on change(field, old)".to_owned(),
            docs: CHANGE_DOCS.to_owned(),
            ..self.handler(&label, &format!("{label}()"), &format!("{label}($1)"))
        };
        self.add(Closeness::Near, change);
    }

    fn event(&self, event: &Candidate, prefix: &str) -> Option<Completion> {
        let (analysis, symbol) = (&self.snapshot.analysis, event.symbol?);
        let label = format!("{prefix}{}", event.name);
        let mut spellings = analysis.spellings(event);
        spellings.push(event.name.to_string());
        let matched = self.best_spelling(&label, spellings)?;
        let detail = analysis.signature(symbol).text;
        let header = format!("{prefix}{}", detail.trim_start_matches("on "));
        let docs = self.snapshot.docs(symbol);
        Some(Completion { detail, docs, matched, ..self.handler(&label, &header, &header) })
    }

    fn handler(&self, label: &str, header: &str, header_snippet: &str) -> Completion {
        let is_new = !self.cursor.precedes_arguments();
        Completion {
            text: is_new.then(|| format!("{header} {{}}")),
            snippet: is_new.then(|| format!("{header_snippet} {{\n\t$0\n}}")),
            ..Completion::symbol(label, SymbolKind::Event)
        }
    }

    /// What may follow `use`.
    pub(super) fn add_import_roots(&mut self) {
        self.add_modules(folder_of(self.path));
        self.add(Closeness::Near, Completion::symbol("std", SymbolKind::Module));
        self.add_keywords(Closeness::Near, &["crate", "self", "super"]);
    }

    /// What may follow `use crate::`.
    pub(super) fn add_project_modules(&mut self) {
        let root = self.workspace.project_root(self.path);
        self.add_modules(root.as_deref().unwrap_or(folder_of(self.path)));
    }

    fn add_modules(&mut self, folder: &str) {
        for name in modules_in(self.workspace, folder, self.path) {
            self.add(Closeness::Own, Completion::symbol(&name, SymbolKind::Module));
        }
    }
}

fn handles(ast: &Ast, event: &str) -> bool {
    let mut items = ast.items.iter().map(|&id| &ast[id].kind);
    items.any(|kind| matches!(kind, ItemKind::Handler(it) if it.name.text == event))
}
