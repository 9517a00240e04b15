//! Checks that an impl fits its trait and overlaps no other.

use udonc_syntax::{Diagnostic, Span, ast};

use super::signature;
use crate::db::{Db, Decl, Head, ImplId, ImplKind, Origin, Owner, Predicate, TraitRef};
use crate::derive::{self, Derive};
use crate::hints;
use crate::items::{AdtId, FnId};
use crate::solve::{Cause, Reason, Solver};
use crate::ty::{Ty, TyKind};

pub(super) fn validate(db: &Db, id: ImplId) {
    super::generics(db, Owner::Impl(id));
    let own = db.impl_self_type(id);
    db.impl_members(id);
    match db.impl_trait_ref(id) {
        _ if own.has_error() => {}
        Some(of) if of.args.iter().any(Ty::has_error) => {}
        Some(of) => {
            if has_constrained_params(db, id, &of.args) && is_alone(db, id, of) {
                match db[id].kind {
                    ImplKind::Derived(adt, derive) => derived(db, id, adt, derive),
                    ImplKind::HostEnum(..) => return,
                    _ => members(db, id, of),
                }
                require_all(
                    db,
                    Owner::Impl(id),
                    db.supertraits(of.id).iter().map(|bound| bound.substitute(&of.args)),
                    db[id].span,
                );
            }
        }
        None if db.written_impl(id).is_some_and(|written| written.of_trait.is_some()) => {}
        None => inherent(db, id, &own),
    }
}

/// Reports the first of `required` that does not hold inside `owner`.
fn require_all(db: &Db, owner: Owner, required: impl Iterator<Item = Predicate>, span: Span) {
    let mut solver = Solver::assuming(db, owner, db.predicates(owner));
    let cause = Cause::new(span, Reason::Other);
    required.for_each(|predicate| solver.require(&predicate, &cause));
    solver.solve();
    if let Some(failure) = solver.failures.first() {
        db.report(solver.explain(failure));
    }
}

/// Whether the impl's header, or a bound on what is in it, settles each of its parameters.
fn has_constrained_params(db: &Db, id: ImplId, header: &[Ty]) -> bool {
    let bound = db
        .predicates(Owner::Impl(id))
        .iter()
        .filter_map(|bound| bound.binding.as_ref().map(|(_, ty)| ty));
    let settled: Vec<_> = header.iter().chain(bound).collect();
    let params = db.identity(Owner::Impl(id));
    let loose =
        params.iter().find(|param| !settled.iter().any(|ty| ty.contains(&mut |ty| ty == *param)));
    if let Some(param) = loose {
        let message = format!(
            "nothing in this impl's header says what `{}` is",
            db.printer(Owner::Impl(id)).ty(param)
        );
        db.error("E0308", db[id].span, message);
    }
    loose.is_none()
}

/// Whether some types fit both impls, whose headers `header` gives.
fn overlap(db: &Db, impls: [ImplId; 2], header: impl Fn(ImplId) -> Vec<Ty>) -> bool {
    Solver::new(db).probe(|solver| {
        let cause = Cause::unplaced();
        let [first, second] = impls.map(|id| {
            let args = solver.fresh_args(Owner::Impl(id));
            solver.require_bounds(Owner::Impl(id), &args, &cause);
            header(id)
                .iter()
                .map(|ty| solver.normalize(&ty.substitute(&args), &cause))
                .collect::<Vec<_>>()
        });
        !first.iter().chain(&second).any(Ty::has_error)
            && solver.table.unify_all(&first, &second)
            && solver.may_all_hold()
    })
}

/// Each pair is reported once, at the later impl.
fn is_alone(db: &Db, id: ImplId, of: &TraitRef) -> bool {
    let head = Head::of(&of.args[0]);
    let header =
        |id| db.impl_trait_ref(id).map_or_else(|| vec![Ty::error()], |of| of.args.to_vec());
    let index = db.impl_index();
    let rivals: Vec<_> = match head {
        Some(_) => [index.get(Some(of.id), head), index.get(Some(of.id), None)].concat(),
        None => index.of_trait(of.id).map(|(_, id)| id).collect(),
    };
    let Some(rival) = rivals
        .into_iter()
        .find(|&rival| db.precedes(rival, id) && overlap(db, [id, rival], header))
    else {
        return true;
    };
    let printer = db.printer(Owner::Impl(id));
    let message =
        format!("`{}` already implements `{}`", printer.ty(&of.args[0]), printer.bound(of));
    let mut error = Diagnostic::error("E0302", db[id].span, message);
    error = match db.in_library(db[rival].module) && !db.in_library(db[id].module) {
        true => error.with_label("the library has an impl that covers this"),
        false => error.with_secondary(db[rival].span, "first here"),
    };
    let is_erased = |id: ImplId| {
        let header = db[db[db[id].module].source].text.get(db[id].span.range());
        header.is_some_and(|header| header.contains('&') || header.contains("Box<"))
    };
    if is_erased(id) || is_erased(rival) {
        error = error.with_hint(
            "`T`, `&T` and `Box<T>` are one type, as are `&str` and `String`: keep one impl",
        );
    }
    db.report(error);
    false
}

