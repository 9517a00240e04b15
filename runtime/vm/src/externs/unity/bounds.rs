//! `Bounds`.

use udonc_program::Type;

use super::{Vector3, common, mutator_of_copy};
use crate::Externs;
use crate::binding::Typed;
use crate::binding::record::record;
use crate::externs::mathf::{max, min};

/// A box whose sides are parallel to the axes.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    center: Vector3,
    extents: Vector3,
}

record! {
    Bounds = "UnityEngineBounds" as [Vector3; 2];
    read: [center, size] => Bounds::new(center, size);
    write: it => [it.center, it.size()];
}

pub(super) fn add(externs: &mut Externs) {
    let this = Bounds::ty();
    let class = &mut externs.class(this.clone());
    common(class);
    for (name, parameter) in [
        ("Encapsulate", this),
        ("Encapsulate", Type::Vector3),
        ("Expand", Type::Single),
        ("Expand", Type::Vector3),
    ] {
        mutator_of_copy(class, name, &[parameter]);
    }
    mutator_of_copy(class, "SetMinMax", &[Type::Vector3, Type::Vector3]);
    class.function("ctor", Bounds::new);
    class.function("op_Equality", Bounds::is_near);
    class.function("op_Inequality", |a: Bounds, b: Bounds| !a.is_near(b));
    class.struct_property("center", |it: Bounds| it.center, |it, center| Bounds { center, ..it });
    class.struct_property(
        "extents",
        |it: Bounds| it.extents,
        |it, extents| Bounds { extents, ..it },
    );
    class.struct_property("size", Bounds::size, |it, size| Bounds::new(it.center, size));
    class.struct_property("min", Bounds::min, |it, min| Bounds::spanning(min, it.max()));
    class.struct_property("max", Bounds::max, |it, max| Bounds::spanning(it.min(), max));
    class.method("ClosestPoint", Bounds::closest);
    class.method("SqrDistance", |it: Bounds, point: Vector3| {
        (point - it.closest(point)).sqr_magnitude()
    });
    class.method("Contains", |it: Bounds, point: Vector3| {
        is_below(it.min(), point) && is_below(point, it.max())
    });
    class.method("Intersects", |a: Bounds, b: Bounds| {
        is_below(a.min(), b.max()) && is_below(b.min(), a.max())
    });
}

fn is_below(a: Vector3, b: Vector3) -> bool {
    (0..3).all(|axis| a.0[axis] <= b.0[axis])
}

impl Bounds {
    fn new(center: Vector3, size: Vector3) -> Bounds {
        Bounds { center, extents: size * 0.5 }
    }

    fn spanning(min: Vector3, max: Vector3) -> Bounds {
        let extents = (max - min) * 0.5;
        Bounds { center: min + extents, extents }
    }

    fn size(self) -> Vector3 {
        self.extents * 2.0
    }

    pub fn min(self) -> Vector3 {
        self.center - self.extents
    }

    pub fn max(self) -> Vector3 {
        self.center + self.extents
    }

    fn closest(self, point: Vector3) -> Vector3 {
        point.zip(self.min(), max).zip(self.max(), min)
    }

    fn is_near(self, other: Bounds) -> bool {
        self.center.is_near(other.center) && self.extents.is_near(other.extents)
    }
}
