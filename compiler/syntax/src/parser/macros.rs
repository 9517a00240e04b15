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
enum Kind {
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
        "println" => Kind::Log(LogLevel::Info),
        "warn" => Kind::Log(LogLevel::Warning),
        "eprintln" => Kind::Log(LogLevel::Error),
        "format" => Kind::Format,
        "write" => Kind::Write { newline: false },
        "writeln" => Kind::Write { newline: true },
        "assert" | "debug_assert" => Kind::Assert,
        "assert_eq" | "debug_assert_eq" => Kind::AssertEq { equal: true },
        "assert_ne" | "debug_assert_ne" => Kind::AssertEq { equal: false },
        "panic" => Kind::Panic(PanicKind::Panic),
        "unreachable" => Kind::Panic(PanicKind::Unreachable),
        "todo" => Kind::Panic(PanicKind::Todo),
        "unimplemented" => Kind::Panic(PanicKind::Unimplemented),
        "send" => Kind::Send,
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
    kind: Kind,
    name: &Name,
    args: &[Argument],
    span: Span,
    state: &mut State<'_>,
) -> Result<Macro, Box<Diagnostic>> {
    let (leading, usage) = match kind {
        Kind::Log(_) | Kind::Format | Kind::Panic(_) => (0, "\"…\""),
        Kind::Write { .. } => (1, "target, \"…\""),
        Kind::Assert => (1, "condition"),
        Kind::AssertEq { .. } => (2, "left, right"),
        Kind::Send => (2, "All, function(…)"),
    };
    let misused = || {
        Diagnostic::error(codes::BAD_MACRO, span, format!("wrong arguments for `{name}!`"))
            .with_hint(format!("write `{name}!({usage})`"))
    };
    let (values, rest) = args.split_at_checked(leading).ok_or_else(misused)?;
    let is_extra = matches!(kind, Kind::Send) && !rest.is_empty();
    if is_extra || values.iter().any(|value| value.name.is_some()) {
        return Err(misused().into());
    }
    let value = |index: usize| -> ExprId { values[index].value };
    let message =
        rest.split_first().map(|(text, args)| format_args(text, args, state)).transpose()?;
    Ok(match kind {
        Kind::Log(level) => Macro::Log { level, message: message.unwrap_or_default() },
        Kind::Format => Macro::Format(message.ok_or_else(misused)?),
        Kind::Write { newline: false } => {
            Macro::Write { target: value(0), message: message.ok_or_else(misused)? }
        }
        Kind::Write { newline: true } => {
            Macro::Write { target: value(0), message: with_line_feed(message.unwrap_or_default()) }
        }
        Kind::Assert => Macro::Assert { condition: value(0), message },
        Kind::AssertEq { equal } => {
            Macro::AssertEq { equal, left: value(0), right: value(1), message }
        }
        Kind::Panic(kind) => Macro::Panic { kind, message },
        Kind::Send => Macro::Send { target: value(0), call: value(1) },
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
