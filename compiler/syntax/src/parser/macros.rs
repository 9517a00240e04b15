//! The built-in macros.

use chumsky::prelude::{Parser, group};

use super::combinators::{Input, Rule, enclosed, expect, ident, list, rule, take, token, when};
use super::control::guard;
use super::expr::{array_elements, expr};
use super::format::{Argument, format_args};
use super::pattern::pattern;
use super::recovery::skip_tree;
use super::state::State;
use crate::ast::{
    Expr, ExprId, ExprKind, FormatArgs, FormatPiece, LogLevel, Macro, Name, PanicKind,
};
use crate::lexer::Token;
use crate::{Diagnostic, Span, codes};

/// `name!(…)`, with any kind of bracket, and perhaps `std::` before it.
pub(super) fn macro_call<'s>() -> impl Rule<'s, ExprKind> {
    let start = take(|state| {
        let skipped = if state.at(&[Token::Ident, Token::ColonColon]) { 2 } else { 0 };
        let is_call = state.peek(skipped + 1) == Token::Bang && state.peek(skipped + 2).is_opener();
        is_call.then_some(((), skipped))
    });
    rule(move |input| {
        let name = input.parse(start.ignore_then(ident()).then_ignore(token(Token::Bang)))?;
        Ok(arguments(input, &name).unwrap_or(ExprKind::Missing))
    })
}

/// The macros whose arguments are expressions, perhaps followed by a format string and its own.
#[derive(Clone, Copy)]
enum Formatting {
    Log(LogLevel),
    Format,
    Write { newline: bool },
    Assert,
    AssertEq { equal: bool },
    Panic(PanicKind),
    Send,
}

fn arguments(input: &mut Input<'_, '_>, name: &Name) -> Option<ExprKind> {
    let open = input.peek()?;
    let whole = |call| ExprKind::Macro(Box::new(call));
    let kind = match name.as_str() {
        "vec" => return input.parse(array_elements(open)).ok().map(Macro::Vec).map(whole),
        "matches" => return input.parse(enclosed(open, matches_arguments())).ok().map(whole),
        "println" => Formatting::Log(LogLevel::Info),
        "warn" => Formatting::Log(LogLevel::Warning),
        "eprintln" => Formatting::Log(LogLevel::Error),
        "format" => Formatting::Format,
        "write" => Formatting::Write { newline: false },
        "writeln" => Formatting::Write { newline: true },
        "assert" | "debug_assert" => Formatting::Assert,
        "assert_eq" | "debug_assert_eq" => Formatting::AssertEq { equal: true },
        "assert_ne" | "debug_assert_ne" => Formatting::AssertEq { equal: false },
        "panic" => Formatting::Panic(PanicKind::Panic),
        "unreachable" => Formatting::Panic(PanicKind::Unreachable),
        "todo" => Formatting::Panic(PanicKind::Todo),
        "unimplemented" => Formatting::Panic(PanicKind::Unimplemented),
        "send" => Formatting::Send,
        _ => {
            input.state().report(unknown_macro(name));
            skip_tree(input);
            return None;
        }
    };
    let errors = input.state().diagnostics.len();
    let args = input.parse(list(open, argument())).ok()?;
    let state = input.state();
    let has_hole = args.iter().any(|arg| matches!(state.expr(arg.value).kind, ExprKind::Missing));
    if !has_hole && state.diagnostics.len() == errors {
        match assemble(kind, name, &args, name.span.to(state.here()), state) {
            Ok(call) => return Some(whole(call)),
            Err(error) => state.diagnostics.push(*error),
        }
    }
    // As the call of a hole it keeps its arguments, in which an editor can still help.
    let callee = state.add_leaf(Expr { kind: ExprKind::Missing, span: name.span });
    Some(ExprKind::Call { callee, args: args.iter().map(|arg| arg.value).collect() })
}

fn matches_arguments<'s>() -> impl Rule<'s, Macro> {
    group((expr().then_ignore(expect(Token::Comma)), pattern(), guard()))
        .then_ignore(token(Token::Comma).or_not())
        .map(|(scrutinee, pat, guard)| Macro::Matches { scrutinee, pat, guard })
}

fn argument<'s>() -> impl Rule<'s, Argument> {
    let name = when(|state| state.peek(1) == Token::Equals)
        .ignore_then(ident())
        .then_ignore(token(Token::Equals));
    name.or_not().then(expr()).map(|(name, value)| Argument { name, value })
}

fn assemble(
    kind: Formatting,
    name: &Name,
    args: &[Argument],
    span: Span,
    state: &mut State<'_>,
) -> Result<Macro, Box<Diagnostic>> {
    let (leading, usage) = match kind {
        Formatting::Log(_) | Formatting::Format | Formatting::Panic(_) => (0, "\"…\""),
        Formatting::Write { .. } => (1, "target, \"…\""),
        Formatting::Assert => (1, "condition"),
        Formatting::AssertEq { .. } => (2, "left, right"),
        Formatting::Send => (2, "All, function(…)"),
    };
    let misused = || {
        Diagnostic::error(codes::BAD_MACRO, span, format!("wrong arguments for `{name}!`"))
            .with_hint(format!("write `{name}!({usage})`"))
    };
    let (values, rest) = args.split_at_checked(leading).ok_or_else(misused)?;
    let is_extra = matches!(kind, Formatting::Send) && !rest.is_empty();
    if is_extra || values.iter().any(|value| value.name.is_some()) {
        return Err(misused().into());
    }
    let value = |index: usize| -> ExprId { values[index].value };
    let message =
        rest.split_first().map(|(text, args)| format_args(text, args, state)).transpose()?;
    Ok(match kind {
        Formatting::Log(level) => Macro::Log { level, message: message.unwrap_or_default() },
        Formatting::Format => Macro::Format(message.ok_or_else(misused)?),
        Formatting::Write { newline: false } => {
            Macro::Write { target: value(0), message: message.ok_or_else(misused)? }
        }
        Formatting::Write { newline: true } => {
            Macro::Write { target: value(0), message: with_line_feed(message.unwrap_or_default()) }
        }
        Formatting::Assert => Macro::Assert { condition: value(0), message },
        Formatting::AssertEq { equal } => {
            Macro::AssertEq { equal, left: value(0), right: value(1), message }
        }
        Formatting::Panic(kind) => Macro::Panic { kind, message },
        Formatting::Send => Macro::Send { target: value(0), call: value(1) },
    })
}

fn with_line_feed(mut message: FormatArgs) -> FormatArgs {
    match message.pieces.last_mut() {
        Some(FormatPiece::Text(text)) => *text = format!("{text}\n").into(),
        _ => message.pieces.push(FormatPiece::Text("\n".into())),
    }
    message
}

fn unknown_macro(name: &Name) -> Diagnostic {
    let instead = match name.as_str() {
        "print" => "the log has whole lines only: build the line, then use `println!`",
        "eprint" => "the log has whole lines only: build the line, then use `eprintln!`",
        "dbg" => "use `println!(\"{:?}\", value)`",
        "format_args" | "concat" | "stringify" => "use `format!`",
        _ => {
            "the macros are `println!`, `warn!`, `eprintln!`, `format!`, `write!`, `writeln!`, \
             `vec!`, `matches!`, `assert!`, `assert_eq!`, `assert_ne!`, `panic!`, `unreachable!`, \
             `todo!` and `send!`"
        }
    };
    codes::left_out(name.span, &format!("macro `{name}!`"), instead)
}
