//! `VRCPlayerApi` and `Utilities`, and the members of `Networking` that name players.

use std::rc::Rc;

use udonc_program::{Str, Type, Value};
use udonc_vm::binding::{Any, ArrayOf, Class, EnumOf, Output, Typed, known_type};
use udonc_vm::{Externs, Fault, FaultKind, Quaternion, Vector, Vector3};

use super::stored;
use crate::handle::{Ref, class};
use crate::properties::structure;
use crate::{Entity, PlayerId, World};

udonc_vm::markers! {
    TrackingData = "VRCSDKBaseVRCPlayerApiTrackingData";
    TrackingType = "VRCSDKBaseVRCPlayerApiTrackingDataType";
}

type Player = Ref<class::Player>;

const EYE_HEIGHT: f32 = 1.6;

/// The property that holds a player's tags, by key.
const TAGS: &str = "PlayerTag";

/// Whose setting a client can change. For anyone else it does nothing.
#[derive(Clone, Copy, PartialEq)]
enum Settable {
    ForLocalPlayer,
    ForAnyone,
}

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(Player::ty());
    identity(class);
    roster(class);
    tags(class);
    settings(class);
    body(class);

    let class = &mut externs.class(TrackingData::ty());
    stored::field(class, "position", Type::Vector3);
    stored::field(class, "rotation", Type::Quaternion);

    let class = &mut externs.class(known_type("VRCSDKBaseNetworking"));
    class.function("get_LocalPlayer", |world: &mut World| {
        world.players.handle(world.local_player_id())
    });
    class.function("get_Master", |world: &mut World| world.players.handle(world.master()));
    class.function("get_IsMaster", |world: &mut World| world.local_player_id() == world.master());

    externs.class(known_type("VRCSDKBaseUtilities")).function(
        "IsValid",
        |world: &mut World, value: Value| match Entity::of(&value) {
            Some(Entity::Player(id)) => world.exists(id),
            _ => !value.is_null(),
        },
    );
}

fn identity(class: &mut Class<'_, World>) {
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

fn roster(class: &mut Class<'_, World>) {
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
        for (index, player) in everyone(world).iter().enumerate().take(into.len()) {
            assert!(into.set(index, player.value()), "the index is within the array");
        }
        into
    });
}

fn tags(class: &mut Class<'_, World>) {
    class.method("SetPlayerTag", |of: Player, tag: Str, value: Option<Str>| {
        of.properties.set(TAGS, &[Value::String(tag)], value.into_value());
    });
    class.method("GetPlayerTag", |of: Player, tag: Str| {
        match of.properties.get(TAGS, &[Value::String(tag)]) {
            Some(Value::String(value)) => Some(value),
            _ => None,
        }
    });
    class.method("ClearPlayerTags", |of: Player| {
        of.properties.remove(TAGS);
    });
}

fn settings(class: &mut Class<'_, World>) {
    use Settable::{ForAnyone, ForLocalPlayer};
    setting(class, "WalkSpeed", 2_f32, ForLocalPlayer);
    setting(class, "RunSpeed", 4_f32, ForLocalPlayer);
    setting(class, "StrafeSpeed", 2_f32, ForLocalPlayer);
    setting(class, "JumpImpulse", 0_f32, ForLocalPlayer);
    setting(class, "GravityStrength", 1_f32, ForLocalPlayer);
    setting(class, "Velocity", Vector3::ZERO, ForLocalPlayer);
    setting(class, "VoiceGain", 15_f32, ForAnyone);
    setting(class, "VoiceDistanceNear", 0_f32, ForAnyone);
    setting(class, "VoiceDistanceFar", 25_f32, ForAnyone);
    setting(class, "VoiceVolumetricRadius", 0_f32, ForAnyone);
    setting(class, "VoiceLowpass", true, ForAnyone);
}

/// Adds `GetNAME` and `SetNAME`.
fn setting<T: Output + Copy + Send + Sync>(
    class: &mut Class<'_, World>,
    name: &'static str,
    initial: T,
    settable: Settable,
) {
    stored::getter(class, &format!("Get{name}"), T::ty(), move || initial.into_value());
    action(class, &format!("Set{name}"), &[T::ty()], settable, |player, arguments| {
        player.set(name, arguments[0].clone());
    });
}

fn body(class: &mut Class<'_, World>) {
    stored::getter(class, "GetPosition", Type::Vector3, || Vector3::ZERO.into_value());
    stored::getter(class, "GetRotation", Type::Quaternion, || Quaternion::IDENTITY.into_value());
    stored::getter(class, "IsPlayerGrounded", Type::Boolean, || true.into());
    stored::getter(class, "GetAvatarEyeHeightAsMeters", Type::Single, || EYE_HEIGHT.into());
    let set_height = |player: &Player, arguments: &[Value]| {
        player.set("AvatarEyeHeightAsMeters", arguments[0].clone());
    };
    action(
        class,
        "SetAvatarEyeHeightByMeters",
        &[Type::Single],
        Settable::ForLocalPlayer,
        set_height,
    );
    let teleport = [
        Type::Vector3,
        Type::Quaternion,
        known_type("VRCSDKBaseVRC_SceneDescriptorSpawnOrientation"),
        Type::Boolean,
    ];
    for count in 2..=teleport.len() {
        action(class, "TeleportTo", &teleport[..count], Settable::ForLocalPlayer, |player, to| {
            player.set("Position", to[0].clone());
            player.set("Rotation", to[1].clone());
        });
    }
    class.method("GetTrackingData", tracking_data);
}

/// Adds a method that is recorded as well as carried out.
fn action(
    class: &mut Class<'_, World>,
    name: &str,
    parameters: &[Type],
    settable: Settable,
    act: impl Fn(&Player, &[Value]) + Send + Sync + 'static,
) {
    let member = format!("VRCPlayerApi.{name}");
    class.untyped_method(name, parameters, None, move |world, inputs| {
        refuse_if_gone(world, &inputs[0], &member)?;
        let player = Player::of(&inputs[0]).ok_or_else(|| gone(&member))?;
        world.record(&Rc::from(&*member), Some(&inputs[0]), &inputs[1..]);
        if settable == Settable::ForAnyone || player.player() == world.local_player_id() {
            act(&player, &inputs[1..]);
        }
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

/// What has been stored, as in `HeadPosition`. Until then the player stands upright, with their
/// hands at their sides.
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
    let position = of.get(&format!("{name}Position")).unwrap_or(resting.into_value());
    let rotation = of.get(&format!("{name}Rotation")).unwrap_or(Value::Quaternion(facing));
    Ok(structure(&TrackingData::ty(), &[("position", position), ("rotation", rotation)]).into())
}
