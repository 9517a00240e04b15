//! Golden tests: what a program logs, against the `.out` beside it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use similar::TextDiff;
use udonc_world::Level;

use super::{Finding, Test};
use crate::error::{Error, Result};
use crate::files;
use crate::load::load;
use crate::run::{Scenario, run};

/// After this the diff is still right, but no longer the shortest.
const DIFF_TIME: Duration = Duration::from_secs(1);

impl Test {
    pub(super) fn golden(&self, path: &Path) -> Result<Finding> {
        let scenario = Scenario::of_source(&files::read_text(path)?)?;
        let (report, loaded) = load(path, self.optimisation.options())?;
        let Some(loaded) = loaded else { return Ok(Finding::Failed(report.to_text(false))) };
        let (mut actual, mut complaints) = (String::new(), String::new());
        let outcome = run(&loaded, &scenario, |entry| {
            let log = if entry.level == Level::Info { &mut actual } else { &mut complaints };
            *log += &format!("{}\n", entry.text);
        })?;
        if let Some(halt) = outcome.halt {
            return Ok(Finding::Failed(complaints + &halt));
        }

        let golden = expectation(path);
        let expected = golden.exists().then(|| files::read_text(&golden)).transpose()?;
        match expected {
            Some(expected) if expected.lines().eq(actual.lines()) => Ok(Finding::Passed),
            _ if self.bless => files::write(&golden, actual.as_bytes()).map(|()| Finding::Blessed),
            Some(expected) => Ok(Finding::Failed(diff(&golden, &expected, &actual))),
            None => Err(Error::in_file(&golden, "no such file")
                .with_hint("`--bless` writes it from what the program logs")),
        }
    }
}

pub(super) fn expectation(source: &Path) -> PathBuf {
    source.with_extension("out")
}

fn diff(golden: &Path, expected: &str, actual: &str) -> String {
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(expected, actual);
    let diff = diff
        .unified_diff()
        .header(&golden.to_string_lossy(), "what the program logged")
        .to_string();
    format!("{diff}help: if the new log is right, run again with `--bless`\n")
}
