//! A plain `Player` is not tested when it is read, so one that is kept may since have left.

use rustc_hash::FxHashSet;

use super::flow::{Event, Flow, Root};
use super::lint::{Lint, Report};
use crate::typed::{ExprKind, LocalId, PatKind, Stmt};
use crate::{AdtId, Checked, Ty, TyKind};

const HINT: &str = "keep the `player_id`, or an `Option<Player>` as a field or in an array, where \
                    it reads as `None` once they have left";

pub(super) fn check_fields(checked: &Checked, report: &mut Report) {
    for field in checked.behaviour().fields.iter().map(|&id| checked.field(id)) {
        let seen = &mut FxHashSet::default();
        if field.is_mutable && holds_untested_player(checked, &field.ty, true, seen) {
            let message = format!("`{}` keeps a `Player` who may leave", field.name);
            report.warn(Lint::STORED_PLAYER, field.span, message, |it| it.with_hint(HINT));
        }
    }
}

pub(super) fn check_waits(flow: &Flow, report: &mut Report) {
    let is_wait =
        |event: &Event| matches!(event, Event::Call { callee, .. } if flow.checked.waits(*callee));
    let waits: Vec<_> =
        (0..flow.nodes.len()).filter(|&node| is_wait(&flow.nodes[node].event)).collect();
    if waits.is_empty() {
        return;
    }
    for (id, local) in flow
        .body
        .locals
        .iter()
        .filter(|(_, it)| !it.name.is_empty() && is_player(flow.checked, &it.ty))
    {
        let live = flow.live_after(Root::Local(id), |_| true);
        let later = waits
            .iter()
            .filter(|wait| live.contains(wait))
            .find_map(|&wait| flow.next_access(wait, Root::Local(id), |_| true));
        if let Some(later) = later.filter(|_| !may_be_local_player(flow, id)) {
            let hint = "keep the `player_id`, and ask `Player::get_player_by_id` after the wait";
            report.warn(
                Lint::STORED_PLAYER,
                later.span,
                format!("`{}` may have left during the wait", local.name),
                |it| it.with_hint(hint),
            );
        }
    }
}

/// The local player never leaves. A variable may be that one if it starts as that, or is asked.
fn may_be_local_player(flow: &Flow, id: LocalId) -> bool {
    let (exprs, pats) = (&flow.body.exprs, &flow.body.pats);
    let is_named = |function, name| flow.checked.function(function).name == name;
    let starts_as_it = |stmt: &Stmt| {
        let Stmt::Let { pat, value: Some(value), .. } = *stmt else { return false };
        let ExprKind::Call { callee, .. } = exprs[value].kind else { return false };
        matches!(pats[pat].kind, PatKind::Bind { local, .. } if local == id)
            && is_named(callee, "Networking::local_player")
    };
    exprs.values().any(|expr| match expr.kind {
        ExprKind::Block(ref block) => block.stmts.iter().any(starts_as_it),
        ExprKind::Property { base, getter, .. } => {
            matches!(exprs[base].kind, ExprKind::Local(local) if local == id)
                && is_named(getter, "Player::is_local")
        }
        _ => false,
    })
}

fn is_player(checked: &Checked, ty: &Ty) -> bool {
    let TyKind::Host(id) = *ty.kind() else { return false };
    checked.host_type(id).udon.full_name() == "VRC.SDKBase.VRCPlayerApi"
}

/// An `Option<Player>` is tested where it has a symbol of its own: in a field, a struct or an array.
fn holds_untested_player(
    checked: &Checked,
    ty: &Ty,
    is_tested: bool,
    seen: &mut FxHashSet<(AdtId, bool)>,
) -> bool {
    match ty.kind() {
        TyKind::Adt(id, args)
            if *id == checked.lang_adt("Option") && is_player(checked, &args[0]) =>
        {
            !is_tested
        }
        TyKind::Adt(id, args) => {
            let adt = checked.adt(*id);
            let is_tested = is_tested && !adt.is_enum;
            let members = adt.variants.iter().flat_map(|it| &it.members).map(|it| &it.ty);
            let is_new = seen.insert((*id, is_tested));
            args.iter().any(|arg| holds_untested_player(checked, arg, false, seen))
                || members
                    .filter(|_| is_new)
                    .any(|member| holds_untested_player(checked, member, is_tested, seen))
        }
        TyKind::Array(element, _) => {
            let is_nested = matches!(element.kind(), TyKind::Array(..));
            holds_untested_player(checked, element, is_tested && !is_nested, seen)
        }
        kind => {
            is_player(checked, ty)
                || kind.children().any(|inner| holds_untested_player(checked, inner, false, seen))
        }
    }
}
