//! Finds the function that `value.name(…)` or `Type::name` means.
//!
//! A type's own functions come first, then those of the traits that it implements, then the same for
//! its slice if it has one. Unlike in Rust a trait need not be in scope, but one that is wins.

use udonc_syntax::ast::{self, Name};
use udonc_syntax::{Diagnostic, Span};

use super::call::Arg;
use super::{Expect, Infer};
use crate::db::{Db, Head, ImplId, Namespace, Origin, Owner, Res, Scope, TraitId};
use crate::items::FnId;
use crate::solve::{Cause, Reason, Selection, Solver};
use crate::ty::{Ty, TyKind};
use crate::typed::ExprId;

/// Methods that only turn one kind of reference into another.
const REFERENCE_METHODS: [&str; 7] =
    ["as_ref", "as_deref", "to_owned", "borrow", "as_mut", "as_deref_mut", "borrow_mut"];

pub(super) struct Found {
    /// More than one only for the host's functions.
    pub(super) overloads: Vec<FnId>,
    /// The arguments of the impl or trait.
    pub(super) parent_args: Vec<Ty>,
}

pub(super) enum Lookup {
    Found(Found),
    Missing,
    Reported,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Method,
    Anything,
}

/// Which traits are searched.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Traits {
    /// Those that are in scope, or that a bound on the type names.
    InScope,
    Others,
}

impl Found {
    /// A function that is in no impl and no trait.
    pub(super) fn free(function: FnId) -> Found {
        Found { overloads: vec![function], parent_args: Vec::new() }
    }
}

impl Lookup {
    fn or_else(self, next: impl FnOnce() -> Lookup) -> Lookup {
        if let Lookup::Missing = self { next() } else { self }
    }
}

