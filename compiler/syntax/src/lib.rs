//! Spans, diagnostics, lexer, parser and syntax tree of .ud.
