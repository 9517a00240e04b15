//! A quick batch of generated programs. `docs/testing-the-compiler.md` says how to run more.

use udonc_tests::generator::{Oracle, Program};

#[test]
fn generated_programs_print_what_rustc_gives() {
    // Every seventh seed, to have both kinds of program and many families of types.
    let seeds = (0..280).step_by(7);
    let programs: Vec<_> = seeds.clone().map(Program::new).collect();
    let outcomes = Oracle { cache: None }.run(&programs).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(outcomes.len(), programs.len());
    for ((seed, program), expected) in seeds.zip(programs).zip(outcomes) {
        if let Some(fault) = program.fault(&expected) {
            panic!("seed {seed}: {fault}");
        }
    }
}
