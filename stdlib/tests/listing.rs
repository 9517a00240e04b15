//! Makes `docs/library.md` from the library's doc comments, and fails if the file differs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, fs};

use udonc_syntax::ast::{Ast, Attrs, Impl, Item, ItemId, ItemKind, MetaArg, Visibility};
use udonc_syntax::{Bodies, SourceMap, Span, parse};

const INTRODUCTION: &str = "\
# The library

Everything in `host` and in `std::prelude` is in scope in every file. The rest needs a `use`, as in Rust.
The host's types are listed without their members, which `udonc api NAME` shows.
In a signature under a list of types, `T` stands for each of them.

Names and results are Rust's, with these exceptions besides the language's own:

| Where | Difference |
|---|---|
| `usize` | `MAX` is 2^31 - 1, and the `wrapping_` methods work modulo 2^31. |
| `drain`, `splice`, `extract_if`, and a string's `split` and `matches` | They do all of their work at once, and give an iterator over the result. |
| `to_uppercase`, `to_lowercase` | One character gives one, whatever is beside it, so `ß` stays as it is. |
| `is_alphabetic`, `is_lowercase`, `is_uppercase` | They go by a character's category, as .NET does, so `Ⅳ` and a combining vowel are no letters. |
| `{:.2}` | Halves round away from zero, and digits after the fifteenth are zeros. |
| `{:?}` of text | The common invisible characters are escaped, not all that Unicode has. |

This page is made from `stdlib/` by `UDONC_BLESS=1 cargo test -p udonc-stdlib`.
";

#[test]
fn the_listing_is_up_to_date() {
    let listing = listing();
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/library.md");
    if env::var_os("UDONC_BLESS").is_some() {
        fs::write(&file, &listing).expect("the docs can be written");
    }
    let is_current = fs::read_to_string(&file).is_ok_and(|text| text == listing);
    assert!(is_current, "docs/library.md is stale: run this test with UDONC_BLESS=1");
}

fn listing() -> String {
    let mut sources = SourceMap::new();
    let mut modules = Vec::new();
    for &(path, text) in udonc_stdlib::MODULES {
        let file = sources.add_library(path, text);
        let (ast, diagnostics) = parse(&sources, file, Bodies::Now);
        if let Some(first) = diagnostics.first() {
            panic!("{}: {}", sources.location(first.primary.span), first.message);
        }
        modules.push((path, ast));
    }
    let mut page = Page::default();
    for (path, ast) in &modules {
        Module { path, ast, sources: &sources }.add_to(&mut page);
    }
    page.render()
}

#[derive(Default)]
struct Page {
    sections: BTreeMap<String, Section>,
    /// The traits of each type.
    traits: BTreeMap<String, BTreeSet<String>>,
    /// The types and traits that users cannot name.
    hidden: BTreeSet<String>,
}

#[derive(Default)]
struct Section {
    summary: String,
    items: Vec<String>,
    /// The members of each type or trait, under its heading.
    members: Vec<(String, Vec<String>)>,
}

impl Section {
    fn add_members(&mut self, heading: String, rows: Vec<String>) {
        match self.members.iter_mut().find(|(known, _)| *known == heading) {
            Some((_, known)) => known.extend(rows),
            None if rows.is_empty() => {}
            None => self.members.push((heading, rows)),
        }
    }
}

impl Page {
    fn render(&self) -> String {
        let mut text = INTRODUCTION.to_owned();
        let (host, std): (Vec<_>, Vec<_>) =
            self.sections.iter().partition(|(path, _)| path.starts_with("host"));
        for (path, section) in std.into_iter().chain(host) {
            if section.items.is_empty() && section.members.is_empty() {
                continue;
            }
            let title = match path.strip_prefix("host::") {
                Some(topic) => format!("`host`: {}", topic.replace('_', " ")),
                None => format!("`{path}`"),
            };
            text += &format!("\n## {title}\n\n{}\n{}", section.summary, table(&section.items));
            for (heading, rows) in &section.members {
                text += &format!("\n### `{heading}`\n{}", table(rows));
            }
        }
        text + "\n## Traits by type\n\n| Type | Traits |\n|---|---|\n" + &self.trait_rows()
    }

    fn trait_rows(&self) -> String {
        let is_shown = |name: &&String| !name.split('<').any(|word| self.hidden.contains(word));
        let row = |(ty, traits): (&String, &BTreeSet<String>)| {
            let names: Vec<_> = traits.iter().filter(is_shown).map(String::as_str).collect();
            format!("| `{ty}` | `{}` |\n", names.join("`, `"))
        };
        // One pair stands for the tuples of every length.
        let types = self.traits.iter().filter(|(ty, _)| !ty.starts_with('(') || *ty == "(A, B, )");
        types.filter(|(ty, _)| is_shown(ty)).map(row).collect()
    }
}

fn table(rows: &[String]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    format!("\n| Item | Meaning |\n|---|---|\n{}", rows.concat())
}

struct Module<'a> {
    path: &'a str,
    ast: &'a Ast,
    sources: &'a SourceMap,
}

