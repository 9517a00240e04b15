//! `UnityEngine.Random`, and `Utilities.ShuffleArray`.

use udonc_program::{Type, Value};
use udonc_vm::binding::{ArrayOf, known_type};
use udonc_vm::{Externs, Fault, Quaternion, Vector, pure_externs};

use crate::World;
use crate::random::Random;

const FROM_HSV: &str = "UnityEngineColor.__HSVToRGB__SystemSingle_SystemSingle_SystemSingle_SystemBoolean__UnityEngineColor";

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(known_type("UnityEngineRandom"));
    class.function("InitState", |world: &mut World, seed: i32| {
        world.random = Random::new(seed.cast_unsigned().into())
    });
    class.function("get_value", |world: &mut World| between(world, 0.0, 1.0));
    class.function("Range", between);
    // The second bound is never reached, whichever is the greater.
    class.function("Range", |world: &mut World, from: i32, to: i32| {
        let offset = world.random.below(from.abs_diff(to).into()) as i32;
        if from < to { from.wrapping_add(offset) } else { from.wrapping_sub(offset) }
    });
    class.function("get_insideUnitCircle", in_ball::<2>);
    class.function("get_insideUnitSphere", in_ball::<3>);
    class.function("get_onUnitSphere", |world: &mut World| in_ball::<3>(world).normalized());
    for name in ["get_rotation", "get_rotationUniform"] {
        class.function(name, |world: &mut World| Quaternion(in_ball(world)).normalized());
    }
    for count in [0, 2, 4, 6, 8] {
        class.untyped_function("ColorHSV", &vec![Type::Single; count], Some(Type::Color), color);
    }
    let class = &mut externs.class(known_type("VRCSDKBaseUtilities"));
    class.function("ShuffleArray", |world: &mut World, array: ArrayOf<i32>| {
        udonc_vm::spend_elements(array.len());
        world.random.shuffle(array.len(), |a, b| array.swap(a, b));
    });
}

fn between(world: &mut World, low: f32, high: f32) -> f32 {
    let share = world.random.fraction();
    (f64::from(low) * (1.0 - share) + f64::from(high) * share) as f32
}

/// Leaves out the very middle, so that the result has a direction.
fn in_ball<const N: usize>(world: &mut World) -> Vector<N> {
    loop {
        let point = Vector(std::array::from_fn(|_| between(world, -1.0, 1.0)));
        if (1e-4..=1.0).contains(&point.magnitude()) {
            return point;
        }
    }
}

/// `bounds` are the least and greatest hue, saturation, value and alpha, as far as they are given.
fn color(world: &mut World, bounds: &[Value]) -> Result<Value, Fault> {
    let [hue, saturation, value, alpha] =
        [0, 1, 2, 3].map(|part| match bounds.get(part * 2..part * 2 + 2) {
            Some(&[Value::Single(low), Value::Single(high)]) => between(world, low, high),
            _ if part == 3 => 1.0,
            _ => between(world, 0.0, 1.0),
        });
    let convert = pure_externs().get(FROM_HSV).expect("the VM has `Color.HSVToRGB`");
    let mut color =
        convert.call(&[hue.into(), saturation.into(), value.into(), true.into()])?.remove(0);
    if let Value::Color(parts) = &mut color {
        parts[3] = alpha;
    }
    Ok(color)
}
