//! `UnityEngine.Transform`. No object has a parent, so local and world space are one.

use udonc_vm::binding::Typed;
use udonc_vm::{Externs, Quaternion, Vector, Vector3};

use crate::World;
use crate::handle::{Ref, class};
use crate::scene::Transform;

type Handle = Ref<class::Transform>;

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(Handle::ty());
    macro_rules! property {
        ($names:expr, $ty:ty, |$this:ident| $get:expr, |$value:ident| $set:expr) => {
            for name in $names {
                class.method(&format!("get_{name}"), |world: &mut World, of: Handle| {
                    let $this = transform(world, &of);
                    $get
                });
                class.method(
                    &format!("set_{name}"),
                    |world: &mut World, of: Handle, $value: $ty| {
                        let $this = transform(world, &of);
                        $set;
                    },
                );
            }
        };
    }
    property!(["position", "localPosition"], Vector3, |t| t.position, |value| t.position = value);
    property!(["localScale"], Vector3, |t| t.scale, |value| t.scale = value);
    property!(["rotation", "localRotation"], Quaternion, |t| t.rotation, |value| {
        t.rotation = value.normalized();
    });
    property!(
        ["eulerAngles", "localEulerAngles"],
        Vector3,
        |t| t.rotation.euler_angles(),
        |value| {
            t.rotation = Quaternion::euler(value);
        }
    );
    class.method("get_lossyScale", |world: &mut World, of: Handle| transform(world, &of).scale);
    for (axis, name) in ["get_right", "get_up", "get_forward"].into_iter().enumerate() {
        class.method(name, move |world: &mut World, of: Handle| {
            transform(world, &of).rotation.rotate(Vector::axis(axis))
        });
    }
    class.method(
        "SetPositionAndRotation",
        |world: &mut World, of: Handle, to: Vector3, turn: Quaternion| {
            let transform = transform(world, &of);
            (transform.position, transform.rotation) = (to, turn.normalized());
        },
    );
    class.method("Translate", |world: &mut World, of: Handle, offset: Vector3| {
        let transform = transform(world, &of);
        transform.position = transform.position + transform.rotation.rotate(offset);
    });
    class.method("Rotate", |world: &mut World, of: Handle, angles: Vector3| {
        let transform = transform(world, &of);
        transform.rotation = (transform.rotation * Quaternion::euler(angles)).normalized();
    });
}

fn transform<'a>(world: &'a mut World, handle: &Handle) -> &'a mut Transform {
    &mut world.objects[handle.index()].transform
}
