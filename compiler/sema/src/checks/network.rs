//! The common mistakes of networking, followed from each entry through the user's functions.
//!
//! Each warning is meant to be quiet on correct code, so any test of ownership counts, whichever way
//! it goes, and so does any condition that might hold a send back.

use rustc_hash::FxHashMap;
use udonc_syntax::{SmolStr, Span};

use super::lint::{Lint, Report};
use crate::db::with_stack;
use crate::infer::{TO_ME, TO_OWNER};
use crate::typed::{Body, ExprId, ExprKind, Literal, Stmt};
use crate::{Checked, FieldId, FnId, FnKind};

const TAKES_OWNERSHIP: [&str; 2] = ["UdonBehaviour::take_ownership", "Networking::set_owner"];
const TESTS_OWNERSHIP: [&str; 7] = [
    "UdonBehaviour::is_owner",
    "UdonBehaviour::owner",
    "Networking::is_owner",
    "Networking::get_owner",
    "Networking::is_master",
    "Player::is_owner",
    "Player::is_master",
];
const CALLING_PLAYER: [&str; 2] =
    ["NetworkCalling::calling_player", "NetworkCalling::in_network_call"];

/// Events that run only for the owner.
const OWNERS_EVENTS: [&str; 2] = ["_onPreSerialization", "_onPostSerialization"];
/// Events whose player is the new owner or master, so that `is_local` tests ownership.
const TRANSFER_EVENTS: [&str; 2] = ["_onOwnershipTransferred", "_onMasterTransferred"];
const FRAME_EVENTS: [&str; 9] = [
    "_update",
    "_lateUpdate",
    "_postLateUpdate",
    "_fixedUpdate",
    "_onTriggerStay",
    "_onCollisionStay",
    "_onPlayerTriggerStay",
    "_onPlayerCollisionStay",
    "_onAnimatorMove",
];
/// It stands for every `on change`, which first runs right after `start`.
const CHANGE: &str = "on change";
const EVENTS_BEFORE_RESTORE: [&str; 4] = ["_start", "_onEnable", "_onPlayerJoined", CHANGE];

/// What is known on the way to an expression.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Path {
    has_ownership: bool,
    has_waited: bool,
    /// Whether a condition on something other than ownership led here.
    is_occasional: bool,
    /// Whether a condition on a field did.
    is_flagged: bool,
}

struct Walker<'a, 'r> {
    checked: &'a Checked,
    report: &'a mut Report<'r>,
    export: &'a str,
    /// The path out of each function that has been entered on a given path.
    outcomes: FxHashMap<(FnId, Path), Path>,
    /// Writes without ownership. Taking it later in the same event makes them good.
    unowned: Vec<(FieldId, Span)>,
}

pub(super) fn check(checked: &Checked, report: &mut Report) {
    let behaviour = checked.behaviour();
    let sends = sends(checked);
    let entries = behaviour
        .entries
        .iter()
        .map(|entry| (entry.function, entry.export.as_str(), entry.network_rate));
    for (function, export, rate) in
        entries.chain(behaviour.change_handlers.iter().map(|it| (it.function, CHANGE, None)))
    {
        let goes_to_owner = rate.is_some()
            && sends.iter().all(|(sent, is_to_owner)| sent != export || *is_to_owner);
        let path = Path {
            has_ownership: goes_to_owner || OWNERS_EVENTS.contains(&export),
            ..Path::default()
        };
        let mut walker =
            Walker { checked, report, export, outcomes: FxHashMap::default(), unowned: Vec::new() };
        walker.function(function, path);
        walker.report_unowned();
    }
}

/// Each export that a `send!` names, and whether that one goes to the owner.
fn sends(checked: &Checked) -> Vec<(SmolStr, bool)> {
    let mut sends = Vec::new();
    for (_, body) in checked.user_bodies() {
        for expr in body.exprs.values() {
            if let ExprKind::Call { callee, args, .. } = &expr.kind
                && let FnKind::Send(remote) = &checked.function(*callee).kind
            {
                sends.push((remote.export.clone(), is_target(body, args[1], TO_OWNER)));
            }
        }
    }
    sends
}

