//! Blocks, statements, and the expressions that end in a block.

use chumsky::prelude::{IterParser, Parser, choice, group};

use super::attributes::{dropped, inner_attrs, outer_attrs, refuse_cfg};
use super::combinators::{
    Rule, act, any_token, as_name, enclosed, expect, expected, nested, rule, sequence, token, when,
};
use super::csharp;
use super::expr::{Context, expr, expr_in, expr_node};
use super::item::{item_with, starts_item, unsafe_keyword};
use super::pattern::pattern;
use super::recovery::{self, semicolon};
use super::types::annotation;
use crate::ast::{Arm, Attrs, BinaryOp, Block, Expr, ExprId, ExprKind, Name, Stmt, StmtKind};
use crate::lexer::Token;

/// A block, or a hole.
pub(super) fn block<'s>() -> impl Rule<'s, ExprId> {
    let block = expr_node(block_kind());
    let missing = rule(|input| {
        let state = input.state();
        let error = recovery::expected(state, "`{`");
        state.report(error.with_hint("a body needs braces, even around one statement"));
        let start = state.position;
        recovery::skip_until(input, |state| {
            let ended = state.behind(1) == Token::Semicolon || state.at_line_start();
            state.peek(0) == Token::OpenBrace || state.position > start && ended
        });
        Ok(ExprKind::Missing)
    });
    block.or(expr_node(missing).then(block.or_not()).map(|(hole, block)| block.unwrap_or(hole)))
}

fn block_kind<'s>() -> impl Rule<'s, ExprKind> {
    nested(|input| {
        let stmts =
            enclosed(Token::OpenBrace, dropped(inner_attrs()).ignore_then(sequence(statement())));
        input.parse(stmts.map(|mut stmts| {
            let tail = match stmts.last().map(|stmt| &stmt.kind) {
                Some(&StmtKind::Expr { expr, semicolon: false }) => stmts.pop().map(|_| expr),
                _ => None,
            };
            ExprKind::Block(Block { label: None, stmts, tail })
        }))
    })
}

fn statement<'s>() -> impl Rule<'s, Stmt> {
    rule(|input| {
        let attrs = input.parse(outer_attrs())?;
        if starts_item(input.state()) {
            let item = item_with(input, attrs)?;
            let span = input.state().nodes.items[item.index].span;
            return Ok(Stmt { attrs: Attrs::default(), kind: StmtKind::Item(item), span });
        }
        let attrs = refuse_cfg(attrs, input.state());
        let kind = choice((let_statement(), csharp::statement(), expr_statement()));
        let (kind, span) = input.parse(kind.with_span())?;
        Ok(Stmt { attrs, kind, span })
    })
}

fn let_statement<'s>() -> impl Rule<'s, StmtKind> {
    let value = token(Token::Equals).ignore_then(expr());
    let otherwise = token(Token::Else).ignore_then(block());
    token(Token::Let)
        .then(csharp::type_before_name().or_not())
        .ignore_then(group((pattern(), annotation(), value.then(otherwise.or_not()).or_not())))
        .then_ignore(semicolon())
        .map(|(pat, ty, value)| {
            let (value, otherwise) = value.unzip();
            StmtKind::Let { pat, ty, value, otherwise: otherwise.flatten() }
        })
}

/// An expression that a leading block ends, and whether one did.
fn statement_expr<'s>() -> impl Rule<'s, (ExprId, bool)> {
    act(|state| state.statement_start = state.position)
        .ignore_then(expr())
        .then(act(|state| state.position == state.statement_end))
}

fn expr_statement<'s>() -> impl Rule<'s, StmtKind> {
    rule(|input| {
        let (expr, is_block) = input.parse(statement_expr())?;
        let has_semicolon = match input.peek() {
            Some(Token::Semicolon) => true,
            None | Some(Token::CloseBrace) => false,
            Some(_) => !is_block,
        };
        if has_semicolon {
            input.parse(semicolon())?;
        }
        Ok(StmtKind::Expr { expr, semicolon: has_semicolon })
    })
}

pub(super) fn label<'s>() -> impl Rule<'s, Name> {
    as_name(token(Token::Lifetime))
}

/// An expression that ends in a block.
pub(super) fn block_like<'s>() -> impl Rule<'s, ExprId> {
    rule(|input| {
        let labelled = label()
            .then_ignore(expect(Token::Colon))
            .then(loop_or_block().required("a loop or a block"))
            .map(|(label, kind)| kind.map_or(ExprKind::Missing, |kind| with_label(kind, label)));
        let left_out = choice((
            unsafe_keyword(),
            token(Token::Async)
                .then(token(Token::Move).or_not())
                .left_out("`async` blocks or closures", "write an `async fn`, and `spawn` a call"),
            token(Token::Const).left_out("`const` blocks", "declare a `const` item"),
        ));
        let left_out = left_out.then(expr()).map(|_| ExprKind::Missing);
        let kind = choice((match_kind(), loop_or_block(), labelled, left_out));
        input.parse(if_chain().or(expr_node(kind)))
    })
}

