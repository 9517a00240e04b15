//! Functions, constants and types that cannot be reached from anything that is in use.
//!
//! An item uses what is mentioned inside its span. What is public, is a handler or a test, or
//! belongs to a trait is in use, and so is what is mentioned outside all these items.

use rustc_hash::{FxHashMap, FxHashSet};
use udonc_syntax::Span;
use udonc_syntax::ast::{self, ItemKind};

use super::lint::{Lint, Report, encloses};
use crate::db::{Db, Decl, Origin, Owner, Res};
use crate::typed::ExprKind;
use crate::{Checked, TyKind};

struct Item<'a> {
    res: Res,
    decl: &'a Decl,
    span: Span,
    kind: &'static str,
}

/// Gives the items that it reports.
pub(super) fn check(checked: &Checked, report: &mut Report) -> FxHashSet<Res> {
    let mut items = candidates(&checked.db);
    items.retain(|item| may_be_unused(checked, item.decl));
    items.sort_by_key(|item| item.span);

    let mut uses: FxHashMap<Option<Res>, Vec<Res>> = FxHashMap::default();
    for (res, span) in mentions(checked) {
        let before = &items[..items.partition_point(|item| item.span.before() <= span)];
        let user = before.iter().rfind(|item| encloses(item.span, span));
        uses.entry(user.map(|item| item.res)).or_default().push(res);
    }
    let mut dead: FxHashSet<Res> = items.iter().map(|item| item.res).collect();
    let mut pending = uses.remove(&None).unwrap_or_default();
    while let Some(res) = pending.pop() {
        dead.remove(&res);
        pending.extend(uses.remove(&Some(res)).unwrap_or_default());
    }
    for Item { decl, kind, .. } in items.iter().filter(|item| dead.contains(&item.res)) {
        let message = format!("{kind} `{}` is never used", decl.name);
        report.warn(Lint::DEAD_CODE, decl.span, message, |warning| warning);
    }
    dead
}

fn candidates(db: &Db) -> Vec<Item<'_>> {
    let is_in_trait = |owner| match db.parent(owner) {
        Some(Owner::Impl(within)) => db.impl_trait(within).is_some(),
        parent => parent.is_some(),
    };
    let is_users = |decl: &Decl| !db.in_library(decl.module);
    let functions = db
        .functions()
        .filter(|&id| is_users(&db[id].decl) && db[id].origin == Origin::Written)
        .filter(|&id| !is_in_trait(Owner::Fn(id)))
        .map(|id| (Res::Fn(id), &db[id].decl));
    let aliases = db
        .aliases()
        .filter(|&id| is_users(&db[id].decl) && !is_in_trait(Owner::Alias(id)))
        .filter(|&id| matches!(db.item(&db[id].decl).kind, ItemKind::TypeAlias(_)))
        .map(|id| (Res::Alias(id), &db[id].decl));
    let adts = db.adts().map(|id| (Res::Adt(id), &db[id].decl)).filter(|(_, decl)| is_users(decl));
    let item = |(res, decl)| {
        let written = db.item(decl);
        let kind = match &written.kind {
            ItemKind::Function(function) if function.name.text != "main" => "function",
            ItemKind::Const(_) => "constant",
            ItemKind::Struct(_) => "struct",
            ItemKind::Enum(_) => "enum",
            ItemKind::TypeAlias(_) => "type",
            _ => return None,
        };
        Some(Item { res, decl, span: written.span, kind })
    };
    functions.chain(aliases).chain(adts).filter_map(item).collect()
}

/// Whether the item is private, and nothing says that it is meant to stand alone.
pub(super) fn may_be_unused(checked: &Checked, decl: &Decl) -> bool {
    let item = checked.db.item(decl);
    item.visibility == ast::Visibility::Private
        && !item.attrs.has("test")
        && !decl.name.starts_with('_')
        && !Lint::DEAD_CODE.is_allowed(checked, decl.span)
}

/// Paths and calls of methods. Having an `impl` is no use of a type.
fn mentions(checked: &Checked) -> Vec<(Res, Span)> {
    let db = &checked.db;
    let own_impls = db.impls().map(|id| &db[id]).filter(|it| !db.in_library(it.module));
    let subjects: FxHashSet<Span> = own_impls
        .filter_map(|it| match &db.ast(it.module)[it.item].kind {
            ItemKind::Impl(written) => Some(db.ast(it.module)[written.self_ty].span),
            _ => None,
        })
        .collect();
    let mut mentions = db.mentions.take();
    mentions.retain(|(_, span)| !subjects.contains(span));
    for (res, _) in &mut mentions {
        if let Res::Variant(adt, _) = *res {
            *res = Res::Adt(adt);
        }
    }
    for expr in checked.user_bodies().flat_map(|(_, body)| body.exprs.values()) {
        match (&expr.kind, expr.ty.kind()) {
            (ExprKind::Call { callee, .. }, _) => mentions.push((Res::Fn(*callee), expr.span)),
            // `Self { .. }` names no type.
            (ExprKind::Construct { .. }, TyKind::Adt(adt, _)) => {
                mentions.push((Res::Adt(*adt), expr.span));
            }
            _ => {}
        }
    }
    mentions
}
