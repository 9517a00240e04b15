//! The common mistakes of networking, followed from each entry through the user's functions.
//!
//! Each warning is meant to be quiet on correct code, so any test of ownership counts, except where
//! it has plainly failed, and so does any condition that might hold a send back.

mod shapes;

use rustc_hash::FxHashMap;
use udonc_syntax::{SmolStr, Span};

use self::shapes::{
    Object, contains, field_of, frame_turn, is_target, leaves, object_of, rules_out_ownership,
};
use super::lint::{Lint, Report};
use crate::db::with_stack;
use crate::infer::{TO_ME, TO_OWNER};
use crate::typed::{Arm, Block, Body, ExprId, ExprKind};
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

/// What the local player may have made sure of owning, from the least to the most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Ownership {
    #[default]
    Nothing,
    OtherObjects,
    Everything,
}

/// What is known on the way to an expression.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Path {
    ownership: Ownership,
    /// Whether the last test showed that someone else owns this object.
    is_not_owner: bool,
    has_waited: bool,
    /// Whether the event, or the turn of a loop, comes in every frame.
    is_every_frame: bool,
    /// Whether a condition on something other than ownership led here.
    is_occasional: bool,
    /// Whether a condition on a field did.
    is_flagged: bool,
}

impl Path {
    fn may_own(self, object: Object) -> bool {
        match object {
            Object::This => self.ownership == Ownership::Everything && !self.is_not_owner,
            Object::Another => self.ownership != Ownership::Nothing,
        }
    }

    fn owning(self) -> Path {
        Path { ownership: Ownership::Everything, is_not_owner: false, ..self }
    }
}

/// A write to a synced field.
struct Write {
    field: FieldId,
    object: Object,
    span: Span,
}

/// One way out of an `if` or a `match`.
struct Branch {
    body: Option<ExprId>,
    rules_out_ownership: bool,
}

