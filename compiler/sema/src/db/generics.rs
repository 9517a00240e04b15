//! Generic parameters and the bounds on them.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;
use udonc_syntax::ast::{self, Ast, ItemKind, TypeKind};

use super::{
    AssocTypeDef, Db, GenericFacts, ImplKind, Lower, ModuleId, Namespace, OpaqueDef, Origin, Owner,
    Res, TraitId,
};
use crate::items::{AssocTypeId, OpaqueId};
use crate::ty::{Generics, MAX_TYPE_SIZE, Ty, TyKind};

/// Supertraits that feed on themselves are reported, and must not keep elaboration going.
const MAX_IMPLIED_BOUNDS: usize = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct GenericParams {
    /// The parent's, then those in `<…>`, then one for each `impl Trait` parameter.
    pub(crate) names: Vec<SmolStr>,
    /// How many come from the parent. A trait's `Self` counts as one.
    pub(crate) inherited: usize,
    pub(crate) anonymous: Vec<ast::TypeId>,
}

impl GenericParams {
    /// The indexes of those that `<…>` gives.
    pub(crate) fn explicit(&self) -> std::ops::Range<usize> {
        self.inherited..self.names.len() - self.anonymous.len()
    }
}

/// A trait with its arguments, `Self` first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TraitRef {
    pub(crate) id: TraitId,
    pub(crate) args: Generics,
}

/// That a trait is implemented, or that one of its associated types is a given type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Predicate {
    pub(crate) trait_ref: TraitRef,
    pub(crate) binding: Option<(AssocTypeId, Ty)>,
}

impl TraitRef {
    pub(crate) fn map(&self, map: impl FnMut(&Ty) -> Ty) -> TraitRef {
        TraitRef { id: self.id, args: self.args.iter().map(map).collect() }
    }
}

impl From<TraitRef> for Predicate {
    fn from(trait_ref: TraitRef) -> Predicate {
        Predicate { trait_ref, binding: None }
    }
}

impl Predicate {
    pub(crate) fn map(&self, mut map: impl FnMut(&Ty) -> Ty) -> Predicate {
        let binding = self.binding.as_ref().map(|(id, ty)| (*id, map(ty)));
        Predicate { trait_ref: self.trait_ref.map(map), binding }
    }

    pub(crate) fn substitute(&self, generics: &[Ty]) -> Predicate {
        self.map(|ty| ty.substitute(generics))
    }
}

impl Db {
    fn facts(&self, owner: Owner) -> &GenericFacts {
        match owner {
            Owner::Adt(id) => &self[id].generics,
            Owner::Trait(id) => &self[id].generics,
            Owner::Impl(id) => &self[id].generics,
            Owner::Alias(id) => &self[id].generics,
            Owner::Fn(id) => &self[id].generics,
        }
    }

    /// The `<…>` of an item, less the parameter that an `#[each]` fixes, and its `where` clause.
    pub(crate) fn written_generics(
        &self,
        owner: Owner,
    ) -> (&[ast::GenericParam], &[ast::WherePredicate]) {
        // What the checker adds shares the item of something that is written, but not its generics.
        let fixed = match owner {
            Owner::Fn(id) => match self[id].origin {
                Origin::Written | Origin::TraitItem(_) | Origin::Host => 0,
                _ => return (&[], &[]),
            },
            Owner::Impl(id) => match self[id].kind {
                ImplKind::Handle(_) => return (&[], &[]),
                ImplKind::Each(_) | ImplKind::EachHost(_) => 1,
                _ => 0,
            },
            _ => 0,
        };
        let generics = match &self.written(owner).kind {
            ItemKind::Function(ast::Function { generics, .. })
            | ItemKind::Struct(ast::Struct { generics, .. })
            | ItemKind::Enum(ast::Enum { generics, is_extern: false, .. })
            | ItemKind::TypeAlias(ast::TypeAlias { generics, .. })
            | ItemKind::Trait(ast::Trait { generics, .. })
            | ItemKind::Impl(ast::Impl { generics, .. }) => generics,
            _ => return (&[], &[]),
        };
        (&generics.params[fixed..], &generics.predicates)
    }

    pub(crate) fn generics(&self, owner: Owner) -> &GenericParams {
        self.facts(owner).params.get_or_init(|| {
            let mut names = match (owner, self.parent(owner)) {
                (Owner::Trait(_), _) => vec![SmolStr::new_static("Self")],
                (_, Some(parent)) => self.generics(parent).names.clone(),
                (_, None) => Vec::new(),
            };
            let inherited = names.len();
            names
                .extend(self.written_generics(owner).0.iter().map(|param| param.name.text.clone()));
            let mut anonymous = Vec::new();
            if let Owner::Fn(id) = owner {
                let module = self[id].decl.module;
                match (self[id].origin, &self.written(owner).kind) {
                    (Origin::Derived(_, of), _) => {
                        let generics = self.generics(Owner::Fn(of));
                        names.extend_from_slice(&generics.names[generics.inherited..]);
                    }
                    (Origin::Written | Origin::TraitItem(_), ItemKind::Function(function)) => {
                        for param in &function.params {
                            find_impl_types(self.ast(module), param.ty, &mut anonymous);
                        }
                    }
                    _ => {}
                }
                let text = &self[self[module].source].text;
                names.extend(
                    anonymous.iter().map(|&ty| text[self.ast(module)[ty].span.range()].into()),
                );
            }
            GenericParams { names, inherited, anonymous }
        })
    }

