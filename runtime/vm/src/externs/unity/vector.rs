//! `Vector2`, `Vector3` and `Vector4`, with Unity's order of operations and its tolerances.

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::{Add, Div, Mul, Neg, Sub};

use udonc_program::{Type, Value};

use super::{Quaternion, common, components, constructor, mutator_of_copy};
use crate::Externs;
use crate::binding::{Class, Input, Output, Typed, variant};
use crate::externs::mathf::{RAD_TO_DEG, clamp, clamp01, lerp, max, min, sign};

const EPSILON: f32 = 1e-5;

/// A Unity vector of `N` components. `==` is exact, unlike Unity's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector<const N: usize>(pub [f32; N]);

pub(super) type Vector2 = Vector<2>;
pub type Vector3 = Vector<3>;
pub(super) type Vector4 = Vector<4>;

macro_rules! vectors {
    ($($name:ident),*) => {$(
        variant! {
            $name = Type::$name;
            null: Some(Vector::ZERO);
            read: Value::$name(parts) => Vector(*parts);
            write: Vector(parts) => Value::$name(parts);
        }
    )*};
}

vectors!(Vector2, Vector3, Vector4);

pub(super) fn add(externs: &mut Externs) {
    let class = &mut vector::<2>(externs);
    directions::<2>(class);
    class.method("SqrMagnitude", Vector2::sqr_magnitude);
    class.function("op_Multiply", Vector2::scale);
    class.function("op_Division", |a: Vector2, b: Vector2| a.zip(b, f32::div));
    class.function("op_Implicit", Vector2::resized::<3>);
    class.function("op_Implicit", Vector3::resized::<2>);
    class.function("Perpendicular", |Vector([x, y]): Vector2| Vector([-y, x]));
    class.function("SignedAngle", |a: Vector2, b: Vector2| {
        a.angle(b) * sign(a.0[0] * b.0[1] - a.0[1] * b.0[0])
    });

    let class = &mut vector::<3>(externs);
    directions::<3>(class);
    spatial::<3>(class);
    class.function("Cross", Vector3::cross);
    class.function("Slerp", |a: Vector3, b: Vector3, t: f32| a.slerp(b, clamp01(t)));
    class.function("SlerpUnclamped", Vector3::slerp);
    class.function("RotateTowards", Vector3::rotate_towards);
    class.function("Project", Vector3::project);
    class.function("ProjectOnPlane", |v: Vector3, normal: Vector3| v - v.project(normal));
    class.function("SignedAngle", |a: Vector3, b: Vector3, axis: Vector3| {
        a.angle(b) * sign(axis.dot(a.cross(b)))
    });

    let class = &mut vector::<4>(externs);
    spatial::<4>(class);
    class.method("SqrMagnitude", Vector4::sqr_magnitude);
    class.function("Project", |v: Vector4, onto: Vector4| onto * (v.dot(onto) / onto.dot(onto)));
    class.function("op_Implicit", Vector2::resized::<4>);
    class.function("op_Implicit", Vector3::resized::<4>);
    class.function("op_Implicit", Vector4::resized::<2>);
    class.function("op_Implicit", Vector4::resized::<3>);
}

