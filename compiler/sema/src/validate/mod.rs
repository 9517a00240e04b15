//! Checks the items themselves: whatever no body's checking would come across.

mod attributes;
mod impls;
mod signature;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use udonc_syntax::ast::{self, ItemKind};
use udonc_syntax::{Diagnostic, Span};

pub(crate) use self::attributes::allowed_lints;
use crate::behaviour::inspector;
use crate::db::{Db, ModuleId, Origin, Owner, TraitId};
use crate::hints;
use crate::items::{AdtId, FieldId, FnId, FnKind, OpaqueId};
use crate::solve::{Cause, Reason, Solver};
use crate::ty::{Ty, TyKind};

/// Checks every item and body of the user's code.
pub(crate) fn user_code(db: &Db) {
    modules(db, &|module| !db.in_library(module));
    attributes::validate(db);
}

/// Checks every item and body of the library.
pub(crate) fn library(db: &Db) {
    modules(db, &|module| db.in_library(module));
}

pub(crate) fn modules(db: &Db, is_wanted: &dyn Fn(ModuleId) -> bool) {
    db.imports().filter(|&id| is_wanted(db[id].module)).for_each(|id| db.validate_import(id));
    for module in db.modules().filter(|&id| is_wanted(id)) {
        db.validate_names(module);
    }
    db.adts().filter(|&id| is_wanted(db[id].decl.module)).for_each(|id| adt(db, id));
    db.traits().filter(|&id| is_wanted(db[id].decl.module)).for_each(|id| trait_definition(db, id));
    for id in db.host_types().filter(|&id| is_wanted(db[id].decl.module)) {
        db.host_type(id);
        // A handle's bases are not written, so they cannot be wrong.
        if db[id].handle.is_none() {
            db.host_bases(id);
        }
    }
    db.impl_index();
    db.impls().filter(|&id| is_wanted(db[id].module)).for_each(|id| impls::validate(db, id));
    for id in db.aliases().filter(|&id| is_wanted(db[id].decl.module)) {
        if let ItemKind::TypeAlias(_) = db.item(&db[id].decl).kind {
            db.alias_type(id);
        }
    }
    db.fields().filter(|&id| is_wanted(db[id].decl.module)).for_each(|id| field(db, id));
    db.functions().filter(|&id| is_wanted(db[id].decl.module)).for_each(|id| function(db, id));
}

fn report_duplicates<'n>(db: &Db, names: impl Iterator<Item = &'n ast::Name>) {
    let mut seen = FxHashMap::default();
    for name in names.filter(|name| !name.is_missing()) {
        if let Some(first) = seen.insert(&name.text, name.span) {
            db.report(hints::duplicate(name.as_str(), first, name.span));
        }
    }
}

fn generics(db: &Db, owner: Owner) {
    db.predicates(owner);
    report_duplicates(db, db.written_generics(owner).0.iter().map(|param| &param.name));
}

/// Reports an associated type in `ty` that does not exist, or that stands for itself.
fn well_formed(db: &Db, owner: Owner, ty: &Ty, span: Span) {
    if !ty.contains(&mut |ty| matches!(ty.kind(), TyKind::Projection(..))) {
        return;
    }
    let mut solver = Solver::assuming(db, owner, db.predicates(owner));
    let ty = solver.normalize(ty, &Cause::new(span, Reason::Other));
    solver.solve();
    match solver.failures.first() {
        Some(failure) => db.report(solver.explain(failure)),
        None if !solver.table.is_settled(&ty) => db.report_cycle("this type", span),
        None => {}
    }
}

/// Whether an `impl Trait` in the function's result is defined by way of itself.
fn has_endless_result(db: &Db, id: FnId) -> bool {
    let mut reached = IndexSet::<OpaqueId>::new();
    let add = |ty: &Ty, reached: &mut IndexSet<OpaqueId>| {
        ty.walk(&mut |ty| {
            if let TyKind::Opaque(inner, _) = ty.kind() {
                reached.insert(*inner);
            }
        })
    };
    for (_, ty) in db.known_body(id).iter().flat_map(|body| &body.hidden_types) {
        add(ty, &mut reached);
    }
    let mut next = 0;
    while let Some(&opaque) = reached.get_index(next) {
        let function = db[opaque].function;
        if let Some(hidden) =
            db.written_body(function).and_then(|_| db.body(function)?.hidden_type(opaque))
        {
            add(hidden, &mut reached);
        }
        next += 1;
    }
    reached.iter().any(|&opaque| db[opaque].function == id)
}

fn holds_reference(ty: &Ty) -> bool {
    match ty.kind() {
        TyKind::Mut(_) => true,
        TyKind::Projection(..) => false,
        kind => kind.children().any(holds_reference),
    }
}

fn stored_reference(place: &str, span: Span) -> Diagnostic {
    Diagnostic::error("E0214", span, format!("{place} cannot hold a `&mut`"))
        .with_hint("keep an index instead, and pass the `&mut` to each function that needs it")
}

