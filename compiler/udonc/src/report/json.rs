//! Diagnostics for tools. `docs/command-line.md` has the format.

use serde_json::{Value, json};
use udonc_syntax::{Diagnostic, Span};

use super::{Report, severity};

/// Of errors, and again of warnings.
const MOST_LISTED: usize = 1000;

impl Report {
    /// One JSON object a line.
    pub(crate) fn to_json(&self) -> String {
        let mut counts = [0; 2];
        let listed = self.diagnostics.iter().filter(|diagnostic| {
            let count = &mut counts[usize::from(diagnostic.is_error())];
            *count += 1;
            *count <= MOST_LISTED
        });
        listed.map(|diagnostic| format!("{}\n", self.json(diagnostic))).collect()
    }

    pub(crate) fn json(&self, diagnostic: &Diagnostic) -> Value {
        let located = |span: Span, mut fields: Value| {
            let (start, end) =
                (self.sources.line_column(span), self.sources.line_column(span.after()));
            fields["file"] = self.sources[span.file].path.as_str().into();
            (fields["line"], fields["column"]) = (start.line.into(), start.column.into());
            (fields["end_line"], fields["end_column"]) = (end.line.into(), end.column.into());
            fields
        };
        let related = diagnostic
            .secondary
            .iter()
            .map(|it| located(it.span, json!({ "message": it.message })));
        let fix = (diagnostic.fix.as_ref())
            .map(|it| located(it.span, json!({ "replacement": it.replacement })));
        let fields = json!({
            "severity": severity(diagnostic),
            "code": diagnostic.code,
            "message": diagnostic.message,
            "label": diagnostic.primary.message,
            "hint": diagnostic.hint,
            "related": related.collect::<Vec<_>>(),
            "fix": fix,
        });
        located(diagnostic.primary.span, fields)
    }
}