/// Adds the members that all three have.
fn vector<const N: usize>(externs: &mut Externs) -> Class<'_>
where
    Vector<N>: Input + Output,
{
    let this = Vector::<N>::ty();
    let mut class = externs.class(this.clone());
    common(&mut class);
    components(&mut class, &"xyzw"[..N], &Type::Single);
    mutator_of_copy(&mut class, "Set", &vec![Type::Single; N]);
    mutator_of_copy(&mut class, "Scale", &[this]);
    mutator_of_copy(&mut class, "Normalize", &[]);
    class.constant("kEpsilon", EPSILON);
    for (name, part) in [
        ("zero", 0.0),
        ("one", 1.0),
        ("positiveInfinity", f32::INFINITY),
        ("negativeInfinity", f32::NEG_INFINITY),
    ] {
        class.constant(name, Vector([part; N]));
    }
    class.method("get_magnitude", Vector::<N>::magnitude);
    class.method("get_sqrMagnitude", Vector::<N>::sqr_magnitude);
    class.method("get_normalized", Vector::<N>::normalized);
    class.function("op_Addition", Vector::<N>::add);
    class.function("op_Subtraction", Vector::<N>::sub);
    class.function("op_UnaryNegation", Vector::<N>::neg);
    class.function("op_Multiply", Vector::<N>::mul);
    class.function("op_Multiply", |factor: f32, v: Vector<N>| v * factor);
    class.function("op_Division", Vector::<N>::div);
    class.function("op_Equality", Vector::<N>::is_near);
    class.function("op_Inequality", |a: Vector<N>, b: Vector<N>| !a.is_near(b));
    class.function("SqrMagnitude", Vector::<N>::sqr_magnitude);
    class.function("Dot", Vector::<N>::dot);
    class.function("Distance", |a: Vector<N>, b: Vector<N>| (a - b).magnitude());
    class.function("Scale", Vector::<N>::scale);
    class.function("Min", |a: Vector<N>, b: Vector<N>| a.zip(b, min));
    class.function("Max", |a: Vector<N>, b: Vector<N>| a.zip(b, max));
    class.function("Lerp", |a: Vector<N>, b: Vector<N>, t: f32| a.lerp(b, clamp01(t)));
    class.function("LerpUnclamped", Vector::<N>::lerp);
    class.function("MoveTowards", Vector::<N>::move_towards);
    class
}

