//! Random well-typed programs, run by `rustc` and by this compiler with and without optimisation.
//!
//! An even seed gives one text that is valid in both languages. An odd seed gives a `.ud` text that
//! uses what Rust lacks (fields, use after a move, writes under a `&`), and a Rust text that means
//! the same. Programs are valid by construction: the generator tracks what is borrowed.

mod compare;
mod control;
mod functions;
mod markup;
mod oracle;
mod places;
mod scalars;
mod scope;
mod shapes;
mod shrink;
mod statements;
mod types;
mod values;

use std::ops::Range;

pub use self::compare::Fault;
use self::markup::{Language, render};
pub use self::oracle::Oracle;
use self::types::Family;
use crate::random::Random;

/// How many consecutive seeds share their types, and a run of `rustc`.
const FAMILY_SIZE: u64 = 20;

#[derive(Clone)]
pub struct Program {
    /// The family's types and helpers, as markup.
    definitions: String,
    /// Fields and functions, as markup.
    code: String,
}

/// What a program printed, and whether a panic stopped it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub log: String,
    pub halted: bool,
}

impl Program {
    pub fn new(seed: u64) -> Program {
        let family = Family::new(&mut Random::new(!(seed / FAMILY_SIZE)));
        let code = functions::program(Random::new(seed), &family, seed % 2 == 1);
        Program { definitions: family.definitions(), code }
    }

    pub fn ud(&self) -> String {
        render(&[self.definitions.as_str(), &self.code].concat(), Language::Ud)
    }
}

/// Divides seeds into the runs that are cheapest to give to the [`Oracle`] together.
pub fn families(seeds: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    (seeds.start / FAMILY_SIZE..seeds.end.div_ceil(FAMILY_SIZE)).map(move |family| {
        let first = family * FAMILY_SIZE;
        first.max(seeds.start)..first.saturating_add(FAMILY_SIZE).min(seeds.end)
    })
}
