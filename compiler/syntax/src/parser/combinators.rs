//! The vocabulary of the grammar, on top of chumsky's.
//!
//! Rules are plain `Copy` values that cost nothing to build, so parsing one function body on demand
//! sets nothing up. They recurse through [`nested`], which also keeps their types finite.

use chumsky::input::InputRef;
use chumsky::prelude::{EmptyErr, Parser, any, custom, extra, just};

use super::recovery;
use super::state::State;
use crate::ast::Name;
use crate::lexer::Token;
use crate::{Diagnostic, Span, codes, stack};

/// The most brackets, blocks and the like that may be open at once.
const MAX_NESTING: u32 = 256;

/// Failures carry nothing, as they only pick between alternatives. Messages go to the [`State`].
pub(super) type Extra<'s> = extra::Full<EmptyErr, State<'s>, ()>;
pub(super) type Input<'s, 'p> = InputRef<'s, 'p, &'s [Token], Extra<'s>>;

pub(super) trait Rule<'s, O>: Parser<'s, &'s [Token], O, Extra<'s>> + Copy {
    /// Maps the output with its span and the state. Unlike `map_with`, it runs even where the
    /// output is ignored, so it may report errors.
    fn build<U>(self, build: impl Fn(O, Span, &mut State<'s>) -> U + Copy) -> impl Rule<'s, U> {
        rule(move |input| {
            let start = input.state().position;
            let output = input.parse(self)?;
            let state = input.state();
            Ok(build(output, state.span_since(start), state))
        })
    }

    fn with_span(self) -> impl Rule<'s, (O, Span)> {
        self.build(|output, span, _| (output, span))
    }

    /// Commits: if the rule does not start here, reports that `what` was expected.
    fn required(self, what: &'static str) -> impl Rule<'s, Option<O>> {
        self.map(Some).or(expected(what).map(|()| None))
    }

    /// Whether the rule is there.
    fn flag(self) -> impl Rule<'s, bool> {
        self.or_not().map(|found| found.is_some())
    }

    /// The rule's output, or an empty one if it is not there.
    fn or_default(self) -> impl Rule<'s, O>
    where
        O: Default,
    {
        self.or_not().map(Option::unwrap_or_default)
    }

    /// Reports what the rule matches as Rust that `.ud` leaves out.
    fn left_out(self, feature: &'static str, instead: &'static str) -> impl Rule<'s, ()> {
        self.build(move |_, span, state| state.report(codes::left_out(span, feature, instead)))
    }

    /// Reports what the rule matches as C#.
    fn csharp(self, habit: &'static str, instead: &'static str) -> impl Rule<'s, ()> {
        self.build(move |_, span, state| state.report(codes::csharp(span, habit, instead)))
    }
}

impl<'s, O, P: Parser<'s, &'s [Token], O, Extra<'s>> + Copy> Rule<'s, O> for P {}

/// A rule written as a function of the input.
pub(super) fn rule<'s, O>(
    parse: impl Fn(&mut Input<'s, '_>) -> Result<O, EmptyErr> + Copy,
) -> impl Rule<'s, O> {
    custom(parse)
}

/// A recursive rule. Past the limit it gives up on the rest of the file.
pub(super) fn nested<'s, O>(
    parse: impl Fn(&mut Input<'s, '_>) -> Result<O, EmptyErr> + Copy,
) -> impl Rule<'s, O> {
    rule(move |input| {
        let state = input.state();
        state.nesting += 1;
        if state.nesting > MAX_NESTING {
            state.give_up(state.peek_span(0), "this is nested too deeply".to_owned());
            advance_to_end(input);
        }
        let output = stack::with_room(|| parse(input));
        input.state().nesting -= 1;
        output
    })
}

pub(super) fn advance_to(input: &mut Input<'_, '_>, position: usize) {
    for _ in input.state().position..position {
        input.skip();
    }
}

pub(super) fn advance_to_end(input: &mut Input<'_, '_>) {
    let end = input.state().lexed.tokens.len();
    advance_to(input, end);
}

pub(super) fn token<'s>(token: Token) -> impl Rule<'s, Token> {
    just(token)
}

pub(super) fn any_token<'s>() -> impl Rule<'s, Token> {
    any()
}

/// Looks at the state, or changes it, and takes no token.
pub(super) fn act<'s, O>(action: impl Fn(&mut State<'s>) -> O + Copy) -> impl Rule<'s, O> {
    rule(move |input| Ok(action(input.state())))
}

/// Looks ahead, and takes no token.
pub(super) fn when<'s>(test: impl Fn(&State<'s>) -> bool + Copy) -> impl Rule<'s, ()> {
    take(move |state| test(state).then_some(((), 0)))
}

