//! `UnityEngine.Object` and `GameObject`, and the members that components inherit from them.

use udonc_program::{Str, Type, Value};
use udonc_vm::binding::{Class, Typed};
use udonc_vm::{Externs, Fault};

use super::stored;
use crate::World;
use crate::handle::{Ref, class};

type Object = Option<Ref<class::Object>>;
type GameObject = Ref<class::GameObject>;

pub(super) fn add(externs: &mut Externs<World>) {
    lifetime(&mut object::<class::Object>(externs));
    attached::<class::Component>(externs);
    attached::<class::Transform>(externs);
    let class = &mut attached::<class::GameObject>(externs);
    class.method("get_activeSelf", |world: &mut World, of: GameObject| {
        world.scene[of.object()].is_active
    });
    class.method("get_activeInHierarchy", |world: &mut World, of: GameObject| {
        world.is_active(of.object())
    });
    class.method("SetActive", |world: &mut World, of: GameObject, active: bool| {
        world.set_active(of.object(), active);
    });
    class.function("Find", |world: &mut World, path: Str| {
        world.find(&path.to_string()).map(|id| world.scene[id].handle.clone())
    });
    stored::property(class, "layer", Type::Int32, || 0.into());
    stored::property(class, "isStatic", Type::Boolean, || false.into());

    let class = &mut externs.class(Type::named("VRCInstantiate", "VRC.Udon"));
    class.function("Instantiate", |world: &mut World, original: GameObject| -> Result<_, Fault> {
        let copy = world.instantiate(original.object())?;
        Ok(world.scene[copy].handle.clone())
    });
}

fn lifetime(class: &mut Class<'_, World>) {
    let later = |world: &mut World, object: Object, seconds: f32| {
        object.into_iter().for_each(|object| world.destroy_later(object, seconds));
    };
    let now =
        |world: &mut World, object: Object| object.iter().for_each(|it| world.destroy_handle(it));
    class.function("Destroy", later);
    class.function("Destroy", move |world: &mut World, object: Object| later(world, object, 0.0));
    class.function("DestroyImmediate", now);
    class.function("DestroyImmediate", move |world: &mut World, object: Object, _: bool| {
        now(world, object)
    });
}

/// The members of `UnityEngine.Object`, which Udon repeats for each class that inherits them.
fn object<K: Typed>(externs: &mut Externs<World>) -> Class<'_, World> {
    let mut class = externs.class(K::ty());
    class.function("op_Equality", |a: Object, b: Object| a == b);
    class.function("op_Inequality", |a: Object, b: Object| a != b);
    class.function("op_Implicit", |object: Object| object.is_some());
    class.method("Equals", |of: Ref<K>, other: Value| of.value() == other);
    class.method("GetType", |of: Ref<K>| of.value().ty());
    class.method("GetHashCode", |of: Ref<K>| of.serial);
    class.method("GetInstanceID", |of: Ref<K>| of.serial);
    class.method("ToString", |of: Ref<K>| udonc_vm::to_text(&of.value()));
    class.method("get_name", |of: Ref<K>| of.name.as_ref().map(|name| name.borrow().clone()));
    class.method("set_name", |of: Ref<K>, new: Option<Str>| {
        if let Some(name) = &of.name {
            name.replace(new.unwrap_or_default());
        }
    });
    class
}

/// The members of a GameObject, or of something attached to one.
fn attached<K: Typed>(externs: &mut Externs<World>) -> Class<'_, World> {
    let mut class = object::<K>(externs);
    class.method("get_gameObject", |world: &mut World, of: Ref<K>| {
        world.scene[of.object()].handle.clone()
    });
    class.method("get_transform", |world: &mut World, of: Ref<K>| {
        world.scene[of.object()].transform.clone()
    });
    super::component::searches::<K>(&mut class);
    class
}
