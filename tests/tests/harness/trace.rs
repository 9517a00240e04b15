//! `udonc trace`, on logs in the SDK's format of programs that halt in the simulator.

use udonc_world::World;

use crate::folder::{Folder, folder_trials};

const SCORE: &str = "use maths::share;
pub let people = 0;
#[inline(never)]
fn report(total: i32) {
    println!(\"{}\", share(total, people));
}
on interact() {
    report(people + 10);
    report(people + 20);
}
pub fn check() { assert!(people > 0, \"誰もいない\"); }
pub fn spin() {
    let mut n = people;
    while n < 5 { n *= 2; }
    println!(\"{n}\");
}
";
const MATHS: &str = "pub fn share(total: i32, people: i32) -> i32 {\n    total / people\n}\n";
const CALLS: &str = "  at 世界/maths.ud:2:5, in `share`
  at 世界/score.ud:5:20, in `report`
  at 世界/score.ud:8:5, in `interact`
";
const HALTED: &str = "2026.03.01 20:15:07 Error      -  [UdonBehaviour] \
    An exception occurred during Udon execution, this UdonBehaviour will be halted.";

folder_trials![
    "trace",
    a_halt_is_traced_through_inlined_calls,
    a_panic_is_traced_from_any_folder,
    an_endless_loop_is_placed,
    another_build_is_said_to_differ,
    what_the_log_lacks_is_named,
    damaged_logs_do_no_harm,
];

/// Builds the sources, runs the event until it halts, and gives what VRChat would log.
fn log_of(folder: &Folder, event: &str, options: &[&str]) -> String {
    folder.write("世界/score.ud", SCORE);
    folder.write("世界/maths.ud", MATHS);
    folder.udonc(0, &[&["build", "世界/score.ud"], options].concat());
    if options.contains(&"uasm") {
        folder.udonc(0, &["asm", "build/score.uasm", "-o", "build/score.asset"]);
    }
    let program = udonc_odin::load(&folder.read("build/score.asset").unwrap()).unwrap();
    let mut world = World::with_budget(10_000);
    let score = world.add("Score", &program).unwrap();
    world.start();
    world.call(score, event, &[]);

    let logged = world.take_log();
    let logged =
        logged.iter().map(|it| format!("2026.03.01 20:15:07 Error      -  {}\n\n", it.text));
    let halt = world.halt(score).unwrap();
    let stack =
        world.stack(score).iter().enumerate().map(|(at, it)| format!("  {at}: {it:#010X}\n"));
    let slots = program.heap.slots.iter();
    let heap = slots.map(|(at, it)| format!("  {at:#010X}: {}\n", udonc_vm::to_text(&it.value)));
    let sections = [
        format!(
            "{}{HALTED}\nVRC.Udon.VM.UdonVMException: The VM encountered an error!\n\
             Exception Message:\n  {}\n",
            String::from_iter(logged),
            halt.fault.message()
        ),
        format!("Program Counter was at: {}\n", halt.pc),
        format!("Stack Dump:\n{}", String::from_iter(stack)),
        format!("Heap Dump:\n{}", String::from_iter(heap)),
        "Inner Exception:\n ---> …\n\n\n".to_owned(),
    ];
    sections.join("----------------------\n").replace('\n', "\r\n")
}

fn a_halt_is_traced_through_inlined_calls(folder: &Folder) {
    for options in [&[][..], &["-O0"], &["--emit", "uasm"]] {
        let log = log_of(folder, "_interact", options);
        folder.write("log.txt", [b"other \xff news\n", log.as_bytes(), log.as_bytes()].concat());
        let out = folder.udonc(0, &["trace", "log.txt"]).out;
        assert!(out.starts_with("log.txt:2 (2 times): `Score` halted: "), "{out}");
        assert!(out.ends_with(CALLS), "{out}");
    }
}

fn a_panic_is_traced_from_any_folder(folder: &Folder) {
    let log = format!("\u{feff}{}", log_of(folder, "_check", &[]));
    folder.write("log.txt", Vec::from_iter(log.encode_utf16().flat_map(u16::to_le_bytes)));
    std::fs::rename(folder.path().join("世界"), folder.path().join("moved")).unwrap();
    folder.write("moved/score.ud", format!("// A comment changes no code.\n{SCORE}"));
    folder.write("a_namesake/score.ud", "on start() {}");
    assert_eq!(
        folder.udonc(0, &["trace", "log.txt"]).out,
        "log.txt:3: `Score` halted: panicked at 世界/score.ud:11:18: 誰もいない\n  \
         at moved/score.ud:12:18, in `check`\n"
    );
}

/// The time limit can strike at any jump or extern.
fn an_endless_loop_is_placed(folder: &Folder) {
    folder.write("log.txt", log_of(folder, "_spin", &[]));
    let out = folder.udonc(0, &["trace", "log.txt", "世界/score.ud"]).out;
    assert!(out.contains(" 世界/score.ud:14:") && out.ends_with("in `spin`\n"), "{out}");
}

fn another_build_is_said_to_differ(folder: &Folder) {
    let log = log_of(folder, "_interact", &[]);
    folder.write("log.txt", &log);
    // The same length of code, and the same constants.
    for changed in [MATHS.replace("total / people", "people / total"), "pub fn".to_owned()] {
        folder.write("世界/maths.ud", changed);
        let ran = folder.udonc(1, &["trace", "log.txt"]);
        ran.says(&["log.txt:1: `Score` halted, but its build differs from `世界/score.ud`"]);
        assert_eq!(ran.out, "");
    }
    folder
        .write("log.txt", log.replace(concat!("udonc ", env!("CARGO_PKG_VERSION")), "udonc 0.0.1"));
    folder.udonc(1, &["trace", "log.txt"]).says(&["udonc 0.0.1 built it"]);
    folder.udonc(1, &["trace", "log.txt", "世界/maths.ud"]).says(&["none of these sources"]);
}

fn what_the_log_lacks_is_named(folder: &Folder) {
    let log = log_of(folder, "_interact", &[]);
    let plain = format!(
        "{HALTED}\nVRC.Udon.VM.UdonVMException: An exception occurred in an UdonVM, execution will be \
         halted. ---> VRC.Udon.VM.UdonVMException: An exception occurred during EXTERN to 'A.__b'. \
         ---> System.NullReferenceException: No \x1b[2J object.\n"
    );
    for (text, says) in [
        (&plain[..], &["No  [2J object, in `A.__b`", "--enable-udon-debug-logging"][..]),
        (&log[..log.find("Heap Dump").unwrap()], &["cut off"]),
        (&log.replace(": udonc ", ": 42"), &["udonc did not build it"]),
        ("All is well.\n", &["no behaviour halted"]),
    ] {
        folder.write("log.txt", text);
        folder.udonc(1, &["trace", "log.txt"]).says(says);
    }
    folder.write("log.txt", plain + &log);
    assert!(folder.udonc(1, &["trace", "log.txt"]).out.ends_with(CALLS));
}

fn damaged_logs_do_no_harm(folder: &Folder) {
    let log = log_of(folder, "_interact", &[]);
    let prefixes = log.char_indices().step_by(7).map(|(at, _)| format!("{}\n", &log[..at]));
    let counters = ["4294967295", "3", "99999999999", "-1"]
        .map(|pc| log.replace("was at: ", &format!("was at: {pc}\n")));
    folder.write("log.txt", String::from_iter(prefixes.chain(counters)));
    assert!(folder.udonc(1, &["trace", "log.txt"]).out.contains("at address 4294967295"));
}