impl Walker<'_, '_> {
    fn function(&mut self, id: FnId, path: Path) -> Path {
        let Some(body) = self.checked.user_body(id) else { return path };
        if let Some(&outcome) = self.outcomes.get(&(id, path)) {
            return outcome;
        }
        self.outcomes.insert((id, path), path);
        let end = self.expr(&body, body.value, path);
        let outcome = Path { has_ownership: end.has_ownership, has_waited: end.has_waited, ..path };
        self.outcomes.insert((id, path), outcome);
        outcome
    }

    fn expr(&mut self, body: &Body, id: ExprId, path: Path) -> Path {
        with_stack(|| match &body.exprs[id].kind {
            ExprKind::If { condition, then, otherwise } => {
                self.branches(body, *condition, [Some(*then), *otherwise].into_iter(), path)
            }
            ExprKind::Match { subject, arms, .. } => {
                self.branches(body, *subject, arms.iter().map(|arm| Some(arm.body)), path)
            }
            ExprKind::Loop { body: turn, .. } => {
                let again = self.expr(body, *turn, path);
                let end = if again.has_waited && !path.has_waited {
                    self.expr(body, *turn, again)
                } else {
                    again
                };
                Path { is_occasional: path.is_occasional, ..end }
            }
            ExprKind::Closure(closure) => {
                Path { has_ownership: self.expr(body, closure.body, path).has_ownership, ..path }
            }
            _ => {
                let mut path = path;
                body.exprs[id].for_each_child(|child| path = self.expr(body, child, path));
                self.effect(body, id, path)
            }
        })
    }

    fn branches(
        &mut self,
        body: &Body,
        condition: ExprId,
        arms: impl Iterator<Item = Option<ExprId>>,
        path: Path,
    ) -> Path {
        let before = self.expr(body, condition, path);
        let inside = Path {
            is_occasional: before.is_occasional || !self.is_about_ownership(body, condition),
            is_flagged: before.is_flagged
                || contains(body, condition, &|kind| matches!(kind, ExprKind::Field(_))),
            ..before
        };
        let mut after = Path { has_ownership: true, ..before };
        for arm in arms {
            let end = arm.map_or(inside, |arm| self.expr(body, arm, inside));
            if arm
                .is_some_and(|arm| contains(body, arm, &|kind| matches!(kind, ExprKind::Return(_))))
            {
                (after.is_occasional, after.is_flagged) = (inside.is_occasional, inside.is_flagged);
            }
            if !arm.is_some_and(|arm| leaves(body, arm)) {
                after.has_ownership &= end.has_ownership;
                after.has_waited |= end.has_waited;
            }
        }
        after
    }

    fn is_about_ownership(&self, body: &Body, condition: ExprId) -> bool {
        match body.exprs[condition].kind {
            ExprKind::Unary(_, inner) => self.is_about_ownership(body, inner),
            ExprKind::Call { callee, .. } => {
                TESTS_OWNERSHIP.contains(&self.checked.function(callee).name.as_str())
            }
            _ => false,
        }
    }

    /// What an expression does once its operands have been evaluated.
    fn effect(&mut self, body: &Body, id: ExprId, path: Path) -> Path {
        let span = body.exprs[id].span;
        match body.exprs[id].kind {
            ExprKind::Assign { place, .. }
            | ExprKind::Update { place, .. }
            | ExprKind::Borrow(place) => {
                let field =
                    field_of(body, place).filter(|&it| self.checked.field(it).sync.is_some());
                self.unowned
                    .extend(field.filter(|_| !path.has_ownership).map(|field| (field, span)));
                path
            }
            // A send to oneself has no rate.
            ExprKind::Call { callee, ref args, .. }
                if self.is_send(callee) && is_target(body, args[1], TO_ME) =>
            {
                path
            }
            ExprKind::Call { callee, .. } | ExprKind::Property { getter: callee, .. } => {
                self.call(callee, span, path)
            }
            _ => path,
        }
    }

    fn is_send(&self, callee: FnId) -> bool {
        let function = self.checked.function(callee);
        matches!(function.kind, FnKind::Send(_))
            || (function.in_library && function.name.ends_with("::send_custom_network_event"))
    }

