//! `Vector2Int`, `Vector3Int` and `LayerMask`.

use udonc_program::Type;

use super::{Vector, common, constructor, indexer, mutator_of_copy};
use crate::Externs;
use crate::binding::record::record;
use crate::binding::{Class, Input, Output, Typed};
use crate::externs::mathf::to_int;
use crate::externs::object;
use crate::fault::{FaultKind, Result};

#[derive(Clone, Copy, PartialEq)]
struct Ints<const N: usize>([i32; N]);

type LayerMask = Ints<1>;

record! {
    LayerMask = "UnityEngineLayerMask" as [i32; 1];
    read: parts => Ints(parts);
    write: Ints(parts) => parts;
}

record! {
    Ints<2> = "UnityEngineVector2Int" as [i32; 2];
    read: parts => Ints(parts);
    write: Ints(parts) => parts;
}

record! {
    Ints<3> = "UnityEngineVector3Int" as [i32; 3];
    read: parts => Ints(parts);
    write: Ints(parts) => parts;
}

pub(super) fn add(externs: &mut Externs) {
    vector::<2>(externs).function("op_Explicit", |Ints([x, y]): Ints<2>| Ints([x, y, 0]));
    vector::<3>(externs).function("op_Explicit", |Ints([x, y, _]): Ints<3>| Ints([x, y]));

    let class = &mut externs.class(LayerMask::ty());
    object::inherited(class);
    class.struct_property("value", |it: LayerMask| it.0[0], |_, bits| Ints([bits]));
    class.function("op_Implicit", |it: LayerMask| it.0[0]);
    class.function("op_Implicit", |bits: i32| Ints([bits]));
}

fn vector<const N: usize>(externs: &mut Externs) -> Class<'_>
where
    Ints<N>: Input + Output,
    Vector<N>: Input + Output,
{
    let this = Ints::<N>::ty();
    let mut class = externs.class(this.clone());
    common(&mut class);
    indexer(&mut class, N, &Type::Int32);
    (2..=N).for_each(|count| constructor(&mut class, &Type::Int32, count));
    mutator_of_copy(&mut class, "Set", &vec![Type::Int32; N]);
    mutator_of_copy(&mut class, "Clamp", &[this.clone(), this.clone()]);
    mutator_of_copy(&mut class, "Scale", &[this]);
    let axes = [("x", "right", "left"), ("y", "up", "down"), ("z", "forward", "back")];
    for (axis, (name, positive, negative)) in axes.into_iter().take(N).enumerate() {
        let with = move |mut it: Ints<N>, part: i32| {
            it.0[axis] = part;
            it
        };
        class.struct_property(name, move |it: Ints<N>| it.0[axis], with);
        class.constant(positive, with(Ints([0; N]), 1));
        class.constant(negative, with(Ints([0; N]), -1));
    }
    class.constant("zero", Ints([0; N]));
    class.constant("one", Ints([1; N]));
    arithmetic::<N>(&mut class);
    class.function("op_Implicit", Ints::<N>::floats);
    class.function("Distance", |a: Ints<N>, b: Ints<N>| {
        a.zip(b, i32::wrapping_sub).floats().magnitude()
    });
    let roundings = [
        ("Ceil", f32::ceil as fn(f32) -> f32),
        ("Floor", f32::floor),
        ("Round", f32::round_ties_even),
    ];
    for (name, round) in roundings {
        class.function(&format!("{name}ToInt"), move |it: Vector<N>| {
            Ints(it.0.map(round).map(to_int))
        });
    }
    class
}

fn arithmetic<const N: usize>(class: &mut Class<'_>)
where
    Ints<N>: Input + Output,
{
    let operations = [
        ("op_Addition", i32::wrapping_add as fn(i32, i32) -> i32),
        ("op_Subtraction", i32::wrapping_sub),
        ("op_Multiply", i32::wrapping_mul),
        ("Scale", i32::wrapping_mul),
        ("Min", i32::min),
        ("Max", i32::max),
    ];
    for (name, operation) in operations {
        class.function(name, move |a: Ints<N>, b: Ints<N>| a.zip(b, operation));
    }
    class.function("op_Multiply", |it: Ints<N>, by: i32| it.zip(Ints([by; N]), i32::wrapping_mul));
    class.function("op_Multiply", |by: i32, it: Ints<N>| it.zip(Ints([by; N]), i32::wrapping_mul));
    class.function("op_Division", Ints::<N>::divided);
    class.function("op_UnaryNegation", |it: Ints<N>| Ints(it.0.map(i32::wrapping_neg)));
    class.function("op_Equality", |a: Ints<N>, b: Ints<N>| a == b);
    class.function("op_Inequality", |a: Ints<N>, b: Ints<N>| a != b);
    class.method("get_sqrMagnitude", Ints::<N>::sqr_magnitude);
    class.method("get_magnitude", |it: Ints<N>| (it.sqr_magnitude() as f32).sqrt());
}

impl<const N: usize> Ints<N> {
    fn zip(self, other: Ints<N>, combine: fn(i32, i32) -> i32) -> Ints<N> {
        Ints(std::array::from_fn(|axis| combine(self.0[axis], other.0[axis])))
    }

    fn floats(self) -> Vector<N> {
        Vector(self.0.map(|part| part as f32))
    }

    fn sqr_magnitude(self) -> i32 {
        self.zip(self, i32::wrapping_mul).0.into_iter().fold(0, i32::wrapping_add)
    }

    fn divided(self, divisor: i32) -> Result<Ints<N>> {
        if self.0.iter().any(|part| part.checked_div(divisor).is_none()) {
            let kind = if divisor == 0 { FaultKind::DivideByZero } else { FaultKind::Overflow };
            return Err(kind.because(format!("cannot divide the vector by {divisor}")));
        }
        Ok(Ints(self.0.map(|part| part / divisor)))
    }
}
