//! `VRCPlayerApi` and `Utilities`, and the members of `Networking` that name players.

use std::rc::Rc;

use udonc_program::{Array, Str, Type, Value};
use udonc_vm::binding::{Any, ArrayOf, Class, EnumOf, Output, Typed};
use udonc_vm::{Externs, Fault, FaultKind, Quaternion, Vector, Vector3};

use super::{known, stored};
use crate::handle::{Key, Ref, class};
use crate::{Entity, PlayerId, World};

udonc_vm::markers! {
    TrackingData = "VRCSDKBaseVRCPlayerApiTrackingData";
    TrackingType = "VRCSDKBaseVRCPlayerApiTrackingDataType";
}

type Player = Ref<class::Player>;
type Members<'a> = Class<'a, World>;

const EYE_HEIGHT: f32 = 1.6;

/// What `GetX` gives before `SetX`, and whether only the local player's can be set.
const SETTINGS: [(&str, f32, bool); 9] = [
    ("WalkSpeed", 2.0, true),
    ("RunSpeed", 4.0, true),
    ("StrafeSpeed", 2.0, true),
    ("JumpImpulse", 0.0, true),
    ("GravityStrength", 1.0, true),
    ("VoiceGain", 15.0, false),
    ("VoiceDistanceNear", 0.0, false),
    ("VoiceDistanceFar", 25.0, false),
    ("VoiceVolumetricRadius", 0.0, false),
];

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(Player::ty());
    identity(class);
    roster(class);
    tags(class);
    settings(class);
    body(class);

    let class = &mut externs.class(TrackingData::ty());
    for (name, ty) in [("position", Type::Vector3), ("rotation", Type::Quaternion)] {
        class.untyped_method(
            &format!("get_{name}"),
            &[],
            Some(ty.clone()),
            move |world, inputs| {
                let value = crate::fallback::stored(&inputs[0], name, &[]);
                world.checked(name, &value.unwrap_or_default(), &ty)
            },
        );
    }

    let class = &mut externs.class(known("VRCSDKBaseNetworking"));
    class.function("get_LocalPlayer", |world: &mut World| {
        world.players.handle(world.local_player_id())
    });
    class.function("get_Master", |world: &mut World| world.players.handle(world.master()));
    class.function("get_IsMaster", |world: &mut World| world.local_player_id() == world.master());

    externs.class(known("VRCSDKBaseUtilities")).function(
        "IsValid",
        |world: &mut World, value: Value| match Entity::of(&value) {
            Some(Entity::Player(id)) => world.exists(id),
            _ => !value.is_null(),
        },
    );
}

fn identity(class: &mut Members<'_>) {
    class.method("get_playerId", |of: Player| of.player().0);
    class.method("get_isLocal", |world: &mut World, of: Player| {
        of.player() == world.local_player_id()
    });
    class.method("get_isMaster", |world: &mut World, of: Player| of.player() == world.master());
    class.method("IsValid", |world: &mut World, of: Player| world.exists(of.player()));
    class.method("ToString", |of: Player| udonc_vm::to_text(&of.value()));
    stored::getter(class, "get_displayName", Type::String, || Value::Null);
    for member in ["get_isSuspended", "get_isVRCPlus", "IsUserInVR"] {
        stored::getter(class, member, Type::Boolean, || false.into());
    }
}

fn roster(class: &mut Members<'_>) {
    let everyone = |world: &World| {
        Vec::from_iter(world.players().into_iter().filter_map(|id| world.players.handle(id)))
    };
    class.function("GetPlayerCount", |world: &mut World| world.players().len() as i32);
    class.function("GetPlayerId", |of: Player| of.player().0);
    class.function("GetPlayerById", |world: &mut World, id: i32| {
        world.players.handle(PlayerId(id)).filter(|_| world.exists(PlayerId(id)))
    });
    class.function("GetPlayers", move |world: &mut World| ArrayOf::from_iter(everyone(world)));
    class.function("GetPlayers", move |world: &mut World, into: ArrayOf<Player>| {
        let array: &Array = &into;
        let mut players = everyone(world).into_iter().enumerate();
        let _fitted = players.all(|(index, player)| array.set(index, player.value()));
        into
    });
}

fn tags(class: &mut Members<'_>) {
    class.method("SetPlayerTag", |of: Player, tag: Str, value: Option<Str>| {
        of.store("PlayerTag", &[Value::String(tag)], value.into_value());
    });
    class.method("GetPlayerTag", |of: Player, tag: Str| {
        match of.stored("PlayerTag", &[Value::String(tag)]) {
            Some(Value::String(value)) => Some(value),
            _ => None,
        }
    });
    class.method("ClearPlayerTags", |of: Player| {
        of.properties.borrow_mut().retain(|key: &Key, _| key.0 != "PlayerTag")
    });
}

