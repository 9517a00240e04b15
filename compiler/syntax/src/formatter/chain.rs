//! Chains of fields, method calls, `.await` and `?`: on one line, or with a link on each.

use super::Formatter;
use super::control::is_control_flow;
use super::phrase::Grammar;
use super::shape::{
    INDENT, Shape, ends_in_closers, first_line_width, is_one_line, last_line, last_line_width,
    line_count, width,
};
use crate::ast::{ExprId, ExprKind};
use crate::lexer::Token;

/// The widest that a chain of several links may be on one line.
const CHAIN_WIDTH: usize = 60;
/// A last link of this many lines is long enough for the chain to stay on its first.
const LONG_LINK_LINES: usize = 5;

/// The start of a chain, or one `.name` or `.name(…)` of it.
#[derive(Clone, Copy)]
struct Link {
    /// The expression that ends with this link.
    id: ExprId,
    /// The index of the `.`, which the start lacks.
    dot: Option<usize>,
    /// How many `?` follow.
    tries: usize,
}

impl Formatter<'_> {
    pub(super) fn chain(&self, id: ExprId, shape: Shape) -> Option<String> {
        let links = self.links(id);
        let (&root, mut rest) = links.split_first()?;
        let mut start = self.link(root, shape)?;
        let mut ends_in_block = self.is_block_like(root.id, &start);
        // A start that is no wider than an indent keeps the next link on its line.
        while let Some((&link, later)) = rest.split_first()
            && width(&start) + shape.offset <= INDENT
            && is_one_line(&start)
            && !self.follows_comment(link)
            && let Some(text) = self.link(link, shape.skip(width(&start))?)
        {
            start += &text;
            (ends_in_block, rest) = (ends_in_closers(&start), later);
        }
        let Some((&last, middle)) = rest.split_last() else { return shape.accept(start) };

        let below = if ends_in_block { shape.next_line() } else { shape.nested() };
        let mut texts = vec![start];
        for &link in middle {
            texts.push(self.link(link, below)?);
        }
        let limit = if links.len() == 2 { shape.width } else { shape.width.min(CHAIN_WIDTH) };
        let may_join = !rest.iter().any(|&link| self.follows_comment(link));
        let (text, is_joined) = self.last_link(last, &texts, may_join, limit, shape, below)?;
        texts.push(text);
        if is_joined {
            return shape.accept(texts.concat());
        }
        let mut texts = texts.into_iter();
        let mut chain = texts.next().filter(|_| shape.may_break_chains)?;
        for (link, text) in rest.iter().zip(texts) {
            chain += &self.comments_before(link.dot?, below);
            chain += &(below.newline() + &text);
        }
        shape.accept(chain)
    }

    /// The last link's text, and whether the whole chain starts on one line.
    fn last_link(
        &self,
        last: Link,
        earlier: &[String],
        may_join: bool,
        limit: usize,
        shape: Shape,
        below: Shape,
    ) -> Option<(String, bool)> {
        let follows_closers = ends_in_closers(&earlier[0]);
        let before = if follows_closers {
            last_line_width(&earlier[0])
        } else {
            earlier.iter().map(|text| width(text)).sum()
        };
        let taken = before + last.tries;
        let budget = limit.saturating_sub(taken);
        let may_join = may_join && budget > 0 && earlier.iter().all(|text| is_one_line(text));
        let on_own_line = || self.link(last, below.reserve(shape.reserved() + last.tries)?);
        if !may_join && !follows_closers {
            return Some((on_own_line()?, false));
        }
        let line = if may_join { shape } else { below }.reserve(last.tries)?;
        let Some(joined) = line.skip(taken).and_then(|room| self.link(last, room)) else {
            return Some((self.link(last, line)?, false));
        };
        let fits = first_line_width(&joined) <= budget;
        if fits && (is_one_line(&joined) || line_count(&joined) >= LONG_LINK_LINES) {
            return Some((joined, may_join));
        }
        Some(match on_own_line() {
            Some(alone) if !fits || line_count(&alone) < line_count(&joined) => (alone, false),
            _ => (joined, fits && may_join),
        })
    }

    fn links(&self, mut id: ExprId) -> Vec<Link> {
        let (mut links, mut tries) = (Vec::new(), 0);
        loop {
            match *self.source.kind(id) {
                ExprKind::Try(base) => (id, tries) = (base, tries + 1),
                ExprKind::MethodCall { receiver: base, .. }
                | ExprKind::Field { base, .. }
                | ExprKind::Await(base) => {
                    links.push(Link { id, dot: Some(self.source.extent(base).end), tries });
                    (id, tries) = (base, 0);
                }
                _ => break,
            }
        }
        links.push(Link { id, dot: None, tries });
        links.reverse();
        links
    }

    fn link(&self, link: Link, shape: Shape) -> Option<String> {
        let source = self.source;
        let shape = shape.reserve(link.tries)?;
        let text = match (link.dot, source.kind(link.id)) {
            (None, _) if source.ends_in_dot(source.extent(link.id).end - 1) => {
                self.expr(link.id, shape)? + " "
            }
            (None, _) => self.expr(link.id, shape)?,
            (Some(dot), ExprKind::MethodCall { args, .. }) => {
                let open = source.find(dot..source.extent(link.id).end, Token::OpenParen)?;
                let name = self.phrase(dot + 1..open, Grammar::Type, Shape::line(0))?;
                self.arguments(&format!(".{name}"), open, args, shape)?
            }
            (Some(dot), _) => format!(".{}", source.spelling(dot + 1)),
        };
        Some(text + &"?".repeat(link.tries))
    }

    fn follows_comment(&self, link: Link) -> bool {
        link.dot.is_some_and(|dot| !self.comments_around(dot..dot).0.is_empty())
    }

    /// Whether the expression, laid out as `text`, ends with a bracket on a line of its own.
    fn is_block_like(&self, id: ExprId, text: &str) -> bool {
        match *self.source.kind(id) {
            _ if is_one_line(text) => false,
            ExprKind::Paren(last)
            | ExprKind::Try(last)
            | ExprKind::Binary { right: last, .. }
            | ExprKind::Index { index: last, .. }
            | ExprKind::Unary { operand: last, .. }
            | ExprKind::Closure { body: last, .. } => self.is_block_like(last, text),
            ExprKind::Literal(_) => width(last_line(text).trim()) <= INDENT,
            ExprKind::Macro(_)
            | ExprKind::Call { .. }
            | ExprKind::MethodCall { .. }
            | ExprKind::Array(_)
            | ExprKind::Struct { .. }
            | ExprKind::Block(_) => true,
            ref kind => is_control_flow(kind),
        }
    }
}
