//! The command line.

mod api;
mod assembly;
mod build;
mod check;
mod completions;
mod console;
mod fmt;
mod lsp;
mod new;
mod output;
mod parallel;
mod profile;
mod run;
mod test;
mod trace;
mod unity;
mod watch;

use std::process::ExitCode;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::compile::{Options, with_large_stack};
use crate::error::Result;

/// Compiles `.ud` programs to Udon, the bytecode of VRChat worlds, and runs them without Unity.
#[derive(Parser)]
#[command(name = "udonc", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start a project, with a door and its test
    New(new::New),
    /// Compile files or folders
    Build(build::Build),
    /// Report errors and warnings, and write nothing
    Check(check::Check),
    /// Run a `.ud`, `.uasm`, `.odin` or `.asset` file in the simulator
    Run(run::Run),
    /// Run a file as `run` does, and show its cost by event, function and line
    Profile(profile::Profile),
    /// Run `#[test]` functions, and compare what each `NAME.ud` logs with the `NAME.out` beside it
    Test(test::Test),
    /// Format files or folders, in the style of rustfmt
    Fmt(fmt::Fmt),
    /// Assemble Udon assembly
    Asm(assembly::Asm),
    /// Print a compiled program as assembly
    Disasm(assembly::Disasm),
    /// Search the host's API, or add to it
    Api(api::Api),
    /// Install the package for the Unity editor
    Unity(unity::Unity),
    /// Find the source line of each halt in VRChat's or Unity's log
    Trace(trace::Trace),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp(lsp::Lsp),
    /// Print a script that makes a shell complete these commands
    Completions(completions::Completions),
}

#[derive(Args, Clone, Copy)]
struct Optimisation {
    /// `-O0` turns the optimiser off
    #[arg(short = 'O', value_name = "LEVEL", value_enum, default_value = "1")]
    level: Level,
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Level {
    #[value(name = "0")]
    Off,
    #[value(name = "1")]
    On,
}

/// A failure has been reported by the time that it is returned.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Success,
    Failure,
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    // Windows' shells leave `*.ud` for the program to expand.
    let command = Arguments::parse_from(wild::args_os()).command;
    console::report_panics_as_bugs();
    let execute = || command.execute().and_then(|verdict| console::finish().map(|()| verdict));
    match std::panic::catch_unwind(|| with_large_stack(execute)) {
        Ok(Ok(Verdict::Success)) => ExitCode::SUCCESS,
        Ok(Ok(Verdict::Failure)) | Err(_) => ExitCode::FAILURE,
        Ok(Err(error)) => {
            console::error(&error);
            ExitCode::from(if error.is_usage { 2 } else { 1 })
        }
    }
}

impl Command {
    fn execute(self) -> Result<Verdict> {
        match self {
            Command::New(new) => new.execute(),
            Command::Build(build) => build.execute(),
            Command::Check(check) => check.execute(),
            Command::Run(run) => run.execute(),
            Command::Profile(profile) => profile.execute(),
            Command::Test(test) => test.execute(),
            Command::Fmt(fmt) => fmt.execute(),
            Command::Asm(asm) => asm.execute(),
            Command::Disasm(disasm) => disasm.execute(),
            Command::Api(api) => api.execute(),
            Command::Unity(unity) => unity.execute(),
            Command::Trace(trace) => trace.execute(),
            Command::Lsp(lsp) => lsp.execute(),
            Command::Completions(completions) => completions.execute(),
        }
    }
}

impl Optimisation {
    fn options(self) -> Options {
        Options {
            optimise: self.level == Level::On,
            verify: cfg!(debug_assertions),
            ..Options::default()
        }
    }
}

impl Verdict {
    fn of(is_success: bool) -> Verdict {
        if is_success { Verdict::Success } else { Verdict::Failure }
    }
}
