//! The parser through its public interface.

use udonc_syntax::ast::*;
use udonc_syntax::{Bodies, Diagnostic, SourceMap, parse};

fn parse_text(text: &str, bodies: Bodies) -> (Ast, Vec<Diagnostic>, SourceMap) {
    let mut sources = SourceMap::new();
    let file = sources.add("test.ud", text);
    let (ast, errors) = parse(&sources, file, bodies);
    (ast, errors, sources)
}

fn first_block(ast: &Ast) -> &Block {
    let ItemKind::Function(function) = &ast[ast.items[0]].kind else { panic!("not a function") };
    let ExprKind::Block(block) = &ast[ast.body(function.body.unwrap())].kind else {
        panic!("a hole")
    };
    block
}

/// The statements of a body, with each operation in braces.
fn grouped(body: &str, bodies: Bodies) -> String {
    fn group(id: ExprId, ast: &Ast, sources: &SourceMap) -> String {
        let children = match ast[id].kind {
            ExprKind::Binary { left, right, .. } => vec![left, right],
            ExprKind::Assign { target, value, .. } => vec![target, value],
            ExprKind::Range { start, end, .. } => start.into_iter().chain(end).collect(),
            ExprKind::Unary { operand, .. } | ExprKind::Ref { operand, .. } => vec![operand],
            ExprKind::Cast { operand, .. } | ExprKind::Field { base: operand, .. } => vec![operand],
            ExprKind::Closure { body, .. } | ExprKind::Return(Some(body)) => vec![body],
            _ => return sources.snippet(ast[id].span).to_owned(),
        };
        let (mut text, start) = (sources.snippet(ast[id].span).to_owned(), ast[id].span.start);
        for &child in children.iter().rev() {
            let span = ast[child].span;
            let range = (span.start - start) as usize..(span.end - start) as usize;
            text.replace_range(range, &group(child, ast, sources));
        }
        format!("{{{text}}}")
    }
    let (ast, errors, sources) = parse_text(&format!("fn f() {{ {body} }}"), bodies);
    assert_eq!(errors, [], "{body}");
    let block = first_block(&ast);
    let statements = block.stmts.iter().filter_map(|stmt| match stmt.kind {
        StmtKind::Expr { expr, .. } => Some(expr),
        _ => None,
    });
    let groups: Vec<_> = statements.chain(block.tail).map(|id| group(id, &ast, &sources)).collect();
    groups.join("; ")
}

#[test]
fn operators_group_as_in_rust() {
    for (source, expected) in [
        ("a - b - c * d", "{{a - b} - {c * d}}"),
        ("a = b += c || d && e", "{a = {b += {c || {d && e}}}}"),
        ("a | b ^ c & d << e + f == g", "{{a | {b ^ {c & {d << {e + f}}}}} == g}"),
        ("a >>= b >> c >= d", "{a >>= {{b >> c} >= d}}"),
        ("-a.b as u8 * !c", "{{{-{a.b}} as u8} * {!c}}"),
        ("a & &b && &&c", "{{a & {&b}} && {&{&c}}}"),
        ("a as usize < b", "{{a as usize} < b}"),
        ("a + 1..=b || c", "{{a + 1}..={b || c}}"),
        ("x = ..a + 1; a + 1..", "{x = {..{a + 1}}}; {{a + 1}..}"),
        ("t.0.1..2.", "{{{t.0}.1}..2.}"),
        ("|| return a + b", "{|| {return {a + b}}}"),
        ("a--b; --a", "{a-{-b}}; {-{-a}}"),
        ("if a { } *b = 1; { } (c)", "if a { }; {{*b} = 1}; { }; (c)"),
        ("match a { }.b + 1", "{{match a { }.b} + 1}"),
        ("x = if a { b } else { c } - 1", "{x = {if a { b } else { c } - 1}}"),
    ] {
        assert_eq!(grouped(source, Bodies::Now), expected);
        assert_eq!(grouped(source, Bodies::OnDemand), expected);
    }
}

const GRAMMAR: &str = include_str!("grammar.ud");

#[test]
fn the_whole_grammar_parses() {
    for text in [GRAMMAR.to_owned(), GRAMMAR.replace('\n', "\r\n")] {
        let (_, errors, sources) = parse_text(&text, Bodies::Now);
        let errors = errors.iter().map(|it| (sources.location(it.primary.span), &it.message));
        assert_eq!(errors.collect::<Vec<_>>(), []);
    }
}

#[test]
fn literals_have_their_values() {
    let int = |value, suffix| Literal::Int { value, suffix };
    let float = |text: &str, suffix| Literal::Float { text: text.into(), suffix };
    for (source, expected) in [
        ("0xFF_u8", int(255, Some(IntSuffix::U8))),
        ("0x1f32", int(0x1f32, None)),
        ("0b1_01", int(5, None)),
        ("b'\\xff'", int(255, Some(IntSuffix::U8))),
        ("1_0.5e-3", float("10.5e-3", None)),
        ("2f64", float("2", Some(FloatSuffix::F64))),
        ("'\\''", Literal::Char('\'')),
        ("\"\\u{1F600}a\\\r\n   b\r\n\"", Literal::Str("😀ab\n".into())),
        ("r##\"\\n\"#\"##", Literal::Str("\\n\"#".into())),
        ("b\"a\\0\"", Literal::ByteStr(vec![97, 0])),
    ] {
        let (ast, ..) = parse_text(&format!("fn f() {{ {source} }}"), Bodies::Now);
        let kind = &ast[first_block(&ast).tail.unwrap()].kind;
        assert!(matches!(kind, ExprKind::Literal(it) if *it == expected), "{source}: {kind:?}");
    }
}

