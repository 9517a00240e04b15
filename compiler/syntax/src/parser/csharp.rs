//! Habits from C#, each told its `.ud` spelling in one error.
//!
//! No rule here matches a valid program.

use chumsky::prelude::{Parser, choice, group};

use super::combinators::{
    Rule, act, advance_to, any_token, rule, take, token, token_if, when, word,
};
use super::expr::{Context, expr, expr_node, starts_expr};
use super::pattern::{binding, pat_node};
use super::recovery::{self, semicolon, skip_statement};
use super::state::State;
use super::types::type_node;
use crate::ast::{ExprKind, PatKind, StmtKind, TypeKind};
use crate::lexer::Token;
use crate::{Diagnostic, codes};

/// How many tokens a look for the end of a type or a `? :` may cover.
const LOOKAHEAD: usize = 64;

/// Our name for one of C#'s built-in types.
fn primitive(name: &str) -> Option<&'static str> {
    Some(match name {
        "bool" => "bool",
        "char" => "char",
        "sbyte" => "i8",
        "byte" => "u8",
        "short" => "i16",
        "ushort" => "u16",
        "int" => "i32",
        "uint" => "u32",
        "long" => "i64",
        "ulong" => "u64",
        "float" => "f32",
        "double" => "f64",
        "string" => "String",
        "object" => "Any",
        _ => return None,
    })
}

/// The number of tokens in the `<…>` at `ahead`, if it holds nothing but types.
fn generic_length(state: &State<'_>, ahead: usize) -> Option<usize> {
    let mut depth = 0;
    for length in 0..LOOKAHEAD {
        match state.peek(ahead + length) {
            Token::Less => depth += 1,
            _ if depth == 0 => return None,
            Token::Greater if depth == 1 => return Some(length + 1),
            Token::Greater => depth -= 1,
            Token::Ident | Token::Dyn | Token::ColonColon | Token::Comma | Token::Underscore => {}
            _ => return None,
        }
    }
    None
}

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
pub(super) fn type_before_name<'s>() -> impl Rule<'s, ()> {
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
pub(super) fn modifiers<'s>() -> impl Rule<'s, bool> {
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
            while state.diagnostics.pop_if(|error| error.primary.span.start >= span.start).is_some()
            {
            }
            state.quiet_until = state.position;
        }
        is_public
    })
}

/// A C# declaration where an item belongs.
pub(super) fn item<'s>() -> impl Rule<'s, ()> {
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
pub(super) fn statement<'s>() -> impl Rule<'s, StmtKind> {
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
        let after_header = state.partner(state.position + 1).map(|close| state.token(close + 1));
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
    let value = token(Token::Equals).ignore_then(expr()).or_not();
    let variable = declaration(spell_declaration)
        .ignore_then(group((variable, hole, value)))
        .then_ignore(semicolon())
        .map(|(pat, ty, value)| StmtKind::Let { pat, ty: Some(ty), value, otherwise: None });
    construct.or(variable)
}

/// `for (…; …; …)` and `for (x in xs)`.
pub(super) fn for_header<'s>() -> impl Rule<'s, ()> {
    let header = take(|state| {
        let close = state.partner(state.position + 1)?;
        let is_header = state.at(&[Token::For, Token::OpenParen]);
        let is_pattern = matches!(state.token(close + 1), Token::In | Token::Pipe);
        (is_header && !is_pattern).then_some(((), close + 1 - state.position))
    });
    header.csharp("`for (…)`", "write `for i in 0..count { … }`, or a `while` loop")
}

/// `new Foo()`, `await task` and `x => …`.
pub(super) fn expression<'s>() -> impl Rule<'s, ()> {
    let new = when(|state| state.peek(1) == Token::Ident).ignore_then(word("new")).build(
        |_, span, state| {
            let name = state.peek_text(0);
            let hint = match state.peek(1) {
                Token::OpenBracket => "write `[value; length]` or `[a, b, c]`".to_owned(),
                _ => format!("write `{name}::new(…)`"),
            };
            state.report(codes::csharp(span, "`new`", &hint));
        },
    );
    let rest = rule(|input| {
        recovery::skip_until(input, |state| {
            let next = state.peek(0);
            next.is_closer() || matches!(next, Token::Semicolon | Token::Comma)
        });
        Ok(())
    });
    let lambda = when(|state| {
        matches!(state.behind(1), Token::OpenParen | Token::Equals)
            && state.at(&[Token::Ident, Token::FatArrow])
            && state.token(state.opener) == Token::OpenParen
    });
    choice((
        new,
        token(Token::Await).csharp("`await` before a value", "write `value.await`"),
        lambda.then(any_token()).csharp("`x => …`", "write `|x| …`"),
    ))
    .then_ignore(rest)
}

/// `++x`, `~x` and `(int)x`.
pub(super) fn prefix_operator<'s>() -> impl Rule<'s, ()> {
    // `--x` is a double negation in Rust, unless it is a statement of its own.
    let step = take(|state| {
        let sign = state.peek(0);
        let is_step = sign == Token::Plus
            || sign == Token::Minus
                && state.position == state.statement_start
                && state.peek(3) == Token::Semicolon;
        (is_step && state.is_joined(1, sign)).then_some(((), 2))
    });
    let cast = take(|state| {
        if !state.at(&[Token::OpenParen, Token::Ident, Token::CloseParen]) {
            return None;
        }
        let (written, next) = (state.peek_text(1), state.peek(3));
        let is_keyword = matches!(written, "int" | "uint" | "float") && next == Token::OpenParen;
        let is_operand = matches!(next, Token::Ident | Token::Number) || is_keyword;
        let is_condition = matches!(state.behind(1), Token::If | Token::While);
        let line = state.snippet(state.peek_span(2).to(state.peek_span(3)));
        (is_operand && !is_condition && !line.contains('\n')).then_some((written, 3))
    });
    let cast = cast.build(|written, span, state| {
        let hint = match primitive(written) {
            Some(ty) => format!("write `value as {ty}`"),
            None => {
                format!("write `value as {written}`, or `value.cast::<{written}>()` for a handle")
            }
        };
        state.report(codes::csharp(span, &format!("the cast `({written})`"), &hint));
    });
    choice((report_step(step), token(Token::Tilde).csharp("`~`", "write `!`"), cast))
}

fn report_step<'s>(step: impl Rule<'s, ()>) -> impl Rule<'s, ()> {
    step.build(|(), span, state| {
        let step = state.snippet(span);
        let sign = if step == "--" { '-' } else { '+' };
        state.report(codes::csharp(span, &format!("`{step}`"), &format!("write `x {sign}= 1`")));
    })
}

