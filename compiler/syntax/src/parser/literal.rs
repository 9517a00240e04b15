//! Literals.

use chumsky::prelude::group;

use super::combinators::{Rule, token, token_if};
use crate::ast::Literal;
use crate::lexer::Token;
use crate::lexer::literal::decode;

/// A literal, and whether a minus sign precedes it.
pub(super) fn signed_literal<'s>() -> impl Rule<'s, (bool, Option<Literal>)> {
    group((token(Token::Minus).flag(), literal()))
}

/// A literal; `None` if it is malformed, which is reported.
pub(super) fn literal<'s>() -> impl Rule<'s, Option<Literal>> {
    token_if(|state| is_literal(state.peek(0))).build(|token, span, state| {
        if token == Token::BadLiteral {
            state.suppress_echoes();
            return None;
        }
        let value = decode(token, state.snippet(span), span);
        value.map_err(|error| state.diagnostics.push(*error)).ok()
    })
}

pub(super) fn is_literal(token: Token) -> bool {
    use Token::{BadLiteral, Char, False, Number, Str, True};
    matches!(token, Number | Str | Char | True | False | BadLiteral)
}
