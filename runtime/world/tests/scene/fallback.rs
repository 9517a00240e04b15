//! The externs that are not simulated.

use udonc_program::{Entry, Value};
use udonc_world::World;

use crate::stage::{call, text, ty, world};

fn with(component: &str) -> (World, [Value; 1]) {
    let mut world = world();
    let object = world.add_object("Thing");
    let component = world.add_component(object, &ty(component)).unwrap();
    let value = world.value(component);
    (world, [value])
}

#[test]
fn a_property_fails_by_name_until_it_is_set() {
    let (mut world, label) = with("UnityEngineUIText");
    let get = "UnityEngineUIText.__get_color__UnityEngineColor";
    assert!(world.invoke(get, &label).unwrap_err().message().contains("`Text.color`"));
    let red = Value::Color([1.0, 0.0, 0.0, 1.0]);
    let set = "UnityEngineUIGraphic.__set_color__UnityEngineColor__SystemVoid";
    world.invoke(set, &[label[0].clone(), red.clone()]).unwrap();
    assert_eq!(world.invoke(get, &label).unwrap(), [red]);
    world.set_property(&label[0], "color", 1.into()).unwrap();
    assert!(world.invoke(get, &label).is_err());
}

#[test]
fn calls_are_recorded_and_a_set_method_answers_its_get_method() {
    let (mut world, [animator]) = with("UnityEngineAnimator");
    let open = [animator.clone(), Value::string("open"), true.into()];
    world
        .invoke("UnityEngineAnimator.__SetBool__SystemString_SystemBoolean__SystemVoid", &open)
        .unwrap();
    assert!(world.calls()[0].is(Some(&animator), "SetBool"));
    assert_eq!(world.calls()[0].arguments, open[1..]);
    let get = "UnityEngineAnimator.__GetBool__SystemString__SystemBoolean";
    assert_eq!(world.invoke(get, &open[..2]).unwrap(), [true.into()]);
    assert!(world.invoke(get, &[animator, Value::string("other")]).is_err());
}

#[test]
fn a_result_and_its_out_parameters_must_be_supplied() {
    let mut world = world();
    let cast =
        "UnityEnginePhysics.__Raycast__UnityEngineRay_UnityEngineRaycastHitRef__SystemBoolean";
    assert!(
        world.invoke(cast, &[Value::Null]).unwrap_err().message().contains("`Physics.Raycast`")
    );
    let hit =
        Value::structure(ty("UnityEngineRaycastHit"), vec![Entry::named("distance", 2_f32.into())]);
    world.supply(None, "Physics.Raycast", true.into(), vec![hit]);
    let outputs = world.invoke(cast, &[Value::Null]).unwrap();
    let distance =
        world.invoke("UnityEngineRaycastHit.__get_distance__SystemSingle", &outputs[..1]);
    assert_eq!((&outputs[1], distance.unwrap()), (&true.into(), vec![2_f32.into()]));
}

#[test]
fn no_key_is_down_until_that_is_supplied() {
    let mut world = world();
    let key = [Value::string("e")];
    assert_eq!(call(&mut world, "Input.GetKey", &key), false.into());
    world.supply(None, "Input.GetKey", true.into(), Vec::new());
    assert_eq!(call(&mut world, "Input.GetKey", &key), true.into());
}

#[test]
fn inherited_members_and_arrays_are_simulated_only_if_declared() {
    let (mut world, light) = with("UnityEngineLight");
    let name = "UnityEngineLight.__get_name__SystemString";
    assert_eq!(text(&world.invoke(name, &light).unwrap()[0]), "Thing");
    let new = "UnityEngineLightArray.__ctor__SystemInt32__UnityEngineLightArray";
    assert_eq!(text(&world.invoke(new, &[2.into()]).unwrap()[0]), "UnityEngine.Light[]");
    assert!(world.invoke("UnityEngineLight.__Missing__SystemVoid", &light).is_err());
    assert!(World::new().invoke(new, &[2.into()]).is_err());
}
