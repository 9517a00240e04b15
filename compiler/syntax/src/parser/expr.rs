//! Expressions: operands, and what may follow one.

use chumsky::prelude::{Parser, choice, group};

use super::attributes::{dropped, outer_attrs};
use super::combinators::{
    Rule, as_name, enclosed, expected, is_parenthesized, list, member_name, missing_name, name,
    nested, rule, token, when,
};
use super::control::{block, block_like, label};
use super::csharp;
use super::literal::{is_literal, literal};
use super::macros::macro_call;
use super::operators::{operations, unfinished};
use super::pattern::{REST_COMES_LAST, single_pattern};
use super::state::State;
use super::types::{annotation, starts_path, ty, value_args, value_path};
use crate::ast::{
    ArrayElements, Expr, ExprId, ExprKind, FieldInit, GenericArgs, Name, ShortParam, StructRest,
};
use crate::lexer::Token;
use crate::{Diagnostic, Span, codes};

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Anywhere,
    /// After `match` or `in`, where `{` starts a block, not a struct's fields.
    BeforeBlock,
    /// After `if` or `while`: before a block, and `let` may occur.
    Condition,
    /// After an arm's `if`: `let` may occur.
    Guard,
}

impl Context {
    fn allows_braces(self) -> bool {
        matches!(self, Context::Anywhere | Context::Guard)
    }

    pub(super) fn allows_let(self) -> bool {
        matches!(self, Context::Condition | Context::Guard)
    }

    /// The context of a closure's body or a `return`'s value that stands here.
    fn without_let(self) -> Context {
        if self.allows_braces() { Context::Anywhere } else { Context::BeforeBlock }
    }
}

pub(super) fn expr<'s>() -> impl Rule<'s, ExprId> {
    expr_in(Context::Anywhere)
}

/// `= value`, if it is there.
pub(super) fn initialiser<'s>() -> impl Rule<'s, Option<ExprId>> {
    token(Token::Equals).ignore_then(expr()).or_not()
}

pub(super) fn expr_in<'s>(context: Context) -> impl Rule<'s, ExprId> {
    nested(move |input| {
        let outer = input.state().right_operators;
        let expr = input.parse(operations(context));
        input.state().right_operators = outer;
        expr
    })
}

pub(super) fn expr_node<'s>(kind: impl Rule<'s, ExprKind>) -> impl Rule<'s, ExprId> {
    kind.build(|kind, span, state| state.add(Expr { kind, span }))
}

pub(super) fn starts_expr(token: Token, context: Context) -> bool {
    use Token::{
        Amp, Async, Bang, Break, Continue, DotDot, DotDotEquals, For, If, Lifetime, Loop, Match,
        Minus, Move, OpenBrace, OpenBracket, OpenParen, Pipe, Return, Star, Underscore, Unsafe,
        While,
    };
    match token {
        OpenBrace => context.allows_braces(),
        OpenParen | OpenBracket | Minus | Bang | Star | Amp | Pipe | DotDot | DotDotEquals => true,
        If | Match | Loop | While | For | Break | Continue | Return => true,
        Move | Async | Unsafe | Lifetime | Underscore => true,
        _ => is_literal(token) || starts_path(token),
    }
}

/// An atom with its calls, fields and indices.
pub(super) fn operand<'s>(context: Context) -> impl Rule<'s, ExprId> {
    atom(context).foldl_with(suffix().repeated(), |base, suffix, fold| {
        let state = fold.state();
        let span = state.expr(base).span.to(state.here());
        state.add(Expr { kind: suffix.apply(base), span })
    })
}

enum Suffix {
    Call(Vec<ExprId>),
    Index(ExprId),
    Field(Name),
    Method(Name, Option<Box<GenericArgs>>, Vec<ExprId>),
    Await,
    Try,
    Reported,
}

