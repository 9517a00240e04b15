//! Builds typed trees, for the checker and for the bodies that nobody wrote.

use la_arena::Arena;
use smol_str::SmolStr;
use udonc_syntax::{Span, ast};

use crate::db::{Db, Owner};
use crate::items::FnId;
use crate::ty::{Generics, IntTy, Ty, TyKind};
use crate::typed::*;

pub(crate) struct Tree<'a> {
    db: &'a Db,
    pub(crate) locals: Arena<Local>,
    pub(crate) exprs: Arena<Expr>,
    pub(crate) pats: Arena<Pat>,
    labels: u32,
}

impl<'a> Tree<'a> {
    pub(crate) fn new(db: &'a Db) -> Tree<'a> {
        Tree { db, locals: Arena::new(), exprs: Arena::new(), pats: Arena::new(), labels: 0 }
    }

    pub(crate) fn finish(self, params: Vec<PatId>, value: ExprId) -> Body {
        Body { locals: self.locals, exprs: self.exprs, pats: self.pats, params, value }
    }

    pub(crate) fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub(crate) fn expr(&mut self, kind: ExprKind, ty: Ty, span: Span) -> ExprId {
        self.exprs.alloc(Expr { kind, ty, span })
    }

    pub(crate) fn pat(&mut self, kind: PatKind, ty: Ty, span: Span) -> PatId {
        self.pats.alloc(Pat { kind, ty, span })
    }

    pub(crate) fn ty(&self, expr: ExprId) -> Ty {
        self.exprs[expr].ty.clone()
    }

    pub(crate) fn span(&self, expr: ExprId) -> Span {
        self.exprs[expr].span
    }

    /// An expression around `inner`, in the same place.
    pub(crate) fn wrap(&mut self, kind: fn(ExprId) -> ExprKind, inner: ExprId, ty: Ty) -> ExprId {
        self.expr(kind(inner), ty, self.span(inner))
    }

    pub(crate) fn borrow(&mut self, place: ExprId) -> ExprId {
        self.wrap(ExprKind::Borrow, place, Ty::mutable(self.ty(place)))
    }

    /// The value of `inner`, which is no place even if `inner` is one.
    pub(crate) fn value(&mut self, inner: ExprId, ty: Ty) -> ExprId {
        self.wrap(
            |tail| ExprKind::Block(Block { label: None, stmts: Vec::new(), tail: Some(tail) }),
            inner,
            ty,
        )
    }

    /// A nameless local, and the pattern that binds it.
    pub(crate) fn temporary(&mut self, ty: Ty, span: Span) -> (LocalId, PatId) {
        let local = self.locals.alloc(Local {
            name: SmolStr::default(),
            span,
            ty: ty.clone(),
            is_mutable: true,
        });
        (local, self.pat(PatKind::Bind { local, mode: BindMode::Value, sub: None }, ty, span))
    }

    /// Adds a statement that keeps `value` in a new local.
    pub(crate) fn keep(&mut self, value: ExprId, stmts: &mut Vec<Stmt>) -> LocalId {
        let (local, pat) = self.temporary(self.ty(value), self.span(value));
        stmts.push(Stmt::Let { pat, value: Some(value), otherwise: None });
        local
    }

    pub(crate) fn local(&mut self, local: LocalId) -> ExprId {
        let Local { ty, span, .. } = self.locals[local].clone();
        self.expr(ExprKind::Local(local), ty, span)
    }

    pub(crate) fn string(&mut self, text: impl Into<SmolStr>, span: Span) -> ExprId {
        self.expr(ExprKind::Literal(Literal::String(text.into())), Ty::string(), span)
    }

    pub(crate) fn bool(&mut self, value: bool, span: Span) -> ExprId {
        self.expr(ExprKind::Literal(Literal::Bool(value)), Ty::bool(), span)
    }

    pub(crate) fn int(&mut self, value: i128, ty: Ty, span: Span) -> ExprId {
        self.expr(ExprKind::Literal(Literal::Int(value)), ty, span)
    }

    pub(crate) fn unit(&mut self, span: Span) -> ExprId {
        self.expr(ExprKind::Tuple(Vec::new()), Ty::unit(), span)
    }

    pub(crate) fn concat(&mut self, parts: Vec<ExprId>, span: Span) -> ExprId {
        match parts[..] {
            [] => self.string("", span),
            // A lone place still needs the `Concat`, so that changing the text leaves it alone.
            [only]
                if matches!(
                    self.exprs[only].kind,
                    ExprKind::Literal(_) | ExprKind::Call { .. } | ExprKind::Concat(_)
                ) =>
            {
                only
            }
            _ => self.expr(ExprKind::Concat(parts), Ty::string(), span),
        }
    }

    pub(crate) fn block(&mut self, stmts: Vec<Stmt>, tail: ExprId, span: Span) -> ExprId {
        if stmts.is_empty() {
            return tail;
        }
        self.expr(
            ExprKind::Block(Block { label: None, stmts, tail: Some(tail) }),
            self.ty(tail),
            span,
        )
    }

    /// A call whose result mentions no associated type.
    pub(crate) fn call(
        &mut self,
        callee: FnId,
        generics: &[Ty],
        args: Vec<ExprId>,
        span: Span,
    ) -> ExprId {
        let ty = self.db.function(callee).result.substitute(generics);
        self.expr(ExprKind::Call { callee, generics: Generics::from(generics), args }, ty, span)
    }

    pub(crate) fn call_lang(
        &mut self,
        name: &str,
        generics: &[Ty],
        args: Vec<ExprId>,
        span: Span,
    ) -> ExprId {
        self.call(self.db.lang_fn(name), generics, args, span)
    }

    /// Starts `call`, whose arguments are locals of `function`, as a task.
    pub(crate) fn spawn(&mut self, function: FnId, call: ExprId) -> ExprId {
        let span = self.span(call);
        let unit = self.unit(span);
        let body = self.block(vec![Stmt::Expr(call)], unit, span);
        let closure = Closure { is_move: true, params: Vec::new(), result: Ty::unit(), body };
        let id = self.expr(ExprKind::Closure(closure), Ty::unit(), span);
        let ty = Ty::new(TyKind::Closure(function, id, self.db.identity(Owner::Fn(function))));
        self.exprs[id].ty = ty.clone();
        self.call_lang("spawn", &[ty], vec![id], span)
    }

    /// The index of a variant of one of the library's enums.
    fn variant_index(&self, ty: &Ty, name: &str) -> u32 {
        let TyKind::Adt(id, _) = ty.kind() else { unreachable!("only an enum has variants") };
        let index = self.db[*id].variants.iter().position(|variant| variant.name.text == name);
        index.expect("the library's enums have Rust's variants") as u32
    }

    pub(crate) fn variant(
        &mut self,
        ty: &Ty,
        name: &str,
        payload: Option<ExprId>,
        span: Span,
    ) -> ExprId {
        let members = (0..).zip(payload).collect();
        let variant = self.variant_index(ty, name);
        self.expr(ExprKind::Construct { variant, members, base: None }, ty.clone(), span)
    }

    pub(crate) fn variant_pat(
        &mut self,
        ty: &Ty,
        name: &str,
        payload: Option<PatId>,
        span: Span,
    ) -> PatId {
        let members = (0..).zip(payload).collect();
        self.pat(
            PatKind::Members { variant: self.variant_index(ty, name), members },
            ty.clone(),
            span,
        )
    }

    /// A `match` that the user did not write.
    pub(crate) fn match_on(
        &mut self,
        subject: ExprId,
        arms: Vec<(PatId, ExprId)>,
        ty: Ty,
        span: Span,
    ) -> ExprId {
        let arms = arms.into_iter().map(|(pat, body)| Arm { pat, guard: None, body }).collect();
        self.expr(ExprKind::Match { subject, arms, source: MatchSource::Generated }, ty, span)
    }

    /// A `Formatter` with no options.
    fn plain_formatter(&mut self, span: Span) -> ExprId {
        let count = self.db.lang_ty("Option", [Ty::int(IntTy::Usize)]);
        let counts = [(); 2].map(|()| self.variant(&count, "None", None, span));
        self.formatter(&ast::FormatSpec::default(), counts, span)
    }

    /// `counts` are the width and the precision.
    pub(crate) fn formatter(
        &mut self,
        spec: &ast::FormatSpec,
        counts: [ExprId; 2],
        span: Span,
    ) -> ExprId {
        let fill = Literal::Char(spec.fill.unwrap_or(' ') as u16);
        let align = match spec.align {
            None => 0,
            Some(ast::Align::Left) => 1,
            Some(ast::Align::Center) => 2,
            Some(ast::Align::Right) => 3,
        };
        let mut args = vec![
            self.expr(ExprKind::Literal(fill), Ty::new(TyKind::Char), span),
            self.int(align, Ty::int(IntTy::I32), span),
        ];
        args.extend([spec.plus, spec.alternate, spec.zero].map(|flag| self.bool(flag, span)));
        args.extend(counts);
        self.call_lang("formatter", &[], args, span)
    }

    /// What `{:?}` makes of `value`.
    pub(crate) fn debug_text(&mut self, value: ExprId) -> ExprId {
        let span = self.span(value);
        let formatter = self.plain_formatter(span);
        self.call_lang("format_debug", &[self.ty(value)], vec![value, formatter], span)
    }
}
