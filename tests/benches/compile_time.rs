//! Prints the time and memory that `udonc build` takes, as a Markdown table.
//!
//! Each build is a process of its own, so it starts cold. `UDONC=PATH` measures another binary.

use std::path::Path;
use std::process::{ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use tempfile::TempDir;
use udonc_tests::cost::benchmarks;
use udonc_tests::{long_programs, measured_udonc, path};
use wait4::Wait4;

const RUNS: usize = 3;
const SIZES: [usize; 2] = [2_000, 20_000];
const FILES_IN_FOLDER: usize = 8;

struct Usage {
    /// User and system time together, which other work on the machine disturbs less.
    cpu: Duration,
    elapsed: Duration,
    peak_bytes: u64,
}

fn main() -> ExitCode {
    // This binary acts as `udonc`, whose own belongs to another package.
    if env::args().nth(1).is_some_and(|first| first == "build") {
        return udonc::main();
    }
    let scratch = TempDir::new().expect("a scratch folder");
    let write = |name: &str, source: String| {
        let file = scratch.path().join(name);
        fs::create_dir_all(file.parent().expect("a folder")).expect("a writable folder");
        fs::write(&file, source).expect("a writable folder");
        file
    };
    let row = |name: &str, input: &Path| {
        let runs = (0..RUNS).map(|_| build(input, &scratch.path().join("build")));
        let Usage { cpu, elapsed, peak_bytes } = runs.min_by_key(|it| it.cpu).expect("a run");
        let (cpu, elapsed) = (cpu.as_millis(), elapsed.as_millis());
        println!("| {name} | {cpu} | {elapsed} | {} |", peak_bytes / 1_000_000);
    };

    println!("| Source | CPU, ms | Elapsed, ms | Peak memory, MB |\n|---|--:|--:|--:|");
    row("`examples/world.ud`", &path("../examples/world.ud"));
    for name in benchmarks() {
        row(&name, &path(format!("bench/{name}/{name}.ud")));
    }
    for lines in SIZES {
        let file = write("many.ud", long_programs::many_functions(lines));
        row(&format!("{lines} lines in many functions"), &file);
    }
    for lines in SIZES {
        let file = write("one.ud", long_programs::one_function(lines));
        row(&format!("{lines} lines in one function"), &file);
    }
    for index in 0..FILES_IN_FOLDER {
        write(&format!("folder/file_{index}.ud"), long_programs::many_functions(SIZES[0]));
    }
    let name = format!("A folder of {FILES_IN_FOLDER} files of {} lines", SIZES[0]);
    row(&name, &scratch.path().join("folder"));
    ExitCode::SUCCESS
}

fn build(input: &Path, output: &Path) -> Usage {
    let mut command = measured_udonc();
    command.arg("build").arg(input).arg("-o").arg(output).stdout(Stdio::null());
    let start = Instant::now();
    let ended = command.spawn().and_then(|mut child| child.wait4()).expect("udonc can be run");
    assert!(ended.status.success(), "{} does not build", input.display());
    Usage {
        cpu: ended.rusage.utime + ended.rusage.stime,
        elapsed: start.elapsed(),
        peak_bytes: ended.rusage.maxrss,
    }
}
