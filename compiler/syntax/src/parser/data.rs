//! Structs and enums.

use chumsky::prelude::{Parser, choice, group};

use super::attributes::outer_attrs;
use super::combinators::{Rule, act, list, name, token};
use super::csharp;
use super::expr::initialiser;
use super::item::visibility;
use super::recovery::{missing_braces, semicolon};
use super::types::{generic_params, required_annotation, ty, where_clause};
use crate::ast::{Enum, FieldDef, Fields, Generics, Name, Shape, Struct, Variant};
use crate::lexer::Token;

fn named_fields<'s>() -> impl Rule<'s, Fields> {
    let name = csharp::type_before_name().or_not().ignore_then(name());
    let field = group((outer_attrs(), visibility(), name, required_annotation()))
        .map(|(attrs, visibility, name, ty)| FieldDef { attrs, visibility, name, ty });
    list(Token::OpenBrace, field).map(|list| Fields { shape: Shape::Named, list })
}

fn tuple_fields<'s>() -> impl Rule<'s, Fields> {
    list(Token::OpenParen, group((outer_attrs(), visibility(), ty()))).build(|fields, _, state| {
        let list = fields.into_iter().enumerate().map(|(index, (attrs, visibility, ty))| {
            let name =
                Name { text: index.to_string().into(), span: state.nodes.types[ty.index].span };
            FieldDef { attrs, visibility, name, ty }
        });
        Fields { shape: Shape::Tuple, list: list.collect() }
    })
}

fn no_fields<'s>() -> impl Rule<'s, Fields> {
    act(|_| Fields { shape: Shape::Unit, list: Vec::new() })
}

pub(super) fn structure<'s>() -> impl Rule<'s, Struct> {
    let tuple = tuple_fields().then(where_clause()).then_ignore(semicolon());
    let other = where_clause()
        .then(named_fields().or(no_fields().then_ignore(semicolon())))
        .map(|(predicates, fields)| (fields, predicates));
    token(Token::Struct).ignore_then(group((name(), generic_params(), tuple.or(other)))).map(
        |(name, params, (fields, predicates))| Struct {
            name,
            generics: Generics { params, predicates },
            fields,
        },
    )
}

/// `<…>` with the `where` clause straight after it.
pub(super) fn generics<'s>() -> impl Rule<'s, Generics> {
    generic_params()
        .then(where_clause())
        .map(|(params, predicates)| Generics { params, predicates })
}

pub(super) fn enumeration<'s>(is_extern: bool) -> impl Rule<'s, Enum> {
    let fields = choice((named_fields(), tuple_fields(), no_fields()));
    let variant = group((outer_attrs(), name(), fields, initialiser()))
        .map(|(attrs, name, fields, discriminant)| Variant { attrs, name, fields, discriminant });
    let variants = list(Token::OpenBrace, variant).or(missing_braces());
    token(Token::Enum)
        .ignore_then(group((name(), generics(), variants)))
        .map(move |(name, generics, variants)| Enum { is_extern, name, generics, variants })
}
