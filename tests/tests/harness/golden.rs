//! Programs print their `.out`, optimised and not, with the verifier on and through the serializer.

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Failed, Trial};
use udonc::{Loaded, Options, Scenario};
use udonc_tests::transcript::Transcript;
use udonc_tests::{files, same_text, stem};

use crate::support::{LEVELS, compiling};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Finishes,
    Halts,
}

const FOLDERS: &[(&str, Ending)] = &[
    ("behaviours", Ending::Finishes),
    ("conformance/core", Ending::Finishes),
    ("conformance/full", Ending::Finishes),
    ("conformance/panic", Ending::Halts),
    ("programs", Ending::Finishes),
    ("programs/faults", Ending::Finishes),
];

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for &(folder, ending) in FOLDERS {
        for file in files(folder, "ud") {
            for (level, optimise) in LEVELS {
                let name = format!("golden::{folder}::{}::{level}", stem(&file));
                let file = file.clone();
                trials.push(compiling(name, move || prints_its_log(&file, optimise, ending)));
            }
        }
    }
    let rejection = |file: PathBuf| {
        let name = format!("golden::conformance/reject::{}", stem(&file));
        compiling(name, move || is_refused_at_the_mark(&file))
    };
    trials.extend(files("conformance/reject", "ud").into_iter().map(rejection));
    trials
}

fn prints_its_log(file: &Path, optimise: bool, ending: Ending) -> Result<(), Failed> {
    let log = log_of(file, &fs::read_to_string(file)?, optimise, ending)?;
    same_text(&fs::read_to_string(file.with_extension("out"))?, &log)
}

/// What the source `text` prints.
pub(crate) fn log_of(
    file: &Path,
    text: &str,
    optimise: bool,
    ending: Ending,
) -> Result<String, Failed> {
    let options = Options { optimise, verify: true, ..Options::default() };
    let compilation = udonc::compile(file, text, options)?;
    let built = compilation.built.ok_or_else(|| compilation.report.to_text(false))?;
    let loaded = Loaded::from_built(file, built, &compilation.report.sources)?;
    let Transcript { log, errors, halt } = Transcript::of(&loaded, &Scenario::of_source(text)?)?;
    match (ending, halt) {
        (Ending::Finishes, Some(halt)) => Err(format!("{log}{errors}{halt}").into()),
        (Ending::Halts, None) => Err("the program did not halt".into()),
        (Ending::Halts, Some(halt)) if !halt.contains(&format!("{}.ud:", stem(file))) => {
            Err(format!("the halt names no line:\n{halt}").into())
        }
        _ => Ok(log),
    }
}

/// Every error is on a line marked `//~ ERROR`, and every such line has just one.
fn is_refused_at_the_mark(file: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(file)?;
    let report = udonc::compile(file, &text, Options::default())?.report;
    let marked = (1..).zip(text.lines()).filter(|(_, line)| line.contains("//~ ERROR"));
    let marked: Vec<u32> = marked.map(|(number, _)| number).collect();
    let errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    let found: Vec<_> = errors.map(|it| report.sources.line_column(it.primary.span).line).collect();
    assert!(!marked.is_empty(), "no line is marked");
    assert!(found == marked, "expected errors on lines {marked:?}:\n{}", report.to_text(false));
    Ok(())
}
