//! `#[test]` functions.

use udonc_syntax::{Diagnostic, ast};

use crate::attrs::{argument, integer_argument};
use crate::db::{Db, Origin, Owner};
use crate::items::{FnId, Test};

/// Those in the root file, in source order.
pub(super) fn collect(db: &Db) -> Vec<Test> {
    let is_here = |&id: &FnId| {
        db[db[id].decl.module].source == db[db.root()].source && db[id].origin == Origin::Written
    };
    let mut tests: Vec<_> = db.functions().filter(is_here).filter_map(|id| test(db, id)).collect();
    tests.sort_by_key(|test| test.span);
    tests
}

fn test(db: &Db, id: FnId) -> Option<Test> {
    let (decl, function) = (&db[id].decl, db.function(id));
    let attrs = &db.item(decl).attrs;
    let meta = attrs.get("test")?;
    let is_plain = function.params.is_empty()
        && function.result.is_unit()
        && db.generics(Owner::Fn(id)).names.is_empty();
    if !is_plain || db.waits(id) || db.is_constant(id) {
        let error = Diagnostic::error(
            "E0325",
            decl.span,
            "a test takes nothing, gives nothing and does not wait",
        );
        db.report(error.with_hint("let time pass with the functions of `std::test`"));
    }
    let seeds = integer_argument(meta, "seeds").filter(|&seeds: &u32| seeds > 0);
    if seeds.is_none() && !meta.args().is_empty() {
        db.error("E0325", meta.span, "write `#[test]` or, for example, `#[test(seeds = 100)]`");
    }
    let expected = |meta: &ast::Meta| {
        argument(meta, "expected").unwrap_or(meta).string().unwrap_or_default().to_owned()
    };
    let should_panic = attrs.get("should_panic").map(expected);
    Some(Test { name: decl.name.clone(), span: decl.span, function: id, seeds, should_panic })
}
