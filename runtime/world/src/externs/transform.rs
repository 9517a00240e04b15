//! `UnityEngine.Transform`.

use udonc_program::Str;
use udonc_vm::binding::{Class, EnumOf, Input, Out, Output, Typed};
use udonc_vm::{Externs, FaultKind, Matrix, Quaternion, Vector, Vector3};

use crate::handle::{Ref, class};
use crate::scene::Scene;
use crate::{ObjectId, World};

udonc_vm::markers! {
    SpaceEnum = "UnityEngineSpace";
}

type Transform = Ref<class::Transform>;
type Space = EnumOf<SpaceEnum>;

/// `Space.Self`.
const OWN_SPACE: Space = Space::new(1);

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(Transform::ty());
    properties(class);
    pairs(class);
    conversions(class);
    translations(class);
    rotations(class);
    hierarchy(class);
    siblings(class);
}

fn property<T: Input + Output>(
    class: &mut Class<'_, World>,
    name: &str,
    get: impl Fn(&Scene, ObjectId) -> T + Send + Sync + 'static,
    set: impl Fn(&mut Scene, ObjectId, T) + Send + Sync + 'static,
) {
    class.method(&format!("get_{name}"), move |world: &mut World, of: Transform| {
        get(&world.scene, of.object())
    });
    class.method(&format!("set_{name}"), move |world: &mut World, of: Transform, value: T| {
        set(&mut world.scene, of.object(), value);
    });
}

fn properties(class: &mut Class<'_, World>) {
    property(class, "position", Scene::position, Scene::set_position);
    property(class, "rotation", |scene, id| scene.rotation(Some(id)), Scene::set_rotation);
    property(
        class,
        "eulerAngles",
        |scene, id| scene.rotation(Some(id)).euler_angles(),
        |scene, id, angles| scene.set_rotation(id, Quaternion::euler(angles)),
    );
    property(
        class,
        "localPosition",
        |scene, id| scene[id].local.position,
        |scene, id, to| scene[id].local.position = to,
    );
    property(
        class,
        "localScale",
        |scene, id| scene[id].local.scale,
        |scene, id, to| scene[id].local.scale = to,
    );
    property(
        class,
        "localRotation",
        |scene, id| scene[id].local.rotation,
        |scene, id, to| scene[id].local.rotation = to.normalized(),
    );
    property(
        class,
        "localEulerAngles",
        |scene, id| scene[id].local.rotation.euler_angles(),
        |scene, id, angles| scene[id].local.rotation = Quaternion::euler(angles),
    );
    for (axis, name) in ["right", "up", "forward"].into_iter().enumerate() {
        let facing = move |direction| match axis {
            2 => Quaternion::look_rotation(direction, Vector::axis(1)),
            _ => Quaternion::from_to_rotation(Vector::axis(axis), direction),
        };
        property(
            class,
            name,
            move |scene, id| scene.rotation(Some(id)).rotate(Vector::axis(axis)),
            move |scene, id, direction| scene.set_rotation(id, facing(direction)),
        );
    }
    class.method("get_lossyScale", |world: &mut World, of: Transform| {
        world.scene.lossy_scale(of.object())
    });
}

fn pairs(class: &mut Class<'_, World>) {
    class.method(
        "SetPositionAndRotation",
        |world: &mut World, of: Transform, to: Vector3, turn: Quaternion| {
            world.scene.set_position(of.object(), to);
            world.scene.set_rotation(of.object(), turn);
        },
    );
    class.method(
        "SetLocalPositionAndRotation",
        |world: &mut World, of: Transform, to: Vector3, turn: Quaternion| {
            let local = &mut world.scene[of.object()].local;
            (local.position, local.rotation) = (to, turn.normalized());
        },
    );
    class.method("GetPositionAndRotation", |world: &mut World, of: Transform| {
        Out(world.scene.position(of.object()), Out(world.scene.rotation(of.object), ()))
    });
    class.method("GetLocalPositionAndRotation", |world: &mut World, of: Transform| {
        let local = world.scene[of.object()].local;
        Out(local.position, Out(local.rotation, ()))
    });
}

