//! Infers the types of a body while building its typed tree.
//!
//! One pass over the syntax, in rustc's order, so that a program valid in Rust gets the same types.
//! The tree holds inference variables until [`finish`] fills them in. After a mistake an expression
//! has the error type, which fits anywhere, and nothing is said about what could not be inferred.

mod assign;
mod behaviour;
mod call;
mod cast;
mod closure;
mod coerce;
mod constant_pattern;
mod construct;
mod control;
mod editor;
mod expr;
mod finish;
mod format;
mod host;
mod index;
mod literal;
mod loops;
mod macros;
mod member_pattern;
mod method;
mod mismatch;
mod missing;
mod operator;
mod overload;
mod path;
mod pattern;
mod place;
mod returns;
mod sequence_pattern;
mod waiting;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use udonc_syntax::ast::{self, Ast, ItemKind};
use udonc_syntax::{Diagnostic, Span};

pub(crate) use self::behaviour::{TO_ME, TO_OWNER};
use self::finish::Deferred;
use self::loops::Target;
use crate::db::{Db, Lower, ModuleId, Origin, Owner, Scope, TraitRef, is_change_handler};
use crate::items::{FnId, OpaqueId};
use crate::solve::{Cause, Reason, Solver, VarKind};
use crate::tree::Tree;
use crate::ty::{Ty, TyKind};
use crate::typed::*;

pub(crate) struct CheckedBody {
    pub(crate) body: Rc<Body>,
    pub(crate) result: Ty,
    pub(crate) hidden_types: Vec<(OpaqueId, Ty)>,
    /// Whether the tree is free of mistakes, its own and those of what it mentions.
    pub(crate) is_sound: bool,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl CheckedBody {
    pub(crate) fn new(body: Rc<Body>, result: Ty) -> CheckedBody {
        CheckedBody {
            body,
            result,
            hidden_types: Vec::new(),
            is_sound: true,
            diagnostics: Vec::new(),
        }
    }

    /// The type that an `impl Trait` in the function's result stands for.
    pub(crate) fn hidden_type(&self, id: OpaqueId) -> Option<&Ty> {
        self.hidden_types.iter().find(|(known, _)| *known == id).map(|(_, ty)| ty)
    }
}

/// What is known of an expression's type from where it stands.
#[derive(Clone, Debug, Default)]
enum Expect {
    #[default]
    Nothing,
    /// It probably has this type, but it is no mistake if not.
    Hint(Ty),
    /// It will be converted to this type.
    Type(Ty),
}

impl Expect {
    fn ty(&self) -> Option<&Ty> {
        match self {
            Expect::Nothing => None,
            Expect::Hint(ty) | Expect::Type(ty) => Some(ty),
        }
    }

    fn hint(ty: Option<&Ty>) -> Expect {
        ty.map_or(Expect::Nothing, |ty| Expect::Hint(ty.clone()))
    }
}

struct Infer<'a> {
    db: &'a Db,
    ast: &'a Ast,
    id: FnId,
    scope: Scope,
    solver: Solver<'a>,
    tree: Tree<'a>,
    /// The locals of each name, the innermost last, with the module that each was declared in.
    names: FxHashMap<SmolStr, Vec<(LocalId, ModuleId)>>,
    /// The names in scope, in order of declaration.
    declared: Vec<SmolStr>,
    /// The loops and labelled blocks around the current expression, within the current closure.
    targets: Vec<Target>,
    /// What `return` gives here.
    result: Ty,
    /// Whether the current expression has been found never to finish.
    diverges: bool,
    may_wait: bool,
    /// Calls to `async fn`s that have yet to be awaited or spawned.
    idle_calls: Vec<ExprId>,
    deferred: Deferred,
    /// How many diagnostics there were at the start.
    known_diagnostics: usize,
}

