//! The examples compile without warnings, and their tests pass.

use libtest_mimic::Trial;
use udonc_tests::path;

use crate::folder::Folder;
use crate::support::asserting;

pub(crate) fn trials() -> Vec<Trial> {
    let commands: [(_, &[_]); 3] =
        [("check", &["check"]), ("O0", &["test", "-O0"]), ("optimised", &["test"])];
    let trial = |(name, command): (&str, &'static [&str])| {
        asserting(format!("examples::{name}"), move || {
            let examples = path("../examples");
            let examples = examples.to_string_lossy();
            let ran = Folder::new().udonc(0, &[command, &[&examples]].concat());
            assert_eq!(ran.err, "", "an example has a warning");
        })
    };
    commands.into_iter().map(trial).collect()
}
