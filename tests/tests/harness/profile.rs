//! `udonc profile`, whose parts must add up to the cost that `udonc run` reports.

use crate::folder::{Folder, folder_trials};

const GAME: &str = "pub let n = 12;
let mut total = 0;
fn mix(x: i32) -> i32 {
    (x * 31 + 7) ^ (x >> 3)
}
fn fib(x: i32) -> i32 { if x < 2 { x } else { fib(x - 1) + fib(x - 2) } }
on start() { println!(\"{}\", fib(n)); }
on update() {
    for i in 0..n { total += mix(i); }
}
pub fn report() { println!(\"{}\", total / n); }
";

folder_trials![
    "profile",
    the_parts_add_up,
    inlined_code_keeps_its_place,
    a_nested_event_has_its_own_row,
    a_halt_is_profiled_and_fails,
    an_asset_has_only_events,
    the_flame_graph_escapes_names,
];

/// The words of each row of a table.
type Table = Vec<Vec<String>>;

/// Only a source has the last two.
struct Profile {
    events: Table,
    functions: Table,
    lines: Table,
}

/// Checks the total, and the sums of the events and of the lines, against `udonc run`.
fn profile(folder: &Folder, status: i32, args: &[&str]) -> Profile {
    let ran = folder.udonc(status, &[&["run", "--stats"], args].concat());
    let text = folder.udonc(status, &[&["profile", "--top", "1000"], args].concat()).out;
    let stats = ran.err.lines().last().unwrap();
    assert_eq!(text.lines().next(), Some(stats));
    let words = |row: &str| row.split_whitespace().map(str::to_owned).collect();
    let table = |text: &str| text.lines().skip(1).map(words).collect::<Table>();
    let mut tables = text.split("\n\n").skip(1).map(table);
    let [events, functions, lines] = [(); 3].map(|()| tables.next().unwrap_or_default());
    let adds_up = |table: &Table| {
        stats.ends_with(&format!("cost={}", table.iter().map(|row| cost(row)).sum::<u64>()))
    };
    assert!(adds_up(&events) && (lines.is_empty() || adds_up(&lines)), "{text}");
    Profile { events, functions, lines }
}

#[track_caller]
fn row<'a>(table: &'a [Vec<String>], name: &str) -> &'a [String] {
    let row = table.iter().find(|row| row.iter().any(|word| word == name));
    row.unwrap_or_else(|| panic!("no {name} in {table:#?}"))
}

fn cost(row: &[String]) -> u64 {
    row[0].parse().unwrap()
}

fn the_parts_add_up(folder: &Folder) {
    folder.write("game.ud", GAME);
    for level in ["-O0", "-O1"] {
        let args = ["game.ud", level, "--set", "n=18", "--event", "report", "--frames", "5"];
        let tables = profile(folder, 0, &args);
        assert_eq!(row(&tables.events, "update")[2], "5");
        let (start, fib) =
            (cost(row(&tables.events, "start")), cost(row(&tables.functions, "fib")));
        assert!(fib <= start && fib > start * 99 / 100, "{fib} of {start}");
    }
}

fn inlined_code_keeps_its_place(folder: &Folder) {
    folder.write("game.ud", GAME);
    let tables = profile(folder, 0, &["game.ud", "--frames", "100"]);
    let (update, mix) = (cost(row(&tables.events, "update")), cost(row(&tables.functions, "mix")));
    assert!(mix > update / 4 && mix < update, "{mix} of {update}");
    assert_eq!(cost(row(&tables.lines, "game.ud:4")), mix);
}

fn a_nested_event_has_its_own_row(folder: &Folder) {
    folder.write(
        "lamp.ud",
        "on interact() { this.game_object.set_active(false); println!(\"off\"); }
        on disable() { println!(\"disabled\"); }",
    );
    let tables = profile(folder, 0, &["lamp.ud", "--event", "interact"]);
    assert!(cost(row(&tables.lines, "lamp.ud:2")) <= cost(row(&tables.events, "disable")));
    assert!(cost(row(&tables.lines, "lamp.ud:1")) <= cost(row(&tables.events, "interact")));
}

fn a_halt_is_profiled_and_fails(folder: &Folder) {
    folder.write("game.ud", GAME);
    let tables = profile(folder, 1, &["game.ud", "--set", "n=0", "--event", "report"]);
    assert!(cost(row(&tables.lines, "game.ud:11")) > 0);
}

fn an_asset_has_only_events(folder: &Folder) {
    folder.write("game.ud", GAME);
    folder.udonc(0, &["build", "game.ud"]);
    let tables = profile(folder, 0, &["build/game.asset", "--frames", "2"]);
    assert!(tables.functions.is_empty() && tables.lines.is_empty());
}

fn the_flame_graph_escapes_names(folder: &Folder) {
    folder.write("game.ud", GAME.replace("mix", "混ぜる"));
    folder.udonc(0, &["profile", "game.ud", "--frames", "9", "--flame-graph", "out/game.svg"]);
    let svg = |name| String::from_utf8(folder.read(name).unwrap()).unwrap();
    assert!(svg("out/game.svg").contains("<title>混ぜる: "));

    folder.udonc(0, &["build", "game.ud", "-o", "R&D.asset"]);
    folder.udonc(0, &["profile", "R&D.asset", "--flame-graph", "out/game.svg"]);
    assert!(svg("out/game.svg").contains(">R&amp;D</text>"));

    folder.udonc(2, &["profile", "R&D.asset", "--flame-graph", "game.ud"]);
    assert!(svg("game.ud").starts_with("pub let"));
}
