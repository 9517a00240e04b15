//! The names by which entries are called from outside.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use udonc_syntax::Diagnostic;
use udonc_syntax::ast::{self, ItemKind};

use crate::attrs::export_name;
use crate::db::{Db, Origin, Owner};
use crate::items::{Entry, FieldId, FnId, Remote};

/// The symbol that VRChat reads an event's result from.
const EVENT_RESULT: &str = "__returnValue";

/// How the entries and the symbols begin that the compiler adds.
const RESERVED_PREFIXES: [&str; 2] = ["_udonc_", "__udonc_"];

/// `id` is a handler, a `pub fn`, a trait's function, or one of an `extern behaviour`.
pub(crate) fn names(db: &Db, id: FnId) -> Remote {
    let item = db.item(&db[id].decl);
    match &item.kind {
        ItemKind::Handler(written) => {
            let event = db.event(written.name.as_str());
            let mut names = event_names(db, event.unwrap_or_else(|| start_event(db)));
            names.param_symbols.truncate(written.params.len());
            names
        }
        ItemKind::Function(written) if db[id].origin == Origin::Foreign => {
            foreign_names(db, id, item, written)
        }
        ItemKind::Function(written) => own_names(db, id, item, written),
        _ => unreachable!("an entry is a handler or a function"),
    }
}

pub(super) fn start_event(db: &Db) -> FnId {
    db.event("start").expect("the library declares `start`")
}

pub(super) fn event_names(db: &Db, event: FnId) -> Remote {
    let item = db.item(&db[event].decl);
    let ItemKind::Function(declared) = &item.kind else {
        unreachable!("an event is declared as a function")
    };
    let named = |attrs: &ast::Attrs, key| {
        attrs
            .get(key)
            .and_then(ast::Meta::string)
            .expect("an event and its parameters have their symbols")
            .into()
    };
    Remote {
        export: named(&item.attrs, "event"),
        param_symbols: declared.params.iter().map(|param| named(&param.attrs, "symbol")).collect(),
        result_symbol: declared.result.map(|_| EVENT_RESULT.into()),
        is_event: true,
    }
}

/// A name that starts with `_` cannot be called over the network.
fn own_names(db: &Db, id: FnId, item: &ast::Item, written: &ast::Function) -> Remote {
    let (function, name) = (db.function(id), &db[id].decl.name);
    let stem = match db[id].parent {
        Some(Owner::Trait(of)) => format!("{}__{name}", db[of].decl.name),
        _ => name.to_string(),
    };
    let params = function.explicit_params().iter();
    Remote {
        export: export_name(
            &item.attrs,
            &if item.attrs.has("network") { stem.clone() } else { format!("_{stem}") },
        ),
        param_symbols: params
            .zip(&written.params)
            .enumerate()
            .map(|(index, (param, written))| {
                export_name(&written.attrs, &format!("__{stem}__{index}_{}", param.name))
            })
            .collect(),
        result_symbol: has_result(db, id)
            .then(|| export_name(&written.result_attrs, &format!("__{stem}__result"))),
        is_event: false,
    }
}

/// A result that is not named has UdonSharp's name.
fn foreign_names(db: &Db, id: FnId, item: &ast::Item, written: &ast::Function) -> Remote {
    let function = db.function(id);
    let export: SmolStr = export_name(&item.attrs, &db[id].decl.name);
    let params = written.params.iter().zip(function.explicit_params().iter());
    Remote {
        param_symbols: params
            .map(|(written, param)| export_name(&written.attrs, &param.name))
            .collect(),
        result_symbol: has_result(db, id)
            .then(|| export_name(&written.result_attrs, &format!("__0_{export}__ret"))),
        export,
        is_event: false,
    }
}

pub(super) fn has_result(db: &Db, id: FnId) -> bool {
    let result = &db.function(id).result;
    !result.is_unit() && !result.is_never() && !db.waits(id)
}

/// A parameter or a result that shared a symbol would overwrite what else is kept there.
pub(super) fn report_shared_symbols(db: &Db, fields: &[FieldId], entries: &[Entry]) {
    let mut owners: FxHashMap<_, _> =
        fields.iter().map(|&id| (&db[id].decl.name, &db[id].decl)).collect();
    for entry in entries {
        let decl = &db[entry.function].decl;
        let ItemKind::Function(written) = &db.item(decl).kind else { continue };
        let attrs = written.params.iter().map(|param| &param.attrs).chain([&written.result_attrs]);
        let symbols = entry.param_symbols.iter().chain(&entry.result_symbol);
        for (symbol, _) in symbols.zip(attrs).filter(|(_, attrs)| attrs.has("export_name")) {
            if let Some(first) = owners.insert(symbol, decl) {
                let message = format!("the symbol `{symbol}` is used twice");
                let error = Diagnostic::error("E0312", decl.span, message);
                db.report(error.with_secondary(first.span, "first here"));
            }
        }
    }
}

/// Keeping the whole prefix lets a later compiler add entries and symbols without breaking a program.
pub(super) fn report_reserved(db: &Db, fields: &[FieldId], entries: &[Entry]) {
    let of_fields = fields.iter().map(|&id| (&db[id].decl.name, &db[id].decl));
    let of_entries = entries.iter().flat_map(|entry| {
        let names = [&entry.export].into_iter().chain(&entry.param_symbols);
        names.chain(&entry.result_symbol).map(|name| (name, &db[entry.function].decl))
    });
    let mut reserved: Vec<_> = of_fields.chain(of_entries).collect();
    reserved.retain(|(name, _)| RESERVED_PREFIXES.iter().any(|it| name.starts_with(it)));
    reserved.dedup_by_key(|(_, decl)| decl.span);
    for (name, decl) in reserved {
        let message = format!("`{name}` is among the names that udonc keeps for itself");
        let hint = "choose a name that does not start with `udonc_`";
        db.report(Diagnostic::error("E0312", decl.span, message).with_hint(hint));
    }
}

pub(super) fn report_clashes(db: &Db, entries: &[Entry]) {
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
