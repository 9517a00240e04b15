//! What a player is doing with their hands: nothing, until a test says otherwise.

use udonc_program::{Type, Value};
use udonc_vm::Externs;

use super::{known, stored};
use crate::World;

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(known("UnityEngineInput"));
    let mut input = |name: &str, parameters: &[Type], ty: Type| {
        let member = format!("Input.{}", name.trim_start_matches("get_"));
        class.untyped_function(name, parameters, Some(ty.clone()), move |world, arguments| {
            let supplied = world.supplied(&member, None, arguments);
            world.checked(&member, &supplied.unwrap_or_default(), &ty)
        });
    };
    let key = known("UnityEngineKeyCode");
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

    let class = &mut externs.class(known("VRCSDK3ComponentsVRCPickup"));
    let holding = [
        ("get_IsHeld", Type::Boolean),
        ("get_currentPlayer", known("VRCSDKBaseVRCPlayerApi")),
        ("get_currentHand", known("VRCSDKBaseVRC_PickupPickupHand")),
    ];
    for (member, ty) in holding {
        stored::getter(class, member, ty, || Value::Null);
    }
}
