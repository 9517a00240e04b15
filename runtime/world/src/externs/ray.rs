//! `Ray` and `Plane`. A stored program cannot hold their fields, so they are not among the externs
//! that a compiler may evaluate.

use udonc_program::{Type, Value};
use udonc_vm::binding::{Class, Input, Out, Output, Typed, known_type};
use udonc_vm::{Bounds, Externs, Vector3};

use crate::World;
use crate::properties::{stored_property, structure};

macro_rules! structs {
    ($($name:ident = $mangled:literal { $($field:ident: $ty:ty),* })*) => {$(
        #[derive(Clone, Copy)]
        struct $name {
            $($field: $ty),*
        }

        impl Typed for $name {
            fn ty() -> Type {
                known_type($mangled)
            }
        }

        impl Input for $name {
            fn from_value(value: &Value, declared: &Type) -> Option<$name> {
                let read = $name { $($field: field(value, stringify!($field))?),* };
                (value.ty() == *declared).then_some(read)
            }
        }

        impl Output for $name {
            fn into_value(self) -> Value {
                structure(&$name::ty(), &[$((stringify!($field), self.$field.into_value())),*])
            }
        }
    )*};
}

structs! {
    Ray = "UnityEngineRay" { direction: Vector3, origin: Vector3 }
    Plane = "UnityEnginePlane" { distance: f32, normal: Vector3 }
}

fn field<T: Input>(of: &Value, name: &str) -> Option<T> {
    stored_property(of, name, &[])
        .map_or_else(T::from_null, |value| T::from_value(&value, &T::ty()))
}

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(Ray::ty());
    class.function("ctor", Ray::new);
    class.struct_property("origin", |it: Ray| it.origin, |it, origin| Ray { origin, ..it });
    class.struct_property(
        "direction",
        |it: Ray| it.direction,
        |it, direction| Ray::new(it.origin, direction),
    );
    class.method("GetPoint", |it: Ray, distance: f32| it.origin + it.direction * distance);

    planes(&mut externs.class(Plane::ty()));

    let class = &mut externs.class(Bounds::ty());
    class.method("IntersectRay", |it: Bounds, ray: Ray| ray.entry_into(it).is_some());
    class.method("IntersectRay", |it: Bounds, ray: Ray| {
        let distance = ray.entry_into(it);
        Out(distance.unwrap_or(0.0), distance.is_some())
    });
}

fn planes(class: &mut Class<'_, World>) {
    class.function("ctor", Plane::through);
    class.function("ctor", |normal: Vector3, distance: f32| Plane {
        normal: normal.normalized(),
        distance,
    });
    class.function("ctor", |a: Vector3, b: Vector3, c: Vector3| {
        Plane::through((b - a).cross(c - a), a)
    });
    class.struct_property("normal", |it: Plane| it.normal, |it, normal| Plane { normal, ..it });
    class.struct_property(
        "distance",
        |it: Plane| it.distance,
        |it, distance| Plane { distance, ..it },
    );
    class.method("get_flipped", |it: Plane| Plane { normal: -it.normal, distance: -it.distance });
    class.method("GetDistanceToPoint", Plane::height);
    class.method("GetSide", |it: Plane, point: Vector3| it.height(point) > 0.0);
    class.method("SameSide", |it: Plane, a: Vector3, b: Vector3| {
        (it.height(a) > 0.0) == (it.height(b) > 0.0)
    });
    class.method("ClosestPointOnPlane", |it: Plane, point: Vector3| {
        point - it.normal * it.height(point)
    });
    class.method("Raycast", |it: Plane, ray: Ray| {
        let slope = ray.direction.dot(it.normal);
        let distance = if slope == 0.0 { 0.0 } else { -it.height(ray.origin) / slope };
        Out(distance, distance > 0.0)
    });
}

impl Ray {
    fn new(origin: Vector3, direction: Vector3) -> Ray {
        Ray { origin, direction: direction.normalized() }
    }

    /// Negative if the ray starts inside.
    fn entry_into(self, bounds: Bounds) -> Option<f32> {
        let (mut enters, mut leaves) = (f32::NEG_INFINITY, f32::INFINITY);
        for axis in 0..3 {
            let reaches = |corner: Vector3| (corner - self.origin).0[axis] / self.direction.0[axis];
            let (a, b) = (reaches(bounds.min()), reaches(bounds.max()));
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
        (enters <= leaves && leaves >= 0.0 && enters.is_finite()).then_some(enters)
    }
}

impl Plane {
    fn through(normal: Vector3, point: Vector3) -> Plane {
        let normal = normal.normalized();
        Plane { normal, distance: -normal.dot(point) }
    }

    fn height(self, point: Vector3) -> f32 {
        self.normal.dot(point) + self.distance
    }
}
