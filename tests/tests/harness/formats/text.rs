//! The dialect, the errors of both grammars, and what the disassembler recognises.

use libtest_mimic::Trial;
use udonc_asm::{Syntax, assemble_text, parse, print};
use udonc_odin::write_odin;
use udonc_program::Value;

use super::{assert_survives, text_of, trial};

/// The manual's example, which uses each addition of the dialect.
fn tour() -> &'static str {
    let manual = include_str!("../../../../docs/assembly.md");
    manual.split("```uasm").nth(1).and_then(|rest| rest.split("```").next()).unwrap()
}

pub(super) fn trials() -> Vec<Trial> {
    vec![
        trial("text::the_manuals_example_survives", || {
            let program = assemble_text(tour(), Syntax::Dialect).unwrap();
            assert_survives(&program, &write_odin(&program).unwrap());
        }),
        trial("text::calls_and_returns_are_recognised", || {
            let text = text_of(&assemble_text(tour(), Syntax::Dialect).unwrap());
            for part in ["# call function_", "# return", "address(@return_"] {
                assert!(text.contains(part), "no {part:?} in {text}");
            }
        }),
        trial("text::literals_have_their_values", literals),
        trial("text::errors_point_at_their_cause", errors),
        trial("text::strict_text_has_one_label_per_address", strict_labels),
        trial("text::strict_printing_names_what_it_cannot_say", strict_faults),
        trial("text::any_prefix_or_deletion_is_handled", mutilated),
    ]
}

fn literals() {
    for (declaration, expected) in [
        ("%SystemInt64, -9223372036854775808", i64::MIN.into()),
        ("%SystemSByte, 0xFF", (-1_i8).into()),
        ("%SystemDouble, 0.1", f64::from(0.1_f32).into()),
        ("%SystemDouble, 0.1d", 0.1_f64.into()),
        ("%SystemSingle, -inf", f32::NEG_INFINITY.into()),
        ("%SystemDecimal, -1.50", Value::Decimal([0x8002_0000, 0, 150, 0])),
        ("%SystemChar, '\\''", Value::Char(39)),
        (r#"%SystemString, e"\"\\n\u{1F600}""#, Value::string("\"\\n😀")),
        ("%SystemObject, %UnityEngineVector2 (1, -2.5)", Value::Vector2([1.0, -2.5])),
    ] {
        let source = format!(".data_start a: {declaration} .data_end");
        let program = assemble_text(&source, Syntax::Dialect).unwrap();
        assert_eq!(program.heap.slots[&0].value, expected, "{declaration}");
    }
}

fn errors() {
    let deep = format!(".data_start a: %SystemObject, {}", "%SystemObjectArray {".repeat(5000));
    let cases: [(&str, &[(&str, &str)]); 7] = [
        (
            ".data_start a: %Nope, 1 b: %SystemByte, 256 .data_end
             .code_start PUSH, a PUSH, c JUMP, end nop .code_end",
            &[
                ("Nope", "unknown type"),
                ("256", "not a `System.Byte`"),
                ("c", "not declared"),
                ("JUMP, end", "not defined"),
                ("nop", "expected an instruction"),
            ],
        ),
        (".data_start é: %SystemString, \"open .data_end", &[("\"", "never closed")]),
        (
            ".data_start a: %SystemInt32Array, {1, true} .data_end",
            &[("true", "found a `System.Boolean`")],
        ),
        (
            ".data_start a: %SystemObjectArray, new(4000000000) .data_end",
            &[("(4000000000)", "MiB")],
        ),
        (".heap_capacity 0 .code_start PUSH, \"a\" .code_end", &[("0", "needs 1 slots")]),
        (".data_start @a: %UnityEngineTransform, this .data_end", &[("@a", "only for a symbol")]),
        (&deep, &[("{", "nest more than")]),
    ];
    for (source, expected) in cases {
        let errors = parse(source, Syntax::Dialect).unwrap_err();
        assert_eq!(errors.len(), expected.len(), "{errors:?}");
        for (error, (text, message)) in errors.iter().zip(expected) {
            assert!(
                source[error.span.clone()] == **text && error.message.contains(message),
                "{error:?}"
            );
        }
    }
}

fn strict_labels() {
    let source =
        ".data_start @back: %SystemUInt32, address(@b) __back: %SystemSingle, 1e-7 .data_end
        .code_start .export go NOP @a: go: @b: JUMP, @a JUMP_INDIRECT, @back .code_end";
    let text = print(&parse(source, Syntax::Dialect).unwrap(), Syntax::Strict).unwrap();
    let strict = assemble_text(&text, Syntax::Strict).unwrap();
    let dialect = assemble_text(source, Syntax::Dialect).unwrap();
    assert_eq!((strict.code, strict.heap), (dialect.code, dialect.heap));
    assert_eq!(strict.entry_points, dialect.entry_points);
}

fn strict_faults() {
    let many: String = (0..513).map(|index| format!("a{index}: %SystemInt32, 0 ")).collect();
    for (header, data, cause) in [
        ("", "on: %SystemBoolean, true", "initial value of `on`"),
        ("", "x: %SystemDouble, 0.1d", "initial value of `x`"),
        ("", r#"s: %SystemString, e"\"""#, "initial value of `s`"),
        ("", "`a b`: %SystemInt32, 1", "name `a b`"),
        ("", "m: %SystemInt32ArrayArray, null", "type `System.Int32[][]`"),
        ("", &many, "513 slots"),
        (".network hit(), 5", "", "network metadata of `hit`"),
    ] {
        let assembly = parse(&format!("{header} .data_start {data} .data_end"), Syntax::Dialect);
        let error = print(&assembly.unwrap(), Syntax::Strict).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
}

fn mutilated() {
    let source = tour();
    for (at, char) in source.char_indices() {
        let deleted = format!("{}{}", &source[..at], &source[at + char.len_utf8()..]);
        for text in [&source[..at], &deleted] {
            match assemble_text(text, Syntax::Dialect) {
                Ok(program) => assert!(write_odin(&program).is_ok()),
                Err(errors) => assert!(errors.into_iter().all(|it| text.get(it.span).is_some())),
            }
        }
    }
}
