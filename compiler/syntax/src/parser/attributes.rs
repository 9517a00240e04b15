//! Attributes and doc comments.

use chumsky::prelude::{Parser, choice, group};

use super::combinators::{Rule, act, as_name, enclosed, list, name, nested, token, token_if, when};
use super::literal::signed_literal;
use super::state::State;
use super::types::angle_args;
use crate::ast::{Attrs, Meta, MetaArg, MetaKind, MetaValue};
use crate::lexer::Token;
use crate::{SmolStr, codes};

/// `#[…]` and `///`, in any number.
pub(super) fn outer_attrs<'s>() -> impl Rule<'s, Attrs> {
    attrs(&[Token::Hash, Token::OpenBracket], ["///", "/**"])
}

/// `#![…]` and `//!`, in any number.
pub(super) fn inner_attrs<'s>() -> impl Rule<'s, Attrs> {
    attrs(&[Token::Hash, Token::Bang], ["//!", "/*!"])
}

/// Takes any `cfg` out of the attributes of code, and reports it. Nothing is ever left out of a
/// program, so the code would run where Rust's does not.
pub(super) fn refuse_cfg(mut attrs: Attrs, state: &mut State<'_>) -> Attrs {
    for cfg in attrs.list.extract_if(.., |meta| meta.name.text == "cfg") {
        let instead = "test a `const` with `if`; only what is used is built";
        state.report(codes::left_out(cfg.span, "conditional compilation", instead));
    }
    attrs
}

/// Attributes for which the tree has no place, such as an arm's.
pub(super) fn dropped<'s>(attrs: impl Rule<'s, Attrs>) -> impl Rule<'s, ()> {
    attrs.build(|attrs, _, state| drop(refuse_cfg(attrs, state)))
}

fn attrs<'s>(start: &'static [Token], markers: [&'static str; 2]) -> impl Rule<'s, Attrs> {
    let docs = act(move |state| doc_lines(state, markers));
    let attribute = when(move |state| state.at(start))
        .ignore_then(token(Token::Hash).then(token(Token::Bang).or_not()))
        .ignore_then(enclosed(Token::OpenBracket, meta()).required("`[`"));
    docs.map(|docs| Attrs { list: Vec::new(), docs }).foldl(
        attribute.then(docs).repeated(),
        |mut attrs, (meta, docs)| {
            attrs.list.extend(meta);
            attrs.docs.extend(docs);
            attrs
        },
    )
}

/// The lines of the doc comments just before the next token.
fn doc_lines(state: &State<'_>, [line_marker, block_marker]: [&str; 2]) -> Vec<SmolStr> {
    let gap = state.gap();
    if !state.snippet(gap).contains('/') {
        return Vec::new();
    }
    let comments = &state.lexed.comments;
    let first = comments.partition_point(|comment| comment.start < gap.start);
    let in_gap = comments[first..].iter().take_while(|comment| comment.end <= gap.end);
    let docs = in_gap.filter_map(|&comment| {
        let text = state.snippet(comment);
        let line = text.strip_prefix(line_marker).filter(|rest| !rest.starts_with('/'));
        line.or_else(|| Some(text.strip_prefix(block_marker)?.strip_suffix("*/")?.trim()))
    });
    let lines = docs.flat_map(|doc| doc.split('\n'));
    lines.map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end().into()).collect()
}

fn meta<'s>() -> impl Rule<'s, Meta> {
    nested(|input| {
        let word = token_if(|state| state.peek(0) == Token::Ident || state.peek(0).is_keyword());
        let segment = as_name(word).or(name());
        let path = segment.foldl(
            token(Token::ColonColon).ignore_then(segment).repeated(),
            |mut path, segment| {
                path.text = format!("{path}::{segment}").into();
                path.span = path.span.to(segment.span);
                path
            },
        );
        let arg = meta_value().map(|value| value.map(MetaArg::Value));
        let arg = arg.or(meta().map(|meta| Some(MetaArg::Meta(meta))));
        let kind = choice((
            token(Token::Equals)
                .ignore_then(meta_value().required("a literal"))
                .map(|value| value.flatten().map_or(MetaKind::Word, MetaKind::Value)),
            list(Token::OpenParen, arg)
                .map(|args| MetaKind::List(args.into_iter().flatten().collect())),
            act(|_| MetaKind::Word),
        ));
        let meta = group((path, angle_args().map(Box::new).or_not(), kind));
        input.parse(meta.build(|(name, generics, kind), span, _| Meta {
            name,
            generics,
            kind,
            span,
        }))
    })
}

fn meta_value<'s>() -> impl Rule<'s, Option<MetaValue>> {
    signed_literal()
        .build(|(negative, literal), span, _| Some(MetaValue { negative, literal: literal?, span }))
}
