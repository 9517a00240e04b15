//! One test for each promise of the back end that random modules do not check.

use udonc_ir::{Bounds, HaltReason};
use udonc_program::{Array, Instruction, Opcode};

use super::*;
use crate::emit::{EmitError, Target as Form};

const TEXT: Options = Options { target: Form::Text, ..OPTIMISED };

/// A module whose one entry has the body that `write` gives, from the parameter to the result.
fn one_entry(write: impl FnOnce(&mut Pen<'_>, ValueId) -> ValueId) -> Module {
    let mut module = Module::default();
    let id = declare(&mut module, &[Type::Int32], &[Type::Int32]);
    export(&mut module, id);
    let mut pen = Pen::new(&mut module, id);
    let param = pen.param(0);
    let result = write(&mut pen, param);
    pen.end(returning(result));
    module
}

/// `n + (n - 1) + … + 0`, by calls or by nested events.
fn triangle(nests: bool) -> Module {
    one_entry(|pen, n| {
        pen.end_if_below(n, 1, returning(n));
        let less = pen.arithmetic(BinaryOp::Sub, n, 1);
        let rest = if nests {
            pen.nest(0, less)
        } else {
            pen.value(Op::Call(pen.id), &[less], Type::Int32)
        };
        pen.value(Op::Binary(BinaryOp::Add), &[rest, n], Type::Int32)
    })
}

#[test]
fn recursion_has_no_depth_limit() {
    for options in every_configuration() {
        assert_eq!(Machine::of(&triangle(false), options).call(0, 50_000).unwrap(), 1_250_025_000);
    }
}

#[test]
fn shallow_recursion_adds_no_extern() {
    let mut machine = Machine::of(&triangle(false), OPTIMISED);
    assert_eq!(machine.call(0, 10).unwrap(), 55);
    // Three for each level, the last test, and the argument and result through their mailboxes.
    assert_eq!(machine.vm.stats().externs, 10 * 3 + 1 + 2);
}

#[test]
fn reentry_adds_no_extern_unless_it_happens() {
    let mut module = one_entry(|pen, n| {
        let nested = pen.nest(1, n);
        pen.value(Op::Binary(BinaryOp::Add), &[nested, n], Type::Int32)
    });
    let other = declare(&mut module, &[Type::Int32], &[Type::Int32]);
    export(&mut module, other);
    let mut pen = Pen::new(&mut module, other);
    let seven = pen.constant(7);
    pen.end(returning(seven));

    let mut machine = Machine::of(&module, OPTIMISED);
    assert_eq!(machine.call(0, 5).unwrap(), 12);
    // The nested event, the sum, and the result into its mailbox.
    assert_eq!(machine.vm.stats().externs, 3);
    for options in every_configuration() {
        assert_eq!(Machine::of(&triangle(true), options).call(0, 40).unwrap(), 820);
    }
}

#[test]
fn a_nested_event_ends_by_restoring_the_operands_of_the_waiting_extern() {
    let code = emit(&triangle(true), OPTIMISED).unwrap().assembly.code;
    let nest = code.iter().position(|it| *it == udonc_asm::Item::call_extern(NEST)).unwrap();
    let repair = [&code[nest - 3..nest], &[udonc_asm::Item::POP; 3]].concat();
    assert!(code.windows(repair.len()).any(|window| window == repair));
}

#[test]
fn every_event_first_pushes_the_halt_address() {
    for options in every_configuration() {
        let Machine { program, .. } = Machine::of(&triangle(true), options);
        let first = Instruction::at(&program.code, program.entry_points.get("e0").unwrap().address)
            .unwrap();
        assert_eq!(first.opcode, Opcode::Push);
        assert_eq!(program.heap.slots[&first.operand].value, Value::UInt32(u32::MAX));
    }
}

#[test]
fn a_halt_leads_back_to_its_reason_and_callers() {
    let mut module = one_entry(|pen, n| {
        let callee = declare(pen.module, &[], &[]);
        pen.inst(Op::Call(callee), &[], &[]);
        n
    });
    let (callee, _) = module.functions.iter().next_back().unwrap();
    let mut pen = Pen::new(&mut module, callee);
    let inlined = Location {
        span: Span::default(),
        function: "inner".into(),
        inlined_at: Some(pen.location),
    };
    let location = pen.module.intern_location(inlined);
    pen.end(Terminator::Halt { reason: HaltReason::IndexOutOfBounds, location });

    let emitted = emit(&module, OPTIMISED).unwrap();
    let (debug, mut machine) = (emitted.debug.clone(), Machine::new(emitted));
    let Halt { pc, .. } = machine.call(0, 1).unwrap_err();
    assert_eq!(debug.reason(pc), Some(HaltReason::IndexOutOfBounds));
    let names: Vec<_> = debug.frames(pc, machine.vm.stack()).map(|it| it.function).collect();
    assert_eq!(names, ["inner", "f1", "f0"]);
}

#[test]
fn a_call_that_halts_leaves_no_result_of_an_inner_call() {
    let module = one_entry(|pen, n| {
        let seven = pen.constant(7);
        pen.end_if_below(n, 1, returning(seven));
        let less = pen.arithmetic(BinaryOp::Sub, n, 1);
        let inner = pen.value(Op::Call(pen.id), &[less], Type::Int32);
        pen.value(Op::Binary(BinaryOp::Div), &[inner, less], Type::Int32)
    });
    for options in every_configuration() {
        let mut machine = Machine::of(&module, options);
        machine.call(0, 1).unwrap_err();
        assert_eq!(machine.get("r0"), Value::Int32(0));
    }
}

#[test]
fn a_switch_finds_its_case_at_the_ends_of_the_range() {
    let dense = |first: i32| (0..12).map(|it| first + it).collect::<Vec<_>>();
    for cases in [
        dense(0),
        dense(i32::MIN),
        dense(i32::MAX - 11),
        dense(-5),
        vec![i32::MIN, 0, 7, 900, i32::MAX],
    ] {
        let module = one_entry(|pen, value| {
            let (join, other) = (pen.new_block(&[Type::Int32]), pen.constant(-1));
            let to = |result| Target { block: join, args: vec![result] };
            let cases = cases
                .iter()
                .zip(0..)
                .map(|(&case, index)| (case, to(pen.constant(index))))
                .collect();
            pen.end(Terminator::Switch { value, cases, default: to(other) });
            pen.block = join;
            pen.function().blocks[join].params[0]
        });
        for options in every_configuration() {
            let mut machine = Machine::of(&module, options);
            let near = cases.iter().flat_map(|it| [it.wrapping_sub(1), *it, it.wrapping_add(1)]);
            for value in near.chain([i32::MIN, i32::MAX]) {
                let expected = cases.iter().position(|&it| it == value).map_or(-1, |it| it as i32);
                assert_eq!(machine.call(0, value).unwrap(), expected, "{value} in {cases:?}");
            }
        }
    }
}

/// Stores a constant in the shared global `seen`.
fn storing(value: Value) -> Module {
    one_entry(|pen, n| {
        let seen = global(pen.module, "seen", Value::Null, Visibility::Shared);
        let constant = pen.constant(value);
        let boxed = pen.value(Op::Retype, &[constant], Type::Object);
        pen.inst(Op::Store(seen), &[boxed], &[]);
        n
    })
}

fn is_alike(a: &Value, b: &Value) -> bool {
    let (Value::Array(a), Value::Array(b)) = (a, b) else { return a == b };
    a.ty() == b.ty() && a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| is_alike(&a, &b))
}