fn inherent(db: &Db, id: ImplId, own: &Ty) {
    let is_allowed = match *own.kind() {
        _ if db.in_library(db[id].module)
            || db.written_impl(id).is_none_or(|written| written.is_extern) =>
        {
            Head::of(own).is_some()
        }
        TyKind::Adt(adt, _) => !db.in_library(db[adt].decl.module),
        TyKind::Host(_) => true,
        _ => false,
    };
    if !is_allowed {
        let message = format!(
            "`{}` is not one of your types, so it cannot be given functions",
            db.printer(Owner::Impl(id)).ty(own)
        );
        return db.report(
            Diagnostic::error("E0308", db[id].span, message)
                .with_hint("declare a trait, and implement that for it"),
        );
    }
    has_constrained_params(db, id, std::slice::from_ref(own));
    if let Some(&alias) = db.impl_members(id).types.values().next() {
        db.error("E0113", db[alias].decl.span, "only a trait's impl can have a `type`");
    }
    // The library may put a special case before the general one.
    let is_general_case = db.in_library(db[id].module)
        && own.kind().children().all(|arg| matches!(arg.kind(), TyKind::Param(_)));
    let is_special_case = |rival| is_general_case && db.impl_self_type(rival) != *own;
    for &rival in
        db.impl_index().get(None, Head::of(own)).iter().filter(|&&rival| db.precedes(rival, id))
    {
        for (name, functions) in &db.impl_members(id).functions {
            if let Some(first) = db.impl_members(rival).function(name)
                && [first, functions[0]].iter().any(|&function| db[function].origin != Origin::Host)
                && !is_special_case(rival)
                && overlap(db, [id, rival], |id| vec![db.impl_self_type(id)])
            {
                db.report(hints::duplicate(name, db[first].decl.span, db[functions[0]].decl.span));
            }
        }
    }
}

fn derived(db: &Db, id: ImplId, adt: AdtId, derive: Derive) {
    let mut variants: Vec<_> = (0..db[adt].variants.len() as u32).collect();
    if derive == Derive::Default {
        let Some(variant) = derive::default_variant(db, adt) else {
            let error = Diagnostic::error(
                "E0307",
                db[id].span,
                "a derived `Default` needs to know the variant",
            );
            return db.report(error.with_hint("put `#[default]` on exactly one"));
        };
        variants = vec![variant];
    }
    for variant in variants {
        for (member, ty) in
            db.members(adt, variant).iter().zip(&db.member_types(adt)[variant as usize])
        {
            let span = db.ast(db[id].module)[member.ty].span;
            require_all(
                db,
                Owner::Impl(id),
                std::iter::once(derive.trait_ref(db, ty).into()),
                span,
            );
        }
    }
}

fn members(db: &Db, id: ImplId, of: &TraitRef) {
    let (declared, given, trait_name) =
        (db.trait_members(of.id), db.impl_members(id), &db[of.id].decl.name);
    if db.library_trait_name(of.id) == "Fn" {
        return db.error("E0308", db[id].span, "only closures and functions implement `Fn`");
    }
    let is_required = |function: FnId| db[function].origin == Origin::TraitItem(None);
    let types = declared.types.keys().filter(|name| !given.types.contains_key(*name));
    let functions = declared
        .functions
        .iter()
        .filter(|(name, all)| is_required(all[0]) && !given.functions.contains_key(*name));
    let mut missing: Vec<_> = types.chain(functions.map(|(name, _)| name)).cloned().collect();

    let mut stranger = |decl: &Decl| {
        let name = ast::Name { text: decl.name.clone(), span: decl.span };
        let known = || declared.functions.keys().chain(declared.types.keys()).cloned();
        let meant = hints::nearest(name.as_str(), known());
        missing.retain(|name| Some(name) != meant.as_ref());
        db.report(hints::suggest(
            Diagnostic::error("E0304", decl.span, format!("`{trait_name}` has no `{name}`")),
            &name,
            known(),
        ));
    };
    for (name, &alias) in &given.types {
        match declared.types.get(name) {
            Some(&assoc) => {
                super::well_formed(db, Owner::Impl(id), db.alias_type(alias), db[alias].decl.span);
                let bounds = db.assoc_bounds(assoc).iter().map(|bound| bound.substitute(&of.args));
                require_all(db, Owner::Impl(id), bounds, db[alias].decl.span);
            }
            None => stranger(&db[alias].decl),
        }
    }
    for (name, functions) in &given.functions {
        match declared.function(name) {
            Some(declaration) => signature::check(db, of, declaration, functions[0]),
            None => stranger(&db[functions[0]].decl),
        }
    }
    if !missing.is_empty() {
        let missing = hints::list(&missing);
        db.error("E0303", db[id].span, format!("this impl of `{trait_name}` lacks {missing}"));
    }
}