    /// The item's own parameters as arguments.
    pub(crate) fn identity(&self, owner: Owner) -> Generics {
        Ty::params(0..self.generics(owner).names.len())
    }

    /// The default of each explicit parameter.
    pub(super) fn defaults(&self, owner: Owner) -> &[Option<Ty>] {
        let params = self.written_generics(owner).0;
        let lower = |ty| Lower::new(self, self.scope(owner)).ty(ty);
        self.facts(owner).defaults.get(
            || params.iter().map(|param| param.default.map(lower)).collect(),
            || {
                self.report_cycle("this default", params[0].name.span);
                vec![Some(Ty::error()); params.len()]
            },
        )
    }

    /// What holds inside an item and is required of its users, its parent's bounds included.
    pub(crate) fn predicates(&self, owner: Owner) -> &[Predicate] {
        let on_cycle = || {
            self.report_cycle("a bound of this item", self.written(owner).span);
            Vec::new()
        };
        self.facts(owner).predicates.get(|| self.lower_predicates(owner), on_cycle)
    }

    fn lower_predicates(&self, owner: Owner) -> Vec<Predicate> {
        let mut all = self.parent(owner).map_or(&[][..], |parent| self.predicates(parent)).to_vec();
        let (generics, identity) = (self.generics(owner), self.identity(owner));
        let (params, clauses) = self.written_generics(owner);
        let scope = self.scope(owner);
        let mut lower = Lower::new(self, scope);
        match owner {
            Owner::Trait(id) => all.push(TraitRef { id, args: identity.clone() }.into()),
            Owner::Impl(id) => {
                if let ImplKind::Derived(_, derive) = self[id].kind {
                    all.extend(identity.iter().map(|ty| derive.trait_ref(self, ty).into()));
                }
            }
            _ => {}
        }
        for (param, ty) in params.iter().zip(&identity[generics.inherited..]) {
            lower.bounds(ty, &param.bounds, &mut all);
        }
        for (&written, ty) in generics.anonymous.iter().zip(&identity[generics.explicit().end..]) {
            if let TypeKind::Impl(bounds) = &self.ast(scope.module)[written].kind {
                lower.bounds(ty, bounds, &mut all);
            }
        }
        for clause in clauses {
            let ty = lower.ty(clause.ty);
            lower.bounds(&ty, &clause.bounds, &mut all);
        }
        all
    }

    /// The bounds that the items around `owner` write on the parameter `name`, or on `Self`.
    pub(crate) fn written_bounds(&self, owner: Owner, name: &str) -> Vec<&ast::Path> {
        let ast = self.ast(self.scope(owner).module);
        let mut bounds = Vec::new();
        for owner in self.owners(owner) {
            let (params, clauses) = self.written_generics(owner);
            bounds.extend(params.iter().filter(|p| p.name.text == name).flat_map(|p| &p.bounds));
            for clause in clauses {
                if let TypeKind::Path(path) = &ast[clause.ty].kind
                    && path.as_name().is_some_and(|it| it.text == name)
                {
                    bounds.extend(&clause.bounds);
                }
            }
            if let ("Self", ItemKind::Trait(written)) = (name, &self.written(owner).kind) {
                bounds.extend(&written.supertraits);
            }
        }
        bounds
    }

    /// The trait that a bound names, without a word if it names none.
    pub(crate) fn trait_named(&self, module: ModuleId, path: &ast::Path) -> Option<TraitId> {
        match self.resolve_path(module, path, Namespace::Type)? {
            (Res::Trait(id), used) if used == path.segments.len() => Some(id),
            _ => None,
        }
    }

    /// The trait that a bound names, or `None` after saying why it names none.
    pub(super) fn require_trait(&self, module: ModuleId, path: &ast::Path) -> Option<TraitId> {
        let name = &path.segments.last()?.name;
        match self.resolve_path(module, path, Namespace::Type) {
            Some((Res::Trait(id), used)) if used == path.segments.len() => return Some(id),
            Some((Res::Error, _)) => {}
            Some((res, _)) => self.report(self.wrong_kind("a trait", res, name)),
            None => self.report_path(module, path, Namespace::Type, Vec::new()),
        }
        None
    }

    /// All the traits above `id`, without their arguments. It is among them if they form a cycle.
    pub(crate) fn ancestor_traits(&self, id: TraitId) -> IndexSet<TraitId> {
        let mut found = IndexSet::new();
        let mut pending = vec![id];
        while let Some(next) = pending.pop() {
            pending
                .extend(self.parent_traits(next).into_iter().filter(|&above| found.insert(above)));
        }
        found
    }

    pub(crate) fn is_above_itself(&self, id: TraitId) -> bool {
        self.cyclic_traits.contains(id, &|id| self.parent_traits(id))
    }

