//! The parameters of the call that is being written.

use udonc_sema::editor::{Symbol, SymbolKind};
use udonc_syntax::Span;
use udonc_syntax::ast::{Ast, Expr, ExprId, ExprKind};

use crate::position::Position;
use crate::snapshot::Snapshot;

pub struct SignatureHelp {
    /// Only the host's functions have more than one.
    pub overloads: Vec<Overload>,
    pub active_overload: usize,
    pub active_param: usize,
}

pub struct Overload {
    pub signature: String,
    /// The bytes of `signature` that each parameter takes, without a `self` that is before the dot.
    pub params: Vec<std::ops::Range<usize>>,
    /// Markdown.
    pub docs: String,
}

struct Call<'a> {
    name: Span,
    is_method: bool,
    args: &'a [ExprId],
    /// All that follows the callee.
    list: Span,
}

impl Snapshot {
    pub fn signature_help(&self, position: Position) -> Option<SignatureHelp> {
        let (ast, text) = (self.analysis.ast(self.subject)?, self.text(self.subject));
        let cursor = self.offset(position);
        let calls = ast.exprs().filter_map(|(_, expr)| Call::of(ast, expr));
        let call =
            calls.filter(|it| it.surrounds(ast, text, cursor)).max_by_key(|it| it.list.start)?;
        let is_inner_block = |expr: &Expr| {
            matches!(expr.kind, ExprKind::Block(_))
                && (call.list.start..cursor).contains(&expr.span.start)
                && cursor < expr.span.end
        };
        if ast.exprs().any(|(_, expr)| is_inner_block(expr)) {
            return None;
        }
        let is_passed = |&&arg: &&ExprId| {
            let between = text.get(ast[arg].span.end as usize..cursor as usize);
            between.is_some_and(|it| {
                it.trim_start_matches([')', ' ', '\n', '\r', '\t']).starts_with(',')
            })
        };
        let active_param = call.args.iter().filter(is_passed).count();

        let callee = self.occurrences_at(call.name.start).find(|it| it.span == call.name)?.symbol;
        let mut symbols = self.analysis.overloads(call.name);
        if symbols.is_empty() {
            symbols.push(callee);
        }
        let overloads = symbols.iter().map(|&symbol| self.overload(symbol, call.is_method));
        let overloads: Vec<_> = overloads.collect::<Option<_>>()?;
        let declared = |symbol| self.analysis.declaration(symbol);
        let rank = |&index: &usize| {
            let is_too_short = overloads[index].params.len() <= active_param && active_param > 0;
            (is_too_short, declared(symbols[index]) != declared(callee))
        };
        let active_overload = (0..overloads.len()).min_by_key(rank)?;
        Some(SignatureHelp { overloads, active_overload, active_param })
    }

    fn overload(&self, symbol: Symbol, is_method: bool) -> Option<Overload> {
        let signature = self.analysis.signature(symbol);
        let skipped = usize::from(is_method && self.analysis.kind(symbol) == SymbolKind::Method);
        let params = signature.params?.split_off(skipped);
        Some(Overload { signature: signature.text, params, docs: self.docs(symbol) })
    }
}

impl<'a> Call<'a> {
    fn of(ast: &'a Ast, expr: &'a Expr) -> Option<Call<'a>> {
        let (name, callee, args) = match &expr.kind {
            ExprKind::Call { callee, args } => match &ast[*callee].kind {
                ExprKind::Path(path) => (path.segments.last()?.name.span, path.span, args),
                _ => return None,
            },
            ExprKind::MethodCall { name, generics, args, .. } => {
                (name.span, generics.as_ref().map_or(name.span, |it| it.span), args)
            }
            _ => return None,
        };
        let is_method = matches!(expr.kind, ExprKind::MethodCall { .. });
        Some(Call { name, is_method, args, list: callee.after().to(expr.span.after()) })
    }

    /// A list that is still open reaches over the space after it.
    fn surrounds(&self, ast: &Ast, text: &str, cursor: u32) -> bool {
        let last = self.args.last().map_or(self.list.start, |&arg| ast[arg].span.end);
        let is_closed = last < self.list.end && text[self.list.range()].ends_with(')');
        let gap = text.get(self.list.end as usize..cursor as usize);
        self.list.start < cursor && gap.is_none_or(|gap| !is_closed && gap.trim_start().is_empty())
    }
}
