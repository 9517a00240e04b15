//! The analyses, the verifier and the interpreter.

use udonc_program::Value;

use super::{expect_in, parse};
use crate::{Cfg, Interpreter, Loops, Stop, tidy, verify};

const NESTED: &str = "fn main -> (Int32); entry(a, c: Boolean):; dead = add a, a; jump outer(a, 0)
    outer(same, unused):; branch c, inner(), done()
    inner():; step = add unused, 1; branch c, inner(), outer(same, step)
    done():; return same
    orphan():; jump done()";

#[test]
fn loops_nest_and_blocks_dominate() {
    let module = parse::module(NESTED);
    let cfg = Cfg::new(&module.functions[module.entries[0].function]);
    let &[entry, outer, inner, done] = cfg.reverse_postorder() else {
        panic!("four blocks are reached")
    };
    assert_eq!(cfg.immediate_dominator(done), Some(outer));
    assert!(cfg.dominates(entry, inner) && !cfg.dominates(inner, done));
    let loops = Loops::new(&cfg);
    assert_eq!([entry, outer, inner, done].map(|block| loops.depth(block)), [0, 1, 2, 0]);
}

#[test]
fn tidying_keeps_only_what_is_needed() {
    let mut module = parse::module(NESTED);
    module.edit(module.entries[0].function, |function, module| tidy(function, module));
    expect_in(&module, &[("add", 0), ("return v0", 1), ("():", 3)]);
}

#[test]
fn the_verifier_names_the_problem() {
    for (body, problem) in [
        (
            "branch c, one(), two(); one():; x = add a, a; jump two(); two():; return x",
            "not dominated",
        ),
        ("x = add a, c; return x", "do not fit the operation"),
        ("jump next(c); next(x):; return x", "the arguments do not fit"),
        ("return c", "the wrong type"),
    ] {
        let module = parse::module(&format!("fn main -> (Int32); entry(a, c: Boolean):; {body}"));
        let error = verify(&module).expect_err(body).to_string();
        assert!(error.contains(problem), "{error}");
    }
}

fn interpret(body: &str) -> Result<Vec<Value>, Stop> {
    let module =
        parse::module(&format!("private @unknown = 0; fn main -> (Int32); entry():; {body}"));
    Interpreter::new(&module).with_steps(100_000).call(module.entries[0].function, Vec::new())
}

#[test]
fn the_interpreter_says_why_it_stops() {
    assert_eq!(interpret("x = mul 6, 7; return x"), Ok(vec![Value::Int32(42)]));
    assert!(matches!(interpret("x = load @unknown; return x"), Err(Stop::NeedsWorld(_))));
    assert!(matches!(interpret("x = div 1, 0; return x"), Err(Stop::Halted { logged: None, .. })));
    let log = r#"reenter UnityEngineDebug.__LogError__SystemObject__SystemVoid "oops""#;
    let halted = interpret(&format!("{log}; halt"));
    assert!(matches!(halted, Err(Stop::Halted { logged: Some(text), .. }) if text == "oops"));
    assert!(matches!(interpret(&format!("{log}; return 0")), Err(Stop::NeedsWorld(_))));
}

#[test]
fn the_interpreter_has_a_budget() {
    for body in [
        "jump spin(); spin():; jump spin()",
        "x = call main; return x",
        "t: Int64[] = new 2000000000; return 0",
        r#"jump grow("x"); grow(s: String):; t: String = concat s, s; jump grow(t)"#,
    ] {
        assert_eq!(interpret(body), Err(Stop::OutOfBudget), "{body}");
    }
}
