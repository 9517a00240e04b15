//! Tests of the whole crate, on IR that is written as text or generated.

mod calls;
mod generate;
mod loops;
mod memory;
mod parse;
mod scalars;
mod tools;

use udonc_program::Value;

use crate::{Interpreter, Module, Stop, Visibility, optimise, verify};

/// The results or a halt, and then what others can see of the globals.
#[derive(Debug, PartialEq)]
struct Outcome {
    results: Option<Vec<Value>>,
    shared: Vec<Vec<Value>>,
}

/// Runs the first entry. `None` if that takes too long.
fn run(module: &Module, args: &[i32]) -> Option<Outcome> {
    let mut interpreter = Interpreter::new(module).with_steps(200_000);
    for (id, global) in module.globals.iter() {
        interpreter.set_global(
            id,
            match &global.initial {
                Value::Array(array) => Value::Array(array.shallow_copy()),
                value => value.clone(),
            },
        );
    }
    let args = args.iter().map(|&arg| Value::Int32(arg)).collect();
    let results = match interpreter.call(module.entries[0].function, args) {
        Ok(results) => Some(results),
        Err(Stop::Halted { .. }) => None,
        Err(Stop::OutOfBudget) => return None,
        Err(Stop::NeedsWorld(_)) => panic!("the program needs the world:\n{module}"),
    };
    let shared =
        module.globals.iter().filter(|(_, global)| global.visibility != Visibility::Private);
    let contents = |(id, _)| match interpreter.global(id) {
        Some(Value::Array(array)) => array.iter().collect(),
        value => value.into_iter().cloned().collect(),
    };
    Some(Outcome { results, shared: shared.map(contents).collect() })
}

const INPUTS: [[i32; 2]; 10] = [
    [0, 0],
    [1, 2],
    [3, 7],
    [7, 1],
    [-1, 5],
    [2, 15],
    [13, 40],
    [i32::MAX - 9, i32::MAX],
    [i32::MIN, i32::MIN + 2],
    [300, -77],
];

/// Optimises a module whose entry takes two integers, and checks that it still does the same.
fn optimised(original: &Module, name: &str) -> Module {
    verify(original).unwrap_or_else(|error| panic!("{name}: {error}"));
    let mut module = original.clone();
    optimise(&mut module, true);
    for args in INPUTS {
        if let Some(expected) = run(original, &args) {
            let found = run(&module, &args);
            assert!(
                found.as_ref() == Some(&expected),
                "{name} on {args:?}: {found:?}, not {expected:?}\n{original}\nbecame\n{module}"
            );
        }
    }
    module
}

/// Checks how often each pattern occurs in the optimised functions. Lines may end with `;`.
#[track_caller]
fn expect(source: &str, counts: &[(&str, usize)]) {
    expect_in(&optimised(&parse::module(source), "the test"), counts);
}

#[track_caller]
fn expect_in(module: &Module, counts: &[(&str, usize)]) {
    let text = module.to_string();
    let (_, functions) = text.split_once("\nfn ").expect("a function");
    for &(pattern, count) in counts {
        assert_eq!(functions.matches(pattern).count(), count, "`{pattern}` in\n{text}");
    }
}

/// `UDONC_IR_PROGRAMS` asks for more.
#[test]
fn generated_programs_keep_their_meaning() {
    let count =
        std::env::var("UDONC_IR_PROGRAMS").map_or(20, |count| count.parse().expect("a number"));
    for seed in 0..count {
        optimised(&generate::module(seed), &format!("program {seed}"));
    }
}
