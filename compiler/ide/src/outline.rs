//! The items of a file, as a tree. The parser alone is enough for it.

use std::sync::Arc;

use udonc_sema::editor::SymbolKind;
use udonc_syntax::Span;
use udonc_syntax::ast::{self, Ast, ItemId, ItemKind, Name};

use crate::position::{Lines, Range};
use crate::words::{on_one_line, parse};

#[derive(Clone, Debug)]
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
    Outliner { ast: &ast, text, lines: Lines::new(text.clone()) }.items(&ast.items)
}

struct Outliner<'a> {
    ast: &'a Ast,
    text: &'a str,
    lines: Lines,
}

impl Outliner<'_> {
    fn items(&self, ids: &[ItemId]) -> Vec<OutlineItem> {
        ids.iter().filter_map(|&id| self.item(&self.ast[id])).collect()
    }

    /// The items of an impl, a trait or a class, whose functions are methods.
    fn members(&self, ids: &[ItemId]) -> Vec<OutlineItem> {
        let mut members = self.items(ids);
        for member in members.iter_mut().filter(|it| it.kind == Some(SymbolKind::Function)) {
            member.kind = Some(SymbolKind::Method);
        }
        members
    }

    fn item(&self, item: &ast::Item) -> Option<OutlineItem> {
        let ast = self.ast;
        let leaf = |name, kind, detail| self.entry(name, kind, item.span, detail);
        let branch =
            |name, kind, children| Some(OutlineItem { children, ..leaf(name, kind, None)? });
        let signature = |name: &Name, body: Option<ast::Body>| {
            let end = body.map_or(item.span.after(), |body| ast[ast.body(body)].span.before());
            Some(name.span.after().to(end))
        };
        match &item.kind {
            ItemKind::Missing | ItemKind::Use(_) => None,
            ItemKind::Function(it) => {
                leaf(&it.name, SymbolKind::Function, signature(&it.name, it.body))
            }
            ItemKind::Handler(it) => match it.params.first() {
                Some(field) if it.name.text == "change" => {
                    let name = format!("change({})", self.written(ast[field.pat].span));
                    Some(OutlineItem { name, ..leaf(&it.name, SymbolKind::Event, None)? })
                }
                _ => leaf(&it.name, SymbolKind::Event, signature(&it.name, Some(it.body))),
            },
            ItemKind::Const(it) => leaf(&it.name, SymbolKind::Constant, Some(ast[it.ty].span)),
            ItemKind::Field(it) => leaf(&it.name, SymbolKind::Field, it.ty.map(|ty| ast[ty].span)),
            ItemKind::TypeAlias(it) => {
                leaf(&it.name, SymbolKind::Type, it.ty.map(|ty| ast[ty].span))
            }
            ItemKind::Struct(it) => branch(&it.name, SymbolKind::Struct, self.fields(&it.fields)),
            ItemKind::Enum(it) => {
                let variants = it.variants.iter().filter_map(|it| self.variant(it));
                branch(&it.name, SymbolKind::Enum, variants.collect())
            }
            ItemKind::Trait(it) => branch(&it.name, SymbolKind::Trait, self.members(&it.items)),
            ItemKind::Extern(it) => branch(&it.name, SymbolKind::Class, self.members(&it.items)),
            ItemKind::Module(it) => {
                let items = self.items(it.items.as_deref().unwrap_or_default());
                branch(&it.name, SymbolKind::Module, items)
            }
            ItemKind::Impl(it) => Some(self.impl_block(it, item.span)),
        }
    }

    fn impl_block(&self, block: &ast::Impl, extent: Span) -> OutlineItem {
        let ty = self.ast[block.self_ty].span;
        let header = block.of_trait.as_ref().map_or(ty, |path| path.span.to(ty));
        OutlineItem {
            name: format!("impl {}", self.written(header)),
            kind: None,
            detail: String::new(),
            range: self.lines.range(extent.to(header).range()),
            name_range: self.lines.range(header.range()),
            children: self.members(&block.items),
        }
    }

    fn variant(&self, variant: &ast::Variant) -> Option<OutlineItem> {
        let last = variant.fields.list.last();
        let extent = last.map_or(variant.name.span, |field| self.ast[field.ty].span);
        let entry = self.entry(&variant.name, SymbolKind::Variant, extent, None)?;
        Some(OutlineItem { children: self.fields(&variant.fields), ..entry })
    }

    fn fields(&self, fields: &ast::Fields) -> Vec<OutlineItem> {
        let named = fields.list.iter().filter(|_| fields.shape == ast::Shape::Named);
        let entry = |field: &ast::FieldDef| {
            let ty = self.ast[field.ty].span;
            self.entry(&field.name, SymbolKind::Field, ty, Some(ty))
        };
        named.filter_map(entry).collect()
    }

    /// It reaches over both `name` and `extent`. `None` if the name has yet to be typed.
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
        on_one_line(&self.text[span.range()]).trim_end_matches(';').to_owned()
    }
}
