//! Prints what one round of each kind of wiring costs, as a Markdown table.

use udonc_tests::wiring::{CASES, ROUNDS};

fn main() {
    println!("| Wiring | Cost | Externs | Copies that retype |\n|---|--:|--:|--:|");
    for case in CASES {
        let warm = case.measure();
        let [cost, externs, retyping] = [warm.stats.cost, warm.stats.externs, warm.retyping_copies]
            .map(|total| total as f64 / ROUNDS as f64);
        println!("| {} | {cost} | {externs} | {retyping} |", case.description);
    }
}
