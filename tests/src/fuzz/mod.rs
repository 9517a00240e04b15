//! Mutational fuzzing over the repository's own files.
//!
//! A target and a seed give an input, for as long as those files stay the same. A fault is a panic,
//! the product's own or that of an assertion about its answer.

mod bytes;
mod corpus;
mod externs;
mod formats;
mod programs;
mod sources;
mod tokens;

use std::cell::LazyCell;

use clap::ValueEnum;

use crate::random::Random;

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Sources with damaged characters, through the lexer, the parser and the printing of errors
    Lexer,
    /// Sources with scrambled tokens, through the parser, the checker and the lowering
    Checker,
    /// Sources with other spaces, comments and tokens, through the formatter
    Formatter,
    /// Valid programs with a few tokens changed, run at -O0 and optimised
    Mutants,
    /// Damaged assembly text
    Assembler,
    /// Damaged Odin streams and assets
    Readers,
    /// Programs with changed code and heaps, run in the simulator
    Vm,
    /// Chains of externs with awkward arguments
    Externs,
}

/// How far an input got without a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Accepted,
    Refused,
}

/// The files that inputs are made from, each kind read when it is first needed.
pub struct Corpus {
    sources: LazyCell<Vec<String>>,
    programs: LazyCell<Vec<String>>,
    assembly: LazyCell<Vec<String>>,
    streams: LazyCell<Vec<Vec<u8>>>,
}

impl Default for Corpus {
    fn default() -> Corpus {
        Corpus {
            sources: LazyCell::new(corpus::sources),
            programs: LazyCell::new(corpus::programs),
            assembly: LazyCell::new(corpus::assembly),
            streams: LazyCell::new(corpus::streams),
        }
    }
}

impl Target {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn input(self, corpus: &Corpus, seed: u64) -> Vec<u8> {
        let random = &mut Random::new(seed);
        match self {
            Target::Lexer => bytes::damage_text(random, &corpus.sources).into(),
            Target::Checker => tokens::scramble(random, &corpus.sources).into(),
            Target::Formatter => tokens::respace(random, &corpus.sources).into(),
            Target::Mutants => tokens::vary(random, &corpus.programs).into(),
            Target::Assembler if random.percent(30) => {
                bytes::damage_text(random, &corpus.assembly).into()
            }
            Target::Assembler => tokens::scramble(random, &corpus.assembly).into(),
            Target::Readers => formats::damaged_file(random, &corpus.streams),
            Target::Vm => programs::changed(random, &corpus.streams),
            Target::Externs => seed.to_string().into(),
        }
    }

    /// Panics if the input shows a fault. It needs the stack that the command has.
    pub fn run(self, input: &[u8]) -> Outcome {
        let text = || String::from_utf8_lossy(input);
        let is_accepted = match self {
            Target::Lexer => sources::parse(&text()),
            Target::Checker => sources::check(&text()),
            Target::Formatter => sources::format(&text()),
            Target::Mutants => sources::compare_levels(&text()),
            Target::Assembler => formats::assemble(&text()),
            Target::Readers => formats::read(input),
            Target::Vm => programs::run(input),
            Target::Externs => text().trim().parse().is_ok_and(externs::call_many),
        };
        if is_accepted { Outcome::Accepted } else { Outcome::Refused }
    }
}
