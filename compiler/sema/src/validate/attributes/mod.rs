//! The attributes in the user's code. One that would have no effect where it stands is an error.

mod sites;
mod table;

use smol_str::SmolStr;
use udonc_syntax::ast::{self, Attrs, ItemKind, Meta, MetaKind};
use udonc_syntax::{Diagnostic, Span};

use self::sites::Site;
use crate::attrs::{argument, argument_names};
use crate::db::Db;
use crate::hints;

pub(super) fn validate(db: &Db) {
    sites::for_each(db, &mut |attrs, _, site| {
        for meta in &attrs.list {
            let mistake = unknown(meta)
                .or_else(|| misplaced(meta, site))
                .or_else(|| repeated(meta, attrs))
                .or_else(|| malformed(meta, attrs));
            mistake.into_iter().for_each(|error| db.report(error));
        }
    });
    refuse_cfg_in_trait_impls(db);
}

fn unknown(meta: &Meta) -> Option<Diagnostic> {
    let name = &meta.name;
    let is_for_a_tool = name.text.contains("::");
    if is_for_a_tool || name.is_missing() || table::names().any(|known| known == name.text) {
        return None;
    }
    let error = Diagnostic::error("E0113", name.span, format!("there is no attribute `{name}`"));
    Some(hints::suggest(error, name, table::names().map(SmolStr::new_static)))
}

fn misplaced(meta: &Meta, site: Site) -> Option<Diagnostic> {
    if meta.name.text == "cfg" {
        return refused_cfg(meta, site);
    }
    let placement = table::placement(meta.name.as_str()).filter(|it| !it.sites.contains(&site))?;
    let message = format!("`#[{}]` has no effect here", meta.name);
    let hint = format!("it goes {}", placement.goes);
    Some(Diagnostic::error(placement.code, meta.span, message).with_hint(hint))
}

fn refused_cfg(meta: &Meta, site: Site) -> Option<Diagnostic> {
    use Site::*;
    if argument(meta, "test").is_none() {
        let instead = "test a `const` with `if`; only what is used is built";
        return Some(hints::left_out("conditional compilation", meta.span, instead));
    }
    let is_always_built = matches!(
        site,
        File | PublicField | PrivateField | Handler | ExportedValue | OtherValue | Member | Variant
    );
    is_always_built.then(|| hints::cfg_in_a_build(meta.span))
}

/// Only the first would be read.
fn repeated(meta: &Meta, beside: &Attrs) -> Option<Diagnostic> {
    let name = meta.name.as_str();
    let adds_up = table::placement(name).is_none() || matches!(name, "derive" | "renamed_from");
    let is_first = beside.get(name).is_some_and(|first| first.span == meta.span);
    let message = format!("`#[{name}]` is given more than once");
    (!adds_up && !is_first).then(|| Diagnostic::error("E0113", meta.span, message))
}

/// The arguments of other attributes are judged where they are read.
fn malformed(meta: &Meta, beside: &Attrs) -> Option<Diagnostic> {
    let is_one_of = |words: [&str; 2]| words.iter().any(|word| argument(meta, word).is_some());
    let is_word = matches!(meta.kind, MetaKind::Word);
    let expected = argument(meta, "expected").unwrap_or(meta).string();
    let message = match meta.name.as_str() {
        "export_name" if meta.string().is_none_or(str::is_empty) => {
            "`export_name` needs a name, as in `#[export_name = \"Open\"]`".to_owned()
        }
        "inline" if !is_word && !is_one_of(["always", "never"]) => {
            "write `#[inline]`, `#[inline(always)]` or `#[inline(never)]`".to_owned()
        }
        "should_panic" if !beside.has("test") => {
            "`#[should_panic]` needs `#[test]` beside it".to_owned()
        }
        "should_panic" if !is_word && expected.is_none() => {
            "write `#[should_panic]` or `#[should_panic(expected = \"text\")]`".to_owned()
        }
        name @ ("default" | "hide") if !is_word => format!("`#[{name}]` takes no arguments"),
        name @ ("derive" | "network" | "sync" | "test")
            if matches!(meta.kind, MetaKind::Value(_)) =>
        {
            format!("the arguments of `{name}` go in brackets: `#[{name}(…)]`")
        }
        _ => return None,
    };
    Some(Diagnostic::error("E0113", meta.span, message))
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

/// Each lint that an `#[allow]` names, with the span of what has the attribute.
pub(crate) fn allowed_lints(db: &Db) -> Vec<(SmolStr, Span)> {
    let mut allowed = Vec::new();
    sites::for_each(db, &mut |attrs, span, _| {
        let lists =
            attrs.list.iter().filter(|meta| matches!(meta.name.as_str(), "allow" | "expect"));
        allowed.extend(lists.flat_map(argument_names).map(|name| (name.text.clone(), span)));
    });
    allowed
}
