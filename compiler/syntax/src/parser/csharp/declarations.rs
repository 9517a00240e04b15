//! C#'s declarations, modifiers and statements.

use chumsky::prelude::{Parser, choice, group};

use super::{generic_length, primitive};
use crate::ast::{ExprKind, PatKind, StmtKind, TypeKind};
use crate::codes;
use crate::lexer::Token;
use crate::parser::combinators::{Rule, act, any_token, take, token_if, when};
use crate::parser::expr::{expr_node, initialiser};
use crate::parser::pattern::{binding, pat_node};
use crate::parser::recovery::{semicolon, skip_statement};
use crate::parser::state::State;
use crate::parser::types::type_node;

/// A C# type that is followed on its line by a name: our spelling of it, and its length.
fn declared_type(state: &State<'_>) -> Option<(String, usize)> {
    if state.peek(0) != Token::Ident {
        return None;
    }
    let named = 1 + generic_length(state, 1).unwrap_or(0);
    let is_array =
        state.peek(named) == Token::OpenBracket && state.peek(named + 1) == Token::CloseBracket;
    let length = if is_array { named + 2 } else { named };
    let ends = matches!(
        state.peek(length + 1),
        Token::Equals | Token::Semicolon | Token::Comma | Token::OpenParen | Token::CloseParen
    );
    let line = state.snippet(state.peek_span(0).to(state.peek_span(length)));
    if state.peek(length) != Token::Ident || !ends || line.contains('\n') {
        return None;
    }
    let written = state.snippet(state.peek_span(0).to(state.peek_span(named - 1)));
    let ty = primitive(written).unwrap_or(written);
    Some((if is_array { format!("[{ty}]") } else { ty.to_owned() }, length))
}

/// Takes the type of `int x`, and reports it with the hint that `spell` makes of type and name.
fn declaration<'s>(spell: fn(&str, &str, &State<'_>) -> String) -> impl Rule<'s, ()> {
    take(declared_type).build(move |ty, span, state| {
        let hint = format!("write `{}`", spell(&ty, state.peek_text(0), state));
        let habit = if ty == "var" { "`var`" } else { "a type before the name" };
        state.report(codes::csharp(span, habit, &hint));
    })
}

/// The type of `int x` in a parameter list, in a struct or after `let`.
pub(in crate::parser) fn type_before_name<'s>() -> impl Rule<'s, ()> {
    declaration(|ty, name, _| format!("{name}: {ty}"))
}

fn spell_declaration(ty: &str, name: &str, state: &State<'_>) -> String {
    let is_function = state.peek(1) == Token::OpenParen;
    let value = if state.peek(1) == Token::Equals { " = …" } else { "" };
    let snake = snake_case(name);
    let is_event =
        matches!(&*snake, "start" | "interact" | "update" | "late_update" | "fixed_update");
    match ty {
        "void" if is_event || snake.starts_with("on_") => {
            format!("on {}(…) {{ … }}", snake.trim_start_matches("on_"))
        }
        "void" => format!("fn {snake}(…) {{ … }}"),
        _ if is_function => format!("fn {snake}(…) -> {ty} {{ … }}"),
        "var" => format!("let mut {name}{value};"),
        _ => format!("let mut {name}: {ty}{value};"),
    }
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for c in name.chars() {
        if c.is_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.extend(c.to_lowercase());
    }
    snake
}

/// Reports and takes the first word of a construct that `table` lists as (word, hint).
fn keyword<'s>(table: &'static [(&'static str, &'static str)]) -> impl Rule<'s, ()> {
    let find = move |state: &State<'_>| {
        let word = state.peek_text(0);
        Some((table.iter().find(|entry| entry.0 == word)?, 1))
    };
    take(find).build(|(word, hint), span, state| {
        state.report(codes::csharp(span, &format!("`{word}`"), hint));
    })
}

