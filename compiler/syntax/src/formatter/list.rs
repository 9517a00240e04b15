//! Lists in brackets: arguments, arrays, tuples, generics and the fields of a struct's value.

use super::control::is_control_flow;
use super::phrase::Grammar;
use super::rows::{Rows, Spacing};
use super::shape::{INDENT, Shape, first_line, is_one_line, line_count, width};
use super::tokens::Tokens;
use super::{Formatter, Node};
use crate::ast::{ExprId, ExprKind};
use crate::lexer::Token;

/// The widest that arguments or elements may be on one line.
pub(super) const ARGUMENTS_WIDTH: usize = 60;
/// The widest that the fields of a struct's value or pattern may be on one line.
pub(super) const FIELDS_WIDTH: usize = 18;
/// Simple elements up to this wide share lines.
const SHORT_ELEMENT_WIDTH: usize = 10;

pub(super) struct List<'a> {
    /// What precedes the opening bracket.
    pub(super) head: &'a str,
    pub(super) open: usize,
    pub(super) elements: Vec<Node>,
    /// The widest that several elements may be on one line.
    pub(super) limit: usize,
    pub(super) last_comma: LastComma,
    /// Which element is a format string.
    pub(super) format_string: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LastComma {
    IfBroken,
    AsWritten,
}

impl List<'_> {
    pub(super) fn new(head: &str, open: usize, elements: Vec<Node>) -> List<'_> {
        let (limit, last_comma) = (ARGUMENTS_WIDTH, LastComma::IfBroken);
        List { head, open, elements, limit, last_comma, format_string: None }
    }
}

impl<'s> Formatter<'s> {
    /// The expressions in the brackets at `open`, after `head`.
    pub(super) fn arguments(
        &self,
        head: &str,
        open: usize,
        args: &[ExprId],
        shape: Shape,
    ) -> Option<String> {
        let list = List::new(head, open, args.iter().copied().map(Node::Expr).collect());
        let last_comma = if shape.in_macro { LastComma::AsWritten } else { LastComma::IfBroken };
        self.list(&List { last_comma, ..list }, shape)
    }

    pub(super) fn list(&self, list: &List<'_>, shape: Shape) -> Option<String> {
        let source = self.source;
        let inside = source.inside(list.open);
        let [open, close] = [source.spelling(list.open), source.spelling(inside.end)];
        let has_comma = source.token(inside.end - 1) == Token::Comma;
        let keeps_comma = list.last_comma == LastComma::AsWritten && has_comma;
        let nested = shape.nested().reserve(1)?;

        // The last element is left until it is known where it goes.
        let entries = list.elements.iter().enumerate().map(|(index, node)| {
            let is_last = index + 1 == list.elements.len();
            let text = if is_last { String::new() } else { self.layout(node, nested)? };
            Some((self.extent(node), text))
        });
        let mut rows = self.rows_in(inside, entries.collect::<Option<_>>()?);

        let beside = shape.after(&format!("{}{open}", list.head));
        let beside = Shape { width: beside.width.saturating_sub(1), ..beside };
        if let Some(text) = self.beside_brackets(list, &mut rows, beside, nested) {
            let comma = if keeps_comma { "," } else { "" };
            return Some(format!("{}{open}{text}{comma}{close}", list.head));
        }
        if let (Some(row), Some(last)) = (rows.rows.last_mut(), list.elements.last()) {
            row.text = self.layout(last, nested)?;
        }
        let rows = rows.with_commas(keeps_comma || list.last_comma == LastComma::IfBroken);
        let lines = self.share_lines(list, rows, nested.width);
        Some(list.head.to_owned() + &lines.between([open, close], shape.indent, Spacing::Arguments))
    }

    /// The elements, if they can start on the line of the opening bracket.
    fn beside_brackets(
        &self,
        list: &List<'_>,
        rows: &mut Rows<'_>,
        beside: Shape,
        nested: Shape,
    ) -> Option<String> {
        let limit = beside.width.min(list.limit);
        let Some((last, others)) = list.elements.split_last() else {
            return rows.on_one_line(beside.width);
        };
        let taken = rows.rows[..others.len()].iter().map(|row| width(&row.text) + 2).sum();
        if let Some(mut text) = self.overflowing(list, last, taken, beside) {
            rows.rows[others.len()].text = first_line(&text).to_owned();
            if rows.on_one_line(limit).is_some() {
                // Breaking inside the only element is not worth it to save one line.
                if others.is_empty() && line_count(&text) == 2 {
                    text = self.layout(last, nested).filter(|it| is_one_line(it)).unwrap_or(text);
                }
                let fits = width(first_line(&text)) <= beside.width;
                rows.rows[others.len()].text = text;
                return fits.then(|| rows.side_by_side());
            }
        }
        rows.rows[others.len()].text = self.layout(last, nested)?;
        let is_alone = others.is_empty() && !rows.has_comments();
        rows.on_one_line(if is_alone { beside.width } else { limit })
    }

