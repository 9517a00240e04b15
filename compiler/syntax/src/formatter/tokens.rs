//! A file without syntax errors, and ways to get about among its tokens.

use std::ops::Range;
use std::sync::Arc;

use crate::ast::{Ast, ExprId, ExprKind};
use crate::lexer::{Lexed, Token, lex};
use crate::{Bodies, Diagnostic, FileId, SourceMap, Span, parse};

/// Indexes of consecutive tokens.
pub(super) type Tokens = Range<usize>;

pub(super) struct Parsed {
    /// With every line ending in `\n`, as the compiler reads it.
    pub(super) text: Arc<str>,
    pub(super) ast: Ast,
    pub(super) lexed: Lexed,
    /// For each token, the largest expression that starts with it.
    exprs: Vec<Option<ExprId>>,
}

impl Parsed {
    pub(super) fn new(text: &str) -> Option<Parsed> {
        let text: Arc<str> = text.replace("\r\n", "\n").into();
        let mut sources = SourceMap::new();
        let file = sources.add("", text.clone());
        let (ast, diagnostics) = parse(&sources, file, Bodies::Now);
        if diagnostics.iter().any(Diagnostic::is_error) {
            return None;
        }
        let lexed = lex_all(&text);
        let mut exprs = vec![None; lexed.tokens.len()];
        // A parent comes after its children.
        for (id, expr) in ast.exprs() {
            if let Ok(index) = lexed.spans.binary_search_by_key(&expr.span.start, |it| it.start) {
                exprs[index] = Some(id);
            }
        }
        Some(Parsed { text, ast, lexed, exprs })
    }

    pub(super) fn token(&self, index: usize) -> Token {
        self.lexed.token(index)
    }

    pub(super) fn spelling(&self, index: usize) -> &str {
        &self.text[self.lexed.spans[index].range()]
    }

    /// The tokens with all that is between them.
    pub(super) fn written(&self, tokens: &Tokens) -> &str {
        &self.text[self.bytes(tokens)]
    }

    fn bytes(&self, tokens: &Tokens) -> Range<usize> {
        match &self.lexed.spans[tokens.clone()] {
            [] => 0..0,
            spans => spans[0].to(spans[spans.len() - 1]).range(),
        }
    }

    /// The bytes between the token before `tokens` and the one after them.
    pub(super) fn bytes_around(&self, tokens: &Tokens) -> Range<usize> {
        let spans = &self.lexed.spans;
        let start = tokens.start.checked_sub(1).map_or(0, |before| spans[before].end as usize);
        start..spans.get(tokens.end).map_or(self.text.len(), |after| after.start as usize)
    }

    pub(super) fn covered_by(&self, span: Span) -> Tokens {
        let index = |offset| self.lexed.spans.partition_point(|it| it.start < offset);
        index(span.start)..index(span.end)
    }

    pub(super) fn extent(&self, id: ExprId) -> Tokens {
        self.covered_by(self.ast[id].span)
    }

    pub(super) fn kind(&self, id: ExprId) -> &ExprKind {
        &self.ast[id].kind
    }

    pub(super) fn expr_at(&self, index: usize) -> Option<ExprId> {
        self.exprs.get(index).copied().flatten()
    }

    pub(super) fn comments_in(&self, bytes: Range<usize>) -> &[Span] {
        let comments = &self.lexed.comments;
        let index = |offset| comments.partition_point(|it| (it.start as usize) < offset);
        &comments[index(bytes.start)..index(bytes.end)]
    }

    pub(super) fn comments_among(&self, tokens: &Tokens) -> &[Span] {
        self.comments_in(self.bytes(tokens))
    }

    pub(super) fn has_comments(&self, id: ExprId) -> bool {
        !self.comments_among(&self.extent(id)).is_empty()
    }

    /// The tokens between the bracket at `open` and its partner. `<` counts as a bracket.
    pub(super) fn inside(&self, open: usize) -> Tokens {
        let end = self.lexed.tokens.len();
        let close = self.lexed.partner(open).or_else(|| self.find(open + 1..end, Token::Greater));
        open + 1..close.unwrap_or(end)
    }

    /// The index after the token at `index` and what belongs to it: its brackets' contents, or the
    /// expression that it introduces. For use outside expressions, where `<` is always a bracket.
    pub(super) fn step(&self, index: usize) -> usize {
        match (self.token(index), self.expr_at(index + 1)) {
            (token, _) if token.is_opener() || token == Token::Less => self.inside(index).end + 1,
            (Token::Equals | Token::Semicolon, Some(value)) => self.extent(value).end,
            _ => index + 1,
        }
    }

    /// The first `wanted` that [`Parsed::step`] comes to.
    pub(super) fn find(&self, tokens: Tokens, wanted: Token) -> Option<usize> {
        let mut index = tokens.start;
        while index < tokens.end && self.token(index) != wanted {
            index = self.step(index);
        }
        (index < tokens.end).then_some(index)
    }

    /// The parts between separators, without the empty ones.
    pub(super) fn split(&self, mut tokens: Tokens, separator: Token) -> Vec<Tokens> {
        let mut parts = Vec::new();
        while !tokens.is_empty() {
            let end = self.find(tokens.clone(), separator).unwrap_or(tokens.end);
            parts.extend(Some(tokens.start..end).filter(|part| !part.is_empty()));
            tokens.start = end + 1;
        }
        parts
    }

    /// The first index from `index` on that is neither a `,` nor a `;`.
    pub(super) fn skip_separators(&self, mut index: usize) -> usize {
        while matches!(self.token(index), Token::Comma | Token::Semicolon) {
            index += 1;
        }
        index
    }

    /// The `#[…]` or `#![…]` that starts at `index`, if one does.
    pub(super) fn attribute_at(&self, index: usize) -> Option<Tokens> {
        let open = index + 1 + usize::from(self.token(index + 1) == Token::Bang);
        (self.token(index) == Token::Hash).then(|| index..self.inside(open).end + 1)
    }

    /// Whether the token at `index` is a number such as `1.`, which a dot must not touch.
    pub(super) fn ends_in_dot(&self, index: usize) -> bool {
        self.token(index) == Token::Number && self.spelling(index).ends_with('.')
    }
}

pub(super) fn count_comments(text: &str) -> usize {
    lex_all(text).comments.len()
}

fn lex_all(text: &str) -> Lexed {
    lex(text, Span::new(FileId::default(), 0, text.len() as u32))
}
