//! Lays a file out in the default style of rustfmt, 2024 edition.
//!
//! Each construct is offered a [`Shape`], and gives its best text for it, or `None` if it cannot
//! fit. Its parent may then offer another shape; answers are cached, so that nesting does not
//! multiply the work. What fits nowhere, or has a comment in a place that no layout provides for,
//! is kept as it was written.
//!
//! The tree gives the structure, but all text comes from the tokens, since the tree drops
//! lifetimes, parentheses and the spelling of literals.

mod arms;
mod block;
mod chain;
mod closure;
mod comments;
mod control;
mod expr;
mod function;
mod item;
mod list;
mod macros;
mod meaning;
mod operators;
mod phrase;
mod rows;
mod shape;
#[cfg(test)]
mod tests;
mod tokens;

use std::cell::RefCell;
use std::collections::HashMap;

use self::phrase::Grammar;
use self::shape::Shape;
use self::tokens::{Parsed, Tokens};
use crate::ast::ExprId;
use crate::lexer::BYTE_ORDER_MARK;
use crate::stack;

/// A layout can depend on the braces that it adds or drops, so a second pass may improve on it.
const MAX_PASSES: usize = 5;

/// Formats a file, keeping its comments, its byte order mark and its kind of line ending.
/// Formatting the result changes nothing.
///
/// Gives `None` if the file has a syntax error, and also rather than give a text that does not
/// parse to the same program.
pub fn format(text: &str) -> Option<String> {
    let (mark, text) =
        text.strip_prefix(BYTE_ORDER_MARK).map_or(("", text), |rest| (BYTE_ORDER_MARK, rest));
    let is_crlf = text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));

    let mut file = Parsed::new(text)?;
    let meaning = meaning::of(&file);
    for _ in 0..MAX_PASSES {
        let formatted = Formatter { source: &file, cache: RefCell::default() }.file();
        if formatted == *file.text {
            let formatted = if is_crlf { formatted.replace('\n', "\r\n") } else { formatted };
            return Some(mark.to_owned() + &formatted);
        }
        file = Parsed::new(&formatted).filter(|file| meaning::of(file) == meaning)?;
    }
    None
}

struct Formatter<'s> {
    source: &'s Parsed,
    cache: RefCell<HashMap<(Node, Shape), Option<String>>>,
}

/// Something that has a layout of its own.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Expr(ExprId),
    /// An expression where a block or an `if` is never put on one line.
    Statement(ExprId),
    /// A block with its statements on lines of their own.
    Body(ExprId),
    /// The value of a macro's `name = value`, with the name.
    Named(ExprId),
    Phrase(Tokens, Grammar),
    /// The second argument of `matches!`, with its guard.
    Matched(Tokens, Option<ExprId>),
}

impl Formatter<'_> {
    fn layout(&self, node: &Node, shape: Shape) -> Option<String> {
        let key = (node.clone(), shape);
        if let Some(text) = self.cache.borrow().get(&key) {
            return text.clone();
        }
        let text = stack::with_room(|| match *node {
            Node::Expr(id) => self.any_expr(id, shape),
            Node::Statement(id) => self.statement_expr(id, shape),
            Node::Body(id) => Some(self.block_lines(id, shape.indent)),
            Node::Named(id) => self.named_argument(id, shape),
            Node::Phrase(ref tokens, grammar) => self.any_phrase(tokens.clone(), grammar, shape),
            Node::Matched(ref tokens, guard) => self.matched(tokens.clone(), guard, shape),
        });
        let text = text.map(|text| self.keeping_comments(self.extent(node), text));
        self.cache.borrow_mut().insert(key, text.clone());
        text
    }

    fn extent(&self, node: &Node) -> Tokens {
        match *node {
            Node::Expr(id) | Node::Statement(id) | Node::Body(id) => self.source.extent(id),
            Node::Named(id) => self.source.extent(id).start - 2..self.source.extent(id).end,
            Node::Phrase(ref tokens, _) | Node::Matched(ref tokens, None) => tokens.clone(),
            Node::Matched(ref tokens, Some(guard)) => tokens.start..self.source.extent(guard).end,
        }
    }

    fn expr(&self, id: ExprId, shape: Shape) -> Option<String> {
        self.layout(&Node::Expr(id), shape)
    }

    fn phrase(&self, tokens: Tokens, grammar: Grammar, shape: Shape) -> Option<String> {
        self.layout(&Node::Phrase(tokens, grammar), shape)
    }

    /// Each of `parts` with its text, as rows take them.
    fn phrases(
        &self,
        parts: Vec<Tokens>,
        grammar: Grammar,
        shape: Shape,
    ) -> Option<Vec<(Tokens, String)>> {
        parts
            .into_iter()
            .map(|part| Some((part.clone(), self.phrase(part, grammar, shape)?)))
            .collect()
    }

    /// `text`, unless it lacks a comment that is among `tokens`; then those as they were written.
    fn keeping_comments(&self, tokens: Tokens, text: String) -> String {
        match self.source.comments_among(&tokens).len() {
            0 => text,
            count if count == tokens::count_comments(&text) => text,
            _ => self.source.written(&tokens).to_owned(),
        }
    }

    fn or_as_written(&self, tokens: Tokens, text: Option<String>) -> String {
        match text {
            Some(text) => self.keeping_comments(tokens, text),
            None => self.source.written(&tokens).to_owned(),
        }
    }
}
