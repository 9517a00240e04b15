//! `UnityEngine.Object`, `GameObject` and `Component`.

use udonc_program::Str;
use udonc_vm::Externs;
use udonc_vm::binding::{Class, Typed};

use crate::World;
use crate::handle::{Ref, class};

type Object = Option<Ref<class::Object>>;
type GameObject = Ref<class::GameObject>;

pub(super) fn add(externs: &mut Externs<World>) {
    object::<class::Object>(externs);
    attached::<class::Component>(externs);
    attached::<class::Transform>(externs);
    let class = &mut attached::<class::GameObject>(externs);
    for name in ["get_activeSelf", "get_activeInHierarchy"] {
        class.method(name, |world: &mut World, of: GameObject| world.objects[of.index()].is_active);
    }
    class.method("SetActive", |world: &mut World, of: GameObject, active: bool| {
        world.toggle(|world| world.objects[of.index()].is_active = active);
    });
}

/// The members of `UnityEngine.Object`, which Udon repeats for each class that inherits them.
fn object<K: Typed>(externs: &mut Externs<World>) -> Class<'_, World> {
    let mut class = externs.class(K::ty());
    class.function("op_Equality", |a: Object, b: Object| a == b);
    class.function("op_Inequality", |a: Object, b: Object| a != b);
    class.function("op_Implicit", |object: Object| object.is_some());
    class.method("ToString", |of: Ref<K>| udonc_vm::to_text(&of.value()));
    class.method("get_name", |world: &mut World, of: Ref<K>| {
        world.objects[of.object()].name.borrow().clone()
    });
    class.method("set_name", |world: &mut World, of: Ref<K>, name: Option<Str>| {
        *world.objects[of.object()].name.borrow_mut() = name.unwrap_or_default();
    });
    class
}

/// The members of a GameObject, or of something attached to one.
fn attached<K: Typed>(externs: &mut Externs<World>) -> Class<'_, World> {
    let mut class = object::<K>(externs);
    class.method("get_gameObject", |world: &mut World, of: Ref<K>| {
        world.objects[of.object()].handle.clone()
    });
    class.method("get_transform", |world: &mut World, of: Ref<K>| {
        world.objects[of.object()].transform.handle.clone()
    });
    class
}