#[test]
fn text_builds_what_it_cannot_spell() {
    let array = |ty, items: &[Value]| Value::Array(Array::from_values(&ty, items.iter().cloned()));
    let styles = Type::named("System.Globalization.NumberStyles", "mscorlib");
    let mut values = vec![
        true.into(),
        Value::Char(0xD800),
        (-128_i8).into(),
        65_535_u16.into(),
        i64::MIN.into(),
        (-3_i64).into(),
        u64::MAX.into(),
        (-0.0_f32).into(),
        f32::NAN.into(),
        0.1_f64.into(),
        Value::string("\"#\\n\" \t\r\n 日本語 🎉"),
        Value::String(vec![0xDC00, 0x23].into()),
        Value::Quaternion([0.5, -0.0, f32::INFINITY, 1.0]),
        Value::Color32([1, 2, 3, 255]),
        Value::Type(Type::Vector3),
        Value::enumeration(styles.clone(), 164),
        Value::enumeration(styles, 511),
        array(Type::Double, &[0.1.into(), 0.0.into()]),
        array(Type::Boolean, &[false.into(), true.into()]),
        array(Type::String, &[Value::string("\""), Value::Null]),
    ];
    values.push(array(Type::Object, &values));
    for value in values {
        let mut machine = Machine::of(&storing(value.clone()), TEXT);
        machine.call(0, 0).unwrap();
        assert!(
            is_alike(&machine.get("seen"), &value),
            "{value:?} became {:?}",
            machine.get("seen")
        );
    }
}

