//! Each `diagnostics/NAME.ud` gives the messages in `NAME.stderr`. `UDONC_BLESS=1` rewrites those.

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Failed, Trial};
use udonc::Options;
use udonc_tests::{files, same_text, stem};

use crate::support::{compiling, is_blessing};

pub(crate) fn trials() -> Vec<Trial> {
    let trial =
        |file: PathBuf| compiling(format!("diagnostics::{}", stem(&file)), move || check(&file));
    files("diagnostics", "ud").into_iter().map(trial).collect()
}

fn check(file: &Path) -> Result<(), Failed> {
    // Cargo runs tests in the package's folder, so this path finds the files that the source uses.
    let relative = file.strip_prefix(udonc_tests::path(""))?;
    let report = udonc::compile(relative, &fs::read_to_string(file)?, Options::default())?.report;
    if report.diagnostics.is_empty() {
        return Err("there are no diagnostics".into());
    }
    let (actual, snapshot) = (report.to_text(false), file.with_extension("stderr"));
    if is_blessing() {
        fs::write(&snapshot, &actual)?;
    }
    same_text(&fs::read_to_string(snapshot).unwrap_or_default(), &actual)
}
