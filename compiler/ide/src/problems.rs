//! Errors and warnings, with their quick fixes.

use udonc_syntax::{Diagnostic, Fix, Span};

use crate::position::{Edit, File, Location};
use crate::snapshot::Snapshot;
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
    pub related: Vec<(Location, String)>,
    /// The likeliest first.
    pub fixes: Vec<QuickFix>,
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
        let (related, fixes) = Default::default();
        Problem {
            location,
            is_error: true,
            is_needless: false,
            code: None,
            message,
            related,
            fixes,
        }
    }
}

impl Snapshot {
    /// What the checker finds in the file, and in those that it uses.
    pub fn problems(&self, workspace: &dyn Workspace) -> Vec<Problem> {
        let unread = self.inputs.iter().filter_map(|(_, contents)| contents.clone()?.err());
        let unread = unread.map(|why| Problem::without_code(self.location(self.top()), why));
        let found = self.analysis.diagnostics().iter().map(|diagnostic| {
            let mut problem = self.problem(diagnostic);
            problem.fixes.splice(..0, self.import_of_behaviour(workspace, diagnostic));
            problem
        });
        unread.chain(found).collect()
    }

    /// Places a diagnostic about this snapshot's [program](Snapshot::program).
    pub fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        let Diagnostic { primary, secondary, .. } = diagnostic;
        let label = Some(primary.message.clone()).filter(|label| !label.is_empty());
        let hint = diagnostic.hint.as_ref().map(|hint| format!("help: {hint}"));
        let lines: Vec<_> =
            [diagnostic.message.clone()].into_iter().chain(label).chain(hint).collect();
        // Nobody has the library open, so a fault inside it is shown where the program leads there.
        let mut places = std::iter::once(primary).chain(secondary).map(|label| label.span);
        let place = places.find(|span| matches!(self.file(span.file), File::Path(_)));
        let place = place.unwrap_or(self.top());
        let others = std::iter::once(primary).chain(secondary).filter(|label| label.span != place);
        let remark = |text: &str| if text.is_empty() { "found here" } else { text }.to_owned();
        Problem {
            location: self.location(place),
            is_error: diagnostic.is_error(),
            is_needless: NEEDLESS.contains(&diagnostic.code),
            code: Some(diagnostic.code),
            message: lines.join("\n"),
            related: others.map(|it| (self.location(it.span), remark(&it.message))).collect(),
            fixes: diagnostic.fix.iter().filter_map(|fix| self.quick_fix(fix)).collect(),
        }
    }

    fn top(&self) -> Span {
        Span::new(self.subject, 0, 0)
    }

    fn quick_fix(&self, Fix { span, replacement }: &Fix) -> Option<QuickFix> {
        let on_one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (old, new) = (self.analysis.sources().snippet(*span), on_one_line(replacement));
        let title = match (on_one_line(old).as_str(), new.as_str()) {
            (_, "") if replacement == " " => "Change to an ordinary space".to_owned(),
            (old, "") => format!("Remove `{old}`"),
            ("", new) if new.contains("=>") => "Add the missing arms".to_owned(),
            ("", new) => format!("Add `{new}`"),
            (_, new) => format!("Change to `{new}`"),
        };
        let (file, edit) = (self.file(span.file), self.lines(span.file).edit(*span, replacement));
        (!self.analysis.sources()[span.file].is_library).then(|| QuickFix {
            title,
            file: file.clone(),
            edit,
        })
    }

    /// The checker knows only the files that are used, so it cannot suggest another.
    fn import_of_behaviour(
        &self,
        workspace: &dyn Workspace,
        error: &Diagnostic,
    ) -> Option<QuickFix> {
        let span = Some(error.primary.span).filter(|_| error.code == UNKNOWN_NAME)?;
        let name = Some(self.name(span)).filter(|name| name.starts_with(char::is_uppercase))?;
        let File::Path(path) = self.file(span.file) else { return None };
        let (_, import) = behaviours_beside(workspace, path, |it| it == name).pop()?;
        self.quick_fix(&self.analysis.new_import(span.file, &import)?)
    }
}
