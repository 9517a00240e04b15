//! What the trials of several areas share.

use std::env;
use std::process::Command;

use libtest_mimic::{Failed, Trial};

/// Makes the test binary act as `udonc`, whose own binary belongs to another package.
pub(crate) const BE_UDONC: &str = "UDONC_TESTS_BE_UDONC";

/// Each level's name in a trial's, and whether it optimises.
pub(crate) const LEVELS: [(&str, bool); 2] = [("O0", false), ("optimised", true)];

/// A trial that fails only by panicking. It has a thread's ordinary stack.
pub(crate) fn asserting(name: impl Into<String>, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, move || {
        test();
        Ok(())
    })
}

/// A trial with the stack that the compiler needs.
pub(crate) fn compiling(
    name: impl Into<String>,
    test: impl FnOnce() -> Result<(), Failed> + Send + 'static,
) -> Trial {
    Trial::test(name, move || udonc::with_large_stack(test))
}

/// Fails with all the faults, if there are any.
pub(crate) fn none_of(faults: impl IntoIterator<Item = String>) -> Result<(), Failed> {
    let faults = Vec::from_iter(faults);
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

/// Whether what is expected is to be rewritten from what is found.
pub(crate) fn is_blessing() -> bool {
    env::var_os("UDONC_BLESS").is_some()
}

/// The command `udonc`, as yet without arguments.
pub(crate) fn udonc_command() -> Command {
    let mut command = Command::new(env::current_exe().expect("the test binary's own path"));
    command.env(BE_UDONC, "1");
    command
}
