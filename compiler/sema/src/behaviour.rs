//! What VRChat sees of a file: its fields, handlers and entry points.

mod exports;
pub(crate) mod inspector;
mod network;
mod tests;

use rustc_hash::FxHashMap;
use udonc_syntax::ast::{self, ItemKind};
use udonc_syntax::{Diagnostic, Span};

pub(crate) use self::exports::names;
use self::exports::{event_names, has_result, start_event};
pub(crate) use self::network::interpolation;
use crate::db::{Db, Handle, ImplId, ModuleId, Origin, Owner};
use crate::derive::Derive;
use crate::file_names::type_name;
use crate::hints;
use crate::items::{AdtId, Behaviour, ChangeHandler, Entry, FnId, HostTypeId, Remote};
use crate::solve::Solver;
use crate::ty::{Ty, TyKind};

/// Describes the root file, and checks the other behaviours that it can reach.
pub(crate) fn collect(db: &Db) -> Behaviour {
    for id in db.host_types() {
        match db[id].handle {
            Some(Handle::File(file)) if file != db.root() => drop(describe(db, file)),
            Some(Handle::Foreign) => check_foreign(db, id),
            _ => {}
        }
    }
    for id in db.functions().filter(|&id| db[id].origin == Origin::Written && !db.is_entry(id)) {
        if let Some(meta) =
            db.item(&db[id].decl).attrs.get("network").filter(|_| db[id].parent.is_none())
        {
            db.report(Diagnostic::error(
                "E0324",
                meta.span,
                "only a behaviour's `pub fn`, or a trait's function, can be `#[network]`",
            ));
        }
    }
    Behaviour { tests: tests::collect(db), ..describe(db, db.root()) }
}

