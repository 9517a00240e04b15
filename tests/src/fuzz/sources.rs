//! What must hold of any source. Each function says whether the source was accepted.

use std::path::Path;

use udonc::{Options, Report};
use udonc_program::Program;
use udonc_syntax::Bodies;
use udonc_vm::FaultKind;
use udonc_world::{Level, World};

/// In instructions. Many mutants never end.
const BUDGET: u64 = 3_000_000;

const PATH: &str = "fuzzed.ud";

pub(super) fn parse(text: &str) -> bool {
    let mut report = Report::default();
    let file = report.sources.add(PATH, text);
    report.diagnostics = udonc_syntax::parse(&report.sources, file, Bodies::Now).1;
    show(&report)
}

pub(super) fn check(text: &str) -> bool {
    udonc::check(Path::new(PATH), text).is_ok_and(|report| show(&report))
}

/// The formatter itself checks that the meaning stays, and gives nothing if it does not.
pub(super) fn format(text: &str) -> bool {
    let Some(formatted) = udonc_syntax::format(text) else {
        assert!(!parse(text), "a source without mistakes is not formatted");
        return false;
    };
    assert!(udonc_syntax::format(&formatted) == Some(formatted), "formatting again changes it");
    true
}

/// The optimiser changes neither the log nor whether the program halts.
pub(super) fn compare_levels(text: &str) -> bool {
    let Some(plain) = compile(text, false) else { return false };
    let optimised = compile(text, true).expect("what compiles at -O0 compiles optimised");
    if let Some(expected) = run(&plain)
        && let Some(found) = run(&optimised)
    {
        let difference = expected.iter().zip(&found).find(|(expected, found)| expected != found);
        assert_eq!(difference, None, "-O0 and the optimised program differ");
    }
    true
}

/// Every place lies in its file, and nothing in the text commands a terminal.
fn show(report: &Report) -> bool {
    for diagnostic in &report.diagnostics {
        let labels = diagnostic.secondary.iter().chain([&diagnostic.primary]).map(|it| it.span);
        for span in labels.chain(diagnostic.fix.as_ref().map(|fix| fix.span)) {
            let text = &report.sources[span.file].text;
            let is_inside = text.get(span.start as usize..span.end as usize).is_some();
            assert!(is_inside, "{} has a place outside the text", diagnostic.code);
        }
    }
    let text = report.to_text(false);
    assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "a control code is printed");
    !report.has_errors()
}

fn compile(text: &str, optimise: bool) -> Option<Program> {
    let options = Options { optimise, verify: true, ..Options::default() };
    let compilation = udonc::compile(Path::new(PATH), text, options).ok()?;
    show(&compilation.report);
    let stream = udonc_odin::write_odin(&compilation.built?.emitted.program);
    Some(stream.and_then(|it| udonc_odin::read_odin(&it)).expect("a built program can be stored"))
}

/// The log and how it ended, unless the program meets a limit.
fn run(program: &Program) -> Option<Vec<String>> {
    let mut world = World::with_budget(BUDGET);
    let behaviour = world.add("fuzzed", program).expect("a built program loads");
    world.start();
    (0..3).for_each(|_| world.step());
    let end = match world.halt(behaviour).map(|halt| &halt.fault) {
        None => "(the end)",
        Some(fault) => match fault.kind() {
            FaultKind::TimeLimit | FaultKind::OutOfMemory => return None,
            FaultKind::HeapTypeMismatch | FaultKind::VmResult => panic!("bad code: {fault}"),
            _ => "(a halt)",
        },
    };
    let log = world.take_log().into_iter().filter(|entry| entry.level == Level::Info);
    Some(log.map(|entry| entry.text.to_string()).chain([end.to_owned()]).collect())
}
