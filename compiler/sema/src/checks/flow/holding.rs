//! Which types may have a `&mut` in them.

use rustc_hash::FxHashMap;

use crate::db::with_stack;
use crate::{Checked, Ty, TyKind};

pub(super) struct Holding<'a> {
    checked: &'a Checked,
    known: FxHashMap<Ty, bool>,
}

impl<'a> Holding<'a> {
    pub(super) fn new(checked: &'a Checked) -> Holding<'a> {
        Holding { checked, known: FxHashMap::default() }
    }

    /// A generic parameter has none: whatever it stands for was borrowed by some caller.
    pub(super) fn may_hold(&mut self, ty: &Ty) -> bool {
        if let Some(&known) = self.known.get(ty) {
            return known;
        }
        // A recursive type holds one only if some other part of it does.
        self.known.insert(ty.clone(), false);
        let holds = match ty.kind() {
            TyKind::Mut(_) | TyKind::Closure(..) | TyKind::Opaque(..) => true,
            TyKind::Adt(id, generics) => {
                let adt = self.checked.adt(*id);
                let members = adt.variants.iter().flat_map(|variant| &variant.members);
                generics
                    .iter()
                    .chain(members.map(|member| &member.ty))
                    .any(|it| with_stack(|| self.may_hold(it)))
            }
            kind => kind.children().any(|child| self.may_hold(child)),
        };
        self.known.insert(ty.clone(), holds);
        holds
    }
}
