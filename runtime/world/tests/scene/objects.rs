//! The hierarchy, components, copies and destruction.

use udonc_program::Value;
use udonc_world::{Entity, ObjectId, World};

use crate::stage::{advance, assert_near, call, log, reporter, text, ty, wheel, world};

fn family() -> (World, ObjectId, ObjectId) {
    let mut world = world();
    let (parent, child) = (world.add_object("Parent"), world.add_object("Child"));
    world.set_parent(child, Some(parent));
    (world, parent, child)
}

#[test]
fn a_child_moves_turns_and_scales_with_its_parent() {
    let (mut world, parent, child) = family();
    let [parent, child] = [parent, child].map(|id| world.value(Entity::Transform(id)));
    for (name, value) in
        [("position", [1.0, 0.0, 0.0]), ("eulerAngles", [0.0, 90.0, 0.0]), ("localScale", [2.0; 3])]
    {
        world.set_property(&parent, name, Value::Vector3(value)).unwrap();
    }
    world.set_property(&child, "localPosition", Value::Vector3([0.0, 0.0, 1.0])).unwrap();
    assert_near(&world.property(&child, "position").unwrap(), [3.0, 0.0, 0.0]);
    call(&mut world, "Transform.SetParent", &[child.clone(), Value::Null]);
    assert_near(&world.property(&child, "localPosition").unwrap(), [3.0, 0.0, 0.0]);
    assert_near(&world.property(&child, "localScale").unwrap(), [2.0; 3]);
    call(&mut world, "Transform.SetParent", &[child.clone(), parent]);
    assert_near(&world.property(&child, "localPosition").unwrap(), [0.0, 0.0, 1.0]);
}

#[test]
fn an_object_cannot_become_its_own_ancestor() {
    let (mut world, parent, child) = family();
    world.set_parent(parent, Some(child));
    assert_eq!((world.parent(parent), world.find("/Parent/Child")), (None, Some(child)));
}

#[test]
fn a_parent_enables_and_disables_the_behaviours_below_it() {
    let (mut world, parent, child) = family();
    reporter(&mut world, child, "", 0, &["_onEnable", "_start", "_update", "_onDisable"]);
    world.start();
    world.set_active(parent, false);
    world.step();
    assert_eq!(world.find("Child"), None);
    world.set_active(parent, true);
    assert_eq!(log(&mut world), "_onEnable _start _onDisable _onEnable");
}

#[test]
fn components_are_found_by_any_base_and_only_on_active_children() {
    let (mut world, parent, child) = family();
    let collider = world.add_component(child, &wheel()).unwrap();
    let inputs = [world.value(parent), Value::Type(ty("UnityEngineCollider"))];
    assert_eq!(call(&mut world, "GameObject.GetComponent", &inputs), Value::Null);
    let generic = "UnityEngineGameObject.__GetComponentInChildren__T";
    assert_eq!(world.invoke(generic, &inputs).unwrap(), [world.value(collider)]);
    world.set_active(child, false);
    assert_eq!(world.invoke(generic, &inputs).unwrap(), [Value::Null]);
    let all = call(
        &mut world,
        "GameObject.GetComponentsInChildren",
        &[inputs[0].clone(), true.into(), inputs[1].clone()],
    );
    assert_eq!(text(&all), "UnityEngine.Collider[]");
}

#[test]
fn a_null_public_object_becomes_the_behaviours_own() {
    let (mut world, parent, _) = family();
    let id = reporter(&mut world, parent, "", 0, &["_start"]);
    world.set_public(id, "target", Value::Null).unwrap();
    assert_eq!(world.variable(id, "target").unwrap().value, world.value(parent));
}

#[test]
fn a_copy_refers_to_its_own_parts_and_starts_in_the_next_frame() {
    let (mut world, parent, child) = family();
    let id = reporter(&mut world, parent, "", 0, &["_start"]);
    world.set_public(id, "target", world.value(child)).unwrap();
    world.start();
    let copy = world.instantiate(parent).unwrap();
    let copied = world.behaviours_on(copy).next().unwrap();
    assert_eq!(
        world.variable(copied, "target").unwrap().value,
        world.value(world.children(copy)[0])
    );
    assert_eq!(
        (world.name(copy).to_string(), log(&mut world)),
        ("Parent(Clone)".into(), "_start".into())
    );
    world.step();
    assert_eq!(log(&mut world), "_start");
}

#[test]
fn a_destroyed_object_lasts_the_frame_and_then_reads_as_null() {
    let (mut world, parent, child) = family();
    reporter(&mut world, child, "", 0, &["_update", "_onDisable", "_onDestroy"]);
    let (parent, child) = ([world.value(parent)], [world.value(child)]);
    call(&mut world, "UnityEngineObject.Destroy", &parent);
    assert_eq!(call(&mut world, "Utilities.IsValid", &child), true.into());
    advance(&mut world, 0.1);
    assert_eq!(log(&mut world), "_update _onDisable _onDestroy");
    assert_eq!(call(&mut world, "Utilities.IsValid", &child), false.into());
    assert_eq!(
        call(&mut world, "SystemObject.op_Equality", &[child[0].clone(), Value::Null]),
        true.into()
    );
    assert_eq!(
        world.property(&child[0], "name").unwrap_err().kind(),
        udonc_vm::FaultKind::NullReference
    );
}
