//! A quick batch of generated programs. `docs/testing-the-compiler.md` says how to run more.

use libtest_mimic::{Failed, Trial};
use udonc_tests::generator::{Oracle, Program};

/// Each batch takes a few seeds of both kinds, from a family of types of its own.
pub(crate) fn trials() -> Vec<Trial> {
    let batch = |first| Trial::test(format!("generated::{first}"), move || check(first));
    [0, 20, 40, 60].map(batch).into()
}

fn check(first: u64) -> Result<(), Failed> {
    let programs: Vec<_> = (first..first + 4).map(Program::new).collect();
    let outcomes = Oracle { cache: None }.run(&programs)?;
    for (seed, (program, expected)) in (first..).zip(programs.iter().zip(&outcomes)) {
        if let Some(fault) = program.fault(expected) {
            return Err(format!("seed {seed}: {fault}").into());
        }
    }
    Ok(())
}
