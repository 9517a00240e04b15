//! The attributes in the user's code.

use smol_str::SmolStr;
use udonc_syntax::ast::{self, Ast, Attrs, ExprKind, ItemKind};
use udonc_syntax::{Diagnostic, Span};

use crate::attrs::argument_names;
use crate::db::Db;
use crate::hints;

/// Those that mean something here, then Rust's that may be ignored.
const KNOWN: &[&str] = &[
    "allow",
    "default",
    "derive",
    "export_name",
    "inline",
    "update_order",
    "sync",
    "network",
    "test",
    "should_panic",
    "cfg",
    "header",
    "hide",
    "range",
    "renamed_from",
    "array",
    "field",
    "guarded",
    "host",
    "may_fail",
    "name",
    "no_array",
    "owner",
    "property",
    "pure",
    "reading_writes",
    "reads",
    "reenters",
    "signature",
    "writes",
    "cold",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "forbid",
    "must_use",
    "non_exhaustive",
    "repr",
    "track_caller",
    "warn",
];

pub(super) fn validate(db: &Db) {
    for_each_attrs(db, &mut |attrs, _, item| {
        let item = item.map(|item| &item.kind);
        attrs.list.iter().filter_map(|meta| mistake(meta, item)).for_each(|it| db.report(it));
    });
    refuse_cfg_in_trait_impls(db);
}

/// Such a member would replace the trait's default in a build too.
fn refuse_cfg_in_trait_impls(db: &Db) {
    for module in db.modules().filter(|&module| !db.in_library(module)) {
        let ast = db.ast(module);
        for &item in db[module].items.borrow().iter() {
            if let ItemKind::Impl(ast::Impl { of_trait: Some(_), items, .. }) = &ast[item].kind {
                let cfgs = items.iter().filter_map(|&member| ast[member].attrs.get("cfg"));
                cfgs.for_each(|cfg| db.report(hints::cfg_in_a_build(cfg.span)));
            }
        }
    }
}

/// What is wrong with an attribute, which stands on `item` if on one.
fn mistake(meta: &ast::Meta, item: Option<&ItemKind>) -> Option<Diagnostic> {
    let is_on_other_item = item.is_some_and(|item| !matches!(item, ItemKind::Field(_)));
    let takes_derive = matches!(
        item,
        Some(ItemKind::Struct(_) | ItemKind::Enum(ast::Enum { is_extern: false, .. }))
    );
    let error = |code, message: &str| Diagnostic::error(code, meta.span, message);
    Some(match meta.name.as_str() {
        "cfg" if !argument_names(meta).map(ast::Name::as_str).eq(["test"]) => {
            let instead = "test a `const` with `if`; only what is used is built";
            hints::left_out("conditional compilation", meta.span, instead)
        }
        "cfg" if matches!(item, None | Some(ItemKind::Handler(_) | ItemKind::Field(_))) => {
            hints::cfg_in_a_build(meta.span)
        }
        "sync" if is_on_other_item => error("E0320", "only a behaviour's field can be synced"),
        name @ ("header" | "hide" | "range" | "renamed_from") if is_on_other_item => {
            error("E0113", &format!("`{name}` is for the inspector, and goes on a field"))
        }
        "export_name" if meta.string().is_none_or(str::is_empty) => {
            error("E0113", "`export_name` needs a name, as in `#[export_name = \"Open\"]`")
        }
        "derive" if !takes_derive => error("E0307", "only a struct or an enum can derive"),
        name if !KNOWN.contains(&name) && !name.contains("::") && !meta.name.is_missing() => {
            let message = format!("there is no attribute `{name}`");
            let error = Diagnostic::error("E0113", meta.name.span, message);
            hints::suggest(error, &meta.name, KNOWN.iter().map(|&known| known.into()))
        }
        _ => return None,
    })
}

/// Each lint that an `#[allow]` names, with the span of what has the attribute.
pub(crate) fn allowed_lints(db: &Db) -> Vec<(SmolStr, Span)> {
    let mut allowed = Vec::new();
    for_each_attrs(db, &mut |attrs, span, _| {
        let lists =
            attrs.list.iter().filter(|meta| matches!(meta.name.as_str(), "allow" | "expect"));
        allowed.extend(lists.flat_map(argument_names).map(|name| (name.text.clone(), span)));
    });
    allowed
}

type Visit<'v> = dyn FnMut(&Attrs, Span, Option<&ast::Item>) + 'v;

fn for_each_attrs(db: &Db, visit: &mut Visit) {
    for source in db.sources().map(|id| &db[id]).filter(|source| !source.in_library) {
        visit(&source.ast.attrs, Span::new(source.ast.file, 0, source.text.len() as u32), None);
        for (_, expr) in source.ast.exprs() {
            if let ExprKind::Block(block) = &expr.kind {
                block.stmts.iter().for_each(|stmt| visit(&stmt.attrs, stmt.span, None));
            }
        }
    }
    for module in db.modules().filter(|&module| !db.in_library(module)) {
        for &item in db[module].items.borrow().iter() {
            visit_item(db.ast(module), item, visit);
        }
    }
}

fn visit_item(ast: &Ast, id: ast::ItemId, visit: &mut Visit) {
    let item = &ast[id];
    visit(&item.attrs, item.span, Some(item));
    let visit_fields = |fields: &ast::Fields, visit: &mut Visit| {
        fields
            .list
            .iter()
            .for_each(|field| visit(&field.attrs, field.name.span.to(ast[field.ty].span), None));
    };
    match &item.kind {
        ItemKind::Impl(ast::Impl { items, .. })
        | ItemKind::Trait(ast::Trait { items, .. })
        | ItemKind::Extern(ast::Extern { items, .. }) => {
            items.iter().for_each(|&member| visit_item(ast, member, visit));
        }
        ItemKind::Function(function) => {
            function.params.iter().for_each(|param| visit(&param.attrs, ast[param.pat].span, None))
        }
        ItemKind::Struct(written) => visit_fields(&written.fields, visit),
        ItemKind::Enum(written) => {
            for variant in &written.variants {
                let end = variant
                    .fields
                    .list
                    .last()
                    .map_or(variant.name.span, |field| ast[field.ty].span);
                visit(&variant.attrs, variant.name.span.to(end), None);
                visit_fields(&variant.fields, visit);
            }
        }
        _ => {}
    }
}
