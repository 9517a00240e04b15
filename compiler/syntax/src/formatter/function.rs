//! Functions and handlers.

use super::Formatter;
use super::phrase::Grammar;
use super::rows::Spacing;
use super::shape::{Shape, is_one_line, last_line, width};
use super::tokens::Tokens;
use crate::ast::{Body, Name};
use crate::lexer::Token;

impl Formatter<'_> {
    pub(super) fn function(
        &self,
        tokens: Tokens,
        name: &Name,
        body: Option<Body>,
        shape: Shape,
    ) -> String {
        let source = self.source;
        let body = body.map(|body| source.ast.body(body));
        let header = tokens.start..body.map_or(tokens.end - 1, |body| source.extent(body).start);
        let name = source.covered_by(name.span).start;
        let signature = self.signature(header.clone(), name, body.is_some(), shape);
        let signature = self.or_as_written(header.clone(), signature);
        let Some(body) = body else { return signature + ";" };

        let has_where = source.find(header, Token::Where).is_some();
        let has_room = !has_where && shape.after(&signature).width >= " {".len();
        let start = signature + &shape.space_or_newline(has_room);
        let block = if is_one_line(&start) && !source.has_comments(body) {
            self.block(body, shape.after(&start))
        } else {
            self.open_block(body, shape)
        };
        start + &block
    }

    fn signature(
        &self,
        tokens: Tokens,
        name: usize,
        has_body: bool,
        shape: Shape,
    ) -> Option<String> {
        let source = self.source;
        let (tokens, clause) = self.split_where(tokens);
        let open = source.find(name..tokens.end, Token::OpenParen)?;
        let inside = source.inside(open);
        let head = self.phrase(tokens.start..open, Grammar::Type, shape.reserve("() {".len())?)?;
        let result = match inside.end + 1..tokens.end {
            result if result.is_empty() => String::new(),
            result => format!(" {}", self.phrase(result, Grammar::Type, shape.skip(2)?)?),
        };

        let nested = shape.nested().reserve(1)?;
        let params = source.split(inside.clone(), Token::Comma);
        let params = self.rows_in(inside, self.phrases(params, Grammar::Binding, nested)?);
        let end = match has_body {
            true if clause.is_empty() => " {",
            true => "",
            false => ";",
        };
        let room =
            shape.width.saturating_sub(width(&head) + width(&result) + "()".len() + end.len());
        let is_short = is_one_line(&head) && is_one_line(&result);
        let params = match params.on_one_line(if is_short { room } else { 0 }) {
            Some(params) => format!("({params})"),
            None => params.with_commas(true).between(["(", ")"], shape.indent, Spacing::Fields),
        };

        let text = head + &params + &result;
        let clause = self.where_clause(clause, if has_body { "," } else { "" }, shape)?;
        if last_line(&text).trim() == ")" && !clause.is_empty() {
            return Some(format!("{text} {}", clause.trim_start()));
        }
        Some(text + &clause)
    }
}
