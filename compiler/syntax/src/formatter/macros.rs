//! The built-in macros. Among their arguments, commas and braces stay as they were written.

use super::list::{LastComma, List};
use super::phrase::Grammar;
use super::shape::{MAX_WIDTH, Shape, is_one_line};
use super::tokens::Tokens;
use super::{Formatter, Node};
use crate::ast::{ArrayElements, ExprId, Macro};
use crate::lexer::Token;

impl Formatter<'_> {
    pub(super) fn macro_call(&self, call: &Macro, tokens: Tokens, shape: Shape) -> Option<String> {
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
