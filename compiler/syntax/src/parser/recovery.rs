//! What to say when a token is not the expected one, and where to carry on.

use chumsky::Parser;

use super::combinators::{self, Input, Rule, advance_to, rule, token};
use super::state::State;
use crate::lexer::Token;
use crate::{Diagnostic, Span, codes};

/// The error for a next token that is not `what`.
pub(super) fn expected(state: &State<'_>, what: &str) -> Diagnostic {
    let found = match state.peek(0) {
        Token::End => "the end of the file".to_owned(),
        Token::Str | Token::BadLiteral => "a string".to_owned(),
        _ => format!("`{}`", state.peek_text(0)),
    };
    // What is missing from the end of a line is not the next line's fault.
    let line_is_unfinished = !matches!(
        state.behind(1),
        Token::Semicolon | Token::Comma | Token::OpenBrace | Token::CloseBrace | Token::End
    );
    let span = if state.peek(0) == Token::End || line_is_unfinished && state.at_line_start() {
        state.here()
    } else {
        state.peek_span(0)
    };
    Diagnostic::error(codes::UNEXPECTED_TOKEN, span, format!("expected {what}, found {found}"))
}

/// The error for punctuation that was left off.
fn missing(state: &State<'_>, punctuation: &str) -> Diagnostic {
    Diagnostic::error(codes::UNEXPECTED_TOKEN, state.here(), format!("expected `{punctuation}`"))
        .with_label(format!("add `{punctuation}` here"))
        .with_fix(state.here(), punctuation)
}

/// Skips a token, or a pair of brackets with all that is between them.
pub(super) fn skip_tree(input: &mut Input<'_, '_>) {
    let state = input.state();
    let last = state.partner(state.position).unwrap_or(state.position);
    advance_to(input, last + 1);
}

/// Skips until `stop` holds, or the enclosing brackets or the file end.
pub(super) fn skip_until<'s>(input: &mut Input<'s, '_>, stop: impl Fn(&State<'s>) -> bool) {
    loop {
        let state = input.state();
        let at_closer = state.partner(state.opener) == Some(state.position);
        if at_closer || matches!(state.peek(0), Token::End | Token::CloseBrace) || stop(state) {
            return state.suppress_echoes();
        }
        skip_tree(input);
    }
}

/// Skips the rest of a statement or an item: past a `;` or a block, or to the end of the line.
pub(super) fn skip_statement<'s>() -> impl Rule<'s, ()> {
    rule(|input| {
        let start = input.state().position;
        skip_until(input, |state| {
            let continues = matches!(state.peek(0), Token::OpenBrace | Token::Dot);
            let ended = state.behind(1) == Token::Semicolon || state.at_line_start() && !continues;
            state.position > start && ended || state.at_line_start() && state.peek(0).is_keyword()
        });
        // What follows starts afresh, and a mistake in it is a new one.
        let state = input.state();
        if state.quiet_until == state.position + 1 && state.peek(0) != Token::End {
            state.quiet_until -= 1;
        }
        Ok(())
    })
}

/// Stands in for the `{ … }` of an item, as if there were nothing in it.
pub(super) fn missing_braces<'s, T>() -> impl Rule<'s, Vec<T>> {
    combinators::expected("`{`").then(skip_statement()).map(|_| Vec::new())
}

/// The `;` that ends a statement or an item.
pub(super) fn semicolon<'s>() -> impl Rule<'s, ()> {
    token(Token::Semicolon).ignored().or(rule(|input| {
        let state = input.state();
        if state.at_line_start() || matches!(state.peek(0), Token::CloseBrace | Token::End) {
            state.report(missing(state, ";"));
            return Ok(());
        }
        state.report(expected(state, "`;`"));
        input.parse(skip_statement())
    }))
}

pub(super) fn at_list_end(state: &State<'_>) -> bool {
    let next = state.peek(0);
    next == state.token(state.opener).closer() || next.is_closer() || next == Token::End
}

/// Takes the comma after an element that began at `start`, and says whether the list may go on.
pub(super) fn comma(input: &mut Input<'_, '_>, start: usize) -> bool {
    let state = input.state();
    if state.peek(0) != Token::Comma {
        if at_list_end(state) || state.partner(state.opener).is_none() {
            return false;
        }
        if state.at_line_start() && state.position > start {
            state.report(missing(state, ","));
            return true;
        }
        let closer = state.token(state.opener).closer().description();
        state.report(expected(state, &format!("`,` or {closer}")));
        if state.peek(0) != Token::Semicolon {
            skip_until(input, |state| state.peek(0) == Token::Comma);
        }
    }
    let goes_on = matches!(input.peek(), Some(Token::Comma | Token::Semicolon));
    if goes_on {
        input.skip();
    }
    goes_on
}

/// Takes the closer of the innermost bracket.
pub(super) fn close(input: &mut Input<'_, '_>) {
    let state = input.state();
    let opener = state.token(state.opener);
    if state.peek(0) == opener.closer() {
        return input.skip();
    }
    if opener == Token::OpenBrace && state.peek(0) == Token::End {
        if state.position >= state.quiet_until {
            state.report(unclosed_brace(state));
        }
        return;
    }
    let error = expected(state, opener.closer().description());
    state.report(error.with_secondary(state.lexed.spans[state.opener], "to close this"));
    if let Some(partner) = state.partner(state.opener) {
        advance_to(input, partner + 1);
    }
}

/// Each `}` after a forgotten one closes the wrong `{`, which indentation gives away.
fn unclosed_brace(state: &State<'_>) -> Diagnostic {
    let spans = &state.lexed.spans;
    let misaligned = (state.opener..spans.len()).filter_map(|open| {
        let close = state.partner(open).filter(|_| state.token(open) == Token::OpenBrace)?;
        let starts_line = state.snippet(spans[close - 1].after().to(spans[close])).contains('\n');
        (starts_line && indentation(state, spans[close]) < indentation(state, spans[open]))
            .then_some((close, open))
    });
    let culprit = misaligned.min().map_or(state.opener, |(_, open)| open);
    Diagnostic::error(codes::UNBALANCED, spans[culprit], "this `{` is never closed")
        .with_hint("add a `}` where its block ends")
}

fn indentation(state: &State<'_>, span: Span) -> usize {
    let line = state.text[..span.start as usize].rsplit('\n').next().unwrap_or_default();
    line.len() - line.trim_start().len()
}
