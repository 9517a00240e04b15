//! Compares the compiler with `rustc` on generated programs.

use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, panic};

use clap::Parser;
use udonc_tests::generator::{Oracle, Program, families};

/// Compares the compiler with rustc on generated programs
#[derive(Parser)]
struct Arguments {
    /// The seeds to try, as in `0..5000`
    #[arg(long, value_name = "A..B", value_parser = range)]
    seeds: Range<u64>,
    /// Shrink at most this many of the programs that fail
    #[arg(long, value_name = "N", default_value_t = 1)]
    shrink: usize,
    /// Keep rustc's answers in this folder, for later runs
    #[arg(long, value_name = "FOLDER")]
    cache: Option<PathBuf>,
    /// Print the programs instead of running them
    #[arg(long)]
    print: bool,
}

fn range(text: &str) -> Result<Range<u64>, String> {
    let ends = text.split_once("..").and_then(|(a, b)| Some(a.parse().ok()?..b.parse().ok()?));
    ends.filter(|seeds| !seeds.is_empty()).ok_or("write two rising numbers, as in `0..100`".into())
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if arguments.print {
        arguments.seeds.for_each(|seed| println!("// seed {seed}\n{}", Program::new(seed).ud()));
        return ExitCode::SUCCESS;
    }
    match compare(arguments) {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Gives the number of programs that fail.
fn compare(Arguments { seeds, shrink, cache, .. }: Arguments) -> Result<usize, String> {
    if let Some(folder) = &cache {
        fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    let oracle = Oracle { cache };
    let (mut halting, mut failures) = (0, 0);
    for family in families(seeds.clone()) {
        eprint!("seed {}\r", family.start);
        let programs: Vec<_> = family.clone().map(Program::new).collect();
        let outcomes =
            oracle.run(&programs).map_err(|error| format!("seeds {family:?}: {error}"))?;
        for ((seed, program), expected) in family.zip(programs).zip(outcomes) {
            halting += usize::from(expected.halted);
            let Some(fault) = program.fault(&expected) else { continue };
            println!("seed {seed}: {fault}");
            failures += 1;
            if failures <= shrink {
                let (small, fault) = quietly(|| program.shrink(fault));
                println!("seed {seed} shrinks to:\n{}\n{fault}", small.ud());
            }
        }
    }
    println!("{} programs, of which {halting} halt: {failures} failed", seeds.end - seeds.start);
    Ok(failures)
}

/// Keeps a crash of the compiler from being reported at each step of shrinking.
fn quietly<T>(work: impl FnOnce() -> T) -> T {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = work();
    panic::set_hook(hook);
    result
}
