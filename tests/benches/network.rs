//! Times whole tests of ten simulated seconds: loading every client, joining and playing.

use std::time::Instant;

use udonc::{Options, Seeds, Suite, with_large_stack};

/// The tests of `spinner.ud` in order, and how many seeds to average over.
const SCENES: [(&str, u32); 2] =
    [("4 players, 10 behaviours", 100), ("80 players, 100 behaviours", 3)];

const SIMULATED_MILLISECONDS: f64 = 10_000.0;

fn main() {
    with_large_stack(|| {
        let file = udonc_tests::path("benches/network/spinner.ud");
        let suite = Suite::check(&file, Options::default()).unwrap();
        // The first run compiles the behaviour.
        suite.case(0).unwrap().run(Seeds::Only(0)).unwrap();
        for (index, (scene, seeds)) in SCENES.into_iter().enumerate() {
            let case = suite.case(index).unwrap();
            let start = Instant::now();
            case.run(Seeds::First(seeds)).unwrap();
            let milliseconds = (start.elapsed() / seeds).as_secs_f64() * 1e3;
            let speed = SIMULATED_MILLISECONDS / milliseconds;
            println!("{scene}: {milliseconds:.1} ms a seed, {speed:.1} times real time");
        }
    });
}
