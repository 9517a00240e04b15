//! Entry points that an `#[export_name]` opens to the network.

use super::lint::{Lint, Report};
use crate::Checked;

pub(super) fn check(checked: &Checked, report: &mut Report) {
    for entry in &checked.behaviour().entries {
        let export = &entry.export;
        if !entry.is_event && entry.network_rate.is_none() && !export.starts_with('_') {
            let span = checked.function(entry.function).span;
            let message = format!("any player can call `{export}` over the network");
            report.warn(Lint::NETWORK_CALLABLE_EXPORT, span, message, |warning| {
                warning.with_hint("a name that starts with `_` stays local")
            });
        }
    }
}
