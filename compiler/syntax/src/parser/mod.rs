//! From text to tree, with chumsky.
//!
//! A rule fails only at its first token, before it has built or reported anything. From there on it
//! is committed: it reports what is missing and leaves a hole. So nothing is parsed twice, and time
//! is linear even on broken input.

mod attributes;
mod combinators;
mod control;
mod csharp;
mod data;
mod expr;
mod format;
mod function;
mod item;
mod literal;
mod macros;
mod operators;
mod pattern;
mod recovery;
mod state;
mod types;

use chumsky::Parser;

use self::combinators::Rule;
use self::state::State;
use crate::ast::{Ast, ExprId, Nodes};
use crate::lexer::{Lexed, lex};
use crate::{Diagnostic, FileId, SourceFile, SourceMap, Span, codes};

/// The size of one of the user's files. That is about 100,000 lines.
const MAX_SOURCE_MIB: usize = 4;

/// When the bodies of functions are parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bodies {
    Now,
    /// When [`Ast::body`] first asks. Mistakes in them are never reported, so this suits only the
    /// standard library, which its tests parse in full.
    OnDemand,
}

/// Parses one file. The diagnostics are in source order, and at most one to a line.
pub fn parse(sources: &SourceMap, file: FileId, bodies: Bodies) -> (Ast, Vec<Diagnostic>) {
    let source = &sources[file];
    parse_part(source, Span::new(file, 0, source.text.len() as u32), bodies)
}

/// Parses some of a file's items, as if they were all of it.
pub fn parse_part(source: &SourceFile, extent: Span, bodies: Bodies) -> (Ast, Vec<Diagnostic>) {
    if !source.is_library && (extent.end - extent.start) as usize > MAX_SOURCE_MIB << 20 {
        let start = Span::new(extent.file, 0, 0);
        let message = format!("this file is larger than {MAX_SOURCE_MIB} MiB");
        let error = Diagnostic::error(codes::TOO_LARGE, start, message);
        let hint = "split it into several files, or download its data when the world runs";
        return (parse_part(source, start, bodies).0, vec![error.with_hint(hint)]);
    }
    let lexed = lex(&source.text, extent);
    let mut state = State::new(&source.text, extent, &lexed, bodies, 0);
    let (attrs, items) = run(item::file(), &lexed, &mut state);
    let State { nodes, deferred, diagnostics: found, .. } = state;

    let unclosed_braces = lexed.unclosed_braces();
    let Lexed { comments, mut diagnostics, .. } = lexed;
    diagnostics.extend(found);
    // A second error on a line is nearly always an echo of the first.
    let line = |error: &Diagnostic| source.line(error.primary.span.start);
    diagnostics.sort_by_key(line);
    diagnostics.dedup_by_key(|error| line(error));

    let (file, text) = (extent.file, source.text.clone());
    (Ast { file, attrs, items, comments, unclosed_braces, text, nodes, deferred }, diagnostics)
}

/// Parses a block that was skipped, into arenas of its own.
pub(crate) fn parse_body(text: &str, extent: Span, arena: u32) -> (Nodes, ExprId) {
    let lexed = lex(text, extent);
    let mut state = State::new(text, extent, &lexed, Bodies::Now, arena);
    let block = run(control::block(), &lexed, &mut state);
    (state.nodes, block)
}

fn run<'s, O>(rule: impl Rule<'s, O>, lexed: &'s Lexed, state: &mut State<'s>) -> O {
    let result = rule.lazy().parse_with_state(&lexed.tokens, state);
    result.into_output().expect("a committed rule never fails")
}
