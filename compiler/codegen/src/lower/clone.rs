//! When `Clone::clone` must be called, and when a value is its own clone.

use udonc_sema::{AdtId, FnId, FnKind, Ty, TyKind};

use super::Lowerer;

impl Lowerer<'_, '_> {
    /// Whether this is `Clone::clone` of a type with no hand-written `Clone` in it. Being a value,
    /// that is its own clone.
    pub(super) fn is_plain_clone(&self, callee: FnId, generics: &[Ty]) -> bool {
        let function = self.program.checked.function(callee);
        matches!(function.kind, FnKind::TraitItem)
            // This spares most calls the search for the trait.
            && function.name.ends_with("clone")
            && callee == self.program.checked.lang_method("Clone", "clone")
            && !self.has_written_clone(&generics[0], &mut Vec::new())
    }

    /// `Clone::clone`, if a `ty` has it and it does more than copy.
    pub(super) fn written_clone(&self, ty: &Ty) -> Option<FnId> {
        let checked = self.program.checked;
        (self.has_written_clone(ty, &mut Vec::new()))
            .then(|| checked.lang_method("Clone", "clone"))
            .filter(|&clone| checked.resolve(clone, &[ty.clone()].into()).is_some())
    }

    fn has_written_clone(&self, ty: &Ty, seen: &mut Vec<AdtId>) -> bool {
        if let TyKind::Adt(id, _) = *ty.kind()
            && !seen.contains(&id)
        {
            seen.push(id);
            let adt = self.program.checked.adt(id);
            let mut members = adt.variants.iter().flat_map(|variant| &variant.members);
            if self.program.checked.has_written_clone(id)
                || members.any(|it| self.has_written_clone(&it.ty, seen))
            {
                return true;
            }
        }
        ty.kind().children().any(|child| self.has_written_clone(child, seen))
    }
}
