//! The trees of the built-in library, which every check in a process shares.
//!
//! Parsing them is most of the work of checking a short file, and an editor checks at every key.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::thread;

use rustc_hash::FxHashMap;
use udonc_syntax::ast::Ast;
use udonc_syntax::{Bodies, Diagnostic, SourceFile, Span, parse_part};

type Parsed = (Arc<Ast>, Vec<Diagnostic>);

/// By path and by extent, since a tree's spans have the id that its file was given.
static BUILT_IN: LazyLock<Mutex<FxHashMap<(String, Span), Parsed>>> = LazyLock::new(Mutex::default);

/// Parses some of a file, unless that has been done and the file cannot have changed.
pub(super) fn parse(source: &SourceFile, extent: Span) -> Parsed {
    let parse = || {
        let bodies = if source.is_library { Bodies::OnDemand } else { Bodies::Now };
        let (ast, diagnostics) = parse_part(source, extent, bodies);
        (Arc::new(ast), diagnostics)
    };
    if !source.is_library || source.path.ends_with(crate::IMPORTED_API) {
        return parse();
    }
    let key = (source.path.clone(), extent);
    let known = trees().get(&key).cloned();
    known.unwrap_or_else(|| {
        let parsed = parse();
        trees().entry(key).or_insert(parsed).clone()
    })
}

/// Runs `work`, which is to parse these parts from the first, while another thread starts at the last.
pub(super) fn with_help<T>(parts: &[(SourceFile, Span)], work: impl FnOnce() -> T) -> T {
    let is_new = |(source, extent): &&(SourceFile, Span)| {
        !trees().contains_key(&(source.path.clone(), *extent))
    };
    let mut left = parts.iter().rev().take_while(is_new).peekable();
    thread::scope(|scope| {
        if left.peek().is_some() {
            let help = || left.for_each(|(source, extent)| _ = parse(source, *extent));
            // If no thread can be had, `work` does it all.
            _ = thread::Builder::new().spawn_scoped(scope, help);
        }
        work()
    })
}

fn trees() -> MutexGuard<'static, FxHashMap<(String, Span), Parsed>> {
    BUILT_IN.lock().expect("nothing panics while it holds the lock")
}
