//! C#'s expressions and operators.

use chumsky::prelude::{Parser, choice};

use super::{LOOKAHEAD, generic_length, primitive};
use crate::lexer::Token;
use crate::parser::combinators::{Rule, act, advance_to, any_token, rule, take, token, when, word};
use crate::parser::expr::{Context, expr, starts_expr};
use crate::parser::recovery;
use crate::parser::state::State;
use crate::{Diagnostic, codes};

/// `new Foo()`, `await task` and `x => …`.
pub(in crate::parser) fn expression<'s>() -> impl Rule<'s, ()> {
    let new = when(|state| state.peek(1) == Token::Ident).ignore_then(word("new")).build(
        |_, span, state| {
            let name = state.peek_text(0);
            let hint = match state.peek(1) {
                Token::OpenBracket => "write `[value; length]` or `[a, b, c]`".to_owned(),
                _ => format!("write `{name}::new(…)`"),
            };
            state.report(codes::csharp(span, "`new`", &hint));
        },
    );
    let rest = rule(|input| {
        recovery::skip_until(input, |state| {
            let next = state.peek(0);
            next.is_closer() || matches!(next, Token::Semicolon | Token::Comma)
        });
        Ok(())
    });
    let lambda = when(|state| {
        matches!(state.behind(1), Token::OpenParen | Token::Equals)
            && state.at(&[Token::Ident, Token::FatArrow])
            && state.token(state.opener) == Token::OpenParen
    });
    choice((
        new,
        token(Token::Await).csharp("`await` before a value", "write `value.await`"),
        lambda.then(any_token()).csharp("`x => …`", "write `|x| …`"),
    ))
    .then_ignore(rest)
}

/// `++x`, `~x` and `(int)x`.
pub(in crate::parser) fn prefix_operator<'s>() -> impl Rule<'s, ()> {
    // `--x` is a double negation in Rust, unless it is a statement of its own.
    let step = take(|state| {
        let sign = state.peek(0);
        let is_step = sign == Token::Plus
            || sign == Token::Minus
                && state.position == state.statement_start
                && state.peek(3) == Token::Semicolon;
        (is_step && state.is_joined(1, sign)).then_some(((), 2))
    });
    let cast = take(|state| {
        if !state.at(&[Token::OpenParen, Token::Ident, Token::CloseParen]) {
            return None;
        }
        let (written, next) = (state.peek_text(1), state.peek(3));
        let is_keyword = matches!(written, "int" | "uint" | "float") && next == Token::OpenParen;
        let is_operand = matches!(next, Token::Ident | Token::Number) || is_keyword;
        let is_condition = matches!(state.behind(1), Token::If | Token::While);
        let line = state.snippet(state.peek_span(2).to(state.peek_span(3)));
        (is_operand && !is_condition && !line.contains('\n')).then_some((written, 3))
    });
    let cast = cast.build(|written, span, state| {
        let hint = match primitive(written) {
            Some(ty) => format!("write `value as {ty}`"),
            None => {
                format!("write `value as {written}`, or `value.cast::<{written}>()` for a handle")
            }
        };
        state.report(codes::csharp(span, &format!("the cast `({written})`"), &hint));
    });
    choice((report_step(step), token(Token::Tilde).csharp("`~`", "write `!`"), cast))
}

fn report_step<'s>(step: impl Rule<'s, ()>) -> impl Rule<'s, ()> {
    step.build(|(), span, state| {
        let step = state.snippet(span);
        let sign = if step == "--" { '-' } else { '+' };
        state.report(codes::csharp(span, &format!("`{step}`"), &format!("write `x {sign}= 1`")));
    })
}

/// `x++`, `a ?? b` and `a ? b : c`.
pub(in crate::parser) fn suffix_operator<'s>() -> impl Rule<'s, ()> {
    let step = take(|state| {
        let sign = state.peek(0);
        let is_step = sign == Token::Plus
            || sign == Token::Minus && !starts_expr(state.peek(2), Context::BeforeBlock);
        let goes_on = state.position != state.statement_end;
        (is_step && goes_on && state.is_joined(1, sign)).then_some(((), 2))
    });
    let fallback = take(|state| {
        let has_operand = matches!(state.peek(2), Token::Ident | Token::Number | Token::Str);
        (state.at(&[Token::Question, Token::Question]) && has_operand).then_some(((), 2))
    });
    let fallback = fallback.csharp("`??`", "write `value.unwrap_or(fallback)`").then(expr());
    let conditional = rule(|input| {
        let colon = input.parse(take(|state| Some((conditional_colon(state)?, 0))))?;
        let hint = "write `if condition { a } else { b }`";
        input.parse(token(Token::Question).csharp("`condition ? a : b`", hint))?;
        advance_to(input, colon + 1);
        input.parse(expr().map(drop))
    });
    choice((report_step(step), fallback.map(drop), conditional))
}

/// The `:` that goes with the `?` at the cursor.
fn conditional_colon(state: &State<'_>) -> Option<usize> {
    if state.peek(0) != Token::Question || !starts_expr(state.peek(1), Context::BeforeBlock) {
        return None;
    }
    let mut index = state.position;
    for _ in 0..LOOKAHEAD {
        index = state.partner(index).unwrap_or(index) + 1;
        match state.token(index) {
            Token::Colon => return Some(index),
            Token::Semicolon | Token::Comma | Token::OpenBrace | Token::End => return None,
            Token::Pipe | Token::Lifetime | Token::FatArrow => return None,
            other if other.is_closer() => return None,
            _ => {}
        }
    }
    None
}

/// The place before the `<` of `name<T>()` or `Name<T>::new()`.
pub(in crate::parser) fn generic_call<'s>() -> impl Rule<'s, ()> {
    let is_call = |state: &State<'_>| {
        generic_length(state, 0).is_some_and(|length| {
            // `f(a < b, c > (d))` is two comparisons.
            let has_comma = (0..length).any(|ahead| state.peek(ahead) == Token::Comma);
            match state.peek(length) {
                Token::OpenParen => !has_comma || state.peek(length + 1) == Token::CloseParen,
                next => next == Token::ColonColon,
            }
        })
    };
    when(move |state| state.peek(1) != Token::Less && is_call(state)).then_ignore(act(|state| {
        let message = "in an expression, type arguments need `::` before `<`";
        let error = Diagnostic::error(codes::UNEXPECTED_TOKEN, state.peek_span(0), message);
        state.report(error.with_hint("write `name::<T>`").with_fix(state.here(), "::"));
    }))
}
