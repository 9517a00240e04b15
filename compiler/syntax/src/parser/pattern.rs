//! Patterns.

use chumsky::prelude::{IterParser, Parser, choice, group};

use super::combinators::{
    Rule, as_name, expected, ident, is_parenthesized, keyword_as_name, list, name, nested, token,
    when,
};
use super::literal::{is_literal, signed_literal};
use super::state::State;
use super::types::{starts_path, value_path};
use crate::ast::{FieldPat, Pat, PatId, PatKind};
use crate::lexer::Token;

pub(super) const REST_COMES_LAST: &str = "`..` comes after all the fields";

/// A pattern with alternatives.
pub(super) fn pattern<'s>() -> impl Rule<'s, PatId> {
    let alternatives = single_pattern().separated_by(token(Token::Pipe)).collect::<Vec<_>>();
    token(Token::Pipe).or_not().ignore_then(alternatives).build(|alternatives, span, state| {
        match alternatives[..] {
            [only] => only,
            _ => state.add(Pat { kind: PatKind::Or(alternatives), span }),
        }
    })
}

/// A pattern that a `|` ends, as in a closure's parameters.
pub(super) fn single_pattern<'s>() -> impl Rule<'s, PatId> {
    nested(|input| {
        let parenthesized = list(Token::OpenParen, pattern()).build(|pats, span, state| {
            let is_rest = |pat: PatId| matches!(state.nodes.pats[pat.index].kind, PatKind::Rest);
            if is_parenthesized(&pats, state) && !is_rest(pats[0]) {
                return pats[0];
            }
            state.add(Pat { kind: PatKind::Tuple(pats), span })
        });
        input.parse(choice((
            pat_node(when(is_binding).ignore_then(binding())),
            parenthesized,
            range_or_constant(),
            pat_node(other_kind()),
        )))
    })
}

pub(super) fn pat_node<'s>(kind: impl Rule<'s, PatKind>) -> impl Rule<'s, PatId> {
    kind.build(|kind, span, state| state.add(Pat { kind, span }))
}

fn is_binding(state: &State<'_>) -> bool {
    use Token::{ColonColon, DotDot, DotDotEquals, Ident, Mut, OpenBrace, OpenParen, Ref};
    match state.peek(0) {
        Ident => {
            !matches!(state.peek(1), ColonColon | OpenParen | OpenBrace | DotDot | DotDotEquals)
        }
        first => matches!(first, Ref | Mut),
    }
}

pub(super) fn binding<'s>() -> impl Rule<'s, PatKind> {
    let sub = token(Token::At).ignore_then(single_pattern()).or_not();
    group((token(Token::Ref).flag(), token(Token::Mut).flag(), name(), sub))
        .map(|(by_ref, mutable, name, sub)| PatKind::Binding { by_ref, mutable, name, sub })
}

fn literal_kind<'s>() -> impl Rule<'s, PatKind> {
    signed_literal().map(|(negative, literal)| {
        literal.map_or(PatKind::Missing, |literal| PatKind::Literal { negative, literal })
    })
}

/// The `..` or `..=` of a range, and its end.
fn range_end<'s>() -> impl Rule<'s, (bool, Option<PatId>)> {
    let end = pat_node(literal_kind().or(value_path().map(PatKind::Path)));
    token(Token::DotDot)
        .to(false)
        .then(end.or_not())
        .or(token(Token::DotDotEquals).to(true).then(end.required("the end of the range")))
}

/// A pattern that starts with a literal or a path.
fn range_or_constant<'s>() -> impl Rule<'s, PatId> {
    let starts = |state: &State<'_>| {
        let next = state.peek(0);
        is_literal(next) || starts_path(next) || next == Token::Minus
    };
    let start = when(starts).ignore_then(pat_node(literal_kind().or(path_kind())));
    start.then(range_end().or_not()).build(|(start, end), span, state| match end {
        Some((inclusive, end)) => {
            state.add(Pat { kind: PatKind::Range { start: Some(start), end, inclusive }, span })
        }
        None => start,
    })
}

/// What may follow a path.
enum Fields {
    Tuple(Vec<PatId>),
    Named(Vec<Option<FieldPat>>),
}

fn path_kind<'s>() -> impl Rule<'s, PatKind> {
    let tuple = list(Token::OpenParen, pattern()).map(Fields::Tuple);
    let named = list(Token::OpenBrace, field()).map(Fields::Named);
    value_path().then(tuple.or(named).or_not()).map(|(path, fields)| match fields {
        None => PatKind::Path(path),
        Some(Fields::Tuple(fields)) => PatKind::TupleStruct { path, fields },
        Some(Fields::Named(fields)) => {
            let has_rest = fields.iter().any(Option::is_none);
            PatKind::Struct { path, fields: fields.into_iter().flatten().collect(), has_rest }
        }
    })
}

/// A field of a struct pattern; `None` for `..`.
fn field<'s>() -> impl Rule<'s, Option<FieldPat>> {
    let named = ident()
        .or(as_name(token(Token::Number)))
        .then_ignore(token(Token::Colon))
        .then(pattern())
        .map(|(name, pat)| Some(FieldPat { name, pat }));
    let shorthand = pat_node(binding()).build(|pat, _, state| {
        let PatKind::Binding { name, .. } = &state.nodes.pats[pat.index].kind else { return None };
        Some(FieldPat { name: name.clone(), pat })
    });
    let rest = token(Token::DotDot).build(|_, span, state| {
        if state.peek(0) == Token::Comma && state.peek(1) != Token::CloseBrace {
            state.report_unexpected(span, REST_COMES_LAST);
        }
        None
    });
    choice((rest, named, shorthand))
}

fn other_kind<'s>() -> impl Rule<'s, PatKind> {
    let reference = token(Token::Amp)
        .ignore_then(token(Token::Mut).flag().then(single_pattern()))
        .map(|(mutable, pat)| PatKind::Ref { mutable, pat });
    let keyword = when(|state| matches!(state.peek(1), Token::Colon | Token::Equals))
        .ignore_then(keyword_as_name())
        .map(|name| PatKind::Binding { by_ref: false, mutable: false, name, sub: None });
    choice((
        token(Token::Underscore).map(|_| PatKind::Wild),
        reference,
        list(Token::OpenBracket, pattern()).map(PatKind::Array),
        range_end().map(|(inclusive, end)| match end {
            Some(_) => PatKind::Range { start: None, end, inclusive },
            None => PatKind::Rest,
        }),
        keyword,
        expected("a pattern").map(|()| PatKind::Missing),
    ))
}
