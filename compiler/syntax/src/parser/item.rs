//! Items, and the file that holds them.

use chumsky::prelude::{EmptyErr, IterParser, Parser, choice, group};

use super::attributes::{inner_attrs, outer_attrs};
use super::combinators::{
    Input, Rule, act, any_token, as_name, enclosed, expected, list, member_name, missing_name,
    name, nested, rule, sequence, take, token, when, word,
};
use super::csharp;
use super::data::{enumeration, generics, structure};
use super::expr::initialiser;
use super::function::{function, handler};
use super::recovery::{self, missing_braces, semicolon, skip_statement};
use super::state::State;
use super::types::{
    annotation, colon_bounds, generic_params, required_annotation, segment_name, ty, type_path,
    where_clause,
};
use crate::ast::{
    Attrs, Const, Extern, ExternKind, Field, Generics, Impl, Item, ItemId, ItemKind, Module, Name,
    Trait, TypeAlias, TypeKind, UseKind, UseTree, Visibility,
};
use crate::lexer::Token;
use crate::{Diagnostic, codes};

pub(super) fn file<'s>() -> impl Rule<'s, (Attrs, Vec<ItemId>)> {
    let stray_brace = token(Token::CloseBrace).build(|_, span, state| {
        state.report(Diagnostic::error(codes::UNBALANCED, span, "this `}` closes nothing"));
    });
    let items = sequence(item()).foldl(
        stray_brace.ignore_then(sequence(item())).repeated(),
        |mut items, more| {
            items.extend(more);
            items
        },
    );
    inner_attrs().then(items)
}

/// Whether a statement is an item.
pub(super) fn starts_item(state: &State<'_>) -> bool {
    use Token::{Async, Const, Enum, Extern, Fn, Impl, Mod, Pub, Static, Struct, Trait, Type, Use};
    match state.peek(0) {
        Fn | Struct | Enum | Impl | Trait | Mod | Use | Type | Static | Extern | Pub => true,
        Const | Token::Unsafe => state.peek(1) != Token::OpenBrace,
        Async => state.peek(1) == Fn,
        _ => starts_handler(state) || starts_macro_definition(state),
    }
}

pub(super) fn starts_handler(state: &State<'_>) -> bool {
    state.at(&[Token::Ident, Token::Ident]) && state.peek_text(0) == "on"
}

fn starts_macro_definition(state: &State<'_>) -> bool {
    state.at(&[Token::Ident, Token::Bang]) && state.peek_text(0) == "macro_rules"
}

fn item<'s>() -> impl Rule<'s, ItemId> {
    rule(|input| {
        let attrs = input.parse(outer_attrs())?;
        item_with(input, attrs)
    })
}

/// The item whose attributes have been parsed.
pub(super) fn item_with(input: &mut Input<'_, '_>, mut attrs: Attrs) -> Result<ItemId, EmptyErr> {
    let kind = nested(|input| {
        let other = item_kind().map(|kind| (kind, Attrs::default()));
        input.parse(module().or(other))
    });
    let ((visibility, (kind, inner)), span) = input.parse(visibility().then(kind).with_span())?;
    attrs.list.extend(inner.list);
    attrs.docs.extend(inner.docs);
    Ok(input.state().add(Item { attrs, visibility, kind, span }))
}

pub(super) fn visibility<'s>() -> impl Rule<'s, Visibility> {
    // In `struct S(pub (A, B));` the parentheses are a type.
    let restriction = take(|state| {
        let close = state.partner(state.position).filter(|_| state.peek(0) == Token::OpenParen)?;
        let length = close + 1 - state.position;
        match state.peek_text(1) {
            "self" if length == 3 => Some((Visibility::Private, length)),
            "crate" | "super" if length == 3 => Some((Visibility::Restricted, length)),
            "in" => Some((Visibility::Restricted, length)),
            _ => None,
        }
    });
    choice((
        token(Token::Pub).ignore_then(restriction.or(act(|_| Visibility::Public))),
        csharp::modifiers()
            .map(|public| if public { Visibility::Public } else { Visibility::Private }),
        act(|_| Visibility::Private),
    ))
}

