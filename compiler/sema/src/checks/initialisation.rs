//! A local that is declared without a value gets one, on every path, before it is used.

use udonc_syntax::Diagnostic;

use super::flow::{Access, AccessKind, Flow, Origin, Root};
use super::lint::Report;

pub(super) fn check(flow: &Flow, report: &mut Report) {
    for (id, _) in flow.named_locals().filter(|(_, binding)| binding.origin == Origin::Deferred) {
        let (local, root) = (&flow.body.locals[id], Root::Local(id));
        let is_use =
            |access: &Access| !access.replaces_root() && access.kind != AccessKind::Mention;
        let Some(early) = flow.starts(id).find_map(|start| flow.next_access(start, root, is_use))
        else {
            continue;
        };
        let name = &local.name;
        let is_earlier_assignment =
            |access: &Access| access.replaces_root() && access.span.end <= early.span.start;
        let (message, hint) = if flow.accesses(root).any(|(_, it)| is_earlier_assignment(it)) {
            (format!("`{name}` may have no value here"), "assign it on every path that leads here")
        } else {
            (format!("`{name}` is used before it has a value"), "give it a value in its `let`")
        };
        report.error(
            Diagnostic::error("E0407", early.span, message)
                .with_secondary(local.span, "declared here without one")
                .with_hint(hint),
        );
    }
}
