//! What the rules share: a view of the tokens around the cursor, the arenas and the diagnostics.

use chumsky::input::{Checkpoint, Cursor};
use chumsky::inspector::Inspector;
use la_arena::Arena;

use super::Bodies;
use crate::ast::{
    DeferredBody, Expr, ExprKind, Id, Item, ItemKind, MAX_DEPTH, Name, Nodes, Pat, PatKind, Type,
    TypeKind,
};
use crate::lexer::{Lexed, Token};
use crate::{Diagnostic, Span, codes};

pub(super) struct State<'s> {
    pub(super) text: &'s str,
    pub(super) lexed: &'s Lexed,
    extent: Span,
    /// The index of the next token; chumsky keeps it in step with its cursor.
    pub(super) position: usize,

    pub(super) bodies: Bodies,
    pub(super) deferred: Vec<DeferredBody>,
    arena: u32,
    pub(super) nodes: Nodes,
    /// Where each node that has no parent yet starts, and its depth.
    orphans: Vec<(u32, u32)>,

    pub(super) diagnostics: Vec<Diagnostic>,
    /// Errors before this token would be echoes of the last one.
    pub(super) quiet_until: usize,
    /// How many recursive rules are running.
    pub(super) nesting: u32,
    /// The prefix and assignment operators so far in the expressions that are being parsed.
    pub(super) right_operators: u32,
    /// The innermost bracket that is being parsed.
    pub(super) opener: usize,
    /// The first token of the latest statement or match arm's body.
    pub(super) statement_start: usize,
    /// Where a block that began a statement ended, and with it the statement.
    pub(super) statement_end: usize,
    /// The `let`s of the conditions being parsed, until each is found to be in its `&&` chain.
    pub(super) loose_lets: Vec<Id<Expr>>,
    /// Whether these are the host's members, whose names may be keywords.
    pub(super) in_extern: bool,
}

impl<'s> State<'s> {
    pub(super) fn new(
        text: &'s str,
        extent: Span,
        lexed: &'s Lexed,
        bodies: Bodies,
        arena: u32,
    ) -> Self {
        State {
            text,
            lexed,
            extent,
            position: 0,
            bodies,
            deferred: Vec::new(),
            arena,
            nodes: Nodes::default(),
            orphans: Vec::new(),
            diagnostics: Vec::new(),
            quiet_until: 0,
            nesting: 0,
            right_operators: 0,
            opener: 0,
            statement_start: usize::MAX,
            statement_end: usize::MAX,
            loose_lets: Vec::new(),
            in_extern: false,
        }
    }

    pub(super) fn token(&self, index: usize) -> Token {
        self.lexed.token(index)
    }

    /// The token that is `ahead` places past the next one.
    pub(super) fn peek(&self, ahead: usize) -> Token {
        self.token(self.position + ahead)
    }

    /// The token that is `back` places before the next one.
    pub(super) fn behind(&self, back: usize) -> Token {
        self.token(self.position.wrapping_sub(back))
    }

    pub(super) fn at(&self, tokens: &[Token]) -> bool {
        self.lexed.tokens[self.position..].starts_with(tokens)
    }

    pub(super) fn peek_span(&self, ahead: usize) -> Span {
        self.lexed.spans.get(self.position + ahead).copied().unwrap_or(self.extent.after())
    }