fn with_label(mut kind: ExprKind, name: Name) -> ExprKind {
    if let ExprKind::Loop { label, .. }
    | ExprKind::While { label, .. }
    | ExprKind::For { label, .. }
    | ExprKind::Block(Block { label, .. }) = &mut kind
    {
        *label = Some(name);
    }
    kind
}

fn loop_or_block<'s>() -> impl Rule<'s, ExprKind> {
    let iterable = expect(Token::In).ignore_then(expr_in(Context::BeforeBlock));
    choice((
        block_kind(),
        token(Token::Loop).ignore_then(block()).map(|body| ExprKind::Loop { label: None, body }),
        token(Token::While)
            .ignore_then(condition(Context::Condition).then(block()))
            .map(|(condition, body)| ExprKind::While { label: None, condition, body }),
        csharp::for_header().then(block()).map(|_| ExprKind::Missing),
        token(Token::For)
            .ignore_then(group((pattern(), iterable, block())))
            .map(|(pat, iterable, body)| ExprKind::For { label: None, pat, iterable, body }),
    ))
}

/// An expression in which `let` may be an operand of the outermost `&&`s.
fn condition<'s>(context: Context) -> impl Rule<'s, ExprId> {
    act(|state| state.loose_lets.len()).then(expr_in(context)).build(|(outer, root), _, state| {
        let mut lets = state.loose_lets.split_off(outer);
        let mut chain = root;
        while let ExprKind::Binary { op: BinaryOp::And, left, right, .. } = state.expr(chain).kind {
            lets.retain(|&id| id != right);
            chain = left;
        }
        for id in lets.into_iter().filter(|&id| id != chain) {
            let message = "a `let` in a condition can be combined only with `&&`";
            state.report_unexpected(state.expr(id).span, message);
            state.nodes.exprs[id.index].kind = ExprKind::Missing;
        }
        root
    })
}

/// `if … else if … else`, as a loop, so that a long chain does not count as nesting.
fn if_chain<'s>() -> impl Rule<'s, ExprId> {
    let branch =
        token(Token::If).ignore_then(condition(Context::Condition).then(block())).with_span();
    let branches = branch.separated_by(token(Token::Else)).at_least(1).collect::<Vec<_>>();
    let otherwise = token(Token::Else).ignore_then(block()).or_not();
    branches.then(otherwise).build(|(branches, otherwise), whole, state| {
        let chain =
            branches.into_iter().rfold(otherwise, |otherwise, ((condition, then), span)| {
                let kind = ExprKind::If { condition, then, otherwise };
                Some(state.add(Expr { kind, span: span.to(whole.after()) }))
            });
        chain.expect("a chain has at least one branch")
    })
}

pub(super) fn guard<'s>() -> impl Rule<'s, Option<ExprId>> {
    token(Token::If).ignore_then(condition(Context::Guard)).or_not()
}

fn match_kind<'s>() -> impl Rule<'s, ExprKind> {
    let arms = enclosed(Token::OpenBrace, sequence(arm())).required("`{`");
    token(Token::Match).ignore_then(expr_in(Context::BeforeBlock).then(arms)).map(
        |(scrutinee, arms)| {
            arms.map_or(ExprKind::Missing, |arms| ExprKind::Match { scrutinee, arms })
        },
    )
}

fn arm<'s>() -> impl Rule<'s, Arm> {
    let body = rule(|input| {
        let start = input.state().position;
        let (body, is_block) = input.parse(statement_expr())?;
        if !is_block || input.peek() == Some(Token::Comma) {
            recovery::comma(input, start);
        }
        Ok(body)
    });
    let skip_arm = rule(|input| {
        recovery::skip_until(input, |state| state.at_line_start());
        Ok(ExprKind::Missing)
    });
    let body = choice((
        token(Token::FatArrow).ignore_then(body),
        when(|state| matches!(state.peek(0), Token::Arrow | Token::Colon | Token::Equals))
            .then(expected("`=>`"))
            .then(any_token())
            .ignore_then(body),
        expr_node(expected("`=>`").ignore_then(skip_arm)),
    ));
    let attrs = outer_attrs().build(|attrs, _, state| refuse_cfg(attrs, state));
    group((attrs, pattern(), guard(), body)).map(|(attrs, pat, guard, body)| Arm {
        attrs,
        pat,
        guard,
        body,
    })
}
