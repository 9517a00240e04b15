//! Functions and event handlers.

use std::sync::OnceLock;

use chumsky::prelude::{EmptyErr, Parser, group};

use super::attributes::outer_attrs;
use super::combinators::{Rule, advance_to, any_token, expected, list, name, rule, token, when};
use super::control::block;
use super::item::starts_handler;
use super::pattern::single_pattern;
use super::recovery::semicolon;
use super::types::{annotation, generic_params, required_annotation, ty, where_clause};
use super::{Bodies, csharp};
use crate::ast::{
    Body, BodyState, DeferredBody, Function, Generics, Handler, Param, PatId, SelfParam, ShortParam,
};
use crate::lexer::Token;

pub(super) fn function<'s>() -> impl Rule<'s, Function> {
    let qualifiers =
        token(Token::Const).flag().then(token(Token::Async).flag()).then_ignore(token(Token::Fn));
    let arrow = token(Token::Arrow).ignored().or(when(|state| state.peek(0) == Token::Colon)
        .then(expected("`->` before the result's type"))
        .ignore_then(any_token().ignored()));
    let result = arrow.ignore_then(outer_attrs().then(ty().map(Some))).or_default();
    let body = token(Token::Semicolon)
        .map(|_| None)
        .or(when(|state| state.in_extern && state.peek(0) != Token::OpenBrace)
            .ignore_then(semicolon())
            .map(|()| None))
        .or(body().map(Some));
    let signature = group((name(), generic_params(), parameters(), result, where_clause()));
    group((qualifiers, signature, body)).map(|((is_const, is_async), signature, body)| {
        let (name, generic_params, (self_param, params), (result_attrs, result), predicates) =
            signature;
        Function {
            is_const,
            is_async,
            name,
            generics: Generics { params: generic_params, predicates },
            self_param,
            params,
            result,
            result_attrs,
            body,
        }
    })
}

enum Parameter {
    Receiver(SelfParam),
    Other(Param),
}

fn parameters<'s>() -> impl Rule<'s, (Option<SelfParam>, Vec<Param>)> {
    let reference = token(Token::Amp).then(token(Token::Lifetime).or_not()).flag();
    let is_first = when(|state| state.behind(1) == Token::OpenParen);
    let receiver = group((
        is_first,
        reference,
        token(Token::Mut).flag(),
        token(Token::SelfValue),
        annotation(),
    ))
    .build(|((), by_ref, mutable, _, ty), span, _| SelfParam { by_ref, mutable, ty, span });
    let other = group((outer_attrs(), parameter_pattern(), required_annotation()))
        .map(|(attrs, pat, ty)| Param { attrs, pat, ty });
    let parameter = receiver.map(Parameter::Receiver).or(other.map(Parameter::Other));
    list(Token::OpenParen, parameter).required("`(`").map(|parameters| {
        let (mut self_param, mut params) = (None, Vec::new());
        for parameter in parameters.into_iter().flatten() {
            match parameter {
                Parameter::Receiver(receiver) => self_param = Some(receiver),
                Parameter::Other(param) => params.push(param),
            }
        }
        (self_param, params)
    })
}

fn parameter_pattern<'s>() -> impl Rule<'s, PatId> {
    csharp::type_before_name().or_not().ignore_then(single_pattern())
}

fn body<'s>() -> impl Rule<'s, Body> {
    let deferred = rule(|input| {
        let state = input.state();
        let start = state.position;
        let may_wait = state.bodies == Bodies::OnDemand && state.peek(0) == Token::OpenBrace;
        let close = state.partner(start).filter(|_| may_wait).ok_or_else(EmptyErr::default)?;
        advance_to(input, close + 1);
        let state = input.state();
        let span = state.span_since(start);
        state.deferred.push(DeferredBody { span, parsed: OnceLock::new() });
        Ok(BodyState::Deferred(state.deferred.len() as u32 - 1))
    });
    deferred.or(block().map(BodyState::Parsed)).map(Body)
}

pub(super) fn handler<'s>() -> impl Rule<'s, Handler> {
    let param = parameter_pattern().then(annotation()).map(|(pat, ty)| ShortParam { pat, ty });
    let params = list(Token::OpenParen, param).required("`(`").map(Option::unwrap_or_default);
    let result = token(Token::Arrow).ignore_then(ty()).or_not();
    when(starts_handler)
        .then(any_token())
        .ignore_then(group((name(), params, result, body())))
        .map(|(name, params, result, body)| Handler { name, params, result, body })
}