impl Suffix {
    fn apply(self, base: ExprId) -> ExprKind {
        match self {
            Suffix::Call(args) => ExprKind::Call { callee: base, args },
            Suffix::Index(index) => ExprKind::Index { base, index },
            Suffix::Field(name) => ExprKind::Field { base, name },
            Suffix::Method(name, generics, args) => {
                ExprKind::MethodCall { receiver: base, name, generics, args }
            }
            Suffix::Await => ExprKind::Await(base),
            Suffix::Try => ExprKind::Try(base),
            Suffix::Reported => ExprKind::Missing,
        }
    }
}

fn suffix<'s>() -> impl Rule<'s, Suffix> {
    let arguments = list(Token::OpenParen, expr());
    let call = value_args()
        .map(|generics| Some(Box::new(generics)))
        .then(arguments.required("`(`").map(Option::unwrap_or_default))
        .or(arguments.map(|args| (None, args)));
    let member =
        member_name().or(missing_name()).then(call.or_not()).map(|(name, call)| match call {
            Some((generics, args)) => Suffix::Method(name, generics, args),
            None => Suffix::Field(name),
        });
    let after_dot = choice((
        token(Token::Await).map(|_| Suffix::Await),
        as_name(token(Token::Number)).map(Suffix::Field),
        member,
    ));
    let bracketed =
        arguments.map(Suffix::Call).or(enclosed(Token::OpenBracket, expr()).map(Suffix::Index));
    choice((
        token(Token::Dot).ignore_then(after_dot),
        unfinished().ignore_then(bracketed),
        csharp::suffix_operator().map(|()| Suffix::Reported),
        token(Token::Question).map(|_| Suffix::Try),
    ))
}

fn atom<'s>(context: Context) -> impl Rule<'s, ExprId> {
    let parenthesized = list(Token::OpenParen, expr()).build(|elements, _, state| {
        if is_parenthesized(&elements, state) {
            return ExprKind::Paren(elements[0]);
        }
        ExprKind::Tuple(elements)
    });
    let kind = choice((
        literal().map(|literal| literal.map_or(ExprKind::Missing, ExprKind::Literal)),
        csharp::expression().map(|()| ExprKind::Missing),
        macro_call(),
        path_or_struct(context),
        parenthesized,
        array_elements(Token::OpenBracket).map(ExprKind::Array),
        closure(context.without_let()),
        jump(context.without_let()),
        token(Token::Underscore).map(|_| ExprKind::Underscore),
        token(Token::DotDot).map(|_| ExprKind::Range { start: None, end: None, inclusive: false }),
    ));
    // In `if { }` the condition is missing; it is not a block with a missing body.
    let is_body = move |state: &State<'_>| {
        let after_block = state.after_partner(state.position);
        !context.allows_braces()
            && matches!(state.behind(1), Token::If | Token::While | Token::In | Token::Match)
            && state.peek(0) == Token::OpenBrace
            && after_block.is_none_or(|next| next == Token::Else || next.is_closer())
    };
    choice((
        expr_node(kind),
        when(move |state| !is_body(state)).ignore_then(ending_statement(block_like())),
        expr_node(expected("an expression").map(|()| ExprKind::Missing)),
    ))
}

/// Notes where `block` ends if it began a statement.
fn ending_statement<'s>(block: impl Rule<'s, ExprId>) -> impl Rule<'s, ExprId> {
    rule(move |input| {
        let begins_statement = input.state().position == input.state().statement_start;
        let block = input.parse(block)?;
        if begins_statement {
            input.state().statement_end = input.state().position;
        }
        Ok(block)
    })
}

/// `[a, b]` or `[value; count]`, in the brackets that `open` starts.
pub(super) fn array_elements<'s>(open: Token) -> impl Rule<'s, ArrayElements> {
    let is_closed = when(|state| state.partner(state.opener).is_some());
    let count = is_closed.then(token(Token::Semicolon)).ignore_then(expr());
    list(open, expr().then(count.or_not())).build(|elements, _, state| {
        if let [(value, Some(count))] = elements[..] {
            return ArrayElements::Repeat { value, count };
        }
        if let Some(count) = elements.iter().find_map(|&(_, count)| count) {
            let message = "an array is either `[a, b, c]` or `[value; count]`";
            let span = state.expr(count).span;
            state.report_unexpected(span, message);
        }
        ArrayElements::List(elements.into_iter().map(|(value, _)| value).collect())
    })
}

