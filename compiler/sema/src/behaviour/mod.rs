//! What VRChat sees of a file: its fields, handlers and entry points.

mod boundary;
mod exports;
mod handlers;
pub(crate) mod inspector;
mod network;
mod test_functions;

use udonc_syntax::Diagnostic;
use udonc_syntax::ast::{self, ItemKind};

use self::boundary::{check_foreign, check_held, check_public_field};
pub(crate) use self::exports::names;
use self::exports::{event_names, start_event};
use self::handlers::handler;
pub(crate) use self::network::interpolation;
use crate::attrs::integer;
use crate::db::{Db, Handle, ImplId, ModuleId, Origin, Owner, is_change_handler};
use crate::derive::Derive;
use crate::file_names::type_name;
use crate::items::{Behaviour, ChangeHandler, Entry, FnId, Remote};
use crate::solve::Solver;

/// Describes the root file, and checks the other behaviours that it can reach.
pub(crate) fn collect(db: &Db) -> Behaviour {
    for id in db.host_types() {
        match db[id].handle {
            Some(Handle::File(file)) if file != db.root() => _ = describe(db, file),
            Some(Handle::Foreign) => check_foreign(db, id),
            _ => {}
        }
    }
    network::report_misplaced(db);
    Behaviour { tests: test_functions::collect(db), ..describe(db, db.root()) }
}

fn describe(db: &Db, file: ModuleId) -> Behaviour {
    let own = db.behaviour_of(file);
    let fields: Vec<_> = db.behaviour_fields(file).collect();
    for field in fields.iter().map(|&id| db.field(id)).filter(|field| field.is_public) {
        check_public_field(db, field);
    }
    let sync_mode = network::sync_mode(db, file);
    network::check_fields(db, &fields, sync_mode);

    let (mut entries, mut change_handlers) = (Vec::new(), Vec::new());
    let is_top_level = |&id: &FnId| {
        db[id].decl.module == file && db[id].parent.is_none() && db[id].origin == Origin::Written
    };
    for id in db.functions().filter(is_top_level) {
        match &db.item(&db[id].decl).kind {
            ItemKind::Handler(written) if is_change_handler(written) => {
                let field = db.watched_field(&db[id].decl, written);
                change_handlers.extend(
                    field.map(|field| ChangeHandler { field, function: runner(db, id, None) }),
                );
            }
            ItemKind::Handler(written) => entries.extend(handler(db, id, written)),
            ItemKind::Function(written) if written.name.text == "main" => {
                entries.extend(main(db, id))
            }
            _ if db.is_entry(id) => entries.extend(exported(db, id, None)),
            _ => {}
        }
    }
    let impls = own.map(|own| db.behaviour_impls(own)).unwrap_or_default();
    entries.extend(impls.iter().flat_map(|&within| trait_entries(db, file, within)));
    exports::report_clashes(db, &entries);
    exports::report_reserved(db, &fields, &entries);
    report_cfg(db, &entries);
    exports::report_shared_symbols(db, &fields, &entries);
    Behaviour {
        name: type_name(&db[db[file].source].path).into(),
        is_behaviour: own.is_some(),
        traits: impls
            .iter()
            .filter_map(|&it| Some(db[db.impl_trait(it)?].decl.name.clone()))
            .collect(),
        fields,
        entries,
        change_handlers,
        tests: Vec::new(),
        update_order: update_order(db, file),
        sync_mode,
    }
}

fn trait_entries(db: &Db, file: ModuleId, within: ImplId) -> Vec<Entry> {
    if db[db[within].module].source != db[file].source {
        let error = Diagnostic::error(
            "E0326",
            db[within].span,
            "a behaviour's traits are implemented in its own file",
        );
        db.report(error.with_hint("their functions become its entry points"));
    }
    let functions = db
        .impl_trait(within)
        .into_iter()
        .flat_map(|of| db.trait_members(of).functions.values().flatten());
    functions
        .filter(|&&id| !db.is_constant(id))
        .filter_map(|&id| exported(db, id, Some(within)))
        .collect()
}

/// The function that the host runs for `id`.
fn runner(db: &Db, id: FnId, within: Option<ImplId>) -> FnId {
    if within.is_none() && !db.waits(id) {
        return id;
    }
    db.add_fn(db[id].decl.clone(), None, Origin::Entry(id, within))
}

fn entry(names: Remote, function: FnId) -> Entry {
    Entry {
        param_symbols: names.param_symbols,
        result_symbol: names.result_symbol,
        is_event: names.is_event,
        ..Entry::plain(names.export, function)
    }
}

fn update_order(db: &Db, file: ModuleId) -> i32 {
    let Some(meta) = db.ast(file).attrs.get("update_order") else { return 0 };
    let order = if let [ast::MetaArg::Value(value)] = meta.args() { integer(value) } else { None };
    order.unwrap_or_else(|| {
        db.error(
            "E0113",
            meta.span,
            "`update_order` takes one `i32`, as in `#![update_order(-1)]`",
        );
        0
    })
}

fn main(db: &Db, id: FnId) -> Option<Entry> {
    let (signature, decl) = (db.function(id), &db[id].decl);
    let is_plain = signature.params.is_empty() && db.generics(Owner::Fn(id)).names.is_empty();
    let function = match db.as_lang(&signature.result, "Result") {
        _ if signature.result.has_error() => id,
        None if is_plain && (signature.result.is_unit() || signature.result.is_never()) => id,
        Some([_, error])
            if is_plain && Solver::new(db).may_hold(&Derive::Debug.trait_ref(db, error)) =>
        {
            db.add_fn(decl.clone(), None, Origin::Main(id))
        }
        _ => {
            let message =
                "`main` takes nothing, and gives nothing or a `Result` whose error has `Debug`";
            db.error("E0311", decl.span, message);
            return None;
        }
    };
    Some(entry(event_names(db, start_event(db)), runner(db, function, None)))
}

/// An entry point is in every build. A handler's attributes are checked with all the others.
fn report_cfg(db: &Db, entries: &[Entry]) {
    let items = entries.iter().map(|entry| db.item(&db[entry.function].decl));
    let functions = items.filter(|item| matches!(item.kind, ItemKind::Function(_)));
    for cfg in functions.filter_map(|item| item.attrs.get("cfg")) {
        db.report(crate::hints::cfg_in_a_build(cfg.span));
    }
}

/// A `pub fn`, or a function of the trait that `within` implements.
fn exported(db: &Db, id: FnId, within: Option<ImplId>) -> Option<Entry> {
    let decl = &db[id].decl;
    let name = &decl.name;
    if !db.can_be_remote(id) {
        let error = Diagnostic::error(
            "E0313",
            decl.span,
            format!("`{name}` is an entry point, so it cannot be generic"),
        );
        db.report(error.with_hint("make it a private function of the file, if only that calls it"));
        return None;
    }
    let (function, names) = (runner(db, id, within), names(db, id));
    check_held(db, function, "an entry point");
    let export = &names.export;
    if let Some((event, _)) =
        db.events.borrow().iter().find(|(_, event)| event_names(db, **event).export == *export)
    {
        let message =
            format!("`{name}` would be exported as `{export}`, which is the event `{event}`");
        db.report(
            Diagnostic::error("E0312", decl.span, message)
                .with_hint(format!("write `on {event}()`, or choose another name")),
        );
        return None;
    }
    Some(Entry { network_rate: network::rate(db, id), ..entry(names, function) })
}
