//! Checks that an `on` names one of VRChat's events, and has its parameters and result.

use udonc_syntax::{Diagnostic, Span, ast};

use super::{entry, names, runner};
use crate::db::{Db, Owner};
use crate::hints;
use crate::items::{Entry, FnId};
use crate::solve::Solver;
use crate::ty::Ty;

pub(super) fn handler(db: &Db, id: FnId, written: &ast::Handler) -> Option<Entry> {
    let name = &written.name;
    let Some(event) = db.event(name.as_str()) else {
        if !name.is_missing() {
            db.report(unknown_event(db, name));
        }
        return None;
    };
    if let Some(error) = hidden_event_type(db, id, event, written) {
        db.report(error);
    } else if let Some((span, problem)) = event_mismatch(db, id, event, written) {
        db.report(with_header(db, Diagnostic::error("E0311", span, problem), id, event, written));
    }
    Some(entry(names(db, id), runner(db, id, None)))
}

fn unknown_event(db: &Db, name: &ast::Name) -> Diagnostic {
    let (events, text) = (db.events.borrow(), name.as_str());
    let bare = text.strip_prefix("on_").or(text.strip_prefix("On")).unwrap_or(text);
    let exact = events.contains_key(bare).then(|| bare.into());
    let error = Diagnostic::error("E0310", name.span, format!("there is no event `{name}`"));
    match exact.or_else(|| hints::nearest(bare, events.keys().cloned())) {
        Some(meant) => {
            error.with_hint(format!("did you mean `{meant}`?")).with_fix(name.span, meant)
        }
        None => error.with_hint("an event of your own is a `pub fn`"),
    }
}

/// Adds the header that the event has, as a hint and as a fix.
fn with_header(
    db: &Db,
    error: Diagnostic,
    id: FnId,
    event: FnId,
    written: &ast::Handler,
) -> Diagnostic {
    let (declared, printer) = (db.function(event), db.printer(Owner::Fn(event)));
    let header = |names: Vec<&str>| {
        let params = names.iter().zip(&declared.params);
        let params: Vec<_> =
            params.map(|(name, param)| format!("{name}: {}", printer.ty(&param.ty))).collect();
        let mut header = format!("({})", params.join(", "));
        if !declared.result.is_unit() {
            header += &format!(" -> {}", printer.ty(&declared.result));
        }
        header
    };
    let (ast, name) = (db.ast(db[id].decl.module), &written.name);
    let usual = header(declared.params.iter().map(|param| param.name.as_str()).collect());
    let error = error.with_hint(format!("write `on {name}{usual}`"));
    let body = ast[ast.body(written.body)].span;
    if body.start <= name.span.end {
        return error;
    }
    // The body may use the names that the parameters have been given.
    let own = header(written.params.iter().map(|param| db.text(ast[param.pat].span)).collect());
    error.with_fix(name.span.after().to(body.before()), own + " ")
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
