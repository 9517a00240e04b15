//! Writes that nothing reads: a value that is assigned in vain, and a change to a copy that was
//! probably meant for the original.

use udonc_syntax::Span;

use super::flow::{Access, AccessKind, Binding, Flow, Node, NodeId, Origin, Purpose, Root};
use super::lint::{Lint, Report};
use super::unused_variables::is_unused;
use crate::typed::{ExprKind, LocalId};

pub(super) fn check(flow: &Flow, report: &mut Report) {
    for (id, binding) in flow.named_locals() {
        let local = &flow.body.locals[id];
        let is_written = local.is_mutable || binding.origin == Origin::Deferred;
        if is_written && !local.name.starts_with('_') && !is_unused(flow, id) {
            unread_values(flow, id, binding, report);
            changed_copy(flow, id, binding, report);
        }
    }
    for access in flow.nodes.iter().filter_map(Node::access) {
        if matches!(access.kind, AccessKind::Assign | AccessKind::Update)
            && matches!(access.place.root, Root::Temporary(_))
            && !access.place.is_indirect()
        {
            let message = "this changes a copy that is never read";
            report.warn(Lint::CHANGED_COPY, access.span, message, |warning| {
                warning.with_hint("index the original, or get a `&mut` to it, as from `get_mut`")
            });
        }
    }
}

/// Whether the node can run, and belongs to the function or closure that declares the local.
fn is_at_home(node: &Node, binding: &Binding) -> bool {
    node.closure == binding.closure && !node.predecessors.is_empty()
}

fn unread_values(flow: &Flow, id: LocalId, binding: &Binding, report: &mut Report) {
    let (local, root) = (&flow.body.locals[id], Root::Local(id));
    let live = flow.live_after(root, |_| true);
    let is_dead = |at: NodeId| is_at_home(&flow.nodes[at], binding) && !live.contains(&at);
    let mut warn = |span: Span| {
        let message = format!("the value given to `{}` here is never read", local.name);
        report.warn(Lint::UNUSED_ASSIGNMENT, span, message, |warning| warning);
    };
    if binding.origin != Origin::Deferred && flow.starts(id).all(is_dead) {
        warn(local.span);
    }
    for (at, access) in flow.accesses(root) {
        let assigns = matches!(access.kind, AccessKind::Assign | AccessKind::Update);
        if assigns && access.place.steps.is_empty() && is_dead(at) {
            warn(access.span);
        }
    }
}

fn changed_copy(flow: &Flow, id: LocalId, binding: &Binding, report: &mut Report) {
    let (local, root) = (&flow.body.locals[id], Root::Local(id));
    let reads = |node: &Node| node.access().is_some_and(|it| !only_changes(it, binding.origin));
    let live = flow.live_after(root, reads);
    let is_lost = |at: NodeId| match flow.nodes[at].closure {
        _ if is_at_home(&flow.nodes[at], binding) => !live.contains(&at),
        // A `move` closure's copy lasts from call to call, so any read in the closure may see it.
        Some(closure) if Some(closure) != binding.closure => {
            let mut inside = flow.accesses(root).map(|(at, _)| &flow.nodes[at]);
            matches!(&flow.body.exprs[closure].kind, ExprKind::Closure(it) if it.is_move)
                && !inside.any(|node| node.closure == Some(closure) && reads(node))
        }
        _ => false,
    };
    let lost = flow.accesses(root).find(|&(at, access)| {
        let is_whole = access.place.steps.is_empty() && flow.nodes[at].closure == binding.closure;
        let is_reported = is_whole && !matches!(access.kind, AccessKind::Borrow { .. });
        only_changes(access, binding.origin) && !is_reported && is_lost(at)
    });
    let Some((at, access)) = lost else { return };
    let hint = match binding.origin {
        _ if flow.nodes[at].closure != binding.closure => "remove `move` to change the original",
        Origin::Parameter { .. } => "take a `&mut` to change the caller's value",
        Origin::Item => "loop over `&mut …` to change the elements",
        Origin::Stored => "bind it to `&mut …` to change the original, or write the copy back",
        Origin::Deferred | Origin::Other => {
            "remove the change, or make it through a `&mut` to what should have it"
        }
    };
    let message = format!("this changes `{}`, which is never read afterwards", local.name);
    report.warn(Lint::CHANGED_COPY, access.span, message, |warning| {
        warning.with_secondary(local.span, "this holds a value of its own").with_hint(hint)
    });
}

/// Whether the access is there only to change the local. The user's own methods may do anything,
/// so they count only on a copy of something that lives on.
fn only_changes(access: &Access, origin: Origin) -> bool {
    let changes = match access.kind {
        AccessKind::Assign | AccessKind::Update => true,
        AccessKind::Borrow { purpose: Purpose::Change { by_library }, .. } => match origin {
            Origin::Stored => true,
            Origin::Parameter { .. } | Origin::Item => by_library,
            Origin::Deferred | Origin::Other => false,
        },
        _ => false,
    };
    changes && !access.place.is_indirect()
}