enum StructPart {
    Field(FieldInit),
    Rest(StructRest, Span),
}

fn path_or_struct<'s>(context: Context) -> impl Rule<'s, ExprKind> {
    let rest = token(Token::DotDot)
        .ignore_then(when(|state| state.peek(0) != Token::CloseBrace).ignore_then(expr()).or_not())
        .build(|base, span, _| {
            StructPart::Rest(base.map_or(StructRest::Ignored(span), StructRest::Base), span)
        });
    let colon = token(Token::Colon)
        .ignored()
        .or(token(Token::Equals).csharp("`=` after a field's name", "write `name: value`"));
    let field = as_name(token(Token::Number))
        .or(name())
        .then(colon.ignore_then(expr()).or_not())
        .build(|(name, value), span, state| {
            let shorthand = || ExprKind::Path(name.clone().into());
            let value = value.unwrap_or_else(|| state.add(Expr { kind: shorthand(), span }));
            StructPart::Field(FieldInit { name, value })
        });
    let fields = when(move |state| context.allows_braces() || is_misplaced_struct(state))
        .ignore_then(list(Token::OpenBrace, dropped(outer_attrs()).ignore_then(rest.or(field))));
    value_path().then(fields.or_not()).build(move |(path, parts), span, state| {
        let Some(parts) = parts else { return ExprKind::Path(path) };
        if !context.allows_braces() {
            let message = "a struct here needs parentheses around it";
            let error = Diagnostic::error(codes::UNEXPECTED_TOKEN, span, message);
            state.report(error.with_fix(span, format!("({})", state.snippet(span))));
        }
        let (fields, rest) = split_struct_parts(parts, state);
        ExprKind::Struct { path, fields, rest }
    })
}

/// No block starts with `{ name:` or `{ name,`.
fn is_misplaced_struct(state: &State<'_>) -> bool {
    state.at(&[Token::OpenBrace, Token::Ident])
        && matches!(state.peek(2), Token::Colon | Token::Comma)
}

fn split_struct_parts(
    parts: Vec<StructPart>,
    state: &mut State<'_>,
) -> (Vec<FieldInit>, StructRest) {
    let count = parts.len();
    let (mut fields, mut rest) = (Vec::new(), StructRest::None);
    for (index, part) in parts.into_iter().enumerate() {
        match part {
            StructPart::Field(field) => fields.push(field),
            StructPart::Rest(last, _) if index + 1 == count => rest = last,
            StructPart::Rest(_, span) => state.report_unexpected(span, REST_COMES_LAST),
        }
    }
    (fields, rest)
}

fn closure<'s>(context: Context) -> impl Rule<'s, ExprKind> {
    let param = single_pattern().then(annotation()).map(|(pat, ty)| ShortParam { pat, ty });
    let typed_body = token(Token::Arrow).ignore_then(ty().map(Some).then(block()));
    let body = typed_body.or(expr_in(context).map(|body| (None, body)));
    group((token(Token::Move).or_not(), list(Token::Pipe, param), body)).map(
        |(keyword, params, (result, body))| ExprKind::Closure {
            is_move: keyword.is_some(),
            params,
            result,
            body,
        },
    )
}

fn jump<'s>(context: Context) -> impl Rule<'s, ExprKind> {
    let value = when(move |state| starts_expr(state.peek(0), context))
        .ignore_then(expr_in(context))
        .or_not();
    choice((
        token(Token::Return).ignore_then(value).map(ExprKind::Return),
        token(Token::Break)
            .ignore_then(label().or_not().then(value))
            .map(|(label, value)| ExprKind::Break { label, value }),
        token(Token::Continue)
            .ignore_then(label().or_not())
            .map(|label| ExprKind::Continue { label }),
    ))
}
