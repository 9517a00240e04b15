//! Imports that no name goes through.

use super::lint::{Lint, Report};
use crate::Checked;

pub(super) fn check(checked: &Checked, report: &mut Report) {
    let db = &checked.db;
    let own = db.imports().filter(|&id| !db.in_library(db[id].module));
    for name in own.filter_map(|id| db.unused_import(id)) {
        report.warn(Lint::UNUSED_IMPORT, name.span, format!("unused import `{name}`"), |it| it);
    }
}
