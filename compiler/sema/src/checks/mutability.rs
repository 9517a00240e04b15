//! Only what is mutable is changed, and what is declared `mut` is changed.

use udonc_syntax::{Diagnostic, Span};

use super::flow::{Access, AccessKind, Binding, Flow, Origin, Purpose, Root, Step};
use super::lint::{Lint, Report};
use crate::typed::LocalId;
use crate::{FieldId, TyKind};

pub(super) fn check(flow: &Flow, report: &mut Report) {
    for (local, binding) in flow.named_locals() {
        check_local(flow, local, binding, report);
    }
    let mut reported_fields = Vec::new();
    for access in flow.nodes.iter().filter_map(|node| node.access()).filter(|it| is_change(it)) {
        if let Some(error) = missing_setter(access) {
            report.error(error);
            continue;
        }
        match access.place.root {
            _ if access.place.is_indirect() => {}
            Root::Field(id)
                if !flow.checked.field(id).is_mutable && !reported_fields.contains(&id) =>
            {
                reported_fields.push(id);
                report.error(immutable_field(flow, id, access));
            }
            Root::Constant(_) => changed_constant(flow, access, report),
            _ => {}
        }
    }
}

fn is_change(access: &Access) -> bool {
    let forwards = matches!(access.kind, AccessKind::Borrow { purpose: Purpose::Forward, .. });
    access.kind.changes() && !access.is_capture && !forwards
}

fn check_local(flow: &Flow, id: LocalId, binding: &Binding, report: &mut Report) {
    let (local, root) = (&flow.body.locals[id], Root::Local(id));
    let direct = || flow.accesses(root).filter(|(_, access)| !access.place.is_indirect());
    let is_deferred = binding.origin == Origin::Deferred;
    let change = direct()
        .map(|(_, access)| access)
        .find(|access| is_change(access) && !(is_deferred && access.replaces_root()));
    let repeat =
        direct().filter(|(_, it)| is_deferred && it.replaces_root()).find_map(|(at, it)| {
            Some((it.span, flow.next_access(at, root, Access::replaces_root)?.span))
        });
    match (local.is_mutable, change, repeat) {
        (false, Some(change), _) => report.error(immutable_local(flow, id, binding, change)),
        (false, None, Some((first, second))) => {
            report.error(assigned_twice(flow, id, first, second));
        }
        (true, None, None) if !local.name.starts_with('_') => {
            // Rust wants `mut` for these, whether or not anything changes.
            let may_change = |it: &Access| it.kind == AccessKind::Call || it.kind.changes();
            if !direct().any(|(_, it)| may_change(it) && !it.replaces_root()) {
                unused_mut(flow, id, binding, report);
            }
        }
        _ => {}
    }
}

fn unused_mut(flow: &Flow, id: LocalId, binding: &Binding, report: &mut Report) {
    let (local, pat) = (&flow.body.locals[id], flow.body.pats[binding.pat].span);
    let message = format!("`{}` does not need to be mutable", local.name);
    report.warn(Lint::UNUSED_MUT, pat, message, |warning| {
        let warning = warning.with_hint("remove `mut`");
        let keyword = Span { end: local.span.start, ..pat };
        if keyword.start < keyword.end { warning.with_fix(keyword, "") } else { warning }
    });
}

fn cannot_change(flow: &Flow, access: &Access, reason: &str) -> Diagnostic {
    let verb =
        if matches!(access.kind, AccessKind::Borrow { .. }) { "change" } else { "assign to" };
    let place = flow.describe(&access.place);
    let root = flow.describe(&access.place.root.into());
    let subject = if place == root { "it".into() } else { format!("`{root}`") };
    Diagnostic::error(
        "E0404",
        access.span,
        format!("cannot {verb} `{place}`, as {subject} {reason}"),
    )
}

fn immutable_local(flow: &Flow, id: LocalId, binding: &Binding, access: &Access) -> Diagnostic {
    let local = &flow.body.locals[id];
    let name = &local.name;
    if binding.origin == (Origin::Parameter { is_lent: true }) {
        let hint = match name.as_str() {
            "self" => "take `&mut self`".into(),
            _ => format!("take `&mut {}` to change the caller's", flow.checked.display(&local.ty)),
        };
        return cannot_change(flow, access, "is a read-only `&`")
            .with_secondary(local.span, "declared here")
            .with_hint(hint);
    }
    let error = cannot_change(flow, access, "is not declared `mut`")
        .with_secondary(local.span, "declared here");
    let is_whole =
        access.place.steps.is_empty() && !matches!(access.kind, AccessKind::Borrow { .. });
    match binding.origin {
        Origin::Item => error.with_hint(format!(
            "loop over `&mut …` to change the elements, or write `mut {name}` to change a copy"
        )),
        Origin::Stored if !is_whole => error.with_hint(format!(
            "bind it to `&mut …` to change the original, or write `mut {name}` to change a copy"
        )),
        _ if is_whole && matches!(local.ty.kind(), TyKind::Mut(_)) => error.with_hint(format!(
            "write `*{name}` to assign to the place that it names, or declare it `mut {name}`"
        )),
        _ => suggest_mut(error, name, local.span),
    }
}

fn suggest_mut(error: Diagnostic, name: &str, declared: Span) -> Diagnostic {
    error.with_hint(format!("declare it as `mut {name}`")).with_fix(declared.before(), "mut ")
}

fn assigned_twice(flow: &Flow, id: LocalId, first: Span, second: Span) -> Diagnostic {
    let local = &flow.body.locals[id];
    let message = format!("cannot assign twice to `{}`, as it is not declared `mut`", local.name);
    let error = Diagnostic::error("E0408", second, message);
    let error = if first == second {
        error.with_label("this may run more than once")
    } else {
        error.with_secondary(first, "first assigned here")
    };
    suggest_mut(error, &local.name, local.span)
}

fn immutable_field(flow: &Flow, id: FieldId, access: &Access) -> Diagnostic {
    let field = flow.checked.field(id);
    let error = cannot_change(flow, access, "is not declared `mut`")
        .with_secondary(field.span, "declared here");
    suggest_mut(error, &field.name, field.span)
}

/// Changing a part of a host struct sets each property on the way to it.
fn missing_setter(access: &Access) -> Option<Diagnostic> {
    let mut written = access.place.steps.iter().rev().take_while(|step| **step != Step::Deref);
    let name = written.find_map(|step| match step {
        Step::Property { name, has_setter: false } => Some(name),
        _ => None,
    })?;
    Some(Diagnostic::error("E0405", access.span, format!("the property `{name}` is read-only")))
}

fn changed_constant(flow: &Flow, access: &Access, report: &mut Report) {
    let name = flow.describe(&access.place.root.into());
    let message = format!("this changes a copy of the constant `{name}`");
    report.warn(Lint::CHANGED_CONSTANT, access.span, message, |warning| {
        warning.with_hint("a value that changes is a `let mut`, in a function or at the top level")
    });
}
