//! Questions about generic items whose arguments are known.

use super::{Obligation, Selection, Solver};
use crate::db::{Db, Handle, Origin, Owner, TraitRef};
use crate::items::{FnId, OpaqueId};
use crate::ty::{Generics, Ty, TyKind};

/// `ty` without associated types and `impl Trait` results. What cannot be worked out is an error type.
pub(crate) fn reveal(db: &Db, ty: &Ty) -> Ty {
    Solver { reveals: true, ..Solver::new(db) }.normalize_fully(ty).unwrap_or_else(Ty::error)
}

/// Like [`reveal`], but leaves a type that depends on generic parameters as it is.
pub(crate) fn reveal_if_known(db: &Db, ty: &Ty) -> Ty {
    let is_generic = ty.contains(&mut |ty| matches!(ty.kind(), TyKind::Param(_)));
    if is_generic || ty.is_concrete() { ty.clone() } else { reveal(db, ty) }
}

/// What an `impl Trait` result stands for: what its function gives, or what the impl's is declared to.
pub(super) fn hidden_type(db: &Db, id: OpaqueId, args: &Generics) -> Option<Ty> {
    fn counterpart<'t>(id: OpaqueId, declared: &Ty, given: &'t Ty) -> Option<&'t Ty> {
        match declared.kind() {
            TyKind::Opaque(found, _) if *found == id => Some(given),
            kind => kind
                .children()
                .zip(given.kind().children())
                .find_map(|(declared, given)| counterpart(id, declared, given)),
        }
    }
    let function = db[id].function;
    if !matches!(db[function].origin, Origin::TraitItem(_)) {
        return Some(db.body(function)?.hidden_type(id)?.substitute(args));
    }
    let (given, args) = resolve(db, function, &args.iter().map(|ty| reveal(db, ty)).collect())?;
    Some(
        counterpart(id, &db.function(function).result, &db.function(given).result)?
            .substitute(&args),
    )
}

/// The function that a call of `id` with these arguments runs, and its arguments.
pub(crate) fn resolve(db: &Db, id: FnId, generics: &Generics) -> Option<(FnId, Generics)> {
    let (Origin::TraitItem(default), Some(Owner::Trait(of_trait))) = (db[id].origin, db[id].parent)
    else {
        return Some((id, generics.clone()));
    };
    let (trait_args, own_args) = generics.split_at(db.generics(Owner::Fn(id)).inherited);
    let goal = TraitRef { id: of_trait, args: trait_args.into() };
    let obligation = Obligation::unplaced(goal.clone());
    let mut solver = Solver { reveals: true, ..Solver::new(db) };
    let name = &db[id].decl.name;
    let Selection::Impl(found, args) = solver.select(&goal, &obligation) else {
        let plain_copy = if name == "clone" { "same_value" } else { "same_value_into" };
        return (db.library_trait_name(of_trait) == "Clone")
            .then(|| (db.lang_fn(plain_copy), generics.clone()));
    };
    // The handle may refer to any instance, and only that one has its fields.
    if let (Some(Handle::File(_)), Some(&handle)) =
        (db.handle(&generics[0]), db[of_trait].handle.get())
        && db.function(id).takes_self()
        && let Some(members) = db.remote_members(&Ty::new(TyKind::Host(handle)))
        && let Some(remote) = members.function(name)
    {
        return Some((remote, [].into()));
    }
    let Some(function) = db.impl_members(found).function(name) else {
        return Some((default?, generics.clone()));
    };
    if args.iter().any(|ty| !solver.table.is_settled(ty)) {
        solver.require_nested(found, &args, &obligation);
        solver.solve();
    }
    let all: Generics =
        args.iter().map(|ty| solver.table.resolve(ty)).chain(own_args.iter().cloned()).collect();
    all.iter().all(|ty| solver.table.is_settled(ty)).then_some((function, all))
}
