//! Calls of the simulated externs, on awkward values and on each other's results.

use std::panic::{self, AssertUnwindSafe};
use std::sync::LazyLock;

use udonc_program::{Array, Program, Type, Value};
use udonc_vm::binding::Prototype;
use udonc_vm::{Host, pure_externs};
use udonc_world::{Entity, World};

use crate::random::Random;

const CALLS: usize = 300;

#[rustfmt::skip]
const INTEGERS: &[i64] = &[
    0, 0, 1, 1, 2, 3, 4, 8, 16, 31, 64, 255, 9999, 0xD800, -1, -2, i32::MAX as i64, i32::MIN as i64,
    i64::MAX, i64::MIN, 3_155_378_975_999_999_999,
];

#[rustfmt::skip]
const FLOATS: &[f64] = &[
    0.0, -0.0, 1.0, -1.0, 0.5, 360.0, 1e-45, 5e-324, 2147483648.0, 3e38, -3e38, f64::MAX,
    f64::INFINITY, f64::NEG_INFINITY, f64::NAN,
];

#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "", "", " ", "a", "ab", "扉", "😀", "\0", "-", "0", "1", "1e", "99999999999999999999", ".", ",",
    "{", "}", "{0}", "{0,", "{1:", "{0:D", "X", "F", "E", "G", "N", "P", "R", "99", "#", "0.0", ";",
    "%", "'", "\\", "\"", "yyyy", "ffffffff", "hh", ":", "/", "[", "]", "{\"a\":", "\\u", "null", "=",
];

/// In the order of their names, so that neighbours belong to one class.
static PROTOTYPES: LazyLock<Vec<&Prototype>> =
    LazyLock::new(|| [pure_externs().prototypes(), World::externs().prototypes()].concat());

/// Whether any call succeeded.
pub(super) fn call_many(seed: u64) -> bool {
    let random = &mut Random::new(seed);
    let mut world = World::new();
    let behaviours = ["A", "B"].map(|name| world.add(name, &Program::default()).expect("it loads"));
    world.start();
    let objects = behaviours.map(|it| world.object_of(it).expect("it is in the scene"));
    let mut pool = vec![world.local_player(), world.value(behaviours[0])];
    pool.extend(objects.map(|object| world.value(object)));
    pool.extend(objects.map(|object| world.value(Entity::Transform(object))));

    let (first, known) = (random.below(PROTOTYPES.len()), pool.len());
    for _ in 0..CALLS {
        let reach = random.pick(&[60, 60, 300, PROTOTYPES.len()]);
        let callee = PROTOTYPES[(first + random.below(reach)) % PROTOTYPES.len()];
        let inputs: Vec<_> = callee.input_types().map(|ty| argument(random, ty, &pool)).collect();
        let call = AssertUnwindSafe(|| world.invoke(callee.name(), &inputs));
        let result = panic::catch_unwind(call).unwrap_or_else(|panic| {
            eprintln!("in {} of {:.300}", callee.name(), format!("{inputs:?}"));
            panic::resume_unwind(panic)
        });
        pool.extend(result.into_iter().flatten().filter(|value| !value.is_null()));
    }
    world.step();
    pool.len() > known
}

fn argument(random: &mut Random, ty: &Type, pool: &[Value]) -> Value {
    let fresh = awkward_value(random, ty);
    if !fresh.is_null() && random.percent(70) {
        return fresh;
    }
    let fitting: Vec<_> = pool.iter().filter(|value| udonc_vm::is_instance(value, ty)).collect();
    random.try_pick(&fitting).cloned().unwrap_or(fresh)
}

/// A value at an edge of its type, or null for a type that only an extern can make.
pub(super) fn awkward_value(random: &mut Random, ty: &Type) -> Value {
    let mut float = || random.pick(FLOATS) as f32;
    match ty {
        Type::Single => Value::Single(float()),
        Type::Vector2 => Value::Vector2([0; 2].map(|_| float())),
        Type::Vector3 => Value::Vector3([0; 3].map(|_| float())),
        Type::Vector4 => Value::Vector4([0; 4].map(|_| float())),
        Type::Quaternion => Value::Quaternion([0; 4].map(|_| float())),
        Type::Color => Value::Color([0; 4].map(|_| float())),
        Type::Double => Value::Double(random.pick(FLOATS)),
        Type::String => {
            Value::string(String::from_iter((0..random.below(4)).map(|_| random.pick(TEXTS))))
        }
        Type::Object => {
            let ty = random.pick(&[Type::Int32, Type::Double, Type::String, ty.array_of()]);
            awkward_value(random, &ty)
        }
        _ if let Some(element) = ty.element() => {
            let values =
                Vec::from_iter((0..random.below(4)).map(|_| awkward_value(random, element)));
            Value::Array(Array::from_values(element, values))
        }
        _ if ty.mangled() == "SystemArray" => {
            let element = random.pick(&[Type::Int32, Type::Byte, Type::String, Type::Object]);
            awkward_value(random, &element.array_of())
        }
        _ => {
            let bits = random.pick(INTEGERS) as u64;
            Value::from_bits(ty, bits).unwrap_or_else(|| Value::default_of(ty))
        }
    }
}
