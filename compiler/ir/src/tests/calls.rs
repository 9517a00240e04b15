//! Inlining, signatures and recursion.

use super::{expect, optimised, parse};
use crate::analysis::function_size;
use crate::{CallGraph, Op, optimise};

#[test]
fn inlined_code_remembers_its_calls() {
    let source = "fn main -> (Int32); entry(a, b):; x = call outer a, b; return x
        fn outer -> (Int32); entry(a, b):; x = call inner a, b; return x
        fn inner -> (Int32); entry(a, b):; x = div a, b; return x";
    let module = optimised(&parse::module(source), "the test");
    let main = &module.functions[module.entries[0].function];
    let first = main.insts().next().map(|inst| inst.location);
    let chain = std::iter::successors(first, |&location| module[location].inlined_at);
    let names: Vec<_> = chain.map(|location| module[location].function.as_str()).collect();
    assert_eq!(names, ["inner", "outer", "main"]);
}

#[test]
fn a_doubling_call_tree_does_not_blow_up() {
    for attribute in ["", "always"] {
        let level = |n| {
            let name = if n == 0 { "main".to_owned() } else { format!("f{n}") };
            let next = n + 1;
            format!(
                "fn {name} -> (Int32) {attribute}; entry(a):; x = call f{next} a; y = call f{next} x; return y;"
            )
        };
        let levels: String = (0..40).map(level).collect();
        let mut module = parse::module(&format!(
            "{levels} fn f40 -> (Int32); entry(a):; x = mul a, a; return x"
        ));
        optimise(&mut module, false);
        let size: usize = CallGraph::new(&module)
            .bottom_up()
            .map(|id| function_size(&module.functions[id]))
            .sum();
        assert!(size < 20_000, "{size}");
    }
}

#[test]
fn needless_parameters_and_results_go() {
    let source = r#"fn main -> (Int32); entry(a, b):
        x, y, z = call f a, 3, "here"; u, v, w = call f y, 3, "there"; s = add x, u; return s
        fn f -> (Int32, Int32, Int32) never; entry(a, k, at: String):; x = mul a, k; y = xor a, k; return x, a, y"#;
    expect(source, &[("String", 0), ("xor", 0), (", 3\n", 1), ("= call f v0\n", 2)]);
}

#[test]
fn a_tail_call_is_a_loop() {
    let source = "fn main -> (Int32); entry(a, b):; x = call gcd a, b; return x
        fn gcd -> (Int32); entry(a, b):; c = eq b, 0; branch c, done(), more()
        done():; return a
        more():; r = rem a, b; x = call gcd b, r; return x";
    expect(source, &[("call", 0)]);
}

#[test]
fn callers_handle_the_base_case() {
    let source = "fn main -> (Int32); entry(a, b):; x = call fib a; return x
        fn fib -> (Int32); entry(n):; c = lt n, 2; branch c, done(), more()
        done():; return n
        more():; p = sub n, 1; x = call fib p; q = sub n, 2; y = call fib q; s = add x, y; return s";
    let module = optimised(&parse::module(source), "the test");
    let (_, fib) =
        module.functions.iter().find(|(_, function)| function.name == "fib").expect("it stays");
    assert_eq!(fib.insts().filter(|inst| matches!(inst.op, Op::Compare(_))).count(), 2);
}
