//! Every value meets a pattern, and every pattern a value.

mod shape;
mod usefulness;
mod witness;

use udonc_syntax::{Diagnostic, Fix, Span};

use self::usefulness::{Coverage, TooComplex};
use self::witness::Witness;
use super::lint::{Lint, Report};
use crate::Checked;
use crate::typed::{Arm, Body, ExprId, ExprKind, MatchSource, PatId, PatKind, Stmt};

/// How many missing cases an error names.
const MAX_LISTED: usize = 3;

struct Patterns<'a, 'r> {
    checked: &'a Checked,
    body: &'a Body,
    report: &'a mut Report<'r>,
}

pub(super) fn check(checked: &Checked, body: &Body, report: &mut Report) {
    let mut patterns = Patterns { checked, body, report };
    patterns.parameters(&body.params);
    for (_, expr) in body.exprs.iter() {
        match &expr.kind {
            ExprKind::Closure(closure) => patterns.parameters(&closure.params),
            ExprKind::Block(block) => block.stmts.iter().for_each(|stmt| patterns.statement(stmt)),
            ExprKind::Match { subject, arms, source: MatchSource::Match } => {
                patterns.arms(expr.span, *subject, arms);
            }
            ExprKind::Match { arms, source: MatchSource::For, .. } => {
                for arm in arms {
                    body.pats[arm.pat].for_each_child(|item| {
                        patterns.irrefutable(
                            item,
                            "a `for`",
                            "match on the item in the loop's body",
                        );
                    });
                }
            }
            _ => {}
        }
    }
}

impl Patterns<'_, '_> {
    fn parameters(&mut self, params: &[PatId]) {
        for &param in params {
            self.irrefutable(param, "a parameter", "match on the parameter in the body");
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        if let Stmt::Let { pat, otherwise: None, .. } = stmt {
            self.irrefutable(*pat, "a `let`", "add `else { return };`, or use `if let`");
        }
    }

    fn irrefutable(&mut self, id: PatId, site: &str, hint: &str) {
        let pat = &self.body.pats[id];
        if pat.is_catch_all() {
            return;
        }
        match Coverage::of(self.checked, self.body, &pat.ty, &[(id, false)]) {
            Ok(coverage) if coverage.missing.is_empty() => {}
            Ok(coverage) => self.report.error(
                Diagnostic::error(
                    "E0402",
                    pat.span,
                    format!("the pattern of {site} must always match"),
                )
                .with_label(format!("{} not covered", self.list(&coverage.missing)))
                .with_hint(hint),
            ),
            Err(TooComplex) => self.report.error(too_complex(pat.span).with_hint(hint)),
        }
    }

    fn arms(&mut self, whole: Span, subject: ExprId, arms: &[Arm]) {
        let subject = &self.body.exprs[subject];
        let rows: Vec<_> = arms.iter().map(|arm| (arm.pat, arm.guard.is_some())).collect();
        let catch_all =
            arms.iter().find(|arm| arm.guard.is_none() && self.body.pats[arm.pat].is_catch_all());
        let Ok(coverage) = Coverage::of(self.checked, self.body, &subject.ty, &rows) else {
            if catch_all.is_none() {
                self.report.error(too_complex(subject.span).with_hint("end it with a `_` arm"));
            }
            return;
        };
        for arm in arms {
            self.unreachable(arm.pat, &coverage, catch_all.map(|arm| arm.pat));
        }
        if !coverage.missing.is_empty() {
            let error = self.not_exhaustive(subject.span, arms, &coverage.missing);
            self.report.error(Diagnostic { fix: self.new_arms(whole, &coverage.missing), ..error });
        }
    }

    /// Adds arms to a `match` whose last brace starts a line.
    fn new_arms(&self, whole: Span, missing: &[Witness]) -> Option<Fix> {
        let (arms, indent) = self.checked.db.text(whole).strip_suffix('}')?.rsplit_once('\n')?;
        let arms = arms.trim_end();
        if !indent.trim().is_empty() || arms.rsplit('\n').next()?.contains("//") {
            return None;
        }
        let mut cases: Vec<_> = missing.iter().map(|it| it.display(self.checked)).collect();
        if cases.len() > MAX_LISTED {
            cases = vec!["_".into()];
        }
        let mut replacement = if arms.ends_with([',', '{']) { "" } else { "," }.to_owned();
        replacement.extend(cases.iter().map(|case| format!("\n{indent}    {case} => todo!(),")));
        let end = whole.start + arms.len() as u32;
        Some(Fix { span: Span::new(whole.file, end, end), replacement })
    }

    fn not_exhaustive(&self, subject: Span, arms: &[Arm], missing: &[Witness]) -> Diagnostic {
        let cases: Vec<_> = missing.iter().map(|it| it.display(self.checked)).collect();
        let pattern = if cases.len() > MAX_LISTED { "_".into() } else { cases.join(" | ") };
        let has_guard = arms.iter().any(|arm| arm.guard.is_some());
        let caveat = if has_guard { "; an arm with a guard does not count" } else { "" };
        let message = format!("this `match` does not cover {}", self.list(missing));
        Diagnostic::error("E0401", subject, message)
            .with_hint(format!("add an arm `{pattern} => …`{caveat}"))
    }

    /// Reports the pattern if no value gets to it, or else those of its alternatives.
    fn unreachable(&mut self, id: PatId, coverage: &Coverage, catch_all: Option<PatId>) {
        if coverage.reached.contains(&id) {
            return self.unreachable_alternatives(id, coverage);
        }
        let span = self.body.pats[id].span;
        let catch_all = catch_all.map(|it| &self.body.pats[it]).filter(|it| it.span < span);
        self.report.warn(Lint::UNREACHABLE_PATTERN, span, "unreachable pattern", |warning| {
            let Some(earlier) = catch_all else {
                return warning.with_label("earlier patterns match all that this does");
            };
            let remark = match earlier.kind {
                PatKind::Wild => "this matches everything",
                _ => "this is a new variable, which matches everything",
            };
            warning.with_secondary(earlier.span, remark)
        });
    }

    fn unreachable_alternatives(&mut self, id: PatId, coverage: &Coverage) {
        let pat = &self.body.pats[id];
        pat.for_each_child(|child| match pat.kind {
            PatKind::Or(_) => self.unreachable(child, coverage, None),
            _ => self.unreachable_alternatives(child, coverage),
        });
    }

    fn list(&self, missing: &[Witness]) -> String {
        let shown = missing.iter().take(MAX_LISTED);
        let mut names: Vec<_> = shown.map(|it| format!("`{}`", it.display(self.checked))).collect();
        if missing.len() > MAX_LISTED {
            names.push("more".into());
        }
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
    }
}

fn too_complex(span: Span) -> Diagnostic {
    Diagnostic::error("E0403", span, "there are too many cases to tell whether all are covered")
}
