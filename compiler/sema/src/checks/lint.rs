//! The warnings, their names in `#[allow]`, and the list that the checks report to.

use udonc_syntax::{Diagnostic, Span};

use crate::Checked;

#[derive(Clone, Copy)]
pub(super) struct Lint {
    code: &'static str,
    /// Its name in `#[allow]`, which is Rust's where Rust has the lint.
    name: &'static str,
}

impl Lint {
    pub(super) const NETWORK_CALLABLE_EXPORT: Lint =
        Lint { code: "W0301", name: "network_callable_export" };
    pub(super) const UNUSED_VARIABLE: Lint = Lint { code: "W0401", name: "unused_variables" };
    pub(super) const UNUSED_MUT: Lint = Lint { code: "W0402", name: "unused_mut" };
    pub(super) const UNUSED_ASSIGNMENT: Lint = Lint { code: "W0403", name: "unused_assignments" };
    pub(super) const CHANGED_COPY: Lint = Lint { code: "W0404", name: "unused_assignments" };
    pub(super) const CHANGED_CONSTANT: Lint = Lint { code: "W0405", name: "const_item_mutation" };
    pub(super) const UNREACHABLE_CODE: Lint = Lint { code: "W0406", name: "unreachable_code" };
    pub(super) const UNREACHABLE_PATTERN: Lint =
        Lint { code: "W0407", name: "unreachable_patterns" };
    pub(super) const UNUSED_RESULT: Lint = Lint { code: "W0408", name: "unused_must_use" };
    pub(super) const DEAD_CODE: Lint = Lint { code: "W0409", name: "dead_code" };
    pub(super) const UNUSED_IMPORT: Lint = Lint { code: "W0410", name: "unused_imports" };
    pub(super) const NEGATIVE_USIZE: Lint = Lint { code: "W0411", name: "negative_usize" };
    pub(super) const STORED_PLAYER: Lint = Lint { code: "W0420", name: "stored_player" };
    pub(super) const UNOWNED_WRITE: Lint = Lint { code: "W0421", name: "unowned_write" };
    pub(super) const SEND_EVERY_FRAME: Lint = Lint { code: "W0422", name: "send_every_frame" };
    pub(super) const EARLY_PLAYER_DATA: Lint = Lint { code: "W0423", name: "early_player_data" };
    pub(super) const LATE_CALLING_PLAYER: Lint =
        Lint { code: "W0424", name: "late_calling_player" };

    /// Whether an `#[allow]` around `span` names this lint or a group that has it.
    pub(super) fn is_allowed(self, checked: &Checked, span: Span) -> bool {
        let is_in_unused =
            ["unused", "unreachable", "dead"].iter().any(|it| self.name.starts_with(it));
        checked.allowed_lints().iter().any(|(name, scope)| {
            encloses(*scope, span)
                && (name == self.name || name == "warnings" || (name == "unused" && is_in_unused))
        })
    }
}

pub(super) fn encloses(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}

/// The diagnostics of one body, or of the program as a whole.
pub(super) struct Report<'a> {
    checked: &'a Checked,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Report<'a> {
    pub(super) fn new(checked: &'a Checked) -> Report<'a> {
        Report { checked, diagnostics: Vec::new() }
    }

    pub(super) fn error(&mut self, error: Diagnostic) {
        self.diagnostics.push(error);
    }

    /// Warns unless `lint` is allowed at `span`. `detail` adds labels and hints.
    pub(super) fn warn(
        &mut self,
        lint: Lint,
        span: Span,
        message: impl Into<String>,
        detail: impl FnOnce(Diagnostic) -> Diagnostic,
    ) {
        if !lint.is_allowed(self.checked, span) {
            self.diagnostics.push(detail(Diagnostic::warning(lint.code, span, message)));
        }
    }

    /// In source order, one to a place. An error hides the warnings, which may be its echoes.
    pub(super) fn finish(mut self) -> Vec<Diagnostic> {
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            self.diagnostics.retain(Diagnostic::is_error);
        }
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.primary.span);
        self.diagnostics.dedup_by_key(|diagnostic| diagnostic.primary.span);
        self.diagnostics
    }
}
