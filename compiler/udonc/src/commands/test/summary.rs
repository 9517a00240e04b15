//! The results of a run of tests, printed as `cargo test` prints its own.

use anstyle::AnsiColor::{Green, Red, Yellow};

use super::Finding;
use crate::commands::{Verdict, console};
use crate::excerpt;

/// Each finding comes with its test's name.
pub(super) fn print(mut findings: Vec<(String, Finding)>) -> Verdict {
    let all = findings.len();
    findings.retain(|(_, finding)| !matches!(finding, Finding::FilteredOut));
    let count = findings.len();
    let mut text = format!("running {count} test{}\n", if count == 1 { "" } else { "s" });
    let mut failures = Vec::new();
    for (name, finding) in findings {
        let name = excerpt::line(&name);
        let word = match finding {
            Finding::Failed(why) => {
                failures.push(format!("\n---- {name} ----\n{}", excerpt::lines(&why)));
                console::painted("FAILED", Red)
            }
            Finding::Blessed => console::painted("blessed", Yellow),
            _ => console::painted("ok", Green),
        };
        text += &format!("test {name} ... {word}\n");
    }
    let (passed, failed) = (count - failures.len(), failures.len());
    let word =
        if failed == 0 { console::painted("ok", Green) } else { console::painted("FAILED", Red) };
    let filtered =
        if all > count { format!("; {} filtered out", all - count) } else { String::new() };
    console::out(format!(
        "{text}{}\ntest result: {word}. {passed} passed; {failed} failed{filtered}\n",
        failures.concat()
    ));
    Verdict::of(failed == 0)
}