    pub(super) fn peek_text(&self, ahead: usize) -> &'s str {
        self.snippet(self.peek_span(ahead))
    }

    pub(super) fn snippet(&self, span: Span) -> &'s str {
        &self.text[span.range()]
    }

    /// Whether the token at `ahead` is `token`, and touches the one before it.
    pub(super) fn is_joined(&self, ahead: usize, token: Token) -> bool {
        self.peek(ahead) == token && self.peek_span(ahead - 1).end == self.peek_span(ahead).start
    }

    /// The empty span after the last token taken.
    pub(super) fn here(&self) -> Span {
        match self.position.checked_sub(1) {
            Some(previous) => self.lexed.spans[previous].after(),
            None => self.extent.before(),
        }
    }

    /// The space and comments before the next token.
    pub(super) fn gap(&self) -> Span {
        self.here().to(self.peek_span(0).before())
    }

    pub(super) fn at_line_start(&self) -> bool {
        self.snippet(self.gap()).contains('\n')
    }

    /// The tokens taken since `start`.
    pub(super) fn span_since(&self, start: usize) -> Span {
        if start < self.position { self.lexed.spans[start].to(self.here()) } else { self.here() }
    }

    pub(super) fn partner(&self, index: usize) -> Option<usize> {
        self.lexed.partner(index)
    }

    /// The token after the bracket that closes the one at `index`.
    pub(super) fn after_partner(&self, index: usize) -> Option<Token> {
        self.partner(index).map(|close| self.token(close + 1))
    }

    pub(super) fn name(&self, span: Span) -> Name {
        let text = self.snippet(span);
        Name { text: text.strip_prefix("r#").unwrap_or(text).trim_start_matches('\'').into(), span }
    }

    /// Reports an error, unless no token has been understood since the last.
    pub(super) fn report(&mut self, error: Diagnostic) {
        let is_swallowed = self.lexed.is_cut_short && self.peek(0) == Token::End;
        if self.position >= self.quiet_until && !is_swallowed {
            self.diagnostics.push(error);
        }
        self.suppress_echoes();
    }

    pub(super) fn report_unexpected(&mut self, span: Span, message: &str) {
        self.report(Diagnostic::error(codes::UNEXPECTED_TOKEN, span, message));
    }

    /// Marks the next token as part of a mistake that has been reported.
    pub(super) fn suppress_echoes(&mut self) {
        self.quiet_until = self.quiet_until.max(self.position + 1);
    }

    /// Reports that the program is too deep, which is the last error of its file.
    pub(super) fn give_up(&mut self, span: Span, message: String) {
        let hint = "move part of it into a variable or a function";
        self.report(Diagnostic::error(codes::TOO_DEEP, span.before(), message).with_hint(hint));
        self.quiet_until = usize::MAX;
    }

    pub(super) fn give_up_on_chain(&mut self, span: Span) {
        self.give_up(span, format!("this is a chain of more than {MAX_DEPTH} operations"));
    }

    /// Allocates the parent of the latest nodes that lie within its span.
    pub(super) fn add<N: Node>(&mut self, mut node: N) -> Id<N> {
        let span = node.span();
        let mut depth = 1;
        while let Some((_, child)) = self.orphans.pop_if(|(start, _)| *start >= span.start) {
            depth = depth.max(child + 1);
        }
        if depth > MAX_DEPTH {
            self.give_up_on_chain(span);
            node.make_hole();
            depth = 1;
        }
        self.orphans.push((span.start, depth));
        self.add_leaf(node)
    }

    /// Allocates a node that has no children.
    pub(super) fn add_leaf<N: Node>(&mut self, node: N) -> Id<N> {
        Id { arena: self.arena, index: N::arena(&mut self.nodes).alloc(node) }
    }

    pub(super) fn expr(&self, id: Id<Expr>) -> &Expr {
        &self.nodes.exprs[id.index]
    }
}

impl<'s> Inspector<'s, &'s [Token]> for State<'s> {
    type Checkpoint = ();

    fn on_token(&mut self, _: &Token) {
        self.position += 1;
    }

    fn on_save(&self, _: &Cursor<'s, '_, &'s [Token]>) {}

    fn on_rewind(&mut self, checkpoint: &Checkpoint<'s, '_, &'s [Token], ()>) {
        self.position = *checkpoint.cursor().inner();
    }
}

/// Something that lives in an arena.
pub(super) trait Node: Sized {
    fn arena(nodes: &mut Nodes) -> &mut Arena<Self>;
    fn span(&self) -> Span;
    fn make_hole(&mut self);
}

macro_rules! nodes {
    ($($node:ident: $kind:ident in $arena:ident),*) => {$(
        impl Node for $node {
            fn arena(nodes: &mut Nodes) -> &mut Arena<Self> {
                &mut nodes.$arena
            }

            fn span(&self) -> Span {
                self.span
            }

            fn make_hole(&mut self) {
                self.kind = $kind::Missing;
            }
        }
    )*};
}

nodes!(Expr: ExprKind in exprs, Pat: PatKind in pats, Type: TypeKind in types, Item: ItemKind in items);
