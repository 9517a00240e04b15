//! Fuzzes for a given time. The inputs run in a second process, so that a hang, an overflowed stack
//! or exhausted memory is a finding like any other.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, panic, thread};

use clap::{Parser, ValueEnum};
use udonc_tests::fuzz::{Corpus, Outcome, Target};
use wait4::Wait4;

/// How long a worker runs before its processor time is added up.
const WORKER_TIME: Duration = Duration::from_secs(20);
/// An input that takes longer has hung.
const TIMEOUT: Duration = Duration::from_secs(60);
const KEPT_OF_EACH_KIND: u64 = 3;

/// Fuzzes udonc with mutations of the repository's files
#[derive(Parser)]
struct Arguments {
    /// [default: all]
    targets: Vec<Target>,
    /// Processor time for each target
    #[arg(long, default_value_t = 10.0)]
    minutes: f64,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Where to keep a few inputs for each kind of fault
    #[arg(long, value_name = "FOLDER", default_value = "target/faults")]
    keep: PathBuf,
    /// Run this input alone
    #[arg(long, value_name = "FILE", requires = "targets")]
    replay: Option<PathBuf>,
    #[arg(long, hide = true, requires = "targets")]
    worker: bool,
}

struct Campaign<'a> {
    target: Target,
    keep: &'a Path,
    seed: u64,
    accepted: u64,
    time: Duration,
    peak_memory: u64,
    /// How often each kind was seen.
    faults: BTreeMap<String, u64>,
}

fn main() -> io::Result<ExitCode> {
    let Arguments { targets, minutes, seed, keep, replay, worker } = Arguments::parse();
    if let Some(file) = replay {
        let input = fs::read(file)?;
        println!("{:?}", udonc::with_large_stack(|| targets[0].run(&input)));
        return Ok(ExitCode::SUCCESS);
    }
    if worker {
        udonc::with_large_stack(|| work(targets[0], seed));
        return Ok(ExitCode::SUCCESS);
    }
    let mut status = ExitCode::SUCCESS;
    for &target in if targets.is_empty() { Target::value_variants() } else { &targets } {
        let mut campaign = Campaign::new(target, &keep, seed);
        while campaign.time.as_secs_f64() < minutes * 60.0 {
            campaign.run_worker()?;
        }
        println!(
            "{}: {} inputs, {} accepted, {} s, {} MB, {} faults of {} kinds",
            target.name(),
            campaign.seed - seed,
            campaign.accepted,
            campaign.time.as_secs(),
            campaign.peak_memory >> 20,
            campaign.faults.values().sum::<u64>(),
            campaign.faults.len(),
        );
        if !campaign.faults.is_empty() {
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

/// Prints one line for each seed: its outcome, or the place of its panic and the message.
fn work(target: Target, first: u64) {
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let message = panic.payload_as_str().unwrap_or_default().escape_debug().to_string();
        println!("{place} {message:.300}");
    }));
    let (corpus, start) = (Corpus::default(), Instant::now());
    for seed in (first..).take_while(|_| start.elapsed() < WORKER_TIME) {
        let attempt = panic::AssertUnwindSafe(|| target.run(&target.input(&corpus, seed)));
        if let Ok(outcome) = panic::catch_unwind(attempt) {
            println!("{outcome:?}");
        }
    }
}

impl<'a> Campaign<'a> {
    fn new(target: Target, keep: &'a Path, seed: u64) -> Campaign<'a> {
        let (time, faults) = (Duration::ZERO, BTreeMap::new());
        Campaign { target, keep, seed, accepted: 0, time, peak_memory: 0, faults }
    }

    fn run_worker(&mut self) -> io::Result<()> {
        let mut worker = Command::new(env::current_exe()?)
            .args([&self.target.name(), "--worker", "--seed", &self.seed.to_string()])
            .stdout(Stdio::piped())
            .spawn()?;
        let output = BufReader::new(worker.stdout.take().expect("it is piped"));
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        let is_stuck = loop {
            match lines.recv_timeout(TIMEOUT) {
                Ok(line) => self.record(&line)?,
                Err(error) => break error == RecvTimeoutError::Timeout,
            }
        };
        if is_stuck {
            worker.kill()?;
        }
        let ended = worker.wait4()?;
        self.time += ended.rusage.utime + ended.rusage.stime;
        self.peak_memory = self.peak_memory.max(ended.rusage.maxrss);
        match (is_stuck, ended.status.success()) {
            (true, _) => self.record(&format!("hang-{}", self.seed)),
            (_, false) => self.record(&format!("crash-{} {}", self.seed, ended.status)),
            _ => Ok(()),
        }
    }

    fn record(&mut self, line: &str) -> io::Result<()> {
        if line == format!("{:?}", Outcome::Accepted) {
            self.accepted += 1;
        } else if line != format!("{:?}", Outcome::Refused) {
            self.record_fault(line)?;
        }
        self.seed += 1;
        Ok(())
    }

    /// Faults are of one kind if they have one place and their messages start alike.
    fn record_fault(&mut self, line: &str) -> io::Result<()> {
        let (place, message) = line.split_once(' ').unwrap_or((line, ""));
        let gist: String = message.chars().filter(|it| it.is_alphabetic()).take(40).collect();
        let count = self.faults.entry(format!("{place} {gist}")).or_default();
        *count += 1;
        if *count <= KEPT_OF_EACH_KIND {
            let file = self.keep.join(format!("{}-{}", self.target.name(), self.seed));
            fs::create_dir_all(self.keep)?;
            fs::write(&file, self.target.input(&Corpus::default(), self.seed))?;
            println!("{}: {line}", file.display());
        }
        Ok(())
    }
}