    fn call(&mut self, callee: FnId, span: Span, mut path: Path) -> Path {
        let function = self.checked.function(callee);
        let name = function.name.as_str();
        if self.is_send(callee) && FRAME_EVENTS.contains(&self.export) && !path.is_occasional {
            let hint = "VRChat sends an event 5 times a second unless told more, and queues the rest for ever; sync a field instead";
            self.report.warn(Lint::SEND_EVERY_FRAME, span, "this is sent every frame", |it| {
                it.with_hint(hint)
            });
        } else if !function.in_library {
            path = self.function(callee, path);
        } else if TAKES_OWNERSHIP.contains(&name) {
            self.unowned.clear();
            path.has_ownership = true;
        } else if TESTS_OWNERSHIP.contains(&name)
            || (name == "Player::is_local" && TRANSFER_EVENTS.contains(&self.export))
        {
            path.has_ownership = true;
        } else if CALLING_PLAYER.contains(&name) && path.has_waited {
            let hint = "read it before the first `.await`";
            self.report.warn(
                Lint::LATE_CALLING_PLAYER,
                span,
                "the network call has ended by now",
                |it| it.with_hint(hint),
            );
        } else if let Some(method) = name.strip_prefix("PlayerData::") {
            self.player_data(method, span, path);
        } else if self.checked.waits(callee) {
            self.report_unowned();
            path.has_waited = true;
        }
        path
    }

    fn player_data(&mut self, method: &str, span: Span, path: Path) {
        let may_be_later =
            path.has_waited || path.is_flagged || (self.export == CHANGE && path.is_occasional);
        let (message, hint) = if EVENTS_BEFORE_RESTORE.contains(&self.export) && !may_be_later {
            ("player data has not been restored yet", "use it from `on player_restored` onwards")
        } else if self.export == "_onPlayerLeft" && method.starts_with("set") {
            ("it is too late to save when a player leaves", "save each value when it changes")
        } else {
            return;
        };
        self.report.warn(Lint::EARLY_PLAYER_DATA, span, message, |it| it.with_hint(hint));
    }

    fn report_unowned(&mut self) {
        for (field, span) in std::mem::take(&mut self.unowned) {
            let message = format!(
                "`{}` is synced, and this may not be its owner",
                self.checked.field(field).name
            );
            self.report.warn(Lint::UNOWNED_WRITE, span, message, |it| {
                it.with_label("nobody else will see this, and the next update will undo it")
                    .with_hint("call `this.take_ownership()` first, or test `this.is_owner()`")
            });
        }
    }
}

fn is_target(body: &Body, target: ExprId, number: i128) -> bool {
    matches!(body.exprs[target].kind, ExprKind::Literal(Literal::Int(it)) if it == number)
}

/// The field that a place is in.
fn field_of(body: &Body, place: ExprId) -> Option<FieldId> {
    match body.exprs[place].kind {
        ExprKind::Field(field) | ExprKind::RemoteField { field, .. } => Some(field),
        ExprKind::Member { base, .. }
        | ExprKind::Element { base, .. }
        | ExprKind::Subslice { base, .. }
        | ExprKind::Property { base, .. }
        | ExprKind::AsSlice(base) => field_of(body, base),
        _ => None,
    }
}

fn contains(body: &Body, id: ExprId, is_wanted: &impl Fn(&ExprKind) -> bool) -> bool {
    let mut is_found = is_wanted(&body.exprs[id].kind);
    body.exprs[id].for_each_child(|child| is_found = is_found || contains(body, child, is_wanted));
    is_found
}

/// Whether control plainly does not go on after the expression.
fn leaves(body: &Body, id: ExprId) -> bool {
    match &body.exprs[id].kind {
        ExprKind::Block(block) => {
            let statements = block
                .stmts
                .iter()
                .filter_map(|it| if let Stmt::Expr(expr) = it { Some(*expr) } else { None });
            statements.chain(block.tail).any(|expr| leaves(body, expr))
        }
        _ => body.exprs[id].ty.is_never(),
    }
}
