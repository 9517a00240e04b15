//! Types, paths, bounds and generics.

use chumsky::prelude::{IterParser, Parser, choice, group};

use super::combinators::{
    Rule, act, as_name, enclosed, expect, expected, ident, is_parenthesized, list, member_name,
    name, nested, token, token_if, when,
};
use super::csharp;
use super::expr::expr;
use super::state::State;
use crate::ast::{
    AssocBinding, AssocBindingKind, GenericArgs, GenericParam, Name, Path, PathSegment, Qualifier,
    Type, TypeId, TypeKind, WherePredicate,
};
use crate::lexer::Token;

const CONST_GENERICS: &str = "const generics";
const USE_RUNTIME_LENGTH: &str = "use `[T]`, an array whose length is known at run time";

pub(super) fn ty<'s>() -> impl Rule<'s, TypeId> {
    nested(|input| {
        let parenthesized = list(Token::OpenParen, ty()).build(|types, span, state| {
            if is_parenthesized(&types, state) {
                return types[0];
            }
            state.add(Type { kind: TypeKind::Tuple(types), span })
        });
        input.parse(parenthesized.or(type_node(type_kind())))
    })
}

/// `: Type`, if it is there.
pub(super) fn annotation<'s>() -> impl Rule<'s, Option<TypeId>> {
    token(Token::Colon).ignore_then(ty()).or_not()
}

/// `: Type`, or a hole.
pub(super) fn required_annotation<'s>() -> impl Rule<'s, TypeId> {
    let hole = type_node(expected("`:` and a type").map(|()| TypeKind::Missing));
    token(Token::Colon).ignore_then(ty()).or(hole)
}

/// The type after `as`. A number takes no arguments, so in `a as usize < b` the `<` compares.
pub(super) fn cast_type<'s>() -> impl Rule<'s, TypeId> {
    let is_number = |state: &State<'_>| {
        let size = state.peek_text(0).strip_prefix(['i', 'u', 'f']);
        matches!(size, Some("8" | "16" | "32" | "64" | "size")) && state.peek(1) == Token::Less
    };
    type_node(when(is_number).ignore_then(ident()).map(|name| TypeKind::Path(name.into()))).or(ty())
}

pub(super) fn type_node<'s>(kind: impl Rule<'s, TypeKind>) -> impl Rule<'s, TypeId> {
    kind.build(|kind, span, state| state.add(Type { kind, span }))
}

fn type_kind<'s>() -> impl Rule<'s, TypeKind> {
    let reference = token(Token::Amp)
        .then(token(Token::Lifetime).or_not())
        .ignore_then(token(Token::Mut).flag().then(ty()))
        .map(|(mutable, target)| TypeKind::Ref { mutable, target });
    let length = token(Token::Semicolon).ignore_then(expr()).or_not();
    let array = enclosed(Token::OpenBracket, ty().then(length))
        .map(|(element, length)| TypeKind::Array { element, length });
    choice((
        type_path().then_ignore(csharp::type_suffix().or_not()).map(TypeKind::Path),
        reference,
        array,
        token(Token::Impl).ignore_then(bounds()).map(TypeKind::Impl),
        token(Token::Dyn).ignore_then(bounds()).map(TypeKind::Dyn),
        token(Token::Underscore).map(|_| TypeKind::Infer),
        token(Token::Bang).map(|_| TypeKind::Never),
        left_out_type().or(expected("a type")).map(|()| TypeKind::Missing),
    ))
}

fn left_out_type<'s>() -> impl Rule<'s, ()> {
    let function = token(Token::Fn)
        .left_out("function pointers", "take `impl Fn(A) -> B`, or `match` on an enum")
        .then_ignore(function_args().or_not());
    let pointer = token(Token::Star)
        .then(token(Token::Const).or(token(Token::Mut)))
        .left_out("raw pointers", "use `&T`, `&mut T` or an index")
        .then_ignore(ty());
    function.or(pointer)
}

pub(super) fn starts_path(token: Token) -> bool {
    is_segment(token) || matches!(token, Token::ColonColon | Token::Less)
}

fn is_segment(token: Token) -> bool {
    matches!(token, Token::Ident | Token::SelfValue | Token::PathKeyword)
}

pub(super) fn segment_name<'s>() -> impl Rule<'s, Name> {
    as_name(token_if(|state| is_segment(state.peek(0))))
}

/// A path in a type or a bound, where arguments need no `::`.
pub(super) fn type_path<'s>() -> impl Rule<'s, Path> {
    nested(|input| input.parse(path(choice((angle_args(), turbofish(), function_args())))))
}

/// A path in an expression or a pattern.
pub(super) fn value_path<'s>() -> impl Rule<'s, Path> {
    path(value_args())
}

/// The `::<T>` of a function or a method.
pub(super) fn value_args<'s>() -> impl Rule<'s, GenericArgs> {
    turbofish().or(csharp::generic_call().ignore_then(angle_args()))
}

fn turbofish<'s>() -> impl Rule<'s, GenericArgs> {
    token(Token::ColonColon).ignore_then(angle_args())
}

