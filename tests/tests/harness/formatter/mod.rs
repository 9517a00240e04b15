//! Every source in the repository formats stably, and means what it did.

mod command;

use std::fs;
use std::path::Path;

use libtest_mimic::{Failed, Trial};
use udonc_syntax::{Bodies, SourceMap, format, parse};
use udonc_tests::{files_under, path, same_text};

use crate::golden::{Ending, log_of};
use crate::support::compiling;

/// Has the braces and semicolons that formatting adds and drops, where values depend on them.
const REPUNCTUATED: &str = "
fn sign(n: i32) -> i32 { let m = if n == 0 { return 0 } else { n }; return m / m.abs() }
on start() {
    let mut seen = vec![(1,),];;
    let mut add = |n: i32| { { seen.push((n,)) } };
    for n in -1..3 { add(match n { | 0 => { continue }, 2 => { break } _ => if n < 0 { sign(n) } else { 7 }, }) }
    println!(\"{seen:?}\",)
}";

pub(crate) fn trials() -> Vec<Trial> {
    let stable = ["compiler", "examples", "stdlib", "tests"].map(|folder| {
        Trial::test(format!("formatter::is_stable_in::{folder}"), move || {
            files_under(&path("..").join(folder), "ud").iter().try_for_each(|file| is_stable(file))
        })
    });
    let others = [
        Trial::test("formatter::the_examples_are_formatted", the_examples_are_formatted),
        compiling("formatter::a_program_prints_the_same", a_program_prints_the_same),
    ];
    stable.into_iter().chain(others).chain(command::trials()).collect()
}

fn the_examples_are_formatted() -> Result<(), Failed> {
    for file in files_under(&path("../examples"), "ud") {
        let text = fs::read_to_string(file)?;
        same_text(&format(&text).unwrap_or_default(), &text)?;
    }
    Ok(())
}

fn a_program_prints_the_same() -> Result<(), Failed> {
    for text in [REPUNCTUATED, &format(REPUNCTUATED).ok_or("refused")?] {
        let log = log_of(Path::new("a.ud"), text, true, Ending::Finishes)?;
        same_text("[(1,), (-1,), (7,)]\n", &log)?;
    }
    Ok(())
}

/// The formatter gives a text only if its tree is the original's. Its words are compared again here.
fn is_stable(file: &Path) -> Result<(), Failed> {
    let (name, text) = (file.display(), fs::read_to_string(file)?);
    let Some(formatted) = format(&text) else {
        let mut sources = SourceMap::new();
        let file = sources.add("", text);
        let is_broken = !parse(&sources, file, Bodies::Now).1.is_empty();
        return if is_broken { Ok(()) } else { Err(format!("{name} is refused").into()) };
    };
    let words = |text: &str| text.replace(|c: char| c.is_whitespace() || ",;{}|".contains(c), "");
    if words(&text) != words(&formatted) {
        return Err(format!("{name} has lost or gained something").into());
    }
    same_text(&formatted, &format(&formatted).unwrap_or_default())
}
