//! Inputs past each limit in `docs/limits.md`, which must get a short, clear refusal.

use libtest_mimic::Trial;

use crate::folder::Folder;
use crate::support::asserting;

const MANY: usize = 100_000;

/// In bytes, for a refusal.
const MOST_OUTPUT: usize = 20_000;

/// A name, the command, the source, and what the command must say.
type Case = (&'static str, &'static str, fn() -> String, &'static str);

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("source_size", "build", || "// comment\n".repeat(400_000), "larger than 4 MiB"),
    ("parentheses", "build", || printing(&nested("(", "1", ")")), "nested too deeply"),
    ("blocks", "build", || printing(&nested("{", "1", "}")), "nested too deeply"),
    ("written_types", "build", || format!("let a: {};", nested("Vec<", "i32", ">")), "nested too deeply"),
    ("sum", "build", || printing(&nested("1 + ", "1", "")), "more than 1000 operations"),
    ("prefixes", "build", || printing(&nested("!", "true", "")), "more than 1000 operations"),
    ("assignments", "build", || printing(&nested("a = ", "1", "")), "more than 1000 operations"),
    ("open_strings", "build", || "r#\"a\n".repeat(MANY), "never closed"),
    ("curly_quotes", "build", || "“a” ".repeat(MANY), "a curly quote"),
    ("endless_loop", "build", || constant("let mut a = [0; 9999]; loop { a = [a[0] + 1; 9999]; }"), "E0514"),
    ("endless_recursion", "build", || constant("f() + 1"), "E0514"),
    ("table", "build", || "const T: [u8; 2000000000] = [1; 2000000000];".to_owned() + &printing("T[0]"), "E0514"),
    ("field", "build", || "let mut t = [0; 2000000000];".to_owned() + &printing("t[0]"), "E0514"),
    ("linked_list", "build", long_linked_list, "`LIST` is nested too deeply"),
    ("many_tables", "build", || forty("", "pub let t{n} = [0i64; 7000000];"), "E0514"),
    ("doubling_struct", "build", || structs("let mut a: Option<T40> = None; on start() { a = None; }"), "too large"),
    ("doubling_public_struct", "build", || structs("pub let a: T40;"), "too large"),
    ("doubling_synced_struct", "build", || structs("#[sync] let mut a: Option<T40> = None;"), "too large"),
    ("doubling_alias", "build", || forty("type T0 = i32;", "type T{n} = (T{m}, T{m});"), "too large"),
    ("doubling_value", "build", || printing(&format!("{{ {} 1 }}", forty("let a0 = 1;", "let a{n} = (a{m}, a{m});"))), "too large"),
    ("generic_depth", "build", || "fn f<T>(x: T) { f(Some(x)) } on start() { f(1) }".to_owned(), "ever larger types"),
    ("doubling_instances", "build", doubling_instances, "the program is too large"),
    ("import_cycle", "build", || "mod b { pub use super::g; } pub use b::g;".to_owned(), "defined nowhere"),
    ("long_name", "build", || printing(&"x".repeat(MANY)), "xxx … xxx"),
    ("long_panic", "build", || constant(r#"panic!("{}", "\x1b[2J\n".repeat(9999))"#), r"\u{1b}[2J\n"),
    ("many_unknown_names", "build", many_unknown_names, "1970 more errors"),
    ("test_memory", "test", || test("let mut all = vec![]; loop { all.push(vec![0u8; 99999999]); }"), "more than 512 MiB"),
    ("test_log", "test", || test(r#"loop { println!("again"); }"#), "at most 100000 lines"),
    ("test_time", "test", || test("test::start(); test::wait(3601.0);"), "no more than an hour"),
    ("test_instructions", "test", busy_behaviour, "more than 1000000000 instructions"),
];

pub(crate) fn trials() -> Vec<Trial> {
    let refusal = |&(name, command, source, expected): &Case| {
        asserting(format!("limits::{name}"), move || {
            let folder = Folder::new();
            folder.write("big.ud", source());
            let ran = folder.udonc(1, &[command, "big.ud"]);
            let said = ran.out + &ran.err;
            assert!(said.len() < MOST_OUTPUT && said.contains(expected), "{said:.2000}");
            assert!(said.contains("big.ud") && !said.contains('\x1b'), "{said}");
        })
    };
    let call_tree = asserting("limits::a_doubling_call_tree_is_not_inlined", || {
        let (folder, first) = (Folder::new(), "fn f0(x: i32) -> i32 { x * 3 + 1 }");
        let tree = forty(first, "#[inline(always)] fn f{n}(x: i32) -> i32 { f{m}(f{m}(x)) }");
        folder.write("big.ud", tree + "pub let a = 1;" + &printing("f40(a)"));
        folder.udonc(0, &["build", "big.ud"]);
        assert!(folder.read("build/big.asset").unwrap().len() < 1 << 20);
    });
    CASES.iter().map(refusal).chain([call_tree]).collect()
}

fn printing(value: &str) -> String {
    format!("on start() {{ println!(\"{{}}\", {value}); }}")
}

fn constant(body: &str) -> String {
    format!("const fn f() -> i32 {{ {body} }}\nconst X: i32 = f();\n{}", printing("X"))
}

fn test(body: &str) -> String {
    format!("#[test] fn goes_too_far() {{ {body} }}")
}

fn nested(open: &str, middle: &str, close: &str) -> String {
    open.repeat(MANY) + middle + &close.repeat(MANY)
}

/// `first`, then `line` for each `{n}` from 1 to 40, where `{m}` is one less.
fn forty(first: &str, line: &str) -> String {
    let line = |n: u32| line.replace("{n}", &n.to_string()).replace("{m}", &(n - 1).to_string());
    (1..=40).fold(format!("{first}\n"), |text, n| text + &line(n) + "\n")
}

fn structs(usage: &str) -> String {
    forty("pub struct T0(i32);", "pub struct T{n}(T{m}, T{m});") + usage
}

fn long_linked_list() -> String {
    let list = "enum List { End, Link(Box<List>) }
        const LIST: List = (0..200).fold(List::End, |rest, _| List::Link(Box::new(rest)));";
    list.to_owned() + &printing("matches!(LIST, List::End)")
}

fn doubling_instances() -> String {
    let first = format!("fn f0<T>() {{ {} }}", "();".repeat(2000));
    forty(&first, "fn f{n}<T>() { f{m}::<(T,)>(); f{m}::<[T; 1]>(); }")
        + "on start() { f40::<i32>(); }"
}

fn many_unknown_names() -> String {
    (0..2000).map(|n| format!("fn name_{n}() {{ nmae_{n}(); }}\n")).collect()
}

/// No one event is past the limit. A long copy counts as many instructions.
fn busy_behaviour() -> String {
    let behaviour = "let mut from = [0u8; 4000000]; let mut to = [0u8; 4000000];
        on update() { from[0] += 1; to = from; to[1] += 1; }";
    behaviour.to_owned() + &test(r#"test::add::<Big>("Big"); test::start(); test::wait(3000.0);"#)
}