/// `x++`, `a ?? b` and `a ? b : c`.
pub(super) fn suffix_operator<'s>() -> impl Rule<'s, ()> {
    let step = take(|state| {
        let sign = state.peek(0);
        let is_step = sign == Token::Plus
            || sign == Token::Minus && !starts_expr(state.peek(2), Context::BeforeBlock);
        let goes_on = state.position != state.statement_end;
        (is_step && goes_on && state.is_joined(1, sign)).then_some(((), 2))
    });
    let fallback = take(|state| {
        let has_operand = matches!(state.peek(2), Token::Ident | Token::Number | Token::Str);
        (state.at(&[Token::Question, Token::Question]) && has_operand).then_some(((), 2))
    });
    let fallback = fallback.csharp("`??`", "write `value.unwrap_or(fallback)`").then(expr());
    let conditional = rule(|input| {
        let colon = input.parse(take(|state| Some((conditional_colon(state)?, 0))))?;
        let hint = "write `if condition { a } else { b }`";
        input.parse(token(Token::Question).csharp("`condition ? a : b`", hint))?;
        advance_to(input, colon + 1);
        input.parse(expr().map(drop))
    });
    choice((report_step(step), fallback.map(drop), conditional))
}

/// The `:` that goes with the `?` at the cursor.
fn conditional_colon(state: &State<'_>) -> Option<usize> {
    if state.peek(0) != Token::Question || !starts_expr(state.peek(1), Context::BeforeBlock) {
        return None;
    }
    let mut index = state.position;
    for _ in 0..LOOKAHEAD {
        index = state.partner(index).unwrap_or(index) + 1;
        match state.token(index) {
            Token::Colon => return Some(index),
            Token::Semicolon | Token::Comma | Token::OpenBrace | Token::End => return None,
            Token::Pipe | Token::Lifetime | Token::FatArrow => return None,
            other if other.is_closer() => return None,
            _ => {}
        }
    }
    None
}

/// The place before the `<` of `name<T>()` or `Name<T>::new()`.
pub(super) fn generic_call<'s>() -> impl Rule<'s, ()> {
    let is_call = |state: &State<'_>| {
        generic_length(state, 0).is_some_and(|length| {
            // `f(a < b, c > (d))` is two comparisons.
            let has_comma = (0..length).any(|ahead| state.peek(ahead) == Token::Comma);
            match state.peek(length) {
                Token::OpenParen => !has_comma || state.peek(length + 1) == Token::CloseParen,
                next => next == Token::ColonColon,
            }
        })
    };
    when(move |state| state.peek(1) != Token::Less && is_call(state)).then_ignore(act(|state| {
        let message = "in an expression, type arguments need `::` before `<`";
        let error = Diagnostic::error(codes::UNEXPECTED_TOKEN, state.peek_span(0), message);
        state.report(error.with_hint("write `name::<T>`").with_fix(state.here(), "::"));
    }))
}

/// The `[]` of `int[]`.
pub(super) fn type_suffix<'s>() -> impl Rule<'s, ()> {
    token_if(|state| state.at(&[Token::OpenBracket, Token::CloseBracket]))
        .then(any_token())
        .csharp("`T[]`", "write `[T]`, or `Vec<T>` for a list that grows")
}
