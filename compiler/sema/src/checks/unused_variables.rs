//! Locals that nothing looks at.

use super::flow::{AccessKind, Flow, Root};
use super::lint::{Lint, Report};
use crate::typed::LocalId;

pub(super) fn check(flow: &Flow, report: &mut Report) {
    for (id, binding) in flow.named_locals().filter(|(id, _)| is_unused(flow, *id)) {
        let local = &flow.body.locals[id];
        let name = &local.name;
        if name.starts_with('_') || name == "self" {
            continue;
        }
        if flow.accesses(Root::Local(id)).next().is_some() {
            let message = format!("variable `{name}` is assigned to, but never used");
            report.warn(Lint::UNUSED_VARIABLE, local.span, message, |warning| warning);
            continue;
        }
        let (span, quiet) = match binding.is_shorthand {
            true => (flow.body.pats[binding.pat].span, format!("{name}: _")),
            false => (local.span, format!("_{name}")),
        };
        report.warn(Lint::UNUSED_VARIABLE, local.span, format!("unused variable `{name}`"), |it| {
            it.with_hint(format!("if that is meant, write `{quiet}`")).with_fix(span, quiet)
        });
    }
}

/// Whether the local is at most assigned to.
pub(super) fn is_unused(flow: &Flow, local: LocalId) -> bool {
    flow.accesses(Root::Local(local)).all(|(_, access)| {
        let assigns = matches!(access.kind, AccessKind::Assign | AccessKind::Update);
        access.is_capture || (assigns && access.place.steps.is_empty())
    })
}
