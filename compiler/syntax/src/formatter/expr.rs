//! Expressions, and the macros among them.

use super::list::{FIELDS_WIDTH, LastComma, List};
use super::phrase::Grammar;
use super::shape::{MAX_WIDTH, Shape, is_one_line, width};
use super::tokens::Tokens;
use super::{Formatter, Node};
use crate::ast::{ArrayElements, ExprId, ExprKind, FieldInit, Macro, StructRest};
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
    fn repetition(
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

    fn macro_call(&self, call: &Macro, tokens: Tokens, shape: Shape) -> Option<String> {
        let source = self.source;
        let bang = source.find(tokens.clone(), Token::Bang)?;
        let (open, name) = (bang + 1, source.spelling(bang - 1));
        let head: String = (tokens.start..open).map(|index| source.spelling(index)).collect();
        let inside = Shape { in_macro: true, ..shape };
        let elements = match *call {
            _ if source.token(open) == Token::OpenBrace => return None,
            Macro::Vec(ArrayElements::List(ref elements)) => {
                return self.arguments(&head, open, elements, shape);
            }
            Macro::Vec(ArrayElements::Repeat { value, count }) => {
                return self.repetition(&head, open, [value, count], inside);
            }
            Macro::Matches { scrutinee, guard, .. } => {
                let end = match guard {
                    Some(guard) => source.extent(guard).start - 1,
                    None => {
                        tokens.end - 1 - usize::from(source.token(tokens.end - 2) == Token::Comma)
                    }
                };
                let pattern = source.extent(scrutinee).end + 1..end;
                vec![Node::Expr(scrutinee), Node::Matched(pattern, guard)]
            }
            _ => self.macro_arguments(source.inside(open))?,
        };
        let format_string = match name.strip_prefix("debug_").unwrap_or(name) {
            "format" | "println" | "eprintln" | "warn" | "panic" | "unreachable" => Some(0),
            "assert" | "write" | "writeln" => Some(1),
            "assert_eq" | "assert_ne" => Some(2),
            _ => None,
        };
        let mut list = List::new(&head, open, elements);
        // rustfmt breaks a `matches!` early only if its pattern would pass for an expression.
        let ranges = tokens.filter(|&index| source.token(index) == Token::DotDotEquals);
        if matches!(call, Macro::Matches { guard, .. } if guard.is_some() || ranges.count() > 1) {
            list.limit = MAX_WIDTH;
        }
        self.list(&List { last_comma: LastComma::AsWritten, format_string, ..list }, inside)
    }

    fn macro_arguments(&self, mut inside: Tokens) -> Option<Vec<Node>> {
        let mut arguments = Vec::new();
        while !inside.is_empty() {
            let argument = match self.source.expr_at(inside.start) {
                Some(value) => Node::Expr(value),
                None => Node::Named(self.source.expr_at(inside.start + 2)?),
            };
            inside.start = self.extent(&argument).end + 1;
            arguments.push(argument);
        }
        Some(arguments)
    }

    pub(super) fn named_argument(&self, value: ExprId, shape: Shape) -> Option<String> {
        let name = self.source.spelling(self.source.extent(value).start - 2);
        self.assignment(format!("{name} ="), &Node::Expr(value), shape)
    }

    /// Alternatives are laid out as operands of `|` would be.
    pub(super) fn matched(
        &self,
        pattern: Tokens,
        guard: Option<ExprId>,
        shape: Shape,
    ) -> Option<String> {
        let alternatives = self.source.split(pattern, Token::Pipe).into_iter();
        let alternatives = alternatives.map(|it| self.phrase(it, Grammar::Pattern, shape));
        let alternatives = alternatives.collect::<Option<Vec<_>>>()?;
        let text = alternatives.join(" | ");
        match guard {
            Some(guard) => {
                self.prefixed(&format!("{text} if "), guard, shape).filter(|it| is_one_line(it))
            }
            None if shape.fits_on_one_line(&text) => Some(text),
            None => Some(alternatives.join(&format!("{}| ", shape.nested().newline()))),
        }
    }
}
