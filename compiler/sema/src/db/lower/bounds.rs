//! From written bounds to [`Predicate`]s, and the associated types that they give.

use udonc_syntax::Diagnostic;
use udonc_syntax::ast::{self, AssocBindingKind};

use super::{Lower, Omitted};
use crate::db::{Owner, Predicate, TraitId, TraitRef};
use crate::editor::Referent;
use crate::items::AssocTypeId;
use crate::ty::{Ty, TyKind};

impl Lower<'_> {
    pub(in crate::db) fn bounds(
        &mut self,
        own: &Ty,
        bounds: &[ast::Path],
        all: &mut Vec<Predicate>,
    ) {
        for path in bounds {
            let Some(of) = self.trait_ref(own, path) else { continue };
            all.push(of.clone().into());
            let args = path.segments.last().and_then(|segment| segment.args.as_ref());
            for binding in args.iter().flat_map(|args| &args.bindings) {
                let Some((id, trait_ref)) = self.db.find_assoc(&of, binding.name.as_str()) else {
                    let message = format!(
                        "`{}` has no associated type `{}`",
                        self.db[of.id].decl.name, binding.name
                    );
                    self.db.error("E0111", binding.name.span, message);
                    continue;
                };
                self.db.note(binding.name.span, Referent::AssocType(id));
                match &binding.kind {
                    AssocBindingKind::Equals(ty) => {
                        all.push(Predicate { trait_ref, binding: Some((id, self.ty(*ty))) });
                    }
                    AssocBindingKind::Bounds(bounds) => {
                        self.bounds(&Ty::new(TyKind::Projection(id, trait_ref.args)), bounds, all);
                    }
                }
            }
        }
    }

    pub(crate) fn trait_ref(&mut self, own: &Ty, path: &ast::Path) -> Option<TraitRef> {
        let id = self.db.require_trait(self.scope.module, path)?;
        let last = path.segments.last()?;
        let args = self.arguments(Owner::Trait(id), vec![own.clone()], last, Omitted::Defaulted);
        Some(TraitRef { id, args })
    }

    pub(super) fn projection(
        &self,
        found: Option<(AssocTypeId, TraitRef)>,
        of: &Ty,
        name: &ast::Name,
    ) -> Ty {
        if let Some((id, trait_ref)) = found {
            self.db.note(name.span, Referent::AssocType(id));
            return Ty::new(TyKind::Projection(id, trait_ref.args));
        }
        if of.has_error() || name.is_missing() {
            return Ty::error();
        }
        let of = self.db.printer(self.scope.owner).ty(of);
        let message = format!("cannot find an associated type `{name}` of `{of}`");
        let hint = format!("name its trait, in a bound or as `<{of} as Trait>::{name}`");
        self.fail(Diagnostic::error("E0111", name.span, message).with_hint(hint))
    }

    /// Lowers only the bound that has the type, since the others may mention it.
    pub(super) fn assoc_of_param(
        &mut self,
        ty: &Ty,
        param: &ast::Name,
        name: &ast::Name,
    ) -> Option<(AssocTypeId, TraitRef)> {
        let (db, owner) = (self.db, self.scope.owner);
        let has_it = |id: TraitId| db.trait_members(id).types.contains_key(name.as_str());
        let leads_to_it = |id| has_it(id) || db.ancestor_traits(id).into_iter().any(has_it);
        match db.owners(owner).last()? {
            _ if param.text != "Self" => {}
            Owner::Trait(id) if has_it(id) => {
                return db.find_assoc(
                    &TraitRef { id, args: db.identity(Owner::Trait(id)) },
                    name.as_str(),
                );
            }
            Owner::Impl(id) if db.impl_trait(id).is_some_and(leads_to_it) => {
                return db.find_assoc(db.impl_trait_ref(id)?, name.as_str());
            }
            _ => {}
        }
        let bound = db.written_bounds(owner, param.as_str()).into_iter().find(|bound| {
            !self.searching.contains(&bound.span)
                && db.trait_named(self.scope.module, bound).is_some_and(leads_to_it)
        })?;
        self.searching.push(bound.span);
        let of = self.trait_ref(ty, bound);
        self.searching.pop();
        db.find_assoc(&of?, name.as_str())
    }
}
