//! The passes over loops.

use super::{expect, optimised, parse};
use crate::{Cfg, Loops};

/// `for i in first..bound { body }`, where the body makes `next` of `sum`.
fn counted(first: &str, bound: &str, body: &str) -> String {
    format!(
        "shared @left = 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6; shared @right = 8 7 6 5 4 3 2 1 0 9 8 7 6 5 4 3; shared @seen = 0
        fn main -> (Int32); entry(a, b):; jump head({first}, 0)
        head(i, sum):; more = lt i, {bound}; branch more, body(), done(sum)
        body():; j = add i, 1; l: Int32[] = load @left; r: Int32[] = load @right; {body}; jump head(j, next)
        done(result):; return result"
    )
}

/// Whether some loop of the optimised program holds the instruction.
fn is_repeated(source: &str, op: &str) -> bool {
    let module = optimised(&parse::module(source), "the test");
    let main = &module.functions[module.entries[0].function];
    let loops = Loops::new(&Cfg::new(main));
    let mut blocks = main.blocks.iter().filter(|&(id, _)| loops.depth(id) > 0);
    blocks.any(|(_, block)| block.insts.iter().any(|inst| format!("{:?}", inst.op).contains(op)))
}

#[test]
fn a_short_constant_loop_disappears() {
    expect(
        &counted("0", "5", "x = mul i, i; next = add sum, x"),
        &[("return 30", 1), ("branch", 0)],
    );
}

#[test]
fn an_inclusive_loop_tests_no_flag() {
    let source = "fn main -> (Int32); entry(a, b):; jump head(1, true, a)
        head(i, more: Boolean, sum):; branch more, body(), done()
        body():; again = lt i, 3; j = add i, 1; next = mul sum, sum; jump head(j, again, next)
        done():; return sum";
    expect(source, &[("= mul", 3), ("branch", 0)]);
}

#[test]
fn a_counter_has_a_range() {
    expect(&counted("0", "200", "x = and i, 255; next = xor sum, x"), &[("= and", 0)]);
}

#[test]
fn a_counted_loop_tests_once_in_several_rounds() {
    expect(&counted("a", "b", "next = xor sum, i"), &[("= xor", 9)]);
}

#[test]
fn invariants_leave_the_loop() {
    assert!(!is_repeated(
        &counted("0", "b", "x = div 100, a; y = xor x, i; next = add sum, y"),
        "Div"
    ));
}

#[test]
fn a_failure_does_not_move_above_an_effect() {
    assert!(is_repeated(
        &counted("-1", "b", "store @seen i; x = div 100, a; next = add sum, x"),
        "Div"
    ));
}

#[test]
fn an_index_gets_its_own_counter() {
    assert!(!is_repeated(
        &counted("0", "b", "x = mul i, a; y = add x, b; next = xor sum, y"),
        "Mul"
    ));
}

#[test]
fn a_search_is_one_call() {
    let body = "x = get l, i; c = eq x, a; branch c, done(sum), on(); on():; next = add sum, 1";
    expect(&counted("0", "b", body), &[("__IndexOf__", 1)]);
}

#[test]
fn clearing_and_copying_are_one_call() {
    expect(&counted("a", "b", "set l, i, 0; next = add sum, 0"), &[("__Clear__", 1)]);
    expect(&counted("a", "b", "x = get r, i; set l, i, x; next = add sum, 0"), &[("copy", 1)]);
    expect(&counted("a", "b", "x = get l, j; set l, i, x; next = add sum, 0"), &[("copy", 1)]);
}

#[test]
fn a_fill_doubles_what_it_has_filled() {
    let body = "t: Int32[] = new 45; store @right t; jump head(2); head(i):; more = lt i, b
        branch more, body(), done(); body():; set t, i, a; j = add i, 1; jump head(j); done():; return 0";
    expect(
        &format!("shared @right = 0 0; fn main -> (Int32); entry(a, b):; {body}"),
        &[("copy", 2)],
    );
}

#[test]
fn a_filtered_loop_is_one_loop() {
    let source = "fn main -> (Int32); entry(a, b):; jump outer(0, 0)
        outer(from, sum):; jump inner(from)
        inner(i):; more = lt i, b; branch more, test(), done()
        test():; j = add i, 1; r = rem i, 3; passes = eq r, 0; branch passes, use(), inner(j)
        use():; next = add sum, i; jump outer(j, next)
        done():; return sum";
    expect(source, &[("= rem", 9)]);
}

#[test]
fn a_first_round_that_folds_is_peeled() {
    let source = "fn main -> (Int32); entry(a, b):; jump outer(a)
        outer(n):; jump inner(0, 0, n)
        inner(done, bits, rest):; low = and rest, 3; high = shl low, done; all = or bits, high
        step = add done, 2; less = div rest, 4; more = ne less, 0; branch more, inner(step, all, less), after()
        after():; half = div all, 2; again = gt half, 9; branch again, outer(half), end()
        end():; return half";
    expect(source, &[(", 4\n", 2), ("= shl", 1)]);
}

#[test]
fn a_function_of_a_small_number_is_a_table() {
    let body = "n = and sum, 7; bit = shl 1, n; mask = add bit, -1; next = xor mask, i";
    assert!(!is_repeated(&counted("0", "b", body), "Shl"));
}

#[test]
fn a_copy_that_reads_its_own_writes_stays_a_loop() {
    expect(&counted("0", "b", "x = get l, i; set l, j, x; next = add sum, 0"), &[("copy", 0)]);
}