impl Module<'_> {
    fn is_host(&self) -> bool {
        self.path.starts_with("host::")
    }

    fn add_to(&self, page: &mut Page) {
        // A module offers the items of its private submodules as its own.
        let parent = self.path.splitn(3, "::").take(2).collect::<Vec<_>>().join("::");
        let path = if udonc_stdlib::is_public(self.path) { self.path } else { &parent };
        let section = page.sections.entry(path.to_owned()).or_default();
        if path == self.path {
            let lines = self.ast.attrs.docs.iter().take_while(|line| !line.is_empty());
            section.summary = lines.map(|line| line.as_str()).collect::<Vec<_>>().join(" ");
        }
        for item in self.ast.items.iter().map(|&id| &self.ast[id]) {
            match &item.kind {
                ItemKind::Impl(_) if self.is_host() => {}
                ItemKind::Impl(block) => self.add_impl(item, block, path, page),
                ItemKind::Use(_) => {}
                _ => self.add_item(item, path, page),
            }
        }
    }

    fn add_item(&self, item: &Item, path: &str, page: &mut Page) {
        let (name, members): (_, &[ItemId]) = match &item.kind {
            ItemKind::Struct(it) => (it.name.as_str(), &[]),
            ItemKind::Enum(it) => (it.name.as_str(), &[]),
            ItemKind::Trait(it) => (it.name.as_str(), &it.items),
            ItemKind::Extern(it) => (it.name.as_str(), &[]),
            _ => ("", &[]),
        };
        let is_public = matches!(item.visibility, Visibility::Public) || item.attrs.has("event");
        if !is_public || item.attrs.has("doc") {
            page.hidden.insert(name.to_owned());
            return;
        }
        for derived in self.arguments(&item.attrs, "derive") {
            page.traits.entry(name.to_owned()).or_default().insert(derived);
        }
        let section = page.sections.entry(path.to_owned()).or_default();
        section.items.push(self.row(item));
        section.add_members(name.to_owned(), self.rows(members, |_| true));
    }

    fn add_impl(&self, item: &Item, block: &Impl, path: &str, page: &mut Page) {
        let written = self.sources.snippet(self.ast[block.self_ty].span);
        let mut types = self.arguments(&item.attrs, "each");
        if types.is_empty() || written != "T" {
            types = vec![written.to_owned()];
        }
        let Some(of_trait) = &block.of_trait else {
            let rows = self.rows(&block.items, |it| matches!(it.visibility, Visibility::Public));
            let section = page.sections.entry(path.to_owned()).or_default();
            return section.add_members(types.join(", "), rows);
        };
        for ty in types {
            let name = ty.split('<').next().unwrap_or_default().to_owned();
            let traits = page.traits.entry(name).or_default();
            traits.insert(self.sources.snippet(of_trait.span).to_owned());
        }
    }

    fn arguments(&self, attrs: &Attrs, name: &str) -> Vec<String> {
        let arguments = attrs.get(name).map_or(&[][..], |meta| meta.args());
        let text = |argument: &MetaArg| match argument {
            MetaArg::Meta(meta) => self.sources.snippet(meta.span).to_owned(),
            MetaArg::Value(value) => self.sources.snippet(value.span).to_owned(),
        };
        arguments.iter().map(text).collect()
    }

    fn rows(&self, members: &[ItemId], is_shown: impl Fn(&Item) -> bool) -> Vec<String> {
        let members = members.iter().map(|&id| &self.ast[id]);
        members.filter(|it| is_shown(it) && !it.attrs.has("doc")).map(|it| self.row(it)).collect()
    }

    fn row(&self, item: &Item) -> String {
        let place = self.sources.location(item.span);
        assert!(!item.attrs.docs.is_empty(), "{place}: a public item needs a doc comment");
        format!(
            "| `{}` | {} |\n",
            self.signature(item),
            item.attrs.docs.join(" ").replace('|', "\\|")
        )
    }

    /// What a user needs of an item's first line.
    fn signature(&self, item: &Item) -> String {
        let text = self.sources.snippet(item.span);
        let head = match &item.kind {
            ItemKind::Function(function) if item.attrs.has("event") => {
                let param = |span: Span, ty| self.sources.snippet(span.to(ty));
                let params = function.params.iter();
                let params: Vec<_> =
                    params.map(|it| param(self.ast[it.pat].span, self.ast[it.ty].span)).collect();
                let result = text.rsplit(')').next().unwrap_or_default();
                format!("on {}({}){result}", function.name, params.join(", "))
            }
            ItemKind::Enum(it) if !it.is_extern => {
                let names: Vec<_> = it.variants.iter().map(|it| it.name.as_str()).collect();
                format!("{}{{ {} }}", text.split('{').next().unwrap_or(text), names.join(", "))
            }
            ItemKind::Const(_) => text.split(" =").next().unwrap_or(text).to_owned(),
            ItemKind::Struct(_) if !text.contains("(pub T") => {
                text.split(['{', '(']).next().unwrap_or(text).to_owned()
            }
            _ => text.split('{').next().unwrap_or(text).to_owned(),
        };
        let words: Vec<_> = head.split_whitespace().filter(|word| *word != "pub").collect();
        let line = words.join(" ").replace("(mut ", "(").replace(", mut ", ", ");
        line.trim_end_matches([';', ',']).to_owned()
    }
}