impl Infer<'_> {
    pub(super) fn method_call(
        &mut self,
        receiver: ExprId,
        segment: &ast::PathSegment,
        mut args: Vec<Arg>,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let name = &segment.name;
        let (mut place, ty) = self.auto_deref(receiver);
        self.offer_members(&ty, name);
        let lookup = match self.find_through_reference(receiver, place, name) {
            _ if ty.is_error() || name.is_missing() => Lookup::Reported,
            Some(found) => {
                place = receiver;
                Lookup::Found(found)
            }
            None => self.find(&ty, name, Wanted::Method),
        };
        let found = match lookup {
            Lookup::Found(found) => found,
            Lookup::Missing if REFERENCE_METHODS.contains(&name.as_str()) && args.is_empty() => {
                return if name.text.ends_with("mut") { self.borrow(place) } else { place };
            }
            Lookup::Missing => {
                self.report_no_function(&ty, name, Wanted::Method);
                return self.skip_call(args, span);
            }
            Lookup::Reported => return self.skip_call(args, span),
        };
        if let Some(own) = self.own_function(place, found.overloads[0]) {
            return self.call(Found::free(own), segment, args, expect, span);
        }
        let own = &self.db.function(found.overloads[0]).params[0].ty;
        if matches!(own.kind(), TyKind::Mut(_)) {
            place = self.borrow(place);
        }
        args.insert(0, Arg::Receiver(place));
        self.call(found, segment, args, expect, span)
    }

    /// A trait's method that takes a `&mut` receiver as its `self`, as `into_iter` does.
    fn find_through_reference(
        &mut self,
        receiver: ExprId,
        place: ExprId,
        name: &Name,
    ) -> Option<Found> {
        if receiver == place {
            return None;
        }
        let (db, reference, target) = (self.db, self.type_of(receiver), self.type_of(place));
        let takes_reference =
            |function: FnId| matches!(db.function(function).params[0].ty.kind(), TyKind::Mut(_));
        if self
            .inherent_impl(&target, name, Wanted::Method)
            .is_some_and(|(_, all)| takes_reference(all[0]))
        {
            return None;
        }
        db.impl_index().traits_with(name.as_str()).iter().find_map(|&id| {
            let function = db.trait_members(id).function(name.as_str())?;
            let own = db.function(function).params.first().filter(|own| own.name == "self")?;
            let is_by_value = !own.is_lent && matches!(own.ty.kind(), TyKind::Param(_));
            let is_only_for_references = |infer: &mut Self| {
                !db.impl_index().get(Some(id), Some(Head::Mut)).is_empty()
                    && !infer.implements(id, &target)
            };
            // Every type has `into`, and it is the value's that is meant.
            let applies = !matches!(db.library_trait_name(id), "Into" | "TryInto")
                && self.can_see(function)
                && (is_by_value || is_only_for_references(self))
                && self.implements(id, &reference);
            applies.then(|| Found {
                overloads: vec![function],
                parent_args: self.solver.fresh_trait_ref(id, &reference).args.to_vec(),
            })
        })
    }

    pub(super) fn find(&mut self, ty: &Ty, name: &Name, wanted: Wanted) -> Lookup {
        let mut ty = ty.clone();
        if self.solver.table.is_number(&ty) && self.solver.table.var_kind(&ty).is_some() {
            // A trait's method, such as `max`, leaves the type of the number open.
            if let found @ Lookup::Found(_) =
                self.find_in_traits(&ty, name, wanted, Traits::InScope)
            {
                return found;
            }
            self.default_number(&ty);
            ty = self.known(&ty);
        }
        let mut steps = self.with_bases(&ty);
        if !matches!(ty.kind(), TyKind::Slice(_)) {
            steps.extend(self.db.element_type(&ty).map(Ty::slice));
        }
        let mut lookup = Lookup::Missing;
        if self.db.host_kind(&ty).is_some() {
            lookup = self.find_in_classes(&steps, name, wanted);
        }
        for step in &steps {
            lookup = lookup
                .or_else(|| self.find_inherent(step, name, wanted))
                .or_else(|| self.find_in_traits(step, name, wanted, Traits::InScope));
        }
        for step in &steps {
            lookup = lookup.or_else(|| self.find_in_traits(step, name, wanted, Traits::Others));
        }
        lookup
    }

    /// A class adds its overloads to those of its bases.
    fn find_in_classes(&mut self, classes: &[Ty], name: &Name, wanted: Wanted) -> Lookup {
        let mut all: Option<Found> = None;
        for class in classes {
            let Lookup::Found(found) = self.find_inherent(class, name, wanted) else { continue };
            match &mut all {
                None => all = Some(found),
                // A behaviour's own function hides any of that name above it.
                Some(all) if matches!(self.db[all.overloads[0]].origin, Origin::Remote(_)) => {}
                Some(all) => all.overloads.extend(found.overloads),
            }
        }
        all.map_or(Lookup::Missing, Lookup::Found)
    }

    pub(super) fn can_see(&self, function: FnId) -> bool {
        self.db.can_see(self.scope.module, self.db[function].decl.visibility)
    }

    fn suits(&self, function: FnId, wanted: Wanted) -> bool {
        self.can_see(function)
            && (wanted == Wanted::Anything || self.db.function(function).takes_self())
    }

    /// The impl of `ty` that has `name`, and its functions of that name.
    fn inherent_impl(
        &mut self,
        ty: &Ty,
        name: &Name,
        wanted: Wanted,
    ) -> Option<(ImplId, Vec<FnId>)> {
        let db = self.db;
        let mut fitting = Vec::new();
        for &id in db.impl_index().get(None, Some(Head::of(ty)?)) {
            let all = db.impl_members(id).functions.get(name.as_str()).into_iter().flatten();
            let overloads: Vec<_> =
                all.copied().filter(|&function| self.suits(function, wanted)).collect();
            if !overloads.is_empty()
                && self.solver.probe(|solver| match_self_type(solver, db, id, ty).is_some())
            {
                fitting.push((id, overloads));
            }
        }
        if fitting.len() > 1 {
            let holds = |solver: &mut Solver, id| {
                let args = match_self_type(solver, db, id, ty).expect("it matched before");
                solver.require_bounds(
                    Owner::Impl(id),
                    &args,
                    &Cause::new(name.span, Reason::Other),
                );
                solver.may_all_hold()
            };
            fitting.sort_by_cached_key(|(id, _)| !self.solver.probe(|solver| holds(solver, *id)));
        }
        let is_host = |&function: &FnId| db[function].origin == Origin::Host;
        let mut fitting = fitting.into_iter();
        let (id, mut overloads) = fitting.next()?;
        if overloads.iter().all(is_host) {
            overloads.extend(fitting.flat_map(|(_, more)| more).filter(is_host));
        }
        Some((id, overloads))
    }

    fn find_inherent(&mut self, ty: &Ty, name: &Name, wanted: Wanted) -> Lookup {
        let Some((id, overloads)) = self.inherent_impl(ty, name, wanted) else {
            return Lookup::Missing;
        };
        let parent_args =
            match_self_type(&mut self.solver, self.db, id, ty).expect("it matched before");
        Lookup::Found(Found { overloads, parent_args })
    }

    fn find_in_traits(&mut self, ty: &Ty, name: &Name, wanted: Wanted, among: Traits) -> Lookup {
        let db = self.db;
        let function = |id| db.trait_members(id).function(name.as_str());
        let bounds: Vec<_> = (self.solver.assumed_of(ty).iter())
            .filter(|bound| self.solver.table.could_unify(&bound.trait_ref.args[0], ty))
            .map(|bound| bound.trait_ref.id)
            .collect();
        let mut traits = db.impl_index().traits_with(name.as_str()).to_vec();
        traits.retain(|&id| {
            function(id).is_some_and(|function| self.suits(function, wanted))
                && (bounds.contains(&id) || self.is_in_scope(id)) == (among == Traits::InScope)
                && self.has_impl(id, ty)
        });
        if traits.len() > 1 {
            let sure: Vec<_> =
                traits.iter().copied().filter(|&id| self.implements(id, ty)).collect();
            traits = if sure.is_empty() { traits[..1].to_vec() } else { sure };
        }
        // Rust tells some of these apart by `&`, which leaves no trace here.
        let rank = |&id: &TraitId| {
            let is_lent = function(id).is_some_and(|function| {
                db.function(function).params.first().is_some_and(|own| own.is_lent)
            });
            (!bounds.contains(&id), db.in_library(db[id].decl.module), is_lent)
        };
        traits.sort_by_key(rank);
        match traits[..] {
            [] => Lookup::Missing,
            [first, second, ..] if rank(&first) == rank(&second) => {
                let [first, second] = [first, second].map(|id| &db[id].decl.name);
                let message = format!("`{name}` could come from `{first}` or `{second}`");
                let hint = format!("name the trait, as in `{first}::{name}(…)`");
                db.report(Diagnostic::error("E0112", name.span, message).with_hint(hint));
                Lookup::Reported
            }
            [id, ..] => {
                let parent_args = self.solver.fresh_trait_ref(id, ty).args.to_vec();
                Lookup::Found(Found { overloads: function(id).into_iter().collect(), parent_args })
            }
        }
    }

    fn is_in_scope(&self, id: TraitId) -> bool {
        let (db, Scope { module, owner }) = (self.db, self.scope);
        let is_its_impl = |owner| matches!(owner, Owner::Impl(it) if db.impl_trait(it) == Some(id));
        db.lookup(module, &db[id].decl.name, Namespace::Type) == Some(Res::Trait(id))
            || db.owners(owner).any(is_its_impl)
    }

    pub(super) fn implements(&mut self, id: TraitId, ty: &Ty) -> bool {
        self.has_impl_where(id, ty, |_| true)
    }

    /// Like [`Infer::implements`], but the bounds of an impl for this very type are left to fail
    /// later, with a better message than "no such method".
    pub(super) fn has_impl(&mut self, id: TraitId, ty: &Ty) -> bool {
        let db = self.db;
        self.has_impl_where(id, ty, |found| {
            matches!(db.impl_self_type(found).kind(), TyKind::Param(_))
        })
    }

    fn has_impl_where(
        &mut self,
        id: TraitId,
        ty: &Ty,
        tests_bounds: impl Fn(ImplId) -> bool,
    ) -> bool {
        self.solver.probe(|solver| {
            let goal = solver.fresh_trait_ref(id, ty);
            match solver.peek(&goal) {
                Selection::None => false,
                Selection::Impl(found, _) if tests_bounds(found) => solver.may_hold(&goal),
                _ => true,
            }
        })
    }
}

fn match_self_type(solver: &mut Solver, db: &Db, id: ImplId, ty: &Ty) -> Option<Vec<Ty>> {
    let args = solver.fresh_args(Owner::Impl(id));
    solver.table.unify(&db.impl_self_type(id).substitute(&args), ty).then(|| args.to_vec())
}