/// Takes as many tokens as `recognise` says.
pub(super) fn take<'s, O>(
    recognise: impl Fn(&State<'s>) -> Option<(O, usize)> + Copy,
) -> impl Rule<'s, O> {
    rule(move |input| {
        let (output, length) = recognise(input.state()).ok_or_else(EmptyErr::default)?;
        (0..length).for_each(|_| input.skip());
        Ok(output)
    })
}

/// The next token, if `test` holds.
pub(super) fn token_if<'s>(test: impl Fn(&State<'s>) -> bool + Copy) -> impl Rule<'s, Token> {
    when(test).ignore_then(any())
}

/// A name that is a keyword only here.
pub(super) fn word<'s>(word: &'static str) -> impl Rule<'s, Token> {
    token_if(move |state| state.peek(0) == Token::Ident && state.peek_text(0) == word)
}

pub(super) fn expected<'s>(what: &'static str) -> impl Rule<'s, ()> {
    act(move |state| state.report(recovery::expected(state, what)))
}

pub(super) fn expect<'s>(wanted: Token) -> impl Rule<'s, ()> {
    just(wanted).ignored().or(act(move |state| {
        state.report(recovery::expected(state, wanted.description()));
    }))
}

/// The matched token as a name.
pub(super) fn as_name<'s>(token: impl Rule<'s, Token>) -> impl Rule<'s, Name> {
    token.build(|_, span, state| state.name(span))
}

pub(super) fn ident<'s>() -> impl Rule<'s, Name> {
    as_name(token(Token::Ident))
}

/// A name after `.` or `::`, which may be a keyword if it is on the same line. One of the host's
/// parameters or variants may be a keyword on a line of its own.
pub(super) fn member_name<'s>() -> impl Rule<'s, Name> {
    as_name(token_if(|state| {
        let is_listed = || {
            state.in_extern && matches!(state.peek(1), Token::Colon | Token::Comma | Token::Equals)
        };
        state.peek(0) == Token::Ident
            || state.peek(0).is_keyword() && (!state.at_line_start() || is_listed())
    }))
}

/// The name that something is declared with.
pub(super) fn name<'s>() -> impl Rule<'s, Name> {
    ident().or(keyword_as_name()).or(missing_name())
}

/// Only the host's names may be keywords, so any other is reported.
pub(super) fn keyword_as_name<'s>() -> impl Rule<'s, Name> {
    member_name().build(|name, span, state| {
        if !state.in_extern {
            let message = format!("`{name}` is a keyword, so it cannot be a name");
            let error = Diagnostic::error(codes::UNEXPECTED_TOKEN, span, message);
            state.report(error.with_hint("choose another name"));
        }
        name
    })
}

pub(super) fn missing_name<'s>() -> impl Rule<'s, Name> {
    expected("a name").build(|(), span, state| state.name(span))
}

/// `inner` between `open` and its closer.
pub(super) fn enclosed<'s, O>(open: Token, inner: impl Rule<'s, O>) -> impl Rule<'s, O> {
    rule(move |input| {
        let opener = input.state().position;
        input.parse(just(open))?;
        let outer = std::mem::replace(&mut input.state().opener, opener);
        let output = input.parse(inner);
        recovery::close(input);
        input.state().opener = outer;
        output
    })
}

/// Elements with commas between `open` and its closer. `element` must be committed.
pub(super) fn list<'s, O>(open: Token, element: impl Rule<'s, O>) -> impl Rule<'s, Vec<O>> {
    let elements = rule(move |input| {
        let mut elements = Vec::new();
        while !recovery::at_list_end(input.state()) {
            let start = input.state().position;
            elements.push(input.parse(element)?);
            if !recovery::comma(input, start) {
                break;
            }
        }
        Ok(elements)
    });
    enclosed(open, elements)
}

/// Whether a list in parentheses that has just ended was one element with no comma.
pub(super) fn is_parenthesized<T>(elements: &[T], state: &State<'_>) -> bool {
    elements.len() == 1 && state.behind(2) != Token::Comma
}

/// Statements, items or arms, up to a `}` or the end. `element` must be committed.
pub(super) fn sequence<'s, O>(element: impl Rule<'s, O>) -> impl Rule<'s, Vec<O>> {
    rule(move |input| {
        let mut elements = Vec::new();
        loop {
            let start = input.state().position;
            match input.peek() {
                None | Some(Token::CloseBrace) => return Ok(elements),
                Some(Token::Semicolon) => input.skip(),
                Some(_) => elements.push(input.parse(element)?),
            }
            if input.state().position == start {
                recovery::skip_tree(input);
            }
        }
    })
}
