//! Prints how long `udonc lsp` takes to answer on a long file, as a Markdown table.
//!
//! The time runs from an edit being sent to its answer being read. `UDONC=PATH` measures another binary.

use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::json;
use tempfile::TempDir;
use udonc_tests::editor::{self, Client};
use udonc_tests::{long_programs, measured_udonc};

const LINES: usize = 2_000;
const RUNS: usize = 21;

#[derive(Clone, Copy)]
enum Answer {
    Diagnostics,
    Completion,
}

/// Each with its name, and the line that is typed for it in the middle of the file.
const CASES: [(&str, Answer, &str); 5] = [
    ("Diagnostics", Answer::Diagnostics, "score += 1;"),
    ("Diagnostics, half typed", Answer::Diagnostics, "score += history.iter("),
    ("Completion after a dot", Answer::Completion, "this.transform."),
    ("Completion of any name", Answer::Completion, ""),
    ("Completion of a host's type", Answer::Completion, "Audio"),
];

struct Timing {
    elapsed: Duration,
    /// The processor time that the server spends meanwhile.
    cpu: Option<Duration>,
}

fn main() -> ExitCode {
    // This binary acts as `udonc`, whose own belongs to another package.
    if env::args().nth(1).is_some_and(|first| first == "lsp") {
        return udonc::main();
    }
    let scratch = TempDir::new().expect("a scratch folder");
    let uri = editor::uri(&scratch.path().join("game.ud"));
    let mut client = Client::spawn(measured_udonc().arg("lsp"));
    client.initialize(None, json!({}));

    println!(
        "| {LINES} lines in | Answer | Median, ms | Slowest, ms | Server's CPU, ms |\n|---|---|--:|--:|--:|"
    );
    let shapes = [
        ("Many functions", long_programs::many_functions(LINES)),
        ("One function", long_programs::one_function(LINES)),
    ];
    for (shape, source) in shapes {
        let middle = source.len() / 2;
        let (before, after) =
            source.split_at(middle + source[middle..].find("    let mut sum").expect("a passage"));
        for (name, answer, line) in CASES {
            let run = |number| {
                let text = format!("{before}{line}\n{after}// {number}\n");
                measure(&mut client, &uri, &text, before.len() + line.len(), answer)
            };
            println!("| {shape} | {name} | {} |", cells((0..RUNS).map(run).collect()));
        }
    }
    ExitCode::SUCCESS
}

fn cells(mut runs: Vec<Timing>) -> String {
    runs.sort_by_key(|run| run.elapsed);
    let [median, slowest] = [RUNS / 2, RUNS - 1].map(|rank| runs[rank].elapsed.as_millis());
    runs.sort_by_key(|run| run.cpu);
    let cpu = runs[RUNS / 2].cpu.map_or("?".to_owned(), |cpu| cpu.as_millis().to_string());
    format!("{median} | {slowest} | {cpu}")
}

fn measure(client: &mut Client, uri: &str, text: &str, cursor: usize, answer: Answer) -> Timing {
    let (start, cpu_at_start) = (Instant::now(), cpu_time(client));
    client.type_in(uri, text);
    match answer {
        Answer::Completion => {
            let list = client.request_at("completion", uri, cursor, json!({})).expect("an answer");
            assert!(list["items"][0].is_object(), "nothing is offered");
        }
        Answer::Diagnostics => _ = client.diagnostics(uri, |_| true),
    }
    let elapsed = start.elapsed();
    let cpu = cpu_time(client).zip(cpu_at_start).map(|(end, start)| end - start);
    // The next run must not be charged for this one's diagnostics.
    client.diagnostics(uri, |_| true);
    Timing { elapsed, cpu }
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
