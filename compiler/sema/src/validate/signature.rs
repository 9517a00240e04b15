//! Checks that an impl's function can be called wherever its trait's declaration can.

use std::rc::Rc;

use udonc_syntax::Diagnostic;

use crate::db::{Db, Decl, Head, Owner, Predicate, TraitRef};
use crate::display::Printer;
use crate::hints;
use crate::items::{FnId, Param};
use crate::solve::{Cause, Reason, Solver};
use crate::ty::{Ty, TyKind};

pub(super) fn check(db: &Db, of: &TraitRef, declaration: FnId, given: FnId) {
    let owner = Owner::Fn(given);
    let generics = db.generics(owner);
    let own_args = Ty::params(generics.inherited..generics.names.len());
    let args = of.args.iter().chain(own_args.iter()).cloned().collect();
    let pair = Pair { db, of, declaration, given, args };

    let mut solver = Solver::assuming(db, owner, &pair.assumptions());
    let wanted = types(db, declaration, &pair.args, &mut solver);
    let error = if pair.has_same_types(&wanted, &mut solver) && pair.has_same_form() {
        pair.extra_bound(&mut solver)
    } else {
        Some(pair.difference(&wanted, solver.printer()))
    };
    if let Some(error) = error {
        db.report(error);
    }
}

/// A trait's function or constant, and the one that an impl gives for it.
struct Pair<'a> {
    db: &'a Db,
    of: &'a TraitRef,
    declaration: FnId,
    given: FnId,
    /// The declaration's generic arguments, in the terms of `given`.
    args: Vec<Ty>,
}

impl Pair<'_> {
    /// The impl's bounds, and those that the declaration adds to its trait's.
    fn assumptions(&self) -> Vec<Predicate> {
        let db = self.db;
        let of_impl = db[self.given].parent.map_or(&[][..], |parent| db.predicates(parent));
        let inherited = db.predicates(Owner::Trait(self.of.id)).len();
        let declared = db.predicates(Owner::Fn(self.declaration)).iter().skip(inherited);
        let declared = declared.map(|bound| bound.substitute(&self.args));
        of_impl.iter().cloned().chain(declared.filter(|it| !self.is_on_self(it))).collect()
    }

    /// Such a bound is left out: assuming it would hide the types that the impls for `Self` give.
    fn is_on_self(&self, bound: &Predicate) -> bool {
        let subject = &bound.trait_ref.args[0];
        Head::of(subject).is_some() && *subject == self.of.args[0]
    }

    fn cause(&self) -> Rc<Cause> {
        Cause::new(self.db[self.given].decl.span, Reason::Other)
    }

    /// An `impl Trait` in the declared result stands for any type that meets its bounds.
    fn has_same_types(&self, wanted: &[Ty], solver: &mut Solver) -> bool {
        let (db, cause) = (self.db, self.cause());
        let found = types(db, self.given, &db.identity(Owner::Fn(self.given)), solver);
        let result = &db.function(self.declaration).result;
        let result = solver.uncover(result, &self.args, &cause, &mut Vec::new());
        let mut open = wanted[..wanted.len() - 1].to_vec();
        open.push(solver.normalize(&result, &cause));
        solver.solve();
        if !solver.table.unify_all(&open, &found) {
            return false;
        }
        solver.solve();
        solver.failures.is_empty()
    }

    fn declared_generics(&self) -> usize {
        self.db.generics(Owner::Fn(self.declaration)).names.len()
    }

    fn has_same_form(&self) -> bool {
        let form = |id| (self.db.function(id).takes_self(), self.db.is_constant(id));
        self.args.len() == self.declared_generics() && form(self.declaration) == form(self.given)
    }

    /// A bound of `given` that a caller of the declaration need not meet.
    fn extra_bound(&self, solver: &mut Solver) -> Option<Diagnostic> {
        let (bounds, cause) = (self.db.predicates(Owner::Fn(self.given)), self.cause());
        for bound in bounds.iter().filter(|bound| !self.is_on_self(bound)) {
            solver.require(bound, &cause);
        }
        solver.solve();
        let bound = &solver.failures.first()?.obligation.predicate.trait_ref;
        let (own, bound) = (solver.printer().ty(&bound.args[0]), solver.printer().bound(bound));
        let message = format!("the trait does not let this require `{own}: {bound}`");
        Some(Diagnostic::error("E0304", cause.span, message))
    }

    fn difference(&self, wanted: &[Ty], printer: Printer) -> Diagnostic {
        let (db, Decl { name, span, .. }) = (self.db, &self.db[self.given].decl);
        let (result, params) = wanted.split_last().expect("the result comes last");
        let param = |(param, ty): (&Param, &Ty)| match (param.name.as_str(), param.ty.kind()) {
            ("self", TyKind::Mut(_)) => "&mut self".to_owned(),
            ("self", _) if param.is_lent => "&self".to_owned(),
            ("self", _) => "self".to_owned(),
            (name, _) => format!("{name}: {}", printer.ty(ty)),
        };
        let declared = db.function(self.declaration).params.iter();
        let params = declared.zip(params).map(param).collect::<Vec<_>>().join(", ");
        let hint = if self.args.len() != self.declared_generics() {
            let own = self.declared_generics() - self.of.args.len();
            format!("the trait's has {}", hints::count(own, "type parameter"))
        } else if db.is_constant(self.declaration) {
            format!("write `const {name}: {}`", printer.ty(result))
        } else if result.is_unit() {
            format!("write `fn {name}({params})`")
        } else {
            format!("write `fn {name}({params}) -> {}`", printer.ty(result))
        };
        let message =
            format!("`{name}` differs from its declaration in `{}`", db[self.of.id].decl.name);
        Diagnostic::error("E0304", *span, message).with_hint(hint)
    }
}

/// The types of the function's parameters, then that of its result.
fn types(db: &Db, function: FnId, args: &[Ty], solver: &mut Solver) -> Vec<Ty> {
    let function = db.function(function);
    let all = function.params.iter().map(|param| &param.ty).chain([&function.result]);
    all.map(|ty| solver.normalize_fully(&ty.substitute(args)).unwrap_or_else(Ty::error)).collect()
}
