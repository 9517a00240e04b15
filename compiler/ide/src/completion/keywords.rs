//! Completions for what is built into the language: keywords, macros and attributes.

use udonc_sema::editor::{Closeness, SymbolKind};

use super::completer::{Completer, Container};
use super::{Completion, CompletionKind};

const EXPRESSION_KEYWORDS: &[&str] = &[
    "as", "break", "continue", "else", "false", "for", "if", "let", "loop", "match", "move", "mut",
    "return", "this", "true", "while",
];

/// Each with what follows its name.
const MACROS: &[(&str, &str)] = &[
    ("println!", "(\"$0\")"),
    ("warn!", "(\"$0\")"),
    ("eprintln!", "(\"$0\")"),
    ("format!", "(\"$0\")"),
    ("panic!", "(\"$0\")"),
    ("write!", "($1, \"$0\")"),
    ("writeln!", "($1, \"$0\")"),
    ("vec!", "[$0]"),
    ("matches!", "($0)"),
    ("assert!", "($0)"),
    ("assert_eq!", "($0)"),
    ("assert_ne!", "($0)"),
    ("send!", "($1, $0)"),
    ("todo!", "()$0"),
    ("unreachable!", "()$0"),
];

const ATTRIBUTES: &[(&str, &str)] = &[
    ("allow", "($0)"),
    ("default", ""),
    ("derive", "($0)"),
    ("export_name", " = \"$0\""),
    ("header", "(\"$0\")"),
    ("hide", ""),
    ("inline", ""),
    ("network", ""),
    ("range", "($1, $0)"),
    ("renamed_from", "(\"$0\")"),
    ("should_panic", ""),
    ("sync", ""),
    ("test", ""),
];

const FILE_ATTRIBUTES: &[(&str, &str)] =
    &[("allow", "($0)"), ("sync", "($0)"), ("update_order", "($0)")];

const DERIVES: &[&str] =
    &["Clone", "Copy", "Debug", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"];

impl Completer<'_> {
    pub(super) fn add_expression_keywords(&mut self) {
        self.add_keywords(Closeness::Near, EXPRESSION_KEYWORDS);
        self.add_snippets(SymbolKind::Function, MACROS);
    }

    pub(super) fn add_item_keywords(&mut self, container: Container) {
        let starts_line = self.cursor.line().is_empty();
        self.add_keywords(Closeness::Own, &["async", "const", "fn", "type"]);
        if starts_line {
            self.add_keywords(Closeness::Own, &["pub"]);
        }
        if container != Container::ImplOrTrait {
            let keywords = ["enum", "extern", "impl", "mod", "static", "struct", "trait", "use"];
            self.add_keywords(Closeness::Own, &keywords);
        }
        if container == Container::File {
            self.add_keywords(Closeness::Own, &["let"]);
        }
        if container == Container::File && starts_line {
            self.add_keywords(Closeness::Own, &["on"]);
            self.add_events("on ");
        }
    }

    /// `start` is what lies between the `#` and the word.
    pub(super) fn add_attributes(&mut self, start: &str) {
        let words: &[&str] = match start.split_once('(').map_or(start, |(name, _)| name) {
            "[" => return self.add_snippets(SymbolKind::Property, ATTRIBUTES),
            "![" => return self.add_snippets(SymbolKind::Property, FILE_ATTRIBUTES),
            "[derive" => DERIVES,
            "[sync" => &["linear", "smooth"],
            "![sync" => &["continuous", "explicit"],
            "[network" => &["per_second"],
            "[test" => &["seeds"],
            "[inline" => &["always", "never"],
            _ => &[],
        };
        self.add_keywords(Closeness::Own, words);
    }

    pub(super) fn add_network_targets(&mut self) {
        for target in ["All", "Others", "Owner", "Me"] {
            self.add(Closeness::Own, Completion::symbol(target, SymbolKind::Variant));
        }
    }

    pub(super) fn add_keywords(&mut self, closeness: Closeness, words: &[&str]) {
        for &word in words {
            self.add(closeness, Completion::new(word, CompletionKind::Keyword));
        }
    }

    fn add_snippets(&mut self, kind: SymbolKind, templates: &[(&str, &str)]) {
        for &(name, rest) in templates {
            let snippet = (!rest.is_empty()).then(|| format!("{name}{rest}"));
            self.add(Closeness::Near, Completion { snippet, ..Completion::symbol(name, kind) });
        }
    }
}