fn conversions(class: &mut Class<'_, World>) {
    type Conversion = fn(&Scene, Option<ObjectId>, Vector3) -> Vector3;
    let conversions: [(&str, Conversion); 6] = [
        ("TransformPoint", Scene::point_to_world),
        ("InverseTransformPoint", Scene::point_from_world),
        ("TransformVector", Scene::vector_to_world),
        ("InverseTransformVector", Scene::vector_from_world),
        ("TransformDirection", |scene, space, it| scene.rotation(space).rotate(it)),
        ("InverseTransformDirection", |scene, space, it| {
            scene.rotation(space).inverse().rotate(it)
        }),
    ];
    let matrices: [(&str, Conversion, Conversion); 2] = [
        ("localToWorld", Scene::point_to_world, Scene::vector_to_world),
        ("worldToLocal", Scene::point_from_world, Scene::vector_from_world),
    ];
    for (name, point, vector) in matrices {
        class.method(&format!("get_{name}Matrix"), move |world: &mut World, of: Transform| {
            let axes = [0, 1, 2].map(|axis| vector(&world.scene, of.object, Vector::axis(axis)));
            Matrix::affine(axes, point(&world.scene, of.object, Vector::ZERO))
        });
    }
    for (name, convert) in conversions {
        class.method(name, move |world: &mut World, of: Transform, it: Vector3| {
            convert(&world.scene, of.object, it)
        });
        class.method(name, move |world: &mut World, of: Transform, x: f32, y: f32, z: f32| {
            convert(&world.scene, of.object, Vector([x, y, z]))
        });
    }
}

/// Adds the overloads that take a vector or its three parts, and then a `Space` or nothing.
fn in_spaces(
    class: &mut Class<'_, World>,
    name: &str,
    act: fn(&mut Scene, ObjectId, Vector3, Option<ObjectId>),
) {
    let act = move |world: &mut World, of: Transform, by: Vector3, space: Space| {
        act(&mut world.scene, of.object(), by, space_of(&of, space));
    };
    class.method(name, act);
    class.method(name, move |world: &mut World, of: Transform, by: Vector3| {
        act(world, of, by, OWN_SPACE)
    });
    class.method(name, move |world: &mut World, of: Transform, x: f32, y: f32, z: f32| {
        act(world, of, Vector([x, y, z]), OWN_SPACE);
    });
    class.method(
        name,
        move |world: &mut World, of: Transform, x: f32, y: f32, z: f32, space: Space| {
            act(world, of, Vector([x, y, z]), space);
        },
    );
}

fn translations(class: &mut Class<'_, World>) {
    in_spaces(class, "Translate", translate);
    let relative = |world: &mut World, of: Transform, by: Vector3, space: Option<Transform>| {
        translate(&mut world.scene, of.object(), by, space.map(|it| it.object()));
    };
    class.method("Translate", relative);
    class.method(
        "Translate",
        move |world: &mut World,
              of: Transform,
              x: f32,
              y: f32,
              z: f32,
              space: Option<Transform>| {
            relative(world, of, Vector([x, y, z]), space);
        },
    );
}

fn translate(scene: &mut Scene, id: ObjectId, by: Vector3, space: Option<ObjectId>) {
    scene.set_position(id, scene.position(id) + scene.rotation(space).rotate(by));
}

fn rotations(class: &mut Class<'_, World>) {
    in_spaces(class, "Rotate", |scene, id, angles, space| {
        turn(scene, id, Quaternion::euler(angles), space);
    });
    let about = |world: &mut World, of: Transform, axis: Vector3, degrees: f32, space: Space| {
        let by = Quaternion::angle_axis(degrees, axis);
        turn(&mut world.scene, of.object(), by, space_of(&of, space));
    };
    class.method("Rotate", about);
    class.method("Rotate", move |world: &mut World, of: Transform, axis: Vector3, degrees: f32| {
        about(world, of, axis, degrees, OWN_SPACE);
    });
    class.method(
        "RotateAround",
        |world: &mut World, of: Transform, centre: Vector3, axis: Vector3, degrees: f32| {
            let (scene, id, by) =
                (&mut world.scene, of.object(), Quaternion::angle_axis(degrees, axis));
            scene.set_position(id, centre + by.rotate(scene.position(id) - centre));
            turn(scene, id, by, None);
        },
    );
    class.method("LookAt", look_at);
    class.method("LookAt", |world: &mut World, of: Transform, target: Vector3| {
        look_at(world, of, target, Vector::axis(1))
    });
    let look_at_object =
        |world: &mut World, of: Transform, target: Option<Transform>, up: Vector3| {
            if let Some(target) = target {
                look_at(world, of, world.scene.position(target.object()), up);
            }
        };
    class.method("LookAt", look_at_object);
    class.method("LookAt", move |world: &mut World, of: Transform, target: Option<Transform>| {
        look_at_object(world, of, target, Vector::axis(1));
    });
}

