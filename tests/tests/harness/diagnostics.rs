//! Each `diagnostics/NAME.ud` gives the messages in `NAME.stderr`. `UDONC_BLESS=1` rewrites those.

use std::path::{Path, PathBuf};
use std::{env, fs};

use libtest_mimic::{Failed, Trial};
use udonc::{Options, with_large_stack};
use udonc_tests::{files, same_text, stem};

pub(crate) fn trials() -> Vec<Trial> {
    let trial = |file: PathBuf| {
        Trial::test(format!("diagnostics::{}", stem(&file)), move || {
            with_large_stack(|| check(&file))
        })
    };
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
    if env::var_os("UDONC_BLESS").is_some() {
        fs::write(&snapshot, &actual)?;
    }
    same_text(&fs::read_to_string(snapshot).unwrap_or_default(), &actual)
}