#[test]
fn text_leaves_what_the_inspector_has_set() {
    let mut module = one_entry(|_, n| n);
    global(&mut module, "is_on", true.into(), Visibility::Exported);
    global(&mut module, "title", Value::string("\"a\""), Visibility::Exported);
    global(&mut module, "motto", Value::string("\"b\""), Visibility::Exported);
    let emitted = emit(&module, TEXT).unwrap();
    assert_eq!(emitted.lost_defaults, ["is_on", "title", "motto"]);

    let mut machine = Machine::new(emitted);
    machine.set("is_on", false.into());
    machine.set("title", Value::string("mine"));
    machine.call(0, 0).unwrap();
    let seen = ["is_on", "title", "motto"].map(|name| machine.get(name));
    assert_eq!(seen, [false.into(), Value::string("mine"), Value::string("\"b\"")]);
}

#[test]
fn text_names_what_it_cannot_do() {
    let url = emit(&storing(Value::Url("https://example.com".into())), TEXT);
    assert_eq!(url.unwrap_err(), EmitError::NoTextForm(Type::vrc_url()));

    let large =
        one_entry(|pen, n| (0..600).fold(n, |sum, it| pen.arithmetic(BinaryOp::Add, sum, it)));
    assert!(emit(&large, TEXT).unwrap_err().to_string().contains("allows only 512"));
    assert_eq!(Machine::of(&large, OPTIMISED).call(0, 0).unwrap(), 599 * 300);
}

/// In a loop that runs twice, `count` values stay live across as many branches.
fn wide(count: i32) -> Module {
    one_entry(|pen, n| {
        let values: Vec<_> = (0..count).map(|it| pen.arithmetic(BinaryOp::Add, n, it)).collect();
        let (header, zero) = (pen.new_block(&[Type::Int32]), pen.constant(0));
        pen.end(Terminator::Jump(Target { block: header, args: vec![zero] }));
        pen.block = header;
        let before = pen.function().blocks[header].params[0];
        let sum = values.iter().fold(before, |sum, &value| {
            pen.end_if_below(sum, 0, returning(sum));
            pen.value(Op::Binary(BinaryOp::Add), &[sum, value], Type::Int32)
        });
        let spoiler = pen.arithmetic(BinaryOp::Mul, before, 3);
        pen.end_if_below(spoiler, 1, Terminator::Jump(Target { block: header, args: vec![sum] }));
        sum
    })
}

#[test]
fn a_function_too_large_for_exact_liveness_still_works() {
    assert_eq!(Machine::of(&wide(600), OPTIMISED).call(0, 1).unwrap(), 600 * 601);
}

#[test]
fn an_undefined_value_can_be_stored_whatever_its_slot_last_held() {
    let module = one_entry(|pen, n| {
        let (zero, one) = (pen.constant(0), pen.constant(1));
        let cell = pen.value(Op::ArrayNew, &[one], Type::Object.array_of());
        let unbox = |pen: &mut Pen<'_>, value: Value| {
            let (ty, value) = (value.ty(), pen.constant(value));
            pen.inst(Op::ArraySet(Bounds::Known), &[cell, zero, value], &[]);
            let boxed = pen.value(Op::ArrayGet(Bounds::Checked), &[cell, zero], Type::Object);
            pen.value(Op::Retype, &[boxed], ty)
        };
        // This leaves a string in the `object` slot that the vector gets next.
        unbox(pen, Value::string("stale"));
        let join = pen.new_block(&[Type::Vector3]);
        let to = |value| Terminator::Jump(Target { block: join, args: vec![value] });
        let undefined = pen.function().new_undefined(Type::Vector3);
        pen.end_if_below(n, 1, to(undefined));
        let vector = unbox(pen, Value::Vector3([1.0; 3]));
        pen.end(to(vector));
        pen.block = join;
        let either = pen.function().blocks[join].params[0];
        let vectors = pen.value(Op::ArrayNew, &[one], Type::Vector3.array_of());
        pen.inst(Op::ArraySet(Bounds::Checked), &[vectors, zero, either], &[]);
        n
    });
    for options in every_configuration() {
        assert_eq!(Machine::of(&module, options).call(0, 0).unwrap(), 0);
    }
}