#[test]
fn format_strings_find_their_arguments() {
    let text = r#"fn f() { format!("\t{{{:.*} {扉:*^+#0w$x}{n}", 2, a, n = b) }"#;
    let (ast, _, sources) = parse_text(text, Bodies::Now);
    let ExprKind::Macro(call) = &ast[first_block(&ast).tail.unwrap()].kind else { panic!() };
    let Macro::Format(FormatArgs { pieces, args, .. }) = &**call else { panic!() };
    let arg = |index: usize| sources.snippet(ast[args[index]].span);
    let count = |count| if let Some(Count::Arg(index)) = count { arg(index) } else { "" };
    let pieces = pieces.iter().map(|piece| match piece {
        FormatPiece::Text(text) => text.to_string(),
        FormatPiece::Argument { arg: index, spec, .. } => {
            format!(
                "{}:{}.{} {:?}",
                arg(*index),
                count(spec.width),
                count(spec.precision),
                spec.style
            )
        }
    });
    let expected = ["\t{", "a:.2 Display", " ", "扉:w. LowerHex", "b:. Display"];
    assert_eq!(pieces.collect::<Vec<_>>(), expected);
}

#[test]
fn docs_and_attributes_reach_their_item() {
    let text = "//! File\n/// One\n#[name(\"A\")] // aside\n/// Two\n//// rule\npub let a = 1;";
    let (ast, ..) = parse_text(text, Bodies::Now);
    let attrs = &ast[ast.items[0]].attrs;
    assert_eq!(ast.attrs.docs, ["File"]);
    assert_eq!(attrs.docs, ["One", "Two"]);
    assert_eq!(attrs.get("name").and_then(Meta::string), Some("A"));
    assert_eq!(ast.comments.len(), 5);
}

/// Each case of `mistakes.txt` is a source, then `=> ` and a part of its only error or its hint.
#[test]
fn one_mistake_gives_one_error() {
    let mut failures = Vec::new();
    for case in include_str!("mistakes.txt").split("\n\n") {
        let (source, expected) = case.trim().rsplit_once("\n=> ").unwrap();
        let text = match source.strip_prefix("body: ") {
            Some(body) => format!("fn f() {{\n{body}\nlet after = 1;\n}}\nfn g() {{}}"),
            None => format!("{source}\nfn g() {{}}"),
        };
        let (_, errors, _) = parse_text(&text, Bodies::Now);
        let said =
            errors.iter().map(|it| format!("{}; {}", it.message, it.hint.as_deref().unwrap_or("")));
        let said: Vec<_> = said.collect();
        if !matches!(&said[..], [only] if only.contains(expected)) {
            failures.push(format!("{source}\n  {said:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_hole_keeps_the_rest_of_the_body() {
    for broken in ["p.\n", "let a = 1 + ;", "f(1, ;", "let = 2;", "int x = 1;", "let a = 1\n"] {
        let (ast, errors, _) =
            parse_text(&format!("fn f() {{ {broken}\nlet z = 1; z }}"), Bodies::Now);
        let block = first_block(&ast);
        assert_eq!(
            (errors.len(), block.stmts.len(), block.tail.is_some()),
            (1, 2, true),
            "{broken}"
        );
    }
}

#[test]
fn depth_is_capped_with_one_error() {
    let starts =
        ["let a = ", "fn f() { ", "type A = ", "fn f() { let ", "use ", "#[", "fn f<T: ", ""];
    let units = [
        "(",
        "[",
        "{",
        "-",
        "&",
        "a + ",
        "a = ",
        "a.",
        "|| ",
        "if a ",
        "if a {} else ",
        "A<",
        "<",
        "a::{",
        "a(",
        "mod a {",
        "x @ ",
        "Fn() -> ",
        "impl ",
        "return ",
        "a ? b : ",
        "vec![",
        "..",
        "unsafe ",
    ];
    for start in starts {
        for unit in units {
            let (_, errors, _) = parse_text(&format!("{start}{}", unit.repeat(3000)), Bodies::Now);
            assert_eq!(errors.len(), 1, "{start}{unit}");
        }
    }
    let sum =
        |terms: usize| parse_text(&format!("let a = 1{};", " + 1".repeat(terms)), Bodies::Now).1;
    assert_eq!(sum(900), []);
    assert_eq!(sum(50_000)[0].code, "E0009");
}

#[test]
fn damaged_text_still_gives_a_tree_and_sound_spans() {
    let mut seed = 1u64;
    let mut place = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        GRAMMAR.floor_char_boundary((seed >> 33) as usize % GRAMMAR.len())
    };
    let after = |start: usize, length: usize| GRAMMAR.floor_char_boundary(start + length);
    for round in 0..2000 {
        let (cut, copy) = (place(), place());
        let pasted = &GRAMMAR[copy..after(copy, round % 7)];
        let text =
            [&GRAMMAR[..cut], pasted, &GRAMMAR[after(cut, round % 11 * (round % 13))..]].concat();
        let (ast, errors, _) = parse_text(&text, Bodies::Now);
        let spans = errors.iter().map(|it| it.primary.span);
        for span in spans.chain(ast.exprs().map(|(_, expr)| expr.span)) {
            assert!(text.get(span.range()).is_some(), "{text}");
        }
    }
}
