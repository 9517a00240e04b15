//! `udonc test`: golden tests, reported as `cargo test` does.

use std::path::{Path, PathBuf};

use clap::Args;
use similar::TextDiff;
use udonc_world::Level;

use super::{Optimisation, Verdict, console, parallel};
use crate::error::{Error, Result};
use crate::files;
use crate::load::load;
use crate::run::{Scenario, run};

const MOST_DIFF_LINES: usize = 200;

#[derive(Args)]
pub(super) struct Test {
    /// `.ud` files, or folders to look for them in
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Write what each program logs to its `.out`. A file that is named gets one if it has none
    #[arg(long)]
    bless: bool,
    #[command(flatten)]
    optimisation: Optimisation,
}

enum Finding {
    Passed,
    Blessed,
    Failed(String),
}

impl Test {
    pub(super) fn execute(self) -> Result<Verdict> {
        let mut inputs = files::inputs(&self.paths)?;
        inputs.retain(|input| input.is_named || expectation(&input.path).is_file());
        console::out(format!(
            "running {} test{}\n",
            inputs.len(),
            if inputs.len() == 1 { "" } else { "s" }
        ));
        let findings = parallel::map(&inputs, |input| {
            self.golden(&input.path).unwrap_or_else(|error| Finding::Failed(format!("{error}\n")))
        });

        let mut failures = Vec::new();
        for (input, finding) in inputs.iter().zip(findings) {
            let name = input.path.display();
            let word = match finding {
                Finding::Passed => "ok",
                Finding::Blessed => "blessed",
                Finding::Failed(why) => {
                    failures.push(format!("\n---- {name} ----\n{why}"));
                    "FAILED"
                }
            };
            console::out(format!("test {name} ... {word}\n"));
        }
        let (passed, failed) = (inputs.len() - failures.len(), failures.len());
        let word = if failed == 0 { "ok" } else { "FAILED" };
        console::out(format!(
            "{}\ntest result: {word}. {passed} passed; {failed} failed\n",
            failures.concat()
        ));
        Ok(Verdict::of(failed == 0))
    }

    fn golden(&self, path: &Path) -> Result<Finding> {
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

fn expectation(source: &Path) -> PathBuf {
    source.with_extension("out")
}

fn diff(golden: &Path, expected: &str, actual: &str) -> String {
    let diff = TextDiff::from_lines(expected, actual);
    let diff = diff
        .unified_diff()
        .header(&golden.to_string_lossy(), "what the program logged")
        .to_string();
    let shown: String = diff.split_inclusive('\n').take(MOST_DIFF_LINES).collect();
    let rest = if shown.len() < diff.len() { "...\n" } else { "" };
    format!("{shown}{rest}help: if the new log is right, run again with `--bless`\n")
}
