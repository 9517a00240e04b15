//! Chooses what makes a type implement a trait: a built-in rule, a bound in force, or an impl.

use super::{Obligation, Solver, VarKind};
use crate::db::{Head, ImplId, Owner, Predicate, TraitRef};
use crate::items::AssocTypeId;
use crate::ty::{Generics, Ty, TyKind};

pub(crate) enum Selection {
    None,
    /// More must be known of the types first.
    Ambiguous,
    /// With the trait's `Output`, if it has one.
    Builtin(Ty),
    Assumption,
    Impl(ImplId, Generics),
}

impl Solver<'_> {
    /// Like [`Solver::select`], but changes nothing. An impl's arguments are meaningless.
    pub(crate) fn peek(&mut self, goal: &TraitRef) -> Selection {
        let goal = goal.map(|ty| self.table.resolve(ty));
        let obligation = Obligation::unplaced(goal.clone());
        self.probe(|solver| solver.select(&goal, &obligation))
    }

    /// Unifies `goal`, which is resolved, with its choice. The bounds of an impl are left to the caller.
    pub(super) fn select(&mut self, goal: &TraitRef, parent: &Obligation) -> Selection {
        let own = &goal.args[0];
        match self.db.library_trait_name(goal.id) {
            // Every value can be copied, and `&T`, which always can, is `T`.
            "Sized" | "Copy" => return Selection::Builtin(Ty::unit()),
            "Clone" if !self.reveals || parent.depth > 0 => return Selection::Builtin(Ty::unit()),
            _ if self.table.is_unknown(own) => return Selection::Ambiguous,
            "Fn" => return self.select_callable(goal, parent),
            name => {
                if let Some(output) = self.relate_numbers(name, &goal.args)
                    && parent.predicate.binding.is_some()
                {
                    return Selection::Builtin(output);
                }
            }
        }
        // Relating the numbers may have settled their type.
        let goal = &goal.map(|ty| self.table.resolve(ty));
        self.select_assumption(goal, parent).unwrap_or_else(|| self.select_impl(goal, parent))
    }

    /// An operator on numbers has one type throughout, even before that type is known.
    fn relate_numbers(&mut self, name: &str, args: &[Ty]) -> Option<Ty> {
        let table = &mut self.table;
        let own = &args[0];
        let is_related = table.is_number(own)
            && match (name.strip_suffix("Assign").unwrap_or(name), args.get(1)) {
                ("Neg", _) => true,
                ("Not", _) => table.is_integer(own),
                ("Shl" | "Shr", Some(count)) => table.is_integer(own) && table.is_integer(count),
                ("PartialEq" | "PartialOrd", Some(other)) => table.unify(own, other),
                (
                    "Add" | "Sub" | "Mul" | "Div" | "Rem" | "BitAnd" | "BitOr" | "BitXor",
                    Some(other),
                ) => table.is_number(other) && table.unify(own, other),
                _ => false,
            };
        is_related.then(|| own.clone())
    }

    fn select_callable(&mut self, goal: &TraitRef, parent: &Obligation) -> Selection {
        let mut callee = &goal.args[0];
        while let TyKind::Mut(inner) = callee.kind() {
            callee = inner;
        }
        let Some((params, result)) = self.signature(callee) else {
            if self.table.is_unknown(callee) {
                return Selection::Ambiguous;
            }
            let inner =
                TraitRef { id: goal.id, args: [callee.clone(), goal.args[1].clone()].into() };
            return match self.select_assumption(&inner, parent) {
                Some(Selection::Assumption) => {
                    let output = self.db.lang_assoc("Fn", "Output");
                    Selection::Builtin(match self.assumed_binding(&inner, output) {
                        Some(ty) => self.normalize_at(&ty, &parent.cause, parent.depth + 1),
                        None => Ty::new(TyKind::Projection(output, inner.args)),
                    })
                }
                other => other.unwrap_or(Selection::None),
            };
        };
        if let (TyKind::Fn(id, args), None) = (callee.kind(), &parent.predicate.binding) {
            for predicate in self.db.predicates(Owner::Fn(*id)) {
                self.require_at(&predicate.substitute(args), &parent.cause, parent.depth + 1);
            }
        }
        let [params, result] =
            [params, result].map(|ty| self.normalize_at(&ty, &parent.cause, parent.depth + 1));
        if self.table.unify(&params, &goal.args[1]) {
            Selection::Builtin(result)
        } else {
            Selection::None
        }
    }

    /// The parameters, as a tuple, and the result of a closure or a function, not normalised.
    pub(crate) fn signature(&self, callee: &Ty) -> Option<(Ty, Ty)> {
        let (params, result, args) = match callee.kind() {
            TyKind::Fn(id, args) => {
                let function = self.db.function(*id);
                (
                    Ty::tuple(function.params.iter().map(|param| param.ty.clone())),
                    function.result.clone(),
                    args,
                )
            }
            TyKind::Closure(id, expr, _) if self.owner == Some(Owner::Fn(*id)) => {
                return self.closures.get(expr).cloned();
            }
            TyKind::Closure(id, expr, args) => {
                let body = &self.db.body(*id)?.body;
                let crate::typed::ExprKind::Closure(closure) = &body.exprs[*expr].kind else {
                    return None;
                };
                (
                    Ty::tuple(closure.params.iter().map(|&pat| body.pats[pat].ty.clone())),
                    closure.result.clone(),
                    args,
                )
            }
            _ => return None,
        };
        Some((params.substitute(args), result.substitute(args)))
    }

    /// The bounds that hold of `own` without an impl.
    pub(crate) fn assumed_of(&self, own: &Ty) -> Vec<Predicate> {
        let (declared, args) = match own.kind() {
            TyKind::Projection(id, args) => (self.db.assoc_bounds(*id), &args[..]),
            TyKind::Opaque(id, args) => (self.db.opaque_bounds(*id), &args[..]),
            _ => (&[][..], &[][..]),
        };
        let mut all: Vec<_> = (self.assumptions.iter())
            .filter(|bound| Head::of(&bound.trait_ref.args[0]) == Head::of(own))
            .cloned()
            .collect();
        if !declared.is_empty() {
            all.extend(self.db.elaborate(declared.iter().map(|bound| bound.substitute(args))));
        }
        // `type Iter: Iterator<Item: Clone>` says something of `Iter::Item`.
        if let TyKind::Projection(_, args) = own.kind()
            && matches!(args[0].kind(), TyKind::Projection(..) | TyKind::Opaque(..))
        {
            all.extend(
                self.assumed_of(&args[0])
                    .into_iter()
                    .filter(|bound| bound.trait_ref.args[0] == *own),
            );
        }
        all
    }

    fn select_assumption(&mut self, goal: &TraitRef, parent: &Obligation) -> Option<Selection> {
        let own = &goal.args[0];
        if self.table.var_kind(own).is_some() {
            return None;
        }
        let mut fitting: Vec<TraitRef> = Vec::new();
        for Predicate { trait_ref, binding } in self.assumed_of(own) {
            if binding.is_none()
                && trait_ref.id == goal.id
                && !fitting.contains(&trait_ref)
                && self.probe(|solver| solver.match_assumption(&trait_ref, goal, parent))
            {
                fitting.push(trait_ref);
            }
        }
        match &fitting[..] {
            [] => None,
            [only] => {
                self.match_assumption(only, goal, parent);
                Some(Selection::Assumption)
            }
            _ if goal.args.iter().all(|ty| self.table.is_settled(ty)) => {
                Some(Selection::Assumption)
            }
            _ => Some(Selection::Ambiguous),
        }
    }

    fn match_assumption(&mut self, bound: &TraitRef, goal: &TraitRef, parent: &Obligation) -> bool {
        let mut args = bound.args.to_vec();
        if !self.assumptions.iter().any(|known| known.trait_ref == *bound) {
            for arg in &mut args[1..] {
                *arg = self.normalize_at(arg, &parent.cause, parent.depth + 1);
            }
        }
        self.table.unify_all(&args, &goal.args)
    }

    pub(super) fn assumed_binding(&mut self, goal: &TraitRef, id: AssocTypeId) -> Option<Ty> {
        let parent = Obligation::unplaced(goal.clone());
        self.assumed_of(&goal.args[0]).into_iter().find_map(|bound| {
            let (_, ty) = bound.binding.filter(|(found, _)| *found == id)?;
            self.probe(|solver| solver.match_assumption(&bound.trait_ref, goal, &parent))
                .then_some(ty)
        })
    }

    fn select_impl(&mut self, goal: &TraitRef, parent: &Obligation) -> Selection {
        let index = self.db.impl_index();
        let own = &goal.args[0];
        let candidates: Vec<ImplId> = match (self.table.var_kind(own), Head::of(own)) {
            (Some(kind), _) => {
                let fits = |head| match head {
                    Some(Head::Int(_)) => kind == VarKind::Int,
                    Some(Head::Float(_)) => kind == VarKind::Float,
                    other => other.is_none(),
                };
                index.of_trait(goal.id).filter(|&(head, _)| fits(head)).map(|(_, id)| id).collect()
            }
            (None, None) => index.get(Some(goal.id), None).to_vec(),
            (None, head) => {
                [index.get(Some(goal.id), head), index.get(Some(goal.id), None)].concat()
            }
        };
        let mut fitting = Vec::new();
        let mut unconditional = 0;
        for id in candidates {
            if self.probe(|solver| solver.match_impl(id, goal, parent).is_some()) {
                fitting.push(id);
                unconditional += usize::from(self.db.predicates(Owner::Impl(id)).is_empty());
                if unconditional > 1 {
                    return self.tie(goal, id, parent);
                }
            }
        }
        if fitting.len() > 1 {
            fitting.retain(|&id| {
                self.probe(|solver| {
                    let args = solver.match_impl(id, goal, parent).expect("it matched before");
                    solver.require_nested(id, &args, parent);
                    solver.may_all_hold()
                })
            });
        }
        match fitting[..] {
            [] => Selection::None,
            [id] => self.commit(id, goal, parent),
            [id, ..] => self.tie(goal, id, parent),
        }
    }

    /// Several impls fit. If the types are known they overlap, which is reported where they are written.
    fn tie(&mut self, goal: &TraitRef, id: ImplId, parent: &Obligation) -> Selection {
        let is_known = goal.args.iter().all(|ty| self.table.is_settled(ty));
        if is_known { self.commit(id, goal, parent) } else { Selection::Ambiguous }
    }

    fn commit(&mut self, id: ImplId, goal: &TraitRef, parent: &Obligation) -> Selection {
        self.match_impl(id, goal, parent).map_or(Selection::None, |args| Selection::Impl(id, args))
    }

    fn match_impl(&mut self, id: ImplId, goal: &TraitRef, parent: &Obligation) -> Option<Generics> {
        let header = self.db.impl_trait_ref(id)?;
        let args = self.fresh_args(Owner::Impl(id));
        let header = header
            .map(|ty| self.normalize_at(&ty.substitute(&args), &parent.cause, parent.depth + 1));
        self.table.unify_all(&header.args, &goal.args).then_some(args)
    }
}