struct Walker<'a, 'r> {
    checked: &'a Checked,
    report: &'a mut Report<'r>,
    export: &'a str,
    /// The path out of each function that has been entered on a given path.
    outcomes: FxHashMap<(FnId, Path), Path>,
    /// Writes without ownership. Taking it later in the same event makes them good.
    unowned: Vec<Write>,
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
        let mut path = Path { is_every_frame: FRAME_EVENTS.contains(&export), ..Path::default() };
        if goes_to_owner || OWNERS_EVENTS.contains(&export) {
            path = path.owning();
        }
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
        let outcome = Path {
            ownership: end.ownership,
            is_not_owner: path.is_not_owner && end.is_not_owner,
            has_waited: end.has_waited,
            ..path
        };
        self.outcomes.insert((id, path), outcome);
        outcome
    }

    fn expr(&mut self, body: &Body, id: ExprId, path: Path) -> Path {
        with_stack(|| match body.exprs[id].kind {
            ExprKind::If { condition, then, otherwise } => {
                let branches =
                    [(Some(then), true), (otherwise, false)].map(|(arm, outcome)| Branch {
                        body: arm,
                        rules_out_ownership: rules_out_ownership(
                            self.checked,
                            body,
                            condition,
                            outcome,
                        ),
                    });
                self.branches(body, condition, branches, path)
            }
            ExprKind::Match { subject, ref arms, .. } => {
                let branch =
                    |arm: &Arm| Branch { body: Some(arm.body), rules_out_ownership: false };
                self.branches(body, subject, arms.iter().map(branch), path)
            }
            ExprKind::Loop { body: turn, .. } => self.repeat(body, turn, path),
            ExprKind::Closure(ref closure) => {
                Path { ownership: self.expr(body, closure.body, path).ownership, ..path }
            }
            _ => {
                let mut path = path;
                body.exprs[id].for_each_child(|child| path = self.expr(body, child, path));
                self.effect(body, id, path)
            }
        })
    }

    fn repeat(&mut self, body: &Body, turn: ExprId, path: Path) -> Path {
        let mut end = self.expr(body, turn, path);
        if end.has_waited && !path.has_waited {
            end = self.expr(body, turn, end);
        }
        // A `break` may have left before the test that the turn ends with.
        end.is_not_owner &= path.is_not_owner;
        if let Some(turn) = frame_turn(self.checked, body, turn) {
            self.expr(body, turn, Path { is_every_frame: true, is_occasional: false, ..end });
        }
        Path { is_occasional: path.is_occasional, ..end }
    }

    fn branches(
        &mut self,
        body: &Body,
        condition: ExprId,
        branches: impl IntoIterator<Item = Branch>,
        path: Path,
    ) -> Path {
        let before = self.expr(body, condition, path);
        let inside = Path {
            is_occasional: before.is_occasional || !self.is_about_ownership(body, condition),
            is_flagged: before.is_flagged
                || contains(body, condition, &|kind| matches!(kind, ExprKind::Field(_))),
            ..before
        };
        let skips =
            |kind: &ExprKind| matches!(kind, ExprKind::Return(_) | ExprKind::Continue { .. });
        let mut after = Path { ownership: Ownership::Everything, is_not_owner: true, ..before };
        for Branch { body: arm, rules_out_ownership } in branches {
            let start = Path { is_not_owner: inside.is_not_owner || rules_out_ownership, ..inside };
            let end = arm.map_or(start, |arm| self.expr(body, arm, start));
            if arm.is_some_and(|arm| contains(body, arm, &skips)) {
                (after.is_occasional, after.is_flagged) = (inside.is_occasional, inside.is_flagged);
            }
            if !arm.is_some_and(|arm| leaves(body, arm)) {
                after.ownership = after.ownership.min(end.ownership);
                after.is_not_owner &= end.is_not_owner;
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
                if let Some((field, object)) = field_of(body, place)
                    && self.checked.field(field).sync.is_some()
                    && !path.may_own(object)
                {
                    self.unowned.push(Write { field, object, span });
                }
                path
            }
            // A `break` may have left before the test that the block ends with.
            ExprKind::Block(Block { label: Some(_), .. }) => Path { is_not_owner: false, ..path },
            ExprKind::Call { callee, ref args, .. } if self.takes_ownership(callee) => {
                let object = args.last().and_then(|&arg| object_of(self.checked, body, arg));
                self.take_ownership(object, path)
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

    fn takes_ownership(&self, callee: FnId) -> bool {
        let function = self.checked.function(callee);
        function.in_library && TAKES_OWNERSHIP.contains(&function.name.as_str())
    }

    /// An unknown object may be any.
    fn take_ownership(&mut self, object: Option<Object>, path: Path) -> Path {
        if object != Some(Object::Another) {
            self.unowned.clear();
            return path.owning();
        }
        self.unowned.retain(|write| write.object == Object::This);
        Path { ownership: path.ownership.max(Ownership::OtherObjects), ..path }
    }

    fn call(&mut self, callee: FnId, span: Span, mut path: Path) -> Path {
        let function = self.checked.function(callee);
        let name = function.name.as_str();
        if self.is_send(callee) && path.is_every_frame && !path.is_occasional {
            let hint = "VRChat sends an event 5 times a second unless told more, and queues the \
                        rest for ever; sync a field instead";
            self.report.warn(Lint::SEND_EVERY_FRAME, span, "this is sent every frame", |it| {
                it.with_hint(hint)
            });
        } else if !function.in_library {
            path = self.function(callee, path);
        } else if TESTS_OWNERSHIP.contains(&name)
            || (name == "Player::is_local" && TRANSFER_EVENTS.contains(&self.export))
        {
            path = path.owning();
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
            path = Path { has_waited: true, is_not_owner: false, ..path };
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
        for Write { field, span, .. } in std::mem::take(&mut self.unowned) {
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
