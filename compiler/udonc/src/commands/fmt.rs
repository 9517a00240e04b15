//! `udonc fmt`.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use clap::Args;
use similar::TextDiff;
use udonc_syntax::Bodies;

use super::{Verdict, console, parallel};
use crate::error::{Error, Result};
use crate::files::{self, display_path};
use crate::report::Report;

#[derive(Args)]
pub(super) struct Fmt {
    /// `.ud` files, or folders to look for them in. `-` formats standard input to standard output
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Change nothing: print what would change, and fail if anything would
    #[arg(long)]
    check: bool,
}

enum Outcome {
    Formatted { before: String, after: String },
    SyntaxErrors(Report),
}

impl Fmt {
    pub(super) fn execute(self) -> Result<Verdict> {
        if self.paths == [Path::new("-")] {
            return self.standard_input();
        }
        let inputs = files::required_inputs(&self.paths)?;
        let outcomes = parallel::map(&inputs, |input| self.file(&input.path));
        let mut have_all_passed = true;
        for (input, outcome) in inputs.iter().zip(outcomes) {
            have_all_passed &= self.show(&input.path, outcome);
        }
        Ok(Verdict::of(have_all_passed))
    }

    fn file(&self, path: &Path) -> Result<Outcome> {
        let bytes = files::read(path)?;
        let outcome = format(path, &bytes)?;
        if let Outcome::Formatted { before, after } = &outcome
            && before != after
            && !self.check
        {
            rewrite(path, &files::encode_like(&bytes, after))?;
        }
        Ok(outcome)
    }

    fn standard_input(&self) -> Result<Verdict> {
        let (path, mut bytes) = (Path::new("<stdin>"), Vec::new());
        std::io::stdin().read_to_end(&mut bytes).map_err(|error| Error::in_file(path, error))?;
        let outcome = format(path, &bytes)?;
        if let (Outcome::Formatted { after, .. }, false) = (&outcome, self.check) {
            console::out_bytes(&files::encode_like(&bytes, after));
        }
        Ok(Verdict::of(self.show(path, Ok(outcome))))
    }

    /// Reports on a file, and says whether it passed.
    fn show(&self, path: &Path, outcome: Result<Outcome>) -> bool {
        match outcome {
            Ok(Outcome::Formatted { before, after }) if before == after || !self.check => {
                return true;
            }
            Ok(Outcome::Formatted { before, after }) => {
                let (name, diff) = (display_path(path), TextDiff::from_lines(&before, &after));
                let diff = diff.unified_diff().header(&name, &name).to_string();
                console::out(diff.lines().map(|line| painted(line) + "\n").collect::<String>());
            }
            Ok(Outcome::SyntaxErrors(report)) => console::report(&report),
            Err(error) => console::error(&error),
        }
        false
    }
}

fn format(path: &Path, bytes: &[u8]) -> Result<Outcome> {
    let before = files::decode(path, bytes)?;
    if let Some(after) = udonc_syntax::format(&before) {
        return Ok(Outcome::Formatted { before, after });
    }
    let mut report = Report::default();
    let file = report.sources.add(display_path(path), before);
    report.diagnostics = udonc_syntax::parse(&report.sources, file, Bodies::Now).1;
    if report.has_errors() {
        return Ok(Outcome::SyntaxErrors(report));
    }
    let cause = "the file is left as it is, since formatting might change its meaning";
    Err(Error::in_file(path, cause).with_hint("this is a bug in udonc: please report the file"))
}

fn painted(diff_line: &str) -> String {
    match diff_line.chars().next() {
        Some('-') => console::painted(diff_line, AnsiColor::Red),
        Some('+') => console::painted(diff_line, AnsiColor::Green),
        _ => diff_line.to_owned(),
    }
}

/// Replaces the file that a link points to, and keeps its permissions.
fn rewrite(path: &Path, bytes: &[u8]) -> Result<()> {
    let failed = |error| Error::in_file(path, format!("cannot write the file: {error}"));
    let target =
        if path.is_symlink() { fs::canonicalize(path).map_err(failed)? } else { path.into() };
    let permissions = fs::metadata(&target).map_err(failed)?.permissions();
    if permissions.readonly() {
        return Err(Error::in_file(path, "the file is read-only"));
    }
    files::write(&target, bytes)?;
    fs::set_permissions(&target, permissions).map_err(failed)
}
