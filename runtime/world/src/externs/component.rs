//! `GetComponent` and its relatives, and `enabled`.

use udonc_program::{Array, Str, Type, Value};
use udonc_vm::Externs;
use udonc_vm::binding::{Any, Class, Typed};

use crate::fallback::short_name;
use crate::handle::{Handle, Ref, class};
use crate::{Entity, ObjectId, World};

udonc_vm::markers! {
    Collider = "UnityEngineCollider";
    Renderer = "UnityEngineRenderer";
    Components = "UnityEngineComponentArray";
    Objects = "UnityEngineObjectArray";
}

pub(super) fn add(externs: &mut Externs<World>) {
    enabled::<Collider>(&mut externs.class(Collider::ty()));
    enabled::<Renderer>(&mut externs.class(Renderer::ty()));
    enabled::<class::Behaviour>(&mut externs.class(class::Behaviour::ty()));
    externs.class(class::Behaviour::ty()).method(
        "get_isActiveAndEnabled",
        |world: &mut World, of: Ref<class::Behaviour>| {
            is_enabled(world, &of) && world.is_active(of.object())
        },
    );
}

pub(super) fn enabled<K: Typed>(class: &mut Class<'_, World>) {
    class.method("get_enabled", |world: &mut World, of: Ref<K>| is_enabled(world, &of));
    class.method("set_enabled", |world: &mut World, of: Ref<K>, enabled: bool| match of.entity {
        Some(Entity::Behaviour(id)) => world.set_enabled(id, enabled),
        _ => of.set("enabled", enabled.into()),
    });
}

fn is_enabled(world: &World, component: &Handle) -> bool {
    match component.entity {
        Some(Entity::Behaviour(id)) => world.behaviours[id.0].is_enabled,
        _ => component.get("enabled") != Some(false.into()),
    }
}

#[derive(Clone, Copy)]
enum Scope {
    Own,
    Children,
    Parent,
}

#[derive(Clone, Copy)]
struct Search {
    scope: Scope,
    includes_inactive: bool,
}

pub(super) fn searches<K: Typed>(class: &mut Class<'_, World>) {
    for (suffix, scope) in
        [("", Scope::Own), ("InChildren", Scope::Children), ("InParent", Scope::Parent)]
    {
        let (one, all) = (format!("GetComponent{suffix}"), format!("GetComponents{suffix}"));
        let search = move |includes_inactive| Search { scope, includes_inactive };
        class.method(&one, move |world: &mut World, of: Ref<K>, ty: Type| {
            search(false).first::<class::Component>(world, of.object(), &ty)
        });
        class.generic_method(&one, move |world: &mut World, of: Ref<K>, ty: Type| {
            search(false).first::<class::Object>(world, of.object(), &ty)
        });
        class.method(&all, move |world: &mut World, of: Ref<K>, ty: Type| {
            search(false).untyped(world, of.object(), &ty)
        });
        class.generic_method(&all, move |world: &mut World, of: Ref<K>, ty: Type| {
            search(false).typed(world, of.object(), &ty)
        });
        if matches!(scope, Scope::Own) {
            continue;
        }
        class.method(&one, move |world: &mut World, of: Ref<K>, ty: Type, inactive: bool| {
            search(inactive).first::<class::Component>(world, of.object(), &ty)
        });
        class.generic_method(
            &one,
            move |world: &mut World, of: Ref<K>, inactive: bool, ty: Type| {
                search(inactive).first::<class::Object>(world, of.object(), &ty)
            },
        );
        class.method(&all, move |world: &mut World, of: Ref<K>, ty: Type, inactive: bool| {
            search(inactive).untyped(world, of.object(), &ty)
        });
        class.generic_method(
            &all,
            move |world: &mut World, of: Ref<K>, inactive: bool, ty: Type| {
                search(inactive).typed(world, of.object(), &ty)
            },
        );
    }
    class.method("GetComponent", |world: &mut World, of: Ref<K>, name: Str| {
        let name = name.to_string();
        let is_named = |ty: &Type| ty.full_name() == name || short_name(ty) == name;
        let mut components = world.scene[of.object()].components.iter();
        components.find(|component| component.lineage.iter().any(is_named)).cloned()
    });
}

impl Search {
    /// Unity searches the object itself even when it is inactive, except when going upwards.
    fn run(self, world: &World, from: ObjectId, ty: &Type) -> Vec<Value> {
        let mut objects = match self.scope {
            Scope::Own => vec![from],
            Scope::Children => world.scene.subtree(from),
            Scope::Parent => world.scene.ancestors(from).collect(),
        };
        let is_exempt = |id| id == from && !matches!(self.scope, Scope::Parent);
        objects.retain(|&id| self.includes_inactive || world.is_active(id) || is_exempt(id));
        objects.into_iter().flat_map(|id| world.components_of_type(id, ty)).collect()
    }

    fn first<K>(self, world: &World, from: ObjectId, ty: &Type) -> Option<Ref<K>> {
        self.run(world, from, ty).first().and_then(Ref::of)
    }

    fn untyped(self, world: &World, from: ObjectId, ty: &Type) -> Any<Components> {
        Value::Array(Array::from_values(&class::Component::ty(), self.run(world, from, ty))).into()
    }

    fn typed(self, world: &World, from: ObjectId, ty: &Type) -> Any<Objects> {
        Value::Array(Array::from_values(ty, self.run(world, from, ty))).into()
    }
}
