//! `Rect`.

use udonc_program::Type;

use super::vector::Vector2;
use super::{Vector, Vector3, common, mutator_of_copy};
use crate::Externs;
use crate::binding::record::record;
use crate::binding::{Class, Typed};
use crate::externs::mathf::{clamp01, max, min};

#[derive(Clone, Copy, PartialEq)]
struct Rect {
    min: Vector2,
    size: Vector2,
}

record! {
    Rect = "UnityEngineRect" as [f32; 4];
    read: [x, y, width, height] => Rect::new(x, y, width, height);
    write: Rect { min: Vector([x, y]), size: Vector([width, height]) } => [x, y, width, height];
}

pub(super) fn add(externs: &mut Externs) {
    let class = &mut externs.class(Rect::ty());
    common(class);
    mutator_of_copy(class, "Set", &[const { Type::Single }; 4]);
    properties(class);
    class.constant("zero", Rect::new(0.0, 0.0, 0.0, 0.0));
    class.function("ctor", Rect::new);
    class.function("ctor", |source: Rect| source);
    class.function("ctor", |min: Vector2, size: Vector2| Rect { min, size });
    class.function("MinMaxRect", |x: f32, y: f32, right: f32, top: f32| {
        Rect::new(x, y, right - x, top - y)
    });
    class.function("op_Equality", |a: Rect, b: Rect| a == b);
    class.function("op_Inequality", |a: Rect, b: Rect| a != b);
    class.function("NormalizedToPoint", |it: Rect, share: Vector2| {
        it.min + (it.max() - it.min).scale(Vector(share.0.map(clamp01)))
    });
    class.function("PointToNormalized", |it: Rect, point: Vector2| {
        (point - it.min)
            .zip(it.max() - it.min, |at, size| if size == 0.0 { 0.0 } else { clamp01(at / size) })
    });
    class.method("Contains", Rect::contains);
    class.method("Contains", |it: Rect, point: Vector3| it.contains(point.resized()));
    class.method("Contains", |it: Rect, point: Vector3, may_be_inverse: bool| {
        it.contains(point.resized()) || may_be_inverse && it.ordered().contains(point.resized())
    });
    class.method("Overlaps", Rect::overlaps);
    class.method("Overlaps", |a: Rect, b: Rect, may_be_inverse: bool| {
        if may_be_inverse { a.ordered().overlaps(b.ordered()) } else { a.overlaps(b) }
    });
}

fn properties(class: &mut Class<'_>) {
    property(class, "position", &["x", "y"], |it| it.min, |it, min| Rect { min, ..it });
    property(class, "size", &["width", "height"], |it| it.size, |it, size| Rect { size, ..it });
    property(class, "min", &["xMin", "yMin"], |it| it.min, Rect::with_min);
    property(class, "max", &["xMax", "yMax"], Rect::max, Rect::with_max);
    property(class, "center", &[], Rect::center, Rect::with_center);
}

/// Adds a property that is a vector, and those in `axes`, which are its components.
fn property(
    class: &mut Class<'_>,
    name: &str,
    axes: &[&str],
    get: fn(Rect) -> Vector2,
    set: fn(Rect, Vector2) -> Rect,
) {
    class.struct_property(name, get, set);
    for (axis, name) in axes.iter().enumerate() {
        let set_part = move |mut it: Rect, part: f32| {
            let changed = set(it, Vector([part; 2]));
            (it.min.0[axis], it.size.0[axis]) = (changed.min.0[axis], changed.size.0[axis]);
            it
        };
        class.struct_property(name, move |it: Rect| get(it).0[axis], set_part);
    }
}

impl Rect {
    fn new(x: f32, y: f32, width: f32, height: f32) -> Rect {
        Rect { min: Vector([x, y]), size: Vector([width, height]) }
    }

    fn max(self) -> Vector2 {
        self.min + self.size
    }

    fn center(self) -> Vector2 {
        self.min + self.size / 2.0
    }

    fn with_min(self, min: Vector2) -> Rect {
        Rect { min, size: self.max() - min }
    }

    fn with_max(self, max: Vector2) -> Rect {
        Rect { size: max - self.min, ..self }
    }

    fn with_center(self, center: Vector2) -> Rect {
        Rect { min: center - self.size / 2.0, ..self }
    }

    fn ordered(self) -> Rect {
        let low = self.min.zip(self.max(), min);
        Rect { min: low, size: self.min.zip(self.max(), max) - low }
    }

    fn contains(self, point: Vector2) -> bool {
        (0..2).all(|axis| (self.min.0[axis]..self.max().0[axis]).contains(&point.0[axis]))
    }

    fn overlaps(self, other: Rect) -> bool {
        (0..2).all(|axis| {
            other.max().0[axis] > self.min.0[axis] && other.min.0[axis] < self.max().0[axis]
        })
    }
}