fn item_kind<'s>() -> impl Rule<'s, ItemKind> {
    choice((
        function().map(ItemKind::Function),
        field().map(ItemKind::Field),
        constant().map(ItemKind::Const),
        implementation(false),
        structure().map(ItemKind::Struct),
        enumeration(false).map(ItemKind::Enum),
        type_alias().map(ItemKind::TypeAlias),
        trait_definition().map(ItemKind::Trait),
        token(Token::Use).ignore_then(use_tree()).then_ignore(semicolon()).map(ItemKind::Use),
        token(Token::Extern).ignore_then(extern_item()),
        handler().map(ItemKind::Handler),
        not_an_item().map(|()| ItemKind::Missing),
    ))
}

fn not_an_item<'s>() -> impl Rule<'s, ()> {
    let left_out = choice((
        when(starts_macro_definition)
            .then(any_token())
            .left_out("`macro_rules!`", "write a function, which may be generic"),
        unsafe_keyword(),
        word("union").left_out("unions", "write an `enum`"),
    ));
    let unexpected = rule(|input| {
        let state = input.state();
        let hint = match state.peek(0) {
            Token::Hash => "`#![…]` goes at the top of the file",
            Token::Async => "a handler may `.await` as it is; a function is an `async fn`",
            _ => "statements go in a function, or in a handler such as `on start() { … }`",
        };
        let error = recovery::expected(state, "an item such as `fn`, `let` or `on`");
        state.report(error.with_hint(hint));
        if !matches!(input.peek(), None | Some(Token::CloseBrace)) {
            recovery::skip_tree(input);
        }
        Ok(())
    });
    let rest = when(|state| state.behind(1) != Token::CloseBrace).then(skip_statement()).or_not();
    left_out.then_ignore(skip_statement()).or(csharp::item()).or(unexpected.then_ignore(rest))
}

pub(super) fn unsafe_keyword<'s>() -> impl Rule<'s, ()> {
    token(Token::Unsafe).left_out("`unsafe`", "remove it: everything here is safe")
}

/// `{ items }`
fn members<'s>() -> impl Rule<'s, Vec<ItemId>> {
    let members = enclosed(Token::OpenBrace, inner_attrs().ignore_then(sequence(item())));
    members.or(missing_braces())
}

fn module<'s>() -> impl Rule<'s, (ItemKind, Attrs)> {
    let inline = enclosed(Token::OpenBrace, inner_attrs().then(sequence(item()).map(Some)));
    let contents = inline.or(semicolon().map(|()| (Attrs::default(), None)));
    token(Token::Mod)
        .ignore_then(name().then(contents))
        .map(|(name, (attrs, items))| (ItemKind::Module(Module { name, items }), attrs))
}

fn field<'s>() -> impl Rule<'s, Field> {
    let name = csharp::type_before_name().or_not().ignore_then(name());
    token(Token::Let)
        .ignore_then(group((token(Token::Mut).flag(), name, annotation(), initialiser())))
        .then_ignore(semicolon())
        .map(|(mutable, name, ty, value)| Field { mutable, name, ty, value })
}

fn name_or_underscore<'s>() -> impl Rule<'s, Name> {
    as_name(token(Token::Underscore)).or(name())
}

fn constant<'s>() -> impl Rule<'s, Const> {
    let mutable = token(Token::Mut).left_out("`static mut`", "write a field: `let mut name = …;`");
    let is_static =
        token(Token::Const).to(false).or(token(Token::Static).then(mutable.or_not()).to(true));
    let name = csharp::type_before_name().or_not().ignore_then(name_or_underscore());
    group((is_static, name, required_annotation(), initialiser()))
        .then_ignore(semicolon())
        .map(|(is_static, name, ty, value)| Const { is_static, name, ty, value })
}

