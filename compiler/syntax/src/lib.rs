//! Spans, diagnostics, lexer, parser and syntax tree of `.ud`.
//!
//! Parsing never fails: it gives a tree, with holes where the text made no sense, and diagnostics.

pub mod ast;
mod codes;
mod diagnostic;
mod formatter;
mod lexer;
mod parser;
mod source;
mod stack;

pub use diagnostic::{Diagnostic, Fix, Label, Severity};
pub use formatter::format;
pub use lexer::is_name;
pub use parser::{Bodies, parse, parse_part};
pub use smol_str::SmolStr;
pub use source::{FileId, LineColumn, SourceFile, SourceMap, Span};
