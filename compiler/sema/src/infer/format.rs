//! Format strings, which become a `Concat` of their pieces.

use udonc_syntax::Span;
use udonc_syntax::ast::{Count, FormatArgs, FormatPiece, FormatSpec, FormatStyle};

use super::{Expect, Infer};
use crate::db::Owner;
use crate::solve::{Cause, Reason};
use crate::ty::{IntTy, Ty, TyKind};
use crate::typed::*;

struct Arguments {
    values: Vec<ExprId>,
    is_used: Vec<bool>,
}

impl Infer<'_> {
    pub(super) fn format(&mut self, message: &FormatArgs, span: Span) -> ExprId {
        let mut args: Vec<_> =
            message.args.iter().map(|&arg| self.operand(arg, &Expect::Nothing)).collect();
        for &(path, again) in &message.recaptures {
            self.db.note_again(self.ast[path].span, again);
        }
        // Every argument is evaluated before any is formatted. Only those that do something, or
        // that a later one could change, need keeping for that.
        let placeholders = message
            .pieces
            .iter()
            .filter(|piece| matches!(piece, FormatPiece::Argument { .. }))
            .count();
        let is_lone = placeholders == 1 && args.len() == 1 && !has_counts(message);
        let kept = args
            .iter()
            .rposition(|&arg| !is_lone && !self.is_plain(arg))
            .map_or(0, |last| last + 1);
        let mut stmts = Vec::new();
        for arg in &mut args[..kept] {
            let local = self.tree.keep(*arg, &mut stmts);
            *arg = self.tree.local(local);
        }
        let mut args = Arguments { is_used: vec![false; args.len()], values: args };
        let parts = message.pieces.iter().map(|piece| match piece {
            FormatPiece::Text(text) => self.tree.string(text.clone(), span),
            FormatPiece::Argument { arg, spec, .. } => self.placeholder(*arg, spec, &mut args),
        });
        let parts = parts.collect();
        let text = self.tree.concat(parts, span);
        self.tree.block(stmts, text, span)
    }

    /// Whether evaluating the expression has no effect, and can be repeated by [`Infer::repeat`].
    fn is_plain(&self, expr: ExprId) -> bool {
        match self.tree.exprs[expr].kind {
            ExprKind::Local(_) | ExprKind::Field(_) | ExprKind::Constant(..) => true,
            ExprKind::Member { base, .. } | ExprKind::Deref(base) => self.is_plain(base),
            _ => false,
        }
    }

    fn repeat(&mut self, expr: ExprId) -> ExprId {
        let mut copy = self.tree.exprs[expr].clone();
        if let ExprKind::Member { base, .. } | ExprKind::Deref(base) = &mut copy.kind {
            *base = self.repeat(*base);
        }
        self.tree.exprs.alloc(copy)
    }

    fn take(&mut self, index: usize, args: &mut Arguments) -> ExprId {
        let value = args.values[index];
        if std::mem::replace(&mut args.is_used[index], true) { self.repeat(value) } else { value }
    }

    fn placeholder(&mut self, index: usize, spec: &FormatSpec, args: &mut Arguments) -> ExprId {
        let value = self.take(index, args);
        let (ty, span) = (self.storable_type(value), self.tree.span(value));
        let mut operands = vec![value];
        let function = match spec.style {
            _ if *spec == FormatSpec::default() && *self.known(&ty).kind() == TyKind::String => {
                return value;
            }
            _ if *spec == FormatSpec::default() => "to_text",
            FormatStyle::Display => "format_display",
            FormatStyle::Debug => "format_debug",
            FormatStyle::DebugLowerHex => "format_debug_lower_hex",
            FormatStyle::DebugUpperHex => "format_debug_upper_hex",
            FormatStyle::LowerHex => "format_lower_hex",
            FormatStyle::UpperHex => "format_upper_hex",
            FormatStyle::Binary => "format_binary",
            FormatStyle::Octal => "format_octal",
        };
        if function != "to_text" {
            let counts = [spec.width, spec.precision].map(|count| self.count(count, args, span));
            operands.push(self.tree.formatter(spec, counts, span));
        }
        let (function, types) = (self.db.lang_fn(function), [ty]);
        self.solver.require_bounds(Owner::Fn(function), &types, &Cause::new(span, Reason::Other));
        self.tree.call(function, &types, operands, span)
    }

    /// A width or a precision, as an `Option<usize>`.
    fn count(&mut self, count: Option<Count>, args: &mut Arguments, span: Span) -> ExprId {
        let size = Ty::int(IntTy::Usize);
        let value = count.map(|count| match count {
            Count::Literal(value) => self.tree.int(value.into(), size.clone(), span),
            Count::Arg(index) => {
                let value = self.take(index, args);
                let wanted = self.fresh_index(self.tree.span(value));
                let value = self.coerce(value, &wanted);
                self.tree.wrap(ExprKind::Cast, value, size.clone())
            }
        });
        self.tree.variant(
            &self.db.lang_ty("Option", [size]),
            if value.is_some() { "Some" } else { "None" },
            value,
            span,
        )
    }
}

/// Whether an argument is a width or a precision.
fn has_counts(message: &FormatArgs) -> bool {
    let is_argument = |count| matches!(count, Some(Count::Arg(_)));
    message.pieces.iter().any(|piece| match piece {
        FormatPiece::Argument { spec, .. } => {
            is_argument(spec.width) || is_argument(spec.precision)
        }
        FormatPiece::Text(_) => false,
    })
}
