//! Blocks and statements, and the attributes that anything may have.

use super::phrase::Grammar;
use super::rows::{Rows, Spacing};
use super::shape::{INDENT, Shape, is_one_line, last_line, width};
use super::tokens::Tokens;
use super::{Formatter, Node};
use crate::ast::{ExprId, ExprKind, ItemId, Stmt, StmtKind};
use crate::lexer::Token;

/// The widest that a `let … else` may be on one line.
const LET_ELSE_WIDTH: usize = 50;

/// What a file, a block or an `impl` is made of.
#[derive(Clone, Copy)]
pub(super) enum Member<'a> {
    Item(ItemId),
    Stmt(&'a Stmt),
    Tail(ExprId),
}

pub(super) fn is_jump(kind: &ExprKind) -> bool {
    matches!(kind, ExprKind::Return(_) | ExprKind::Break { .. } | ExprKind::Continue { .. })
}

impl<'s> Formatter<'s> {
    pub(super) fn file(&self) -> String {
        let items = self.source.ast.items.iter().copied().map(Member::Item);
        let rows = self.members(0..self.source.lexed.tokens.len(), items, 0);
        if rows.is_empty() { String::new() } else { rows.stacked(0, Spacing::Statements) + "\n" }
    }

    pub(super) fn members<'a>(
        &self,
        inside: Tokens,
        members: impl Iterator<Item = Member<'a>>,
        indent: usize,
    ) -> Rows<'s> {
        let source = self.source;
        let mut entries = Vec::new();
        let mut start = inside.start;
        while source.token(start + 1) == Token::Bang
            && let Some(tokens) = source.attribute_at(start)
        {
            start = tokens.end;
            entries.push((tokens.clone(), self.attribute(tokens, indent)));
        }
        let shape = Shape::line(indent);
        for member in members {
            let span = match member {
                Member::Item(id) => source.ast[id].span,
                Member::Stmt(stmt) => stmt.span,
                Member::Tail(id) => source.ast[id].span,
            };
            let tokens = source.skip_separators(start)..source.covered_by(span).end;
            start = tokens.end;
            let text = self.attributed(tokens.clone(), indent, |tokens| match member {
                Member::Item(id) => self.item(id, shape),
                Member::Stmt(stmt) => self.statement(stmt, tokens, shape),
                Member::Tail(id) if is_jump(source.kind(id)) => Some(self.expr(id, shape)? + ";"),
                Member::Tail(id) => self.expr(id, shape),
            });
            entries.push((tokens, text));
        }
        self.rows_in(inside, entries)
    }

    /// The attributes that `tokens` start with, a line each, and then the rest by `layout`. The
    /// rest stays as it was written if that fails, or if an attribute asks.
    pub(super) fn attributed(
        &self,
        mut tokens: Tokens,
        indent: usize,
        layout: impl FnOnce(Tokens) -> Option<String>,
    ) -> String {
        let mut entries = Vec::new();
        while let Some(attribute) = self.source.attribute_at(tokens.start) {
            tokens.start = attribute.end;
            entries.push((attribute.clone(), self.attribute(attribute, indent)));
        }
        let is_skipped = entries.iter().any(|(_, text)| text == "#[rustfmt::skip]");
        let text = if is_skipped { None } else { layout(tokens.clone()) };
        let text = self.or_as_written(tokens.clone(), text);
        if entries.is_empty() {
            return text;
        }
        entries.push((tokens, text));
        self.rows(entries).stacked(indent, Spacing::Statements)
    }

    fn attribute(&self, tokens: Tokens, indent: usize) -> String {
        self.or_as_written(tokens.clone(), self.phrase(tokens, Grammar::Type, Shape::line(indent)))
    }

    fn statement(&self, stmt: &Stmt, tokens: Tokens, shape: Shape) -> Option<String> {
        match stmt.kind {
            StmtKind::Item(id) => self.item(id, shape),
            StmtKind::Expr { expr, semicolon: false } => self.layout(&Node::Statement(expr), shape),
            StmtKind::Expr { expr, semicolon: true } => {
                Some(self.layout(&Node::Statement(expr), shape.reserve(1)?)? + ";")
            }
            StmtKind::Let { value, otherwise, .. } => {
                let end = value.map_or(tokens.end, |value| self.source.extent(value).start) - 1;
                let room = shape.reserve(1)?;
                let binding =
                    self.phrase(tokens.start + 1..end, Grammar::Binding, room.skip("let ".len())?)?;
                let Some(value) = value else { return Some(format!("let {binding};")) };
                let text = self.assignment(format!("let {binding} ="), &Node::Expr(value), room)?;
                let Some(block) = otherwise else { return Some(text + ";") };
                Some(self.let_else(text, block, shape) + ";")
            }
        }
    }

    fn let_else(&self, start: String, block: ExprId, shape: Shape) -> String {
        let stays_on_line = if is_one_line(&start) {
            width(&start) + " else {".len() < shape.width
        } else {
            let end = last_line(&start).get(shape.indent..);
            end.is_some_and(|end| end.chars().all(|c| ")]}".contains(c)))
        };
        let separator = shape.space_or_newline(stays_on_line);
        let start = format!("{start}{separator}else ");
        let room = shape.at_most(LET_ELSE_WIDTH).skip(width(&start) + 1);
        let short = room.filter(|_| is_one_line(&start)).and_then(|it| self.short_block(block, it));
        start + &short.unwrap_or_else(|| self.block(block, shape))
    }

    pub(super) fn statement_expr(&self, id: ExprId, shape: Shape) -> Option<String> {
        match self.source.kind(id) {
            ExprKind::Block(_) => Some(self.block(id, shape)),
            ExprKind::If { .. } => self.if_chain(id, shape),
            _ => self.expr(id, shape),
        }
    }

    /// `{ value }`
    pub(super) fn short_block(&self, id: ExprId, shape: Shape) -> Option<String> {
        let value = self.expr(self.sole_value(id)?, shape)?;
        Some(format!("{{ {value} }}")).filter(|text| shape.fits_on_one_line(text))
    }

    /// A block on several lines, unless it is empty.
    pub(super) fn block(&self, id: ExprId, shape: Shape) -> String {
        let text = self.open_block(id, shape);
        let inside = text.strip_prefix('{').and_then(|it| it.strip_suffix('}')).map(str::trim);
        match inside {
            Some("") if shape.width >= "{}".len() => "{}".to_owned(),
            Some(comment)
                if self.is_empty_block(id)
                    && comment.starts_with("/*")
                    && is_one_line(self.source.written(&self.source.extent(id))) =>
            {
                format!("{{ {comment} }}")
            }
            _ => text,
        }
    }

    /// A block on several lines, even if it is empty.
    pub(super) fn open_block(&self, id: ExprId, shape: Shape) -> String {
        let text = self.layout(&Node::Body(id), Shape::line(shape.indent));
        text.expect("a block can always be laid out")
    }

    pub(super) fn block_lines(&self, id: ExprId, indent: usize) -> String {
        let tokens = self.source.extent(id);
        let ExprKind::Block(block) = self.source.kind(id) else {
            return self.source.written(&tokens).to_owned();
        };
        let open = tokens.start + if block.label.is_some() { 2 } else { 0 };
        let members = block.stmts.iter().map(Member::Stmt).chain(block.tail.map(Member::Tail));
        let rows = self.members(self.source.inside(open), members, indent + INDENT);
        rows.between([&self.words(tokens.start..open + 1), "}"], indent, Spacing::Statements)
    }

    pub(super) fn is_block(&self, id: ExprId) -> bool {
        matches!(self.source.kind(id), ExprKind::Block(_))
    }

    /// Whether the expression is two braces, with at most comments between them.
    pub(super) fn is_empty_block(&self, id: ExprId) -> bool {
        self.is_block(id) && self.source.extent(id).len() == 2
    }

    /// The value of a block that holds nothing else: no statement, label, attribute or comment.
    pub(super) fn sole_value(&self, id: ExprId) -> Option<ExprId> {
        let ExprKind::Block(block) = self.source.kind(id) else { return None };
        let tokens = self.source.extent(id);
        let is_alone = |tail: &ExprId| self.source.extent(*tail).start == tokens.start + 1;
        block.tail.filter(is_alone).filter(|_| !self.source.has_comments(id))
    }

    /// The expression without the braces that hold only it.
    pub(super) fn unwrapped(&self, id: ExprId) -> ExprId {
        self.sole_value(id).map_or(id, |value| self.unwrapped(value))
    }

    /// A new block around `text`, which is `value` laid out one level deeper than `shape`.
    pub(super) fn wrapped(&self, value: ExprId, text: &str, shape: Shape) -> String {
        let semicolon = if is_jump(self.source.kind(value)) { ";" } else { "" };
        format!("{{{}{text}{semicolon}{}}}", shape.nested().newline(), shape.newline())
    }
}
