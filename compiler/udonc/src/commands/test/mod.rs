//! `udonc test`: `#[test]` functions and golden tests, reported as `cargo test` does.

mod golden;

use std::path::{Path, PathBuf};

use anstyle::AnsiColor::{Green, Red, Yellow};
use clap::Args;

use self::golden::expectation;
use super::watch::Watch;
use super::{Optimisation, Verdict, console, parallel};
use crate::error::Result;
use crate::excerpt;
use crate::files::{self, Input, display_path};
use crate::testing::{Failure, Seeds, Suite};

#[derive(Args)]
pub(super) struct Test {
    /// `.ud` files, or folders to look for them in [default: .]. Any other word is a filter
    #[arg(value_name = "PATH|FILTER")]
    arguments: Vec<PathBuf>,
    /// Run only the tests whose name contains this
    #[arg(long = "filter", value_name = "TEXT")]
    filters: Vec<String>,
    /// Run each `#[test]` under this one seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run each `#[test]` under this many seeds
    #[arg(long, value_name = "COUNT", conflicts_with = "seed", value_parser = clap::value_parser!(u32).range(1..))]
    seeds: Option<u32>,
    /// Write what each program logs to its `.out`. A file that is named gets one if it has no tests
    #[arg(long, conflicts_with = "watch")]
    bless: bool,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    optimisation: Optimisation,
}

enum Finding {
    Passed,
    Blessed,
    Failed(String),
    FilteredOut,
}

impl Test {
    pub(super) fn execute(mut self) -> Result<Verdict> {
        let (mut paths, words): (Vec<_>, Vec<_>) =
            self.arguments.drain(..).partition(|it| is_path(it));
        self.filters.extend(words.iter().map(|word| word.to_string_lossy().into_owned()));
        if paths.is_empty() {
            paths.push(".".into());
        }
        self.watch.run(&paths, || {
            let findings = parallel::map(&files::inputs(&paths)?, |input| self.tests_of(input));
            Ok(report(findings.into_iter().flatten().collect()))
        })
    }

    /// Each test of a file, by name.
    fn tests_of(&self, input: &Input) -> Vec<(String, Finding)> {
        let (path, name) = (&input.path, display_path(&input.path));
        let mut findings = Vec::new();
        if files::read_text(path).is_ok_and(|text| may_have_tests(&text)) {
            match Suite::check(path, self.optimisation.options()) {
                Ok(suite) => findings = self.functions(&suite, &name),
                Err(errors) => return vec![(name, Finding::Failed(errors))],
            }
        }
        if files::exists(&expectation(path)) || (input.is_named && findings.is_empty()) {
            let finding =
                if self.selects(&name) { self.golden(path) } else { Ok(Finding::FilteredOut) };
            findings.insert(
                0,
                (name, finding.unwrap_or_else(|error| Finding::Failed(format!("{error}\n")))),
            );
        }
        findings
    }

    fn functions(&self, suite: &Suite, file: &str) -> Vec<(String, Finding)> {
        let seeds =
            self.seed.map(Seeds::Only).or(self.seeds.map(Seeds::First)).unwrap_or(Seeds::Usual);
        let run = |(index, function): (usize, &str)| {
            let name = format!("{file}::{function}");
            let finding =
                match self.selects(&name).then(|| suite.case(index).map(|case| case.run(seeds))) {
                    None => Finding::FilteredOut,
                    Some(Ok(Ok(()))) => Finding::Passed,
                    Some(Ok(Err(failure))) => Finding::Failed(explain(failure, file, function)),
                    Some(Err(errors)) => Finding::Failed(errors),
                };
            (name, finding)
        };
        suite.names().enumerate().map(run).collect()
    }

    fn selects(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }
}

/// A word that looks like a path is one even if there is no such file, so that a typo is an error.
fn is_path(word: &Path) -> bool {
    let text = word.to_string_lossy();
    word.exists() || (text.contains(['/', '\\', '.']) && !text.contains("::"))
}

/// Saves checking every file in a folder.
fn may_have_tests(text: &str) -> bool {
    text.split('#').skip(1).any(|after| {
        after.trim_start().strip_prefix('[').is_some_and(|it| it.trim_start().starts_with("test"))
    })
}

fn explain(Failure { message, replay }: Failure, file: &str, function: &str) -> String {
    let Some((seed, timeline)) = replay.filter(|(_, timeline)| !timeline.is_empty()) else {
        return message;
    };
    let file = quoted(file);
    format!(
        "{message}\nwhat happened under seed {seed}:\n{timeline}\
         help: `udonc test {file} --filter {function} --seed {seed}` replays it\n"
    )
}

/// A path as one word of a command. Windows' shells take only double quotes.
fn quoted(path: &str) -> String {
    match shlex::try_quote(path) {
        Ok(word) if word == path || !cfg!(windows) => word.into_owned(),
        _ => format!("\"{path}\""),
    }
}

fn report(mut findings: Vec<(String, Finding)>) -> Verdict {
    let all = findings.len();
    findings.retain(|(_, finding)| !matches!(finding, Finding::FilteredOut));
    let count = findings.len();
    let mut text = format!("running {count} test{}\n", if count == 1 { "" } else { "s" });
    let mut failures = Vec::new();
    for (name, finding) in findings {
        let name = excerpt::line(&name);
        let word = match finding {
            Finding::Failed(why) => {
                failures.push(format!("\n---- {name} ----\n{}", excerpt::lines(&why)));
                console::painted("FAILED", Red)
            }
            Finding::Blessed => console::painted("blessed", Yellow),
            _ => console::painted("ok", Green),
        };
        text += &format!("test {name} ... {word}\n");
    }
    let (passed, failed) = (count - failures.len(), failures.len());
    let word =
        if failed == 0 { console::painted("ok", Green) } else { console::painted("FAILED", Red) };
    let filtered =
        if all > count { format!("; {} filtered out", all - count) } else { String::new() };
    console::out(format!(
        "{text}{}\ntest result: {word}. {passed} passed; {failed} failed{filtered}\n",
        failures.concat()
    ));
    Verdict::of(failed == 0)
}
