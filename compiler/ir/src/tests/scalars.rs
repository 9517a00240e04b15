//! Simplifying, threading, joining, sinking, switches and strings.

use super::{expect, expect_in, parse};
use crate::optimise;

fn main(body: &str) -> String {
    format!("fn main -> (Int32); entry(a, b):; {body}")
}

#[test]
fn constants_fold_through_branches() {
    let body = "x = mul 6, 7; c = gt x, 40; branch c, join(x), join(a)
        join(y):; z = add y, 1; return z";
    expect(&main(body), &[("return 43", 1), ("branch", 0)]);
}

#[test]
fn a_failing_fold_stays() {
    expect(&main("x = div 1, 0; return a"), &[("div 1, 0", 1)]);
    expect(&main("x = rem a, b; y = div a, 2; return a"), &[("= rem", 1), ("= div", 0)]);
}

#[test]
fn equal_expressions_are_computed_once() {
    expect(&main("x = mul a, b; y = mul b, a; z = sub x, y; return z"), &[("return 0", 1)]);
}

#[test]
fn floats_are_not_regrouped() {
    let body = "x: Single = convert a; y: Single = add x, 1_Single; z: Single = add y, 2_Single
        w: Single = mul z, 0_Single; c = lt w, x; d = not c; r = convert d; return r";
    expect(&main(body), &[("= add", 2), ("= mul", 1), ("= not", 1)]);
}

#[test]
fn narrow_arithmetic_keeps_one_mask() {
    let body = "x = and a, 255; n: Byte = convert x; w = convert n; s = add w, b; t = and s, 255
        u = and t, 511; return u";
    expect(&main(body), &[("convert", 0), ("= and", 1)]);
}

#[test]
fn fields_come_from_the_parts_that_were_packed() {
    let body = "high = and a, 255; low = and b, 255; up = shl high, 8; word = or up, low
        x = shr word, 12; s = shr word, 4; y = and s, 15; z = and word, 255; p = mul x, y; q = mul p, z; return q";
    expect(&main(body), &[("= or", 0), ("= shl", 0), ("= and", 2)]);
}

#[test]
fn a_floor_before_a_cast_goes() {
    let body = "x: Single = convert a; y: Single = div x, 4_Single
        f: Single = extern UnityEngineMathf.__Floor__SystemSingle__SystemSingle y
        c = ge f, 0_Single; branch c, fits(), negative()
        fits():; n = extern UnityEngineMathf.__FloorToInt__SystemSingle__SystemInt32 f; return n
        negative():; return 0";
    expect(&main(body), &[("__Floor__", 0)]);
}

#[test]
fn a_branch_decides_the_tests_that_it_implies() {
    let body = "c = lt a, b; d = not c; branch d, no(), yes()
        yes():; n = add a, 1; e = le n, b; f = ne a, b; g: Boolean = and e, f; branch g, fine(), no()
        fine():; return a
        no():; return 0";
    expect(&main(body), &[("branch", 1), (" = ", 1)]);
}

#[test]
fn a_sum_that_may_wrap_decides_nothing() {
    expect(&main("n = add b, 1; c = gt n, b; r = convert c; return r"), &[("= add", 1)]);
}

#[test]
fn an_option_costs_one_test() {
    let body = "c = gt a, 0; branch c, some(), join(false, undefined_Int32)
        some():; x = mul a, b; jump join(true, x)
        join(tag: Boolean, payload):; branch tag, use(), none()
        use():; return payload
        none():; return -1";
    expect(&main(body), &[("branch", 1), ("undefined", 0)]);
}

#[test]
fn work_sinks_to_the_arms_that_need_it() {
    let body = "x = mul a, b; switch a, other(), 0: zero(), 1: one()
        zero():; y = add x, 5; return y
        one():; z = sub 9, x; return z
        other():; return b";
    expect(&main(body), &[("= mul", 2), ("Int32):\n    switch", 1)]);
}

#[test]
fn a_chain_of_tests_becomes_a_switch_without_bounds() {
    let test =
        |n| format!("c{n} = eq x, {n}; branch c{n}, done({}), next{n}(); next{n}():;", n * n + 2);
    let tests: String = [1, 5, 2, 6].map(test).concat();
    let body = format!("x = and a, 7; {tests} jump done(b); done(r):; s = mul r, a; return s");
    expect(&main(&body), &[("switch", 1), ("branch", 0), ("unreachable", 1)]);
}

#[test]
fn a_choice_of_the_greater_is_one_call() {
    let body = "c = lt a, b; branch c, join(b), join(a); join(x):; y = mul x, 3; return y";
    expect(&main(body), &[("__Max__", 1), ("branch", 0)]);
}

#[test]
fn strings_are_joined_once() {
    let source = r#"shared @text = "x"
        fn main -> (String); entry(a, b):; t: String = load @text
        p: String = concat "", t, "a"; q: String = concat p, "b"; r: String = concat q, t; return r"#;
    expect(source, &[("concat", 1), (r#""ab""#, 1)]);
}

#[test]
fn numbers_among_text_take_one_format() {
    let source = r#"fn main -> (String); entry(a, b):; x = and a, 63; y = and b, 63
        p: String = extern SystemInt32.__ToString__SystemString x
        q: String = extern SystemInt32.__ToString__SystemString y
        r: String = extern SystemString.__PadLeft__SystemInt32_SystemChar__SystemString q, 4, 32_Char
        s: String = concat "{", p, "/", r, "."; return s"#;
    expect(source, &[(r#""{{{0}/{1,4}.""#, 1), ("extern", 1), ("concat", 0)]);
}

#[test]
fn nothing_is_known_of_an_opaque_value() {
    let mut module = parse::module(&main("x = opaque 2; y = add x, 2; return y"));
    optimise(&mut module, true);
    expect_in(&module, &[("= add", 1)]);
}