fn settings(class: &mut Members<'_>) {
    let mut setting = |name: &'static str,
                       ty: Type,
                       first: fn(f32) -> Value,
                       number: f32,
                       is_local_only: bool| {
        stored::getter(class, &format!("Get{name}"), ty.clone(), move || first(number));
        action(class, &format!("Set{name}"), &[ty], move |world, player, arguments| {
            if !is_local_only || player.player() == world.local_player_id() {
                player.store(name, &[], arguments[0].clone());
            }
        });
    };
    for (name, first, is_local_only) in SETTINGS {
        setting(name, Type::Single, Value::from, first, is_local_only);
    }
    setting("VoiceLowpass", Type::Boolean, |_| true.into(), 0.0, false);
    setting("Velocity", Type::Vector3, |part| Value::Vector3([part; 3]), 0.0, true);
}

fn body(class: &mut Members<'_>) {
    stored::getter(class, "GetPosition", Type::Vector3, || Vector3::ZERO.into_value());
    stored::getter(class, "GetRotation", Type::Quaternion, || Quaternion::IDENTITY.into_value());
    stored::getter(class, "IsPlayerGrounded", Type::Boolean, || true.into());
    stored::getter(class, "GetAvatarEyeHeightAsMeters", Type::Single, || EYE_HEIGHT.into());
    action(class, "SetAvatarEyeHeightByMeters", &[Type::Single], |world, player, arguments| {
        if player.player() == world.local_player_id() {
            player.store("AvatarEyeHeightAsMeters", &[], arguments[0].clone());
        }
    });
    let teleport = [
        Type::Vector3,
        Type::Quaternion,
        known("VRCSDKBaseVRC_SceneDescriptorSpawnOrientation"),
        Type::Boolean,
    ];
    for count in 2..=teleport.len() {
        action(class, "TeleportTo", &teleport[..count], |world, player, arguments| {
            if player.player() == world.local_player_id() {
                player.store("Position", &[], arguments[0].clone());
                player.store("Rotation", &[], arguments[1].clone());
            }
        });
    }
    class.method("GetTrackingData", tracking_data);
}

/// Adds a method that is recorded as well as carried out.
fn action(
    class: &mut Members<'_>,
    name: &str,
    parameters: &[Type],
    act: impl Fn(&mut World, &Player, &[Value]) + Send + Sync + 'static,
) {
    let member = format!("VRCPlayerApi.{name}");
    class.untyped_method(name, parameters, None, move |world, inputs| {
        refuse_if_gone(world, &inputs[0], &member)?;
        let player = Player::of(&inputs[0]).ok_or_else(|| gone(&member))?;
        world.record(&Rc::from(&*member), Some(&inputs[0]), &inputs[1..]);
        act(world, &player, &inputs[1..]);
        Ok(Value::Null)
    });
}

/// A player who has left still has a name and an id, but their methods throw.
pub(super) fn refuse_if_gone(world: &World, receiver: &Value, member: &str) -> Result<(), Fault> {
    match Entity::of(receiver) {
        Some(Entity::Player(id)) if !world.exists(id) => Err(gone(member)),
        _ => Ok(()),
    }
}

fn gone(member: &str) -> Fault {
    FaultKind::NullReference.because(format!("`{member}` was used on a player who has left"))
}

/// What has been stored, as in `HeadPosition`. Until then the player stands at attention.
fn tracking_data(
    world: &mut World,
    of: Player,
    part: EnumOf<TrackingType>,
) -> Result<Any<TrackingData>, Fault> {
    let player = of.value();
    refuse_if_gone(world, &player, "VRCPlayerApi.GetTrackingData")?;
    let (Value::Vector3(feet), Value::Quaternion(facing), Value::Single(height)) = (
        world.property(&player, "Position")?,
        world.property(&player, "Rotation")?,
        world.property(&player, "AvatarEyeHeightAsMeters")?,
    ) else {
        unreachable!("the getters check their types")
    };
    let (name, offset) = match part.0 {
        0 => ("Head", [0.0, 1.0, 0.0]),
        1 => ("LeftHand", [-0.125, 0.5, 0.0]),
        2 => ("RightHand", [0.125, 0.5, 0.0]),
        3 => ("Origin", [0.0; 3]),
        _ => ("AvatarRoot", [0.0; 3]),
    };
    let resting = Vector(feet) + Quaternion(Vector(facing)).rotate(Vector(offset) * height);
    let position = of.stored(&format!("{name}Position"), &[]).unwrap_or(resting.into_value());
    let rotation = of.stored(&format!("{name}Rotation"), &[]).unwrap_or(Value::Quaternion(facing));
    Ok(crate::structure(&TrackingData::ty(), &[("position", position), ("rotation", rotation)])
        .into())
}