/// `public` and its kin, and whether it makes the item public.
pub(in crate::parser) fn modifiers<'s>() -> impl Rule<'s, bool> {
    const PRIVATE: &str = "remove it: whatever is not `pub` is private";
    const REMOVE: &str = "remove it";
    const MODIFIERS: &[(&str, &str)] = &[
        ("public", "write `pub`"),
        ("private", PRIVATE),
        ("protected", PRIVATE),
        ("internal", PRIVATE),
        ("override", "handle an event with `on name() { … }`"),
        ("readonly", "remove it: whatever is not `mut` is read-only"),
        ("virtual", REMOVE),
        ("sealed", REMOVE),
    ];
    let is_followed = |state: &State<'_>| {
        state.peek(0) == Token::Ident
            && (state.peek(1) == Token::Ident || state.peek(1).is_keyword())
    };
    let modifier = when(is_followed).ignore_then(keyword(MODIFIERS));
    modifier.repeated().at_least(1).build(|(), span, state| {
        let is_public = state.snippet(span).starts_with("public");
        // The declaration that follows has the more useful message.
        if declared_type(state).is_some() && state.quiet_until <= state.position + 1 {
            let earlier =
                state.diagnostics.iter().rposition(|it| it.primary.span.start < span.start);
            state.diagnostics.truncate(earlier.map_or(0, |last| last + 1));
            state.quiet_until = state.position;
        }
        is_public
    })
}

/// A C# declaration where an item belongs.
pub(in crate::parser) fn item<'s>() -> impl Rule<'s, ()> {
    const ITEMS: &[(&str, &str)] = &[
        ("using", "remove it: Unity's and VRChat's types are in scope, and `use` imports a file's"),
        ("namespace", "remove it: each file is a module of its own"),
        ("class", "the file is the behaviour: put its fields and handlers at the top level"),
        ("interface", "write a `trait`"),
    ];
    let attribute = when(|state| state.at(&[Token::OpenBracket, Token::Ident]))
        .ignore_then(any_token())
        .csharp("`[Attribute]`", "write `#[attribute]`, such as `#[sync]` for `[UdonSynced]`");
    let keyword = when(|state| state.at(&[Token::Ident, Token::Ident])).ignore_then(keyword(ITEMS));
    choice((keyword, declaration(spell_declaration), attribute)).then_ignore(skip_statement())
}

/// A C# statement. A declaration still declares its variable.
pub(in crate::parser) fn statement<'s>() -> impl Rule<'s, StmtKind> {
    const STATEMENTS: &[(&str, &str)] = &[
        ("foreach", "write `for item in items { … }`"),
        ("switch", "write `match value { 1 => …, _ => … }`"),
        ("do", "write `loop { …; if !condition { break; } }`"),
        ("try", "Udon cannot catch exceptions: return an `Option` or a `Result`"),
        ("catch", "Udon cannot catch exceptions: return an `Option` or a `Result`"),
        ("throw", "write `panic!(\"…\")`"),
    ];
    // A call of a function named `switch` is not followed by a brace.
    let is_construct = |state: &State<'_>| {
        let after_header = state.after_partner(state.position + 1);
        state.peek(0) == Token::Ident
            && match state.peek(1) {
                Token::OpenParen => matches!(after_header, Some(Token::OpenBrace | Token::Ident)),
                next => matches!(next, Token::OpenBrace | Token::Ident),
            }
    };
    let construct = when(is_construct).ignore_then(keyword(STATEMENTS)).then(skip_statement());
    let construct = expr_node(construct.map(|_| ExprKind::Missing))
        .map(|expr| StmtKind::Expr { expr, semicolon: true });
    let variable = pat_node(binding().map(|mut kind| {
        if let PatKind::Binding { mutable, .. } = &mut kind {
            *mutable = true;
        }
        kind
    }));
    let hole = type_node(act(|_| TypeKind::Missing));
    let variable = declaration(spell_declaration)
        .ignore_then(group((variable, hole, initialiser())))
        .then_ignore(semicolon())
        .map(|(pat, ty, value)| StmtKind::Let { pat, ty: Some(ty), value, otherwise: None });
    construct.or(variable)
}

/// `for (…; …; …)` and `for (x in xs)`.
pub(in crate::parser) fn for_header<'s>() -> impl Rule<'s, ()> {
    let header = take(|state| {
        let close = state.partner(state.position + 1)?;
        let is_header = state.at(&[Token::For, Token::OpenParen]);
        let is_pattern = matches!(state.token(close + 1), Token::In | Token::Pipe);
        (is_header && !is_pattern).then_some(((), close + 1 - state.position))
    });
    header.csharp("`for (…)`", "write `for i in 0..count { … }`, or a `while` loop")
}

/// The `[]` of `int[]`.
pub(in crate::parser) fn type_suffix<'s>() -> impl Rule<'s, ()> {
    token_if(|state| state.at(&[Token::OpenBracket, Token::CloseBracket]))
        .then(any_token())
        .csharp("`T[]`", "write `[T]`, or `Vec<T>` for a list that grows")
}
