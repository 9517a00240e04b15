//! Forwarding, dead stores, constant globals, local arrays and bounds tests.

use super::{expect, expect_in, parse};
use crate::optimise;

fn main(body: &str) -> String {
    format!(
        "shared @left = 1 2 3 4 5 6 7 8; shared @right = 8 7 6 5 4 3 2 1; shared @seen = 0
        private @table = 3 1 4 1 5; private @fixed = 2; private @hidden = 0
        fn main -> (Int32); entry(a, b):; l: Int32[] = load @left; r: Int32[] = load @right; {body}"
    )
}

#[test]
fn an_element_is_read_once() {
    let body = "x = get l, a; set r, b, 0; n = add a, 1; set l, n, 0; y = get l, a; z = mul x, y; return z";
    expect(&main(body), &[("= get", 1)]);
}

#[test]
fn a_write_that_may_overlap_is_respected() {
    expect(
        &main("x = get l, a; set l, b, 0; y = get l, a; z = mul x, y; return z"),
        &[("= get", 2)],
    );
}

#[test]
fn swapped_globals_may_be_one_array() {
    let body = "x = get l, 0; call swap; s: Int32[] = load @right; set s, 0, 9; y = get l, 0; z = add x, y; return z
        fn swap -> () never; entry():; l: Int32[] = load @left; r: Int32[] = load @right
        store @left r; store @right l; return";
    expect(&main(body), &[("= get", 2)]);
}

#[test]
fn values_from_both_arms_meet_in_a_parameter() {
    let body = "x = get l, a; c = gt x, b; branch c, change(), join()
        change():; set l, a, b; jump join()
        join():; y = get l, a; return y";
    expect(&main(body), &[("= get", 1)]);
}

#[test]
fn reentry_may_read_and_change_everything() {
    let body = "store @hidden a; x = get l, 0; reenter Host; y = get l, 0; z = load @hidden; store @hidden b
        s = add x, y; t = add s, z; return t";
    let mut module = parse::module(&main(body));
    optimise(&mut module, true);
    expect_in(&module, &[("= get", 2), ("load @hidden", 1), ("store @hidden", 2)]);
}

#[test]
fn only_the_last_store_stays_unless_a_halt_could_show_the_first() {
    expect(&main("store @seen a; store @seen b; return 0"), &[("store", 1)]);
    expect(&main("store @seen a; x = div a, b; store @seen x; return 0"), &[("store", 2)]);
}

#[test]
fn private_globals_fold_or_go() {
    let body =
        "store @hidden a; t: Int32[] = load @table; i = load @fixed; x = get t, i; n = length t
        y = add x, n; return y";
    expect(&main(body), &[("return 9", 1), ("@", 0)]);
}

#[test]
fn a_short_array_with_constant_indexes_is_no_array() {
    let body = "t: Int32[] = new 3; c = lt a, b; branch c, write(), join()
        write():; set t, 1, a; jump join()
        join():; x = get t, 1; y = get t, 2; z = add x, y; return z";
    expect(&main(body), &[("new", 0), ("get", 0), ("set", 0)]);
}

#[test]
fn an_array_that_is_never_read_is_not_made() {
    expect(&main("t: Int32[] = new 100; i = and a, 63; set t, i, b; return 0"), &[("new", 0)]);
    expect(&main("t: Int32[] = new 100; set t, a, b; return 0"), &[("set", 1)]);
}

#[test]
fn an_access_tests_its_own_index() {
    let test =
        "n = length l; c = lt a, n; branch c, inside(), outside(); outside():; halt; inside():";
    expect(&main(&format!("{test}; x = get l, a; return 0")), &[("branch", 0), ("= get ", 1)]);
    expect(&main(&format!("{test}; store @seen 1; x = get l, a; return x")), &[("branch", 1)]);
}
