//! The parameters of the call that is being written.

use udonc_sema::editor::{Symbol, SymbolKind};
use udonc_syntax::Span;
use udonc_syntax::ast::{Ast, Expr, ExprId, ExprKind};

use crate::position::Position;
use crate::snapshot::Snapshot;

#[derive(Clone, Debug)]
pub struct SignatureHelp {
    /// Only the host's functions have more than one.
    pub overloads: Vec<Overload>,
    pub active_overload: usize,
    pub active_param: usize,
}

#[derive(Clone, Debug)]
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
        let (ast, text, cursor) = (self.ast()?, self.text(self.subject), self.offset(position));
        let call = Call::around(ast, text, cursor)?;
        let active_param = call.arguments_before(ast, text, cursor);
        let callee = self.occurrences_at(call.name.start).find(|it| it.span == call.name)?.symbol;
        let mut symbols = self.analysis.overloads(call.name);
        if symbols.is_empty() {
            symbols.push(callee);
        }
        let overloads = symbols.iter().map(|&symbol| self.overload(symbol, &call));
        let overloads: Vec<_> = overloads.collect::<Option<_>>()?;
        let declared = |symbol| self.analysis.declaration(symbol);
        let rank = |&index: &usize| {
            let is_too_short = overloads[index].params.len() <= active_param && active_param > 0;
            (is_too_short, declared(symbols[index]) != declared(callee))
        };
        let active_overload = (0..overloads.len()).min_by_key(rank)?;
        Some(SignatureHelp { overloads, active_overload, active_param })
    }

    fn overload(&self, symbol: Symbol, call: &Call) -> Option<Overload> {
        let signature = self.analysis.signature(symbol);
        let has_receiver = call.is_method && self.analysis.kind(symbol) == SymbolKind::Method;
        let params = signature.params?.split_off(usize::from(has_receiver));
        Some(Overload { signature: signature.text, params, docs: self.docs(symbol) })
    }
}

impl<'a> Call<'a> {
    /// The innermost call that the cursor is in, unless it is in a block among the arguments.
    fn around(ast: &'a Ast, text: &str, cursor: u32) -> Option<Call<'a>> {
        let calls = ast.exprs().filter_map(|(_, expr)| Call::of(ast, expr));
        let around = calls.filter(|call| call.surrounds(ast, text, cursor));
        let call = around.max_by_key(|call| call.list.start)?;
        let is_in_block = ast.exprs().any(|(_, expr)| {
            matches!(expr.kind, ExprKind::Block(_))
                && (call.list.start..cursor).contains(&expr.span.start)
                && cursor < expr.span.end
        });
        (!is_in_block).then_some(call)
    }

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

    /// How many arguments have their comma before the cursor. An argument's span may stop short of
    /// the parentheses around it.
    fn arguments_before(&self, ast: &Ast, text: &str, cursor: u32) -> usize {
        let ends = self.args.iter().map(|&arg| ast[arg].span.end as usize);
        let rests = ends.filter_map(|end| text.get(end..cursor as usize));
        let padding = [')', ' ', '\n', '\r', '\t'];
        rests.filter(|rest| rest.trim_start_matches(padding).starts_with(',')).count()
    }

    /// A list that is still open reaches over the space after it.
    fn surrounds(&self, ast: &Ast, text: &str, cursor: u32) -> bool {
        let last = self.args.last().map_or(self.list.start, |&arg| ast[arg].span.end);
        let is_closed = last < self.list.end && text[self.list.range()].ends_with(')');
        let gap = text.get(self.list.end as usize..cursor as usize);
        self.list.start < cursor && gap.is_none_or(|gap| !is_closed && gap.trim_start().is_empty())
    }
}
