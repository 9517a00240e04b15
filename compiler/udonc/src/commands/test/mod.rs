//! `udonc test`: `#[test]` functions and golden tests.

mod golden;
mod summary;

use std::path::{Path, PathBuf};

use clap::Args;

use self::golden::expectation;
use super::watch::Watch;
use super::{Optimisation, Verdict, parallel};
use crate::error::Result;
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
            Ok(summary::print(findings.into_iter().flatten().collect()))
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
            let finding = finding.unwrap_or_else(|error| Finding::Failed(error.to_text()));
            findings.insert(0, (name, finding));
        }
        findings
    }

    fn functions(&self, suite: &Suite, file: &str) -> Vec<(String, Finding)> {
        let seeds =
            self.seed.map(Seeds::Only).or(self.seeds.map(Seeds::First)).unwrap_or(Seeds::Usual);
        let run = |(index, function): (usize, &str)| {
            let name = format!("{file}::{function}");
            if !self.selects(&name) {
                return (name, Finding::FilteredOut);
            }
            let finding = match suite.case(index).map(|case| case.run(seeds)) {
                Ok(Ok(())) => Finding::Passed,
                Ok(Err(failure)) => Finding::Failed(explain(failure, file, function)),
                Err(compile_errors) => Finding::Failed(compile_errors),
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