/// The members of `Vector2` and `Vector3`.
fn directions<const N: usize>(class: &mut Class<'_>)
where
    Vector<N>: Input + Output,
{
    let names = [("right", "left"), ("up", "down"), ("forward", "back")];
    for (axis, (positive, negative)) in names.into_iter().take(N).enumerate() {
        class.constant(positive, Vector::<N>::axis(axis));
        class.constant(negative, Vector::<N>::ZERO - Vector::axis(axis));
    }
    class.constant("kEpsilonNormalSqrt", 1e-15_f32);
    class.function("Angle", Vector::<N>::angle);
    class.function("Reflect", Vector::<N>::reflect);
    class.function("ClampMagnitude", Vector::<N>::clamp_magnitude);
}

/// The members of `Vector3` and `Vector4`.
fn spatial<const N: usize>(class: &mut Class<'_>)
where
    Vector<N>: Input + Output,
{
    for count in 2..N {
        constructor(class, &Type::Single, count);
    }
    class.function("Magnitude", Vector::<N>::magnitude);
    class.function("Normalize", Vector::<N>::normalized);
}

impl<const N: usize> Vector<N> {
    pub const ZERO: Vector<N> = Vector([0.0; N]);

    /// The unit vector along an axis.
    pub fn axis(axis: usize) -> Vector<N> {
        Vector(std::array::from_fn(|index| f32::from(index == axis)))
    }

    pub(super) fn resized<const M: usize>(self) -> Vector<M> {
        Vector(std::array::from_fn(|index| self.0.get(index).copied().unwrap_or(0.0)))
    }

    pub(super) fn zip(self, other: Vector<N>, combine: impl Fn(f32, f32) -> f32) -> Vector<N> {
        Vector(std::array::from_fn(|index| combine(self.0[index], other.0[index])))
    }

    /// The product of each pair of components.
    pub fn scale(self, other: Vector<N>) -> Vector<N> {
        self.zip(other, f32::mul)
    }

    pub fn dot(self, other: Vector<N>) -> f32 {
        self.scale(other).0.into_iter().sum()
    }

    pub(super) fn sqr_magnitude(self) -> f32 {
        self.dot(self)
    }

    pub fn magnitude(self) -> f32 {
        self.sqr_magnitude().sqrt()
    }

    /// Zero if it is too short to have a direction.
    pub fn normalized(self) -> Vector<N> {
        if self.magnitude() > EPSILON { self / self.magnitude() } else { Vector::ZERO }
    }

    pub fn clamp_magnitude(self, limit: f32) -> Vector<N> {
        if self.sqr_magnitude() > limit * limit { self / self.magnitude() * limit } else { self }
    }

    /// Unity's `==`.
    pub(super) fn is_near(self, other: Vector<N>) -> bool {
        (self - other).sqr_magnitude() < EPSILON * EPSILON
    }

    pub(super) fn lerp(self, other: Vector<N>, t: f32) -> Vector<N> {
        self.zip(other, |a, b| lerp(a, b, t))
    }

    fn reflect(self, normal: Vector<N>) -> Vector<N> {
        normal * (-2.0 * normal.dot(self)) + self
    }

    fn move_towards(self, target: Vector<N>, step: f32) -> Vector<N> {
        let offset = target - self;
        let square = offset.sqr_magnitude();
        let arrives = square == 0.0 || step >= 0.0 && square <= step * step;
        if arrives { target } else { self + offset / square.sqrt() * step }
    }

    /// In degrees.
    fn angle(self, other: Vector<N>) -> f32 {
        let lengths = (self.sqr_magnitude() * other.sqr_magnitude()).sqrt();
        if lengths < 1e-15 {
            return 0.0;
        }
        f64::from(clamp(self.dot(other) / lengths, -1.0, 1.0)).acos() as f32 * RAD_TO_DEG
    }

    /// Its projection onto `direction`.
    pub fn project(self, direction: Vector<N>) -> Vector<N> {
        let square = direction.sqr_magnitude();
        if square == 0.0 { Vector::ZERO } else { direction * self.dot(direction) / square }
    }
}

impl Vector3 {
    /// Some unit vector at a right angle to this one.
    pub fn perpendicular(self) -> Vector3 {
        let [x, y, z] = self.normalized().0;
        Vector(if z.abs() > FRAC_1_SQRT_2 { [0.0, -z, y] } else { [-y, x, 0.0] }).normalized()
    }

    /// The direction that lies so many degrees from this one on the way to `other`.
    fn turned_towards(self, other: Vector3, degrees: f32) -> Vector3 {
        let axis = self.normalized().cross(other.normalized()).normalized();
        let axis = if axis == Vector::ZERO { self.perpendicular() } else { axis };
        Quaternion::angle_axis(degrees, axis).rotate(self.normalized())
    }

    fn slerp(self, other: Vector3, t: f32) -> Vector3 {
        if min(self.magnitude(), other.magnitude()) < EPSILON || self.angle(other) == 0.0 {
            return self.lerp(other, t);
        }
        self.turned_towards(other, self.angle(other) * t)
            * lerp(self.magnitude(), other.magnitude(), t)
    }

    fn rotate_towards(self, target: Vector3, radians: f32, growth: f32) -> Vector3 {
        let (from, to) = (self.magnitude(), target.magnitude());
        if min(from, to) < EPSILON || self.angle(target) == 0.0 {
            return self.move_towards(target, growth);
        }
        let degrees = min(radians * RAD_TO_DEG, self.angle(target));
        self.turned_towards(target, degrees) * (from + clamp(to - from, -growth, growth))
    }

    pub fn cross(self, Vector([d, e, f]): Vector3) -> Vector3 {
        let [a, b, c] = self.0;
        Vector([b * f - c * e, c * d - a * f, a * e - b * d])
    }
}

impl<const N: usize> Add for Vector<N> {
    type Output = Vector<N>;

    fn add(self, other: Vector<N>) -> Vector<N> {
        self.zip(other, f32::add)
    }
}

impl<const N: usize> Sub for Vector<N> {
    type Output = Vector<N>;

    fn sub(self, other: Vector<N>) -> Vector<N> {
        self.zip(other, f32::sub)
    }
}

impl<const N: usize> Neg for Vector<N> {
    type Output = Vector<N>;

    fn neg(self) -> Vector<N> {
        Vector(self.0.map(f32::neg))
    }
}

impl<const N: usize> Mul<f32> for Vector<N> {
    type Output = Vector<N>;

    fn mul(self, factor: f32) -> Vector<N> {
        Vector(self.0.map(|part| part * factor))
    }
}

impl<const N: usize> Div<f32> for Vector<N> {
    type Output = Vector<N>;

    fn div(self, divisor: f32) -> Vector<N> {
        Vector(self.0.map(|part| part / divisor))
    }
}
