//! Prefix and infix operators, by chumsky's Pratt parser.

use chumsky::input::MapExtra;
use chumsky::pratt::{infix, left, postfix, prefix, right};
use chumsky::prelude::{Parser, choice};

use super::combinators::{Extra, Rule, advance_to_end, expect, rule, take, token, when};
use super::csharp;
use super::expr::{Context, operand, starts_expr};
use super::pattern::pattern;
use super::state::State;
use super::types::cast_type;
use crate::ast::{BinaryOp, Expr, ExprId, ExprKind, MAX_DEPTH, UnaryOp};
use crate::lexer::Token;
use crate::{Diagnostic, Span, codes};

const ASSIGN: u16 = 1;
const RANGE: u16 = 2;
const OR: u16 = 3;
const AND: u16 = 4;
const COMPARE: u16 = 5;
const BIT_OR: u16 = 6;
const BIT_XOR: u16 = 7;
const BIT_AND: u16 = 8;
const SHIFT: u16 = 9;
const SUM: u16 = 10;
const PRODUCT: u16 = 11;
const CAST: u16 = 12;
const UNARY: u16 = 13;

/// No expression within the limit on depth comes near this many.
const MAX_RIGHT_OPERATORS: u32 = 10 * MAX_DEPTH;

type Fold<'s, 'b> = MapExtra<'s, 'b, &'s [Token], Extra<'s>>;

/// An expression with all its operators.
pub(super) fn operations<'s>(context: Context) -> impl Rule<'s, ExprId> {
    let binary = |level| infix(left(level), infix_operator(level), fold_infix);
    let bounded = when(move |state| starts_expr(state.peek(0), context));
    let unbounded = when(move |state| !starts_expr(state.peek(0), context));
    let let_binding = when(move |_| context.allows_let())
        .then(token(Token::Let))
        .ignore_then(pattern())
        .then_ignore(expect(Token::Equals));
    let dots = unfinished().ignore_then(range_dots());
    operand(context).pratt((
        prefix(
            UNARY,
            counted(prefix_operator()),
            |op: Prefix, operand, fold: &mut Fold<'s, '_>| add(fold, op.apply(operand)),
        ),
        prefix(COMPARE, counted(let_binding), |pat, value, fold: &mut Fold<'s, '_>| {
            let id = add(fold, ExprKind::Let { pat, value });
            fold.state().loose_lets.push(id);
            id
        }),
        prefix(
            OR,
            counted(range_dots().then_ignore(bounded)),
            |inclusive, end, fold: &mut Fold<'s, '_>| {
                add(fold, ExprKind::Range { start: None, end: Some(end), inclusive })
            },
        ),
        postfix(
            CAST,
            token(Token::As).ignore_then(cast_type()),
            |operand, ty, fold: &mut Fold<'s, '_>| add(fold, ExprKind::Cast { operand, ty }),
        ),
        postfix(
            RANGE,
            unfinished().then(token(Token::DotDot)).then(unbounded),
            |start, _, fold: &mut Fold<'s, '_>| {
                add(fold, ExprKind::Range { start: Some(start), end: None, inclusive: false })
            },
        ),
        (binary(PRODUCT), binary(SUM), binary(SHIFT), binary(BIT_AND), binary(BIT_XOR)),
        (binary(BIT_OR), binary(COMPARE), binary(AND), binary(OR)),
        infix(left(RANGE), dots, |start, inclusive, end, fold: &mut Fold<'s, '_>| {
            add(fold, ExprKind::Range { start: Some(start), end: Some(end), inclusive })
        }),
        infix(right(ASSIGN), counted(infix_operator(ASSIGN)), fold_infix),
    ))
}

/// An operator that takes stack until its right operand ends, so a chain of them must be cut off
/// before its depth is known.
fn counted<'s, O>(operator: impl Rule<'s, O>) -> impl Rule<'s, O> {
    operator.then_ignore(rule(|input| {
        let state = input.state();
        state.right_operators += 1;
        if state.right_operators > MAX_RIGHT_OPERATORS {
            state.give_up_on_chain(state.peek_span(0));
            advance_to_end(input);
        }
        Ok(())
    }))
}

fn add(fold: &mut Fold<'_, '_>, kind: ExprKind) -> ExprId {
    let start = fold.span().start;
    let state = fold.state();
    state.add(Expr { kind, span: state.span_since(start) })
}

/// Holds unless a block has just ended its statement, as in `if a { } *b = 1;`.
pub(super) fn unfinished<'s>() -> impl Rule<'s, ()> {
    when(|state| state.position != state.statement_end)
}

/// `..` or `..=`, and whether the range is inclusive.
fn range_dots<'s>() -> impl Rule<'s, bool> {
    token(Token::DotDot).to(false).or(token(Token::DotDotEquals).to(true))
}

