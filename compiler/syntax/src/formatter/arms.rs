//! `match`. An arm's body has braces only where it needs them.

use super::phrase::Grammar;
use super::rows::Spacing;
use super::shape::{
    INDENT, Shape, ends_in_closers, first_line_width, is_better_below, is_one_line, last_line,
    width,
};
use super::tokens::Tokens;
use super::{Formatter, Node};
use crate::ast::{Arm, ExprId, ExprKind};

impl Formatter<'_> {
    pub(super) fn match_expr(
        &self,
        scrutinee: ExprId,
        arms: &[Arm],
        shape: Shape,
    ) -> Option<String> {
        let source = self.source;
        let line = shape.to_margin();
        let header = self.prefixed("match ", scrutinee, line)?;
        let has_room = ends_in_closers(&header) || line.fits_on_one_line(&format!("{header} {{"));
        let header = header + &shape.space_or_newline(has_room);

        let (inside, nested) = (source.inside(source.extent(scrutinee).end), shape.nested());
        let mut start = inside.start;
        let entries = arms.iter().map(|arm| {
            let tokens = source.skip_separators(start)..source.extent(arm.body).end;
            start = tokens.end;
            let mut is_block = self.is_block(arm.body);
            let text = self.attributed(tokens.clone(), nested.indent, |tokens| {
                let (text, ends_in_block) = self.arm(arm, tokens.clone(), nested)?;
                if self.keeping_comments(tokens, text.clone()) != text {
                    return None;
                }
                is_block = ends_in_block;
                Some(text)
            });
            (tokens, if is_block { text } else { text + "," })
        });
        let rows = self.rows_in(inside.clone(), entries.collect());
        if rows.is_empty() {
            return Some(header + "{}");
        }
        Some(header + &rows.between(["{", "}"], shape.indent, Spacing::Fields))
    }

    /// The arm without its comma, and whether its body has become a block.
    fn arm(&self, arm: &Arm, tokens: Tokens, shape: Shape) -> Option<(String, bool)> {
        let end = self.source.extent(arm.guard.unwrap_or(arm.body)).start - 1;
        let room = shape.reserve(" => {".len())?;
        let pattern = self.phrase(tokens.start..end, Grammar::Pattern, room)?;
        let guard = arm.guard.map_or(Some(String::new()), |it| self.guard(&pattern, it, room))?;
        let head = format!("{pattern}{guard} =>");

        let beside = shape.after(&format!("{head} "));
        let body = self.arm_body(arm.body, beside);
        // Below a guard that has its own line, the brace shows where the body starts.
        let may_follow = is_one_line(&guard) || self.is_empty_block(body);
        let separator = shape.space_or_newline(may_follow);
        if self.is_block(body) {
            return Some((head + &separator + &self.block(body, shape), true));
        }

        let statement = Node::Statement(body);
        let room = beside.reserve(",".len()).filter(|_| may_follow);
        let beside = room.and_then(|room| Some((self.layout(&statement, room)?, room)));
        if let Some((text, _)) = beside.as_ref().filter(|(text, room)| room.fits_on_one_line(text))
        {
            return Some((format!("{head} {text}"), false));
        }
        let below = self.layout(&statement, shape.nested()).filter(|below| {
            beside.as_ref().is_none_or(|(text, room)| {
                let may_run_on = self.may_run_on(body) && first_line_width(text) <= room.width;
                is_better_below(text, below) || !may_run_on && !is_one_line(text)
            })
        });
        Some(match below {
            Some(text) if shape.in_macro => (head + &shape.nested().newline() + &text, false),
            Some(text) => (head + &separator + &self.wrapped(body, &text, shape), true),
            None => (format!("{head} {}", beside?.0), false),
        })
    }

    fn guard(&self, pattern: &str, guard: ExprId, shape: Shape) -> Option<String> {
        let end = width(last_line(pattern).trim());
        let beside = shape.skip(end).and_then(|room| self.prefixed(" if ", guard, room));
        let may_stay = |text: &String| end <= INDENT || is_one_line(pattern) && is_one_line(text);
        beside.filter(may_stay).or_else(|| {
            let below = shape.continued()?;
            Some(below.newline() + &self.prefixed("if ", guard, below)?)
        })
    }

    /// The body without the braces that it can do without.
    fn arm_body(&self, body: ExprId, shape: Shape) -> ExprId {
        let value = self.sole_value(body).filter(|&value| {
            let is_macro = matches!(self.source.kind(value), ExprKind::Macro(_));
            !shape.in_macro && !is_macro && !self.has_broken_header(value, shape)
        });
        value.map_or(body, |value| self.arm_body(value, shape))
    }

    /// Whether a body of several lines may start beside the `=>`. An `if` would look like a guard.
    fn may_run_on(&self, body: ExprId) -> bool {
        use ExprKind::{
            Array, Block, Call, Closure, Loop, Macro, Match, MethodCall, Struct, Tuple,
        };
        match *self.source.kind(self.undecorated(body)) {
            ExprKind::Index { base, .. } => self.may_run_on(base),
            Loop { .. } | Match { .. } | Block(_) | Closure { .. } | Struct { .. } => true,
            Array(_) | Tuple(_) | Call { .. } | MethodCall { .. } | Macro(_) => true,
            _ => false,
        }
    }
}
