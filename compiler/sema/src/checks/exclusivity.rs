//! A `&mut` is the only way to its place until its last use.
//!
//! Each borrow is followed forwards through the places that come to hold it, for as long as one of
//! them is still to be used. This accepts all that Rust's non-lexical lifetimes do.

use rustc_hash::{FxHashMap, FxHashSet};
use udonc_syntax::{Diagnostic, Span};

use super::field_uses;
use super::flow::{
    Access, AccessKind, Event, Flow, NodeId, Place, Root, Step, Transfer, TransferKind,
};
use super::lint::Report;
use crate::typed::{ExprId, ExprKind};
use crate::{FnId, Ty, TyKind};

/// Paths to holders are cut to this length, so that a loop cannot make ever longer ones.
const MAX_PATH: usize = 6;

/// Where a `&mut` is.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Holder {
    place: Place,
    /// The closure that has captured it. It cannot get out again.
    closure: Option<ExprId>,
}

struct Conflict<'a> {
    at: NodeId,
    access: &'a Access,
    holder: Holder,
}

struct Checker<'a> {
    flow: &'a Flow<'a>,
    live: FxHashMap<Root, FxHashSet<NodeId>>,
    /// About calls that are made while a field is borrowed.
    errors: Vec<Diagnostic>,
}

pub(super) fn check(flow: &Flow, report: &mut Report) {
    let mut checker = Checker { flow, live: FxHashMap::default(), errors: Vec::new() };
    let mut blamed = FxHashSet::default();
    for (id, node) in flow.nodes.iter().enumerate() {
        let Some(loan) = node.access().filter(|_| !blamed.contains(&id)) else { continue };
        let (AccessKind::Borrow { holder, .. } | AccessKind::Alias { holder }) = loan.kind else {
            continue;
        };
        let closure = match holder {
            Root::Temporary(closure) if loan.is_capture => Some(closure),
            _ => None,
        };
        // Each use of a constant is a value of its own.
        if !matches!(loan.place.root, Root::Constant(_))
            && let Some(conflict) =
                checker.follow(id, loan, Holder { place: holder.into(), closure })
            && blamed.insert(conflict.at)
        {
            report.error(explain(flow, loan, &conflict));
        }
    }
    checker.errors.into_iter().for_each(|error| report.error(error));
}

/// A field can also be reached by the callee, or by whatever runs while that waits. The code
/// generator finds the callee that uses a field it is passed, since that may be generic.
fn call_conflict(
    flow: &Flow,
    loan: &Access,
    holder: &Holder,
    call: ExprId,
    callee: FnId,
) -> Option<Diagnostic> {
    let (expr, borrowed) = (&flow.body.exprs[call], flow.describe(&loan.place));
    let is_passed = |arg| matches!(&expr.kind, ExprKind::Call { args, .. } if args.contains(&arg));
    // An earlier argument has had its length read and its indexes checked.
    let can_go_stale = |arg: ExprId| {
        let is_slice = |ty: &Ty| matches!(ty.kind(), TyKind::Slice(_));
        loan.place.steps.contains(&Step::Element)
            || flow.body.exprs[arg].ty.kind().children().any(is_slice)
    };
    let (checked, name) = (flow.checked, &flow.checked.function(callee).name);
    let error = match (checked.waits(callee), holder.place.root) {
        (_, Root::Argument(arg)) if !is_passed(arg) && !can_go_stale(arg) => return None,
        (true, _) => {
            let message = format!("cannot wait while a `&mut` to `{borrowed}` is in use");
            Diagnostic::error("E0410", expr.span, message).with_hint(
                "other events run during the wait: name the field again after it, or loop over \
                 the indices",
            )
        }
        (false, Root::Argument(arg)) if is_passed(arg) => return None,
        (false, Root::Argument(_)) => {
            let changed = field_uses::find_change(checked, &expr.kind, &loan.place)?;
            let message = format!("`{name}` changes `{borrowed}` while a `&mut` to it is in use");
            Diagnostic::error("E0409", expr.span, message)
                .with_secondary(changed, "it is changed here")
                .with_hint("work out this argument first, into a local")
        }
        (false, _) => {
            let used = field_uses::find(checked, &expr.kind, &loan.place)?;
            let message = format!("`{name}` uses `{borrowed}` while a `&mut` to it is in use");
            Diagnostic::error("E0409", expr.span, message)
                .with_secondary(used, "it is used here")
                .with_hint("finish with the `&mut` first, or loop over the indices")
        }
    };
    Some(error.with_secondary(loan.span, "the `&mut` is taken here"))
}

impl<'a> Checker<'a> {
    /// Finds the first access that the loan made at `start` forbids.
    fn follow(&mut self, start: NodeId, loan: &Access, first: Holder) -> Option<Conflict<'a>> {
        let flow = self.flow;
        let mut found: Option<Conflict> = None;
        let mut seen = FxHashSet::default();
        let mut pending = vec![(start, first)];
        while let Some((after, holder)) = pending.pop() {
            if !self.is_live(holder.place.root, after) || !seen.insert((after, holder.clone())) {
                continue;
            }
            for &at in &flow.nodes[after].successors {
                let node = &flow.nodes[at];
                match &node.event {
                    _ if node.ends(holder.place.root) => continue,
                    Event::Start(root) if *root == loan.place.root => continue,
                    Event::Access(access) if redirects(access, loan) => continue,
                    Event::Access(access) if forbids(loan, &holder, access) => {
                        if self.is_live(holder.place.root, at)
                            && found.as_ref().is_none_or(|earlier| at < earlier.at)
                        {
                            found = Some(Conflict { at, access, holder: holder.clone() });
                        }
                        continue;
                    }
                    &Event::Call { call, callee }
                        if matches!(loan.place.root, Root::Field(_))
                            && self.is_live(holder.place.root, at) =>
                    {
                        self.errors.extend(call_conflict(flow, loan, &holder, call, callee));
                    }
                    Event::Transfer(transfer) => {
                        pending.extend(holder.after(transfer).map(|next| (at, next)));
                    }
                    _ => {}
                }
                pending.push((at, holder.clone()));
            }
        }
        found
    }

    fn is_live(&mut self, root: Root, after: NodeId) -> bool {
        let live = self.live.entry(root).or_insert_with(|| self.flow.live_after(root, |_| true));
        live.contains(&after)
    }
}