#[derive(Clone, Copy)]
enum Prefix {
    Unary(UnaryOp),
    Ref { mutable: bool },
    Reported,
}

impl Prefix {
    fn apply(self, operand: ExprId) -> ExprKind {
        match self {
            Prefix::Unary(op) => ExprKind::Unary { op, operand },
            Prefix::Ref { mutable } => ExprKind::Ref { mutable, operand },
            Prefix::Reported => ExprKind::Missing,
        }
    }
}

fn prefix_operator<'s>() -> impl Rule<'s, Prefix> {
    choice((
        csharp::prefix_operator().to(Prefix::Reported),
        token(Token::Minus).to(Prefix::Unary(UnaryOp::Neg)),
        token(Token::Bang).to(Prefix::Unary(UnaryOp::Not)),
        token(Token::Star).to(Prefix::Unary(UnaryOp::Deref)),
        token(Token::Amp)
            .ignore_then(token(Token::Mut).flag())
            .map(|mutable| Prefix::Ref { mutable }),
    ))
}

#[derive(Clone, Copy)]
enum Infix {
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
}

fn infix_operator<'s>(level: u16) -> impl Rule<'s, (Infix, Span)> {
    take(move |state| {
        let (op, length) = recognise_infix(state).filter(|&(op, _)| precedence(op) == level)?;
        Some(((op, state.peek_span(0).to(state.peek_span(length - 1))), length))
    })
}

/// The operator at the cursor, and how many tokens it joins.
fn recognise_infix(state: &State<'_>) -> Option<(Infix, usize)> {
    let first = state.peek(0);
    let doubled = || state.is_joined(1, first);
    let (op, length) = match first {
        _ if state.position == state.statement_end => return None,
        Token::Equals => return Some((Infix::Assign(None), 1)),
        Token::EqualsEquals => (BinaryOp::Eq, 1),
        Token::BangEquals => (BinaryOp::Ne, 1),
        Token::Plus => (BinaryOp::Add, 1),
        Token::Minus => (BinaryOp::Sub, 1),
        Token::Star => (BinaryOp::Mul, 1),
        Token::Slash => (BinaryOp::Div, 1),
        Token::Percent => (BinaryOp::Rem, 1),
        Token::Caret => (BinaryOp::BitXor, 1),
        Token::Amp if doubled() => (BinaryOp::And, 2),
        Token::Amp => (BinaryOp::BitAnd, 1),
        Token::Pipe if doubled() => (BinaryOp::Or, 2),
        Token::Pipe => (BinaryOp::BitOr, 1),
        Token::Less if doubled() => (BinaryOp::Shl, 2),
        Token::Less if state.is_joined(1, Token::Equals) => (BinaryOp::Le, 2),
        Token::Less => (BinaryOp::Lt, 1),
        Token::Greater if doubled() => (BinaryOp::Shr, 2),
        Token::Greater if state.is_joined(1, Token::Equals) => (BinaryOp::Ge, 2),
        Token::Greater => (BinaryOp::Gt, 1),
        _ => return None,
    };
    let binary = Infix::Binary(op);
    if precedence(binary) > COMPARE && state.is_joined(length, Token::Equals) {
        return Some((Infix::Assign(Some(op)), length + 1));
    }
    Some((binary, length))
}

fn precedence(op: Infix) -> u16 {
    use BinaryOp::{Add, And, BitAnd, BitOr, BitXor, Div, Mul, Or, Rem, Shl, Shr, Sub};
    match op {
        Infix::Assign(_) => ASSIGN,
        Infix::Binary(Or) => OR,
        Infix::Binary(And) => AND,
        Infix::Binary(BitOr) => BIT_OR,
        Infix::Binary(BitXor) => BIT_XOR,
        Infix::Binary(BitAnd) => BIT_AND,
        Infix::Binary(Shl | Shr) => SHIFT,
        Infix::Binary(Add | Sub) => SUM,
        Infix::Binary(Mul | Div | Rem) => PRODUCT,
        Infix::Binary(_) => COMPARE,
    }
}

fn fold_infix(
    left: ExprId,
    (op, op_span): (Infix, Span),
    right: ExprId,
    fold: &mut Fold<'_, '_>,
) -> ExprId {
    let state = fold.state();
    let compares =
        matches!(state.expr(left).kind, ExprKind::Binary { op, .. } if op.is_comparison());
    let kind = match op {
        Infix::Binary(op) if op.is_comparison() && compares => {
            let message = "comparisons cannot be chained";
            let error = Diagnostic::error(codes::UNEXPECTED_TOKEN, op_span, message);
            state.report(error.with_hint("write `a < b && b < c`"));
            ExprKind::Missing
        }
        Infix::Binary(op) => ExprKind::Binary { op, op_span, left, right },
        Infix::Assign(op) => ExprKind::Assign { op, op_span, target: left, value: right },
    };
    add(fold, kind)
}
