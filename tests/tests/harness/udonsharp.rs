//! UdonSharp's benchmark programs print their logs, and execute just what VRChat's VM executed.

use std::fs;

use libtest_mimic::{Failed, Trial};
use udonc_tests::path;
use udonc_world::World;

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
    let folder = path("bench").join(name);
    let mut world = World::new();
    let id = world.add(name, &udonc_odin::load(&fs::read(folder.join("udonsharp.odin"))?)?)?;
    world.start();
    assert_eq!(world.halt(id), None);
    let log: String = world.take_log().iter().map(|entry| format!("{}\n", entry.text)).collect();
    assert_eq!(log, fs::read_to_string(folder.join(format!("{name}.out")))?);
    assert_eq!((world.stats().externs, world.stats().instructions), (externs, instructions));
    Ok(())
}
