//! `if` and the loops.

use super::phrase::Grammar;
use super::shape::{Shape, ends_in_closers, is_one_line, last_line, width};
use super::{Formatter, Node};
use crate::ast::{ExprId, ExprKind};
use crate::lexer::Token;

/// The widest that an `if … else` may be on one line.
const IF_ELSE_WIDTH: usize = 50;

pub(super) fn is_control_flow(kind: &ExprKind) -> bool {
    use ExprKind::{For, If, Loop, Match, While};
    matches!(kind, If { .. } | Match { .. } | Loop { .. } | While { .. } | For { .. })
}

impl Formatter<'_> {
    /// `if condition { a } else { b }`
    pub(super) fn short_if(&self, id: ExprId, shape: Shape) -> Option<String> {
        let ExprKind::If { condition, then, otherwise } = *self.source.kind(id) else {
            return None;
        };
        let parts = [condition, self.sole_value(then)?, self.sole_value(otherwise?)?];
        let room = shape.at_most(IF_ELSE_WIDTH);
        let [condition, then, otherwise] = parts.map(|part| self.expr(part, room));
        let text = format!("if {} {{ {} }} else {{ {} }}", condition?, then?, otherwise?);
        (room.fits_on_one_line(&text) && !self.source.has_comments(id)).then_some(text)
    }

    pub(super) fn if_chain(&self, first: ExprId, shape: Shape) -> Option<String> {
        let mut text = String::new();
        let (mut id, mut room) = (first, shape);
        while let ExprKind::If { then, otherwise, .. } = *self.source.kind(id) {
            let header = self.header(id, room)?;
            let block = match otherwise {
                None if id == first => self.block(then, shape.after(&header)),
                _ => self.open_block(then, shape),
            };
            text += &(header + &block);
            let Some(otherwise) = otherwise else { return Some(text) };

            let keyword = self.source.extent(then).end;
            let comments = self.comments_before(keyword, shape);
            let separator = shape.space_or_newline(comments.is_empty());
            text += &format!("{comments}{separator}else ");
            (id, room) = (otherwise, shape.next_line().skip("} else ".len())?);
        }
        Some(text + &self.open_block(id, shape))
    }

    pub(super) fn loop_expr(&self, id: ExprId, body: ExprId, shape: Shape) -> Option<String> {
        let header = self.header(id, shape)?;
        let block = self.block(body, shape.after(&header));
        Some(header + &block)
    }

    /// Whether this is control flow whose first `{` would not be on its first line.
    pub(super) fn has_broken_header(&self, id: ExprId, shape: Shape) -> bool {
        let header = match *self.source.kind(id) {
            ExprKind::Match { scrutinee, .. } => {
                shape.skip("match  {".len()).and_then(|room| self.expr(scrutinee, room))
            }
            _ => self.header(id, shape),
        };
        header.is_some_and(|header| !is_one_line(&header))
    }

    /// All of an `if` or a loop that precedes its `{`, with the space or the line break.
    fn header(&self, id: ExprId, shape: Shape) -> Option<String> {
        let source = self.source;
        let start = source.extent(id).start;
        let keyword = start + if source.token(start) == Token::Lifetime { 2 } else { 0 };
        let opening = || self.words(start..keyword + 1) + " ";
        let line = shape.to_margin();
        let text = match *source.kind(id) {
            ExprKind::Loop { .. } => return Some(opening()),
            ExprKind::If { condition, .. } | ExprKind::While { condition, .. } => {
                self.prefixed(&opening(), condition, line)?
            }
            ExprKind::For { iterable, .. } => {
                let room = line.skip(width(&opening()))?;
                let pattern = keyword + 1..source.extent(iterable).start - 1;
                let pattern = self.phrase(pattern, Grammar::Pattern, room.reserve(" in".len())?)?;
                opening() + &self.assignment(pattern + " in", &Node::Expr(iterable), room)?
            }
            _ => return None,
        };
        let end = last_line(&text);
        let is_closed =
            ends_in_closers(end) && end.len() - end.trim_start().len() <= shape.column();
        let has_room = is_one_line(&text) && width(&text) + " {".len() <= line.width;
        Some(text + &shape.space_or_newline(has_room || is_closed))
    }
}
