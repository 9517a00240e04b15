//! `#[test]` functions.
//!
//! Each is compiled as a program of its own, which runs outside the world and drives it through
//! the externs behind `std::test`. A run depends on nothing but its seed.

mod client;
mod confine;
mod control;
mod handles;
mod loans;
mod programs;
mod protocol;
mod runner;

use std::path::Path;

use udonc_codegen::Subject;
use udonc_sema::Test;

pub(crate) use self::confine::use_outside_test;
use self::programs::{Programs, Source};
use self::runner::{Run, Runner};
use crate::compile::Options;
use crate::load::Loaded;

/// For a test with more than one player.
const DEFAULT_SEEDS: u32 = 32;

/// The tests of one file.
pub struct Suite {
    source: Source,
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
        Ok(Suite { source: Source::check(path)?, programs: Programs::new(path, options) })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.source.checked.behaviour().tests.iter().map(|test| test.name.as_str())
    }

    /// Compiles the test at that position among the names. The error is ready to print.
    pub fn case(&self, index: usize) -> Result<Case<'_>, String> {
        let test = &self.source.checked.behaviour().tests[index];
        let program = self.programs.build(&self.source, Subject::Test(test.function))?;
        Ok(Case { test, program, programs: &self.programs })
    }
}

impl Case<'_> {
    /// Stops at the first seed that fails. A `#[should_panic]` test needs only one to.
    pub fn run(&self, seeds: Seeds) -> Result<(), Failure> {
        let first_seed = if let Seeds::Only(seed) = seeds { seed } else { 0 };
        let first = Runner::run(&self.program, self.programs, first_seed);
        let count = match seeds {
            Seeds::Usual if first.players > 1 => self.test.seeds.unwrap_or(DEFAULT_SEEDS),
            Seeds::Usual => self.test.seeds.unwrap_or(1),
            Seeds::First(count) => count,
            Seeds::Only(_) => 1,
        };
        let rest = (1..count).map(|seed| Runner::run(&self.program, self.programs, seed.into()));
        self.judge([first].into_iter().chain(rest).find(|run| run.failure.is_some()))
    }

    fn judge(&self, failed: Option<Run>) -> Result<(), Failure> {
        let expected = self.test.should_panic.as_deref();
        let Some(Run { failure: Some(mut message), is_broken, seed, timeline, .. }) = failed else {
            let message = "error: the test should have failed, and did not\n".to_owned();
            return expected.map_or(Ok(()), |_| Err(Failure { message, replay: None }));
        };
        if is_broken {
            return Err(Failure { message, replay: None });
        }
        match expected {
            Some(expected) if message.contains(expected) => return Ok(()),
            Some(expected) => {
                message += &format!("note: it should have failed with {expected:?}\n")
            }
            None => {}
        }
        Err(Failure { message, replay: Some((seed, timeline)) })
    }
}
