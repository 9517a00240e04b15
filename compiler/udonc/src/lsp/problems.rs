//! Keeps the editor's diagnostics up to date.
//!
//! An open file shows what checking it finds. A closed one shows the errors that the open files meet
//! in it. The few errors that only lowering finds come later, when the typing has paused.

use std::rc::{Rc, Weak};
use std::time::Duration;

use gen_lsp_types::{PublishDiagnosticsNotification, PublishDiagnosticsParams, Uri};
use indexmap::{IndexMap, IndexSet};
use udonc_ide::{File, Location, Problem, Range, Snapshot};

use super::{BUG, Server, convert};
use crate::compile;
use crate::report::Report;

/// Lets the request for completions, which follows a change at once, go first.
const PAUSE_BEFORE_CHECKING: Duration = Duration::from_millis(5);
const PAUSE_BEFORE_LOWERING: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Problems {
    /// The open files that may have changed, the most urgent first.
    unchecked: IndexSet<File>,
    unlowered: IndexSet<File>,
    /// By the open file that was checked.
    found: IndexMap<File, Finding>,
    /// By the file that they are in.
    shown: IndexMap<File, Shown>,
}

struct Finding {
    /// Tells whether the file has changed since, without keeping an old snapshot alive.
    snapshot: Weak<Snapshot>,
    problems: Vec<Problem>,
    /// These depend on who uses a file, so checking that file alone may not find them.
    from_lowering: Vec<Problem>,
}

impl Finding {
    fn new(snapshot: Weak<Snapshot>, problems: Vec<Problem>) -> Finding {
        Finding { snapshot, problems, from_lowering: Vec::new() }
    }
}

#[derive(PartialEq)]
struct Shown {
    uri: Uri,
    version: Option<i32>,
    problems: Vec<Problem>,
}

impl Problems {
    /// How long the editor must be quiet before the next piece of work, if there is any.
    pub(super) fn next_pause(&self) -> Option<Duration> {
        match self.unchecked.is_empty() {
            true => (!self.unlowered.is_empty()).then_some(PAUSE_BEFORE_LOWERING),
            false => Some(PAUSE_BEFORE_CHECKING),
        }
    }
}

impl Server {
    /// Of the file that has changed, and then of every open file, since any may use that one.
    pub(super) fn schedule_checks(&mut self, changed: Option<File>) {
        let open = self.documents.open_paths().cloned().map(File::Path);
        let changed = changed.filter(|file| matches!(file, File::Path(_)));
        self.problems.unchecked = changed.into_iter().chain(open).collect();
    }

    pub(super) fn forget_problems(&mut self, closed: &File) {
        self.problems.found.shift_remove(closed);
        self.problems.unlowered.shift_remove(closed);
        self.schedule_checks(None);
        self.publish();
    }

    /// Does one piece of work, so that no request waits long.
    pub(super) fn look_for_problems(&mut self) {
        if let Some(file) = self.problems.unchecked.shift_remove_index(0) {
            self.examine(file, Server::check);
        } else if let Some(file) = self.problems.unlowered.shift_remove_index(0) {
            self.examine(file, Server::lower);
        }
    }

    fn examine(&mut self, file: File, work: fn(&mut Server, &File)) {
        if self.catching_panics(|server| work(server, &file)).is_none() {
            let location = Location { file: file.clone(), range: Range::default() };
            let problems = vec![Problem::without_code(location, BUG.to_owned())];
            self.problems.found.insert(file, Finding::new(Weak::new(), problems));
        }
        self.publish();
    }

    fn check(&mut self, file: &File) {
        let Some(snapshot) = self.snapshot(file) else { return };
        let latest = Rc::downgrade(&snapshot);
        if self.problems.found.get(file).is_none_or(|known| !known.snapshot.ptr_eq(&latest)) {
            let problems = snapshot.problems(&self.documents);
            self.problems.found.insert(file.clone(), Finding::new(latest, problems));
            self.problems.unlowered.insert(file.clone());
        }
    }

    fn lower(&mut self, file: &File) {
        if let Some(finding) = self.problems.found.get_mut(file)
            && let Some(snapshot) = finding.snapshot.upgrade()
            && let Some((checked, sources)) = snapshot.program()
        {
            let mut report = Report { sources: sources.clone(), ..Report::default() };
            compile::lower(checked, &mut report);
            finding.from_lowering =
                report.diagnostics.iter().map(|it| snapshot.problem(it)).collect();
        }
    }

    fn publish(&mut self) {
        let Problems { found, shown, unchecked, .. } = &self.problems;
        let mut all: IndexMap<File, IndexSet<Problem>> =
            found.keys().chain(shown.keys()).map(|file| (file.clone(), IndexSet::new())).collect();
        for (checked, finding) in found {
            let is_shown = |problem: &&Problem| {
                let file = &problem.location.file;
                file == checked || problem.is_error && self.documents.get(file).is_none()
            };
            for problem in finding.problems.iter().filter(is_shown).chain(&finding.from_lowering) {
                all.entry(problem.location.file.clone()).or_default().insert(problem.clone());
            }
        }
        // What is known of these is of an earlier version.
        all.retain(|file, _| !unchecked.contains(file));
        for (file, problems) in all {
            self.show(file, Vec::from_iter(problems));
        }
    }

    /// Every version of an open file gets an answer, even if that is the same as before.
    fn show(&mut self, file: File, problems: Vec<Problem>) {
        let known = self.problems.shown.shift_remove(&file);
        let version = self.documents.get(&file).map(|document| document.version);
        let is_needed = version.is_some() || !problems.is_empty();
        // A file that has been closed is cleared under the URI that it had.
        let earlier = known.as_ref().filter(|_| version.is_none()).map(|it| it.uri.clone());
        let Some(uri) = earlier.or_else(|| self.documents.uri(&file)) else { return };
        let shown = Shown { uri, version, problems };
        if known.map_or(is_needed, |known| known != shown) {
            let diagnostic = |problem| convert::diagnostic(&self.documents, problem);
            let diagnostics = shown.problems.iter().map(diagnostic).collect();
            let params = PublishDiagnosticsParams { uri: shown.uri.clone(), version, diagnostics };
            self.outbox.notify::<PublishDiagnosticsNotification>(params);
        }
        if is_needed {
            self.problems.shown.insert(file, shown);
        }
    }
}
