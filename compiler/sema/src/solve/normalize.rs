//! Replaces associated types and `impl Trait` results.
//!
//! Each associated type becomes a variable and an obligation, so normalising never recurses into
//! the solver.

use std::rc::Rc;

use super::{Cause, MAX_DEPTH, Obligation, Solver, instance};
use crate::db::{Predicate, TraitRef, with_stack};
use crate::items::OpaqueId;
use crate::ty::{Ty, TyKind};

impl Solver<'_> {
    pub(crate) fn normalize(&mut self, ty: &Ty, cause: &Rc<Cause>) -> Ty {
        self.normalize_at(ty, cause, 0)
    }

    /// `ty` with every associated type worked out, unless one cannot be.
    pub(crate) fn normalize_fully(&mut self, ty: &Ty) -> Option<Ty> {
        let ty = self.normalize(ty, &Cause::unplaced());
        self.solve();
        self.table.is_settled(&ty).then(|| self.table.resolve(&ty))
    }

    pub(super) fn normalize_at(&mut self, ty: &Ty, cause: &Rc<Cause>, depth: u32) -> Ty {
        if ty.is_concrete() {
            return ty.clone();
        }
        let ty = ty.map_children(|child| self.normalize_at(child, cause, depth));
        match ty.kind() {
            TyKind::Projection(id, args) => {
                let key = self.table.resolve(&ty);
                if let Some(known) = self.projections.get(&key) {
                    return known.clone();
                }
                let value = self.table.fresh();
                self.projections.insert(key, value.clone());
                let trait_ref = TraitRef { id: self.db[*id].of_trait, args: args.clone() };
                let predicate = Predicate { trait_ref, binding: Some((*id, value.clone())) };
                self.queue.push_back(Obligation { predicate, cause: cause.clone(), depth });
                value
            }
            TyKind::Opaque(..) if self.reveals && depth > MAX_DEPTH => Ty::error(),
            TyKind::Opaque(id, args) if self.reveals => {
                let hidden = instance::hidden_type(self.db, *id, args).unwrap_or_else(Ty::error);
                let hidden = self.table.resolve(&hidden);
                with_stack(|| self.normalize_at(&hidden, cause, depth + 1))
            }
            _ => ty,
        }
    }

    /// A function's result for `args`, with each `impl Trait` replaced by a variable that has its bounds.
    pub(crate) fn uncover(
        &mut self,
        result: &Ty,
        args: &[Ty],
        cause: &Rc<Cause>,
        hidden_types: &mut Vec<(OpaqueId, Ty)>,
    ) -> Ty {
        let id = match *result.kind() {
            TyKind::Opaque(id, _) => id,
            TyKind::Param(_) => return result.substitute(args),
            _ => {
                return result.map_children(|child| self.uncover(child, args, cause, hidden_types));
            }
        };
        if let Some((_, hidden)) = hidden_types.iter().find(|(known, _)| *known == id) {
            return hidden.clone();
        }
        let hidden = self.table.fresh();
        hidden_types.push((id, hidden.clone()));
        for bound in self.db.opaque_bounds(id) {
            let bound = bound.map(|ty| self.uncover(ty, args, cause, hidden_types));
            self.require(&bound, cause);
        }
        hidden
    }
}
