//! `Quaternion`. Euler angles are in degrees, and turn about z, then x, then y.
//!
//! Unity computes most of these in native code, so their last bits may differ from its results.

use std::ops::Mul;

use udonc_program::{Type, Value};

use super::vector::{Vector, Vector3, Vector4};
use super::{common, components, mutator_of_copy};
use crate::Externs;
use crate::binding::{Out, Output, Role, Shape, variant};
use crate::externs::mathf::{DEG_TO_RAD, RAD_TO_DEG, clamp01, min};

const EPSILON: f32 = 1e-6;

/// A rotation: x, y, z and w.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quaternion(pub Vector<4>);

variant! {
    Quaternion = Type::Quaternion;
    null: Some(Quaternion(Vector::ZERO));
    read: Value::Quaternion(parts) => Quaternion(Vector(*parts));
    write: Quaternion(Vector(parts)) => Value::Quaternion(parts);
}

pub(super) fn add(externs: &mut Externs) {
    let class = &mut externs.class(Type::Quaternion);
    common(class);
    components(class, "xyzw", &Type::Single);
    mutator_of_copy(class, "Set", &[const { Type::Single }; 4]);
    mutator_of_copy(class, "Normalize", &[]);
    mutator_of_copy(class, "SetLookRotation", &[Type::Vector3]);
    for name in ["SetLookRotation", "SetFromToRotation"] {
        mutator_of_copy(class, name, &[Type::Vector3, Type::Vector3]);
    }
    class.method("ToAngleAxis", |q: Quaternion| {
        let turn = q.normalized().0;
        let axis = turn.resized::<3>().normalized();
        let degrees = (f64::from(turn.0[3]).clamp(-1.0, 1.0).acos() * 2.0).to_degrees() as f32;
        Out(degrees, Out(if axis == Vector::ZERO { Vector::axis(0) } else { axis }, ()))
    });
    class.constant("identity", Quaternion::IDENTITY);
    class.constant("kEpsilon", EPSILON);
    class.method("get_normalized", Quaternion::normalized);
    class.method("get_eulerAngles", Quaternion::euler_angles);
    let shape = Shape::new(&[Type::Quaternion, Type::Vector3], None);
    class.raw("set_eulerAngles", Role::Setter, shape, |frame| {
        frame.read::<Quaternion>(0)?;
        frame.write(0, Quaternion::euler(frame.read(1)?).into_value())
    });
    class.function("op_Multiply", Quaternion::mul);
    class.function("op_Multiply", Quaternion::rotate);
    class.function("op_Equality", Quaternion::is_near);
    class.function("op_Inequality", |a: Quaternion, b: Quaternion| !a.is_near(b));
    class.function("Normalize", Quaternion::normalized);
    class.function("Dot", |a: Quaternion, b: Quaternion| a.0.dot(b.0));
    class.function("Inverse", Quaternion::inverse);
    class.function("Angle", Quaternion::angle);
    class.function("AngleAxis", Quaternion::angle_axis);
    class.function("Euler", Quaternion::euler);
    class.function("Euler", |x: f32, y: f32, z: f32| Quaternion::euler(Vector([x, y, z])));
    class.function("FromToRotation", Quaternion::from_to_rotation);
    class.function("LookRotation", Quaternion::look_rotation);
    class.function("LookRotation", |forward: Vector3| {
        Quaternion::look_rotation(forward, Vector::axis(1))
    });
    class.function("Lerp", |a: Quaternion, b: Quaternion, t: f32| a.lerp(b, clamp01(t)));
    class.function("LerpUnclamped", Quaternion::lerp);
    class.function("Slerp", |a: Quaternion, b: Quaternion, t: f32| a.slerp(b, clamp01(t)));
    class.function("SlerpUnclamped", Quaternion::slerp);
    class.function("RotateTowards", |from: Quaternion, to: Quaternion, degrees: f32| {
        let angle = from.angle(to);
        if angle == 0.0 { to } else { from.slerp(to, min(1.0, degrees / angle)) }
    });
}

impl Quaternion {
    pub const IDENTITY: Quaternion = Quaternion(Vector([0.0, 0.0, 0.0, 1.0]));

    pub fn euler(Vector(degrees): Vector3) -> Quaternion {
        let about = |axis| Quaternion::angle_axis(degrees[axis], Vector::axis(axis));
        about(1) * about(0) * about(2)
    }

    /// Each from 0 to 360.
    pub fn euler_angles(self) -> Vector3 {
        let [x, y, z, w] = self.normalized().0.0.map(f64::from);
        let sine = 2.0 * (w * x - y * z);
        let radians = if sine.abs() < 0.999_999_5 {
            let yaw = (2.0 * (x * z + w * y)).atan2(1.0 - 2.0 * (x * x + y * y));
            [sine.asin(), yaw, (2.0 * (x * y + w * z)).atan2(1.0 - 2.0 * (x * x + z * z))]
        } else {
            // Looking straight up or down, y and z turn about the same axis.
            let yaw = (2.0 * (w * y - x * z)).atan2(1.0 - 2.0 * (y * y + z * z));
            [sine.signum().asin(), yaw, 0.0]
        };
        // Unity leaves an angle that is barely negative as it is.
        let full_turn = |angle: f64| if angle < -1e-4 { 360.0 } else { 0.0 };
        Vector(radians.map(|angle| (angle.to_degrees() + full_turn(angle)) as f32))
    }

