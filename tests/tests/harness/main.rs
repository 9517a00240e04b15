//! The one test binary. Each module gives the trials of an area.

mod catalog;
mod externs;
mod formats;
mod udonsharp;
mod vm_vectors;

use libtest_mimic::Arguments;

fn main() {
    let areas =
        [catalog::trials, externs::trials, formats::trials, udonsharp::trials, vm_vectors::trials];
    let trials = areas.into_iter().flat_map(|trials| trials()).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
