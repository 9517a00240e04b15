//! Prints how fast the VM runs UdonSharp's programs.

use std::time::{Duration, Instant};

use udonc_program::Program;
use udonc_tests::cost::{benchmarks, udonsharp_program};
use udonc_world::World;

const RUNS: usize = 10;

fn main() {
    let row = |name: &str, instructions: u64, time: Duration| {
        println!("| {name} | {:.0} |", instructions as f64 / time.as_secs_f64() / 1e6);
    };
    println!("| Benchmark | Million instructions a second |\n|---|--:|");
    let (mut all_instructions, mut all_time) = (0, Duration::ZERO);
    for name in benchmarks() {
        let program = udonsharp_program(&name);
        let (time, instructions) = (0..RUNS).map(|_| run(&program)).min().expect("a run");
        row(&name, instructions, time);
        all_instructions += instructions;
        all_time += time;
    }
    row("All together", all_instructions, all_time);
}

fn run(program: &Program) -> (Duration, u64) {
    let mut world = World::new();
    world.add("timed", program).expect("a program that loads");
    let start = Instant::now();
    world.start();
    (start.elapsed(), world.stats().instructions)
}
