//! Measures programs on the VM: ours from their source, and UdonSharp's as it compiled them.

use std::fs;
use std::path::Path;

use udonc::{Options, compile, with_large_stack};
use udonc_program::{Program, decode};
use udonc_world::World;

use crate::path;

#[derive(Clone, Debug)]
pub struct Measure {
    pub cost: u64,
    pub externs: u64,
    pub instructions: u64,
    /// In instructions.
    pub code_size: usize,
    pub log: String,
}

/// The names of the programs in `bench`, in order.
pub fn benchmarks() -> Vec<String> {
    let table = read("bench/udonsharp.tsv");
    table.lines().skip(1).filter_map(|row| row.split('\t').next()).map(str::to_owned).collect()
}

/// Panics unless the benchmark prints what it should.
pub fn ours(name: &str) -> Measure {
    with_its_log(name, of_source(&read(&format!("bench/{name}/{name}.ud"))))
}

/// Likewise for UdonSharp's program.
pub fn udonsharp(name: &str) -> Measure {
    with_its_log(name, of_program(&udonsharp_program(name)))
}

fn with_its_log(name: &str, measure: Measure) -> Measure {
    assert_eq!(measure.log, read(&format!("bench/{name}/{name}.out")), "the log of {name}");
    measure
}

pub fn udonsharp_program(name: &str) -> Program {
    let file = fs::read(path(format!("bench/{name}/udonsharp.odin"))).expect("a readable program");
    udonc_odin::load(&file).expect("a valid program")
}

/// Compiles a source with every check on, and starts it.
pub fn of_source(source: &str) -> Measure {
    with_large_stack(|| of_program(&compiled("measured.ud".as_ref(), source)))
}

pub(crate) fn compiled(file: &Path, source: &str) -> Program {
    let options = Options { verify: true, ..Options::default() };
    let compilation = compile(file, source, options).expect("a readable source");
    let built = compilation.built.unwrap_or_else(|| panic!("{:?}", compilation.report.diagnostics));
    built.emitted.program
}

fn of_program(program: &Program) -> Measure {
    let mut world = World::new();
    let id = world.add("measured", program).expect("a program that loads");
    world.start();
    assert_eq!(world.halt(id), None);
    Measure {
        cost: world.stats().cost,
        externs: world.stats().externs,
        instructions: world.stats().instructions,
        code_size: decode(&program.code).expect("valid code").len(),
        log: world.take_log().iter().map(|entry| format!("{}\n", entry.text)).collect(),
    }
}

fn read(relative: &str) -> String {
    fs::read_to_string(path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
}
