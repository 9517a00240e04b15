//! Infix operators. A line is broken before the operator, except in an assignment.

use super::shape::{
    INDENT, Shape, first_line, is_better_below, is_one_line, last_line_width, width,
};
use super::{Formatter, Node};
use crate::ast::{BinaryOp, ExprId, ExprKind, Literal};

/// Operands with the same operator between them.
struct Run {
    symbol: &'static str,
    first: ExprId,
    rest: Vec<ExprId>,
}

impl Formatter<'_> {
    /// A run of one operator goes on one line, or has an operand on each.
    pub(super) fn binary(
        &self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        shape: Shape,
    ) -> Option<String> {
        let (mut first, mut rest) = (left, vec![right]);
        while let ExprKind::Binary { op: inner, left, right, .. } = *self.source.kind(first)
            && inner == op
        {
            first = left;
            rest.push(right);
        }
        rest.reverse();
        let run = Run { symbol: op.symbol(), first, rest };
        self.operands_side_by_side(&run, shape)
            .or_else(|| self.operands_stacked(&run, shape))
            .or_else(|| {
                let infix = format!(" {} ", run.symbol);
                (run.rest.len() == 1).then(|| self.pair(left, &infix, &Node::Expr(right), shape))?
            })
    }

    /// A `let` shares its line only with a flag before it.
    fn may_share_line(&self, first: ExprId, rest: &[ExprId]) -> bool {
        let is_let = |id: &ExprId| matches!(self.source.kind(*id), ExprKind::Let { .. });
        let is_flag = match self.source.kind(self.undecorated(first)) {
            ExprKind::Path(path) => path.as_name().is_some(),
            kind => matches!(kind, ExprKind::Literal(Literal::Bool(_))),
        };
        is_flag && rest.len() == 1 || !is_let(&first) && !rest.iter().any(is_let)
    }

    fn operands_side_by_side(&self, run: &Run, shape: Shape) -> Option<String> {
        let Run { symbol, first, ref rest } = *run;
        if !self.may_share_line(first, rest) {
            return None;
        }
        let (&last, middle) = rest.split_last()?;
        let mut start = format!("{} {symbol} ", self.expr(first, shape)?);
        for &operand in middle {
            start += &self.expr(operand, shape.continued()?.skip(symbol.len() + 1)?)?;
            start = shape.accept(format!("{start} {symbol} "))?;
        }
        let last = self.expr(last, shape.skip(width(&start)).filter(|_| is_one_line(&start))?)?;
        let may_run_on = last.starts_with('{') || !last.starts_with('(') && width(&start) <= INDENT;
        (is_one_line(&last) || may_run_on).then(|| shape.accept(start + &last))?
    }

    fn operands_stacked(&self, run: &Run, shape: Shape) -> Option<String> {
        let Run { symbol, first, ref rest } = *run;
        let below = shape.continued()?;
        let mut text = self.expr(first, shape)?;
        for &operand in rest {
            // A line that ends before the next would start is not left alone.
            let left = shape.after(&text);
            let beside = (left.column() <= below.column())
                .then(|| self.prefixed(&format!(" {symbol} "), operand, left));
            text += &match beside.flatten() {
                Some(beside) => beside,
                None => below.newline() + &self.prefixed(&format!("{symbol} "), operand, below)?,
            };
        }
        Some(text)
    }

    pub(super) fn pair(
        &self,
        left: ExprId,
        infix: &str,
        right: &Node,
        shape: Shape,
    ) -> Option<String> {
        let left = self.expr(left, shape.to_margin())?;
        let room = shape.skip(last_line_width(&left) + infix.len());
        if let Some(room) = room
            && let Some(right) = self.layout(right, room)
            && (is_one_line(&right) || width(&left) <= INDENT || first_line(&right).ends_with('{'))
            && width(first_line(&right)) <= room.width
        {
            return Some(format!("{left}{infix}{right}"));
        }
        let (below, infix) = (shape.continued()?, infix.trim_start());
        let right = self.layout(right, below.skip(infix.len())?)?;
        Some(format!("{left}{}{infix}{right}", below.newline()))
    }

    pub(super) fn range(
        &self,
        start: Option<ExprId>,
        end: Option<ExprId>,
        inclusive: bool,
        shape: Shape,
    ) -> Option<String> {
        let source = self.source;
        let follows_dot = start.is_some_and(|it| source.ends_in_dot(source.extent(it).end - 1));
        let space = if follows_dot { " " } else { "" };
        let dots = format!("{space}{}", if inclusive { "..=" } else { ".." });
        match (start, end) {
            (Some(start), Some(end)) => self.pair(start, &dots, &Node::Expr(end), shape),
            (Some(start), None) => Some(self.expr(start, shape.reserve(dots.len())?)? + &dots),
            (None, Some(end)) => self.prefixed(&dots, end, shape),
            (None, None) => Some(dots),
        }
    }

    /// `left`, which ends in `=` or the like, and the value beside or below it.
    pub(super) fn assignment(&self, left: String, value: &Node, shape: Shape) -> Option<String> {
        let room = shape.after(&format!("{left} "));
        let beside = self.layout(value, room);
        if let Some(beside) = beside.as_ref().filter(|it| room.fits_on_one_line(it)) {
            return Some(format!("{left} {beside}"));
        }
        let next_line = room.continued()?;
        let below = self.layout(value, next_line).filter(|below| {
            beside.as_ref().is_none_or(|it| next_line.fits(below) && is_better_below(it, below))
        });
        match below {
            Some(below) => Some(left + &next_line.newline() + &below),
            None => Some(format!("{left} {}", beside?)),
        }
    }
}