    pub fn normalized(self) -> Quaternion {
        let magnitude = self.0.magnitude();
        if magnitude == 0.0 { Quaternion::IDENTITY } else { Quaternion(self.0 / magnitude) }
    }

    pub fn inverse(self) -> Quaternion {
        Quaternion(self.0.scale(Vector([-1.0, -1.0, -1.0, 1.0])))
    }

    pub fn rotate(self, point: Vector3) -> Vector3 {
        let [x, y, z, w] = self.0.0;
        let (x2, y2, z2) = (x * 2.0, y * 2.0, z * 2.0);
        let rows = [
            [1.0 - (y * y2 + z * z2), x * y2 - w * z2, x * z2 + w * y2],
            [x * y2 + w * z2, 1.0 - (x * x2 + z * z2), y * z2 - w * x2],
            [x * z2 - w * y2, y * z2 + w * x2, 1.0 - (x * x2 + y * y2)],
        ];
        Vector(rows.map(|row| Vector(row).dot(point)))
    }

    fn from_parts(Vector([x, y, z]): Vector3, w: f32) -> Quaternion {
        Quaternion(Vector([x, y, z, w]))
    }

    pub fn angle_axis(degrees: f32, axis: Vector3) -> Quaternion {
        let (sine, cosine) = f64::from(degrees * DEG_TO_RAD * 0.5).sin_cos();
        match axis.magnitude() {
            ..=EPSILON => Quaternion::IDENTITY,
            length => Quaternion::from_parts(axis * (sine as f32 / length), cosine as f32),
        }
    }

    /// The shortest turn from one direction to another.
    pub fn from_to_rotation(from: Vector3, to: Vector3) -> Quaternion {
        let (from, to) = (from.normalized(), to.normalized());
        if from.dot(to) > EPSILON - 1.0 {
            return Quaternion::from_parts(from.cross(to), 1.0 + from.dot(to)).normalized();
        }
        let other = Vector::axis(if from.0[1].abs() < 0.9 { 1 } else { 2 });
        Quaternion::from_parts(other.cross(from).normalized(), 0.0)
    }

    /// The rotation that points z along `forward`, and y as near to `up` as it can.
    pub fn look_rotation(forward: Vector3, up: Vector3) -> Quaternion {
        let forward = forward.normalized();
        let right = up.cross(forward).normalized();
        if right == Vector::ZERO {
            return Quaternion::from_to_rotation(Vector::axis(2), forward);
        }
        let [[a, d, g], [b, e, h], [c, f, i]] = [right.0, forward.cross(right).0, forward.0];
        // Each row is the answer times one of its own components. The largest is the most exact.
        let rows = [
            [1.0 + a - e - i, b + d, c + g, h - f],
            [b + d, 1.0 - a + e - i, f + h, c - g],
            [c + g, f + h, 1.0 - a - e + i, d - b],
            [h - f, c - g, d - b, 1.0 + a + e + i],
        ];
        let largest =
            (0..3).fold(0, |best, row| if rows[row][row] > rows[best][best] { row } else { best });
        Quaternion(Vector(rows[if a + e + i > 0.0 { 3 } else { largest }])).normalized()
    }

    /// Unity's `==`.
    fn is_near(self, other: Quaternion) -> bool {
        self.0.dot(other.0) > 1.0 - EPSILON
    }

    fn angle(self, other: Quaternion) -> f32 {
        match min(self.0.dot(other.0).abs(), 1.0) {
            cosine if cosine > 1.0 - EPSILON => 0.0,
            cosine => f64::from(cosine).acos() as f32 * 2.0 * RAD_TO_DEG,
        }
    }

    /// Of the two quaternions for `other`'s rotation, the nearer one.
    fn nearer(self, other: Quaternion) -> Vector4 {
        if self.0.dot(other.0) < 0.0 { -other.0 } else { other.0 }
    }

    fn lerp(self, other: Quaternion, t: f32) -> Quaternion {
        Quaternion(self.0.lerp(self.nearer(other), t)).normalized()
    }

    fn slerp(self, other: Quaternion, t: f32) -> Quaternion {
        let target = self.nearer(other);
        let cosine = self.0.dot(target);
        if cosine >= 0.95 {
            return self.lerp(other, t);
        }
        let angle = f64::from(cosine).acos();
        let weight = |share: f32| ((angle * f64::from(share)).sin() / angle.sin()) as f32;
        Quaternion(self.0 * weight(1.0 - t) + target * weight(t))
    }
}

impl Mul for Quaternion {
    type Output = Quaternion;

    fn mul(self, other: Quaternion) -> Quaternion {
        let ([x, y, z, w], [a, b, c, d]) = (self.0.0, other.0.0);
        Quaternion(Vector([
            w * a + x * d + y * c - z * b,
            w * b + y * d + z * a - x * c,
            w * c + z * d + x * b - y * a,
            w * d - x * a - y * b - z * c,
        ]))
    }
}
