//! Prints how long `udonc lsp` takes to answer on a long file, as a Markdown table.
//!
//! The time runs from an edit being sent to its answer being read. `UDONC=PATH` measures another binary.

#[path = "compile_time/sources.rs"]
mod sources;

use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::json;
use tempfile::TempDir;
use udonc_tests::editor::{self, Client};

const LINES: usize = 2_000;
const RUNS: usize = 21;

/// What is measured, and the line that is typed for it in the middle of the file.
const CASES: [(&str, &str); 5] = [
    ("Diagnostics", "score += 1;"),
    ("Diagnostics, half typed", "score += history.iter("),
    ("Completion after a dot", "this.transform."),
    ("Completion of any name", ""),
    ("Completion of a host's type", "Audio"),
];

fn main() -> ExitCode {
    // This binary acts as `udonc`, whose own belongs to another package.
    if env::args().nth(1).is_some_and(|first| first == "lsp") {
        return udonc::main();
    }
    let scratch = TempDir::new().expect("a scratch folder");
    let uri = editor::uri(&scratch.path().join("game.ud"));
    let this = || env::current_exe().expect("the benchmark's own path");
    let mut client = Client::spawn(
        Command::new(env::var_os("UDONC").map_or_else(this, PathBuf::from)).arg("lsp"),
    );
    client.initialize(None, json!({}));

    println!(
        "| {LINES} lines in | Answer | Median, ms | Slowest, ms | Server's CPU, ms |\n|---|---|--:|--:|--:|"
    );
    let shapes = [
        ("Many functions", sources::many_functions(LINES)),
        ("One function", sources::one_function(LINES)),
    ];
    for (shape, source) in shapes {
        let middle = source.len() / 2;
        let (before, after) =
            source.split_at(middle + source[middle..].find("    let mut sum").expect("a passage"));
        for (name, line) in CASES {
            let mut runs: Vec<_> = (0..RUNS)
                .map(|run| {
                    let text = format!("{before}{line}\n{after}// {run}\n");
                    let cursor =
                        name.starts_with("Completion").then_some(before.len() + line.len());
                    measure(&mut client, &uri, &text, cursor)
                })
                .collect();
            runs.sort();
            let (median, slowest) = (runs[RUNS / 2].0.as_millis(), runs[RUNS - 1].0.as_millis());
            runs.sort_by_key(|&(_, cpu)| cpu);
            let cpu = runs[RUNS / 2].1.map_or("?".to_owned(), |cpu| cpu.as_millis().to_string());
            println!("| {shape} | {name} | {median} | {slowest} | {cpu} |");
        }
    }
    ExitCode::SUCCESS
}

/// The time that the answer takes, and the processor time that the server spends meanwhile.
fn measure(
    client: &mut Client,
    uri: &str,
    text: &str,
    cursor: Option<usize>,
) -> (Duration, Option<Duration>) {
    let (start, cpu_at_start) = (Instant::now(), cpu_time(client));
    client.type_in(uri, text);
    match cursor {
        Some(offset) => {
            let list = client.request_at("completion", uri, offset, json!({})).expect("an answer");
            assert!(list["items"][0].is_object(), "nothing is offered");
        }
        None => _ = client.diagnostics(uri, |_| true),
    }
    let measured =
        (start.elapsed(), cpu_time(client).zip(cpu_at_start).map(|(end, start)| end - start));
    client.diagnostics(uri, |_| true);
    measured
}

/// Only Linux tells this of a running process.
fn cpu_time(client: &Client) -> Option<Duration> {
    let threads = fs::read_dir(format!("/proc/{}/task", client.process_id())).ok()?;
    let time = |thread: std::io::Result<fs::DirEntry>| {
        let statistics = fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?;
        statistics.split(' ').next()?.parse().ok().map(Duration::from_nanos)
    };
    threads.map(time).sum()
}
