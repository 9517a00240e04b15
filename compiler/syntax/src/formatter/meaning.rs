//! What formatting must leave as it is.
//!
//! Layout adds and drops commas, braces, semicolons and leading `|`s. So every other token and
//! every comment is compared in order, and those four are judged by the tree that they give.

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};
use std::ops::Range;

use super::block::is_jump;
use super::tokens::Parsed;
use crate::Span;
use crate::ast::{Ast, BinaryOp, Block, ExprId, ExprKind, ItemKind, PatKind, StmtKind, TypeKind};
use crate::lexer::Token;

#[derive(PartialEq, Debug)]
pub(super) struct Meaning {
    /// Tokens and comments.
    words: Vec<String>,
    /// The nodes in the order of their making, each with the words that it covers.
    nodes: Vec<(Node, Range<usize>)>,
}

#[derive(PartialEq, Debug)]
enum Node {
    Expr(Discriminant<ExprKind>),
    Operator(Option<BinaryOp>),
    /// For each statement, whether a `;` discards its value.
    Block(Vec<bool>),
    Pattern(Discriminant<PatKind>),
    Type(Discriminant<TypeKind>),
    Item(Discriminant<ItemKind>),
}

pub(super) fn of(file: &Parsed) -> Meaning {
    use Token::{CloseBrace, Comma, OpenBrace, Pipe, Semicolon};
    let tokens = file.lexed.tokens.iter().zip(&file.lexed.spans);
    let tokens =
        tokens.filter(|(it, _)| !matches!(it, Comma | Semicolon | OpenBrace | CloseBrace | Pipe));
    let tokens: Vec<Span> = tokens.map(|(_, &span)| span).collect();

    let spelling = |span: &Span| &file.text[span.range()];
    let mut words: Vec<_> = tokens.iter().map(|it| (it.start, spelling(it).to_owned())).collect();
    let unindented = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    words.extend(file.lexed.comments.iter().map(|it| (it.start, unindented(spelling(it)))));
    words.sort_by_key(|&(start, _)| start);

    let ast = &file.ast;
    let optional = optional_blocks(ast);
    let exprs = ast.exprs().filter(|(id, _)| !optional.contains(id));
    let nodes = (exprs.map(|(_, it)| (expr_node(ast, &it.kind), it.span)))
        .chain(ast.pats().map(|it| (Node::Pattern(discriminant(&it.kind)), it.span)))
        .chain(ast.nodes.types.values().map(|it| (Node::Type(discriminant(&it.kind)), it.span)))
        .chain(ast.nodes.items.values().map(|it| (Node::Item(discriminant(&it.kind)), it.span)));
    let index = |offset| tokens.partition_point(|token| token.start < offset);
    Meaning {
        words: words.into_iter().map(|(_, word)| word).collect(),
        nodes: nodes.map(|(node, span)| (node, index(span.start)..index(span.end))).collect(),
    }
}

fn expr_node(ast: &Ast, kind: &ExprKind) -> Node {
    match *kind {
        ExprKind::Binary { op, .. } => Node::Operator(Some(op)),
        ExprKind::Assign { op, .. } => Node::Operator(op),
        ExprKind::Block(ref block) => {
            let discards = block.stmts.iter().map(|stmt| match stmt.kind {
                StmtKind::Expr { expr, semicolon } => semicolon && !is_jump(&ast[expr].kind),
                StmtKind::Let { .. } | StmtKind::Item(_) => false,
            });
            Node::Block(discards.chain(block.tail.map(|_| false)).collect())
        }
        _ => Node::Expr(discriminant(kind)),
    }
}

/// The blocks that only wrap the body of a closure or an arm.
fn optional_blocks(ast: &Ast) -> HashSet<ExprId> {
    let mut bodies = Vec::new();
    for (_, expr) in ast.exprs() {
        match &expr.kind {
            ExprKind::Closure { body, .. } => bodies.push(*body),
            ExprKind::Match { arms, .. } => bodies.extend(arms.iter().map(|arm| arm.body)),
            _ => {}
        }
    }
    let mut optional = HashSet::new();
    while let Some(body) = bodies.pop() {
        let ExprKind::Block(Block { label: None, stmts, tail }) = &ast[body].kind else { continue };
        let value = match (&stmts[..], *tail) {
            ([], Some(tail)) => tail,
            ([only], None) => match only.kind {
                StmtKind::Expr { expr, .. } if is_jump(&ast[expr].kind) => expr,
                _ => continue,
            },
            _ => continue,
        };
        optional.insert(body);
        bodies.push(value);
    }
    optional
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meaning(body: &str) -> Meaning {
        of(&Parsed::new(&format!("fn f() {{ {body} }}")).expect(body))
    }

    #[test]
    fn optional_punctuation_has_no_meaning() {
        for (a, b) in [
            ("f(a, [b,],)", "f(a, [b])"),
            ("|| { { a } }", "|| a"),
            ("match a { | A => { return; } B => { b }, }", "match a { A => return, B => b }"),
            ("a;; return b", "a; return b;"),
        ] {
            assert_eq!(meaning(a), meaning(b), "{a}");
        }
    }

    #[test]
    fn other_punctuation_has() {
        for (a, b) in [
            ("(a,)", "(a)"),
            ("let (a,) = b;", "let (a) = b;"),
            ("let a: (T,);", "let a: (T);"),
            ("a", "a;"),
            ("a && b", "a & &b"),
            ("a || b", "a | b"),
            ("{ let a = 1; } a", "let a = 1; a"),
            ("|| match a {} - 1", "|| { match a {} - 1 }"),
            ("a /* b */", "a"),
            ("\"a\n b\"", "\"a\n  b\""),
        ] {
            assert_ne!(meaning(a), meaning(b), "{a}");
        }
    }
}
