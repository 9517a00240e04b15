use super::format;
use super::tokens::Parsed;

const GRAMMAR: &str = include_str!("../../tests/grammar.ud");
/// Rust, as rustfmt lays it out.
const RUST: &str = include_str!("../../tests/layout/rust.ud");
/// What Rust lacks, and what rustfmt would leave alone.
const BEHAVIOUR: &str = include_str!("../../tests/layout/behaviour.ud");

/// `text` with each gap between two tokens replaced, except where that could split an operator.
fn respaced(text: &str, mut gap: impl FnMut(&str) -> String) -> String {
    let spans = Parsed::new(text).unwrap().lexed.spans;
    let mut respaced = text[..spans[0].end as usize].to_owned();
    for pair in spans.windows(2) {
        let old = &text[pair[0].end as usize..pair[1].start as usize];
        let token = &text[pair[1].range()];
        let is_joined = old.is_empty() && "<>&|=".contains(token);
        respaced += &if is_joined { String::new() } else { gap(old) };
        respaced += token;
    }
    respaced + &text[spans[spans.len() - 1].end as usize..]
}

#[test]
fn the_layout_does_not_depend_on_the_spacing() {
    for text in [RUST, BEHAVIOUR] {
        for filler in [" ", " \t  "] {
            let is_kept = |gap: &str| gap.contains('/') || gap.contains("\n\n");
            let messy = respaced(text, |gap| if is_kept(gap) { gap } else { filler }.to_owned());
            assert_eq!(format(&messy).as_deref(), Some(text));
        }
    }
}

#[test]
fn comments_survive_in_any_place() {
    let fillers = ["/* @@ */", " // @@\n", "\n\n// @@\n\n", "\n/* @@\n  * b */\n", "\n/// @@\n"];
    let mut seed = 1u64;
    let mut tried = 0;
    for text in [GRAMMAR, RUST, BEHAVIOUR].repeat(20) {
        let commented = respaced(text, |gap| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let filler = fillers.get((seed >> 33) as usize % 200);
            filler.map_or(gap.to_owned(), |filler| format!(" {filler}{gap}"))
        });
        // A keyword is a member's name only on the line of its dot.
        if Parsed::new(&commented).is_some() {
            let formatted = format(&commented).unwrap_or_else(|| panic!("refused:\n{commented}"));
            assert_eq!(formatted.matches("@@").count(), commented.matches("@@").count());
            assert_eq!(format(&formatted).as_ref(), Some(&formatted));
            tried += 1;
        }
    }
    assert!(tried > 45, "{tried}");
}

#[test]
fn punctuation_is_added_and_dropped() {
    let before =
        "fn f() { g(a, (b,),);; h(|x| { x }); match a { | A => { b }, B => { c(); }, } return }";
    let after = "\
fn f() {
    g(a, (b,));
    h(|x| x);
    match a {
        A => b,
        B => {
            c();
        }
    }
    return;
}
";
    assert_eq!(format(before).unwrap(), after);
}

#[test]
fn what_has_no_layout_stays_as_written() {
    for text in [
        "fn f() {\n    let a = b /* c */  +  d;\n}\n",
        "fn f(a: /* b */  T) {\n    c();\n}\n",
        "#[rustfmt::skip]\nconst A: [u8; 4] = [\n  1,  0,\n  0,  1 ];\n",
        "const A: &str = \"a  \n\tb\";\n",
    ] {
        assert_eq!(format(text).unwrap(), text);
    }
}

#[test]
fn the_mark_and_the_line_ends_stay() {
    let formatted = format("\u{feff}// a\r\nfn f() { g(\"b\r\nc\") }");
    assert_eq!(formatted.unwrap(), "\u{feff}// a\r\nfn f() {\r\n    g(\"b\r\nc\")\r\n}\r\n");
    assert_eq!(format(" \n\n").unwrap(), "");
    assert_eq!(format("\n// a").unwrap(), "// a\n");
}

#[test]
fn tuple_fields_may_follow_a_space() {
    assert_eq!(format("fn f() { g(a. 0.1) }").unwrap(), "fn f() {\n    g(a.0.1)\n}\n");
}

#[test]
fn a_keyword_in_an_attribute_may_start_a_line() {
    let formatted = format("#[derive(self // a\n)] struct A;");
    assert_eq!(formatted.unwrap(), "#[derive(\n    self, // a\n)]\nstruct A;\n");
}

#[test]
fn a_kanji_is_two_columns() {
    let call = |count| format!("fn f() {{\n    g(\"{}\", 10);\n}}\n", "扉".repeat(count));
    assert_eq!(format(&call(27)).unwrap(), call(27));
    assert_eq!(format(&call(28)).unwrap().lines().count(), 6);
}

#[test]
fn a_syntax_error_gives_nothing() {
    for text in ["fn f() { a + }", "fn f() {", "let a = \"b;", "/* a", "fn f() { a；}"] {
        assert_eq!(format(text), None, "{text}");
    }
}

#[test]
fn depth_does_not_multiply_the_work() {
    for (open, close) in [("f(a, ", ")"), ("a.b(|c| ", ")"), ("[", "]"), ("match a { _ => ", "}")] {
        let text = format!("fn f() {{ {}a{} }}", open.repeat(60), close.repeat(60));
        assert!(format(&text).is_some(), "{open}");
    }
    assert!(format(&format!("fn f() {{ a{} }}", ".b()[0] + a".repeat(900))).is_some());
}
