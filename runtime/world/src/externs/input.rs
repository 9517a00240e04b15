//! `Input` and `VRCPickup`. No key is down and nothing is held, until a test says otherwise.

use udonc_program::{Type, Value};
use udonc_vm::Externs;
use udonc_vm::binding::known_type;

use super::stored;
use crate::World;

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(known_type("UnityEngineInput"));
    let mut input = |name: &str, parameters: &[Type], ty: Type| {
        let member = format!("Input.{}", name.trim_start_matches("get_"));
        class.untyped_function(name, parameters, Some(ty.clone()), move |world, _| {
            let supplied = world.supplied(&member, None);
            world.checked_result(&member, &supplied.unwrap_or_default(), &ty)
        });
    };
    let key = known_type("UnityEngineKeyCode");
    for (name, by) in [
        ("Key", key),
        ("Key", Type::String),
        ("Button", Type::String),
        ("MouseButton", Type::Int32),
    ] {
        for moment in ["", "Down", "Up"] {
            input(&format!("Get{name}{moment}"), std::slice::from_ref(&by), Type::Boolean);
        }
    }
    input("get_anyKey", &[], Type::Boolean);
    input("get_anyKeyDown", &[], Type::Boolean);
    input("GetAxis", &[Type::String], Type::Single);
    input("GetAxisRaw", &[Type::String], Type::Single);

    let class = &mut externs.class(known_type("VRCSDK3ComponentsVRCPickup"));
    let holding = [
        ("get_IsHeld", Type::Boolean),
        ("get_currentPlayer", known_type("VRCSDKBaseVRCPlayerApi")),
        ("get_currentHand", known_type("VRCSDKBaseVRC_PickupPickupHand")),
    ];
    for (member, ty) in holding {
        stored::getter(class, member, ty, || Value::Null);
    }
}
