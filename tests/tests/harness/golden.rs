//! Programs print their `.out`, optimised and not, with the verifier on and through the serializer.

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Failed, Trial};
use udonc::{Loaded, Options, Scenario, with_large_stack};
use udonc_tests::{files, stem};
use udonc_world::Level;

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
            for (level, optimise) in [("O0", false), ("optimised", true)] {
                let (name, file) =
                    (format!("golden::{folder}::{}::{level}", stem(&file)), file.clone());
                trials.push(Trial::test(name, move || {
                    with_large_stack(|| prints_its_log(&file, optimise, ending))
                }));
            }
        }
    }
    let rejection = |file: PathBuf| {
        Trial::test(format!("golden::conformance/reject::{}", stem(&file)), move || {
            with_large_stack(|| is_refused_at_the_mark(&file))
        })
    };
    trials.extend(files("conformance/reject", "ud").into_iter().map(rejection));
    trials
}

fn prints_its_log(file: &Path, optimise: bool, ending: Ending) -> Result<(), Failed> {
    let log = log_of(file, &fs::read_to_string(file)?, optimise, ending)?;
    udonc_tests::same_text(&fs::read_to_string(file.with_extension("out"))?, &log)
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
    let (mut log, mut complaints) = (String::new(), String::new());
    let outcome = udonc::run(&loaded, &Scenario::of_source(text)?, |entry| {
        let stream = if entry.level == Level::Info { &mut log } else { &mut complaints };
        *stream += &format!("{}\n", entry.text);
    })?;
    match (ending, outcome.halt) {
        (Ending::Finishes, Some(halt)) => return Err(format!("{log}{complaints}{halt}").into()),
        (Ending::Halts, None) => return Err("the program did not halt".into()),
        (Ending::Halts, Some(halt)) if !halt.contains(&format!("{}.ud:", stem(file))) => {
            return Err(format!("the halt names no line:\n{halt}").into());
        }
        _ => {}
    }
    Ok(log)
}

/// Every error is on a line marked `//~ ERROR`, and every such line has just one.
fn is_refused_at_the_mark(file: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(file)?;
    let report = udonc::compile(file, &text, Options::default())?.report;
    let marked = (1..).zip(text.lines()).filter(|(_, line)| line.contains("//~ ERROR"));
    let marked: Vec<u32> = marked.map(|(number, _)| number).collect();
    let errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    let found: Vec<_> = errors.map(|it| report.sources.line_column(it.primary.span).line).collect();
    if found != marked {
        return Err(
            format!("expected errors on lines {marked:?}:\n{}", report.to_text(false)).into()
        );
    }
    Ok(())
}
