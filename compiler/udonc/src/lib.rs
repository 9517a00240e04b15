//! The `udonc` command. This is the only crate that touches files and terminals.
//!
//! `commands` reads the command line and prints. The other modules do the work, and know nothing
//! of it. [`compile`], [`run`] and [`Suite`] are public for the project's tests and benchmarks.

mod api;
mod commands;
mod compile;
mod error;
mod excerpt;
mod exports;
mod files;
mod halt;
mod load;
mod lsp;
mod profile;
mod report;
mod run;
mod spelling;
mod stamp;
mod testing;
mod trace;
mod unity;
mod watch;

pub use api::DeclaredApi;
pub use commands::main;
pub use compile::{Built, Compilation, Options, check, compile, with_large_stack};
pub use error::Error;
pub use load::Loaded;
pub use report::Report;
pub use run::{Outcome, Scenario, run};
pub use testing::{Case, Failure, Seeds, Suite};

/// A quarter of a build goes on the system's allocator. It is set here so that benchmarks have it too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
