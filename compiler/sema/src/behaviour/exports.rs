//! The names by which entries are called from outside.

use smol_str::SmolStr;
use udonc_syntax::ast::{self, ItemKind};

use crate::db::{Db, Origin, Owner, export_name};
use crate::items::{FnId, Remote};
use crate::ty::TyKind;

/// The symbol that VRChat reads an event's result from.
const EVENT_RESULT: &str = "__returnValue";

/// `id` is a handler, a `pub fn`, a trait's function, or one of an `extern behaviour`.
pub(crate) fn names(db: &Db, id: FnId) -> Remote {
    let item = db.item(&db[id].decl);
    match &item.kind {
        ItemKind::Handler(written) => {
            let event = db.events.borrow().get(&written.name.text).copied();
            let mut names = event_names(db, event.unwrap_or_else(|| start_event(db)));
            names.param_symbols.truncate(written.params.len());
            names
        }
        ItemKind::Function(written) if db[id].origin == Origin::Foreign => {
            foreign_names(db, id, item, written)
        }
        _ => own_names(db, id, item),
    }
}

pub(super) fn start_event(db: &Db) -> FnId {
    *db.events.borrow().get("start").expect("the library declares `start`")
}

pub(super) fn event_names(db: &Db, event: FnId) -> Remote {
    let item = db.item(&db[event].decl);
    let ItemKind::Function(declared) = &item.kind else {
        unreachable!("an event is declared as a function")
    };
    let named = |attrs: &ast::Attrs, key| {
        attrs.get(key).and_then(ast::Meta::string).expect("the library says").into()
    };
    Remote {
        export: named(&item.attrs, "event"),
        param_symbols: declared.params.iter().map(|param| named(&param.attrs, "symbol")).collect(),
        result_symbol: declared.result.map(|_| EVENT_RESULT.into()),
        is_event: true,
    }
}

/// A name that starts with `_` cannot be called over the network.
fn own_names(db: &Db, id: FnId, item: &ast::Item) -> Remote {
    let (function, name) = (db.function(id), &db[id].decl.name);
    let stem = match db[id].parent {
        Some(Owner::Trait(of)) => format!("{}__{name}", db[of].decl.name),
        _ => name.to_string(),
    };
    let params = function.params.iter().skip(usize::from(function.takes_self())).enumerate();
    Remote {
        export: export_name(
            &item.attrs,
            &if item.attrs.has("network") { stem.clone() } else { format!("_{stem}") },
        ),
        param_symbols: params
            .map(|(index, param)| format!("__{stem}__{index}_{}", param.name).into())
            .collect(),
        result_symbol: has_result(db, id).then(|| format!("__{stem}__result").into()),
        is_event: false,
    }
}

/// A result that is not named has UdonSharp's name.
fn foreign_names(db: &Db, id: FnId, item: &ast::Item, written: &ast::Function) -> Remote {
    let function = db.function(id);
    let export: SmolStr = export_name(&item.attrs, &db[id].decl.name);
    let params =
        written.params.iter().zip(function.params.iter().skip(usize::from(function.takes_self())));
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
    !result.is_unit() && *result.kind() != TyKind::Never && !db.waits(id)
}