    /// The last element, begun after `taken` columns of the others and running over several lines
    /// if it needs to. Only some kinds may.
    fn overflowing(
        &self,
        list: &List<'_>,
        last: &Node,
        taken: usize,
        beside: Shape,
    ) -> Option<String> {
        let is_alone = list.elements.len() == 1;
        let id = match *last {
            Node::Expr(id) => id,
            Node::Phrase(ref tokens, grammar) => {
                let is_slice = self.source.token(list.open) == Token::OpenBracket;
                let may_overflow = is_alone && !is_slice && self.may_overflow(tokens, grammar);
                return may_overflow.then(|| self.layout(last, beside))?;
            }
            _ => return None,
        };
        let core = self.source.kind(self.undecorated(id));
        let has_short_head = is_alone && width(list.head) < INDENT;
        let may_overflow = match core {
            ExprKind::Closure { .. } | ExprKind::Block(_) => true,
            ExprKind::Call { .. } | ExprKind::MethodCall { .. } | ExprKind::Macro(_) => is_alone,
            ExprKind::Array(_) | ExprKind::Tuple(_) | ExprKind::Struct { .. } => is_alone,
            kind => is_alone && is_control_flow(kind),
        };
        if !may_overflow && !has_short_head {
            return None;
        }
        let is_call = matches!(core, ExprKind::Call { .. } | ExprKind::Macro(_));
        let mut shape = if is_alone && !is_call { beside } else { beside.at_most(list.limit) };
        shape.may_break_chains &= has_short_head || !matches!(core, ExprKind::MethodCall { .. });
        let shape = shape.skip(taken)?;

        let is_closure = |node: &&Node| match **node {
            Node::Expr(id) => matches!(self.source.kind(id), ExprKind::Closure { .. }),
            _ => false,
        };
        match list.elements.iter().filter(is_closure).count() {
            1 if is_closure(&last) => self.last_closure(id, shape),
            _ if is_closure(&last) || self.has_broken_header(id, shape) => None,
            // The parameters of a `&mut |a, b| …` are not broken to make it fit.
            _ => self.expr(id, shape).filter(|text| !first_line(text).ends_with(',')),
        }
    }

    /// Puts short elements, or the arguments on each side of a format string, on common lines.
    fn share_lines(&self, list: &List<'_>, rows: Rows<'s>, limit: usize) -> Rows<'s> {
        let is_simple = |node: &Node| match node {
            Node::Expr(id) => self.is_simple(*id),
            Node::Phrase(word, Grammar::Attribute) => word.len() == 1 && list.head != "derive",
            _ => false,
        };
        if !list.elements.iter().all(is_simple) {
            return rows;
        }
        let widths = rows.rows.iter().map(|row| width(row.text.trim_end_matches(',')));
        let widths: Vec<_> = widths.collect();
        let fit = |widths: &[usize]| widths.iter().map(|it| it + 2).sum::<usize>() <= limit + 2;
        match list.format_string {
            None if widths.iter().all(|&it| it <= SHORT_ELEMENT_WIDTH) => {
                rows.filled(limit, |_| true)
            }
            Some(at) if at < widths.len() && fit(&widths[..at]) && fit(&widths[at + 1..]) => {
                let may_share = !rows.has_comments();
                rows.filled(limit + 1, |index| may_share && index != at && index != at + 1)
            }
            _ => rows,
        }
    }

    /// `head { fields }`, on one line if the fields are within `limit`.
    pub(super) fn braced(
        &self,
        head: &str,
        open: usize,
        fields: Vec<(Tokens, String)>,
        limit: usize,
        shape: Shape,
    ) -> String {
        let source = self.source;
        let inside = source.inside(open);
        let ends_in_rest =
            fields.last().is_some_and(|(it, _)| source.token(it.start) == Token::DotDot);
        let lacks_comma = shape.in_macro && source.token(inside.end - 1) != Token::Comma;
        let rows = self.rows_in(inside, fields);
        let room = shape.after(head).width.saturating_sub(" {  }".len());
        match rows.on_one_line(room.min(limit)) {
            _ if rows.is_empty() => format!("{head} {{}}"),
            Some(fields) => format!("{head} {{ {fields} }}"),
            None => {
                // A final `..` does not count against the fields that would share a line.
                let fields = rows.rows.split_last().filter(|(last, _)| last.text == "..");
                let taken =
                    fields.map(|(_, it)| it.iter().map(|it| width(&it.text) + 2).sum::<usize>());
                let may_share = taken.is_some_and(|it| it <= room.saturating_sub(2).min(limit) + 2)
                    && rows.rows.iter().all(|row| is_one_line(&row.text));
                let rows = rows.with_commas(!ends_in_rest && !lacks_comma);
                let rows = rows.filled(limit + ", ..".len(), |_| may_share);
                format!("{head} {}", rows.between(["{", "}"], shape.indent, Spacing::Fields))
            }
        }
    }
}
