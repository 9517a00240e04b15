//! The items of a file, as a tree. The parser alone is enough for it.

use std::sync::Arc;

use udonc_sema::editor::SymbolKind;
use udonc_syntax::Span;
use udonc_syntax::ast::{self, Ast, ItemId, ItemKind, Name};

use crate::position::{Lines, Range};
use crate::words::parse;

pub struct OutlineItem {
    pub name: String,
    /// `None` for an impl.
    pub kind: Option<SymbolKind>,
    /// Its type or its parameters, as written.
    pub detail: String,
    pub range: Range,
    pub name_range: Range,
    pub children: Vec<OutlineItem>,
}

pub fn outline(text: &Arc<str>) -> Vec<OutlineItem> {
    let (ast, _) = parse(text);
    Outliner { ast: &ast, text, lines: Lines::new(text.clone()) }.items(&ast.items, false)
}

struct Outliner<'a> {
    ast: &'a Ast,
    text: &'a str,
    lines: Lines,
}

impl Outliner<'_> {
    fn items(&self, ids: &[ItemId], are_members: bool) -> Vec<OutlineItem> {
        ids.iter().filter_map(|&id| self.item(&self.ast[id], are_members)).collect()
    }

    fn item(&self, item: &ast::Item, is_member: bool) -> Option<OutlineItem> {
        let ast = self.ast;
        let leaf = |name, kind, detail| self.entry(name, kind, item.span, detail);
        let branch =
            |name, kind, children| Some(OutlineItem { children, ..leaf(name, kind, None)? });
        let header = |name: &Name, body: Option<ast::Body>| {
            let end = body.map_or(item.span.after(), |body| ast[ast.body(body)].span.before());
            Some(name.span.after().to(end))
        };
        match &item.kind {
            ItemKind::Missing | ItemKind::Use(_) => None,
            ItemKind::Function(it) => {
                let kind = if is_member { SymbolKind::Method } else { SymbolKind::Function };
                leaf(&it.name, kind, header(&it.name, it.body))
            }
            ItemKind::Handler(it) => {
                let mut entry = leaf(&it.name, SymbolKind::Event, header(&it.name, Some(it.body)))?;
                if let Some(field) = it.params.first().filter(|_| it.name.text == "change") {
                    entry.name = format!("change({})", self.written(ast[field.pat].span));
                    entry.detail.clear();
                }
                Some(entry)
            }
            ItemKind::Const(it) => leaf(&it.name, SymbolKind::Constant, Some(ast[it.ty].span)),
            ItemKind::Field(it) => leaf(&it.name, SymbolKind::Field, it.ty.map(|ty| ast[ty].span)),
            ItemKind::TypeAlias(it) => {
                leaf(&it.name, SymbolKind::Type, it.ty.map(|ty| ast[ty].span))
            }
            ItemKind::Struct(it) => branch(&it.name, SymbolKind::Struct, self.fields(&it.fields)),
            ItemKind::Enum(it) => {
                let variants = it.variants.iter().filter_map(|variant| {
                    let last =
                        variant.fields.list.last().map_or(variant.name.span, |it| ast[it.ty].span);
                    let entry = self.entry(&variant.name, SymbolKind::Variant, last, None)?;
                    Some(OutlineItem { children: self.fields(&variant.fields), ..entry })
                });
                branch(&it.name, SymbolKind::Enum, variants.collect())
            }
            ItemKind::Trait(it) => branch(&it.name, SymbolKind::Trait, self.items(&it.items, true)),
            ItemKind::Extern(it) => {
                branch(&it.name, SymbolKind::Class, self.items(&it.items, true))
            }
            ItemKind::Module(it) => {
                let items = it.items.as_deref().unwrap_or_default();
                branch(&it.name, SymbolKind::Module, self.items(items, false))
            }
            ItemKind::Impl(it) => {
                let (own, of_trait) = (ast[it.self_ty].span, it.of_trait.as_ref());
                let header = of_trait.map_or(own, |path| path.span.to(own));
                let name =
                    Name { text: format!("impl {}", self.written(header)).into(), span: header };
                let entry = self.entry(&name, SymbolKind::Type, item.span, None)?;
                Some(OutlineItem { kind: None, children: self.items(&it.items, true), ..entry })
            }
        }
    }

    fn fields(&self, fields: &ast::Fields) -> Vec<OutlineItem> {
        let named = fields.list.iter().filter(|_| fields.shape == ast::Shape::Named);
        let entry = |field: &ast::FieldDef| {
            let ty = self.ast[field.ty].span;
            self.entry(&field.name, SymbolKind::Field, ty, Some(ty))
        };
        named.filter_map(entry).collect()
    }

    fn entry(
        &self,
        name: &Name,
        kind: SymbolKind,
        extent: Span,
        detail: Option<Span>,
    ) -> Option<OutlineItem> {
        (!name.is_missing()).then(|| OutlineItem {
            name: name.to_string(),
            kind: Some(kind),
            detail: detail.map(|span| self.written(span)).unwrap_or_default(),
            range: self.lines.range(extent.to(name.span).range()),
            name_range: self.lines.range(name.span.range()),
            children: Vec::new(),
        })
    }

    fn written(&self, span: Span) -> String {
        let words: Vec<_> = self.text[span.range()].split_whitespace().collect();
        words.join(" ").trim_end_matches(';').to_owned()
    }
}
