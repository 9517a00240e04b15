//! The `#[test]` functions in `test_functions/` and `scenes/` pass, optimised and not. Those of the
//! planted bugs say how they must fail.

use std::fs;
use std::path::Path;

use libtest_mimic::{Failed, Trial};
use udonc::{Options, Seeds, Suite};
use udonc_tests::{files, stem};

use crate::support::{LEVELS, compiling};

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    let scenes = files("scenes", "ud").into_iter().filter(|file| has_tests(file));
    for file in files("test_functions", "ud").into_iter().chain(scenes) {
        for (level, optimise) in LEVELS {
            let (name, file) = (format!("test_functions::{}::{level}", stem(&file)), file.clone());
            trials.push(compiling(name, move || passes(&file, optimise)));
        }
    }
    trials
}

/// A scene also has behaviours that only other files' tests use.
fn has_tests(file: &Path) -> bool {
    fs::read_to_string(file).expect("a readable source").contains("#[test")
}

/// Runs every test in a file, which must have one.
fn passes(file: &Path, optimise: bool) -> Result<(), Failed> {
    let suite = Suite::check(file, Options { optimise, verify: true, ..Options::default() })?;
    assert!(suite.names().next().is_some(), "{} has no tests", file.display());
    for (index, name) in suite.names().enumerate() {
        suite.case(index)?.run(Seeds::Usual).map_err(|failure| {
            let (seed, timeline) = failure.replay.unwrap_or_default();
            format!("`{name}`, under seed {seed}:\n{}{timeline}", failure.message)
        })?;
    }
    Ok(())
}
