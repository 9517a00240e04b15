//! What calls and closures do to places, and which `&mut`s their values keep.

use std::mem;

use super::build::Builder;
use super::{Access, AccessKind, Event, Origin, Place, Purpose, Root, Step, TransferKind};
use crate::typed::{Closure, ExprId, ExprKind};
use crate::{FnId, FnKind, Ty, TyKind};

impl Builder<'_> {
    pub(super) fn call(&mut self, id: ExprId, callee: FnId, args: &[ExprId]) {
        let function = self.flow.checked.function(callee);
        let only_changes = function.result == Ty::unit()
            && !matches!(function.kind, FnKind::Host(_))
            && function.params.first().is_some_and(|param| param.name == "self");
        // As with elided lifetimes, `get_mut` keeps its receiver borrowed and `next` does not.
        let keeps_borrows = function.in_library && self.holding.may_hold(&function.result);
        let mut held = Vec::new();
        for (index, (&arg, param)) in args.iter().zip(&function.params).enumerate() {
            if !matches!(param.ty.kind(), TyKind::Mut(_)) {
                held.extend(self.value(arg).map(|value| (value, true)));
                continue;
            }
            let change = Purpose::Change { by_library: function.in_library };
            let purpose = if only_changes && index == 0 { change } else { Purpose::Unknown };
            held.push((self.lend(arg, purpose).then(Step::Deref), keeps_borrows));
        }
        self.emit(Event::Call { call: id, callee });
        self.finish_call(id, held);
    }

    pub(super) fn call_value(&mut self, id: ExprId, callee: ExprId, args: &[ExprId]) {
        let exprs = &self.flow.body.exprs;
        let place = self.place(callee);
        let mut held = Vec::new();
        for &arg in args {
            let value = match exprs[arg].kind {
                ExprKind::Borrow(_) => Some(self.lend(arg, Purpose::Unknown)),
                _ => self.value(arg),
            };
            held.extend(value.map(|value| (value, true)));
        }
        self.access(place, AccessKind::Call, exprs[callee].span);
        self.finish_call(id, held);
    }

    /// Evaluates an argument that is a `&mut`, and gives the place that holds it.
    fn lend(&mut self, arg: ExprId, purpose: Purpose) -> Place {
        let (expr, holder) = (&self.flow.body.exprs[arg], Root::Argument(arg));
        if let ExprKind::Borrow(target) = expr.kind {
            self.borrow_expr(target, holder, purpose, expr.span);
        } else {
            let target = self.place(arg).then(Step::Deref);
            self.borrow(target, holder, purpose, expr.span);
        }
        holder.into()
    }

    /// Uses the arguments that hold a `&mut`, each with whether the result may keep all of it.
    fn finish_call(&mut self, id: ExprId, held: Vec<(Place, bool)>) {
        let expr = &self.flow.body.exprs[id];
        for (argument, _) in &held {
            self.access(argument.clone(), AccessKind::Mention, expr.span);
        }
        if self.start_value(id) {
            for (argument, keeps_path) in held {
                let kind = TransferKind::Result { ty: expr.ty.clone(), keeps_path };
                self.transfer(argument, Root::Temporary(id).into(), kind);
            }
        }
    }

    pub(super) fn closure(&mut self, id: ExprId, closure: &Closure) {
        let outside = (mem::take(&mut self.frontier), self.closure.replace(id));
        let entry = self.emit(Event::Entry);
        if !outside.0.is_empty() {
            self.frontier.push(entry);
        }
        for &param in &closure.params {
            self.bind_fresh(param, Origin::Parameter { is_lent: false });
        }
        self.value(closure.body);
        (self.frontier, self.closure) = outside;

        let holder = Root::Temporary(id);
        let mut captures = self.captures(id, entry);
        // The closure's own reads must not find the place borrowed by its own writes.
        captures.sort_by_key(|access| access.kind.changes());
        self.emit(Event::Start(holder));
        for access in captures {
            let (place, span) = (access.place, access.span);
            let kind = match access.kind {
                AccessKind::Mention => AccessKind::Mention,
                kind if !kind.changes() => AccessKind::Read,
                _ if closure.is_move && !place.is_indirect() => AccessKind::Read,
                _ => AccessKind::Borrow { holder, purpose: Purpose::Unknown },
            };
            self.emit(Event::Access(Access { place: place.clone(), kind, span, is_capture: true }));
            self.transfer(place, holder.into(), TransferKind::Capture(id));
        }
    }

    /// The accesses that the closure `id`, whose nodes start at `entry`, makes to outer locals.
    fn captures(&self, id: ExprId, entry: usize) -> Vec<Access> {
        let is_outer = |access: &&Access| match access.place.root {
            Root::Local(local) => {
                self.flow.bindings.get(local).is_some_and(|binding| binding.closure != Some(id))
            }
            _ => false,
        };
        let nodes = self.flow.nodes[entry..].iter().filter(|node| node.closure == Some(id));
        nodes.filter_map(|node| node.access()).filter(is_outer).cloned().collect()
    }
}
