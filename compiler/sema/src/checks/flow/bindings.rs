//! What patterns do to the places that they match.

use std::mem;

use super::build::Builder;
use super::{AccessKind, Binding, Event, Origin, Place, Purpose, Root, Step, TransferKind};
use crate::TyKind;
use crate::typed::{BindMode, ExprId, LocalId, PatId, PatKind};

#[derive(Clone, Copy)]
struct Site {
    origin: Origin,
    /// A guard only looks at its arm's bindings, so it may look at the subject too.
    is_for_guard: bool,
}

impl Builder<'_> {
    /// Evaluates the place that a pattern is matched against.
    pub(super) fn subject(&mut self, id: ExprId) -> (Place, Origin) {
        let place = self.place(id);
        self.access(place.clone(), AccessKind::Mention, self.flow.body.exprs[id].span);
        let is_kept = |step: &Step| matches!(step, Step::Element | Step::Property { .. });
        let is_stored = matches!(place.root, Root::Field(_)) || place.steps.iter().any(is_kept);
        (place, if is_stored { Origin::Stored } else { Origin::Other })
    }

    /// Reads what decides whether the pattern matches.
    pub(super) fn test(&mut self, id: PatId, place: &Place) {
        let pat = &self.flow.body.pats[id];
        let is_read = match (&pat.kind, pat.ty.kind()) {
            (PatKind::Literal(_) | PatKind::Range { .. }, _) => true,
            (PatKind::Members { .. }, TyKind::Adt(adt, _)) => {
                self.flow.checked.adt(*adt).variants.len() > 1
            }
            _ => false,
        };
        if is_read {
            self.access(place.clone(), AccessKind::Read, pat.span);
        }
        for (part, place) in self.parts(id, place) {
            self.test(part, &place);
        }
    }

    pub(super) fn bind(&mut self, id: PatId, place: &Place, origin: Origin) {
        self.bind_at(id, place, Site { origin, is_for_guard: false });
    }

    pub(super) fn bind_for_guard(&mut self, id: PatId, place: &Place, origin: Origin) {
        self.bind_at(id, place, Site { origin, is_for_guard: true });
    }

    /// Binds the locals of a pattern whose subject is no place of this body.
    pub(super) fn bind_fresh(&mut self, id: PatId, origin: Origin) {
        let pat = &self.flow.body.pats[id];
        if let PatKind::Bind { local, .. } = pat.kind {
            self.record(local, id, origin);
            self.emit(Event::Start(Root::Local(local)));
        }
        pat.for_each_child(|child| self.bind_fresh(child, origin));
        self.mark_shorthands(id);
    }

    fn bind_at(&mut self, id: PatId, place: &Place, site: Site) {
        let pat = &self.flow.body.pats[id];
        if let PatKind::Or(alternatives) = &pat.kind {
            let start = mem::take(&mut self.frontier);
            for &alternative in alternatives {
                let others = mem::replace(&mut self.frontier, start.clone());
                self.bind_at(alternative, place, site);
                self.merge(others);
            }
            return;
        }
        for (part, place) in self.parts(id, place) {
            self.bind_at(part, &place, site);
        }
        self.mark_shorthands(id);
        let PatKind::Bind { local, mode, .. } = pat.kind else { return };
        self.record(local, id, site.origin);
        let (holder, place) = (Root::Local(local), place.clone());
        if mode == BindMode::Place && !site.is_for_guard {
            return self.borrow(place, holder, Purpose::Unknown, pat.span);
        }
        self.emit(Event::Start(holder));
        if mode == BindMode::Place {
            self.transfer(place, holder.into(), TransferKind::Borrow);
        } else {
            self.read(place, &pat.ty, holder, pat.span);
        }
    }

    fn record(&mut self, local: LocalId, pat: PatId, origin: Origin) {
        let binding = Binding { pat, origin, is_shorthand: false, closure: self.closure };
        self.flow.bindings.entry(local).or_insert(binding);
    }

    fn mark_shorthands(&mut self, id: PatId) {
        let body = self.flow.body;
        let PatKind::Members { variant, members } = &body.pats[id].kind else { return };
        for &(index, member) in members {
            if let PatKind::Bind { local, .. } = body.pats[member].kind
                && body.locals[local].name
                    == self.flow.checked.member_name(&body.pats[id].ty, *variant, index)
            {
                self.flow.bindings[local].is_shorthand = true;
            }
        }
    }

    /// The patterns directly inside one, with the places that they match.
    fn parts(&self, id: PatId, place: &Place) -> Vec<(PatId, Place)> {
        let pat = &self.flow.body.pats[id];
        let mut parts = Vec::new();
        pat.for_each_child(|child| {
            let index = parts.len();
            let part = match &pat.kind {
                PatKind::Members { variant, members } => place.then(Step::Member(
                    self.flow.checked.member_name(&pat.ty, *variant, members[index].0),
                )),
                PatKind::Sequence { .. } => place.then(Step::Position(index)),
                PatKind::Deref(_) => place.then(Step::Deref),
                _ => place.clone(),
            };
            parts.push((child, part));
        });
        parts
    }
}