fn adt(db: &Db, id: AdtId) {
    let decl = &db[id].decl;
    let is_users = !db.in_library(decl.module);
    generics(db, Owner::Adt(id));
    report_duplicates(db, db[id].variants.iter().map(|variant| &variant.name));
    for (variant, types) in (0..).zip(db.member_types(id)) {
        let members = db.members(id, variant);
        report_duplicates(db, members.iter().map(|member| &member.name));
        for (member, ty) in members.iter().zip(types) {
            let span = db.ast(decl.module)[member.ty].span;
            well_formed(db, Owner::Adt(id), ty, span);
            if is_users && holds_reference(ty) {
                db.report(stored_reference("a struct or enum", span));
            }
        }
    }
    inspector::check_members(db, id);
    if db.is_infinite(id) {
        let error = Diagnostic::error(
            "E0305",
            decl.span,
            format!("`{}` contains itself, so it has no end", decl.name),
        );
        db.report(
            error.with_hint(format!("put the inner one in a `Box`, as in `Box<{}>`", decl.name)),
        );
    }
    let mut seen = FxHashMap::default();
    for (variant, value) in db[id].variants.iter().zip(db.discriminants(id)) {
        if let Some(first) = seen.insert(value, &variant.name) {
            let message =
                format!("`{}` and `{first}` both have the discriminant {value}", variant.name);
            db.report(
                Diagnostic::error("E0309", variant.name.span, message)
                    .with_secondary(first.span, "first here"),
            );
        }
    }
}

fn trait_definition(db: &Db, id: TraitId) {
    let decl = &db[id].decl;
    generics(db, Owner::Trait(id));
    db.supertraits(id);
    let is_earlier_in_cycle = |&other: &TraitId| {
        db[other].decl.span < decl.span && db.ancestor_traits(other).contains(&id)
    };
    if db.is_above_itself(id) && !db.ancestor_traits(id).iter().any(is_earlier_in_cycle) {
        db.report_cycle(&format!("the trait `{}`", decl.name), decl.span);
    }
    for &assoc in db.trait_members(id).types.values() {
        db.assoc_bounds(assoc);
        if let ItemKind::TypeAlias(ast::TypeAlias { ty: Some(_), .. }) =
            db.item(&db[assoc].decl).kind
        {
            db.error("E0113", db[assoc].decl.span, "an associated type cannot have a default");
        }
    }
}

fn field(db: &Db, id: FieldId) {
    let field = db.field(id);
    inspector::check_field(db, id);
    if holds_reference(&field.ty) {
        db.report(stored_reference("a field", field.span));
    } else if field.ty.contains(&mut |ty| matches!(ty.kind(), TyKind::Closure(..))) {
        db.report(hints::left_out(
            "closures that outlive their event",
            field.span,
            "write a function",
        ));
    } else if field.initialiser.is_none() && !field.is_public && !field.ty.is_error() {
        let error = Diagnostic::error(
            "E0113",
            field.span,
            format!("the field `{}` needs a value", field.name),
        );
        db.report(
            error.with_hint("give it one with `=`, or make it `pub` to set it in the inspector"),
        );
    }
}

fn function(db: &Db, id: FnId) {
    let definition = &db[id];
    let (item, span) = (db.item(&definition.decl), definition.decl.span);
    let function = db.function(id);
    if !matches!(definition.origin, Origin::Written | Origin::TraitItem(_) | Origin::Initialiser(_))
    {
        return;
    }
    generics(db, Owner::Fn(id));
    returned_reference(db, id);
    match (&function.kind, db.written_body(id)) {
        (FnKind::TraitItem | FnKind::Intrinsic(_), _) => {}
        (_, Some(_)) if db.is_away_from_cursor(item.span) => {}
        (_, Some(_)) => {
            db.body(id);
            if has_endless_result(db, id) {
                db.report_cycle(&format!("the type that `{}` gives", function.name), span);
            }
        }
        _ if function.in_library && item.attrs.has("event") => {}
        (FnKind::Constant, None) => {
            db.error("E0113", span, format!("`{}` needs a value", function.name))
        }
        (_, None) => db.error("E0113", span, format!("`{}` needs a body", function.name)),
    }
}

/// Only the library, and an impl of one of its traits such as `IndexMut`, may return a `&mut`.
fn returned_reference(db: &Db, id: FnId) {
    let (definition, function) = (&db[id], db.function(id));
    let ItemKind::Function(written) = &db.item(&definition.decl).kind else { return };
    let serves_library = matches!(definition.parent, Some(Owner::Impl(within))
        if db.impl_trait(within).is_some_and(|of| db.in_library(db[of].decl.module)));
    if let Some(result) = written.result
        && !function.in_library
        && !serves_library
        && holds_reference(&function.result)
    {
        let span = db.ast(definition.decl.module)[result].span;
        let error = Diagnostic::error("E0214", span, "a function cannot return a `&mut`");
        let hint = "return an index or a value, or make the change inside the function";
        db.report(error.with_hint(hint));
    }
}
