//! Items other than functions.

use super::block::Member;
use super::list::List;
use super::phrase::Grammar;
use super::rows::{Rows, Spacing};
use super::shape::{Shape, is_one_line, width};
use super::tokens::Tokens;
use super::{Formatter, Node};
use crate::ast::{Extern, Impl, ItemId, ItemKind, Module, Trait};
use crate::lexer::Token;

/// The widest that a variant's named fields may be on one line.
const VARIANT_WIDTH: usize = 35;

impl<'s> Formatter<'s> {
    pub(super) fn item(&self, id: ItemId, shape: Shape) -> Option<String> {
        let item = &self.source.ast[id];
        let tokens = self.source.covered_by(item.span);
        let before_semicolon = tokens.start..tokens.end - 1;
        match &item.kind {
            ItemKind::Missing => None,
            ItemKind::Function(it) => Some(self.function(tokens, &it.name, it.body, shape)),
            ItemKind::Handler(it) => Some(self.function(tokens, &it.name, Some(it.body), shape)),
            ItemKind::Use(_) => {
                // rustfmt keeps the last column free here.
                Some(self.phrase(before_semicolon, Grammar::Import, shape.reserve(2)?)? + ";")
            }
            ItemKind::Const(_)
            | ItemKind::Field(_)
            | ItemKind::TypeAlias(_)
            | ItemKind::Module(Module { items: None, .. }) => {
                Some(self.declaration(before_semicolon, shape.reserve(1)?)? + ";")
            }
            ItemKind::Struct(it) if self.source.token(tokens.end - 1) == Token::Semicolon => {
                let (start, clause) = self.split_where(before_semicolon);
                let name = self.source.covered_by(it.name.span).start;
                let start = self.with_tuple_fields(start, name, shape.reserve(1)?)?;
                Some(start + &self.where_clause(clause, "", shape)? + ";")
            }
            ItemKind::Struct(_) => self.container(tokens, shape, |inside| {
                self.rows_in(inside.clone(), self.fields(inside, shape)).with_commas(true)
            }),
            ItemKind::Enum(_) => {
                self.container(tokens, shape, |inside| self.variants(inside, shape))
            }
            ItemKind::Trait(Trait { items, .. })
            | ItemKind::Impl(Impl { items, .. })
            | ItemKind::Extern(Extern { items, .. })
            | ItemKind::Module(Module { items: Some(items), .. }) => {
                let members = items.iter().copied().map(Member::Item);
                self.container(tokens, shape, |it| self.members(it, members, shape.nested().indent))
            }
        }
    }

    /// `name: Type = value`, or any part of that.
    fn declaration(&self, tokens: Tokens, shape: Shape) -> Option<String> {
        let Some(equals) = self.source.find(tokens.clone(), Token::Equals) else {
            return self.phrase(tokens, Grammar::Type, shape);
        };
        let left =
            self.phrase(tokens.start..equals, Grammar::Type, shape.to_margin().reserve(2)?)?;
        let ty = Node::Phrase(equals + 1..tokens.end, Grammar::Type);
        self.assignment(left + " =", &self.source.expr_at(equals + 1).map_or(ty, Node::Expr), shape)
    }

    /// A header, and rows in braces.
    fn container(
        &self,
        tokens: Tokens,
        shape: Shape,
        rows: impl FnOnce(Tokens) -> Rows<'s>,
    ) -> Option<String> {
        let source = self.source;
        let open = source.find(tokens.clone(), Token::OpenBrace)?;
        let rows = rows(source.inside(open));
        let header = self.item_header(tokens.start..open, rows.is_empty(), shape);
        let header = self.or_as_written(tokens.start..open, header);
        let has_room = shape.fits_on_one_line(&format!("{header} {{")) || header.ends_with("\n>");
        if rows.is_empty() && has_room {
            return Some(header + " {}");
        }
        let has_commas = |index| matches!(source.token(index), Token::Struct | Token::Enum);
        let is_list = (tokens.start..open).any(has_commas) && !header.contains("extern struct");
        let spacing = if is_list { Spacing::Fields } else { Spacing::Statements };
        let separator = shape.space_or_newline(has_room);
        Some(header + &separator + &rows.between(["{", "}"], shape.indent, spacing))
    }

    fn item_header(&self, tokens: Tokens, is_empty: bool, shape: Shape) -> Option<String> {
        let source = self.source;
        let (start, clause) = self.split_where(tokens);
        let text = match self.phrase(start.clone(), Grammar::Type, shape) {
            Some(text) if is_one_line(&text) => text,
            _ if source.token(start.start) == Token::Impl => {
                self.long_impl(start.clone(), shape)?
            }
            text => text?,
        };
        if is_empty
            && source.token(start.start) == Token::Impl
            && let [only] = &source.split(clause.clone(), Token::Comma)[..]
            && let Some(only) = self.phrase(only.clone(), Grammar::Type, shape)
            && width(&text) + width(&only) + " where  {}".len() <= shape.width
        {
            return Some(format!("{text} where {only}"));
        }
        Some(text + &self.where_clause(clause, ",", shape)?)
    }

