//! A plain `Player` is not tested when it is read, so one that is kept may since have left.

use super::flow::{Event, Flow, Root};
use super::lint::{Lint, Report};
use crate::typed::{ExprKind, PatKind, Stmt};
use crate::{Checked, Ty, TyKind};

const HINT: &str = "keep an `Option<Player>` in a field, which reads as `None` once they have left, or keep the `player_id`";

pub(super) fn check_fields(checked: &Checked, report: &mut Report) {
    for field in checked.behaviour().fields.iter().map(|&id| checked.field(id)) {
        if field.is_mutable && holds_plain_player(checked, &field.ty, &mut Vec::new()) {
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
        let is_bound_to_it = |stmt: &Stmt| {
            matches!(*stmt, Stmt::Let { pat, value: Some(value), .. }
                if matches!(flow.body.pats[pat].kind, PatKind::Bind { local, .. } if local == id)
                    && matches!(flow.body.exprs[value].kind,
                        ExprKind::Call { callee, .. } if flow.checked.function(callee).name == "Networking::local_player"))
        };
        let is_local_player = flow.body.exprs.values().any(|it| matches!(&it.kind, ExprKind::Block(block) if block.stmts.iter().any(is_bound_to_it)));
        if let Some(later) = later.filter(|_| !is_local_player) {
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

fn is_player(checked: &Checked, ty: &Ty) -> bool {
    matches!(ty.kind(), TyKind::Host(id) if checked.host_type(*id).udon.full_name() == "VRC.SDKBase.VRCPlayerApi")
}

fn holds_plain_player(checked: &Checked, ty: &Ty, outer: &mut Vec<crate::AdtId>) -> bool {
    match ty.kind() {
        TyKind::Adt(id, args)
            if *id == checked.lang_adt("Option") && is_player(checked, &args[0]) =>
        {
            false
        }
        TyKind::Adt(id, args) if !outer.contains(id) => {
            outer.push(*id);
            let adt = checked.adt(*id);
            let members =
                adt.variants.iter().flat_map(|variant| &variant.members).map(|member| &member.ty);
            args.iter().chain(members).any(|inner| holds_plain_player(checked, inner, outer))
        }
        kind => {
            is_player(checked, ty)
                || kind.children().any(|inner| holds_plain_player(checked, inner, outer))
        }
    }
}
