//! From text to tree.

use crate::ast::{Ast, Attrs, Expr, ExprId, ExprKind, Id, Nodes};
use crate::{Diagnostic, FileId, SourceMap, Span};

/// When the bodies of functions are parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bodies {
    Now,
    /// When [`Ast::body`] first asks. Mistakes in them are never reported, so this suits only the
    /// standard library, which its tests parse in full.
    OnDemand,
}

/// Parses one file. The diagnostics are in source order.
pub fn parse(sources: &SourceMap, file: FileId, _bodies: Bodies) -> (Ast, Vec<Diagnostic>) {
    let ast = Ast {
        file,
        attrs: Attrs::default(),
        items: Vec::new(),
        comments: Vec::new(),
        text: sources[file].text.clone(),
        nodes: Nodes::default(),
        deferred: Vec::new(),
    };
    (ast, Vec::new())
}

pub(crate) fn parse_body(_text: &str, span: Span, arena: u32) -> (Nodes, ExprId) {
    let mut nodes = Nodes::default();
    let index = nodes.exprs.alloc(Expr { kind: ExprKind::Missing, span });
    (nodes, Id { arena, index })
}
