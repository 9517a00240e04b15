//! Prints the cost of each benchmark beside UdonSharp's, as a Markdown table.

use udonc_tests::cost::{benchmarks, ours, udonsharp};

fn main() {
    println!(
        "| Benchmark | UdonSharp's cost | Our cost | Ratio | UdonSharp's externs | Our externs | UdonSharp's code | Our code | Growth |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    let (mut ratios, mut growths) = (Vec::new(), Vec::new());
    for name in benchmarks() {
        let (theirs, ours) = (udonsharp(&name), ours(&name));
        let ratio = theirs.cost as f64 / ours.cost as f64;
        let growth = ours.code_size as f64 / theirs.code_size as f64;
        println!(
            "| {name} | {} | {} | {ratio:.2} | {} | {} | {} | {} | {growth:.2} |",
            theirs.cost, ours.cost, theirs.externs, ours.externs, theirs.code_size, ours.code_size,
        );
        ratios.push(ratio);
        growths.push(growth);
    }
    println!(
        "| Geometric mean | | | {:.2} | | | | | {:.2} |",
        geometric_mean(&ratios),
        geometric_mean(&growths)
    );
}

fn geometric_mean(numbers: &[f64]) -> f64 {
    (numbers.iter().map(|number| number.ln()).sum::<f64>() / numbers.len() as f64).exp()
}
