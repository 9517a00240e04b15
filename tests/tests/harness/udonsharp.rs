//! UdonSharp's benchmark programs print their logs, and execute just what VRChat's VM executed.

use std::fs;

use libtest_mimic::{Failed, Trial};
use udonc_tests::cost::udonsharp;
use udonc_tests::path;

pub(crate) fn trials() -> Vec<Trial> {
    let table =
        fs::read_to_string(path("bench/udonsharp.tsv")).expect("the table is in the repository");
    let trial = |row: &str| {
        let cells: Vec<_> = row.split('\t').map(str::to_owned).collect();
        Trial::test(format!("udonsharp::{}", cells[0]), move || {
            check(&cells[0], cells[1].parse()?, cells[2].parse()?)
        })
    };
    table.lines().skip(1).map(trial).collect()
}

fn check(name: &str, externs: u64, instructions: u64) -> Result<(), Failed> {
    let measure = udonsharp(name);
    assert_eq!((measure.externs, measure.instructions), (externs, instructions));
    Ok(())
}
