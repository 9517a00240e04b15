//! What inference tells an editor. Unless one is asking, nothing here does any work.

use indexmap::IndexSet;
use smol_str::SmolStr;
use udonc_syntax::Span;
use udonc_syntax::ast::{self, ExprKind as Written, Macro, Name};

use super::Infer;
use super::method::{Found, Lookup, Wanted};
use crate::db::{Head, ImplKind, Namespace, Origin, Owner, Res};
use crate::editor::{Candidate, Closeness, Context, LocalNote, Referent, Site};
use crate::items::{AdtId, FnId};
use crate::ty::{Ty, TyKind};
use crate::typed::LocalId;

impl Infer<'_> {
    pub(super) fn note_local(&self, span: Span, id: LocalId) {
        let local = &self.tree.locals[id];
        // The declaration of `self` may start with `&mut`.
        let start = span.end.saturating_sub(local.name.len() as u32);
        let span = if local.name == "self" { Span { start, ..span } } else { span };
        self.db.note(span, Referent::Local(local.span));
    }

    /// Runs before mistaken types are wiped, so that a `Vec<_>` is still shown as that.
    pub(super) fn note_local_types(&self) {
        let Some(notes) = &self.db.notes else { return };
        for local in self.tree.locals.values().filter(|local| !local.name.is_empty()) {
            let note = LocalNote {
                name: local.name.clone(),
                ty: self.solver.table.resolve(&local.ty),
                is_mutable: local.is_mutable,
                function: self.id,
            };
            notes.locals.borrow_mut().entry(local.span).or_insert(note);
        }
    }

    pub(super) fn note_this(&self, span: Span) {
        if let Some(own) = self.db.behaviour_of(self.scope.module) {
            self.db.note(span, Referent::This(own));
        }
    }

    pub(super) fn note_function(&self, name: &Name, found: &Found, chosen: FnId) {
        let Some(notes) = &self.db.notes else { return };
        self.db.note(name.span, Res::Fn(self.implementation(chosen, found).unwrap_or(chosen)));
        if found.overloads.len() > 1 {
            notes.overloads.borrow_mut().insert(name.span, found.overloads.clone());
        }
    }

    /// The user's function that a trait's stands for here, if the type leaves no doubt.
    fn implementation(&self, id: FnId, found: &Found) -> Option<FnId> {
        let db = self.db;
        let Some(Owner::Trait(of_trait)) = db[id].parent else { return None };
        let head = Head::of(&self.solver.table.shallow(found.parent_args.first()?))?;
        let &[only] = db.impl_index().get(Some(of_trait), Some(head)) else { return None };
        let is_users =
            matches!(db[only].kind, ImplKind::Written) && !db.in_library(db[only].module);
        is_users.then(|| db.impl_members(only).function(&db[id].decl.name))?
    }

    pub(super) fn offer_locals(&self, path: &ast::Path) {
        let Some(notes) = &self.db.notes else { return };
        if path.as_name().is_some_and(|name| self.db.is_at_cursor(name)) {
            let local = |name: &SmolStr| {
                let declared = self.tree.locals[self.find_local(name)?].span;
                Some(Candidate::new(name.clone(), Referent::Local(declared), Closeness::Local))
            };
            notes.locals_at_cursor.replace(self.declared.iter().filter_map(local).collect());
        }
    }

    /// Offers what may follow `value.`.
    pub(super) fn offer_members(&mut self, ty: &Ty, name: &Name) {
        self.db.offer(name, || {
            self.default_number(ty);
            let ty = self.known(ty);
            let mut candidates = self.data_members(&ty);
            candidates.extend(self.functions_of(&ty, Wanted::Method));
            Site::Listed(Context::Member, candidates)
        });
    }

    /// Offers what may follow `Type::`.
    pub(super) fn offer_associated(&mut self, ty: &Ty, name: &Name) {
        self.db.offer(name, || {
            let mut candidates = Res::of_type(ty).map_or(Vec::new(), |it| self.db.variants(it));
            candidates.extend(self.functions_of(ty, Wanted::Anything));
            Site::Listed(Context::Path, candidates)
        });
    }

    /// `Box::new` is declared nowhere.
    pub(super) fn offer_box_constructor(&self, name: &Name) {
        let new = Candidate::bare("new".into(), Closeness::Own);
        self.db.offer(name, || Site::Listed(Context::Path, vec![new]));
    }

    /// Offers the members that a struct's literal or pattern has yet to name.
    pub(super) fn offer_unnamed_members<'n>(
        &self,
        id: AdtId,
        variant: u32,
        named: impl Iterator<Item = &'n Name> + Clone,
    ) {
        for name in named.clone() {
            self.db.offer(name, || {
                let mut candidates = self.members_of(id, variant);
                candidates.retain(|it| named.clone().all(|name| name.text != it.name));
                Site::Listed(Context::Label, candidates)
            });
        }
    }

    /// Offers the variants of `ty`, if the lone `name` stands where a pattern may fail to match.
    pub(super) fn offer_variants(&mut self, ty: &Ty, name: &Name) {
        let (db, ast) = (self.db, self.ast);
        let holds_name = |pat: &ast::PatId| ast[*pat].span.to(name.span) == ast[*pat].span;
        let tests_it = |expr: &ast::Expr| match &expr.kind {
            Written::Match { arms, .. } => arms.iter().any(|arm| holds_name(&arm.pat)),
            Written::Let { pat, .. } => holds_name(pat),
            Written::Macro(call) => {
                matches!(&**call, Macro::Matches { pat, .. } if holds_name(pat))
            }
            _ => false,
        };
        if !db.is_at_cursor(name) || !ast.exprs().any(|(_, expr)| tests_it(expr)) {
            return;
        }
        let mut ty = self.known(ty);
        if let TyKind::Mut(target) = ty.kind() {
            ty = self.known(&target.clone());
        }
        let (owner, mut variants) = match Res::of_type(&ty) {
            Some(res @ Res::Adt(id)) => (&db[id].decl.name, db.variants(res)),
            Some(res @ Res::Host(id)) => (&db[id].decl.name, db.variants(res)),
            _ => return,
        };
        for variant in &mut variants {
            if db.lookup(self.scope.module, &variant.name, Namespace::Value).is_none() {
                variant.name = format!("{owner}::{}", variant.name).into();
            }
        }
        db.offer(name, || Site::Listed(Context::Pattern, variants));
    }

    fn members_of(&self, id: AdtId, variant: u32) -> Vec<Candidate> {
        let members = (0..).zip(self.db.members(id, variant));
        let visible = members.filter(|(_, it)| self.db.can_see_member(self.scope.module, id, it));
        let candidate = |(index, member): (u32, &ast::FieldDef)| {
            let referent = Referent::Member(id, variant, index);
            Candidate::new(member.name.text.clone(), referent, Closeness::Local)
        };
        visible.map(candidate).collect()
    }

    fn data_members(&self, ty: &Ty) -> Vec<Candidate> {
        let db = self.db;
        match ty.kind() {
            TyKind::Adt(id, _) if db[*id].is_enum => return Vec::new(),
            TyKind::Adt(id, _) => return self.members_of(*id, 0),
            TyKind::Tuple(items) => {
                let position = |at: usize| Candidate::bare(at.to_string().into(), Closeness::Local);
                return (0..items.len()).map(position).collect();
            }
            _ => {}
        }
        let fields = db.remote_members(ty).into_iter().flat_map(|members| &members.fields);
        let fields = fields
            .map(|(name, &id)| Candidate::new(name.clone(), Res::Field(id), Closeness::Local));
        let properties = self.field_names(ty, 0).into_iter().filter_map(|name| {
            let getter = self.find_property(ty, &name)?.1.getter;
            Some(Candidate::new(name, Res::Fn(getter), self.closeness(ty, getter)))
        });
        fields.chain(properties).collect()
    }

    /// Each is looked up as a call would be, so that what is offered can be called.
    fn functions_of(&mut self, ty: &Ty, wanted: Wanted) -> Vec<Candidate> {
        if ty.is_error() {
            return Vec::new();
        }
        let mut names: IndexSet<_> = self.function_names(ty).into_iter().collect();
        if let Some(element) = self.db.element_type(ty) {
            names.extend(self.function_names(&Ty::slice(element)));
        }
        let candidate = |text| {
            let name = Name { text, span: Span::default() };
            let Lookup::Found(found) = self.find(ty, &name, wanted) else { return None };
            let id = found.overloads[0];
            let closeness = match wanted {
                Wanted::Anything if self.db.function(id).takes_self() => Closeness::Far,
                _ => self.closeness(ty, id),
            };
            Some(Candidate::new(name.text, Res::Fn(id), closeness))
        };
        names.into_iter().filter_map(candidate).collect()
    }

    fn closeness(&self, ty: &Ty, id: FnId) -> Closeness {
        let db = self.db;
        match db[id].parent {
            _ if matches!(db[id].origin, Origin::Remote(_)) => Closeness::Own,
            Some(Owner::Impl(within)) if Head::of(&db.impl_self_type(within)) == Head::of(ty) => {
                Closeness::Own
            }
            Some(Owner::Trait(of)) if !db.in_library(db[of].decl.module) => Closeness::Own,
            Some(Owner::Trait(of)) if db.library_trait_name(of) != "Iterator" => Closeness::Far,
            _ => Closeness::Near,
        }
    }
}
