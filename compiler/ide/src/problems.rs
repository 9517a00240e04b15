//! Errors and warnings, with their quick fixes.

use udonc_syntax::{Diagnostic, Fix, Label, Span};

use crate::position::{Edit, File, Location};
use crate::snapshot::Snapshot;
use crate::words::on_one_line;
use crate::workspace::{Workspace, behaviours_beside};

const UNKNOWN_NAME: &str = "E0101";
/// The warnings about code that does nothing.
const NEEDLESS: [&str; 5] = ["W0401", "W0406", "W0407", "W0409", "W0410"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub location: Location,
    pub is_error: bool,
    /// Whether it is about code that does nothing, which an editor may fade.
    pub is_needless: bool,
    pub code: Option<&'static str>,
    /// With the label and the hint on lines of their own.
    pub message: String,
    pub related: Vec<Note>,
    /// The likeliest first.
    pub fixes: Vec<QuickFix>,
}

/// Another place that a problem concerns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    pub location: Location,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct QuickFix {
    pub title: String,
    pub file: File,
    pub edit: Edit,
}

impl Problem {
    /// An error that is not in the program's text.
    pub fn without_code(location: Location, message: String) -> Problem {
        Problem {
            location,
            is_error: true,
            is_needless: false,
            code: None,
            message,
            related: Vec::new(),
            fixes: Vec::new(),
        }
    }
}

impl Snapshot {
    /// What the checker finds in the file, and in those that it uses.
    pub fn problems(&self, workspace: &dyn Workspace) -> Vec<Problem> {
        let at_top = |why: &String| Problem::without_code(self.location(self.top()), why.clone());
        let unread = self.read_errors().map(at_top);
        let found = self.analysis.diagnostics().iter().map(|diagnostic| {
            let mut problem = self.problem(diagnostic);
            problem.fixes.splice(..0, self.import_of_behaviour(workspace, diagnostic));
            problem
        });
        unread.chain(found).collect()
    }

    /// Places a diagnostic about this snapshot's [program](Snapshot::program).
    pub fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        let labels = || std::iter::once(&diagnostic.primary).chain(&diagnostic.secondary);
        // Nobody has the library open, so a fault inside it is shown where the program leads there.
        let in_workspace = labels().find(|it| matches!(self.file(it.span.file), File::Path(_)));
        let place = in_workspace.map_or(self.top(), |label| label.span);
        Problem {
            location: self.location(place),
            is_error: diagnostic.is_error(),
            is_needless: NEEDLESS.contains(&diagnostic.code),
            code: Some(diagnostic.code),
            message: full_message(diagnostic),
            related: labels().filter(|it| it.span != place).map(|it| self.note(it)).collect(),
            fixes: diagnostic.fix.iter().filter_map(|fix| self.quick_fix(fix)).collect(),
        }
    }

    fn top(&self) -> Span {
        Span::new(self.subject, 0, 0)
    }

    fn note(&self, label: &Label) -> Note {
        let message = if label.message.is_empty() { "found here" } else { &label.message };
        Note { location: self.location(label.span), message: message.to_owned() }
    }

    fn quick_fix(&self, fix: &Fix) -> Option<QuickFix> {
        if self.analysis.sources()[fix.span.file].is_library {
            return None;
        }
        Some(QuickFix {
            title: fix_title(self.snippet(fix.span), &fix.replacement),
            file: self.file(fix.span.file).clone(),
            edit: self.edit(fix),
        })
    }

    /// The checker knows only the files that are used, so it cannot suggest another.
    fn import_of_behaviour(
        &self,
        workspace: &dyn Workspace,
        error: &Diagnostic,
    ) -> Option<QuickFix> {
        let span = error.primary.span;
        if error.code != UNKNOWN_NAME || !self.name(span).starts_with(char::is_uppercase) {
            return None;
        }
        let File::Path(path) = self.file(span.file) else { return None };
        let behaviour = behaviours_beside(workspace, path, |name| name == self.name(span)).pop()?;
        self.quick_fix(&self.analysis.new_import(span.file, &behaviour.import)?)
    }
}

fn full_message(diagnostic: &Diagnostic) -> String {
    let mut message = diagnostic.message.clone();
    if !diagnostic.primary.message.is_empty() {
        message += &format!("\n{}", diagnostic.primary.message);
    }
    if let Some(hint) = &diagnostic.hint {
        message += &format!("\nhelp: {hint}");
    }
    message
}

fn fix_title(old: &str, new: &str) -> String {
    if new == " " {
        return "Change to an ordinary space".to_owned();
    }
    match (on_one_line(old).as_str(), on_one_line(new).as_str()) {
        (old, "") => format!("Remove `{old}`"),
        ("", new) if new.contains("=>") => "Add the missing arms".to_owned(),
        ("", new) => format!("Add `{new}`"),
        (_, new) => format!("Change to `{new}`"),
    }
}
