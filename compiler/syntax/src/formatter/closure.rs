//! Closures, whose bodies have braces only where they need several lines.

use super::control::is_control_flow;
use super::phrase::Grammar;
use super::shape::{Shape, is_one_line, newline, width};
use super::{Formatter, Node};
use crate::ast::{ExprId, ExprKind};
use crate::lexer::Token;

/// A closure, with all before its body laid out.
struct Closure {
    head: String,
    body: ExprId,
    /// Whether the body may lose its braces.
    may_unwrap: bool,
    /// The room after the head.
    room: Shape,
}

impl Formatter<'_> {
    pub(super) fn closure(&self, id: ExprId, shape: Shape) -> Option<String> {
        let Closure { head, body, may_unwrap, room } = self.closure_head(id, shape)?;
        let text = if self.is_block(body) {
            let inner = if may_unwrap { self.unwrapped(body) } else { body };
            let bare = if self.needs_braces(inner, shape) {
                self.in_braces(inner, shape)
            } else {
                self.bare_body(inner, room)
            };
            bare.or_else(|| self.expr(body, room))
        } else {
            self.bare_body(body, room).or_else(|| self.in_braces(body, shape))
        };
        Some(head + &text?)
    }

    /// A closure that is a call's last argument, and starts on the line of the call.
    pub(super) fn last_closure(&self, id: ExprId, shape: Shape) -> Option<String> {
        let Closure { head, body, may_unwrap, room } = self.closure_head(id, shape)?;
        if !is_one_line(&head) {
            return None;
        }
        let body = if may_unwrap { self.unwrapped(body) } else { body };
        let text = if self.needs_braces(body, shape) {
            let one_line = self.expr(body, shape).filter(|text| is_one_line(text));
            one_line.or_else(|| self.in_braces(body, shape))
        } else if self.has_broken_header(body, room) {
            self.in_braces(body, shape)
        } else {
            return self.expr(id, shape);
        };
        Some(self.keeping_comments(self.source.extent(id), head + &text?))
    }

    fn closure_head(&self, id: ExprId, shape: Shape) -> Option<Closure> {
        let source = self.source;
        let ExprKind::Closure { result, body, .. } = *source.kind(id) else { return None };
        let (start, end) = (source.extent(id).start, source.extent(body).start);
        let open = source.find(start..end, Token::Pipe)?;
        let close = source.find(open + 1..end, Token::Pipe)?;

        let mut head = if open > start { "move |" } else { "|" }.to_owned();
        let room = shape.skip(head.len())?.reserve("| {}".len())?;
        let params = source.split(open + 1..close, Token::Comma).into_iter();
        let params = params.map(|param| self.phrase(param, Grammar::Binding, room));
        let params = params.collect::<Option<Vec<_>>>()?;
        let result = match result {
            Some(_) => self.phrase(close + 1..end, Grammar::Type, room)? + " ",
            None => String::new(),
        };
        let fits = room.fits_on_one_line(&(params.join(", ") + &result));
        let aligned = newline(room.column());
        head += &params.join(&format!(",{}", if fits { " " } else { &aligned }));
        head += &format!("|{}{result}", if fits || result.is_empty() { " " } else { &aligned });

        let may_unwrap = result.is_empty() && !shape.in_macro && is_one_line(&head);
        let room = if is_one_line(&head) { shape.skip(width(&head))? } else { shape.after(&head) };
        Some(Closure { head, body, may_unwrap, room })
    }

    fn needs_braces(&self, body: ExprId, shape: Shape) -> bool {
        let core = self.source.kind(self.undecorated(body));
        !shape.in_macro && is_control_flow(core) && !matches!(core, ExprKind::Match { .. })
    }

    /// The body without braces, if it is one line or brings its own.
    fn bare_body(&self, body: ExprId, shape: Shape) -> Option<String> {
        use ExprKind::{Block, Loop, Match, Struct};
        let core = self.source.kind(self.undecorated(body));
        let has_braces = matches!(core, Match { .. } | Block(_) | Loop { .. } | Struct { .. });
        self.expr(body, shape).filter(|text| has_braces || shape.in_macro || is_one_line(text))
    }

    fn in_braces(&self, body: ExprId, shape: Shape) -> Option<String> {
        let source = self.source;
        // As a statement, `match a { … } + 1` would end at the brace.
        let kind = source.kind(body);
        let starts_with_block = matches!(
            source.token(source.extent(body).start),
            Token::OpenBrace | Token::If | Token::Match | Token::Loop | Token::While | Token::For
        );
        if starts_with_block
            && !is_control_flow(kind)
            && !matches!(kind, ExprKind::MethodCall { .. })
        {
            return None;
        }
        let line = Shape::line(shape.nested().indent);
        let text = self.or_as_written(source.extent(body), self.layout(&Node::Expr(body), line));
        Some(self.wrapped(body, &text, shape))
    }
}
