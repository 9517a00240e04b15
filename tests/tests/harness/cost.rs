//! Programs cost no more than they did, and abstractions cost nothing. Cost is counted, not timed.
//!
//! `UDONC_BLESS=1` records the benchmarks' costs again, in `bench/NAME/cost.txt` and the manual's chart.

use std::fs;
use std::path::PathBuf;

use libtest_mimic::{Failed, Trial};
use udonc_tests::cost::{Measure, benchmarks, of_source, ours, udonsharp};
use udonc_tests::{chart, path, same_text};

use crate::support::{asserting, is_blessing};

pub(crate) fn trials() -> Vec<Trial> {
    let recorded =
        |name: String| Trial::test(format!("cost::{name}"), move || has_not_risen(&name));
    let promises: [(&str, fn()); 5] = [
        ("struct_fields_are_free", struct_fields_are_free),
        ("options_are_free", options_are_free),
        ("iterators_cost_what_the_loop_does", iterators_cost_what_the_loop_does),
        ("a_reference_copies_nothing", a_reference_copies_nothing),
        ("a_push_takes_three_externs", a_push_takes_three_externs),
    ];
    let promised = promises.map(|(name, check)| asserting(format!("cost::{name}"), check));
    let chart = Trial::test("cost::chart", the_chart_is_current);
    benchmarks().into_iter().map(recorded).chain(promised).chain([chart]).collect()
}

fn the_chart_is_current() -> Result<(), Failed> {
    let bar = |name: String| {
        // Other trials are rewriting the records meanwhile.
        let cost = if is_blessing() { ours(&name).cost } else { recorded_cost(&name)? };
        let ratio = udonsharp(&name).cost as f64 / cost as f64;
        Ok((name, ratio))
    };
    let drawn = chart::ratios(benchmarks().into_iter().map(bar).collect::<Result<_, Failed>>()?);
    let file = path("../docs/cost.svg");
    if is_blessing() {
        fs::write(&file, &drawn)?;
    }
    same_text(&drawn, &fs::read_to_string(file)?)
}

fn record(name: &str) -> PathBuf {
    path(format!("bench/{name}/cost.txt"))
}

fn recorded_cost(name: &str) -> Result<u64, Failed> {
    Ok(fs::read_to_string(record(name))?.trim().parse()?)
}

fn has_not_risen(name: &str) -> Result<(), Failed> {
    let cost = ours(name).cost;
    if is_blessing() {
        fs::write(record(name), format!("{cost}\n"))?;
    }
    let recorded = recorded_cost(name)?;
    assert!(
        cost <= recorded,
        "the cost rose from {recorded} to {cost}; UDONC_BLESS=1 accepts that"
    );
    Ok(())
}

/// `n` is 100, which the compiler cannot know.
fn measure(items: &str, body: &str) -> Measure {
    of_source(&format!("pub let n = 100;\n{items}\non start() {{ {body} }}"))
}

/// Measures two ways to do one thing.
fn pair(items: &str, abstracted: &str, plain: &str) -> (Measure, Measure) {
    let (abstracted, plain) = (measure(items, abstracted), measure(items, plain));
    assert_eq!(abstracted.log, plain.log);
    (abstracted, plain)
}

fn struct_fields_are_free() {
    let (abstracted, plain) = pair(
        "struct Point { x: i32, y: i32 }
        impl Point { fn step(&mut self, by: i32) { self.x += by; self.y ^= self.x; } }",
        r#"let mut p = Point { x: n, y: 1 }; for i in 0..n { p.step(i); } println!("{}", p.y);"#,
        r#"let mut x = n; let mut y = 1; for i in 0..n { x += i; y ^= x; } println!("{y}");"#,
    );
    assert_eq!(abstracted.externs, plain.externs);
}

fn options_are_free() {
    let (abstracted, plain) = pair(
        "fn third(x: i32) -> Option<i32> { if x % 3 == 0 { Some(x / 3) } else { None } }",
        r#"let mut sum = 0; for i in 0..n { if let Some(x) = third(i) { sum += x; } } println!("{sum}");"#,
        r#"let mut sum = 0; for i in 0..n { if i % 3 == 0 { sum += i / 3; } } println!("{sum}");"#,
    );
    assert_eq!(abstracted.externs, plain.externs);
}

const NUMBERS: &str =
    "let mut v: Vec<i32> = Vec::with_capacity(200); for i in 0..n { v.push(i * 7); }";

fn iterators_cost_what_the_loop_does() {
    let (abstracted, plain) = pair(
        "",
        &format!(
            r#"{NUMBERS} let sum: i32 = v.iter().filter(|x| **x % 3 == 0).map(|x| *x * 5).sum(); println!("{{sum}}");"#
        ),
        &format!(
            r#"{NUMBERS} let mut sum = 0; for i in 0..v.len() {{ if v[i] % 3 == 0 {{ sum += v[i] * 5; }} }} println!("{{sum}}");"#
        ),
    );
    assert!(abstracted.cost <= plain.cost, "{} against {}", abstracted.cost, plain.cost);
}

fn a_reference_copies_nothing() {
    let around = |read: &str| {
        format!(
            r#"v.resize(n as usize, 7); println!("{{}}", {read}); v[0] = n; println!("{{}}", {read});"#
        )
    };
    let (passed, direct) = pair(
        "let mut v: Vec<i32> = Vec::new();
        #[inline(never)] fn first_of(items: &Vec<i32>) -> i32 { items[0] }
        #[inline(never)] fn first() -> i32 { v[0] }",
        &around("first_of(&v)"),
        &around("first()"),
    );
    assert_eq!(passed.externs, direct.externs);
}

fn a_push_takes_three_externs() {
    let externs = |pushes: usize| {
        let items =
            "let mut v: Vec<i32> = Vec::new();\n#[inline(never)] fn add(x: i32) { v.push(x); }";
        let body = format!(
            r#"v.reserve(n as usize); {} println!("{{}}", v[n - 100]);"#,
            "add(n);".repeat(pushes)
        );
        measure(items, &body).externs
    };
    let of_ten = externs(12) - externs(2);
    assert!(of_ten <= 30, "ten pushes take {of_ten} externs");
}
