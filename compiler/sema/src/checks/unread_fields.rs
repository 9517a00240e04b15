//! Private fields, of the behaviour or of a struct, that are at most assigned to.

use rustc_hash::FxHashSet;
use udonc_syntax::ast::{self, Name};

use super::dead_code::may_be_unused;
use super::lint::{Lint, Report};
use crate::attrs::{argument_names, named};
use crate::db::Res;
use crate::typed::{Body, ExprKind, PatKind};
use crate::{AdtId, Checked, FieldId, Ty, TyKind};

#[derive(Default)]
struct Reads {
    fields: FxHashSet<FieldId>,
    members: FxHashSet<(AdtId, u32)>,
}

/// The members of the types in `dead` need no warning of their own.
pub(super) fn check(checked: &Checked, dead: &FxHashSet<Res>, report: &mut Report) {
    let (db, mut reads) = (&checked.db, Reads::default());
    checked.user_bodies().for_each(|(_, body)| reads.add(body));
    let mut warn = |name: &Name| {
        let message = format!("field `{name}` is never read");
        report.warn(Lint::DEAD_CODE, name.span, message, |warning| warning);
    };
    for id in
        db.fields().filter(|id| db.is_of_behaviour(&db[*id].decl) && !reads.fields.contains(id))
    {
        // An attribute may give the field a reader outside the program.
        let is_watched =
            checked.field(id).has_change_handler || !db.item(&db[id].decl).attrs.list.is_empty();
        if may_be_unused(checked, &db[id].decl) && !is_watched {
            warn(&db.written_field(id).name);
        }
    }
    let is_in_use =
        |&id: &AdtId| !db.in_library(db[id].decl.module) && !dead.contains(&Res::Adt(id));
    for id in db.adts().filter(is_in_use) {
        if db[id].is_enum || derives_reader(db.item(&db[id].decl)) {
            continue;
        }
        for (index, member) in (0..).zip(db.members(id, 0)) {
            if member.visibility == ast::Visibility::Private
                && !is_marker(checked, &db.member_types(id)[0][index as usize])
                && member.name.text.starts_with(char::is_alphabetic)
                && !reads.members.contains(&(id, index))
            {
                warn(&member.name);
            }
        }
    }
}

/// Whether the type, like `PhantomData`, has nothing in it to read.
fn is_marker(checked: &Checked, ty: &Ty) -> bool {
    let TyKind::Adt(adt, _) = ty.kind() else { return *ty == Ty::unit() };
    matches!(&checked.adt(*adt).variants[..], [only] if only.members.is_empty())
}

/// Whether a derived trait compares, hashes or prints every member.
fn derives_reader(item: &ast::Item) -> bool {
    let lists = named(&item.attrs, "derive");
    lists
        .flat_map(argument_names)
        .any(|name| !matches!(name.as_str(), "Clone" | "Copy" | "Default"))
}

impl Reads {
    fn add(&mut self, body: &Body) {
        let assigned: FxHashSet<_> = (body.exprs.values())
            .filter_map(|expr| match expr.kind {
                ExprKind::Assign { place, .. } => Some(place),
                _ => None,
            })
            .collect();
        for (_, expr) in body.exprs.iter().filter(|(id, _)| !assigned.contains(id)) {
            match expr.kind {
                ExprKind::Field(field) => _ = self.fields.insert(field),
                ExprKind::Member { base, index } => self.member(&body.exprs[base].ty, index),
                _ => {}
            }
        }
        for pat in body.pats.values() {
            if let PatKind::Members { members, .. } = &pat.kind {
                members.iter().for_each(|&(index, _)| self.member(&pat.ty, index));
            }
        }
    }

    fn member(&mut self, of: &Ty, index: u32) {
        if let TyKind::Adt(adt, _) = of.kind() {
            self.members.insert((*adt, index));
        }
    }
}
