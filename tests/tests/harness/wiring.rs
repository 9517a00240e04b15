//! Once warm, no COPY in the wiring benchmarks changes a slot's type, which would cost ten times as much.

use libtest_mimic::Trial;
use udonc_asm::Syntax;
use udonc_tests::wiring::CASES;
use udonc_world::World;

use crate::support::asserting;

pub(crate) fn trials() -> Vec<Trial> {
    let cases = CASES.map(|case| {
        asserting(format!("wiring::{}", case.name), move || {
            let warm = case.measure();
            assert!(warm.stats.externs > 0 && warm.retyping_copies == 0, "{warm:?}");
        })
    });
    let counter = asserting("wiring::retyping_copies_are_counted", retyping_copies_are_counted);
    cases.into_iter().chain([counter]).collect()
}

fn retyping_copies_are_counted() {
    let text = ".data_start
            number: %SystemInt32, 1
            target: %SystemObject, null
        .data_end
        .code_start
            .export _start
            _start:
                PUSH, number
                PUSH, target
                COPY
                PUSH, number
                PUSH, target
                COPY
        .code_end";
    let mut world = World::new();
    world.add("copier", &udonc_asm::assemble_text(text, Syntax::Dialect).unwrap()).unwrap();
    world.start();
    assert_eq!(world.retyping_copies(), 1);
}