    /// `impl<…>`, the trait and `for Type` each go on a new line if they do not fit on the last.
    fn long_impl(&self, tokens: Tokens, shape: Shape) -> Option<String> {
        let source = self.source;
        let has_generics = source.token(tokens.start + 1) == Token::Less;
        let name = if has_generics { source.step(tokens.start + 1) } else { tokens.start + 1 };
        let target = source.find(name..tokens.end, Token::For).unwrap_or(tokens.end);
        let start = self.phrase(tokens.start..name, Grammar::Type, shape)?;
        let mut parts = [name..target, target..tokens.end].into_iter().filter(|it| !it.is_empty());
        parts.try_fold(start, |text, part| {
            let beside = self.phrase(part.clone(), Grammar::Type, shape.after(&format!("{text} ")));
            Some(match beside.filter(|it| is_one_line(it)) {
                Some(beside) => format!("{text} {beside}"),
                None => {
                    let below = shape.nested();
                    text + &below.newline() + &self.phrase(part, Grammar::Type, below)?
                }
            })
        })
    }

    /// The tokens before `where`, and those after it.
    pub(super) fn split_where(&self, tokens: Tokens) -> (Tokens, Tokens) {
        match self.source.find(tokens.clone(), Token::Where) {
            Some(keyword) => (tokens.start..keyword, keyword + 1..tokens.end),
            None => (tokens.clone(), tokens.end..tokens.end),
        }
    }

    /// `where` on a new line and a predicate on each of the next, if there are any.
    pub(super) fn where_clause(&self, clause: Tokens, end: &str, shape: Shape) -> Option<String> {
        let source = self.source;
        if clause.is_empty() {
            let has_keyword = source.token(clause.end - 1) == Token::Where;
            return Some(if has_keyword { " where" } else { "" }.to_owned());
        }
        let below = shape.nested().reserve(1)?;
        let predicates = self.phrases(source.split(clause, Token::Comma), Grammar::Type, below)?;
        let rows = self.rows(predicates).with_commas(false);
        let lines = rows.stacked(below.indent, Spacing::Arguments);
        Some(format!("{}where{}{lines}{end}", shape.newline(), below.newline()))
    }

    fn fields(&self, inside: Tokens, shape: Shape) -> Vec<(Tokens, String)> {
        let nested = shape.nested();
        let field = |tokens: Tokens| {
            let colon = self.source.find(tokens.clone(), Token::Colon)?;
            let name = self.phrase(tokens.start..colon + 1, Grammar::Type, nested)?;
            let ty = Node::Phrase(colon + 1..tokens.end, Grammar::Type);
            self.assignment(name, &ty, nested.reserve(1)?)
        };
        let fields = self.source.split(inside, Token::Comma).into_iter();
        fields.map(|it| (it.clone(), self.attributed(it, nested.indent, field))).collect()
    }

    /// If only some variants would fit on a line, none with named fields is put on one.
    fn variants(&self, inside: Tokens, shape: Shape) -> Rows<'s> {
        let nested = shape.nested();
        let rows = |limit| {
            let variants = self.source.split(inside.clone(), Token::Comma).into_iter().map(|it| {
                let variant = |tokens| self.variant(tokens, limit, nested.reserve(1)?);
                (it.clone(), self.attributed(it, nested.indent, variant))
            });
            self.rows_in(inside.clone(), variants.collect())
        };
        let short = rows(VARIANT_WIDTH);
        let count =
            short.rows.iter().filter(|it| is_one_line(&it.text) && !it.is_documented()).count();
        if count == 0 || count == short.rows.len() { short } else { rows(0) }.with_commas(true)
    }

    fn variant(&self, tokens: Tokens, limit: usize, shape: Shape) -> Option<String> {
        let source = self.source;
        let equals = source.find(tokens.clone(), Token::Equals);
        let (name, open) = (tokens.start, tokens.start + 1);
        let text = if source.token(open) == Token::OpenBrace {
            let fields = self.fields(source.inside(open), shape);
            self.braced(source.spelling(name), open, fields, limit, shape)
        } else {
            self.with_tuple_fields(name..equals.unwrap_or(tokens.end), name, shape)?
        };
        match equals {
            Some(at) => self.assignment(text + " =", &Node::Expr(source.expr_at(at + 1)?), shape),
            None => Some(text),
        }
    }

    /// A struct or a variant that has no named fields.
    fn with_tuple_fields(&self, tokens: Tokens, name: usize, shape: Shape) -> Option<String> {
        let source = self.source;
        let open = source.find(name..tokens.end, Token::OpenParen);
        let head = self.phrase(tokens.start..open.unwrap_or(tokens.end), Grammar::Type, shape)?;
        let Some(open) = open else { return Some(head) };
        let fields = source.split(source.inside(open), Token::Comma).into_iter();
        let fields = fields.map(|field| Node::Phrase(field, Grammar::Type)).collect();
        self.list(&List::new(&head, open, fields), shape)
    }
}
