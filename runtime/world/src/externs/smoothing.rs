//! The maths that changes `ref` parameters: `SmoothDamp`, which also reads the clock, and
//! `OrthoNormalize`.

use udonc_program::{Type, Value};
use udonc_vm::binding::{Class, Output, Passing, known_type};
use udonc_vm::{Externs, Vector, Vector3, delta_angle};

use crate::{FRAMES_PER_SECOND, World};

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(known_type("UnityEngineMathf"));
    let number = |Vector([x]): Vector<1>| Value::Single(x);
    smooth_damp(class, "SmoothDamp", Type::Single, number, |_, target| target);
    smooth_damp(class, "SmoothDampAngle", Type::Single, number, |Vector([from]), Vector([to])| {
        Vector([from + delta_angle(from, to)])
    });
    let class = &mut externs.class(Type::Vector2);
    smooth_damp(class, "SmoothDamp", Type::Vector2, Vector::<2>::into_value, |_, target| target);
    let class = &mut externs.class(Type::Vector3);
    smooth_damp(class, "SmoothDamp", Type::Vector3, Vector3::into_value, |_, target| target);
    for count in [2, 3] {
        let parameters = vec![(Type::Vector3, Passing::Ref); count];
        class.function_with_references("OrthoNormalize", &parameters, None, |_, vectors| {
            orthonormal(vectors)
        });
    }
}

/// `aim` gives the target to make for, from the present value and the target that was asked for.
fn smooth_damp<const N: usize>(
    class: &mut Class<'_, World>,
    name: &str,
    ty: Type,
    wrap: fn(Vector<N>) -> Value,
    aim: fn(Vector<N>, Vector<N>) -> Vector<N>,
) {
    let mut parameters = vec![
        (ty.clone(), Passing::Value),
        (ty.clone(), Passing::Value),
        (ty.clone(), Passing::Ref),
    ];
    for _ in ["smoothTime", "maxSpeed", "deltaTime"] {
        parameters.push((Type::Single, Passing::Value));
        class.function_with_references(name, &parameters, Some(ty.clone()), move |_, inputs| {
            let [from, to, velocity] = [0, 1, 2].map(|at| vector(&inputs[at]));
            let option = |at, default| inputs.get(at).map_or(default, |it| vector::<1>(it).0[0]);
            let spring = Spring {
                smooth_time: option(3, 0.0),
                max_speed: option(4, f32::INFINITY),
                step: option(5, FRAMES_PER_SECOND.recip() as f32),
            };
            damp(from, aim(from, to), velocity, spring).map(wrap).into()
        });
    }
}

/// Times are in seconds.
struct Spring {
    smooth_time: f32,
    max_speed: f32,
    step: f32,
}

/// One step of a critically damped spring. Gives the new velocity, then the new value.
fn damp<const N: usize>(
    from: Vector<N>,
    to: Vector<N>,
    velocity: Vector<N>,
    Spring { smooth_time, max_speed, step }: Spring,
) -> [Vector<N>; 2] {
    let smooth_time = smooth_time.max(1e-4);
    let omega = 2.0 / smooth_time;
    let x = omega * step;
    let decay = 1.0 / (1.0 + x + 0.48 * x * x + 0.235 * x * x * x);
    let offset = (from - to).clamp_magnitude(max_speed * smooth_time);
    let push = (velocity + offset * omega) * step;
    let value = from - offset + (offset + push) * decay;
    let overshoots = (to - from).dot(value - to) > 0.0;
    if overshoots { [Vector::ZERO, to] } else { [(velocity - push * omega) * decay, value] }
}

fn orthonormal(vectors: &[Value]) -> Vec<Value> {
    let mut basis = Vec::<Vector3>::new();
    for given in vectors.iter().map(vector) {
        let direction =
            basis.iter().fold(given, |rest, &axis| rest - rest.project(axis)).normalized();
        basis.push(match basis[..] {
            _ if direction != Vector::ZERO => direction,
            [] => Vector::axis(0),
            [normal] => normal.perpendicular(),
            [normal, tangent, ..] => normal.cross(tangent),
        });
    }
    basis.into_iter().map(Vector3::into_value).collect()
}

/// A number or a vector that has been read as its declared type.
fn vector<const N: usize>(value: &Value) -> Vector<N> {
    let parts = if let Value::Single(x) = value {
        Some(std::slice::from_ref(x))
    } else {
        value.components()
    };
    Vector(parts.and_then(|parts| parts.try_into().ok()).expect("the extern declares this size"))
}