pub(crate) fn body(db: &Db, id: FnId) -> CheckedBody {
    let scope = db.scope(Owner::Fn(id));
    let bounds = match db[id].origin {
        Origin::Length(_) | Origin::Discriminant(_) => &[],
        _ => db.predicates(scope.owner),
    };
    let mut infer = Infer {
        db,
        ast: db.ast(scope.module),
        id,
        scope,
        solver: Solver::assuming(db, scope.owner, bounds),
        tree: Tree::new(db),
        names: FxHashMap::default(),
        declared: Vec::new(),
        targets: Vec::new(),
        result: Ty::unit(),
        diverges: false,
        may_wait: false,
        idle_calls: Vec::new(),
        deferred: Deferred::default(),
        known_diagnostics: db.diagnostic_count(),
    };
    infer.may_wait = infer.body_may_wait();
    let mut hidden_types = Vec::new();
    infer.declare_result(&mut hidden_types);
    let params = infer.declare_params();
    let value = match db.written_body(id) {
        Some(value) => infer.check(value, &infer.result.clone()),
        None => infer.error_expr(db[id].decl.span),
    };
    infer.report_idle_calls();
    infer.finish(params, value, hidden_types)
}

impl<'a> Infer<'a> {
    fn declare_result(&mut self, hidden_types: &mut Vec<(OpaqueId, Ty)>) {
        let (db, definition) = (self.db, &self.db[self.id]);
        let span = definition.decl.span;
        match definition.origin {
            Origin::Length(_) => self.result = self.fresh_index(span),
            Origin::Discriminant(_) => {
                self.result = self.solver.table.fresh_of(VarKind::Int);
                self.deferred.discriminant = Some(self.result.clone());
            }
            Origin::Initialiser(field) if db.written_field(field).ty.is_none() => {
                self.result = self.fresh()
            }
            _ => {
                let (identity, cause) =
                    (db.identity(self.scope.owner), Cause::new(span, Reason::Other));
                let result = self.solver.uncover(
                    &db.function(self.id).result,
                    &identity,
                    &cause,
                    hidden_types,
                );
                self.result = self.normalize(&result, span);
            }
        }
    }

    fn declare_params(&mut self) -> Vec<PatId> {
        let (db, definition) = (self.db, &self.db[self.id]);
        let span = definition.decl.span;
        let (own, pats): (_, Vec<_>) = match (definition.origin, &db.item(&definition.decl).kind) {
            (Origin::Written, ItemKind::Function(written)) => {
                (written.self_param, written.params.iter().map(|p| p.pat).collect())
            }
            (Origin::Written, ItemKind::Handler(written)) => {
                let fields = usize::from(is_change_handler(written));
                (None, written.params.iter().skip(fields).map(|p| p.pat).collect())
            }
            _ => return Vec::new(),
        };
        let mut types = db.function(self.id).params.iter().map(|param| param.ty.clone());
        let mut params = Vec::new();
        if let Some(own) = own {
            let ty = self.normalize(&types.next().unwrap_or_else(Ty::error), own.span);
            let local = Local {
                name: "self".into(),
                span: own.span,
                ty: ty.clone(),
                is_mutable: own.mutable && !own.by_ref,
            };
            let local = self.tree.locals.alloc(local);
            self.note_local(own.span, local);
            self.declare(local);
            params.push(self.tree.pat(
                PatKind::Bind { local, mode: BindMode::Value, sub: None },
                ty,
                own.span,
            ));
        }
        let types: Vec<_> = pats
            .iter()
            .map(|_| self.normalize(&types.next().unwrap_or_else(Ty::error), span))
            .collect();
        params.extend(self.patterns(&pats, &types));
        params
    }

    fn declare(&mut self, local: LocalId) {
        let name = self.tree.locals[local].name.clone();
        self.names.entry(name.clone()).or_default().push((local, self.scope.module));
        self.declared.push(name);
    }