fn type_alias<'s>() -> impl Rule<'s, TypeAlias> {
    let value = token(Token::Equals).ignore_then(ty()).or_not();
    token(Token::Type)
        .ignore_then(group((name(), generics(), colon_bounds(), value, where_clause())))
        .then_ignore(semicolon())
        .map(|(name, mut generics, bounds, ty, predicates)| {
            generics.predicates.extend(predicates);
            TypeAlias { name, generics, bounds, ty }
        })
}

fn trait_definition<'s>() -> impl Rule<'s, Trait> {
    token(Token::Trait)
        .ignore_then(group((name(), generic_params(), colon_bounds(), where_clause(), members())))
        .map(|(name, params, supertraits, predicates, items)| Trait {
            name,
            generics: Generics { params, predicates },
            supertraits,
            items,
        })
}

fn implementation<'s>(is_extern: bool) -> impl Rule<'s, ItemKind> {
    let target = token(Token::For).ignore_then(ty()).or_not();
    token(Token::Impl)
        .ignore_then(group((generic_params(), ty(), target, where_clause(), members())))
        .build(move |(params, first, target, predicates, items), _, state| {
            let first_node = &state.nodes.types[first.index];
            let of_trait = match (target, &first_node.kind) {
                (None, _) => None,
                (Some(_), TypeKind::Path(path)) => Some(path.clone()),
                (Some(_), _) => {
                    state.report_unexpected(first_node.span, "expected a trait before `for`");
                    return ItemKind::Missing;
                }
            };
            let (generics, self_ty) = (Generics { params, predicates }, target.unwrap_or(first));
            ItemKind::Impl(Impl { is_extern, generics, of_trait, self_ty, items })
        })
}

fn use_tree<'s>() -> impl Rule<'s, UseTree> {
    nested(|input| {
        let segment = member_name().or(segment_name());
        let prefix = segment.then_ignore(token(Token::ColonColon)).repeated().collect::<Vec<_>>();
        let rename = token(Token::As).ignore_then(name_or_underscore()).or_not();
        let last = choice((
            token(Token::Star).map(|_| (None, UseKind::Glob)),
            list(Token::OpenBrace, use_tree()).map(|trees| (None, UseKind::Group(trees))),
            segment
                .or(missing_name())
                .then(rename)
                .map(|(name, rename)| (Some(name), UseKind::Single { rename })),
        ));
        let tree = token(Token::ColonColon).or_not().ignore_then(prefix.then(last));
        input.parse(tree.build(|(mut path, (name, kind)), span, _| {
            path.extend(name);
            UseTree { path, kind, span }
        }))
    })
}

/// What follows `extern`.
fn extern_item<'s>() -> impl Rule<'s, ItemKind> {
    let kind = choice((
        token(Token::Struct).to(ExternKind::Struct),
        word("class").to(ExternKind::Class),
        word("behaviour").to(ExternKind::Behaviour),
    ));
    let separator = token(Token::Comma).or(token(Token::Plus));
    let bases =
        token(Token::Colon).ignore_then(type_path().separated_by(separator).collect::<Vec<_>>());
    let declaration = group((kind, name(), generics(), bases.or_default(), members())).map(
        |(kind, name, generics, bases, items)| {
            ItemKind::Extern(Extern { kind, name, generics, bases, items })
        },
    );
    let foreign = token(Token::Str).or(token(Token::PathKeyword)).left_out(
        "foreign functions or crates",
        "declare the host's types with `extern class`, and import files with `use`",
    );
    let other = foreign
        .or(expected("`struct`, `class`, `enum`, `impl` or `behaviour`"))
        .then(skip_statement())
        .map(|_| ItemKind::Missing);
    let item =
        choice((declaration, enumeration(true).map(ItemKind::Enum), implementation(true), other));
    rule(move |input| {
        let outer = std::mem::replace(&mut input.state().in_extern, true);
        let item = input.parse(item);
        input.state().in_extern = outer;
        item
    })
}
