//! Random programs survive text, Odin and assets.

use std::rc::Rc;

use libtest_mimic::Trial;
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use udonc_asm::{Assembly, Init, Item, Name, Operand, assemble};
use udonc_odin::write_odin;
use udonc_program::{
    Array, Entry, Interpolation, NetworkEvent, NetworkParameter, Node, Opcode, Payload, Str,
    SyncMetadata, SyncProperty, Type, UnityObject, Value,
};

use super::{assert_survives, trial};

pub(super) fn trials() -> Vec<Trial> {
    vec![trial("random::programs_survive_every_round_trip", || {
        let config = Config { cases: 200, failure_persistence: None, ..Config::default() };
        let seeded = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let result = TestRunner::new_with_rng(config, seeded).run(&assembly(), |assembly| {
            let program = assemble(&assembly).unwrap().program;
            assert_survives(&program, &write_odin(&program).unwrap());
            Ok(())
        });
        result.unwrap();
    })]
}

fn name() -> impl Strategy<Value = String> + Clone {
    let pieces = ["a", "_", "7", " ", "null", "PUSH", "é", "😀", "`", "\"", "\\n", "\n", ": ", "#"];
    vec(select(pieces.to_vec()), 0..4).prop_map(|pieces| pieces.concat())
}

fn text() -> impl Strategy<Value = Str> {
    prop_oneof![name().prop_map(Str::from), vec(any::<u16>(), 0..6).prop_map(Str::from)]
}

fn foreign(name: &str) -> Type {
    Type::named(name, "Some.Assembly")
}

fn leaf() -> impl Strategy<Value = Value> {
    let primitive =
        select(Vec::from_iter(Type::known().filter(|it| it.primitive_size().is_some())));
    let ty = select(Vec::from_iter(Type::known().chain([foreign("A.B+C").array_of()])));
    prop_oneof![
        6 => (primitive, any::<u64>()).prop_map(|(ty, bits)| Value::from_bits(&ty, bits).unwrap()),
        1 => ty.clone().prop_map(|ty| Value::default_of(&ty)),
        1 => ty.clone().prop_map(Value::Type),
        1 => ty.prop_map(Value::This),
        1 => text().prop_map(Value::String),
        1 => text().prop_map(Value::Url),
        1 => any::<[u8; 16]>().prop_map(Value::Guid),
        1 => any::<[u32; 4]>().prop_map(Value::Decimal),
        1 => (0..29_u32, any::<[u32; 3]>()).prop_map(|(at, [a, b, c])| Value::Decimal([at << 16, a, b, c])),
        1 => any::<[u32; 3]>().prop_map(|bits| Value::Vector3(bits.map(f32::from_bits))),
        1 => any::<[u8; 4]>().prop_map(Value::Color32),
        1 => any::<i32>().prop_map(Value::UnityObject),
        1 => any::<u64>().prop_map(|bits| Value::enumeration(foreign("Mode"), bits)),
    ]
}

fn entry(value: BoxedStrategy<Value>) -> impl Strategy<Value = Entry> {
    let named = prop_oneof![
        4 => value.clone().prop_map(Payload::Value),
        1 => any::<[u8; 16]>().prop_map(Payload::ExternalGuid),
        1 => text().prop_map(Payload::ExternalString),
    ];
    let unnamed = prop_oneof![
        (0..3_i64, vec(value.prop_map(Entry::unnamed), 0..3))
            .prop_map(|(count, entries)| Payload::Array { count, entries }),
        vec(any::<u8>(), 4).prop_map(|bytes| Payload::PrimitiveArray { element_size: 2, bytes }),
    ];
    prop_oneof![
        3 => (proptest::option::of(text()), named).prop_map(|(name, payload)| Entry { name, payload }),
        1 => unnamed.prop_map(|payload| Entry { name: None, payload }),
    ]
}

fn value() -> impl Strategy<Value = Value> {
    let array = |ty: &Type, values: Vec<Value>| Value::Array(Array::from_values(ty, values));
    leaf().prop_recursive(3, 16, 4, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(move |values| array(&Type::Object, values)),
            (inner.clone(), 0..3_usize)
                .prop_map(move |(it, count)| array(&it.ty(), vec![it; count])),
            inner.clone().prop_map(move |it| {
                let shared = if it.is_object() { it } else { Value::Boxed(Rc::new(it)) };
                array(&Type::Object, vec![shared; 2])
            }),
            (any::<bool>(), vec(entry(inner), 0..4)).prop_map(|(is_reference, entries)| {
                Value::Opaque(Rc::new(Node::new(Some(foreign("Thing")), is_reference, entries)))
            }),
        ]
    })
}

fn item() -> impl Strategy<Value = Item> {
    let operand = prop_oneof![
        prop_oneof![0..64_u32, any::<u32>()].prop_map(Operand::Number),
        name().prop_map(Operand::String),
    ];
    prop_oneof![
        20 => (select(Opcode::ALL.to_vec()), operand)
            .prop_map(|(opcode, it)| Item::Instruction(opcode, opcode.has_operand().then_some(it))),
        1 => vec(0..10_u8, 1..6).prop_map(Item::Bytes),
    ]
}

fn assembly() -> impl Strategy<Value = Assembly> {
    let parts = (vec((value(), 0..5_u8), 0..8), vec(item(), 0..16), btree_set(name(), 0..6));
    (parts, any::<i32>()).prop_map(|((values, code, names), number)| {
        let names = Vec::from_iter(names);
        let mut assembly = Assembly { update_order: number, ..Assembly::default() };
        for (index, (value, form)) in values.into_iter().enumerate() {
            add_variable(&mut assembly, names.get(index), value, form);
        }
        for (index, item) in code.into_iter().enumerate() {
            if let Some(name) = names.get(index) {
                let label = assembly.add_label(Name::Symbol(name.clone()));
                assembly.code.push(Item::Label(label));
                assembly.exported_labels.insert(0, label);
            }
            assembly.code.push(item);
        }
        add_metadata(&mut assembly, &names, number);
        assembly
    })
}

fn add_variable(assembly: &mut Assembly, symbol: Option<&String>, value: Value, form: u8) {
    let name = symbol.cloned().map_or(Name::Local(String::new()), Name::Symbol);
    let (ty, init) = match (form, value) {
        (0, value) => (value.ty(), Init::Unset),
        (_, Value::This(ty)) if symbol.is_none() => (ty, Init::Value(Value::Null)),
        (1, value) => (Type::Object, Init::Value(value)),
        (_, value) => (value.ty(), Init::Value(value)),
    };
    let slot = assembly.add_variable(name, ty, init);
    assembly.exported_variables.extend(symbol.map(|_| slot));
}

fn add_metadata(assembly: &mut Assembly, names: &[String], number: i32) {
    for (index, name) in names.iter().cloned().enumerate() {
        let earlier = || names[..index].iter().cloned();
        let property = |name| SyncProperty { name, interpolation: Interpolation::Smooth };
        let properties = earlier().map(property).collect();
        assembly.sync.push(SyncMetadata { name: name.clone(), properties });
        let ty = Type::from_network_code(1 + number.unsigned_abs() % 37).unwrap();
        let parameters = earlier().map(|name| NetworkParameter { name, ty: ty.clone() }).collect();
        assembly.network_events.push(NetworkEvent {
            name,
            max_events_per_second: number,
            parameters,
        });
        let (guid, kind) =
            ((index % 2 == 1).then(|| format!("{number:032x}")), (index > 1).then_some(2));
        assembly.unity_objects.push(UnityObject { file_id: number.into(), guid, kind });
    }
}