/// Whether the access points a `&mut` on the way to the borrowed place somewhere else.
fn redirects(access: &Access, loan: &Access) -> bool {
    access.kind == AccessKind::Assign
        && loan.place.within(&access.place).is_some_and(|path| path.contains(&Step::Deref))
}

fn forbids(loan: &Access, holder: &Holder, access: &Access) -> bool {
    let allows_reads = matches!(loan.kind, AccessKind::Alias { .. })
        || matches!(holder.place.root, Root::Argument(_));
    let is_same_closure = loan.is_capture && access.is_capture && access.kind == loan.kind;
    access.place.overlaps(&loan.place)
        && access.place.root != holder.place.root
        && access.kind != AccessKind::Mention
        && (access.kind.changes() || !allows_reads)
        && !is_same_closure
}

impl Holder {
    /// The further holder that a transfer makes.
    fn after(&self, Transfer { from, to, kind }: &Transfer) -> Option<Holder> {
        if !self.place.overlaps(from) {
            return None;
        }
        let inside = self.place.within(from);
        let mut closure = self.closure;
        let mut place = match (kind, inside) {
            (TransferKind::Copy, Some(path)) => to.joined(path),
            (TransferKind::Borrow, Some(path)) => to.then(Step::Deref).joined(path),
            (TransferKind::Copy | TransferKind::Borrow, None) => to.clone(),
            (TransferKind::Capture(id), _) => {
                closure = Some(*id);
                to.clone()
            }
            (TransferKind::Result { ty, keeps_path }, _) => {
                let is_kept = (*keeps_path || inside.is_some())
                    && closure.is_none_or(|closure| may_contain(ty, closure));
                is_kept.then(|| to.clone())?
            }
        };
        place.steps.truncate(MAX_PATH);
        Some(Holder { place, closure })
    }
}

fn may_contain(ty: &Ty, closure: ExprId) -> bool {
    match ty.kind() {
        TyKind::Closure(_, id, _) => *id == closure,
        TyKind::Opaque(..) => true,
        kind => kind.children().any(|child| may_contain(child, closure)),
    }
}

fn explain(flow: &Flow, loan: &Access, conflict: &Conflict) -> Diagnostic {
    let Conflict { at, access, holder } = conflict;
    let (place, borrowed) = (flow.describe(&access.place), flow.describe(&loan.place));
    let verb = match access.kind {
        AccessKind::Assign | AccessKind::Update => "assign to",
        AccessKind::Borrow { .. } => "change",
        _ => "use",
    };
    let target = if place == borrowed { "it".into() } else { format!("`{borrowed}`") };
    let (reason, origin) = if loan.is_capture {
        (format!("a closure that changes {target} is in use"), "the closure changes it here")
    } else {
        (format!("a `&mut` to {target} is in use"), "the `&mut` is taken here")
    };
    let message = format!("cannot {verb} `{place}` while {reason}");
    let mut error = Diagnostic::error("E0409", access.span, message);
    if loan.span != access.span {
        error = error.with_secondary(loan.span, origin);
    }
    let later = flow.next_access(*at, holder.place.root, |it| !it.replaces_root());
    let is_apart = |span: &Span| span.start >= access.span.end || span.end <= loan.span.start;
    if let Some(later) = later.map(|it| it.span).filter(is_apart) {
        error = error.with_secondary(later, "and is used again here");
    }
    error.with_hint(hint(flow, loan, conflict))
}

fn hint(flow: &Flow, loan: &Access, conflict: &Conflict) -> &'static str {
    let has_element = |access: &Access| access.place.steps.contains(&Step::Element);
    let is_call = |id: ExprId| matches!(flow.body.exprs[id].kind, ExprKind::Call { .. });
    match conflict.holder.place.root {
        Root::Argument(_) if has_element(loan) && has_element(conflict.access) => {
            "two indices may be equal: use `swap`, or copy one element out and write it back"
        }
        Root::Local(local) if flow.body.locals[local].name.is_empty() => {
            "loop over the indices instead, or make the change after the loop"
        }
        Root::Argument(first) if are_siblings(flow, first, conflict.access) => {
            "two `&mut` arguments must name different places"
        }
        Root::Argument(_) => "work out the other argument first, into a local",
        Root::Temporary(id) if is_call(id) => "work out the other argument first, into a local",
        _ if loan.is_capture => "pass it to the closure as a `&mut` parameter instead",
        _ => "go through the `&mut`, or finish with it first",
    }
}

/// Whether the access makes another argument of the call that has the argument `first`.
fn are_siblings(flow: &Flow, first: ExprId, access: &Access) -> bool {
    let AccessKind::Borrow { holder: Root::Argument(second), .. } = access.kind else {
        return false;
    };
    flow.body.exprs.values().any(|expr| match &expr.kind {
        ExprKind::Call { args, .. } | ExprKind::CallValue { args, .. } => {
            args.contains(&first) && args.contains(&second)
        }
        _ => false,
    })
}
