//! A quick batch for each fuzzer. `docs/testing-the-compiler.md` says how to run more.

use clap::ValueEnum;
use libtest_mimic::Trial;
use udonc::with_large_stack;
use udonc_tests::fuzz::{Corpus, Outcome, Target};

use crate::support::asserting;

pub(crate) fn trials() -> Vec<Trial> {
    let trial = |&target: &Target| {
        asserting(format!("fuzz::{}", target.name()), move || with_large_stack(|| batch(target)))
    };
    Target::value_variants().iter().map(trial).collect()
}

/// A fault is a panic. Some inputs must be accepted, or the fuzzer does not get past the first stage.
fn batch(target: Target) {
    let seeds = match target {
        Target::Checker => 20,
        Target::Mutants => 12,
        Target::Externs => 30,
        _ => 400,
    };
    let corpus = Corpus::default();
    let outcomes = (0..seeds).map(|seed| {
        let attempt = std::panic::AssertUnwindSafe(|| target.run(&target.input(&corpus, seed)));
        std::panic::catch_unwind(attempt).unwrap_or_else(|_| panic!("seed {seed} shows a fault"))
    });
    let accepted = outcomes.filter(|&outcome| outcome == Outcome::Accepted).count();
    // The checker refuses nearly all of its inputs, which is what they are for.
    assert!(accepted > 0 || target == Target::Checker);
}
