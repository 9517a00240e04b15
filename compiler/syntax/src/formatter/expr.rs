//! Expressions.

use super::list::{FIELDS_WIDTH, LastComma, List};
use super::phrase::Grammar;
use super::shape::{Shape, is_one_line, width};
use super::tokens::Tokens;
use super::{Formatter, Node};
use crate::ast::{ArrayElements, ExprId, ExprKind, FieldInit, StructRest};
use crate::lexer::Token;

impl Formatter<'_> {
    pub(super) fn any_expr(&self, id: ExprId, shape: Shape) -> Option<String> {
        let source = self.source;
        let tokens = source.extent(id);
        match *source.kind(id) {
            ExprKind::Missing => None,
            ExprKind::Underscore | ExprKind::Literal(_) => {
                let text = source.written(&tokens).to_owned();
                // A string cannot be broken, so it is taken however long it is.
                let is_string = source.token(tokens.start) == Token::Str;
                let is_continued = text.lines().rev().skip(1).all(|line| line.ends_with('\\'));
                if is_string && is_continued { Some(text) } else { shape.accept(text) }
            }
            ExprKind::Path(_) => self.phrase(tokens, Grammar::Type, shape),
            ExprKind::Paren(inner) => {
                Some(format!("({})", self.expr(inner, shape.skip(1)?.reserve(1)?)?))
            }
            ExprKind::Tuple(ref elements) if elements.len() == 1 => {
                let list = List::new("", tokens.start, vec![Node::Expr(elements[0])]);
                self.list(&List { last_comma: LastComma::AsWritten, ..list }, shape)
            }
            ExprKind::Tuple(ref elements) | ExprKind::Array(ArrayElements::List(ref elements)) => {
                self.arguments("", tokens.start, elements, shape)
            }
            ExprKind::Array(ArrayElements::Repeat { value, count }) => {
                self.repetition("", tokens.start, [value, count], shape)
            }
            ExprKind::Struct { ref path, ref fields, rest } => {
                self.struct_value(source.covered_by(path.span), fields, rest, shape)
            }
            ExprKind::Unary { operand, .. } | ExprKind::Ref { operand, mutable: false } => {
                self.prefixed(source.spelling(tokens.start), operand, shape)
            }
            ExprKind::Ref { operand, mutable: true } => self.prefixed("&mut ", operand, shape),
            ExprKind::Binary { op, left, right, .. } => self.binary(op, left, right, shape),
            ExprKind::Assign { op_span, target, value, .. } => {
                let op = &source.text[op_span.range()];
                let target = self.expr(target, shape.reserve(op.len() + 1)?)?;
                self.assignment(format!("{target} {op}"), &Node::Expr(value), shape)
            }
            ExprKind::Cast { operand, .. } => {
                let ty = Node::Phrase(source.extent(operand).end + 1..tokens.end, Grammar::Type);
                self.pair(operand, " as ", &ty, shape)
            }
            ExprKind::Range { start, end, inclusive } => self.range(start, end, inclusive, shape),
            ExprKind::Call { callee, ref args } => {
                self.arguments(&self.expr(callee, shape)?, source.extent(callee).end, args, shape)
            }
            ExprKind::MethodCall { .. }
            | ExprKind::Field { .. }
            | ExprKind::Try(_)
            | ExprKind::Await(_) => self.chain(id, shape),
            ExprKind::Index { base, index } => self.index(base, index, shape),
            ExprKind::Closure { .. } => self.closure(id, shape),
            ExprKind::Block(_) => {
                Some(self.short_block(id, shape).unwrap_or_else(|| self.block(id, shape)))
            }
            ExprKind::If { .. } => self.short_if(id, shape).or_else(|| self.if_chain(id, shape)),
            ExprKind::Let { value, .. } => {
                let pattern = tokens.start + 1..source.extent(value).start - 1;
                let pattern = self.phrase(pattern, Grammar::Pattern, shape.skip("let ".len())?)?;
                self.assignment(format!("let {pattern} ="), &Node::Expr(value), shape)
            }
            ExprKind::Match { scrutinee, ref arms } => self.match_expr(scrutinee, arms, shape),
            ExprKind::Loop { body, .. }
            | ExprKind::While { body, .. }
            | ExprKind::For { body, .. } => self.loop_expr(id, body, shape),
            ExprKind::Break { value: Some(value), .. } | ExprKind::Return(Some(value)) => {
                let keyword = self.words(tokens.start..source.extent(value).start);
                self.prefixed(&format!("{keyword} "), value, shape)
            }
            ExprKind::Break { .. } | ExprKind::Continue { .. } | ExprKind::Return(None) => {
                Some(self.words(tokens))
            }
            ExprKind::Macro(ref call) => (self.macro_call(call, tokens.clone(), shape))
                .or_else(|| shape.accept(source.written(&tokens).to_owned())),
        }
    }

    pub(super) fn prefixed(&self, prefix: &str, operand: ExprId, shape: Shape) -> Option<String> {
        Some(prefix.to_owned() + &self.expr(operand, shape.skip(width(prefix))?)?)
    }

    /// The expression under any `&`, `!`, `-`, `*`, `?` and `as`.
    pub(super) fn undecorated(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Ref { operand, .. }
        | ExprKind::Unary { operand, .. }
        | ExprKind::Cast { operand, .. }
        | ExprKind::Try(operand) = *self.source.kind(id)
        {
            id = operand;
        }
        id
    }

    /// Whether the expression is a literal or a variable, or a part of one.
    pub(super) fn is_simple(&self, id: ExprId) -> bool {
        match *self.source.kind(self.undecorated(id)) {
            ExprKind::Literal(_) => true,
            ExprKind::Path(ref path) => path.qualifier.is_none() && path.segments.len() == 1,
            ExprKind::Field { base, .. } => self.is_simple(base),
            ExprKind::Index { base: first, index: second }
            | ExprKind::Array(ArrayElements::Repeat { value: first, count: second }) => {
                self.is_simple(first) && self.is_simple(second)
            }
            _ => false,
        }
    }

    fn index(&self, base: ExprId, index: ExprId, shape: Shape) -> Option<String> {
        let base = self.expr(base, shape)?;
        let within = |shape: Shape| self.expr(index, shape.skip(1)?.reserve(1)?);
        let beside = within(shape.after(&base));
        let below = || shape.continued().and_then(within);
        let below = match &beside {
            Some(beside) if is_one_line(beside) => None,
            Some(_) => below().filter(|below| is_one_line(below)),
            None => below(),
        };
        match below {
            Some(below) => Some(format!("{base}{}[{below}]", shape.nested().newline())),
            None => Some(format!("{base}[{}]", beside?)),
        }
    }

    /// `head[value; count]`
    pub(super) fn repetition(
        &self,
        head: &str,
        open: usize,
        [value, count]: [ExprId; 2],
        shape: Shape,
    ) -> Option<String> {
        let [open, close] = [open, self.source.inside(open).end].map(|at| self.source.spelling(at));
        let nested = shape.nested();
        let (outer, inner) = (shape.newline(), nested.newline());
        let is_macro = !head.is_empty();
        let value =
            self.expr(value, if is_macro { nested } else { shape.to_margin().reserve(2)? })?;
        let count = self.expr(count, nested)?;
        let beside = format!("{head}{open}{value}; {count}{close}");
        Some(if shape.fits(&beside) && is_one_line(if is_macro { &beside } else { &count }) {
            beside
        } else if is_macro {
            format!("{head}{open}{inner}{value};{inner}{count}{outer}{close}")
        } else {
            format!("{open}{value};{inner}{count}{close}")
        })
    }

    fn struct_value(
        &self,
        path: Tokens,
        fields: &[FieldInit],
        rest: StructRest,
        shape: Shape,
    ) -> Option<String> {
        let source = self.source;
        let (open, nested) = (path.end, shape.nested());
        let head = self.phrase(path, Grammar::Type, shape.reserve(2)?)?;
        let mut entries = Vec::new();
        let mut start = open + 1;
        for field in fields {
            let tokens = start..source.extent(field.value).end;
            let text = self.field_value(field, nested.reserve(1)?)?;
            start = source.skip_separators(tokens.end);
            entries.push((tokens.clone(), self.attributed(tokens, nested.indent, |_| Some(text))));
        }
        let rest = match rest {
            StructRest::None => None,
            StructRest::Ignored(span) => Some((source.covered_by(span).end, "..".to_owned())),
            StructRest::Base(base) => {
                Some((source.extent(base).end, self.prefixed("..", base, nested)?))
            }
        };
        entries.extend(rest.map(|(end, text)| {
            (start..end, self.attributed(start..end, nested.indent, |_| Some(text)))
        }));
        Some(self.braced(&head, open, entries, FIELDS_WIDTH, shape))
    }

    fn field_value(&self, field: &FieldInit, shape: Shape) -> Option<String> {
        let name = &self.source.text[field.name.span.range()];
        if self.source.ast[field.value].span == field.name.span {
            return Some(name.to_owned());
        }
        self.prefixed(&format!("{name}: "), field.value, shape).or_else(|| {
            let below = self.expr(field.value, shape.nested())?;
            Some(format!("{name}:{}{below}", shape.nested().newline()))
        })
    }
}