fn path<'s>(args: impl Rule<'s, GenericArgs>) -> impl Rule<'s, Path> {
    let as_trait = token(Token::As).ignore_then(type_path().required("a trait")).or_default();
    let qualifier = enclosed(Token::Less, ty().then(as_trait))
        .then_ignore(expect(Token::ColonColon))
        .map(|(ty, as_trait)| Box::new(Qualifier { ty, as_trait }));
    let args = args.map(Box::new).or_not();
    let later_name = member_name().or(name());
    let start = choice((
        segment_name().map(|name| (None, name)),
        token(Token::ColonColon).ignore_then(later_name).map(|name| (None, name)),
        qualifier.map(Some).then(later_name),
    ));
    let first = start
        .then(args)
        .map(|((qualifier, name), args)| (qualifier, vec![PathSegment { name, args }]));
    let later = token(Token::ColonColon).ignore_then(later_name).then(args);
    first
        .foldl(later.repeated(), |(qualifier, mut segments), (name, args)| {
            segments.push(PathSegment { name, args });
            (qualifier, segments)
        })
        .build(|(qualifier, segments), span, _| Path { qualifier, segments, span })
}

enum GenericArg {
    Type(TypeId),
    Binding(AssocBinding),
    Dropped,
}

pub(super) fn angle_args<'s>() -> impl Rule<'s, GenericArgs> {
    let binding_kind = token(Token::Equals)
        .ignore_then(ty().map(AssocBindingKind::Equals))
        .or(token(Token::Colon).ignore_then(bounds().map(AssocBindingKind::Bounds)));
    let constant = token(Token::Number).left_out(CONST_GENERICS, USE_RUNTIME_LENGTH);
    let arg = choice((
        when(|state| matches!(state.peek(1), Token::Equals | Token::Colon))
            .ignore_then(ident().then(binding_kind))
            .map(|(name, kind)| GenericArg::Binding(AssocBinding { name, kind })),
        token(Token::Lifetime).ignored().or(constant).map(|()| GenericArg::Dropped),
        ty().map(GenericArg::Type),
    ));
    list(Token::Less, arg).build(|args, span, _| {
        let (mut types, mut bindings) = (Vec::new(), Vec::new());
        for arg in args {
            match arg {
                GenericArg::Type(ty) => types.push(ty),
                GenericArg::Binding(binding) => bindings.push(binding),
                GenericArg::Dropped => {}
            }
        }
        GenericArgs { types, bindings, span }
    })
}

/// The `(A, B) -> C` of `Fn(A, B) -> C`.
fn function_args<'s>() -> impl Rule<'s, GenericArgs> {
    let params = type_node(list(Token::OpenParen, ty()).map(TypeKind::Tuple));
    let unit = type_node(act(|_| TypeKind::Tuple(Vec::new())));
    params.then(token(Token::Arrow).ignore_then(ty()).or(unit)).build(
        |(params, result), span, _| {
            let name = Name { text: "Output".into(), span };
            let bindings = vec![AssocBinding { name, kind: AssocBindingKind::Equals(result) }];
            GenericArgs { types: vec![params], bindings, span }
        },
    )
}

/// `for<'a>`, which is dropped.
fn binder<'s>() -> impl Rule<'s, ()> {
    token(Token::For).then(list(Token::Less, token(Token::Lifetime).or_not())).or_not().ignored()
}

/// `A + B`, which may be empty.
pub(super) fn bounds<'s>() -> impl Rule<'s, Vec<Path>> {
    nested(|input| {
        let bound = choice((
            binder().ignore_then(type_path()).map(Some),
            token(Token::Lifetime).map(|_| None),
            token(Token::Question).then(type_path()).map(|_| None),
            token(Token::Use).then(angle_args()).map(|_| None),
            enclosed(Token::OpenParen, type_path().required("a trait")),
        ));
        let bounds = bound.separated_by(token(Token::Plus)).allow_trailing().collect::<Vec<_>>();
        input.parse(bounds.map(|bounds| bounds.into_iter().flatten().collect()))
    })
}

/// `: A + B`, if it is there.
pub(super) fn colon_bounds<'s>() -> impl Rule<'s, Vec<Path>> {
    token(Token::Colon).ignore_then(bounds()).or_default()
}

/// The `<T: Bound = Default>` of an item, if it is there.
pub(super) fn generic_params<'s>() -> impl Rule<'s, Vec<GenericParam>> {
    let default = token(Token::Equals).ignore_then(ty()).or_not();
    let constant = token(Token::Const).left_out(CONST_GENERICS, USE_RUNTIME_LENGTH);
    let param = choice((
        token(Token::Lifetime).then(colon_bounds()).map(|_| None),
        constant.then(name()).then(annotation()).map(|_| None),
        group((name(), colon_bounds(), default))
            .map(|(name, bounds, default)| Some(GenericParam { name, bounds, default })),
    ));
    list(Token::Less, param).map(|params| params.into_iter().flatten().collect()).or_default()
}

/// A `where` clause, if it is there.
pub(super) fn where_clause<'s>() -> impl Rule<'s, Vec<WherePredicate>> {
    let starts_type = |state: &State<'_>| {
        let next = state.peek(0);
        starts_path(next) || matches!(next, Token::Amp | Token::OpenParen | Token::OpenBracket)
    };
    let on_type = binder()
        .then(when(starts_type))
        .ignore_then(ty().then_ignore(expect(Token::Colon)).then(bounds()))
        .map(|(ty, bounds)| Some(WherePredicate { ty, bounds }));
    let predicate = token(Token::Lifetime).then(colon_bounds()).map(|_| None).or(on_type);
    token(Token::Where)
        .ignore_then(
            predicate.separated_by(token(Token::Comma)).allow_trailing().collect::<Vec<_>>(),
        )
        .map(|predicates| predicates.into_iter().flatten().collect())
        .or_default()
}