/// `space` is the object's own, or the world's if it is `None`.
fn turn(scene: &mut Scene, id: ObjectId, by: Quaternion, space: Option<ObjectId>) {
    match space {
        Some(_) => scene[id].local.rotation = (scene[id].local.rotation * by).normalized(),
        None => scene.set_rotation(id, by * scene.rotation(Some(id))),
    }
}

/// The object whose space is meant, or `None` for the world's.
fn space_of(of: &Transform, space: Space) -> Option<ObjectId> {
    of.object.filter(|_| space == OWN_SPACE)
}

fn look_at(world: &mut World, of: Transform, target: Vector3, up: Vector3) {
    let forward = (target - world.scene.position(of.object())).normalized();
    if forward != Vector::ZERO {
        world.scene.set_rotation(of.object(), Quaternion::look_rotation(forward, up));
    }
}

fn hierarchy(class: &mut Class<'_, World>) {
    let adopt = |world: &mut World, of: Transform, parent: Option<Transform>| {
        set_parent(world, of, parent, true)
    };
    class.method("SetParent", set_parent);
    class.method("SetParent", adopt);
    class.method("set_parent", adopt);
    class.method("get_parent", |world: &mut World, of: Transform| {
        transform(world, world.parent(of.object()))
    });
    class.method("get_root", |world: &mut World, of: Transform| {
        transform(world, world.scene.ancestors(of.object()).last())
    });
    class.method("IsChildOf", |world: &mut World, of: Transform, parent: Transform| {
        world.scene.ancestors(of.object()).any(|above| above == parent.object())
    });
    class.method("Find", |world: &mut World, of: Transform, path: Str| {
        transform(world, world.scene.descend(of.object(), &path.to_string()))
    });
    class.method("get_childCount", |world: &mut World, of: Transform| {
        world.children(of.object()).len() as i32
    });
    class.method("GetChild", |world: &mut World, of: Transform, index: i32| {
        let children = world.children(of.object());
        let child = usize::try_from(index).ok().and_then(|index| children.get(index));
        transform(world, child.copied()).ok_or_else(|| {
            FaultKind::IndexOutOfRange
                .because(format!("there is no child {index} among {}", children.len()))
        })
    });
    class.method("DetachChildren", |world: &mut World, of: Transform| {
        for child in world.children(of.object()).to_vec() {
            world.reparent(child, None, world.scene.pose_in(None, child));
        }
    });
}

fn set_parent(world: &mut World, of: Transform, parent: Option<Transform>, keeps_world_pose: bool) {
    let (child, parent) = (of.object(), parent.map(|it| it.object()));
    let local = if keeps_world_pose {
        world.scene.pose_in(parent, child)
    } else {
        world.scene[child].local
    };
    world.reparent(child, parent, local);
}

fn transform(world: &World, of: Option<ObjectId>) -> Option<Transform> {
    of.map(|id| world.scene[id].transform.clone())
}

fn siblings(class: &mut Class<'_, World>) {
    let place = |world: &mut World, of: Transform, index: i32| {
        let siblings = world.scene.siblings(of.object());
        siblings.retain(|&sibling| sibling != of.object());
        siblings.insert(siblings.len().min(index.cast_unsigned() as usize), of.object());
    };
    class.method("SetSiblingIndex", place);
    class.method("SetAsFirstSibling", move |world: &mut World, of: Transform| place(world, of, 0));
    class.method("SetAsLastSibling", move |world: &mut World, of: Transform| {
        place(world, of, i32::MAX)
    });
    class.method("GetSiblingIndex", |world: &mut World, of: Transform| {
        world.scene.siblings(of.object()).iter().take_while(|&&it| it != of.object()).count() as i32
    });
}