    fn parent_traits(&self, id: TraitId) -> Vec<TraitId> {
        let bounds = self.written_bounds(Owner::Trait(id), "Self").into_iter();
        bounds.filter_map(|bound| self.trait_named(self[id].decl.module, bound)).collect()
    }

    pub(crate) fn supertraits(&self, id: TraitId) -> &[Predicate] {
        let lower = || {
            let mut all = Vec::new();
            let mut lower = Lower::new(self, self.scope(Owner::Trait(id)));
            for bound in self.written_bounds(Owner::Trait(id), "Self") {
                lower.bounds(&Ty::new(TyKind::Param(0)), std::slice::from_ref(bound), &mut all);
            }
            all
        };
        self[id].supertraits.get(lower, || {
            self.report_cycle(&format!("the trait `{}`", self[id].decl.name), self[id].decl.span);
            Vec::new()
        })
    }

    /// The predicates, with all that their supertraits add.
    pub(crate) fn elaborate(
        &self,
        predicates: impl IntoIterator<Item = Predicate>,
    ) -> Vec<Predicate> {
        let mut all: IndexSet<Predicate, FxBuildHasher> = predicates.into_iter().collect();
        let limit = all.len() + MAX_IMPLIED_BOUNDS;
        let mut next = 0;
        while let Some(predicate) = all.get_index(next).filter(|_| all.len() < limit).cloned() {
            let TraitRef { id, args } = &predicate.trait_ref;
            if predicate.binding.is_none() && args.iter().all(|ty| ty.size() < MAX_TYPE_SIZE) {
                all.extend(self.supertraits(*id).iter().map(|above| above.substitute(args)));
            }
            next += 1;
        }
        all.into_iter().collect()
    }

    /// The associated type `name` of a trait or of one above it, with that trait's arguments.
    pub(super) fn find_assoc(&self, of: &TraitRef, name: &str) -> Option<(AssocTypeId, TraitRef)> {
        let own = |of: TraitRef| Some((*self.trait_members(of.id).types.get(name)?, of));
        own(of.clone()).or_else(|| {
            self.elaborate([of.clone().into()]).into_iter().find_map(|above| own(above.trait_ref))
        })
    }

    /// What a trait promises of an associated type, in terms of the trait's parameters.
    pub(crate) fn assoc_bounds(&self, id: AssocTypeId) -> &[Predicate] {
        let AssocTypeDef { decl, of_trait, bounds } = &self[id];
        let lower = || {
            let owner = Owner::Trait(*of_trait);
            let mut all = Vec::new();
            if let ItemKind::TypeAlias(written) = &self.item(decl).kind {
                let ty = Ty::new(TyKind::Projection(id, self.identity(owner)));
                Lower::new(self, self.scope(owner)).bounds(&ty, &written.bounds, &mut all);
            }
            all
        };
        bounds.get(lower, Vec::new)
    }

    /// What an `impl Trait` result promises, in terms of its function's parameters.
    pub(crate) fn opaque_bounds(&self, id: OpaqueId) -> &[Predicate] {
        let OpaqueDef { function, written, bounds } = &self[id];
        let lower = || {
            let scope = self.scope(Owner::Fn(*function));
            let mut all = Vec::new();
            if let TypeKind::Impl(bounds) = &self.ast(scope.module)[*written].kind {
                let ty = Ty::new(TyKind::Opaque(id, self.identity(scope.owner)));
                let mut lower = Lower::new(self, scope);
                // An impl says what stands for the result, and nothing of what is in its bounds.
                if !matches!(self[*function].origin, Origin::TraitItem(_)) {
                    lower = lower.in_result(*function);
                }
                lower.bounds(&ty, bounds, &mut all);
            }
            all
        };
        bounds.get(lower, Vec::new)
    }
}

/// The types written directly in a path's arguments.
pub(super) fn argument_types(path: &ast::Path) -> impl Iterator<Item = ast::TypeId> {
    path.segments.iter().filter_map(|segment| segment.args.as_ref()).flat_map(|args| {
        let bound = args.bindings.iter().filter_map(|binding| match binding.kind {
            ast::AssocBindingKind::Equals(ty) => Some(ty),
            ast::AssocBindingKind::Bounds(_) => None,
        });
        args.types.iter().copied().chain(bound)
    })
}

fn find_impl_types(ast: &Ast, id: ast::TypeId, found: &mut Vec<ast::TypeId>) {
    let children: Vec<_> = match &ast[id].kind {
        TypeKind::Path(path) => argument_types(path).collect(),
        TypeKind::Tuple(items) => items.clone(),
        TypeKind::Array { element: inner, .. } | TypeKind::Ref { target: inner, .. } => {
            vec![*inner]
        }
        TypeKind::Impl(bounds) => {
            found.push(id);
            bounds.iter().flat_map(argument_types).collect()
        }
        TypeKind::Missing | TypeKind::Infer | TypeKind::Never | TypeKind::Dyn(_) => return,
    };
    for child in children {
        find_impl_types(ast, child, found);
    }
}