    /// Runs `inner`, after which the locals that it declared go out of scope.
    fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.declared.len();
        let result = inner(self);
        for name in self.declared.drain(outer..) {
            self.names.entry(name).or_default().pop();
        }
        result
    }

    fn lower(&mut self) -> Lower<'_> {
        Lower::new(self.db, self.scope).in_body(&mut self.solver.table)
    }

    fn written_type(&mut self, id: ast::TypeId) -> Ty {
        let ty = self.lower().ty(id);
        self.normalize(&ty, self.ast[id].span)
    }

    fn normalize(&mut self, ty: &Ty, span: Span) -> Ty {
        if ty.is_concrete() {
            ty.clone()
        } else {
            self.solver.normalize(ty, &Cause::new(span, Reason::Other))
        }
    }

    /// Requires one of the library's traits of `args[0]`.
    fn require(&mut self, name: &str, args: &[Ty], cause: &Rc<Cause>) {
        let trait_ref = TraitRef { id: self.db.lang_trait(name), args: args.into() };
        self.solver.require(&trait_ref.into(), cause);
    }

    /// An associated type of one of the library's traits.
    fn project(&mut self, of_trait: &str, name: &str, args: &[Ty], cause: &Rc<Cause>) -> Ty {
        let projection =
            Ty::new(TyKind::Projection(self.db.lang_assoc(of_trait, name), args.into()));
        self.solver.normalize(&projection, cause)
    }

    fn fresh(&mut self) -> Ty {
        self.solver.table.fresh()
    }

    fn unify(&mut self, a: &Ty, b: &Ty) -> bool {
        self.solver.table.unify(a, b)
    }

    /// `ty` with its outermost constructor showing, if all that is known so far decides that.
    fn known(&mut self, ty: &Ty) -> Ty {
        self.solver.solve();
        self.solver.table.shallow(ty)
    }

    fn type_of(&mut self, expr: ExprId) -> Ty {
        self.known(&self.tree.ty(expr))
    }

    fn expected(&mut self, expect: &Expect) -> Option<Ty> {
        expect.ty().map(|ty| self.known(ty))
    }

    /// Like [`Infer::known`], for a place where checking cannot go on without the constructor.
    fn require_known(&mut self, ty: &Ty, span: Span) -> Ty {
        self.solver.solve();
        if self.solver.table.is_unknown(ty) {
            self.default_numbers();
        }
        if self.solver.table.is_unknown(ty) {
            if self.is_clean() {
                let error = Diagnostic::error("E0202", span, "the type of this must be known here");
                self.db
                    .report(error.with_hint("give it a type where it is declared, as in `x: i32`"));
            }
            self.solver.table.poison(ty);
        }
        self.solver.table.shallow(ty)
    }

    /// Whether no mistake has been met in this body so far.
    fn is_clean(&self) -> bool {
        self.db.diagnostic_count() == self.known_diagnostics
            && self.solver.failures.is_empty()
            && !self.solver.table.overflowed.get()
            && !self.deferred.has_met_error
    }

    fn in_library(&self) -> bool {
        self.db.in_library(self.scope.module)
    }

    fn show(&self, ty: &Ty) -> String {
        self.solver.printer().ty(ty)
    }

    fn source(&self, span: Span) -> &'a str {
        self.db[self.db[self.scope.module].source].text.get(span.range()).unwrap_or_default()
    }

    fn error_expr(&mut self, span: Span) -> ExprId {
        self.deferred.has_met_error = true;
        self.tree.expr(ExprKind::Error, Ty::error(), span)
    }

    fn fail(&mut self, error: Diagnostic) -> ExprId {
        let span = error.primary.span;
        self.db.report(error);
        self.error_expr(span)
    }

    /// Reports `error`, unless it only follows from an earlier mistake in one of `types`.
    fn fail_unless_mistaken(&mut self, types: &[&Ty], error: Diagnostic) -> ExprId {
        if types.iter().any(|ty| self.solver.table.resolve(ty).has_error()) {
            return self.error_expr(error.primary.span);
        }
        self.fail(error)
    }
}