fn describe(db: &Db, file: ModuleId) -> Behaviour {
    let own = db.behaviour_of(file);
    let fields: Vec<_> = db
        .fields()
        .filter(|&id| db[id].decl.module == file && db.is_of_behaviour(&db[id].decl))
        .collect();
    for field in fields.iter().map(|&id| db.field(id)).filter(|field| field.is_public) {
        if db.check_size(&field.ty, field.span) && !is_inspectable(db, &field.ty, &mut Vec::new()) {
            report_unheld(db, "a `pub let`", &field.ty, field.span);
        }
    }
    let sync_mode = network::sync_mode(db, file);
    network::check_fields(db, &fields, sync_mode);

    let (mut entries, mut change_handlers) = (Vec::new(), Vec::new());
    let is_top_level = |&id: &FnId| {
        db[id].decl.module == file && db[id].parent.is_none() && db[id].origin == Origin::Written
    };
    for id in db.functions().filter(is_top_level) {
        match &db.item(&db[id].decl).kind {
            ItemKind::Handler(written) if written.name.text == "change" => {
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
    report_clashes(db, &entries);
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

fn check_foreign(db: &Db, id: HostTypeId) {
    db.remote_member(&Ty::new(TyKind::Host(id)), |members| {
        for field in
            members.fields.values().map(|&it| db.field(it)).filter(|it| !is_held(db, &it.ty))
        {
            report_unheld(db, "an `extern behaviour`", &field.ty, field.span);
        }
        members
            .functions
            .values()
            .flatten()
            .for_each(|&function| check_held(db, function, "an `extern behaviour`"));
        Some(())
    });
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
    let order = match meta.args() {
        [
            ast::MetaArg::Value(ast::MetaValue {
                negative,
                literal: ast::Literal::Int { value, .. },
                ..
            }),
        ] => i64::try_from(*value)
            .ok()
            .and_then(|size| i32::try_from(if *negative { -size } else { size }).ok()),
        _ => None,
    };
    order.unwrap_or_else(|| {
        db.report(Diagnostic::error(
            "E0113",
            meta.span,
            "`update_order` takes one `i32`, as in `#![update_order(-1)]`",
        ));
        0
    })
}

fn handler(db: &Db, id: FnId, written: &ast::Handler) -> Option<Entry> {
    let (name, events) = (&written.name, db.events.borrow());
    let Some(&event) = events.get(&name.text) else {
        let error = Diagnostic::error("E0310", name.span, format!("there is no event `{name}`"));
        let bare =
            name.text.strip_prefix("on_").or(name.text.strip_prefix("On")).unwrap_or(name.as_str());
        let meant = events
            .contains_key(bare)
            .then(|| bare.into())
            .or_else(|| hints::nearest(bare, events.keys().cloned()));
        match meant {
            _ if name.is_missing() => {}
            Some(meant) => db.report(
                error.with_hint(format!("did you mean `{meant}`?")).with_fix(name.span, meant),
            ),
            None => db.report(error.with_hint("an event of your own is a `pub fn`")),
        }
        return None;
    };
    if let Some(error) = hidden_event_type(db, id, event, written) {
        db.report(error);
    } else if let Some((span, problem)) = event_mismatch(db, id, event, written) {
        let (declared, printer) = (db.function(event), db.printer(Owner::Fn(event)));
        let params: Vec<_> = declared
            .params
            .iter()
            .map(|param| format!("{}: {}", param.name, printer.ty(&param.ty)))
            .collect();
        let result = if declared.result.is_unit() {
            String::new()
        } else {
            format!(" -> {}", printer.ty(&declared.result))
        };
        let header = format!("{name}({}){result}", params.join(", "));
        let mut error =
            Diagnostic::error("E0311", span, problem).with_hint(format!("write `on {header}`"));
        let ast = db.ast(db[id].decl.module);
        // The body may use the names that the parameters have been given.
        let own_names = written.params.iter().map(|param| db.text(ast[param.pat].span));
        let params = own_names.zip(&declared.params);
        let params: Vec<_> =
            params.map(|(name, param)| format!("{name}: {}", printer.ty(&param.ty))).collect();
        if ast[ast.body(written.body)].span.start > name.span.end {
            let replaced = name.span.after().to(ast[ast.body(written.body)].span.before());
            error = error.with_fix(replaced, format!("({}){result} ", params.join(", ")));
        }
        db.report(error);
    }
    Some(entry(names(db, id), runner(db, id, None)))
}

/// A parameter whose type has the right name, but is the user's own: `Player` in `player.ud`.
fn hidden_event_type(db: &Db, id: FnId, event: FnId, written: &ast::Handler) -> Option<Diagnostic> {
    let (ast, printer) = (db.ast(db[id].decl.module), db.printer(Owner::Fn(id)));
    let types = db.function(id).params.iter().zip(&db.function(event).params);
    written.params.iter().zip(types).find_map(|(param, (found, wanted))| {
        let (span, name) = (ast[param.ty?].span, printer.ty(&wanted.ty));
        (found.ty != wanted.ty && printer.ty(&found.ty) == name).then(|| {
            let message = format!("your own `{name}` hides the one that `{}` gives", written.name);
            let hint = "rename your type; a behaviour has the name of its file";
            Diagnostic::error("E0311", span, message).with_hint(hint)
        })
    })
}

fn event_mismatch(
    db: &Db,
    id: FnId,
    event: FnId,
    written: &ast::Handler,
) -> Option<(Span, String)> {
    let (ast, name) = (db.ast(db[id].decl.module), &written.name);
    let (given, declared, printer) =
        (db.function(id), db.function(event), db.printer(Owner::Fn(id)));
    let differ = |found: &Ty, wanted: &Ty| !Solver::new(db).table.unify(found, wanted);
    for (index, (param, found)) in written.params.iter().zip(&given.params).enumerate() {
        let Some(wanted) = declared.params.get(index) else {
            return Some((
                ast[param.pat].span,
                format!("`{name}` has {}", hints::count(declared.params.len(), "parameter")),
            ));
        };
        match param.ty {
            None => return Some((ast[param.pat].span, "this parameter needs its type".to_owned())),
            Some(ty) if differ(&found.ty, &wanted.ty) => {
                return Some((
                    ast[ty].span,
                    format!(
                        "`{name}` gives `{}` here, not `{}`",
                        printer.ty(&wanted.ty),
                        printer.ty(&found.ty)
                    ),
                ));
            }
            Some(_) => {}
        }
    }
    differ(&given.result, &declared.result).then(|| {
        let problem = if declared.result.is_unit() {
            "has no result".to_owned()
        } else {
            format!("must give `{}`", printer.ty(&declared.result))
        };
        (written.result.map_or(name.span, |ty| ast[ty].span), format!("`{name}` {problem}"))
    })
}

fn main(db: &Db, id: FnId) -> Option<Entry> {
    let (signature, decl) = (db.function(id), &db[id].decl);
    let is_plain = signature.params.is_empty() && db.generics(Owner::Fn(id)).names.is_empty();
    let function = match db.as_lang(&signature.result, "Result") {
        _ if signature.result.has_error() => id,
        None if is_plain
            && (signature.result.is_unit() || *signature.result.kind() == TyKind::Never) =>
        {
            id
        }
        Some([_, error])
            if is_plain && Solver::new(db).may_hold(&Derive::Debug.trait_ref(db, error)) =>
        {
            db.add_fn(decl.clone(), None, Origin::Main(id))
        }
        _ => {
            let message =
                "`main` takes nothing, and gives nothing or a `Result` whose error has `Debug`";
            db.report(Diagnostic::error("E0311", decl.span, message));
            return None;
        }
    };
    Some(entry(event_names(db, start_event(db)), runner(db, function, None)))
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
    let network_rate = network::rate(db, id);
    if !export.starts_with('_') && network_rate.is_none() {
        let warning = Diagnostic::warning(
            "W0301",
            decl.span,
            format!("any player can call `{export}` over the network"),
        );
        db.report(warning.with_hint("a name that starts with `_` stays local"));
    }
    Some(Entry { network_rate, ..entry(names, function) })
}

fn check_held(db: &Db, id: FnId, what: &str) {
    let function = db.function(id);
    let mut types = function
        .params
        .iter()
        .map(|param| &param.ty)
        .chain(has_result(db, id).then_some(&function.result));
    if let Some(ty) = types.find(|ty| !is_held(db, ty)) {
        report_unheld(db, what, ty, db[id].decl.span);
    }
}

fn report_clashes(db: &Db, entries: &[Entry]) {
    let mut seen = FxHashMap::default();
    for entry in entries {
        let decl = &db[entry.function].decl;
        let is_handler = matches!(db.item(decl).kind, ItemKind::Handler(_));
        match seen.insert(&entry.export, decl) {
            // Two functions of one name have been reported as that.
            Some(first) if first.name == decl.name && !is_handler => {}
            Some(first) => {
                let message = match first.name == decl.name {
                    true => format!("the event `{}` is handled twice", decl.name),
                    false => format!(
                        "`{}` and `{}` are both exported as `{}`",
                        first.name, decl.name, entry.export
                    ),
                };
                db.report(
                    Diagnostic::error("E0312", decl.span, message)
                        .with_secondary(first.span, "first here"),
                );
            }
            None => {}
        }
    }
}

fn report_unheld(db: &Db, what: &str, ty: &Ty, span: Span) {
    let shown = crate::display::Printer { db, owner: None, table: None }.ty(ty);
    let hint = match db.as_lang(ty, "Vec") {
        Some(_) => "use an array, `[T]`, or remove `pub`",
        None => {
            "use numbers, strings, host types, enums without payloads and arrays of these, or remove `pub`"
        }
    };
    db.report(
        Diagnostic::error(
            "E0313",
            span,
            format!("{what} cannot use `{shown}`, which the host cannot hold"),
        )
        .with_hint(hint),
    );
}

/// Whether one variable of the host can hold a `ty`.
fn is_held(db: &Db, ty: &Ty) -> bool {
    match ty.kind() {
        TyKind::Error => true,
        TyKind::Array(element, _) | TyKind::Slice(element) => is_held(db, element),
        TyKind::Adt(id, _) => {
            let is_nullable = |args: &[Ty]| {
                args[0].is_error() || db.host_kind(&args[0]) == Some(crate::HostKind::Class)
            };
            db.is_plain_enum(*id) || db.as_lang(ty, "Option").is_some_and(is_nullable)
        }
        _ => db.udon_type(ty).is_some(),
    }
}

fn is_inspectable(db: &Db, ty: &Ty, outer: &mut Vec<AdtId>) -> bool {
    match ty.kind() {
        TyKind::Array(element, _) => is_inspectable(db, element, outer),
        TyKind::Adt(id, args)
            if !db[*id].is_enum && !db.in_library(db[*id].decl.module) && !outer.contains(id) =>
        {
            outer.push(*id);
            let are_all = db.member_types(*id)[0]
                .iter()
                .all(|member| is_inspectable(db, &member.substitute(args), outer));
            outer.pop();
            are_all
        }
        _ => is_held(db, ty),
    }
}
