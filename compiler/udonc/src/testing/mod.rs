//! `#[test]` functions.
//!
//! Each is compiled as a program of its own, which runs outside the world and drives it through
//! the externs behind `std::test`. A run depends on nothing but its seed.

mod client;
mod confine;
mod control;
mod handles;
mod programs;
mod runner;

use std::path::{Path, PathBuf};

use udonc_codegen::Subject;
use udonc_sema::{Checked, Test};
use udonc_syntax::SourceMap;

pub(crate) use self::confine::use_outside_test;
use self::programs::Programs;
use self::runner::Runner;
use crate::compile::{Options, analyse};
use crate::error::Error;
use crate::files;
use crate::load::Loaded;

/// For a test with more than one player.
const DEFAULT_SEEDS: u32 = 32;

/// The tests of one file.
pub struct Suite {
    path: PathBuf,
    sources: SourceMap,
    checked: Checked,
    programs: Programs,
}

/// One test, compiled.
pub struct Case<'s> {
    test: &'s Test,
    program: Loaded,
    programs: &'s Programs,
}

/// The seeds to run a test under.
#[derive(Clone, Copy)]
pub enum Seeds {
    /// As many as the test asks for. Failing that, one for a lone player and many for several.
    Usual,
    First(u32),
    Only(u64),
}

#[derive(Debug)]
pub struct Failure {
    pub message: String,
    /// The seed that shows it, and what happened under that seed.
    pub replay: Option<(u64, String)>,
}

impl Suite {
    /// The error is ready to print.
    pub fn check(path: &Path, options: Options) -> Result<Suite, String> {
        let (report, checked) =
            files::read_text(path).and_then(|text| analyse(path, &text)).map_err(printed)?;
        let checked = checked.ok_or_else(|| report.to_text(false))?;
        let programs = Programs::new(path, options);
        Ok(Suite { path: path.to_owned(), sources: report.sources, checked, programs })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.checked.behaviour().tests.iter().map(|test| test.name.as_str())
    }

    /// Compiles the test at that position among the names. The error is ready to print.
    pub fn case(&self, index: usize) -> Result<Case<'_>, String> {
        let test = &self.checked.behaviour().tests[index];
        let subject = Subject::Test(test.function);
        let program = self.programs.build(&self.path, &self.checked, &self.sources, subject)?;
        Ok(Case { test, program, programs: &self.programs })
    }
}

impl Case<'_> {
    /// Stops at the first seed that fails. A `#[should_panic]` test needs only one to.
    pub fn run(&self, seeds: Seeds) -> Result<(), Failure> {
        let (mut seed, mut count) = match seeds {
            Seeds::Usual => (0, self.test.seeds),
            Seeds::First(count) => (0, Some(count)),
            Seeds::Only(seed) => (seed, Some(1)),
        };
        for runs in 1.. {
            let run = Runner::run(&self.program, self.programs, seed);
            if let Some(message) = run.failure {
                return self.judge(message, run.is_broken, (seed, run.timeline));
            }
            if runs >= *count.get_or_insert(if run.players > 1 { DEFAULT_SEEDS } else { 1 }) {
                break;
            }
            seed += 1;
        }
        match self.test.should_panic {
            Some(_) => Err(Failure {
                message: "error: the test should have failed, and did not\n".into(),
                replay: None,
            }),
            None => Ok(()),
        }
    }

    fn judge(
        &self,
        mut message: String,
        is_broken: bool,
        replay: (u64, String),
    ) -> Result<(), Failure> {
        match &self.test.should_panic {
            Some(expected) if !is_broken && message.contains(expected) => return Ok(()),
            Some(expected) if !is_broken => {
                message += &format!("note: it should have failed with {expected:?}\n")
            }
            _ => {}
        }
        Err(Failure { message, replay: Some(replay).filter(|_| !is_broken) })
    }
}

fn printed(error: Error) -> String {
    format!("{error}\n")
}
