//! Finds every list of attributes in the user's code, and says what it stands on.

use udonc_syntax::Span;
use udonc_syntax::ast::{self, Ast, Attrs, ExprKind, ExternKind, ItemKind, Visibility};

use crate::db::Db;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    File,
    PublicField,
    PrivateField,
    Handler,
    PublicFunction,
    PrivateFunction,
    TraitFunction,
    /// A function in an `impl`.
    Method,
    /// A parameter or the result of a function that other programs may call.
    ExportedValue,
    OtherValue,
    /// A struct or an enum.
    Type,
    Member,
    Variant,
    /// An `extern` type or `impl`, or something in one.
    Host,
    /// An `extern behaviour`, or something in one.
    Foreign,
    Other,
}

/// Is given the attributes, and the span and the kind of what has them.
type Visit<'v> = dyn FnMut(&Attrs, Span, Site) + 'v;

pub(super) fn for_each(db: &Db, visit: &mut Visit) {
    for source in db.sources().map(|id| &db[id]).filter(|source| !source.in_library) {
        let ast = &source.ast;
        visit(&ast.attrs, Span::new(ast.file, 0, source.text.len() as u32), Site::File);
        for (_, expr) in ast.exprs() {
            match &expr.kind {
                ExprKind::Block(block) => {
                    block.stmts.iter().for_each(|stmt| visit(&stmt.attrs, stmt.span, Site::Other))
                }
                ExprKind::Match { arms, .. } => arms.iter().for_each(|arm| {
                    visit(&arm.attrs, ast[arm.pat].span.to(ast[arm.body].span), Site::Other)
                }),
                _ => {}
            }
        }
    }
    for module in db.modules().filter(|&module| !db.in_library(module)) {
        let ast = db.ast(module);
        for &item in db[module].items.borrow().iter() {
            visit_item(ast, &ast[item], site_in_module(&ast[item]), visit);
        }
    }
}

fn site_in_module(item: &ast::Item) -> Site {
    let is_public = item.visibility == Visibility::Public;
    match &item.kind {
        ItemKind::Extern(written) if written.kind == ExternKind::Behaviour => Site::Foreign,
        ItemKind::Extern(_)
        | ItemKind::Enum(ast::Enum { is_extern: true, .. })
        | ItemKind::Impl(ast::Impl { is_extern: true, .. }) => Site::Host,
        ItemKind::Struct(_) | ItemKind::Enum(_) => Site::Type,
        ItemKind::Field(_) if is_public => Site::PublicField,
        ItemKind::Field(_) => Site::PrivateField,
        ItemKind::Function(_) if is_public => Site::PublicFunction,
        ItemKind::Function(_) => Site::PrivateFunction,
        ItemKind::Handler(_) => Site::Handler,
        _ => Site::Other,
    }
}

fn site_within(parent: &ast::Item, parent_site: Site, member: &ast::Item) -> Site {
    match (&parent.kind, &member.kind) {
        _ if matches!(parent_site, Site::Host | Site::Foreign) => parent_site,
        (ItemKind::Trait(_), ItemKind::Function(_)) => Site::TraitFunction,
        (_, ItemKind::Function(_)) => Site::Method,
        _ => Site::Other,
    }
}

fn visit_item(ast: &Ast, item: &ast::Item, site: Site, visit: &mut Visit) {
    visit(&item.attrs, item.span, site);
    match &item.kind {
        ItemKind::Impl(ast::Impl { items, .. })
        | ItemKind::Trait(ast::Trait { items, .. })
        | ItemKind::Extern(ast::Extern { items, .. }) => {
            for member in items.iter().map(|&member| &ast[member]) {
                visit_item(ast, member, site_within(item, site, member), visit);
            }
        }
        ItemKind::Function(function) => {
            let site = match site {
                Site::PublicFunction | Site::TraitFunction | Site::Foreign => Site::ExportedValue,
                _ => Site::OtherValue,
            };
            function.params.iter().for_each(|param| visit(&param.attrs, ast[param.pat].span, site));
            if let Some(result) = function.result {
                visit(&function.result_attrs, ast[result].span, site);
            }
        }
        ItemKind::Struct(written) => visit_members(ast, &written.fields, visit),
        ItemKind::Enum(written) => {
            let site = if written.is_extern { Site::Host } else { Site::Variant };
            for ast::Variant { attrs, name, fields, .. } in &written.variants {
                let end = fields.list.last().map_or(name.span, |member| ast[member.ty].span);
                visit(attrs, name.span.to(end), site);
                visit_members(ast, fields, visit);
            }
        }
        _ => {}
    }
}

fn visit_members(ast: &Ast, members: &ast::Fields, visit: &mut Visit) {
    for member in &members.list {
        visit(&member.attrs, member.name.span.to(ast[member.ty].span), Site::Member);
    }
}
