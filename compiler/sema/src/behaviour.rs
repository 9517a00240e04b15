//! What VRChat sees of the root file: its fields, handlers and entry points.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use udonc_syntax::ast::{self, ItemKind};
use udonc_syntax::{Diagnostic, Span};

use crate::db::{Db, Origin, Owner};
use crate::derive::Derive;
use crate::hints;
use crate::items::{AdtId, Behaviour, Entry, FnId};
use crate::solve::Solver;
use crate::ty::{Ty, TyKind};

/// The symbol that VRChat reads an event's result from.
const EVENT_RESULT: &str = "__returnValue";

/// Every body of the user's must have been checked.
pub(crate) fn collect(db: &Db) -> Behaviour {
    let root = db.root();
    let is_top_level = |&id: &FnId| {
        db[id].decl.module == root && db[id].parent.is_none() && db[id].origin == Origin::Written
    };
    let functions: Vec<_> = db.functions().filter(is_top_level).collect();
    let fields: Vec<_> = db.fields().collect();
    let is_behaviour = !fields.is_empty()
        || db.uses_this.get()
        || functions.iter().any(|&id| matches!(db.item(&db[id].decl).kind, ItemKind::Handler(_)));
    let entry = |id: FnId| match db.item(&db[id].decl) {
        ast::Item { kind: ItemKind::Handler(written), .. } => handler(db, id, written),
        ast::Item { kind: ItemKind::Function(written), .. } if written.name.text == "main" => {
            main(db, id)
        }
        item @ ast::Item {
            kind: ItemKind::Function(_),
            visibility: ast::Visibility::Public,
            ..
        } if is_behaviour => exported(db, id, item),
        _ => None,
    };
    let entries: Vec<_> = functions.into_iter().filter_map(entry).collect();
    report_clashes(db, &entries);
    for field in fields.iter().map(|&id| db.field(id)).filter(|field| field.is_public) {
        if !is_inspectable(db, &field.ty, &mut Vec::new()) {
            report_unheld(db, "a `pub let`", &field.ty, field.span);
        }
    }
    let path = &db[db[root].source].path;
    let stem = path.rsplit('/').next().unwrap_or(path).trim_end_matches(".ud");
    Behaviour {
        name: hints::pascal_case(stem).into(),
        fields,
        entries,
        update_order: update_order(db),
    }
}

fn update_order(db: &Db) -> i32 {
    let Some(meta) = db.ast(db.root()).attrs.get("update_order") else { return 0 };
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

fn event_export(db: &Db, event: FnId) -> SmolStr {
    let name = db.item(&db[event].decl).attrs.get("event").and_then(ast::Meta::string);
    name.expect("an event's declaration names its export").into()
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
            _ if name.text == "change" => db.report(hints::not_yet("`on change`", name.span)),
            Some(meant) => db.report(
                error.with_hint(format!("did you mean `{meant}`?")).with_fix(name.span, meant),
            ),
            None => db.report(error.with_hint("an event of your own is a `pub fn`")),
        }
        return None;
    };
    if let Some((span, problem)) = event_mismatch(db, id, event, written) {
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
        let hint = format!("write `on {name}({}){result}`", params.join(", "));
        db.report(Diagnostic::error("E0311", span, problem).with_hint(hint));
    }
    let ItemKind::Function(declared) = &db.item(&db[event].decl).kind else { return None };
    let symbol = |param: &ast::Param| {
        param
            .attrs
            .get("symbol")
            .and_then(ast::Meta::string)
            .expect("an event's parameter names its symbol")
            .into()
    };
    Some(Entry {
        export: event_export(db, event),
        function: id,
        param_symbols: declared.params.iter().take(written.params.len()).map(symbol).collect(),
        result_symbol: declared.result.map(|_| EVENT_RESULT.into()),
    })
}

fn event_mismatch(
    db: &Db,
    id: FnId,
    event: FnId,
    written: &ast::Handler,
) -> Option<(Span, String)> {
    let (ast, name) = (db.ast(db.root()), &written.name);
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
    let start = *db.events.borrow().get("start").expect("the library declares `start`");
    Some(Entry {
        export: event_export(db, start),
        function,
        param_symbols: Vec::new(),
        result_symbol: None,
    })
}

fn exported(db: &Db, id: FnId, item: &ast::Item) -> Option<Entry> {
    let (function, decl) = (db.function(id), &db[id].decl);
    let name = &decl.name;
    if !db.generics(Owner::Fn(id)).names.is_empty() {
        let error = Diagnostic::error(
            "E0313",
            decl.span,
            format!("`{name}` is an entry point, so it cannot be generic"),
        );
        db.report(error.with_hint("remove `pub`, if only this file calls it"));
        return None;
    }
    let has_result = !function.result.is_unit() && *function.result.kind() != TyKind::Never;
    let mut types =
        function.params.iter().map(|param| &param.ty).chain(has_result.then_some(&function.result));
    if let Some(ty) = types.find(|ty| !is_held(db, ty)) {
        report_unheld(db, "a `pub fn`", ty, decl.span);
    }
    let chosen = item.attrs.get("export_name").and_then(ast::Meta::string);
    let export: SmolStr = chosen.map_or_else(|| format!("_{name}").into(), SmolStr::from);
    if let Some((event, _)) =
        db.events.borrow().iter().find(|(_, event)| event_export(db, **event) == export)
    {
        let message =
            format!("`{name}` would be exported as `{export}`, which is the event `{event}`");
        db.report(
            Diagnostic::error("E0312", decl.span, message)
                .with_hint(format!("write `on {event}()`, or choose another name")),
        );
        return None;
    }
    if !export.starts_with('_') {
        let warning = Diagnostic::warning(
            "W0301",
            decl.span,
            format!("any player can call `{export}` over the network"),
        );
        db.report(warning.with_hint("a name that starts with `_` stays local"));
    }
    let symbol =
        |(index, param): (usize, &crate::Param)| format!("__{name}__{index}_{}", param.name).into();
    Some(Entry {
        export,
        function: id,
        param_symbols: function.params.iter().enumerate().map(symbol).collect(),
        result_symbol: has_result.then(|| format!("__{name}__result").into()),
    })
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
