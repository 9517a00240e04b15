//! Completions for what is declared somewhere: the checker's choices, events and files.

use udonc_sema::editor::{Candidate, Closeness, Context, SymbolKind};
use udonc_syntax::ast::ItemKind;

use super::{Completion, CompletionKind, List};
use crate::words::resembles;
use crate::workspace::{behaviours_beside, folder_of, modules_in};

/// Describing one of the host's types parses its declarations, so only a short list has that done.
const MAX_DESCRIBED_HOST_TYPES: usize = 20;

impl List<'_> {
    pub(super) fn add_choices(&mut self, is_import: bool) {
        let analysis = &self.snapshot.analysis;
        let Some(choices) = analysis.choices() else { return };
        let is_scope = matches!(choices.context, Context::Expression | Context::Type);
        if is_scope && !self.typed.is_empty() {
            self.add_unimported_behaviours(&choices.candidates);
        }
        let compare =
            |it: Candidate| Some((self.compare(&it.name, analysis.spellings(&it))?.1, it));
        let found: Vec<_> = choices.candidates.into_iter().filter_map(compare).collect();
        let is_short =
            found.iter().filter(|(_, it)| it.symbol.is_none()).count() <= MAX_DESCRIBED_HOST_TYPES;
        let takes_arguments =
            !is_import && choices.context != Context::Type && !self.is_before_arguments();
        for (matched, mut candidate) in found {
            if is_scope && is_short {
                candidate.symbol =
                    candidate.symbol.or_else(|| analysis.host_symbol(&candidate.name));
            }
            let mut item = self.describe(&candidate, choices.context);
            item.snippet = item.snippet.filter(|_| takes_arguments);
            self.add(candidate.closeness, Completion { matched, ..item });
        }
        match choices.context {
            Context::Expression => self.add_expression_keywords(),
            Context::Member if self.before.ends_with(").") => {
                self.add_words(Closeness::Far, &["await"])
            }
            _ => {}
        }
    }

    fn describe(&self, candidate: &Candidate, context: Context) -> Completion {
        let (snapshot, name) = (self.snapshot, candidate.name.as_str());
        let import = candidate.import.as_ref();
        let import =
            import.map(|fix| snapshot.lines(fix.span.file).edit(fix.span, &fix.replacement));
        let Some(symbol) = candidate.symbol else {
            let kind = match context {
                Context::Member => SymbolKind::Field,
                Context::Path => SymbolKind::Function,
                _ => SymbolKind::Class,
            };
            return Completion::of(name, kind);
        };
        let (signature, kind) =
            (snapshot.analysis.signature(symbol), snapshot.analysis.kind(symbol));
        let given = usize::from(context == Context::Member && kind == SymbolKind::Method);
        let call = |params: Vec<_>| match params.len() > given {
            true => format!("{name}($0)"),
            false => format!("{name}()$0"),
        };
        let first_line = signature.text.lines().next().unwrap_or_default();
        Completion {
            detail: first_line.trim_end_matches(" {").to_owned(),
            docs: snapshot.docs(symbol),
            snippet: signature.params.filter(|_| kind != SymbolKind::Struct).map(call),
            import,
            ..Completion::of(name, kind)
        }
    }

    fn is_before_arguments(&self) -> bool {
        self.after.starts_with(['(', '!']) || self.after.starts_with("::")
    }

    fn add_unimported_behaviours(&mut self, in_scope: &[Candidate]) {
        let (snapshot, typed) = (self.snapshot, self.typed);
        let is_wanted =
            |name: &str| resembles(typed, name) && in_scope.iter().all(|it| it.name != name);
        for (name, import) in behaviours_beside(self.workspace, self.path, is_wanted) {
            let fix = snapshot.analysis.new_import(snapshot.subject, &import);
            let edit = fix.map(|fix| snapshot.lines(fix.span.file).edit(fix.span, fix.replacement));
            let item = Completion::of(&name, SymbolKind::Class);
            self.add(Closeness::Near, Completion { detail: import, import: edit, ..item });
        }
    }

    /// The events that the file does not handle yet, each as a whole handler after `keyword`.
    pub(super) fn add_events(&mut self, keyword: &str) {
        let (snapshot, analysis) = (self.snapshot, &self.snapshot.analysis);
        let Some(ast) = analysis.ast(snapshot.subject) else { return };
        let is_handled = |name: &str| {
            let handles = |kind: &_| matches!(kind, ItemKind::Handler(it) if it.name.text == name);
            ast.items.iter().any(|&item| handles(&ast[item].kind))
        };
        for event in analysis.events().iter().filter(|event| !is_handled(&event.name)) {
            let label = format!("{keyword}{}", event.name);
            let spellings = [analysis.spellings(event), vec![event.name.to_string()]].concat();
            let (Some((_, matched)), Some(symbol)) =
                (self.compare(&label, spellings), event.symbol)
            else {
                continue;
            };
            let detail = analysis.signature(symbol).text;
            let header = format!("{keyword}{}", detail.trim_start_matches("on "));
            let item = self.handler(&label, &header, &header);
            self.add(
                Closeness::Near,
                Completion { detail, docs: snapshot.docs(symbol), matched, ..item },
            );
        }
        let label = format!("{keyword}change");
        let item = self.handler(&label, &format!("{label}()"), &format!("{label}($1)"));
        let docs =
            "Runs once after `start`, and then whenever the field holds a new value.".to_owned();
        self.add(
            Closeness::Near,
            Completion { detail: "on change(field, old)".to_owned(), docs, ..item },
        );
    }

    fn handler(&self, label: &str, header: &str, header_snippet: &str) -> Completion {
        let is_new = !self.is_before_arguments();
        Completion {
            text: is_new.then(|| format!("{header} {{}}")),
            snippet: is_new.then(|| format!("{header_snippet} {{\n\t$0\n}}")),
            ..Completion::of(label, SymbolKind::Event)
        }
    }

    /// What may follow `use`.
    pub(super) fn add_import_roots(&mut self) {
        self.add_modules(folder_of(self.path));
        self.add(Closeness::Near, Completion::of("std", SymbolKind::Module));
        self.add_words(Closeness::Near, &["crate", "self", "super"]);
    }

    /// What may follow `use crate::`.
    pub(super) fn add_project_modules(&mut self) {
        let root = self.workspace.project_root(self.path);
        self.add_modules(root.as_deref().unwrap_or(folder_of(self.path)));
    }

    fn add_modules(&mut self, folder: &str) {
        for name in modules_in(self.workspace, folder, self.path) {
            self.add(Closeness::Own, Completion::of(&name, SymbolKind::Module));
        }
    }
}

impl Completion {
    pub(super) fn of(label: &str, kind: SymbolKind) -> Completion {
        Completion {
            label: label.to_owned(),
            kind: CompletionKind::Symbol(kind),
            ..Completion::default()
        }
    }
}
